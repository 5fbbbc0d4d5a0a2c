"""Make a labelled table square, by matching its rows and columns by name."""

import re
from collections import Counter
from dataclasses import replace
from typing import NamedTuple

import numpy as np

from cmplot.core.crosstab.items import NotAMatrixError, check_is_matrix
from cmplot.core.crosstab.labelled import LabelledTable
from cmplot.core.crosstab.margins import drop_margins, drop_unnamed_totals
from cmplot.core.crosstab.names import (
    NEUTRAL_NOUN,
    Axis,
    is_numbering,
    is_total,
    match_key,
    name_key,
    parse_labels,
)
from cmplot.core.crosstab.orientation import AXIS_WORD, find_orientation, strip_affixes
from cmplot.core.labels import Label, check_class_count, check_not_rewritten, joint_order
from cmplot.utils.arrays import is_missing, to_numbers
from cmplot.utils.blocks import Array, gather, is_whole
from cmplot.utils.messages import did_you_mean, preview

# With fewer items than this where two different names meet, the class may just always be missed.
_MIN_ITEMS = 5
_NEARLY_ALL = 0.75


class Aligned(NamedTuple):
    """Cells with actual rows. `labels` and `n_row_classes` are as in `ReadyTable`."""

    cells: Array
    labels: list[Label] | None = None
    n_row_classes: int | None = None


def align_table(
    table: LabelledTable, rows: Axis | None, classes: list[Label] | None, abstain: Label
) -> Aligned:
    """Orient the table, drop its margins, and put each class's row and column in one position.

    A table without any names keeps its shape.
    """
    is_stated = rows is not None
    orientation = None if is_stated else find_orientation(table)
    table = _drop_default_numbers(strip_affixes(table), table)
    if not is_stated:
        check_is_matrix(table, classes)
        rows = orientation.rows if orientation else "actual"

    if not table.index and not table.header:
        table = _to_numbers(table)
        _check_cells(table)
        cells = table.cells
        if abstain is None:
            cells = drop_unnamed_totals(cells, len(classes) if classes else None)
        return Aligned(cells.T if rows == "predicted" else cells)

    table = _to_numbers(_unify_names(_name_both_sides(table, abstain)))
    if table.named_by_position and not is_stated:
        _check_not_shuffled(table.cells)
    if rows == "predicted":
        table = table.transpose()
    table = _parse_names(drop_margins(table, classes, abstain), abstain)
    _check_cells(table)
    return _match_sides(table, classes, abstain)


def not_square(shape: tuple[int, ...]) -> NotAMatrixError:
    """Return the error for a table in which nothing says which row goes with which column."""
    return NotAMatrixError(
        f"A confusion matrix is square, but this has shape {shape}. Count labels with "
        "confusion_matrix(y_true, y_pred); or, if the rows and columns are different classes, "
        "name them all. A last column for no answer needs abstain=."
    )


def check_not_masked(diagonal: Array) -> None:
    """Raise ValueError if the diagonal was blanked out, as is often done to highlight errors."""
    if len(diagonal) > 1 and np.isnan(diagonal).all():
        raise ValueError(
            "The matrix's diagonal is masked or empty, and without it every share and metric "
            "would be wrong. Pass the matrix with its diagonal: figures already give the errors "
            "their own colour."
        )


def _drop_default_numbers(table: LabelledTable, original: LabelledTable) -> LabelledTable:
    """Discard 0, 1, 2... opposite as many other names, unless a title or an affix marked them."""
    index, header = ([n for n in side if not is_total(n)] for side in (table.index, table.header))
    is_square = len(index) == len(header) or len(table.index) == len(table.header)
    if not is_square or not set(map(match_key, index)).isdisjoint(map(match_key, header)):
        return table
    if is_numbering(index) and table.index == original.index and not table.corner:
        return replace(table, index=[])
    if is_numbering(header) and table.header == original.header and _is_untitled(table):
        return replace(table, header=[])
    return table


def _is_untitled(table: LabelledTable) -> bool:
    """Return True unless a title such as "species" or "cluster" sets the two sides apart."""
    is_neutral = re.fullmatch(f"({NEUTRAL_NOUN})?", name_key(table.corner))
    return not table.top and bool(is_neutral or AXIS_WORD.search(table.corner))


def _name_both_sides(table: LabelledTable, abstain: Label) -> LabelledTable:
    """Copy one side's names to the other. One line more may hold totals or abstentions."""
    if table.index and table.header:
        return table
    names, cells = table.index or table.header, table.cells
    if abstain is not None and max(cells.shape) == len(names) + 1 == min(cells.shape) + 1:
        names = [*names, abstain]
    if max(cells.shape) > len(names):
        cells = drop_unnamed_totals(_to_numbers(table).cells, len(names))
    if max(cells.shape) > len(names):
        raise not_square(cells.shape)
    index, header = (names[:size] for size in cells.shape)
    return replace(table, cells=cells, index=index, header=header, named_by_position=True)


def _check_not_shuffled(cells: Array) -> None:
    """Raise ValueError if the cells would be a good model's with the columns in another order."""
    cells = cells[:, : len(cells)]
    largest, in_order = cells.argmax(axis=1), np.arange(len(cells))
    is_permuted = np.array_equal(np.sort(largest), in_order) and (largest != in_order).any()
    if is_permuted and (cells[in_order, largest] > _NEARLY_ALL * cells.sum(axis=1)).all():
        raise ValueError(
            "The table has names on one side only, and nearly all of each row is in one cell, but "
            "off the diagonal. So its rows and columns may be in different orders. Name both "
            'sides; or, if they are in the same order, pass rows="actual".'
        )


def _unify_names(table: LabelledTable) -> LabelledTable:
    """Give a row and its column one name, where they differ only in case or in type."""
    row_keys, column_keys = list(map(match_key, table.index)), list(map(match_key, table.header))
    sides = (row_keys, table.index), (column_keys, table.header)
    if any(len(set(keys)) < len(set(names)) for keys, names in sides):
        return table  # the difference tells two classes on one side apart
    name_of = dict(zip(row_keys, table.index, strict=True))
    for key, name in zip(column_keys, table.header, strict=True):
        # After read_csv the header is text and the index is numbers. Prefer the number.
        if key not in name_of or not isinstance(name, str):
            name_of[key] = name
    index, header = ([name_of[key] for key in keys] for keys in (row_keys, column_keys))
    return replace(table, index=index, header=header)


def _parse_names(table: LabelledTable, abstain: Label) -> LabelledTable:
    """Convert a side's names to numbers, if they were read from text or stand beside numbers."""
    sides = [[name for name in side if name != abstain] for side in (table.index, table.header)]
    if not table.from_text and all(isinstance(name, str) for side in sides for name in side):
        return table
    numbers: dict[Label, Label] = {}
    for side in sides:
        pairs = zip(side, parse_labels(side), strict=True)
        numbers |= {name: label for name, label in pairs if not isinstance(label, str)}
    index, header = ([numbers.get(n, n) for n in side] for side in (table.index, table.header))
    return replace(table, index=index, header=header)


def _to_numbers(table: LabelledTable) -> LabelledTable:
    """Convert the cells to numbers, dropping any row or column of remarks."""
    if table.cells.dtype.kind in "biuf":
        return table
    is_text = np.vectorize(lambda cell: isinstance(cell, str), [bool])(table.cells)
    with np.errstate(invalid="ignore"):  # comparing a NaN can trigger numpy's warning
        is_remark = is_text | np.vectorize(is_missing, [bool])(table.cells)
    if (shared := table.shared_names) and not is_remark.all():
        rows, columns = (
            [i for i, name in enumerate(side) if name in shared or not lines[i].all()]
            for side, lines in ((table.index, is_remark), (table.header, is_remark.T))
        )
        table, is_text = table.take(rows, columns), is_text[rows][:, columns]
    if is_text.any():
        raise _invalid_cell(table, is_text, "Correct it.")
    return replace(table, cells=to_numbers(table.cells, "The matrix"))


def _check_cells(table: LabelledTable) -> None:
    """Raise ValueError, naming its row and column, for a cell that cannot be a count or a rate."""
    cells = table.cells
    if cells.min() >= 0 and cells.max() < np.inf:
        return
    is_empty = np.isnan(cells)
    if (is_invalid := ~is_empty & ((cells < 0) | np.isinf(cells))).any():
        raise _invalid_cell(table, is_invalid, "Correct it.")
    if table.index == table.header:
        check_not_masked(cells.diagonal())
    # Normalising a class that has no items leaves its whole row or column undefined.
    is_gap = is_empty & ~is_empty.all(axis=0) & ~is_empty.all(axis=1, keepdims=True)
    if is_gap.any():
        fix = "If such cells stand for 0, pass blank=0 for a file, or .fillna(0) for a frame."
        raise _invalid_cell(table, is_gap, fix)


def _invalid_cell(table: LabelledTable, is_invalid: Array, fix: str) -> ValueError:
    i, j = np.argwhere(is_invalid)[0].tolist()
    row = repr(table.index[i]) if table.index else i + 1
    column = repr(table.header[j]) if table.header else j + 1
    cell = table.cells.item(i, j)
    return ValueError(
        f"The matrix has {'nothing' if is_missing(cell) else repr(cell)} in row {row}, column "
        f"{column}, which must be a number of at least 0. {fix}"
    )


def _match_sides(table: LabelledTable, classes: list[Label] | None, abstain: Label) -> Aligned:
    """Put the rows and the columns on one list of classes."""
    index, header = table.index, table.header
    if index == header:
        return Aligned(table.cells, index)
    if table.named_by_position and header != [*index, abstain]:
        raise not_square(table.cells.shape)
    _check_names_are_unique(table)
    is_disjoint = not table.shared_names
    if _may_be_renamed(table, abstain):
        # Position can stand in for names only if the names of one side may mean nothing.
        by_position = is_disjoint or (
            _is_untitled(table) and any(map(is_numbering, (index, header)))
        )
        if classes is None:
            raise _ask_about_names(table, by_position=by_position)
        if by_position and len(classes) == len(index):
            listed = (side for side in (header, index) if set(side) == set(classes))
            return Aligned(table.cells, next(listed, None))
    if is_disjoint:
        check_not_rewritten(index, header)
    labels = [*index, *header] if is_disjoint else joint_order([index, header])
    check_class_count(len(labels))
    rows, columns = (_find_positions(labels, side) for side in (index, header))
    return Aligned(gather(table.cells, rows, columns), labels, len(index) if is_disjoint else None)


def _find_positions(labels: list[Label], side: list[Label]) -> list[int]:
    position = {name: i for i, name in enumerate(side)}
    return [position.get(label, -1) for label in labels]


def _check_names_are_unique(table: LabelledTable) -> None:
    for side, line in ((table.index, "row"), (table.header, "column")):
        if "" in side:
            raise ValueError(f"A {line} of the matrix has numbers but no name. Name or remove it.")
        name, uses = Counter(side).most_common(1)[0]
        if uses > 1:
            # Repeated labels beside fractions are items with a probability for each class.
            raise (ValueError if is_whole(table.cells) else NotAMatrixError)(
                f"{uses} {line}s are named {name!r}, so this seems to be several tables in one, or "
                "a list of items. Pass one matrix at a time, with each class once."
            )


def _may_be_renamed(table: LabelledTable, abstain: Label) -> bool:
    """Return True if a row and the column in its position seem to be one class with two names."""
    index, header, shared = table.index, table.header, table.shared_names
    if len(index) != len(header) or set(index) == set(header):
        return False
    if not shared:
        return _is_untitled(table) and all(isinstance(name, str) for name in index + header)
    differing = [i for i, name in enumerate(header) if index[i] != name != abstain]
    pairs = [(index[i], header[i]) for i in differing if shared.isdisjoint((index[i], header[i]))]
    if any(isinstance(row, str) and did_you_mean(row, [column]) for row, column in pairs):
        return True
    on_diagonal = table.cells[differing, differing].sum()
    is_telling = on_diagonal >= _MIN_ITEMS or not is_whole(table.cells)
    return bool(is_telling and 2 * on_diagonal > table.cells[differing].sum())


def _ask_about_names(table: LabelledTable, *, by_position: bool) -> ValueError:
    pairs = [pair for pair in zip(table.index, table.header, strict=True) if pair[0] != pair[1]]
    rows, columns = map(preview, zip(*pairs, strict=True))
    fix = "pass classes= with one name for each" if by_position else "rename them"
    return ValueError(
        f"The table's rows {rows} and columns {columns} are in the same places under different "
        f"names. If they are the same classes, {fix}; if not, list them all in classes=."
    )
