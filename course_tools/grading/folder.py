"""The output folder: its format, its seed, and a record for each student."""

import errno
import hashlib
import json
import secrets
import shutil
import sqlite3
from collections.abc import Iterator
from contextlib import closing, contextmanager
from dataclasses import asdict, dataclass, field
from pathlib import Path
from typing import Any

from course_tools.errors import CourseError
from course_tools.material import write_whole

FORMAT = 2
SETTINGS = "grading.json"
REMOVED = "records/removed"
WRITTEN_HERE = ["gradebook.db", "report.html", "log.txt", "autograded", "feedback", "records"]
UNWRITABLE = {errno.ENOSPC, errno.EDQUOT, errno.EFBIG, errno.EROFS}
LEAST_ROOM = 2 * 1024**2  # Bytes. With less, nbgrader's own programs would fail, and at length.


@dataclass
class Record:
    """What is known about one student, apart from the marks, which are in nbgrader's gradebook."""

    name: str
    id: str
    late: str = ""
    readable: bool = False
    notices: list[str] = field(default_factory=list)
    told: list[str] = field(default_factory=list)  # The notices that the student may read.
    ungraded: list[str] = field(default_factory=list)  # The faults of the latest upload.
    ungraded_time: list[int] = field(default_factory=lambda: [0, 0])
    rivals: list[str] = field(default_factory=list)
    undecided: bool = False  # The instructor has yet to choose between the rivals.
    platform: str = ""  # The layout that named the student, such as "Canvas".
    replaced: list[str] = field(default_factory=list)  # Digests of uploads graded before the last.
    assigned: list[str] = field(default_factory=list)  # Receipts of files given with --student.
    changes: list[str] = field(default_factory=list)  # What the last grading altered.
    old: bool = False  # From format 1, whose digests cover a notebook's text alone.
    # The rest is about the upload that was graded last.
    path: str = ""  # Inside its download.
    doubts: list[str] = field(default_factory=list)  # For the instructor alone.
    stopped: list[str] = field(default_factory=list)  # Tasks that passed a limit of time or memory.
    blank: list[str] = field(default_factory=list)  # Questions with no attempt.
    pictures: dict[str, list[str]] = field(default_factory=dict)  # In written answers.
    upload: str = ""  # Its digest.
    text: str = ""  # The digest of its text alone.
    when: int = 0  # Its place in time, where the platform gives one.
    date: int = 0  # Its date in the download's zip.
    graded_with: str = ""  # The digest of the set and the seed. Empty until grading is complete.
    failure: str = ""
    repairs: list[str] = field(default_factory=list)
    answers: dict[str, str] = field(default_factory=dict)
    feedback: dict[str, str] = field(default_factory=dict)
    mistakes: dict[str, str] = field(default_factory=dict)
    crashed: list[str] = field(default_factory=list)
    study: str = ""  # In the project: the code of the study that was marked.
    traps: list[str] = field(default_factory=list)  # What its feedback reveals.
    changed_since_marked: list[str] = field(default_factory=list)
    outdated_comments: dict[str, str] = field(default_factory=dict)  # As the answer changed.

    @property
    def label(self) -> str:
        return f"{self.name} ({self.id})" if self.id else self.name

    @property
    def time(self) -> list[int]:
        return [self.when, self.date]


@dataclass(frozen=True)
class Folder:
    path: Path
    seed: str
    same_cases: bool = True  # Format 1 drew cases for each student, and its marks must not move.

    def seed_of(self, key: str) -> int:
        """The whole class gets the same hidden cases, so that equal work gets equal marks."""
        whose = "" if self.same_cases else key
        return int.from_bytes(hashlib.sha256(f"{self.seed}\n{whose}".encode()).digest()[:8])

    def version(self, set_digest: str) -> str:
        """Work that was graded with another version is graded again."""
        return hashlib.sha256(f"{FORMAT}{set_digest}{self.seed}".encode()).hexdigest()

    def record(self, key: str, place: str = "records") -> Record | None:
        path = self.path / place / f"{key}.json"
        try:
            stored = json.loads(path.read_bytes())
            format_1 = {"old": True, "undecided": not stored["readable"]}
            return Record(**format_1 | stored)
        except FileNotFoundError:
            return None
        except (ValueError, KeyError, TypeError):
            raise CourseError(f"{path} is damaged. Delete it, and run again.") from None

    def records(self, place: str = "records") -> dict[str, Record]:
        keys = sorted(path.stem for path in self.path.glob(f"{place}/[!.]*.json"))
        return {key: record for key in keys if (record := self.record(key, place))}

    def remove(self, key: str) -> None:
        """The gradebook is left as it is, so manual marks return with the student."""
        (self.path / "feedback" / f"{key}.html").unlink(missing_ok=True)
        if (notebooks := self.path / "autograded" / key).exists():
            shutil.rmtree(notebooks)
        (removed := self.path / REMOVED).mkdir(exist_ok=True)
        (self.path / "records" / f"{key}.json").replace(removed / f"{key}.json")

    def save(self, key: str, record: Record) -> None:
        # An older version would call the new record damaged, so the format is raised first.
        if (settings := json.loads((self.path / SETTINGS).read_bytes()))["format"] < FORMAT:
            write_whole(self.path / SETTINGS, json.dumps(settings | {"format": FORMAT}, indent=1))
        write_whole(self.path / "records" / f"{key}.json", json.dumps(asdict(record), indent=1))


@contextmanager
def open_folder(path: Path, lesson: str) -> Iterator[Folder]:
    if path.exists() and not path.is_dir():
        raise CourseError(f"{path} is a file. Name a folder for --out.")
    settings = path / SETTINGS
    if not settings.exists() and (taken := [n for n in WRITTEN_HERE if (path / n).exists()]):
        raise CourseError(
            f"{path} holds {taken[0]} but no {SETTINGS}, so it is not a folder of this command's, "
            "or it has lost its seed. Name another folder for --out."
        )
    with _writing(path):
        path.mkdir(parents=True, exist_ok=True)
        if shutil.disk_usage(path).free < LEAST_ROOM:
            raise OSError(errno.ENOSPC, "The disk is full")
        with _locked(path):
            stored: dict[str, Any] = {"format": FORMAT, "lesson": lesson}
            stored |= {"seed": secrets.token_hex(16), "same_cases": True}
            if settings.exists():
                stored = _read_settings(settings, lesson)
            write_whole(settings, json.dumps(stored, indent=1))  # A read-only folder fails here.
            yield Folder(path, stored["seed"], stored.get("same_cases", False))


@contextmanager
def _writing(path: Path) -> Iterator[None]:
    """Files and the gradebook are written whole or not at all, so a failure loses nothing."""
    try:
        yield
    except CourseError:
        raise
    except Exception as error:
        cause: BaseException | None = error
        while cause and not _is_about_storage(cause, path):
            cause = cause.__context__  # SQLAlchemy wraps it.
        if not cause:
            raise
        raise CourseError(
            f"Cannot write to {path} ({getattr(cause, 'strerror', cause)}). It may be full or "
            "read-only. No mark is lost: mend that, and run again."
        ) from None


def _is_about_storage(error: BaseException, path: Path) -> bool:
    if isinstance(error, PermissionError):
        return Path(error.filename or "").is_relative_to(path)
    return isinstance(error, sqlite3.OperationalError) or getattr(error, "errno", 0) in UNWRITABLE


@contextmanager
def _locked(path: Path) -> Iterator[None]:
    # SQLite's lock works on every system, and is let go when its process is killed.
    with closing(sqlite3.connect(path / ".lock", timeout=0)) as lock:
        try:
            lock.execute("BEGIN EXCLUSIVE")
        except sqlite3.OperationalError as error:
            if error.sqlite_errorcode != sqlite3.SQLITE_BUSY:
                raise
            raise CourseError(f"Another `course grade` is at work in {path}.") from None
        yield


def _called(lesson: str) -> str:
    return f"lesson {lesson}" if lesson.isdigit() else f"the {lesson}"


def _read_settings(settings: Path, lesson: str) -> dict[str, Any]:
    try:
        stored = json.loads(settings.read_bytes())
        if stored["format"] > FORMAT:
            raise CourseError(
                f"{settings.parent} has format {stored['format']}, from a newer version of the "
                f"course. This one reads format {FORMAT}. Update the course."
            )
        if stored["lesson"] != lesson:
            raise CourseError(
                f"{settings.parent} holds the grades of {_called(stored['lesson'])}, and is "
                f"unchanged. Give {_called(lesson)} a folder of its own, such as "
                f"--out {settings.parent / lesson}"
            )
        return {**stored, "seed": str(stored["seed"])}
    except (ValueError, KeyError, TypeError):
        raise CourseError(f"{settings} is damaged. It holds the seed, so restore it.") from None
