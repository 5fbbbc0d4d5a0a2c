"""Read a ready table: an array or a data frame, of counts or of rates."""

from typing import Any

import numpy as np

from cmplot.core.arrays import check_amounts, column_names, to_numbers
from cmplot.core.blocks import Array, is_whole, narrow_to_integers
from cmplot.core.classes import ClassList, read_classes_by_position
from cmplot.core.labels import check_class_count
from cmplot.core.messages import check_choice
from cmplot.core.tables.crosstab import read_frame
from cmplot.core.tables.rates import AXES, By, Values, find_rates, stated_scale


def read_table(source: Any, rows: str, values: str) -> tuple[Array, ClassList, Values]:
    """Copy a table into a square array with actual rows, and find its classes and meaning."""
    check_choice("rows", rows, ("actual", "predicted"))
    check_choice("values", values, ("auto", "counts", *AXES))
    if (header := column_names(source)) is None:
        table, labels = to_numbers(source, "The matrix"), None
    else:
        table, labels = read_frame(source, header, rows)
    _check_shape(table)
    # Narrow floats and unsigned integers would lose or wrap their sums.
    fits_int = table.dtype.kind != "f" and table.sum(dtype=np.float64) < 2.0**62
    table = np.array(
        table.T if rows == "predicted" else table, np.int64 if fits_int else np.float64, order="C"
    )
    found = read_classes_by_position(labels, len(table))
    table, held = _interpret(table, values)
    return table, found, held


def _check_shape(table: Array) -> None:
    if not table.size:
        raise ValueError(f"The matrix is empty, with shape {table.shape}. Give at least one class.")
    if table.ndim == 3 and table.shape[1] == table.shape[2]:
        raise ValueError(
            f"Shape {table.shape} is {len(table)} matrices, not one. Pass one of them, or draw "
            "them all with plot_grid(dict(zip(names, matrices))) or plot_folds(list(matrices))."
        )
    if table.ndim != 2 or table.shape[0] != table.shape[1]:
        raise ValueError(
            f"A confusion matrix is square, but this has shape {table.shape}. Count labels with "
            "confusion_matrix(y_true, y_pred); or, if the rows and columns are different classes, "
            "pass a DataFrame that names them."
        )
    check_class_count(len(table))


def _interpret(table: Array, values: Any) -> tuple[Array, Values]:
    """Find what a table holds, and turn it, in place, into counts or into fractions of 1."""
    candidates: list[By] = list(AXES)
    if table.dtype.kind == "f" and values != "counts" and np.isnan(table.min()):
        # Normalising an empty row leaves NaN all along it. Any other NaN is refused below.
        blank = np.isnan(table)
        for by in ("true", "pred"):
            lines = blank.all(axis=AXES[by], keepdims=True)
            if values in ("auto", by) and (blank == lines).all():
                filled = np.where(blank, 0, table)
                if find_rates(filled, [by]):
                    table, values = filled, by
    check_amounts(table, "Counts")
    if values in AXES:
        rates: tuple[By, float] | None = values, stated_scale(table, values)
    else:
        rates = None if values == "counts" or is_whole(table) else find_rates(table, candidates)
    if rates is None:
        return narrow_to_integers(table), "counts"
    table = table.astype(np.float64, copy=False)
    table /= rates[1]
    return table, rates[0]
