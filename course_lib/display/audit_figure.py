"""The audit's one figure. No label of the caller's enters it, so none can be read as maths."""

from dataclasses import fields

import matplotlib.style
import numpy as np
from matplotlib.axes import Axes

from course_lib._engine.wilson import wilson
from course_lib.auditing.evidence import Evidence
from course_lib.auditing.wording import counted, share
from course_lib.calibration import Reliability
from course_lib.curves import Sweep
from course_lib.display.pictures import Picture, canvas_of, show
from course_lib.display.plots import plot_confusion, plot_precision_recall, plot_reliability
from course_lib.display.style import BASELINE, POSITIVE, new_plots

MOST_STEPS = 2000


def draw(e: Evidence) -> Picture:
    panels = [_counts, *([_curve] if e.positives and e.negatives else [])]
    # This is an rc_context: the caller's settings neither change the figure nor are changed by it.
    with matplotlib.style.context("default"):
        axes = new_plots(len(panels) + (e.bins is not None))
        canvas_of(axes).figure.set_size_inches(3.3 * len(axes) + 0.3, 3.6)
        alts = [panel(ax, e) for panel, ax in zip(panels, axes, strict=False)]
        if e.bins is not None:
            alts.append(_reliability(axes[-1], e.bins, e.level))
        return show(axes, alt=" ".join(alts))


def _counts(ax: Axes, e: Evidence) -> str:
    plot_confusion(ax, e.counts)
    ax.set_title("Confusion matrix")
    ax.set_yticks([0, 1], ["positive", "negative"], rotation=90, va="center")
    return (
        f"A confusion matrix: {e.counts.tp:,} found, {e.counts.fn:,} missed, "
        f"{counted(e.counts.fp, 'false alarm')} and {e.counts.tn:,} cleared."
    )


def _curve(ax: Axes, e: Evidence) -> str:
    ax.set(title="Precision and recall", xlabel="recall", ylabel="precision")
    ax.set(xlim=(-0.02, 1.02), ylim=(-0.02, 1.02))
    if e.kind != "predictions":
        plot_precision_recall(ax, _thinned(e.sweep), label="curve")
    ax.axhline(e.counts.prevalence, color=BASELINE, linestyle="--", linewidth=1, label="chance")
    if e.flagged:
        point = e.counts.recall, e.counts.precision
        ax.plot(*point, "o", color=POSITIVE, markersize=8, clip_on=False, label="your flags")
    _legend_below(ax)
    what = "Precision and recall" if e.kind == "predictions" else "The precision-recall curve"
    return f"{what} beside the chance level of {share(e.counts.prevalence)}."


def _thinned(sweep: Sweep) -> Sweep:
    """Keep more steps than the picture has pixels, and no more."""
    steps = np.flatnonzero(np.diff(sweep.tp, prepend=0))
    kept = steps[np.linspace(0, len(steps) - 1, min(len(steps), MOST_STEPS)).round().astype(int)]
    return Sweep(**{part.name: getattr(sweep, part.name)[kept] for part in fields(sweep)})


def _reliability(ax: Axes, bins: Reliability, level: float) -> str:
    counts = zip(bins.positives.tolist(), bins.rows.tolist(), strict=True)
    low, high = np.transpose([wilson(hits, rows, level) for hits, rows in counts])
    top = 1.05 * max(bins.predicted.max(), high.max())
    ax.vlines(bins.predicted, low, high, linewidth=1)
    plot_reliability(ax, bins, linestyle="none", markersize=5, clip_on=False, label="bins")
    ax.plot([0, top], [0, top], "--", color=BASELINE, linewidth=1, label="calibrated")
    ax.set(title="Reliability diagram", xlim=(-0.02 * top, top), ylim=(-0.02 * top, top))
    ax.locator_params(nbins=4)
    _legend_below(ax)
    return (
        f"A reliability diagram: the highest bin predicts {share(bins.predicted[-1])}, "
        f"and {share(bins.observed[-1])} of it is positive."
    )


def _legend_below(ax: Axes) -> None:
    ax.legend(
        loc="upper center", bbox_to_anchor=(0.5, -0.18), ncols=3, columnspacing=1, handlelength=1.4
    )
