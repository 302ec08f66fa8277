import nbformat
from course_files import EXERCISES, LESSONS, ROOT, code_cells, read
from typer.testing import CliRunner

from course_tools import app


def start(*arguments):
    return CliRunner().invoke(app, ["start", *map(str, arguments), "--no-launch"])


def test_copies_lessons_and_blanks_and_nothing_else(tmp_path):
    folder = tmp_path / "Zoë's cours été" / "数据"
    assert start(folder).exit_code == 0
    copied = {path.relative_to(folder) for path in folder.rglob("*") if path.is_file()}
    assert copied == {path.relative_to(ROOT) for path in LESSONS + EXERCISES}


def test_a_copy_keeps_every_cell_but_has_no_pairing_and_no_output_but_its_questions(tmp_path):
    start(tmp_path)
    for original in LESSONS:
        copy = tmp_path / "notebooks" / original.name
        nbformat.validate(read(copy))
        assert [c.source for c in read(copy).cells] == [c.source for c in read(original).cells]
        assert all(bool(cell.outputs) == ("question" in cell.metadata) for cell in code_cells(copy))
        assert "jupytext" not in read(copy).metadata


def test_a_second_run_adds_what_is_missing_and_overwrites_nothing(tmp_path, monkeypatch):
    monkeypatch.chdir(tmp_path)
    start()
    mine = tmp_path / "my-course/exercises" / EXERCISES[0].name
    lost = tmp_path / "my-course/notebooks" / LESSONS[0].name
    mine.write_bytes(b"my work")
    lost.unlink()
    output = start().output
    assert "added 1 notebook" in output
    assert f"{mine.name} is not a readable notebook" in output
    assert mine.read_bytes() == b"my work"
    assert lost.exists()


def test_names_the_copies_that_have_a_newer_edition(tmp_path):
    start(tmp_path)
    edited, older, unmarked = (tmp_path / "exercises" / path.name for path in EXERCISES[:3])
    for path, edition in [(edited, None), (older, "earlier"), (unmarked, "")]:
        notebook = read(path)
        notebook.cells[-1].source += "  # mine"
        if edition is not None:
            notebook.metadata.course_edition = edition
        nbformat.write(notebook, path)
    _, heading, *names = start(tmp_path).output.splitlines()
    assert "newer edition" in heading
    assert [tmp_path / name.strip() for name in names] == [older, unmarked]


def test_refuses_the_originals_and_a_file(tmp_path):
    (tmp_path / "notes").write_bytes(b"mine")
    for folder, words in [(ROOT, "originals"), (tmp_path / "notes", "is a file")]:
        result = start(folder)
        assert result.exit_code == 1
        assert words in result.output
