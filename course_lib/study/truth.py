"""What is true of a study's future rows. A class's truths are stored, and never drawn again."""

import json
from dataclasses import dataclass
from pathlib import Path
from typing import Any, BinaryIO

import numpy as np

from course_lib._engine.inputs import Flags, Floats


@dataclass(frozen=True, eq=False)
class Truth:
    code: str
    miss: float
    false_alarm: float
    risk: Floats
    old_risk: Floats  # What the risks would have been before the change.
    subgroup: Flags
    best_flags: Flags  # The expert's.
    simplest_cost: float
    errors: dict[str, float]  # How closely the past can foretell recall and cost: standard errors.
    traps: list[str]
    facts: dict[str, Any]  # The names and numbers that the feedback quotes.

    def recall(self, flags: Flags) -> float:
        """An expected value, like the cost: no future label is ever drawn."""
        return float(self.risk[flags].sum() / self.risk.sum())

    def cost(self, flags: Flags) -> float:
        each = np.where(flags, (1 - self.risk) * self.false_alarm, self.risk * self.miss)
        return float(each.mean())

    def write(self, file: BinaryIO) -> None:
        arrays: dict[str, Any] = {k: v for k, v in vars(self).items() if isinstance(v, np.ndarray)}
        rest = {name: value for name, value in vars(self).items() if name not in arrays}
        np.savez(file, rest=json.dumps(rest), **arrays)


def read_truth(path: Path) -> Truth:
    with np.load(path) as stored:
        arrays = dict(stored)
    return Truth(**json.loads(str(arrays.pop("rest"))), **arrays)
