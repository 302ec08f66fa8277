"""Put a student's answers into the released notebook, for nbgrader to score and show."""

import copy
import html
from collections.abc import Iterable
from typing import Any

import nbformat
from nbgrader.preprocessors import ComputeChecksums

from course_tools.grading.exercise_set import ExerciseSet
from course_tools.grading.outcomes import Outcome, Run
from course_tools.grading.uploads import Cell
from course_tools.grading.written import without_data

build: Any = nbformat.v4  # It has no annotations.
WRAPPED = "white-space: pre-wrap; word-break: normal; margin: 0"
PADDING = "<style>.output_html th, .output_html td { padding: 0.2em 0.7em }</style>"


def released_notebook(exercises: ExerciseSet) -> Any:
    """By its checksum, nbgrader knows an answer cell that was left blank."""
    notebook, _ = ComputeChecksums().preprocess(copy.deepcopy(exercises.notebook), {})
    return notebook


def rebuild(
    exercises: ExerciseSet,
    answers: dict[str, str],
    run: Run,
    own: list[Cell],
    pictures: dict[str, list[str]],
) -> Any:
    notebook = released_notebook(exercises)
    # From the solution, since formgrader would obey any HTML in the student's saved outputs.
    for place, outputs in exercises.shown.items():
        notebook.cells[place].outputs = outputs
    cells = {cell.metadata.get("nbgrader", {}).get("grade_id"): cell for cell in notebook.cells}
    for question in exercises.questions:
        answer = answers[question.id]
        if answer:
            cells[question.answer_id].source = (
                answer if question.function else as_text(answer, pictures.get(question.id, []))
            )
        if question.function:
            cells[question.id].outputs = _outputs(run.outcomes[question.id])
        else:
            text = ["### For the marker only", question.rubric, *run.traps]
            rubric = build.new_markdown_cell("\n\n".join(text))
            notebook.cells.insert(notebook.cells.index(cells[question.id]) + 1, rubric)
    notebook.cells[0].source += f"\n\n{PADDING}"  # Formgrader leaves tables unstyled.
    seen = {picture for listed in pictures.values() for picture in listed}
    unused = [
        cell
        for cell in own
        if not any(without_data(cell.source).strip() in answer for answer in answers.values())
        or not seen.issuperset(cell.pictures)
    ]
    if unused:
        texts = ["## The student's other cells", *(as_text(c.source, c.pictures) for c in unused)]
        notebook.cells.append(build.new_markdown_cell("\n\n".join(texts)))
    return notebook


def as_text(text: str, pictures: Iterable[str]) -> str:
    """Formgrader obeys any HTML in a text cell, so leave nothing for Markdown or HTML to read."""
    typed = f'<pre style="{WRAPPED}">{html.escape(without_data(text))}</pre>'
    images = (f'<img src="{html.escape(url)}" alt="A pasted picture">' for url in pictures)
    return past_markdown(typed + "".join(images))


def past_markdown(markup: str) -> str:
    """Markdown passes a block of HTML through if it has no blank line, formula or backtick."""
    return markup.translate({ord(c): f"&#{ord(c)};" for c in "\r\n$\\`"})


def _outputs(outcome: Outcome) -> list[Any]:
    """nbgrader takes the number that a test cell returns as its partial credit."""
    points = {"text/plain": str(outcome.points)}
    return [
        build.new_output("stream", name="stdout", text=f"{outcome.feedback}\n"),
        build.new_output("execute_result", data=points, execution_count=None),
    ]
