"""Wilson's interval for a share, and the same idea for any average of values from 0 to 1."""

import math
from statistics import NormalDist
from typing import TypeAlias

Bounds: TypeAlias = tuple[float, float]


def z_score(level: float) -> float:
    """How many standard errors, to each side, hold `level` of a normal curve: 1.96 for 0.95."""
    return -NormalDist().inv_cdf((1 - level) / 2)


def wilson(hits: float, n: float, level: float) -> Bounds:
    """Return every true share under which `hits` out of `n` would be no surprise.

    >>> [round(bound, 3) for bound in wilson(8, 8, 0.95)]
    [0.676, 1.0]
    """
    return _lowest_share(hits, n, level), 1 - _lowest_share(n - hits, n, level)


def _lowest_share(hits: float, n: float, level: float) -> float:
    if hits <= 0:
        return 0.0
    z = z_score(level)
    low = (hits + z**2 / 2 - z * math.sqrt(hits * (1 - hits / n) + z**2 / 4)) / (n + z**2)
    if hits < (3 if n < 15 else 4):
        # So few hits are far from a normal curve, and Wilson's coverage dips to 84%. Brown, Cai
        # and DasGupta (2001) use a one-sided Poisson limit here; this is Byar's formula for it.
        root = 1 - 1 / (9 * hits) - NormalDist().inv_cdf(level) / (3 * math.sqrt(hits))
        low = min(low, hits * max(root, 0) ** 3 / n)
    return low


def wilson_for_mean(
    mean: float, variance: float, n: float, level: float, reach: float = 1
) -> Bounds:
    """Bound an average of `n` values from 0 to 1, given the variance of that average.

    Values that are all 0 or 1 give Wilson's interval. Values that vary less give a narrower one,
    but never a single point: rows not yet seen may lie as far as `reach` from the mean.
    """

    def margin(room: float) -> float:
        if room <= 0:
            return 0.0
        # Values of just two kinds, `step` apart, can have this mean and variance. Count those.
        step = room + n * variance / room
        return room - step * _lowest_share(n * (room / step), n, level)

    return mean - margin(min(mean, reach)), mean + margin(min(1 - mean, reach))
