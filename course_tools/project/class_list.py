"""Read who is in the class: from a platform's sheet, or from a plain list of names."""

import re
from collections import Counter
from collections.abc import Collection
from dataclasses import dataclass
from pathlib import Path

from course_tools.errors import CourseError
from course_tools.exporting.matching import letters_of
from course_tools.exporting.sheets import NoPlatform, read_sheet

HEADING = re.compile(r"(?i)((full|student)[ _]?)?names?|students?")
NAME = re.compile(r"[^,;\t@]+(, [^,;\t@]+)?")  # "Lee, Ann" is a name, and "Ann,Lee" two columns.


@dataclass(frozen=True)
class Person:
    name: str
    id: str = ""
    platform: str = ""

    @property
    def label(self) -> str:
        return f"{self.name} ({self.id})".strip() if self.id else self.name

    def shares_id(self, other: "Person") -> bool:
        return bool(self.id) and (self.id, self.platform) == (other.id, other.platform)

    def shares_name(self, other: "Person") -> bool:
        """Canvas's downloads call Ada Okafor "okaforada"."""
        return bool(_spellings(self.name) & _spellings(other.name))

    def candidates_among(self, people: Collection["Person"]) -> list["Person"]:
        """Who the sender of an upload may be. Two ids from Canvas are two people."""
        possible = [p for p in people if not p.platform == self.platform == "Canvas"]
        return (
            list(filter(self.shares_id, people))
            or [p for p in possible if letters_of(p.name) == letters_of(self.name) and not self.id]
            or list(filter(self.shares_name, possible))
        )


def _spellings(name: str) -> set[str]:
    words = [word for word in re.split(r"[\s_]+", name) if word.casefold() != "project"]
    return {letters_of("".join(words[i:] + words[:i])) for i in range(len(words))} - {""}


def read_class_list(path: Path) -> list[Person]:
    try:
        sheet = read_sheet(path)
    except NoPlatform:
        return _plain_list(path)
    return [Person(row.name, row.id, sheet.platform) for row in sheet.rows]


def _plain_list(path: Path) -> list[Person]:
    names = []
    for number, line in enumerate(path.read_text(encoding="utf-8-sig").splitlines(), 1):
        # A spreadsheet adds quotes and empty cells.
        name = re.sub(r'^"(.*)"$', r"\1", line.strip(" ,;\t")).replace('""', '"').strip()
        if name.startswith(("#", "sep=")):  # A comment, or Excel's note of the separator.
            continue
        if name and not (NAME.fullmatch(name) and letters_of(name)):
            raise CourseError(
                f"{path} is not a sheet from Canvas or Moodle, and its line {number} is not one "
                f"name: {line[:60]!r}. A plain list has one name on each line, and nothing else."
            )
        if name and not HEADING.fullmatch(name):
            names.append(" ".join(name.split()))
    if not names:
        raise CourseError(f"{path} lists no students.")
    counts = Counter(map(letters_of, names))
    if twice := [name for name in names if counts[letters_of(name)] > 1]:
        raise CourseError(
            f"{path} lists {twice[0]!r} twice. If they are two people, add something to each name."
        )
    return [Person(name) for name in names]
