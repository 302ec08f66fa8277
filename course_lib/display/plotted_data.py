"""Sum up a figure's data as text. nbval cannot compare pixels, but it notices when this changes."""

import math
from collections.abc import Iterator

import numpy as np
from matplotlib.axes import Axes
from matplotlib.collections import PathCollection
from matplotlib.figure import Figure

from course_lib._engine.inputs import Floats


def summarise(figure: Figure) -> list[str]:
    lines = []
    for ax in figure.axes:
        if ax.axison and ax.get_label() != "<colorbar>":
            lines.append(f"x: {ax.get_xlabel()!r}, y: {ax.get_ylabel()!r}")
        for kind, parts in _points(ax):
            if parts:
                points = np.vstack(parts)
                x, y = points[np.isfinite(points).all(axis=1)].T
                means = f"x {_mean(x)}, y {_mean(y)}, xy {_mean(x * y)}"
                lines.append(f"  {len(parts)} {kind}: mean {means}")
        if words := " / ".join(" ".join(text.get_text().split()) for text in ax.texts):
            lines.append(f"  text: {words}")
    return lines


def _points(ax: Axes) -> Iterator[tuple[str, list[Floats]]]:
    lines = [np.asarray(line.get_xydata(), dtype=float) for line in ax.lines]
    for i, line in enumerate(lines[:8]):
        yield f"line (number {i + 1})", [line]
    yield "more lines", lines[8:]
    yield "shapes", [p.get_patch_transform().transform(p.get_path().vertices) for p in ax.patches]
    dots = [c for c in ax.collections if isinstance(c, PathCollection)]
    yield "sets of dots", [np.asarray(c.get_offsets(), dtype=float) for c in dots]
    bands = [path for c in ax.collections if c not in dots for path in c.get_paths()]
    yield "bands or bars", [np.asarray(path.vertices, dtype=float) for path in bands]
    pixels = [np.asarray(image.get_array(), dtype=float).ravel() for image in ax.images]
    yield "images", [np.column_stack([np.arange(len(values)), values]) for values in pixels]


def _mean(values: Floats) -> str:
    # Rounding twice keeps the last bits of a float, which vary by machine, from tipping a tie.
    mean = round(math.fsum(values) / max(1, len(values)), 8)
    return f"{float(f'{mean:.8g}'):z.3g}"
