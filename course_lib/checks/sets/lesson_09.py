"""Tasks on calibration."""

import numpy as np
from numpy.random import Generator

from course_lib import brier_score, correct_prior
from course_lib._engine.inputs import Array
from course_lib.checks.task import Case, task


def _labels_and_probabilities(rng: Generator) -> Case:
    p = rng.beta(1, 3, rng.integers(60, 120)).round(3)
    y = (rng.random(len(p)) < p**1.3).astype(int)
    y[:2] = 0, 1
    return y, p


@task(
    "09-brier-saved",
    points=1,
    examples=[
        ([1, 0, 0, 0], [0.5, 0.1, 0.1, 0.3]),
        ([1, 0, 0, 0], [0.25, 0.25, 0.25, 0.25]),
        ([0, 1, 0], [0.0, 1.0, 0.0]),
        ([1, 0, 0, 0, 0], [0.9, 0.6, 0.5, 0.5, 0.4]),
    ],
    draw=_labels_and_probabilities,
    from_scratch=True,
)
def brier_saved(y: Array, p: Array) -> float:
    return _saved(y, p, constant=y.mean())


def _saved(y: Array, p: Array, *, constant: float) -> float:
    return 1 - brier_score(y, p) / brier_score(y, np.full(len(y), constant))


@brier_saved.mistake("Your baseline says 0.5. For a rare class that is far too easy to beat.")
def baseline_of_one_half(y: Array, p: Array) -> float:
    return _saved(y, p, constant=0.5)


@brier_saved.mistake(
    "Your baseline is the always-zero rule. The best constant probability is the prevalence."
)
def baseline_of_zero(y: Array, p: Array) -> float:
    return _saved(y, p, constant=0)


@brier_saved.mistake("That is the share of the baseline's score that remains, not the share saved.")
def share_remaining(y: Array, p: Array) -> float:
    return 1 - _saved(y, p, constant=y.mean())


@brier_saved.mistake("You took the gaps without squaring them. The Brier score squares each gap.")
def gaps_not_squared(y: Array, p: Array) -> float:
    return float(1 - np.abs(p - y).mean() / np.abs(y.mean() - y).mean())


@brier_saved.mistake(
    "Your baseline is the model's mean probability. It should be the prevalence, the mean of `y`."
)
def baseline_from_the_model(y: Array, p: Array) -> float:
    return _saved(y, p, constant=p.mean())


@brier_saved.mistake(
    "That is the saving itself. Divide it by the baseline's score, to get a share."
)
def saving_not_divided(y: Array, p: Array) -> float:
    return float(y.var() - brier_score(y, p))


@brier_saved.mistake(
    "The sign is reversed. A lower Brier score is better, so take the baseline's minus the model's."
)
def saving_reversed(y: Array, p: Array) -> float:
    return -_saved(y, p, constant=y.mean())


def _bin(rng: Generator) -> Case:
    low = round(rng.uniform(0, 0.15), 2)
    return *_labels_and_probabilities(rng), low, round(low + rng.uniform(0.15, 0.3), 2)


@task(
    "09-mend-the-bin",
    points=2,
    examples=[
        ([0, 0, 0, 1, 1], [0.1, 0.1, 0.1, 0.1, 0.9], 0.0, 0.4),
        ([1, 0, 0, 1], [0.2, 0.3, 0.4, 0.4], 0.2, 0.4),
        ([1, 0, 0], [0.7, 0.6, 0.8], 0.5, 0.9),
        ([1, 0], [0.9, 0.1], 0.4, 0.6),
    ],
    draw=_bin,
)
def overestimate(y: Array, p: Array, low: float, high: float) -> float:
    inside = (low <= p) & (p < high)
    return _mean_in(p - y, inside)


def _mean_in(values: Array, inside: Array) -> float:
    return float(values[inside].mean()) if inside.any() else np.nan


@overestimate.mistake(
    "That is what your colleague's code returns. A dot of a reliability diagram compares the mean "
    "probability with the share of positives. Neither is in their code."
)
def both_bugs_left(y: Array, p: Array, low: float, high: float) -> float:
    return _mean_in((low + high) / 2 - ((p >= 0.5) == y), (low <= p) & (p < high))


@overestimate.mistake(
    "You still use the middle of the bin. With a rare class the rows crowd at its low end, so use "
    "their mean probability."
)
def middle_of_the_bin(y: Array, p: Array, low: float, high: float) -> float:
    return _mean_in((low + high) / 2 - y, (low <= p) & (p < high))


@overestimate.mistake(
    "You still compare with the accuracy in the bin. Calibration needs no threshold: use the share "
    "of rows that are positive."
)
def accuracy_for_share(y: Array, p: Array, low: float, high: float) -> float:
    return _mean_in(p - ((p >= 0.5) == y), (low <= p) & (p < high))


@overestimate.mistake("The sign is reversed. Take what was predicted minus what happened.")
def sign_reversed(y: Array, p: Array, low: float, high: float) -> float:
    return _mean_in(y - p, (low <= p) & (p < high))


@overestimate.mistake("Keep the sign. A model that predicts too little gets a negative result.")
def sign_dropped(y: Array, p: Array, low: float, high: float) -> float:
    return float(abs(overestimate.answer(y, p, low, high)))


@overestimate.mistake(
    "You compared with the share that is flagged at 0.5. What happened is in the labels, `y`."
)
def flags_for_labels(y: Array, p: Array, low: float, high: float) -> float:
    return _mean_in(p - (p >= 0.5), (low <= p) & (p < high))


def _probabilities(rng: Generator) -> Array:
    return rng.uniform(0.02, 0.98, rng.integers(16, 24)).round(3)


@task(
    "09-undo-undersampling",
    points=2,
    examples=[([0.5, 0.8], 0.1), ([0.2, 0.7], 1.0), ([0.0, 0.5, 1.0], 0.25)],
    draw=lambda rng: (_probabilities(rng), round(rng.uniform(0.01, 0.4), 2)),
    from_scratch=True,
)
def real_risk(p: Array, kept: float) -> Array:
    return np.asarray(p / (p + (1 - p) / kept))


@real_risk.mistake("You scaled the probabilities. It is the odds, p / (1 - p), that scale.")
def probability_scaled(p: Array, kept: float) -> Array:
    return np.asarray(p * kept)


@real_risk.mistake(
    "You corrected in the wrong direction. Putting the negatives back must lower the risk."
)
def wrong_direction(p: Array, kept: float) -> Array:
    return np.asarray(p / (p + (1 - p) * kept))


@real_risk.mistake("Those are the real odds. Turn them back into probabilities: odds / (1 + odds).")
def odds_returned(p: Array, kept: float) -> Array:
    return np.asarray(kept * p / (1 - p))


@real_risk.mistake(
    "You treated kept as the real prevalence. It is the share of the negatives that were kept."
)
def kept_as_prevalence(p: Array, kept: float) -> Array:
    return np.asarray(p * kept / (p * kept + (1 - p) * (1 - kept)))


@real_risk.mistake(
    "The odds of a probability of 1 are infinite, and your result became NaN. Treat that case by "
    "itself, or count patients as in Hint 2."
)
def infinite_odds(p: Array, kept: float) -> Array:
    return np.asarray(np.where(p == 1, np.nan, real_risk.answer(p, kept)))


def _clinic(rng: Generator) -> Case:
    trained_at, used_at = round(rng.uniform(0.2, 0.5), 2), round(rng.uniform(0.01, 0.1), 3)
    return _probabilities(rng), trained_at, used_at, int(rng.integers(8, 30))


@task(
    "09-cost-in-clinic",
    points=3,
    examples=[
        ([0.5, 0.9], 0.5, 0.1, 4),
        ([0.1, 0.6], 0.2, 0.2, 4),
        ([0.01, 0.2], 0.05, 0.3, 9),
        ([0.0, 1.0], 0.5, 0.01, 10),
    ],
    draw=_clinic,
)
def expected_cost(p: Array, trained_at: float, used_at: float, miss: float) -> float:
    risk = correct_prior(p, trained_at=trained_at, used_at=used_at)
    return _cost(risk, miss, flagged=risk >= 1 / (1 + miss))


def _cost(risk: Array, miss: float, *, flagged: Array) -> float:
    return float(np.where(flagged, 1 - risk, miss * risk).sum())


@expected_cost.mistake(
    "You took the model's probabilities as the risks. First move them to the clinic's prevalence."
)
def not_corrected(p: Array, trained_at: float, used_at: float, miss: float) -> float:
    return _cost(p, miss, flagged=p >= 1 / (1 + miss))


@expected_cost.mistake("The two prevalences are swapped, so the risks moved the wrong way.")
def prevalences_swapped(p: Array, trained_at: float, used_at: float, miss: float) -> float:
    return float(expected_cost.answer(p, used_at, trained_at, miss))


@expected_cost.mistake(
    "The risks are right, but you flagged at 0.5. "
    "When a miss costs more, flagging pays much earlier."
)
def threshold_of_one_half(p: Array, trained_at: float, used_at: float, miss: float) -> float:
    risk = correct_prior(p, trained_at=trained_at, used_at=used_at)
    return _cost(risk, miss, flagged=risk >= 0.5)


@expected_cost.mistake(
    "You charged 1 for every flag. A flag costs only if it is false, which has the chance 1 - risk."
)
def every_flag_charged(p: Array, trained_at: float, used_at: float, miss: float) -> float:
    risk = correct_prior(p, trained_at=trained_at, used_at=used_at)
    return float(np.minimum(1, miss * risk).sum())


@expected_cost.mistake("That is the cost for one patient on average. Return the total.")
def mean_for_total(p: Array, trained_at: float, used_at: float, miss: float) -> float:
    return float(expected_cost.answer(p, trained_at, used_at, miss) / len(p))


@expected_cost.mistake("Those are the costs of the single patients. Add them up.")
def costs_not_added(p: Array, trained_at: float, used_at: float, miss: float) -> Array:
    risk = correct_prior(p, trained_at=trained_at, used_at=used_at)
    return np.asarray(np.minimum(1 - risk, miss * risk))


@expected_cost.mistake(
    "You chose one action for everyone. Choose for each patient first, and add up afterwards."
)
def one_action_for_all(p: Array, trained_at: float, used_at: float, miss: float) -> float:
    risk = correct_prior(p, trained_at=trained_at, used_at=used_at)
    return float(min(np.sum(1 - risk), np.sum(miss * risk)))
