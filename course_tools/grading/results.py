"""Join a student's record with the gradebook's marks."""

from dataclasses import dataclass, field
from typing import Literal

from course_tools.grading.exercise_set import ExerciseSet
from course_tools.grading.folder import Record
from course_tools.grading.gradebook import Entry

Status = Literal["graded", "needs_marking", "crashed", "unreadable"]


@dataclass(frozen=True)
class Result:
    key: str
    name: str
    id: str
    late: str
    status: Status
    total: float | None
    points: dict[str, float]  # Lacks each question that has no mark.
    mistakes: dict[str, str]
    notices: list[str]  # For the instructor alone.
    repairs: list[str]
    # The automatic points that a manual mark replaced.
    overruled: dict[str, float] = field(default_factory=dict)
    stopped: list[str] = field(default_factory=list)
    blank: list[str] = field(default_factory=list)
    told: list[str] = field(default_factory=list)  # Why work was not graded, for its student.
    extra: dict[str, float] = field(default_factory=dict)  # Extra credit, included in the points.

    @property
    def label(self) -> str:
        return f"{self.name} ({self.id})" if self.id else self.name


def result_of(key: str, record: Record, marks: dict[str, Entry], exercises: ExerciseSet) -> Result:
    notices = list(record.notices)
    who = key, record.name, record.id, record.late
    if not record.readable or not record.graded_with or not marks:
        if record.readable:
            notices.append(record.failure or "Grading did not finish. Run again on this upload.")
        if any(entry.manual is not None for entry in marks.values()):
            notices.append("The manual marks for an earlier upload are kept in the gradebook.")
        why: Status = "crashed" if record.readable else "unreadable"
        return Result(*who, why, None, {}, {}, notices, [], told=record.told)

    points = {
        question: round(entry.points, 2)
        for question, entry in marks.items()
        if entry.automatic is not None or entry.manual is not None
    }
    crashed = [task for task in record.crashed if task not in points]
    outdated = [question for question in record.changed_since_marked if marks[question].flagged]
    if record.failure:
        notices.append(record.failure)
    else:
        notices += [
            f"{task} could not be marked automatically. Mark it by hand." for task in crashed
        ]
    notices += [
        f"The answer to {question} changed after it was marked. The mark is kept. Change or "
        "resolve it in formgrader."
        for question in outdated
    ]
    waiting = outdated or len(points) < len(marks)
    status: Status = "crashed" if crashed else "needs_marking" if waiting else "graded"
    anything_ran = any(task.id in points for task in exercises.tasks)
    total = round(sum(points.values()), 2) if anything_ran else None
    overruled = {
        task.id: round(entry.automatic, 2)
        for task in exercises.tasks
        if (entry := marks[task.id]).automatic is not None
        and entry.manual not in (None, entry.automatic)
    }
    return Result(
        *(*who, status, total, points),
        mistakes=record.mistakes,
        notices=notices + record.changes + record.doubts,
        repairs=record.repairs,
        overruled=overruled,
        stopped=record.stopped,
        blank=record.blank,
        told=record.told,
        extra={question: more for question in points if (more := marks[question].extra)},
    )
