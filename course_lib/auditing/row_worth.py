"""How many independent rows are some of the rows worth, when rows come in groups?"""

import numpy as np

from course_lib._engine.bounds import mean_effect
from course_lib._engine.inputs import Array, Flags


class RowWorth:
    """For the share of rows in which `outcome` is true."""

    def __init__(self, outcome: Flags, group: Array | None, level: float) -> None:
        self.outcome, self.group, self.level = outcome.astype(float), group, level
        effect, size = self._effect_and_size(np.arange(len(outcome)))
        self.correlation = min((effect - 1) / (size - 1), 1) if size > 1 else 0

    def of(self, rows: Array) -> float:
        """A few rows may hide by luck how alike a group's rows are, so all rows set a floor."""
        effect, size = self._effect_and_size(rows)
        return len(rows) / max(effect, 1 + (size - 1) * self.correlation)

    def counts(self, rows: Array) -> tuple[int, int]:
        """With the outcome and without it, in independent rows."""
        share, total = self.outcome[rows].sum() / max(len(rows), 1), self.of(rows)
        return round(share * total), round((1 - share) * total)

    def _effect_and_size(self, rows: Array) -> tuple[float, float]:
        """Return the design effect, and the size of the average row's group."""
        if self.group is None:
            return 1.0, 1.0
        sizes = np.bincount(self.group[rows])
        if sizes.max(initial=0) <= 1:
            return 1.0, 1.0
        renumbered = (np.cumsum(sizes > 0) - 1)[self.group[rows]]
        effect = mean_effect(self.outcome[rows], self.level, renumbered)
        return effect, float(np.sum(sizes**2) / len(rows))
