"""The docs' examples run, and the README agrees with the lessons."""

import re

import pytest
from course_files import LESSONS, ROOT, code_cells, read

README = (ROOT / "README.md").read_text(encoding="utf-8")
EXAMPLES = {
    page.name: blocks
    for page in [ROOT / "README.md", *ROOT.glob("docs/*.md")]
    if (blocks := re.findall(r"(?ms)^```python\n(.*?)^```", page.read_text(encoding="utf-8")))
}


@pytest.mark.parametrize("page", sorted(EXAMPLES))
def test_a_pages_examples_run_in_order(page, tmp_path, monkeypatch, capsys):
    monkeypatch.chdir(tmp_path)
    names = {}
    for block in EXAMPLES[page]:
        exec(block, names)
    assert capsys.readouterr().out


def test_the_syllabus_gives_each_lessons_own_time():
    listed = dict(re.findall(r"(?m)^\| \[.*\(notebooks/(.*?)\) \|.*\| (\d+) \|$", README))
    opening = {path.name: " ".join(read(path).cells[0].source.split()) for path in LESSONS}
    assert listed == {
        name: re.search(r"takes about (\d+) minutes", text)[1] for name, text in opening.items()
    }


def numbers_in(text):
    return set(re.findall(r"\d+(?:[.,]\d+)*%?", text))


def test_a_figure_is_compared_whole():
    assert numbers_in("0.18 and 12,000.") - numbers_in("0.187, 12,000") == {"0.18"}


def test_the_figures_that_we_claim_are_printed_by_the_lesson():
    rows = re.findall(r"(?m)^\|[^|]*\|[^|]*\|([^|]*)\| (\d\d) \|$", README.partition("We get")[2])
    assert len(rows) >= 6
    for ours, lesson in rows:
        outputs = [output for cell in code_cells(LESSONS[int(lesson)]) for output in cell.outputs]
        printed = " ".join(output.get("text") or output.data["text/plain"] for output in outputs)
        assert numbers_in(ours) - numbers_in(printed) == set()
