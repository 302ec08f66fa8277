"""See whether an answer calls a ready-made library, however it was imported."""

import dis
import sys
from collections.abc import Iterator
from functools import lru_cache
from types import CodeType, FrameType, ModuleType
from typing import Any

import numpy as np

READY_MADE = {"course_lib", "sklearn", "imblearn", "scipy", "statsmodels", "pandas"}
NOT_THE_STUDENTS = {"numpy", *sys.stdlib_module_names}


class Watch:
    """Watches the calls themselves, so that no import style or helper function hides one."""

    def __init__(self, answer: Any) -> None:
        self.answer = answer
        self.called: list[str] = []
        self.named: list[str] = []  # The libraries that the student's own code refers to.
        self.inside: FrameType | None = None  # What a library calls is not the student's doing.
        self.read: set[CodeType] = set()

    @property
    def borrowed(self) -> str:
        # One library's function may begin in another's decorator. Name the student's choice.
        known = [library for library in self.called if library in self.named]
        return [*known, *self.named, *self.called][0] if self.called else ""

    def __enter__(self) -> None:
        self._note(self.answer, is_called=True)  # It may be a library's function itself.
        self.previous = sys.getprofile()
        sys.setprofile(self._event)

    def __exit__(self, *_: object) -> None:
        sys.setprofile(self.previous)

    def _event(self, frame: FrameType, event: str, _: object) -> None:
        if self.inside is not None:
            if event == "return" and frame is self.inside:
                self.inside = None
        elif event in ("call", "return"):
            module = str(frame.f_globals.get("__name__"))
            library = module.partition(".")[0]
            if library in NOT_THE_STUDENTS or module.startswith("course_lib.checks"):
                return
            if library in READY_MADE:
                self.inside = frame
                self.called += [library] * (frame.f_code.co_name != "<module>")
            elif event == "return" and frame.f_code not in self.read:
                self.read.add(frame.f_code)
                for value in _referred_to(frame):
                    # Python reports no call of a ufunc, so referring to one counts as calling it.
                    self._note(value, is_called=isinstance(value, np.ufunc))

    def _note(self, value: Any, *, is_called: bool) -> None:
        if isinstance(value, np.ufunc):
            special = sys.modules.get("scipy.special")
            owner = "scipy" if getattr(special, value.__name__, None) is value else ""
        else:
            owner = getattr(value, "__name__" if type(value) is ModuleType else "__module__", "")
        if (library := str(owner).partition(".")[0]) in READY_MADE:
            self.named.append(library)
            self.called += [library] * is_called


def _referred_to(frame: FrameType) -> Iterator[Any]:
    names = {**frame.f_globals, **frame.f_locals}
    for name, *attributes in _dotted_names(frame.f_code):
        yield (value := names.get(name))
        for attribute in attributes:
            yield (value := vars(value).get(attribute) if isinstance(value, ModuleType) else None)


@lru_cache(maxsize=256)
def _dotted_names(code: CodeType) -> list[list[str]]:
    found: list[list[str]] = [[""]]
    for step in dis.get_instructions(code):
        if step.opname in ("LOAD_ATTR", "LOAD_METHOD"):
            found[-1].append(step.argval)
        elif any(kind in step.opname for kind in ("LOAD_GLOBAL", "LOAD_FAST", "LOAD_DEREF")):
            found += [[name] for name in np.ravel(step.argval).tolist()]  # It may load two.
    return found
