"""The sizes of ordinary text that a figure may try."""

import math
from collections.abc import Iterator

from cmplot.draw.layout.choices import Context
from cmplot.draw.layout.figure import Layout
from cmplot.draw.layout.geometry import Space
from cmplot.draw.spec import FigureSpec
from cmplot.draw.style import Style

COLUMN_SIZE = 8.0  # of text in a narrow figure, unless the user's style has a size of its own
SIZE_STEP = 0.9
_FULL_SIZE_WIDTH, _POSTER_WIDTH = 340.0, 576.0  # text shrinks under one, and grows over the other
_WIDEST_POSTER = 1.5  # times its height; more width does not enlarge the text
_REPORT_SCALE = 0.8
_CROWD, _CROWDED_SCALE = 24, 0.7  # a grid of more matrices has smaller text


def find_full_size(spec: FigureSpec, style: Style, space: Space) -> float:
    """Give the size of text where room is no object."""
    if style.fixed_size or style.max_size < math.inf:
        return style.size
    size = style.size * (_REPORT_SCALE if spec.is_report else 1)
    size *= _CROWDED_SCALE if len(spec.matrices) > _CROWD else 1
    if space.kind == "figure" and space.width < math.inf:
        size *= max(min(space.width, _WIDEST_POSTER * space.height) / _POSTER_WIDTH, 1)
    return style.limit_size(size)


def list_sizes(context: Context, size: float, layout: Layout | None = None) -> Iterator[float]:
    """Yield sizes from `size` down. In a narrow figure, none dwarfs the numbers of `layout`."""
    style, space, finest = context.style, context.space, math.inf
    if layout and layout.matrices:
        row_height = layout.main.height / context.edits.rows.view.span
        finest = min(layout.matrices.cells.largest_size, row_height)
    if style.usual_size and style.max_size == math.inf:
        finest = min(finest, COLUMN_SIZE)
    if space.kind == "figure":
        size = style.limit_size(min(size, max(finest, style.size * space.width / _FULL_SIZE_WIDTH)))
    while size > style.min_size:
        yield size
        size = style.limit_size(size * SIZE_STEP)
    yield style.min_size
