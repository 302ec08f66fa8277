"""Tables for people to read."""

from collections.abc import Mapping
from numbers import Integral, Real

import pandas as pd

from course_lib._engine.printing import rounded
from course_lib.metrics import Confusion, measure_name

COUNTS = ("tp", "fp", "fn", "tn")


def table(rows: Mapping[str, Mapping[str, object]], *, digits: int = 3) -> pd.DataFrame:
    """Turn {row name: {column name: value}} into a table of rounded text. NaN is "undefined"."""

    def text(value: object) -> str:
        if isinstance(value, Integral) and not isinstance(value, bool):
            return f"{int(value):,}"
        is_number = isinstance(value, Real) and not isinstance(value, bool)
        return rounded(float(value), digits) if is_number else str(value)  # type: ignore[arg-type]

    cells = [{column: text(value) for column, value in row.items()} for row in rows.values()]
    return pd.DataFrame(cells, index=list(rows)).fillna("")


def scorecard(models: Mapping[str, Confusion], *metrics: str, digits: int = 3) -> pd.DataFrame:
    """One row for each model: its four counts, then the named measures."""
    names = [measure_name(name) for name in metrics or ("accuracy", "precision", "recall")]
    rows = {
        model: {name.upper(): getattr(counts, name) for name in COUNTS}
        | {_heading(name): getattr(counts, name) for name in names}
        for model, counts in models.items()
    }
    return table(rows, digits=digits)


def _heading(metric: str) -> str:
    return metric.upper() if metric in ("f1", "mcc", "npv") else metric.replace("_", " ")
