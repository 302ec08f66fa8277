"""Tasks on choosing a metric."""

import numpy as np
from numpy.random import Generator

from course_lib import confusion, threshold_by_cost
from course_lib._engine.inputs import Array
from course_lib.checks.task import Case, task


def _labels(rng: Generator) -> Array:
    rows = int(rng.integers(50, 90))
    return rng.permutation(np.arange(rows) < rng.integers(12, rows // 2)).astype(int)


def _scores(rng: Generator, y: Array) -> Array:
    return np.asarray(1 / (1 + np.exp(1 - rng.normal(1.5 * y, 1)))).round(2)


def _labels_and_flags(rng: Generator) -> tuple[Array, Array]:
    y = _labels(rng)
    return y, (_scores(rng, y) >= 0.5).astype(int)


def _careful_and_eager(rng: Generator) -> Case:
    y = _labels(rng)
    scores = _scores(rng, y)
    return y, (scores >= 0.7).astype(int), (scores >= 0.25).astype(int)


def _price(false_alarms: int, misses: int) -> float:
    return false_alarms / misses if misses else np.nan


@task(
    "08-break-even",
    points=1,
    examples=[
        ([1, 1, 1, 0, 0, 0, 0], [1, 0, 0, 1, 0, 0, 0], [1, 1, 0, 1, 1, 1, 1]),
        ([1, 1, 0, 0], [0, 0, 0, 0], [1, 1, 1, 0]),
        ([1, 1, 0], [1, 0, 0], [1, 1, 0]),
        ([1, 0, 0], [1, 0, 0], [1, 1, 0]),
    ],
    draw=_careful_and_eager,
)
def break_even(y: Array, careful: Array, eager: Array) -> float:
    before, after = confusion(y, careful), confusion(y, eager)
    return _price(after.fp - before.fp, before.fn - after.fn)


@break_even.mistake(
    "That is upside down: the price of a false alarm in misses. Divide the extra false alarms by "
    "the misses avoided."
)
def ratio_upside_down(y: Array, careful: Array, eager: Array) -> float:
    before, after = confusion(y, careful), confusion(y, eager)
    return _price(before.fn - after.fn, after.fp - before.fp)


@break_even.mistake(
    "The sign is reversed. The eager model has more false alarms but fewer misses, so the two "
    "subtractions run in opposite directions."
)
def sign_reversed(y: Array, careful: Array, eager: Array) -> float:
    return -float(break_even.answer(y, careful, eager))


@break_even.mistake(
    "You used whole counts. Mistakes that both models make cancel out, so use the differences."
)
def totals_for_differences(y: Array, careful: Array, eager: Array) -> float:
    return _price(confusion(y, eager).fp, confusion(y, careful).fn)


def _tumours_and_beta(rng: Generator) -> Case:
    y, flagged = _labels_and_flags(rng)
    return 1 - y, 1 - flagged, float(rng.choice([0.5, 2, 3]))


@task(
    "08-mend-f-beta",
    points=2,
    examples=[
        ([0, 0, 0, 1, 1, 1, 1], [0, 1, 1, 0, 1, 1, 1], 2),
        ([0, 0, 1, 1, 1], [1, 1, 1, 1, 1], 2),
        ([0, 1, 1], [0, 0, 0], 0.5),
        ([0, 1], [0, 1], 1),
    ],
    draw=_tumours_and_beta,
    from_scratch=True,
)
def mended_f_beta(target: Array, predicted: Array, beta: float) -> float:
    return confusion(target == 0, predicted == 0).f_beta(beta)


@mended_f_beta.mistake(
    "That is what your colleague's code returns. Check which label it treats as positive, and how "
    "much a miss counts."
)
def both_bugs_left(target: Array, predicted: Array, beta: float) -> float:
    return confusion(target, predicted).f_beta(beta**0.5)


@mended_f_beta.mistake(
    "The formula is right now, but it is the F-beta for finding benign tumours. Malignant is 0."
)
def benign_still_positive(target: Array, predicted: Array, beta: float) -> float:
    return confusion(target, predicted).f_beta(beta)


@mended_f_beta.mistake(
    "The classes are right now, but a miss counts beta times. It should count beta squared times."
)
def beta_not_squared(target: Array, predicted: Array, beta: float) -> float:
    return confusion(target == 0, predicted == 0).f_beta(beta**0.5)


@mended_f_beta.mistake(
    "Misses and false alarms have changed places. A miss has the target 0 and the prediction 1."
)
def mistakes_swapped(target: Array, predicted: Array, beta: float) -> float:
    return confusion(predicted == 0, target == 0).f_beta(beta)


def _hospital_and_clinic(rng: Generator) -> Case:
    return *_labels_and_flags(rng), round(rng.uniform(0.005, 0.1), 3), int(rng.integers(3, 50))


@task(
    "08-cost-elsewhere",
    points=2,
    examples=[
        ([1, 1, 0, 0, 0, 0], [1, 0, 1, 0, 0, 0], 0.1, 10),
        ([1, 0, 0], [0, 0, 0], 0.02, 20),
        ([1, 0, 0], [1, 1, 1], 0.02, 20),
        ([1, 0], [1, 0], 0.05, 5),
    ],
    draw=_hospital_and_clinic,
)
def cost_elsewhere(y: Array, flagged: Array, prevalence: float, miss: float) -> float:
    c = confusion(y, flagged)
    return 1000 * (miss * prevalence * (1 - c.recall) + (1 - prevalence) * (1 - c.specificity))


@cost_elsewhere.mistake(
    "That is the cost for 1,000 of the hospital's patients. The clinic has another prevalence."
)
def prevalence_ignored(y: Array, flagged: Array, prevalence: float, miss: float) -> float:
    return 1000 * confusion(y, flagged).cost(miss=miss, false_alarm=1) / len(y)


@cost_elsewhere.mistake(
    "You applied the false alarm rate to all 1,000 patients. Only the healthy can be false alarms."
)
def rate_of_all_rows(y: Array, flagged: Array, prevalence: float, miss: float) -> float:
    c = confusion(y, flagged)
    return 1000 * (miss * prevalence * (1 - c.recall) + 1 - c.specificity)


@cost_elsewhere.mistake(
    "You used 1 - precision as the false alarm rate. That rate is a share of the healthy: "
    "1 - specificity."
)
def precision_for_specificity(y: Array, flagged: Array, prevalence: float, miss: float) -> float:
    c = confusion(y, flagged)
    return 1000 * (miss * prevalence * (1 - c.recall) + (1 - prevalence) * (1 - c.precision))


@cost_elsewhere.mistake("That is the cost for one patient. The task asks for 1,000.")
def one_patient(y: Array, flagged: Array, prevalence: float, miss: float) -> float:
    return float(cost_elsewhere.answer(y, flagged, prevalence, miss)) / 1000


@cost_elsewhere.mistake(
    "You charged for the patients who are found. The share that is missed is 1 - recall."
)
def found_for_missed(y: Array, flagged: Array, prevalence: float, miss: float) -> float:
    c = confusion(y, flagged)
    return 1000 * (miss * prevalence * c.recall + (1 - prevalence) * (1 - c.specificity))


def _three_models(rng: Generator) -> Case:
    sets = [
        (y, np.array([_scores(rng, y) for _ in range(3)])) for y in (_labels(rng), _labels(rng))
    ]
    return *sets[0], *sets[1], int(rng.integers(3, 12))


def _cost(y: Array, scores: Array, threshold: float, miss: float) -> float:
    return confusion(y, scores >= threshold).cost(miss=miss, false_alarm=1)


def _threshold(y: Array, scores: Array, miss: float) -> float:
    return threshold_by_cost(y, scores, miss=miss, false_alarm=1)


def _winner(y: Array, models: Array, miss: float) -> int:
    return int(
        np.argmin([_cost(y, scores, _threshold(y, scores, miss), miss) for scores in models])
    )


@task(
    "08-choose-then-look",
    points=3,
    examples=[
        (
            [1, 1, 0, 0],
            [[0.9, 0.1, 0.4, 0.3], [0.4, 0.3, 0.2, 0.1]],
            [1, 1, 0, 0],
            [[0.9, 0.8, 0.05, 0.05], [0.6, 0.25, 0.3, 0.1]],
            5,
        ),
        ([1, 0], [[0.8, 0.2], [0.6, 0.1]], [1, 0], [[0.7, 0.2], [0.9, 0.1]], 3),
        ([1, 0, 0], [[0.1, 0.5, 0.6]], [1, 1, 0], [[0.9, 0.8, 0.7]], 1),
    ],
    draw=_three_models,
)
def choose_then_look(
    y_val: Array, scores_val: Array, y_test: Array, scores_test: Array, miss: float
) -> tuple[int, float]:
    i = _winner(y_val, scores_val, miss)
    return i, _cost(y_test, scores_test[i], _threshold(y_val, scores_val[i], miss), miss)


@choose_then_look.mistake(
    "That is the validation cost, the number that you minimised. It is too hopeful. Price the "
    "chosen model and threshold on the test set."
)
def validation_cost_reported(
    y_val: Array, scores_val: Array, y_test: Array, scores_test: Array, miss: float
) -> object:
    return choose_then_look.answer(y_val, scores_val, y_val, scores_val, miss)


@choose_then_look.mistake(
    "The model is right, but you chose its threshold again on the test set. Keep the threshold "
    "from the validation set."
)
def threshold_chosen_on_test(
    y_val: Array, scores_val: Array, y_test: Array, scores_test: Array, miss: float
) -> tuple[int, float]:
    i = _winner(y_val, scores_val, miss)
    return i, _cost(y_test, scores_test[i], _threshold(y_test, scores_test[i], miss), miss)


@choose_then_look.mistake(
    "The thresholds are right, but you let the test set choose the model. Compare the models by "
    "their validation cost."
)
def model_chosen_on_test(
    y_val: Array, scores_val: Array, y_test: Array, scores_test: Array, miss: float
) -> tuple[int, float]:
    totals = [
        _cost(y_test, tested, _threshold(y_val, validated, miss), miss)
        for validated, tested in zip(scores_val, scores_test, strict=True)
    ]
    return int(np.argmin(totals)), min(totals)


@choose_then_look.mistake(
    "The test set chose both the threshold and the model. Make both choices on the validation set."
)
def everything_chosen_on_test(
    y_val: Array, scores_val: Array, y_test: Array, scores_test: Array, miss: float
) -> object:
    return choose_then_look.answer(y_test, scores_test, y_test, scores_test, miss)


@choose_then_look.mistake(
    "The model is right, but you priced it at the last model's threshold. Keep one threshold for "
    "each model."
)
def last_threshold_kept(
    y_val: Array, scores_val: Array, y_test: Array, scores_test: Array, miss: float
) -> tuple[int, float]:
    i = _winner(y_val, scores_val, miss)
    return i, _cost(y_test, scores_test[i], _threshold(y_val, scores_val[-1], miss), miss)
