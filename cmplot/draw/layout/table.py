"""Tables: columns of text, with bars or whiskers after them."""

import math
from collections.abc import Sequence
from typing import NamedTuple

from cmplot.draw.layout.geometry import SHIFT, Label, Rect
from cmplot.draw.layout.phrases import set_phrases
from cmplot.draw.style import Style
from cmplot.draw.table_spec import Column, Table
from cmplot.draw.text.fonts import SLACK
from cmplot.draw.text.wrapping import make_printable, measure_cut, shorten, wrap

# Lengths in ems.
_PITCHES = (1.25, 1.5, 2.4)  # of rows: the tightest, the usual and the loosest
_LOOSEST_GAP = 1.5  # added between the columns of a table that has no graph to fill its width
_HEADER = 1.2  # lines that a title or the headers take
_SWATCH, _GRAPH_GAP = 1.5, 1.0
_SHORTEST_GRAPH, _USUAL_GRAPH = 3.5, 9.0
_SHORTEST_NAME, _LONGEST_NAME = 4.0, 26.0
_TICKS = 1.7
_SHRINK_FOR_GRAPH = 1.0  # points
_NOTE_SCALE = 0.9
_WRAPPED = 0.01  # wrapping names counts as cutting this much of them


class TableLayout(NamedTuple):
    """One table, with its top left corner at (0, 0)."""

    table: Table
    rows: int  # how many are shown
    size: float
    labels: tuple[Label, ...]
    axes: Rect  # of the graph or, if there is none, of all the rows
    has_graph: bool
    rule: float | None  # the height of the line under the headers
    bounds: Rect
    cut: float  # the share of the names' letters that is left out


class _Columns(NamedTuple):
    columns: list[Column]
    widths: list[float]  # in ems
    graph: float  # the width of the graph with the gaps round it, or 0

    def measure(self) -> float:
        return sum(self.widths) + sum(column.gap for column in self.columns[1:]) + self.graph


def measure_table(table: Table, style: Style, size: float) -> float:
    """Give the width that `table` takes when nothing limits it."""
    if table not in style.measured:
        columns = _fit_columns(table, style, math.inf, True).measure() + _measure_swatch(table)
        style.measured[table] = max(columns, style.table_title_font.widest([table.title]))
    return size * float(style.measured[table])


def lay_out_table(
    table: Table, style: Style, size: float, width: float, height: float | None = None
) -> TableLayout:
    """Lay out `table` in `width`, which it overflows only if it must.

    Given a `height`, the table is a figure of its own: it keeps its graph, and fills the space.
    """
    size, fitted = _fit_size(table, style, size, width, keep_graph=height is not None)
    columns = fitted.columns
    line = size * style.font.line
    small = style.limit_size(size * _NOTE_SCALE)
    spare = max(width / size - _measure_swatch(table) - fitted.measure(), 0)
    loosened = 0.0 if fitted.graph else min(spare / max(len(columns) - 1, 1), _LOOSEST_GAP)

    titles = wrap(table.title, style.table_title_font, width / size) if table.title else []
    labels = [
        Label(text, 0, (at * _HEADER + 0.5) * line, size, tone="title")
        for at, text in enumerate(titles)
    ]
    has_headers = any(column.header for column in columns)
    top = (len(titles) + (1 if has_headers else 0)) * _HEADER * line
    tallest = max((cell.count("\n") for column in columns for cell in column.cells), default=0)
    least = style.name_spacing if any(column.names for column in columns) else 0  # for tall maths
    tightest, pitch, loosest = (size * max(ems, least) + tallest * line for ems in _PITCHES)
    rows = len(columns[0].cells)
    ticks = _TICKS * small if fitted.graph and table.graph and table.graph.ticks else 0.0

    def set_notes(rows: int) -> tuple[list[Label], Rect]:
        notes = [*table.notes, table.note_rows(rows) if table.note_rows else ""]
        return set_phrases(notes, style.font, small, width, "left")

    if height is not None and height < math.inf and rows:
        space = height - top - ticks - set_notes(rows)[1].height - small / 2
        rows = max(1, min(rows, int(space / tightest + 1e-6)))
        pitch = max(min(space / rows, loosest), tightest)
    x = _measure_swatch(table) * size
    for index, (column, own) in enumerate(zip(columns, fitted.widths, strict=True)):
        x += (column.gap + loosened) * size if index else 0
        model = Label("", x + own * size * SHIFT[column.align], 0, size, column.align, "muted")
        if column.header:
            labels.append(model._replace(text=column.header, y=top - (_HEADER - 0.5) * line))
        model = model if column.muted else model._replace(tone="text")
        for row, cell in enumerate(column.cells[:rows]):
            labels.append(model._replace(text=cell, y=top + (row + 0.5) * pitch, key=(row, index)))
        x += own * size
    axes = Rect(0, top, x, top + max(rows, 1) * pitch)
    if fitted.graph:
        before, after = (size * each for each in _measure_overhang(table, style))
        axes = axes._replace(left=x + before, right=x + (fitted.graph + spare) * size - after)
        x += (fitted.graph + spare) * size

    notes, block = set_notes(rows)
    bottom = axes.bottom + ticks + (small / 2 if notes else 0)
    if notes and block.right + 2 * _GRAPH_GAP * size <= axes.left:  # they fit beside the ticks
        bottom = axes.bottom + max(small / 2, ticks - block.height)
    labels += [note.move(0, bottom) for note in notes]
    right = max(x, block.right, size * style.table_title_font.widest(titles))
    names = ([column.cells for column in each if column.names] for each in (table.columns, columns))
    cut = max(map(measure_cut, *names), default=0.0) or (_WRAPPED if tallest else 0.0)
    bounds = Rect(0, 0, right, bottom + block.height)
    return TableLayout(
        table, rows, size, tuple(labels), axes, bool(fitted.graph), top or None, bounds, cut
    )


def _fit_size(
    table: Table, style: Style, size: float, width: float, keep_graph: bool
) -> tuple[float, _Columns]:
    """Shrink the text a little if that keeps the graph, and as far as it must to fit."""
    best = None
    for halves in range(int(2 * (size - style.min_size)) + 2):
        trial = style.limit_size(size - halves / 2)
        limit = width / trial - _measure_swatch(table)
        fitted = _fit_columns(table, style, limit, keep_graph)
        if fitted.measure() <= limit + 1e-6:
            best = best or (trial, fitted)
            if fitted.graph or table.graph is None:
                return trial, fitted
        if best and trial <= size - _SHRINK_FOR_GRAPH:
            break
    return best or (trial, fitted)


def _measure_swatch(table: Table) -> float:
    return _SWATCH if table.swatches else 0.0


def _measure_overhang(table: Table, style: Style) -> tuple[float, float]:
    """Give the ems that a graph needs before and after it, where its end ticks stand out."""
    texts = [text for _, text in table.graph.ticks] if table.graph else []
    before, after = (style.font.widest(end) * SLACK / 2 for end in (texts[:1], texts[-1:]))
    return max(before, _GRAPH_GAP), after


def _drop_optional(columns: Sequence[Column]) -> list[Column]:
    return [each._replace(cells=each.brief or each.cells) for each in columns if not each.optional]


def _fit_columns(table: Table, style: Style, limit: float, keep_graph: bool) -> _Columns:
    """Fit the columns in `limit` ems. The graph goes first, then optional columns, then letters."""
    font = style.font

    def measure(columns: list[Column], graph: float) -> _Columns:
        return _Columns(columns, [font.widest([c.header, *c.cells]) for c in columns], graph)

    def narrow(columns: Sequence[Column], width: float) -> list[Column]:
        def cut(cells: tuple[str, ...]) -> tuple[str, ...]:
            return shorten(tuple(map(make_printable, cells)), font, width, 2, style.names)

        return [each._replace(cells=cut(each.cells)) if each.names else each for each in columns]

    columns = narrow(table.columns, _LONGEST_NAME)
    graphs = [0.0]
    if table.graph is not None:
        ticks = max((font.width(text) for _, text in table.graph.ticks), default=0) * SLACK
        ticks *= len(table.graph.ticks) - 1
        least = max(_SHORTEST_GRAPH, ticks)
        lengths = [max(_USUAL_GRAPH, least), least]
        graphs = [length + sum(_measure_overhang(table, style)) for length in lengths]
        graphs += [] if keep_graph else [0.0]
    needed = _drop_optional(columns)
    for kept, graph in [*((columns, graph) for graph in graphs), (needed, graphs[-1])]:
        if (fitted := measure(kept, graph)).measure() <= limit + 1e-6:
            return fitted
    names = sorted(width for c, width in zip(needed, fitted.widths, strict=True) if c.names)
    space = limit - fitted.measure() + sum(names)
    while names and names[0] <= space / len(names):  # a narrow column leaves its room to the other
        space -= names.pop(0)
    whole = _drop_optional(table.columns)
    return measure(narrow(whole, max(space / max(len(names), 1), _SHORTEST_NAME)), graphs[-1])
