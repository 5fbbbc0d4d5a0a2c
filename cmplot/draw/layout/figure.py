"""Lay out a whole figure, given the choices and the width of its matrices."""

import math
from typing import NamedTuple

from cmplot.draw.layout.choices import Choices, Context
from cmplot.draw.layout.colorbar import ColorbarLayout, lay_out_vertical_colorbars
from cmplot.draw.layout.footer import lay_out_footer
from cmplot.draw.layout.geometry import Label, Rect, enclose
from cmplot.draw.layout.heading import Heading, lay_out_heading
from cmplot.draw.layout.matrices import Matrices, lay_out_matrices
from cmplot.draw.layout.phrases import measure_phrases
from cmplot.draw.layout.table import TableLayout, lay_out_table, measure_table
from cmplot.draw.spec import Coloring
from cmplot.draw.style import Style
from cmplot.draw.table_spec import Table

# Lengths in ems.
_TABLE_GAP, _BESIDE_GAP = 1.1, 2.4
_WIDEST_HEADING = 34.0  # a figure that chooses its width grows this far for a line of text
_TABLE_SCALE = 0.93


class PlacedTable(NamedTuple):
    """A table, and where its top left corner is."""

    layout: TableLayout
    x: float
    y: float

    @property
    def bounds(self) -> Rect:
        return self.layout.bounds.move(self.x, self.y)


class Layout(NamedTuple):
    """Where everything in a figure goes."""

    choices: Choices
    main: Rect  # of the Axes that all else is placed from
    body: Rect  # of all but the text that wraps to the space
    bounds: Rect
    heading: Heading
    lost: tuple[str, ...]  # what was asked for and has no room
    tables: tuple[PlacedTable, ...] = ()
    matrices: Matrices | None = None
    coloring: Coloring | None = None
    colorbars: tuple[ColorbarLayout, ...] = ()
    labels: tuple[Label, ...] = ()
    has_marks: bool = False

    @property
    def side(self) -> float:
        """The side of a square as large as the main Axes."""
        return math.sqrt(self.main.width * self.main.height)


def lay_out_figure(context: Context, width: float, height: float) -> Layout:
    """Lay out a figure whose matrices have this size. It may not fit the space."""
    spec, size = context.spec, context.choices.size
    matrices = lay_out_matrices(context, width, height)
    main, has_numbers = matrices.rects[0], matrices.cells.format is not None
    coloring = spec.coloring
    is_vertical, is_level = _choose_colorbars(context, coloring, has_numbers)
    bars = []
    if is_vertical:
        beside = enclose(matrices.rects)._replace(right=matrices.bounds.right)
        bars = lay_out_vertical_colorbars(context, coloring.scales, beside)
    level_scales = coloring.scales if is_level and not bars else ()
    block = enclose([matrices.bounds, *(bar.bounds for bar in bars)])

    tables = list(spec.tables) if context.shows("tables") else []
    beside_tables = [t for t in tables if t.beside and context.choices.tables_beside]
    placed = _stack_tables(context, beside_tables, block, enclose(matrices.rects).height)
    body = enclose([block, *(table.bounds for table in placed)])
    below = [table for table in tables if table not in beside_tables]

    has_marks = bool(spec.highlights) and not has_numbers and context.shows("highlights")
    is_listed = has_marks and bool(spec.highlights_header)
    notes = _collect_notes(context, matrices, coloring, bool(bars or level_scales))
    span = _find_span(context, main, body, below, is_listed)
    footer_span = (span[0], block.right) if placed else span
    footer = lay_out_footer(context, matrices, footer_span, level_scales, is_listed, notes)
    bottom = max(footer.bounds.bottom, body.bottom)
    placed += _flow_tables(context, below, span, bottom + _TABLE_GAP * size)
    bounds = enclose([body, footer.bounds, *(table.bounds for table in placed)])

    over = bounds if tables else enclose(matrices.rects)._replace(top=body.top)
    heading = lay_out_heading(context, over, span)
    has_colorbar = bool(bars or level_scales)
    return Layout(
        context.choices,
        main,
        body,
        enclose([bounds, heading.bounds]),
        heading,
        _list_lost(context, matrices, has_colorbar),
        tuple(placed),
        matrices,
        coloring,
        (*bars, *footer.colorbars),
        (*matrices.side_labels, *footer.labels),
        has_marks,
    )


def lay_out_lone_table(context: Context) -> Layout:
    """Lay out a figure that is one table, whose graph is the main Axes."""
    (table,), space, size = context.spec.tables, context.space, context.choices.size
    width, height = space.width, space.height
    if space.kind == "engine":
        width = width + space.free.left + space.free.right
        height = height + space.free.top + space.free.bottom
    if width == math.inf:
        width = measure_table(table, context.style, size) + 6 * size
    heading = lay_out_heading(context, Rect(0, 0, width, 0), (0, width))
    gap = size / 4 if heading.bounds.height else 0
    layout = lay_out_table(table, context.style, size, width, height - heading.bounds.height - gap)
    placed = PlacedTable(layout, 0, gap)
    lost = ("some of the rows",) if layout.rows < len(table.columns[0].cells) else ()
    bounds = enclose([placed.bounds, heading.bounds])
    return Layout(
        context.choices, layout.axes.move(0, gap), bounds, bounds, heading, lost, (placed,)
    )


def _choose_colorbars(context: Context, coloring: Coloring, has_numbers: bool) -> tuple[bool, bool]:
    """Tell whether to try upright colour bars, and whether to fall back on level ones."""
    made, asked = context.edits.colorbars, context.spec.colorbar
    is_gone = context.edits.has_own_colorbar or any(each.removed for each in made)
    if asked is False or is_gone or not context.shows("colorbar"):
        return False, False
    is_edited = any(each.label.text or each.ticks or each.tick_size for each in made)
    is_needed = bool(asked or is_edited or not has_numbers or coloring.scales[0].signed)
    if made and made[0].vertical:  # a Colorbar cannot be turned
        return is_needed or context.shows("side colorbar"), False
    return not made and context.shows("side colorbar"), is_needed


def _collect_notes(
    context: Context, matrices: Matrices, coloring: Coloring, has_colorbar: bool
) -> list[str]:
    if not context.shows("notes"):
        return []
    notes = [*(coloring.notes_with_colorbar if has_colorbar else coloring.notes_without_colorbar)]
    if matrices.cells.format is not None:
        notes.append(context.spec.matrices[0].formats[matrices.cells.format].note)
    notes = [*dict.fromkeys([*notes, *matrices.rows.notes, *matrices.columns.notes])]
    notes = [
        note
        for note in notes
        if not any(other.startswith(note) for other in notes if other != note)
    ]
    return [*notes, *context.spec.notes]


def _find_span(
    context: Context, main: Rect, body: Rect, tables: list[Table], is_listed: bool
) -> tuple[float, float]:
    """Give the left and right edge that wrapping text may reach."""
    space, spec, style = context.space, context.spec, context.style
    if space.width < math.inf:
        x, _ = space.place(main, body)
        left, right = -x - space.free.left, space.width - x + space.free.right
        if space.kind == "fixed":  # keep near the Axes, however empty the figure is
            return max(left, min(body.left, -x)), min(right, max(body.right, space.width - x))
        return left, right
    size = context.choices.size
    summary = measure_phrases(spec.summary, style.font) * context.small
    title = style.title_font.widest([spec.title]) * size * style.title_scale * 1.05
    text = min(
        max(title, summary / 2 if summary > 1.2 * body.width else summary), _WIDEST_HEADING * size
    )
    widths = [measure_table(table, style, _get_table_size(context)) for table in tables]
    spare = max(text, *widths, _WIDEST_HEADING * size if is_listed else 0, body.width) - body.width
    return body.left - spare / 2, body.right + spare / 2


def _get_table_size(context: Context) -> float:
    return context.style.limit_size(context.choices.size * _TABLE_SCALE)


def _lay_out_once(table: Table, style: Style, size: float, width: float) -> TableLayout:
    """Lay out a table, which stays the same while one size of matrix after another is tried."""
    if (key := (table, size, round(width, 3))) not in style.measured:
        style.measured[key] = lay_out_table(table, style, size, width)
    layout: TableLayout = style.measured[key]
    return layout


def _stack_tables(
    context: Context, tables: list[Table], block: Rect, height: float
) -> list[PlacedTable]:
    """Stack tables right of `block`, centred on the matrices' `height` if they are shorter."""
    size, style = _get_table_size(context), context.style
    width = max((measure_table(table, style, size) for table in tables), default=0)
    layouts = [_lay_out_once(table, style, size, width) for table in tables]
    total = sum(layout.bounds.height + _TABLE_GAP * size for layout in layouts) - _TABLE_GAP * size
    y, placed = 0.0 if context.spec.is_report else max((height - total) / 2, 0), []
    for layout in layouts:
        placed.append(PlacedTable(layout, block.right + _BESIDE_GAP * size, y))
        y += layout.bounds.height + _TABLE_GAP * size
    return placed


def _flow_tables(
    context: Context, tables: list[Table], span: tuple[float, float], y: float
) -> list[PlacedTable]:
    """Put tables one under another, or two abreast where both fit whole."""
    size, style, width = _get_table_size(context), context.style, span[1] - span[0]
    placed, tables = [], list(tables)
    while tables:
        widths = [measure_table(table, style, size) for table in tables[:2]]
        spare = width - sum(widths) - _BESIDE_GAP * size
        if len(widths) < 2 or spare < 0:
            widths = [width]
        else:
            widths[1] += spare
        x, row = span[0], []
        for own in widths:
            layout = _lay_out_once(tables.pop(0), style, size, own)
            margin = max(own - layout.bounds.width, 0) / 2 if len(context.spec.tables) == 1 else 0
            row.append(PlacedTable(layout, x + margin, y))
            x += own + _BESIDE_GAP * size
        placed += row
        y = max(table.bounds.bottom for table in row) + _TABLE_GAP * size
    return placed


def _list_lost(context: Context, matrices: Matrices, has_colorbar: bool) -> tuple[str, ...]:
    spec, first, format = context.spec, context.spec.matrices[0], matrices.cells.format
    is_replaced = context.edits.has_own_colorbar or any(e.removed for e in context.edits.colorbars)
    has_summary = bool(spec.summary or first.summary)
    lacks_numbers = format is None and all(matrices.cells.window)
    tests = {
        "the numbers in the cells": spec.numbers_asked and lacks_numbers,
        "" if format is None else first.formats[format].lost: True,
        "the colour bar": spec.colorbar and not has_colorbar and not is_replaced,
        "the metrics by class": first.strips and not context.shows("strips"),
        "the summary": has_summary and not context.shows("summary"),
        "the tables": spec.tables and not context.shows("tables"),
        "the title": spec.title_asked and spec.title and not context.shows("labels"),
        "the class names": not context.shows("names"),
    }
    return tuple(what for what, is_lost in tests.items() if what and is_lost)
