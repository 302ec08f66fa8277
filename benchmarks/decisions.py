"""Coverage and false winners for NPV, cost and the Brier score, with independent rows."""

import numpy as np
import pandas as pd

from benchmarks import pairs
from benchmarks.coverage import PROMISE, SECOND_TRIAL, coverage_and_width
from benchmarks.tables import table
from benchmarks.worlds import DECISION_METRICS, GRID, Cell, options
from course_lib import interval

TEST_SETS = 200


def covered(cell: Cell, metric: str, test_sets: int, rng: np.random.Generator) -> float:
    bounds = []
    for _ in range(test_sets):
        truth = rng.random(cell.rows) < cell.prevalence
        predicted = cell.model.predict(truth, rng.standard_normal(cell.rows), metric)
        found = interval(truth, predicted, metric, **options(metric))
        bounds.append((found.low, found.high))
    return coverage_and_width(np.array(bounds), cell.model.true_value(metric, cell.prevalence))[0]


def _row(metric: str, rng: np.random.Generator) -> list[str]:
    first = {cell: covered(cell, metric, TEST_SETS, rng) for cell in GRID if cell.rows <= 6000}
    final = [
        share if share >= PROMISE else covered(cell, metric, SECOND_TRIAL * TEST_SETS, rng)
        for cell, share in first.items()
    ]
    compared = pd.DataFrame(pairs.records(metric, rng))
    false = compared.get("again", compared.false).fillna(compared.false)
    shares = [np.mean(list(first.values())), min(final), compared.false.mean(), false.max()]
    return [
        metric,
        *(f"{s:.1%}" for s in [*shares, compared.power.mean(), compared.covered.mean()]),
    ]


def run() -> None:
    header = ["Measure", "Mean coverage", "Lowest cell", "False winner", "Highest cell"]
    table(
        [*header, "Real winner found", "Real difference covered"],
        (_row(name, np.random.default_rng(seed)) for seed, name in enumerate(DECISION_METRICS)),
    )
