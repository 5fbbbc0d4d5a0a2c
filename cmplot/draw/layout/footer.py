"""What stands under the matrices: small colour bars, the list of confusions, and notes."""

import math
from collections.abc import Sequence
from typing import NamedTuple

from cmplot.draw.layout.choices import Context
from cmplot.draw.layout.colorbar import ColorbarLayout, lay_out_level_colorbars
from cmplot.draw.layout.geometry import Label, Rect, enclose
from cmplot.draw.layout.heading import set_phrases
from cmplot.draw.layout.highlights import list_highlights
from cmplot.draw.layout.matrices import Matrices
from cmplot.draw.spec import ColorScale

_GAP = 0.6  # ems


class Footer(NamedTuple):
    """All that is under the matrices."""

    colorbars: tuple[ColorbarLayout, ...]
    labels: tuple[Label, ...]
    bounds: Rect


def lay_out_footer(
    context: Context,
    matrices: Matrices,
    span: tuple[float, float],
    scales: tuple[ColorScale, ...],
    is_listed: bool,
    notes: Sequence[str],
) -> Footer:
    """Lay out the footer within `span`, in the empty corner under the rows' names if it fits."""
    small, body = context.small, matrices.bounds
    gap, width, foot = _GAP * small, span[1] - span[0], matrices.rects[-1].bottom
    start = max(span[0], min(body.left, span[1] - body.width))
    # Each place is a top edge and a right edge: beside the columns' names, and beside their label.
    corners = [(foot + 1.4 * gap, min(matrices.names_left, matrices.xlabel_left) - gap)]
    corners.append((matrices.names_bottom + gap / 2, matrices.xlabel_left - 2 * gap))
    if context.edits.columns.label.font or not context.edits.rows.near:
        corners = []
    bars: list[ColorbarLayout] = []
    labels: list[Label] = []
    taken = [body]

    def put_below(block: Rect, space: float = gap) -> tuple[float, float]:
        return max(min(start, span[1] - block.width), span[0]), enclose(taken).bottom + space

    def put_in_corner(block: Rect) -> tuple[float, float] | None:
        spare = math.inf if len(taken) == 1 else body.bottom + gap / 2  # or it would meet the rest
        fitting = (top for top, right in corners if start + block.width <= right)
        return next(((start, top) for top in fitting if top + block.height <= spare), None)

    listed = Rect(0, 0, 0, 0)
    if is_listed:
        stack = lay_out_level_colorbars(context, scales, width, True)[1].width if scales else 0
        for room in (width - stack - 2 * gap, width):
            labels, listed = list_highlights(
                context.spec, context.style, context.edits, small, room
            )
            whole = not any("…" in label.text for label in labels)
            if (
                listed.width <= room
                and whole
                and len(labels) <= 2 * len(context.spec.highlights) + 1
            ):
                break
        x, y = put_below(listed._replace(right=min(listed.width + stack + 2 * gap, width)))
        labels, listed = [label.move(x, y) for label in labels], listed.move(x, y)
        taken.append(listed)
    if scales:
        bars, block = lay_out_level_colorbars(context, scales, width, True)
        place = None if is_listed else put_in_corner(block)
        corners = [] if place else corners
        if is_listed and listed.right + 2 * gap + block.width <= span[1] + 1e-6:
            right = min(max(body.right, listed.right + 2 * gap + block.width), span[1])
            place = right - block.width, listed.top + max(listed.height - block.height, 0) / 2
        if place is None:
            in_line = lay_out_level_colorbars(context, scales, width, False)
            bars, block = in_line if in_line[1].width <= width else (bars, block)
            place = put_below(block)
        bars = [bar.move(*place) for bar in bars]
        taken.append(block.move(*place))
    lines, block = set_phrases(notes, context.style.font, small, width, "left")
    if lines:
        place = put_in_corner(block)
        place = place or put_below(block, gap / 2)
        labels += [line.move(*place) for line in lines]
        taken.append(block.move(*place))
    return Footer(tuple(bars), tuple(labels), enclose(taken))
