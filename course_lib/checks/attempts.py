"""Run an answer on one case, and record what happened."""

import copy
import sys
import warnings
from collections.abc import Iterator
from contextlib import contextmanager
from dataclasses import dataclass
from types import FrameType
from typing import Any

from course_lib.checks.task import Answer, Case, Task
from course_lib.checks.values import same, settled

READY_MADE = {"course_lib", "sklearn", "imblearn", "scipy", "statsmodels"}


@dataclass(frozen=True)
class Attempt:
    result: Any = None
    facts: Any = None  # What is compared: the result itself, or what the task observes in it.
    error: BaseException | None = None
    borrowed: str = ""  # The ready-made library that the answer called, if that is not allowed.

    def matches(self, other: "Attempt", tolerance: float) -> bool:
        if self.error is not None or other.error is not None:
            return type(self.error) is type(other.error)
        return same(self.facts, other.facts, tolerance)


def attempt(task: Task, answer: Answer, case: Case) -> Attempt:
    arguments = copy.deepcopy(case)  # An answer may change its input.
    try:
        with warnings.catch_warnings(action="ignore"), _libraries_called(task) as libraries:
            result = settled(answer(*arguments))
    except (Exception, SystemExit) as error:
        return Attempt(error=error.with_traceback(None))
    # The answer may also be a library's function itself, handed straight to the check.
    if task.from_scratch:
        libraries |= {str(getattr(answer, "__module__", "")).partition(".")[0]} & READY_MADE
    return Attempt(result, facts_in(task, result, case), borrowed=min(libraries, default=""))


def facts_in(task: Task, result: Any, case: Case) -> Any:
    if task.observe is None:
        return result
    try:
        with warnings.catch_warnings(action="ignore"):
            return task.observe(result, *case)
    except Exception:  # The result does not have the form that the task asks for.
        return None


@contextmanager
def _libraries_called(task: Task) -> Iterator[set[str]]:
    """Watch the calls themselves, so that no import style or helper function hides one."""
    called: set[str] = set()

    def module(frame: FrameType | None) -> str:
        return str(frame.f_globals.get("__name__")) if frame else ""

    def watch(frame: FrameType, event: str, _: object) -> None:
        if event == "call" and not module(frame).startswith("course_lib.checks"):
            library, caller = (module(f).partition(".")[0] for f in (frame, frame.f_back))
            if library in READY_MADE and caller not in READY_MADE:
                called.add(library)

    previous = sys.getprofile()
    if task.from_scratch:
        sys.setprofile(watch)
    try:
        yield called
    finally:
        sys.setprofile(previous)
