"""The numbers in the cells: the wordings to choose from, and the one artist that draws them."""

from collections.abc import Iterator, Sequence
from dataclasses import dataclass
from functools import cached_property
from typing import NamedTuple

import numpy as np
from matplotlib.artist import Artist, allow_rasterization
from matplotlib.axes import Axes
from matplotlib.backend_bases import RendererBase

from cmplot.core.digits import Form
from cmplot.draw.cells import Cells
from cmplot.draw.colour import BLACK, ENOUGH, MIDDLE, RGB, WHITE, Floats, contrast, luminance
from cmplot.draw.field import Field
from cmplot.draw.render import Run, point_size, write
from cmplot.draw.theme import Theme
from cmplot.draw.typeface import CAP, FLOOR, Typeface, quarter
from cmplot.draw.view import Span, display_spans

_LEADING = 0.55  # between the lines of a cell, in ems
_FILL = 0.82  # of a cell that its text may take, until the text is at its smallest
_CLEARANCE = 1.7  # points left between the texts of neighbouring cells, at the least
# The text of a cell on a light and on a dark colour, and the quieter pair for an empty cell.
_INKS: tuple[RGB, ...] = (BLACK, WHITE, (0.42, 0.42, 0.42), (0.64, 0.64, 0.64))


class Line(NamedTuple):
    """One line of every cell's text."""

    field: Field
    form: Form
    scale: float = 1.0


@dataclass(frozen=True, eq=False)
class Wording:
    """One way to write the cells. A matrix has several, from the fullest to the leanest."""

    lines: tuple[Line, ...]
    face: Typeface
    note: str = ""  # what the reader must be told about these numbers
    lost: str = ""  # which of the numbers that were asked for it leaves out

    @property
    def height(self) -> float:
        return sum(CAP * line.scale + _LEADING for line in self.lines) - _LEADING

    @cached_property
    def width(self) -> float:
        everything = range(self.lines[0].field.size)
        return self.width_in(everything, everything)

    def width_in(self, rows: range, columns: range) -> float:
        return max(
            scale * self.face.widest(map(form, _extremes(field.window(rows, columns))))
            for field, form, scale in self.lines
        )


def _extremes(values: Floats) -> list[float]:
    """The values that may print widest: those at either end, and those next to 0."""
    distinct = np.unique(values)
    zero = int(np.searchsorted(distinct, 0))
    ends = distinct[:20], distinct[max(zero - 5, 0) : zero + 5], distinct[-20:]
    return list(set(np.concatenate(ends).tolist()))


class Numbers(NamedTuple):
    """A choice among wordings, and the size to write it at."""

    level: int
    size: float


def cell_for(width: float, height: float, size: float) -> float:
    """The side of a cell that holds text of so many ems at ``size``, with room to breathe."""
    return max(width, height + 0.3) * size / _FILL


def tightest_cell(width: float, height: float, size: float) -> float:
    return max(width, height + 0.2) * size + _CLEARANCE


def choose(
    sizes: Iterator[tuple[float, float]], cell: float, largest: float, theme: Theme
) -> Numbers | None:
    """The fullest wording that fits a cell, given the width and height of each in ems."""
    floor = min(theme.floor, FLOOR)
    if cell < tightest_cell(0, CAP, floor):
        return None
    insisted = None
    for level, (width, height) in enumerate(sizes):
        if tightest_cell(width, height, theme.floor) <= cell:
            roomy = cell / cell_for(width, height, 1.0)
            return Numbers(level, max(min(largest, quarter(roomy)), theme.floor))
        if theme.fixed and tightest_cell(width, height, floor) <= cell:
            insisted = Numbers(level, theme.floor)
    return insisted


class CellText(Artist):
    """All the text of a matrix's cells. Zoomed in, it fits itself to the cells in view."""

    zorder = 2

    def __init__(
        self, cells: Cells, wordings: Sequence[Wording], theme: Theme, threshold: float | None
    ) -> None:
        super().__init__()
        self.numbers: Numbers | None = None  # for the whole matrix, as the layout chose
        self._cells = cells
        self._wordings = wordings
        self._theme = theme
        self._threshold = threshold

    @allow_rasterization  # type: ignore[untyped-decorator]
    def draw(self, renderer: RendererBase) -> None:
        if self.get_visible():
            renderer.open_group("cell_text", gid=self.get_gid())
            write(renderer, self._theme.face, self.runs(point_size(renderer)))
            renderer.close_group("cell_text")
        self.stale = False

    def runs(self, point: float) -> Iterator[tuple[Run, float, float]]:
        """Each line of each cell in view, placed in display units of ``point`` to the point."""
        assert isinstance(self.axes, Axes)
        rows, columns = display_spans(self.axes, self._cells.field.size)
        numbers = self._fitted(rows, columns, point) if rows.inside and columns.inside else None
        if numbers is None:
            return
        wording, blank = self._wordings[numbers.level], self._cells.field.blank
        inks = self._inks(wording, rows.inside, columns.inside)
        xs, ys = columns.at(columns.inside).tolist(), rows.at(rows.inside).tolist()
        up = wording.height / 2
        for field, form, scale in wording.lines:
            up -= CAP * scale
            size, rise = numbers.size * scale, up * numbers.size * point
            values = field.window(rows.inside, columns.inside)
            distinct, which = np.unique(values, return_inverse=True)
            texts = [form(value) for value in distinct.tolist()]
            for i, y, row, row_inks in zip(rows.inside, ys, which.tolist(), inks, strict=True):
                for j, x, text, ink in zip(columns.inside, xs, row, row_inks, strict=True):
                    if not i == j == blank:
                        yield Run(texts[text], size, _INKS[ink], "center"), x, y + rise
            up -= _LEADING

    def _fitted(self, rows: Span, columns: Span, point: float) -> Numbers | None:
        if not (rows.zoomed or columns.zoomed):
            return self.numbers
        sizes = ((w.width_in(rows.inside, columns.inside), w.height) for w in self._wordings)
        return choose(sizes, min(rows.pitch, columns.pitch) / point, self._theme.size, self._theme)

    def _inks(self, wording: Wording, rows: range, columns: range) -> list[list[int]]:
        values, diagonal = self._cells.field.window(rows, columns), np.equal.outer(rows, columns)
        palette = self._cells.palette
        if self._threshold is not None:
            inks = (palette.depth(values, diagonal) > self._threshold).astype(int)
        else:
            under = palette.colours(values, diagonal)
            inks = (luminance(under) < MIDDLE).astype(int)
            empty = np.nan_to_num(wording.lines[0].field.window(rows, columns)) == 0
            quiet = contrast(np.array(_INKS)[inks + 2], under) >= ENOUGH
            inks += 2 * (empty & quiet)
        return list(inks.tolist())
