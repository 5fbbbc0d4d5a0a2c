"""One table, in an Axes whose y counts its rows and whose x holds the values of its graph."""

import numpy as np
from matplotlib.axes import Axes
from matplotlib.collections import LineCollection, PolyCollection

from cmplot.draw.layout.table import TableLayout
from cmplot.draw.panels.defaults import set_defaults
from cmplot.draw.panels.graph import GraphPanel
from cmplot.draw.panels.text import Labels, is_set_by_tex, prepare_text, to_source
from cmplot.draw.panels.ticks import FittedFormatter, FittedLocator, get_ticks, style_ticks
from cmplot.draw.style import Style
from cmplot.draw.table_spec import Table

_SWATCH = 0.9  # ems


class TablePanel:
    """The text, the rule, the swatches and the graph of a table."""

    def __init__(self, ax: Axes, table: Table, style: Style) -> None:
        self.ax, self._table, self._style = ax, table, style
        along, graph = ax.get_yaxis_transform(), table.graph
        self._labels = Labels(ax, along, style)
        self._rule = LineCollection(
            [], colors=[style.tint(0.3)], linewidths=0.5, transform=along, clip_on=False
        )
        self._swatches = PolyCollection(
            [], facecolors=table.swatches, linewidths=0, transform=along, clip_on=False
        )
        for collection in (self._rule, self._swatches):
            ax.add_collection(collection, autolim=False)
        self._graph = None
        ax.set_axis_off()
        if graph is not None:
            self._graph = GraphPanel(ax, graph.values, graph.interval, graph.color, None, True)
            ax.set_xlim(graph.limits)
        if graph is not None and graph.ticks:
            ax.set_frame_on(False)
            ax.set_axisbelow(True)
            ax.yaxis.set_visible(False)
            ax.xaxis.set_major_locator(FittedLocator([value for value, _ in graph.ticks]))
            sides = {"tick1On": False, "tick2On": False, "label1On": True, "label2On": False}
            style_ticks(ax.xaxis, style, labelcolor=style.muted_color, length=0, pad=2, **sides)
            ax.xaxis.grid(True, color=style.tint(0.14), linewidth=0.5, linestyle="-", alpha=1)

    def update(self, layout: TableLayout) -> None:
        """Show the table as laid out."""
        ax, rect, size, rows = self.ax, layout.axes, layout.size, max(layout.rows, 1)
        ax.set_ylim(rows - 0.5, -0.5)

        def locate(x: float, y: float) -> tuple[float, float]:
            across, up = rect.to_fractions(x, y)
            return across, (1 - up) * rows - 0.5

        self._labels.update(layout.labels, locate)
        ends = (
            []
            if layout.rule is None
            else [[locate(x, layout.rule) for x in (0, layout.bounds.right)]]
        )
        self._rule.set_segments(ends)
        square = np.array([(0, -0.5), (1, -0.5), (1, 0.5), (0, 0.5)]) * _SWATCH * size
        middles = rect.top + (np.arange(len(self._table.swatches)) + 0.5) * rect.height / rows
        self._swatches.set_verts([[locate(x, middle + y) for x, y in square] for middle in middles])
        graph = self._table.graph
        if self._graph is None or graph is None:
            return
        self._graph.update(range(layout.rows if layout.has_graph else 0), rect.height / rows, size)
        if graph.ticks:
            ax.axison = layout.has_graph
            font, is_tex = self._style.font, is_set_by_tex(ax, self._style)
            labels = {value: to_source(text, font, is_tex) for value, text in graph.ticks}
            if isinstance(ax.xaxis.get_major_locator(), FittedLocator):
                ax.xaxis.set_major_formatter(FittedFormatter(labels))
            for tick in get_ticks(ax.xaxis, len(ax.get_xticks())):
                set_defaults(tick.label1, fontsize=self._style.limit_size(0.9 * size))
                prepare_text(tick.label1, "", font, is_tex)
