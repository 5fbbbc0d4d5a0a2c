"""Which numbers the cells print, and how large."""

from typing import NamedTuple

from cmplot.draw.layout.choices import Context
from cmplot.draw.layout.edits import Edits
from cmplot.draw.values import Window

MOST_WITH_GAPS = 50  # classes along a side
_LEAST_WITH_GAPS = 3.5  # points to a cell
_MOST_PRINTED = 250_000  # cells
# Ems round the text of a cell: the least, and as much as looks easy.
TIGHT_PAD, EASY_PAD = 0.32, 0.8
_LARGE_CELL_SHARE = 0.2  # in a cell this many times as tall as ordinary text, numbers grow
_DIGIT_HEIGHT = 0.8
_MOST_GROWTH = 1.4
CAPTIONED_SCALE = 1.9  # a captioned number is the largest thing in its cell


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
    spec, style, size = context.spec, context.style, context.choices.size
    window = find_window(context.edits)
    side, count = min(width, height), max(map(len, window))
    gap = (
        min(0.04 * side, 0.15 * size) if count <= MOST_WITH_GAPS and side >= _LEAST_WITH_GAPS else 0
    )
    formats = spec.matrices[0].formats
    too_many = len(window.rows) * len(window.columns) > _MOST_PRINTED
    if side < style.min_size or too_many or not all(window) or not context.shows("names"):
        return Cells(window, gap)

    wanted = size
    if context.room.kind == "page" and not style.fixed_size:
        wanted = min(max(size, height * _LARGE_CELL_SHARE), size * _MOST_GROWTH)
    for index, each in enumerate(formats):
        text_width, text_height, caption_width = measure_format(context, index)
        caption_size, own = 0.0, wanted
        if each.captions:
            caption_size = min(context.small, (width - gap) / (caption_width + EASY_PAD))
            caption_size = min(
                caption_size,
                height / (2 * style.font.line + CAPTIONED_SCALE * text_height + TIGHT_PAD),
            )
            own = size if style.fixed_size else size * CAPTIONED_SCALE
            if caption_size < style.min_size:
                continue
        spare = height - gap - 2 * style.font.line * caption_size
        tight, easy = (
            min((width - gap) / (text_width + pad), spare / (text_height + pad))
            for pad in (TIGHT_PAD, EASY_PAD)
        )
        is_forced = style.fixed_size and index == len(formats) - 1
        if tight >= style.min_size - 1e-6 or is_forced:
            fitted = min(own, max(easy, min(tight, 1.2 * style.min_size)))
            sizes = style.limit_size(fitted), style.limit_size(caption_size)
            if each.captions and style.max_size < float("inf"):
                sizes = sizes[0], min(sizes[1], style.limit_size(sizes[0] - 1))
            return Cells(window, gap, index, *sizes, tight)
    return Cells(window, gap)


def find_window(edits: Edits) -> Window:
    """Give the cells that are wholly in view."""
    return Window(edits.rows.view.find_cells(0.5), edits.columns.view.find_cells(0.5))


def measure_format(context: Context, index: int) -> tuple[float, float, float]:
    """Give the width and height of the largest text in view, and the widest caption, in ems."""
    window, font, measured = find_window(context.edits), context.style.font, context.style.measured
    if (key := ("cells", index, window)) not in measured:
        formats = [matrix.formats[index] for matrix in context.spec.matrices]
        texts = set().union(*(row for each in formats for row in each.spell(window)))
        height = (
            max(font.height(texts), _DIGIT_HEIGHT) + max(t.count("\n") for t in texts) * font.line
        )
        captions = (text for pair in formats[0].captions.values() for text in pair)
        measured[key] = font.widest(texts), height, font.widest(captions)
    width, height, caption = measured[key]
    return width, height, caption
