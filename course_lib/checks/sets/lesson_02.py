"""Tasks on the confusion matrix, and the metrics that are read from it."""

from collections.abc import Callable

import numpy as np
from numpy.random import Generator

from course_lib import confusion
from course_lib._engine.inputs import Array
from course_lib.checks.task import Case, task


def _labels_and_answers(rng: Generator) -> Case:
    tp, fn, fp, tn = rng.integers([2, 1, 9, 30], [9, 8, 20, 70])
    box = rng.permutation(np.repeat(np.arange(4), [tp, fn, fp, tn]))
    return (box < 2).astype(int), (box % 2 == 0).astype(int)


@task(
    "02-really-healthy",
    points=1,
    examples=[
        ([1, 1, 0, 0, 0, 0], [1, 0, 1, 1, 0, 0]),
        ([1, 0, 0, 0], [0, 0, 0, 0]),
        ([1, 0], [0, 1]),
        ([1, 0, 0], [1, 1, 1]),
    ],
    draw=_labels_and_answers,
    from_scratch=True,
)
def really_healthy(y: Array, flagged: Array) -> float:
    return confusion(y, flagged, positive=0).precision


@really_healthy.mistake(
    "That is specificity: you divided by the healthy patients. Divide by those who were sent home."
)
def specificity_instead(y: Array, flagged: Array) -> float:
    return confusion(y, flagged).specificity


@really_healthy.mistake(
    "That is precision, which is about the flagged patients. This patient was not flagged."
)
def precision_instead(y: Array, flagged: Array) -> float:
    return confusion(y, flagged).precision


@really_healthy.mistake(
    "When nobody is sent home, the share is undefined. A 0 would say that all of them were ill."
)
def undefined_as_zero(y: Array, flagged: Array) -> float:
    return float(np.nan_to_num(really_healthy.answer(y, flagged)))


@really_healthy.mistake(
    "That is the share of those sent home who are ill. The patient asks about the healthy ones."
)
def ill_for_healthy(y: Array, flagged: Array) -> float:
    return float(1 - really_healthy.answer(y, flagged))


@task(
    "02-f1-to-beat",
    points=2,
    examples=[(0.25,), (0.5,), (0.005,), (1.0,)],
    draw=lambda rng: (round(rng.uniform(0.005, 0.6), 4),),
)
def f1_to_beat(prevalence: float) -> float:
    return 2 * prevalence / (1 + prevalence)


@f1_to_beat.mistake("That is the plain mean of precision and recall. F1 is their harmonic mean.")
def plain_mean(prevalence: float) -> float:
    return (1 + prevalence) / 2


@f1_to_beat.mistake("That is the always-one rule's precision. Now combine it with its recall.")
def precision_alone(prevalence: float) -> float:
    return prevalence


@f1_to_beat.mistake("That is half of F1. A perfect model must score 1: the 2 on top is missing.")
def factor_missing(prevalence: float) -> float:
    return prevalence / (1 + prevalence)


@f1_to_beat.mistake(
    "That is the F1 of always answering 0, with the common class counted as positive."
)
def classes_swapped(prevalence: float) -> float:
    return 2 * (1 - prevalence) / (2 - prevalence)


def _either_label_rare(rng: Generator) -> Case:
    y, predicted = _labels_and_answers(rng)
    return (y, predicted) if rng.random() < 0.4 else (1 - y, 1 - predicted)


def _rarer(labels: Array) -> int:
    return int(labels.mean() < 0.5)


def _report(truth: Array, predicted: Array, positive: int) -> tuple[float, float]:
    counts = confusion(truth, predicted, positive=positive)
    return counts.precision, counts.recall


@task(
    "02-mend-the-report",
    points=2,
    examples=[
        ([1, 1, 0, 0, 0, 0, 0], [1, 0, 1, 1, 0, 0, 0]),
        ([0, 1, 1, 1, 1], [0, 0, 1, 1, 1]),
        ([1, 0, 0, 0], [1, 1, 1, 0]),
        ([0, 1, 1], [1, 1, 1]),
    ],
    draw=_either_label_rare,
)
def mended_report(y: Array, predicted: Array) -> tuple[float, float]:
    return _report(y, predicted, _rarer(y))


@mended_report.mistake(
    "That is what your colleague's code returns. Which argument of `confusion` is the truth, and "
    "which label does it take as positive?"
)
def both_bugs_left(y: Array, predicted: Array) -> tuple[float, float]:
    return _report(predicted, y, 1)


@mended_report.mistake(
    "Your precision is recall: it divides by the actual positives. Give `confusion` the truth "
    "first, and return precision first."
)
def precision_and_recall_swapped(y: Array, predicted: Array) -> tuple[float, float]:
    return _report(predicted, y, _rarer(y))


@mended_report.mistake("The order is right now, but you take 1 as positive even when 0 is rarer.")
def one_always_positive(y: Array, predicted: Array) -> tuple[float, float]:
    return _report(y, predicted, 1)


@mended_report.mistake("You take 0 as positive in every file. In some files the rare label is 1.")
def zero_always_positive(y: Array, predicted: Array) -> tuple[float, float]:
    return _report(y, predicted, 0)


@mended_report.mistake("You looked for the rare label in the predictions. Look in the truth.")
def rare_among_predictions(y: Array, predicted: Array) -> tuple[float, float]:
    return _report(y, predicted, _rarer(predicted))


@mended_report.mistake("When nothing is flagged, precision is undefined. Return NaN, not 0.")
def precision_zero_when_undefined(y: Array, predicted: Array) -> list[float]:
    return list(np.nan_to_num(_report(y, predicted, _rarer(y))))


def _candidates(rng: Generator) -> Case:
    tp = rng.choice(np.arange(5, 50), 7)
    return tp, (tp**2 * rng.uniform(0.01, 0.06, 7)).astype(int), 50


def _unbeaten(tp: Array, fp: Array, beats: Callable[[Array], Array]) -> set[int]:
    """`beats` judges each rival by its lead in precision and in recall, which follows tp."""
    models = np.flatnonzero(tp + fp)
    points = np.column_stack([tp[models] / (tp + fp)[models], tp[models]])
    return {
        int(model)
        for i, model in enumerate(models)
        if not beats(np.delete(points, i, axis=0) - points[i]).any()
    }


@task(
    "02-shortlist",
    points=3,
    examples=[
        ([8, 5, 4], [8, 0, 4], 10),
        ([0, 6, 9], [0, 2, 9], 10),
        ([6, 6, 3], [2, 5, 1], 10),
        ([7, 7, 2], [3, 3, 6], 10),
        ([0], [0], 5),
    ],
    draw=_candidates,
)
def shortlist(tp: Array, fp: Array, positives: int) -> set[int]:
    return _unbeaten(tp, fp, lambda lead: (lead.min(axis=1) >= 0) & (lead.max(axis=1) > 0))


@shortlist.mistake(
    "A model that flags nobody stayed on your list. Every comparison with NaN is False, so nothing "
    "seems to beat it. Drop it first."
)
def undefined_kept(tp: Array, fp: Array, positives: int) -> set[int]:
    return {*shortlist.answer(tp, fp, positives), *np.flatnonzero(tp + fp == 0).tolist()}


@shortlist.mistake(
    "You dropped a model because another is better on precision or on recall. The other must be "
    "at least as good on both."
)
def beaten_on_either(tp: Array, fp: Array, positives: int) -> set[int]:
    return _unbeaten(tp, fp, lambda lead: lead.max(axis=1) > 0)


@shortlist.mistake("A model is also beaten when it ties on one metric and loses on the other.")
def must_lose_on_both(tp: Array, fp: Array, positives: int) -> set[int]:
    return _unbeaten(tp, fp, lambda lead: lead.min(axis=1) > 0)


@shortlist.mistake("Two equal models do not beat each other. One metric must be strictly higher.")
def equals_dropped(tp: Array, fp: Array, positives: int) -> set[int]:
    return _unbeaten(tp, fp, lambda lead: lead.min(axis=1) >= 0)


@shortlist.mistake(
    "You kept only the best F1. A model with a lower F1 may still be the best on recall or on "
    "precision."
)
def best_f1_only(tp: Array, fp: Array, positives: int) -> set[int]:
    return {int(np.argmax(tp / (tp + fp + positives)))}
