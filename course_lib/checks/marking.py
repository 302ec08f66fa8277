"""Give an answer its points, on hidden cases."""

import contextlib
import io
import zlib
from dataclasses import dataclass
from typing import Any

from course_lib.checks.attempts import facts_in
from course_lib.checks.catalogue import find_task
from course_lib.checks.judging import VISIBLE_DRAWS, Trial, judge
from course_lib.checks.messages import explain, wrapped
from course_lib.checks.task import Answer, Task
from course_lib.checks.values import same

HIDDEN_DRAWS = 24


@dataclass(frozen=True)
class Mark:
    points: float
    feedback: str  # Never holds a hidden case.
    mistake: str  # The name of the recognised mistake, or "".

    def _repr_mimebundle_(self, **_: Any) -> dict[str, Any]:
        """As a cell's value, the plain text is what nbgrader reads as partial credit."""
        details = {"feedback": self.feedback, "mistake": self.mistake}
        return {"text/plain": str(self.points), "application/json": details}


def mark_by_id(task_id: str, answer: Answer, seed: int) -> Mark:
    """What `course grade` runs in place of a check cell."""
    return mark(find_task(task_id), answer, seed)


def mark(task: Task, answer: Answer, seed: int) -> Mark:
    """The hidden cases set the credit; failing the task's examples takes up to half of it away."""
    seen = [*task.examples, *task.drawn(VISIBLE_DRAWS, seed=0)]
    drawn = task.drawn(HIDDEN_DRAWS, [seed, zlib.crc32(task.id.encode())])
    drawn = [case for case in drawn if not any(same(case, old, tolerance=0) for old in seen)]
    with contextlib.redirect_stdout(io.StringIO()), contextlib.redirect_stderr(io.StringIO()):
        visible = judge(task, answer)
        # Worded now: a result that the answer keeps and reuses could later hold hidden cases.
        feedback, mistake = explain(task, visible), visible.mistake
        hidden = judge(task, answer, drawn)
    if hidden.status == "borrowed":
        feedback = explain(task, hidden)  # This message quotes no case.
    if {visible.status, hidden.status} & {"not attempted", "borrowed"}:
        return Mark(0.0, feedback, "")

    examples, draws = hidden.trials[: len(task.examples)], hidden.trials[len(task.examples) :]
    passed = sum(trial.passed for trial in draws)
    free = min(_passed_by_a_constant(task, draws), len(draws) - 1)
    credit = max(0, passed - free) / (len(draws) - free)
    if examples:
        credit *= (1 + sum(trial.passed for trial in examples) / len(examples)) / 2
    if visible.status == "right" and hidden.status != "right":
        mistake = hidden.mistake
        feedback = wrapped(
            f"WRONG. Your answer passed the cases in the notebook, but only {passed} of "
            f"{len(draws)} new ones. {mistake.hint if mistake else ''}"
        )
    return Mark(round(task.points * credit, 2), feedback, mistake.name if mistake else "")


def _passed_by_a_constant(task: Task, trials: list[Trial]) -> int:
    """The always-zero lesson, applied to marking: credit starts above the best fixed answer."""
    return max(
        sum(
            same(facts_in(task, fixed.expected.result, t.case), t.expected.facts, task.tolerance)
            for t in trials
        )
        for fixed in trials
    )
