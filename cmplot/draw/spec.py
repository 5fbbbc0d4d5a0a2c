"""Frozen records of what a figure shows. They know nothing of fonts, sizes or artists.

Every string here is ready to print: translated, and with its numbers spelled.
"""

from collections.abc import Callable, Mapping
from dataclasses import dataclass, field, replace
from typing import TYPE_CHECKING, Literal, NamedTuple

import numpy as np

from cmplot.draw.contrast import RGB
from cmplot.draw.table_spec import Strip, Table
from cmplot.draw.values import Cell, Values, Window
from cmplot.formatting.numerals import NumberFormatter

if TYPE_CHECKING:
    from matplotlib.colors import Colormap


class Group(NamedTuple):
    """A named run of classes."""

    name: str
    start: int
    stop: int


@dataclass(frozen=True, eq=False)
class AxisSpec:
    """The rows or the columns."""

    names: tuple[str, ...] = ()
    label: str = ""
    label_asked: bool = False  # so it replaces a label that the user's Axes already has
    groups: tuple[Group, ...] = ()
    pinned: tuple[int, ...] = ()  # classes that stay named when the others cannot
    positions_note: str = ""  # for when the ticks are positions
    groups_note: str = ""  # for when the ticks are groups


@dataclass(frozen=True, eq=False)
class CellFormat:
    """One way to print the cells. A matrix offers several, from the fullest to the leanest."""

    lines: tuple[tuple[Values, NumberFormatter], ...]
    zeros: bool = True
    blank: tuple[Cell, ...] = ()
    captions: Mapping[Cell, tuple[str, str]] = field(default_factory=dict)  # above and below
    note: str = ""  # says what the numbers are, if that is not plain
    lost: str = ""  # what it leaves out that was asked for
    _spelled: dict[Window, list[list[str]]] = field(default_factory=dict, init=False)

    def format_cells(self, window: Window) -> list[list[str]]:
        """Give the text of each cell in `window`."""
        if window not in self._spelled:
            self._spelled.clear()
            self._spelled[window] = self._spell(window)
        return self._spelled[window]

    def _spell(self, window: Window) -> list[list[str]]:
        texts = np.full((len(window.rows), len(window.columns)), "", dtype=object)
        for index, (values, form) in enumerate(self.lines):
            distinct, which = np.unique(values.read(window), return_inverse=True)
            lines = [form(value) for value in distinct.tolist()]
            lines = [f"\n{line}" if index and line else line for line in lines]
            texts += np.array(lines, dtype=object)[which].reshape(texts.shape)
        if self.lines and not self.zeros:
            texts[self.lines[0][0].read(window) == 0] = ""
        for row, column in self.blank:
            if row in window.rows and column in window.columns:
                texts[row - window.rows.start, column - window.columns.start] = ""
        return list(texts.tolist())


@dataclass(frozen=True, eq=False)
class ColorScale:
    """A colormap over the values from 0 to `vmax`, or from `-vmax` if it is `signed`."""

    cmap: "Colormap"
    vmax: float
    largest: float = 0.0  # of the values; if it is over the top, the last tick says so
    label: str = ""
    formatter: NumberFormatter = str
    kind: Literal["linear", "sqrt", "log"] = "linear"
    least: float = 1.0  # where a log scale starts
    whole: bool = False  # the values are whole numbers, and so are the ticks
    signed: bool = False


@dataclass(frozen=True, eq=False)
class Coloring:
    """One scale for every cell, or one for the correct cells and a second for the errors."""

    scales: tuple[ColorScale, ...]
    notes_with_colorbar: tuple[str, ...] = ()
    notes_without_colorbar: tuple[str, ...] = ()


@dataclass(frozen=True, eq=False)
class Matrix:
    """One matrix of a figure. In a grid it has a name, a title and a summary of its own."""

    values: Values  # what the colours show
    formats: tuple[CellFormat, ...]
    describe: Callable[[int, int], str]  # what the cursor says of a row and column
    strips: tuple[Strip, ...] = ()
    grand_total: str = ""
    name: str = ""
    title: str = ""
    summary: tuple[str, ...] = ()


class Highlight(NamedTuple):
    """A cell to mark, and how to put it in a list, given the names of its row and column."""

    row: int
    column: int
    describe: Callable[[str, str], str]


@dataclass(frozen=True, eq=False)
class FigureSpec:
    """Matrices on the same classes and colours, with their tables; or one table alone."""

    rows: AxisSpec = AxisSpec()
    columns: AxisSpec = AxisSpec()
    matrices: tuple[Matrix, ...] = ()
    coloring: Coloring = Coloring(())
    color: RGB = (0.0, 0.0, 0.0)  # of the strips
    title: str = ""
    title_asked: bool = False
    summary: tuple[str, ...] = ()
    notes: tuple[str, ...] = ()
    tables: tuple[Table, ...] = ()
    highlights: tuple[Highlight, ...] = ()
    highlights_header: str = ""  # without one, a table lists them
    numbers_asked: bool = False
    colorbar: bool | None = None  # None: where there is room, or no numbers say the same
    text_threshold: float | None = None
    aspect: float | Literal["auto"] | None = None
    ncols: int | None = None
    outline_diagonal: bool = False
    is_report: bool = False  # a report, headed at the left

    @property
    def is_grid(self) -> bool:
        """Whether each matrix has a title of its own."""
        return len(self.matrices) > 1 or any(matrix.title for matrix in self.matrices)

    def without_notes(self) -> "FigureSpec":
        """Return this spec with no footnotes. A key to abbreviated class names is not one."""
        rows, columns = (
            replace(axis, positions_note="", groups_note="") for axis in (self.rows, self.columns)
        )
        matrices = tuple(
            replace(matrix, formats=tuple(replace(each, note="") for each in matrix.formats))
            for matrix in self.matrices
        )
        return replace(
            self,
            rows=rows,
            columns=columns,
            matrices=matrices,
            coloring=Coloring(self.coloring.scales),
            notes=(),
            tables=tuple(replace(table, notes=(), note_rows=None) for table in self.tables),
        )
