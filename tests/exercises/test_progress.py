"""`progress` judges the answers as they stand in the notebook."""

import pytest

from course_lib.checks import check, progress, session

RIGHT, BROKEN = "def share_ill(y): return y.mean()", "def share_ill(y): return y.sum()"
CHECK = "check('00-share-ill', share_ill)"


@pytest.mark.parametrize(
    ("cells", "line"),
    [
        ([RIGHT, CHECK], "[x] right"),
        ([RIGHT], "[x] right"),
        ([RIGHT, CHECK, BROKEN], "[ ] wrong so far"),
        ([BROKEN, CHECK, RIGHT], "[x] right"),
        ([BROKEN, "check('00-share-ill', lambda y: y.mean())"], "[x] right"),
        ([BROKEN, "def mine(y): return y.mean()", "check('00-share-ill', mine)"], "[x] right"),
        ([RIGHT, CHECK, "share_ill = 0.25"], "[ ] not run yet"),
        ([], "[ ] not run yet"),
    ],
)
def test_progress(cells, line, capsys, monkeypatch):
    monkeypatch.setattr(session, "_checked", {})
    notebook = {"check": check, "progress": progress}
    for cell in [*cells, "progress('00')"]:
        exec(cell, notebook)
    lines = [" ".join(text.split()) for text in capsys.readouterr().out.splitlines()]
    assert line in [text.replace(" 00-share-ill", "") for text in lines]


def test_there_is_no_total_until_every_answer_has_run(capsys):
    exec("progress('01')", {"progress": progress})
    assert capsys.readouterr().out.endswith("Run all cells.\n")
