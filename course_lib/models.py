"""Two models: the baseline that every model must beat, and a weighted logistic regression."""

from dataclasses import dataclass
from typing import Literal

import numpy as np
from numpy.typing import ArrayLike

from course_lib._engine.estimator import Classifier
from course_lib._engine.inputs import Flags, Floats, as_array, feature_table, in_range
from course_lib.losses import ClassWeights, checked_weights


@dataclass(kw_only=True, eq=False)
class ConstantClassifier(Classifier):
    """Ignore the features and give every row the same probability of being positive.

    The default, 0, always answers "negative"; 1 always answers "positive".
    """

    probability: float = 0.0

    def _learn(self, X: ArrayLike, truth: Flags) -> None:
        self.probability_ = in_range(self.probability, "probability", 0, 1)

    def _probability(self, X: ArrayLike) -> Floats:
        return np.full(len(as_array(X, "X")), self.probability_)


@dataclass(kw_only=True, eq=False)
class LogisticClassifier(Classifier):
    """Minimise the summed, weighted cross-entropy plus `penalty` / 2 * the squared coefficients.

    `weights` is None, a ClassWeights, or "balanced" (as in scikit-learn, computed at each fit).
    `penalty` is 1 / C in scikit-learn's terms. A fit sets `coef_` and `intercept_`.
    """

    weights: ClassWeights | Literal["balanced"] | None = None
    penalty: float = 1.0

    def _learn(self, X: ArrayLike, truth: Flags) -> None:
        if self._balanced():
            row_weights = 0.5 / np.where(truth, truth.mean(), 1 - truth.mean())
        elif isinstance(self.weights, str):
            raise ValueError(f'weights is {self.weights!r}. Give "balanced" or a ClassWeights.')
        else:
            weights = checked_weights(self.weights)
            row_weights = np.where(truth, weights.positive, weights.negative)
        if not row_weights.all():
            raise ValueError(f"weights is {self.weights!r}. Give both classes a weight above 0.")
        table = feature_table(X)
        # Newton's method is steadier on standardised columns. The result is converted back.
        # With the penalty in the spread, a column that barely varies cannot swamp the others.
        penalty = in_range(self.penalty, "penalty", 0)
        centre = table.mean(axis=0)
        spread = np.sqrt(table.var(axis=0) + penalty / row_weights.sum())
        spread[(np.ptp(table, axis=0) == 0) & (penalty == 0)] = 1
        design = np.column_stack([(table - centre) / spread, np.ones(len(table))])
        penalties = np.append(penalty / spread**2, 0)
        solution = _newton(design, truth, row_weights, penalties)
        self.coef_ = solution[:-1] / spread
        self.intercept_ = float(solution[-1] - centre @ self.coef_)

    def _balanced(self) -> bool:
        return isinstance(self.weights, str) and self.weights == "balanced"

    def _treats_classes_alike(self) -> bool:
        return self.weights is None or self._balanced()

    def _probability(self, X: ArrayLike) -> Floats:
        table = feature_table(X)
        if table.shape[1] != len(self.coef_):
            raise ValueError(
                f"X has {table.shape[1]} column(s). Give the {len(self.coef_)} used for fitting."
            )
        return _sigmoid(table @ self.coef_ + self.intercept_)


def _sigmoid(log_odds: Floats) -> Floats:
    """1 / (1 + exp(-log_odds)), written so that it cannot overflow."""
    return np.asarray(np.exp(-np.logaddexp(0, -log_odds)))


def _newton(design: Floats, truth: Flags, row_weights: Floats, penalties: Floats) -> Floats:
    """Jump to the bottom of the parabola that best fits the loss, until that gains nothing."""
    signs = np.where(truth, -1, 1)

    def loss(beta: Floats) -> float:
        cross_entropy = np.logaddexp(0, signs * (design @ beta))
        return float(row_weights @ cross_entropy + penalties @ beta**2 / 2)

    beta = np.zeros(design.shape[1])
    before = loss(beta)
    for _ in range(100):
        p = _sigmoid(design @ beta)
        slope = design.T @ (row_weights * (p - truth)) + penalties * beta
        curvature = design.T * (row_weights * p * (1 - p)) @ design + np.diag(penalties)
        step = np.linalg.lstsq(curvature, slope)[0]
        if slope @ step < 1e-12 * row_weights.sum():
            return np.asarray(beta - step)
        while (after := loss(beta - step)) > before:  # Far from the bottom, a jump can overshoot.
            step /= 2
        beta, before = beta - step, after
    return beta
