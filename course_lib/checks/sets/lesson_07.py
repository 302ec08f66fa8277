"""Tasks on thresholds and curves."""

import numpy as np
from numpy.random import Generator

from course_lib import average_precision, confusion, threshold_by_precision, threshold_sweep
from course_lib._engine.inputs import Array
from course_lib.checks.task import Case, task
from course_lib.metrics import ratio


def _patients(rng: Generator, digits: int) -> tuple[Array, Array]:
    rows = int(rng.integers(40, 90))
    y = rng.permutation(np.arange(rows) < rng.integers(8, rows // 3)).astype(int)
    return y, (1 / (1 + np.exp(1 - rng.normal(1.5 * y, 1)))).round(digits)


@task(
    "07-precision-from-roc",
    points=1,
    examples=[
        (0.8, 0.1, 0.2),
        (0.9, 0.05, 0.01),
        (1.0, 1.0, 0.3),
        (0.5, 0.0, 0.1),
        (0.0, 0.0, 0.1),
    ],
    draw=lambda rng: tuple(rng.uniform([0.4, 0.01, 0.01], [1, 0.3, 0.3]).round(3).tolist()),
)
def precision_from_roc(recall: float, false_alarm_rate: float, prevalence: float) -> float:
    found = recall * prevalence
    return float(ratio(found, found + false_alarm_rate * (1 - prevalence)))


@precision_from_roc.mistake(
    "That is the precision when half of the patients are ill. Multiply each rate by the share of "
    "its own class."
)
def prevalence_ignored(recall: float, false_alarm_rate: float, prevalence: float) -> float:
    return float(ratio(recall, recall + false_alarm_rate))


@precision_from_roc.mistake(
    "You applied the false alarm rate to everyone. Only the healthy can be false alarms."
)
def rate_of_all_rows(recall: float, false_alarm_rate: float, prevalence: float) -> float:
    return float(ratio(recall * prevalence, recall * prevalence + false_alarm_rate))


@precision_from_roc.mistake(
    "That is the specificity, the share of the healthy who are cleared. Precision is a share of "
    "the flagged."
)
def specificity_for_precision(recall: float, false_alarm_rate: float, prevalence: float) -> float:
    return 1 - false_alarm_rate


@precision_from_roc.mistake(
    "When nobody is flagged, precision is undefined. Return `np.nan`, not 0."
)
def undefined_as_zero(recall: float, false_alarm_rate: float, prevalence: float) -> float:
    return float(np.nan_to_num(precision_from_roc.answer(recall, false_alarm_rate, prevalence)))


def _scores_and_budget(rng: Generator) -> Case:
    return _patients(rng, digits=2)[1], int(rng.integers(5, 35))


@task(
    "07-threshold-for-budget",
    points=2,
    examples=[
        ([0.2, 0.9, 0.5, 0.5], 2),
        ([0.1, 0.7, 0.4, 0.8, 0.3], 2),
        ([0.2, 0.9, 0.5, 0.5], 3),
        ([0.6, 0.6, 0.1], 1),
        ([0.3, 0.8], 0),
        ([0.3, 0.8], 5),
    ],
    draw=_scores_and_budget,
)
def threshold_for_budget(scores: Array, budget: int) -> float:
    return float(min((t for t in scores if np.sum(scores >= t) <= budget), default=np.inf))


@threshold_for_budget.mistake(
    "You counted down the queue to the last place in the budget. But others may share that score, "
    "and the threshold flags them too."
)
def ties_break_the_budget(scores: Array, budget: int) -> float:
    return float(np.sort(scores)[-min(budget, len(scores))]) if budget else np.inf


@threshold_for_budget.mistake(
    "Your threshold flags more than the budget. A score that equals the threshold is flagged too, "
    "so count with >=."
)
def equal_score_not_counted(scores: Array, budget: int) -> float:
    return float(min(t for t in scores if np.sum(scores > t) <= budget))


@threshold_for_budget.mistake("Flagging exactly `budget` patients is allowed. Compare with <=.")
def budget_never_filled(scores: Array, budget: int) -> float:
    return float(threshold_for_budget.answer(scores, budget - 1))


@threshold_for_budget.mistake(
    "That is the highest threshold that fits, so most of the budget is unused. Take the lowest."
)
def highest_that_fits(scores: Array, budget: int) -> float:
    return float(max((t for t in scores if np.sum(scores >= t) <= budget), default=np.inf))


@task(
    "07-mend-the-ties",
    points=2,
    examples=[
        ([1, 0, 0, 0], [0.3, 0.3, 0.3, 0.3]),
        ([1, 0, 0, 1], [0.9, 0.2, 0.6, 0.5]),
        ([0, 1, 1, 0, 1], [0.5, 0.5, 0.9, 0.1, 0.5]),
        ([0, 1], [0.2, 0.7]),
    ],
    draw=lambda rng: _patients(rng, digits=1),
    from_scratch=True,
)
def mended_average_precision(y: Array, scores: Array) -> float:
    return average_precision(y, scores)


def _along_the_queue(in_order: Array) -> float:
    precision = np.cumsum(in_order) / np.arange(1, len(in_order) + 1)
    return float(precision[in_order == 1].mean())


@mended_average_precision.mistake(
    "That is what your colleague's code returns. Rows with equal scores still stand in the order "
    "of the file, but a threshold flags them all at once."
)
def ties_in_file_order(y: Array, scores: Array) -> float:
    return _along_the_queue(y[np.argsort(-scores, kind="stable")])


@mended_average_precision.mistake(
    "You put the negatives first among equal scores. That still cuts through a tie. Tied rows are "
    "flagged together, and share one precision."
)
def negatives_first(y: Array, scores: Array) -> float:
    return _along_the_queue(y[np.lexsort((y, -scores))])


@mended_average_precision.mistake(
    "You averaged the precision over every threshold. Take one precision for each positive."
)
def mean_over_thresholds(y: Array, scores: Array) -> float:
    return float(threshold_sweep(y, scores).precision.mean())


@mended_average_precision.mistake(
    "You counted each distinct score once. Two positives with one score are two steps of recall, "
    "so their precision counts twice."
)
def tied_positives_counted_once(y: Array, scores: Array) -> float:
    return float(np.mean([y[scores >= t].mean() for t in np.unique(scores[y == 1])]))


@mended_average_precision.mistake(
    "That is the trapezoid area, which joins the points with straight lines. Use flat steps."
)
def trapezoid_area(y: Array, scores: Array) -> float:
    sweep = threshold_sweep(y, scores)
    return float(np.trapezoid(np.append(1, sweep.precision), np.append(0, sweep.recall)))


@mended_average_precision.mistake(
    "You took one precision for every row. Take one for each positive only."
)
def mean_over_all_rows(y: Array, scores: Array) -> float:
    return float(np.mean([y[scores >= t].mean() for t in scores]))


@mended_average_precision.mistake(
    "You reversed the order of the tied rows, but the queue is still cut between them. Tied rows "
    "are flagged together."
)
def ties_in_reverse_order(y: Array, scores: Array) -> float:
    return _along_the_queue(y[np.argsort(scores)[::-1]])


@mended_average_precision.mistake(
    "Another way of sorting only moves the tied rows around. No order is right: a threshold flags "
    "them all at once."
)
def ties_in_any_order(y: Array, scores: Array) -> float:
    return _along_the_queue(y[np.argsort(-scores)])


def _two_sets_and_floor(rng: Generator) -> Case:
    return *_patients(rng, digits=2), *_patients(rng, digits=2), int(rng.integers(40, 66)) / 100


@task(
    "07-floor-to-report",
    points=3,
    examples=[
        ([1, 0, 1, 1, 0], [0.9, 0.8, 0.7, 0.6, 0.2], [1, 0, 1, 0], [0.95, 0.65, 0.6, 0.3], 0.75),
        ([0, 1, 0, 1], [0.4, 0.9, 0.1, 0.7], [1, 1, 0, 0], [0.8, 0.5, 0.45, 0.2], 0.5),
        ([0, 1, 0], [0.9, 0.5, 0.1], [1, 0], [0.95, 0.3], 0.8),
    ],
    draw=_two_sets_and_floor,
)
def floor_to_report(
    y_val: Array, scores_val: Array, y_test: Array, scores_test: Array, floor: float
) -> tuple[int, int]:
    return _report(y_test, scores_test, _floor_threshold(y_val, scores_val, floor))


def _floor_threshold(y: Array, scores: Array, floor: float) -> float:
    if threshold_sweep(y, scores).precision.max() < floor:
        return np.inf
    return threshold_by_precision(y, scores, at_least=floor)


def _report(y: Array, scores: Array, threshold: float) -> tuple[int, int]:
    counts = confusion(y, scores >= threshold)
    return counts.tp, counts.fp


@floor_to_report.mistake(
    "You chose the threshold on the test set. Choose it on the validation set, and only count on "
    "the test set."
)
def chosen_on_test(
    y_val: Array, scores_val: Array, y_test: Array, scores_test: Array, floor: float
) -> tuple[int, int]:
    return _report(y_test, scores_test, _floor_threshold(y_test, scores_test, floor))


@floor_to_report.mistake("Those are the validation set's counts. Report the test set's.")
def reported_on_validation(
    y_val: Array, scores_val: Array, y_test: Array, scores_test: Array, floor: float
) -> tuple[int, int]:
    return _report(y_val, scores_val, _floor_threshold(y_val, scores_val, floor))


@floor_to_report.mistake(
    "You took the lowest threshold that reaches the floor. A higher one can find as many "
    "positives, with fewer false alarms."
)
def lowest_allowed_threshold(
    y_val: Array, scores_val: Array, y_test: Array, scores_test: Array, floor: float
) -> tuple[int, int]:
    sweep = threshold_sweep(y_val, scores_val)
    allowed = sweep.thresholds[sweep.precision >= floor]
    return _report(y_test, scores_test, allowed.min(initial=np.inf))


@floor_to_report.mistake(
    "You stopped when precision first fell below the floor. It can rise again at a lower threshold."
)
def stopped_at_first_dip(
    y_val: Array, scores_val: Array, y_test: Array, scores_test: Array, floor: float
) -> tuple[int, int]:
    sweep = threshold_sweep(y_val, scores_val)
    allowed = np.logical_and.accumulate(sweep.precision >= floor)
    threshold = sweep.thresholds[sweep.tp[allowed].argmax()] if allowed.any() else np.inf
    return _report(y_test, scores_test, threshold)


@floor_to_report.mistake(
    "You took the highest threshold that reaches the floor. First keep those that find the most "
    "positives."
)
def highest_allowed_threshold(
    y_val: Array, scores_val: Array, y_test: Array, scores_test: Array, floor: float
) -> tuple[int, int]:
    sweep = threshold_sweep(y_val, scores_val)
    allowed = sweep.thresholds[sweep.precision >= floor]
    return _report(y_test, scores_test, max(allowed, default=np.inf))


@floor_to_report.mistake("A precision that equals the floor is allowed. Compare with >=.")
def floor_excluded(
    y_val: Array, scores_val: Array, y_test: Array, scores_test: Array, floor: float
) -> tuple[int, int]:
    return _report(y_test, scores_test, _floor_threshold(y_val, scores_val, floor + 1e-6))


@floor_to_report.mistake("A test score that equals the threshold is flagged too. Use >=.")
def equal_score_not_flagged(
    y_val: Array, scores_val: Array, y_test: Array, scores_test: Array, floor: float
) -> tuple[int, int]:
    return _report(y_test, scores_test - 1e-9, _floor_threshold(y_val, scores_val, floor))


@floor_to_report.mistake(
    "You found a position among the allowed thresholds, and then used it among all the "
    "thresholds. Select the allowed ones from both arrays."
)
def position_in_another_array(
    y_val: Array, scores_val: Array, y_test: Array, scores_test: Array, floor: float
) -> tuple[int, int]:
    sweep = threshold_sweep(y_val, scores_val)
    found = sweep.tp[sweep.precision >= floor]
    return _report(y_test, scores_test, sweep.thresholds[found.argmax()] if len(found) else np.inf)
