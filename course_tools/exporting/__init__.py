"""`course export`: send finished marks and feedback back to Canvas or Moodle.

`sheets` reads the teacher's sheet, `columns` finds the place for the marks, and `matching` finds
each student's row. `sending` decides what goes, and `forms` spells it as the platform wants.
"""

import json
from pathlib import Path

from course_tools.errors import CourseError


def export_marks(path: Path, sheet_path: Path, column: str | None = None) -> None:
    # Reading a sheet as a class list must not need the grader.
    from course_tools.exporting.sheets import read_sheet
    from course_tools.grading import require_extra
    from course_tools.grading.exercise_set import load_set
    from course_tools.grading.folder import FORMAT, SETTINGS, open_folder

    require_extra("export")
    if not all((path / name).exists() for name in (SETTINGS, "gradebook.db")):
        raise CourseError(f"{path} holds no grades. Name the --out folder of `course grade`.")
    if sheet_path.resolve() == (path / "upload" / "marks.csv").resolve():
        raise CourseError(f"{sheet_path} is this command's own file. Name the downloaded sheet.")
    try:
        settings = json.loads((path / SETTINGS).read_bytes())
        lesson, is_old = str(settings["lesson"]), settings["format"] < FORMAT
    except (ValueError, KeyError, TypeError):
        raise CourseError(f"{path / SETTINGS} is damaged. Restore it.") from None
    if is_old:
        raise CourseError(
            f"{path} was graded by an older version, which did not note each student's platform. "
            "Run `course grade` on the whole download again, and then export. Your marks are kept."
        )
    with open_folder(path, lesson) as folder:
        try:
            sheet = read_sheet(sheet_path)
            # nbgrader takes seconds to import, and a refusal should not wait for it.
            from course_tools.exporting.sending import send

            send(folder, load_set(lesson), sheet, column)
        except CourseError as error:
            if any(path.glob("upload/[!.]*")):
                raise CourseError(f"{error}\n{path / 'upload'} holds an earlier export.") from None
            raise
