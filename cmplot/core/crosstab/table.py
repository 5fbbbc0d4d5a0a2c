"""Read a ready table: an array or a data frame, of counts or of rates."""

from typing import Any

import numpy as np

from cmplot.core.classes import ClassList, read_classes_by_position
from cmplot.core.crosstab.crosstab import align_table, not_square
from cmplot.core.crosstab.headings import Axis
from cmplot.core.crosstab.labelled import find_labelled
from cmplot.core.crosstab.rates import find_rates, find_scale
from cmplot.core.labels import Label, check_class_count
from cmplot.stats.normalization import AXES, By, ValueKind
from cmplot.utils.arrays import check_amounts, to_numbers
from cmplot.utils.blocks import Array, is_whole, narrow_to_integers
from cmplot.utils.messages import check_choice


def read_table(
    source: Any, rows: Axis | None, values: str, classes: Any = None, abstain: Label = None
) -> tuple[Array, ClassList, ValueKind]:
    """Copy a table into a square array with actual rows, and find its classes and meaning.

    `classes` and `abstain` only help to tell what each row and column is. The caller applies them.
    """
    if rows is not None:
        check_choice("rows", rows, ("actual", "predicted"))
    check_choice("values", values, ("auto", "counts", *AXES))
    if labelled := find_labelled(source):
        table, found = align_table(labelled, rows, classes, abstain)
    else:
        table, found = to_numbers(source, "The matrix"), None
        table = table.T if rows == "predicted" and table.ndim == 2 else table
    if abstain is not None and table.ndim == 2 and table.shape[1] == len(table) + 1:
        table = np.pad(table, [(0, 1), (0, 0)])  # the last column has no row
    _check_shape(table)
    # Narrow floats and unsigned integers would lose or wrap their sums.
    fits_int = table.dtype.kind != "f" and table.sum(dtype=np.float64) < 2.0**62
    table = np.array(table, np.int64 if fits_int else np.float64, order="C")
    table, held = _interpret(table, values)
    return table, found or read_classes_by_position(None, len(table)), held


def _check_shape(table: Array) -> None:
    if not table.size:
        raise ValueError(f"The matrix is empty, with shape {table.shape}. Give at least one class.")
    if table.ndim == 3 and table.shape[1] == table.shape[2]:
        raise ValueError(
            f"Shape {table.shape} is {len(table)} matrices, not one. Pass one of them, or draw "
            "them all with plot_grid(dict(zip(names, matrices))) or plot_folds(list(matrices))."
        )
    if table.ndim != 2 or table.shape[0] != table.shape[1]:
        raise not_square(table.shape)
    check_class_count(len(table))


def _interpret(table: Array, values: Any) -> tuple[Array, ValueKind]:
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
        rates: tuple[By, float] | None = values, find_scale(table, values)
    else:
        rates = None if values == "counts" or is_whole(table) else find_rates(table, candidates)
    if rates is None:
        return narrow_to_integers(table), "counts"
    table = table.astype(np.float64, copy=False)
    table /= rates[1]
    return table, rates[0]
