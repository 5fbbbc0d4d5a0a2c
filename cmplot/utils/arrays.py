"""Turn tensors, columns and frames into numpy arrays, importing none of their libraries."""

import sys
from collections.abc import Iterator, Mapping, MappingView, Set
from enum import EnumType
from typing import Any

import numpy as np

from cmplot.utils.blocks import Array
from cmplot.utils.messages import preview


def find_library(values: object) -> str:
    """Return "pandas", "polars" or "pyarrow" if the object is of that library, else ""."""
    for kind in type(values).__mro__:
        if (name := kind.__module__.partition(".")[0]) in ("pandas", "polars", "pyarrow"):
            return name
    return ""


def column_names(values: Any) -> list[Any] | None:
    """Return the column names of a data frame, or None for anything else."""
    if not find_library(values) or len(getattr(values, "shape", ())) != 2:
        return None
    return list(values.column_names if find_library(values) == "pyarrow" else values.columns)


def is_tensor(values: object) -> bool:
    """Return True for a dense torch tensor. If torch was never imported, there are none."""
    torch = sys.modules.get("torch")
    return torch is not None and isinstance(values, torch.Tensor) and values.layout == torch.strided


def to_sequence(values: Any, name: str) -> Any:
    """Read an iterator into a list. Raise TypeError for a scalar, a string, a set or a dict."""
    if isinstance(values, list | np.ndarray):
        return values
    if isinstance(values, Iterator | MappingView | EnumType):
        return list(values)  # type: ignore[arg-type]
    sized = hasattr(values, "__len__") or hasattr(values, "__array__")
    if not sized or isinstance(values, str | bytes | Mapping | Set | np.generic):
        raise TypeError(
            f"{name} must hold values in order, but is the {type(values).__name__} "
            f"{repr(values)[:40]}. Pass a list, an array or a column."
        )
    return values


def to_array(values: Any, name: str) -> Array:
    """View the values as a numpy array, copying only if their library must."""
    if hasattr(values, "detach"):  # a torch tensor, dense or sparse
        values = values.detach().cpu().to_dense()
        # numpy has no bfloat16 or float8, and float32 holds them exactly.
        narrow = values.is_floating_point() and values.element_size() < 4
        return np.asarray((values.float() if narrow else values).numpy())
    values = to_sequence(values, name)
    if isinstance(values, np.ma.MaskedArray) and np.ma.is_masked(values):
        return np.array(values.tolist(), dtype=object)  # masked items become None
    if hasattr(values, "toarray"):  # a scipy sparse matrix
        return np.asarray(values.toarray())
    if isinstance(values, list | tuple) and values and hasattr(values[0], "detach"):
        values = [to_array(row, name) if np.ndim(row) else row.item() for row in values]
    try:
        array = np.asarray(values)
    except ValueError as error:
        raise ValueError(
            f"The rows of {name} differ in length. Give each row the same number of values."
        ) from error
    if array.dtype == object and array.ndim == 1 and len(array) and np.ndim(array[0]) == 1:
        return to_array(array.tolist(), name)  # a column that holds one row in each cell
    return array


def to_list(column: Any) -> list[Any]:
    """Return the values of a data-frame column, or of any iterable, as a list."""
    convert = getattr(column, "to_pylist", None) or getattr(column, "to_list", None)
    return list(column) if convert is None else list(convert())


def to_numbers(values: Any, name: str) -> Array:
    """Like `to_array`, for numbers only. A missing value becomes NaN."""
    array = to_array(values, name)
    if array.dtype.kind in "biuf":
        return array
    items = array.ravel().tolist()
    numbers = [np.nan if is_missing(item) else item for item in items]
    if others := [item for item in numbers if not hasattr(item, "__float__")]:
        raise TypeError(
            f"{name} must hold numbers, but holds {preview(others, 3)}. Convert or remove them."
        )
    return np.array(numbers, dtype=np.float64).reshape(array.shape)


def is_missing(value: object) -> bool:
    """Return True for None, NaN, NaT and pandas' NA."""
    return value is None or type(value).__name__ == "NAType" or (value != value) is True


def check_amounts(amounts: Array, name: str) -> None:
    """Raise ValueError if any of these counts or weights is negative, missing or infinite."""
    if amounts.min() >= 0 and np.isfinite(amounts.max()):
        return
    bad = ~((amounts >= 0) & np.isfinite(amounts))
    first = np.unravel_index(bad.argmax(), bad.shape)
    place = f"position {first[0]}" if bad.ndim == 1 else f"row {first[0]}, column {first[1]}"
    raise ValueError(
        f"{name} must be finite and not negative, but {bad.sum():,} of them "
        f"{'is' if bad.sum() == 1 else 'are'} negative, NaN or infinite, the first "
        f"{amounts[first]} at {place}. Write 0 where there is nothing."
    )
