"""The size that matrices take when nothing limits them but a page."""

import math

from cmplot.draw.layout.cells import CAPTIONED_SCALE, EASY_PAD, TIGHT_PAD, measure_format
from cmplot.draw.layout.choices import Context
from cmplot.draw.style import MIN_SIZE
from cmplot.draw.text.fonts import SLACK
from cmplot.draw.text.wrapping import make_printable, wrap_whole

# The longer side of a matrix, in points, with text of _USUAL_SIZE.
_USUAL_SIZE = 10.0
_COMFORTABLE = 440.0  # beyond this, text shrinks before the figure grows
_PAGE = 660.0  # beyond this, numbers and names go
_POSTER = 2600.0  # as far as numbers that were asked for make it grow
_GRID_WIDTH = 640.0
_GAP_SHARE = 1.05  # a cell is this much larger than its text, for the lines between cells
_MOST_LEVEL_NAMES = 12


def find_natural_size(context: Context) -> tuple[float, float]:
    """Give the width and height of each matrix at which it is easy to read, and no larger."""
    width, edits = _find_width(context), context.edits
    return width, width * context.choices.aspect * edits.rows.view.span / edits.columns.view.span


def _find_width(context: Context) -> float:
    spec, style, size = context.spec, context.style, context.choices.size
    aspect, columns = context.choices.aspect, context.edits.columns.view.span
    classes = max(columns, context.edits.rows.view.span * aspect)
    share = 1 / min(math.sqrt(len(spec.matrices)), 1.6)  # of the page, for each matrix
    cell = size * (1.8 + (3 if spec.is_grid else 11) / classes)
    least = (style.min_size * style.name_spacing + 0.02) / min(aspect, 1)
    if ems := _choose_format(context, classes, share):
        text, caption = ems
        least = max(least, (text + TIGHT_PAD) * style.min_size * _GAP_SHARE + 0.1)
        cell = max(cell, (text + EASY_PAD) * context.small * _GAP_SHARE)
        if caption:
            cell = max(cell, (caption + 2 * EASY_PAD) * context.small)
    elif classes * least > _PAGE * share * style.min_size / MIN_SIZE:
        return _COMFORTABLE * share * size / _USUAL_SIZE * columns / classes
    if any(not strip.beside_rows for strip in spec.matrices[0].strips):
        cell = max(
            cell,
            context.small * (5.6 if spec.matrices[0].strips[0].interval and classes < 6 else 3.5),
        )
    level = (_measure_level_names(context) * SLACK + 0.6) * size * style.name_scale
    # Level names are worth somewhat wider columns, or much wider ones if there are few.
    if level <= max(1.3 * cell, 34 * size * share / classes):
        cell = max(cell, level)
    cell = max(min(cell, _COMFORTABLE * share * size / _USUAL_SIZE / classes), least)
    titles = [min(style.title_font.widest([m.title]) * SLACK, 11) * size for m in spec.matrices]
    phrases = [style.font.widest(m.summary) * context.small for m in spec.matrices]
    return max(cell * columns, *titles, *phrases)


def count_natural_columns(context: Context) -> int:
    """Give how many matrices stand in a row of a grid."""
    count = len(context.spec.matrices)
    if context.spec.ncols:
        return min(context.spec.ncols, count)
    most = max(2, int(_GRID_WIDTH / _find_width(context)))
    if count > 4:
        most = min(most, math.ceil(math.sqrt(1.5 * count)))
    return math.ceil(count / math.ceil(count / most))


def _choose_format(context: Context, classes: float, share: float) -> tuple[float, float] | None:
    """Give the ems of cell width that the text and the captions need, if there will be any.

    They are those of the fullest format that fits a page or, if asked for, a poster.
    """
    spec, font, aspect = context.spec, context.style.font, context.choices.aspect
    limits = [_PAGE * share, *([_POSTER] if spec.numbers_asked else [])]
    if classes * MIN_SIZE * 1.2 > limits[-1]:
        return None
    whole = [index for index, each in enumerate(spec.matrices[0].formats) if not each.lost]
    for limit in limits:
        for index in whole if limit < _POSTER else whole[1:] or whole:
            width, height, caption = measure_format(context, index)
            if caption:
                width = width * CAPTIONED_SCALE
                height = height * CAPTIONED_SCALE + 2 * font.line + EASY_PAD
            text = max(width, (height + TIGHT_PAD) / aspect - TIGHT_PAD)
            if classes * (text + TIGHT_PAD) * MIN_SIZE * _GAP_SHARE <= limit:
                return text, caption
    return None


def _measure_level_names(context: Context) -> float:
    """Give the ems of a column that holds any name in three lines, if a narrow one does."""
    font, names = context.style.font, context.spec.columns.names
    if len(names) > _MOST_LEVEL_NAMES:
        return math.inf
    word = math.ceil(4 * font.widest(word for name in names for word in name.split())) / 4
    widths = (word, 7.0, 9.0, 11.0)
    fitting = (w for w in widths if all(wrap_whole(make_printable(n), font, w, 3) for n in names))
    return next(fitting, math.inf)
