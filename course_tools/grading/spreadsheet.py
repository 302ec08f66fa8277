"""Write grades.csv, without losing anyone's edits to the last one."""

import csv
import hashlib
import io
import itertools
from pathlib import Path

from course_tools.errors import CourseError
from course_tools.grading.exercise_set import ExerciseSet
from course_tools.grading.results import Result
from course_tools.material import write_whole
from course_tools.text import as_text

OFFICE_LOCKS = ["~$grades.csv", ".~lock.grades.csv#"]


def write_grades(folder: Path, results: list[Result], exercises: ExerciseSet) -> str:
    """Return a notice if the file that was there had to be set aside."""
    path, receipt = folder / "grades.csv", folder / ".grades.sha256"
    text = _table(results, exercises)
    digest = hashlib.sha256(text.encode()).hexdigest()
    notice = ""
    try:
        found = hashlib.sha256(path.read_bytes()).hexdigest() if path.exists() else ""
        if found != digest:
            if found and any((folder / lock).exists() for lock in OFFICE_LOCKS):
                raise PermissionError
            if found and not (receipt.exists() and receipt.read_bytes() == found.encode()):
                names = (folder / f"grades-edited-{number}.csv" for number in itertools.count(1))
                kept = path.rename(next(name for name in names if not name.exists()))
                notice = f"{path} was edited. Your version is kept as {kept.name}."
            write_whole(path, text)
    except PermissionError:
        raise CourseError(
            f"{path} is open in another program, or is read-only, so it was not updated. "
            "Every mark is saved. Close it, and run again."
        ) from None
    write_whole(receipt, digest)
    return notice


def _table(results: list[Result], exercises: ExerciseSet) -> str:
    questions = [question.id for question in exercises.questions]
    text = io.StringIO()
    text.write("\ufeff")  # Without it, Excel does not read UTF-8.
    csv.writer(text).writerow(["student", "id", "late", "status", "total", "max", *questions])
    # Quotes keep a name whole where Excel splits at semicolons.
    rows = csv.writer(text, quoting=csv.QUOTE_NONNUMERIC)
    for result in results:
        numbers = [result.total, exercises.points, *map(result.points.get, questions)]
        words = [as_text(result.name), as_text(result.id), result.late, result.status]
        rows.writerow([*words, *(int(n) if n is not None and n % 1 == 0 else n for n in numbers)])
    return text.getvalue()
