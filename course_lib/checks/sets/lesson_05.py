"""Tasks on the weighted loss."""

import numpy as np
from numpy.random import Generator

from course_lib import ClassWeights, class_weights, confusion, loss_by_class
from course_lib._engine.inputs import Array
from course_lib.checks.task import Case, task


def _labels(rng: Generator) -> Array:
    rows = int(rng.integers(20, 80))
    return rng.permutation(np.arange(rows) < rng.integers(2, rows // 3)).astype(int)


def _labels_and_probabilities(rng: Generator) -> Case:
    y = _labels(rng)
    return y, rng.uniform(0.02, 0.98, len(y)).round(2)


@task(
    "05-row-weights",
    points=1,
    examples=[([1, 0, 0, 0],), ([0, 1, 0, 0, 1],), ([1, 1, 0],), ([0, 1],)],
    draw=lambda rng: (_labels(rng),),
    from_scratch=True,
)
def row_weights(y: Array) -> Array:
    return np.asarray(np.where(y == 1, 1 / np.sum(y == 1), 1 / np.sum(y == 0)))


@row_weights.mistake("The weights are swapped: each row got the weight meant for the other class.")
def weights_swapped(y: Array) -> Array:
    return np.asarray(np.where(y == 0, 1 / np.sum(y == 1), 1 / np.sum(y == 0)))


@row_weights.mistake(
    "Those are the article's weights. They make the two totals equal, but not equal to 1."
)
def totals_not_one(y: Array) -> Array:
    return np.asarray(np.where(y == 1, 1 - y.mean(), y.mean()))


@row_weights.mistake("That is one weight for each class. The task asks for one for each row.")
def one_weight_per_class(y: Array) -> list[float]:
    return [1 / np.sum(y == 1), 1 / np.sum(y == 0)]


@task(
    "05-mend-the-loss",
    points=2,
    examples=[
        ([1, 0, 0, 0], [0.9, 0.1, 0.2, 0.3]),
        ([0, 1], [0.5, 0.5]),
        ([1, 1, 0], [0.6, 0.7, 0.2]),
    ],
    draw=_labels_and_probabilities,
    from_scratch=True,
    tolerance=1e-4,  # Leaves room for a tiny number added inside the logarithm.
)
def mended_loss(y: Array, p: Array) -> float:
    return loss_by_class(y, p, weights=class_weights(y)).mean


def _loss(y: Array, p: Array, *, swapped: bool, flipped: bool) -> float:
    weight = y.mean() if swapped else 1 - y.mean()
    weights = ClassWeights(positive=weight, negative=1 - weight)
    return loss_by_class(y, p if flipped else np.where(y, p, 1 - p), weights=weights).mean


@mended_loss.mistake(
    "That is what your colleague's code returns. Try it on paper with one negative whose "
    "probability is 0.1: is its price small, and is its weight small?"
)
def both_bugs_left(y: Array, p: Array) -> float:
    return _loss(y, p, swapped=True, flipped=False)


@mended_loss.mistake(
    "The prices are right now, but the weights are swapped: the rare class needs the large weight."
)
def weights_still_swapped(y: Array, p: Array) -> float:
    return _loss(y, p, swapped=True, flipped=True)


@mended_loss.mistake(
    "The weights are right now, but a negative still pays -log(p). It should pay for the "
    "probability that the model gave to being negative."
)
def negatives_priced_as_positives(y: Array, p: Array) -> float:
    return _loss(y, p, swapped=False, flipped=False)


@mended_loss.mistake("That is the sum of the weighted prices. Divide it by the number of rows.")
def sum_for_mean(y: Array, p: Array) -> float:
    return len(y) * _loss(y, p, swapped=False, flipped=True)


@mended_loss.mistake(
    "You divided by the sum of the weights, as `np.average` does. Divide by the number of rows."
)
def divided_by_total_weight(y: Array, p: Array) -> float:
    return float(mended_loss.answer(y, p) / (2 * y.mean() * (1 - y.mean())))


@task(
    "05-weight-for-risk",
    points=2,
    examples=[(0.25,), (0.1,), (0.5,), (0.8,)],
    draw=lambda rng: (round(rng.uniform(0.005, 0.4), 4),),
)
def weight_for_risk(risk: float) -> float:
    return (1 - risk) / risk


@weight_for_risk.mistake(
    "That is upside down. The rarer the disease, the more one positive must count."
)
def ratio_upside_down(risk: float) -> float:
    return risk / (1 - risk)


@weight_for_risk.mistake(
    "You matched the positives' votes to all the patients. Match them to the negatives only."
)
def matched_to_all_rows(risk: float) -> float:
    return 1 / risk


@weight_for_risk.mistake(
    "That is the article's weight, where a negative counts less than 1. Here a negative counts 1."
)
def negative_weight_not_one(risk: float) -> float:
    return 1 - risk


def _two_models(rng: Generator) -> Case:
    y = _labels(rng)
    old = 1 / (1 + np.exp(3 - rng.normal(1.2 * y, 0.8)))
    new = 1 / (1 + np.exp(0.8 - rng.normal(rng.uniform(1, 3) * y, 1)))
    new[y.argmax()] = 0.9  # The task promises that the new model finds a positive.
    return y, old.round(4), new.round(2)


@task(
    "05-false-alarms-saved",
    points=3,
    examples=[
        ([1, 1, 1, 0, 0, 0], [0.3, 0.2, 0.05, 0.25, 0.22, 0.1], [0.9, 0.7, 0.3, 0.6, 0.4, 0.2]),
        ([1, 0, 0, 0], [0.2, 0.2, 0.1, 0.05], [0.5, 0.5, 0.3, 0.1]),
        ([1, 1, 0, 0], [0.4, 0.3, 0.2, 0.1], [0.8, 0.6, 0.7, 0.55]),
    ],
    draw=_two_models,
)
def false_alarms_saved(y: Array, old: Array, new: Array) -> int:
    return confusion(y, old >= _matching_threshold(y, old, new)).fp - confusion(y, new >= 0.5).fp


def _matching_threshold(y: Array, old: Array, new: Array) -> float:
    return float(np.sort(old[y == 1])[-confusion(y, new >= 0.5).tp])


@false_alarms_saved.mistake(
    "You left the old model at the threshold 0.5. First lower it until both find as many positives."
)
def thresholds_not_matched(y: Array, old: Array, new: Array) -> int:
    return confusion(y, old >= 0.5).fp - confusion(y, new >= 0.5).fp


@false_alarms_saved.mistake("The sign is reversed. Take the old model's count minus the new one's.")
def sign_reversed(y: Array, old: Array, new: Array) -> int:
    return -int(false_alarms_saved.answer(y, old, new))


@false_alarms_saved.mistake("A probability that equals the threshold is flagged too. Use >=.")
def ties_not_flagged(y: Array, old: Array, new: Array) -> int:
    return confusion(y, old > _matching_threshold(y, old, new)).fp - confusion(y, new >= 0.5).fp


@false_alarms_saved.mistake(
    "You lowered the old model's threshold until it found every positive. It only has to find as "
    "many as the new model."
)
def every_positive_found(y: Array, old: Array, new: Array) -> int:
    return confusion(y, old >= old[y == 1].min()).fp - confusion(y, new >= 0.5).fp


@false_alarms_saved.mistake(
    "You counted down the probabilities of all the rows. Some of those are negatives, so the old "
    "model finds too few. Count down the positives only."
)
def counted_down_all_rows(y: Array, old: Array, new: Array) -> int:
    weighted = confusion(y, new >= 0.5)
    return confusion(y, old >= np.sort(old)[-weighted.tp]).fp - weighted.fp
