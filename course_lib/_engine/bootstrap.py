"""Redraw the test set many times. Rows that are alike are drawn as one count, never one by one."""

import math
from collections.abc import Iterator

import numpy as np

from course_lib._engine.inputs import Array, Flags, Floats
from course_lib._engine.ranking import sorted_by_class
from course_lib._engine.wilson import Bounds
from course_lib.metrics import Confusion, Measures, ratio

BATCH = 100_000  # Counts held at once, so that memory does not grow with the resamples.


def middle(values: Floats, level: float) -> Bounds:
    """Return the ends of the middle `level` of the values, leaving out the undefined ones."""
    defined = values[~np.isnan(values)]
    if len(defined) == 0:
        return -np.inf, np.inf
    low, high = np.quantile(defined, [(1 - level) / 2, (1 + level) / 2])
    return float(low), float(high)


def measure_of(tables: Array, metric: str) -> Floats:
    """Return the measure of each table, given as a row of tp, fp, fn, tn."""
    return np.asarray(getattr(Measures(*tables.T), metric))


def redraw(cells: Array, resamples: int, rng: np.random.Generator) -> Iterator[Array]:
    """Yield, in batches, how many rows of each cell a draw with replacement picks.

    These are multinomial draws. `rng.multinomial` would do, but one seed gives it different
    numbers in numpy 2.4 and 2.5. Poisson counts, topped up to the right total, are equivalent.
    """
    rows = int(cells.sum())
    cell_of_row = np.repeat(np.arange(len(cells)), cells)
    most = cells * max(0, 1 - 1.5 / math.sqrt(rows))  # Aim low, so that few draws overshoot.
    batch = max(1, BATCH // (len(cells) + math.isqrt(rows)))
    while resamples > 0:
        drawn = rng.poisson(most, (min(batch, resamples), len(cells)))
        drawn = drawn[drawn.sum(axis=1) <= rows]
        starts = np.repeat(np.arange(len(drawn)) * len(cells), rows - drawn.sum(axis=1))
        extra = starts + cell_of_row[rng.integers(rows, size=len(starts))]
        yield drawn + np.bincount(extra, minlength=drawn.size).reshape(drawn.shape)
        resamples -= len(drawn)


def resample_counts(
    counts: Confusion, metric: str, resamples: int, rng: np.random.Generator
) -> Floats:
    """Return a measure of the confusion counts in each bootstrap resample."""
    cells = np.array([counts.tp, counts.fp, counts.fn, counts.tn])
    return measure_of(np.concatenate(list(redraw(cells, resamples, rng))), metric)


def resample_ranking(
    truth: Flags, scores: Array, metric: str, resamples: int, rng: np.random.Generator
) -> Floats:
    """Return average precision or ROC AUC in each bootstrap resample."""
    values = []
    for drawn in redraw(_ranking_cells(truth, scores), resamples, rng):
        above, tied, found = drawn[:, :-1:3], drawn[:, 1::3], drawn[:, 2::3]
        tp, fp = np.cumsum(found, axis=1), np.cumsum(above + tied, axis=1)
        positives = tp[:, -1]
        if metric == "average_precision":
            precision = tp / np.maximum(tp + fp, 1)
            values.append(ratio(np.sum(found * precision, axis=1), positives))
        else:
            wrong_pairs = np.sum(found * (fp - tied / 2), axis=1)
            values.append(1 - ratio(wrong_pairs, positives * (len(truth) - positives)))
    return np.concatenate(values)


def _ranking_cells(truth: Flags, scores: Array) -> Array:
    """Pool the rows that no ranking measure can tell apart.

    Each distinct score of a positive, from the top down, gives three counts: the negatives just
    above it, the negatives tied with it, and its positives. The remaining negatives come last.
    """
    positives, negatives = sorted_by_class(truth, scores)
    steps, found = np.unique(positives, return_counts=True)
    below = np.searchsorted(negatives, steps, side="left")
    below_or_tied = np.searchsorted(negatives, steps, side="right")
    above = np.append(below[1:], len(negatives)) - below_or_tied
    return np.append(np.column_stack([above, below_or_tied - below, found])[::-1], below[0])
