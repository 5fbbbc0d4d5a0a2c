"""Immutable descriptions of what a figure shows, with no fonts, sizes or artists.

`plots` builds a `FigureSpec`, and `draw` lays it out. Every string in it is ready to print: it is
translated, and its numbers are formatted.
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

ScaleKind = Literal["linear", "sqrt", "log"]


class ClassGroup(NamedTuple):
    """A named range of classes."""

    name: str
    start: int
    stop: int


@dataclass(frozen=True, eq=False)
class AxisSpec:
    """The rows or the columns of a matrix."""

    names: tuple[str, ...] = ()
    label: str = ""
    explicit_label: bool = False  # the user passed it, so it replaces one that their Axes has
    groups: tuple[ClassGroup, ...] = ()
    pinned: tuple[int, ...] = ()  # classes that keep their names when the others have no room
    positions_note: str = ""  # the footnote for when the ticks are positions
    groups_note: str = ""  # the footnote for when the ticks are groups


@dataclass(frozen=True, eq=False)
class CellFormat:
    """One way to print the cells. A matrix offers several, and the first that fits is used."""

    lines: tuple[tuple[Values, NumberFormatter], ...]  # the first is the most prominent
    zeros: bool = True  # whether empty cells print 0
    blank: tuple[Cell, ...] = ()
    captions: Mapping[Cell, tuple[str, str]] = field(default_factory=dict)  # above and below
    note: str = ""  # the footnote that says what the numbers are, if that is not obvious
    lost: str = ""  # what it leaves out that the user asked for, for a FitWarning
    # The widest texts that any model could give on the same items. A figure that chooses its own
    # size leaves room for them, so that it has the same size at every epoch.
    samples: tuple[str, ...] = ()
    # It is used only if its text would also fit at this many times the least size.
    min_scale: float = 1.0
    _cache: dict[Window, list[list[str]]] = field(default_factory=dict, init=False)

    def format_cells(self, window: Window) -> list[list[str]]:
        """Return the text of each cell in `window`."""
        if window not in self._cache:
            self._cache.clear()
            self._cache[window] = self._format_cells(window)
        return self._cache[window]

    def _format_cells(self, window: Window) -> list[list[str]]:
        texts = np.full((len(window.rows), len(window.columns)), "", dtype=object)
        for index, (values, formatter) in enumerate(self.lines):
            distinct, which = np.unique(values.read(window), return_inverse=True)
            lines = [formatter(value) for value in distinct.tolist()]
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
    """A mapping from values to colours, which one colour bar explains."""

    cmap: "Colormap"
    vmax: float
    largest: float = 0.0  # the largest value; if it is above vmax, the last tick reads "≥"
    label: str = ""
    formatter: NumberFormatter = str  # for the ticks
    kind: ScaleKind = "linear"
    log_start: float = 1.0  # the smallest value that a log scale tells from 0
    is_integer: bool = False  # the values are whole numbers, so the ticks are too
    signed: bool = False  # it runs from -vmax to vmax, with worse below 0
    min_depth: float = 0.0  # how far into the colormap any value above 0 lies, at least
    error_cmap: "Colormap | None" = None  # a second hue, for the cells off the diagonal
    hue_names: tuple[str, ...] = ()  # of `cmap` and `error_cmap`, for the key

    @property
    def vmin(self) -> float:
        return -self.vmax if self.signed else 0.0


@dataclass(frozen=True, eq=False)
class Coloring:
    """The colour scale of a figure. With a pair for ``vmax``, errors have a second one."""

    scales: tuple[ColorScale, ...]
    notes_with_colorbar: tuple[str, ...] = ()
    notes_without_colorbar: tuple[str, ...] = ()


@dataclass(frozen=True, eq=False)
class Matrix:
    """One matrix of a figure. In a grid it has its own name, title and summary."""

    values: Values  # what the colours show
    formats: tuple[CellFormat, ...]
    describe: Callable[[int, int], str]  # the cursor readout for a row and a column
    strips: tuple[Strip, ...] = ()
    grand_total: str = ""
    name: str = ""
    title: str = ""
    summary: tuple[str, ...] = ()


class Highlight(NamedTuple):
    """A cell to ring, and a function from its row's and column's names to its line in a list."""

    row: int
    column: int
    describe: Callable[[str, str], str]


@dataclass(frozen=True, eq=False)
class FigureSpec:
    """Matrices that share their classes and colours, with any tables; or one table alone."""

    rows: AxisSpec = AxisSpec()
    columns: AxisSpec = AxisSpec()
    matrices: tuple[Matrix, ...] = ()
    coloring: Coloring = Coloring(())
    color: RGB = (0.0, 0.0, 0.0)  # of the bars in strips
    title: str = ""
    explicit_title: bool = False
    summary: tuple[str, ...] = ()
    notes: tuple[str, ...] = ()
    tables: tuple[Table, ...] = ()
    highlights: tuple[Highlight, ...] = ()
    highlights_header: str = ""  # empty if one of the tables lists the highlights
    explicit_numbers: bool = False
    colorbar: bool | None = None  # None: if there is room, or if the cells have no numbers
    text_threshold: float | None = None
    aspect: float | Literal["auto"] | None = None
    default_aspect: float = 1.0  # of the cells if `aspect` is None; fitting may make them wider
    ncols: int | None = None
    outline_diagonal: bool = False
    outlines: tuple[Window, ...] = ()  # blocks of cells to frame
    is_report: bool = False  # a page of several parts, with its title on the left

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
