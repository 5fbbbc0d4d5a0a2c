"""Tell a crosstab of different things from a list of items, each with an id and some numbers."""

import re

import numpy as np

from cmplot.core.crosstab.headings import match_key, share_a_name, squash_name
from cmplot.core.crosstab.labelled import LabelledTable
from cmplot.core.crosstab.margins import is_margin_name
from cmplot.core.crosstab.rates import find_rates
from cmplot.stats.normalization import AXES
from cmplot.utils.blocks import is_whole
from cmplot.utils.messages import preview

_TITLE_OF_IDS = re.compile(r"(image|img|file|sample|item|case|row)?(id|name|path|index)?")
_IN_AN_ID = re.compile(r"\d|\w\.\w")
_FEW_ITEMS = 10  # two counts up to this may well be equal by chance


class NotAMatrixError(ValueError):
    """A table may hold items, or nothing says which of its rows goes with which column."""


def check_not_items(table: LabelledTable) -> None:
    """Ask about a table with other names down than across, if anything in it suggests items."""
    if table.top or not (table.index and table.header) or share_a_name(table.index, table.header):
        return
    table = table.drop({name for name in [*table.index, *table.header] if is_margin_name(name)})
    index, header = table.index, table.header
    down, across = (any(isinstance(match_key(n), str) for n in side) for side in (index, header))
    # Numbers head no columns of items, but a bare matrix may have lost its first cell.
    if table.cells.size and (_suggests_items(table) if across else not (down or table.corner)):
        raise NotAMatrixError(
            f"The table's rows ({preview(index, 3)}) and columns ({preview(header, 3)}) share no "
            "name, so it may be a list of items. If it is, count two of its columns with "
            'from_frame. If it is a table of counts, pass rows="actual".'
        )


def _suggests_items(table: LabelledTable) -> bool:
    names, cells = list(map(str, table.index)), table.cells
    if table.corner and _TITLE_OF_IDS.fullmatch(squash_name(table.corner)):
        return True
    if len(set(names)) < len(names) or all(map(_IN_AN_ID.search, names)):
        return True
    if cells.dtype.kind not in "biuf":
        return True
    if not is_whole(cells):
        return not (np.isnan(cells).any() or find_rates(cells, list(AXES)))
    # A model's label often equals the actual one beside it, and two counts seldom do.
    twins = np.where(cells[:, 1:] == cells[:, :-1], cells[:, 1:], 0)
    is_often = 2 * np.count_nonzero(twins, axis=0) > len(cells)
    is_large = 2 * np.count_nonzero(twins > _FEW_ITEMS, axis=0) >= len(cells)
    return bool((is_often | is_large).any() or (cells.max() <= 1 and len(cells) > cells.shape[1]))
