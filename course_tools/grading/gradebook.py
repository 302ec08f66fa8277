"""nbgrader's gradebook, which holds every mark and comment."""

import os
import sysconfig
import warnings
from collections import defaultdict
from dataclasses import dataclass
from pathlib import Path
from typing import Any

from nbgrader.api import BaseCell, Comment, Grade, Gradebook, SubmittedAssignment, SubmittedNotebook
from nbgrader.preprocessors import SaveAutoGrades, SaveCells
from nbgrader.utils import setenv
from sqlalchemy import URL

from course_lib.checks.catalogue import tasks_of
from course_tools.errors import CourseError
from course_tools.grading.exercise_set import ExerciseSet
from course_tools.grading.folder import Folder, Record
from course_tools.grading.rebuilding import released_notebook
from course_tools.material import write_notebook


@dataclass(frozen=True)
class Entry:
    """One student's mark for one question."""

    automatic: float | None
    manual: float | None
    points: float
    flagged: bool  # Formgrader shows it as waiting for the marker.


def prepare_gradebook(folder: Folder, exercises: ExerciseSet) -> None:
    checked = {task.id: task.points for task in tasks_of(exercises.lesson)}
    if checked != {task.id: task.points for task in exercises.tasks}:
        raise CourseError(
            f"Exercise set {exercises.lesson} and its checks differ in their tasks or points. "
            "Make them agree, and run `course build`."
        )
    # nbgrader builds each submission before it adds it, and SQLAlchemy remarks on that.
    warnings.filterwarnings("ignore", r"Object of type <\w+> not in session", module="nbgrader")
    path = folder.path / "gradebook.db"
    if not path.exists():
        partial = path.with_name(".gradebook.partial")
        partial.unlink(missing_ok=True)
        # nbgrader calls the program alembic, which an environment that is not activated hides.
        programs = [sysconfig.get_path("scripts"), *os.get_exec_path()]
        with setenv(PATH=os.pathsep.join(programs)):
            Gradebook(_url(partial)).close()
        partial.replace(path)
    with _open(folder) as book:
        book.update_or_create_assignment(exercises.name)
    # Formgrader lists only the assignments that have a folder here.
    (folder.path / "source" / exercises.name).mkdir(parents=True, exist_ok=True)
    try:
        SaveCells().preprocess(released_notebook(exercises), _resources(folder, exercises))
    except RuntimeError:
        raise CourseError(
            f"Exercise set {exercises.lesson} has gained or lost tasks since {folder.path} was "
            "graded. The marks there are kept. Name a new folder for --out."
        ) from None


def notebook_path(folder: Folder, exercises: ExerciseSet, key: str) -> Path:
    return folder.path / "autograded" / key / exercises.name / f"{exercises.name}.ipynb"


def save_marks(
    folder: Folder, exercises: ExerciseSet, key: str, notebook: Any, old: Record, new: Record
) -> list[str]:
    """Score a rebuilt notebook. Return the questions whose manual mark is for an older answer."""
    write_notebook(notebook, notebook_path(folder, exercises, key))
    with _open(folder) as book:
        book.update_or_create_student(key)
        (submitted,) = book.update_or_create_submission(exercises.name, key).notebooks
        outdated = [
            grade.name
            for grade in submitted.grades
            if grade.manual_score is not None
            and (
                old.answers.get(grade.name, new.answers[grade.name]) != new.answers[grade.name]
                or (grade.needs_manual_grade and grade.name in old.changed_since_marked)
            )
        ]
        book.db.commit()  # Ends the read, so that what follows sees the new scores.
        SaveAutoGrades().preprocess(notebook, _resources(folder, exercises, key))
        # nbgrader has just flagged every manual mark for review, changed or not.
        for grade in submitted.grades:
            if grade.name in new.crashed:
                grade.auto_score = None
            unmarked = grade.auto_score is None and grade.manual_score is None
            grade.needs_manual_grade = unmarked or grade.name in outdated
        book.db.commit()
    return sorted(outdated)


def read_marks(folder: Folder) -> dict[str, dict[str, Entry]]:
    columns = Grade.auto_score, Grade.manual_score, Grade.score, Grade.needs_manual_grade
    marks: dict[str, dict[str, Entry]] = defaultdict(dict)
    for key, question, *values in _by_student_and_cell(folder, Grade, columns):
        marks[key][question] = Entry(*values)
    return marks


def read_comments(folder: Folder) -> dict[tuple[str, str], str]:
    rows = _by_student_and_cell(folder, Comment, (Comment.manual_comment,))
    return {(key, cell): comment for key, cell, comment in rows if comment}


def _by_student_and_cell(folder: Folder, table: Any, columns: tuple[Any, ...]) -> list[Any]:
    """One query for the class. nbgrader's own look-ups each scan every grade."""
    with _open(folder) as book:
        return list(
            book.db.query(SubmittedAssignment.student_id, BaseCell.name, *columns)
            .select_from(table)
            .join(BaseCell, BaseCell.id == table.cell_id)
            .join(SubmittedNotebook, SubmittedNotebook.id == table.notebook_id)
            .join(SubmittedAssignment, SubmittedAssignment.id == SubmittedNotebook.assignment_id)
        )


def _open(folder: Folder) -> Any:
    return Gradebook(_url(folder.path / "gradebook.db"))


def _url(path: Path) -> URL:
    """In a URL given as text, a ? or % in the path would be misread."""
    return URL.create("sqlite", database=str(path.resolve()), query={"timeout": "60"})


def _resources(folder: Folder, exercises: ExerciseSet, key: str = "") -> dict[str, Any]:
    names = {"notebook": exercises.name, "assignment": exercises.name, "student": key}
    return {"nbgrader": names | {"db_url": _url(folder.path / "gradebook.db")}}
