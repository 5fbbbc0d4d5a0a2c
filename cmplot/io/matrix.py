"""Cut a ready matrix out of a file's rows: its numbers, its names and the titles around it.

This only finds where things are. `cmplot.core.crosstab` decides what they mean, by the same rules
as for a data frame.
"""

import re
from collections import Counter
from dataclasses import dataclass, replace
from functools import cache
from itertools import islice
from typing import TypeAlias

import numpy as np

from cmplot.core.crosstab.items import is_item_column
from cmplot.core.crosstab.labelled import LabelledTable
from cmplot.core.crosstab.margins import is_margin_name
from cmplot.core.crosstab.names import (
    find_axis,
    is_numbering,
    is_total,
    match_key,
    name_key,
    parse_label,
)
from cmplot.core.crosstab.orientation import AXIS_WORD, strip_affixes
from cmplot.core.labels import MAX_CLASSES
from cmplot.io.cells import MISSING_NUMBER, NumberParser, clean_text, is_numeral
from cmplot.io.options import ReadOptions
from cmplot.io.source import HEAD_ROWS, Source, is_comment, is_rule

Grid: TypeAlias = list[list[str]]

_SPARE_ROWS = 1000  # a table this much longer than twice its width is not a matrix
_TITLE_GAP = 2  # rows from the titles of the two sides down to the header
_FEW_ROWS = 3  # counts in a line this short often increase by chance

# After a quote or a delimiter, an array is one cell of a table, not the table itself.
_ARRAY_START = re.compile(r"""(?<![,;\t|"'])\[\s*\[(?=\s*[-+.\dn])""")
_ARRAY_END = re.compile(r"\][\s,]*\]")
_MAX_NOTES = 3  # lines above an array that may say what its rows are
_WEKA_HEADER = "<-- classified as"
_WEKA_ROW = re.compile(r"([\d. ]+)\| +[a-z]+ = (.*)")
_ORFEO_LABELS = re.compile(r"#.*\((rows|columns)\): ?(.*)")
_OUTCOMES = ("tn", "fp", "fn", "tp")


@dataclass(frozen=True)
class _Block:
    """A matrix as text, and the rows above it. With `has_index`, each row starts with its name."""

    above: Grid
    body: Grid
    has_index: bool
    header: list[str]
    corner: str = ""
    top: str = ""


def find_matrix(source: Source, options: ReadOptions, header: int | None) -> LabelledTable | None:
    """Return the matrix in a source, or None if it has no block of that shape.

    `header` is the position of a row that could head a list of predictions. It may instead hold a
    matrix's titles, or a class such as "true". Only names on both sides can then show a matrix.
    """
    rows, side_title = _read_grid(source)
    is_spaced = source.delimiter == " "
    if header is None:
        is_stated = bool(options.rows) and options.abstain is None
        block = _find_by_names(rows, range(HEAD_ROWS), is_spaced) or _find_by_shape(rows, is_stated)
    else:
        has_only_titles = sum(map(bool, source.head[header])) == 2
        candidates = range(header, header + 1 + _TITLE_GAP * has_only_titles)
        block = _find_by_names(rows, candidates, is_spaced)
    if block is None:
        return None
    block = _add_titles(replace(block, corner=block.corner or side_title))
    return _to_table(block, NumberParser(options.decimal, source.decimal), options.blank)


def _read_grid(source: Source) -> tuple[Grid, str]:
    """Return the rows as clean text, and any title to their left. A long list gives no rows."""
    limit = 2 * min(max(map(len, source.head), default=0), MAX_CLASSES) + _SPARE_ROWS
    raw = list(islice(source.rows(), limit))
    if len(raw) == limit:
        return [], ""
    clean = cache(clean_text)
    rows = [[clean(c) if isinstance(c, str) else clean_text(c) for c in row] for row in raw]
    rows = [[] if is_rule(row) else row for row in rows]
    filled = [row for row in rows if any(row)]
    rows, side_title = _trim(_expand_outcomes(filled) or _expand_orfeo(filled) or rows)
    return list(map(_join_name, rows)) if source.delimiter == " " else rows, side_title


def _trim(rows: Grid) -> tuple[Grid, str]:
    """Drop empty columns and empty row ends, and put the names first. Also return a side title."""
    table = [row for row in rows if len(row) - row.count("") > 1]
    used = sorted({j for row in table for j, cell in enumerate(row) if cell})
    leftmost, side_title = {row[used[0]] for row in table} - {""}, ""
    if len(leftmost) == 1 and min(len(used), len(table)) > 2 and find_axis(min(leftmost)):
        used, side_title = used[1:], leftmost.pop()
    if len(table) > 1 and _has_names_on_the_right(table, used[-1]):
        used = [used[-1], *used[:-1]]
    trimmed = []
    for row in rows:
        cells = [row[j] if j < len(row) else "" for j in used]
        cells = cells if any(cells) else [" ".join(row).strip()]  # a title in a dropped column
        while cells and not cells[-1]:
            cells.pop()
        trimmed.append(cells)
    return trimmed, side_title


def _has_names_on_the_right(table: Grid, last: int) -> bool:
    """Return True if the last column has a different name in each row, some also in the header."""
    names = {row[last] for row in table[1:] if len(row) > last}
    are_names = len(names) == len(table) - 1 and not any(map(is_numeral, names))
    return are_names and not names.isdisjoint(table[0][:last])


def _join_name(row: list[str]) -> list[str]:
    """Rejoin a row's name that was split at its spaces."""
    n_words = next((j for j, cell in enumerate(row) if is_numeral(cell)), 0)
    is_name = n_words > 1 and not any(map(MISSING_NUMBER.fullmatch, row[1:n_words]))
    if is_name and row[n_words - 1] not in ":=":  # "Accuracy : 0.82" is a note
        return [" ".join(row[:n_words]), *row[n_words:]]
    return row


def _has_numbers(row: list[str]) -> bool:
    """Return True if a row has a number after its first cell, which may be its name."""
    return any(map(is_numeral, islice(row, 1, None)))


def _is_number_or_missing(cell: str) -> bool:
    return is_numeral(cell) or bool(MISSING_NUMBER.fullmatch(cell))


def _find_by_names(rows: Grid, candidates: range, is_spaced: bool) -> _Block | None:
    """Find the header with the most names that occur again down the first column."""
    numeric = [i for i, row in enumerate(rows) if _has_numbers(row)]
    best, most = None, 0
    for i, row in zip(candidates, rows[candidates.start :], strict=False):
        below = [rows[each] for each in numeric if each > i]
        if not row or not below:
            continue
        corner, header = _split_corner(row, below, is_spaced)
        is_table = len(header) > 1 or len(numeric) == 1
        if is_table and not is_numeral(corner):
            n_shared = _count_shared_names([each[0] for each in below], header)
            if n_shared > most:
                best, most = _Block(rows[:i], rows[i + 1 :], True, header, corner), n_shared
        if most >= len(below):
            break  # a later row has fewer rows below it
    if best is None:
        return None
    first = best.body[0]
    if first and first[0] and first[0] not in best.header and not _has_numbers(first):
        # A printed crosstab has the columns' title in the corner, and the rows' title beneath it.
        best = replace(best, corner=" ".join(first), top=best.corner)
    return replace(best, body=_take_body(best.body, len(best.header) + 1, True, best.header))


def _count_shared_names(index: list[str], header: list[str]) -> int:
    """Count the names that head both a row and a column. Return 0 if they seem a coincidence."""
    names = strip_affixes(LabelledTable(np.empty(0), index, header))
    # By repr, since a header of False and True does not match ids 0 and 1.
    down, across = ({repr(match_key(n)) for n in side} for side in (names.index, names.header))
    n_shared = len(down & across)
    are_most_shared = 2 * n_shared >= min(len(down), len(across))
    rows_repeat = 3 * len(down) <= len(index)  # as the labels of items do
    if rows_repeat or not are_most_shared:
        return 0
    down.add("True")  # this is a class, although it is also a name for the actual column
    heads_items = any(repr(match_key(name)) not in down and find_axis(name) for name in header)
    return 0 if heads_items else n_shared


def _split_corner(row: list[str], body: Grid, is_spaced: bool) -> tuple[str, list[str]]:
    """Split a header into its corner and its names. R and printed frames omit the corner."""
    widths = [len(each) for each in body[:2]]
    index = [each[0] for each in body[: max(widths) - 1]]
    if is_spaced and (line := " ".join(row)).endswith(" ".join(index)):
        return line.removesuffix(" ".join(index)).strip(), index
    is_title = not row[0] or (find_axis(row[0]) and row[0] not in index)
    if not is_title and len(row) < min(widths):
        return "", row
    n_words = 1 + max(len(row) - max(widths), 0) if is_spaced else 1
    return " ".join(row[:n_words]), row[n_words:]


def _take_body(rows: Grid, width: int, has_index: bool, header: list[str]) -> Grid:
    """Return the rows of numbers, up to any notes. Raise ValueError if another matrix follows."""
    body: Grid = []
    names, is_adjacent, has_ended = set(header), True, False
    for row in rows:
        fits = len(row) == width and all(map(_is_number_or_missing, set(row[has_index:])))
        is_class = bool(row) and row[0] in names
        if is_comment(row) and not is_class:
            continue
        if not (_has_numbers(row) or is_class or (fits and row[0].lower() == "nan")):
            is_adjacent = not body
        elif has_ended:
            if fits and (is_class or not has_index or row[0] in (each[0] for each in body)):
                raise _several_tables()
        elif fits or is_class or (is_adjacent and (has_index or is_numeral(row[0]))):
            body.append(row)  # even if it does not fit, so that its invalid cell is reported
            is_adjacent = True
        else:
            has_ended = True
    return body


def _find_by_shape(rows: Grid, is_stated: bool) -> _Block | None:
    """Find a block of numbers with names on one side at most, or with different names on each."""
    numeric = (
        i for i, row in enumerate(rows) if sum(map(is_numeral, row)) > 1 or set(row) == {"nan"}
    )
    if (start := next((i for i in numeric if not is_comment(rows[i])), None)) is None:
        return None
    # A row of units may stand between a header and its numbers.
    above = [row for row in rows[:start] if any(re.search(r"\w", cell) for cell in row)]
    width, first = len(rows[start]), rows[start][0]
    has_name = not is_numeral(first) and first != "nan"
    has_totals = any(len(row) == width and is_total(row[0]) for row in rows[start:])
    if not (body := _take_body(rows[start:], width, has_name or has_totals, [])):
        return None

    header = list[str]()
    has_header_above = bool(above) and _is_header(above[-1], width)
    has_corner = has_name and not has_header_above and _starts_with_ids(body)
    has_spare_row = len(body) >= width + (not has_name)  # the block is square without it
    if has_corner or (has_spare_row and _are_class_numbers(body[0][has_name:])):
        header, *body = body
    elif has_header_above:
        *above, header = above
        # np.savetxt writes its header as a comment.
        header = header[1:] if header[0] == "#" else [header[0].removeprefix("# "), *header[1:]]
    if len(body) < 2:
        return None
    for row in above:  # the upper level of a MultiIndex repeats its names
        if sum(uses > 1 for name, uses in Counter(row).items() if name) > 1 and len(row) >= width:
            raise _several_tables()

    has_index = has_corner or _has_index(header, body, is_stated)
    # Probabilities under a header such as "0,1,2,y_true" look like one block of numbers.
    if not has_index and (len(body) > 2 * width or any(map(is_item_column, body[0]))):
        return None
    corner, header = _split_corner(header, body, False) if has_index and header else ("", header)
    return _Block(above, body, has_index, header, corner)


def _has_index(header: list[str], body: Grid, is_stated: bool) -> bool:
    """Return True if the first column holds the names of the rows rather than counts."""
    first, n_spare_columns = [row[0] for row in body], len(body[0]) - len(body)
    if 2 * sum(map(_is_number_or_missing, first)) <= len(first) or is_total(first[-1]):
        return True
    if not header:
        return n_spare_columns == 1 and _are_class_numbers(first)
    if not header[0] or "\\" in header[0] or len(AXIS_WORD.findall(header[0])) > 1:
        return True
    if any(map(is_margin_name, header)):
        return False
    if len(first) > _FEW_ROWS and _are_increasing(first):
        return True
    # If the table is square, or has one more row, the header names all of its columns.
    may_be_index = is_stated and n_spare_columns not in (0, -1)
    return may_be_index or (n_spare_columns == 1 and _are_class_numbers(first))


def _starts_with_ids(body: Grid) -> bool:
    """Return True if the first row is a corner and column ids, not a name and its counts."""
    corner, *cells = body[0]
    if not corner:
        return True
    is_numbered_name = _is_number_or_missing(corner.split()[-1])  # such as "class 0"
    if len(body) < _FEW_ROWS or is_numbered_name or not _are_increasing(cells):
        return False
    if len(body) == len(cells) == _FEW_ROWS and cells[0] not in ("-1", "0", "1"):
        raise ValueError(
            f"The row {corner!r} may hold counts, or the ids of the columns. If counts, name the "
            "columns in a row above it; if ids, leave its first cell empty."
        )
    return True


def _are_increasing(cells: list[str]) -> bool:
    """Return True if the cells are strictly increasing integers, as a crosstab's ids are."""
    ids = [parse_label(cell) for cell in cells if not is_total(cell)]
    return all(isinstance(each, int) for each in ids) and ids == sorted(set(ids))


def _are_class_numbers(cells: list[str]) -> bool:
    return cells == ["-1", "1"] or is_numbering([cell for cell in cells if not is_total(cell)])


def _is_header(row: list[str], width: int) -> bool:
    is_title = "confusion" in row[0].casefold()
    slack = 0 if is_comment(row) and row[0] != "#" else 1  # for a corner, or a column of names
    return len(row) > 1 and abs(len(row) - width) <= slack and all(row[1:]) and not is_title


def _several_tables() -> ValueError:
    return ValueError(
        "It holds several tables, side by side or one below another. Save each matrix on its own, "
        "or select one in pandas and pass it to ConfusionMatrix."
    )


def _add_titles(block: _Block) -> _Block:
    """Use the row above the header as the titles of the sides, if that is all it holds."""
    last = next(filter(None, reversed(block.above)), [])
    titles = list(dict.fromkeys(filter(None, last)))
    if block.top or not block.header:
        return block
    if find_axis(line := " ".join(titles)):
        return replace(block, top=line)
    if "\\" in line and not block.corner:
        return replace(block, corner=line)
    if len(titles) == 2 and all(map(find_axis, titles)):
        return replace(block, corner=block.corner or titles[0], top=titles[1])
    return block


def _to_table(block: _Block, parser: NumberParser, blank: float | None) -> LabelledTable:
    """Parse the block's numbers. Other text stays as it is: it may be a column of remarks."""
    body = [row[block.has_index :] for row in block.body]
    width = len(block.header) or max(map(len, body))
    if too_long := [row for row in block.body if len(row) - block.has_index > width]:
        raise ValueError(
            f"The row that starts with {too_long[0][0]!r} has more cells than the header has "
            "names. Name every column, and put quotes around any name that holds the delimiter."
        )
    body = [row + [""] * (width - len(row)) for row in body]
    texts = dict.fromkeys(cell for row in body for cell in row)
    empty = np.nan if blank is None else blank
    values: dict[str, float | str] = {t: empty if MISSING_NUMBER.fullmatch(t) else t for t in texts}
    values |= parser.parse(texts)
    has_text = any(isinstance(value, str) for value in values.values())
    cells = np.array([list(map(values.get, row)) for row in body], object if has_text else None)
    index = [row[0] for row in block.body] if block.has_index else []
    notes = tuple(" ".join(row) for row in block.above if row)
    return LabelledTable(cells, index, block.header, block.corner, block.top, notes, from_text=True)


# Layouts in which particular tools print a matrix, rewritten as ordinary rows.


def is_printed(start: str) -> bool:
    """Return True if the start of a text holds a matrix as numpy, PyTorch or Weka prints it."""
    return _WEKA_HEADER in start or bool(_ARRAY_START.search(start))


def split_printed(text: str) -> Grid:
    """Return the rows of the one printed matrix in a text, which may be a log."""
    starts = list(_ARRAY_START.finditer(text))
    if (n_found := text.count(_WEKA_HEADER) or len(starts)) > 1:
        raise ValueError(f"It holds {n_found} printed matrices. Save the one you want on its own.")
    if _WEKA_HEADER in text:
        lines = text.partition(_WEKA_HEADER)[2].split("\n")
        rows = [[row[2], *row[1].split()] for row in map(_WEKA_ROW.match, lines) if row]
        return [["", *(row[0] for row in rows)], *rows]
    if not (end := _ARRAY_END.search(text, starts[0].end())):
        raise ValueError("Its printed array is cut short: the last bracket is missing.")
    array = text[starts[0].start() : end.end()]
    if "..." in array:
        raise ValueError(
            "Its array was printed with '...' in place of the middle rows and columns, which are "
            "lost. Save it with np.savetxt or np.save."
        )
    rows = [row.replace(",", " ").split() for row in re.findall(r"\[([^\[\]]*)\]", array)]
    if len(set(map(len, rows))) > 1:
        raise ValueError("The rows of its printed array differ in length. Copy it again, whole.")
    notes = text[: starts[0].start()].splitlines()[-_MAX_NOTES:]
    return [*([line] for line in notes), *rows]


def _expand_outcomes(rows: Grid) -> Grid | None:
    """Return the 2 x 2 table for one record of TN, FP, FN and TP, or None for other rows."""
    if len(rows) != 2:
        return None
    record = dict(zip(map(name_key, rows[0]), rows[1], strict=False))
    if not record.keys() >= set(_OUTCOMES):
        return None
    tn, fp, fn, tp = (record[name] for name in _OUTCOMES)
    return [["", "0", "1"], ["0", tn, fp], ["1", fn, tp]]


def _expand_orfeo(rows: Grid) -> Grid | None:
    """Return the table for Orfeo ToolBox's two comments of labels, or None for other rows."""
    comments, body = rows[:2], rows[2:]
    matches = [(_ORFEO_LABELS.fullmatch(row[0]), row) for row in comments]
    labels = {match[1]: [match[2], *row[1:]] for match, row in matches if match}
    if len(labels) < 2:
        return None
    if len(labels["rows"]) != len(body):
        raise ValueError(f"It names {len(labels['rows'])} rows, but has {len(body)}.")
    named = [[name, *row] for name, row in zip(labels["rows"], body, strict=True)]
    return [*([row[0]] for row in comments), ["", *labels["columns"]], *named]
