"""A table in a file, as rows of cells, whatever the format."""

from collections.abc import Callable, Iterable, Iterator, Sequence
from contextlib import contextmanager
from dataclasses import dataclass
from functools import cached_property
from itertools import chain, islice
from typing import Any, TypeAlias

from cmplot.io.cells import to_text

Row: TypeAlias = Sequence[Any]
# A list of rows, a Counter of rows or a data frame; and the share of the file read so far, or 0 if
# that is not known.
Batch: TypeAlias = tuple[Any, float]
# Gives the positions of the columns whose text is to be read as numbers, as programs write them.
# Gives None while a column has numbers of another kind, such as those with a decimal comma.
FindNumeric: TypeAlias = Callable[[], set[int] | None]

HEAD_ROWS = 50  # how far down a header is looked for
_HEAD_CELLS = 200_000
_BATCH_ROWS = 500


class NotATableError(ValueError):
    """Nothing in a source looks like predictions or a matrix."""


@contextmanager
def reading_as(kind: str) -> Iterator[None]:
    """Turn whatever a library raises on a damaged file into one error that says what to do."""
    try:
        yield
    except Exception as error:
        raise ValueError(
            f"It cannot be read as {kind} ({error}). Save it again, or correct its extension."
        ) from error


@dataclass(frozen=True)
class Columns:
    """Where a table of predictions keeps what.

    Attributes
    ----------
    names
        The header.
    start
        How many rows come before the first item.
    roles
        The position of "actual" and "predicted", and of any of "after" (a second model's
        predictions), "by" and "amount" (weights or counts).
    """

    names: list[str]
    start: int
    roles: dict[str, int]

    def get_name(self, role: str) -> str:
        """Give the name of the column that has a role."""
        return self.names[self.roles[role]]


@dataclass
class Source:
    """Rows that can be read any number of times.

    Attributes
    ----------
    read_batches
        Yields lists of all the rows, blank ones too, so that messages can number them.
    read_frames
        Yields the items as frames, if the format keeps columns. A frame's columns are named by
        their positions in the rows.
    read_in_bulk
        Like `read_batches`, but it may yield items as frames too, or as Counters of rows whose
        unused cells are empty.
    ready
        The matrix, if the format holds one that needs no finding.
    typed
        The format tells text from numbers, so "1" is not 1.
    delimiter
        What parts the cells, if the format is delimited text.
    decimal
        The decimal mark that goes with the format, if one does.
    first_number
        What messages call the first row: 0 for a header that is no row in the file.
    doubt
        Why the format leaves open what a matrix's rows are, if it does.
    """

    read_batches: Callable[[], Iterable[Batch]]
    read_frames: Callable[[Columns], Iterator[Batch]] | None = None
    read_in_bulk: Callable[[Columns, FindNumeric], Iterable[Batch]] | None = None
    ready: Any = None
    typed: bool = False
    delimiter: str = ""
    decimal: str | None = "."
    first_number: int = 1
    doubt: str = ""

    @cached_property
    def head(self) -> list[list[str]]:
        """The first rows, as text."""
        head, cells = list[list[str]](), 0
        for row in islice(self.read_rows(), HEAD_ROWS):
            head.append(list(map(to_text, row[:_HEAD_CELLS])))
            if (cells := cells + len(row)) > _HEAD_CELLS:
                break
        return head

    def read_rows(self) -> Iterator[Row]:
        """Yield the rows one by one."""
        return chain.from_iterable(rows for rows, _ in self.read_batches())

    def read_items(self, columns: Columns, find_numeric: FindNumeric) -> Iterator[Batch]:
        """Yield what lies below the header, a bounded number of rows at a time."""
        if self.read_frames:
            yield from self.read_frames(columns)
            return
        above = columns.start
        in_bulk = self.read_in_bulk
        for rows, share in in_bulk(columns, find_numeric) if in_bulk else self.read_batches():
            yield rows[above:] if above else rows, share
            above = max(above - len(rows), 0)


def batch_rows(rows: Iterable[Row]) -> Iterator[Batch]:
    """Cut rows into batches."""
    rest = iter(rows)
    while batch := list(islice(rest, _BATCH_ROWS)):
        yield batch, 0


def is_filler(row: Row) -> bool:
    """Tell a row that holds no item: a blank one, a comment, a code fence or a box's edge."""
    if len(row) == 1 and to_text(row[0]).startswith(("#", "```", "+-")):
        return True
    return not any(map(to_text, row))
