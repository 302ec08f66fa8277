"""Write everything that people read, from the records and the gradebook."""

from collections import Counter

from course_tools.grading.download import File
from course_tools.grading.exercise_set import ExerciseSet
from course_tools.grading.folder import Folder, Record
from course_tools.grading.gradebook import read_comments, read_marks
from course_tools.grading.pages import class_report, feedback_page, outdated_comments
from course_tools.grading.results import Result, result_of
from course_tools.grading.spreadsheet import write_grades
from course_tools.material import write_whole
from course_tools.text import one_line, say


def read_class(
    folder: Folder, exercises: ExerciseSet
) -> list[tuple[Result, Record, dict[str, str]]]:
    """Each student's result, record and comments, as the gradebook has them now."""
    marks, comments = read_marks(folder), read_comments(folder)
    students, records = [], folder.records()
    for key, record in records.items():
        own = {q.answer_id: comments.get((key, q.answer_id), "") for q in exercises.questions}
        result = result_of(key, record, marks[key], exercises)
        result.notices.extend(
            f"Your comment on {question} is about an earlier answer. Edit or delete it."
            for question in outdated_comments(record, own, exercises)
        )
        result.notices.extend(
            f"{other.label} answers the same study, {record.study}."
            for other in records.values()
            if record.study and other.study == record.study and other is not record
        )
        students.append((result, record, own))
    return students


def report(folder: Folder, exercises: ExerciseSet, ran: list[str], strays: list[File]) -> None:
    results, stale = [], []
    for result, record, own in read_class(folder, exercises):
        results.append(result)
        if record.graded_with not in ("", folder.version(exercises.digest)):
            stale.append(result.label)
        page = feedback_page(result, record, own, exercises)
        write_whole(folder.path / "feedback" / f"{result.key}.html", page)
    results.sort(key=lambda result: (result.name.casefold(), result.key))

    notices = [f"{result.label}: {notice}" for result in results for notice in result.notices]
    notices += _doubled(results)
    if stale:
        notices.append(
            f"Graded with an earlier version of the set or the grader: {', '.join(stale)}. "
            "Run again on their uploads."
        )
    notices += [f"{file.path} is not a notebook, and was left out." for file in strays]
    repairs = [f"{result.label}: {repair}" for result in results for repair in result.repairs]
    write_whole(folder.path / "report.html", class_report(results, exercises, notices))
    log = folder.path / "log.txt"
    seen = set(log.read_text("utf-8", "replace").splitlines()) if log.exists() else set()
    # Work that was just graded can earn the same notice afresh.
    seen -= {
        one_line(f"{r.label}: {notice}") for r in results if r.key in ran for notice in r.notices
    }
    write_whole(log, "".join(f"{one_line(text)}\n" for text in notices + repairs))
    for notice in (new := [notice for notice in notices if one_line(notice) not in seen]):
        say(notice)
    if standing := len(notices) - len(new):
        say(f"{standing} earlier notice(s) still stand. Read them in report.html or log.txt.")
    if set_aside := write_grades(folder.path, results, exercises):
        say(set_aside)

    statuses = Counter(result.status for result in results)
    counts = ", ".join(f"{count} {status}" for status, count in sorted(statuses.items()))
    say(f"Ran {len(ran)} notebook(s). {len(results)} student(s): {counts}.")
    say(f"In {folder.path}: grades.csv, report.html, feedback, and log.txt with the repairs.")
    if statuses["needs_marking"]:
        say(
            f"To mark written answers, run `course mark {folder.path}`, started in the same way "
            "as this command. Then run this command again."
        )


def _doubled(results: list[Result]) -> list[str]:
    ids = Counter(result.id for result in results if result.id)
    advice = "It may be a second row for one student: see --student, and `course remove`."
    return [
        f"{result.label}: This row {'shares its id' if result.id else 'has no id'}. {advice}"
        for result in results
        if ids and ids[result.id] != 1
    ]
