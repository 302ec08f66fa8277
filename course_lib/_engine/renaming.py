"""Notice when scikit-learn may have renamed the labels, which hides the one that was positive.

cross_val_predict for probabilities, and some ensembles, hand a model 0 and 1 in place of the
sorted labels. So 1 (rare) and 2 arrive as 0 and 1, and positive=1 then names the wrong class.
"""

from inspect import currentframe
from traceback import walk_stack

import numpy as np

from course_lib._engine.inputs import Array, warn

ADVICE = "Leave positive out, and give y == {} as the labels."


def positive_among(y: Array, positive: object, *, matters: bool) -> object:
    """Return the positive label. `matters` says whether the choice changes the probabilities."""
    is_label = positive is None or isinstance(positive, str | bytes | int | np.integer)
    is_label = is_label or (isinstance(positive, float) and positive.is_integer())
    if not (is_label and y.dtype.kind == "i" and (y.min(), y.max()) == (0, 1)):
        return positive
    named = positive is not None
    doubt = f"positive is {positive!r}, and y holds 0 and 1, but scikit-learn may have renamed "
    doubt += "the labels. " + ADVICE.format(repr(positive) if named else "the positive label")
    if named and positive not in (0, 1):
        if matters:
            raise ValueError(doubt)
        return 1
    # The labels 0 and 1 look the same renamed or not, so only who is calling can tell.
    frames = (frame for frame, _ in walk_stack(currentframe()))
    tools = [f for f in frames if f.f_globals.get("__name__", "").startswith("sklearn.")]
    if matters and tools:
        is_common = bool(np.mean(y == (positive if named else 1)) > 0.5)
        renames = any(  # This is cross_val_predict's worker. For "predict" it keeps the labels.
            f.f_code.co_name == "_fit_and_predict" and f.f_locals.get("method") != "predict"
            for f in tools
        )
        signs = named + is_common + renames
        if signs == 3:
            raise ValueError(doubt)
        if signs == 2:
            warn(doubt)
    return positive
