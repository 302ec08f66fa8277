"""Coverage, width and speed of the intervals when rows come in groups."""

import itertools
import math
import time
import tracemalloc
from dataclasses import dataclass
from functools import cache

import numpy as np
from scipy import special
from sklearn import metrics

from benchmarks.tables import duration, table
from benchmarks.worlds import DECISION_METRICS, METRICS, Model, options
from course_lib import compare, interval
from course_lib._engine.inputs import Array, Flags
from course_lib._engine.questions import RANKING

EVERY_METRIC = (*METRICS, *DECISION_METRICS)
PREVALENCE, MEAN_SIZE = 0.2, 20
TEST_SETS, ENOUGH = {10: 200, 30: 100, 300: 40}, 0.92  # By the number of groups.
MODEL, RIVAL = Model("equal", 0.85, caution=1.5), Model("equal", 0.8, caution=1)


@dataclass(frozen=True)
class Cell:
    """`groups` hold positives, on average. Labels are "constant" or "mixed" within a group."""

    groups: int
    unequal: bool
    correlation: float
    labels: str

    def sample(self, rng: np.random.Generator) -> tuple[Flags, Array, Array, Array]:
        """Return the truth, the noise in two models' scores, and each row's group."""
        count = round(self.groups / PREVALENCE) if self.labels == "constant" else self.groups
        sizes = np.full(count, MEAN_SIZE)
        if self.unequal:  # The largest tenth of the groups holds nearly half of the rows.
            sizes = np.ceil(MEAN_SIZE * rng.lognormal(-0.72, 1.2, count)).astype(int)
        group = np.repeat(np.arange(count), sizes)

        def noise(correlation: float, owner: Array) -> Array:
            shared, own = rng.standard_normal(2 * count)[owner], rng.standard_normal(len(group))
            return np.asarray(math.sqrt(correlation) * shared + math.sqrt(1 - correlation) * own)

        alike = 1.0 if self.labels == "constant" else self.correlation / 2
        truth = noise(alike, group) < special.ndtri(PREVALENCE)
        # Each class of a group has its own shift, or a shift would cancel in the group's ranking.
        first, second = (noise(self.correlation, 2 * group + truth) for _ in range(2))
        return truth, first, 0.8 * first + 0.6 * second, group


GRID = [
    Cell(*values)
    for values in itertools.product(
        TEST_SETS, (False, True), (0, 0.05, 0.3, 0.9), ("constant", "mixed")
    )
]


true_value = cache(lambda model, metric: model.true_value(metric, PREVALENCE))


def trial(cell: Cell, metric: str, test_sets: int, seed: int, paired: bool) -> tuple[float, ...]:
    """Return the coverage with `groups=` and without, and the ratio of their mean widths."""
    rng, found = np.random.default_rng([seed, GRID.index(cell)]), []
    true = true_value(MODEL, metric) - paired * true_value(RIVAL, metric)
    given = options(metric) | {"resamples": 1000}
    for _ in range(test_sets):
        truth, first, second, group = cell.sample(rng)
        columns = [MODEL.predict(truth, first, metric)]
        columns += [RIVAL.predict(truth, second, metric)] if paired else []
        call = compare if paired else interval
        both = [call(truth, *columns, metric, groups=group, **given)] * 2
        if cell.correlation in (0, 0.9):  # To save time, only the ends are tried without groups.
            both[1] = call(truth, *columns, metric, **given)
        if not math.isnan(both[0].estimate):
            found.append([(one.low <= true <= one.high, one.high - one.low) for one in both])
    (covered, width), (by_rows, width_by_rows) = np.mean(found, axis=0)
    return covered, by_rows, width / width_by_rows


def _coverage(metric: str, paired: bool) -> list[str]:
    results = {}
    for cell in GRID:
        test_sets = TEST_SETS[cell.groups]
        results[cell] = trial(cell, metric, test_sets, 0, paired)
        if results[cell][0] < ENOUGH:  # It may be short by luck, so try it again on more.
            results[cell] = trial(cell, metric, 5 * test_sets, 1, paired)
    covered, by_rows, _ = np.transpose(list(results.values()))
    # With constant labels, the labels themselves are correlated.
    free = metric in ("recall", "specificity", "balanced_accuracy", "roc_auc")
    plain = [c for c in GRID if c.correlation == 0 and (free or c.labels == "mixed")]
    growth = {cell: results[cell][2] for cell in plain}
    hardest = [growth.pop(cell) for cell in plain if cell.groups == 10 and cell.unequal]
    return [
        metric,
        f"{covered.mean():.1%}",
        f"{covered.min():.1%}",
        f"{by_rows.min():.0%}",
        f"{max(hardest):.2f}",
        f"{max(growth.values()):.2f}",
    ]


def run_coverage() -> None:
    header = ["Mean coverage", "Lowest cell", "Lowest without `groups=`"]
    header += ["Width ratio, 10 unequal groups", "Highest other ratio"]
    table(["`interval`", *header], (_coverage(metric, False) for metric in EVERY_METRIC))
    compared = (metric for metric in EVERY_METRIC if metric != "prevalence")
    table(["`compare`", *header], (_coverage(metric, True) for metric in compared))


def _speed(metric: str, peer: str) -> list[str]:
    row, rng = [metric], np.random.default_rng(0)
    for rows in (100_000, 1_000_000):
        group = rng.integers(rows // 100, size=rows)
        truth = rng.random(rows) < 0.05
        noise = (rng.standard_normal(rows // 100)[group] + rng.standard_normal(rows)) / 2**0.5
        values = MODEL.predict(truth, noise, metric)
        start = time.process_time()
        interval(truth, values, metric, groups=group)
        ours = time.process_time() - start
        row.append(duration(ours))
        if rows == 100_000:
            members = np.split(np.argsort(group), np.cumsum(np.bincount(group))[:-1])
            start = time.process_time()
            for _ in range(100):
                drawn = np.concatenate([members[g] for g in rng.integers(1000, size=1000)])
                getattr(metrics, peer)(truth[drawn], values[drawn])
            theirs = 20 * (time.process_time() - start)
            row += [duration(theirs), f"{theirs / ours:,.0f}x"]
    tracemalloc.start()
    interval(truth, values, metric, groups=group)
    row.append(f"{tracemalloc.get_traced_memory()[1] / 1024**2:,.0f} MB")
    tracemalloc.stop()
    return row


def run_speed() -> None:
    peers = {"recall": "recall_score", "f1": "f1_score", "mcc": "matthews_corrcoef"}
    peers |= {name: f"{name}_score" for name in RANKING}
    header = ["Measure", "100,000 rows", "The peer", "Ratio", "1,000,000 rows", "Peak memory"]
    table(header, (_speed(metric, peer) for metric, peer in peers.items()))
