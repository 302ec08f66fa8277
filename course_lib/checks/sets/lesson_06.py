"""Tasks on resampling."""

import math
from typing import Any

import numpy as np
from numpy.random import Generator

from course_lib import confusion, oversample, split
from course_lib._engine.inputs import Array
from course_lib.checks.task import Case, task

Parts = tuple[Array, Array, Array, Array]


def _counts_and_ratio(rng: Generator) -> Case:
    ratio = float(rng.choice([0.2, 0.25, 0.5, 0.75]))
    return int(rng.integers(5, 90)), 20 * int(rng.integers(30, 500)), ratio


@task(
    "06-copies-needed",
    points=1,
    examples=[(10, 200, 0.25), (3, 8, 1.0), (50, 100, 0.5), (40, 100, 0.25)],
    draw=_counts_and_ratio,
)
def copies_needed(positives: int, negatives: int, ratio: float) -> int:
    return max(0, round(ratio * negatives) - positives)


@copies_needed.mistake(
    "That is the number of positive rows afterwards. The real positives are already there."
)
def originals_forgotten(positives: int, negatives: int, ratio: float) -> int:
    return round(ratio * negatives)


@copies_needed.mistake(
    "You took the ratio as a share of all rows. It compares the positives with the negatives only."
)
def share_of_all_rows(positives: int, negatives: int, ratio: float) -> int:
    return max(0, round(ratio * (positives + negatives)) - positives)


@copies_needed.mistake("Oversampling never removes a row. If the ratio is already reached, add 0.")
def negative_copies(positives: int, negatives: int, ratio: float) -> int:
    return round(ratio * negatives) - positives


@copies_needed.mistake("That many copies reach full balance. Stop at `ratio`.")
def ratio_ignored(positives: int, negatives: int, ratio: float) -> int:
    return negatives - positives


def _labels(rng: Generator) -> Array:
    return rng.permutation(np.arange(rng.integers(300, 400)) < rng.integers(40, 60)).astype(int)


def _about_kept_rows(result: Any, y: Array, per_positive: int) -> dict[str, Any]:
    rows = np.asarray(result)
    negatives, everyone = np.sort(rows[y[rows] == 0]), np.flatnonzero(y == 0)
    # With few rows, a fair draw can pick an unbroken run by chance.
    many = min(len(negatives), len(everyone) - len(negatives)) >= 20
    return {
        "every positive is kept": set(np.flatnonzero(y)) <= set(rows),
        "no row is kept twice": len(set(rows)) == len(rows),
        "negatives kept": len(negatives),
        "the negatives are one unbroken run": many
        and bool(np.all(np.diff(np.searchsorted(everyone, negatives)) == 1)),
    }


@task(
    "06-rows-to-keep",
    points=2,
    examples=[([0, 1, 0, 0, 0, 0, 1, 0], 2), ([1, 0, 0, 0], 1), ([1, 0, 1, 0, 0], 3)],
    draw=lambda rng: (_labels(rng), int(rng.integers(2, 4))),
    from_scratch=True,
    observe=_about_kept_rows,
)
def rows_to_keep(y: Array, per_positive: int) -> Array:
    return np.append(np.flatnonzero(y), _drawn_negatives(y, per_positive, replace=False))


def _drawn_negatives(y: Array, per_positive: int, *, replace: bool) -> Array:
    count = min(per_positive * int(y.sum()), int(np.sum(y == 0)))
    return np.random.default_rng(0).choice(np.flatnonzero(y == 0), count, replace=replace)


@rows_to_keep.mistake(
    "You drew with replacement, so some negatives come twice while others are thrown away. "
    "Use replace=False."
)
def drawn_with_replacement(y: Array, per_positive: int) -> Array:
    return np.append(np.flatnonzero(y), _drawn_negatives(y, per_positive, replace=True))


@rows_to_keep.mistake("Those are only the negatives. Undersampling also keeps every positive.")
def positives_dropped(y: Array, per_positive: int) -> Array:
    return _drawn_negatives(y, per_positive, replace=False)


@rows_to_keep.mistake(
    "You kept the negatives in their order. Files are often sorted, by age or by date, so draw at "
    "random."
)
def first_negatives(y: Array, per_positive: int) -> Array:
    return np.append(np.flatnonzero(y), np.flatnonzero(y == 0)[: per_positive * y.sum()])


def _about_parts(result: Any, X: Array, y: Array) -> dict[str, Any]:
    X_train, y_train, X_test, y_test = map(np.asarray, result)
    trained, tested = ({tuple(row) for row in part} for part in (X_train, X_test))
    label = {tuple(row): value for row, value in zip(X, y, strict=True)}
    rows = np.vstack([X_train, X_test])
    return {
        "each row has its own label": [label.get(tuple(row)) for row in rows]
        == [*y_train, *y_test],
        "every patient is used": trained | tested == set(label),
        "a test patient is also in training": bool(trained & tested),
        "the test set holds copies": len(tested) < len(X_test),
        "the test set is a quarter of each class": all(
            abs(np.sum(y_test == c) - np.sum(y == c) / 4) < 1 for c in (0, 1)
        ),
        "the training set is balanced": bool(2 * y_train.sum() == len(y_train)),
    }


def _numbered(y: Array) -> Case:
    return np.column_stack([np.arange(len(y)), 100 + np.arange(len(y)) % 7]), y


@task(
    "06-mend-the-order",
    points=2,
    examples=[
        _numbered(np.array([1, 0, 0] * 4)),
        _numbered(np.array([1] * 4 + [0] * 20)),
        _numbered(np.array([0, 1] * 4)),
    ],
    draw=lambda rng: _numbered(_labels(rng)),
    observe=_about_parts,
)
def mended_parts(X: Array, y: Array) -> Parts:
    X_train, y_train, X_test, y_test = _parts(X, y)
    return *oversample(X_train, y_train), X_test, y_test


def _parts(X: Array, y: Array) -> Parts:
    parts = split(y, test=0.25, validation=0)
    return X[parts.train], y[parts.train], X[parts.test], y[parts.test]


@mended_parts.mistake(
    "The test rows were resampled, and copies of one patient are on both sides. Split first."
)
def resampled_before_splitting(X: Array, y: Array) -> Parts:
    return _parts(*oversample(X, y))


@mended_parts.mistake(
    "You split first, but then the test rows were resampled too. They must keep the real "
    "prevalence, or precision will be far too high."
)
def both_parts_resampled(X: Array, y: Array) -> Parts:
    X_train, y_train, X_test, y_test = _parts(X, y)
    return *oversample(X_train, y_train), *oversample(X_test, y_test)


@mended_parts.mistake(
    "The test set is right, but you oversampled the whole table for training, test patients "
    "included. Give oversample the training rows only."
)
def trained_on_everyone(X: Array, y: Array) -> Parts:
    return *oversample(X, y), *_parts(X, y)[2:]


@mended_parts.mistake("Nothing leaks now, but the training rows still need to be oversampled.")
def never_resampled(X: Array, y: Array) -> Parts:
    return _parts(X, y)


@mended_parts.mistake(
    "Some patients are in neither part. `split` puts rows aside for validation unless you pass "
    "`validation=0`."
)
def validation_rows_lost(X: Array, y: Array) -> Parts:
    parts = split(y, test=0.25)
    return *oversample(X[parts.train], y[parts.train]), X[parts.test], y[parts.test]


def _balanced_report(rng: Generator) -> Case:
    y = rng.permutation(np.arange(rng.integers(60, 120)) % 2)
    flagged = rng.random(len(y)) < np.where(y, 0.8, 0.25)
    return y, flagged.astype(int), round(rng.uniform(0.02, 0.3), 2)


@task(
    "06-real-f1",
    points=3,
    examples=[
        ([1, 1, 1, 0, 0, 0], [1, 1, 0, 1, 0, 0], 0.1),
        ([1, 1, 0, 0], [1, 0, 1, 1], 1.0),
        ([1, 1, 0, 0], [1, 0, 0, 0], 0.05),
        ([1, 0], [0, 0], 0.5),
    ],
    draw=_balanced_report,
)
def real_f1(y: Array, flagged: Array, kept: float) -> float:
    return _f1(y, flagged, false_alarm=1 / kept)


def _f1(y: Array, flagged: Array, *, false_alarm: float, miss: float = 1) -> float:
    counts = confusion(y, flagged)
    return 2 * counts.tp / (2 * counts.tp + false_alarm * counts.fp + miss * counts.fn)


@real_f1.mistake(
    "That is the paper's F1, for which the test rows were resampled. Each false alarm in it stands "
    "for several in the clinic."
)
def reported_f1(y: Array, flagged: Array, kept: float) -> float:
    return _f1(y, flagged, false_alarm=1)


@real_f1.mistake(
    "You made the false alarms fewer. "
    "Negatives were dropped, so the clinic has more: divide by kept."
)
def scaled_the_wrong_way(y: Array, flagged: Array, kept: float) -> float:
    return _f1(y, flagged, false_alarm=kept)


@real_f1.mistake(
    "You scaled the misses too. "
    "A miss is a positive, and every positive was already in the test set."
)
def misses_scaled(y: Array, flagged: Array, kept: float) -> float:
    return _f1(y, flagged, false_alarm=1 / kept, miss=1 / kept)


@real_f1.mistake("That is the real precision. Now combine it with recall to get F1.")
def precision_for_f1(y: Array, flagged: Array, kept: float) -> float:
    counts = confusion(y, flagged)
    return counts.tp / (counts.tp + counts.fp / kept) if flagged.any() else math.nan
