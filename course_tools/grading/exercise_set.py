"""The exercise set as it was handed out, with its rubrics."""

import hashlib
import re
from dataclasses import dataclass
from pathlib import Path
from typing import Any

from course_lib.checks.catalogue import MATERIAL, PACKAGE, sources_of, tasks_of
from course_lib.checks.task import Task
from course_lib.study.marking import POINTS, TITLES
from course_tools.errors import CourseError
from course_tools.grading.uploads import Cell, cell_from
from course_tools.material import of_lessons, read_notebook
from course_tools.project.plan import MEMO, PROJECT, blank_plan, markers_notebook, model_memo

CHECK_CALL = re.compile(r"""\bcheck\(\s*["'](\d\d-[\w-]+)["']\s*,\s*(\w+)\s*\)""")


@dataclass(frozen=True)
class Question:
    id: str
    title: str
    points: float
    cells: range  # From its heading to the cell that carries its points.
    function: str  # Empty for a written question.
    rubric: str  # Empty for a code task.

    @property
    def answer_id(self) -> str:
        """nbgrader's name for the cell that holds the answer and takes the marker's comment."""
        return f"{self.id}-answer" if self.function else self.id


@dataclass(frozen=True)
class ExerciseSet:
    name: str
    notebook: Any  # As the marker sees it, before the answers are put in.
    cells: list[Cell]  # As the student got them.
    questions: list[Question]
    shown: dict[int, list[Any]]  # What each question's demonstrations show, by the cell's place.
    digest: str  # Changes with the set or its checks, so that the class is graded again.

    @property
    def lesson(self) -> str:
        return self.name.partition("_")[0]

    @property
    def is_project(self) -> bool:
        return self.name == PROJECT

    @property
    def called(self) -> str:
        return "the project" if self.is_project else f"exercise set {self.lesson}"

    @property
    def checks(self) -> list[Task]:
        return [] if self.is_project else tasks_of(self.lesson)

    @property
    def title(self) -> str:
        return self.cells[0].source.partition("\n")[0].lstrip("# ")

    @property
    def tasks(self) -> list[Question]:
        return [question for question in self.questions if question.function]

    @property
    def demonstrations(self) -> list[str]:
        """The code that is neither an answer nor a check."""
        return [cell.source for cell in self.cells if cell.kind == "code" and not cell.grade_id]

    @property
    def points(self) -> float:
        return sum(question.points for question in self.questions)


def load_set(lesson: str) -> ExerciseSet:
    if lesson.lower() == PROJECT:
        return _project()
    path = of_lessons(sorted(MATERIAL.glob("exercises/*.ipynb")), [lesson])[0]
    notebook = read_notebook(path)
    cells = [cell_from(cell) for cell in notebook.cells]
    solved = read_notebook(MATERIAL / "solutions" / path.name).cells
    rubrics = {c.grade_id: c.source for c in map(cell_from, solved) if c.kind == "markdown"}

    questions: list[Question] = []
    start, title = 0, ""
    for index, cell in enumerate(cells):
        if cell.kind == "markdown" and (headings := re.findall(r"^## (.*)", cell.source, re.M)):
            start, title = index, re.sub(r" \(\d+ points?\)$", "", headings[-1])
        marks = notebook.cells[index].metadata.get("nbgrader", {})
        if not marks.get("grade"):
            continue
        function = dict(CHECK_CALL.findall(cell.source)).get(cell.grade_id, "")
        rubric = rubrics.get(cell.grade_id, "")
        if not function and not rubric:
            raise CourseError(f"{cell.grade_id} in {path} has no check(...) call and no rubric.")
        span = range(start, index + 1)
        questions.append(Question(cell.grade_id, title, marks.points, span, function, rubric))
        start = index + 1

    outputs = {cell.source: cell.outputs for cell in solved if cell.cell_type == "code"}
    shown = {
        place: outputs[notebook.cells[place].source]
        for question in questions
        for place in question.cells[:-1]
        if cells[place].kind == "code" and notebook.cells[place].source in outputs
    }
    code = [*sorted(PACKAGE.glob("checks/*.py")), sources_of(path.name[:2])[0]]
    digest = _digest(cells, questions, code)
    return ExerciseSet(path.stem, notebook, cells, questions, shown, digest)


def _project() -> ExerciseSet:
    cells, memo = [cell_from(cell) for cell in blank_plan().cells], model_memo()
    questions = [
        Question(f"17-{name}", TITLES[name], points, range(0), "hand_in", "")
        for name, points in POINTS.items()
    ]
    span = range(len(cells) - 2, len(cells))
    rubric = "**Rubric.**" + memo.source.partition("**Rubric.**")[2]  # Each memo has other facts.
    questions.append(Question(MEMO, "The memo", memo.metadata.points, span, "", rubric))
    digest = _digest(cells, questions, sorted(PACKAGE.glob("study/*.py")))
    return ExerciseSet(PROJECT, markers_notebook(), cells, questions, {}, digest)


def _digest(cells: list[Cell], questions: list[Question], code: list[Path]) -> str:
    content = repr([cells, questions, *(file.read_text(encoding="utf-8") for file in code)])
    return hashlib.sha256(content.encode()).hexdigest()
