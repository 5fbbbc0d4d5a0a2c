"""Find the margins of a table: the rows and columns of totals and metrics around its classes.

There are two kinds of evidence. The *numbers* show a margin under any name and in any language:
the sums of the other cells, their errors or shares, or fractions beside counts. A *name* such as
"Total" or "Recall" suggests one. A margin is dropped when both agree. When only one of them
points to a margin, the user is asked, and `classes` settles it.
"""

import re
from collections.abc import Collection

import numpy as np

from cmplot.core.crosstab.labelled import LabelledTable
from cmplot.core.crosstab.names import is_total, match_key, name_key
from cmplot.core.crosstab.rates import find_rounding_step
from cmplot.core.labels import Label
from cmplot.stats.catalog import Metric, lookup
from cmplot.stats.tally import make_tally
from cmplot.utils.blocks import Array, divide, gather, is_whole
from cmplot.utils.messages import preview

_SUM_NAME = re.compile(r"\b(sub)?totals?\b|\bsums?\b|^(n|count|support)$")
_SHARED_MARGIN_NAME = re.compile(r"\btotal\b|^accuracy\W*$")
# These mean the share of its row in a column, and the share of its column in a row.
_CORRECT_SHARE = ("accuracy", "acc", "classaccuracy", "correct", "percentcorrect")
_ERROR_SHARE = ("errorrate", "classerror", "error", "errors")

_MAX_MARGINS = 8  # how many lines at each edge are examined
_SAMPLE_ROWS = 200  # enough to recognise a margin, however large the table
_MIN_ITEMS = 4  # with fewer, a class often equals the sums of the others by chance
_SUM_TOLERANCE = 0.02  # for rounded fractions; whole numbers must add up exactly
_MAX_ROUNDING = 0.05


@np.errstate(invalid="ignore", over="ignore")  # infinite cells are reported afterwards
def drop_margins(
    table: LabelledTable, classes: Collection[Label] | None, abstain: Label
) -> LabelledTable:
    """Drop the margins of a table with actual rows, or raise ValueError if one is in doubt.

    If `classes` is given, a possible margin is dropped unless it is listed there.
    """
    shared = table.shared_names
    names = {*table.index, *table.header} - {abstain}
    by_name = {name for name in names if is_margin_name(name, on_both_sides=name in shared)}
    if not table.drop(by_name).cells.size:
        return table
    by_numbers = _find_by_numbers(table.drop(by_name)) - {abstain}
    if classes is not None:
        return table.drop((by_name | by_numbers) - set(classes))

    # "ALL" (a leukaemia) and "total knee" are classes, unless their numbers say otherwise.
    inner = table.drop(by_name | by_numbers)
    ambiguous = {name for name in by_name & shared if not is_total(name) or name.lower() == "all"}
    by_name -= {name for name in ambiguous if not _agrees_with_name(name, table, inner)}

    suspects = by_name | by_numbers
    inner = table.drop(suspects)
    if doubtful := sorted(name for name in suspects if not _agrees_with_name(name, table, inner)):
        raise _ask_about(doubtful, by_name, table, inner)
    return inner


def drop_unnamed_totals(cells: Array, n_classes: int | None) -> Array:
    """Drop a last row or column of sums that has no name, if a square remains."""
    height, width = cells.shape
    has_column, has_row = _ends_in_sums(cells), _ends_in_sums(cells.T)
    if (has_column and width == height + 1) or (has_row and height == width + 1):
        return cells[: min(height, width), : min(height, width)]
    if not (has_column and has_row and height == width):
        return cells
    if n_classes is None:
        raise ValueError(
            "The table's last row and column equal the sums of the others, and have no names. "
            f"Pass classes= with {height - 1} names if they are totals, or {height} if not."
        )
    return cells[:-1, :-1] if n_classes == height - 1 else cells


def is_margin_name(name: Label, *, on_both_sides: bool = False) -> bool:
    """Return True if a row or column is named like a total or a metric.

    A name with both a row and a column is usually a class, such as "error", so fewer count then.
    """
    if not isinstance(name, str):
        return False
    if on_both_sides:
        return is_total(name) or bool(_SHARED_MARGIN_NAME.search(name.casefold()))
    is_share = name_key(name) in _CORRECT_SHARE + _ERROR_SHARE
    return is_share or _is_sum_name(name) or find_metric(name) is not None


def find_metric(name: Label) -> Metric | None:
    """Return the metric that a heading such as "Recall (%)" names, or None."""
    try:
        return lookup("_".join(re.findall(r"[^\W_]+", str(name).replace("'", ""))))
    except ValueError:
        return None


def _is_sum_name(name: str) -> bool:
    return is_total(name) or bool(_SUM_NAME.search(name.casefold().replace("_", " ")))


def _find_by_numbers(table: LabelledTable) -> set[Label]:
    """Return the names whose numbers look like a margin, at any edge of the table."""
    columns, rows = (
        _find_last_margins(side) | _find_last_margins(side.flip())
        for side in (table, table.transpose())
    )
    # A class has a row and a column, so both must look like margins to cast doubt on it.
    found = ((columns | rows) - table.shared_names) | (columns & rows)
    if table.named_by_position:  # a column named "Error" does not make its row a class
        found |= set(filter(is_margin_name, columns | rows))
    return {name for name in found if isinstance(match_key(name), str)}


def _find_last_margins(table: LabelledTable) -> set[Label]:
    """Find the first of the last few columns that summarises those before it; return the rest."""
    header, row_of = table.header, {name: i for i, name in enumerate(table.index)}
    for end in range(max(2, len(header) - _MAX_MARGINS), len(header)):
        diagonal = [j for j in range(end) if header[j] in row_of]
        rows = [row_of[header[j]] for j in diagonal]
        if len(rows) < 2:  # rows and columns are different things, so only sums make sense
            is_margin = _ends_in_sums(table.cells[:_SAMPLE_ROWS, : end + 1])
        else:
            own_cell = table.cells[row_of[header[end]], end] if header[end] in row_of else 0
            is_margin = _summarises(table.cells, rows, diagonal, end, own_cell)
        if is_margin:
            return set(header[end:])
    return set()


def _summarises(cells: Array, rows: list[int], diagonal: list[int], end: int, own: float) -> bool:
    """Return True if the column `end` is computed from the columns before it.

    The classes' correct cells are at (`rows`, `diagonal`). `own` is the column's own such cell. A
    margin has its overall value there, or nothing, which sets it apart from a lookalike class.
    """
    block = cells[rows[:_SAMPLE_ROWS], : end + 1]
    counts, column = np.nan_to_num(block[:, :-1]), block[:, -1]
    # Cells of only 0 and 1 may be the rates of classes without errors.
    are_fractions = is_whole(counts) and counts.max() > 1 and (column % 1 > 0).any()
    if are_fractions or np.isnan(column).all() or _ends_in_sums(block):
        return True
    totals, correct = counts.sum(axis=1), cells[rows, diagonal][:_SAMPLE_ROWS]
    own, share = np.nan_to_num(own), divide(correct, totals)
    is_tally = own in (0, cells[rows, end].sum()) and any(
        np.array_equal(column, each) for each in (totals - correct, correct)
    )
    varies = len(set(column[(column > 0) & np.isfinite(share)])) > 1
    is_share = (own == 0 or column.min() <= own <= column.max()) and any(
        _equals_shares(column, each, slack=0.51) for each in (share, 1 - share)
    )
    has_enough_items = column.sum() + own > _MIN_ITEMS
    return bool((is_tally and has_enough_items) or (is_share and varies))


def _ends_in_sums(cells: Array) -> bool:
    """Return True if the last column is the sum of several others, beyond chance."""
    column = cells[:, -1]
    is_telling = column.sum() >= _MIN_ITEMS or not is_whole(cells)
    return cells.shape[1] > 2 and is_telling and _equals_sums(column, np.nansum(cells[:, :-1], 1))


def _equals_sums(line: Array, sums: Array) -> bool:
    tolerance = 0 if is_whole(sums[None]) and is_whole(line[None]) else _SUM_TOLERANCE
    return bool(sums.any()) and np.allclose(line, sums, rtol=tolerance, atol=0)


def _equals_shares(line: Array, shares: Array, slack: float = 1) -> bool:
    """Return True if a line holds these shares, as fractions or percentages.

    They may differ by `slack` in the line's last decimal place.
    """
    is_defined = np.isfinite(shares)
    line, shares = line[is_defined], shares[is_defined]
    step = find_rounding_step(line[None]) or 1e-4
    return any(
        np.allclose(line / scale, shares, rtol=0, atol=min(slack * step / scale, _MAX_ROUNDING))
        for scale in (1, 100)
    )


def _agrees_with_name(name: str, table: LabelledTable, inner: LabelledTable) -> bool:
    """Return True if the row and the column with this name hold what it says about `inner`."""
    position = {each: i for i, each in enumerate(dict.fromkeys([*inner.index, *inner.header]))}
    rows, columns = np.full((2, len(position)), -1)
    for sources, side in ((rows, inner.index), (columns, inner.header)):
        sources[[position[each] for each in side]] = range(len(side))
    square = np.nan_to_num(gather(inner.cells, rows, columns))
    tally = make_tally(square, ["class"] * len(square), square.sum(axis=1), square.sum(axis=0))
    metric, key = find_metric(name), name_key(name)

    def line_agrees(side: LabelledTable, totals: Array) -> bool:
        line = side.cells[side.index.index(name)][[each in position for each in side.header]]
        classes = [position[each] for each in side.header if each in position]
        correct = divide(tally.tp, totals)[classes]
        # A row of totals that took its name from the column opposite is still a row of totals.
        may_be_sums = _is_sum_name(name) or (table.named_by_position and is_margin_name(name))
        if may_be_sums and _equals_sums(line, totals[classes]):
            return True
        if key in _ERROR_SHARE:  # whole numbers may be the counts of a class named "error"
            return _equals_shares(line, 1 - correct) and (key[0] != "e" or not is_whole(line[None]))
        if key in _CORRECT_SHARE:
            return _equals_shares(line, correct)
        if metric and metric.per_class and metric.unit != "count":
            return _equals_shares(line, metric.compute(tally)[classes])
        return False

    sides = (table, tally.predicted), (table.transpose(), tally.actual)
    return all(line_agrees(side, totals) for side, totals in sides if name in side.index)


def _ask_about(
    doubtful: list[str], by_name: set[Label], table: LabelledTable, inner: LabelledTable
) -> ValueError:
    if all(_agrees_with_name(name, table.transpose(), inner.transpose()) for name in doubtful):
        return ValueError(
            f"The table's {preview(doubtful)} agrees with its numbers only if rows and columns "
            'are the other way round. Pass rows="predicted", or rows="actual" if they were '
            "taken as predicted."
        )
    if by_name.issuperset(doubtful):
        cause = "is named as a total or a metric, but its numbers do not agree"
    else:
        cause = "holds sums, errors or shares of the others, or fractions beside counts"
    classes = preview(dict.fromkeys([*inner.index, *inner.header]), 20)
    return ValueError(
        f"The table's row or column {preview(doubtful)} {cause}. If it is not a class, pass "
        f"classes=[{classes}]; if it is one, list it there too."
    )
