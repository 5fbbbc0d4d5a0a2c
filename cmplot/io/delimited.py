"""Text with a delimiter between its cells, read without pandas, which is slow to import."""

import csv
import math
from collections import Counter
from collections.abc import Iterable, Iterator
from functools import partial
from itertools import chain

from cmplot.io.source import HEAD_ROWS, Batch, Row, Source
from cmplot.io.text import TextFile, read_lines

# Of two that split a file equally well, the earlier is less likely to be part of a cell.
_DELIMITERS = "\t;|, "
_SPACE_HANDICAP = 0.8  # titles and labels hold spaces too
_SAMPLE = 1 << 16  # characters
_REPEAT_SAMPLE = 200  # lines


def open_delimited(file: TextFile, delimiter: str | None, decimal: str | None) -> Source:
    """Give the rows of a text whose cells are parted by this delimiter, or else by a usual one."""
    delimiter = delimiter or _find_delimiter(file)
    # Where decimals take a comma, spreadsheets part the cells with semicolons or tabs.
    usual = None if delimiter in ";\t" else "."
    read = partial(_read_batches, file, delimiter)
    return Source(read, count_repeats=read, delimiter=delimiter, decimal=usual)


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


def _read_batches(file: TextFile, delimiter: str, header: float = math.inf) -> Iterator[Batch]:
    """Yield lists of rows; or, below so many rows of `header`, counts of rows that repeat."""
    width = 0
    with file.open() as (text, share):
        while lines := read_lines(text):
            lines = list(map(str.strip, lines)) if delimiter == " " else lines
            if header <= 0 and (counts := _count_repeats(lines, delimiter, width)):
                yield counts, share()
                continue
            rows = _split_lines(lines, delimiter)
            if list(map(len, rows)) != [width] * len(lines):
                rest = (line for [line] in iter(lambda: read_lines(text, 0), []))
                rows = list(_split_uneven(lines, rest, delimiter, width))
            width = len(rows[-1]) or width
            header -= len(rows)
            yield rows, share()


def _count_repeats(lines: list[str], delimiter: str, width: int) -> Counter[Row]:
    """Count rows by splitting each different line once, if they repeat and are all whole rows."""
    counts = Counter[Row]()
    if len(set(lines[:_REPEAT_SAMPLE])) <= _REPEAT_SAMPLE // 2:
        distinct = Counter(lines)
        rows = _split_lines(list(distinct), delimiter)
        if list(map(len, rows)) == [width] * len(distinct):
            for row, times in zip(rows, distinct.values(), strict=True):
                counts[tuple(row)] += times
    return counts


def _split_lines(lines: list[str], delimiter: str) -> list[Row]:
    """Split lines at speed, on the chance that each is a row."""
    block = "".join(lines)
    if '"' not in block and f"{delimiter} " not in block:  # this takes half the csv module's time
        return [line.split(delimiter) for line in lines]
    try:
        return list(_parse(lines, delimiter))
    except csv.Error:
        return []


def _parse(lines: Iterable[str], delimiter: str) -> Iterator[Row]:
    # Unless strict, a quote that is never closed would swallow the rows below it.
    return csv.reader(lines, delimiter=delimiter, skipinitialspace=True, strict=True)


def _split_uneven(
    lines: list[str], rest: Iterator[str], delimiter: str, width: int
) -> Iterator[Row]:
    """Split lines into cells, by the quoting rules of CSV unless those would swallow rows.

    `width` is that of the row before. A last cell that spans lines may reach on into `rest`.
    """
    taken: list[str] = []
    own = iter(lines)

    def take() -> Iterator[str]:
        while (line := next(chain(own, rest) if taken else own, None)) is not None:
            taken.append(line)
            yield line + "\n"

    reader = _parse(take(), delimiter)
    while True:
        try:
            row, fault = next(reader), None
        except StopIteration:
            return
        except csv.Error as error:
            row, fault = [], error
        is_odd = fault or len(taken) > 1 or len(row) != width
        if is_odd and (plain := _split_unquoted(taken, delimiter, width)):
            yield from plain
        elif fault:
            raise ValueError(
                f"The line {taken[0].strip()[:60]!r} has a quotation mark out of place, or a cell "
                f'too long ({fault}). Quote the whole cell, and write each " in it twice.'
            )
        else:
            width = len(row) or width
            yield row
        taken.clear()


def _split_unquoted(lines: list[str], delimiter: str, width: int) -> list[Row]:
    """Split lines in which a quotation mark is only a character, if each is then a whole row."""
    rows: list[Row] = [line.split(delimiter) for line in lines if line.strip()]
    is_plain = rows and (delimiter == "\t" or '"' in rows[0])
    return rows if is_plain and all(len(row) == width for row in rows) else []
