"""The nearest neighbours that SMOTE draws its lines to."""

import numpy as np

from course_lib._engine.inputs import Array, Floats

DISTANCES_AT_ONCE = 500_000


def nearest_others(points: Floats, count: int) -> Array:
    """Find each point's nearest other points, a block at a time so that memory stays small."""
    # Far from zero, the formula below would lose digits. One outlier cannot move a median.
    points = points - np.median(points, axis=0)
    half_squares = np.sum(points**2, axis=1) / 2
    nearest = np.empty((len(points), count), dtype=int)
    blocks = min(len(points), 1 + len(points) ** 2 // DISTANCES_AT_ONCE)
    for rows in np.array_split(np.arange(len(points)), blocks):
        # |a - b|^2 = |a|^2 + |b|^2 - 2ab, and |a|^2 does not change which b is nearest to a.
        far = points[rows] @ points.T
        np.subtract(half_squares, far, out=far)
        taken = rows  # A point is not its own neighbour.
        for rank in range(count):
            far[np.arange(len(rows)), taken] = np.inf
            taken = nearest[rows, rank] = far.argmin(axis=1)
    return nearest
