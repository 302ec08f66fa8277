"""`pytest --nbval` moves every control of every lesson. Here it must notice each kind of fault."""

import re
import subprocess
import sys

import nbformat
import pytest
from course_files import ROOT
from nbformat.v4 import new_code_cell, new_notebook

SETUP = """
import socket
import numpy as np
from course_lib.display import explore, new_plot, slider

def lesson(y=lambda a, b: a + b, text=lambda a, b: f"{a} {b}"):
    def move(ax, a, b):
        ax.plot([0, 1], [0, y(a, b)])
        return text(a, b)

    ax = new_plot("x", "y", xlim=(0, 1), ylim=(0, 9))
    return explore(ax, move, alt="A line.", a=slider([1, 2]), b=slider([1, 2]))
"""
CONNECT = """
with socket.create_server(("127.0.0.1", 0)) as server, socket.socket() as client:
    try:
        client.connect(server.getsockname())
    except OSError:
        pass
"""
FAULTS = {
    "the lesson has no explorer": [],
    "b leaves the picture alone": ["lesson(y=lambda a, b: a)"],
    "a leaves the text alone": ["lesson(text=lambda a, b: str(b))"],
    "ZeroDivisionError": ["lesson(y=lambda a, b: 1 / (4 - a - b))"],
    "RuntimeWarning": ["lesson(y=lambda a, b: np.log(4 - a - b))"],
    "is nan here": ["lesson(text=lambda a, b: f'{a} {b} is {np.nan if a == 2 else 0} here')"],
    "a later cell changed": ["k = 1\nlesson(y=lambda a, b: k * (a + b))", "k = 2"],
    "used the network": ["lesson()", CONNECT],
}


@pytest.mark.slow
def test_nbval_fails_a_faulty_lesson(tmp_path):
    """One kernel meets all the faults in turn, and the last two stay for the plugin's own cells."""
    *early, changed, online = FAULTS.values()
    sources = [SETUP]
    for cells in early:
        sources += [*cells, "_watcher.check_explorers()", "_watcher.explorers.clear()"]
    sources += [*changed, *online]
    (tmp_path / "notebooks").mkdir()
    notebook = new_notebook(cells=[new_code_cell(source) for source in sources])
    nbformat.write(notebook, tmp_path / "notebooks" / "faulty.ipynb")

    options = ["--nbval", "--nbval-current-env", "-p", "lessons.plugin"]
    options.append("-rN")  # In CI, pytest's summary would repeat each error in full.
    output = subprocess.run(
        [sys.executable, "-m", "pytest", *options, "-o", f"pythonpath='{ROOT / 'tests'}'"],
        cwd=tmp_path,
        capture_output=True,
        encoding="utf-8",
        errors="replace",
    ).stdout
    errors = re.findall(r"(?m)^AssertionError: .*", re.sub(r"\x1b\[[\d;]*m", "", output))
    assert len(errors) == len(FAULTS), output
    for words, error in zip(FAULTS, errors, strict=True):
        assert words in error
