"""Choose the number format of the cells and its font size."""

import math
from typing import NamedTuple

from cmplot.draw.layout.choices import Context
from cmplot.draw.layout.edits import Edits
from cmplot.draw.values import Window

# Lines separate the cells, unless there are so many or they are so small that lines would dominate.
MOST_WITH_GAPS = 50  # classes along a side
_MIN_SIDE_WITH_GAPS = 3.5  # points
_GAP_FRACTION, _MAX_GAP = 0.04, 0.15  # as a fraction of a cell's side, and in ems
_LINE = 0.3  # points of each side of a cell that its text leaves to those lines

MIN_PAD, COMFORTABLE_PAD = 0.26, 0.8  # ems around the text of a cell, both sides together
_MIN_COMFORTABLE_SCALE = 1.2  # times the minimum font size; smaller numbers give up their padding
_DIGIT_HEIGHT = 0.8  # ems
_MAX_PRINTED_CELLS = 250_000

# In large cells the numbers grow to this fraction of the cell's height, up to this scale.
_HEIGHT_FRACTION, _MAX_SCALE = 0.2, 1.4
# A number between captions is this much larger than ordinary text. In a low cell, or if a venue
# limits the font size, it is still larger than the captions by the second ratio.
CAPTIONED_SCALE, _MIN_RATIO_TO_CAPTION = 1.9, 1.33


class CellLayout(NamedTuple):
    """The cells of every matrix in a figure."""

    window: Window  # the cells that are wholly in view
    gap: float  # the width of the lines between them
    format: int | None = None  # an index into the matrix's formats; None if no number is printed
    size: float = 0.0
    caption_size: float = 0.0
    largest_size: float = math.inf  # the largest font size at which the numbers would fit


def lay_out_cells(context: Context, width: float, height: float) -> CellLayout:
    """Choose the most detailed format that fits cells of this size."""
    style, formats = context.style, context.spec.matrices[0].formats
    window, side, gap = find_window(context.edits), min(width, height), 0.0
    if max(map(len, window)) <= MOST_WITH_GAPS and side >= _MIN_SIDE_WITH_GAPS:
        gap = min(_GAP_FRACTION * side, _MAX_GAP * context.choices.size)
    is_printable = 0 < len(window.rows) * len(window.columns) <= _MAX_PRINTED_CELLS
    if is_printable and side >= style.min_size and context.shows("names"):
        for index in range(len(formats)):
            size, caption_size, largest = _fit_text(context, index, width - _LINE, height - _LINE)
            is_forced = style.fixed_size and index == len(formats) - 1
            if largest >= style.min_size * formats[index].min_scale - 1e-6 or is_forced:
                return CellLayout(window, gap, index, size, caption_size, largest)
    return CellLayout(window, gap)


def find_window(edits: Edits) -> Window:
    """Return the cells that are wholly in view."""
    return Window(edits.rows.view.find_cells(0.5), edits.columns.view.find_cells(0.5))


def measure_format(context: Context, index: int) -> tuple[float, float, float]:
    """Return the width and height of the largest text in view, and the widest caption, in ems.

    A figure that chooses its own size also leaves room for the widest numbers that any model could
    give on the same items, so that it has the same size at every epoch of training.
    """
    is_natural = context.space.width == math.inf
    window, font, cache = find_window(context.edits), context.style.font, context.style.measured
    if (key := ("cells", index, window, is_natural)) not in cache:
        formats = [matrix.formats[index] for matrix in context.spec.matrices]
        texts = {""}.union(*(row for each in formats for row in each.format_cells(window)))
        texts.update(formats[0].samples if is_natural else ())
        extra_lines = max(text.count("\n") for text in texts)
        height = max(font.height(texts), _DIGIT_HEIGHT) + extra_lines * font.line
        captions = (text for pair in formats[0].captions.values() for text in pair)
        cache[key] = font.widest(texts), height, font.widest(captions)
    width, height, caption_width = cache[key]
    return width, height, caption_width


def _fit_text(
    context: Context, index: int, width: float, height: float
) -> tuple[float, float, float]:
    """Return the font sizes of a format's numbers and captions, and the largest that would fit."""
    style, size = context.style, context.choices.size
    text_width, text_height, caption_width = measure_format(context, index)
    wanted, caption_size = size, 0.0
    if caption_width:
        usual, lowest = (
            height / (2 * style.font.line + scale * text_height + MIN_PAD)
            for scale in (CAPTIONED_SCALE, _MIN_RATIO_TO_CAPTION)
        )
        by_height = max(usual, min(lowest, style.min_size))
        caption_size = min(context.small, width / (caption_width + COMFORTABLE_PAD), by_height)
        wanted, height = size * CAPTIONED_SCALE, height - 2 * style.font.line * caption_size
    elif not context.in_axes:
        wanted = min(max(size, height * _HEIGHT_FRACTION), size * _MAX_SCALE)
    largest, comfortable = (
        min(width / (text_width + pad), height / (text_height + pad))
        for pad in (MIN_PAD, COMFORTABLE_PAD)
    )
    limit = max(comfortable, min(largest, _MIN_COMFORTABLE_SCALE * style.min_size))
    size = style.limit_size(min(size if style.fixed_size else wanted, limit))
    if caption_width and caption_size < style.min_size:
        largest = 0.0
    return size, style.limit_size(min(caption_size, size / _MIN_RATIO_TO_CAPTION)), largest
