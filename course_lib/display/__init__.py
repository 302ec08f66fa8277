"""Figures, explorers and tables for notebooks."""

from course_lib.display.audit_report import audit
from course_lib.display.explorer import explore, slider
from course_lib.display.pictures import show
from course_lib.display.plots import (
    plot_confusion,
    plot_precision_recall,
    plot_reliability,
    plot_roc,
)
from course_lib.display.style import BASELINE, NEGATIVE, POSITIVE, new_plot, new_plots
from course_lib.display.tables import scorecard, table

__all__ = [
    "BASELINE",
    "NEGATIVE",
    "POSITIVE",
    "audit",
    "explore",
    "new_plot",
    "new_plots",
    "plot_confusion",
    "plot_precision_recall",
    "plot_reliability",
    "plot_roc",
    "scorecard",
    "show",
    "slider",
    "table",
]
