"""Cross-entropy, added up by class, and the weights that even the two sums out."""

from dataclasses import dataclass

import numpy as np
from numpy.typing import ArrayLike

from course_lib._engine.inputs import in_range, positive_flags, truth_and_probabilities
from course_lib._engine.printing import describe


@dataclass(frozen=True, kw_only=True)
class ClassWeights:
    """How much the loss of one positive row and of one negative row counts."""

    positive: float
    negative: float

    def __post_init__(self) -> None:
        for name in ("positive", "negative"):
            object.__setattr__(self, name, in_range(getattr(self, name), f"The {name} weight", 0))

    def __repr__(self) -> str:
        return describe(self)


@dataclass(frozen=True, kw_only=True)
class ClassLoss:
    """The summed loss of each class, and the mean loss of a row."""

    positive: float
    negative: float
    mean: float

    def __repr__(self) -> str:
        return describe(self, digits=2)


def class_weights(y_true: ArrayLike, *, positive: object = None) -> ClassWeights:
    """Weight each class by the other class's share of the rows.

    >>> class_weights([1, 0, 0, 0])
    ClassWeights(positive=0.750, negative=0.250)
    """
    (truth,) = positive_flags(positive, y_true=y_true)
    if truth.all() or not truth.any():
        raise ValueError("y_true holds one class only. Weights need rows of both classes.")
    return ClassWeights(positive=float(np.mean(~truth)), negative=float(np.mean(truth)))


def loss_by_class(
    y_true: ArrayLike,
    probabilities: ArrayLike,
    *,
    weights: ClassWeights | None = None,
    eps: float = 1e-7,
    positive: object = None,
) -> ClassLoss:
    """Sum -log(the probability given to the true class) over each class.

    Probabilities under `eps` are raised to `eps`, so a loss is finite and never negative.

    >>> loss_by_class([1, 0, 0, 0], [0.5, 0.5, 0.5, 0.5])
    ClassLoss(positive=0.69, negative=2.08, mean=0.69)
    """
    truth, p = truth_and_probabilities(y_true, probabilities, positive)
    weights, eps = checked_weights(weights), in_range(eps, "eps", 0, 0.5)
    given_to_truth = np.where(truth, p, 1 - p)
    with np.errstate(divide="ignore"):  # With eps=0, a sure mistake rightly costs infinity.
        losses = -np.log(np.maximum(given_to_truth, eps))
    # A weight of 0 leaves a class out, even when its loss is infinite.
    on_positives = weights.positive * float(losses[truth].sum()) if weights.positive else 0.0
    on_negatives = weights.negative * float(losses[~truth].sum()) if weights.negative else 0.0
    mean = (on_positives + on_negatives) / len(truth)
    return ClassLoss(positive=on_positives, negative=on_negatives, mean=mean)


def checked_weights(weights: object) -> ClassWeights:
    if weights is None:
        return ClassWeights(positive=1, negative=1)
    if not isinstance(weights, ClassWeights):
        # A bare pair is too easy to give in the wrong order.
        raise ValueError(
            f"weights is {weights!r}. Give class_weights(y) or "
            "ClassWeights(positive=..., negative=...)."
        )
    return weights
