"""Find the one notebook to grade among a student's files, or say why there is none."""

import json
import re
from contextlib import suppress
from dataclasses import dataclass, field, replace
from functools import cache
from pathlib import PurePosixPath

from course_lib.checks.catalogue import MATERIAL
from course_lib.study.handout import BRIEF
from course_tools.errors import CourseError
from course_tools.grading import limits
from course_tools.grading.download import READ_ERRORS
from course_tools.grading.exercise_set import ExerciseSet
from course_tools.grading.folder import Record
from course_tools.grading.platforms import Sent, lead
from course_tools.grading.students import Student
from course_tools.grading.uploads import Unreadable, Upload, is_notebook, read_upload
from course_tools.project.plan import MEMO

HELPERS = {".py", ".csv", ".tsv", ".txt", ".json", ".npy", ".npz"}
OTHER_SET = "is exercise set"
CALLED_ID = re.compile(r"""\b(?:ask|check)\(\s*["'](\d\d-[\w-]+)""")
UNORDERED = (
    "No name or date shows that the graded upload is the newest. If it is, give it alone, with "
    "--student. Another had this fault: "
)
MOST_LISTED = 4  # Files that are passed over, when a student zips a whole folder.


@dataclass
class Files:
    """What one student sent."""

    uploads: list[tuple[Sent, Upload]] = field(default_factory=list)
    damaged: list[Sent] = field(default_factory=list)
    faults: list[str] = field(default_factory=list)  # The student may read these.


def admit(student: Student, record: Record, exercises: ExerciseSet) -> tuple[Sent, Upload] | None:
    """Note in the record what the student sent. Return the upload that counts, if it is here."""
    files = _read(student, exercises)
    notices = [sent.doubt for sent in student.files if sent.doubt]
    if student.id and len(names := {sent.name for sent in student.files} - {""}) > 1:
        notices.append(f"This id has several names: {', '.join(sorted(names))}.")
    if student.id or not record.id:
        if student.name != record.name:
            notices.append(f"This row was called {record.name}.")
        record.name, record.id, record.platform = student.name, student.id, student.platform
    for _, upload in files.uploads if record.old else []:
        record.rivals = [upload.digest if d == upload.text_digest else d for d in record.rivals]
        if record.upload == upload.text_digest:
            record.upload, record.old = upload.digest, False

    undecided = record.undecided
    chosen = _choose(files, record, notices, forced=student.assigned)
    if student.assigned and not chosen:
        raise CourseError(" ".join(["Nothing was assigned.", *map(repr, files.faults + notices)]))
    if student.assigned or (undecided and not record.undecided):
        record.ungraded = []
    _note_ungraded(record, max(sent.time for sent in student.files), files.faults, chosen)
    if record.upload and not chosen:
        notices.append("The marks for the upload that was graded before are kept.")
    record.readable = bool(chosen or record.upload)
    record.told = [] if record.readable else files.faults
    record.notices = list(dict.fromkeys(record.ungraded + files.faults + notices))
    if chosen or not (record.upload and record.path):
        sent = chosen[0] if chosen else student.files[-1]
        # Feedback goes back under the platform's name for a file, not an email's.
        if sent.platform or not (record.path and (record.platform or student.assigned)):
            record.path = sent.given_path
    if chosen or not record.upload:
        record.late = (
            chosen[0].late if chosen else max(s.late for s in student.files)
        ) or record.late
    record.old = record.old and bool(record.upload)
    if student.assigned:
        record.assigned = sorted({*record.assigned, *student.receipts})
    return chosen


def _note_ungraded(
    record: Record, time: list[int], faults: list[str], chosen: tuple[Sent, Upload] | None
) -> None:
    """The faults of a student's latest upload stand, whatever older download is given next."""
    if (order := lead(time, record.ungraded_time)) > 0:
        record.ungraded = []
    elif not order and chosen and chosen[1].digest != record.upload:
        record.ungraded = [UNORDERED + fault.removeprefix(UNORDERED) for fault in record.ungraded]
    is_latest = lead(time, chosen[0].time) > 0 if chosen else lead(time, record.time) >= 0
    if is_latest:
        record.ungraded_time = record.ungraded_time if record.ungraded else time
        record.ungraded = list(dict.fromkeys(record.ungraded + faults))


def _choose(
    files: Files, record: Record, notices: list[str], *, forced: bool
) -> tuple[Sent, Upload] | None:
    def is_older(sent: Sent, digest: str) -> bool:
        if forced or digest == record.upload:
            return False
        if digest == record.text:  # The graded notebook, without its helpers.
            return True
        if sent.when and record.when and sent.when != record.when:
            return sent.when < record.when
        return digest in record.replaced or lead(sent.time, record.time) < 0

    # A damaged file competes too: it may be the one that the student meant.
    entries = [(sent, upload.digest) for sent, upload in files.uploads]
    entries += [(sent, f"{sent.file.path.name} {sent.file.size}") for sent in files.damaged]
    current = [(sent, digest) for sent, digest in entries if not is_older(sent, digest)]
    # Of dated attempts, the newest that can be read counts. Canvas's files are all one attempt.
    newest = max((s.when for s, u in files.uploads if (s, u.digest) in current), default=0)
    if newest and all(s.when and not s.platform.startswith("Canvas") for s, _ in entries):
        entries = [(s, d) for s, d in entries if s.when <= newest or s not in files.damaged]
        current = [(sent, digest) for sent, digest in current if sent.when == newest]
    bare = record.text if record.text != record.upload else ""
    notices += [
        f"{sent.file.path} {'lacks the helpers of' if digest == bare else 'is older than'} "
        "the upload that was graded. To grade it instead, give it alone, with --student."
        for sent, digest in entries
        if (sent, digest) not in current and not (digest in record.rivals and len(entries) > 1)
    ]
    competing = {digest for _, digest in current}
    listed = ", ".join(str(sent.file.path) for sent, _ in current)
    options = {u.digest: (sent, u) for sent, u in files.uploads if (sent, u.digest) in current}
    if not options:
        return None
    reported = competing <= set(record.rivals)
    if len(competing) == 1:
        (chosen,) = options.values()
        if len(current) > 1:
            notices.append(f"{len(current)} uploads hold the same work: {listed}.")
        if record.undecided and record.upload in options and not forced:
            return chosen  # The earlier download, given again, is no choice.
    elif reported and not record.undecided and record.upload in options:
        chosen = options[record.upload]
    else:
        record.rivals, record.undecided = sorted(competing), True
        files.faults.append(f"{len(current)} different uploads: {listed}. None was chosen.")
        notices.append("Run again on the one that you want, with --student.")
        return None
    if reported:
        notices.append(f"Of {len(record.rivals)} uploads, you chose {chosen[0].file.path}.")
    record.rivals, record.undecided = record.rivals if reported else [], False
    return chosen


def _read(student: Student, exercises: ExerciseSet) -> Files:
    files, aside = Files(), {}
    given = {BRIEF} if exercises.is_project and len(student.files) > 1 else set()
    own = [sent for sent in student.files if sent.file.path.name not in given]
    others = [sent for sent in own if not sent.receipt and not is_notebook(sent.file)]
    for sent in own:
        path = sent.file.path
        if sent in others:
            online = not sent.own or "_assignsubmission_onlinetext" in str(path)
            what = "a text or a link, not a notebook" if online else "not a notebook"
            what = "a zip that is damaged, empty or too large" if path.suffix == ".zip" else what
            aside[sent] = f"{path} is {what}, and was not graded."
        elif not sent.receipt:
            try:
                upload = read_upload(sent.file)
            except Unreadable as error:
                files.faults.append(str(error))
                files.damaged.append(sent)
                continue
            if mismatch := _mismatch(upload, exercises):
                aside[sent] = f"{path} {mismatch}, and was not graded."
            else:
                files.uploads.append((sent, upload))
    for place, (sent, upload) in enumerate(files.uploads):
        helpers = _helpers(sent, others, aside)
        files.uploads[place] = sent, replace(upload, helpers=helpers)
    files.faults += list(aside.values())[:MOST_LISTED]
    if len(aside) > MOST_LISTED:
        files.faults.append(f"{len(aside) - MOST_LISTED} more file(s) were not graded.")
    if all(sent.receipt for sent in student.files if sent.when == student.files[-1].when):
        files.faults.append(
            f"The attempt has no file. Any text is in {student.files[-1].file.path}."
        )
    return files


def _helpers(notebook: Sent, others: list[Sent], aside: dict[Sent, str]) -> dict[str, bytes]:
    """Read the code and data beside or below a notebook, and take them out of `aside`."""
    helpers: dict[str, bytes] = {}
    folder = notebook.file.path.parent
    canvas = notebook.platform.startswith("Canvas")  # Each of its files has a time of its own.
    for sent in sorted(others, key=lambda sent: sent.file.path.suffix != ".py"):
        path = sent.file.path
        if not (path.is_relative_to(folder) and (canvas or sent.when == notebook.when)):
            continue
        name = PurePosixPath(sent.own).name if path.parent == folder else path.relative_to(folder)
        # Canvas numbers a file that is uploaded again.
        name = re.sub(r"-\d+\.py$", ".py", str(name)) if canvas else str(name)
        if path.suffix not in HELPERS or re.search(r"[:\\\0]|(^|/)\.", name):
            continue
        size = sent.file.size + sum(map(len, helpers.values()))
        if size > limits.HELPER_BYTES or len(helpers) >= limits.HELPER_FILES:
            aside[sent] = f"{path} is past the limit for helper files, and was left out."
            continue
        with suppress(*READ_ERRORS):
            helpers[name] = sent.file.read(sent.file.size)
            aside.pop(sent, None)
    return helpers


def refuse_other_lesson(students: list[Student], exercises: ExerciseSet) -> None:
    """One student may send the wrong set. When most do, it is the wrong download."""
    right, wrong = 0, []
    for student in students:
        found = set()
        for sent in student.files:
            with suppress(Unreadable):
                if is_notebook(sent.file):
                    found.add(_mismatch(read_upload(sent.file), exercises))
        if "" in found:
            right += 1
        elif others := sorted(text for text in found if text.startswith(OTHER_SET)):
            wrong.append(others[0])
        if 2 * right >= len(students):
            return
    if len(wrong) > right:
        raise CourseError(
            f"For {len(wrong)} of {len(students)} student(s), the upload "
            f"{max(wrong, key=wrong.count)}. Nothing was graded or changed."
        )


def _mismatch(upload: Upload, exercises: ExerciseSet) -> str:
    """A lesson's steps and questions have its set's number too, so the whole id must fit."""
    if exercises.is_project and any(cell.records for cell in upload.cells):
        return ""
    text = "\n".join(cell.source for cell in upload.cells)
    ids = {cell.grade_id for cell in upload.cells} | set(CALLED_ID.findall(text))
    sets = set(re.findall(r"^# Exercise set (\d\d)", text, re.MULTILINE))
    if exercises.lesson in sets or any({q.id, q.answer_id} & ids for q in exercises.questions):
        return ""
    lessons = _lessons_by_sign()
    if MEMO in ids:
        return f"is the project, not {exercises.called}"
    sets |= {name[:2] for name in ids - set(lessons) if re.match(r"\d\d-", name)}
    if others := sets - {exercises.lesson}:
        return f"{OTHER_SET} {min(others)}, not {exercises.lesson}"
    functions = "|".join(task.function for task in exercises.tasks)
    # A student's own notebook may hold answers beside a step that was copied from the lesson.
    signs = [] if re.search(rf"\bdef ({functions})\(", text) else sorted(ids)
    for sign in [text.partition("\n")[0], *signs]:
        if sign in lessons:
            return f"is the lesson {lessons[sign]}, not {exercises.called}"
    if re.search(rf"\b({functions})\s*[(=]", text):
        return ""
    return f"holds no task of {exercises.called}"


@cache
def _lessons_by_sign() -> dict[str, str]:
    """Each lesson's name, by its title and by the ids of its steps and questions."""
    lessons: dict[str, str] = {}
    for path in MATERIAL.glob("notebooks/*.ipynb"):
        text = "\n".join("".join(cell["source"]) for cell in json.loads(path.read_bytes())["cells"])
        lessons |= dict.fromkeys([text.partition("\n")[0], *CALLED_ID.findall(text)], path.stem)
    return lessons
