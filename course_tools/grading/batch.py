"""Grade the students whose work has changed, several at a time."""

import threading
from collections.abc import Callable
from concurrent.futures import FIRST_COMPLETED, Future, ThreadPoolExecutor, wait
from dataclasses import dataclass, replace

from rich.console import Console
from rich.progress import MofNCompleteColumn, Progress

from course_tools.grading.choosing import admit
from course_tools.grading.exercise_set import ExerciseSet
from course_tools.grading.folder import REMOVED, Folder, Record
from course_tools.grading.gradebook import copy_manual_marks, notebook_path, read_marks, save_marks
from course_tools.grading.outcomes import Run
from course_tools.grading.platforms import Sent, lead
from course_tools.grading.rebuilding import rebuild
from course_tools.grading.repairs import differences, mend_cells, origins_of
from course_tools.grading.students import Student
from course_tools.grading.uploads import Upload
from course_tools.grading.written import written_answers


@dataclass(frozen=True)
class Job:
    key: str
    record: Record  # Still describes the upload that was graded before, if there is one.
    sent: Sent
    upload: Upload


def grade_students(
    students: dict[str, Student],
    exercises: ExerciseSet,
    folder: Folder,
    examine: Callable[[Job, threading.Event], Run],
    jobs: int,
) -> list[str]:
    """Return whose notebooks were run. Threads only tend workers; this one does all writing."""
    batch = Batch(exercises, folder)
    running: dict[Future[Run], Job] = {}
    cancelled = threading.Event()
    ran = []
    columns = *Progress.get_default_columns(), MofNCompleteColumn()
    progress = Progress(*columns, console=Console(stderr=True), refresh_per_second=2)
    bar = progress.add_task("Grading", total=len(students))

    def finish_all_but(most: int) -> None:
        while len(running) > most:
            # The timeout lets Ctrl+C through on Windows.
            for future in wait(running, timeout=1, return_when=FIRST_COMPLETED).done:
                batch.finish(running.pop(future), future)
                progress.advance(bar)

    with progress, ThreadPoolExecutor(jobs) as pool:
        try:
            for key, student in students.items():
                if job := batch.prepare(key, student):
                    running[pool.submit(examine, job, cancelled)] = job
                    ran.append(key)
                else:
                    progress.advance(bar)
                finish_all_but(jobs + 1)  # Few notebooks are in memory, however large the class.
            finish_all_but(0)
        finally:
            cancelled.set()
    return ran


def absorb_rows(key: str, student: Student, folder: Folder) -> list[str]:
    """Fold in any row that assigned files had made for themselves. Return the names of those."""
    records = folder.records()
    # Blank or copied work is the same for several students, so the name must fit too.
    names = {sent.name for sent in student.files}
    absorbed = []
    for other, record in records.items():
        same_work = record.upload == records[key].upload or record.upload in student.works
        same_name = record.name in names or record.name.rpartition("/")[2] in names
        if other != key and records[key].graded_with and not record.id and same_work and same_name:
            copy_manual_marks(folder, other, key)
            folder.remove(other)
            absorbed.append(record.name)
    return absorbed


class Batch:
    def __init__(self, exercises: ExerciseSet, folder: Folder) -> None:
        self.exercises, self.folder = exercises, folder
        self.version = folder.version(exercises.digest)
        self.marks = read_marks(folder)  # As they stood before this run.

    def prepare(self, key: str, student: Student) -> Job | None:
        """Record what the student sent. Return the work to do on it, if there is any."""
        record = self.folder.record(key) or self.folder.record(key, REMOVED)
        record = record or Record(student.name, student.id)
        job = None
        if chosen := admit(student, record, self.exercises):
            if self._is_graded(key, record, chosen[1]):
                record.when, record.date = map(max, record.time, chosen[0].time)
            else:
                record.graded_with = ""
                job = Job(key, record, *chosen)
        self.folder.save(key, record)
        return job

    def finish(self, job: Job, future: Future[Run]) -> None:
        old, upload, exercises = job.record, job.upload, self.exercises
        try:
            run = future.result()
            cells, mends = mend_cells(upload.cells, exercises)
            origins = origins_of(cells, exercises)
            written, pictures, gathered = written_answers(cells, origins, exercises)
            repairs = [*upload.repairs, *mends, *gathered]
            if not exercises.is_project:  # Its plan is the student's to change.
                repairs += differences(cells, origins, exercises)
            answers = written | {task: outcome.code for task, outcome in run.outcomes.items()}
            given = {cell.source for cell in exercises.cells}
            own = [cell for cell in cells if cell.source not in given]
            notebook = rebuild(exercises, answers, run, own, pictures)
        except Exception as error:  # No submission stops the batch.
            old.failure = f"The grader failed on this notebook: {error!r}"
            self.folder.save(job.key, old)
            return
        outcomes = run.outcomes.items()
        blank = [name for name, text in written.items() if not (text or pictures.get(name))]
        places = [name for name in upload.helpers if name.lower().endswith(".txt")]
        places += [f"the answer to {name}" for name in written if name not in blank]
        doubts = [f"{q}: It is blank, and has 0, but may be in {n}." for q in blank for n in places]
        new = replace(
            old,
            upload=upload.digest,
            text=upload.text_digest,
            when=max(old.when, job.sent.when),
            date=job.sent.time[1],
            old=False,
            replaced=sorted({*old.replaced, old.upload} - {"", upload.digest}),
            graded_with=self.version,
            failure=run.failure,
            doubts=run.doubts + doubts,
            repairs=list(dict.fromkeys(repairs + run.repairs)),
            answers=answers,
            pictures=pictures,
            feedback={task: outcome.feedback for task, outcome in outcomes},
            mistakes=run.mistakes,
            told=run.told,
            study=run.study,
            traps=run.traps,
            crashed=[task for task, outcome in outcomes if outcome.crashed],
            stopped=[task for task, outcome in outcomes if outcome.stopped],
            blank=[task for task, outcome in outcomes if outcome.blank] + blank,
        )
        new.changes = self._changes(job, run, blank)
        new.changed_since_marked = save_marks(self.folder, exercises, job.key, notebook, old, new)
        self.folder.save(job.key, new)

    def _changes(self, job: Job, run: Run, blank: list[str]) -> list[str]:
        old, changes = job.record, []
        if is_new := old.upload not in ("", job.upload.digest):
            changes.append(f"{job.upload.file.path} replaced the upload that was graded before.")
            if not old.id:
                changes.append("Only the name says that both uploads are one student's. Check it.")
            elif lead(job.sent.time, old.time) <= 0:
                changes.append(
                    "No name or date shows that it is the newer one. If it is not, give the other "
                    "alone, with --student."
                )
        scores = {task: o.points for task, o in run.outcomes.items() if not o.crashed}
        scores |= dict.fromkeys(blank, 0.0)
        for question, entry in self.marks.get(job.key, {}).items():
            before, now = (
                "no mark" if points is None else f"{round(points, 2):g}"
                for points in (entry.automatic, scores.get(question))
            )
            if before != now:
                cause = "The new upload" if is_new else "The regrade"
                kept = "" if entry.manual is None else f" Your mark of {entry.manual:g} stands."
                changes.append(f"{cause} changed {question} from {before} to {now}.{kept}")
        return changes

    def _is_graded(self, key: str, record: Record, upload: Upload) -> bool:
        return (
            (record.upload, record.graded_with, record.failure) == (upload.digest, self.version, "")
            and not (self.exercises.is_project and record.doubts)  # The class list may have grown.
            and key in self.marks
            and notebook_path(self.folder, self.exercises, key).exists()
        )
