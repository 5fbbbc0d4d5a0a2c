"""The font sizes that a figure may use for its ordinary text."""

import math
from collections.abc import Iterator

from cmplot.draw.layout.choices import Context
from cmplot.draw.layout.figure import Layout
from cmplot.draw.layout.geometry import Space
from cmplot.draw.spec import FigureSpec
from cmplot.draw.style import Style

COLUMN_FONT_SIZE = 8.0  # in a narrow figure, unless the user's style sets a size
FONT_SIZE_STEP = 0.9
# Text shrinks with a figure narrower than the first width, and grows with one wider than the
# second, which is meant to be read from a distance. Width beyond a slide's shape does not count.
_NARROW_WIDTH, PAGE_WIDTH, _SLIDE_SHAPE = 340.0, 576.0, 16 / 9
_NARROW_AXES_WIDTH = 220.0  # text in a user's Axes shrinks later, to match the neighbours
_REPORT_SCALE = 0.8
_MAX_MATRICES_AT_FULL_SIZE, _LARGE_GRID_SCALE = 24, 0.7


def find_full_size(spec: FigureSpec, style: Style, space: Space) -> float:
    """Return the font size to use if everything fits."""
    if style.fixed_size or style.max_size < math.inf:
        return style.size
    size = style.size * (_REPORT_SCALE if spec.is_report else 1)
    if len(spec.matrices) > _MAX_MATRICES_AT_FULL_SIZE:
        size *= _LARGE_GRID_SCALE
    if space.kind == "figure" and space.width < math.inf:
        size *= max(min(space.width, _SLIDE_SHAPE * space.height) / PAGE_WIDTH, 1)
    return style.limit_size(size)


def iter_font_sizes(context: Context, layout: Layout | None = None) -> Iterator[float]:
    """Yield font sizes from that of `context` down to the minimum.

    A narrow figure starts lower, so that its labels do not dwarf the cells of `layout`.
    """
    style, size, detail_size = context.style, context.choices.size, math.inf
    if layout and layout.matrices:
        detail_size = layout.main.height / context.edits.rows.view.span
        if not context.in_axes:
            detail_size = min(detail_size, layout.matrices.cells.largest_size)
    if style.is_default_size and style.max_size == math.inf and not context.in_axes:
        detail_size = min(detail_size, COLUMN_FONT_SIZE)
    narrow = _NARROW_AXES_WIDTH if context.in_axes else _NARROW_WIDTH
    size = style.limit_size(min(size, max(detail_size, style.size * context.space.width / narrow)))
    while size > style.min_size:
        yield size
        size = style.limit_size(size * FONT_SIZE_STEP)
    yield style.min_size
