"""Make a square array of a labelled table, by matching its rows and columns by name."""

import re
from collections import Counter
from collections.abc import Mapping
from dataclasses import replace
from functools import partial
from typing import Any

import numpy as np

from cmplot.core.classes import ClassList, read_classes_by_position, read_labels
from cmplot.core.crosstab.headings import (
    NOUN,
    Axis,
    count_up,
    is_total,
    match_key,
    parse_labels,
    squash_name,
)
from cmplot.core.crosstab.labelled import LabelledTable
from cmplot.core.crosstab.listing import NotAMatrixError, check_not_items
from cmplot.core.crosstab.margins import drop_margins, drop_unnamed_sums
from cmplot.core.crosstab.orientation import AXIS_WORD, find_rows, strip_affixes
from cmplot.core.labels import Label, check_not_rewritten, joint_order
from cmplot.utils.arrays import is_missing, to_numbers
from cmplot.utils.blocks import Array, gather, is_whole
from cmplot.utils.messages import did_you_mean, preview

# Fewer items than this where two different names meet may well be a class that is always missed.
_FEW_ITEMS = 5


def not_square(shape: tuple[int, ...]) -> NotAMatrixError:
    """Make the error for a table in which nothing says which row goes with which column."""
    return NotAMatrixError(
        f"A confusion matrix is square, but this has shape {shape}. Count labels with "
        "confusion_matrix(y_true, y_pred); or, if the rows and columns are different classes, "
        "name them all. A last column for no answer needs abstain=."
    )


def align_table(
    table: LabelledTable, rows: Axis | None, classes: Any, abstain: Label
) -> tuple[Array, ClassList | None]:
    """Give a table's cells with actual rows, and its classes if it names them.

    The cells are square unless nothing says which row goes with which column.
    """
    # Names for a square table's classes say that it is a matrix, as rows= does.
    is_vouched_for = rows or (classes is not None and len(table.index) == len(table.header))
    if rows is None:
        rows = hint.rows if (hint := find_rows(table)) else "actual"
    listed = None if classes is None else partial(_list_names, classes)
    table = _drop_default_numbers(strip_affixes(table)[0])
    if not is_vouched_for:
        check_not_items(table)
    if not table.index and not table.header:
        cells = _read_cells(table).cells
        _check_numbers(replace(table, cells=cells))
        if abstain is None:
            cells = drop_unnamed_sums(cells, len(listed()) if listed else None)
        return cells.T if rows == "predicted" else cells, None
    by_position = not (table.index and table.header)
    table = _read_cells(_match_spellings(_name_both_sides(table, abstain)))
    if rows == "predicted":
        table = table.transpose()
    table = _type_names(drop_margins(table, [abstain], listed), abstain)
    _check_numbers(table)
    if table.index == table.header:
        return table.cells, read_classes_by_position(table.index, len(table.index))
    if by_position and table.header != [*table.index, abstain]:
        raise not_square(table.cells.shape)
    _check_one_table(table)
    if _is_misnamed(table, abstain):
        if listed is None:
            raise _ask_about_names(table)
        if _can_go_by_position(table) and len(names := listed()) == len(table.index):
            sides = [side for side in (table.header, table.index) if set(side) == set(names)]
            return table.cells, ClassList.of(sides[0]) if sides else None
    if set(table.index).isdisjoint(table.header):
        check_not_rewritten(table.index, table.header)
        joint = replace(ClassList.of([*table.index, *table.header]), split=len(table.index))
    else:
        joint = ClassList.of(joint_order([table.index, table.header]))
    return gather(table.cells, joint.sources(table.index), joint.sources(table.header)), joint


def _list_names(classes: Any) -> list[Label]:
    return read_labels(classes.keys() if isinstance(classes, Mapping) else classes, "classes")


def _drop_default_numbers(table: LabelledTable) -> LabelledTable:
    """Forget a side that only counts up, beside as many names, unless a title gives it meaning."""
    index, header = ([n for n in side if not is_total(n)] for side in (table.index, table.header))
    fits = len(index) == len(header) or len(table.index) == len(table.header)
    if not fits or not set(map(match_key, index)).isdisjoint(map(match_key, header)):
        return table
    if count_up(index) and not table.corner:
        return replace(table, index=[])
    return replace(table, header=[]) if count_up(header) and _is_untitled(table) else table


def _is_untitled(table: LabelledTable) -> bool:
    """Tell that no title, such as "species" or "cluster", sets the two sides apart."""
    corner = table.corner
    return not table.top and bool(
        re.fullmatch(f"({NOUN})?", squash_name(corner)) or AXIS_WORD.search(corner)
    )


def _name_both_sides(table: LabelledTable, abstain: Label) -> LabelledTable:
    """Give a side without names those of the other. One line more is the totals, or no answer."""
    if table.index and table.header:
        return table
    names, (tall, wide) = table.index or table.header, table.cells.shape
    if abstain is not None and max(tall, wide) == len(names) + 1 == min(tall, wide) + 1:
        names = [*names, abstain]
    if max(tall, wide) > len(names):
        cells = drop_unnamed_sums(_read_cells(table).cells, len(names))
        if max(cells.shape) > len(names):
            raise not_square(cells.shape)
        table, (tall, wide) = replace(table, cells=cells), cells.shape
    return replace(table, index=names[:tall], header=names[:wide])


def _match_spellings(table: LabelledTable) -> LabelledTable:
    """Spell each column as its row is spelled, where only case or type sets them apart."""
    rows, columns = ([*map(match_key, side)] for side in (table.index, table.header))
    if len(set(rows)) < len(set(table.index)) or len(set(columns)) < len(set(table.header)):
        return table  # the difference tells two classes of one side apart
    spelling = dict(zip(rows, table.index, strict=True))
    for key, name in zip(columns, table.header, strict=True):
        # A header that came from a CSV file is text even where the index was read as numbers.
        if key not in spelling or not isinstance(name, str):
            spelling[key] = name
    index, header = ([spelling[key] for key in side] for side in (rows, columns))
    return replace(table, index=index, header=header)


def _read_cells(table: LabelledTable) -> LabelledTable:
    """Turn the cells into numbers, without any row or column of remarks."""
    if table.cells.dtype.kind in "biuf":
        return table
    is_text = np.vectorize(lambda cell: isinstance(cell, str), [bool])(table.cells)
    with np.errstate(invalid="ignore"):  # comparing a NaN may set the flag that numpy warns of
        no_number = is_text | np.vectorize(is_missing, [bool])(table.cells)
    if (both := set(table.index) & set(table.header)) and not no_number.all():
        rows, columns = (
            [at for at, name in enumerate(side) if name in both or not lines[at].all()]
            for side, lines in ((table.index, no_number), (table.header, no_number.T))
        )
        table, is_text = table.take(rows, columns), is_text[rows][:, columns]
    if is_text.any():
        raise _not_a_count(table, is_text, "Correct it.")
    return replace(table, cells=to_numbers(table.cells, "The matrix"))


def _check_numbers(table: LabelledTable) -> None:
    cells = table.cells
    if cells.min() >= 0 and cells.max() < np.inf:
        return
    empty = np.isnan(cells)
    if (bad := ~empty & ((cells < 0) | np.isinf(cells))).any():
        raise _not_a_count(table, bad, "Correct it.")
    # Normalising a class without items leaves its whole row or column undefined.
    if (bad := empty & ~empty.all(axis=0) & ~empty.all(axis=1, keepdims=True)).any():
        mend = "If such cells stand for 0, pass blank=0 for a file, or .fillna(0) for a frame."
        raise _not_a_count(table, bad, mend)


def _not_a_count(table: LabelledTable, bad: Array, mend: str) -> ValueError:
    i, j = np.argwhere(bad)[0].tolist()
    row = repr(table.index[i]) if table.index else i + 1
    column = repr(table.header[j]) if table.header else j + 1
    cell = table.cells.item(i, j)
    return ValueError(
        f"The matrix has {'nothing' if is_missing(cell) else repr(cell)} in row {row}, column "
        f"{column}, where a number from 0 up belongs. {mend}"
    )


def _type_names(table: LabelledTable, abstain: Label) -> LabelledTable:
    """Read names as numbers where they are all spelled so, if they came as text or beside one."""
    sides = [[name for name in side if name != abstain] for side in (table.index, table.header)]
    if not table.from_text and all(isinstance(name, str) for side in sides for name in side):
        return table
    labels: dict[Label, Label] = {}
    for side in sides:
        pairs = zip(side, parse_labels(side), strict=True)
        labels |= {name: label for name, label in pairs if not isinstance(label, str)}
    index, header = ([labels.get(n, n) for n in side] for side in (table.index, table.header))
    return replace(table, index=index, header=header)


def _check_one_table(table: LabelledTable) -> None:
    for side, line in ((table.index, "row"), (table.header, "column")):
        name, uses = Counter(side).most_common(1)[0]
        if name == "":
            raise ValueError(f"A {line} of the matrix has numbers but no name. Name or remove it.")
        if uses > 1:
            raise ValueError(
                f"{uses} {line}s are named {name!r}, so this seems to be several tables in one, or "
                "a list of items. Give one matrix at a time, with each class once."
            )


def _is_misnamed(table: LabelledTable, abstain: Label) -> bool:
    """Tell whether a row and a column in one place seem to be one class under two names."""
    index, header = table.index, table.header
    if len(index) != len(header) or set(index) == set(header):
        return False
    if not (shared := set(index) & set(header)):
        return _is_untitled(table) and all(isinstance(name, str) for name in index + header)
    places = [at for at, name in enumerate(header) if index[at] != name != abstain]
    lone = [(index[at], header[at]) for at in places if shared.isdisjoint((index[at], header[at]))]
    if any(isinstance(row, str) and did_you_mean(row, [column]) for row, column in lone):
        return True
    on_diagonal = table.cells[places, places].sum()
    is_telling = on_diagonal >= _FEW_ITEMS or not is_whole(table.cells)
    return bool(is_telling and 2 * on_diagonal > table.cells[places].sum())


def _can_go_by_position(table: LabelledTable) -> bool:
    """Tell whether the names of one side may mean nothing: none is shared, or they count up."""
    sides = table.index, table.header
    numbered = _is_untitled(table) and any(map(count_up, sides))
    return numbered or set(table.index).isdisjoint(table.header)


def _ask_about_names(table: LabelledTable) -> ValueError:
    pairs = [pair for pair in zip(table.index, table.header, strict=True) if pair[0] != pair[1]]
    rows, columns = map(preview, zip(*pairs, strict=True))
    same = "pass classes= with one name for each" if _can_go_by_position(table) else "rename them"
    return ValueError(
        f"The table's rows {rows} and columns {columns} are in the same places under different "
        f"names. If they are the same classes, {same}; if not, list them all in classes=."
    )
