"""Find the tasks in a notebook's source, and run the cells that define them."""

import ast
import re
from collections import Counter
from collections.abc import Iterator
from dataclasses import dataclass
from pathlib import Path
from types import SimpleNamespace
from typing import Any

from course_lib.checks.authoring import collecting
from course_lib.checks.task import Task

HEADING = re.compile(r"^## .*?(?: \((\d+) points?\))?$", re.MULTILINE)
IMPORT = re.compile(r"^(?:from \S+ )?import (?:\([^)]*\)|.*)", re.MULTILINE)


class SourceError(ValueError):
    """A fault in how a task is written."""


@dataclass(frozen=True)
class Question:
    """The cells of a task. A written question has no `cases` cell."""

    id: str
    points: int
    answer: Any
    cases: Any

    @property
    def function(self) -> str:
        """The last function in the answer cell. Any before it are its helpers."""
        return str(re.findall(r"^def (\w+)", self.answer.source, re.MULTILINE)[-1])


def cells_in(text: str) -> list[Any]:
    """Read cells as jupytext does. Importing jupytext would add two seconds to every notebook."""
    cells = []
    for options, source in re.findall(r"(?ms)^# %%([^\n]*)\n(.*?)(?=^# %%(?: |$)|\Z)", text):
        kind = re.search(r" \[(markdown|raw)\]", options)
        if kind:
            source = re.sub(r"(?m)^# ?", "", source)
        metadata = dict(re.findall(r"""(answer|written|question)=["']([^"']*)""", options))
        metadata["title"] = options.strip().partition(" ")[0]
        cell_type = kind[1] if kind else "code"
        cells.append(SimpleNamespace(cell_type=cell_type, metadata=metadata, source=source))
    return cells


def questions_in(cells: list[Any], path: Path) -> Iterator[Question]:
    in_a_set = path.parent.parent.name == "solutions"
    points, seen = "", set()
    for before, cell, after in zip([None, *cells], cells, [*cells[1:], None], strict=False):
        if cell.cell_type == "markdown":
            points = [points, *HEADING.findall(cell.source)][-1]
        if _is_cases(cell) and not (before and "answer" in before.metadata):
            raise SourceError(f"{_named(path)}: a `cases` cell must follow an answer cell.")
        if not (name := cell.metadata.get("answer") or cell.metadata.get("written")):
            continue
        is_code = "answer" in cell.metadata
        for fault, found in {
            f"an id such as {path.name[:2]}-two-words": not re.fullmatch(
                rf"{path.name[:2]}-[\w-]+", str(name)
            ),
            "an id that no other task has": name in seen,
            'a heading of its own that ends like "(2 points)"': in_a_set and not points,
            "a function in its answer cell": is_code and not re.search("(?m)^def ", cell.source),
            "a `cases` cell after its answer cell": is_code and not _is_cases(after),
        }.items():
            if found:
                raise SourceError(f"{_named(path)}: {name} needs {fault}.")
        yield Question(name, int(points or 1), cell, after if is_code else None)
        points = ""
        seen.add(name)


def _named(path: Path) -> str:
    return "/".join(path.parts[-3:])


def _is_cases(cell: Any) -> bool:
    return cell is not None and cell.metadata.get("title") == "cases"


def load_tasks(cells: list[Any], path: Path) -> list[Task]:
    """Run the answers, their cases, the `shared` cells, and the imports that these use."""
    questions = [question for question in questions_in(cells, path) if question.cases]
    own = [cell for question in questions for cell in (question.answer, question.cases)]
    needed = [cell for cell in cells if cell in own or cell.metadata.get("title") == "shared"]
    words = set(re.findall(r"\w+", "\n".join(cell.source for cell in needed)))
    namespace = {"__name__": f"tasks_{path.name[:2]}"}
    defined = Counter(re.findall(r"(?m)^def (\w+)", "\n".join(cell.source for cell in needed)))
    if twice := [name for name, count in defined.items() if count > 1]:
        raise SourceError(f"{_named(path)}: {twice[0]} is defined twice. Rename one.")
    tasks = []
    for cell in (cell for cell in cells if cell.cell_type == "code"):
        imports = (line for line in IMPORT.findall(cell.source) if _names_from(line) & words)
        code = cell.source if cell in needed else "\n".join(imports)
        with collecting() as fields:
            exec(compile(code, f"<{path.name}>", "exec"), namespace)
        for question in (question for question in questions if question.cases is cell):
            if "examples" not in fields:
                raise SourceError(f"{_named(path)}: {question.id} needs a call of cases(...).")
            answer: Any = namespace[question.function]
            tasks.append(Task(question.id, question.points, answer, **fields))
    return tasks


def _names_from(statement: str) -> set[str]:
    aliases = (node for node in ast.walk(ast.parse(statement)) if isinstance(node, ast.alias))
    return {alias.asname or alias.name.partition(".")[0] for alias in aliases}
