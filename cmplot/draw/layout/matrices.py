"""One matrix or a grid of them, with their names, axis labels, strips and headings."""

from typing import NamedTuple

from cmplot.draw.layout.axis_labels import AxisLabel, measure_axis_label, measure_names_at
from cmplot.draw.layout.cells import Cells, lay_out_cells
from cmplot.draw.layout.choices import Context
from cmplot.draw.layout.geometry import Label, Rect, enclose
from cmplot.draw.layout.heading import Heading, lay_out_grid_headings
from cmplot.draw.layout.strips import Strips, lay_out_strips
from cmplot.draw.layout.tick_labels import Ticks
from cmplot.draw.layout.ticks import label_keys, lay_out_ticks
from cmplot.draw.text.wrapping import make_printable, shorten

# Lengths in ems.
_GAP_ACROSS, _GAP_DOWN = 1.3, 0.9  # between the matrices of a grid
_GROUP_GAP, _SHORTEST_GROUP, _LONGEST_GROUP = 0.5, 4.0, 9.0


class Matrices(NamedTuple):
    """Every matrix of a figure. The first has its top left corner at (0, 0)."""

    rects: tuple[Rect, ...]
    ncols: int
    rows: Ticks
    columns: Ticks
    cells: Cells
    strips: Strips  # of each matrix, from its own corner
    headings: tuple[Heading, ...]  # of each matrix in a grid, from its own corner
    ylabel: Label
    xlabel: Label
    side_labels: tuple[Label, ...]  # the rows' keys and the groups' names
    bounds: Rect
    corners: tuple[tuple[float, float], ...]  # the top and right of each empty bottom left corner


def lay_out_matrices(context: Context, width: float, height: float) -> Matrices:
    """Lay out the matrices, each of this size."""
    spec, size, ncols = context.spec, context.choices.size, context.choices.ncols
    down, across, matrix = context.edits.rows, context.edits.columns, Rect(0, 0, width, height)
    rows, columns = lay_out_ticks(context, width, height)
    cells = lay_out_cells(context, width / across.view.span, height / down.view.span)
    ylabel = measure_axis_label(context, spec.rows, down, height)
    xlabel = measure_axis_label(context, spec.columns, across, width)

    # Whatever the user has moved to the top or the right comes first there, and then the strips.
    top = -max(columns.depth if across.far else 0, across.twin)
    right = width + max(rows.depth if down.far else 0, down.twin)
    top -= xlabel.depth if across.label_far else 0
    right += ylabel.depth if down.label_far else 0
    inner = Rect(0, top, right, height)
    group_names, right = _label_groups(context, rows, inner)
    number_size = min(context.small, cells.size or context.small)
    strips = lay_out_strips(context, matrix, inner._replace(right=right), number_size)
    headings = lay_out_grid_headings(context, matrix, strips.bounds, _GAP_ACROSS * size)
    first = enclose([strips.bounds, *(heading.bounds for heading in headings)])

    step_x = max(strips.bounds.right, width + columns.after) + _GAP_ACROSS * size
    step_y = height - first.top + _GAP_DOWN * size
    places = (divmod(index, ncols) for index in range(len(spec.matrices)))
    rects = tuple(matrix.move(column * step_x, row * step_y) for row, column in places)
    grid = enclose(rects)
    names = Rect(
        -max(rows.depth if down.near else 0, columns.before),
        -rows.before,
        grid.right + columns.after,
        grid.bottom + max(columns.depth if across.near else 0, rows.after),
    )

    left = -measure_names_at(context, rows, down, ylabel, height)
    if grid.bottom > height:  # the label passes the headers of the lower matrices' strips
        left = min(left, strips.bounds.left)
    bottom = grid.bottom + measure_names_at(context, columns, across, xlabel, width)
    y_rect = _place_ylabel(
        ylabel, inner.right if down.label_far else left - ylabel.depth + ylabel.height, grid
    )
    x_rect = _place_xlabel(
        xlabel, inner.top + xlabel.height if across.label_far else bottom + xlabel.depth, grid, left
    )
    labels = [rect for rect, label in ((y_rect, ylabel), (x_rect, xlabel)) if label.depth]
    free_top = max(grid.bottom, y_rect.bottom)
    free_right = x_rect.left if xlabel.depth and not across.label_far else grid.right
    keys = label_keys(context, rows, height)
    return Matrices(
        rects,
        ncols,
        rows,
        columns,
        cells,
        strips,
        headings,
        ylabel.label.move(*y_rect.middle),
        xlabel.label.move(*x_rect.middle),
        (*(key.move(0, rect.top) for rect in rects[::ncols] for key in keys), *group_names),
        enclose([grid, names, *labels, first, first.move(grid.right - width, 0)]),
        (
            (free_top + size / 2, min(-columns.before, free_right)),
            (max(free_top, names.bottom), free_right),
        ),
    )


def _place_ylabel(label: AxisLabel, right: float, grid: Rect) -> Rect:
    """Centre the label on the rows. One that is longer overhangs below, away from the strips."""
    top = max((grid.height - label.length) / 2, 0)
    return Rect(right - label.height, top, right, top + label.length)


def _place_xlabel(label: AxisLabel, bottom: float, grid: Rect, leftmost: float) -> Rect:
    """Centre the label on the columns, but keep it clear of the rows' label."""
    left = max((grid.width - label.length) / 2, leftmost)
    return Rect(left, bottom - label.height, left + label.length, bottom)


def _label_groups(context: Context, rows: Ticks, inner: Rect) -> tuple[list[Label], float]:
    """Name the groups right of the rows, unless the ticks do. Give how far the names reach."""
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
    if all((style.font.width(name) + _GROUP_GAP) * size <= length for name, _, length in bands):
        labels = [Label(name, x + size / 2, y, size, "center", "muted", 90) for name, y, _ in bands]
        return labels, x + size
    names, middles, lengths = zip(*bands, strict=True)
    limit = min(_LONGEST_GROUP, max(context.choices.name_width / size, _SHORTEST_GROUP))
    lines = max(1, int(min(lengths) / size / style.font.line))
    names = shorten(names, style.font, limit, lines, style.names)
    labels = [Label(name, x, y, size, tone="muted") for name, y in zip(names, middles, strict=True)]
    return labels, x + style.font.widest(names) * size
