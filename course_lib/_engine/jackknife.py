"""Leave out each row in turn: the more a ranking measure moves, the less sure it is.

Nothing is recomputed for each row. Running totals give all the answers at once.
"""

import numpy as np

from course_lib._engine.inputs import Array, Flags, Floats
from course_lib._engine.ranking import at_or_above, count_below, sorted_by_class


def leave_one_out(truth: Flags, scores: Array, metric: str) -> Floats:
    """Return the measure without each row, or NaN if that is undefined. Needs a positive row."""
    without = _average_precision_without if metric == "average_precision" else _roc_auc_without
    with np.errstate(invalid="ignore"):
        return without(truth, scores)


def jackknife_variance(left_out: Floats) -> float:
    """Estimate how much a measure varies between test sets, from its leave-one-out values."""
    if np.isnan(left_out).any():
        return 1.0  # The measure hangs on a single row, so it could be anything.
    return float((len(left_out) - 1) * left_out.var())


def _roc_auc_without(truth: Flags, scores: Array) -> Floats:
    positives, negatives = sorted_by_class(truth, scores)
    # Each row takes with it the pairs that it helped to put in the right order.
    pairs = np.empty(len(truth))
    pairs[truth] = count_below(negatives, scores[truth])
    pairs[~truth] = len(positives) - count_below(positives, scores[~truth])
    pairs_left = (len(positives) - truth) * (len(negatives) - ~truth)
    return np.asarray((pairs[truth].sum() - pairs) / pairs_left)


def _average_precision_without(truth: Flags, scores: Array) -> Floats:
    positives, negatives = sorted_by_class(truth, scores)
    tp, fp = at_or_above(positives, positives), at_or_above(negatives, positives)
    precision = tp / (tp + fp)
    others = np.maximum(tp + fp - 1, 1)
    # A row changes the precision at just those positives that score no higher than it does.
    last = np.searchsorted(positives, scores, side="right") - 1
    without_negative = np.cumsum(tp / others - precision)
    # A positive also takes its own term out of the average.
    without_positive = np.cumsum((tp - 1) / others - precision) - (tp - 1) / others
    change = np.where(truth, without_positive[last], without_negative[last]) * (last >= 0)
    positives_left = len(positives) - truth
    total = np.where(positives_left > 0, precision.sum() + change, np.nan)
    return np.asarray(total / positives_left)
