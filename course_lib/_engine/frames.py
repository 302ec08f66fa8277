"""What a pandas object knows and a numpy array forgets. It is read without importing pandas."""

from typing import Any

import numpy as np
from numpy.typing import NDArray


def column_names(table: Any) -> list[Any] | None:
    return list(table.columns) if hasattr(table, "columns") else None


def column_types(values: Any) -> list[Any]:
    return list(values.dtypes) if hasattr(values, "columns") else [getattr(values, "dtype", None)]


def declared_order(dtype: Any) -> list[Any] | None:
    """The categories of an ordered categorical, from first to last."""
    return dtype.categories.tolist() if getattr(dtype, "ordered", False) else None


def python_values(values: Any) -> NDArray[np.object_]:
    """Each value as it was given, before numpy chose one type for all of them."""
    if hasattr(values, "iloc"):
        values = values.astype(object)
    elif hasattr(values, "rows"):  # A polars table.
        values = values.rows()
    return np.frompyfunc(_python_value, 1, 1)(np.asarray(values, dtype=object))  # type: ignore[no-any-return]


def _python_value(value: Any) -> Any:
    return value.item() if isinstance(value, np.number) else value


def in_utc(values: Any) -> Any:
    """A column with a time zone as plain moments, which is far quicker than one object a row."""
    dtype: Any = getattr(values, "dtype", None)
    return np.asarray(values, dtype=dtype.base) if getattr(dtype, "tz", None) else values
