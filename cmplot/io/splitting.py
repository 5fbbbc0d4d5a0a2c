"""Split lines of text into cells."""

import csv
from collections.abc import Iterable, Iterator
from itertools import chain

from cmplot.io.source import Row


def split_even(lines: list[str], delimiter: str, width: int) -> list[Row]:
    """Split lines at speed if each is a row of so many cells, and otherwise none."""
    lines = _trim(lines, delimiter)
    block = "".join(lines)
    rows: list[Row]
    if '"' not in block and f"{delimiter} " not in block:  # this takes half the csv module's time
        rows = [line.split(delimiter) for line in lines]
    else:
        try:
            rows = list(_parse(lines, delimiter))
        except csv.Error:
            return []
    return rows if list(map(len, rows)) == [width] * len(lines) else []


def split_uneven(
    lines: list[str], rest: Iterator[str], delimiter: str, width: int
) -> Iterator[Row]:
    """Split lines into cells, by the quoting rules of CSV unless those would swallow rows.

    `width` is that of the row before. A last cell that spans lines may reach on into `rest`.
    """
    taken: list[str] = []
    own = iter(_trim(lines, delimiter))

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


def _parse(lines: Iterable[str], delimiter: str) -> Iterator[Row]:
    # Unless strict, a quote that is never closed would swallow the rows below it.
    return csv.reader(lines, delimiter=delimiter, skipinitialspace=True, strict=True)


def _trim(lines: list[str], delimiter: str) -> list[str]:
    return list(map(str.strip, lines)) if delimiter == " " else lines
