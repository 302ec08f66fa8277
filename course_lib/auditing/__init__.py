"""The audit's reasoning: numbers in, findings out. `course_lib.display.audit` shows the result."""
