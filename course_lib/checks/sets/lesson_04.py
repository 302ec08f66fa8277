"""Tasks on leakage."""

from typing import Any

import numpy as np
from numpy.random import Generator

from course_lib._engine.inputs import Array
from course_lib.checks.task import Case, task


def _visits(rng: Generator) -> Case:
    patients = int(rng.integers(20, 60))
    return rng.integers(patients, size=patients), rng.integers(patients, size=rng.integers(15, 40))


@task(
    "04-familiar-share",
    points=1,
    examples=[
        ([7, 7, 8, 9], [7, 7, 7, 3]),
        ([1, 2, 3], [4, 5]),
        ([5, 6, 6], [6]),
        (["Ana", "Bo", "Bo"], ["Bo", "Cy", "Cy"]),
    ],
    draw=_visits,
)
def familiar_share(train_patients: Array, test_patients: Array) -> float:
    return float(np.isin(test_patients, train_patients).mean())


@familiar_share.mistake(
    "You counted each patient once. A metric counts rows, so a patient with three test rows "
    "leaks three times."
)
def patients_for_rows(train_patients: Array, test_patients: Array) -> float:
    return float(np.isin(np.unique(test_patients), train_patients).mean())


@familiar_share.mistake(
    "You counted the shared patients, and divided by the test rows. Count rows in both places."
)
def patients_over_rows(train_patients: Array, test_patients: Array) -> float:
    return len(np.intersect1d(train_patients, test_patients)) / len(test_patients)


@familiar_share.mistake("That is the share of the training rows. Ask about each test row.")
def training_side(train_patients: Array, test_patients: Array) -> float:
    return float(np.isin(train_patients, test_patients).mean())


@familiar_share.mistake("That is the count of familiar rows. Divide by the number of test rows.")
def count_for_share(train_patients: Array, test_patients: Array) -> int:
    return int(np.isin(test_patients, train_patients).sum())


def _waiting_patients(rng: Generator) -> Case:
    day = rng.integers(100, size=rng.integers(15, 24))
    return day, rng.integers(1, 40, len(day)), int(rng.integers(50, 80))


@task(
    "04-known-in-time",
    points=2,
    examples=[
        ([1, 5, 8, 12], [3, 9, 1, 2], 10),
        ([7, 2, 10], [3, 7, 0], 10),
        ([4, 6], [30, 30], 10),
        ([9, 3, 1], [0, 0, 0], 5),
    ],
    draw=_waiting_patients,
)
def usable_rows(day: Array, wait: Array, first_test_day: int) -> Array:
    return np.asarray(day + wait < first_test_day)


@usable_rows.mistake(
    "You kept every patient who came before the test period. Some of their labels arrived during "
    "it, so the model would learn from the future."
)
def wait_ignored(day: Array, wait: Array, first_test_day: int) -> Array:
    return np.asarray(day < first_test_day)


@usable_rows.mistake(
    "A label that arrives on the first test day is too late: the model was trained the "
    "night before."
)
def same_day_allowed(day: Array, wait: Array, first_test_day: int) -> Array:
    return np.asarray(day + wait <= first_test_day)


@usable_rows.mistake(
    "You gave everyone the longest wait. That is safe, but it drops rows whose labels were known."
)
def longest_wait_for_all(day: Array, wait: Array, first_test_day: int) -> Array:
    return np.asarray(day + wait.max() < first_test_day)


@usable_rows.mistake("Those are the rows' positions. Return True or False for every row.")
def positions_for_flags(day: Array, wait: Array, first_test_day: int) -> Array:
    return np.flatnonzero(day + wait < first_test_day)


@usable_rows.mistake("Those are the rows that the model must not train on. True means that it may.")
def flags_reversed(day: Array, wait: Array, first_test_day: int) -> Array:
    return np.asarray(day + wait >= first_test_day)


def _columns_with_gaps(rng: Generator) -> Case:
    train = rng.exponential(10, rng.integers(10, 20)).round(1)
    test = rng.exponential(25, rng.integers(5, 10)).round(1)
    train[:2] = test[0] = np.nan
    return rng.permutation(train), rng.permutation(test)


@task(
    "04-mend-the-preparation",
    points=2,
    examples=[
        ([1.0, 2.0, 9.0, np.nan], [np.nan, 20.0, 30.0]),
        ([2.0, 4.0], [5.0]),
        ([1.0, np.nan, 3.0, 8.0], [np.nan, np.nan]),
    ],
    draw=_columns_with_gaps,
)
def prepared_test(train: Array, test: Array) -> Array:
    return _prepared(test, fill_from=train, centre_from=train)


def _prepared(test: Array, *, fill_from: Array, centre_from: Array) -> Array:
    fill = float(np.nanmedian(fill_from))
    return np.asarray(np.nan_to_num(test, nan=fill) - np.nan_to_num(centre_from, nan=fill).mean())


@prepared_test.mistake(
    "That is what your colleague's code returns. Both of its learned numbers depend on test rows."
)
def both_leaks_left(train: Array, test: Array) -> Array:
    return _prepared(test, fill_from=np.append(train, test), centre_from=test)


@prepared_test.mistake(
    "The median is right now, but the mean still comes from the test rows. In use, patients come "
    "one at a time, and a single patient minus their own mean is always 0."
)
def centred_on_test(train: Array, test: Array) -> Array:
    return _prepared(test, fill_from=train, centre_from=test)


@prepared_test.mistake("The mean is right now, but the test rows still help to set the median.")
def filled_from_all(train: Array, test: Array) -> Array:
    return _prepared(test, fill_from=np.append(train, test), centre_from=train)


@prepared_test.mistake(
    "You prepared the test rows from themselves. Learn both numbers from the training rows."
)
def fitted_on_test(train: Array, test: Array) -> Array:
    return _prepared(test, fill_from=test, centre_from=test)


@prepared_test.mistake(
    "Nothing leaks now, but take the training mean after filling the training rows' gaps."
)
def mean_before_filling(train: Array, test: Array) -> Array:
    return np.asarray(np.nan_to_num(test, nan=float(np.nanmedian(train))) - np.nanmean(train))


def _hospital(rng: Generator) -> Case:
    patients, k = int(rng.integers(150, 200)), int(rng.integers(6, 9))
    ill = rng.permutation(np.arange(patients) < rng.integers(5, 7) * k).astype(int)
    patient = rng.permutation(np.repeat(np.arange(patients), rng.integers(1, 5, patients)))
    return patient, ill[patient], k


def _about_folds(result: Any, patient: Array, y: Array, k: int) -> dict[str, Any]:
    fold = np.asarray(result, dtype=float).reshape(len(y))

    def even(label: int) -> bool:
        counts = [len(set(patient[(fold == number) & (y == label)])) for number in range(k)]
        return max(counts) - min(counts) <= 1

    return {
        "every fold number is from 0 to k - 1": bool(np.isin(fold, range(k)).all()),
        "each patient is in one fold": len(set(zip(patient, fold, strict=True)))
        == len(set(patient)),
        "ill and healthy patients are both shared out evenly": even(1) and even(0),
    }


@task(
    "04-patient-folds",
    points=3,
    examples=[
        ([1, 1, 2, 3, 3, 4], [1, 1, 0, 1, 1, 0], 2),
        ([30, 10, 20, 10, 50, 40, 30, 60], [0, 1, 0, 1, 0, 1, 0, 1], 3),
        ([5, 6, 7, 8, 8, 8, 8], [1, 0, 0, 0, 0, 0, 0], 2),
    ],
    draw=_hospital,
    from_scratch=True,
    observe=_about_folds,
)
def patient_folds(patient: Array, y: Array, k: int) -> Array:
    fold = np.zeros(len(y), dtype=int)
    for label in (0, 1):
        fold[y == label] = np.unique(patient[y == label], return_inverse=True)[1] % k
    return fold


@patient_folds.mistake(
    "You dealt out rows, so one patient's visits land in several folds. Deal out patients."
)
def rows_dealt(patient: Array, y: Array, k: int) -> Array:
    return np.asarray(np.argsort(y, kind="stable").argsort() % k)


@patient_folds.mistake(
    "Patients stay whole, but the folds are not stratified. Deal out the ill and the healthy "
    "patients separately."
)
def not_stratified(patient: Array, y: Array, k: int) -> Array:
    return np.asarray(np.unique(patient, return_inverse=True)[1] % k)


@patient_folds.mistake("Your folds are numbered from 1. Number them from 0 to k - 1.")
def numbered_from_one(patient: Array, y: Array, k: int) -> Array:
    return np.asarray(patient_folds.answer(patient, y, k) + 1)
