"""What stands under the matrices: the list of confusions, small colour bars, and notes."""

from collections.abc import Sequence
from typing import NamedTuple

from cmplot.draw.layout.choices import Context
from cmplot.draw.layout.colorbar import ColorbarLayout, lay_out_horizontal_colorbars
from cmplot.draw.layout.geometry import Label, Rect, enclose, overlap
from cmplot.draw.layout.highlights import list_highlights
from cmplot.draw.layout.matrices import Matrices
from cmplot.draw.layout.phrases import set_phrases
from cmplot.draw.spec import ColorScale

_GAP = 0.6  # ems


class Footer(NamedTuple):
    """All that is under the matrices. Its bounds hold the matrices too."""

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
    """Lay out the footer within `span`. Each part takes an empty corner, if one holds it."""
    gap, width, body = _GAP * context.small, span[1] - span[0], matrices.bounds
    start = max(span[0], min(body.left, span[1] - body.width))
    taken: list[Rect] = []
    labels: list[Label] = []

    def put_below(block: Rect) -> Rect:
        left = max(min(start, span[1] - block.width), span[0])
        return block.move(left, enclose([body, *taken]).bottom + gap * (0.5 if taken else 1))

    def put_in_corner(block: Rect) -> Rect | None:
        for top, right in matrices.corners:
            rect = block.move(start, top + gap / 2)
            if rect.right + 2 * gap <= right and not any(overlap(rect, each) for each in taken):
                return rect
        return None

    bars, stack = lay_out_horizontal_colorbars(context, scales, width, stacked=True)
    beside = stack.width + 2 * gap if bars else 0
    if is_listed:  # beside the colour bars, unless that would cut its names
        labels, block, is_whole = list_highlights(context, width - beside)
        if not is_whole:
            labels, block, _ = list_highlights(context, width)
        rect = put_below(block._replace(right=min(block.width + beside, width)))
        labels = [label.move(rect.left, rect.top) for label in labels]
        taken.append(block.move(rect.left, rect.top))
    if bars:
        place = None if taken else put_in_corner(stack)
        if taken and (right := taken[0].right + beside) <= span[1] + 1e-6:
            right = min(max(body.right, right), span[1])
            place = stack.move(
                right - stack.width, taken[0].top + max(taken[0].height - stack.height, 0) / 2
            )
        if place is None:
            in_line, line = lay_out_horizontal_colorbars(context, scales, width, stacked=False)
            bars, place = (
                (in_line, put_below(line)) if line.width <= width else (bars, put_below(stack))
            )
        bars = [bar.move(place.left, place.top) for bar in bars]
        taken.append(place)
    lines, block = set_phrases(notes, context.style.font, context.small, width, "left")
    if lines:
        taken.append(rect := put_in_corner(block) or put_below(block))
        labels += [line.move(rect.left, rect.top) for line in lines]
    return Footer(tuple(bars), tuple(labels), enclose([body, *taken]))
