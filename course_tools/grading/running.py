"""Mark a notebook's code tasks: as it stands and, where that falls short, with repairs."""

import re
import threading
from dataclasses import replace

from course_tools.grading.demonstrations import without_unused
from course_tools.grading.examiner import Examiner
from course_tools.grading.exercise_set import ExerciseSet, Question
from course_tools.grading.outcomes import FOR_THE_MARKER, Outcome, Problem, Run, Sitting
from course_tools.grading.process import NoWorker
from course_tools.grading.repairs import mend_cells, with_lost_cells
from course_tools.grading.sandbox import Sandbox
from course_tools.grading.uploads import Upload

LONGEST_FEEDBACK = 5_000
# Errors that a cell which was lost, moved or left out can cause.
MISSING_PIECE = {"NameError", "AttributeError", "FileNotFoundError"}
# Errors that the student's own computer may not have given.
OUTSIDE = {"ImportError", "ModuleNotFoundError", "FileNotFoundError", "PermissionError"}
OUTSIDE |= {"OSError", "URLError", "ConnectionError", "EOFError"}


def run_notebook(
    upload: Upload, exercises: ExerciseSet, seed: int, sandbox: Sandbox, cancelled: threading.Event
) -> Run:
    examiner = Examiner(upload, exercises, seed, sandbox, cancelled)
    typed = [cell.source for cell in upload.cells if cell.kind == "code" and cell.source.strip()]
    cells, mends = mend_cells(upload.cells, exercises)
    try:
        plain = examiner.sit(without_unused(typed, exercises), exercises.tasks, mended=False)
        short = [task for task in exercises.tasks if plain.best(task).points < task.points]
        errors = {plain.best(task).error for task in short}
        sittings = [plain]
        if short and (mends or plain.problems or errors & MISSING_PIECE):
            sittings.append(examiner.sit(with_lost_cells(cells, exercises), short, mended=True))
    except NoWorker as error:
        outcomes = {task.id: FOR_THE_MARKER for task in exercises.tasks}
        return Run(outcomes, failure=f"Python would not start for this notebook: {error}")

    run = Run(repairs=[f"Carried on after {problem}" for problem in plain.problems])
    for task in exercises.tasks:
        best = max((sitting.best(task) for sitting in sittings), key=lambda found: found.rank)
        if best.points < task.points:
            best = _explained(best, task, sittings[-1].problems)
        run.outcomes[task.id] = best
        if best.mistake:
            run.mistakes[task.id] = best.mistake
        run.doubts += [f"{task.id}: {doubt}" for doubt in _doubts(task, best, plain, upload)]
    return run


def _explained(outcome: Outcome, task: Question, problems: list[Problem]) -> Outcome:
    """Add the failed cells that may be why an answer fell short."""
    own = [p for p in problems if re.search(rf"\b{task.function}\b", p.source)]
    own = [p for p in own if p.error != "NotImplementedError"]
    related = problems if outcome.error in MISSING_PIECE or (own and not outcome.code) else own
    if written := [p.source for p in own if f"def {task.function}" in p.source]:
        code = outcome.code if outcome.code and not outcome.blank else "\n\n".join(written)
        failed = f"ERROR. The function {task.function} could not be made."
        feedback = failed if outcome.blank else outcome.feedback
        outcome = replace(outcome, code=code, feedback=feedback, blank=False)
    feedback = "\n".join([outcome.feedback, *(f"Before that, {p}" for p in related)])
    return replace(outcome, feedback=feedback[:LONGEST_FEEDBACK])


def _doubts(task: Question, best: Outcome, plain: Sitting, upload: Upload) -> list[str]:
    doubts = [best.doubt] if best.doubt else []
    checked = plain.checked.get(task.id)
    if best.points > (checked.points if checked else 0):
        was = f"Its last check gives {checked.points:g}" if checked else "No check of it ran"
        doubts.append(f"{was}. It has {best.points:g} of {task.points:g}, from {best.source}.")
    if best.points < task.points and not best.crashed:
        if any(cell.said_right and task.id in cell.source for cell in upload.cells):
            doubts.append(f"The saved output says RIGHT, but the mark is {best.points:g}.")
        outside = [str(p) for p in plain.problems if p.error in OUTSIDE or not p.error]
        outside += [f"it raised {best.error}."] * (best.error in OUTSIDE)
        if outside and (best.error or not best.code):
            doubts.append(f"It may work on the student's computer. Here, {outside[0]}")
        elif name := _lost_name(best, upload):
            doubts.append(f"It lacks the name {name}, which the notebook does define somewhere.")
        elif best.blank and not best.code:
            doubts.append(f"It has 0: no function {task.function} was found, not even the stub.")
    return doubts


def _lost_name(outcome: Outcome, upload: Upload) -> str:
    """The student's kernel may have had it, from a cell that is now text or that deletes it."""
    if not (missing := re.search(r"name\s+'(\w+)'\s+is\s+not\s+defined", outcome.feedback)):
        return ""
    binding = re.compile(rf"^(def |class |(import|from) .*\b)?{missing[1]} *([=(:,]|$)", re.M)
    found = outcome.error == "NameError" and any(binding.search(c.source) for c in upload.cells)
    return missing[1] if found else ""
