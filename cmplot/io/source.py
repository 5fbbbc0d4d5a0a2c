"""A table in a file, as rows of cells, whatever the format."""

import re
from collections.abc import Iterable, Iterator, Sequence
from contextlib import contextmanager
from dataclasses import dataclass
from functools import cached_property
from itertools import islice
from operator import itemgetter
from typing import Any, NamedTuple, TypeAlias

from cmplot.core.messages import preview
from cmplot.io.cells import text_of

Row: TypeAlias = Sequence[Any]

# How far down a header is looked for.
HEAD_ROWS = 50
_RULE = re.compile(r"[-=:+]{3,}")


class NotATableError(ValueError):
    """Nothing in a source looks like predictions or a matrix."""


@contextmanager
def damage(kind: str, own: type[Exception] | tuple[()] = ValueError) -> Iterator[None]:
    """Turn a reading library's own errors, of any type but `own`, into one that says what to do."""
    try:
        yield
    except own:
        raise
    except Exception as error:
        raise ValueError(
            f"It cannot be read as {kind} ({error}). Save it again, or correct its extension."
        ) from error


@dataclass(frozen=True)
class Header:
    """The names of a table's columns, and how many rows come before its data."""

    names: list[str]
    start: int


class Run(NamedTuple):
    """Some rows, cut to the wanted columns."""

    cells: list[tuple[Any, ...]]
    repeats: Sequence[int] | None = None  # how often each occurs, if not once
    done: float = 0.0  # the share of the file read so far, where that is known


class Source:
    """Rows that can be read any number of times.

    Attributes
    ----------
    detail
        What was chosen on the user's behalf, such as a sheet or an encoding.
    decimal
        The decimal mark that goes with the format, if one does.
    first_number
        What messages call the first row: 0 for a header that is no row in the file.
    """

    detail = ""
    decimal: str | None = "."
    first_number = 1

    def rows(self) -> Iterator[Row]:
        """Yield every row, blank ones too, so that messages can number them."""
        raise NotImplementedError

    @cached_property
    def head(self) -> list[list[str]]:
        """The first rows, as text."""
        return [list(map(text_of, row)) for row in islice(self.rows(), HEAD_ROWS)]

    def runs(self, header: Header, columns: Sequence[int]) -> Iterator[Run]:
        """Yield the data a bounded number of rows at a time, in any order."""
        rows = islice(self.rows(), header.start, None)
        while some := list(islice(rows, 1 + 20_000 // len(header.names))):
            yield self._cut(some, None, header, columns)

    def data(self, header: Header) -> Iterator[tuple[int, Row]]:
        """Yield the rows of data with their numbers. Slow: for messages."""
        numbered = islice(enumerate(self.rows(), self.first_number), header.start, None)
        return ((number, row) for number, row in numbered if not is_filler(row))

    def _cut(
        self, rows: list[Row], repeats: Sequence[int] | None, header: Header, columns: Sequence[int]
    ) -> Run:
        pick = itemgetter(*columns)
        if set(map(len, rows)) == {len(header.names)} and not _any_empty(rows, columns[0]):
            return Run(list(map(pick, rows)), repeats)
        kept = [at for at, row in enumerate(rows) if not is_filler(row)]
        least = max(*columns, *(at for at, name in enumerate(header.names) if name)) + 1

        def fits(row: Row) -> bool:
            return len(row) >= least and not any(map(text_of, row[len(header.names) :]))

        if not all(fits(rows[at]) for at in kept):
            number, row = next((number, row) for number, row in self.data(header) if not fits(row))
            raise ValueError(
                f"Row {number:,} has {len(row)} cell{'s' * (len(row) != 1)} ({preview(row)}), but "
                f"the header has {least}. Complete or remove the row, and put quotes around any "
                "text that holds the delimiter."
            )
        return Run([pick(rows[at]) for at in kept], repeats and [repeats[at] for at in kept])


class Grid(Source):
    """Rows that are in memory already."""

    def __init__(self, cells: Iterable[Row], detail: str = "", decimal: str | None = ".") -> None:
        self._cells, self.detail, self.decimal = list(cells), detail, decimal

    def rows(self) -> Iterator[Row]:
        return iter(self._cells)


def _any_empty(rows: list[Row], column: int) -> bool:
    cells = set(map(itemgetter(column), rows))
    return not cells.isdisjoint((None, "", " ", "\t"))


def is_filler(row: Row) -> bool:
    """Tell a row that holds no data: blank, a rule, a code fence or a comment."""
    filled = (text for cell in row if (text := text_of(cell)))
    if (first := next(filled, None)) is None:
        return True
    if len(row) == 1 and first.startswith(("#", "```")):
        return True
    return bool(_RULE.fullmatch(first)) and all(map(_RULE.fullmatch, filled))
