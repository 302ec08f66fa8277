"""Choose, read and write the course's files."""

from pathlib import Path
from typing import Any

import nbformat

from course_tools.errors import CourseError

SEAL = "seal"  # In a built notebook's metadata, where it is not paired with its source.


def of_lessons(paths: list[Path], lessons: list[str]) -> list[Path]:
    """Keep the files of the given lesson numbers, or all of them if none is given."""
    numbers = {path: path.name.partition("_")[0] for path in paths}
    wanted = {lesson.partition("_")[0].zfill(2) for lesson in lessons}
    if unknown := wanted - set(numbers.values()):
        known = ", ".join(sorted(set(numbers.values())))
        raise CourseError(f"There is no lesson {min(unknown)}. Choose from {known}.")
    return [path for path in paths if not wanted or numbers[path] in wanted]


def read_notebook(path: Path) -> Any:
    return nbformat.read(path, as_version=4)  # type: ignore[no-untyped-call]


def write_notebook(notebook: Any, path: Path) -> None:
    write_whole(path, nbformat.writes(notebook) + "\n")  # type: ignore[no-untyped-call]


def write_whole(path: Path, content: str | bytes) -> None:
    """Write the whole file or, if interrupted, none of it."""
    path.parent.mkdir(parents=True, exist_ok=True)
    partial = path.with_name(f".{path.name}.partial")
    partial.write_bytes(content.encode("utf-8", "replace") if isinstance(content, str) else content)
    partial.replace(path)


def clear_outputs(notebook: Any) -> None:
    for cell in notebook.cells:
        if cell.cell_type == "code":
            cell.outputs, cell.execution_count = [], None


def unlink_from_source(notebook: Any) -> None:
    """A student's notebook has no source beside it."""
    for link in ("jupytext", SEAL):
        notebook.metadata.pop(link, None)
