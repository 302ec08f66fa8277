"""Write everything that people read, from the records and the gradebook."""

from collections import Counter

import typer

from course_tools.grading.download import File
from course_tools.grading.exercise_set import ExerciseSet
from course_tools.grading.folder import Folder
from course_tools.grading.gradebook import read_comments, read_marks
from course_tools.grading.pages import class_report, feedback_page
from course_tools.grading.results import Result, result_of
from course_tools.grading.spreadsheet import write_grades
from course_tools.material import write_whole


def report(folder: Folder, exercises: ExerciseSet, ran: int, strays: list[File]) -> None:
    marks, comments = read_marks(folder), read_comments(folder)
    results = []
    for key in folder.student_keys():
        if record := folder.record(key):
            results.append(result := result_of(key, record, marks[key], exercises))
            own = {q.answer_id: comments.get((key, q.answer_id), "") for q in exercises.questions}
            page = feedback_page(result, record, own, exercises)
            write_whole(folder.path / "feedback" / f"{key}.html", page)
    results.sort(key=lambda result: (result.name.casefold(), result.key))

    notices = [f"{_who(result)}: {notice}" for result in results for notice in result.notices]
    notices += [f"{file.path} is not a notebook, and was left out." for file in strays]
    repairs = [f"{_who(result)}: {repair}" for result in results for repair in result.repairs]
    write_whole(folder.path / "report.html", class_report(results, exercises, notices))
    write_whole(folder.path / "log.txt", "".join(f"{_line(t)}\n" for t in notices + repairs))
    for notice in notices:
        _say(notice)
    if set_aside := write_grades(folder.path, results, exercises):
        _say(set_aside)

    statuses = Counter(result.status for result in results)
    counts = ", ".join(f"{count} {status}" for status, count in sorted(statuses.items()))
    _say(f"Ran {ran} notebook(s). {len(results)} student(s): {counts}.")
    _say(f"In {folder.path}: grades.csv, report.html, feedback, and log.txt with the repairs.")
    if statuses["needs_marking"]:
        _say(
            f"To mark written answers, run `jupyter lab` in {folder.path} and choose Nbgrader > "
            "Formgrader > Manual Grading. Then run this command again."
        )


def _who(result: Result) -> str:
    return f"{result.name} ({result.id})" if result.id else result.name


def _line(text: str) -> str:
    """A file's name must not start a line of its own or steer the terminal."""
    return "".join(c if c.isprintable() else ascii(c)[1:-1] for c in text)


def _say(text: str) -> None:
    typer.echo(_line(text), file=typer.get_text_stream("stdout", errors="backslashreplace"))
