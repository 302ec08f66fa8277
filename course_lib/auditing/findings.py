"""Say what follows from the numbers. Each verdict rests on an interval, never a bare estimate."""

from collections.abc import Iterator

from course_lib._engine.wilson import wilson
from course_lib.auditing.evidence import Evidence
from course_lib.auditing.miscalibration import clear_gap
from course_lib.auditing.wording import amount, counted, percent, plain, share

WIDE = 0.2  # An interval wider than this deserves a sentence of its own.


def findings(e: Evidence) -> tuple[str, ...]:
    if not (e.positives and e.negatives):
        return (_one_class(e),)
    rules = (_majority, _accuracy, _flags, _ranking, _few_rows, _calibration, _cost)
    return tuple(finding for rule in rules for finding in rule(e))


def _one_class(e: Evidence) -> str:
    missing, question = (
        ("negatives", "how many false alarms the model raises")
        if e.positives
        else ("positives", "whether the model can find one")
    )
    return (
        f"There are no {missing}, so these rows cannot show {question}. "
        "Check the labels, and test on rows of both classes."
    )


def _majority(e: Evidence) -> Iterator[str]:
    if e.measures["prevalence"].low > 0.5:
        yield (
            f"The positives are the larger class ({percent(e.counts.prevalence)}), which flatters "
            "precision and F1. If the other class is the one to find, name it with positive=, "
            "and give scores for that class."
        )


def _accuracy(e: Evidence) -> Iterator[str]:
    ours = f"On accuracy, the model ({percent(e.counts.accuracy)})"
    theirs = f"always answering no ({percent(e.always_zero.accuracy)})"
    if e.accuracy_gain.low > 0:
        yield f"{ours} is better than {theirs}."
    elif e.accuracy_gain.high < 0:
        yield (
            f"{ours} is worse than {theirs}. That can be a good trade only if a miss costs "
            "more than a false alarm."
        )
    else:
        yield f"{ours} is not distinguishable from {theirs}."


def _flags(e: Evidence) -> Iterator[str]:
    mcc, counts = e.measures["mcc"], e.counts
    if e.flagged == 0:
        hint = (
            f" The highest score is {plain(e.sweep.thresholds[0])}, and the threshold is "
            f"{plain(e.threshold)}. Choose a threshold on validation data."
        )
        yield "Nothing is flagged, so every positive is missed and precision is undefined." + (
            "" if e.kind == "predictions" else hint
        )
    elif e.flagged == e.rows:
        yield "Every row is flagged, so recall is 1 and precision is only the prevalence."
    else:
        verdict = "not distinguishable from"
        if mcc.low > 0 or mcc.high < 0:
            verdict = "better than" if mcc.low > 0 else "worse than"
        yield (
            f"The model finds {counts.tp:,} of {counted(e.positives, 'positive')}, with "
            f"{counted(counts.fp, 'false alarm')}. That is {verdict} flagging rows at random."
        )


def _ranking(e: Evidence) -> Iterator[str]:
    if e.kind == "predictions":
        return
    auc, precision = e.measures["roc_auc"], e.measures["average_precision"]
    facts = (
        f"ROC AUC is {share(auc.estimate, 2)} against 0.5, and average precision is "
        f"{share(precision.estimate, 2)} against {share(e.counts.prevalence, 2)}."
    )
    if auc.high < 0.5:
        yield f"The scores rank worse than chance: {facts} Are they for the other class?"
    elif auc.low > 0.5 or precision.low > e.measures["prevalence"].high:
        yield f"The scores rank better than chance: {facts}"
    else:
        yield f"The ranking is not distinguishable from chance: {facts}"
    if precision.estimate > 0.99 and auc.low > 0.9:
        yield "The classes are separated almost perfectly. Rule out leakage before you believe it."


def _few_rows(e: Evidence) -> Iterator[str]:
    for name, rows in [
        ("recall", counted(e.positives, "positive")),
        ("precision", counted(e.flagged, "flagged row")),
    ]:
        found = e.measures[name]
        if found.high - found.low > WIDE:
            yield f"Only {rows}: {name} could be anywhere from {found.low:.2f} to {found.high:.2f}."


def _calibration(e: Evidence) -> Iterator[str]:
    if e.bins is None:
        return
    gap = clear_gap(e.bins, e.sweep, e.level)
    if gap is None:
        caution = " But a test set like this one can reveal only a large error."
        yield "There is no clear sign that the probabilities are wrong." + (
            caution if min(e.positives, e.negatives) < 100 else ""
        )
        return
    where = "" if gap.rows == e.rows else f" in one bin of {counted(gap.rows, 'row')}"
    yield (
        f"The probabilities are too {'high' if gap.predicted > gap.observed else 'low'}{where}: "
        f"they average {percent(gap.predicted)}, but {percent(gap.observed)} are positive. "
        "Do not report them as risks."
    )


def _cost(e: Evidence) -> Iterator[str]:
    if e.costs is None:
        return
    counts = e.counts
    # Flagging a group of rows pays when more than this share of it is positive. The model differs
    # from flagging nobody only on its flagged rows, and from flagging everybody only on the rest.
    break_even = e.costs["false_alarm"] / (e.costs["false_alarm"] + e.costs["miss"])
    rivals = [
        ("nobody", e.always_zero, counts.tp, e.flagged, break_even),
        ("everybody", e.always_one, counts.tn, e.rows - e.flagged, 1 - break_even),
    ]
    verdicts = [
        f"{_cost_verdict(right, rows, needed, e.level)} flagging {name} "
        f"({amount(rule.cost(**e.costs))})"
        for name, rule, right, rows, needed in rivals
    ]
    yield f"On cost, the model ({amount(counts.cost(**e.costs))}) is {', and '.join(verdicts)}."


def _cost_verdict(right: int, rows: int, needed: float, level: float) -> str:
    if rows == 0:
        return "the same as"
    low, high = wilson(right, rows, level)
    if low > needed:
        return "better than"
    return "worse than" if high < needed else "not distinguishable from"
