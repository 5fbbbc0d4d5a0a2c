"""The natural size of a matrix: easy to read and no larger, when only a page limits it."""

import math

from cmplot.draw.layout.cells import CAPTIONED_SCALE, COMFORTABLE_PAD, MIN_PAD, measure_format
from cmplot.draw.layout.choices import Context
from cmplot.draw.layout.tick_labels import choose_name_gap
from cmplot.draw.style import MIN_SIZE
from cmplot.draw.text.fonts import SLACK
from cmplot.draw.text.wrapping import make_printable, wrap_whole

# Limits on the longer side of a matrix, in points, for text of the default size.
_DEFAULT_FONT_SIZE = 10.0
_COMFORTABLE_SIDE = 440.0  # beyond this, text shrinks before the matrix grows
_PAGE_SIDE = 660.0  # beyond this, numbers and names are dropped
_POSTER_SIDE = 2600.0  # the limit if the user asked for numbers
_GRID_WIDTH = 640.0

_GAP_ALLOWANCE = 1.05  # a cell is this much larger than its text, for the lines between cells
_MAX_HORIZONTAL_NAMES = 12


def find_natural_size(context: Context) -> tuple[float, float]:
    """Return the natural width and height of each matrix."""
    width, edits = _find_width(context), context.edits
    return width, width * context.choices.aspect * edits.rows.view.span / edits.columns.view.span


def count_natural_columns(context: Context) -> int:
    """Return the number of matrices in a row of a grid."""
    count = len(context.spec.matrices)
    if context.spec.ncols:
        return min(context.spec.ncols, count)
    limit = max(2, int(_GRID_WIDTH / _find_width(context)))
    if count > 4:  # aim for a landscape block rather than one long row
        limit = min(limit, math.ceil(math.sqrt(1.5 * count)))
    return math.ceil(count / math.ceil(count / limit))


def _find_width(context: Context) -> float:
    spec, style, size, small = context.spec, context.style, context.choices.size, context.small
    aspect, columns = context.choices.aspect, context.edits.columns.view.span
    longer_side = max(columns, context.edits.rows.view.span * aspect)  # in cell widths
    page_fraction = 1 / min(math.sqrt(len(spec.matrices)), 1.6)  # for each matrix
    max_cell = _COMFORTABLE_SIDE * page_fraction * size / _DEFAULT_FONT_SIZE / longer_side
    min_cell = (style.min_size * style.name_spacing + 0.02) / min(aspect, 1)
    # Few classes get larger cells, so that the matrix is not dwarfed by its labels.
    cell = size * (1.8 + (3 if spec.is_grid else 11) / longer_side)

    if widths := _measure_numbers(context, longer_side, page_fraction):
        text, caption = widths
        min_cell = max(min_cell, (text + MIN_PAD) * style.min_size * _GAP_ALLOWANCE + 0.1)
        cell = max(cell, (text + COMFORTABLE_PAD) * small * _GAP_ALLOWANCE)
        if caption:
            cell = max(cell, (caption + 2 * COMFORTABLE_PAD) * small)
    elif longer_side * min_cell > _PAGE_SIDE * page_fraction * style.min_size / MIN_SIZE:
        return max_cell * columns  # too many classes to name, so no cell size is needed

    strips = spec.matrices[0].strips
    if any(not strip.beside_rows for strip in strips):  # a column holds a number, or an interval
        cell = max(cell, small * (5.6 if strips[0].interval and longer_side < 6 else 3.5))
    # Horizontal names are worth somewhat wider columns, or much wider ones if there are few.
    gap = choose_name_gap(spec.columns.names) + 0.15
    name_width = (_measure_horizontal_names(context) * SLACK + gap) * size * style.name_scale
    if name_width <= max(1.3 * cell, 34 * size * page_fraction / longer_side):
        cell = max(cell, name_width)
    cell = max(min(cell, max_cell), min_cell)

    # In a grid, each matrix is also as wide as its own title and the phrases of its summary.
    titles = [min(style.title_font.width(m.title) * SLACK, 11) * size for m in spec.matrices]
    phrases = [style.font.widest(m.summary) * small for m in spec.matrices]
    return max(cell * columns, *titles, *phrases)


def _measure_numbers(
    context: Context, longer_side: float, page_fraction: float
) -> tuple[float, float] | None:
    """Return the cell width in ems that the numbers and the captions need, or None for no numbers.

    They are those of the most detailed format that fits a page or, if asked for, a poster.
    """
    spec, font, aspect = context.spec, context.style.font, context.choices.aspect
    complete = [index for index, each in enumerate(spec.matrices[0].formats) if not each.lost]
    options = [(_PAGE_SIDE * page_fraction, index) for index in complete]
    if spec.explicit_numbers:  # a poster is large already, so it skips the longest format
        options += [(_POSTER_SIDE, index) for index in complete[1:] or complete]
    for limit, index in options:
        if longer_side * MIN_SIZE * 1.2 > limit:  # no digit fits, so spare formatting every cell
            continue
        width, height, caption = measure_format(context, index)
        if caption:
            width = width * CAPTIONED_SCALE
            height = height * CAPTIONED_SCALE + 2 * font.line + COMFORTABLE_PAD
        text = max(width, (height + MIN_PAD) / aspect - MIN_PAD)
        if longer_side * (text + MIN_PAD) * MIN_SIZE * _GAP_ALLOWANCE <= limit:
            return text, caption
    return None


def _measure_horizontal_names(context: Context) -> float:
    """Return the column width in ems that holds every name in three lines, if a narrow one does."""
    font, names = context.style.font, context.spec.columns.names
    if len(names) > _MAX_HORIZONTAL_NAMES:
        return math.inf
    longest_word = math.ceil(4 * font.widest(word for name in names for word in name.split())) / 4
    for width in (longest_word, 7.0, 9.0, 11.0):
        if all(wrap_whole(make_printable(name), font, width, 3) for name in names):
            return width
    return math.inf
