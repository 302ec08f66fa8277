"""The decision curve: what acting on the probabilities gains, at each price of a false alarm."""

import numpy as np

from course_lib._engine.inputs import Floats
from course_lib.auditing.evidence import Evidence
from course_lib.auditing.wording import EVERYBODY, NOBODY

ROUND_THRESHOLDS = np.array(
    [digit / 10**places for places in range(7, 1, -1) for digit in (1, 2, 5)]
    + [0.1, 0.2, 0.3, 0.5, 0.7, 0.9]
)


def round_thresholds(e: Evidence) -> Floats:
    """Five around the prevalence, where a model can gain most, and on to the costs' own."""
    middle = int(np.abs(np.log(ROUND_THRESHOLDS / e.counts.prevalence)).argmin())
    first, last = middle - 2, middle + 2
    if e.break_even:
        place = int(np.searchsorted(ROUND_THRESHOLDS, e.break_even))
        first, last = min(first, place - 1), max(last, place)
    return ROUND_THRESHOLDS[max(first, 0) : last + 1]


def net_benefit(e: Evidence, thresholds: Floats) -> dict[str, Floats]:
    """Positives found, less false alarms at the threshold's odds, for each row."""
    odds = thresholds / (1 - thresholds)
    counts = [e.sweep.at(threshold) for threshold in thresholds.tolist()]
    found, alarms = np.transpose([(one.tp, one.fp) for one in counts])
    return {
        "the model": (found - odds * alarms) / e.rows,
        NOBODY: np.zeros(len(thresholds)),
        EVERYBODY: (e.positives - odds * e.negatives) / e.rows,
    }
