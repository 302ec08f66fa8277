"""Tests that hold for the smallest counts. Each gives the chance of so low a count, and so high."""

import numpy as np

from course_lib._engine.inputs import Floats


def binomial_tails(hits: int, rows: int, share: float) -> tuple[float, float]:
    """For rows that are each a hit with the chance `share`, which lies between 0 and 1."""
    before = np.arange(rows, dtype=float)
    return _tails((rows - before) / (before + 1) * share / (1 - share), hits)


def fisher_tails(a: int, b: int, c: int, d: int) -> tuple[float, float]:
    """For the count a in the table [[a, b], [c, d]]."""
    shift = np.arange(-min(a, d), min(b, c), dtype=float)  # Each step keeps the table's totals.
    return _tails((b - shift) * (c - shift) / ((a + shift + 1) * (d + shift + 1)), min(a, d))


def _tails(ratios: Floats, seen: int) -> tuple[float, float]:
    """`ratios` holds each count's chance over that of the count before it."""
    logs = np.append(0, np.cumsum(np.log(ratios)))
    chances = np.exp(logs - logs.max())
    return chances[: seen + 1].sum() / chances.sum(), chances[seen:].sum() / chances.sum()
