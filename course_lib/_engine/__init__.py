"""What makes the ideas fast and safe: input checks, solvers, resampling tricks and bounds."""
