"""Put a student's answers into the released notebook, for nbgrader to score and show."""

import copy
import html
from typing import Any

import nbformat
from nbgrader.preprocessors import ComputeChecksums

from course_tools.grading.exercise_set import ExerciseSet
from course_tools.grading.running import Outcome
from course_tools.grading.uploads import Cell

build: Any = nbformat.v4  # It has no annotations.


def released_notebook(exercises: ExerciseSet) -> Any:
    """By its checksum, nbgrader knows an answer cell that was left blank."""
    notebook, _ = ComputeChecksums().preprocess(copy.deepcopy(exercises.notebook), {})
    return notebook


def rebuild(
    exercises: ExerciseSet, answers: dict[str, str], outcomes: dict[str, Outcome], own: list[Cell]
) -> Any:
    notebook = released_notebook(exercises)
    cells = {given.grade_id: c for given, c in zip(exercises.cells, notebook.cells, strict=True)}
    for question in reversed(exercises.questions):  # So that an insertion moves no later place.
        answer = answers[question.id]
        if answer:
            cells[question.answer_id].source = answer if question.function else as_text(answer)
        if question.function:
            cells[question.id].outputs = _outputs(outcomes[question.id])
        else:
            rubric = build.new_markdown_cell(f"### For the marker only\n\n{question.rubric}")
            notebook.cells.insert(question.cells.stop, rubric)
    unused = [cell for cell in own if not any(cell.source.strip() in a for a in answers.values())]
    if unused:
        texts = ["## The student's other cells", *(as_text(cell.source) for cell in unused)]
        notebook.cells.append(build.new_markdown_cell("\n\n".join(texts)))
    return notebook


def as_text(text: str) -> str:
    """Formgrader obeys any HTML in a text cell, so leave nothing for Markdown or HTML to read."""
    escaped = html.escape(text).translate({ord(c): f"&#{ord(c)};" for c in "\n$\\`"})
    return f'<pre style="white-space: pre-wrap; word-break: normal; margin: 0">{escaped}</pre>'


def _outputs(outcome: Outcome) -> list[Any]:
    """nbgrader takes the number that a test cell returns as its partial credit."""
    points = {"text/plain": str(outcome.points)}
    return [
        build.new_output("stream", name="stdout", text=f"{outcome.feedback}\n"),
        build.new_output("execute_result", data=points, execution_count=None),
    ]
