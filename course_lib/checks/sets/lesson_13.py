"""Tasks on auditing a claim."""

from collections.abc import Callable

import numpy as np
from numpy.random import Generator

from course_lib import confusion, interval
from course_lib._engine.inputs import Array
from course_lib.checks.task import Case, task


def _claim(rng: Generator) -> Case:
    rows, positives = 1000 * int(rng.integers(1, 6)), int(rng.integers(20, 200))
    return rows, positives, 1 - int(rng.integers(1, 13 * positives // 10)) / rows


@task(
    "13-lowest-recall",
    points=1,
    examples=[(1000, 50, 0.99), (200, 40, 0.85), (1000, 20, 0.95), (500, 5, 1.0)],
    draw=_claim,
)
def lowest_recall(rows: int, positives: int, accuracy: float) -> float:
    return max(0.0, 1 - rows * (1 - accuracy) / positives)


@lowest_recall.mistake(
    "That is the accuracy: you shared the mistakes evenly between the classes. In the worst case, "
    "they all fall on the positives."
)
def mistakes_shared_evenly(rows: int, positives: int, accuracy: float) -> float:
    return accuracy


@lowest_recall.mistake(
    "Recall cannot be below 0. A model cannot miss more positives than there are: the other "
    "mistakes are false alarms."
)
def more_misses_than_positives(rows: int, positives: int, accuracy: float) -> float:
    return 1 - rows * (1 - accuracy) / positives


@lowest_recall.mistake("That is the share of positives missed. Recall is the share found.")
def share_missed(rows: int, positives: int, accuracy: float) -> float:
    return min(1.0, rows * (1 - accuracy) / positives)


def _untidy_file(rng: Generator) -> Case:
    spellings = ["ill", "Ill", "ILL", "ill ", " ill", "well", "Well", "well "]
    diagnosis = rng.choice(spellings, int(rng.integers(50, 120)))
    risk = rng.integers(0, 20, len(diagnosis)) / 20
    risk[rng.random(len(risk)) < 0.2] = np.nan
    diagnosis[0], risk[0] = "ill", 0.9  # So that every way of reading the file finds a positive.
    return diagnosis, risk, int(rng.integers(2, 12)) / 20


@task(
    "13-mend-the-file",
    points=2,
    examples=[
        (["ill", "Ill", "ill", "well"], [0.9, 0.1, np.nan, 0.2], 0.5),
        (["ill", "ill ", " ILL", "Well"], [0.8, 0.1, 0.2, np.nan], 0.3),
        (["ill", "ill", "well"], [0.2, 0.1, 0.6], 0.2),
    ],
    draw=_untidy_file,
)
def mended_recall(diagnosis: Array, risk: Array, threshold: float) -> float:
    return confusion(_ill(diagnosis), risk >= threshold).recall


def _ill(diagnosis: Array) -> Array:
    return np.array([label.strip().lower() == "ill" for label in diagnosis])


@mended_recall.mistake(
    "That is what your colleague's code returns. Count the ill patients in this input by eye. "
    "Does the code count them all?"
)
def both_bugs_left(diagnosis: Array, risk: Array, threshold: float) -> float:
    return float(np.mean(risk[(diagnosis == "ill") & ~np.isnan(risk)] >= threshold))


@mended_recall.mistake(
    "The labels are right now, but you still drop the patients who have no score. An ill patient "
    "who was never flagged is a miss."
)
def unscored_rows_dropped(diagnosis: Array, risk: Array, threshold: float) -> float:
    return float(np.mean(risk[_ill(diagnosis) & ~np.isnan(risk)] >= threshold))


@mended_recall.mistake("Every row is kept now, but a label such as 'Ill' still counts as healthy.")
def spellings_left(diagnosis: Array, risk: Array, threshold: float) -> float:
    return confusion(diagnosis == "ill", risk >= threshold).recall


@mended_recall.mistake("Capital letters work now, but a label with a space counts as healthy.")
def spaces_left(diagnosis: Array, risk: Array, threshold: float) -> float:
    return confusion(np.char.lower(diagnosis) == "ill", risk >= threshold).recall


@mended_recall.mistake("You counted a patient with no score as flagged. Nobody called them back.")
def unscored_rows_flagged(diagnosis: Array, risk: Array, threshold: float) -> float:
    return confusion(_ill(diagnosis), ~(risk < threshold)).recall


@mended_recall.mistake("A risk that equals the threshold is flagged too. Use >=.")
def ties_not_flagged(diagnosis: Array, risk: Array, threshold: float) -> float:
    return confusion(_ill(diagnosis), risk > threshold).recall


def _flags_and_costs(rng: Generator) -> Case:
    rows = int(rng.integers(200, 600))
    y = rng.permutation(np.arange(rows) < rng.integers(15, 50)).astype(int)
    flags = (rng.random(rows) < np.where(y, 0.7, 0.1)).astype(int)
    return y, flags, int(rng.integers(5, 60)), int(rng.integers(1, 5))


@task(
    "13-safe-saving",
    points=3,
    examples=[
        ([1] * 6 + [0] * 4, [1, 1, 1, 1, 0, 0, 1, 0, 0, 0], 20, 2),
        ([1] * 4 + [0] * 12, [1] * 14 + [0] * 2, 2, 1),
        ([1, 0, 0], [0, 1, 1], 10, 3),
    ],
    draw=_flags_and_costs,
)
def safe_saving(y: Array, flags: Array, miss: float, false_alarm: float) -> float:
    return _saving(interval(y, flags, "precision").low, miss, false_alarm)


def _saving(precision: float, miss: float, false_alarm: float) -> float:
    return precision * miss - (1 - precision) * false_alarm


@safe_saving.mistake(
    "That is the saving on this one test set. A promise needs the low end of the interval."
)
def estimate_for_bound(y: Array, flags: Array, miss: float, false_alarm: float) -> float:
    return _saving(confusion(y, flags).precision, miss, false_alarm)


@safe_saving.mistake(
    "You used recall. The share of the flagged patients who are ill is the precision."
)
def recall_for_precision(y: Array, flags: Array, miss: float, false_alarm: float) -> float:
    return _saving(interval(y, flags, "recall").low, miss, false_alarm)


@safe_saving.mistake("That is the best case. The saving is smallest when the precision is lowest.")
def high_end_for_low(y: Array, flags: Array, miss: float, false_alarm: float) -> float:
    return _saving(interval(y, flags, "precision").high, miss, false_alarm)


@safe_saving.mistake("You counted the misses avoided, but did not pay for the false alarms.")
def false_alarms_free(y: Array, flags: Array, miss: float, false_alarm: float) -> float:
    return _saving(interval(y, flags, "precision").low, miss, 0)


@safe_saving.mistake("That is the saving for all the flags together. Give it for one flag.")
def total_for_one_flag(y: Array, flags: Array, miss: float, false_alarm: float) -> float:
    return float(flags.sum() * safe_saving.answer(y, flags, miss, false_alarm))


def _clinics(rng: Generator) -> Case:
    names = rng.choice(["north", "east", "south", "west", "centre"], 4, replace=False)
    clinic = rng.choice(len(names), 600, p=[0.45, 0.3, 0.2, 0.05])
    y = (rng.random(len(clinic)) < 0.25).astype(int)
    recalls = rng.uniform(0.3, 1, len(names))
    flags = (rng.random(len(y)) < np.where(y, recalls[clinic], 0.15)).astype(int)
    return y, flags, names[clinic], int(rng.integers(10, 17)) / 20


@task(
    "13-promise-by-group",
    points=3,
    examples=[
        ([1] * 10 + [0] * 2, [1] * 5 + [0] * 7, ["old"] * 5 + ["young"] * 7, 0.5),
        ([1, 1, 0, 1, 0, 0], [1, 1, 0, 0, 1, 0], ["a", "a", "a", "b", "b", "b"], 0.7),
        ([1, 1, 0, 0], [0, 0, 1, 0], ["a", "a", "b", "b"], 0.9),
    ],
    draw=_clinics,
)
def promise_by_group(y: Array, flags: Array, groups: Array, promised: float) -> dict[str, str]:
    return _by_group(groups, lambda rows: _verdict(y[rows], flags[rows], promised))


def _by_group(groups: Array, verdict: Callable[[Array], str]) -> dict[str, str]:
    return {str(name): verdict(groups == name) for name in np.unique(groups)}


def _verdict(y: Array, flags: Array, promised: float, metric: str = "recall") -> str:
    found = interval(y, flags, metric)
    return "kept" if found.low >= promised else "broken" if found.high < promised else "unclear"


@promise_by_group.mistake(
    "You judged each group by its measured recall. With few positives that is mostly luck: use "
    "the ends of its interval."
)
def estimate_for_interval(y: Array, flags: Array, groups: Array, promised: float) -> dict[str, str]:
    def verdict(rows: Array) -> str:
        return "kept" if confusion(y[rows], flags[rows]).recall >= promised else "broken"

    return _by_group(groups, verdict)


@promise_by_group.mistake(
    "Every group got the verdict of the whole test set. Give each an interval from its own rows."
)
def groups_pooled(y: Array, flags: Array, groups: Array, promised: float) -> dict[str, str]:
    return _by_group(groups, lambda _: _verdict(y, flags, promised))


@promise_by_group.mistake(
    "No proof that the promise is broken is not proof that it is kept. If the interval reaches "
    "both sides of the promise, the verdict is 'unclear'."
)
def unclear_called_kept(y: Array, flags: Array, groups: Array, promised: float) -> dict[str, str]:
    verdicts = promise_by_group.answer(y, flags, groups, promised)
    return {name: said.replace("unclear", "kept") for name, said in verdicts.items()}


@promise_by_group.mistake(
    "No proof that the promise is kept is not proof that it is broken. Say 'broken' only when the "
    "high end of the interval is below the promise."
)
def unclear_called_broken(y: Array, flags: Array, groups: Array, promised: float) -> dict[str, str]:
    verdicts = promise_by_group.answer(y, flags, groups, promised)
    return {name: said.replace("unclear", "broken") for name, said in verdicts.items()}


@promise_by_group.mistake("You used the interval for precision. The promise is about recall.")
def precision_for_recall(y: Array, flags: Array, groups: Array, promised: float) -> dict[str, str]:
    return _by_group(groups, lambda rows: _verdict(y[rows], flags[rows], promised, "precision"))
