"""The calls that stand in a student's notebook."""

import os
from dataclasses import replace

from course_lib.checks.catalogue import find_task, question_text, tasks_of
from course_lib.checks.judging import Status, judge
from course_lib.checks.messages import explain
from course_lib.checks.quiz import read_quiz
from course_lib.checks.task import Answer

_latest: dict[str, Status] = {}

LABELS = {
    "right": "right",
    "not attempted": "not attempted yet",
    "raised": "raised an error",
    "wrong": "wrong so far",
    "borrowed": "calls a library",
}


def ask(question_id: str, *results: object) -> object:
    """Show a lesson's question. `results` (figures, tables or text) appear only after a guess."""
    return replace(read_quiz(question_id, question_text(question_id)), results=results)


def check(task_id: str, answer: Answer) -> None:
    """Try the function `answer` on several inputs, and print how it did."""
    task = find_task(task_id)
    if not callable(answer):
        raise ValueError(
            f"answer is of type {type(answer).__name__}. Give check the function itself, without "
            "calling it. If you reused its name for something else, run its cell again."
        )
    verdict = judge(task, answer)
    _latest[task.id] = verdict.status
    print(explain(task, verdict))
    # nbgrader gives a cell its points unless it raises. Elsewhere Run All must reach the end.
    if verdict.status != "right" and "NBGRADER_EXECUTION" in os.environ:
        raise AssertionError(f"{task.id}: {LABELS[verdict.status]}")


def progress(lesson: str) -> None:
    """Print the latest result of each check in an exercise set, such as "05"."""
    tasks = tasks_of(str(lesson).zfill(2))
    right = [task for task in tasks if _latest.get(task.id) == "right"]
    width = max(len(task.id) for task in tasks)
    for task in tasks:
        label = LABELS[_latest[task.id]] if task.id in _latest else "not checked yet"
        print(f"[{'x' if task in right else ' '}] {task.id:<{width}}  {label}")
    earned, possible = sum(task.points for task in right), sum(task.points for task in tasks)
    print(f"{len(right)} of {len(tasks)} code tasks right: {earned} of {possible} points.")
