"""Read a ready table: an array or a data frame, of counts or of rates."""

import re
from typing import Any

import numpy as np

from cmplot.core.arrays import check_amounts, column_names, library, to_array, to_numbers
from cmplot.core.blocks import Array, gather, is_whole, narrowed
from cmplot.core.classes import ClassList, check_distinct, classes_by_position, listed
from cmplot.core.labels import Label, check_class_count, joint_order
from cmplot.core.messages import check_choice, preview
from cmplot.core.rates import AXES, By, Values, find_rates, stated_scale

_TOTAL = re.compile(r"[\W_]*((row|col|column|grand)[\W_]*)?(all|sums?|totals?|σ|∑)[\W_]*")
_PREDICTED = re.compile(r"(y[\W_]*)?pred(icted|ictions?|s)?([\W_]*(label|class)(e?s)?)?")


def read_table(source: Any, rows: str, values: str) -> tuple[Array, ClassList, Values]:
    """Copy a table into a square array with actual rows, and find its classes and meaning."""
    check_choice("rows", rows, ("actual", "predicted"))
    check_choice("values", values, ("auto", "counts", *AXES))
    if (header := column_names(source)) is None:
        table, labels = to_numbers(source, "The matrix"), None
    else:
        table, labels = _read_frame(source, header, rows)
    _check_shape(table)
    # Narrow floats and unsigned integers would lose or wrap their sums.
    fits_int = table.dtype.kind != "f" and table.sum(dtype=np.float64) < 2.0**62
    table = np.array(
        table.T if rows == "predicted" else table, np.int64 if fits_int else np.float64, order="C"
    )
    found = classes_by_position(labels, len(table))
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
        return narrowed(table), "counts"
    table = table.astype(np.float64, copy=False)
    table /= rates[1]
    return table, rates[0]


def _read_frame(frame: Any, header: list[Any], rows: str) -> tuple[Array, list[Label] | None]:
    """Align a frame's rows and columns by name."""
    index = None
    if library(frame) == "pandas":
        if rows == "actual" and _PREDICTED.fullmatch(str(frame.index.name).casefold()):
            raise ValueError(
                f"The table's rows are named {frame.index.name!r}, but rows are read as actual. "
                'Use ConfusionMatrix(table, rows="predicted").'
            )
        index = None if _is_default(frame.index) else list(frame.index)
    cells = to_array(frame, "The matrix")
    if index is None and cells.size and _starts_with_names(cells, header):
        index, header, cells = list(cells[:, 0]), header[1:], cells[:, 1:]
    table = to_numbers(cells, "The matrix")
    numbered = library(frame) == "pandas" and _is_default(frame.columns)
    if not table.size or (index is None and numbered):
        return table, None
    columns = listed(header, "The table's header")
    names = listed(range(len(table)) if index is None else index, "The table's index")
    table, names, columns = _without_totals(table, names, columns)
    if len(names) == len(columns):
        if index is None and set(columns) != set(names):
            return table, columns
        if names == columns or (numbered and set(columns) != set(names)):
            return table, names
    elif index is None:
        return table, None  # nothing names the rows, so the shape is refused
    # A CSV file's header is text even where its index is read as numbers.
    by_text = {str(label): label for label in [*names, *columns] if not isinstance(label, str)}
    if by_text:
        names, columns = (
            [by_text.get(each, _as_id(each)) for each in side] for side in (names, columns)
        )
    if set(names).isdisjoint(columns):
        raise ValueError(
            f"The table's rows ({preview(names)}) and columns ({preview(columns)}) have no name in "
            "common. Give them the same names, or pass .to_numpy() and classes to go by position."
        )
    check_distinct(names, "The table's index")
    check_distinct(columns, "The table's header")
    joint = ClassList.of(joint_order([names, columns]))
    return gather(table, joint.sources(names), joint.sources(columns)), list(joint.labels)


def _starts_with_names(cells: Array, header: list[Any]) -> bool:
    """Tell whether a frame with no index keeps the names of its rows in its first column."""
    if isinstance(cells[0, 0], str):
        return True
    ids = [_as_id(name) for name in header]
    numbered = isinstance(ids[0], str) and all(isinstance(name, int) for name in ids[1:])
    return numbered and not set(cells[:, 0].tolist()).isdisjoint(ids[1:])


def _is_default(axis: Any) -> bool:
    numbered = type(axis).__name__ == "RangeIndex" and (axis.start, axis.step) == (0, 1)
    return numbered and axis.name is None


def _as_id(label: Label) -> Label:
    return int(label) if isinstance(label, str) and re.fullmatch(r"0|-?[1-9]\d*", label) else label


def _without_totals(
    table: Array, rows: list[Label], columns: list[Label]
) -> tuple[Array, list[Label], list[Label]]:
    has_row, has_column = (
        len(side) > 1 and bool(_TOTAL.fullmatch(str(side[-1]).casefold()))
        for side in (rows, columns)
    )
    # The corner where two totals meet is often left blank.
    body = table[: len(rows) - has_row, : len(columns) - has_column]
    slack = 0 if is_whole(body) else 0.02
    drop_row = has_row and np.allclose(table[-1, : body.shape[1]], body.sum(axis=0), slack, 0)
    drop_column = has_column and np.allclose(table[: len(body), -1], body.sum(axis=1), slack, 0)
    if rows[-1] == columns[-1]:  # a class of that name may match the sums on one side by chance
        drop_row = drop_column = drop_row and drop_column
    if slack and has_row != has_column and not (drop_row or drop_column):
        raise ValueError(
            f"The table's last {'row' if has_row else 'column'} is named "
            f"{(rows if has_row else columns)[-1]!r}, but does not hold the sums. Remove it."
        )
    rows, columns = rows[: len(rows) - drop_row], columns[: len(columns) - drop_column]
    return table[: len(rows), : len(columns)], rows, columns
