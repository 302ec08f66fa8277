"""Tasks on accuracy, baselines and recall."""

import numpy as np
from numpy.random import Generator

from course_lib import confusion
from course_lib._engine.inputs import Array
from course_lib.checks.task import Case, task


def _either_class_common(rng: Generator) -> Case:
    return ((rng.random(rng.integers(30, 90)) < rng.choice([0.15, 0.8])).astype(int),)


def _labels_and_scores(rng: Generator) -> tuple[Array, Array]:
    y = rng.permutation(np.arange(rng.integers(60, 120)) < rng.integers(9, 25)).astype(int)
    return y, rng.beta(1.5 + 2 * y, 4).round(2)


@task(
    "01-score-to-beat",
    points=1,
    examples=[([1, 0, 0, 0],), ([1, 1, 1, 1, 0],), ([0, 1],), ([0, 0, 0],)],
    draw=_either_class_common,
)
def score_to_beat(y: Array) -> float:
    return float(max(y.mean(), 1 - y.mean()))


@score_to_beat.mistake(
    "That is the always-zero rule's accuracy. When most labels are 1, always answering 1 is better."
)
def only_always_zero(y: Array) -> float:
    return float(1 - y.mean())


@score_to_beat.mistake(
    "That is the prevalence. When most labels are 0, the always-zero rule is right on the rest."
)
def prevalence_for_accuracy(y: Array) -> float:
    return float(y.mean())


@score_to_beat.mistake("That is the error rate. Accuracy is the share of right answers.")
def error_for_accuracy(y: Array) -> float:
    return float(min(y.mean(), 1 - y.mean()))


@score_to_beat.mistake("That is a percentage. Return a share from 0 to 1.")
def percentage_for_share(y: Array) -> float:
    return float(100 * max(y.mean(), 1 - y.mean()))


def _threshold_on_a_score(rng: Generator) -> Case:
    y, scores = _labels_and_scores(rng)
    return y, scores, float(rng.choice(scores[y == 1]))


@task(
    "01-mend-the-recall",
    points=2,
    examples=[
        ([1, 1, 0, 0, 0], [0.9, 0.2, 0.7, 0.6, 0.1], 0.5),
        ([1, 1, 0, 0], [0.3, 0.8, 0.1, 0.2], 0.3),
        ([1, 0, 0], [0.2, 0.1, 0.3], 0.5),
    ],
    draw=_threshold_on_a_score,
    from_scratch=True,
)
def mended_recall(y: Array, scores: Array, threshold: float) -> float:
    return confusion(y, scores >= threshold).recall


@mended_recall.mistake(
    "That is what your colleague's code returns. Recall is a share of which patients? And is a "
    "score that equals the threshold flagged?"
)
def both_bugs_left(y: Array, scores: Array, threshold: float) -> float:
    return confusion(y, scores > threshold).tp / len(y)


@mended_recall.mistake("You still divide by all the patients. Recall is a share of the ill ones.")
def divided_by_all_rows(y: Array, scores: Array, threshold: float) -> float:
    return confusion(y, scores >= threshold).tp / len(y)


@mended_recall.mistake("The division is right now. But a score on the threshold is flagged too.")
def ties_not_flagged(y: Array, scores: Array, threshold: float) -> float:
    return confusion(y, scores > threshold).recall


@mended_recall.mistake("You divided by the flagged patients. Recall divides by the ill patients.")
def divided_by_flagged(y: Array, scores: Array, threshold: float) -> float:
    return confusion(y, scores >= threshold).precision


def _advertisement(rng: Generator) -> Case:
    rows, positives = 10_000, int(rng.choice([100, 200, 400, 500]))
    misses, false_alarms = int(rng.integers(5, 45)), int(rng.integers(1, 900))
    return rows, positives, 1 - (misses + false_alarms) / rows, 1 - misses / positives


@task(
    "01-hidden-false-alarms",
    points=2,
    examples=[(100, 10, 0.85, 0.8), (1000, 5, 0.995, 0.0), (200, 20, 0.1, 1.0), (50, 5, 1.0, 1.0)],
    draw=_advertisement,
)
def hidden_false_alarms(rows: int, positives: int, accuracy: float, recall: float) -> int:
    return round(rows * (1 - accuracy) - positives * (1 - recall))


@hidden_false_alarms.mistake("That counts all the mistakes. Some of them are misses.")
def misses_included(rows: int, positives: int, accuracy: float, recall: float) -> int:
    return round(rows * (1 - accuracy))


@hidden_false_alarms.mistake(
    "You took away the patients who were found, but they are not mistakes. Take away the misses."
)
def found_for_misses(rows: int, positives: int, accuracy: float, recall: float) -> int:
    return round(rows * (1 - accuracy) - positives * recall)


@hidden_false_alarms.mistake("Those are the misses. The false alarms are the other mistakes.")
def misses_for_false_alarms(rows: int, positives: int, accuracy: float, recall: float) -> int:
    return round(positives * (1 - recall))


@hidden_false_alarms.mistake(
    "You applied the error rate to the healthy patients alone. It is a share of all the rows."
)
def error_rate_of_negatives(rows: int, positives: int, accuracy: float, recall: float) -> int:
    return round((rows - positives) * (1 - accuracy))


def _clinic(rng: Generator) -> Case:
    y, scores = _labels_and_scores(rng)
    thresholds = rng.permutation([*rng.choice(np.arange(10, 80), 9, replace=False) / 100, 1.0])
    # The highest threshold must stay within the limit.
    return y, scores.clip(max=0.99), thresholds, int(rng.integers(3, 30))


@task(
    "01-threshold-for-clinic",
    points=3,
    examples=[
        ([1, 0, 0, 1, 0], [0.9, 0.7, 0.6, 0.4, 0.2], [0.1, 0.3, 0.8], 2),
        ([1, 0, 0], [0.8, 0.5, 0.1], [0.4, 0.7, 0.2], 1),
        ([1, 1, 0], [0.6, 0.3, 0.1], [0.5, 0.3, 0.2], 0),
        ([0, 1, 0], [0.7, 0.4, 0.2], [0.9, 0.3], 0),
    ],
    draw=_clinic,
)
def threshold_for_clinic(y: Array, scores: Array, thresholds: Array, limit: int) -> float:
    counts = {float(t): confusion(y, scores >= t) for t in thresholds}
    return max((c.tp, t) for t, c in counts.items() if c.fp <= limit)[1]


@threshold_for_clinic.mistake(
    "That threshold has the best accuracy. The clinic wants to find the most patients, even if "
    "accuracy falls."
)
def most_accurate(y: Array, scores: Array, thresholds: Array, limit: int) -> float:
    counts = {float(t): confusion(y, scores >= t) for t in thresholds}
    return max((c.accuracy, t) for t, c in counts.items() if c.fp <= limit)[1]


@threshold_for_clinic.mistake(
    "You limited all the flagged patients. The limit is only on the healthy ones who are flagged."
)
def limit_on_flagged(y: Array, scores: Array, thresholds: Array, limit: int) -> float:
    counts = {float(t): confusion(y, scores >= t) for t in thresholds}
    return max(((c.tp, t) for t, c in counts.items() if c.tp + c.fp <= limit), default=(0, 1))[1]


@threshold_for_clinic.mistake(
    "A higher threshold finds just as many patients. Take the highest: it cannot raise more false "
    "alarms."
)
def lowest_allowed(y: Array, scores: Array, thresholds: Array, limit: int) -> float:
    return min(float(t) for t in thresholds if confusion(y, scores >= t).fp <= limit)


@threshold_for_clinic.mistake("Exactly `limit` false alarms are still allowed. Use <=.")
def limit_excluded(y: Array, scores: Array, thresholds: Array, limit: int) -> float:
    return float(threshold_for_clinic.answer(y, scores, thresholds, limit - 1))


@threshold_for_clinic.mistake("A score that equals the threshold is flagged too. Use >=.")
def score_on_threshold_not_flagged(y: Array, scores: Array, thresholds: Array, limit: int) -> float:
    return float(threshold_for_clinic.answer(y, scores - 1e-9, thresholds, limit))


@threshold_for_clinic.mistake(
    "Several allowed thresholds find equally many patients, and you kept the first. Keep the "
    "highest."
)
def first_of_a_tie(y: Array, scores: Array, thresholds: Array, limit: int) -> float:
    counts = {float(t): confusion(y, scores >= t) for t in thresholds}
    return max((t for t, c in counts.items() if c.fp <= limit), key=lambda t: counts[t].tp)
