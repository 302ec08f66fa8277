"""Simulated models whose true measures are known, because their score distributions are."""

import itertools
import math
from dataclasses import dataclass
from functools import cache
from typing import Any

import numpy as np
from scipy import optimize, special, stats

from course_lib._engine.inputs import Array, Flags
from course_lib._engine.questions import RANKING
from course_lib.metrics import MEASURES, Measures

# These three have a benchmark of their own.
DECISION_METRICS = ("npv", "cost", "brier")
COUNTED = tuple(name for name in MEASURES if name not in DECISION_METRICS)
METRICS = (*COUNTED, *RANKING)
COSTS = {"miss": 10.0, "false_alarm": 1.0}

# Positives and prevalence.
SIZES = ((10, 0.005), (10, 0.05), (10, 0.25), (30, 0.05), (100, 0.005), (1000, 0.25))
STRENGTHS = (0.65, 0.9, 0.99)
# The spread of the positives' scores, beside 1 for the negatives.
SHAPES = {"equal": 1.0, "wide": 2.0, "narrow": 0.5, "skewed": 1.0, "tied": 1.0}


@dataclass(frozen=True)
class Model:
    """Scores of a given shape. `strength` is their true ROC AUC, before any are tied.

    Its threshold makes the miss rate `caution` times the false alarm rate.
    """

    shape: str
    strength: float
    caution: float = 5

    def scores(self, truth: Flags, noise: Array) -> Array:
        """Turn standard normal noise into scores, so that two models can share some of it."""
        _, positives = _distributions(self)
        if self.shape == "skewed":
            noise = -special.log_ndtr(-noise)
        location, scale = positives.kwds["loc"], positives.kwds["scale"]
        values = np.where(truth, location + scale * noise, noise)
        return np.floor(values) if self.shape == "tied" else values

    @property
    def threshold(self) -> float:
        return _threshold(self)

    def predict(self, truth: Flags, noise: Array, metric: str) -> Array:
        scores = self.scores(truth, noise)
        if metric == "brier":
            return np.asarray(special.expit(2 * (scores - 3)))  # Low risks, as for a rare class.
        return scores if metric in RANKING else scores >= self.threshold

    def shares(self, prevalence: float) -> list[float]:
        """Return the chance that a row is a tp, an fp, an fn or a tn."""
        negatives, positives = _distributions(self)
        tp = prevalence * positives.sf(self.threshold)
        fp = (1 - prevalence) * negatives.sf(self.threshold)
        return [tp, fp, prevalence - tp, 1 - prevalence - fp]

    def true_value(self, metric: str, prevalence: float) -> float:
        """Return the measure on an endless test set, by integration and not by simulation."""
        negatives, positives = _distributions(self)
        if metric == "brier":
            noise = stats.norm.ppf((np.arange(100_000) + 0.5) / 100_000)
            errors = [
                np.mean((self.predict(np.full(len(noise), label), noise, metric) - label) ** 2)
                for label in (True, False)
            ]
            return float(prevalence * errors[0] + (1 - prevalence) * errors[1])
        if metric == "cost":
            return float(Measures(*self.shares(prevalence)).cost(**COSTS))
        if metric not in RANKING:
            return float(getattr(Measures(*self.shares(prevalence)), metric))
        if self.shape == "tied":
            steps = np.arange(12.0, -12.0, -1)
        else:
            steps = positives.isf(np.linspace(0, 1, 50_001))
        recall, alarms = positives.sf(steps), negatives.sf(steps)
        if metric == "roc_auc":
            return float(np.trapezoid(1 - alarms, recall))
        tp, fp = prevalence * recall[1:], (1 - prevalence) * alarms[1:]
        return float(np.sum(np.diff(recall) * tp / (tp + fp)))


def options(metric: str) -> dict[str, Any]:
    return COSTS if metric == "cost" else {}


@cache
def _distributions(model: Model) -> tuple[Any, Any]:
    if model.shape == "skewed":
        scale = model.strength / (1 - model.strength)
        return stats.expon(), stats.expon(loc=0, scale=scale)
    spread = SHAPES[model.shape]
    shift = stats.norm.ppf(model.strength) * math.hypot(1, spread)
    return stats.norm(), stats.norm(loc=shift, scale=spread)


@cache
def _threshold(model: Model) -> float:
    negatives, positives = _distributions(model)
    found = optimize.brentq(lambda t: model.caution * negatives.sf(t) - positives.cdf(t), -10, 50)
    return float(round(found) if model.shape == "tied" else found)


@dataclass(frozen=True)
class Cell:
    """A model and a size of test set. Rows are independent, so `positives` is an average."""

    positives: int
    prevalence: float
    model: Model

    @property
    def rows(self) -> int:
        return round(self.positives / self.prevalence)

    def sample(self, rng: np.random.Generator) -> tuple[Flags, Array]:
        """Draw a test set. No measure depends on the order of rows, and sorted rows are faster."""
        truth = np.arange(self.rows) < rng.binomial(self.rows, self.prevalence)
        noise = rng.standard_normal(self.rows)
        noise[np.count_nonzero(truth) :].sort()
        return truth, self.model.scores(truth, noise)

    def __str__(self) -> str:
        model = self.model
        return f"{self.positives} at {self.prevalence:.1%}, {model.shape}, AUC {model.strength}"


GRID = [
    Cell(positives, prevalence, Model(shape, strength))
    for (positives, prevalence), shape, strength in itertools.product(SIZES, SHAPES, STRENGTHS)
]
