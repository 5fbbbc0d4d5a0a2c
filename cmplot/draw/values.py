"""The values of a matrix, read one window at a time so that a large matrix is never copied."""

from collections.abc import Iterator
from dataclasses import dataclass
from functools import cached_property
from typing import Any, NamedTuple

import numpy as np
from numpy.typing import NDArray

Floats = NDArray[np.float64]
Indices = NDArray[np.intp]
Cell = tuple[int, int]  # row and column, as displayed
_CELLS_PER_READ = 1 << 19


class Window(NamedTuple):
    """A rectangular block of cells."""

    rows: range
    columns: range


class SparseCells(NamedTuple):
    """Some cells and their values, as parallel arrays."""

    rows: Indices
    columns: Indices
    values: Floats


class Extent(NamedTuple):
    """The range of the absolute values in a matrix."""

    correct: float  # the largest on the diagonal
    errors: float  # the largest off the diagonal
    smallest: float  # the smallest that is not 0; infinity if there is none

    @property
    def largest(self) -> float:
        return max(self.correct, self.errors)


@dataclass(frozen=True, eq=False)
class Values:
    """A lazy view of ``table / divisor`` in display order. Undefined cells read as NaN."""

    table: NDArray[Any]
    diagonal: Indices  # for each displayed row, the column of its correct cell, or -1
    divisor: NDArray[Any] | None = None  # broadcasts against the table
    rows: Indices | None = None  # the rows of the table to display; by default, all
    columns: Indices | None = None
    masked: tuple[Cell, ...] = ()  # cells that read as NaN
    overrides: SparseCells | None = None  # cells that read as these values instead

    @property
    def full_window(self) -> Window:
        """The window that holds every cell."""
        columns = self.table.shape[1] if self.columns is None else len(self.columns)
        return Window(range(len(self.diagonal)), range(columns))

    def read(self, window: Window) -> Floats:
        """Return a copy of the values in `window`."""
        rows, columns = window
        down: slice | Indices = slice(rows.start, rows.stop)
        across: slice | Indices = slice(columns.start, columns.stop)
        down = down if self.rows is None else self.rows[down]
        across = across if self.columns is None else self.columns[across]
        values: Floats = np.ma.filled(self.table[down][:, across].astype(float, order="C"), np.nan)
        if self.divisor is not None:
            divisor = self.divisor[down] if self.divisor.shape[0] > 1 else self.divisor
            divisor = divisor[:, across] if divisor.shape[1] > 1 else divisor
            values /= np.where(divisor > 0, divisor, np.nan)
        if self.overrides is not None:
            y, x = self.overrides.rows - rows.start, self.overrides.columns - columns.start
            inside = (y >= 0) & (y < len(rows)) & (x >= 0) & (x < len(columns))
            values[y[inside], x[inside]] = self.overrides.values[inside]
        for row, column in self.masked:
            if row in rows and column in columns:
                values[row - rows.start, column - columns.start] = np.nan
        return values

    def find_correct(self, window: Window) -> tuple[Indices, Indices]:
        """Return the rows and columns of the correct cells, relative to the window's corner."""
        columns = self.diagonal[window.rows.start : window.rows.stop] - window.columns.start
        rows = np.flatnonzero((columns >= 0) & (columns < len(window.columns)))
        return rows, columns[rows]

    def read_errors(self, window: Window) -> Iterator[SparseCells]:
        """Yield the off-diagonal cells that are neither 0 nor NaN, a band of rows at a time."""
        width = len(window.columns)
        height = max(1, _CELLS_PER_READ // self.table.shape[1])
        for start in range(0, len(window.rows), height):
            band = Window(window.rows[start : start + height], window.columns)
            values = self.read(band)
            values[self.find_correct(band)] = 0
            cells = np.flatnonzero((values > 0) | (values < 0))
            yield SparseCells(cells // width + start, cells % width, values.ravel()[cells])

    def read_correct(self, window: Window) -> SparseCells:
        """Return the correct cells, reading only small blocks along the diagonal."""
        rows, columns = self.find_correct(window)
        values = np.empty(len(rows))
        step = max(1, _CELLS_PER_READ // self.table.shape[1] // 4)
        for start in range(0, len(rows), step):
            down, across = rows[start : start + step], columns[start : start + step]
            top, left = down.min(), across.min()
            block = Window(
                window.rows[top : down.max() + 1], window.columns[left : across.max() + 1]
            )
            values[start : start + step] = self.read(block)[down - top, across - left]
        return SparseCells(rows, columns, values)

    @cached_property
    def extent(self) -> Extent:
        """The range that a colour scale must cover."""
        correct = np.abs(self.read_correct(self.full_window).values)
        correct = correct[correct > 0]
        errors, smallest = 0.0, correct.min(initial=np.inf)
        for band in self.read_errors(self.full_window):
            sizes = np.abs(band.values)
            errors, smallest = sizes.max(initial=errors), sizes.min(initial=smallest)
        return Extent(float(correct.max(initial=0)), float(errors), float(smallest))
