"""Choose a moment and some groups, so that a part holds only later rows of unseen groups."""

import numpy as np

from course_lib._engine.inputs import Array, Flags

CUTS = 50
CHANCE = 0.5  # How far the seed may overrule a group's share of late rows.


def later_groups(
    label: Array, group: Array, time: Array, share: float, leave: int, rng: np.random.Generator
) -> tuple[Flags, Flags]:
    """Mark the late rows of some groups, and the early rows of all the others.

    The arguments number each row's class, group and moment. The two sets of rows hold every
    class, and are as large as they can be with `share` of them late. At least `leave` moments
    stay early, if there are that many. Both sets are empty when no choice was found.
    """
    sizes, class_sizes = np.bincount(group), np.bincount(label)
    rarest = np.full(len(sizes), len(label))
    np.minimum.at(rarest, group, class_sizes.argsort().argsort()[label])
    luck = rng.random((2, len(sizes)))
    best, found = 0.0, (np.zeros(len(label), dtype=bool),) * 2
    for cut in _cuts(time, share, leave):
        late = time >= cut
        after = np.bincount(group[late], minlength=len(sizes))
        queue = _queue(after, sizes, rarest, luck)
        place = queue.argsort()[group]
        # Entry i is for a part made of the groups up to place i in the queue.
        held = np.cumsum(after[queue])
        rest = np.count_nonzero(~late) - np.cumsum((sizes - after)[queue])
        worth = np.minimum(held / share, rest / (1 - share)) + 1e-6 * (held + rest)
        first, last = np.full(len(class_sizes), len(sizes)), np.zeros(len(class_sizes), dtype=int)
        np.minimum.at(first, label[late], place[late])
        np.maximum.at(last, label[~late], place[~late])
        worth[: first.max()] = worth[last.min() :] = 0  # One side would lack a class.
        if worth.max() > best:
            best, chosen = worth.max(), place <= worth.argmax()
            found = late & chosen, ~late & ~chosen
    return found[0], found[1]


def _cuts(time: Array, share: float, leave: int) -> Array:
    moments = np.unique(time)
    steps = np.append(np.linspace(0, 1, CUTS + 1), 1 - share)
    cuts = moments if len(moments) <= CUTS else np.quantile(time, steps, method="higher")
    return np.unique(np.maximum(cuts, moments[min(leave, len(moments) - 1)]))


def _queue(after: Array, sizes: Array, rarest: Array, luck: Array) -> Array:
    """Line up the groups: wholly late ones, then those that cross the cut, then early ones.

    Among those that cross, mostly late ones come first, since they lose the fewest rows. Groups
    with a rare class are spread evenly along the line, so that both sides get their share.
    """
    turn = np.where(after > 0, -1.0, 2.0)
    crossing = np.flatnonzero((after > 0) & (after < sizes))
    lateness = after[crossing] / sizes[crossing] + CHANCE * luck[0, crossing]
    crossing = crossing[np.lexsort((-lateness, rarest[crossing]))]
    _, start, count = np.unique(rarest[crossing], return_index=True, return_counts=True)
    rank = np.arange(len(crossing)) - start.repeat(count)
    turn[crossing] = (rank + luck[1, crossing]) / count.repeat(count)
    return turn.argsort(kind="stable")
