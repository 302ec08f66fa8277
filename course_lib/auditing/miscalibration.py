"""Decide whether probabilities are off by more than luck, and by enough to matter."""

import math
from dataclasses import dataclass

import numpy as np

from course_lib._engine.inputs import Array
from course_lib._engine.wilson import z_score
from course_lib.calibration import Reliability
from course_lib.curves import Sweep

HARMLESS = 1.1  # With a million rows every model is measurably off. Let odds be 10% out.


@dataclass(frozen=True)
class Gap:
    rows: int
    predicted: float
    observed: float


def clear_gap(bins: Reliability, sweep: Sweep, level: float) -> Gap | None:
    """Test all rows together, then each bin. Return the clearest gap, if there is one."""
    rows = int(bins.rows.sum())
    overall = Gap(rows, float(bins.predicted @ bins.rows / rows), bins.positives.sum() / rows)
    parts = [Gap(*part) for part in zip(bins.rows, bins.predicted, bins.observed, strict=True)]
    rounding = _rounding(sweep.thresholds)
    # Every test is another chance of a false finding, so together they share one allowance.
    for gaps in ([overall], parts):
        worst = max(gaps, key=lambda gap: _surprise(gap, rounding))
        if _surprise(worst, rounding) > z_score(1 - (1 - level) / (2 * len(gaps))) ** 2:
            return worst
    return None


def _rounding(scores: Array) -> float:
    """Scores saved to two places say 0.00 for anything below 0.005: no fault of the model."""
    for places in (2, 3, 4):
        if np.allclose(scores, scores.round(places), rtol=1e-6, atol=0):
            return 0.5 / 10.0**places
    return 0.0


def _surprise(gap: Gap, rounding: float) -> float:
    """The likelihood-ratio statistic. Unlike a z-test, it holds up when few hits are expected."""
    p = gap.predicted
    lowest = p / (p + (1 - p) * HARMLESS) - rounding
    highest = p / (p + (1 - p) / HARMLESS) + rounding
    nearest = min(max(gap.observed, lowest), highest)
    pairs = [(gap.observed, nearest), (1 - gap.observed, 1 - nearest)]
    return 2 * gap.rows * sum(seen * math.log(seen / max(q, 1e-300)) for seen, q in pairs if seen)
