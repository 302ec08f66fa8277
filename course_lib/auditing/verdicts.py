"""Make each decision once, from the intervals in the report's table. Sentences only word them."""

import math
from dataclasses import dataclass
from enum import Enum, auto

from course_lib.auditing.evidence import Evidence
from course_lib.auditing.exact_tests import binomial_tails
from course_lib.auditing.wording import EVERYBODY, NOBODY
from course_lib.intervals import Interval


class Verdict(Enum):
    BETTER = auto()
    WORSE = auto()
    PERHAPS_BETTER = auto()
    PERHAPS_WORSE = auto()
    SAME = auto()
    UNCLEAR = auto()


class Ranking(Enum):
    BETTER = auto()
    BETTER_AT_THE_TOP = auto()
    WORSE = auto()
    UNEVEN = auto()  # Some signs point above chance, and others below.
    ONLY_HERE = auto()  # Unclear as a whole, though the flags differ from chance.
    UNCLEAR = auto()


@dataclass(frozen=True, kw_only=True)
class Verdicts:
    cost: dict[str, Verdict]  # Against each baseline. The one that decides comes first.
    accuracy: Verdict  # Against flagging nobody.
    flags: Verdict | None  # Against chance. None where the other verdicts say more.
    ranking: Ranking | None
    reversed: bool
    leakage: bool
    majority: bool


def decide(e: Evidence) -> Verdicts:
    """The rows must hold both classes."""
    # The model differs from flagging nobody only on its flagged rows, and from flagging everybody
    # only on the rest. Accuracy is cost with equal prices, so it rests on the same interval.
    accuracy, cost = _share_against(e, "precision", 0.5), {}
    if e.break_even is not None:
        cost = {
            NOBODY: _share_against(e, "precision", e.break_even),
            EVERYBODY: _share_against(e, "npv", 1 - e.break_even),
        }

    flags = _against(e.measures["mcc"], 0)
    if _against(e.strict_mcc, 0) is not flags:
        # With almost no finds or no misses, the usual interval errs to one side 8 times in 100.
        flags = Verdict.PERHAPS_BETTER if flags is Verdict.BETTER else Verdict.PERHAPS_WORSE
    # Chance cannot beat both baselines, or lose to both, or be more accurate than the better one.
    implied = flags
    if set(cost.values()) in ({Verdict.BETTER}, {Verdict.WORSE}):
        implied = cost[NOBODY]
    elif accuracy is Verdict.BETTER and e.positives <= e.negatives:
        implied = Verdict.BETTER

    if e.kind == "predictions":
        ranking, backwards = None, flags is Verdict.WORSE
        # For yes or no, these stand in for average precision and ROC AUC.
        top, whole = e.counts.precision * e.counts.recall, e.measures["balanced_accuracy"]
    else:
        ranking = _ranking(e, implied)
        backwards = ranking is Ranking.WORSE and not e.counts.mcc > 0
        top, whole = e.measures["average_precision"].estimate, e.measures["roc_auc"]
    return Verdicts(
        cost=dict(sorted(cost.items(), key=lambda item: _priority(e, *item))),
        accuracy=accuracy,
        flags=flags if flags is implied else None,
        ranking=ranking,
        reversed=backwards,
        leakage=top > 0.99 and whole.low > 0.9 and ranking is not Ranking.UNEVEN,
        majority=e.measures["prevalence"].low > 0.5,
    )


def _priority(e: Evidence, baseline: str, verdict: Verdict) -> tuple[int, float]:
    """A baseline that wins decides; then one that the model copies; then one that is not beaten."""
    return {Verdict.WORSE: 0, Verdict.SAME: 1, Verdict.BETTER: 3}.get(verdict, 2), e.cost(baseline)


def _against(found: Interval, needed: float) -> Verdict:
    if math.isnan(found.estimate):  # There is no row on which the two differ.
        return Verdict.SAME
    if found.low > needed:
        return Verdict.BETTER
    return Verdict.WORSE if found.high < needed else Verdict.UNCLEAR


def _share_against(e: Evidence, metric: str, needed: float) -> Verdict:
    """One lucky row can carry Wilson's interval past a small share, so an exact test must agree."""
    verdict = _against(e.measures[metric], needed)
    if verdict not in (Verdict.BETTER, Verdict.WORSE) or needed in (0, 1):
        return verdict
    (right, wrong), allowance = e.independent[metric], (1 - e.level) / 2
    so_few, so_many = binomial_tails(right, right + wrong, needed)
    if verdict is Verdict.BETTER:
        return verdict if so_many <= allowance else Verdict.PERHAPS_BETTER
    return verdict if so_few <= allowance else Verdict.PERHAPS_WORSE


def _ranking(e: Evidence, flags: Verdict) -> Ranking:
    whole = _against(e.measures["roc_auc"], 0.5)
    top = e.measures["average_precision"].low > e.measures["prevalence"].high
    signs = {whole, flags, Verdict.BETTER if top else Verdict.UNCLEAR}
    if signs & {Verdict.BETTER, Verdict.PERHAPS_BETTER} and signs & {
        Verdict.WORSE,
        Verdict.PERHAPS_WORSE,
    }:
        return Ranking.UNEVEN
    if whole is not Verdict.UNCLEAR:
        return Ranking.BETTER if whole is Verdict.BETTER else Ranking.WORSE
    if top:
        return Ranking.BETTER_AT_THE_TOP
    return Ranking.ONLY_HERE if flags in (Verdict.BETTER, Verdict.WORSE) else Ranking.UNCLEAR
