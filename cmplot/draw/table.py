"""A table of text with, if wanted, a bar or an interval drawn beside each row."""

import math
from collections.abc import Callable, Sequence
from dataclasses import dataclass, replace

import numpy as np

from cmplot.draw.colour import RGB, Floats
from cmplot.draw.ink import Ink
from cmplot.draw.layout import COST_ALL_LETTERS, COST_NUMBERS, Fit, Part, Rect, Room, Shed, stacked
from cmplot.draw.page import Page
from cmplot.draw.render import SHIFT, Align
from cmplot.draw.theme import Theme
from cmplot.draw.typeface import LINE
from cmplot.draw.words import flow
from cmplot.draw.wrapping import printable, share_cut, shorten, wrap

_TIGHT_PITCH = 1.2  # ems
_LONGEST_NAME, _SHORTEST_NAME = 22.0, 4.0
_GRAPH, _LEAST_GRAPH = 11.0, 3.5
_AXIS = 1.5  # ems under the graph, for its scale


@dataclass(frozen=True)
class Column:
    head: str
    cells: Sequence[str]
    align: Align = "right"
    quiet: bool = False
    names: bool = False  # holds users' names, which may wrap and shorten
    optional: bool = False  # goes, after the graph, if the table is too wide
    gap: float = 1.2  # before it, in ems


@dataclass(frozen=True)
class Graph:
    """Bars from 0 to ``top``; or, given intervals, points with whiskers on a scale of shares."""

    values: Floats
    colour: RGB
    top: float = 1.0
    interval: tuple[Floats, Floats] | None = None
    head: str = ""


class Table(Part):
    """Columns, then a graph. Short of width, the graph goes; short of height, the last rows."""

    def __init__(
        self,
        columns: Sequence[Column],
        theme: Theme,
        graph: Graph | None = None,
        *,
        panel: str | None = None,
        note: Callable[[int], Sequence[str]] | None = None,
        pitch: float = 1.55,
        main: bool = False,
    ) -> None:
        self._columns = [replace(c, cells=list(map(printable, c.cells))) for c in columns]
        self._theme = theme
        self._graph = graph
        self._panel = panel
        self._note = note  # what to say under a table of so many rows
        self._pitch = pitch  # from row to row, in ems
        self.stretchy = main  # the table is the figure, and its graph is the page's Axes

    def attach(self, page: Page) -> None:
        self._page = page
        self._ax = page.add_axes(self._panel) if self._panel else page.ax
        if self.stretchy:
            self._ax.set_axis_off()

    def _widths(self, columns: Sequence[Column]) -> list[float]:
        face = self._theme.face
        return [
            max(min(face.widest(c.cells), _LONGEST_NAME if c.names else math.inf), self._head(c))
            for c in columns
        ]

    def _head(self, column: Column) -> float:
        return min(self._theme.face.width(column.head), _LONGEST_NAME)

    def natural_width(self, size: float) -> float:
        ems = sum(self._widths(self._columns)) + sum(column.gap for column in self._columns[1:])
        ems += (_GRAPH + 1.2) * (self._graph is not None)
        return ems * size + 0.01

    def fit(self, room: Room) -> Fit:
        if not self.stretchy and room.shed >= Shed.METRICS:
            return Fit(lost=("the metrics",) if self._panel else ())
        theme, size = self._theme, room.size
        columns, widths, gaps, graph, cost = self._across(self._columns, room.width / size)
        if sum(widths) + sum(gaps) > room.width / size or cost > 15:
            fewer = [column for column in self._columns if not column.optional]
            if len(fewer) < len(columns):
                columns, widths, gaps, graph, cost = self._across(fewer, room.width / size)
                cost += 15
        lost = ["the intervals by class"] * (len(columns) < len(self._columns))
        heads = [
            "\n".join(wrap(c.head, theme.face, w + 0.01))
            for c, w in zip(columns, widths, strict=True)
        ]
        head = (max(text.count("\n") for text in heads) * LINE + self._pitch) * any(heads) * size
        axis = _AXIS * size * bool(graph and self._graph and self._graph.interval)
        total = len(columns[0].cells)
        extra = [max(c.cells[row].count("\n") for c in columns) * LINE for row in range(total)]

        def note(count: int) -> Fit:
            return flow(self._note(count) if self._note else (), theme, room, 0.9, self._ink)

        def spare(count: int) -> float:
            """The height for each of ``count`` rows, in ems, beyond their extra lines."""
            under = note(count).height + 0.5 * size
            return ((room.height - head - axis - under) / size - sum(extra[:count])) / max(count, 1)

        count = total
        while count > 1 and spare(count) < _TIGHT_PITCH:
            count = min(count - 1, max(int(room.height / size), 1))
        pitch = max(min(spare(count), self._pitch), _TIGHT_PITCH)
        edges = head + size * np.cumsum([0.0, *(pitch + lines for lines in extra[:count])])
        text_width = (sum(widths) + sum(gaps)) * size
        width = text_width + (graph + 1.2) * size * bool(graph)

        def place(x: float, y: float) -> None:
            ink, middles = self._ink(), y + (edges[:-1] + edges[1:]) / 2
            left = x
            for column, words, across, gap in zip(columns, heads, widths, gaps, strict=True):
                at = left + (gap + across * SHIFT[column.align]) * size
                left += (gap + across) * size
                ink.text(at, y + head / 2, words, size, theme.muted, column.align)
                colour = theme.muted if column.quiet else theme.ink
                for text, middle in zip(column.cells, middles.tolist(), strict=False):
                    ink.text(at, middle, text, size, colour, column.align)
            if head:
                ink.lines([(x, y + head, x + width, y + head)], theme.tint(0.3), 0.5)
            body = Rect(x, y + head, width, max(float(edges[-1]) - head, 1))
            if graph:
                body = body._replace(x=x + width - graph * size, width=graph * size)
                self._draw_graph(body, middles, size)
                words = self._graph.head if self._graph else ""
                ink.text(body.x + body.width / 2, y + head / 2, words, size, theme.muted, "center")
            if self._panel or self.stretchy:
                self._page.put(self._ax, body)
                self._ax.set_xlim(0, self._graph.top if self._graph else 1)
                self._ax.set_ylim(max(count, 1) - 0.5, -0.5)

        lost += ["the bars"] * (self.stretchy and total > 0 and not graph)
        lost += [f"the last {total - count} rows"] * (count < total)
        cost += COST_NUMBERS * (total - count)
        table = Fit(
            width, float(edges[-1]) + axis, place, cost, any(extra) and size > 6.5, tuple(lost)
        )
        return stacked([table, note(count)], 0.5 * size)

    def _across(
        self, given: Sequence[Column], room: float
    ) -> tuple[list[Column], list[float], list[float], float, float]:
        """Columns, their widths and gaps, the graph's width (all in ems), and what that cost."""
        widths, gaps = self._widths(given), [0.0, *(column.gap for column in given[1:])]
        if sum(widths) + sum(gaps) + 7 * (self._graph is not None) > room:
            gaps = [0.7 * gap for gap in gaps]
        named = [w for c, w in zip(given, widths, strict=True) if c.names]
        free = room - sum(gaps) - sum(widths) + sum(named)
        graph = cost = 0.0
        if self._graph is not None:
            # Names may wrap to make room for the graph, but not be cut for it.
            least = sum(min(width, max(width * 0.62, 9.0)) for width in named)
            if free - least >= _LEAST_GRAPH + 1.2:
                graph = max(free - sum(named) - 1.2, _LEAST_GRAPH)
                free -= graph + 1.2
            else:
                cost = 5.0
        limit = _level(named, free)
        columns = []
        for index, column in enumerate(given):
            if column.names:
                cells = shorten(
                    column.cells,
                    self._theme.face,
                    min(limit, widths[index]) + 1e-6,
                    2,
                    self._theme.roster,
                )
                cost += COST_ALL_LETTERS * share_cut(column.cells, cells)
                widths[index] = max(self._theme.face.widest(cells), min(self._head(column), limit))
                column = replace(column, cells=cells)
            columns.append(column)
        if graph:
            graph = room - sum(widths) - sum(gaps) - 1.2
        return columns, widths, gaps, graph, cost

    def _draw_graph(self, rect: Rect, middles: Floats, size: float) -> None:
        assert self._graph is not None
        graph, theme, ink = self._graph, self._theme, self._ink()
        inset = 0.3 * size * (graph.interval is not None)  # so that a point at 100% stays inside

        def at(values: Floats) -> Floats:
            return rect.x + (rect.width - inset) * values[: len(middles)] / graph.top

        x = at(graph.values)
        if graph.interval is None:
            start, half = np.full_like(x, rect.x), 0.42 * size
            ink.boxes(np.column_stack([start, middles - half, x, middles + half]), graph.colour)
            return
        small = theme.scaled(size, 0.85)
        stops: list[tuple[float, str, Align]] = [(0, "0", "center"), (1, "100%", "right")]
        for share, text, align in stops + [(0.5, "50%", "center")] * (rect.width > 10 * small):
            stop = rect.x + (rect.width - inset) * share
            ink.lines([(stop, rect.y, stop, rect.bottom)], theme.tint(0.15), 0.5)
            ink.text(
                stop + inset * share**4, rect.bottom + 0.9 * small, text, small, theme.muted, align
            )
        low, high = map(at, graph.interval)
        ink.lines(np.column_stack([low, middles, high, middles]), graph.colour, 0.13 * size)
        for across, down in np.column_stack([x, middles])[np.isfinite(x)].tolist():
            ink.circle(across, down, 0.26 * size, graph.colour)

    def _ink(self) -> Ink:
        return self._page.ink(self._ax)


def _level(widths: Sequence[float], total: float) -> float:
    """The cap on ``widths`` that makes them sum to at most ``total``."""
    for place, width in enumerate(sorted(widths)):
        if width * (len(widths) - place) > total:
            return max(total / (len(widths) - place), _SHORTEST_NAME)
        total -= width
    return math.inf
