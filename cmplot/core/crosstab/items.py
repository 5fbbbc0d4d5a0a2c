"""Decide whether a table of numbers is a matrix, or a list with one item in each row.

A table whose rows and columns share a name is a matrix. Any other is taken as one only if nothing
in it suggests otherwise. Passing `rows` states that it is a matrix, and skips this check.
"""

import re

import numpy as np

from cmplot.core.crosstab.labelled import LabelledTable
from cmplot.core.crosstab.margins import find_metric, is_margin_name
from cmplot.core.crosstab.names import match_key, name_key, share_a_name
from cmplot.core.crosstab.rates import find_rates
from cmplot.core.labels import Label
from cmplot.stats.normalization import AXES
from cmplot.utils.blocks import Array, is_whole
from cmplot.utils.messages import preview

_ITEM_COLUMN = re.compile(r"y?(actual|pred(icted|iction)?|label|score)|ytrue|groundtruth")
_ID_COLUMN = re.compile(r"(.*[ _])?id", re.IGNORECASE)
_ID_TITLE = re.compile(r"(image|img|file|sample|item|case|row)?(id|name|path|index)?")
_LIKE_AN_ID = re.compile(r"\d|\w\.\w")
_MAX_METRICS = 50  # columns in a table of metrics
_SMALL_COUNT = 10  # two counts up to this are often equal by chance


class NotAMatrixError(ValueError):
    """The table may be a list of items, or nothing says which row goes with which column."""


def check_is_matrix(table: LabelledTable, classes: list[Label] | None) -> None:
    """Raise NotAMatrixError if the table may be a list of items, or ValueError if of metrics."""
    if share_a_name(table.index, table.header):
        return
    index, header = (
        [str(name) for name in side if name not in (classes or ())]
        for side in (table.index, table.header)
    )
    for side in (header, index):
        metrics = list(filter(find_metric, side[:_MAX_METRICS]))
        if 2 * len(metrics) > max(len(side), 2):
            raise ValueError(
                f"The table holds metrics ({preview(metrics)}), not the cells of one confusion "
                "matrix. Start from the labels or the counts. If these are the names of classes, "
                'pass rows="actual".'
            )
    is_named_square = classes is not None and len(table.cells) == table.cells.shape[1]
    if table.top or not header:
        return
    if any(map(is_item_column, header)) or (not is_named_square and _looks_like_items(table)):
        raise NotAMatrixError(
            f"The table's columns ({preview(header, 3)}) are not the names of its rows, so it may "
            "be a list of items. If it is, count two of its columns with from_frame or "
            'confusion_matrix(y_true, y_pred). If it is a table of counts, pass rows="actual".'
        )


def is_item_column(name: str) -> bool:
    """Return True for a heading that only a list of items has, such as "y_true" or "id"."""
    return bool(_ITEM_COLUMN.fullmatch(name_key(name)) or _ID_COLUMN.fullmatch(name))


def _looks_like_items(table: LabelledTable) -> bool:
    has_words = any(isinstance(match_key(n), str) and not is_margin_name(n) for n in table.header)
    if not table.index:
        return has_words and _has_measurements(table.cells)
    table = table.drop({name for name in [*table.index, *table.header] if is_margin_name(name)})
    if not table.cells.size:
        return False
    if has_words:
        return _has_row_ids(table) or _has_item_values(table.cells)
    # Columns of items are not headed by numbers, but a bare matrix may have lost its first cell.
    return not (table.corner or any(isinstance(match_key(name), str) for name in table.index))


def _has_measurements(cells: Array) -> bool:
    """Return True if a column is on another scale than the rest, as heights are beside ages.

    So is the column of a dominant or a rare class, but then each column peaks on the diagonal.
    """
    if cells.dtype.kind not in "iuf" or not 2 < len(cells) == cells.shape[1]:
        return False
    lows, highs = cells.min(axis=0), cells.max(axis=0)
    is_above = lows.max() > np.sort(highs)[-2]
    is_below = lows.min() > 0 and highs.min() < np.sort(lows)[1]
    return bool((is_above or is_below) and (cells.diagonal() < highs).any())


def _has_row_ids(table: LabelledTable) -> bool:
    """Return True if the row names repeat, look like ids or files, or are headed as such."""
    names = list(map(str, table.index))
    if table.corner and _ID_TITLE.fullmatch(name_key(table.corner)):
        return True
    return len(set(names)) < len(names) or all(map(_LIKE_AN_ID.search, names))


def _has_item_values(cells: Array) -> bool:
    """Return True if the cells look more like labels or measurements than counts or rates."""
    if cells.dtype.kind not in "biuf":
        return True
    if not is_whole(cells):
        return not (np.isnan(cells).any() or find_rates(cells, list(AXES)))
    # A predicted label often equals the actual one beside it, and two counts seldom do.
    repeats = np.where(cells[:, 1:] == cells[:, :-1], cells[:, 1:], 0)
    are_frequent = 2 * np.count_nonzero(repeats, axis=0) > len(cells)
    are_large = 2 * np.count_nonzero(repeats > _SMALL_COUNT, axis=0) >= len(cells)
    are_flags = cells.max() <= 1 and len(cells) > cells.shape[1]
    return bool((are_frequent | are_large).any() or are_flags)
