"""Is one model really better than another? Judge the difference on the rows that they share."""

import math

import numpy as np
from numpy.typing import ArrayLike

from course_lib._engine.bootstrap import measure_of, middle
from course_lib._engine.inputs import (
    Array,
    Flags,
    Seed,
    generator,
    in_range,
    positive_flags,
    truth_and_scores,
    whole_number,
)
from course_lib._engine.jackknife import jackknife_variance, leave_one_out
from course_lib._engine.wilson import Bounds, z_score
from course_lib.intervals import (
    METRICS,
    RANKING,
    Interval,
    around,
    cost_of_top_negatives,
    scarce_rows,
)
from course_lib.metrics import confusion, measure_name


def compare(
    y_true: ArrayLike,
    a: ArrayLike,
    b: ArrayLike,
    metric: str,
    *,
    level: float = 0.95,
    resamples: int = 2000,
    seed: Seed = 0,
    positive: object = None,
) -> Interval:
    """Return a's measure minus b's, with a paired interval. If it holds 0, there is no winner.

    `a` and `b` hold scores for "average_precision" and "roc_auc", and labels for the rest.
    Only labels use `resamples` and `seed`. NaN if the measure is undefined for either model.

    >>> found = compare([1] * 12, [1] * 10 + [0] * 2, [1] * 8 + [0] * 4, "recall")
    >>> round(found.estimate, 3), found.low < 0 < found.high
    (0.167, True)
    """
    metric = measure_name(metric, METRICS)
    level = in_range(level, "level", 0, 1, ends=False)
    resamples = whole_number(resamples, "resamples")
    rng = generator(seed)

    if metric in RANKING:
        truth, first = truth_and_scores(y_true, a, positive, "a")
        _, second = truth_and_scores(truth, b, None, "b")
        one, other = (RANKING[metric](truth, scores) for scores in (first, second))
    else:
        truth, first, second = positive_flags(positive, y_true=y_true, a=a, b=b)
        one, other = (getattr(confusion(truth, flags), metric) for flags in (first, second))
    estimate = one - other
    name = "paired-jackknife" if metric in RANKING else "paired-dirichlet"
    if math.isnan(estimate):
        return Interval(math.nan, math.nan, math.nan, name)

    if metric in RANKING:
        down, up = _ranking_margins(truth, first, second, metric, level)
        bounds = estimate - down, estimate + up
    else:
        bounds = _label_bounds(truth, first, second, metric, level, resamples, rng)
    return around(estimate, bounds, (-2, 2) if metric == "mcc" else (-1, 1), name)


def _ranking_margins(truth: Flags, a: Array, b: Array, metric: str, level: float) -> Bounds:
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


def _label_bounds(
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
