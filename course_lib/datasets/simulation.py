"""Simulated patients, whose true risk is known."""

from dataclasses import dataclass

import numpy as np
from numpy.typing import NDArray

from course_lib._engine.inputs import Floats, Seed, generator, in_range, whole_number


@dataclass(frozen=True, eq=False, repr=False)
class Simulated:
    """Simulated patients, one to a row."""

    X: Floats
    """The features."""
    y: NDArray[np.int64]
    """1 for the ill, otherwise 0."""
    probabilities: Floats
    """The true chance that a patient with these features is ill. No model can know more."""

    def __repr__(self) -> str:
        rows, features = self.X.shape
        return (
            f"Simulated({rows:,} rows, {features} features, "
            f"{self.y.sum():,} positives, prevalence {self.y.mean():.1%})"
        )


def simulate_patients(
    rows: int, *, prevalence: float, separation: float = 2.0, features: int = 2, seed: Seed = 0
) -> Simulated:
    """Return `rows` patients in random order, exactly round(rows * prevalence) of them ill.

    Each class is a Gaussian cloud of unit variance. The healthy are centred on zero and the ill
    `separation` away, equally along every feature; at 0 the features are pure noise. The true
    log-odds are then linear in the features, so logistic regression is the right model.

    >>> simulate_patients(1000, prevalence=0.005)
    Simulated(1,000 rows, 2 features, 5 positives, prevalence 0.5%)
    """
    rows = whole_number(rows, "rows")
    prevalence = in_range(prevalence, "prevalence", 0, 1, ends=False)
    separation = in_range(separation, "separation", 0)
    features = whole_number(features, "features")
    rng = generator(seed)

    y = rng.permutation(np.arange(rows) < round(rows * prevalence)).astype(np.int64)
    shift = separation / np.sqrt(features)
    X = rng.standard_normal((rows, features)) + shift * y[:, None]

    # Bayes' rule: the prior log-odds, plus the log of the ratio of the two densities.
    prior = np.log(prevalence / (1 - prevalence))
    log_odds = prior + shift * X.sum(axis=1) - separation**2 / 2
    return Simulated(X, y, np.exp(-np.logaddexp(0, -log_odds)))  # A sigmoid that cannot overflow.
