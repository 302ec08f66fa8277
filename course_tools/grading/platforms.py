"""Recognise the platforms' downloads. A layout must fit a download as a whole."""

import re
from collections import defaultdict
from collections.abc import Callable, Sequence
from contextlib import suppress
from dataclasses import dataclass, replace
from datetime import datetime
from itertools import takewhile
from pathlib import PurePosixPath
from statistics import median

import yaml

from course_tools.errors import CourseError
from course_tools.grading.download import READ_ERRORS, File
from course_tools.grading.folder import Record


@dataclass(frozen=True)
class Sent:
    """A file, and what its place in the download says about it."""

    file: File
    name: str
    id: str = ""
    platform: str = ""
    own: str = ""  # The end of its path, which the student chose.
    when: int = 0  # Grows with time among one student's uploads. 0 is unknown.
    late: str = ""
    doubt: str = ""  # About whose it is.
    receipt: bool = False  # The platform wrote it.

    @property
    def given_path(self) -> str:
        """A file in a student's zip goes by the zip's name."""
        start = str(self.file.path).removesuffix(self.own)
        return start + re.sub(r"(?i)(\.zip)/.*", r"\1", self.own)

    @property
    def time(self) -> list[int]:
        """What can place it among the student's uploads, the surest first."""
        return [self.when, self.file.date if self.platform else 0]


def lead(first: Sequence[int], second: Sequence[int]) -> int:
    """Positive if the first time is the later, negative if the earlier, and 0 if nothing tells."""
    return next((a - b for a, b in zip(first, second, strict=True) if a and b and a != b), 0)


Matches = dict[File, re.Match[str]]
Reader = Callable[[Matches, list[File], list[Record]], list[Sent]]

YEARS = range(2020, 2100)

# Canvas's download is flat, so only a student's zip can follow a name.
ATTACHMENT = r"(?:(?P<when>[1-9]\d*)_(?P<own>[^/]+?(?:(?i:\.zip)/.+)?)|(?:text|link)\.html)$"
CANVAS = rf"(?P<name>[^/A-Z]*?)_(?P<late>LATE_|late_)?(?P<id>[1-9]\d*)_{ATTACHMENT}"
ANONYMOUS = rf"(?P<late>LATE_)?(?P<name>anon)_(?P<id>[A-Za-z\d]+)_{ATTACHMENT}"
MOODLE = r"(?P<name>[^/]*?)_(?P<id>\d+)_assignsubmission_[a-z]+_?/?(?P<own>.*)"
BLACKBOARD = r"(?P<name>[^/]+?)_attempt_(?P<when>\d{4}(?:-\d\d){5})(?:_(?P<own>.+)|\.txt)"
BRIGHTSPACE = r"(?P<id>\d+)-\d+ - (?P<name>[^/]+?) - (?P<date>[^/]*\d{4}[^/]*?)(?:/| - )(?P<own>.+)"
GRADESCOPE = r"(?P<name>submission_(?P<when>\d+))/(?P<own>.+)"
NBGRADER = r"submitted/(?P<name>(?P<id>[^/]+))/[^/]+/(?P<own>.+)"


def sort_by_platform(files: list[File], notebooks: set[File], known: list[Record]) -> list[Sent]:
    """Name the files that a platform named. The layout that fits most files is tried first."""
    found = {layout: _matches(layout, files) for layout in LAYOUTS}
    sent: list[Sent] = []
    left = set(files)
    for layout in sorted(LAYOUTS, key=lambda layout: -len(found[layout])):
        matches = {file: match for file, match in found[layout].items() if file in left}
        _, read, unmistakable = LAYOUTS[layout]
        if matches and (unmistakable or len(matches) >= len(notebooks & left - set(matches))):
            own = [record for record in known if record.platform in (layout, "")]
            sent += [replace(item, platform=layout) for item in read(matches, files, own)]
            left -= {item.file for item in sent}
    return sent


def named_attempt(name: str, sent: Sent) -> bool:
    """Format 1 called a student by the whole name of an attempt. Is `name` one of this student?"""
    if sent.platform not in ("Blackboard", "Brightspace", "Canvas anonymous"):
        return False
    old, new = (_search(sent.platform, text) for text in (f"{name}.zip/x", str(sent.file.path)))
    part = "name" if sent.platform == "Blackboard" else "id"
    return bool(old and new and old[part] == new[part])


def _search(layout: str, path: str) -> re.Match[str] | None:
    return re.search(f"(?:^|/){LAYOUTS[layout][0]}", path)


def _matches(layout: str, files: list[File]) -> Matches:
    return {file: match for file in files if (match := _search(layout, str(file.path)))}


def _sent(file: File, match: re.Match[str]) -> Sent:
    said = defaultdict(str, match.groupdict(""))
    late = "" if "late" not in said else "yes" if said["late"] else "no"
    when = int(said["when"].replace("-", "") or 0)
    return Sent(file, said["name"], said["id"], "", said["own"], when, late)


def _as_named(matches: Matches, files: list[File], known: list[Record]) -> list[Sent]:
    sent = [_sent(file, match) for file, match in matches.items()]
    return [replace(item, receipt=item.own == "timestamp.txt") for item in sent]


def _canvas(matches: Matches, files: list[File], known: list[Record]) -> list[Sent]:
    readings = [_readings(_sent(file, match)) for file, match in matches.items()]
    sure = [(only.id, only.when) for only, *others in readings if not others and only.when]
    sure += [(record.id, record.when) for record in known if record.when]
    # With nothing to compare, take the sizes of a real server's ids.
    sizes = [median(len(str(n)) for n in numbers) for numbers in zip(*sure, strict=True)] or [5, 7]
    ids = {record.id for record in known if record.platform}

    def oddness(item: Sent) -> tuple[bool, bool, float]:
        apart = abs(len(item.id) - sizes[0]) + abs(len(str(item.when)) - sizes[1])
        return item.id not in ids, item.when in YEARS, apart

    sent = []
    for options in readings:
        best, *others = sorted(options, key=oddness)
        if others and (not sure or oddness(best) == oddness(others[0])):
            doubt = f"The id in {best.file.path} may be {others[0].id}. It was read as {best.id}."
            best = replace(best, doubt=doubt)
        sent.append(best)

    # People put numbers in names too: ada/hw_5_2026_final.ipynb, or ada_2026_10_hw.ipynb.
    folders = {PurePosixPath(item.given_path).parent for item in sent}
    places = {(PurePosixPath(item.given_path).parent, item.id) for item in sent}
    seen = {item.id for item in sent}
    by_folder = any(record.name in PurePosixPath(record.path).parts for record in known)
    folder_each = len(places) == len(folders) and (
        len(folders) > 1 or (by_folder and not ids and PurePosixPath() not in folders)
    )
    shared = len({item.name for item in sent}) >= 2 * len(seen)
    dated = not ids and any(all(y in (s.id, str(s.when)) for s in sent) for y in map(str, YEARS))
    return [] if (folder_each or shared or dated) and not seen & ids else sent


def _readings(first: Sent) -> list[Sent]:
    """A name can end in a number and a file's can start with one: team_1_11_501_2026_hw."""
    more = None if first.late == "yes" else re.match(r"([1-9]\d*)_(.+)", first.own)
    if not more:
        return [first]
    name = f"{first.name}_{first.id}"
    moved = replace(first, name=name, id=str(first.when), when=int(more[1]), own=more[2])
    return [first, *_readings(moved)]


def _blackboard(matches: Matches, files: list[File], known: list[Record]) -> list[Sent]:
    """ASSIGNMENT_USERNAME can be cut at any _. A receipt says where, or else the others do."""
    earlier = ((_search("Blackboard", record.path), record) for record in known if record.id)
    people = {match["name"]: (record.name, record.id) for match, record in earlier if match}
    for file, match in matches.items():
        with suppress(*READ_ERRORS):
            text = "" if match["own"] else file.read(4096).decode("utf-8-sig", "replace")
            said = re.match(r"[^:\n]*: (.*) \((.+)\)", text)
            if said and match["name"].endswith(f"_{said[2]}"):
                people[match["name"]] = said[1], said[2]
    starts = [*people, *(match["name"] for match in matches.values())]
    columns = zip(*(start.split("_")[:-1] for start in starts), strict=False)
    cut = sum(len(words[0]) + 1 for words in takewhile(lambda c: len(set(c)) == 1, columns))
    sent = []
    for file, match in matches.items():
        name, username = people.get(match["name"], (match["name"][cut:],) * 2)
        sent.append(replace(_sent(file, match), name=name, id=username, receipt=not match["own"]))
    return sent


def _brightspace(matches: Matches, files: list[File], known: list[Record]) -> list[Sent]:
    sent = []
    for file, match in matches.items():
        when = 0
        with suppress(ValueError):  # A date in another language gives no order.
            date = re.sub(r" (\d{3}) ", r" 0\1 ", match["date"])
            when = int(f"{datetime.strptime(date, '%b %d, %Y %I%M %p'):%Y%m%d%H%M}")
        sent.append(replace(_sent(file, match), when=when))
    return sent


def _gradescope(matches: Matches, files: list[File], known: list[Record]) -> list[Sent]:
    """A submission's id changes with each upload, so the student's own id comes from the list."""
    sent = []
    for listing in (file for file in files if file.path.name == "submission_metadata.yml"):
        try:
            # This loader keeps every value as text, and so the leading zeros of an id.
            entries = yaml.load(listing.read(listing.size), yaml.BaseLoader)
            for file, match in matches.items():
                for who in entries.get(match["name"], {}).get(":submitters", []):
                    name, number = who[":name"] + "", who.get(":sid") or who[":email"]
                    sent.append(replace(_sent(file, match), name=name, id=number + ""))
        except (yaml.YAMLError, AttributeError, KeyError, TypeError, *READ_ERRORS):
            raise CourseError(
                f"{listing.path} is damaged, and it alone names the students. Download it again."
            ) from None
    return sent


# Each has a pattern, a reader, and whether no person would name a file that way by chance.
LAYOUTS: dict[str, tuple[str, Reader, bool]] = {
    "Moodle": (MOODLE, _as_named, True),
    "Blackboard": (BLACKBOARD, _blackboard, True),
    "Brightspace": (BRIGHTSPACE, _brightspace, True),
    "Gradescope": (GRADESCOPE, _gradescope, False),
    "nbgrader": (NBGRADER, _as_named, False),
    "Canvas anonymous": (ANONYMOUS, _as_named, False),
    "Canvas": (CANVAS, _canvas, False),
}
