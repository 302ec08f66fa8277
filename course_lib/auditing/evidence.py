"""Every number in an audit, computed once."""

from dataclasses import dataclass

import numpy as np
from numpy.typing import ArrayLike

from course_lib._engine.inputs import in_range
from course_lib.auditing.reading import Kind, read
from course_lib.calibration import Reliability, brier_score, reliability
from course_lib.curves import Sweep, threshold_sweep
from course_lib.intervals import RANKING, Interval, compare, interval
from course_lib.metrics import MEASURES, Confusion


@dataclass(frozen=True, kw_only=True)
class Evidence:
    kind: Kind
    label: object
    threshold: float
    threshold_given: bool
    level: float
    costs: dict[str, float] | None
    sweep: Sweep
    counts: Confusion
    measures: dict[str, Interval]
    accuracy_gain: Interval  # Over the always-zero rule, on the same rows.
    bins: Reliability | None
    brier: float | None

    @property
    def positives(self) -> int:
        return self.counts.tp + self.counts.fn

    @property
    def negatives(self) -> int:
        return self.counts.fp + self.counts.tn

    @property
    def rows(self) -> int:
        return self.positives + self.negatives

    @property
    def flagged(self) -> int:
        return self.counts.tp + self.counts.fp

    @property
    def always_zero(self) -> Confusion:
        return Confusion(tp=0, fp=0, fn=self.positives, tn=self.negatives)

    @property
    def always_one(self) -> Confusion:
        return Confusion(tp=self.positives, fp=self.negatives, fn=0, tn=0)


def gather(
    y_true: ArrayLike,
    scores: ArrayLike,
    threshold: float | None,
    positive: object,
    miss: float | None,
    false_alarm: float | None,
    level: float,
) -> Evidence:
    level, costs = in_range(level, "level", 0, 1, ends=False), _costs(miss, false_alarm)
    truth, values, kind, used = read(y_true, scores, threshold, positive)
    sweep = threshold_sweep(truth, values)
    with np.errstate(over="ignore"):  # Too large for the scores' dtype acts as infinity.
        flags = values >= used
    measures = {name: interval(truth, flags, name, level=level) for name in MEASURES}
    if kind != "predictions":
        measures |= {name: interval(truth, values, name, level=level) for name in RANKING}
    # With few positives, ten bins would show nothing but noise.
    bins = int(np.clip(min(sweep.tp[-1], sweep.fp[-1]) // 8, 3, 10))
    return Evidence(
        kind=kind,
        label=1 if positive is None else positive,
        threshold=float(used),
        threshold_given=threshold is not None,
        level=level,
        costs=costs,
        sweep=sweep,
        counts=sweep.at(used),
        measures=measures,
        accuracy_gain=compare(truth, flags, np.zeros_like(flags), "accuracy", level=level),
        bins=reliability(truth, values, bins=bins) if kind == "probabilities" else None,
        brier=brier_score(truth, values) if kind == "probabilities" else None,
    )


def _costs(miss: float | None, false_alarm: float | None) -> dict[str, float] | None:
    if miss is None and false_alarm is None:
        return None
    if miss is None or false_alarm is None:
        raise ValueError("Only one of miss and false_alarm was given. Give both costs, or neither.")
    costs = {
        "miss": in_range(miss, "miss", 0),
        "false_alarm": in_range(false_alarm, "false_alarm", 0),
    }
    if not any(costs.values()):
        raise ValueError("miss and false_alarm are both 0. Give at least one of them a cost.")
    return costs
