"""Find the largest matrices that fit a space, under given choices."""

import math

from cmplot.draw.layout.choices import Context
from cmplot.draw.layout.figure import Layout, lay_out_figure
from cmplot.draw.layout.geometry import Space
from cmplot.draw.sizing.natural import find_natural_size

TOLERANCE = 0.01  # points
LEAST_SIDE, _LEAST_SHARE = 16.0, 0.2  # a matrix is no smaller, in points or of the space
_LARGEST_WITH_TABLES, _LARGEST_IN_REPORT = 1.15, 1.5  # times its natural size
_TALLEST = 0.7  # of the figure's width, for a matrix that is taller than wide
_WORTH_GROWING = 0.4  # points


def solve(context: Context) -> Layout:
    """Lay out the largest matrices that fit. This iterates, as margins depend on the size."""
    space, edits, ncols = context.space, context.edits, context.choices.ncols
    nrows = math.ceil(len(context.spec.matrices) / ncols)
    flattest, tallest = (
        aspect * edits.rows.view.span / edits.columns.view.span
        for aspect in context.choices.aspects
    )
    most = [space.width / ncols, space.height / nrows]
    if space.height == math.inf:  # nothing asks for stretching, nor for a very tall rectangle
        flattest = tallest = edits.rows.view.span / edits.columns.view.span * context.choices.aspect
        most[1] = (
            max(_TALLEST * space.width, find_natural_size(context)[1]) if tallest > 1 else math.inf
        )
    if context.spec.tables and space.kind == "figure":
        scale = _LARGEST_IN_REPORT if context.spec.is_report else _LARGEST_WITH_TABLES
        most[1] = min(most[1], scale * max(find_natural_size(context)))

    def lay_out(across: float, down: float) -> tuple[Layout, list[float], bool]:
        """Fill a box. Give the box that the margins then leave, and whether all that fits."""
        width, height = min(across, down / flattest), min(down, across * tallest)
        layout = lay_out_figure(context, width, height)
        wider = space.find_spare(layout.main, layout.body)[0] / ncols
        taller = space.find_spare(layout.main, layout.bounds)[1] / nrows
        return layout, [width + wider, height + taller], min(wider, taller) >= -TOLERANCE

    box = too_large = most
    layout, left, fits = lay_out(*box)
    for _ in range(8):
        if fits or layout.side <= LEAST_SIDE / 2:
            break
        too_large = box
        box = [min(old, max(new, old / 2)) for old, new in zip(box, left, strict=True)]
        layout, left, fits = lay_out(*box)
    # The margins may have shrunk with the matrix, so that it could be larger after all.
    for _ in range(4):
        larger = [
            new if new < limit else (old + limit) / 2
            for old, new, limit in zip(box, left, too_large, strict=True)
        ]
        if min(larger[0], larger[1] / flattest) < layout.main.width + _WORTH_GROWING and (
            min(larger[1], larger[0] * tallest) < layout.main.height + _WORTH_GROWING
        ):
            break
        trial, trial_left, fits = lay_out(*larger)
        if fits:
            layout, box, left = trial, larger, trial_left
        else:
            too_large = larger
    return layout


def is_broken(space: Space, layout: Layout) -> bool:
    """Tell whether `layout` overflows `space`, or leaves next to nothing for its matrix."""
    if min(space.find_spare(layout.main, layout.bounds)) < -TOLERANCE:
        return True
    if layout.matrices is None or space.width == math.inf or "names" in layout.choices.omitted:
        return False
    least = _LEAST_SHARE * min(space.width, space.height) / math.sqrt(len(layout.matrices.rects))
    return max(layout.main.width, layout.main.height) < max(least, LEAST_SIDE)
