"""Many classes, treated as many two-class problems: each class against all the others."""

from dataclasses import dataclass
from typing import Any

import numpy as np
from numpy.typing import ArrayLike

from course_lib._engine.inputs import Array, class_codes, read_only
from course_lib.metrics import Confusion, measure_name


@dataclass(frozen=True, eq=False, kw_only=True)
class ConfusionMatrix:
    """`counts[i, j]` is the number of rows of class `labels[i]` predicted as `labels[j]`."""

    labels: tuple[Any, ...]
    counts: Array

    @property
    def per_class(self) -> dict[Any, Confusion]:
        """The four counts for each class, with that class as the positive one."""
        tp = self.counts.diagonal()
        fp, fn = self.counts.sum(axis=0) - tp, self.counts.sum(axis=1) - tp
        tn = self.counts.sum() - tp - fp - fn
        return {
            label: Confusion(tp=tp[i], fp=fp[i], fn=fn[i], tn=tn[i])
            for i, label in enumerate(self.labels)
        }

    def macro(self, metric: str) -> float:
        """Average with one vote for each class. Undefined if any class's value is undefined."""
        return float(np.mean(self._values(metric)))

    def weighted(self, metric: str) -> float:
        """Average with one vote for each row, so large classes count most."""
        sizes = self.counts.sum(axis=1)
        return float(np.average(self._values(metric)[sizes > 0], weights=sizes[sizes > 0]))

    def micro(self, metric: str) -> float:
        """Add up the counts of all classes first, then compute the measure once."""
        tp, fp, fn, tn = np.sum([[c.tp, c.fp, c.fn, c.tn] for c in self.per_class.values()], axis=0)
        return float(getattr(Confusion(tp=tp, fp=fp, fn=fn, tn=tn), measure_name(metric)))

    def _values(self, metric: str) -> Array:
        return np.array([getattr(c, measure_name(metric)) for c in self.per_class.values()])

    def __repr__(self) -> str:
        return f"ConfusionMatrix({len(self.labels)} classes, {self.counts.sum():,} rows)"


def confusion_matrix(y_true: ArrayLike, y_pred: ArrayLike) -> ConfusionMatrix:
    """Count each pair of true class and predicted class.

    The classes are sorted, or keep the order of an ordered categorical.

    >>> confusion_matrix(["a", "b", "c", "c"], ["a", "c", "c", "c"]).macro("recall")
    0.6666666666666666
    """
    # The true class picks the row, the prediction the column.
    names, (row, column) = class_codes(y_true=y_true, y_pred=y_pred)
    counts = np.zeros((len(names), len(names)), dtype=int)
    np.add.at(counts, (row, column), 1)
    read_only(counts)
    return ConfusionMatrix(labels=tuple(names), counts=counts)
