"""All the artists of one figure."""

from matplotlib.artist import Artist
from matplotlib.axes import Axes
from matplotlib.colorizer import Colorizer
from matplotlib.ticker import ScalarFormatter

from cmplot.draw.artists.group import Group
from cmplot.draw.colormaps import make_norm
from cmplot.draw.layout.edits import Edits, make_no_edits
from cmplot.draw.layout.figure import Layout
from cmplot.draw.layout.geometry import Label
from cmplot.draw.layout.heading import Title
from cmplot.draw.layout.highlights import place_marks
from cmplot.draw.panels.colorbar import ColorbarPanel, SpellingFormatter
from cmplot.draw.panels.defaults import is_edited, set_defaults
from cmplot.draw.panels.heading import SummaryPanel, TitlePanel
from cmplot.draw.panels.inset import Inset
from cmplot.draw.panels.matrix import MatrixPanel
from cmplot.draw.panels.table import TablePanel
from cmplot.draw.panels.text import Labels
from cmplot.draw.spec import FigureSpec
from cmplot.draw.style import Style


class FigurePanels:
    """Makes the artists of `spec` round `ax`, reads the user's edits, and applies layouts."""

    def __init__(self, ax: Axes, spec: FigureSpec, style: Style) -> None:
        self.ax, self.spec, self.style = ax, spec, style
        theirs = {*ax.artists, *ax.texts, ax.get_legend()}
        colorizers = [Colorizer(scale.cmap, make_norm(scale)) for scale in spec.coloring.scales]
        self.matrices = [
            MatrixPanel(ax, spec, i, colorizers, style) for i in range(len(spec.matrices))
        ]
        self.group = Group()
        ax.add_artist(self.group)
        self._labels = Labels(self.group, ax.transAxes, style)
        align = "left" if spec.is_report else style.title_align
        self._titles = (
            None if spec.is_grid else TitlePanel(ax, style, align if spec.title_asked else None)
        )
        self._summary = SummaryPanel(ax, style) if spec.summary else None
        self._tables: dict[str, tuple[Inset | None, TablePanel]] = {}
        self.colorbars: list[ColorbarPanel] = []
        self._limits = ax.get_xlim(), ax.get_ylim()
        self._own_artists = set(ax.get_children()) - theirs
        if self.matrices:
            ax._sci(self.matrices[0].image)

    @property
    def is_cleared(self) -> bool:
        """Whether the user has cleared the Axes."""
        return self.group.axes is None

    def collect_panels(self) -> dict[str, Axes]:
        """Give the Axes of each summary, strip and table that is shown."""
        insets: dict[str, Inset | None] = {"summary": self._summary}
        for panel in self.matrices:
            prefix = f"{panel.matrix.name}: " if self.spec.is_grid else ""
            if panel.summary:
                insets[f"{prefix}summary"] = panel.summary
            insets |= {prefix + each.strip.key: each for _, each in sorted(panel.strips.items())}
        insets |= {key: inset for key, (inset, _) in self._tables.items()}
        return {key: inset.ax for key, inset in insets.items() if inset and inset.is_shown}

    def list_users_artists(self) -> list[Artist]:
        """Give what the user has added to the main Axes, and a layout engine makes room for."""
        ours = {
            *self._own_artists,
            *(each.ax for each in self.colorbars),
            *self.collect_panels().values(),
        }
        extras = self.ax.get_default_bbox_extra_artists() if self.matrices else []
        return [each for each in extras if each not in ours]

    def read_edits(self) -> Edits:
        """Give what the user has set on the artists."""
        edits = make_no_edits(self.spec, self.style.title_pad)
        pad = self.ax.titleOffsetTrans.get_matrix()[1, 2] / self.ax.figure.dpi * 72  # type: ignore[attr-defined]
        titles = [self._titles, *(panel.titles for panel in self.matrices)]
        found = tuple(each.read_edits() for each in titles if each)
        edits = edits._replace(title_pad=round(pad, 6), titles=found if any(found) else ())
        if not self.matrices:
            return edits
        self._share_limits()
        first, last = self.matrices[0], self.matrices[-1]
        columns = last.columns.read_edits()
        if last is not first:
            columns = columns._replace(label=first.columns.read_edits().label)
        return edits._replace(
            rows=first.rows.read_edits(),
            columns=columns,
            aspect=self.ax.get_aspect() if is_edited(self.ax, "aspect") else None,
            colorbars=tuple(panel.read_edits() for panel in self.colorbars),
            has_own_colorbar=self._adopt_users_colorbar() and first.image.errors is None,
            strip_limits=tuple(
                (each.strip.key, each.read_limits()) for each in first.strips.values()
            ),
        )

    def update(self, layout: Layout, edits: Edits) -> None:
        """Put every artist where `layout` says."""
        main, labels = layout.main, list(layout.labels)
        if layout.matrices is not None:
            aspect = main.height / edits.rows.view.span / (main.width / edits.columns.view.span)
            set_defaults(self.ax, aspect=round(aspect, 9))
            size = self.style.limit_size(layout.choices.size * 0.8)
            marks = place_marks(self.spec, edits, main, size) if layout.has_marks else []
            for panel in self.matrices:
                panel.update(layout.matrices, edits, marks)
            self._update_colorbars(layout)
        if self._titles:
            self._titles.update(layout.heading.titles, main)
        else:  # the Axes' own titles are those of the grid's first matrix
            labels += (self._label_title(title, edits.title_pad) for title in layout.heading.titles)
        if self._summary:
            self._summary.update(layout.heading, main._replace(left=0, top=0), main)
        self._labels.update(labels, main.to_fractions)
        self._update_tables(layout)

    def restore_titles(self) -> None:
        """Put back any title that the user has set again, which needs no new layout."""
        for titles in filter(None, (self._titles, *(panel.titles for panel in self.matrices))):
            titles.restore_positions()

    def _adopt_users_colorbar(self) -> bool:
        """Tell whether the user has made a colour bar, and give its plain ticks the cells' unit."""
        bar, spell = self.matrices[0].image.colorbar, self.spec.coloring.scales[0].formatter
        if bar is None or bar in (panel.colorbar for panel in self.colorbars):
            return False
        if type(bar.formatter) is ScalarFormatter and spell(0.5) != "0.5":
            bar.formatter = SpellingFormatter(spell, self.style)
        return True

    def _label_title(self, title: Title, pad: float) -> Label:
        font = self.style.font
        middle = title.y - pad - title.size * (font.ascent + title.text.count("\n") * font.line) / 2
        return Label(title.text, title.x, middle, title.size, title.align, key="title")

    def _share_limits(self) -> None:
        """Give all matrices the limits that the user has given one, as they share their names."""
        found = [(panel.ax.get_xlim(), panel.ax.get_ylim()) for panel in self.matrices]
        self._limits = next((each for each in found if each != self._limits), self._limits)
        for panel, limits in zip(self.matrices, found, strict=True):
            if limits != self._limits:
                panel.ax.set(xlim=self._limits[0], ylim=self._limits[1])

    def _update_colorbars(self, layout: Layout) -> None:
        image = self.matrices[0].image
        if layout.colorbars and not self.colorbars:
            parts = zip(
                (image, image.errors), self.spec.coloring.scales, layout.colorbars, strict=False
            )
            self.colorbars = [ColorbarPanel(self.ax, *each, self.style) for each in parts]  # type: ignore[arg-type]
        for index, panel in enumerate(self.colorbars):
            if layout.colorbars:
                panel.update(layout.colorbars[index], layout.main)
            elif not panel.is_removed:
                panel.place(None, layout.main)

    def _update_tables(self, layout: Layout) -> None:
        for placed in layout.tables:
            table = placed.layout.table
            if table.key not in self._tables:
                inset = Inset(self.ax, table.key) if self.matrices else None
                self._tables[table.key] = (
                    inset,
                    TablePanel(inset.ax if inset else self.ax, table, self.style),
                )
            inset, panel = self._tables[table.key]
            if inset:
                inset.place(placed.layout.axes.move(placed.x, placed.y), layout.main)
            panel.update(placed.layout)
        for inset, _ in () if layout.tables else self._tables.values():
            if inset:
                inset.place(None, layout.main)
