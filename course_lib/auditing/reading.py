"""Work out what kind of scores the caller has, and refuse to guess where that is unclear."""

import math
from numbers import Real
from typing import Literal, TypeAlias

import numpy as np
import pandas as pd
from numpy.typing import ArrayLike

from course_lib._engine.inputs import (
    Array,
    Flags,
    column,
    labels,
    numbers,
    positive_flags,
    same_length,
)

Kind: TypeAlias = Literal["predictions", "probabilities", "scores"]


def read(
    y_true: ArrayLike, scores: ArrayLike, threshold: float | None, positive: object
) -> tuple[Flags, Array, Kind, float]:
    """Return the positive rows, numeric scores, their kind, and the threshold to use."""
    classes, values = labels(y_true, "y_true"), column(scores, "scores")
    (truth,) = positive_flags(positive, y_true=classes)
    same_length(y_true=truth, scores=values)
    if threshold is not None and (not isinstance(threshold, Real) or math.isnan(threshold)):
        raise ValueError(f"threshold is {threshold!r}. Give a number.")

    is_label = values == (1 if positive is None else positive)
    if not truth.all():
        is_label |= values == classes[~truth][0]
    elif not _numeric(values):  # y_true does not show the other label, so the scores must.
        is_label |= values == values[is_label.argmin()]
    if is_label.all() and threshold is None:
        _, values = positive_flags(positive, y_true=classes, scores=values)
    elif is_label.all() and (positive == 0 or not _numeric(values)):
        raise ValueError("scores holds predicted labels, which need no threshold. Leave it out.")
    elif not _numeric(values):
        _refuse_text(values, is_label)
    values = numbers(values, "scores")

    kind = _kind(values)
    if threshold is None and kind == "scores":
        raise ValueError(
            f"scores runs from {values.min():g} to {values.max():g}, so these are not "
            "probabilities and 0.5 has no meaning. Give threshold=, chosen on validation data."
        )
    return truth, values, kind, 0.5 if threshold is None else threshold


def _numeric(values: Array) -> bool:
    return values.dtype.kind in "biuf"


def _kind(values: Array) -> Kind:
    if np.all((values == 0) | (values == 1)):
        return "predictions"
    return "probabilities" if values.min() >= 0 and values.max() <= 1 else "scores"


def _refuse_text(values: Array, is_label: Flags) -> None:
    """One odd cell makes read_csv load a whole column as text, so point to that cell."""
    odd = pd.to_numeric(pd.Series(values, dtype=object), errors="coerce").isna().to_numpy()
    odd = odd & ~is_label
    if odd.any():
        raise ValueError(
            f"scores holds {str(values[odd.argmax()])[:40]!r} at position {odd.argmax()}, which is "
            "neither a number nor a label of y_true. Correct it. If a file writes 0,5 for 0.5, "
            "read it with decimal=','."
        )
