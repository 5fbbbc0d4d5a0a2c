"""All the artists of one figure."""

from functools import partial
from typing import Literal

from matplotlib.artist import Artist
from matplotlib.axes import Axes

from cmplot.draw.artists.group import Group
from cmplot.draw.colormaps import make_colorizers
from cmplot.draw.internals.axes import set_current_image
from cmplot.draw.internals.hooks import after_call
from cmplot.draw.layout.edits import Edits, TextEdits, make_no_edits
from cmplot.draw.layout.figure import Layout
from cmplot.draw.layout.geometry import Label
from cmplot.draw.layout.heading import Title
from cmplot.draw.layout.highlights import place_marks
from cmplot.draw.panels.colorbar import ColorbarPanel, adopt_colorbar
from cmplot.draw.panels.defaults import is_edited, set_defaults, stop_recording
from cmplot.draw.panels.heading import SummaryPanel, TitlePanel
from cmplot.draw.panels.inset import Inset
from cmplot.draw.panels.matrix import MatrixPanel
from cmplot.draw.panels.table import TablePanel
from cmplot.draw.panels.text import Labels
from cmplot.draw.spec import FigureSpec
from cmplot.draw.style import Style

_MARK_SCALE = 0.8  # the size of a highlight's number, relative to ordinary text


class FigurePanels:
    """Creates the artists of `spec` in and around `ax`, reads edits, and applies layouts."""

    def __init__(self, ax: Axes, spec: FigureSpec, style: Style) -> None:
        self.ax, self.spec, self.style = ax, spec, style
        existing = {*ax.artists, *ax.texts, ax.get_legend()}
        colorizers = make_colorizers(spec.coloring)
        self.matrices = [
            MatrixPanel(ax, spec, index, colorizers, style) for index in range(len(spec.matrices))
        ]
        self.group = Group()
        ax.add_artist(self.group)
        self._labels = Labels(self.group, ax.transAxes, style)
        align = "left" if spec.is_report else style.title_align
        # In a grid, the titles of the main Axes belong to the first matrix.
        first_titles = self.matrices[0].titles if spec.is_grid else None
        self._titles = first_titles or TitlePanel(ax, style, align if spec.explicit_title else None)
        self._summary = SummaryPanel(ax, style) if spec.summary else None
        self._tables: dict[str, tuple[Inset | None, TablePanel]] = {}
        self.colorbars: list[ColorbarPanel] = []
        self._limits = ax.get_xlim(), ax.get_ylim()
        self._own_artists = set(ax.get_children()) - existing
        if self.matrices:
            set_current_image(ax, self.matrices[0].image)
        after_call(ax, "clear", partial(stop_recording, ax))

    @property
    def is_cleared(self) -> bool:
        """Whether the user has cleared the main Axes, which removes the whole figure."""
        return self.group.axes is None

    def collect_panels(self) -> dict[str, Axes]:
        """Return the Axes of each summary, strip and table that is shown, by name."""
        insets: dict[str, Inset | None] = {"summary": self._summary}
        for panel in self.matrices:
            prefix = f"{panel.matrix.name}: " if self.spec.is_grid else ""
            if panel.summary:
                insets[f"{prefix}summary"] = panel.summary
            insets |= {prefix + each.strip.key: each for _, each in sorted(panel.strips.items())}
        for key, (inset, table) in self._tables.items():
            insets |= {key: inset, **table.insets}
        return {key: inset.ax for key, inset in insets.items() if inset and inset.is_shown}

    def list_users_artists(self) -> list[Artist]:
        """Return the artists that the user has added, and a layout engine should make room for."""
        ours = {
            *self._own_artists,
            *(each.ax for each in self.colorbars),
            *self.collect_panels().values(),
        }
        extras = self.ax.get_default_bbox_extra_artists() if self.matrices else []
        return [each for each in extras if each not in ours]

    def read_edits(self) -> Edits:
        """Return what the user has set on the artists."""
        panels = [each.titles for each in self.matrices] if self.spec.is_grid else [self._titles]
        titles = tuple(panel.read_edits() for panel in panels if panel)
        edits = make_no_edits(self.spec, self._titles.pad)
        edits = edits._replace(titles=titles if any(titles) else ())
        if not self.matrices:  # a table prints the labels of its Axes as headers
            rows = edits.rows._replace(label=TextEdits(self.ax.get_ylabel() or None))
            columns = edits.columns._replace(label=TextEdits(self.ax.get_xlabel() or None))
            return edits._replace(rows=rows, columns=columns)
        matrices = [panel for panel in self.matrices if not panel.is_empty] or self.matrices[:1]
        self._share_limits(matrices)
        for panel in matrices:
            panel.refresh()
        # The first matrix of a grid has the row names and both labels, and the last has the
        # column names.
        first, last = matrices[0], matrices[-1]
        rows, columns = first.rows.read_edits(), first.columns.read_edits()
        if last is not first:
            columns = last.columns.read_edits()._replace(
                label=columns.label,
                label_opposite=columns.label_opposite,
                label_centered=columns.label_centered,
                labelpad=columns.labelpad,
            )
        return edits._replace(
            rows=rows,
            columns=columns,
            aspect=self._read_aspect(columns.view.span / rows.view.span),
            colorbars=tuple(panel.read_edits() for panel in self.colorbars),
            has_own_colorbar=self._adopt_user_colorbar() and len(self.spec.coloring.scales) == 1,
            strip_limits=tuple(
                (each.strip.key, each.read_limits())
                for each in first.strips.values()
                if not each.is_empty
            ),
        )

    def update(self, layout: Layout, edits: Edits) -> None:
        """Move every artist to its place in `layout`."""
        main, labels = layout.main, list(layout.labels)
        if layout.matrices is not None:
            aspect = main.height / edits.rows.view.span / (main.width / edits.columns.view.span)
            set_defaults(self.ax, aspect=float(f"{aspect:.10g}"))
            size = self.style.limit_size(layout.choices.size * _MARK_SCALE)
            marks = place_marks(self.spec, edits, main, size) if layout.has_marks else []
            for panel in self.matrices:
                panel.update(layout.matrices, edits, marks)
            self._update_colorbars(layout)
        if self.spec.is_grid:
            labels += (self._label_title(title, edits.title_pad) for title in layout.heading.titles)
        else:
            self._titles.update(layout.heading.titles, main)
        if self._summary:
            self._summary.update(layout.heading, main._replace(left=0, top=0), main)
        self._labels.update(labels, main.to_fractions)
        self._update_tables(layout)

    def _read_aspect(self, columns_per_row: float) -> float | Literal["auto"] | None:
        """Return the height over the width of a cell, if the user has set an aspect."""
        if (box_aspect := self.ax.get_box_aspect()) is not None:
            return box_aspect * columns_per_row
        return self.ax.get_aspect() if is_edited(self.ax, "aspect") else None

    def _adopt_user_colorbar(self) -> bool:
        """Return True if the user has added a colorbar, and make it match the cells."""
        bar = self.matrices[0].image.colorbar
        if bar is None or bar in (panel.colorbar for panel in self.colorbars):
            return False
        adopt_colorbar(bar, self.spec.coloring.scales[0], self.style)
        return True

    def _label_title(self, title: Title, pad: float) -> Label:
        """Convert the title of a whole grid to a label, as it is not the title of any Axes."""
        font = self.style.font
        middle = title.y - pad - title.size * (font.ascent + title.text.count("\n") * font.line) / 2
        return Label(title.text, title.x, middle, title.size, title.align, key="title")

    def _share_limits(self, matrices: list[MatrixPanel]) -> None:
        """Apply a zoom of one matrix to all of them, because they share their tick labels."""
        current = [(panel.ax.get_xlim(), panel.ax.get_ylim()) for panel in matrices]
        self._limits = next((each for each in current if each != self._limits), self._limits)
        for panel, limits in zip(matrices, current, strict=True):
            if limits != self._limits:
                panel.ax.set(xlim=self._limits[0], ylim=self._limits[1])

    def _update_colorbars(self, layout: Layout) -> None:
        image = self.matrices[0].image
        if layout.colorbars and not self.colorbars:
            images = filter(None, (image, image.errors))
            parts = zip(images, self.spec.coloring.scales, layout.colorbars, strict=False)
            self.colorbars = [ColorbarPanel(self.ax, *each, self.style) for each in parts]
        for index, panel in enumerate(self.colorbars):
            if panel.is_removed:
                continue
            if layout.colorbars:
                panel.update(layout.colorbars[index], layout.main)
            else:
                panel.place(None, layout.main)

    def _update_tables(self, layout: Layout) -> None:
        for placed in layout.tables:
            table = placed.layout.table
            if table.key not in self._tables:
                inset = Inset(self.ax, table.key) if self.matrices else None
                panel = TablePanel(inset.ax if inset else self.ax, table, self.style)
                self._tables[table.key] = inset, panel
            inset, panel = self._tables[table.key]
            if inset:
                inset.place(placed.layout.axes.move(placed.x, placed.y), layout.main)
            if not (inset and inset.is_empty):
                panel.update(placed.layout)
        shown = {placed.layout.table.key for placed in layout.tables}
        for key, (inset, _) in self._tables.items():
            if inset and key not in shown:
                inset.place(None, layout.main)
