"""What scikit-learn asks of a classifier, so ours work in its pipelines without importing it."""

from dataclasses import dataclass, fields
from numbers import Integral
from types import SimpleNamespace
from typing import Any, Self

import numpy as np
from numpy.typing import ArrayLike

from course_lib._engine.inputs import (
    Array,
    Flags,
    Floats,
    as_array,
    labels,
    positive_flags,
    same_length,
)
from course_lib.metrics import confusion


@dataclass(kw_only=True, eq=False)
class Classifier:
    """A subclass gives `_learn` and `_probability`, in terms of "positive" and "negative"."""

    positive: object = None

    def _learn(self, X: ArrayLike, truth: Flags) -> None:
        raise NotImplementedError

    def _probability(self, X: ArrayLike) -> Floats:
        raise NotImplementedError

    def _treats_classes_alike(self) -> bool:
        """Would the fitted probabilities be the same with the other class as the positive one?"""
        return False

    def fit(self, X: ArrayLike, y: ArrayLike) -> Self:
        """Learn from the rows X and their labels y.

        Some of scikit-learn, such as cross_val_predict for probabilities, first renames the
        labels 0 and 1 in sorted order. Labels that are 0 and 1 already are safe from that.
        """
        y = labels(y, "y")
        (truth,) = positive_flags(self._positive_among(y), y=y)
        same_length(X=as_array(X, "X"), y=y)
        if truth.all() or not truth.any():
            raise ValueError("y holds one class only. Fit on rows of both classes.")
        self._learn(X, truth)
        self.classes_: Array = np.unique(y)
        self._positive_column = int(self.classes_[1] == y[truth][0])
        return self

    def _positive_among(self, y: Array) -> object:
        """Cope with labels that scikit-learn renamed, which hides the one that was positive."""
        is_other_label = isinstance(
            self.positive, str | bytes | Integral
        ) and self.positive not in (0, 1)
        if not (is_other_label and y.dtype.kind == "i" and set(np.unique(y)) == {0, 1}):
            return self.positive
        if self._treats_classes_alike():
            return 1
        raise ValueError(
            f"positive is {self.positive!r}, but y holds 0 and 1; scikit-learn may have renamed "
            f"the labels. Leave positive out, and give y == {self.positive!r} as the labels."
        )

    def predict_proba(self, X: ArrayLike) -> Floats:
        """Return one column of probabilities for each class, in the order of `classes_`."""
        if not hasattr(self, "classes_"):
            raise ValueError(f"This {type(self).__name__} is not fitted. Call fit(X, y) first.")
        p = self._probability(X)
        return np.column_stack([1 - p, p] if self._positive_column else [p, 1 - p])

    def predict(self, X: ArrayLike) -> Array:
        """Flag the rows whose probability of being positive is 0.5 or more."""
        flagged = self.predict_proba(X)[:, self._positive_column] >= 0.5
        return np.asarray(self.classes_[np.where(flagged, 0, 1) ^ self._positive_column])

    def score(self, X: ArrayLike, y: ArrayLike) -> float:
        """Return the accuracy, scikit-learn's default score. Lesson 01 shows why to distrust it."""
        counts = confusion(y, self.predict(X), positive=self.classes_[self._positive_column])
        return float(counts.accuracy)

    def get_params(self, deep: bool = True) -> dict[str, Any]:
        return {field.name: getattr(self, field.name) for field in fields(self)}

    def set_params(self, **params: Any) -> Self:
        for name, value in params.items():
            if name not in self.get_params():
                raise ValueError(f"{name!r} is no parameter. Use one of {list(self.get_params())}.")
            setattr(self, name, value)
        return self

    def __sklearn_tags__(self) -> SimpleNamespace:
        return SimpleNamespace(
            estimator_type="classifier",
            requires_fit=True,
            array_api_support=False,
            input_tags=SimpleNamespace(pairwise=False, sparse=False, allow_nan=False),
            target_tags=SimpleNamespace(required=True, multi_output=False),
            classifier_tags=SimpleNamespace(multi_class=False, multi_label=False, poor_score=False),
            regressor_tags=None,
            transformer_tags=None,
        )
