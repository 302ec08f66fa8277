"""Change the balance of the classes. Use these on training rows only.

The minority is the class with fewer rows. `ratio` is minority rows over majority rows afterwards.
Each function returns numpy arrays `(X, y)`; added rows come after the original ones.
"""

import numpy as np
from numpy.typing import ArrayLike

from course_lib._engine.inputs import (
    Array,
    Floats,
    Seed,
    as_array,
    feature_table,
    generator,
    in_range,
    labels,
    same_length,
    whole_number,
)
from course_lib._engine.neighbours import nearest_others


def oversample(
    X: ArrayLike, y: ArrayLike, *, ratio: float = 1.0, seed: Seed = 0
) -> tuple[Array, Array]:
    """Add copies of minority rows, drawn with replacement."""
    X, y, minority, majority = _two_classes(X, y, ratio)
    extra = round(ratio * len(majority)) - len(minority)
    copies = generator(seed).choice(minority, extra, replace=True)
    rows = np.append(np.arange(len(y)), copies)
    return X[rows], y[rows]


def undersample(
    X: ArrayLike, y: ArrayLike, *, ratio: float = 1.0, seed: Seed = 0
) -> tuple[Array, Array]:
    """Keep every minority row and some majority rows, drawn without replacement."""
    X, y, minority, majority = _two_classes(X, y, ratio)
    count = min(max(1, round(len(minority) / ratio)), len(majority))
    kept = generator(seed).choice(majority, count, replace=False)
    rows = np.sort(np.append(minority, kept))
    return X[rows], y[rows]


def smote(
    X: ArrayLike, y: ArrayLike, *, ratio: float = 1.0, neighbors: int = 5, seed: Seed = 0
) -> tuple[Floats, Array]:
    """Add rows that lie between a minority row and one of its nearest minority neighbours.

    Nearness is straight-line distance, so scale the columns first.
    """
    X, y, minority, majority = _two_classes(feature_table(X), y, ratio)
    if len(minority) <= whole_number(neighbors, "neighbors"):
        raise ValueError(
            f"y has {len(minority)} minority row(s), but neighbors={neighbors} needs at least "
            f"{neighbors + 1}. Lower neighbors, or use oversample."
        )
    rng = generator(seed)
    points = X[minority]
    extra = round(ratio * len(majority)) - len(minority)
    start = rng.integers(len(points), size=extra)
    end = nearest_others(points, neighbors)[start, rng.integers(neighbors, size=extra)]
    step = rng.random((extra, 1))
    invented = points[start] + step * (points[end] - points[start])
    return np.vstack([X, invented]), np.append(y, y[minority[start]])


def _two_classes(X: ArrayLike, y: ArrayLike, ratio: float) -> tuple[Array, Array, Array, Array]:
    X, y = as_array(X, "X"), labels(y, "y")
    same_length(X=X, y=y)
    classes = np.unique(y)
    if len(classes) != 2:
        raise ValueError(f"y holds {len(classes)} class(es). Give exactly two classes.")
    first, second = (np.flatnonzero(y == label) for label in classes)
    minority, majority = (first, second) if len(first) < len(second) else (second, first)
    if round(in_range(ratio, "ratio", 0, ends=False) * len(majority)) < len(minority):
        raise ValueError(
            f"ratio is {ratio}, but y is already at {len(minority) / len(majority):.3g} "
            f"({len(minority)} to {len(majority)} rows). Give a higher ratio."
        )
    return X, y, minority, majority
