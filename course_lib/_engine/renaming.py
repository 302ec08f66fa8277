"""Notice when scikit-learn may have renamed the labels, which hides the one that was positive.

cross_val_predict for probabilities, and some ensembles, hand a model 0 and 1 in place of the
sorted labels. So 1 (rare) and 2 arrive as 0 and 1, and positive=1 then names the wrong class.
"""

import numpy as np

from course_lib._engine.inputs import Array, callers, warn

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
    tools = {function for module, function in callers() if module.startswith("sklearn.")}
    if matters and tools:
        is_common = bool(np.mean(y == (positive if named else 1)) > 0.5)
        signs = named + is_common + ("_fit_and_predict" in tools)  # cross_val_predict's worker.
        if signs == 3:
            raise ValueError(doubt)
        if signs == 2:
            warn(doubt)
    return positive
