"""Arrange a figure's tables beside its matrices or below them."""

from collections.abc import Sequence
from typing import NamedTuple

from cmplot.draw.layout.choices import Context
from cmplot.draw.layout.geometry import Rect, Span
from cmplot.draw.layout.table import TableLayout, lay_out_table, measure_table
from cmplot.draw.table_spec import Table

_ROW_GAP, _COLUMN_GAP = 1.1, 2.4  # ems above a table, and left of it
_TEXT_SCALE = 0.93


class PlacedTable(NamedTuple):
    """A table and the position of its top left corner."""

    layout: TableLayout
    x: float
    y: float

    @property
    def bounds(self) -> Rect:
        return self.layout.bounds.move(self.x, self.y)


def measure_widest_table(context: Context, tables: Sequence[Table]) -> float:
    """Return the width that holds any of `tables` whole."""
    size = _get_font_size(context)
    return max((measure_table(table, context.style, size) for table in tables), default=0.0)


def arrange_tables_beside(
    context: Context, tables: Sequence[Table], left: float, height: float
) -> list[PlacedTable]:
    """Stack `tables` right of `left`, centred on matrices of this `height` if they are shorter."""
    size, width = _get_font_size(context), measure_widest_table(context, tables)
    layouts = [_lay_out_cached(context, table, width) for table in tables]
    total = sum(layout.bounds.height + _ROW_GAP * size for layout in layouts) - _ROW_GAP * size
    y = 0.0 if context.spec.is_report else max((height - total) / 2, 0)
    placed = []
    for layout in layouts:
        placed.append(PlacedTable(layout, left + _COLUMN_GAP * size, y))
        y += layout.bounds.height + _ROW_GAP * size
    return placed


def arrange_tables_below(
    context: Context, tables: Sequence[Table], span: Span, top: float
) -> list[PlacedTable]:
    """Put `tables` below `top`, one under another, or two side by side where both fit whole."""
    size, width = _get_font_size(context), span[1] - span[0]
    is_centred = len(context.spec.tables) == 1
    placed, remaining = [], list(tables)
    while remaining:
        widths = [measure_widest_table(context, [table]) for table in remaining[:2]]
        spare = width - sum(widths) - _COLUMN_GAP * size
        widths = [widths[0], widths[1] + spare] if len(widths) == 2 and spare >= 0 else [width]
        x, row = span[0], []
        for table_width in widths:
            layout = _lay_out_cached(context, remaining.pop(0), table_width)
            margin = max(table_width - layout.bounds.width, 0) / 2 if is_centred else 0
            row.append(PlacedTable(layout, x + margin, top + _ROW_GAP * size))
            x += table_width + _COLUMN_GAP * size
        placed += row
        top = max(table.bounds.bottom for table in row)
    return placed


def _get_font_size(context: Context) -> float:
    return context.style.limit_size(context.choices.size * _TEXT_SCALE)


def _lay_out_cached(context: Context, table: Table, width: float) -> TableLayout:
    """Lay out a table once, since it stays the same while many matrix sizes are tried."""
    style, size = context.style, _get_font_size(context)
    compact = not context.shows("table spacing")
    if (key := (table, size, round(width, 3), compact)) not in style.measured:
        style.measured[key] = lay_out_table(table, style, size, width, compact=compact)
    layout: TableLayout = style.measured[key]
    return layout
