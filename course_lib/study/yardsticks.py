"""What a simple rule and an honest expert achieve in a study. The marks lie between the two."""

import numpy as np
from numpy.typing import NDArray

from course_lib._engine.inputs import Flags, Floats
from course_lib.models import LogisticClassifier
from course_lib.study.world import Rows, World


def simplest_cost(future: Rows, risk: Floats, miss: float, false_alarm: float) -> float:
    """The cheapest of flagging nobody, everybody, or by a rule on one column."""
    saving = risk * miss - (1 - risk) * false_alarm
    savings = [0.0, saving.sum()]
    for column in future.scaled.T:
        below = np.cumsum(np.bincount(np.unique(column, return_inverse=True)[1], saving))
        savings += [below.max(), saving.sum() - below.min()]
    savings += [np.bincount(column, saving).clip(0).sum() for column in future.levels.T]
    return float(risk.mean() * miss - max(savings) / len(risk))


def reachable_flags(
    world: World, past: Rows, y: Flags, future: Rows, miss: float, false_alarm: float
) -> tuple[Flags, Flags]:
    """Flag the past and the future as an expert would.

    The expert knows the traps and each column's scale, but must learn the weights from the past.
    """

    def columns(rows: Rows) -> Floats:
        inside = world.in_subgroup(rows)[:, None]
        parts = [rows.scaled * ~inside, rows.scaled * inside]
        for column, effects in zip(rows.levels.T, world.level_effects, strict=True):
            parts.append(column[:, None] == np.arange(1, len(effects)))
        return np.hstack(parts)

    X, current = columns(past), world.is_current(past)
    varied = X.any(axis=0)
    model = LogisticClassifier().fit(X[current][:, varied], y[current])
    threshold = false_alarm / (false_alarm + miss * world.kept_negatives)
    old, new = (model.predict_proba(x[:, varied])[:, 1] >= threshold for x in (X, columns(future)))
    return old, new


def standard_errors(
    owner: NDArray[np.int64],
    risk: Floats,
    flags: Flags,
    miss: float,
    false_alarm: float,
    kept_negatives: float = 1,
) -> Floats:
    """How far luck moves the recall and the cost of these rows. `risk` may be their labels."""

    def of_ratio(top: Floats, bottom: Floats) -> float:
        moves = np.bincount(owner, top - top.sum() / bottom.sum() * bottom)
        return float(np.linalg.norm(moves) / bottom.sum())

    negatives = (1 - risk) / kept_negatives
    cost = np.where(flags, false_alarm * negatives, miss * risk)
    return np.array([of_ratio(risk * flags, risk), of_ratio(cost, risk + negatives)])
