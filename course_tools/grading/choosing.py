"""Find the one notebook to grade among a student's files, or say why there is none."""

import re
from dataclasses import dataclass, field
from functools import cache

from course_lib.checks.catalogue import MATERIAL
from course_tools.grading.download import File
from course_tools.grading.exercise_set import CHECK_CALL, ExerciseSet
from course_tools.grading.uploads import Unreadable, Upload, is_notebook, read_upload


@dataclass
class Choice:
    upload: Upload | None = None
    notices: list[str] = field(default_factory=list)  # The instructor should read these.
    rivals: list[str] = field(default_factory=list)  # Digests of uploads that compete.


def choose(files: list[File], exercises: ExerciseSet, rivals: list[str], chosen: str) -> Choice:
    """`rivals` were reported by an earlier run, and `chosen` was given alone after that."""
    choice = Choice()
    candidates: dict[str, Upload] = {}
    paths, damaged = [], []
    for file in files:
        if not is_notebook(file):
            choice.notices.append(f"{file.path} is not a notebook, and was not graded.")
            continue
        try:
            upload = read_upload(file)
        except Unreadable as error:
            choice.notices.append(str(error))
            damaged.append(f"{file.path.name} {file.size}")
            paths.append(str(file.path))
            continue
        if mismatch := _mismatch(upload, exercises):
            choice.notices.append(f"{file.path} {mismatch}, and was not graded.")
        else:
            candidates.setdefault(upload.digest, upload)
            paths.append(str(file.path))

    # A damaged file competes too: it may be the one that the student meant.
    competing, listed = {*candidates, *damaged}, ", ".join(paths)
    choice.rivals = rivals if competing <= set(rivals) else []
    if len(competing) == 1 and candidates:
        (choice.upload,) = candidates.values()
        if len(paths) > 1:
            choice.notices.append(f"{len(paths)} uploads hold the same work: {listed}.")
    elif choice.rivals and chosen in candidates:
        choice.upload = candidates[chosen]
        choice.notices.append(f"Of {len(paths)} uploads, you chose {choice.upload.file.path}.")
    elif candidates:
        choice.rivals = sorted(competing)
        choice.notices.append(
            f"{len(paths)} different uploads: {listed}. None was chosen. Run again on a copy of "
            "the download that keeps only one of them."
        )
    return choice


def _mismatch(upload: Upload, exercises: ExerciseSet) -> str:
    text = "\n".join(cell.source for cell in upload.cells)
    ids = [cell.grade_id for cell in upload.cells] + [call[0] for call in CHECK_CALL.findall(text)]
    sets = {name[:2] for name in ids if re.match(r"\d\d-", name)}
    sets |= set(re.findall(r"^# Exercise set (\d\d)", text, re.MULTILINE))
    if exercises.lesson in sets:
        return ""
    if sets:
        return f"is the notebook of lesson {min(sets)}, not {exercises.lesson}"
    if lesson := _lesson_titles().get(text.partition("\n")[0]):
        return f"is the lesson {lesson}, not exercise set {exercises.lesson}"
    if any(re.search(rf"\b{task.function}\s*[(=]", text) for task in exercises.tasks):
        return ""
    return f"holds no task of exercise set {exercises.lesson}"


@cache
def _lesson_titles() -> dict[str, str]:
    titles = {}
    for path in MATERIAL.glob("notebooks/*.ipynb"):
        if title := re.search(r'"(# [^"\\]+)', path.read_text(encoding="utf-8")):
            titles[title[1]] = path.stem
    return titles
