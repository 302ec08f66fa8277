"""Write numbers and labels for people."""

import math

import numpy as np

from course_lib._engine.printing import rounded


def digits_for(value: float, least: int) -> int:
    """Use more digits where a rare class would otherwise round to exactly 0 or 1."""
    gap = min(abs(value), 1 - abs(value))
    return max(least, min(7, math.ceil(-math.log10(gap) - 1e-9))) if gap > 0 else least


def share(value: float, least: int = 3) -> str:
    return rounded(value, digits_for(value, least))


def percent(value: float) -> str:
    return f"{value:.{digits_for(value, 4) - 2}%}"


def plain(value: float, digits: int = 3) -> str:
    """Round to significant digits. A reader outside science may not know the form 6.4e-06."""
    text = f"{value:.{digits}g}"
    short = float(text)
    return np.format_float_positional(short, trim="-") if 1e-9 < abs(short) < 1e9 else text


def amount(value: float) -> str:
    return f"{value:,.0f}" if value >= 1000 else plain(value, 4)


def counted(count: int, noun: str) -> str:
    return f"{count:,} {noun}{'' if count == 1 else 's'}"


def label(value: object) -> str:
    """repr makes spaces, line breaks and invisible characters visible."""
    text = repr(value.item() if isinstance(value, np.generic) else value)
    return text if len(text) <= 60 else f"{text[:57]}..."
