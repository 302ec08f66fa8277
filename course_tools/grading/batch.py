"""Grade the students whose work has changed, several at a time."""

import hashlib
import threading
from concurrent.futures import FIRST_COMPLETED, Future, ThreadPoolExecutor, wait
from dataclasses import dataclass, replace

from rich.console import Console
from rich.progress import MofNCompleteColumn, Progress

from course_tools.grading.choosing import choose
from course_tools.grading.download import File
from course_tools.grading.exercise_set import ExerciseSet, Question
from course_tools.grading.folder import Folder, Record
from course_tools.grading.gradebook import notebook_path, read_marks, save_marks
from course_tools.grading.rebuilding import rebuild
from course_tools.grading.recipes import Program, Recipe
from course_tools.grading.repairs import differences, mend_cells, origins_of
from course_tools.grading.running import Outcome, run_answers
from course_tools.grading.students import Student, lateness
from course_tools.grading.uploads import Cell, Upload
from course_tools.grading.written import written_answers

Running = Future[tuple[dict[str, Outcome], str]]


@dataclass(frozen=True)
class Job:
    key: str
    record: Record  # Still describes the upload that was graded before, if there is one.
    upload: str
    recipes: dict[Question, list[Recipe]]
    written: dict[str, str]
    own_cells: list[Cell]
    repairs: list[str]


def grade_students(
    students: dict[Student, list[File]], exercises: ExerciseSet, folder: Folder, jobs: int
) -> int:
    """Return how many notebooks were run. Threads only tend kernels; this one does all writing."""
    batch = Batch(exercises, folder)
    running: dict[Running, Job] = {}
    cancelled = threading.Event()
    ran = 0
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
            for student, files in students.items():
                if job := batch.prepare(student, files):
                    seed = folder.seed_of(job.key)
                    future = pool.submit(
                        run_answers, job.recipes, exercises.lesson, seed, cancelled
                    )
                    running[future] = job
                    ran += 1
                else:
                    progress.advance(bar)
                finish_all_but(jobs + 1)  # Few notebooks are in memory, however large the class.
            finish_all_but(0)
        finally:
            cancelled.set()
    return ran


class Batch:
    def __init__(self, exercises: ExerciseSet, folder: Folder) -> None:
        self.exercises, self.folder = exercises, folder
        self.version = hashlib.sha256(f"{exercises.digest}{folder.seed}".encode()).hexdigest()
        self.in_gradebook = set(read_marks(folder))

    def prepare(self, student: Student, files: list[File]) -> Job | None:
        """Record what the student sent. Return the work to do on it, if there is any."""
        key = student.key
        record = self.folder.record(key) or Record(student.name, student.id)
        choice = choose(files, self.exercises, record.rivals, record.upload * record.readable)
        record.late, record.readable = lateness(files), choice.upload is not None
        record.notices, record.rivals = choice.notices, choice.rivals
        job = None
        if choice.upload and not self._is_graded(key, record, choice.upload):
            record.graded_with = ""
            try:
                job = self._job(key, record, choice.upload)
            except Exception as error:  # No submission stops the batch.
                record.failure = f"The grader failed on this notebook: {error!r}"
        self.folder.save(key, record)
        return job

    def finish(self, job: Job, future: Running) -> None:
        old = job.record
        try:
            outcomes, failure = future.result()
            answers = job.written | {task: outcome.code for task, outcome in outcomes.items()}
            notebook = rebuild(self.exercises, answers, outcomes, job.own_cells)
        except Exception as error:  # No submission stops the batch.
            old.failure = f"The grader failed on this notebook: {error!r}"
            self.folder.save(job.key, old)
            return
        repairs = [f"{task}: {repair}" for task, o in outcomes.items() for repair in o.repairs]
        new = replace(
            old,
            upload=job.upload,
            graded_with=self.version,
            failure=failure,
            repairs=job.repairs + repairs,
            answers=answers,
            feedback={task: outcome.feedback for task, outcome in outcomes.items()},
            mistakes={task: o.mistake for task, o in outcomes.items() if o.mistake},
            crashed=[task for task, outcome in outcomes.items() if outcome.crashed],
        )
        new.changed_since_marked = save_marks(
            self.folder, self.exercises, job.key, notebook, old, new
        )
        self.folder.save(job.key, new)

    def _is_graded(self, key: str, record: Record, upload: Upload) -> bool:
        return (
            (record.upload, record.graded_with, record.failure) == (upload.digest, self.version, "")
            and key in self.in_gradebook
            and notebook_path(self.folder, self.exercises, key).exists()
        )

    def _job(self, key: str, record: Record, upload: Upload) -> Job:
        cells, mends = mend_cells(upload.cells, self.exercises)
        origins = origins_of(cells, self.exercises)
        written, gathered = written_answers(cells, origins, self.exercises)
        program = Program(cells, self.exercises)
        recipes = {task: program.recipes(task) for task in self.exercises.tasks}
        given = {cell.source for cell in self.exercises.cells}
        own = [cell for cell in cells if cell.source not in given]
        repairs = [*upload.repairs, *mends, *differences(cells, origins, self.exercises), *gathered]
        if record.upload not in ("", upload.digest):
            repairs.insert(0, f"{upload.file.path} replaced the upload that was graded before.")
        return Job(key, record, upload.digest, recipes, written, own, repairs)
