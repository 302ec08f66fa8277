"""A small part of the grid that `python -m benchmarks coverage` runs in full."""

import math
from functools import lru_cache

import numpy as np
import pytest
from scipy import stats

from course_lib import average_precision, confusion, interval
from course_lib._engine.questions import RANKING
from course_lib._engine.wilson import wilson
from course_lib.intervals import METRICS
from course_lib.metrics import Measures

SIMULATIONS = 500
# The goal, less two standard errors of a simulation this small.
FLOOR = 0.93 - 2 * math.sqrt(0.93 * 0.07 / SIMULATIONS)


def true_value(metric, prevalence, positives, threshold):
    """The measure on an endless test set in which the negatives score as a standard normal."""
    if metric not in RANKING:
        tp, fp = prevalence * positives.sf(threshold), (1 - prevalence) * stats.norm.sf(threshold)
        return getattr(Measures(tp, fp, prevalence - tp, 1 - prevalence - fp), metric)
    recall = (np.arange(20_000) + 0.5) / 20_000
    alarms = stats.norm.sf(positives.isf(recall))
    if metric == "roc_auc":
        return 1 - alarms.mean()
    return np.mean(prevalence * recall / (prevalence * recall + (1 - prevalence) * alarms))


@lru_cache(maxsize=1)  # The measures of one cell run in a row, and share its test sets.
def simulated(rows, prevalence, positives):
    rng, sets = np.random.default_rng(0), []
    for scores_if_positive in positives.rvs((SIMULATIONS, rows), random_state=rng):
        y = rng.random(rows) < prevalence
        sets.append((y, np.where(y, scores_if_positive, rng.normal(size=rows))))
    return sets


def coverage(metric, rows, prevalence, positives, threshold, method="auto"):
    rng, held = np.random.default_rng(1), []
    truth = true_value(metric, prevalence, positives, threshold)
    for y, scores in simulated(rows, prevalence, positives):
        predicted = scores if metric in RANKING else scores >= threshold
        found = interval(y, predicted, metric, method=method, resamples=500, seed=rng)
        if not math.isnan(found.estimate):
            held.append(found.low <= truth <= found.high)
    return np.mean(held)


@pytest.mark.slow
@pytest.mark.parametrize("metric", METRICS)
@pytest.mark.parametrize(
    "cell",
    [
        pytest.param((2000, 0.005, stats.norm(0.6), 1.0), id="weak"),
        pytest.param((200, 0.05, stats.norm(3.3), 1.7), id="near-perfect"),
        pytest.param((200, 0.05, stats.norm(4, 3), 2.0), id="wide"),
        pytest.param((40, 0.25, stats.norm(1.5, 0.5), 1.0), id="narrow"),
        pytest.param((600, 0.05, stats.expon(0, 3), 1.5), id="skewed"),
    ],
)
def test_auto_keeps_its_promise(cell, metric):
    assert coverage(metric, *cell) >= FLOOR


@pytest.mark.slow
def test_the_bootstrap_does_not():
    assert coverage("recall", 200, 0.05, stats.norm(3.3), 1.7, method="bootstrap") < 0.6


@pytest.mark.parametrize("n", [8, 10, 11, 14, 15, 20, 50, 100, 1000])
def test_exact_coverage_of_a_share(n):
    low, high = np.array([wilson(hits, n, 0.95) for hits in range(n + 1)]).T
    shares = np.linspace(0, 1, 1001)[1:-1, None]
    chances = stats.binom.pmf(np.arange(n + 1), n, shares)
    covered = np.sum(chances * ((low <= shares) & (shares <= high)), axis=1)
    # Whole counts make coverage a saw-tooth. Plain Wilson's deepest tooth is near 0.84.
    assert covered.min() > 0.91
    assert 0.945 < covered.mean() < 0.97


def test_the_true_values_are_those_of_a_huge_sample():
    rng, positives = np.random.default_rng(0), stats.norm(2, 2)
    y = rng.random(500_000) < 0.1
    scores = np.where(y, positives.rvs(len(y), random_state=rng), rng.normal(size=len(y)))
    measured = average_precision(y, scores), confusion(y, scores >= 1).mcc
    expected = [true_value(metric, 0.1, positives, 1) for metric in ("average_precision", "mcc")]
    assert measured == pytest.approx(expected, abs=0.006)
