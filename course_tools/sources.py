"""Read a notebook from its jupytext source, with nothing in it left to chance."""

import hashlib
from collections import Counter
from pathlib import Path
from typing import Any

import jupytext
import nbformat

from course_tools.errors import CourseError

METADATA = {
    "jupytext": {
        "formats": "ipynb,src//py:percent",
        "notebook_metadata_filter": "-all",
        "cell_metadata_filter": "-nbgrader",
    },
    "kernelspec": {"display_name": "Python 3 (ipykernel)", "language": "python", "name": "python3"},
    "language_info": {"name": "python", "pygments_lexer": "ipython3"},
}


def read_source(path: Path) -> Any:
    notebook = jupytext.read(path, fmt="py:percent")
    notebook.metadata = nbformat.from_dict(METADATA)  # type: ignore[no-untyped-call]
    notebook.nbformat_minor = 5
    seen: Counter[str] = Counter()
    for cell in notebook.cells:
        if marks := _nbgrader_marks(cell):
            cell.metadata["nbgrader"] = marks
        # An id that follows the content stays the same when other cells are added.
        key = marks.get("grade_id", cell.source)
        seen[key] += 1
        cell.id = hashlib.sha256(f"{key}{seen[key]}".encode()).hexdigest()[:10]
    return notebook


def _nbgrader_marks(cell: Any) -> dict[str, Any]:
    """Spell out the short cell options `answer=`, `check=`, `written=` and `points=`."""
    for option, (suffix, solution, grade) in {
        "answer": ("-answer", True, False),
        "check": ("", False, True),
        "written": ("", True, True),
    }.items():
        if option in cell.metadata:
            marks = {"grade_id": cell.metadata[option] + suffix, "schema_version": 3}
            marks |= {"solution": solution, "grade": grade, "locked": not solution, "task": False}
            if grade and "points" not in cell.metadata:
                raise CourseError(f"The cell {option}={cell.metadata[option]!r} needs points=.")
            return marks | ({"points": cell.metadata["points"]} if grade else {})
    return {}
