"""What the report says, in order. It is all plain text: markup is added later, in one place."""

import math
from collections.abc import Iterator
from dataclasses import dataclass, field

from course_lib._engine.printing import rounded
from course_lib.auditing.evidence import Evidence
from course_lib.auditing.wording import (
    amount,
    counted,
    digits_for,
    label,
    percent,
    plain,
    share,
)

NAMES = {
    "accuracy": "accuracy",
    "precision": "precision",
    "recall": "recall",
    "specificity": "specificity",
    "f1": "F1",
    "balanced_accuracy": "balanced accuracy",
    "mcc": "MCC",
    "average_precision": "average precision",
    "roc_auc": "ROC AUC",
}
LIMITS = (
    "The intervals assume that the rows are independent, that they look like the rows the model "
    "will meet, and that they played no part in training it or in choosing it or its threshold. "
    "No report can check that from labels and scores."
)


@dataclass(frozen=True)
class Section:
    title: str
    text: str = ""
    verbatim: str = ""  # The caller's own words. They follow the text.
    bullets: tuple[str, ...] = ()
    table: list[list[str]] = field(default_factory=list)  # The first row holds the headings.


def sections(e: Evidence, findings: tuple[str, ...]) -> tuple[Section, ...]:
    return (
        _rows(e),
        Section("Findings", bullets=findings),
        _counts(e),
        _measures(e),
        *_calibration(e),
        Section("Limits", LIMITS),
    )


def _rows(e: Evidence) -> Section:
    prevalence = e.measures["prevalence"]
    text = (
        f"{counted(e.rows, 'row')}, {counted(e.positives, 'positive')}. The prevalence is "
        f"{percent(prevalence.estimate)} ({percent(prevalence.low)} to "
        f"{percent(prevalence.high)}). The positive label is"
    )
    return Section("Audit", text, verbatim=label(e.label))


def _counts(e: Evidence) -> Section:
    text = (
        f"The scores run from {plain(e.sweep.thresholds[-1])} to {plain(e.sweep.thresholds[0])}. "
        f"A row is flagged at {plain(e.threshold, 6)} or above"
        f"{'' if e.threshold_given else ', the default for probabilities'}."
    )
    if e.kind == "predictions":
        text = "The model gave only yes or no, so there is no curve or calibration to judge."
    table = [["", "found", "missed", "false alarms", "cleared"]]
    if e.costs:
        text += (
            f" A miss costs {amount(e.costs['miss'])} and a false alarm "
            f"{amount(e.costs['false_alarm'])}."
        )
        table[0] += ["cost", "expected cost per row"]
    rules = {"the model": e.counts, "flag nobody": e.always_zero, "flag everybody": e.always_one}
    for name, counts in rules.items():
        table.append([name, *(f"{n:,}" for n in (counts.tp, counts.fn, counts.fp, counts.tn))])
        if e.costs:
            cost = counts.cost(**e.costs)
            table[-1] += [amount(cost), amount(cost / e.rows)]
    return Section("Counts", text, table=table)


def _measures(e: Evidence) -> Section:
    table = [["", "the model", f"{100 * e.level:g}% interval", "always answering no"]]
    # A rule that gives every row one score ranks them by chance.
    chance = {
        "average_precision": e.counts.prevalence if e.positives else math.nan,
        "roc_auc": 0.5 if e.positives and e.negatives else math.nan,
    }
    for metric, name in NAMES.items():
        if found := e.measures.get(metric):
            digits = digits_for(found.estimate, 3)
            bounds = f"{rounded(found.low, digits)} to {rounded(found.high, digits)}"
            baseline = chance[metric] if metric in chance else getattr(e.always_zero, metric)
            shown = "" if math.isnan(found.estimate) else bounds
            table.append([name, share(found.estimate), shown, share(baseline)])
    return Section("Metrics", table=table)


def _calibration(e: Evidence) -> Iterator[Section]:
    if e.bins is not None and e.brier is not None:
        mean, prevalence = float(e.bins.predicted @ e.bins.rows) / e.rows, e.counts.prevalence
        yield Section(
            "Calibration",
            f"The mean probability is {percent(mean)}, and {percent(prevalence)} of rows are "
            f"positive. The Brier score is {plain(e.brier)} (lower is better). Giving every row "
            f"the prevalence would score {plain(prevalence * (1 - prevalence))}.",
        )
