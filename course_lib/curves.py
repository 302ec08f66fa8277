"""Try every threshold at once: the precision-recall curve, the ROC curve and their summaries."""

import math
from dataclasses import dataclass
from numbers import Real

import numpy as np
from numpy.typing import ArrayLike

from course_lib._engine.inputs import Array, Flags, Floats, read_only, truth_and_scores
from course_lib.metrics import Confusion, Measures, ratio


@dataclass(frozen=True, eq=False, kw_only=True)
class Sweep(Measures[Floats]):
    """The counts and measures at each threshold, as arrays, from the highest threshold down."""

    thresholds: Array

    def __post_init__(self) -> None:
        for array in (self.thresholds, self.tp, self.fp, self.fn, self.tn):
            read_only(array)

    def at(self, threshold: float) -> Confusion:
        """Return the counts when every score at or above `threshold` is flagged."""
        if not isinstance(threshold, Real) or math.isnan(threshold):
            raise ValueError(f"threshold is {threshold!r}. Give a number.")
        with np.errstate(over="ignore"):  # Too large for the scores' dtype acts as infinity.
            i = np.count_nonzero(self.thresholds >= threshold) - 1
        tp, fp = (self.tp[i], self.fp[i]) if i >= 0 else (0, 0)
        return Confusion(tp=tp, fp=fp, fn=self.tp[-1] - tp, tn=self.fp[-1] - fp)

    def __repr__(self) -> str:
        return (
            f"Sweep({len(self.thresholds):,} thresholds, "
            f"{self.tp[-1]:,} positives, {self.fp[-1]:,} negatives)"
        )


def threshold_sweep(y_true: ArrayLike, scores: ArrayLike, *, positive: object = None) -> Sweep:
    """Use each distinct score as a threshold, and count what it flags.

    >>> threshold_sweep([0, 1, 0, 1], [0.1, 0.5, 0.6, 0.9]).recall.tolist()
    [0.5, 0.5, 1.0, 1.0]
    """
    truth, values = truth_and_scores(y_true, scores, positive)
    ordered = np.sort(values)
    starts = np.flatnonzero(np.append(True, ordered[1:] != ordered[:-1]))
    thresholds = ordered[starts]
    # Sorting values is much faster than sorting rows, so we look the few positives up afterwards.
    places = np.searchsorted(thresholds, np.sort(values[truth]))
    tp = np.cumsum(np.bincount(places, minlength=len(thresholds))[::-1])
    fp = len(values) - starts[::-1] - tp
    return Sweep(thresholds=thresholds[::-1], tp=tp, fp=fp, fn=tp[-1] - tp, tn=fp[-1] - fp)


def sorted_by_class(truth: Flags, scores: Array) -> tuple[Array, Array]:
    """Return the positives' scores and the negatives' scores, each from low to high."""
    positives, negatives = scores[truth], scores[~truth]
    positives.sort()
    negatives.sort()
    return positives, negatives


def at_or_above(ordered: Array, thresholds: Array) -> Array:
    """Count the sorted scores that each threshold flags."""
    return np.asarray(len(ordered) - np.searchsorted(ordered, thresholds))


def average_precision(y_true: ArrayLike, scores: ArrayLike, *, positive: object = None) -> float:
    """Put the threshold at each positive's score in turn, and average the precisions.

    This is the sweep at the only points where recall changes. NaN without positives.

    >>> round(average_precision([1, 0, 0, 1], [0.9, 0.2, 0.6, 0.5]), 3)
    0.833
    """
    positives, negatives = sorted_by_class(*truth_and_scores(y_true, scores, positive))
    tp, fp = at_or_above(positives, positives), at_or_above(negatives, positives)
    return float(ratio(np.sum(tp / (tp + fp)), len(positives)))


def roc_auc(y_true: ArrayLike, scores: ArrayLike, *, positive: object = None) -> float:
    """The chance that a random positive scores above a random negative. A tie counts half.

    This equals the area under the sweep's ROC curve. NaN unless both classes are present.

    >>> roc_auc([1, 0, 0, 1], [0.9, 0.2, 0.6, 0.5])
    0.75
    """
    positives, negatives = sorted_by_class(*truth_and_scores(y_true, scores, positive))
    below = np.searchsorted(negatives, positives, side="left")
    below_or_tied = np.searchsorted(negatives, positives, side="right")
    return float(ratio(np.sum(below + below_or_tied) / 2, len(positives) * len(negatives)))
