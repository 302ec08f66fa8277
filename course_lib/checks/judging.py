"""Judge an answer on a list of cases, and name its mistake if the task knows it."""

import pickle
from collections.abc import Hashable
from contextlib import suppress
from dataclasses import dataclass, replace
from functools import lru_cache
from typing import Literal

from course_lib.checks.attempts import Attempt, attempt
from course_lib.checks.task import Answer, Case, Mistake, Task

VISIBLE_DRAWS = 12

Status = Literal["right", "not attempted", "raised", "wrong", "borrowed"]


@dataclass(frozen=True)
class Trial:
    case: Case
    got: Attempt
    expected: Attempt
    passed: bool


@dataclass(frozen=True)
class Verdict:
    status: Status
    trials: list[Trial]  # The task's examples, then the drawn cases.
    telling: Trial | None = None  # The one to show to the student.
    mistake: Mistake | None = None


def judge(task: Task, answer: Answer, drawn: list[Case] | None = None) -> Verdict:
    """Try the task's examples and `drawn`, which defaults to the cases that every student sees."""
    drawn = task.drawn(VISIBLE_DRAWS, seed=0) if drawn is None else drawn
    trials = []
    for case in [*task.examples, *drawn]:
        got, expected = attempt(task, answer, case), _expected(task, task.answer, case)
        if expected.error is not None:
            fault = f"The check for {task.id} is at fault: {expected.error!r}"
            if isinstance(expected.error, NameError):
                fault += ". If another cell makes that name, start it with `# %% shared`."
            raise RuntimeError(fault) from expected.error
        trials.append(Trial(case, got, expected, got.matches(expected, task.tolerance)))

    failed = [trial for trial in trials if not trial.passed]
    if all(isinstance(trial.got.error, NotImplementedError) for trial in trials):
        return Verdict("not attempted", trials)
    if borrowing := [trial for trial in trials if trial.got.borrowed]:
        return Verdict("borrowed", trials, borrowing[0])
    if not failed:
        return Verdict("right", trials)
    mistake, telling = _recognise(task, trials) or (None, failed[0])
    return Verdict("wrong" if telling.got.error is None else "raised", trials, telling, mistake)


def _expected(task: Task, answer: Answer, case: Case) -> Attempt:
    """Run one of the task's own answers. Every check asks about the same cases, so remember."""
    return _remembered(task, answer, pickle.dumps(case))


@lru_cache(maxsize=2048)
def _remembered(task: Task, answer: Answer, case: bytes) -> Attempt:
    own = attempt(replace(task, from_scratch=False), answer, pickle.loads(case))
    if task.any_order and own.error is None:  # A set matches the same items in any order.
        with suppress(TypeError):  # A mistake may return no list at all.
            items = {item if isinstance(item, Hashable) else tuple(item) for item in own.result}
            return replace(own, result=items, facts=items)
    return own


def _recognise(task: Task, trials: list[Trial]) -> tuple[Mistake, Trial] | None:
    """A mistake must give the student's result on every ordinary case. Edge cases may differ."""
    best, most = None, 0
    for mistake in task.mistakes:
        alike = [
            trial.got.matches(_expected(task, mistake.answer, trial.case), task.tolerance)
            for trial in trials
        ]
        explained = [t for t, same in zip(trials, alike, strict=True) if same and not t.passed]
        if explained and all(alike[len(task.examples) :]) and sum(alike) > most:
            best, most = (mistake, explained[0]), sum(alike)
    return best
