"""Whose file is whose, and what is refused. None of this starts a kernel."""

import json
import sys
import unicodedata

import pytest
from grading.classroom import NAME, Work, cell, write_folder, write_zip
from typer.testing import CliRunner

from course_tools import app
from course_tools.grading import limits
from course_tools.grading.choosing import choose
from course_tools.grading.download import open_download
from course_tools.grading.exercise_set import load_set
from course_tools.grading.folder import FORMAT, open_folder
from course_tools.grading.students import lateness, sort_by_student

DOWNLOADS = {
    "canvas": {
        "okaforada_11_501_05_weighted_loss.ipynb": ("okaforada", "11", "no"),
        "núñezjosé_LATE_12_502_my work (1).ipynb": ("núñezjosé", "12", "yes"),
        "okaforada_13_503_Untitled.ipynb": ("okaforada", "13", "no"),
    },
    "moodle folders": {
        "Ada Okafor_11_assignsubmission_file_/a.ipynb": ("Ada Okafor", "11", ""),
        "ليلى حداد_12_assignsubmission_file/hw_1_2_final.ipynb": ("ليلى حداد", "12", ""),
    },
    "moodle prefixes": {
        "Ada Okafor_11_assignsubmission_file_a.ipynb": ("Ada Okafor", "11", ""),
        "王小明_12_assignsubmission_file_作业.ipynb": ("王小明", "12", ""),
    },
    "plain files": {
        "week 5/Ada Okafor.ipynb": ("Ada Okafor", "", ""),
        "week 5/Иван (1).IPYNB": ("Иван", "", ""),
        unicodedata.normalize("NFD", "week 5/José.ipynb"): ("José", "", ""),
        "week 5/no ending": ("no ending", "", ""),
    },
    "a folder each": {
        f"ada/my-course/exercises/{NAME}.ipynb": ("ada", "", ""),
        "ben/final.ipynb": ("ben", "", ""),
        f"cai/{NAME}/{NAME}.ipynb": ("cai", "", ""),
    },
}
CLUTTER = {"__MACOSX/._a.ipynb": b"\0", ".ipynb_checkpoints/a.ipynb": b"{}", ".DS_Store": b"\0"}


@pytest.mark.parametrize("write", [write_zip, write_folder])
@pytest.mark.parametrize("layout", DOWNLOADS)
def test_each_layout_names_its_students(tmp_path, layout, write):
    source = write(tmp_path / "download", dict.fromkeys(DOWNLOADS[layout], Work()) | CLUTTER)
    exercises = load_set("05")
    with open_download(source, tmp_path / "out") as files:
        students, strays = sort_by_student(files)
        assert all(choose(own, exercises, [], "").upload for own in students.values())
    found = [(student.name, student.id, lateness(own)) for student, own in students.items()]
    assert sorted(found) == sorted(DOWNLOADS[layout].values())
    assert len({student.key for student in students}) == len(found)
    assert strays == []


def refusal(source, out, lesson="05"):
    result = CliRunner().invoke(app, ["grade", lesson, str(source), "--out", str(out)])
    assert isinstance(result.exception, SystemExit), result.exception
    assert result.exit_code == 1
    return " ".join(result.output.split())


@pytest.mark.parametrize(
    "name", ["../b.ipynb", "a/../../b.ipynb", "..\\b.ipynb", "/b.ipynb", "C:/b.ipynb"]
)
def test_a_path_that_leaves_the_archive_is_refused(tmp_path, name):
    source = write_zip(tmp_path / "download.zip", {"a.ipynb": Work(), name: Work()})
    assert "leaves the archive" in refusal(source, tmp_path / "out")
    assert list(tmp_path.iterdir()) == [source]


def test_too_many_files_are_refused(tmp_path):
    files = {f"{number}.ipynb": b"" for number in range(limits.DOWNLOAD_FILES + 1)}
    source = write_zip(tmp_path / "download.zip", files)
    assert "limit of 20,000 files" in refusal(source, tmp_path / "out")
    assert not (tmp_path / "out").exists()


@pytest.mark.parametrize("write", [write_zip, write_folder])
def test_too_large_a_download_is_refused(tmp_path, monkeypatch, write):
    monkeypatch.setattr(limits, "DOWNLOAD_BYTES", limits.MB)
    source = write(tmp_path / "download", dict.fromkeys("ab", b" " * limits.MB))
    assert "2 MB unpacked. The limit is 1 MB" in refusal(source, tmp_path / "out")


@pytest.mark.parametrize(
    ("content", "cause"),
    [
        (lambda: b" " * (limits.NOTEBOOK_BYTES + 1), "limit of 50 MB"),
        (lambda: Work().insert("05-row-weights", *[cell("1")] * 2_000), "limit of 2,000 cells"),
        (lambda: Work().insert("05-row-weights", "#" * 10**6), "limit of 1,000,000 typed"),
        (lambda: b"[" * 100_000, "cannot be read as a notebook"),
        (lambda: b"", "the file is empty"),
        (lambda: b"[1]", "it has no cells"),
    ],
)
def test_a_notebook_past_a_limit_or_damaged_is_reported(tmp_path, content, cause):
    source = write_zip(tmp_path / "download.zip", {"ada.ipynb": content()})
    with open_download(source, tmp_path / "out") as files:
        choice = choose(files, load_set("05"), [], "")
    assert choice.upload is None
    assert cause in choice.notices[0]


def test_a_missing_damaged_or_empty_download_is_refused(tmp_path):
    source, out = tmp_path / "download.zip", tmp_path / "out"
    assert "does not exist" in refusal(source, out)
    assert "holds no notebooks" in refusal(write_zip(source, {"notes.txt": b"hello"}), out)
    source.write_bytes(source.read_bytes()[:40])
    assert "Download it again" in refusal(source, out)
    assert "Name another folder" in refusal(tmp_path, tmp_path)


def test_without_the_extra_the_command_says_what_to_install(tmp_path, monkeypatch):
    monkeypatch.setitem(sys.modules, "nbgrader", None)
    assert 'pip install -e ".[instructor]"' in refusal(tmp_path, tmp_path / "out")


def test_the_folder_keeps_its_format_lesson_and_seed(tmp_path):
    source, out = write_zip(tmp_path / "download.zip", {"ada.ipynb": Work()}), tmp_path / "out"
    with open_folder(out, "05") as first, open_folder(tmp_path / "other", "05") as other:
        assert first.seed != other.seed
        assert "is at work" in refusal(source, out)
    settings = out / "grading.json"
    stored = json.loads(settings.read_bytes())
    assert stored == {"format": FORMAT, "lesson": "05", "seed": first.seed}
    assert "holds the grades of lesson 05" in refusal(source, out, lesson="07")

    settings.write_text(json.dumps(stored | {"format": FORMAT + 1}), encoding="utf-8")
    assert "from a newer version" in refusal(source, out)
    settings.write_text("{", encoding="utf-8")
    assert "It holds the seed" in refusal(source, out)
    settings.rename(out / "gradebook.db")
    assert "lost its seed" in refusal(source, out)
