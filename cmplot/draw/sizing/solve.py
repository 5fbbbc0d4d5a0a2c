"""Find the largest matrices that fit a space, with all other choices fixed."""

import math
from typing import NamedTuple

from cmplot.draw.layout.choices import Context
from cmplot.draw.layout.figure import Layout, lay_out_figure
from cmplot.draw.sizing.natural import find_natural_size
from cmplot.draw.sizing.score import MIN_SIDE, TOLERANCE

# A matrix that has tables grows to no more than this multiple of its natural size.
_MAX_SCALE_WITH_TABLES, _MAX_SCALE_IN_REPORT = 1.15, 1.5
_MAX_HEIGHT_FRACTION = 0.7  # of the figure's width, for a matrix that is taller than it is wide
_MAX_SHRINK_STEPS, _MAX_GROW_STEPS = 8, 4
_MIN_GROWTH = 0.4  # points; less is not worth another layout


class _Trial(NamedTuple):
    """The layout of the largest matrix within a box of some width and height."""

    box: list[float]
    layout: Layout
    available: list[float]  # the box that the margins of this layout would leave
    fits: bool


def solve(context: Context) -> Layout:
    """Return the layout with the largest matrices that fit, or a small one if none does.

    This iterates, because the margins depend on the size of the matrix: names wrap and rotate.
    """
    space, ncols = context.space, context.choices.ncols
    nrows = math.ceil(len(context.spec.matrices) / ncols)
    min_ratio, max_ratio = _find_shape_limits(context)

    def fit_in(box: list[float]) -> tuple[float, float]:
        return min(box[0], box[1] / min_ratio), min(box[1], box[0] * max_ratio)

    def attempt(box: list[float]) -> _Trial:
        width, height = fit_in(box)
        layout = lay_out_figure(context, width, height)
        spare_x = space.measure_spare(layout.frame, layout.body)[0] / ncols
        spare_y = space.measure_spare(layout.frame, layout.bounds)[1] / nrows
        fits = min(spare_x, spare_y) >= -TOLERANCE
        return _Trial(box, layout, [width + spare_x, height + spare_y], fits)

    max_height = min(space.height / nrows, _find_height_limit(context, max_ratio))
    best = attempt(too_large := [space.width / ncols, max_height])
    for _ in range(_MAX_SHRINK_STEPS):
        if best.fits or best.layout.side <= MIN_SIDE / 2:
            break
        too_large, sides = best.box, zip(best.box, best.available, strict=True)
        best = attempt([min(old, max(new, old / 2)) for old, new in sides])
    # The margins may have shrunk along with the matrix, which leaves room to grow again.
    for _ in range(_MAX_GROW_STEPS):
        limits = zip(best.box, best.available, too_large, strict=True)
        larger = [new if new < limit else (old + limit) / 2 for old, new, limit in limits]
        (width, height), main = fit_in(larger), best.layout.main
        if max(width - main.width, height - main.height) < _MIN_GROWTH:
            break
        if (trial := attempt(larger)).fits:
            best = trial
        else:
            too_large = larger
    return best.layout


def _find_shape_limits(context: Context) -> tuple[float, float]:
    """Return the allowed range of the matrix's height divided by its width."""
    choices, shape = context.choices, context.edits.rows.view.span / context.edits.columns.view.span
    if context.space.height == math.inf:  # there is no height to stretch the cells to
        return shape * choices.aspect, shape * choices.aspect
    return shape * choices.aspects[0], shape * choices.aspects[1]


def _find_height_limit(context: Context, ratio: float) -> float:
    """Return the height beyond which a matrix would look out of proportion to its figure."""
    limit = math.inf
    if context.space.height == math.inf and ratio > 1:
        limit = max(_MAX_HEIGHT_FRACTION * context.space.width, find_natural_size(context)[1])
    if context.spec.tables and not context.in_axes:
        scale = _MAX_SCALE_IN_REPORT if context.spec.is_report else _MAX_SCALE_WITH_TABLES
        limit = min(limit, scale * max(find_natural_size(context)))
    return limit
