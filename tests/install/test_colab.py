"""The Colab route of docs/install.md, at Colab's versions. They need Python 3.11 to 3.13."""

import os
import sys

import nbformat
import pytest
from course_files import LESSONS, ROOT, code_cells, read
from install.programs import programs_of, repository, run

from course_lib.display.explorer import WIDGET_VIEW

pytestmark = pytest.mark.slow


def test_the_course_installs_in_a_running_notebook_and_changes_no_package(tmp_path):
    colab = tmp_path / "colab"
    programs = programs_of(colab)
    run("uv", "venv", "--seed", "--python", sys.executable, colab, cwd=tmp_path)
    run("uv", "pip", "install", "--python", colab, "-r", "tests/install/colab.txt", cwd=ROOT)

    def packages():
        return set(run("uv", "pip", "freeze", "--python", colab, cwd=tmp_path).splitlines())

    before, lesson, path = packages(), read(LESSONS[0]), tmp_path / "lesson.ipynb"
    install = f'%pip install "git+{repository(tmp_path / "repository").as_uri()}"'
    lesson.cells.insert(0, nbformat.v4.new_code_cell(install))
    nbformat.write(lesson, path)
    env = {"PATH": f"{programs}{os.pathsep}{os.environ['PATH']}"}
    run(programs / "jupyter", "execute", "--inplace", path, cwd=tmp_path, env=env)

    assert "ipywidgets==7.7.1" in before
    assert before < packages()
    outputs = [output for cell in code_cells(path) for output in cell.outputs]
    assert any(WIDGET_VIEW in output.get("data", {}) for output in outputs)
    assert any('class="quiz"' in output.get("data", {}).get("text/html", "") for output in outputs)
    assert any("NOT ATTEMPTED YET" in output.get("text", "") for output in outputs)
