"""Lay out a table: its title, headers, rows, graphs and notes."""

import math
from itertools import pairwise
from typing import NamedTuple

from cmplot.draw.layout.geometry import SHIFT, Label, Rect
from cmplot.draw.layout.phrases import set_phrases
from cmplot.draw.layout.table_widths import (
    GROUP_INDENT,
    TICK_SCALE,
    SizedColumn,
    SizedSection,
    SizedTable,
    fit_columns,
    measure_axis,
    measure_natural_width,
    measure_overhang,
)
from cmplot.draw.style import Style
from cmplot.draw.table_spec import Graph, Table, TextColumn, Ticks
from cmplot.draw.text.wrapping import make_printable, shorten, wrap

# Lengths in ems.
_MIN_PITCH, _PITCH, _MAX_PITCH = 1.25, 1.5, 2.4  # from one row to the next
_MAX_EXTRA_GAP = 1.5  # added between the columns of a table that has no graph to fill its width
_MAX_GRAPH = 28.0  # in a table that accompanies a matrix, which a longer bar would outweigh
_HEADER_PAD = 0.25
_TICKS_HEIGHT = 1.7
_BLOCK_GAP = 0.8
_NOTE_CLEARANCE = 2.0  # between a note and the ticks beside it
_MAX_NATURAL_WIDTH = 76.0  # for a table with sections, which can continue in a second block


class PlacedGraph(NamedTuple):
    """The Axes of a graph, and the ticks that have room on it."""

    rect: Rect
    ticks: Ticks


class TableLayout(NamedTuple):
    """One table, with its top left corner at (0, 0)."""

    table: Table
    size: float
    lines: tuple[int | str, ...]  # from the top: the index of a row, or a group's heading
    labels: tuple[Label, ...]
    axes: Rect  # of the first graph or, if there is none, of all the rows
    graphs: tuple[PlacedGraph, ...]  # of the table's graphs, in order; the last may be dropped
    rules: tuple[Rect, ...]  # horizontal lines
    stripes: tuple[Rect, ...]
    bounds: Rect
    cut: float  # the share of the names' letters that is left out
    lost: tuple[str, ...]  # what was asked for and does not fit

    @property
    def rows(self) -> int:
        """The number of rows that are shown."""
        return sum(isinstance(line, int) for line in self.lines)


def measure_table(table: Table, style: Style, size: float) -> float:
    """Return the width that `table` takes when nothing limits it, in points."""
    width = measure_natural_width(table, style)
    if table.sections:
        width = min(width, _MAX_NATURAL_WIDTH)
    return size * max(width, style.table_title_font.widest([table.title]))


def lay_out_table(
    table: Table,
    style: Style,
    size: float,
    width: float,
    height: float | None = None,
    compact: bool = False,
) -> TableLayout:
    """Lay out `table` in `width`, which it overflows only if its narrowest form does.

    With a `height`, the table is a figure of its own. It then keeps its graphs, and drops rows or
    spreads them to fill the height. A `compact` table has its rows as close as they can be.
    """
    size, sized = fit_columns(table, style, size, width, height)
    max_graph = _MAX_GRAPH if height is None else math.inf
    blocks = _stretch(sized, width / size, max_graph)
    small, line_height = style.limit_size(size * TICK_SCALE), size * style.font.line
    titles = wrap(table.title, style.table_title_font, width / size) if table.title else []
    top = len(titles) * (line_height + _HEADER_PAD * size)
    has_ticks = any(graph.has_axis for block in blocks for graph in _list_graphs(block))
    ticks_height = _TICKS_HEIGHT * small * has_ticks

    def lay_out_notes(n_rows: int) -> tuple[list[Label], Rect]:
        notes = [table.note_rows(n_rows) if table.note_rows else "", *table.notes]
        return set_phrases(notes, style.font, small, width, "left")

    min_pitch, pitch, max_pitch = _list_pitches(blocks[0], style, size)
    lines, pitch = _list_lines(table, table.n_rows), min_pitch if compact else pitch
    if height is not None and height < math.inf and lines:
        n_rows = most_rows = min(table.n_rows, max(int(height / min_pitch), 1))
        while True:
            lines = _list_lines(table, n_rows)
            space = height - top - small / 2 - lay_out_notes(n_rows)[1].height + _BLOCK_GAP * size
            for block in blocks:
                space -= (sum(_measure_headers(block, style)) + _BLOCK_GAP) * size + ticks_height
            pitch = space / len(blocks) / len(lines)
            if pitch >= min_pitch - 1e-6 or n_rows == len(blocks) == 1:
                break
            # Rows go first. If not even one fits in every block, the last block goes.
            n_rows, blocks = (n_rows - 1, blocks) if n_rows > 1 else (most_rows, blocks[:-1])
        pitch = min(max(pitch, min_pitch), max_pitch)

    canvas = _Canvas(style, size, lines, pitch)
    for at, text in enumerate(titles):
        canvas.labels.append(Label(text, 0, (at + 0.5) * line_height, size, tone="title"))
    stripes = []
    for block in blocks:
        body = canvas.add_block(block, top)
        stripes += _list_stripes(lines, body) if table.striped else []
        top = body.bottom + ticks_height + _BLOCK_GAP * size

    n_rows = sum(isinstance(line, int) for line in lines)
    notes, box = lay_out_notes(n_rows)
    y = body.bottom + ticks_height + (small / 2 if notes else 0)
    if has_ticks and notes:
        leftmost = min(graph.rect.left for graph in canvas.graphs)
        if box.right + _NOTE_CLEARANCE * size <= leftmost:  # the notes fit beside the ticks
            y = body.bottom + max(small / 2, ticks_height - box.height)
    right = max(canvas.right, box.right, size * style.table_title_font.widest(titles))
    dropped = {
        "some of the rows": n_rows < table.n_rows and not table.is_excerpt,
        "some of the metrics": len(blocks) < len(sized.blocks),
    }
    return TableLayout(
        table,
        size,
        lines,
        (*canvas.labels, *(note.move(0, y) for note in notes)),
        canvas.graphs[0].rect if canvas.graphs else body,
        tuple(canvas.graphs),
        tuple(canvas.rules),
        tuple(stripes),
        Rect(0, 0, right, y + box.height),
        sized.cut,
        (*sized.lost, *(what for what, is_dropped in dropped.items() if is_dropped)),
    )


def _list_columns(block: list[SizedSection]) -> list[TextColumn | Graph]:
    return [each.column for section in block for each in section.columns]


def _list_graphs(block: list[SizedSection]) -> list[Graph]:
    return [each for each in _list_columns(block) if isinstance(each, Graph)]


def _stretch(sized: SizedTable, width: float, max_graph: float) -> list[list[SizedSection]]:
    """Share the spare width among the graphs or, if there are none, the gaps between columns."""
    # Every block gets the same share, so that axes with the same limits have the same length.
    spares = [max(width - sum(section.width for section in block), 0) for block in sized.blocks]
    graphs = [len(_list_graphs(block)) for block in sized.blocks]
    length = min((spare / n for spare, n in zip(spares, graphs, strict=True) if n), default=0)
    n_gaps = max(len(_list_columns(block)) - 1 for block in sized.blocks)
    gap = 0 if any(graphs) else min(min(spares) / max(n_gaps, 1), _MAX_EXTRA_GAP)
    first = sized.blocks[0][0].columns[0]

    def stretch(each: SizedColumn) -> SizedColumn:
        if isinstance(each.column, Graph):
            return each._replace(width=min(each.width + length, max_graph))
        return each if each is first else each._replace(gap=each.gap + gap)

    return [
        [section._replace(columns=tuple(map(stretch, section.columns))) for section in block]
        for block in sized.blocks
    ]


def _list_pitches(block: list[SizedSection], style: Style, size: float) -> list[float]:
    """Return the smallest, the usual and the largest distance between rows, in points."""
    columns = [each for each in _list_columns(block) if isinstance(each, TextColumn)]
    extra_lines = max((cell.count("\n") for each in columns for cell in each.cells), default=0)
    least = style.name_spacing if any(each.names for each in columns) else 0  # for tall mathtext
    pitches = _MIN_PITCH, _PITCH, _MAX_PITCH
    return [size * (max(ems, least) + extra_lines * style.font.line) for ems in pitches]


def _list_lines(table: Table, n_rows: int) -> tuple[int | str, ...]:
    """Return the `n_rows` most important rows in the table's order, each group under its name."""
    lines: list[int | str] = []
    current = ""
    for row in sorted(table.priority[:n_rows]) if table.priority else range(n_rows):
        if table.groups and table.groups[row] not in ("", current):
            lines.append(current := table.groups[row])
        lines.append(row)
    return tuple(lines)


def _list_stripes(lines: tuple[int | str, ...], body: Rect) -> list[Rect]:
    """Return a rectangle for every other group or, if there are no groups, every other row."""
    starts = [at for at, line in enumerate(lines) if isinstance(line, str)] or range(len(lines))
    edges = [body.top + body.height * at / max(len(lines), 1) for at in (*starts, len(lines))]
    return [body._replace(top=top, bottom=bottom) for top, bottom in pairwise(edges)][1::2]


def _wrap_header(sized: SizedColumn, style: Style) -> list[str]:
    if isinstance(sized.column, TextColumn):
        return sized.column.header.splitlines()
    header, length = sized.column.header, sized.width - measure_overhang(sized.column, style)[1]
    return wrap(header, style.font, length + 1e-6) if header else []


def _measure_headers(block: list[SizedSection], style: Style) -> tuple[float, float]:
    """Return the heights of the sections' headers and of the columns' headers, in ems."""
    spanning = max(len(section.header.splitlines()) for section in block)
    counts = [max(len(_wrap_header(each, style)) for each in part.columns) for part in block]
    if not any(count for count, part in zip(counts, block, strict=True) if part.header):
        spanning, counts = 0, [*counts, spanning]  # with nothing below them, they share a line
    upper, lower = (n * style.font.line + _HEADER_PAD * bool(n) for n in (spanning, max(counts)))
    return upper, lower


class _Canvas:
    """Collects the labels, graphs and rules of a table, one block at a time."""

    def __init__(
        self, style: Style, size: float, lines: tuple[int | str, ...], pitch: float
    ) -> None:
        self._style, self._size, self._lines, self._pitch = style, size, lines, pitch
        self.labels: list[Label] = []
        self.graphs: list[PlacedGraph] = []
        self.rules: list[Rect] = []
        self.right = 0.0
        self._n_blocks = 0

    def add_block(self, block: list[SizedSection], top: float) -> Rect:
        """Add a block whose headers start at `top`, and return the rectangle of its rows."""
        size, style = self._size, self._style
        upper, lower = (ems * size for ems in _measure_headers(block, style))
        body_top = top + upper + lower
        bottom = body_top + max(len(self._lines), 1) * self._pitch
        # With one line of headers, gaps in its rule show where each section begins.
        has_split_rule = not upper and any(section.header for section in block)
        # Text artists are reused by key, so that a user's edit stays with its cell after a resize.
        block_key, x = self._n_blocks, 0.0
        self._n_blocks += 1
        for index, section in enumerate(block):
            left = x + section.columns[0].gap * size
            for place, sized in enumerate(section.columns):
                x += sized.gap * size
                rect = Rect(x, body_top, x + sized.width * size, bottom)
                if isinstance(sized.column, Graph):
                    self._add_graph(sized.column, rect, _wrap_header(sized, style))
                else:
                    self._add_text(sized.column, rect, (block_key, index, place))
                x = rect.right
            model = Label("", left, 0, size, tone="title")
            self._add_header(section.header.splitlines(), model, top + (upper or lower))
            if section.header and upper:
                self.rules.append(Rect(left, top + upper, x, top + upper))
            elif has_split_rule:
                self.rules.append(Rect(left if index else 0, body_top, x, body_top))
        if (upper or lower) and not has_split_rule:
            self.rules.append(Rect(0, body_top, x, body_top))
        self.right = max(self.right, x)
        body = Rect(0, body_top, x, bottom)
        self._add_group_headings(body, block)
        return body

    def _add_header(self, lines: list[str], model: Label, bottom: float) -> None:
        step = self._size * self._style.font.line
        for index, text in enumerate(lines):
            y = bottom - _HEADER_PAD * self._size - (len(lines) - index - 0.5) * step
            self.labels.append(model._replace(text=text, y=y))

    def _add_text(self, column: TextColumn, rect: Rect, key: tuple[int, ...]) -> None:
        x = rect.left + rect.width * SHIFT[column.align]
        model = Label("", x, 0, self._size, column.align, "muted")
        self._add_header(column.header.splitlines(), model, rect.top)
        for at, row in enumerate(self._lines):
            if isinstance(row, int) and column.cells[row]:
                y = rect.top + (at + 0.5) * self._pitch
                label = model._replace(text=column.cells[row], y=y, key=(row, *key))
                self.labels.append(label._replace(tone="muted" if column.muted else "text"))

    def _add_graph(self, graph: Graph, rect: Rect, header: list[str]) -> None:
        size, style = self._size, self._style
        rect = rect._replace(right=rect.right - measure_overhang(graph, style)[1] * size)
        self._add_header(header, Label("", rect.middle[0], 0, size, "center", "muted"), rect.top)
        length = rect.width / style.limit_size(size * TICK_SCALE)
        fitting = (each for each in graph.axes if measure_axis(each, style) <= length)
        self.graphs.append(PlacedGraph(rect, next(fitting, graph.axes[-1])))

    def _add_group_headings(self, body: Rect, block: list[SizedSection]) -> None:
        """Add each group's name, which may run across the text columns up to the first graph."""
        headings = {at: line for at, line in enumerate(self._lines) if isinstance(line, str)}
        n_graphs, size, style = len(_list_graphs(block)), self._size, self._style
        right = self.graphs[-n_graphs].rect.left if n_graphs else body.right
        texts = tuple(map(make_printable, headings.values()))
        texts = shorten(texts, style.table_title_font, right / size - GROUP_INDENT, 1, style.names)
        for at, text in zip(headings, texts, strict=True):
            y = body.top + (at + 0.5) * self._pitch
            self.labels.append(Label(text, 0, y, size, tone="title"))
