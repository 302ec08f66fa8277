"""The bounds that `interval(method="auto")` gives. They hold up with few positives."""

import math

import numpy as np

from course_lib._engine.bootstrap import measure_of, middle
from course_lib._engine.inputs import Array, Flags
from course_lib._engine.jackknife import jackknife_variance, leave_one_out
from course_lib._engine.ranking import at_or_above, sorted_by_class
from course_lib._engine.wilson import Bounds, wilson, wilson_for_mean, z_score
from course_lib.metrics import Confusion


def scarce_rows(truth: Flags, metric: str) -> int:
    """Count the rows that a ranking measure rests on: the positives, or AUC's smaller class."""
    positives = int(np.count_nonzero(truth))
    return min(positives, len(truth) - positives) if metric == "roc_auc" else positives


def cost_of_top_negatives(truth: Flags, scores: Array, extra: float) -> float:
    """How much average precision would fall if `extra` more negatives outscored every row."""
    positives, negatives = sorted_by_class(truth, scores)
    tp, fp = at_or_above(positives, positives), at_or_above(negatives, positives)
    return float(np.mean(tp / (tp + fp) - tp / (tp + fp + extra)))


def ranking_bounds(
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
