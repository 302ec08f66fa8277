"""Choose whole groups that together hold a given share of every class."""

from collections.abc import Callable

import numpy as np

from course_lib._engine.inputs import Array, Flags

FEW_GROUPS = 14  # Up to here, every possible choice is tried.
STARTS = 3
MOST_CANDIDATES = 40


def choose_groups(
    counts: Array, totals: Array, shares: tuple[float, float], leave: int, rng: np.random.Generator
) -> Flags:
    """Mark the groups that form a part, so that it and the rest both resemble the whole.

    `counts` has a row for each group and a column for each class. `shares` are the sizes wanted
    for the part and for the rest, as shares of `totals`. At least `leave` groups with each class
    stay unchosen, for the parts that follow.
    """
    # A group brings its rows of each class, and uses up one of the groups that have that class.
    brings = np.hstack([counts, counts > 0])
    may_use = np.maximum(1, np.count_nonzero(counts, axis=0) - leave)
    available = counts.sum(axis=0)

    def error(held: Array) -> Array:
        rows, used = np.split(held, 2, axis=-1)
        broken = np.sum((rows == 0) + np.maximum(0, used - may_use), axis=-1)
        misfit = _misfit(rows, totals, shares[0]) + _misfit(available - rows, totals, shares[1])
        return np.asarray(1e6 * broken + misfit)

    if len(counts) <= FEW_GROUPS:
        choices = rng.permutation(2 ** len(counts))[:, None] >> np.arange(len(counts)) & 1
        return np.asarray(choices[error(choices @ brings).argmin()] == 1)

    # Groups with equal counts are of one kind. Decide how many of each kind, and then which.
    kinds, kind, stock = np.unique(brings, axis=0, return_inverse=True, return_counts=True)
    rows, wanted = kinds[:, : len(totals)], shares[0] * totals
    # A search that takes a huge group seldom lets it go, so half of them may not take one.
    stocks = [stock, stock * np.all(rows <= wanted, axis=1)] * STARTS
    tries = [_improve(_even_sample(rows, s, wanted, rng), kinds, s, error, rng) for s in stocks]
    taken = tries[error(np.array(tries) @ kinds).argmin()]
    by_kind = np.lexsort((rng.random(len(kind)), kind))
    first_of_kind = np.cumsum(stock) - stock
    return np.asarray(by_kind.argsort() < (first_of_kind + taken)[kind])


def _misfit(rows: Array, totals: Array, share: float) -> Array:
    """Zero for the wanted size and the true prevalence. An error in prevalence counts double."""
    rows = np.maximum(rows, 0.5)  # Logs make "half" as wrong as "twice", but cannot take a 0.
    size_error = np.log(rows.sum(axis=-1) / totals.sum() / share)
    prevalence_error = np.ptp(np.log(rows / totals), axis=-1)
    return np.asarray(size_error**2 + (2 * prevalence_error) ** 2)


def _even_sample(rows: Array, stock: Array, wanted: Array, rng: np.random.Generator) -> Array:
    """Line the groups up by their count of rare rows, and pick at equal steps along the line."""
    rare, sizes = rows[:, wanted.argmin()], rows.sum(axis=1)
    # Groups with rare rows supply the rare rows wanted, and the others fill the part up.
    with_rare = stock * (rare > 0) * min(1, wanted.min() / max(1, stock @ rare))
    others, room = stock * (rare == 0), max(0, wanted.sum() - with_rare @ sizes)
    expected = with_rare + others * min(1, room / max(1, others @ sizes))
    order = np.lexsort((rng.random(len(stock)), rare))
    picked_so_far = np.floor(rng.random() + np.cumsum(expected[order])).astype(int)
    return np.asarray(np.diff(picked_so_far, prepend=0)[order.argsort()])


def _improve(
    taken: Array,
    kinds: Array,
    stock: Array,
    error: Callable[[Array], Array],
    rng: np.random.Generator,
) -> Array:
    """Make the best add, drop or swap as many times as helps, and go on until none does."""
    # One more, empty kind lets a swap stand for a plain add or drop.
    nobody, plenty = len(stock), stock.sum()
    taken, spare = np.append(taken, plenty), np.append(stock - taken, plenty)
    kinds = np.vstack([kinds, 0 * kinds[0]])

    def candidates(groups: Array) -> Array:
        return np.append(nobody, rng.permutation(np.flatnonzero(groups[:nobody]))[:MOST_CANDIDATES])

    while True:
        held, drops, adds = taken @ kinds, candidates(taken), candidates(spare)
        errors = error(held - kinds[drops, None] + kinds[adds])
        i, j = np.unravel_index(errors.argmin(), errors.shape)
        if errors[i, j] >= errors[0, 0] - 1e-7:  # A smaller gain is not worth another round.
            return taken[:nobody]
        drop, add = drops[i], adds[j]
        options = 2 ** np.arange(int(min(taken[drop], spare[add])).bit_length())
        times = options[error(held + np.outer(options, kinds[add] - kinds[drop])).argmin()]
        taken[[drop, add]] += -times, times
        spare[[drop, add]] += times, -times
        taken[nobody] = spare[nobody] = plenty
