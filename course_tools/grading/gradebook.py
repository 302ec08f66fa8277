"""nbgrader's gradebook, which holds every mark and comment."""

import sqlite3
import warnings
from collections import defaultdict
from contextlib import closing
from dataclasses import dataclass
from pathlib import Path
from typing import Any

from nbgrader.api import (
    BaseCell,
    Comment,
    Grade,
    Gradebook,
    SubmittedAssignment,
    SubmittedNotebook,
    new_uuid,
)
from nbgrader.dbutil import ALEMBIC_DIR
from nbgrader.preprocessors import SaveCells
from nbgrader.utils import compute_checksum, determine_grade
from sqlalchemy import URL

from course_tools.errors import CourseError
from course_tools.grading.exercise_set import ExerciseSet
from course_tools.grading.folder import Folder, Record
from course_tools.grading.rebuilding import released_notebook
from course_tools.material import write_notebook

# nbgrader keeps these in its classes, and not in the database.
DEFAULTS = {"submitted_notebook": {"flagged": False}, "grade": {"needs_manual_grade": True}}


@dataclass(frozen=True)
class Entry:
    """One student's mark for one question."""

    automatic: float | None
    manual: float | None
    points: float
    extra: float | None  # Extra credit, which `points` includes.
    flagged: bool  # Formgrader shows it as waiting for the marker.


def prepare_gradebook(folder: Folder, exercises: ExerciseSet) -> None:
    checked = {task.id: task.points for task in exercises.checks}
    if not exercises.is_project and checked != {task.id: task.points for task in exercises.tasks}:
        raise CourseError(
            f"Exercise set {exercises.lesson} and its checks differ in their tasks or points. "
            "Make them agree, and run `course build`."
        )
    # nbgrader builds each submission before it adds it, and SQLAlchemy remarks on that.
    warnings.filterwarnings("ignore", r"Object of type <\w+> not in session", module="nbgrader")
    path = folder.path / "gradebook.db"
    if not path.exists():
        _create(path)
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


def _create(path: Path) -> None:
    """Left to itself, nbgrader asks the program alembic for the version, which takes seconds."""
    from alembic.script import ScriptDirectory

    partial = path.with_name(".gradebook.partial")
    partial.unlink(missing_ok=True)
    with closing(sqlite3.connect(partial)) as db, db:
        db.execute("CREATE TABLE alembic_version (version_num VARCHAR(32) NOT NULL)")
        version = ScriptDirectory(ALEMBIC_DIR).get_current_head()
        db.execute("INSERT INTO alembic_version VALUES (?)", [version])
    Gradebook(_url(partial)).close()
    partial.replace(path)


def notebook_path(folder: Folder, exercises: ExerciseSet, key: str) -> Path:
    return folder.path / "autograded" / key / exercises.name / f"{exercises.name}.ipynb"


def save_marks(
    folder: Folder, exercises: ExerciseSet, key: str, notebook: Any, old: Record, new: Record
) -> list[str]:
    """Score a rebuilt notebook. Return the questions whose manual mark is for an older answer.

    Comments on an older answer are noted in `new`. The rows are those of nbgrader's
    SaveAutoGrades, which scans every grade of the class for each one.
    """
    write_notebook(notebook, notebook_path(folder, exercises, key))
    cells = {cell.metadata.get("nbgrader", {}).get("grade_id"): cell for cell in notebook.cells}
    outdated, comments = [], {}
    with closing(sqlite3.connect(folder.path / "gradebook.db", timeout=60)) as db, db:
        db.execute("INSERT OR IGNORE INTO student (id) VALUES (?)", [key])
        released, assignment = db.execute(
            "SELECT id, assignment_id FROM notebook WHERE name = ?", [exercises.name]
        ).fetchone()
        submission = _row(db, "submitted_assignment", assignment_id=assignment, student_id=key)
        work = _row(db, "submitted_notebook", notebook_id=released, assignment_id=submission["id"])
        query = "SELECT type, name, id FROM base_cell WHERE notebook_id = ?"
        ids = {(kind, name): cell_id for kind, name, cell_id in db.execute(query, [released])}
        for question in exercises.questions:
            name, answer = question.id, cells[question.answer_id]
            changed = _has_changed(name, old, new)

            grade = _row(db, "grade", cell_id=ids["GradeCell", name], notebook_id=work["id"])
            score = None if name in new.crashed else determine_grade(cells[name])[0]
            marked = grade["manual_score"] is not None
            unresolved = grade["needs_manual_grade"] and name in old.changed_since_marked
            if marked and (changed or unresolved):
                outdated.append(name)
            db.execute(
                "UPDATE grade SET auto_score = ?, needs_manual_grade = ? WHERE id = ?",
                [score, name in outdated or (score is None and not marked), grade["id"]],
            )

            cell_id = ids["SolutionCell", question.answer_id]
            comment = _row(db, "comment", cell_id=cell_id, notebook_id=work["id"])
            text = comment["manual_comment"]
            if text and (changed or text == old.outdated_comments.get(name)):
                comments[name] = text
            blank = answer.metadata.nbgrader.checksum == compute_checksum(answer)
            db.execute(
                "UPDATE comment SET auto_comment = ? WHERE id = ?",
                ["No response." if blank else None, comment["id"]],
            )
    new.outdated_comments = comments
    return sorted(outdated)


def _has_changed(question: str, old: Record, new: Record) -> bool:
    """Another version of the grader may read another text from the same upload."""
    before, now = ((r.answers.get(question), r.pictures.get(question, [])) for r in (old, new))
    return old.upload != new.upload and question in old.answers and before != now


def _row(db: sqlite3.Connection, table: str, **unique: str) -> sqlite3.Row:
    """Find or add a row by the columns of its table's unique index, so that nothing is scanned."""
    db.row_factory = sqlite3.Row
    values = {"id": new_uuid(), **DEFAULTS.get(table, {}), **unique}
    slots = ", ".join(f":{column}" for column in values)
    db.execute(f"INSERT OR IGNORE INTO {table} ({', '.join(values)}) VALUES ({slots})", values)
    where = " AND ".join(f"{column} = :{column}" for column in unique)
    row: sqlite3.Row = db.execute(f"SELECT * FROM {table} WHERE {where}", unique).fetchone()
    return row


def copy_manual_marks(folder: Folder, source: str, target: str) -> None:
    """Copy one student's manual marks and comments to another, wherever that one has none."""
    with _open(folder) as book:
        old, new = (book.find_student(key).submissions[0].notebooks[0] for key in (source, target))
        grades = {grade.name: grade for grade in old.grades}
        comments = {comment.name: comment.manual_comment for comment in old.comments}
        for grade in new.grades:
            given = grades[grade.name]
            if grade.manual_score is None and given.manual_score is not None:
                grade.manual_score, grade.needs_manual_grade = given.manual_score, False
            grade.extra_credit = grade.extra_credit or given.extra_credit
        for comment in new.comments:
            comment.manual_comment = comment.manual_comment or comments[comment.name]
        book.db.commit()


def read_marks(folder: Folder) -> dict[str, dict[str, Entry]]:
    scores = Grade.auto_score, Grade.manual_score, Grade.score, Grade.extra_credit
    columns = *scores, Grade.needs_manual_grade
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


def _resources(folder: Folder, exercises: ExerciseSet) -> dict[str, Any]:
    names = {"notebook": exercises.name, "assignment": exercises.name}
    return {"nbgrader": names | {"db_url": _url(folder.path / "gradebook.db")}}
