"""A square table of values that is read a window at a time, so that a large one is never copied."""

from collections.abc import Iterator
from dataclasses import dataclass
from functools import cached_property
from typing import Any, NamedTuple

import numpy as np
from numpy.typing import NDArray

from cmplot.draw.colour import Floats

Indices = NDArray[np.intp]
_BAND = 1 << 19  # cells read at once


class Extent(NamedTuple):
    """The sizes of a field's values."""

    diagonal: float  # the largest on the diagonal
    errors: float  # the largest off it
    least: float  # the smallest that is not 0

    @property
    def largest(self) -> float:
        return max(self.diagonal, self.errors)


@dataclass(frozen=True, eq=False)
class Field:
    """``table`` over ``divisor``, with rows and columns shown in ``order``. Undefined is NaN."""

    table: NDArray[Any]
    divisor: NDArray[Any] | None = None  # broadcasts against the table
    order: Indices | None = None
    blank: int | None = None  # the shown position of a diagonal cell that is left empty

    @property
    def size(self) -> int:
        return len(self.table)

    def window(self, rows: range, columns: range) -> Floats:
        """A fresh array of the values shown in ``rows`` and ``columns``."""
        down: slice | Indices = slice(rows.start, rows.stop)
        across: slice | Indices = slice(columns.start, columns.stop)
        if self.order is not None:
            down, across = self.order[down], self.order[across]
        values = self.table[down][:, across].astype(float)
        if self.divisor is not None:
            divisor = self.divisor[down] if self.divisor.shape[0] > 1 else self.divisor
            divisor = divisor[:, across] if divisor.shape[1] > 1 else divisor
            values /= np.where(divisor > 0, divisor, np.nan)
        if self.blank is not None and self.blank in rows and self.blank in columns:
            values[self.blank - rows.start, self.blank - columns.start] = np.nan
        return values

    def _bands(self, rows: range, columns: range) -> Iterator[tuple[range, Floats, Floats]]:
        """Bands of rows: their positions, their values with 0 on the diagonal, and the diagonal."""
        height = max(1, _BAND // self.size)
        for start in range(0, len(rows), height):
            band = rows[start : start + height]
            values = self.window(band, columns)
            both = np.arange(max(band.start, columns.start), min(band.stop, columns.stop))
            cells = both - band.start, both - columns.start
            diagonal = np.zeros(len(band))
            diagonal[cells[0]] = values[cells]
            values[cells] = 0
            yield band, values, diagonal

    @cached_property
    def extent(self) -> Extent:
        on, off, least = 0.0, 0.0, np.inf
        everything = range(self.size)
        for _, values, diagonal in self._bands(everything, everything):
            errors, correct = (np.abs(part[part != 0]) for part in (values, diagonal))
            on, off = np.fmax.reduce(correct, initial=on), np.fmax.reduce(errors, initial=off)
            least = np.fmin.reduce(np.concatenate([correct, errors]), initial=least)
        return Extent(float(on), float(off), float(least))

    def pooled(self, rows: range, columns: range, dots: Indices) -> tuple[Floats, Floats]:
        """The value of largest size in each dot, for the errors and for the diagonal.

        ``dots`` gives the dot of each position, counting up. The diagonal is pooled into those
        dots and the errors into blocks of two by two, so that where they meet both still show.
        """
        blocks = dots // 2
        errors = np.zeros((blocks[-1] + 1, blocks[-1] + 1))
        correct = np.zeros(dots[-1] + 1)
        for band, values, diagonal in self._bands(rows, columns):
            down, across = np.nonzero(np.abs(values) > 0)
            cells = blocks[down + band.start] * len(errors) + blocks[across + columns.start]
            _keep_largest(errors.reshape(-1), cells, values[down, across])
            _keep_largest(correct, dots[band.start : band.stop], np.nan_to_num(diagonal))
        return errors, correct


def _keep_largest(pool: Floats, places: Indices, values: Floats) -> None:
    sizes = np.abs(pool)
    np.maximum.at(sizes, places, np.abs(values))
    largest = np.abs(values) == sizes[places]
    pool[places[largest]] = values[largest]
