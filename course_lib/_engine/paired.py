"""The bounds that `compare` gives to the difference between two models on the same rows."""

import math

import numpy as np

from course_lib._engine.bootstrap import measure_of, middle
from course_lib._engine.bounds import cost_of_top_negatives, scarce_rows
from course_lib._engine.inputs import Array, Flags
from course_lib._engine.jackknife import jackknife_variance, leave_one_out
from course_lib._engine.wilson import Bounds, z_score


def paired_margins(truth: Flags, a: Array, b: Array, metric: str, level: float) -> Bounds:
    """Leave each row out of both models at once, so that the luck they share cancels."""
    variance = jackknife_variance(leave_one_out(truth, a, metric) - leave_one_out(truth, b, metric))
    n, z = scarce_rows(truth, metric), z_score(level)
    t = z + (z**3 + z) / (4 * n)  # Close to Student's t, as the variance is itself an estimate.

    def margin(scores: Array) -> float:
        # A model may have been spared its worst kind of row by luck, so allow for half of one.
        worst = 1 / n
        if metric == "average_precision":
            worst = max(worst, cost_of_top_negatives(truth, scores, 1))
        return math.hypot(t * math.sqrt(variance), z * worst / 2)

    return margin(a), margin(b)


def paired_bounds(
    truth: Flags,
    a: Flags,
    b: Flags,
    metric: str,
    level: float,
    resamples: int,
    rng: np.random.Generator,
) -> Bounds:
    """Redraw the counts of the eight kinds of row, as gamma variables: the Dirichlet bootstrap."""
    # The axes are: flagged by a or not, flagged by b or not, positive or not.
    kinds = np.bincount(4 * ~a + 2 * ~b + ~truth, minlength=8).reshape(2, 2, 2)
    padded = np.tile(kinds, (resamples, 1, 1, 1))
    # So that 3 to 0 is no sure win, each class gains a row that just one model flags, and a coin
    # says which. For recall, this agrees with the mid-p form of McNemar's test.
    coins = rng.integers(2, size=(resamples, 2))
    padded[:, 0, 1] += coins
    padded[:, 1, 0] += 1 - coins
    drawn = rng.standard_gamma(padded)
    tables_a = (drawn[:, :, 0] + drawn[:, :, 1]).reshape(resamples, 4)
    tables_b = (drawn[:, 0] + drawn[:, 1]).reshape(resamples, 4)
    return middle(measure_of(tables_a, metric) - measure_of(tables_b, metric), level)
