"""Read a ready table: an array or a data frame, of counts or of rates."""

from collections.abc import Mapping
from typing import Any

import numpy as np

from cmplot.core.crosstab.align import align_table, check_not_masked, not_square
from cmplot.core.crosstab.labelled import LabelledTable, to_labelled
from cmplot.core.crosstab.names import Axis
from cmplot.core.crosstab.rates import find_rates, find_scale, is_too_rounded
from cmplot.core.labels import Label, check_class_count, natural_order, read_labels
from cmplot.core.ready import ReadyTable
from cmplot.stats.normalization import AXES, By, ValueKind
from cmplot.utils.arrays import check_amounts, to_numbers
from cmplot.utils.blocks import Array, is_whole, narrow_to_integers
from cmplot.utils.messages import check_choice


def read_table(
    source: Any, rows: Axis | None, values: str, classes: Any = None, abstain: Label = None
) -> ReadyTable:
    """Read the arguments of `ConfusionMatrix` as a square table.

    Here `classes` and `abstain` only help to identify rows and columns. The caller applies them.
    """
    if rows is not None:
        check_choice("rows", rows, ("actual", "predicted"))
    check_choice("values", values, ("auto", "counts", *AXES))
    if labelled := to_labelled(source):
        keys = classes.keys() if isinstance(classes, Mapping) else classes
        listed = None if classes is None else read_labels(keys, "classes")
        cells, labels, n_row_classes = align_table(labelled, rows, listed, abstain)
    else:
        cells, labels, n_row_classes = to_numbers(source, "The matrix"), None, None
        cells = cells.T if rows == "predicted" and cells.ndim == 2 else cells
    if abstain is not None and cells.ndim == 2 and cells.shape[1] == len(cells) + 1:
        cells = np.pad(cells, [(0, 1), (0, 0)])  # the last column has no row
    _check_shape(cells)
    # Sums of narrow floats would lose digits, and those of small integers would overflow.
    fits_int64 = cells.dtype.kind != "f" and cells.sum(dtype=np.float64) < 2.0**62
    cells = np.array(cells, np.int64 if fits_int64 else np.float64, order="C")
    counts, kind = _to_counts_or_rates(cells, values)
    ordered = bool(labelled and labels and _is_ordered(labelled, labels))
    rounded = kind == "all" and is_too_rounded(counts)
    return ReadyTable(counts, labels, kind, n_row_classes, rounded, ordered)


def _is_ordered(table: LabelledTable, labels: list[Label]) -> bool:
    """Return True if someone chose this order. Sorted names are what a crosstab gives anyway."""
    if table.ordered:
        return True
    # If a class has no row or no column, its place among the others is ours, not the author's.
    if len(labels) > min(table.cells.shape):
        return False
    return labels not in (natural_order(labels), sorted(labels, key=str))


def _check_shape(cells: Array) -> None:
    if not cells.size:
        raise ValueError(f"The matrix is empty, with shape {cells.shape}. Pass at least one class.")
    if cells.ndim == 3 and cells.shape[1] == cells.shape[2]:
        raise ValueError(
            f"Shape {cells.shape} is {len(cells)} matrices, not one. Pass one of them, or draw "
            "them all with plot_grid(dict(zip(names, matrices))) or plot_folds(list(matrices))."
        )
    if cells.ndim != 2 or cells.shape[0] != cells.shape[1]:
        raise not_square(cells.shape)
    check_class_count(len(cells))


def _to_counts_or_rates(cells: Array, values: Any) -> tuple[Array, ValueKind]:
    """Find what the cells hold, and convert them in place to counts or to fractions of 1."""
    if cells.dtype.kind == "f" and np.isnan(cells.min()):
        check_not_masked(cells.diagonal())
        cells, values = _fill_undefined_rates(cells, values)
    check_amounts(cells, "Counts")
    rates: tuple[By, float] | None = None
    if values in AXES:
        rates = values, find_scale(cells, values)
    elif values == "auto" and not is_whole(cells):
        rates = find_rates(cells, list(AXES))
    if rates is None:
        return narrow_to_integers(cells), "counts"
    by, scale = rates
    cells = cells.astype(np.float64, copy=False)
    cells /= scale
    return cells, by


def _fill_undefined_rates(cells: Array, values: str) -> tuple[Array, str]:
    """Replace with 0 the rows or columns of NaN that normalising an empty class leaves."""
    is_nan = np.isnan(cells)
    filled = np.where(is_nan, 0, cells)
    for by in ("true", "pred"):
        are_whole_lines = (is_nan == is_nan.all(axis=AXES[by], keepdims=True)).all()
        if values in ("auto", by) and are_whole_lines and find_rates(filled, [by]):
            return filled, by
    return cells, values
