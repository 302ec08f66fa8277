"""How far a measure could be from the value that an endless test set would give."""

import math
from dataclasses import dataclass

import numpy as np
from numpy.typing import ArrayLike

from course_lib._engine.bootstrap import measure_of, middle, resample_counts, resample_ranking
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
from course_lib._engine.printing import describe
from course_lib._engine.wilson import Bounds, wilson, wilson_for_mean, z_score
from course_lib.curves import at_or_above, average_precision, roc_auc, sorted_by_class
from course_lib.metrics import MEASURES, Confusion, confusion, measure_name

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


def around(estimate: float, bounds: Bounds, limits: Bounds, method: str) -> Interval:
    """Make the bounds hold their estimate, and stay within what the measure can be."""
    low = min(estimate, max(limits[0], bounds[0]))
    high = max(estimate, min(limits[1], bounds[1]))
    return Interval(float(estimate), float(low), float(high), method)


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
    metric = measure_name(metric, METRICS)
    level = in_range(level, "level", 0, 1, ends=False)
    resamples = whole_number(resamples, "resamples")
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
        bounds = _ranking_bounds(truth, scores, metric, estimate, level)
    else:
        bounds = count_bounds(counts, metric, level, resamples, rng)
    return around(estimate, bounds, (-1 if metric == "mcc" else 0, 1), name)


def scarce_rows(truth: Flags, metric: str) -> int:
    """Count the rows that a ranking measure rests on: the positives, or AUC's smaller class."""
    positives = int(np.count_nonzero(truth))
    return min(positives, len(truth) - positives) if metric == "roc_auc" else positives


def cost_of_top_negatives(truth: Flags, scores: Array, extra: float) -> float:
    """How much average precision would fall if `extra` more negatives outscored every row."""
    positives, negatives = sorted_by_class(truth, scores)
    tp, fp = at_or_above(positives, positives), at_or_above(negatives, positives)
    return float(np.mean(tp / (tp + fp) - tp / (tp + fp + extra)))


def _ranking_bounds(
    truth: Flags, scores: Array, metric: str, estimate: float, level: float
) -> Bounds:
    """Both measures average one value for each positive: its precision, or its rank."""
    variance = jackknife_variance(leave_one_out(truth, scores, metric))
    n = scarce_rows(truth, metric)
    if metric == "roc_auc":
        # A positive that the model cannot see still beats some negatives, so it costs under 1.
        return wilson_for_mean(estimate, variance, n, level, reach=2 / 3)
    # A small sample often has no negative at the top, so the lower bound allows for part of one:
    # a quarter, at level 0.95.
    cautious = estimate - cost_of_top_negatives(truth, scores, z_score(level) ** 2 / 16)
    low, _ = wilson_for_mean(cautious, variance, n, level)
    _, high = wilson_for_mean(estimate, variance, n, level)
    return low, high


def count_bounds(
    counts: Confusion, metric: str, level: float, resamples: int, rng: np.random.Generator
) -> Bounds:
    """Return the bounds that "auto" gives to a measure of the confusion counts."""
    if metric == "mcc":
        return _mcc_bounds(counts, level, resamples, rng)
    if metric == "balanced_accuracy":
        return _balanced_accuracy_bounds(counts, level)
    return _share_bounds(counts, metric, level)


def _share_bounds(counts: Confusion, metric: str, level: float) -> Bounds:
    tp, fp, fn, tn = counts.tp, counts.fp, counts.fn, counts.tn
    hits, others = {
        "accuracy": (tp + tn, fp + fn),
        "precision": (tp, fp),
        "recall": (tp, fn),
        "specificity": (tn, fp),
        "prevalence": (tp + fn, fp + tn),
        "f1": (tp, fp + fn),
    }[metric]
    low, high = wilson(hits, hits + others, level)
    if metric == "f1":  # F1 is no share, but it is 2J / (1 + J) for the share J just bounded.
        return 2 * low / (1 + low), 2 * high / (1 + high)
    return low, high


def _balanced_accuracy_bounds(counts: Confusion, level: float) -> Bounds:
    """Recall and specificity err independently, so their margins add like a right angle's sides."""
    recall = _share_bounds(counts, "recall", level)
    specificity = _share_bounds(counts, "specificity", level)
    down, up = (
        math.hypot(one - counts.recall, other - counts.specificity) / 2
        for one, other in zip(recall, specificity, strict=True)
    )
    return counts.balanced_accuracy - down, counts.balanced_accuracy + up


def _mcc_bounds(
    counts: Confusion, level: float, resamples: int, rng: np.random.Generator
) -> Bounds:
    """Gamma draws are smooth stand-ins for resampled counts: the Bayesian (Dirichlet) bootstrap.

    No bootstrap draws a kind of row that it has not seen. So the lower bound adds half a row of
    each kind of mistake, and the upper bound half a row of each kind of right answer.
    """
    tp, fp, fn, tn = counts.tp, counts.fp, counts.fn, counts.tn
    unlucky = rng.standard_gamma([tp, fp + 0.5, fn + 0.5, tn], (resamples, 4))
    lucky = rng.standard_gamma([tp + 0.5, fp, fn, tn + 0.5], (resamples, 4))
    return middle(measure_of(unlucky, "mcc"), level)[0], middle(measure_of(lucky, "mcc"), level)[1]
