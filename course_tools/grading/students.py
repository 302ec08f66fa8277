"""Tell from its path whose file it is."""

import hashlib
import re
import unicodedata
from collections import Counter, defaultdict
from dataclasses import dataclass
from pathlib import PurePosixPath
from statistics import median_low

from course_lib.checks.catalogue import MATERIAL
from course_tools.grading.download import File
from course_tools.grading.uploads import ENDING, is_notebook

MOODLE = re.compile(r"(?P<name>.*?)_(?P<id>\d+)_assignsubmission_")
CANVAS = re.compile(r"(?P<name>.*?)_(?P<late>LATE_|late_)?(?P<id>\d+)_\d+_.")
COPY = re.compile(r"( ?\(\d+\)|-Copy\d+| - Copy| copy( \d+)?)+$")
COURSE_FOLDERS = {"my-course", "exercises", "notebooks"}


@dataclass(frozen=True)
class Student:
    name: str
    id: str = ""

    @property
    def key(self) -> str:
        """Names the student in the gradebook, and is a safe file name on every system."""
        letters = (c if unicodedata.category(c)[0] in "LMN" else " " for c in self.name[:40])
        digest = hashlib.sha256(f"{self.name}\n{self.id}".encode()).hexdigest()[:8]
        return "-".join([*"".join(letters).split(), digest])


def sort_by_student(files: list[File]) -> tuple[dict[Student, list[File]], list[File]]:
    """Return each student's files, and the files that are nobody's."""
    students = defaultdict(list)
    plain, strays = [], []
    for file in files:
        if named := _named_by_lms(file.path):
            students[Student(named["name"], named["id"])].append(file)
        elif is_notebook(file):
            plain.append(file)
        else:
            strays.append(file)
    for file, name in zip(plain, _plain_names([file.path for file in plain]), strict=True):
        students[Student(name)].append(file)
    return students, strays


def lateness(files: list[File]) -> str:
    """Only Canvas says whether an upload was late."""
    matches = [_named_by_lms(file.path) for file in files]
    late = [bool(match["late"]) for match in matches if match and match.re is CANVAS]
    return "" if not late else "yes" if any(late) else "no"


def _named_by_lms(path: PurePosixPath) -> re.Match[str] | None:
    return next(filter(None, map(MOODLE.match, path.parts)), None) or CANVAS.match(path.name)


def _plain_names(paths: list[PurePosixPath]) -> list[str]:
    """Use the file's name, or its folder's where each student has a folder."""
    course_names = {path.stem for path in MATERIAL.glob("exercises/*.ipynb")}
    folders = [
        tuple(part for part in path.parts[:-1] if part not in COURSE_FOLDERS | course_names)
        for path in paths
    ]
    counts = Counter(folders)
    outermost = min(counts, key=len, default=())
    wrapper = outermost if all(f[: len(outermost)] == outermost for f in counts) else ()
    sizes = [count for folder, count in counts.items() if folder != wrapper]
    folder_each = bool(sizes) and median_low(sizes) == 1

    names = []
    for path, folder in zip(paths, folders, strict=True):
        stem = ENDING.sub("", path.name) if ENDING.search(path.name) else path.stem
        original = COPY.sub("", stem)
        nameless = original in course_names or bool(re.fullmatch(r"(Untitled\d*)?", original))
        if folder and (nameless or (folder_each and folder != wrapper)):
            names.append(folder[-1])
        else:
            names.append((stem or path.name) if nameless else original)
    return names
