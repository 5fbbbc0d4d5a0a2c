"""Read a source that may hold a matrix as a tidy grid of text."""

import re
from functools import cache
from itertools import islice

from cmplot.core.crosstab.headings import find_axis, squash_name
from cmplot.core.labels import MAX_CLASSES
from cmplot.io.cells import NO_NUMBER, is_amount, to_text
from cmplot.io.source import Source

Grid = list[list[str]]

# A matrix is about as long as it is wide, so a table this much longer is never read to its end.
_SPARE_ROWS = 1000
_OUTCOMES = ("tn", "fp", "fn", "tp")
_LABELS_IN_COMMENT = re.compile(r"#.*\((rows|columns)\): ?(.*)")  # as Orfeo ToolBox writes them


def read_grid(source: Source) -> tuple[Grid, str]:
    """Give the rows, and any title that stands beside them. A long list of items gives none."""
    most = 2 * min(max(map(len, source.head), default=0), MAX_CLASSES) + _SPARE_ROWS
    clean = cache(to_text)
    rows = [
        [clean(cell) if isinstance(cell, str) else to_text(cell) for cell in row]
        for row in islice(source.read_rows(), most)
    ]
    if len(rows) == most:
        return [], ""
    rows, beside = _trim(_spell_out(rows))
    if source.delimiter == " ":
        rows = list(map(_join_words, rows))
    return rows, beside


def _spell_out(rows: Grid) -> Grid:
    """Lay out a record of the four outcomes, or a matrix with its labels in two comments."""
    filled = [row for row in rows if any(row)]
    if len(filled) == 2:
        record = dict(zip(map(squash_name, filled[0]), filled[1], strict=False))
        if record.keys() >= set(_OUTCOMES):
            tn, fp, fn, tp = (record[name] for name in _OUTCOMES)
            return [["", "0", "1"], ["0", tn, fp], ["1", fn, tp]]
    comments = [(_LABELS_IN_COMMENT.fullmatch(row[0]), row) for row in filled[:2]]
    sides = {found[1]: [found[2], *row[1:]] for found, row in comments if found}
    if len(sides) < 2:
        return rows
    if len(sides["rows"]) != len(filled) - 2:
        raise ValueError(f"It names {len(sides['rows'])} rows, but has {len(filled) - 2}.")
    named = [[name, *row] for name, row in zip(sides["rows"], filled[2:], strict=True)]
    return [[filled[0][0]], [filled[1][0]], ["", *sides["columns"]], *named]


def _trim(rows: Grid) -> tuple[Grid, str]:
    """Drop empty columns and ends of rows, and put the index first. Give any title beside it."""
    table = [row for row in rows if len(row) - row.count("") > 1]
    used = sorted({at for row in table for at, cell in enumerate(row) if cell})
    first = {row[used[0]] for row in table} - {""}
    beside = first.pop() if len(first) == 1 and len(used) > 2 and find_axis(min(first)) else ""
    if beside and any(map(has_numbers, table)) and len(table) > 2:
        used = used[1:]
    names = {row[used[-1]] for row in table[1:] if len(row) > used[-1]}
    is_distinct = len(names) == len(table) - 1 > 0 and not any(map(is_amount, names))
    if is_distinct and not names.isdisjoint(table[0][: used[-1]]):
        used = [used[-1], *used[:-1]]
    trimmed = []
    for row in rows:
        # A title in a column that is dropped moves to the first.
        cells = [row[at] if at < len(row) else "" for at in used]
        cells = cells if any(cells) else [" ".join(row).strip()]
        while cells and not cells[-1]:
            cells.pop()
        trimmed.append(cells)
    return trimmed, beside


def _join_words(row: list[str]) -> list[str]:
    """Join a name that was split at its spaces, before a row's numbers."""
    words = next((at for at, cell in enumerate(row) if is_amount(cell)), 0)
    is_name = words > 1 and not any(map(NO_NUMBER.fullmatch, row[1:words]))
    is_name &= row[words - 1 : words] not in ([":"], ["="])
    return [" ".join(row[:words]), *row[words:]] if is_name else row


def has_numbers(row: list[str]) -> bool:
    """Tell whether a row has a number after its first cell, which may be its name."""
    return any(map(is_amount, islice(row, 1, None)))


def is_numeric(cell: str) -> bool:
    """Tell whether a cell is a number, or stands for a missing one."""
    return is_amount(cell) or bool(NO_NUMBER.fullmatch(cell))
