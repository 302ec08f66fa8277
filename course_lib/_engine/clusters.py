"""How many rows of a group are worth one independent row? docs/intervals.md explains the method.

The answer is a *design effect*. Dividing each count by it lets the usual formulas stand.
"""

import math
from collections.abc import Callable

import numpy as np
from numpy.typing import ArrayLike

from course_lib._engine.bootstrap import measure_of_cells, ranking_cell_of_row
from course_lib._engine.inputs import Array, Flags, Floats, group_codes, same_length
from course_lib._engine.jackknife import leave_one_out
from course_lib._engine.wilson import z_score

# Tuned by simulation.
UNSEEN = 0.25  # Each group that shows the rarer outcome multiplies an unseen group's weight by it.
CAUTION = 8  # The effect seen is raised by this, over the number of such groups.
REBATE = 0.25  # The most of Student's t that is given back, as independent rows do not need it.
EXACT_GROUPS = 30  # For a ranking measure, the others' effect is the sum of their rows' effects.
HOPELESS = 1e9


def group_numbers(truth: Flags, groups: ArrayLike | None) -> Array | None:
    """Number the groups from 0. Return None if each row stands alone."""
    if groups is None:
        return None
    group = group_codes(groups, "groups")
    same_length(y_true=truth, groups=group)
    return group if group.max() + 1 < len(group) else None


def design_effect(
    by_row: Floats, by_group: Floats, group: Array, used: Flags, scarce: Flags, level: float
) -> float:
    """`by_row` and `by_group` hold the measure without each row, and without each group.

    It is made from the rows `used`, and rests mostly on the rows `scarce`.
    """
    sizes = np.bincount(group[used])
    if sizes.max() == 1:
        return 1.0
    holders = int(np.count_nonzero(np.bincount(group[scarce])))
    by_group = by_group[np.flatnonzero(sizes)]
    if holders < 2 or np.isnan(by_group).any() or np.isnan(by_row).any():
        return HOPELESS  # Everything hangs on one group.

    witnesses = _groups_with_rarer_outcome(by_row[scarce], group[scarce])
    effect = 1 + (int(scarce.sum()) / holders - 1) * UNSEEN**witnesses
    if np.ptp(by_row[used]) > 1e-14:
        pull = by_row[used] - by_row[used].mean()
        squares = np.bincount(group[used], pull**2)
        products = np.bincount(group[used], pull) ** 2 - squares  # Over the pairs in each group.
        shared = max(squares[sizes > 1].sum(), 1e-300)
        correlation = np.sum(products / np.maximum(sizes - 1, 1)) / shared
        seen = (_typical_size(sizes[group[used]], pull, scarce[used]) - 1) * correlation
        jackknife = (len(by_group) - 1) * by_group.var() / squares.sum()
        # The jackknife needs no model, but is noisy. It counts as far as there is a correlation.
        effect += seen + np.clip(seen / 2, 0, 1) * max(jackknife - 1 - seen, 0)
        effect += CAUTION / max(witnesses, 1) * max(seen - 1, 0)
    student = _t_over_z(holders - 1, level) ** 2
    return float(np.clip(effect * student - min(student - 1, REBATE), 1, HOPELESS))


def _typical_size(size: Array, pull: Floats, scarce: Flags) -> float:
    """The mean size of a row's group, where scarce rows count for as much as they pull."""
    kinds = [rows for rows in (scarce, ~scarce) if rows.any()]
    weights = [np.sum(pull[rows] ** 2) for rows in kinds]
    return float(np.average([size[rows].mean() for rows in kinds], weights=weights))


def _groups_with_rarer_outcome(values: Floats, group: Array) -> int:
    """For recall, the groups with a miss, or with a find if finds are rarer."""
    gap = values - values.mean()
    rarer = min(gap > 1e-14, gap < -1e-14, key=np.count_nonzero)
    return int(np.count_nonzero(np.bincount(group[rarer])))


def _t_over_z(freedom: int, level: float) -> float:
    """Student's t is never above this bound (Wallace, 1959), and within 1% from 6 degrees up."""
    z = max(z_score(level), 1e-6)
    return math.sqrt(freedom * math.expm1(min(z**2 / (freedom - 0.5), 100))) / z


class GroupedCounts:
    """Rows of a few kinds, such as tp, fp, fn and tn, in groups."""

    def __init__(self, kind: Array, kinds: int, group: Array, level: float) -> None:
        self.kind, self.group, self.level = kind, group, level
        size = kinds * (group.max() + 1)
        self.tables = np.bincount(kinds * group + kind, minlength=size).reshape(-1, kinds)
        self.totals = self.tables.sum(axis=0)
        self.without_each_group = self.totals - self.tables

    def effect(
        self, measure: Callable[[Array], Floats], used: list[int], scarce: list[int]
    ) -> float:
        one_fewer = np.maximum(self.totals - np.eye(len(self.totals)), 0)
        by_row, by_group = measure(one_fewer)[self.kind], measure(self.without_each_group)
        is_used, is_scarce = (
            np.isin(range(len(self.totals)), kinds)[self.kind] for kinds in (used, scarce)
        )
        return design_effect(by_row, by_group, self.group, is_used, is_scarce, self.level)


def ranking_without(
    truth: Flags, scores: Array, metric: str, group: Array
) -> tuple[Floats, Floats]:
    """Return a ranking measure without each row, and without each group."""
    cell, cells = ranking_cell_of_row(truth, scores)
    totals = np.bincount(cell, minlength=cells)
    (estimate,) = measure_of_cells(totals[None], metric)
    by_row = leave_one_out(truth, scores, metric)
    by_group = estimate + np.bincount(group, by_row - estimate)
    for heavy in np.argsort(np.bincount(group, np.abs(by_row - estimate)))[-EXACT_GROUPS:]:
        own = np.bincount(cell[group == heavy], minlength=cells)
        (by_group[heavy],) = measure_of_cells((totals - own)[None], metric)
    return by_row, by_group


def mean_without(values: Floats, group: Array) -> tuple[Floats, Floats]:
    """Return a mean without each row, and without each group."""
    with np.errstate(invalid="ignore", divide="ignore"):
        by_group = (values.sum() - np.bincount(group, values)) / (len(group) - np.bincount(group))
    return (values.sum() - values) / (len(values) - 1), by_group
