"""One matrix with its own parts: cells, numbers, ticks, strips and, in a grid, a heading."""

from typing import Any

from matplotlib.axes import Axes
from matplotlib.colorizer import Colorizer

from cmplot.draw.artists.group import Group
from cmplot.draw.internals.hooks import after_call, replace_method, restore_methods
from cmplot.draw.layout.edits import Edits
from cmplot.draw.layout.highlights import Mark
from cmplot.draw.layout.matrices import Matrices
from cmplot.draw.layout.tick_labels import Ticks
from cmplot.draw.panels.cells import CellPanel
from cmplot.draw.panels.defaults import is_edited
from cmplot.draw.panels.heading import SummaryPanel, TitlePanel
from cmplot.draw.panels.highlights import HighlightPanel
from cmplot.draw.panels.inset import Inset
from cmplot.draw.panels.numbers import NumberPanel
from cmplot.draw.panels.strip import StripPanel
from cmplot.draw.panels.text import Labels
from cmplot.draw.panels.ticks import AxisPanel
from cmplot.draw.spec import FigureSpec
from cmplot.draw.style import Style


class MatrixPanel:
    """The matrix at `index` in a figure. The first is in the main Axes, and the rest in insets."""

    def __init__(
        self, main: Axes, spec: FigureSpec, index: int, colorizers: list[Colorizer], style: Style
    ) -> None:
        self._main, self._spec, self._index, self._style = main, spec, index, style
        self.matrix = spec.matrices[index]
        self._inset = Inset(main, self.matrix.name) if index else None
        self.ax = ax = self._inset.ax if self._inset else main
        self.cells = CellPanel(ax, spec, self.matrix, colorizers, style)
        self.image, self.group = self.cells.image, Group()
        ax.add_artist(self.group)
        self.numbers = (
            NumberPanel(ax, self.image, self.group, spec, style) if self.matrix.formats else None
        )
        self._marks: HighlightPanel | None = None
        self.rows = AxisPanel(ax.yaxis, spec.rows, style)
        self.columns = AxisPanel(ax.xaxis, spec.columns, style)
        self.titles = TitlePanel(ax, style, style.title_align) if spec.is_grid else None
        self.summary = SummaryPanel(main, style) if self.matrix.summary else None
        self.strips: dict[int, StripPanel] = {}
        self._total = Labels(self.group, ax.transAxes, style)
        self._has_color_callbacks = True
        for image in ax.images[-len(colorizers) :]:
            image.callbacks.connect("changed", self.recolor)
        for name in ("set_xscale", "set_yscale"):
            replace_method(ax, name, _require_linear_scale)
        after_call(ax, "clear", self._on_clear)

    def __getstate__(self) -> object:
        # matplotlib does not pickle the callbacks that report a change of colormap or norm.
        return super().__getstate__() | {"_has_color_callbacks": False}  # type: ignore[operator]

    @property
    def is_empty(self) -> bool:
        """Whether the user has cleared or removed the Axes of this matrix."""
        return self._inset.is_empty if self._inset else self.group.axes is None

    def update(self, layout: Matrices, edits: Edits, marks: list[Mark]) -> None:
        """Move the artists to their places in `layout`."""
        index, main = self._index, layout.rects[0]
        rect = layout.rects[index]
        if self._inset:
            self._inset.place(rect, main)
        if self.is_empty:
            for inset in filter(None, (self.summary, *self.strips.values())):
                inset.place(None, main)
            return
        cell_size = min(main.width / edits.columns.view.span, main.height / edits.rows.view.span)
        self.cells.show(layout.cells, cell_size, edits)
        if self.numbers:
            view = edits.rows.view
            row_height = main.height / (view.end - view.start)
            self.numbers.update(layout.cells, self.matrix.formats, row_height)
        if marks and not self._marks:
            self._marks = HighlightPanel(self.ax, self.image, self.group, self._style)
        if self._marks:
            self._marks.update(marks, main)
        # A grid labels its rows on the left, and its columns under the last matrix of each column.
        is_first, is_last = index % layout.ncols == 0, index + layout.ncols >= len(layout.rects)
        self.rows.update_ticks(layout.rows if is_first else Ticks("none"))
        self.columns.update_ticks(layout.columns if is_last else Ticks("none"))
        if not index:
            self.rows.update_label(layout.ylabel, main)
            self.columns.update_label(layout.xlabel, main)
        if self.titles:
            self.titles.update(layout.headings[index].titles, main)
        if self.summary:
            self.summary.update(layout.headings[index], rect, main)
        self._update_strips(layout, edits)

    def refresh(self) -> None:
        """Catch up with changes that matplotlib does not report, and that need no new layout."""
        self.rows.restyle_new_ticks()
        self.columns.restyle_new_ticks()
        if not self._has_color_callbacks:
            self.recolor()

    def recolor(self, *_: object) -> None:
        """Keep the text on the cells legible after a change of the colormap or the norm."""
        for panel in (self.numbers, self._marks):
            if panel and not self.is_empty:
                panel.recolor()

    def _on_clear(self) -> None:
        """Undo our changes to the Axes that ``Axes.clear`` leaves in place."""
        self.rows.release()
        self.columns.release()
        self.ax.spines[:].set_visible(True)
        if not is_edited(self.ax, "aspect"):
            self.ax.set_aspect("auto")
        restore_methods(self.ax, "format_coord")

    def _update_strips(self, layout: Matrices, edits: Edits) -> None:
        main, rect = layout.rects[0], layout.rects[self._index]
        is_first = self._index % layout.ncols == 0
        for placed in layout.strips.placed:
            strip = self.matrix.strips[placed.strip]
            if placed.strip not in self.strips:
                panel = StripPanel(self._main, strip, self._spec.color, self._style)
                self.strips[placed.strip] = panel
            if not (strip.beside_rows or is_first):  # its header is on the left, with the names
                placed = placed._replace(header=placed.header._replace(text=""))
            view = (edits.rows if strip.beside_rows else edits.columns).view
            if not self.strips[placed.strip].is_empty:
                self.strips[placed.strip].update(placed, view, rect, main)
        for hidden in self.strips.keys() - {placed.strip for placed in layout.strips.placed}:
            self.strips[hidden].place(None, main)
        total = layout.strips.grand_total
        labels = [total._replace(text=self.matrix.grand_total)] if total else []
        self._total.update(labels, main.to_fractions)


def _require_linear_scale(value: Any, **kwargs: Any) -> None:
    if getattr(value, "name", value) != "linear":
        raise ValueError(
            "The axes of a confusion matrix count its classes, so they cannot have the scale"
            f' {value!r}. For logarithmic colours, pass scale="log" to the figure function.'
        )
