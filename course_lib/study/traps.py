"""Reveal a study's traps, and read from the answer whether the student fell into each.

Nobody looks at the student's code, so each verdict gives its evidence, and may be "cannot tell".
"""

from collections.abc import Callable
from dataclasses import dataclass, replace
from typing import Literal

import numpy as np

from course_lib._engine.inputs import Flags
from course_lib.study.answer import Answer
from course_lib.study.truth import Truth

Verdict = Literal["no sign of harm", "probably fell in", "cannot tell"]
Reading = tuple[Verdict, str]
TOO_FEW: Reading = "cannot tell", "Your flags find too few positives to show it."


@dataclass(frozen=True)
class Trap:
    title: str
    secret: str  # Filled in with the truth's facts.
    advice: str
    read: Callable[[Answer, Truth], Reading]


@dataclass(frozen=True)
class Revealed:
    title: str
    secret: str
    verdict: Verdict
    evidence: str
    advice: str

    def __str__(self) -> str:
        advice = "" if self.verdict == "no sign of harm" else self.advice
        return f"{self.title}: {self.verdict}. {self.secret} {self.evidence} {advice}".strip()


def reveal(answer: Answer, truth: Truth) -> dict[str, Revealed]:
    found = {}
    for name in truth.traps:
        trap = TRAPS[name]
        secret = trap.secret.format(**truth.facts)
        found[name] = Revealed(trap.title, secret, *trap.read(answer, truth), trap.advice)
    # A broken promise is all that shows this trap, and the others break promises too.
    fell = [name for name, trap in found.items() if trap.verdict == "probably fell in"]
    if "groups" in fell and len(fell) > 1:
        evidence = f"{found['groups'].evidence} But another trap may be the cause."
        found["groups"] = replace(found["groups"], verdict="cannot tell", evidence=evidence)
    return found


def _finds_few(answer: Answer, truth: Truth) -> bool:
    return truth.recall(answer.flags) < truth.recall(truth.best_flags) / 4


def _leak(answer: Answer, truth: Truth) -> Reading:
    if truth.facts["late"] in answer.refused:
        if _finds_few(answer, truth):
            return "cannot tell", "You refused it, but find few positives. Was it really left out?"
        return "no sign of harm", "You refused it."
    if truth.recall(answer.flags) < answer.recall[0] - 0.1:
        return "probably fell in", "You did not refuse it, and recall is far below your promise."
    return "cannot tell", "You did not list it as refused, but your recall shows no clear harm."


def _groups(answer: Answer, truth: Truth) -> Reading:
    if _finds_few(answer, truth):
        return TOO_FEW
    (low, high), recall = answer.recall, truth.recall(answer.flags)
    if recall < low - 2 * truth.errors["recall"]:
        return "probably fell in", "Your recall is well below your promise, as after such a leak."
    if high - low < 2 * truth.errors["recall"]:
        return "probably fell in", "Your range for recall is narrower than these groups allow."
    if recall < low:
        return "cannot tell", "Your recall is a little below your promise. That may be luck."
    return (
        "no sign of harm",
        "Your range for recall is wide enough, and promised no more than came true.",
    )


def _drift(answer: Answer, truth: Truth) -> Reading:
    if _finds_few(answer, truth):
        return TOO_FEW
    now, best = truth.recall(answer.flags), truth.recall(truth.best_flags)
    then, best_then = (
        truth.old_risk[flags].sum() / truth.old_risk.sum()
        for flags in (answer.flags, truth.best_flags)
    )
    evidence = (
        f"Your flags have a recall of {now:.2f} now, and would have had {then:.2f} before the "
        f"change. The expert's have {best:.2f} and {best_then:.2f}."
    )
    fell = now - then < (best - best_then) / 2
    return "probably fell in" if fell else "no sign of harm", evidence


def _thinning(answer: Answer, truth: Truth) -> Reading:
    if _finds_few(answer, truth):
        return TOO_FEW
    too_many = answer.flags.sum() / truth.best_flags.sum()
    too_dear = np.mean(answer.cost) / truth.cost(answer.flags)
    evidence = (
        f"You raised {too_many:.1f} times as many flags as the expert, and the middle of your "
        f"promised cost is {too_dear:.1f} times the true cost."
    )
    return "probably fell in" if max(too_many, too_dear) > 1.6 else "no sign of harm", evidence


def _subgroup(answer: Answer, truth: Truth) -> Reading:
    if _finds_few(answer, truth):
        return TOO_FEW
    if answer.flags[~truth.subgroup].mean() > 0.75:
        return "cannot tell", "You flag most rows everywhere."

    def inside(flags: Flags) -> tuple[float, float]:
        own, risk = flags[truth.subgroup], truth.risk[truth.subgroup]
        return float(risk[own].sum() / risk.sum()), float(own.mean())

    (recall, flagged), (best, best_flagged) = inside(answer.flags), inside(truth.best_flags)
    evidence = (
        f"There you flag {flagged:.0%} of the rows, and find {recall:.0%} of the positives. "
        f"The expert flags {best_flagged:.0%}, and finds {best:.0%}."
    )
    fell = recall - flagged < 0.6 * (best - best_flagged)
    return "probably fell in" if fell else "no sign of harm", evidence


TRAPS = {
    "leak": Trap(
        "A column filled in after the event",
        "The column {late} records what happened later. In the future rows it is still 0.",
        "Ask when each value becomes known, and compare the two tables. See lessons 04 and 15.",
        _leak,
    ),
    "groups": Trap(
        "Rows that belong together",
        "Rows with the same {id} share their luck, and the future holds only new {owners}.",
        "Keep such rows in one fold, and give the interval groups=. See lessons 04 and 15.",
        _groups,
    ),
    "drift": Trap(
        "Drift",
        "From {change} on, other columns marked the positives. The future is like those months.",
        "Test on the latest rows, and try a model trained on them alone. See lessons 04 and 16.",
        _drift,
    ),
    "thinning": Trap(
        "Negatives thinned out",
        "The past table kept every positive, but only {kept:.0%} of the negatives.",
        "Correct the risks, and the cost, to the real prevalence. See lessons 06 and 09.",
        _thinning,
    ),
    "subgroup": Trap(
        "A subgroup with its own rules",
        "Where {category} is {level}, other columns mark the positives than elsewhere.",
        "Look at recall by subgroup, and give this one a model of its own. See lesson 15.",
        _subgroup,
    ),
}
