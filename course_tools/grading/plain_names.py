"""Name the students of a download that no platform made: a file each, or a folder each."""

import re
from collections import defaultdict
from dataclasses import dataclass
from functools import cache
from pathlib import PurePosixPath
from statistics import median_low

from course_lib.checks.catalogue import MATERIAL
from course_tools.grading.download import File
from course_tools.grading.folder import Record
from course_tools.grading.platforms import Sent
from course_tools.grading.uploads import ENDING

COPY = re.compile(r"( ?\(\d+\)|-Copy\d+| - Copy| copy( \d+)?)+$")
DOCUMENTS = {".pdf", ".html", ".htm", ".doc", ".docx", ".odt", ".rtf", ".pages", ".zip"}
# What people call the work, or a pile of it, and never a student.
WORDS = (
    "assignment|class|course|data|download|draft|exercise|final|homework|hw|late|lesson|my|"
    "notebook|project|ps|section|set|solution|study|submissions|submitted|untitled|week|work"
)


@dataclass(frozen=True)
class Place:
    file: File
    folders: tuple[PurePosixPath, ...]  # Those around it that could be a student's, inward.
    stem: str


def sort_by_name(files: list[File], notebooks: set[File], known: list[Record]) -> list[Sent]:
    places = [_place(file) for file in files]
    names = {record.name for record in known}
    in_folders = {r.name for r in known if r.name in PurePosixPath(r.path).parts[:-1]}
    works = [place for place in places if place.file in notebooks]
    homes = {f: _name(f) for p in places for f in p.folders if _name(f) in in_folders}
    doubt = ""
    if len({(place.folders, place.stem) for place in works}) != 1:
        homes |= {folder: _name(folder) for folder in _homes(works, 0)}
    elif (lone := works[0]).folders and not homes:
        # With nothing to compare it with, cy/essay.ipynb has the shape of extra/Cy.ipynb.
        parts = [_name(folder) for folder in lone.folders]
        parts += [] if _is_nameless(lone.stem) or in_folders else [lone.stem]
        if lone.stem not in names - in_folders or lone.stem not in parts:
            name = next((part for part in parts if part in names), "/".join(parts))
            homes[lone.folders[-1]] = name
            if "/" in name:
                doubt = f"{lone.file.path} does not show which name is the student's."
    # A folder beside the students' is a student's too, even with no notebook in it.
    beside = {home.parent for home in homes}
    busy = {folder for place in works for folder in place.folders}
    homes |= {
        f: _name(f) for p in places for f in p.folders if f.parent in beside and f not in busy
    }

    sent, piles = [], set()
    for place in places:
        file = place.file
        if home := next((folder for folder in place.folders if folder in homes), None):
            sent.append(Sent(file, homes[home], own=str(file.path.relative_to(home)), doubt=doubt))
        elif file in notebooks or place.stem in names:
            sent.append(Sent(file, place.stem or file.path.name, own=file.path.name))
            piles.add(file.path.parent)
    taken = {item.file for item in sent}
    return sent + _documents([file for file in files if file not in taken], piles, sent)


def _documents(files: list[File], piles: set[PurePosixPath], sent: list[Sent]) -> list[Sent]:
    """Where each student is a file, a PDF beside the notebooks may be all that one handed in."""
    names = {_words(item.name) for item in sent}
    found = []
    for file in files:
        # A zip is listed as a folder.
        given = next((f for f in file.path.parents if f.suffix.lower() == ".zip"), file.path)
        name = COPY.sub("", given.stem)
        is_own = not _is_nameless(name) and not any(other in _words(name) for other in names)
        if is_own and given.parent in piles and given.suffix.lower() in DOCUMENTS:
            doubt = f"If {given} is no student's, take it out, and run `course remove`."
            found.append(Sent(file, name, own=file.path.name, doubt=doubt))
    return found


def _words(name: str) -> str:
    """With a space at each end, so that Li is not found in Alice."""
    return " ".join(["", *re.findall(r"[^\W_]+", name.casefold()), ""])


def _homes(works: list[Place], depth: int) -> list[PurePosixPath]:
    """Find the folders at or below this depth that each hold one student's work."""
    inside = defaultdict(list)
    for work in works:
        if len(work.folders) > depth:
            inside[work.folders[depth]].append(work)
    kinds = {
        folder: {(w.folders, "" if _is_nameless(w.stem) else w.stem) for w in own}
        for folder, own in inside.items()
    }
    stems = [stem for kind in kinds.values() for stem in {stem for _, stem in kind}]
    one_each = len(inside) > 1 and (
        median_low(map(len, kinds.values())) == 1 or len(stems) >= 2 * len(set(stems))
    )
    wraps_all = [len(own) for own in inside.values()] == [len(works)]
    homes = []
    for folder, own in inside.items():
        branches = {work.folders[depth + 1] for work in own if len(work.folders) > depth + 1}
        here = [work.stem for work in own if len(work.folders) == depth + 1]
        alone = len(kinds[folder]) == 1 and not wraps_all
        nameless = not branches and all(map(_is_nameless, here))
        if alone or nameless or (one_each and (len(branches) < 2)):
            homes.append(folder)
        else:
            homes += _homes(own, depth + 1)
    return homes


def _place(file: File) -> Place:
    name = file.path.name
    stem = ENDING.sub("", name) if ENDING.search(name) else file.path.stem
    folders = [f for f in reversed(file.path.parents[:-1]) if not _is_nameless(_name(f))]
    return Place(file, tuple(folders), COPY.sub("", stem))


def _name(folder: PurePosixPath) -> str:
    return COPY.sub("", folder.stem) if folder.suffix.lower() == ".zip" else folder.name


def _is_nameless(name: str) -> bool:
    """A number alone may be a student's, and My is a given name."""
    words = re.findall(r"[^\W\d_]+", name)
    common = bool(words) and all(re.fullmatch(f"(?i)({WORDS})s?", word) for word in words)
    return (common and name.lower() != "my") or not name or name in _course_names()


@cache
def _course_names() -> set[str]:
    return {path.stem for path in MATERIAL.glob("exercises/*.ipynb")}
