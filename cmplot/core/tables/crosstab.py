"""Read a table that is a data frame: align its rows and columns by name, and drop its totals."""

import re
from typing import Any

import numpy as np

from cmplot.core.arrays import find_library, to_array, to_numbers
from cmplot.core.blocks import Array, gather, is_whole
from cmplot.core.classes import ClassList, check_distinct, read_labels
from cmplot.core.labels import Label, joint_order
from cmplot.core.messages import preview
from cmplot.core.tables.headings import Axis, axis_of, is_total, without_affix


def read_frame(frame: Any, header: list[Any], rows: str) -> tuple[Array, list[Label] | None]:
    """Align a frame's rows and columns by name."""
    is_pandas = find_library(frame) == "pandas"
    index = list(frame.index) if is_pandas and not _is_default(frame.index) else None
    down, across = (frame.index.name, frame.columns.name) if is_pandas else (None, None)
    cells = to_array(frame, "The matrix")
    if index is None and cells.size and _starts_with_names(cells, header):
        index, cells, (down, *header) = list(cells[:, 0]), cells[:, 1:], header
    _check_rows(rows, axis_of(str(down)), axis_of(str(across)))
    table = to_numbers(cells, "The matrix")
    numbered = is_pandas and _is_default(frame.columns)
    if not table.size or (index is None and numbered):
        return table, None
    columns = read_labels(header, "The table's header")
    names = read_labels(range(len(table)) if index is None else index, "The table's index")
    table, names, columns = _without_totals(table, names, columns)
    if is_pandas and (index is None or numbered):
        _check_not_shuffled(names, columns)
    if set(names).isdisjoint(columns) and set(map(type, [*names, *columns])) == {str}:
        (names, down), (columns, across) = without_affix(names), without_affix(columns)
        _check_rows(rows, down, across)
        if down or across:
            names, columns = (_as_ids(side) for side in (names, columns))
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


def _check_rows(rows: str, down: Axis | None, across: Axis | None) -> None:
    """Refuse to read rows as actual where the words on the two sides say otherwise."""
    if rows == "actual" and (down == "predicted" or (down is None and across == "actual")):
        said = "rows are predicted" if down else "columns are actual"
        raise ValueError(
            f"The table's own names say that its {said}, but rows are read as actual. "
            'Use ConfusionMatrix(table, rows="predicted"), or rename them.'
        )


def _check_not_shuffled(names: list[Label], columns: list[Label]) -> None:
    """Refuse default numbers on one side, and the same in another order on the other."""
    names, columns = _as_ids(names), _as_ids(columns)
    if names != columns and set(names) == set(columns):
        raise ValueError(
            f"The table's rows are {preview(names)} and its columns {preview(columns)}, but one "
            "side has only pandas' default numbers, which may not be classes. To match the sides "
            'by number, pass table.rename_axis(index="actual", columns="predicted"); to go by '
            "position, pass .to_numpy() and classes."
        )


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


def _as_ids(labels: list[Label]) -> list[Label]:
    ids = list(map(_as_id, labels))
    return ids if all(isinstance(each, int) for each in ids) else labels


def _without_totals(
    table: Array, rows: list[Label], columns: list[Label]
) -> tuple[Array, list[Label], list[Label]]:
    has_row, has_column = (len(side) > 1 and is_total(str(side[-1])) for side in (rows, columns))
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
