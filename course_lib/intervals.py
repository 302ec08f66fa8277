"""How far a measure, or a gap between two models, could be from its true value."""

import math
from dataclasses import dataclass

from numpy.typing import ArrayLike

from course_lib._engine.bootstrap import middle, resample_counts, resample_ranking
from course_lib._engine.bounds import count_bounds, ranking_bounds
from course_lib._engine.inputs import (
    Seed,
    generator,
    in_range,
    positive_flags,
    truth_and_scores,
    whole_number,
)
from course_lib._engine.paired import paired_bounds, paired_margins
from course_lib._engine.printing import describe
from course_lib._engine.wilson import Bounds
from course_lib.curves import average_precision, roc_auc
from course_lib.metrics import MEASURES, confusion, measure_name

RANKING = {"average_precision": average_precision, "roc_auc": roc_auc}
METRICS = (*MEASURES, *RANKING)
AUTO = dict.fromkeys(MEASURES, "wilson") | dict.fromkeys(RANKING, "jackknife-wilson")
AUTO |= {"balanced_accuracy": "mover-wilson", "mcc": "dirichlet"}


@dataclass(frozen=True)
class Interval:
    """A measured value, the range that should hold the true one, and how that range was found."""

    estimate: float
    low: float
    high: float
    method: str

    def __repr__(self) -> str:
        return describe(self)


def interval(
    y_true: ArrayLike,
    predicted: ArrayLike,
    metric: str,
    *,
    level: float = 0.95,
    method: str = "auto",
    resamples: int = 2000,
    seed: Seed = 0,
    positive: object = None,
) -> Interval:
    """Return a measure with its confidence interval. All three numbers are NaN if it is undefined.

    `predicted` holds scores for "average_precision" and "roc_auc", and labels for the rest.
    "auto" picks a method that holds up with few positives. "bootstrap" is the usual percentile
    bootstrap, which does not. Only it and the interval for "mcc" use `resamples` and `seed`.

    >>> interval([1] * 8 + [0] * 92, [1] * 8 + [0] * 92, "recall")
    Interval(estimate=1.000, low=0.676, high=1.000, method='wilson')
    """
    metric, level, resamples = _checked(metric, level, resamples)
    if method not in ("auto", "bootstrap"):
        raise ValueError(f"method is {method!r}. Choose one of: auto, bootstrap.")
    name = AUTO[metric] if method == "auto" else method
    rng = generator(seed)

    if metric in RANKING:
        truth, scores = truth_and_scores(y_true, predicted, positive, "predicted")
        estimate = RANKING[metric](truth, scores)
    else:
        counts = confusion(*positive_flags(positive, y_true=y_true, predicted=predicted))
        estimate = getattr(counts, metric)
    if math.isnan(estimate):
        return Interval(math.nan, math.nan, math.nan, name)

    if method == "bootstrap" and metric in RANKING:
        bounds = middle(resample_ranking(truth, scores, metric, resamples, rng), level)
    elif method == "bootstrap":
        bounds = middle(resample_counts(counts, metric, resamples, rng), level)
    elif metric in RANKING:
        bounds = ranking_bounds(truth, scores, metric, estimate, level)
    else:
        bounds = count_bounds(counts, metric, level, resamples, rng)
    return _around(estimate, bounds, (-1 if metric == "mcc" else 0, 1), name)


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
    metric, level, resamples = _checked(metric, level, resamples)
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
        down, up = paired_margins(truth, first, second, metric, level)
        bounds = estimate - down, estimate + up
    else:
        bounds = paired_bounds(truth, first, second, metric, level, resamples, rng)
    return _around(estimate, bounds, (-2, 2) if metric == "mcc" else (-1, 1), name)


def _checked(metric: str, level: float, resamples: int) -> tuple[str, float, int]:
    metric, level = measure_name(metric, METRICS), in_range(level, "level", 0, 1, ends=False)
    return metric, level, whole_number(resamples, "resamples")


def _around(estimate: float, bounds: Bounds, limits: Bounds, method: str) -> Interval:
    """Make the bounds hold their estimate, and stay within what the measure can be."""
    low = min(estimate, max(limits[0], bounds[0]))
    high = max(estimate, min(limits[1], bounds[1]))
    return Interval(float(estimate), float(low), float(high), method)
