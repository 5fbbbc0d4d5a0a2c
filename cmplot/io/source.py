"""What every file format is reduced to: rows of cells, and batches of items."""

import re
from abc import ABC, abstractmethod
from collections.abc import Callable, Iterable, Iterator, Sequence
from dataclasses import dataclass
from functools import cached_property
from itertools import islice
from operator import itemgetter
from typing import Any, TypeAlias

import numpy as np

from cmplot.io.cells import clean_text
from cmplot.utils.blocks import Array
from cmplot.utils.messages import preview

Row: TypeAlias = Sequence[Any]

HEAD_ROWS = 50  # how far down a header is looked for
_HEAD_CELLS = 200_000
_BATCH_ROWS = 2_000
_RULE = re.compile(r":?[-=+]{2,}:?|:-:?|-:")


class NotATableError(ValueError):
    """Nothing in a source looks like predictions or a matrix."""


@dataclass(frozen=True)
class ItemColumns:
    """Where a table of predictions keeps each thing, as positions in a row.

    Attributes
    ----------
    names
        The header.
    start
        How many rows come before the first item.
    models
        For each model, one column of labels or scores, or one column of probabilities a class.
    amount
        The column of weights or counts.
    """

    names: list[str]
    start: int
    actual: int
    models: list[tuple[int, ...]]
    by: int | None = None
    subject: int | None = None
    amount: int | None = None

    @property
    def used(self) -> list[int]:
        """Every position that has a role."""
        optional = [each for each in (self.by, self.subject, self.amount) if each is not None]
        return [self.actual, *(each for model in self.models for each in model), *optional]


class Batch(ABC):
    """A run of items. Each format reads the columns of one in the way that is fastest for it."""

    progress = 0.0  # the share of the file that has been read, or 0 if that is not known

    @abstractmethod
    def encode(self, column: int) -> tuple[Array, list[Any]]:
        """Return a column as a code for each item, and the cell that each code stands for."""

    @abstractmethod
    def numbers(self, columns: Sequence[int], decimal: str = ".") -> Array | None:
        """Return columns as a 2-D array, or None unless all their cells are plain numbers."""

    def take(self, column: int, items: Array) -> list[Any]:
        """Return the cells of some items in one column."""
        codes, cells = self.encode(column)
        return [cells[code] for code in codes[items]]


class RowBatch(Batch):
    """Items as Python lists."""

    def __init__(self, rows: list[Row], progress: float = 0) -> None:
        self._rows, self.progress = rows, progress

    def encode(self, column: int) -> tuple[Array, list[Any]]:
        cells = list(map(itemgetter(column), self._rows))
        try:
            code_of = {cell: code for code, cell in enumerate(dict.fromkeys(cells))}
        except TypeError:  # a list or an object in JSON
            raise nested_cell(next(cell for cell in cells if cell.__hash__ is None)) from None
        return np.fromiter(map(code_of.__getitem__, cells), np.intp, len(cells)), list(code_of)

    def numbers(self, columns: Sequence[int], decimal: str = ".") -> Array | None:
        if decimal != ".":
            return None
        try:
            return np.array([[float(row[column]) for row in self._rows] for column in columns]).T
        except (TypeError, ValueError, OverflowError):
            return None


class Source:
    """A table in a file, whose rows can be read any number of times.

    Attributes
    ----------
    typed
        The format tells text from numbers, so its labels go to the core as they are.
    decimal
        The decimal mark that goes with the format, if one does.
    delimiter
        What separates the cells, if the format is delimited text.
    first_row_number
        What messages call the first row: 0 for a header that is not a row in the file.
    matrix
        The array or the saved `ConfusionMatrix`, if the format holds one as such.
    rows_question
        The error to raise if the format leaves open which side of a matrix is actual.
    """

    typed = False
    decimal: str | None = "."
    delimiter = ""
    first_row_number = 1
    matrix: Any = None
    rows_question = ""

    def __init__(self, rows: Callable[[], Iterable[Row]], **attributes: Any) -> None:
        self.rows = rows  # blank rows are included, so that messages can number the others
        vars(self).update(attributes)

    @cached_property
    def head(self) -> list[list[str]]:
        """The first rows, as text."""
        head, n_cells = list[list[str]](), 0
        for row in islice(self.rows(), HEAD_ROWS):
            head.append(list(map(clean_text, row[:_HEAD_CELLS])))
            n_cells += len(row)
            if n_cells > _HEAD_CELLS:
                break
        return head

    def batches(self, columns: ItemColumns) -> Iterator[Batch]:
        """Yield the items below the header, a bounded number at a time."""
        return self._batch_rows(islice(self.rows(), columns.start, None), columns)

    def numbered_items(self, columns: ItemColumns) -> Iterator[tuple[int, Row]]:
        """Read the items again, with their row numbers. This is slow, and meant for messages."""
        rows = islice(enumerate(self.rows(), self.first_row_number), columns.start, None)
        return ((number, row) for number, row in rows if _is_item(row, len(columns.names)))

    def locate(self, columns: ItemColumns, column: int, is_invalid: Callable[[str], bool]) -> str:
        """Return the start of a message, saying where the first invalid cell of a column is."""
        name = columns.names[column]
        for number, row in self.numbered_items(columns):
            text = clean_text(row[column])
            if text != name and is_invalid(text):
                return f"Row {number:,} has {repr(text[:60]) if text else 'nothing'} under {name!r}"
        return f"A row has an invalid value under {name!r}"

    def _batch_rows(
        self, rows: Iterator[Row], columns: ItemColumns, progress: float = 0
    ) -> Iterator[Batch]:
        width, get_actual = len(columns.names), itemgetter(columns.actual)
        while batch := list(islice(rows, _BATCH_ROWS)):
            if set(map(len, batch)) != {width} or not all(map(get_actual, batch)):
                batch = [row for row in batch if _is_item(row, width)]
                self._check_widths(batch, columns)
            if batch:
                yield RowBatch(batch, progress)

    def _check_widths(self, rows: list[Row], columns: ItemColumns) -> None:
        """Raise ValueError for a row with too few or too many cells, not counting empty ends."""
        width = len(columns.names)
        needed = 1 + max(i for i, name in enumerate(columns.names) if name)

        def is_ragged(row: Row) -> bool:
            return len(row) < needed or any(map(clean_text, row[width:]))

        if any(is_ragged(row) for row in rows if len(row) != width):
            number, row = next(item for item in self.numbered_items(columns) if is_ragged(item[1]))
            raise ValueError(
                f"Row {number:,} has {len(row)} cell{'s' * (len(row) != 1)} ({preview(row)}), but "
                f"the header has {needed}. Complete or remove the row, and put quotes around any "
                "text that holds the delimiter."
            )


def is_filler(row: Row) -> bool:
    """Return True for a row that holds no data: blank, a comment, a code fence or a box's edge."""
    if len(row) == 1 and clean_text(row[0]).startswith(("#", "```", "+-")):
        return True
    return not any(map(clean_text, row))


def is_comment(row: Row) -> bool:
    """Return True if a row starts with "#" and a space. Labels such as "#1" have no space."""
    return len(row) > 0 and f"{row[0]} ".startswith("# ")


def is_rule(row: list[str]) -> bool:
    """Return True for a line of dashes, such as the one under the header of a Markdown table."""
    return any(row) and all(_RULE.fullmatch(cell) for cell in row if cell)


def _is_item(row: Row, width: int) -> bool:
    # A comment as wide as the header could be an item, so `predictions` examines those.
    return not (is_filler(row) or (len(row) != width and is_comment(row)))


def nested_cell(example: object) -> ValueError:
    """Return the error for a cell that holds several values."""
    return ValueError(
        f"A column holds {str(example)[:60]}, which is a list and not one label. Save each item's "
        "class, or one column of probabilities for each class."
    )
