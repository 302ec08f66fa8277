"""How results look to people: rounded, with "undefined" in place of NaN."""

import math
from dataclasses import fields
from typing import Any

import numpy as np


def rounded(value: float, digits: int = 3) -> str:
    return "undefined" if math.isnan(value) else f"{value:z.{digits}f}"


def describe(result: Any, digits: int = 3) -> str:
    """Return the text form of a result dataclass."""

    def short(value: object) -> str:
        if isinstance(value, np.ndarray):
            return f"<{value.size:,} values>"
        return rounded(value, digits) if isinstance(value, float) else repr(value)

    parts = (f"{field.name}={short(getattr(result, field.name))}" for field in fields(result))
    return f"{type(result).__name__}({', '.join(parts)})"
