"""`course start`: give the student a copy to work in."""

import signal
import subprocess
import sys
from pathlib import Path

from course_lib.checks.catalogue import MATERIAL
from course_tools.errors import CourseError
from course_tools.material import clear_outputs, read_notebook, unlink_from_source, write_notebook

FIRST_LESSON = "notebooks/00_start_here.ipynb"


def copy_course(folder: Path) -> tuple[int, int]:
    """Add the notebooks that `folder` lacks. Return how many were added and how many kept."""
    if folder.exists() and not folder.is_dir():
        raise CourseError(f"{folder} is a file. Name a folder for your copy.")
    if folder.resolve() == MATERIAL:
        raise CourseError(
            f"{folder} holds the course's originals, which an update replaces. "
            "Name another folder, such as my-course."
        )
    originals = [*MATERIAL.glob("notebooks/*.ipynb"), *MATERIAL.glob("exercises/*.ipynb")]
    added = 0
    for original in originals:
        copy = folder / original.relative_to(MATERIAL)
        if not copy.exists():
            notebook = read_notebook(original)
            stored = [
                (cell, cell.outputs) for cell in notebook.cells if "question" in cell.metadata
            ]
            clear_outputs(notebook)
            for cell, outputs in stored:  # A question can be read before a kernel runs it.
                cell.outputs = outputs
            unlink_from_source(notebook)
            write_notebook(notebook, copy)
            added += 1
    return added, len(originals) - added


def open_jupyterlab(folder: Path) -> int:
    """Run JupyterLab on the first lesson until the student stops it."""
    command = [sys.executable, "-m", "jupyterlab", f"--LabApp.default_url=/lab/tree/{FIRST_LESSON}"]
    return serve(command, folder)


def serve(command: list[str], folder: Path, env: dict[str, str] | None = None) -> int:
    """Run a Jupyter server on `folder` until it is stopped."""
    with subprocess.Popen([*command, "--ServerApp.root_dir=."], cwd=folder, env=env) as server:
        signal.signal(signal.SIGINT, signal.SIG_IGN)  # The server answers Ctrl+C itself.
        signal.signal(signal.SIGTERM, lambda *_: server.terminate())
        return server.wait()
