"""Find a matrix among a file's rows: its numbers, its names and the words round them."""

import re
from collections import Counter
from dataclasses import dataclass, replace
from functools import lru_cache

import numpy as np

from cmplot.core.crosstab.headings import (
    count_up,
    find_axis,
    is_total,
    match_key,
    parse_label,
    squash_name,
)
from cmplot.core.crosstab.labelled import LabelledTable
from cmplot.core.crosstab.margins import is_margin_name
from cmplot.core.crosstab.orientation import AXIS_WORD, strip_word
from cmplot.core.labels import MAX_CLASSES
from cmplot.io.cells import NO_NUMBER, AmountReader, is_amount
from cmplot.io.grid import Grid, has_numbers, is_numeric, read_grid
from cmplot.io.options import Options
from cmplot.io.source import HEAD_ROWS, Source

_TITLE_GAP = 2  # rows from the titles of the sides down to the header
_FEW_ROWS = 3  # the counts in a column this short may rise by chance
_NAMES_OF_ITEMS = re.compile(r"y?(actual|pred(icted|iction)?|label|score)|ytrue|groundtruth")


@dataclass(frozen=True)
class _Block:
    """A matrix as text, and the rows above it. With `has_index`, each row starts with its name."""

    above: Grid
    body: Grid
    has_index: bool
    header: list[str]
    corner: str = ""
    top: str = ""


def find_matrix(source: Source, options: Options, header: int | None) -> LabelledTable | None:
    """Take a source apart as a matrix, or give None if it has no such shape.

    `header` is the position of a row that could head predictions. It may instead hold a matrix's
    titles, or the name of a class such as "true".
    """
    rows, beside = read_grid(source)
    tops = range(HEAD_ROWS)
    if header is not None:
        has_only_titles = sum(map(bool, source.head[header])) == 2
        tops = range(header, header + 1 + _TITLE_GAP * has_only_titles)
    block = _find_named(rows, tops, source.delimiter == " ")
    if header is None:
        block = block or _find_unnamed(
            rows, is_asked_for=bool(options.rows) and options.abstain is None
        )
    if block is None:
        return None
    table = _read_block(block, source, options)
    table = replace(table, corner=table.corner or beside)
    return _add_titles(table, list(filter(None, block.above)))


@lru_cache(MAX_CLASSES)
def _make_key(name: str) -> str:
    """Give what a row's name and its column's have in common. Here False is not 0."""
    return repr(match_key(strip_word(name)))


def _find_named(rows: Grid, tops: range, is_spaced: bool) -> _Block | None:
    """Find the header of which most names come again down the first column."""
    keys = {at: _make_key(row[0]) for at, row in enumerate(rows) if has_numbers(row)}
    best, most = None, 0
    for at, row in zip(tops, rows[tops.start :], strict=False):
        if not row or not (below := [each for each in keys if each > at]):
            continue
        corner, header = _split_header(row, [rows[each] for each in below], is_spaced)
        down, across = {keys[each] for each in below}, set(map(_make_key, header))
        shared = len(down & across)
        # The labels of items repeat, and may happen to be the header's.
        is_index = 2 * shared >= min(len(down), len(across)) and 3 * len(down) > len(below)
        has_role = any(find_axis(n) and _make_key(n) not in {*down, "True"} for n in header)
        is_table = len(header) > 1 or len(below) == len(keys) == 1
        if shared > most and is_index and is_table and not (has_role or is_amount(corner)):
            best, most = _Block(rows[:at], rows[at + 1 :], True, header, corner), shared
    if best is None:
        return None
    first = best.body[0]
    if first and first[0] and first[0] not in best.header and not has_numbers(first):
        # A printed crosstab has the columns' title in the corner, and the rows' beneath it.
        best = replace(best, corner=" ".join(first), top=best.corner)
    return replace(best, body=_take_body(best.body, len(best.header) + 1, True, best.header))


def _split_header(row: list[str], body: Grid, is_spaced: bool) -> tuple[str, list[str]]:
    """Tell a header's corner from its names. R and printed frames leave the corner out."""
    widths = [len(each) for each in body[:2]]
    index = [each[0] for each in body[: max(widths) - 1]]
    if is_spaced and (line := " ".join(row)).endswith(" ".join(index)):
        return line.removesuffix(" ".join(index)).strip(), index
    is_title = not row[0] or (find_axis(row[0]) and row[0] not in index)
    if not is_title and len(row) < min(widths):
        return "", row
    words = 1 + max(len(row) - max(widths), 0) if is_spaced else 1
    return " ".join(row[:words]), row[words:]


def _take_body(rows: Grid, width: int, has_index: bool, header: list[str]) -> Grid:
    """Take rows of numbers up to the notes below, and refuse a second matrix after them."""
    body: Grid = []
    names, is_adjacent, has_ended = set(header), True, False
    for row in rows:
        fits = len(row) == width and all(map(is_numeric, set(row[has_index:])))
        is_class = bool(row) and row[0] in names
        if not (has_numbers(row) or is_class or (fits and row[0].lower() == "nan")):
            is_adjacent = not body
        elif has_ended:
            if fits and (is_class or not has_index or row[0] in (each[0] for each in body)):
                raise _several_tables()
        elif fits or is_class or (is_adjacent and (has_index or is_amount(row[0]))):
            body.append(row)
            is_adjacent = True
        else:
            has_ended = True
    return body


def _find_unnamed(rows: Grid, is_asked_for: bool) -> _Block | None:
    """Find a block of numbers with names along one side at most, or with different ones."""
    is_data = (sum(map(is_amount, row)) > 1 or set(row) == {"nan"} for row in rows)
    if (start := next((at for at, each in enumerate(is_data) if each), None)) is None:
        return None
    # Units and rules may stand between a header and its numbers.
    above = [row for row in rows[:start] if any(re.search(r"\w", cell) for cell in row)]
    width, has_word = len(rows[start]), not is_amount(rows[start][0]) and rows[start][0] != "nan"
    has_totals = any(len(row) == width and is_total(row[0]) for row in rows[start:])
    if not (body := _take_body(rows[start:], width, has_word or has_totals, [])):
        return None
    header = list[str]()
    has_header_above = bool(above) and _is_header(above[-1], width)
    is_spare = len(body) >= width + (not has_word)  # without its top row, the block is square
    has_corner = has_word and not has_header_above and _starts_with_header(body)
    if has_corner or (is_spare and _are_ids(body[0][has_word:])):
        header, *body = body
    elif has_header_above:
        *above, header = above
        # numpy writes a header as a comment.
        header = header[1:] if header[0] == "#" else [header[0].removeprefix("# "), *header[1:]]
    if len(body) < 2:
        return None
    has_index = has_corner or _has_index(header, body, is_asked_for)
    if any(map(_heads_items, header[has_index:])):
        return None
    for row in above:
        if sum(uses > 1 for name, uses in Counter(row).items() if name) > 1 and len(row) >= width:
            raise _several_tables()
    corner, header = _split_header(header, body, False) if has_index and header else ("", header)
    return _Block(above, body, has_index, header, corner)


def _has_index(header: list[str], body: Grid, is_asked_for: bool) -> bool:
    """Tell whether the first column holds the names of the rows, and not counts."""
    first, spare = [row[0] for row in body], len(body[0]) - len(body)
    if 2 * sum(map(is_numeric, first)) <= len(first) or is_total(first[-1]):
        return True
    if header and (not header[0] or "\\" in header[0] or len(AXIS_WORD.findall(header[0])) > 1):
        return True
    if any(map(is_margin_name, header)):
        return False
    if header and len(first) > _FEW_ROWS and _rise(first):
        return True
    # Where the table is square, or has one row more, a header names all of its columns.
    may_be_index = bool(header) and spare not in (0, -1)
    return (spare == 1 and _are_ids(first)) or (is_asked_for and may_be_index)


def _starts_with_header(body: Grid) -> bool:
    """Tell a corner and the ids of columns from a row's name and its counts."""
    corner, *cells = body[0]
    if not corner:
        return True
    if len(body) < _FEW_ROWS or is_numeric(corner.split()[-1]) or not _rise(cells):
        return False
    if len(body) == len(cells) == _FEW_ROWS and cells[0] not in ("-1", "0", "1"):
        raise ValueError(
            f"The row {corner!r} may hold counts, or the ids of the columns. If counts, name the "
            "columns in a row above it; if ids, leave its first cell empty."
        )
    return True


def _rise(cells: list[str]) -> bool:
    """Tell ids, which a crosstab sorts, from a matrix's first counts, which start with hits."""
    ids = [parse_label(cell) for cell in cells if not is_total(cell)]
    return all(isinstance(each, int) for each in ids) and ids == sorted(set(ids))


def _heads_items(name: str) -> bool:
    is_id = re.split("[ _]", name.casefold())[-1] == "id"
    return is_id or bool(_NAMES_OF_ITEMS.fullmatch(squash_name(name)))


def _is_header(row: list[str], width: int) -> bool:
    is_title = "confusion" in row[0].casefold()
    return len(row) > 1 and abs(len(row) - width) <= 1 and all(row[1:]) and not is_title


def _are_ids(names: list[str]) -> bool:
    return names == ["-1", "1"] or count_up([name for name in names if not is_total(name)])


def _several_tables() -> ValueError:
    return ValueError(
        "It holds several tables, side by side or one below another. Save each matrix on its own, "
        "or select one in pandas and pass it to ConfusionMatrix."
    )


def _read_block(block: _Block, source: Source, options: Options) -> LabelledTable:
    """Turn the block's text into numbers. What is no number stays text, for the core to judge."""
    body = [row[block.has_index :] for row in block.body]
    width = len(block.header) or max(map(len, body))
    if long := [row for row in block.body if len(row) - block.has_index > width]:
        raise ValueError(
            f"The row that starts with {long[0][0]!r} has more cells than the header has names. "
            "Name every column, and put quotes around any name that holds the delimiter."
        )
    texts = {"": None} | dict.fromkeys(cell for row in body for cell in row)
    blank = np.nan if options.blank is None else options.blank
    values: dict[str, float | str] = {t: blank if NO_NUMBER.fullmatch(t) else t for t in texts}
    values |= AmountReader(options.decimal, source.decimal).parse(texts)
    cells = [[*map(values.get, row), *[blank] * (width - len(row))] for row in body]
    kind = object if any(isinstance(value, str) for value in values.values()) else float
    index = [row[0] for row in block.body] if block.has_index else []
    titles = block.corner, block.top
    return LabelledTable(np.array(cells, kind), index, block.header, *titles, from_text=True)


def _add_titles(table: LabelledTable, above: Grid) -> LabelledTable:
    """Take the row above a matrix as the titles of its sides, if that is all that it holds."""
    table = replace(table, notes=tuple(" ".join(row) for row in above))
    titles = list(dict.fromkeys(cell for row in above[-1:] for cell in row if cell))
    if not titles or table.top or not table.header:
        return table
    if find_axis(line := " ".join(titles)):
        return replace(table, top=line)
    if "\\" in line and not table.corner:
        return replace(table, corner=line)
    if len(titles) == 2 and all(map(find_axis, titles)):
        return replace(table, corner=table.corner or titles[0], top=titles[1])
    return table
