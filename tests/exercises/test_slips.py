"""Hints for slips that no task foresees. The wrong answers are model-written."""

import linecache
import sys
import textwrap
from dataclasses import replace

import numpy as np
import pytest
from task_marks import mark

import course_lib
from course_lib.checks.catalogue import find_task
from course_lib.checks.judging import judge
from course_lib.checks.messages import explain


def typed(task, body):
    """Make a function whose source can be read, as IPython does for a cell."""
    source = f"def answer({', '.join(task.parameters)}):\n{textwrap.indent(body, '    ')}\n"
    name = f"<cell {hash(source)}>"
    linecache.cache[name] = (len(source), None, source.splitlines(keepends=True), name)
    names = {"__name__": "__main__", "np": np, "lib": course_lib, "right": task.answer}
    exec(compile(source, name, "exec"), names)
    return names["answer"]


def said(task_id, body):
    task = replace(find_task(task_id), mistakes=[])
    message = explain(task, judge(task, typed(task, body)))
    return " ".join(message.partition("The input was:")[0].split())


HEALTHY, F1, GAME = "02-really-healthy", "02-f1-to-beat", "11-recall-game"
SLIPS = [
    (F1, "return 100 * right(prevalence)", "like a percentage"),
    (F1, "return 1 - right(prevalence)", "1 minus the right result"),
    (F1, "return 1 / right(prevalence)", "upside down"),
    (F1, "return 2 * prevalence / 1 + prevalence", "brackets"),
    (F1, "return f'{right(prevalence)}'", "You returned text"),
    (GAME, "return right(y, a, b)[::-1]", "wrong order"),
    (GAME, "return right(y, a, b)[0], y.sum() * 7", "Only value 2"),
    (GAME, "return np.sum(y == 1 & a == 1), b", "each comparison in brackets"),
    ("00-step-masks", "return np.sum(old == 0 & (ill == 1))", "each comparison in brackets"),
    (HEALTHY, "return np.mean(y == 0)", "never uses `flagged`"),
    (HEALTHY, "return np.mean(y[~flagged] == 0)", "`~` gives -1 and -2"),
    (HEALTHY, "return np.sum(y == 0 and flagged == 0)", "`and`, `or` and `not` need single"),
    (HEALTHY, "return y[flagged == 0].mean", "Call it"),
    ("02-mend-the-report", "return lib.confusion(y, predicted)", "a whole object"),
    ("03-rows-to-collect", "return positives ^ prevalence * test", "`^` is not a power"),
    ("04-mend-the-preparation", "return test - train.mean()", "One NaN spreads"),
    (
        "01-hidden-false-alarms",
        "return int(rows * (1 - accuracy) - positives * (1 - recall))",
        "cuts off the decimals",
    ),
    (
        "05-row-weights",
        "w = np.zeros_like(y)\nw[y == 1] = 1 / y.sum()\nw[y == 0] = 1 / sum(1 - y)\nreturn w",
        "This array holds integers",
    ),
    (
        "08-mend-f-beta",
        "ill, flagged = target == 0, predicted == 0\n"
        "return (1 + beta^2) * sum(ill & flagged) / (beta^2 * sum(ill) + sum(flagged))",
        "`^` is not a power",
    ),
    (
        "09-mend-the-bin",
        "inside = (low <= p) & (p < high)\nreturn p[inside].mean() - y.mean()",
        "only some of its rows",
    ),
    ("06-mend-the-order", "a, b, c, d = right(X, y)\nreturn a, c, b, d", "wrong order"),
    ("06-real-f1", "return lib.Confusion(tp=1, fp=1 / kept, fn=0, tn=0).f1", "plain variables"),
    ("01-score-to-beat", "return max(y.sum(), len(y) - y.sum())", "a count and a share"),
    (
        "03-chance-of-none",
        "healthy = rows - positives\n"
        "return np.prod([max(healthy - i, 0) / (rows - i) for i in range(1, test_rows + 1)])",
        "count from 0 or from 1",
    ),
    (
        "07-threshold-for-budget",
        "fits = [t for t in scores if np.sum(scores >= t) <= budget]\n"
        "return fits[-1] if fits else np.inf",
        "In which order",
    ),
    (
        "06-rows-to-keep",
        "ill = np.flatnonzero(y)\n"
        "healthy = np.random.default_rng(0).permutation(np.flatnonzero(y == 0))\n"
        "return np.append(ill, healthy[:per_positive])",
        "Is a multiplication missing?",
    ),
    (
        "06-mend-the-order",
        "s = lib.split(y, test=0.25, validation=0)\na, b = X[s.train], y[s.train]\n"
        "lib.oversample(a, b)\nreturn a, b, X[s.test], y[s.test]",
        "you do not keep it",
    ),
    (
        "13-promise-by-group",
        "rows = {g: groups == g for g in set(groups)}\n"
        "found = {g: lib.interval(y[own], flags[own], 'recall') for g, own in rows.items()}\n"
        "rest = {g: 'unclear' if r.high >= promised else 'broken' for g, r in found.items()}\n"
        "return {g: 'kept' if r.low >= promised else rest[g] for g, r in found.items()}",
        "It meets a NaN",
    ),
]


@pytest.mark.parametrize(("task_id", "body", "words"), SLIPS, ids=[slip[2] for slip in SLIPS])
def test_a_kind_of_slip_is_named(task_id, body, words):
    assert words in said(task_id, body)


@pytest.mark.parametrize(
    ("task_id", "body", "words"),
    [
        (F1, "return right(prevalence) * (100 if prevalence < 0.3 else 7)", "percentage"),
        (F1, "return 0 * prevalence", "decimals"),
        (F1, "return np.nan * prevalence", "0 / 0"),
        ("02-shortlist", "return np.flatnonzero(tp + fp)", "never uses"),  # It is not needed.
    ],
)
def test_a_kind_that_may_be_wrong_is_not_named(task_id, body, words):
    text = said(task_id, body)
    assert text.startswith("WRONG.")
    assert words not in text


@pytest.mark.parametrize(
    ("patients", "fold", "words"),
    [("patient[y == c]", "i", "count only once"), ("set(patient[y == c])", "p", "right variable")],
)
def test_the_code_tells_apart_slips_that_fail_on_the_same_facts(patients, fold, words):
    task = find_task("04-patient-folds")
    body = (
        "folds = 0 * y\nfor c in (0, 1):\n"
        f"    for i, p in enumerate({patients}):\n        folds[patient == p] = {fold} % k\n"
        "return folds"
    )
    verdict = judge(task, typed(task, body))
    assert verdict.mistake.name == "not stratified"
    assert words in " ".join(explain(task, verdict).split())


def test_edits_that_disagree_on_the_place_blame_only_the_line():
    text = said("05-weight-for-risk", "return (7 - 5 - risk) / risk")
    assert "Look at your line" in text
    assert "` in your line" not in text


def test_an_answer_that_failed_by_luck_gets_no_edit():
    task = find_task(F1)
    answer = typed(task, "return next(luck, 1) * right(prevalence) if prevalence >= 0 else 0")
    answer.__globals__["luck"] = iter([7])
    text = explain(task, judge(task, answer))
    assert text.startswith("WRONG.")
    assert "Look at" not in text


def test_an_error_inside_a_library_shows_the_students_line():
    text = said("06-real-f1", "counts = lib.confusion(y, flagged[1:])\nreturn counts.f1 * kept")
    assert "Your line was: counts = lib.confusion(y, flagged[1:])" in text


def test_a_gap_is_not_attempted():
    assert said(F1, "return 2 * prevalence / ____").startswith("NOT ATTEMPTED YET.")


def test_edits_print_nothing_and_an_endless_one_is_stopped(capsys):
    body = "print('hello')\nn = 0\nwhile n < 2:\n    n += 1\nreturn n * risk / risk / risk + 1 - 3"
    tracer = sys.gettrace()
    assert said("05-weight-for-risk", body).startswith("WRONG.")
    assert capsys.readouterr().out.count("hello") == len(find_task("05-weight-for-risk").visible)
    assert sys.gettrace() is tracer


def test_the_grader_names_a_slip_from_the_results_alone():
    task = find_task(F1)
    found = mark(task, typed(task, "return 100 * right(prevalence)"), seed=1)
    assert (found.points, "like a percentage" in found.feedback) == (0, True)


def test_a_shortlist_is_shown_as_a_list():
    task = find_task("02-shortlist")
    assert explain(task, judge(task, lambda *_: [])).endswith("Expected:     [0, 1]")


def test_long_lists_that_look_the_same_get_their_first_difference_named():
    task = replace(find_task("05-weight-for-risk"), answer=lambda _: list(range(40)), mistakes=[])
    verdict = judge(task, lambda _: [*range(30), 7, *range(31, 40)])
    assert explain(task, verdict).endswith("At position 30 you have 7, and not 30.")
