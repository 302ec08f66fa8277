"""Time the core beside its peers, and see how time and memory grow. Input checks are included."""

import sys
import time
import tracemalloc
from collections.abc import Callable, Iterator
from functools import partial
from typing import Any

import numpy as np
from imblearn.over_sampling import SMOTE
from rapidstats import metrics as rapidstats
from scipy import stats
from sklearn import metrics as sklearn
from sklearn.model_selection import train_test_split

import course_lib as ours
from benchmarks.tables import duration, table
from benchmarks.worlds import METRICS
from course_lib._engine.questions import RANKING

MILLION, PREVALENCE, RESAMPLES = 1_000_000, 0.02, 1000
Work = Callable[[], Any]
# Other programs barely change CPU time. On Windows that clock ticks too slowly to be of use.
clock = time.perf_counter if sys.platform == "win32" else time.process_time


class Data:
    """Labels, two models' scores and predictions, and every piece of work done on them."""

    def __init__(self, rows: int) -> None:
        rng = np.random.default_rng(0)
        self.y = (rng.random(rows) < PREVALENCE).astype(int)
        self.a = rng.normal(size=rows) + 2 * self.y
        self.b = self.a + rng.normal(size=rows) / 2
        self.flags_a, self.flags_b = (self.a >= 2).astype(int), (self.b >= 2).astype(int)

    def f1(self) -> float:
        return ours.confusion(self.y, self.flags_a).f1

    def average_precision(self) -> float:
        return ours.average_precision(self.y, self.a)

    def roc_auc(self) -> float:
        return ours.roc_auc(self.y, self.a)

    def sweep(self) -> object:
        sweep = ours.threshold_sweep(self.y, self.a)
        return sweep.precision, sweep.recall

    def split(self) -> object:
        return ours.split(self.y)

    def every_interval(self) -> object:
        return [ours.interval(self.y, self.a if m in RANKING else self.flags_a, m) for m in METRICS]

    def bootstrap(self) -> object:
        options: dict[str, Any] = {"method": "bootstrap", "resamples": RESAMPLES}
        return ours.interval(self.y, self.a, "average_precision", **options)

    def compare_f1(self) -> object:
        return ours.compare(self.y, self.flags_a, self.flags_b, "f1", resamples=RESAMPLES)

    def compare_scores(self) -> object:
        return ours.compare(self.y, self.a, self.b, "average_precision")


def _features(rows: int) -> tuple[Any, Any]:
    y = Data(rows).y
    return np.random.default_rng(1).normal(size=(rows, 10)) + y[:, None], y


def _split_twice(y: Any) -> object:
    rest, test = train_test_split(np.arange(len(y)), test_size=0.1, stratify=y, random_state=0)
    return train_test_split(rest, test_size=2 / 9, stratify=y[rest], random_state=0), test


def _scipy_bootstrap(measure: Callable[..., float], y: Any, *models: Any) -> object:
    def statistic(y: Any, first: Any, second: Any = None) -> float:
        return measure(y, first) - (0 if second is None else measure(y, second))

    return stats.bootstrap(
        (y, *models),
        statistic,
        paired=True,
        vectorized=False,
        n_resamples=RESAMPLES,
        batch=20,
        method="percentile",
        rng=0,
    )


def timed(work: Work) -> float:
    """Return the best of up to 15 runs. Slow work gets as many as start within a second."""
    times: list[float] = []
    while len(times) < 15 and sum(times) < 1:
        start = clock()
        work()
        times.append(clock() - start)
    return min(times)


def _race(name: str, rows: int, work: Work, peer_name: str, peer: Work) -> list[str]:
    if isinstance(value := work(), float):  # A race between different answers would mean nothing.
        np.testing.assert_allclose(value, peer(), rtol=1e-6)
    mine, theirs = timed(work), timed(peer)
    times = [duration(mine), duration(theirs), f"{theirs / mine:,.1f}x"]
    return [name, f"{rows:,}", peer_name, *times]


def _races() -> Iterator[list[str]]:
    big, small = Data(MILLION), Data(MILLION // 10)
    y, scores = big.y, big.a
    f1, ap = sklearn.f1_score, sklearn.average_precision_score
    for name, work, peer_name, peer, given in [
        ("`confusion(...).f1`", big.f1, "scikit-learn", f1, big.flags_a),
        ("`average_precision`", big.average_precision, "scikit-learn", ap, scores),
        (
            *("`average_precision`", big.average_precision),
            *("rapidstats", rapidstats.average_precision, scores),
        ),
        (
            *("`threshold_sweep`, with precision and recall", big.sweep),
            *("scikit-learn", sklearn.precision_recall_curve, scores),
        ),
        ("`roc_auc`", big.roc_auc, "scikit-learn", sklearn.roc_auc_score, scores),
    ]:
        yield _race(name, MILLION, work, peer_name, partial(peer, y, given))
    yield _race("`split`", MILLION, big.split, "`train_test_split` twice", partial(_split_twice, y))

    rows, scipy = len(small.y), "scipy with scikit-learn"
    peer = partial(_scipy_bootstrap, ap, small.y, small.a)
    yield _race("1,000 resamples of average precision", rows, small.bootstrap, scipy, peer)
    few = Data(MILLION // 100)  # At more rows, the peer takes minutes.
    peer = partial(_scipy_bootstrap, f1, few.y, few.flags_a, few.flags_b)
    yield _race("`compare`, F1", len(few.y), few.compare_f1, scipy, peer)
    peer = partial(_scipy_bootstrap, ap, few.y, few.a, few.b)
    yield _race("`compare`, average precision", len(few.y), few.compare_scores, scipy, peer)

    X, labels = _features(rows)
    work = partial(ours.smote, X, labels)
    peer = partial(SMOTE(random_state=0).fit_resample, X, labels)
    yield _race("`smote`, 10 columns", rows, work, "imbalanced-learn", peer)


def run_speed() -> None:
    table(["Work", "Rows", "Peer", "course_lib", "The peer", "Ratio"], _races())


def _time_and_memory(rows: int, work: Work) -> list[str]:
    seconds = timed(work)
    tracemalloc.start()  # In a run of its own, as tracing is slow.
    work()
    _, peak = tracemalloc.get_traced_memory()
    tracemalloc.stop()
    return [f"{rows:,}", duration(seconds), f"{peak / 1e6:,.0f} MB"]


def _growth() -> Iterator[list[str]]:
    data = {rows: Data(rows) for rows in (MILLION // 10, MILLION, 10 * MILLION)}
    for name, work, rows in [
        ("`confusion(...).f1`", Data.f1, MILLION),
        ("`average_precision`", Data.average_precision, MILLION),
        ("`roc_auc`", Data.roc_auc, MILLION),
        ("`threshold_sweep`, with precision and recall", Data.sweep, MILLION),
        ("`split`", Data.split, MILLION),
        ("`interval`, all ten measures", Data.every_interval, MILLION),
        ("`compare`, F1", Data.compare_f1, MILLION),
        ("`compare`, average precision", Data.compare_scores, MILLION),
        ("1,000 resamples of average precision", Data.bootstrap, MILLION // 10),
    ]:
        one, ten = (_time_and_memory(n, partial(work, data[n])) for n in (rows, 10 * rows))
        yield [name, *one, *ten]
    one, ten = (
        _time_and_memory(n, partial(ours.smote, *_features(n))) for n in (MILLION // 10, MILLION)
    )
    yield ["`smote`, 10 columns", *one, *ten]


def run_scale() -> None:
    table(["Work", *["Rows", "Time", "Peak memory"] * 2], _growth())
