"""The project's notebooks. The plan and the rubric have their source in lesson 17."""

from typing import Any

import nbformat

from course_lib.checks.catalogue import MATERIAL
from course_lib.study.marking import POINTS, TITLES
from course_tools.material import clear_outputs, read_notebook, unlink_from_source

PROJECT, LESSON, MEMO = "project", "17_your_own_study.ipynb", "17-memo"
OPENING = """\
# Your own study

This problem is yours alone: everyone in the class has other data, costs and traps. Keep this
notebook in its folder, beside `past.csv` and `future.csv`, and put that folder inside your copy of
the course. When you are done, save this notebook **with its outputs**, and upload it alone.

First try a practice study in lesson 17, which shows you its truth."""
FIRST_CELL = """\
from course_lib.study import hand_in, open_study

study = open_study(".")
study"""
build: Any = nbformat.v4  # It has no annotations.


def model_memo() -> Any:
    """The worked study's memo, with the rubric and nbgrader's metadata."""
    cells = read_notebook(MATERIAL / "solutions" / LESSON).cells
    return next(cell for cell in cells if cell.metadata.get("written") == MEMO)


def blank_plan() -> Any:
    notebook = read_notebook(MATERIAL / "notebooks" / LESSON)
    clear_outputs(notebook)
    unlink_from_source(notebook)
    rules, first, last = (i for i, cell in enumerate(notebook.cells) if "plan" in cell.metadata)
    notebook.cells = [
        build.new_markdown_cell(OPENING, id="opening"),
        notebook.cells[rules],
        build.new_code_cell(FIRST_CELL, id="study"),
        *notebook.cells[first : last + 1],
    ]
    notebook.cells[-1].metadata = model_memo().metadata
    return notebook


def markers_notebook() -> Any:
    """What formgrader shows: the three automatic marks with their reasons, and then the memo."""
    notebook = blank_plan()
    cells = [build.new_markdown_cell("# Your own study", id="title")]
    for name, points in POINTS.items():
        marks = {"schema_version": 3, "task": False, "grade_id": f"17-{name}"}
        answer = {
            "grade_id": f"17-{name}-answer",
            "solution": True,
            "grade": False,
            "locked": False,
        }
        graded = {"points": points, "solution": False, "grade": True, "locked": True}
        cells += [
            build.new_markdown_cell(f"## {TITLES[name]}", id=f"{name}-title"),
            build.new_code_cell(id=f"{name}-answer", metadata={"nbgrader": marks | answer}),
            build.new_code_cell(id=name, metadata={"nbgrader": marks | graded}),
        ]
    notebook.cells = cells + notebook.cells[-2:]
    return notebook
