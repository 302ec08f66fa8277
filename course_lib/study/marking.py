"""Mark an answer against the truth. docs/project.md gives the same rules in words."""

from dataclasses import dataclass

import numpy as np

from course_lib.study.answer import Answer
from course_lib.study.truth import Truth

POINTS = {"decision": 6, "recall": 4, "cost": 6}
TITLES = {"decision": "The decision", "recall": "The promised recall", "cost": "The promised cost"}
LEVEL = 0.8  # The best range is one that holds the truth this often.
PENALTY = round(2 / (1 - LEVEL))  # This makes the interval score proper for that level.
FULL_WIDTH = 6  # Standard errors, which count the luck of the usable past and of the future rows.
NO_MARKS_AT = 3  # Times the full width.
LEAST_WORTH = 0.25  # Of the promises' points, when the decision earns nothing.
FULL_WORTH_AT = 0.75  # Of the decision's points.


@dataclass(frozen=True)
class Part:
    points: float
    reasons: str


def mark(answer: Answer, truth: Truth) -> dict[str, Part]:
    cost, best = truth.cost(answer.flags), truth.cost(truth.best_flags)
    nobody, everybody = (truth.cost(np.full(len(truth.risk), flag)) for flag in (False, True))
    share = _between(cost, none=truth.simplest_cost, full=best)
    decision = Part(
        round(POINTS["decision"] * share, 2),
        f"Your flags cost {cost:.4g} for each future row. Flagging nobody costs {nobody:.4g}, and "
        f"everybody {everybody:.4g}. The best simple rule, which may use one column, costs "
        f"{truth.simplest_cost:.4g}, and earns nothing. An expert with your data reaches "
        f"{best:.4g}, and earns all the points. You came {share:.0%} of the way.",
    )
    # Flagging nobody makes a promise easy to keep. The ranges themselves do not enter this factor.
    worth = float(np.interp(share, [0, FULL_WORTH_AT], [LEAST_WORTH, 1]))
    return {
        "decision": decision,
        "recall": _promise("recall", answer.recall, truth.recall(answer.flags), truth, worth),
        "cost": _promise("cost", answer.cost, cost, truth, worth),
    }


def interval_score(low: float, high: float, value: float) -> float:
    """Lower is better (Gneiting and Raftery, 2007)."""
    return high - low + PENALTY * max(low - value, value - high, 0)


def _promise(
    name: str, promised: tuple[float, float], value: float, truth: Truth, worth: float
) -> Part:
    (low, high), score = promised, interval_score(*promised, value)
    full = FULL_WIDTH * truth.errors[name]
    share = _between(score, none=NO_MARKS_AT * full, full=full)
    outside = max(low - value, value - high)
    reasons = f"You promised {low:.4g} to {high:.4g}, and the true {name} is {value:.4g}. "
    if outside > 0:
        reasons += (
            f"That is {outside:.3g} outside. Your score is the width, {high - low:.3g}, "
            f"plus {PENALTY} times that distance: {score:.3g}. "
        )
    else:
        reasons += f"That is inside, so your score is the width, {score:.3g}. "
    reasons += (
        f"In your study, {full:.3g} or less earns all the points, and "
        f"{NO_MARKS_AT * full:.3g} or more earns none. You earn {share:.0%}."
    )
    if worth < 1 and share > 0:
        reasons += (
            f" As the decision earned under {FULL_WORTH_AT:.0%}, only {worth:.0%} of that counts."
        )
    return Part(round(POINTS[name] * share * worth, 2), reasons)


def _between(value: float, *, none: float, full: float) -> float:
    return float(np.clip((none - value) / (none - full), 0, 1))
