"""Lay out a whole figure, given the choices and the size of its matrices."""

import math
from typing import NamedTuple

from cmplot.draw.layout.arrange_tables import (
    PlacedTable,
    arrange_tables_below,
    arrange_tables_beside,
    measure_widest_table,
)
from cmplot.draw.layout.choices import Choices, Context
from cmplot.draw.layout.colorbar import ColorbarLayout, lay_out_vertical_colorbars
from cmplot.draw.layout.footer import lay_out_footer
from cmplot.draw.layout.geometry import Label, Margins, Rect, Span, enclose, overlap
from cmplot.draw.layout.heading import Heading, lay_out_heading
from cmplot.draw.layout.matrices import Matrices, lay_out_matrices
from cmplot.draw.layout.phrases import set_phrases
from cmplot.draw.layout.table import lay_out_table, measure_table
from cmplot.draw.table_spec import Table

# Lengths in ems.
_MAX_TEXT_WIDTH = 34.0  # a figure that chooses its own width grows this far for a line of text
_EXTRA_GRAPH_WIDTH = 6.0  # for the graph of a table that is a figure of its own
_GAP_BELOW_TITLE = 0.25
_PLAIN_NAME_HEIGHT = 1.5  # only a formula is taller
_TABLE_NOTE_SCALE = 0.9


class Layout(NamedTuple):
    """The position of everything in a figure.

    Attributes
    ----------
    main : Rect
        The main Axes. All other artists are positioned relative to it.
    frame : Rect
        The part that stays within the position of a user's Axes, and so lines up with the
        neighbouring Axes: the matrices, and anything above them if titles must line up.
    body : Rect
        The parts whose width does not adapt to the space: the matrices with their labels, and
        the strips, colour bars and tables beside them.
    bounds : Rect
        Everything.
    lost : tuple of str
        The parts that the user asked for and that do not fit, as the warning names them.
    """

    choices: Choices
    main: Rect
    frame: Rect
    body: Rect
    bounds: Rect
    heading: Heading
    lost: tuple[str, ...]
    tables: tuple[PlacedTable, ...] = ()
    matrices: Matrices | None = None
    colorbars: tuple[ColorbarLayout, ...] = ()
    labels: tuple[Label, ...] = ()
    has_marks: bool = False

    @property
    def side(self) -> float:
        """The side of a square with the area of the main Axes."""
        return math.sqrt(self.main.width * self.main.height)


def lay_out_figure(context: Context, width: float, height: float) -> Layout:
    """Lay out a figure whose matrices each have this size. The result may overflow the space."""
    spec, space = context.spec, context.space
    matrices = lay_out_matrices(context, width, height)
    grid, has_numbers = enclose(matrices.rects), matrices.cells.format is not None

    try_vertical, try_horizontal = _choose_colorbars(context, has_numbers)
    side_bars = []
    if try_vertical:
        beside = grid._replace(right=matrices.bounds.right)
        side_bars = lay_out_vertical_colorbars(context, spec.coloring.scales, beside)
    footer_scales = spec.coloring.scales if try_horizontal and not side_bars else ()
    has_colorbar = bool(side_bars or footer_scales)
    decorated = enclose([matrices.bounds, *(bar.bounds for bar in side_bars)])

    tables = spec.tables if context.shows("tables") else ()
    tables_beside = [table for table in tables if table.key in context.choices.tables_beside]
    tables_below = [table for table in tables if table not in tables_beside]
    placed = arrange_tables_beside(context, tables_beside, decorated.right, grid.height)
    body = enclose([decorated, *(table.bounds for table in placed)])

    has_marks = bool(spec.highlights) and not has_numbers and context.shows("highlights")
    lists_marks = has_marks and bool(spec.highlights_header)
    if space.width == math.inf:
        span, edges = _find_natural_span(context, body, tables_below, lists_marks), None
    else:
        span, edges = _find_span(context, grid, body)
    notes = _collect_notes(context, matrices, has_colorbar)
    footer_span = (span[0], decorated.right) if placed else span
    footer_notes, last_notes = ([], notes) if tables_below else (notes, [])
    footer = lay_out_footer(
        context, matrices, footer_span, footer_scales, lists_marks, footer_notes
    )
    bottom = max(footer.bounds.bottom, body.bottom)
    placed += arrange_tables_below(context, tables_below, span, bottom)
    content = enclose([body, footer.bounds, *(table.bounds for table in placed)])
    note_lines, content = _append_notes(context, last_notes, placed, content, span[1])

    # Among other subplots, the title stands over the matrix unless tables are beside it.
    spans_tables = tables_beside if context.in_axes else tables
    over = (content if spans_tables else grid)._replace(top=matrices.top)
    heading = lay_out_heading(context, over, span, edges)
    # A colour bar may rise above the matrix, which matters only if the heading is wide enough.
    if any(overlap(heading.bounds, bar.bounds) for bar in side_bars):
        heading = lay_out_heading(context, over._replace(top=body.top), span, edges)
    lost = _list_lost_parts(context, matrices, has_colorbar)
    lost += [part for table in placed for part in table.layout.lost]
    return Layout(
        choices=context.choices,
        main=matrices.rects[0],
        frame=grid if space.title_line is None else grid._replace(top=heading.summary_rect.top),
        body=body,
        bounds=enclose([content, heading.bounds]),
        heading=heading,
        lost=tuple(dict.fromkeys(lost)),
        tables=tuple(placed),
        matrices=matrices,
        colorbars=(*side_bars, *footer.colorbars),
        labels=(*matrices.side_labels, *footer.labels, *note_lines),
        has_marks=has_marks,
    )


def lay_out_lone_table(context: Context) -> Layout:
    """Lay out a figure that is a single table, whose graph is the main Axes."""
    (table,), style, space = context.spec.tables, context.style, context.space
    table = table.relabel(context.edits.columns.label.text, context.edits.rows.label.text)
    size = context.choices.size
    # In a user's Axes the table also fills the margins where another plot has its tick labels.
    margins, (usual_left, usual_bottom) = Margins(), style.usual_margins
    if context.in_axes:
        margins = Margins(left=usual_left, bottom=usual_bottom)
    free = Margins(*map(min, space.free, margins))
    width = space.width + free.left + free.right
    if width == math.inf:
        width = measure_table(table, style, size) + _EXTRA_GRAPH_WIDTH * size
    left = margins.left if space.kind == "cell" else max(free.left, 0)
    edges = None if space.title_line is None else (left, width)
    heading = lay_out_heading(context, Rect(0, 0, width, 0), (0, width), edges)

    top = _GAP_BELOW_TITLE * size if heading.titles and not context.in_axes else 0
    height = space.height + free.bottom - top - max(-heading.bounds.top - space.free.top, 0)
    # A tall formula hangs below the middle of its row, and so may hang below the last row.
    descent = size * max(style.name_spacing - _PLAIN_NAME_HEIGHT, 0) / 4
    layout = lay_out_table(table, style, size, width, height - descent)
    placed = PlacedTable(layout, 0, top)
    bounds = frame = enclose([placed.bounds.grow(Margins(bottom=descent)), heading.bounds])
    if context.in_axes:
        bottom = margins.bottom if space.kind == "cell" else max(free.bottom, 0)
        frame = Rect(left, 0, width, height - bottom)
    main = layout.axes.move(0, top)
    return Layout(context.choices, main, frame, bounds, bounds, heading, layout.lost, (placed,))


def _choose_colorbars(context: Context, has_numbers: bool) -> tuple[bool, bool]:
    """Return whether to try vertical colour bars, and whether to fall back on horizontal ones."""
    existing, asked = context.edits.colorbars, context.spec.colorbar
    if asked is False or _is_colorbar_replaced(context) or not context.shows("colorbar"):
        return False, False
    is_edited = any(each.label.text or each.ticks or each.tick_size for each in existing)
    is_key = context.spec.coloring.scales[0].signed or not has_numbers
    is_needed = bool(asked or is_edited or (is_key and context.shows("colour key")))
    if existing and existing[0].vertical:  # a Colorbar cannot change its orientation
        return is_needed or context.shows("side colorbar"), False
    return not existing and context.shows("side colorbar"), is_needed


def _is_colorbar_replaced(context: Context) -> bool:
    """Return True if the user has removed the colour bar, or has added their own."""
    return context.edits.has_own_colorbar or any(each.removed for each in context.edits.colorbars)


def _collect_notes(context: Context, matrices: Matrices, has_colorbar: bool) -> list[str]:
    if not context.shows("notes"):
        return []
    coloring = context.spec.coloring
    notes = list(coloring.notes_with_colorbar)
    if not has_colorbar and context.shows("colour note"):
        notes = list(coloring.notes_without_colorbar)
    if matrices.cells.format is not None:
        notes.append(context.spec.matrices[0].formats[matrices.cells.format].note)
    notes = [*dict.fromkeys([*notes, *matrices.rows.notes, *matrices.columns.notes])]
    # A note is redundant if another one starts with the same words and says more.
    kept = [a for a in notes if not any(b != a and b.startswith(a) for b in notes)]
    return [*kept, *context.spec.notes]


def _append_notes(
    context: Context, notes: list[str], tables: list[PlacedTable], content: Rect, right: float
) -> tuple[list[Label], Rect]:
    """Put `notes` under the tables, where the tables' own notes are. Return the new bounds too."""
    if not any(notes):
        return [], content
    last, left = tables[-1].layout, min(table.x for table in tables)
    size = context.style.limit_size(last.size * _TABLE_NOTE_SCALE)
    lines, block = set_phrases(notes, context.style.font, size, right - left, "left")
    rect = block.move(left, content.bottom + (0 if last.table.notes else size / 2))
    return [line.move(rect.left, rect.top) for line in lines], enclose([content, rect])


def _find_span(context: Context, grid: Rect, body: Rect) -> tuple[Span, Span | None]:
    """Return the limits for tables and wrapped text, and the edges that side titles align with."""
    space = context.space
    left = -space.place(grid, body)[0]
    right = left + space.width
    min_left, max_right = left - space.free.left, right + space.free.right
    left, right = left - space.inset.left, right + space.inset.right
    # However empty the rest of the figure is, keep to the margins that any plot would use.
    usual_left = left - context.style.usual_margins[0]
    span = max(min_left, min(body.left, usual_left)), min(max_right, max(body.right, right))
    return span, None if space.title_line is None else (left, right)


def _find_natural_span(
    context: Context, body: Rect, tables: list[Table], lists_marks: bool
) -> Span:
    """Return the limits for tables and wrapped text in a figure that chooses its own width."""
    spec, style, size = context.spec, context.style, context.choices.size
    title = style.title_font.width(spec.title) * size * style.title_scale * 1.05
    summary = style.font.widest(spec.summary) * context.small * 1.05  # it wraps between phrases
    text = min(math.inf if lists_marks else max(title, summary), _MAX_TEXT_WIDTH * size)
    extra = max(text, measure_widest_table(context, tables), body.width) - body.width
    return body.left - extra / 2, body.right + extra / 2


def _list_lost_parts(context: Context, matrices: Matrices, has_colorbar: bool) -> list[str]:
    spec, first, cells = context.spec, context.spec.matrices[0], matrices.cells
    # Numbers are not lost if the view holds no whole cell to print them in.
    lacks_numbers = cells.format is None and all(cells.window)
    is_lost = {
        "the numbers in the cells": spec.explicit_numbers and lacks_numbers,
        "" if cells.format is None else first.formats[cells.format].lost: True,
        "the colour bar": spec.colorbar and not (has_colorbar or _is_colorbar_replaced(context)),
        "the metrics by class": first.strips and not context.shows("strips"),
        "the summary": (spec.summary or first.summary) and not context.shows("summary"),
        "the tables": spec.tables and not context.shows("tables"),
        "the title": spec.explicit_title and spec.title and not context.shows("labels"),
        "the class names": not context.shows("names"),
    }
    return [part for part in is_lost if part and is_lost[part]]
