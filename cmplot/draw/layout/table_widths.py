"""Choose the columns that a table shows in a given width, and measure them.

All lengths here are in ems, so that one measurement serves every font size.
"""

import math
from collections.abc import Iterator
from itertools import pairwise
from typing import NamedTuple

from cmplot.draw.style import Style
from cmplot.draw.table_spec import Graph, Section, Table, TextColumn, Ticks
from cmplot.draw.text.fonts import SLACK
from cmplot.draw.text.wrapping import make_printable, measure_cut, shorten, wrap

GROUP_INDENT = 0.7
_SECTION_GAP = 1.3
TICK_SCALE = 0.9  # the font size of tick labels and notes, relative to the table's
_GRAPH_GAP = 1.0
_MIN_GRAPH, _READABLE_GRAPH, _NATURAL_GRAPH, _LONG_GRAPH = 3.5, 6.0, 9.0, 14.0
_MIN_NAME, _READABLE_NAME, _MAX_NAME = 4.0, 10.0, 26.0
_TICK_GAP = 0.6
_LINE, _BLOCK_LINES, _PAGE_LINES = 1.25, 5, 45  # a row, a block's headers and axis, and a page
_MAX_SHRINK = 1.0  # points by which the font shrinks before anything is dropped
_WRAP_COST = 0.01  # wrapping the names counts as cutting this share of their letters


class SizedColumn(NamedTuple):
    """A column with its final text, its width, and the gap before it."""

    column: TextColumn | Graph
    width: float
    gap: float


class SizedSection(NamedTuple):
    """The columns that remain of a section. The table's own columns are one with no header."""

    header: str
    columns: tuple[SizedColumn, ...]

    @property
    def width(self) -> float:
        """The width of the columns and of the gap before each."""
        return sum(each.gap + each.width for each in self.columns)


class SizedTable(NamedTuple):
    """A table as blocks, one below another. Each block is a list of sections."""

    blocks: list[list[SizedSection]]
    width: float
    cut: float  # the share of the names' letters that is left out
    lost: tuple[str, ...]


class _Reduction(NamedTuple):
    """How a table is made narrower. The defaults leave it whole."""

    sections_across: int
    graph_length: float = _READABLE_GRAPH  # 0 drops the graphs
    max_optional: float = math.inf  # columns that are more optional than this are dropped
    wrap_headers: bool = False
    name_width: float = _MAX_NAME
    drop_requested: bool = False  # drop the columns that have a `lost` message


class _Attempt(NamedTuple):
    """A reduction, and how far the names and the font may shrink to make it fit."""

    reduction: _Reduction
    min_name_width: float = _MAX_NAME
    max_shrink: float = _MAX_SHRINK


def measure_natural_width(table: Table, style: Style) -> float:
    """Return the width of the whole table, with graphs of a comfortable length."""
    return _reduce(table, style, _Reduction(len(table.sections), _NATURAL_GRAPH)).width


def fit_columns(
    table: Table, style: Style, size: float, width: float, height: float | None
) -> tuple[float, SizedTable]:
    """Return the font size and the fullest form of `table` that fit in `width` points.

    Only a table that is a figure of its own has a `height`. If nothing fits, the narrowest form
    is returned, and overflows.
    """
    steps = range(int(2 * (size - style.min_size)) + 2)
    sizes = [style.limit_size(size - step / 2) for step in steps]
    for reduction, min_name_width, max_shrink in _list_reductions(table, height and height / size):
        for trial in (each for each in sizes if each >= size - max_shrink):
            sized = _narrow_names(table, style, reduction, width / trial, min_name_width)
            if sized.width * trial <= width + 1e-6:
                return trial, sized
    return trial, sized


def measure_axis(ticks: Ticks, style: Style) -> float:
    """Return the length that an axis needs for the labels of `ticks`."""
    widths = [style.font.width(text) * SLACK for _, text in ticks]
    return (len(ticks) - 1) * (max((a + b) / 2 for a, b in pairwise(widths)) + _TICK_GAP)


def measure_overhang(graph: Graph, style: Style) -> tuple[float, float]:
    """Return how far the labels of the first and the last tick may reach beyond the graph."""
    first, last = (style.font.widest(axis[end][1] for axis in graph.axes) for end in (0, -1))
    return first * SLACK / 2, last * SLACK / 2


def _list_reductions(table: Table, height: float | None) -> Iterator[_Attempt]:
    """Yield ever narrower forms of a table, so that what matters least is given up first."""
    columns = [*table.columns, *(each for section in table.sections for each in section.columns)]
    texts = [each for each in columns if isinstance(each, TextColumn)]
    # At rank 0, brief cells replace the full ones, so a table that has some needs a rank above it.
    ranks = sorted({0, *(max(each.optional, bool(each.brief)) for each in texts)}, reverse=True)
    count = max(len(table.sections), 1)
    options = sorted({math.ceil(count / blocks) for blocks in range(1, count + 1)}, reverse=True)
    lengths = _NATURAL_GRAPH, (_NATURAL_GRAPH + _READABLE_GRAPH) / 2, _READABLE_GRAPH
    if height is not None:
        # Columns of rank 1, such as printed intervals, are worth more blocks if those have room.
        lines = table.n_rows + len(set(table.groups)) + _BLOCK_LINES
        max_blocks = max(min(height / _LINE, _PAGE_LINES) // lines, 1)
        for across in (each for each in options if count <= each * max_blocks):
            yield _Attempt(_Reduction(across, _LONG_GRAPH if ranks[0] > 1 else _NATURAL_GRAPH))
            yield from (_Attempt(_Reduction(across, length, 1)) for length in lengths)
        yield _Attempt(_Reduction(across, max_optional=1), max_shrink=2 * _MAX_SHRINK)
    for across in options:
        if height is not None:
            forms = [_Reduction(across, length, rank) for rank in (1, 0) for length in lengths]
        else:  # beside a matrix, a graph only repeats the numbers, so it goes first
            forms = [_Reduction(across, length) for length in (_READABLE_GRAPH, _MIN_GRAPH)]
            forms += [_Reduction(across, 0, rank) for rank in ranks]
        yield from map(_Attempt, forms)
        # Another block would double the height, which is worth some effort to avoid.
        narrowest = forms[-1]._replace(wrap_headers=True)
        yield _Attempt(narrowest, max_shrink=2 * _MAX_SHRINK)
        yield _Attempt(narrowest, _READABLE_NAME)
    narrowest = narrowest._replace(graph_length=0 if height is None else _MIN_GRAPH)
    yield _Attempt(narrowest, _MIN_NAME, math.inf)
    yield _Attempt(narrowest._replace(drop_requested=True), _MIN_NAME, math.inf)


def _narrow_names(
    table: Table, style: Style, reduction: _Reduction, limit: float, min_width: float
) -> SizedTable:
    """Wrap and shorten the columns of names until the table is `limit` wide, if they can be."""
    whole = _reduce(table, style, reduction)
    if whole.width <= limit or min_width == _MAX_NAME:
        return whole
    widths = sorted(
        each.width
        for each in whole.blocks[0][0].columns
        if isinstance(each.column, TextColumn) and each.column.names
    )
    space = limit - whole.width + sum(widths)
    while widths and widths[0] <= space / len(widths):  # a narrow column leaves room for the other
        space -= widths.pop(0)
    if not widths:
        return whole
    return _reduce(table, style, reduction._replace(name_width=max(space / len(widths), min_width)))


def _reduce(table: Table, style: Style, reduction: _Reduction) -> SizedTable:
    """Apply `reduction` and measure the result, which is cached for the search over sizes."""
    if (table, reduction) in style.measured:
        cached: SizedTable = style.measured[table, reduction]
        return cached
    sections = [Section("", table.columns), *table.sections]
    stub, *others = (
        _size_section(table, each, style, reduction, is_first=not index)
        for index, each in enumerate(sections)
    )
    across = max(reduction.sections_across, 1)
    blocks = [[stub, *others[at : at + across]] for at in range(0, max(len(others), 1), across)]
    width = max(sum(section.width for section in block) for block in blocks)

    texts = [
        each for section in sections for each in section.columns if isinstance(each, TextColumn)
    ]
    before = [each.cells for each in table.columns if isinstance(each, TextColumn) and each.names]
    after = [c.cells for c, _, _ in stub.columns if isinstance(c, TextColumn) and c.names]
    is_wrapped = any("\n" in cell for cells in after for cell in cells)
    cut = max(map(measure_cut, before, after), default=0.0) or _WRAP_COST * is_wrapped
    lost = {each.lost: None for each in texts if each.lost and reduction.drop_requested}
    style.measured[table, reduction] = sized = SizedTable(blocks, width, cut, tuple(lost))
    return sized


def _size_section(
    table: Table, section: Section, style: Style, reduction: _Reduction, is_first: bool
) -> SizedSection:
    columns = []
    for each in section.columns:
        if isinstance(each, Graph):
            columns += [_size_graph(each, style, reduction)] if reduction.graph_length else []
        elif each.optional <= reduction.max_optional and not (
            each.lost and reduction.drop_requested
        ):
            columns.append(_size_text(each, style, reduction))
    gap = GROUP_INDENT * any(table.groups) if is_first else _SECTION_GAP
    columns[0] = columns[0]._replace(gap=gap)
    width = sum(each.gap + each.width for each in columns) - columns[0].gap
    font = style.table_title_font
    lines = wrap(section.header, font, max(width, _READABLE_NAME))
    columns[0] = columns[0]._replace(width=columns[0].width + max(font.widest(lines) - width, 0))
    return SizedSection("\n".join(lines), tuple(columns))


def _size_text(column: TextColumn, style: Style, reduction: _Reduction) -> SizedColumn:
    font, cells = style.font, column.cells
    if column.brief and reduction.max_optional == 0:
        cells = column.brief
    if column.names:
        printable = tuple(map(make_printable, cells))
        cells = shorten(printable, font, reduction.name_width, 2, style.names)
    width, header = font.widest(cells), make_printable(column.header)
    limit = reduction.name_width if column.names else _MAX_NAME
    if reduction.wrap_headers:
        limit = max(width, min(font.widest(header.split()), limit), _MIN_NAME)
    lines = wrap(header, font, limit)
    column = column._replace(header="\n".join(lines), cells=cells)
    return SizedColumn(column, max(width, font.widest(lines)), column.gap)


def _size_graph(graph: Graph, style: Style, reduction: _Reduction) -> SizedColumn:
    before, after = measure_overhang(graph, style)
    length = max(reduction.graph_length, measure_axis(graph.axes[-1], style))
    header = graph.header.split() if reduction.wrap_headers else [graph.header]
    length = max(length, min(style.font.widest(header), _NATURAL_GRAPH))
    # The first label may reach under the column before it, but the last one needs room of its own.
    return SizedColumn(graph, length + after, max(before, _GRAPH_GAP))
