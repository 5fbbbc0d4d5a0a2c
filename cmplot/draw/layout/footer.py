"""Lay out what stands below the matrices: the list of confusions, small colour bars and notes."""

from collections.abc import Sequence
from typing import NamedTuple

from cmplot.draw.layout.choices import Context
from cmplot.draw.layout.colorbar import ColorbarLayout, lay_out_horizontal_colorbars
from cmplot.draw.layout.geometry import Label, Rect, Span, enclose, overlap
from cmplot.draw.layout.highlights import list_highlights
from cmplot.draw.layout.matrices import Matrices
from cmplot.draw.layout.phrases import set_phrases
from cmplot.draw.spec import ColorScale

# Lengths in ems. A note any nearer to the x label would read as part of it.
_GAP, _CORNER_GAP = 0.6, 2.0


class Footer(NamedTuple):
    """Everything below the matrices. `bounds` includes the matrices."""

    colorbars: tuple[ColorbarLayout, ...]
    labels: tuple[Label, ...]
    bounds: Rect


def lay_out_footer(
    context: Context,
    matrices: Matrices,
    span: Span,
    scales: tuple[ColorScale, ...],
    lists_marks: bool,
    notes: Sequence[str],
) -> Footer:
    """Lay out the footer within `span`. To save height, parts use empty corners if they fit."""
    gap, width, body = _GAP * context.small, span[1] - span[0], matrices.bounds
    start = max(span[0], min(body.left, span[1] - body.width))
    occupied: list[Rect] = []
    labels: list[Label] = []

    def place_below(block: Rect) -> Rect:
        left = max(min(start, span[1] - block.width), span[0])
        return block.move(left, enclose([body, *occupied]).bottom + gap * (0.5 if occupied else 1))

    def place_in_corner(block: Rect) -> Rect | None:
        for top, right in matrices.corners:
            rect = block.move(start, top + gap / 2)
            if rect.right + _CORNER_GAP * context.small <= right and not any(
                overlap(rect, r) for r in occupied
            ):
                return rect
        return None

    def place_beside(block: Rect, other: Rect) -> Rect | None:
        min_right = other.right + 2 * gap + block.width
        if min_right > span[1] + 1e-6:
            return None
        right = min(max(body.right, min_right), span[1])
        return block.move(right - block.width, other.top + max(other.height - block.height, 0) / 2)

    bars, stack = lay_out_horizontal_colorbars(context, scales, width, stacked=True)
    if lists_marks:
        # Leave room for the colour bars beside the list, unless that would shorten its names.
        reserved = stack.width + 2 * gap if bars else 0
        labels, block, is_whole = list_highlights(context, width - reserved)
        if not is_whole:
            labels, block, _ = list_highlights(context, width)
        rect = place_below(block._replace(right=min(block.width + reserved, width)))
        labels = [label.move(rect.left, rect.top) for label in labels]
        occupied.append(block.move(rect.left, rect.top))
    if bars:
        place = place_beside(stack, occupied[0]) if occupied else place_in_corner(stack)
        if place is None:
            side_by_side, row = lay_out_horizontal_colorbars(context, scales, width, stacked=False)
            bars, block = (side_by_side, row) if row.width <= width else (bars, stack)
            place = place_below(block)
        bars = [bar.move(place.left, place.top) for bar in bars]
        occupied.append(place)
    lines, block = set_phrases(notes, context.style.font, context.small, width, "left")
    if lines:
        occupied.append(rect := place_in_corner(block) or place_below(block))
        labels += [line.move(rect.left, rect.top) for line in lines]
    return Footer(tuple(bars), tuple(labels), enclose([body, *occupied]))
