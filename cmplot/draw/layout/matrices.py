"""Lay out one matrix or a grid of them, with tick labels, axis labels, strips and headings."""

from typing import NamedTuple

from cmplot.draw.layout.axis_labels import AxisLabel, measure_axis_label, measure_ticks_near_label
from cmplot.draw.layout.cells import CellLayout, lay_out_cells
from cmplot.draw.layout.choices import Context
from cmplot.draw.layout.geometry import Label, Rect, enclose
from cmplot.draw.layout.heading import Heading, lay_out_grid_headings
from cmplot.draw.layout.strips import Strips, lay_out_strips
from cmplot.draw.layout.tick_labels import Ticks
from cmplot.draw.layout.ticks import lay_out_row_keys, lay_out_ticks
from cmplot.draw.text.wrapping import make_printable, shorten

# Lengths in ems.
_COLUMN_GAP, _ROW_GAP = 1.3, 0.9  # between the matrices of a grid
_GROUP_GAP, _MIN_GROUP_WIDTH, _MAX_GROUP_WIDTH = 0.5, 4.0, 9.0  # for the names of class groups


class Matrices(NamedTuple):
    """All matrices of a figure. The first has its top left corner at (0, 0)."""

    rects: tuple[Rect, ...]
    ncols: int
    rows: Ticks
    columns: Ticks
    cells: CellLayout
    strips: Strips  # the same for each matrix, relative to its own corner
    headings: tuple[Heading, ...]  # one for each matrix of a grid, relative to its own corner
    ylabel: Label
    xlabel: Label
    side_labels: tuple[Label, ...]  # the row keys and the group names
    top: float  # of whatever stands above the cells, apart from overhanging tick labels
    bounds: Rect
    # The (top, right) limits of the empty areas at the bottom left, which the footer may use.
    corners: tuple[tuple[float, float], ...]


def lay_out_matrices(context: Context, width: float, height: float) -> Matrices:
    """Lay out the matrices, each of this size."""
    spec, size, ncols = context.spec, context.choices.size, context.choices.ncols
    y_edits, x_edits, matrix = context.edits.rows, context.edits.columns, Rect(0, 0, width, height)
    rows, columns = lay_out_ticks(context, width, height)
    cells = lay_out_cells(context, width / x_edits.view.span, height / y_edits.view.span)
    ylabel = measure_axis_label(context, spec.rows, y_edits, height)
    xlabel = measure_axis_label(context, spec.columns, x_edits, width)

    # Labels that the user has moved to the top or the right lie between the cells and the strips.
    top = -max(columns.depth if x_edits.label2 else 0, x_edits.twin)
    right = width + max(rows.depth if y_edits.label2 else 0, y_edits.twin)
    top -= xlabel.depth if x_edits.label_opposite else 0
    right += ylabel.depth if y_edits.label_opposite else 0
    inner = Rect(0, top, right, height)
    group_names, right = _lay_out_group_names(context, rows, inner)
    number_size = min(context.small, cells.size or context.small)
    strips = lay_out_strips(context, matrix, inner._replace(right=right), number_size)
    headings = lay_out_grid_headings(context, matrix, strips.bounds, _COLUMN_GAP * size)
    first = enclose([strips.bounds, *(heading.bounds for heading in headings)])

    step_x = max(strips.bounds.right, width + columns.after) + _COLUMN_GAP * size
    step_y = height - first.top + _ROW_GAP * size
    places = (divmod(index, ncols) for index in range(len(spec.matrices)))
    rects = tuple(matrix.move(column * step_x, row * step_y) for row, column in places)
    grid = enclose(rects)
    tick_labels = Rect(
        -max(rows.depth if y_edits.label1 else 0, columns.before),
        -rows.before,
        grid.right + columns.after,
        grid.bottom + max(columns.depth if x_edits.label1 else 0, rows.after),
    )

    left = -measure_ticks_near_label(context, rows, y_edits, ylabel, height)
    if grid.bottom > height:  # the y label must clear the strip headers of the lower matrices
        left = min(left, strips.bounds.left)
    bottom = grid.bottom + measure_ticks_near_label(context, columns, x_edits, xlabel, width)
    ylabel_right = inner.right if y_edits.label_opposite else left - ylabel.depth + ylabel.height
    xlabel_bottom = inner.top + xlabel.height if x_edits.label_opposite else bottom + xlabel.depth
    y_rect = _place_ylabel(ylabel, ylabel_right, grid)
    x_rect = _place_xlabel(xlabel, xlabel_bottom, grid, left)
    axis_labels = [rect for rect, label in ((y_rect, ylabel), (x_rect, xlabel)) if label.depth]

    corner_top = max(grid.bottom, y_rect.bottom)
    corner_right = grid.right
    if xlabel.depth and not x_edits.label_opposite:
        corner_right = x_rect.left if x_edits.label_centered else min(x_rect.left, 0)
    keys = lay_out_row_keys(context, rows, height)
    all_keys = (key.move(0, rect.top) for rect in rects[::ncols] for key in keys)
    return Matrices(
        rects=rects,
        ncols=ncols,
        rows=rows,
        columns=columns,
        cells=cells,
        strips=strips,
        headings=headings,
        ylabel=ylabel.label.move(*y_rect.middle),
        xlabel=xlabel.label.move(*x_rect.middle),
        side_labels=(*all_keys, *group_names),
        top=first.top,
        bounds=enclose([grid, tick_labels, *axis_labels, first, first.move(grid.right - width, 0)]),
        corners=(
            (corner_top + size / 2, min(-columns.before, corner_right)),
            (max(corner_top, tick_labels.bottom), corner_right),
        ),
    )


def _place_ylabel(label: AxisLabel, right: float, grid: Rect) -> Rect:
    """Centre the label on the rows. A longer one overhangs at the bottom, away from the strips."""
    top = max((grid.height - label.length) / 2, 0)
    return Rect(right - label.height, top, right, top + label.length)


def _place_xlabel(label: AxisLabel, bottom: float, grid: Rect, min_left: float) -> Rect:
    """Centre the label on the columns, but keep it clear of the y label."""
    left = max((grid.width - label.length) / 2, min_left)
    return Rect(left, bottom - label.height, left + label.length, bottom)


def _lay_out_group_names(context: Context, rows: Ticks, inner: Rect) -> tuple[list[Label], float]:
    """Return the group names right of the rows, unless the ticks show them, and the right edge."""
    style, view, size = context.style, context.edits.rows.view, context.small
    bands = []
    for name, start, stop in context.spec.rows.groups:
        top, bottom = sorted(view.locate(at - 0.5, inner.bottom) for at in (start, stop))
        top, bottom = max(top, 0), min(bottom, inner.bottom)
        if bottom - top >= size * style.name_spacing:
            bands.append((make_printable(name), (top + bottom) / 2, bottom - top))
    if not bands or rows.kind in ("groups", "none"):
        return [], inner.right
    x = inner.right + _GROUP_GAP * size
    # Rotated names take the least width, so use them if each fits along its band.
    if all((style.font.width(name) + _GROUP_GAP) * size <= length for name, _, length in bands):
        labels = [Label(name, x + size / 2, y, size, "center", "muted", 90) for name, y, _ in bands]
        return labels, x + size
    names, middles, lengths = zip(*bands, strict=True)
    limit = min(_MAX_GROUP_WIDTH, max(context.choices.name_width / size, _MIN_GROUP_WIDTH))
    lines = max(1, int(min(lengths) / size / style.font.line))
    names = shorten(names, style.font, limit, lines, style.names)
    labels = [Label(name, x, y, size, tone="muted") for name, y in zip(names, middles, strict=True)]
    return labels, x + style.font.widest(names) * size
