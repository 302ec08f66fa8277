"""The output folder: its format, its seed, and a record for each student."""

import hashlib
import json
import secrets
import sqlite3
from collections.abc import Iterator
from contextlib import closing, contextmanager
from dataclasses import asdict, dataclass, field
from pathlib import Path

from course_tools.errors import CourseError
from course_tools.material import write_whole

FORMAT = 1
SETTINGS = "grading.json"
WRITTEN_HERE = ["gradebook.db", "report.html", "log.txt", "autograded", "feedback", "records"]


@dataclass
class Record:
    """What is known about one student, apart from the marks, which are in nbgrader's gradebook."""

    name: str
    id: str
    late: str = ""
    readable: bool = False
    notices: list[str] = field(default_factory=list)
    told: list[str] = field(default_factory=list)  # The notices that the student may read.
    rivals: list[str] = field(default_factory=list)
    platform: str = ""  # The layout that named the student, such as "Canvas" or "Moodle groups".
    # The rest is about the upload that was graded last.
    path: str = ""  # Inside its download.
    doubts: list[str] = field(default_factory=list)  # For the instructor alone.
    stopped: list[str] = field(default_factory=list)  # Tasks that passed a limit of time or memory.
    blank: list[str] = field(default_factory=list)  # Questions with no attempt.
    pictures: dict[str, list[str]] = field(default_factory=dict)  # In written answers.
    upload: str = ""  # Its digest.
    graded_with: str = ""  # The digest of the set and the seed. Empty until grading is complete.
    failure: str = ""
    repairs: list[str] = field(default_factory=list)
    answers: dict[str, str] = field(default_factory=dict)
    feedback: dict[str, str] = field(default_factory=dict)
    mistakes: dict[str, str] = field(default_factory=dict)
    crashed: list[str] = field(default_factory=list)
    changed_since_marked: list[str] = field(default_factory=list)


@dataclass(frozen=True)
class Folder:
    path: Path
    seed: str

    def seed_of(self, key: str) -> int:
        """A student's code can see this seed, but cannot work back to anyone else's."""
        return int.from_bytes(hashlib.sha256(f"{self.seed}\n{key}".encode()).digest()[:8])

    def student_keys(self) -> list[str]:
        return sorted(path.stem for path in self.path.glob("records/[!.]*.json"))

    def record(self, key: str) -> Record | None:
        path = self.path / "records" / f"{key}.json"
        try:
            return Record(**json.loads(path.read_bytes()))
        except FileNotFoundError:
            return None
        except (ValueError, TypeError):
            raise CourseError(f"{path} is damaged. Delete it, and run again.") from None

    def save(self, key: str, record: Record) -> None:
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
    path.mkdir(parents=True, exist_ok=True)
    # SQLite's lock works on every system, and is let go when its process is killed.
    with closing(sqlite3.connect(path / ".lock", timeout=0)) as lock:
        try:
            lock.execute("BEGIN EXCLUSIVE")
        except sqlite3.OperationalError:
            raise CourseError(f"Another `course grade` is at work in {path}.") from None
        if not settings.exists():
            fresh = {"format": FORMAT, "lesson": lesson, "seed": secrets.token_hex(16)}
            write_whole(settings, json.dumps(fresh, indent=1))
        yield Folder(path, _read_seed(settings, lesson))


def _read_seed(settings: Path, lesson: str) -> str:
    try:
        stored = json.loads(settings.read_bytes())
        if stored["format"] > FORMAT:
            raise CourseError(
                f"{settings.parent} has format {stored['format']}, from a newer version of the "
                f"course. This one reads format {FORMAT}. Update the course."
            )
        if stored["lesson"] != lesson:
            raise CourseError(
                f"{settings.parent} holds the grades of lesson {stored['lesson']}, and is "
                f"unchanged. Give lesson {lesson} a folder of its own, such as "
                f"--out {settings.parent / lesson}"
            )
        return str(stored["seed"])
    except (ValueError, KeyError, TypeError):
        raise CourseError(f"{settings} is damaged. It holds the seed, so restore it.") from None
