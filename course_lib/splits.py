"""Divide rows into training, validation and test parts. The test part is drawn first."""

from dataclasses import dataclass

import numpy as np
from numpy.typing import ArrayLike

from course_lib._engine.inputs import Array, Seed, beside, generator, labels, read_only
from course_lib._engine.parts import (
    PARTS_AFTER,
    TEST,
    TRAIN,
    VALIDATION,
    by_group,
    by_time,
    checked_shares,
    rows_by_class,
)


@dataclass(frozen=True, eq=False, kw_only=True)
class Split:
    """The row positions of each part, in rising order."""

    train: Array
    validation: Array
    test: Array

    def __repr__(self) -> str:
        sizes = (f"{name}={len(rows):,} rows" for name, rows in vars(self).items())
        return f"Split({', '.join(sizes)})"


def split(
    y: ArrayLike,
    *,
    test: float = 0.1,
    validation: float = 0.2,
    groups: ArrayLike | None = None,
    time: ArrayLike | None = None,
    seed: Seed = 0,
) -> Split:
    """Split so that every class keeps its share, and has at least one row, in every part.

    With `groups`, rows of one group stay together; where groups are too lumpy to give both the
    sizes and the true prevalence, prevalence counts for more. With `time`, the latest rows are
    the test part, the rows before them validate, and rows with one timestamp stay together.
    `y` may hold any number of classes. `validation=0` gives two parts.

    >>> split([1] * 10 + [0] * 90)
    Split(train=70 rows, validation=20 rows, test=10 rows)
    """
    y, shares = labels(y, "y"), checked_shares(test, validation)
    if groups is not None and time is not None:
        raise ValueError("Both groups and time were given. Choose one of them.")
    classes, rng = rows_by_class(y, parts=len(shares) + 1), generator(seed)
    if groups is not None:
        part = by_group(classes, beside(y, groups, "groups"), shares, rng)
    elif time is not None:
        part = by_time(classes, beside(y, time, "time"), shares)
    else:
        part = np.full(len(y), TRAIN, dtype=np.int8)
        for name, share in shares.items():
            for rows in classes.values():  # Each class is a deck, and deals its own share.
                deck = np.flatnonzero(rows & (part == TRAIN))
                count = min(round(share * np.count_nonzero(rows)), len(deck) - PARTS_AFTER[name])
                part[rng.choice(deck, max(1, count), replace=False)] = name
    train, validate, tested = (np.flatnonzero(part == p) for p in (TRAIN, VALIDATION, TEST))
    read_only(train, validate, tested)
    return Split(train=train, validation=validate, test=tested)
