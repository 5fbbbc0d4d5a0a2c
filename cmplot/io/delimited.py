"""Text with a delimiter between its cells."""

import csv
import io
import math
from collections import Counter
from collections.abc import Iterator
from functools import partial
from typing import Any

from cmplot.io.bulk import count_repeats, parse_frame
from cmplot.io.source import HEAD_ROWS, Batch, Columns, FindNumeric, Source
from cmplot.io.splitting import split_even, split_uneven
from cmplot.io.text import ROW_BLOCK, TextFile, read_block, to_lines

# Of two that split a file equally well, the earlier is less likely to be part of a cell.
_DELIMITERS = "\t;|, "
_SPACE_HANDICAP = 0.8  # titles and labels hold spaces too
_SAMPLE = 1 << 16  # characters
_BULK_BLOCK = 1 << 16  # characters; the arrays made of one fit the processor's cache
_BULK = 1 << 22  # characters taken at once
_RETRY_ROWS = 500_000  # how many are split one by one, after lines could not be taken in bulk
_LARGE_FILE = 20_000_000  # bytes; a smaller one does not repay the time to import pandas


def open_delimited(file: TextFile, delimiter: str | None, decimal: str | None) -> Source:
    """Give the rows of a text whose cells are parted by this delimiter, or else by a usual one."""
    delimiter = delimiter or _find_delimiter(file)
    # Where decimals take a comma, spreadsheets part the cells with semicolons or tabs.
    usual = None if delimiter in ";\t" else "."
    read = partial(_read_batches, file, delimiter)
    return Source(read, read_in_bulk=read, delimiter=delimiter, decimal=usual)


def _find_delimiter(file: TextFile) -> str:
    """Choose the delimiter that splits most of the first lines into equally many cells."""
    lines = [line.strip(" ") for line in file.read(_SAMPLE).split("\n")[:HEAD_ROWS]]
    if file.suffix == ".tsv" and any("\t" in line for line in lines):
        return "\t"

    def find_even_share(delimiter: str) -> float:
        rows = csv.reader(lines, delimiter=delimiter, skipinitialspace=True)
        widths = Counter(len(row) for row in rows if row)
        share = max((n for width, n in widths.items() if width > 1), default=0)
        return share / max(widths.total(), 1) * (_SPACE_HANDICAP if delimiter == " " else 1)

    return max(_DELIMITERS, key=find_even_share)


def _read_batches(
    file: TextFile,
    delimiter: str,
    columns: Columns | None = None,
    find_numeric: FindNumeric = set,
) -> Iterator[Batch]:
    """Yield lists of rows; or, given the `columns` of items, as many as possible in bulk."""
    width, wait = 0, columns.start if columns else math.inf  # rows to split before any bulk
    is_large, lines_repeat = file.path.stat().st_size > _LARGE_FILE, True
    declined = io.StringIO()

    def read(least: int) -> str:
        return read_block(declined, least) or read_block(text, least)

    def take_in_bulk(blocks: list[str], columns: Columns) -> Any:
        nonlocal lines_repeat
        if lines_repeat and (counts := count_repeats(blocks, delimiter, columns)):
            return counts
        if not is_large or (numeric := find_numeric()) is None:
            return None
        frame = parse_frame("".join(blocks), delimiter, columns, numeric)
        lines_repeat = frame is None
        return frame

    with file.open() as (text, share):
        while block := read(ROW_BLOCK):
            if columns and wait <= 0:
                blocks = [block]
                while sum(map(len, blocks)) < _BULK and (block := read(_BULK_BLOCK)):
                    blocks.append(block)
                if (batch := take_in_bulk(blocks, columns)) is None:
                    declined, wait = io.StringIO("".join(blocks) + declined.read()), _RETRY_ROWS
                else:
                    width = len(columns.names)
                    yield batch, share()
                continue
            lines = to_lines(block)
            rest = (line.removesuffix("\n") for line in iter(partial(read, 0), ""))
            rows = split_even(lines, delimiter, width)
            rows = rows or list(split_uneven(lines, rest, delimiter, width))
            width = len(rows[-1]) or width
            wait -= len(rows)
            yield rows, share()
