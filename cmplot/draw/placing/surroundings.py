"""Measure the space that an Axes has in its figure. Results are in points."""

from collections.abc import Callable
from typing import Any

import numpy as np
from matplotlib.axes import Axes
from matplotlib.figure import Figure, SubFigure
from matplotlib.layout_engine import PlaceHolderLayoutEngine
from matplotlib.transforms import Bbox, BboxBase

from cmplot.draw.layout.geometry import Margins, Rect, Space

AnyFigure = Figure | SubFigure
_CLEARANCE = 2.0  # from a neighbour, or from the edge of the figure
_ENGINE_SHARE = 0.93  # of a grid's cell; the rest goes to a layout engine's padding
_USUAL_GAP = 0.2  # of a subplot: the gap that matplotlib leaves by default
_EDGE_SHARE = 0.15  # a figure's own text this near its top or bottom is a title or a caption


def to_rect(box: BboxBase, figure: AnyFigure) -> Rect:
    """Turn a box in pixels into a rectangle in points, in which y runs down."""
    left, bottom, right, top = (
        round(edge * 72 / figure.dpi, 4) for edge in map(float, box.extents)
    )
    return Rect(left, -top, right, -bottom)


def to_box(rect: Rect, figure: AnyFigure) -> Bbox:
    """Turn a rectangle in points back into a box in pixels."""
    return Bbox(np.array([(rect.left, -rect.bottom), (rect.right, -rect.top)]) * figure.dpi / 72)


def has_engine(ax: Axes) -> bool:
    """Tell whether a layout engine will make room round `ax` when its figure is drawn."""
    engine = ax.figure.figure.get_layout_engine()
    is_placed = ax.get_subplotspec() is not None and ax.get_in_layout()
    return is_placed and engine is not None and not isinstance(engine, PlaceHolderLayoutEngine)


def estimate_cell(ax: Axes) -> Space | None:
    """Give the share of the figure that an engine would let `ax` and its labels have."""
    if (spec := ax.get_subplotspec()) is None:
        return None
    top, figure = spec.get_topmost_subplotspec(), ax.figure
    grid, whole = top.get_gridspec(), to_rect(figure.bbox, figure)
    widths, heights = np.array(grid.get_width_ratios()), np.array(grid.get_height_ratios())
    shares = np.array(
        [widths[top.colspan].sum() / widths.sum(), heights[top.rowspan].sum() / heights.sum()]
    )
    if top is not spec:
        shares *= np.divide(
            spec.get_position(figure.figure).size, top.get_position(figure.figure).size
        )
    width, height = (shares * (whole.width, whole.height) * _ENGINE_SHARE).round(2).tolist()
    return Space(width, height, kind="engine")


def estimate_space(ax: Axes) -> Space:
    """Give the space that `ax` is likely to have, before its neighbours have been drawn."""
    slot, cell = to_rect(ax.get_window_extent(), ax.figure), estimate_cell(ax)
    if cell and has_engine(ax):
        return cell
    left, top, right, bottom = to_rect(ax.figure.bbox, ax.figure).measure_margins(slot)
    spec = ax.get_subplotspec()
    nrows, ncols = spec.get_geometry()[:2] if spec else (2, 2)
    if ncols > 1:
        left = right = _USUAL_GAP * slot.width / 2
    if nrows > 1:  # the names under one subplot need more of the gap than the next one's title
        top, bottom = _USUAL_GAP * slot.height * 0.2, _USUAL_GAP * slot.height * 0.65
    free = Margins(*(each - _CLEARANCE for each in (left, top, right, bottom)))
    return Space(round(slot.width, 2), round(slot.height, 2), free, "fixed")


def find_figure_area(figure: AnyFigure, pad: float, renderer: Any) -> Rect:
    """Give the part of cmplot's own figure that its suptitle or a caption leaves."""
    whole = to_rect(figure.bbox, figure)
    top, bottom = whole.top, whole.bottom
    for text in figure.texts:
        if text.get_visible() and text.get_text() and text.get_in_layout():
            rect = to_rect(text.get_window_extent(renderer), figure)
            if rect.top < whole.top + _EDGE_SHARE * whole.height > rect.bottom - rect.height:
                top = max(top, min(rect.bottom, whole.top + whole.height / 3))
            elif rect.bottom > whole.bottom - _EDGE_SHARE * whole.height:
                bottom = min(bottom, max(rect.top, whole.bottom - whole.height / 3))
    return Rect(whole.left + pad, top + pad, whole.right - pad, bottom - pad)


def measure_free(
    ax: Axes, slot: Rect, renderer: Any, ask: Callable[[Axes], Margins | None]
) -> Margins:
    """Measure the empty space on each side of `slot`, as far as a neighbour or the figure's edge.

    `ask` gives the margins that an Axes wants if cmplot fits it. Two such share the gap.
    """
    figure, own = ax.figure, ask(ax) or Margins()
    free = list(to_rect(figure.bbox, figure).measure_margins(slot))
    texts = [text for text in figure.texts if text.get_text()]
    for other in (*figure.figure.axes, *texts, *figure.legends):
        if other is ax or not other.get_visible():
            continue
        wanted = ask(other) if isinstance(other, Axes) else None
        if isinstance(other, Axes) and (wanted or other.get_axes_locator() is None):
            box = other.get_position(original=True).transformed(other.figure.transSubfigure)
        elif isinstance(other, Axes):
            box = other.get_axes_locator()(other, renderer).transformed(other.figure.transSubfigure)
        else:
            box = other.get_window_extent(renderer)
        gaps = _measure_gaps(slot, to_rect(box, figure))
        sides = [side for side, gap in enumerate(gaps) if gap > -_CLEARANCE]
        if len(sides) != 1:  # it lies on the slot, as a twin does, or off a corner
            continue
        (side,) = sides
        if wanted is not None:
            mine, theirs = own[side] + 1, wanted[side - 2] + 1
            gap = gaps[side] * mine / (mine + theirs)
            # One at the edge of the figure takes no more than the others can, so that all match.
            free[side - 2] = min(free[side - 2], gaps[side] - gap)
        elif reach := other.get_tightbbox(renderer):
            gap = _measure_gaps(slot, to_rect(reach, figure))[side]
        free[side] = min(free[side], gap)
    least = -0.3 * min(slot.width, slot.height)
    return Margins(*(round(max(each - _CLEARANCE, least), 1) for each in free))


def _measure_gaps(slot: Rect, other: Rect) -> Margins:
    """Give how far `other` lies beyond each side of `slot`."""
    left, top, right, bottom = other
    return Margins(slot.left - right, slot.top - bottom, left - slot.right, top - slot.bottom)
