"""Tasks on splitting data."""

import math
from typing import Any

import numpy as np
from numpy.random import Generator

from course_lib import confusion
from course_lib._engine.inputs import Array
from course_lib.checks.task import Case, task


def _study(rng: Generator) -> Case:
    share = float(rng.choice([0.1, 0.2, 0.25, 0.3]))
    return int(rng.integers(50, 400)), round(rng.uniform(0.002, 0.08), 3), share


@task(
    "03-rows-to-collect",
    points=1,
    examples=[(100, 0.05, 0.2), (300, 0.005, 0.1), (1, 0.005, 0.02)],
    draw=_study,
    tolerance=1e-3,  # Leaves room for rounding to whole rows, in either direction.
)
def rows_to_collect(positives: int, prevalence: float, test: float) -> float:
    return positives / (prevalence * test)


@rows_to_collect.mistake("That is the size of the test set. It is only one part of all the rows.")
def only_the_test_set(positives: int, prevalence: float, test: float) -> float:
    return positives / prevalence


@rows_to_collect.mistake("That is how many positives you need in all. Now add the negatives.")
def positives_only(positives: int, prevalence: float, test: float) -> float:
    return positives / test


@rows_to_collect.mistake("You multiplied by the test share. A smaller share needs more rows.")
def multiplied_by_share(positives: int, prevalence: float, test: float) -> float:
    return positives / prevalence * test


@task(
    "03-chance-of-none",
    points=2,
    examples=[(5, 1, 2), (10, 2, 3), (10_000, 50, 200), (5, 0, 2), (5, 3, 4)],
    draw=lambda rng: tuple(rng.integers([200, 3, 10], [900, 15, 60]).tolist()),
)
def chance_of_none(rows: int, positives: int, test_rows: int) -> float:
    return math.comb(rows - positives, test_rows) / math.comb(rows, test_rows)


@chance_of_none.mistake(
    "That is the quick estimate, which draws with replacement. Each row dealt leaves the deck."
)
def drawn_with_replacement(rows: int, positives: int, test_rows: int) -> float:
    return (1 - positives / rows) ** test_rows


@chance_of_none.mistake("That is the chance of at least one positive. Return the chance of none.")
def at_least_one(rows: int, positives: int, test_rows: int) -> float:
    return float(1 - chance_of_none.answer(rows, positives, test_rows))


@chance_of_none.mistake("You made the negatives fewer with each row, but the deck shrinks too.")
def deck_never_shrinks(rows: int, positives: int, test_rows: int) -> float:
    return math.prod((rows - positives - dealt) / rows for dealt in range(test_rows))


@chance_of_none.mistake("You dealt one row too few. Multiply one chance for each of the test rows.")
def one_row_too_few(rows: int, positives: int, test_rows: int) -> float:
    return float(chance_of_none.answer(rows, positives, test_rows - 1))


@chance_of_none.mistake("That is a percentage. Return a chance from 0 to 1.")
def percentage_for_chance(rows: int, positives: int, test_rows: int) -> float:
    return float(100 * chance_of_none.answer(rows, positives, test_rows))


def _labels_and_shares(rng: Generator) -> Case:
    y = np.repeat([1, 0], 20 * rng.integers([5, 20], [10, 35]))
    return y, float(rng.choice([0.1, 0.15, 0.2])), float(rng.choice([0.2, 0.25, 0.3]))


def _split_facts(result: Any, y: Array, test: float, validation: float) -> dict[str, Any]:
    train_rows, validation_rows, test_rows = (np.array(list(part), dtype=int) for part in result)
    used = np.concatenate([train_rows, validation_rows, test_rows]).tolist()

    def has_share(rows: Array, share: float) -> bool:
        return all(np.sum(y[rows] == c) == round(share * np.sum(y == c)) for c in (0, 1))

    # Among many negatives, a random choice is never one unbroken run.
    chosen = np.flatnonzero(np.isin(np.flatnonzero(y == 0), test_rows))
    return {
        "no row is used twice": len(used) == len(set(used)),
        "every row is used": set(used) == set(range(len(y))),
        "the test set has its share of each class": has_share(test_rows, test),
        "the validation set has its share of each class": has_share(validation_rows, validation),
        "the rows are chosen at random": len(chosen) < 20 or bool(np.any(np.diff(chosen) > 1)),
    }


def _deal(
    y: Array, test: float, validation: float, *, replace: bool = False, of_rest: bool = False
) -> list[list[int]]:
    rng = np.random.default_rng(0)
    train_rows: list[int] = []
    validation_rows: list[int] = []
    test_rows: list[int] = []
    for label in np.unique(y):
        rows = everyone = np.flatnonzero(y == label)
        for part, share in [(test_rows, test), (validation_rows, validation)]:
            count = round(share * len(rows if of_rest else everyone))
            part += rng.choice(rows, count, replace=replace).tolist()
            rows = np.setdiff1d(rows, part)
        train_rows += rows.tolist()
    return [train_rows, validation_rows, test_rows]


@task(
    "03-mend-the-split",
    points=3,
    examples=[
        ([1] * 4 + [0] * 16, 0.25, 0.5),
        ([0, 0, 1] * 5, 0.2, 0.2),
        ([1, 1, 0, 0, 0, 0], 0.5, 0.0),
        ([1] * 4 + [0] * 9, 0.2, 0.2),
    ],
    draw=_labels_and_shares,
    from_scratch=True,
    observe=_split_facts,
)
def mended_split(y: Array, test: float, validation: float) -> list[list[int]]:
    return _deal(y, test, validation)


@mended_split.mistake(
    "Both bugs are still there. Can `rng.choice` pick one row twice? And `validation` is a share "
    "of how many rows?"
)
def both_bugs_left(y: Array, test: float, validation: float) -> list[list[int]]:
    return _deal(y, test, validation, replace=True, of_rest=True)


@mended_split.mistake(
    "The sizes are right, but some rows appear twice. Draw without replacement, and only from "
    "rows that no other part has taken."
)
def rows_used_twice(y: Array, test: float, validation: float) -> list[list[int]]:
    return _deal(y, test, validation, replace=True)


@mended_split.mistake(
    "No row repeats now, but the validation set has the wrong size. Take its share of the whole "
    "class, not of what the test set left."
)
def share_of_the_rest(y: Array, test: float, validation: float) -> list[list[int]]:
    return _deal(y, test, validation, of_rest=True)


@mended_split.mistake(
    "Neither part has its share of each class. Deal from each class separately, and return the "
    "parts in the order training, validation, test."
)
def not_stratified(y: Array, test: float, validation: float) -> list[Array]:
    ends = np.cumsum([round(test * len(y)), round(validation * len(y))])
    # The negatives come first, so that luck cannot stratify this split.
    order = np.argsort(y, kind="stable")
    return np.split(np.concatenate([order[::2], order[1::2]]), ends)[::-1]


@mended_split.mistake("You took the rows in their order. A file may be sorted, so shuffle first.")
def not_shuffled(y: Array, test: float, validation: float) -> list[Array]:
    decks = [np.flatnonzero(y == label) for label in (0, 1)]
    dealt = [
        np.split(d, [round(test * len(d)), round((test + validation) * len(d))]) for d in decks
    ]
    return [np.concatenate(part) for part in zip(*dealt, strict=True)][::-1]


@mended_split.mistake(
    "A part is too small. `int` cuts 0.8 down to 0, so a rare class can vanish from it. Use "
    "`round`."
)
def sizes_rounded_down(y: Array, test: float, validation: float) -> list[Array]:
    rng = np.random.default_rng(0)
    decks = [rng.permutation(np.flatnonzero(y == label)) for label in (0, 1)]
    dealt = [np.split(d, np.cumsum([int(test * len(d)), int(validation * len(d))])) for d in decks]
    return [np.concatenate(part) for part in zip(*dealt, strict=True)][::-1]


@mended_split.mistake(
    "The test set has the wrong size. Return the parts in the order training, validation, test."
)
def test_set_first(y: Array, test: float, validation: float) -> list[list[int]]:
    return _deal(y, test, validation)[::-1]


def _f1(y: Array, scores: Array, threshold: float) -> float:
    return confusion(y, scores >= threshold).f1


def _best(y: Array, scores: Array, thresholds: Array) -> float:
    return float(max((_f1(y, scores, t), t) for t in thresholds)[1])


def _two_parts(rng: Generator) -> Case:
    thresholds = np.arange(2, 8) / 10
    while True:
        y = np.array([rng.permutation(80) < 15 for _ in range(2)]).astype(int)
        scores = rng.beta(1.5 + 2 * y, 4).round(2)
        # Two ways of computing F1 can break a tie differently, so draw a clear winner.
        second, first = sorted(_f1(y[0], scores[0], t) for t in thresholds)[-2:]
        # A threshold that finds nobody is an edge case, and belongs in the examples.
        if first - second > 1e-6 and (y * scores).max(axis=1).min() > thresholds.max():
            return y[0], scores[0], y[1], scores[1], thresholds


@task(
    "03-honest-f1",
    points=3,
    examples=[
        ([1, 1, 0, 0], [0.8, 0.4, 0.5, 0.1], [1, 0, 0], [0.9, 0.5, 0.4], [0.3, 0.7]),
        ([1, 0, 0], [0.9, 0.1, 0.2], [1, 1, 0], [0.8, 0.5, 0.1], [0.4, 0.7, 0.3]),
        ([1, 0], [0.6, 0.3], [1, 0], [0.6, 0.1], [0.2, 0.6]),
        ([1, 0], [0.9, 0.4], [1, 0], [0.5, 0.1], [0.3, 0.8]),
    ],
    draw=_two_parts,
)
def honest_f1(y_val: Array, s_val: Array, y_test: Array, s_test: Array, thresholds: Array) -> float:
    return _f1(y_test, s_test, _best(y_val, s_val, thresholds))


@honest_f1.mistake(
    "You chose the threshold on the test set. That F1 includes the luck of choosing."
)
def chosen_on_test(
    y_val: Array, s_val: Array, y_test: Array, s_test: Array, thresholds: Array
) -> float:
    return _f1(y_test, s_test, _best(y_test, s_test, thresholds))


@honest_f1.mistake(
    "That is the F1 on the validation set, where the threshold was chosen. Report the test set's."
)
def validation_reported(
    y_val: Array, s_val: Array, y_test: Array, s_test: Array, thresholds: Array
) -> float:
    return _f1(y_val, s_val, _best(y_val, s_val, thresholds))


@honest_f1.mistake("When thresholds tie on the validation set, take the highest of them.")
def first_of_a_tie(
    y_val: Array, s_val: Array, y_test: Array, s_test: Array, thresholds: Array
) -> float:
    return _f1(y_test, s_test, max(thresholds, key=lambda t: _f1(y_val, s_val, t)))


@honest_f1.mistake("A score that equals the threshold is flagged too. Use >=.")
def ties_not_flagged(
    y_val: Array, s_val: Array, y_test: Array, s_test: Array, thresholds: Array
) -> float:
    return float(honest_f1.answer(y_val, s_val - 1e-9, y_test, s_test - 1e-9, thresholds))


@honest_f1.mistake("That is the threshold. Now use it on the test set, and return the F1 there.")
def threshold_for_f1(
    y_val: Array, s_val: Array, y_test: Array, s_test: Array, thresholds: Array
) -> float:
    return _best(y_val, s_val, thresholds)


@honest_f1.mistake(
    "When nobody is found, F1 is 0, even if precision is undefined. Compute it from the counts, "
    "or use `.f1`."
)
def undefined_for_zero(
    y_val: Array, s_val: Array, y_test: Array, s_test: Array, thresholds: Array
) -> float:
    return float(honest_f1.answer(y_val, s_val, y_test, s_test, thresholds)) or math.nan
