"""The artists of one table.

The table's Axes holds all the text and the first graph: y counts the lines of the table from the
top, and x is the graph's value. Each further graph is an inset with the same y.
"""

from collections.abc import Callable, Sequence
from functools import partial

from matplotlib.axes import Axes
from matplotlib.collections import LineCollection, PolyCollection
from matplotlib.ticker import Formatter, MaxNLocator

from cmplot.draw.internals.hooks import after_call
from cmplot.draw.layout.table import PlacedGraph, TableLayout
from cmplot.draw.layout.table_widths import TICK_SCALE
from cmplot.draw.panels.defaults import set_defaults
from cmplot.draw.panels.graph import MarksPanel
from cmplot.draw.panels.inset import Inset
from cmplot.draw.panels.text import Labels, is_set_by_tex, prepare_text, to_source
from cmplot.draw.panels.ticks import get_ticks, style_ticks
from cmplot.draw.style import Style
from cmplot.draw.table_spec import Graph, Table


class TablePanel:
    """The text, rules and graphs of a table."""

    def __init__(self, ax: Axes, table: Table, style: Style) -> None:
        self.ax = ax
        transform = ax.get_yaxis_transform()
        self._labels = Labels(ax, transform, style)
        self._rules = LineCollection(
            [], colors=[style.tint(0.3)], linewidths=0.5, transform=transform, clip_on=False
        )
        self._stripes = PolyCollection(
            [],
            facecolors=[style.tint(0.04)],
            linewidths=0,
            transform=transform,
            clip_on=False,
            zorder=0,
        )
        for collection in (self._rules, self._stripes):
            ax.add_collection(collection, autolim=False)
        ax.set_axis_off()
        self.insets = {graph.key: Inset(ax, graph.key) for graph in table.graphs[1:]}
        axes = [ax, *(inset.ax for inset in self.insets.values())]
        self._graphs = [
            _GraphPanel(each, graph, style) for each, graph in zip(axes, table.graphs, strict=False)
        ]
        self._layout: TableLayout | None = None
        after_call(ax, "set_ylim", self._follow_limits)
        for inset in self.insets.values():
            after_call(inset.ax, "set_ylim", partial(_copy_ylim, inset.ax, ax))

    def update(self, layout: TableLayout) -> None:
        """Move the artists to `layout`."""
        self._layout = None  # so that setting the limits does not place the old text again
        set_defaults(self.ax, ylim=(max(len(layout.lines), 1) - 0.5, -0.5))
        self._layout = layout
        placed = [*layout.graphs, *[None] * (len(self._graphs) - len(layout.graphs))]
        for inset, each in zip(self.insets.values(), placed[1:], strict=True):
            inset.place(each.rect if each else None, layout.axes)
        is_empty = [False, *(inset.is_empty for inset in self.insets.values())]
        for panel, each, is_gone in zip(self._graphs, placed, is_empty, strict=False):
            if not is_gone:
                panel.update(each, layout)
        self._follow_limits()

    def _follow_limits(self, *args: object, **kwargs: object) -> None:
        """Place the text for the Axes' y limits. Rows move with them, and all else stays still."""
        if (layout := self._layout) is None:
            return
        rect, n_lines = layout.axes, max(len(layout.lines), 1)
        bottom, top = self.ax.get_ylim()
        for inset in self.insets.values():
            Axes.set_ylim(inset.ax, bottom, top)  # past the hook that would call this again

        def find_line(y: float) -> float:
            return (y - rect.top) / rect.height * n_lines - 0.5

        def locate(x: float, y: float) -> tuple[float, float]:
            across, up = rect.to_fractions(x, y)
            return across, bottom + up * (top - bottom)

        labels = []
        for label in layout.labels:
            if not rect.top < label.y < rect.bottom:
                labels.append(label)
            elif 0 < (down := (find_line(label.y) - top) / (bottom - top)) < 1:
                labels.append(label._replace(y=rect.top + down * rect.height))
        self._labels.update(labels, locate)
        self._rules.set_segments(
            [[locate(left, y), locate(right, y)] for left, y, right, _ in layout.rules]
        )
        stripes = layout.stripes if (bottom, top) == (n_lines - 0.5, -0.5) else ()
        self._stripes.set_verts(
            [
                [locate(x0, y0), locate(x1, y0), locate(x1, y1), locate(x0, y1)]
                for x0, y0, x1, y1 in stripes
            ]
        )


def _copy_ylim(source: Axes, target: Axes, *args: object, **kwargs: object) -> None:
    target.set_ylim(source.get_ylim())


class _GraphPanel:
    """The marks of one graph, with its axis and its reference line."""

    def __init__(self, ax: Axes, graph: Graph, style: Style) -> None:
        self._ax, self._graph, self._style = ax, graph, style
        self._marks = [MarksPanel(ax, marks, is_horizontal=True) for marks in graph.marks]
        self._locator, self._formatter = _TickLocator(), _TickFormatter(graph.format_tick)
        self._reference = None
        ax.set_axis_off()
        if graph.scale == "log":
            ax.set_xscale("log")
        if graph.reference is not None:
            self._reference = LineCollection(
                [[(graph.reference, 0), (graph.reference, 1)]],
                colors=[style.tint(0.6)],
                linewidths=0.7,
                transform=ax.get_xaxis_transform(),
                zorder=1,
            )
            ax.add_collection(self._reference, autolim=False)
        if graph.has_axis:
            # Clearing an Axes does not undo these three, and it may be one that the user reuses.
            after_call(ax, "clear", self._restore_frame)
            ax.set_frame_on(False)
            ax.yaxis.set_visible(False)
            ax.xaxis.label.set_visible(False)  # the layout prints it as the graph's header
            ax.set_axisbelow(True)
            ax.xaxis.set(major_locator=self._locator, major_formatter=self._formatter)
            sides = {"tick1On": False, "tick2On": False, "label1On": True, "label2On": False}
            style_ticks(ax.xaxis, style, labelcolor=style.muted_color, length=0, pad=2, **sides)
            ax.xaxis.grid(True, color=style.tint(0.14), linewidth=0.5, linestyle="-", alpha=1)

    def _restore_frame(self) -> None:
        self._ax.set_frame_on(True)
        self._ax.yaxis.set_visible(True)
        self._ax.xaxis.label.set_visible(True)

    def update(self, placed: PlacedGraph | None, layout: TableLayout) -> None:
        """Draw the rows of `layout`, or nothing if the graph was dropped."""
        ax, style, lines = self._ax, self._style, layout.lines if placed else ()
        rows = {row: at for at, row in enumerate(lines) if isinstance(row, int)}
        pitch = layout.axes.height / max(len(layout.lines), 1)
        if placed:
            set_defaults(ax, xlim=(placed.ticks[0][0], placed.ticks[-1][0]))
        for marks in self._marks:
            marks.update(list(rows), list(rows.values()), pitch, layout.size)
        if self._reference is not None:
            set_defaults(self._reference, visible=placed is not None)
        ax.axison = bool(placed and self._graph.has_axis)
        if placed and self._graph.has_axis:
            font, is_tex = style.font, is_set_by_tex(ax, style)
            self._formatter.chosen = dict(placed.ticks)
            self._locator.chosen = list(self._formatter.chosen)
            self._formatter.escape = partial(to_source, font=font, is_tex=is_tex)
            for tick in get_ticks(ax.xaxis, len(ax.get_xticks())):
                set_defaults(tick.label1, fontsize=style.limit_size(TICK_SCALE * layout.size))
                prepare_text(tick.label1, "", font, is_tex)


class _TickLocator(MaxNLocator):
    """Returns the ticks that the layout chose, until the user changes the limits."""

    def __init__(self) -> None:
        super().__init__(nbins=3, steps=[1, 2, 2.5, 5, 10])
        self.chosen: list[float] = []

    def tick_values(self, vmin: float, vmax: float) -> Sequence[float]:
        if [vmin, vmax] == self.chosen[:1] + self.chosen[-1:]:
            return self.chosen
        return super().tick_values(vmin, vmax)


class _TickFormatter(Formatter):
    """Labels the ticks that the layout chose as it did, and any others in the same format."""

    def __init__(self, format_tick: Callable[[float], str]) -> None:
        self._format_tick = format_tick
        self.chosen: dict[float, str] = {}
        self.escape: Callable[[str], str] = str

    def __call__(self, x: float, pos: int | None = None) -> str:
        return self.escape(self._format_tick(x))

    def format_ticks(self, values: list[float]) -> list[str]:
        if list(values) == list(self.chosen):
            return list(map(self.escape, self.chosen.values()))
        return super().format_ticks(values)
