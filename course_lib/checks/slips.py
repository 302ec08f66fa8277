"""Kinds of slip that any task can meet, known by their results or by their error.

A kind is named only if it fits every case that it can be tried on, and no other kind does.
"""

import re
import warnings
from collections.abc import Callable, Iterator
from contextlib import suppress
from itertools import permutations
from typing import Any

import numpy as np

from course_lib.checks.attempts import Attempt, Opaque
from course_lib.checks.judging import Trial, observed
from course_lib.checks.task import Task
from course_lib.checks.values import same

Slip = Callable[[Trial], Any]  # What an answer with this slip would have returned.

# Each turns the right result into the student's.
OF_THE_RESULT: dict[str, Callable[[Any], Any]] = {
    "That is 100 times too large, like a percentage for a share.": lambda x: 100 * x,
    "That is 100 times too small.": lambda x: x / 100,
    "That is the opposite: 1 minus the right result. Which side is asked for?": lambda x: 1 - x,
    "That is upside down: 1 divided by the right result.": lambda x: 1 / x,
    "The sign is reversed. Is a subtraction the wrong way round?": lambda x: -x,
    "The sign is lost. The result may be negative.": np.abs,
    "That is half of the right result. A factor of 2 is missing.": lambda x: x / 2,
    "That is twice the right result.": lambda x: 2 * x,
    "That is the square of the right result. Is a square root missing?": np.square,
    "That is always exactly 1 too high.": lambda x: x + 1,
    "That is always exactly 1 too low.": lambda x: x - 1,
    "The decimals are cut off. `//`, `int` and an array of integers all do that.": np.trunc,
    "The result is undefined here. Return `np.nan`, not 0.": np.nan_to_num,
    "Those are positions. Return True or False for every row.": np.flatnonzero,
}
BY_THE_ROWS = (
    "That is the right result {} by the number of rows. Have you mixed up a count and a share, or "
    "a sum and a mean?"
)
UNROUNDED = "You are very close. Return the result unrounded."
WRONG_ORDER = "Those are the right values in the wrong order."
BRACKETS = "`&` and `|` are worked out before a comparison. Put each comparison in brackets."
AMBIGUOUS = "truth value of an array with more"
# A pattern for the error, one for the student's line, and the hint.
OF_THE_ERROR = [
    (AMBIGUOUS, r"\b(and|or|not)\b", "`and`, `or` and `not` need single values. Between arrays, "
     "use `&`, `|` and `~`, with each comparison in brackets."),
    (AMBIGUOUS + "|bitwise_(and|or)|for [&|]", r"[=<>] *[\w.]+ *[&|]|[&|] *[\w.]+ *[=<>!]",
     BRACKETS),
    (AMBIGUOUS, r"[<>]=? *\w+ *[<>]", "`a < x < b` does not work on an array. Write "
     "`(a < x) & (x < b)`."),
    (AMBIGUOUS, r"(?<![\w.])(min|max)\(", "Python's `min` and `max` cannot compare arrays item by "
     "item. `np.minimum` and `np.maximum` can."),
    (AMBIGUOUS, r"^(?!.*(\b(and|or|not|min|max)\b|[&|])).*\b(if|elif|while)\b", "This test needs "
     "one True or False, but it got one for each row. Use `np.where`, a loop, or `.any()`."),
    (r"bitwise_xor|for \^", r"\^", "In Python, `^` is not a power. Write `**`."),
    (r"ZeroDivisionError", "", "What you divide by is 0 for this input. Test for that first."),
    (r"empty sequence|argument is empty|zero-size array to", "", "For this input, nothing is left "
     "to choose from. Test for that first."),
    (r"'[\w.]*(float|int)\d*' object is not callable", "", "You put `(` after a number. Remove "
     "the `()`, add a missing `*`, or rename a variable that hides a function."),
    (r"TypeError.*'(builtin_function_or_)?method'", "", "A method is not called. Add its `()`."),
    (r"TypeError.*\b(Interval|Confusion|Sweep|Split)\b", "", "That object holds several values. "
     "Take the ones that you need by name, with a dot."),
    (r"float\d*' object cannot be interpreted as an integer|slice indices must be int", "",
     "A count or a position must be a whole number here, and yours is a float."),
    (r"Give a whole number", r"(Confusion|replace)\(", "A `Confusion` holds whole counts only. "
     "Keep your numbers in plain variables, and write the formula yourself."),
    (r"could not be broadcast", r"^[^-*/&|<>]*\+[^-/&|<>]*$", "`+` adds arrays item by item, so "
     "their shapes must agree. To join them end to end, use `np.concatenate`."),
    (r"ndarray' object has no attribute '(strip|lower|upper|casefold)'", "", "That method belongs "
     "to one piece of text, and not to an array. Apply it to each item in turn."),
    (r"arrays used as indices must be of integer", "", "Positions must be whole numbers, and "
     "yours are floats. An empty array holds floats too."),
]  # fmt: skip


def slip_in_results(task: Task, trials: list[Trial], shown: Trial) -> str:
    """Name how the results differ from the right ones."""
    if shown.got.error or task.observe:
        return ""
    # A constant fits many kinds by chance, unless it fails on special cases only.
    ordinary = trials[len(task.examples) :]
    if not ordinary[0].passed and _is_constant(ordinary):
        return ""
    found = {hint for hint, slip in _slips(task, shown) if _fits(task, slip, trials, shown)}
    return found.pop() if len(found) == 1 else ""


def _is_constant(trials: list[Trial]) -> bool:
    return all(same(trial.got.result, trials[0].got.result, 0) for trial in trials)


def _fits(task: Task, slip: Slip, trials: list[Trial], shown: Trial) -> bool:
    """An edge case is passed over where a division or the like leaves nothing to compare."""
    for trial in [shown, *trials]:
        is_edge = trial is not shown and any(trial is t for t in trials[: len(task.examples)])
        try:
            with warnings.catch_warnings(action="ignore"):
                slipped = slip(trial)
                if is_edge and (trial.got.error or _is_undefined([slipped, trial.expected.result])):
                    continue
                if trial.got.error or not same(trial.got.result, slipped, task.tolerance):
                    return False
        except (TypeError, ValueError, LookupError):  # This kind does not apply to such a result.
            return False
    return True


def _is_undefined(value: Any) -> bool:
    if isinstance(value, list | tuple | np.ndarray) and np.iterable(value):
        return any(map(_is_undefined, value))
    return value is None or (isinstance(value, float | np.ndarray) and not np.isfinite(value))


def _slips(task: Task, shown: Trial) -> Iterator[tuple[str, Slip]]:
    def of(change: Callable[[Any], Any]) -> Slip:
        return lambda trial: change(np.asarray(trial.expected.result, dtype=float))

    def by_size(place: int, power: int) -> Slip:
        return lambda t: of(lambda x: x * float(len(t.case[place])) ** power)(t)

    def in_order(order: tuple[int, ...]) -> Slip:
        return lambda trial: [trial.expected.result[place] for place in order]

    yield from ((hint, of(change)) for hint, change in OF_THE_RESULT.items())
    yield from ((UNROUNDED, of(lambda x, n=n: x.round(n))) for n in range(7))  # type: ignore[misc]
    for place in range(len(task.parameters)):
        yield BY_THE_ROWS.format("multiplied"), by_size(place, 1)
        yield BY_THE_ROWS.format("divided"), by_size(place, -1)
    right = shown.expected.result
    orders = permutations(range(len(right))) if isinstance(right, tuple) and len(right) < 5 else []
    for slip in (of(np.flip), *map(in_order, orders)):
        yield WRONG_ORDER, slip


def slip_in_form(task: Task, trials: list[Trial], shown: Trial) -> str:
    """Name a result of the wrong kind. These hints describe the case that is shown."""
    got, right = shown.got.result, shown.expected.result
    if shown.got.error:
        said = f"{shown.got.error}: {shown.got.message}"
        hints = [
            hint
            for error, line, hint in OF_THE_ERROR
            if re.search(error, said) and re.search(line, shown.got.line)
        ]
        return hints[0] if len(hints) == 1 else ""
    if got is None:
        if all(trial.got.result is None for trial in trials):
            return "Your function gave back None. End it with `return`; `print` is not enough."
        return "For this input your function gave back None. What does the task ask for here?"
    items = list(got) if isinstance(got, tuple | list) else [got]
    if objects := [item for item in items if isinstance(item, Opaque)]:
        if objects[0].text.startswith("the function"):
            return "You returned a function, and not its result. Call it, with `()`."
        return "You returned a whole object. Take the values that you need by name, with a dot."
    if task.observe:
        orders = permutations(items) if isinstance(right, tuple) and len(items) < 5 else []
        tried = (observed(task, Attempt(order), shown.case) for order in orders)
        return WRONG_ORDER * any(made.matches(shown.expected, task.tolerance) for made in tried)
    if isinstance(got, str) and isinstance(right, float | int | np.number):
        return "You returned text. Return a number."
    if isinstance(got, dict) and not isinstance(right, dict):
        return "You returned a dictionary. Return only the values that the task asks for."
    have, want = _count(got), _count(right)
    if want is None and have not in (None, 1):
        if isinstance(got, tuple) and any(same(item, right, task.tolerance) for item in got):
            return "The right value is among those that you returned. Return it alone."
        return "You returned several values, but the task asks for one."
    if have is None and want is not None:
        return "You returned a single value, but the task asks for a list or several values."
    if isinstance(right, tuple) and have != want:
        return f"You returned {have} values, but the task asks for {want}."
    if isinstance(right, tuple) and not any(map(_count, right)) and any(map(_count, items)):
        return "You returned arrays, but each value should be one number, such as a sum."
    return ""


def _count(value: Any) -> int | None:
    with suppress(TypeError):
        return None if isinstance(value, str) else len(value)
    return None


def wrong_part(task: Task, trials: list[Trial], shown: Trial) -> str:
    """Of several values, point to the only one that is ever wrong."""
    size = len(shown.expected.result) if isinstance(shown.expected.result, tuple) else 2
    results = [(trial.got.result, trial.expected.result) for trial in trials]
    with suppress(TypeError, LookupError):
        if not task.observe and all(_count(got) == _count(right) == size for got, right in results):
            wrong = {
                i for a, b in results for i in range(size) if not same(a[i], b[i], task.tolerance)
            }
            if len(wrong) == 1 < size:
                return f"Only value {wrong.pop() + 1} of your {size} is ever wrong."
    return ""


def spreading_nan(shown: Trial, *, may_be_meant: bool) -> str:
    with suppress(TypeError, ValueError):
        got, right = (np.asarray(made.result, float) for made in (shown.got, shown.expected))
        if not shown.got.error and np.isnan(got).any() and not np.isnan(right).any():
            if any(v.dtype == float and np.isnan(v).any() for v in map(np.asarray, shown.case)):
                return (
                    "Your result has a NaN, and so has the input. One NaN spreads through any "
                    "sum, mean or median that includes it. If none does, look for a 0 / 0."
                )
            causes = " 0 / 0 and the mean of no rows give NaN, and it spreads through later steps."
            return "Your result has a NaN, but this one is defined." + causes * (not may_be_meant)
    return ""
