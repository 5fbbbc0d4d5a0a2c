"""The values of a matrix, read a window at a time so that a large one is never copied."""

from collections.abc import Iterator
from dataclasses import dataclass
from functools import cached_property
from typing import Any, NamedTuple

import numpy as np
from numpy.typing import NDArray

Floats = NDArray[np.float64]
Indices = NDArray[np.intp]
Cell = tuple[int, int]  # row and column, as shown
_BAND = 1 << 19  # cells read at once


class Window(NamedTuple):
    """A block of cells."""

    rows: range
    columns: range


class Extent(NamedTuple):
    """How large the values are, whatever their sign."""

    correct: float  # the largest on the diagonal
    errors: float  # the largest off it
    least: float  # the smallest that is not 0


@dataclass(frozen=True, eq=False)
class Values:
    """The cells of `table` over `divisor`, in the order shown. An undefined cell is NaN."""

    table: NDArray[Any]
    diagonal: Indices  # for each row shown, the column of its correct cell, or -1
    divisor: NDArray[Any] | None = None  # broadcasts against the table
    rows: Indices | None = None  # which of the table's rows are shown; by default, all
    columns: Indices | None = None
    masked: tuple[Cell, ...] = ()  # cells that read as NaN

    @property
    def full_window(self) -> Window:
        """The window that holds every cell."""
        columns = self.table.shape[1] if self.columns is None else len(self.columns)
        return Window(range(len(self.diagonal)), range(columns))

    def read(self, window: Window) -> Floats:
        """Copy the values in `window`."""
        rows, columns = window
        down: slice | Indices = slice(rows.start, rows.stop)
        across: slice | Indices = slice(columns.start, columns.stop)
        down = down if self.rows is None else self.rows[down]
        across = across if self.columns is None else self.columns[across]
        values = self.table[down][:, across].astype(float, order="C")
        if self.divisor is not None:
            divisor = self.divisor[down] if self.divisor.shape[0] > 1 else self.divisor
            divisor = divisor[:, across] if divisor.shape[1] > 1 else divisor
            values /= np.where(divisor > 0, divisor, np.nan)
        for row, column in self.masked:
            if row in rows and column in columns:
                values[row - rows.start, column - columns.start] = np.nan
        return values

    def find_correct(self, window: Window) -> tuple[Indices, Indices]:
        """Give the rows and columns of the correct cells, counted from the window's corner."""
        columns = self.diagonal[window.rows.start : window.rows.stop] - window.columns.start
        rows = np.flatnonzero((columns >= 0) & (columns < len(window.columns)))
        return rows, columns[rows]

    def read_errors(self, window: Window) -> Iterator[tuple[Indices, Indices, Floats]]:
        """Yield the rows, columns and values of the errors that are not 0, a band at a time."""
        width = len(window.columns)
        height = max(1, _BAND // self.table.shape[1])
        for start in range(0, len(window.rows), height):
            band = Window(window.rows[start : start + height], window.columns)
            values = self.read(band)
            values[self.find_correct(band)] = 0
            cells = np.flatnonzero((values > 0) | (values < 0))
            yield cells // width + start, cells % width, values.ravel()[cells]

    def read_correct(self, window: Window) -> tuple[Indices, Indices, Floats]:
        """Give the rows, columns and values of the correct cells."""
        rows, columns = self.find_correct(window)
        values = np.empty(len(rows))
        step = max(1, _BAND // self.table.shape[1] // 4)
        for start in range(0, len(rows), step):
            down, across = rows[start : start + step], columns[start : start + step]
            top, left = down.min(), across.min()
            block = Window(
                window.rows[top : down.max() + 1], window.columns[left : across.max() + 1]
            )
            values[start : start + step] = self.read(block)[down - top, across - left]
        return rows, columns, values

    @cached_property
    def extent(self) -> Extent:
        """The sizes that a colour scale must cover."""
        correct = np.abs(self.read_correct(self.full_window)[2])
        correct = correct[correct > 0]
        errors, least = 0.0, correct.min(initial=np.inf)
        for _, _, values in self.read_errors(self.full_window):
            errors, least = np.abs(values).max(initial=errors), np.abs(values).min(initial=least)
        return Extent(float(correct.max(initial=0)), float(errors), float(least))
