"""Fit a weighted, penalised logistic regression by Newton's method."""

import numpy as np

from course_lib._engine.inputs import Flags, Floats


def fit_logistic(
    table: Floats, truth: Flags, row_weights: Floats, penalty: float
) -> tuple[Floats, float]:
    """Return the coefficients and the intercept with the lowest loss."""
    # Newton's method is steadier on standardised columns. The result is converted back.
    # With the penalty in the spread, a column that barely varies cannot swamp the others.
    centre = table.mean(axis=0)
    spread = np.sqrt(table.var(axis=0) + penalty / row_weights.sum())
    spread[(np.ptp(table, axis=0) == 0) & (penalty == 0)] = 1
    design = np.column_stack([(table - centre) / spread, np.ones(len(table))])
    solution = _newton(design, truth, row_weights, np.append(penalty / spread**2, 0))
    coefficients = solution[:-1] / spread
    return coefficients, float(solution[-1] - centre @ coefficients)


def sigmoid(log_odds: Floats) -> Floats:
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
        p = sigmoid(design @ beta)
        slope = design.T @ (row_weights * (p - truth)) + penalties * beta
        curvature = design.T * (row_weights * p * (1 - p)) @ design + np.diag(penalties)
        step = np.linalg.lstsq(curvature, slope)[0]
        if slope @ step < 1e-12 * row_weights.sum():
            return np.asarray(beta - step)
        while (after := loss(beta - step)) > before:  # Far from the bottom, a jump can overshoot.
            step /= 2
        beta, before = beta - step, after
    return beta
