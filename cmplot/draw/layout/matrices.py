"""One matrix or a grid of them, with their names, axis labels, strips and headings."""

import math
from typing import NamedTuple

from cmplot.draw.layout.cells import Cells, lay_out_cells
from cmplot.draw.layout.choices import Context
from cmplot.draw.layout.edits import AxisEdits
from cmplot.draw.layout.geometry import Label, Rect, enclose
from cmplot.draw.layout.heading import Heading, lay_out_heading
from cmplot.draw.layout.strips import Strips, lay_out_strips
from cmplot.draw.layout.ticks import Ticks, lay_out_ticks
from cmplot.draw.spec import AxisSpec
from cmplot.draw.text.fonts import SLACK
from cmplot.draw.text.wrapping import make_printable, shorten, wrap

# Lengths in ems.
_GRID_GAP, _GROUP_GAP, _GROUP_NAME = 1.3, 0.5, 9.0
_LABEL_CLEARANCE = 2.0  # along the axis, between a label and the names that it is tucked among
_USUAL_LABEL_PAD, _USUAL_SIZE = 4.0, 10.0  # matplotlib's labelpad is meant for text of this size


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
    names_left: float  # where the columns' names begin
    names_bottom: float
    xlabel_left: float


def lay_out_matrices(context: Context, width: float, height: float) -> Matrices:
    """Lay out the matrices, each of this size."""
    spec, edits, size = context.spec, context.edits, context.choices.size
    down, across = edits.rows, edits.columns
    matrix = Rect(0, 0, width, height)
    rows, columns = lay_out_ticks(context, width, height)
    cells = lay_out_cells(context, width / across.view.span, height / down.view.span)

    far = [
        max(ticks.depth if axis.far else 0, axis.twin)
        for ticks, axis in ((rows, down), (columns, across))
    ]
    ylabel, ylabel_depth = _fit_axis_label(context, spec.rows, down, height)
    xlabel, xlabel_depth = _fit_axis_label(context, spec.columns, across, width)
    inner = Rect(
        0,
        -far[1] - (xlabel_depth if across.label_far else 0),
        width + far[0] + (ylabel_depth if down.label_far else 0),
        height,
    )
    group_names, right = _label_groups(context, rows, inner)
    number_size = min(context.small, cells.size or context.small)
    strips = lay_out_strips(context, matrix, inner._replace(right=right), number_size)

    tile, headings = strips.bounds._replace(left=0), []
    if spec.is_grid:
        span = (-_GRID_GAP * size * 0.25, tile.right + _GRID_GAP * size * 0.25)
        for index, each in enumerate(spec.matrices):
            summary = each.summary if context.shows("summary") else ()
            titles = dict(edits.titles[index]) if edits.titles else {}
            over = matrix._replace(top=tile.top)
            headings.append(
                lay_out_heading(context, each.title, summary, titles, over, span, size=size)
            )
        level = min((title.y for each in headings for title in each.titles[-1:]), default=0)
        headings = [
            each._replace(
                titles=tuple(t._replace(y=t.y + level - each.titles[-1].y) for t in each.titles)
            )
            for each in headings
        ]
    top = min([tile.top, *(heading.bounds.top for heading in headings)])
    ncols = context.choices.ncols
    step_x = max(tile.right, width + columns.after) + _GRID_GAP * size
    step_y = height - top + _GRID_GAP * size * 0.7
    places = (divmod(index, ncols) for index in range(len(spec.matrices)))
    rects = tuple(matrix.move(column * step_x, row * step_y) for row, column in places)
    grid = enclose(rects)

    names = Rect(
        -max(rows.depth if down.near else 0, columns.before),
        -rows.before,
        grid.right + columns.after,
        grid.bottom + max(columns.depth if across.near else 0, rows.after),
    )
    ylabel = ylabel._replace(y=grid.height / 2)
    xlabel = xlabel._replace(x=grid.width / 2)
    beside = _measure_names_at(context, rows, ylabel, height)
    left = -beside - (0 if down.label_far else ylabel_depth)
    under = _measure_names_at(context, columns, xlabel, width)
    bottom = grid.bottom + under + (0 if across.label_far else xlabel_depth)
    half_y, half_x = (_measure_height(context, label) / 2 for label in (ylabel, xlabel))
    ylabel = ylabel._replace(x=inner.right - half_y if down.label_far else left + half_y)
    xlabel = xlabel._replace(y=inner.top + half_x if across.label_far else bottom - half_x)
    reach_y, reach_x = (_measure_length(context, label) / 2 for label in (ylabel, xlabel))
    # A label that is longer than its axis overhangs away from the strips and the other label.
    ylabel = ylabel._replace(y=max(ylabel.y, reach_y))
    xlabel = xlabel._replace(x=max(xlabel.x, reach_x + left + ylabel_depth))
    labels = Rect(
        min(left, xlabel.x - reach_x),
        ylabel.y - reach_y,
        xlabel.x + reach_x,
        max(bottom, ylabel.y + reach_y),
    )
    tiles = enclose([strips.bounds, *(heading.bounds for heading in headings)])
    tiles = tiles._replace(right=tiles.right + grid.right - width)

    keys = [
        Label(
            key,
            -0.4 * rows.size - context.style.font.widest(rows.keys) * rows.size / 2,
            down.view.locate(position, height),
            rows.size,
            "center",
            "muted",
        )
        for position, key in zip(rows.positions, rows.keys, strict=False)
    ]
    side_labels = [key.move(0, rect.top) for rect in rects[::ncols] for key in keys]
    return Matrices(
        rects,
        ncols,
        rows,
        columns,
        cells,
        strips,
        tuple(headings),
        ylabel,
        xlabel,
        (*side_labels, *group_names),
        enclose([grid, names, labels, tiles]),
        -columns.before,
        names.bottom,
        xlabel.x - reach_x if xlabel.text and not across.label_far else grid.right,
    )


def _fit_axis_label(
    context: Context, axis: AxisSpec, edits: AxisEdits, length: float
) -> tuple[Label, float]:
    """Wrap the label of an axis, and give how deep it is with its pad."""
    style, text = context.style, edits.label.text
    size = edits.label.size or style.limit_size(context.choices.size * style.label_scale)
    if text is None:
        limit = max(length / size, 8.0) if not context.spec.is_grid else math.inf
        text = (
            "\n".join(wrap(axis.label, style.label_font, limit)) if context.shows("labels") else ""
        )
    label = Label(text, 0, 0, size, "center", rotation=90 if axis is context.spec.rows else 0)
    pad = edits.label_pad
    if pad == _USUAL_LABEL_PAD:
        pad *= 0.8 * size / _USUAL_SIZE
    return label, _measure_height(context, label) + pad if text else 0.0


def _measure_height(context: Context, label: Label) -> float:
    return label.size * (1.05 + label.text.count("\n") * context.style.font.line)


def _measure_length(context: Context, label: Label) -> float:
    return context.style.label_font.widest([label.text]) * label.size * SLACK


def _measure_names_at(context: Context, ticks: Ticks, label: Label, length: float) -> float:
    """Give how far the names reach where their label stands, which may be less than the longest."""
    edits = context.edits.rows if label.rotation else context.edits.columns
    angle = math.radians(90 - ticks.rotation if label.rotation else ticks.rotation)
    if not edits.near:
        return 0.0
    is_plain = ticks.kind == "names" and edits.rotation is None and not context.spec.is_grid
    if not is_plain or _measure_length(context, label) > length:
        return ticks.depth
    font = edits.names.font or context.style.font
    reach = _measure_length(context, label) / 2 + _LABEL_CLEARANCE * ticks.size
    widths, near = [font.widest([text]) * ticks.size for text in ticks.labels], [0.0]
    for position, width in zip(ticks.positions, widths, strict=True):
        start = edits.view.locate(position, length) - length / 2  # a slanted name trails back
        if start > -reach and start - width * math.cos(angle) < reach:
            near.append(width)
    saved = (max(widths, default=0) - max(near)) * math.sin(angle)
    return ticks.depth - min(saved, 1.5 * label.size)


def _label_groups(context: Context, rows: Ticks, inner: Rect) -> tuple[list[Label], float]:
    """Name the groups right of the rows, unless the ticks do. Give how far the names reach."""
    style, view, size = context.style, context.edits.rows.view, context.small
    cells, bands = view.find_cells(), []
    for name, start, stop in (
        context.spec.rows.groups if rows.kind not in ("groups", "none") else ()
    ):
        if part := range(max(start, cells.start), min(stop, cells.stop)):
            ends = sorted(view.locate(at, inner.bottom) for at in (part[0] - 0.5, part[-1] + 0.5))
            top, bottom = max(ends[0], 0), min(ends[1], inner.bottom)
            if bottom - top >= size * style.name_spacing:
                bands.append((make_printable(name), (top + bottom) / 2, bottom - top))
    if not bands:
        return [], inner.right
    x = inner.right + _GROUP_GAP * size
    if all((style.font.width(name) + _GROUP_GAP) * size <= length for name, _, length in bands):
        labels = [Label(name, x + size / 2, y, size, "center", "muted", 90) for name, y, _ in bands]
        return labels, x + size
    limit = min(_GROUP_NAME, max(context.choices.name_width / size, 4.0))
    names = shorten(tuple(name for name, _, _ in bands), style.font, limit, 1, style.names)
    labels = [
        Label(name, x, y, size, tone="muted") for name, (_, y, _) in zip(names, bands, strict=True)
    ]
    return labels, x + style.font.widest(names) * size
