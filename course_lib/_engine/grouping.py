"""Choose whole groups that together hold a given share of every class."""

from collections.abc import Callable

import numpy as np

from course_lib._engine.inputs import Array, Flags

FEW_GROUPS = 14  # Up to here, every possible choice is tried.
STARTS = 3
MOST_CANDIDATES = 40
MOST_CLASSES = 12  # Each one that is balanced makes the search longer.
MOST_CELLS = 1_000_000  # In the table of groups by classes.
BARRED = 1 / 3  # The share of groups that a search may not take, so that seeds differ.
SLACK = 0.04  # What a seed's own choice may add to the misfit: about 10% in prevalence.


def choose_groups(
    label: Array,
    group: Array,
    totals: Array,
    shares: tuple[float, float],
    leave: int,
    rng: np.random.Generator,
) -> Flags:
    """Mark the groups that form a part, so that it and the rest both resemble the whole.

    `label` and `group` number each row's class and group. `shares` are the sizes wanted for the
    part and for the rest, as shares of each class's `totals`. At least `leave` groups with each
    class stay unchosen, for the parts that follow.
    """
    groups = group.max() + 1
    # Among very many classes, the rarest are balanced one by one and the others as one class.
    width = min(len(totals), int(np.clip(MOST_CELLS // groups, 4, MOST_CLASSES)))
    column = np.minimum(totals.argsort(kind="stable").argsort(), width - 1)
    counts = np.bincount(group * width + column[label], minlength=groups * width)
    chosen = _balanced(counts.reshape(-1, width), np.bincount(column, totals), shares, leave, rng)
    if width < len(totals):
        _reach_every_class(chosen, label, group, leave, rng)
    return chosen


def _balanced(
    counts: Array, totals: Array, shares: tuple[float, float], leave: int, rng: np.random.Generator
) -> Flags:
    """`counts` has a row for each group and a column for each class, the rarest first."""
    # A group brings its rows of each class, and uses up one of the groups that have that class.
    brings = np.hstack([counts, counts > 0])
    may_use = np.maximum(1, np.count_nonzero(counts, axis=0) - leave)
    available, wanted = counts.sum(axis=0), shares[0] * totals
    fewest, most = _rare_groups_due(counts, wanted, shares[0] / sum(shares))

    def error(held: Array) -> Array:
        rows, used = np.split(held, 2, axis=-1)
        broken = np.sum((rows == 0) + np.maximum(0, used - may_use), axis=-1)
        unfair = np.maximum(0, np.maximum(fewest - used[..., 0], used[..., 0] - most))
        misfit = _misfit(rows, totals, shares[0]) + _misfit(available - rows, totals, shares[1])
        return np.asarray(1e9 * broken + 1e3 * unfair + misfit)

    def first_near_the_best(errors: Array) -> int:
        # The more groups a part holds, the less it must give up for another choice.
        return int(np.argmax(errors <= errors.min() + SLACK * min(1, 2 / fewest) ** 2))

    # Left alone, every seed would find the same best choice. So the first tries go without some.
    allowed = [rng.random(len(counts)) >= BARRED for _ in range(2 * STARTS)]
    if len(counts) <= FEW_GROUPS:
        choices = rng.permutation(2 ** len(counts))[:, None] >> np.arange(len(counts)) & 1
        errors = error(choices @ brings)
        best = [np.where(choices @ ~some, np.inf, errors).argmin() for some in allowed]
        best.append(errors.argmin())
        return np.asarray(choices[best[first_near_the_best(errors[best])]] == 1)

    # Groups with equal counts are of one kind. Decide how many of each kind, and then which.
    kinds, kind, stock = np.unique(brings, axis=0, return_inverse=True, return_counts=True)
    rows = kinds[:, : len(totals)]
    stocks = [np.bincount(kind[some], minlength=len(kinds)) for some in allowed]
    # A search that takes a huge group seldom lets it go, so half of them may not take one.
    stocks += [stock, stock * np.all(rows <= wanted, axis=1)] * STARTS
    tries = [_improve(_even_sample(rows, s, wanted, rng), kinds, s, error, rng) for s in stocks]
    taken = tries[first_near_the_best(error(np.array(tries) @ kinds))]
    by_kind = np.lexsort((rng.random(len(kind)), kind))
    first_of_kind = np.cumsum(stock) - stock
    return np.asarray(by_kind.argsort() < (first_of_kind + taken)[kind])


def _rare_groups_due(counts: Array, wanted: Array, share: float) -> tuple[int, int]:
    """The fewest and the most groups with the rarest class that such a part should get."""
    rare = counts[:, 0] > 0
    due = most = share * rare.sum()
    # Where some groups have more rows, or more rare rows, than the part, it needs more of the rest.
    for sizes, size in [(counts.sum(axis=1), wanted.sum()), (counts[:, 0], wanted[0])]:
        fits = sizes <= size
        most = max(most, min(1, size / max(1, sizes[fits].sum())) * np.sum(rare & fits))
    return max(1, round(due - 0.25)), max(1, round(most + 0.25))


def _reach_every_class(
    chosen: Flags, label: Array, group: Array, leave: int, rng: np.random.Generator
) -> None:
    """Move groups to a side that lacks a class, where the other side can spare them."""
    group, label = np.divmod(np.unique(group * (label.max() + 1) + label), label.max() + 1)
    with_class = np.bincount(label)
    least = {True: np.ones_like(with_class), False: np.minimum(leave, with_class - 1)}

    def spare(side: bool) -> Array:
        on_side = np.bincount(label[chosen[group] == side], minlength=len(with_class))
        return np.asarray(on_side - least[side])

    for side in (True, False, False):
        for lacking in np.flatnonzero(spare(side) < 0):
            movable = group[(label == lacking) & (chosen[group] != side)]
            movable = np.setdiff1d(movable, group[spare(not side)[label] <= 0])
            if len(movable) and spare(side)[lacking] < 0:
                chosen[rng.choice(movable)] = side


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

    held = taken @ kinds
    while True:
        drops, adds = candidates(taken), candidates(spare)
        errors = error(held - kinds[drops, None] + kinds[adds])
        i, j = np.unravel_index(errors.argmin(), errors.shape)
        if errors[i, j] >= errors[0, 0] - 1e-7:  # A smaller gain is not worth another round.
            return taken[:nobody]
        drop, add = drops[i], adds[j]
        options = 2 ** np.arange(int(min(taken[drop], spare[add])).bit_length())
        times = options[error(held + np.outer(options, kinds[add] - kinds[drop])).argmin()]
        held += times * (kinds[add] - kinds[drop])
        taken[[drop, add]] += -times, times
        spare[[drop, add]] += times, -times
        taken[nobody] = spare[nobody] = plenty
