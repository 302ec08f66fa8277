"""`course grade`: the intake and the reports around nbgrader.

A submission passes through `download`, `students`, `uploads` and `choosing`. `running` executes it
in a `sandbox`, and `written` finds its prose. `rebuilding` puts the answers into the released
notebook, and `gradebook` scores that. `reporting` writes what people read.
"""

import os
import threading
from importlib.util import find_spec
from pathlib import Path

import typer

from course_tools.errors import CourseError
from course_tools.grading.download import open_download
from course_tools.grading.exercise_set import load_set
from course_tools.grading.folder import SETTINGS, Folder, open_folder
from course_tools.text import say

MOST_DEFAULT_JOBS = 4  # Each job may fill its memory limit at the same moment.


def grade_class(
    lesson: str,
    submissions: Path,
    out: Path,
    jobs: int | None = None,
    require_sandbox: bool = False,
    owner: str | None = None,
) -> None:
    require_extra("grade")
    # These need the extra.
    from course_tools.grading.choosing import refuse_other_lesson
    from course_tools.grading.outcomes import Run
    from course_tools.grading.running import run_notebook
    from course_tools.grading.sandbox import Sandbox, choose_sandbox
    from course_tools.grading.students import assign, find_rows, layouts_of, sort_by_student
    from course_tools.project.examining import Examiner

    exercises = load_set(lesson)
    with open_download(submissions, out) as files:
        # A download that is refused must leave no folder behind, so this only reads.
        known = Folder(out, "").records() if (out / SETTINGS).exists() else {}
        students, strays = sort_by_student(files, list(known.values()))
        if not students:
            raise CourseError(f"{submissions} holds no notebooks.")
        refuse_other_lesson(students, exercises)
        assigned = {} if owner is None else assign(students, strays, owner, known)
        project = Examiner(out, exercises) if exercises.is_project else None
        sandbox = Sandbox() if project else choose_sandbox(require_sandbox, [submissions, out])
        with open_folder(out, exercises.lesson) as folder:
            # nbgrader takes seconds to import, and a refusal should not wait for it.
            from course_tools.grading.batch import Job, absorb_rows, grade_students
            from course_tools.grading.gradebook import prepare_gradebook
            from course_tools.grading.reporting import report

            def examine(job: Job, cancelled: threading.Event) -> Run:
                if project:
                    return project.examine(job.upload, job.record)
                seed = folder.seed_of(job.key)
                return run_notebook(job.upload, exercises, seed, sandbox, cancelled)

            prepare_gradebook(folder, exercises)  # It also loads the tasks, before any thread does.
            if not assigned:
                typer.echo(f"Layout: {layouts_of(students)}.")
            if sandbox.warning:
                typer.echo(sandbox.warning)
            jobs = jobs or min(os.cpu_count() or 1, MOST_DEFAULT_JOBS)
            rows = assigned or find_rows(students, folder)
            ran = grade_students(rows, exercises, folder, examine, jobs)
            for key, student in assigned.items():
                for name in absorb_rows(key, student, folder):
                    say(f"The row {name} is now part of {student.name}'s, with its manual marks.")
            report(folder, exercises, ran, [] if assigned else strays)


def remove_student(lesson: str, wanted: str, out: Path) -> None:
    require_extra("remove")
    from course_tools.grading.reporting import report
    from course_tools.grading.students import find_row

    exercises = load_set(lesson)
    if not (out / "gradebook.db").exists():
        raise CourseError(f"{out} is not an output folder of `course grade`.")
    with open_folder(out, exercises.lesson) as folder:
        records = folder.records()
        if not (key := find_row(wanted, records)):
            raise CourseError(f"No row in {out} has the name or id {wanted!r}.")
        folder.remove(key)
        say(f"Removed {records[key].label}. Grading their files again brings the row back.")
        report(folder, exercises, [], [])


def require_extra(command: str) -> None:
    if not all(find_spec(package) for package in ("nbgrader", "psutil")):
        raise CourseError(
            f"`course {command}` needs nbgrader, which comes with the extra `instructor`.\n"
            f"  With uv:  python -m uv run --extra instructor course {command} ...\n"
            '  In a clone:  python -m pip install -e ".[instructor]"\n'
            '  Otherwise:  python -m pip install "rare-class-course[instructor] @ git+URL", '
            "with the course's address as URL."
        )
