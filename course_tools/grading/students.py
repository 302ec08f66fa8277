"""Gather a download's files by student, and find each student's row from earlier runs."""

import hashlib
import re
import unicodedata
from collections import Counter, defaultdict
from contextlib import suppress
from dataclasses import dataclass, replace
from functools import cached_property

from course_tools.errors import CourseError
from course_tools.grading.download import File
from course_tools.grading.folder import REMOVED, Folder, Record
from course_tools.grading.plain_names import sort_by_name
from course_tools.grading.platforms import Sent, named_attempt, sort_by_platform
from course_tools.grading.uploads import Unreadable, is_notebook, read_upload

LISTS = {"index.html", "submission_metadata.yml"}  # Platforms add these to a download.


@dataclass(frozen=True)
class Student:
    name: str
    id: str
    platform: str
    files: tuple[Sent, ...]
    assigned: bool = False  # The instructor said whose these files are.

    @property
    def new_key(self) -> str:
        """Names the student in the gradebook, and is a safe file name on every system."""
        letters = (c if unicodedata.category(c)[0] in "LMN" else " " for c in self.name[:40])
        digest = hashlib.sha256(f"{self.name}\n{self.id}".encode()).hexdigest()[:8]
        return "-".join([*"".join(letters).split(), digest])

    @cached_property
    def works(self) -> dict[str, Sent]:
        """The notebooks, by the digests of their text."""
        works = {}
        for sent in self.files:
            with suppress(Unreadable):
                if is_notebook(sent.file):
                    works[read_upload(sent.file).text_digest] = sent
        return works

    @property
    def receipts(self) -> list[str]:
        """By these, files that were assigned are known when they are given again."""
        return [f"{digest} {sent.name}" for digest, sent in self.works.items()]


def sort_by_student(files: list[File], known: list[Record]) -> tuple[list[Student], list[File]]:
    """Return the students, and the files that are nobody's."""
    notebooks = set(filter(is_notebook, files))
    sent = sort_by_platform(files, notebooks, known)
    taken = {item.file for item in sent}
    rest = [file for file in files if file not in taken and file.path.name not in LISTS]
    sent += sort_by_name(rest, notebooks, known)
    groups = defaultdict(list)
    for item in sorted(sent, key=lambda item: (item.when, item.file.path)):
        groups[item.platform, item.id or item.name].append(item)
    students = [Student(g[-1].name, g[-1].id, g[-1].platform, tuple(g)) for g in groups.values()]
    taken = {item.file for item in sent}
    return students, [file for file in rest if file not in taken]


def layouts_of(students: list[Student]) -> str:
    def layout(student: Student) -> str:
        sent = student.files[0]
        by_file = sent.file.path.name == sent.own and sent.own.startswith(student.name)
        return student.platform or ("a file each" if by_file else "a folder each")

    counts = Counter(map(layout, students))
    return ", ".join(f"{name} ({count} student(s))" for name, count in counts.most_common())


def find_rows(students: list[Student], folder: Folder) -> dict[str, Student]:
    """Give each student a key. One from an earlier run is kept, since the marks hang on it."""
    records, removed = folder.records(), folder.records(REMOVED)
    assigned = {receipt for record in records.values() for receipt in record.assigned}
    rows: dict[str, Student] = {}
    free = dict(records)
    for test in (_same_name_and_id, _same_id, _same_work, _same_attempts):
        waiting = []
        for student in students:
            if key := next((key for key, record in free.items() if test(student, record)), ""):
                rows[key] = student
                del free[key]
            else:
                waiting.append(student)
        students = waiting
    for student in students:
        if student.id or not assigned.intersection(student.receipts):
            back = (key for key, record in removed.items() if _same_id(student, record))
            key = next((key for key in back if key not in records), student.new_key)
            while key in rows or key in records:  # Its first holder has since been renamed.
                key += "x"
            rows[key] = student
    return rows


def _same_name_and_id(student: Student, record: Record) -> bool:
    # nbgrader's ids are the names of folders, which can also be given without `submitted`.
    unnumbered = {student.id, record.id} <= {"", student.name}
    return student.name == record.name and (unnumbered or _same_id(student, record))


def _same_id(student: Student, record: Record) -> bool:
    # Format 1 kept no platform, and neither does an id that was typed before any download.
    return (
        bool(student.id) and student.id == record.id and record.platform in (student.platform, "")
    )


def _same_work(student: Student, record: Record) -> bool:
    """The same file can be named anew: with more of its class, or once it is not anonymous."""
    unmasked = {student.platform, record.platform} == {"Canvas", "Canvas anonymous"}

    def is_alike(sent: Sent) -> bool:
        if record.old:
            return bool(re.search(rf"(^|[/_]){re.escape(record.name)}(\W|_|$)", sent.given_path))
        if record.platform:
            return unmasked and sent.when == record.when
        short, long = sorted([f"/{sent.given_path}", f"/{record.path}"], key=len)
        return long.endswith(short)

    return any(map(is_alike, student.files)) and any(
        digest in (record.text, record.upload, *record.rivals) for digest in student.works
    )


def _same_attempts(student: Student, record: Record) -> bool:
    return record.old and named_attempt(record.name, student.files[0])


def find_row(wanted: str, records: dict[str, Record]) -> str:
    """Return the key of the one row that the instructor means, or "" if there is none."""
    wanted = unicodedata.normalize("NFC", wanted)
    keys = [key for key, record in records.items() if wanted in (key, record.label)]
    keys = keys or [key for key, record in records.items() if wanted in (record.name, record.id)]
    if len(keys) > 1:
        options = ", ".join(f"{key} for {records[key].label!r}" for key in keys)
        raise CourseError(f"{wanted!r} fits {len(keys)} rows. Name one by its key: {options}.")
    return keys[0] if keys else ""


def assign(
    found: list[Student], strays: list[File], wanted: str, records: dict[str, Record]
) -> dict[str, Student]:
    """Give every file to one student, who may be new if named as "NAME (ID)"."""
    # A document beside the notebook is no second student here.
    count = sum(bool(s.id) or any(is_notebook(item.file) for item in s.files) for s in found)
    if count > 1:
        raise CourseError(f"--student takes one student's files, and these are {count}'s.")
    sent = tuple(replace(item, doubt="") for student in found for item in student.files)
    sent += tuple(Sent(file, "", own=file.path.name) for file in strays)
    if key := find_row(wanted, records):
        record = records[key]
        return {key: Student(record.name, record.id, record.platform, sent, assigned=True)}
    name, _, number = wanted.rpartition(" (")
    if not (name and number[:-1] and number.endswith(")")):
        raise CourseError(
            f"No row has the name or id {wanted!r}. To add a student, give both, as in "
            '--student "Ada Okafor (11)".'
        )
    if holder := next((record for record in records.values() if record.id == number[:-1]), None):
        raise CourseError(
            f"That id belongs to the row {holder.label}. If you mean it, give the id alone."
        )
    platforms = [record.platform for record in records.values() if record.platform]
    platform = max(platforms, key=platforms.count, default="")
    student = Student(name, number[:-1], platform, sent, assigned=True)
    return {student.new_key: student}
