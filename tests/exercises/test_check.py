"""What a student sees from check() and progress()."""

import subprocess
import sys

import numpy as np
import pandas as pd
import pytest
import scipy
from course_files import EXERCISES, SOLUTIONS, each, read
from imblearn.metrics import geometric_mean_score
from scipy.special import log1p, xlogy
from sklearn.metrics import log_loss as innocent_name
from task_marks import mark

import course_lib
from course_lib.checks import check, progress
from course_lib.checks.catalogue import find_task
from course_lib.checks.task import Task
from course_lib.checks.values import same


@pytest.fixture
def said(capsys):
    def run(answer, task_id="00-share-ill"):
        assert check(task_id, answer) is None
        return " ".join(capsys.readouterr().out.split())

    return run


def blank(*_):
    raise NotImplementedError()


def test_right_and_not_attempted(said):
    assert said(np.mean).startswith("RIGHT.")
    assert said(blank).startswith("NOT ATTEMPTED YET.")


def test_an_error_comes_with_its_input(said):
    text = said(lambda y: 1 / (len(y) / int(y.sum())))
    assert text.startswith("ERROR. Your code raised ZeroDivisionError")
    assert text.endswith("y = [0, 0]")
    assert said(lambda y: sys.exit()).startswith("ERROR. Your code raised SystemExit")


def test_a_wrong_answer_comes_with_its_name_input_and_result(said):
    text = said(lambda y: list(y).count(0) / len(y))
    assert text.startswith("WRONG. That is the share of healthy patients.")
    assert text.endswith("y = [1, 0, 0, 0] You returned: 0.75 Expected: 0.25")


def test_an_unknown_mistake_gets_no_false_name(said):
    assert said(lambda y: 0.123).startswith("WRONG. The input was")


@pytest.mark.parametrize(
    ("answer", "words"),
    [
        (lambda y: None, "End it with `return`"),
        (lambda y: round(y.mean(), 2), "unrounded"),
        (lambda y: y.mean() or 1, "special case"),
    ],
)
def test_general_slips_are_named(said, answer, words):
    assert words in said(answer)


def test_an_answer_that_changes_its_input_is_judged_fairly(said):
    def answer(y):
        share = y.mean()
        y[:] = 0
        return share

    assert said(answer).startswith("RIGHT.")
    assert said(np.mean).startswith("RIGHT.")


@pytest.mark.parametrize(
    ("answer", "library"),
    [
        (lambda y, p: course_lib.loss_by_class(y, p).mean, "course_lib"),
        (lambda y, p: innocent_name(y, p), "sklearn"),
        (innocent_name, "sklearn"),
        (lambda y, p: xlogy(y, p).mean(), "scipy"),
        (lambda y, p: scipy.special.xlog1py(y, -p).mean(), "scipy"),
        (xlogy, "scipy"),
        (lambda y, p: pd.Series(p).mean(), "pandas"),
        (lambda y, p: geometric_mean_score(y, p > 0.5), "imblearn"),
    ],
)
def test_a_ready_made_answer_gets_a_friendly_no(said, answer, library):
    assert f"Your answer calls {library}." in said(answer, "05-mend-the-loss")
    assert mark(find_task("05-mend-the-loss"), answer, seed=0).points == 0


def test_a_library_that_is_imported_but_not_called_is_no_fault(said):
    def answer(y, p):
        y = y.to_numpy() if isinstance(y, pd.Series) else y
        share = y.mean()
        return -np.mean(np.where(y, (1 - share) * np.log(p), share * np.log1p(-p)))

    assert log1p is not np.log1p
    assert said(answer, "05-mend-the-loss").startswith("RIGHT.")


def test_an_answer_under_the_stubs_raise_is_told_about_that_line(said):
    def answer(y):
        raise NotImplementedError()
        return y.mean()

    assert "Delete that line" in said(answer)


def test_a_task_with_no_examples_or_few_cases_is_marked():
    task = Task("00-a", 2, abs, [], lambda rng: (rng.integers(-1, 3),), False, None, False, 1e-6)
    assert (mark(task, abs, seed=1).points, mark(task, lambda n: 1, seed=1).points) == (2, 0)


@pytest.mark.parametrize(
    ("got", "expected", "alike"),
    [
        (np.float32(0.1), 0.1, True),
        (np.array([3]), 3, True),
        (pd.Series([1, 0], index=[9, 5]), [True, False], True),
        ((np.nan, 2), np.array([np.nan, 2]), True),
        (pd.Series({"a": 1}), {"a": 1.0}, True),
        ([2, 1], {1, 2}, True),
        (0, np.nan, False),
        (None, np.nan, False),
        ("0.5", 0.5, False),
        (1, [1, 1], False),
        ([1, 1], {1, 2}, False),
        (np.inf, 1e300, False),
        (pd.NA, 1, False),
    ],
)
def test_containers_and_number_types_do_not_matter_but_values_do(got, expected, alike):
    assert same(got, expected, tolerance=1e-6) is alike


@pytest.mark.parametrize(
    ("is_right_at", "points"),
    [
        (lambda n: True, 4),
        # A constant passes one hidden case for free, so 13 right of 24 count as 12 of 23.
        (lambda n: n <= 1013, 2.09),
        (lambda n: n <= 1001, 0),
        # One of two examples failed takes a quarter away, and both take half.
        (lambda n: n != 0, 3),
        (lambda n: n > 0, 2),
        (lambda n: 0 < n <= 1013, 1.04),
    ],
)
def test_partial_credit_is_what_we_work_out_by_hand(is_right_at, points):
    class Doubling(Task):
        def drawn(self, count, seed):
            return [(n + (1001 if seed else 1),) for n in range(count)]

    task = Doubling("00-double", 4, lambda n: 2 * n, [(-1,), (0,)], None, False, None, False, 1e-6)
    assert mark(task, lambda n: 2 * n if is_right_at(n) else 0.5, seed=1).points == points


@pytest.mark.slow
def test_a_check_loads_only_its_own_set_and_runs_no_demonstration():
    program = (
        "import sys; from course_lib.checks import catalogue, progress; progress('05'); "
        "slow = {'sklearn', 'matplotlib', 'nbformat'}; "
        "print(catalogue._loaded.cache_info().currsize, slow & {*sys.modules})"
    )
    lines = subprocess.check_output([sys.executable, "-c", program], text=True).splitlines()
    assert (lines[0].split()[2], lines[-1]) == ("05-row-weights", "1 set()")


def test_progress_shows_the_latest_result(said, capsys):
    for answer, line in [(np.mean, "[x] 00-share-ill right"), (np.sum, "[ ] 00-share-ill wrong")]:
        said(answer)
        progress("00")
        assert line in " ".join(capsys.readouterr().out.split())


def test_a_misused_check_says_what_to_do():
    with pytest.raises(ValueError, match="without calling it"):
        check("00-share-ill", 0.25)
    with pytest.raises(ValueError, match="00-share-ill"):
        check("00-typo", np.mean)


def test_under_nbgrader_only_a_right_answer_does_not_raise(monkeypatch):
    monkeypatch.setenv("NBGRADER_EXECUTION", "autograde")
    check("00-share-ill", np.mean)
    for answer in (blank, np.sum):
        with pytest.raises(AssertionError):
            check("00-share-ill", answer)


@pytest.fixture(scope="module")
def released_by_nbgrader(tmp_path_factory):
    course = tmp_path_factory.mktemp("nbgrader")
    (course / "source/all").mkdir(parents=True)
    for path in SOLUTIONS:
        (course / "source/all" / path.name).write_bytes(path.read_bytes())
    command = [sys.executable, "-m", "nbgrader", "generate_assignment", "all"]
    subprocess.run(command, cwd=course, check=True)
    return course / "release/all"


@pytest.mark.slow
@each(EXERCISES)
def test_plain_nbgrader_cuts_the_same_blank_from_the_solution(path, released_by_nbgrader):
    theirs = read(released_by_nbgrader / path.name)
    assert [cell.source for cell in theirs.cells] == [cell.source for cell in read(path).cells]
