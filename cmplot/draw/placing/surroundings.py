"""Measure the space around an Axes in its figure. Results are in points, with y downward."""

from collections.abc import Callable, Collection
from typing import Any

import numpy as np
from matplotlib.artist import Artist
from matplotlib.axes import Axes
from matplotlib.figure import Figure, SubFigure
from matplotlib.layout_engine import PlaceHolderLayoutEngine
from matplotlib.transforms import Bbox, BboxBase

from cmplot.draw.layout.geometry import Margins, Rect, Space, overlap

AnyFigure = Figure | SubFigure
_CLEARANCE, _EDGE_CLEARANCE = 3.5, 2.0  # from a neighbour, and from the edge of the figure
_CELL_FRACTION = 0.93  # of a gridspec cell; the rest goes to a layout engine's padding
_DEFAULT_GAP = 0.2  # matplotlib's default wspace and hspace
_MAX_INTRUSION = 0.3  # the fraction of its position that an Axes yields to a neighbour's labels
# An artist stands at the edge of a figure if it starts and ends within these fractions of it.
_EDGE_START, _EDGE_END = 0.15, 1 / 3


def to_rect(box: BboxBase, figure: AnyFigure) -> Rect:
    """Convert a box in pixels to a rectangle in points."""
    # Rounding hides the floating-point noise of a layout engine, so repeated draws are identical.
    left, bottom, right, top = np.multiply(box.extents, 72 / figure.dpi).round(4).tolist()
    return Rect(left, -top, right, -bottom)


def position_to_rect(position: BboxBase, figure: AnyFigure) -> Rect:
    """Convert the position of an Axes, in figure coordinates, to a rectangle in points."""
    return to_rect(position.transformed(figure.transSubfigure), figure)


def rect_to_position(rect: Rect, figure: AnyFigure) -> Bbox:
    """Convert a rectangle in points to the position of an Axes."""
    corners = np.array([(rect.left, -rect.bottom), (rect.right, -rect.top)]) * figure.dpi / 72
    return Bbox(corners).transformed(figure.transSubfigure.inverted())


def expand_position(ax: Axes, margins: Margins) -> Bbox:
    """Return the position of `ax` with `margins` around it, in pixels.

    This is not rounded, because a layout engine would move the Axes by the error at every draw.
    """
    box = ax.get_position(original=True).transformed(ax.figure.transSubfigure)
    left, top, right, bottom = np.multiply(margins, ax.figure.dpi / 72)
    return Bbox(np.add(box.get_points(), [(-left, -bottom), (right, top)]))


def get_slot(ax: Axes, locator: Any = None, renderer: Any = None) -> Rect:
    """Return the position that `ax` was given, or that `locator` gives it, ignoring its aspect."""
    position = locator(ax, renderer) if locator else ax.get_position(original=True)
    return position_to_rect(position, ax.figure)


def get_anchor(ax: Axes) -> tuple[float, float]:
    """Return the anchor of `ax` as fractions from the left and from the top."""
    anchor = ax.get_anchor()
    x, y = Bbox.coefs[anchor] if isinstance(anchor, str) else anchor
    return x, 1 - y


def has_engine(ax: Axes) -> bool:
    """Return True if a layout engine will make room around `ax` when its figure is drawn."""
    engine = ax.figure.figure.get_layout_engine()
    is_managed = ax.get_subplotspec() is not None and ax.get_in_layout()
    return is_managed and engine is not None and not isinstance(engine, PlaceHolderLayoutEngine)


def estimate_cell(ax: Axes) -> Space | None:
    """Return the share of the figure that an engine gives a subplot together with its labels."""
    if (spec := ax.get_subplotspec()) is None:
        return None
    outer, figure = spec.get_topmost_subplotspec(), ax.figure
    grid, page = outer.get_gridspec(), to_rect(figure.bbox, figure)
    widths, heights = np.array(grid.get_width_ratios()), np.array(grid.get_height_ratios())
    shares = np.array(
        [widths[outer.colspan].sum() / widths.sum(), heights[outer.rowspan].sum() / heights.sum()]
    )
    if outer is not spec:
        shares *= np.divide(
            spec.get_position(figure.figure).size, outer.get_position(figure.figure).size
        )
    width, height = (shares * (page.width, page.height) * _CELL_FRACTION).round(2).tolist()
    return Space(width, height, kind="cell")


def estimate_space(ax: Axes, slot: Rect) -> Space:
    """Return the likely space of `ax` without an engine, ignoring its actual neighbours."""
    left, top, right, bottom = _find_container(ax, slot).measure_margins(slot)
    spec = ax.get_subplotspec()
    nrows, ncols = spec.get_geometry()[:2] if spec else (2, 2)
    if ncols > 1:
        left = right = _DEFAULT_GAP * slot.width / 2
    if nrows > 1:  # the tick labels of one subplot need more of the gap than the next one's title
        top, bottom = _DEFAULT_GAP * slot.height * 0.2, _DEFAULT_GAP * slot.height * 0.65
    free = Margins(*(round(each - _EDGE_CLEARANCE, 1) for each in (left, top, right, bottom)))
    return Space(round(slot.width, 2), round(slot.height, 2), free, "axes")


def find_figure_area(figure: AnyFigure, own_axes: Collection[Axes], renderer: Any) -> Rect:
    """Return the part of `figure` that is free of a suptitle, a legend or the like."""
    page = to_rect(figure.bbox, figure)
    sides, used = (page.width, page.height) * 2, [0.0] * 4
    for artist in (*_list_figure_labels(figure), *figure.axes):
        if artist in own_axes or not (box := artist.get_tightbbox(renderer)):
            continue
        if not overlap(rect := to_rect(box, figure), page):
            continue
        starts = page.measure_margins(rect)
        ends = [
            start + size for start, size in zip(starts, (rect.width, rect.height) * 2, strict=True)
        ]
        # Cut the page on whichever side loses the smallest part of it.
        side = int(np.argmin(np.divide(ends, sides)))
        if starts[side] < _EDGE_START * sides[side]:
            used[side] = max(used[side], min(ends[side], _EDGE_END * sides[side]))
    return page.grow(Margins(*(-each for each in used)))


def measure_free_margins(
    ax: Axes,
    slot: Rect,
    attached: Collection[Axes],
    get_wanted: Callable[[Axes], Margins | None],
    renderer: Any,
) -> Margins:
    """Return the empty space on each side of `slot`, up to a neighbour or the figure's edge.

    `get_wanted` returns the margins that an Axes wants if cmplot fits it, and otherwise None. The
    labels of such an Axes depend on the result, so the two share the gap by what they want.
    """
    figure, own = ax.figure, get_wanted(ax) or Margins()
    free = [each - _EDGE_CLEARANCE for each in _find_container(ax, slot).measure_margins(slot)]
    others = (each for each in figure.figure.axes if each is not ax and each not in attached)
    for other in (*filter(Axes.get_visible, others), *_list_figure_labels(figure)):
        wanted = get_wanted(other) if isinstance(other, Axes) else None
        gaps = slot.measure_gaps(_locate(other, wanted is not None, figure, renderer))
        sides = [side for side, gap in enumerate(gaps) if gap > -_CLEARANCE]
        if len(sides) != 1:  # it lies on the slot, or diagonally from a corner
            continue
        (side,) = sides
        if wanted is not None:
            mine, theirs = own[side], wanted[side - 2]
            share = _share_gap(gaps[side] - _CLEARANCE, mine, theirs)
            free[side] = min(free[side], share)
            # If the gap is too narrow, an Axes at the edge of the figure takes no more on its open
            # side than its neighbour gets, so that equal matrices stay equal.
            if share < mine or gaps[side] - _CLEARANCE - share < theirs:
                free[side - 2] = min(free[side - 2], gaps[side] - _CLEARANCE - share)
        elif box := other.get_tightbbox(renderer):
            free[side] = min(free[side], slot.measure_gaps(to_rect(box, figure))[side] - _CLEARANCE)
    floor = -_MAX_INTRUSION * min(slot.width, slot.height)
    return Margins(*(round(max(each, floor), 1) for each in free))


def _find_container(ax: Axes, slot: Rect) -> Rect:
    """Return the Axes within which `ax` is an inset, or else its figure."""
    parents = (get_slot(other) for other in ax.figure.axes if ax in other.child_axes)
    around = (rect for rect in parents if min(rect.measure_margins(slot)) >= 0)
    return next(around, to_rect(ax.figure.bbox, ax.figure))


def _list_figure_labels(figure: AnyFigure) -> list[Artist]:
    """Return the texts and legends of `figure`, and of the root figure if it is a SubFigure."""
    return [
        artist
        for each in dict.fromkeys([figure, figure.figure])
        for artist in (*(text for text in each.texts if text.get_text()), *each.legends)
        if artist.get_visible() and artist.get_in_layout()
    ]


def _locate(artist: Artist, is_fitted: bool, figure: AnyFigure, renderer: Any) -> Rect:
    """Return where `artist` is. For an Axes, that excludes its labels."""
    if not isinstance(artist, Axes):
        return to_rect(artist.get_window_extent(renderer), figure)
    return get_slot(artist, None if is_fitted else artist.get_axes_locator(), renderer)


def _share_gap(gap: float, mine: float, theirs: float) -> float:
    """Return one Axes' part of a gap: half of any surplus, or its proportion of a shortage."""
    if gap >= mine + theirs:
        return mine + (gap - mine - theirs) / 2
    return gap * (mine + 1) / (mine + theirs + 2)
