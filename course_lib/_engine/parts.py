"""Check that a split is possible, and keep a group or a moment in one part."""

import numpy as np

from course_lib._engine.grouping import choose_groups
from course_lib._engine.inputs import Array, in_range

TRAIN, VALIDATION, TEST = 0, 1, 2
# The test part always leaves enough for two more, so it is the same with or without validation.
PARTS_AFTER = {TEST: 2, VALIDATION: 1}


def checked_shares(test: float, validation: float) -> dict[int, float]:
    """Return the share of each part that is drawn, in the order of drawing."""
    shares = {TEST: in_range(test, "test", 0, 1, ends=False)}
    if (validation := in_range(validation, "validation", 0, 1)) > 0:
        shares[VALIDATION] = validation
    if sum(shares.values()) > 1 - 1e-12:  # In floats, shares that add up to 1 can fall just short.
        raise ValueError(f"test + validation is {test + validation:g}. Keep it below 1.")
    return shares


def rows_by_class(y: Array, parts: int) -> dict[object, Array]:
    """Mark the rows of each class, which must have a row for each part."""
    # Count first: a column of row numbers given as y would need a rows-by-rows table of flags.
    found, sizes = np.unique(y, return_counts=True)
    _need_enough(dict(zip(found.tolist(), sizes.tolist(), strict=True)), "row(s)", parts)
    return {label: y == label for label in found.tolist()}


def by_group(
    classes: dict[object, Array], groups: Array, shares: dict[int, float], rng: np.random.Generator
) -> Array:
    names, group = np.unique(groups, return_inverse=True)
    counts = {c: np.bincount(group[rows], minlength=len(names)) for c, rows in classes.items()}
    _need_enough({c: int((n > 0).sum()) for c, n in counts.items()}, "group(s)", len(shares) + 1)
    table = np.column_stack(list(counts.values()))
    part = np.full(len(names), TRAIN)
    totals, rest = table.sum(axis=0), 1.0
    for name, share in shares.items():
        free, rest = np.flatnonzero(part == TRAIN), rest - share
        chosen = choose_groups(table[free], totals, (share, rest), PARTS_AFTER[name], rng)
        part[free[chosen]] = name
    _need_every_class(classes, part[group], shares, "Use more groups, or larger shares.")
    return np.asarray(part[group])


def by_time(classes: dict[object, Array], time: Array, shares: dict[int, float]) -> Array:
    if isinstance(time[0], str | bytes):
        raise ValueError(
            f"time holds text such as {time[:1].tolist()[0]!r}, which may not sort by date. "
            "Convert it with pandas.to_datetime."
        )
    try:
        stamps, stamp, sizes = np.unique(time, return_inverse=True, return_counts=True)
    except TypeError as error:
        raise ValueError(f"time cannot be sorted: {error}. Convert it to one type.") from None
    if len(stamps) <= len(shares):
        raise ValueError(f"time has {len(stamps)} distinct value(s). Each part needs its own.")
    part = np.full(len(stamps), TRAIN)
    end = len(stamps)
    for name, share in shares.items():
        latest_first = np.cumsum(sizes[:end][::-1])
        gaps = np.abs(latest_first[: max(1, end - PARTS_AFTER[name])] - share * len(time))
        start = end - 1 - int(gaps.argmin())
        part[start:end], end = name, start
    _need_every_class(classes, part[stamp], shares, "Use a longer period, or other shares.")
    return np.asarray(part[stamp])


def _need_enough(counts: dict[object, int], unit: str, parts: int) -> None:
    if len(counts) < 2:
        raise ValueError("y holds one class only. A split needs positives and negatives.")
    label, count = min(counts.items(), key=lambda item: item[1])
    if count < parts:
        raise ValueError(
            f"y has class {label!r} in only {count} {unit}. This split needs at least {parts}, "
            "one for each part. Collect more positives."
        )


def _need_every_class(
    classes: dict[object, Array], part: Array, shares: dict[int, float], advice: str
) -> None:
    for name in (*shares, TRAIN):
        for label, rows in classes.items():
            if not np.any(part[rows] == name):
                where = ("training", "validation", "test")[name]
                raise ValueError(f"The {where} part would have no row of y = {label!r}. {advice}")
