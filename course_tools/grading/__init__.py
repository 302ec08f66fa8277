"""`course grade`: the intake and the reports around nbgrader.

A submission passes through `download`, `students`, `uploads` and `choosing`. `repairs`, `written`
and `recipes` find its answers. `running` executes them, `rebuilding` puts them into the released
notebook, and `gradebook` scores that. `reporting` writes what people read.
"""

import os
from importlib.util import find_spec
from pathlib import Path

from course_tools.errors import CourseError
from course_tools.grading.download import open_download
from course_tools.grading.exercise_set import load_set
from course_tools.grading.folder import open_folder
from course_tools.grading.students import sort_by_student

MOST_DEFAULT_JOBS = 4  # Each job may fill its memory limit at the same moment.


def grade_class(lesson: str, submissions: Path, out: Path, jobs: int | None = None) -> None:
    if not all(find_spec(package) for package in ("nbgrader", "psutil")):
        raise CourseError(
            "Grading needs nbgrader, which comes with the extra `instructor`.\n"
            "  With uv:  python -m uv run --extra instructor course grade ...\n"
            '  In a clone:  python -m pip install -e ".[instructor]"\n'
            '  Otherwise:  python -m pip install "rare-class-course[instructor] @ git+URL", '
            "with the course's address as URL."
        )
    exercises = load_set(lesson)
    with open_download(submissions, out) as files:
        students, strays = sort_by_student(files)
        if not students:
            raise CourseError(f"{submissions} holds no notebooks.")
        with open_folder(out, exercises.lesson) as folder:
            # nbgrader takes seconds to import, and a refusal should not wait for it.
            from course_tools.grading.batch import grade_students
            from course_tools.grading.gradebook import prepare_gradebook
            from course_tools.grading.reporting import report

            prepare_gradebook(folder, exercises)
            jobs = jobs or min(os.cpu_count() or 1, MOST_DEFAULT_JOBS)
            ran = grade_students(students, exercises, folder, jobs)
            report(folder, exercises, ran, strays)
