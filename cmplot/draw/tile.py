"""One matrix of a figure: what it shows, and the Axes and artists that show it."""

from collections.abc import Sequence
from dataclasses import dataclass

from matplotlib.axes import Axes

from cmplot.draw.cell_text import CellText, Line, Numbers, Wording
from cmplot.draw.cells import Cells
from cmplot.draw.field import Field
from cmplot.draw.names import Names
from cmplot.draw.page import Page
from cmplot.draw.palette import Palette
from cmplot.draw.strips import Strip
from cmplot.draw.ticks import NameAxis
from cmplot.draw.words import Heading


@dataclass(frozen=True)
class Matrix:
    field: Field  # what the colours show
    wordings: Sequence[Wording]  # from the fullest to the leanest; none for no numbers
    readout: Sequence[Line]  # what the cursor says of a cell
    strips: Sequence[Strip] = ()
    name: str | None = None  # among several
    heading: Heading | None = None


class Tile:
    def __init__(
        self,
        page: Page,
        ax: Axes,
        matrix: Matrix,
        names: Names,
        palette: Palette,
        threshold: float | None,
    ) -> None:
        self.ax = ax
        self.matrix = matrix
        self._names = names
        last = matrix.field.size - 0.5
        ax.set_axis_on()
        ax.set_xlim(-0.5, last)
        ax.set_ylim(last, -0.5)
        self.rows = NameAxis(ax.yaxis, names, page.theme)
        self.columns = NameAxis(ax.xaxis, names, page.theme)
        self._cells = Cells(matrix.field, palette, page.theme.paper)
        self._text = CellText(self._cells, matrix.wordings, page.theme, threshold)
        for artist in (self._cells, self._text):
            ax.add_artist(artist).set_in_layout(False)
        ax.format_coord = self._describe  # type: ignore[method-assign]
        prefix = "" if matrix.name is None else f"{matrix.name}: "
        self.strip_axes = [page.add_axes(prefix + strip.name) for strip in matrix.strips]
        if matrix.name is not None:
            page.matrices[matrix.name] = ax
        if matrix.heading is not None:
            matrix.heading.attach_to(page, ax)

    def state(self) -> object:
        heading = self.matrix.heading
        return self.rows.state(), self.columns.state(), heading and heading.state()

    def fill(self, palette: Palette, numbers: Numbers | None) -> None:
        self._cells.palette = palette
        self._text.numbers = numbers

    def _describe(self, x: float, y: float) -> str:
        row, column, names = round(y), round(x), self._names.texts
        if not (0 <= row < len(names) and 0 <= column < len(names)):
            return ""
        cell = range(row, row + 1), range(column, column + 1)
        values = (form(field.window(*cell).item()) for field, form, _ in self.matrix.readout)
        return f"actual {names[row]}, predicted {names[column]}: {', '.join(values)}"
