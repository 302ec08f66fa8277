import shutil
import subprocess
import sys

import jupytext
import nbformat
import pytest
from course_files import LESSONS, ROOT, SOLUTIONS, each, read
from typer.testing import CliRunner

from course_tools import app

LESSON = """# %% [markdown]
# # A lesson, café

# %%
from course_lib.display import explore, new_plot, show, slider

print(f"{29.08:.2f}")

# %%
ax = new_plot("x", "y")
ax.plot([1, 2, 3], [4, 5, 6])
show(ax, alt="A line.")

# %%
explore(new_plot("x", "y"), lambda ax, n: f"{ax.plot([0, n]) and n}", alt="A.", n=slider([1, 2]))
"""
SOLUTION = """# %% answer="01-one"
def one():
    # BEGIN SOLUTION
    return 1
    # END SOLUTION


# %% [markdown] points=2 written="01-why"
# The model answer.
"""


def build(*arguments):
    return CliRunner().invoke(app, ["build", *arguments])


def files(root):
    return {path.relative_to(root): path.read_bytes() for path in root.glob("*/*.ipynb")}


def edit(path, old, new):
    text = path.read_text(encoding="utf-8")
    assert old in text
    path.write_text(text.replace(old, new), encoding="utf-8")


@pytest.fixture(scope="module")
def built(tmp_path_factory):
    root = tmp_path_factory.mktemp("built")
    for folder, source in [("notebooks", LESSON), ("solutions", SOLUTION)]:
        (root / folder / "src").mkdir(parents=True)
        (root / folder / "src/01_tiny.py").write_text(source, encoding="utf-8")
    with pytest.MonkeyPatch.context() as patch:
        patch.chdir(root)
        assert build().exit_code == 0
    return root


@pytest.fixture
def course(built, tmp_path, monkeypatch):
    shutil.copytree(built, tmp_path, dirs_exist_ok=True)
    monkeypatch.chdir(tmp_path)
    return tmp_path


def test_gives_the_same_bytes_twice(course, built):
    assert build().exit_code == 0
    assert files(course) == files(built)
    assert len(files(course)) == 3
    assert build("--check").exit_code == 0


def test_the_blank_has_stubs_and_nbgrader_metadata(course):
    code, written = read(course / "exercises/01_tiny.ipynb").cells
    assert code.source == "def one():\n    # YOUR CODE HERE\n    raise NotImplementedError()"
    assert code.metadata.nbgrader.solution
    assert (written.source, written.metadata.nbgrader.points) == ("YOUR ANSWER HERE", 2)


@pytest.mark.parametrize(
    ("path", "old", "new", "words"),
    [
        ("notebooks/src/01_tiny.py", "29.08", "1 / 0", "notebooks/01_tiny.ipynb differs"),
        ("solutions/src/01_tiny.py", "points=2", "points=3", "exercises/01_tiny.ipynb differs"),
        ("exercises/01_tiny.ipynb", "YOUR ANSWER", "MY ANSWER", "exercises/01_tiny.ipynb differs"),
        ("notebooks/01_tiny.ipynb", '"execution_count": 1', '"execution_count": null', "not run"),
        ("notebooks/01_tiny.ipynb", '"cells"', "<<<<<<<", "not a readable notebook"),
    ],
)
def test_check_names_a_stale_file_and_changes_nothing(course, path, old, new, words):
    edit(course / path, old, new)
    before = files(course)
    result = build("--check")
    assert result.exit_code == 1
    assert words in result.output
    assert files(course) == before


def test_check_names_missing_and_orphaned_files(course):
    (course / "exercises/01_tiny.ipynb").rename(course / "exercises/02_old.ipynb")
    output = build("--check").output
    assert "01_tiny.ipynb is missing" in output
    assert "02_old.ipynb has no source" in output


@pytest.mark.parametrize(
    ("path", "old", "new", "words"),
    [
        ("notebooks", "29.08:", "1 / 0:", "ZeroDivisionError"),
        ("notebooks", "print(", "import warnings; warnings.warn(", "printed a warning"),
        ("solutions", "    # END SOLUTION\n", "", "END SOLUTION"),
        ("solutions", ' answer="01-one"', "", "outside an answer cell"),
        ("solutions", " points=2", "", "needs points="),
    ],
)
def test_a_faulty_source_fails_and_leaves_the_notebooks_alone(course, built, path, old, new, words):
    edit(course / path / "src/01_tiny.py", old, new)
    result = build()
    assert result.exit_code == 1
    assert words in result.output
    assert files(course) == files(built)


def test_says_what_is_wrong_with_the_request(course, tmp_path_factory, monkeypatch):
    assert "no lesson 07" in build("7").output
    monkeypatch.chdir(tmp_path_factory.mktemp("elsewhere"))
    assert "in a clone" in build().output


def test_an_edit_saved_in_jupyterlab_reaches_the_source(course):
    manager = jupytext.TextFileContentsManager(root_dir=str(course))
    model = manager.get("notebooks/01_tiny.ipynb")
    model["content"].cells[0].source = "# A better title"
    manager.save(model, "notebooks/01_tiny.ipynb")
    source = (course / "notebooks/src/01_tiny.py").read_text(encoding="utf-8")
    assert source == LESSON.replace("A lesson, café", "A better title")


def test_saving_a_solution_in_jupyterlab_leaves_its_source_as_it_was(course):
    manager = jupytext.TextFileContentsManager(root_dir=str(course))
    manager.save(manager.get("solutions/01_tiny.ipynb"), "solutions/01_tiny.ipynb")
    assert (course / "solutions/src/01_tiny.py").read_text(encoding="utf-8") == SOLUTION


@each(LESSONS + SOLUTIONS)
def test_a_stored_notebook_writes_back_as_its_source(path):
    # Otherwise JupyterLab refuses to open it whenever it is the newer of the two files.
    source = path.parent / "src" / f"{path.stem}.py"
    assert jupytext.writes(read(path), "py:percent") == source.read_text(encoding="utf-8")


@pytest.mark.parametrize(
    ("old", "new", "summary"),
    [
        ("29.08", "29.08", "3 passed"),
        ("29.08", "29.09", "1 failed, 2 passed"),
        ("[4, 5, 6]", "[6, 5, 4]", "1 failed, 2 passed"),
        ("[0, n]", "[n, 0]", "1 failed, 2 passed"),
    ],
    ids=["nothing", "a printed number", "a figure's data", "an explorer's data"],
)
def test_nbval_with_the_projects_options_notices_a_change_in(course, old, new, summary):
    path = course / "notebooks/01_tiny.ipynb"
    notebook = read(path)
    for cell in notebook.cells:
        cell.source = cell.source.replace(old, new)
    nbformat.write(notebook, path)
    command = [sys.executable, "-m", "pytest", "-c", "pyproject.toml", "--nbval", path]
    result = subprocess.run(command, cwd=ROOT, capture_output=True, encoding="utf-8")
    assert summary in result.stdout.splitlines()[-1], result.stdout
