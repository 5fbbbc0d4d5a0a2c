"""Which numbers the cells print, and how large."""

from typing import NamedTuple

from cmplot.draw.layout.choices import Context
from cmplot.draw.layout.edits import Edits
from cmplot.draw.values import Window

MOST_WITH_GAPS = 50  # classes along a side
_LEAST_WITH_GAPS = 3.5  # points to a cell
_GAP_OF_CELL, _WIDEST_GAP = 0.04, 0.15  # of a cell's side, and in ems
_SMALL = 1.2  # times the least size of text
_MOST_PRINTED = 250_000  # cells
# Ems round the text of a cell: the least, and as much as looks easy.
TIGHT_PAD, EASY_PAD = 0.32, 0.8
_LARGE_CELL_SHARE = 0.2  # in a cell this many times as tall as ordinary text, numbers grow
_DIGIT_HEIGHT = 0.8
_MOST_GROWTH = 1.4
CAPTIONED_SCALE = 1.9  # a captioned number is the largest thing in its cell
_OVER_CAPTION = 1.33  # where a venue limits its size, the captions shrink instead


class Cells(NamedTuple):
    """The cells of every matrix in a figure."""

    window: Window  # those that are wholly in view
    gap: float  # the width of the lines between them
    format: int | None = None  # which of a matrix's formats is printed
    size: float = 0.0
    caption_size: float = 0.0
    largest_size: float = float("inf")  # that the numbers would fit at


def lay_out_cells(context: Context, width: float, height: float) -> Cells:
    """Choose the fullest format that fits cells of this size."""
    formats = context.spec.matrices[0].formats
    style = context.style
    window = find_window(context.edits)
    side, gap = min(width, height), 0.0
    if max(map(len, window)) <= MOST_WITH_GAPS and side >= _LEAST_WITH_GAPS:
        gap = min(_GAP_OF_CELL * side, _WIDEST_GAP * context.choices.size)
    is_printable = 0 < len(window.rows) * len(window.columns) <= _MOST_PRINTED
    for index in (
        range(len(formats))
        if is_printable and side >= style.min_size and context.shows("names")
        else ()
    ):
        size, caption_size, largest = _fit_text(context, index, width - gap, height - gap)
        is_forced = style.fixed_size and index == len(formats) - 1
        if largest >= style.min_size - 1e-6 or is_forced:
            return Cells(window, gap, index, size, caption_size, largest)
    return Cells(window, gap)


def _fit_text(
    context: Context, index: int, width: float, height: float
) -> tuple[float, float, float]:
    """Give the size of a format's numbers and of its captions, and the largest that would fit."""
    style, size = context.style, context.choices.size
    text_width, text_height, caption_width = measure_format(context, index)
    wanted, caption = size, 0.0
    if caption_width:
        lines = 2 * style.font.line + CAPTIONED_SCALE * text_height + TIGHT_PAD
        caption = min(context.small, width / (caption_width + EASY_PAD), height / lines)
        wanted, height = size * CAPTIONED_SCALE, height - 2 * style.font.line * caption
    elif context.space.kind == "figure":
        wanted = min(max(size, height * _LARGE_CELL_SHARE), size * _MOST_GROWTH)
    tight, easy = (
        min(width / (text_width + pad), height / (text_height + pad))
        for pad in (TIGHT_PAD, EASY_PAD)
    )
    # Numbers give up their easy pad before they become very small.
    fitted = min(
        size if style.fixed_size else wanted, max(easy, min(tight, _SMALL * style.min_size))
    )
    fitted, is_legible = style.limit_size(fitted), not caption_width or caption >= style.min_size
    return (
        fitted,
        style.limit_size(min(caption, fitted / _OVER_CAPTION)),
        tight if is_legible else 0.0,
    )


def find_window(edits: Edits) -> Window:
    """Give the cells that are wholly in view."""
    return Window(edits.rows.view.find_cells(0.5), edits.columns.view.find_cells(0.5))


def measure_format(context: Context, index: int) -> tuple[float, float, float]:
    """Give the width and height of the largest text in view, and the widest caption, in ems."""
    window, font, measured = find_window(context.edits), context.style.font, context.style.measured
    if (key := ("cells", index, window)) not in measured:
        formats = [matrix.formats[index] for matrix in context.spec.matrices]
        texts = set().union(*(row for each in formats for row in each.format_cells(window)))
        height = (
            max(font.height(texts), _DIGIT_HEIGHT) + max(t.count("\n") for t in texts) * font.line
        )
        captions = (text for pair in formats[0].captions.values() for text in pair)
        measured[key] = font.widest(texts), height, font.widest(captions)
    width, height, caption = measured[key]
    return width, height, caption
