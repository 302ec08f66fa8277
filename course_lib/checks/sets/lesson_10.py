"""Tasks on confidence intervals."""

import math
from collections.abc import Callable
from functools import cache

import numpy as np
from numpy.random import Generator

from course_lib import interval
from course_lib._engine.inputs import Array
from course_lib.checks.task import Case, task
from course_lib.datasets import load


def _intervals(rng: Generator) -> Case:
    count = int(rng.integers(15, 60))
    truth = round(rng.uniform(0.4, 0.6), 2)
    centres = rng.normal(truth + rng.uniform(-0.05, 0.05), 0.08, count)
    margins = rng.uniform(0.03, 0.12, count)
    return (centres - margins).round(2), (centres + margins).round(2), truth


@task(
    "10-failure-shares",
    points=1,
    examples=[
        ([0.2, 0.6, 0.9, 1.0], [0.7, 0.9, 1.0, 1.0], 0.8),
        ([0.5, 0.1], [0.9, 0.5], 0.5),
        ([0.1], [0.3], 0.6),
    ],
    draw=_intervals,
    from_scratch=True,
)
def failure_shares(low: Array, high: Array, truth: float) -> tuple[float, float]:
    return float(np.mean(high < truth)), float(np.mean(low > truth))


@failure_shares.mistake(
    "The two shares are swapped. An interval is too low when the truth lies above it."
)
def sides_swapped(low: Array, high: Array, truth: float) -> tuple[float, float]:
    return float(np.mean(low > truth)), float(np.mean(high < truth))


@failure_shares.mistake(
    "You tested the wrong ends. A good interval also starts below the truth. It is too low only "
    "when even its upper end is below the truth."
)
def wrong_ends(low: Array, high: Array, truth: float) -> tuple[float, float]:
    return float(np.mean(low < truth)), float(np.mean(high > truth))


@failure_shares.mistake("An interval that ends exactly on the truth still holds it. Use < and >.")
def ends_left_out(low: Array, high: Array, truth: float) -> tuple[float, float]:
    return float(np.mean(high <= truth)), float(np.mean(low >= truth))


@failure_shares.mistake("Those are counts. Divide them by the number of intervals.")
def counts_for_shares(low: Array, high: Array, truth: float) -> tuple[int, int]:
    return int(np.sum(high < truth)), int(np.sum(low > truth))


def _redrawn_test_set(rng: Generator) -> Case:
    rows = int(rng.integers(40, 80))
    y = rng.permutation(np.arange(rows) < rng.integers(12, 20)).astype(int)
    flags = (rng.random(rows) < np.where(y, 0.7, 0.15)).astype(int)
    draws = rng.integers(rows, size=(60, rows))
    return y, flags, draws[y[draws].any(axis=1)], float(rng.choice([0.8, 0.9, 0.95]))


@task(
    "10-mend-the-bootstrap",
    points=2,
    examples=[
        ([1, 1, 0], [1, 0, 0], [[0, 0, 2], [1, 2, 1], [2, 1, 0], [1, 0, 0], [1, 1, 0]], 0.5),
        ([1, 1, 0], [1, 1, 0], [[2, 0, 0], [1, 2, 1], [0, 1, 2]], 0.95),
    ],
    draw=_redrawn_test_set,
)
def mended_bootstrap(y: Array, flags: Array, draws: Array, level: float) -> Array:
    return _middle(y[draws], flags[draws], tail=(1 - level) / 2)


def _middle(labels: Array, flags: Array, tail: float) -> Array:
    recalls = np.sum(labels * flags, axis=1) / np.sum(labels, axis=1)
    return np.asarray(np.quantile(recalls, [tail, 1 - tail]))


@mended_bootstrap.mistake(
    "That is what your colleague's code returns. After a draw, does the first flag still belong "
    "to the patient who has the first label?"
)
def both_bugs_left(y: Array, flags: Array, draws: Array, level: float) -> Array:
    return _middle(y[draws], flags, tail=1 - level)


@mended_bootstrap.mistake(
    "The ends are right now, but labels and flags have come apart. Draw the same rows from both."
)
def flags_not_redrawn(y: Array, flags: Array, draws: Array, level: float) -> Array:
    return _middle(y[draws], flags, tail=(1 - level) / 2)


@mended_bootstrap.mistake(
    "The draws are right now, but you cut 1 - level from each end. The two ends must share it: "
    "at level 0.95, each loses 2.5%."
)
def tails_not_halved(y: Array, flags: Array, draws: Array, level: float) -> Array:
    return _middle(y[draws], flags[draws], tail=1 - level)


@mended_bootstrap.mistake(
    "You gave shares to np.percentile, which expects 0 to 100. Use np.quantile for shares."
)
def shares_as_percentiles(y: Array, flags: Array, draws: Array, level: float) -> Array:
    recalls = np.sum((y * flags)[draws], axis=1) / np.sum(y[draws], axis=1)
    return np.asarray(np.percentile(recalls, [(1 - level) / 2, (1 + level) / 2]))


@task(
    "10-patients-needed",
    points=2,
    examples=[(0.72, 50), (0.9, 100), (0.73, 50), (0.5, 1)],
    draw=lambda rng: (int(rng.integers(60, 96)) / 100, int(rng.integers(10, 500))),
)
def patients_needed(target: float, one_in: int) -> int:
    return math.ceil(_perfect_run(target)) * one_in


def _perfect_run(target: float, z: float = 1.96) -> float:
    """The n at which target + z * sqrt(target * (1 - target) / n) is exactly 1."""
    return z**2 * target / (1 - target)


@patients_needed.mistake(
    "That is the number of positives. The study must test many more patients to meet that many."
)
def positives_only(target: float, one_in: int) -> int:
    return math.ceil(_perfect_run(target))


@patients_needed.mistake(
    "You are one positive short: with that many, the target can still reach 1. Round up."
)
def rounded_down(target: float, one_in: int) -> int:
    return math.floor(_perfect_run(target)) * one_in


@patients_needed.mistake(
    "Positives come in whole numbers. Round them up first, and then work out the patients."
)
def rounded_too_late(target: float, one_in: int) -> int:
    return math.ceil(_perfect_run(target) * one_in)


@patients_needed.mistake(
    "You allowed only one standard error. At level 0.95, the reach is 1.96 of them."
)
def one_standard_error(target: float, one_in: int) -> int:
    return math.floor(_perfect_run(target, z=1) + 1) * one_in


@patients_needed.mistake(
    "You used the standard error of the measured recall. For a perfect result that is 0, so one "
    "positive seems enough: the bootstrap's mistake. Use the standard error at the target."
)
def error_of_the_estimate(target: float, one_in: int) -> int:
    return one_in


@cache
def _waists() -> tuple[Array, Array]:
    data = load("diabetes")
    measured = data.X["waist"].notna().to_numpy()
    return data.y[measured], data.X["waist"].to_numpy()[measured].round()


def _clinic(rng: Generator) -> Case:
    y, waist = _waists()
    rows = rng.choice(len(y), int(rng.integers(800, 2000)), replace=False)
    return y[rows], waist[rows], int(rng.integers(50, 81)) / 100


@task(
    "10-safe-threshold",
    points=3,
    examples=[
        ([1, 1, 1, 1, 1, 1, 0, 0], [120, 112, 105, 101, 98, 90, 95, 80], 0.35),
        ([1, 1, 1, 1, 1, 0, 0], [110, 100, 100, 100, 100, 100, 85], 0.5),
        ([1, 1, 1, 0], [120, 110, 100, 80], 0.8),
    ],
    draw=_clinic,
)
def safe_threshold(y: Array, waist: Array, target: float) -> float:
    return max(_passing(y, waist, target, "low"), default=math.nan)


def _passing(
    y: Array,
    waist: Array,
    target: float,
    end: str,
    flag: Callable[[Array, float], Array] = np.greater_equal,
) -> list[float]:
    return [
        threshold
        for threshold in np.unique(waist[y == 1]).tolist()
        if getattr(interval(y, flag(waist, threshold), "recall"), end) >= target
    ]


@safe_threshold.mistake(
    "Only the measured recall reaches the target there. The true recall is lower about half of "
    "the time. Test the lower end of the interval."
)
def estimate_for_bound(y: Array, waist: Array, target: float) -> float:
    return max(_passing(y, waist, target, "estimate"), default=math.nan)


@safe_threshold.mistake(
    "You tested the upper end. That shows only that the target is possible. A promise needs the "
    "lower end."
)
def upper_end(y: Array, waist: Array, target: float) -> float:
    return max(_passing(y, waist, target, "high"), default=math.nan)


@safe_threshold.mistake(
    "That is the lowest threshold that passes. It flags nearly everyone. Take the highest."
)
def lowest_threshold(y: Array, waist: Array, target: float) -> float:
    return min(_passing(y, waist, target, "low"), default=math.nan)


@safe_threshold.mistake(
    "You used the bootstrap, which is too sure when misses are few. Use the default method."
)
def bootstrap_bound(y: Array, waist: Array, target: float) -> float:
    # The bootstrap is slow, so try it only where it could pass, and stop at the first.
    for threshold in reversed(_passing(y, waist, target, "estimate")):
        if interval(y, waist >= threshold, "recall", method="bootstrap").low >= target:
            return threshold
    return math.nan


@safe_threshold.mistake("A waist that equals the threshold is flagged too. Use >=.")
def ties_not_flagged(y: Array, waist: Array, target: float) -> float:
    return max(_passing(y, waist, target, "low", flag=np.greater), default=math.nan)
