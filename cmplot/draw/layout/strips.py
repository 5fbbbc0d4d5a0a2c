"""The strips of per-class metrics: right of the rows, and above the columns."""

from typing import NamedTuple

from cmplot.draw.layout.choices import Context
from cmplot.draw.layout.edits import View
from cmplot.draw.layout.geometry import Label, Rect
from cmplot.draw.table_spec import Strip
from cmplot.draw.text.wrapping import wrap

# Lengths in ems.
_GAP, _BAR_GAP, _NUMBER_GAP = 0.55, 0.35, 0.25
_ROW_GAP, _SLIM_GAP = 0.88, 0.44  # before a strip beside the rows
_ROW_BAR, _COLUMN_BAR = 3.0, 1.9
_ROW_WHISKER, _COLUMN_WHISKER = 4.5, 3.2
_ROW_HEADER, _TURNED_HEADER, _COLUMN_HEADER = 4.6, 6.9, 10.5  # headers wrap at these widths


class PlacedStrip(NamedTuple):
    """Where one strip goes, from the top left corner of its matrix."""

    strip: int  # its place among the matrix's strips
    axes: Rect  # of the bars or, if there are none, of the numbers
    has_bars: bool
    is_optional: bool
    header: Label
    format: int | None  # which of the strip's formats is printed
    number: Label  # how each number is set, but for its text and its place along the strip


class Strips(NamedTuple):
    """The strips of a matrix, and how far they reach."""

    placed: tuple[PlacedStrip, ...]
    bounds: Rect
    grand_total: Label | None = None


class _Numbers(NamedTuple):
    format: int
    width: float  # of the largest, in points, as it reads
    height: float
    is_turned: bool = False


def lay_out_strips(context: Context, matrix: Rect, inner: Rect, size: float) -> Strips:
    """Lay out the strips of `matrix` outside `inner`, with numbers no larger than `size`."""
    strips = context.spec.matrices[0].strips if context.shows("strips") else ()
    shown = [i for i, s in enumerate(strips) if context.shows("optional strips") or not s.optional]
    if not shown:
        return Strips((), inner)
    rows, columns = context.edits.rows.view, context.edits.columns.view
    pitches = {True: matrix.height / rows.span, False: matrix.width / columns.span}
    size = context.style.limit_size(min(size, *(pitches[strips[i].beside_rows] for i in shown)))

    def fit(index: int, first: int) -> _Numbers | None:
        return _fit_numbers(context, index, pitches[strips[index].beside_rows], size, first)

    # Rates print with the same decimals in every strip.
    rates = [fit(index, 0) for index in shown if not strips[index].is_total]
    first = max((each.format for each in rates if each), default=0)
    if not context.shows("strip headers"):
        first = max(len(strip.formats) for strip in strips)
    numbers = {index: fit(index, 0 if strips[index].is_total else first) for index in shown}

    placed, bounds = [], inner
    for index in (index for index in shown if not strips[index].beside_rows):
        each, bounds = _lay_out_above(context, index, numbers[index], size, matrix, bounds)
        placed.append(each)
    totals = [i for i in shown if strips[i].is_total and numbers[i]]
    has_total = len(totals) == 2
    header_bottom = 0.0
    if has_total:  # the grand total stands under the headers, level with the columns' totals
        header_bottom = next(each.axes.top for each in placed if each.strip in totals)
    for index in (index for index in shown if strips[index].beside_rows):
        fitted = numbers[index]
        if fitted and has_total and index in totals:
            widest = context.style.font.widest(m.grand_total for m in context.spec.matrices)
            fitted = fitted._replace(width=max(fitted.width, widest * size))
        each, bounds = _lay_out_beside(context, index, fitted, size, matrix, bounds, header_bottom)
        placed.append(each)
    if not has_total:
        return Strips(tuple(placed), bounds)
    above, beside = (each.number for each in placed if each.strip in totals)
    return Strips(tuple(placed), bounds, beside._replace(y=above.y))


def _fit_numbers(
    context: Context, index: int, pitch: float, size: float, first: int
) -> _Numbers | None:
    """Find the fullest format from `first` on that fits every matrix's strip."""
    strip, font = context.spec.matrices[0].strips[index], context.style.font
    cells, last = _get_view(context, strip).find_cells(0.5), len(strip.formats) - 1
    if pitch < size - 1e-6:
        return None
    for at in range(min(first, last), last + 1):
        if (key := ("strip", index, at, cells)) not in context.style.measured:
            spells = (matrix.strips[index].formats[at].spell for matrix in context.spec.matrices)
            texts = {spell(cell) for spell in spells for cell in cells}
            context.style.measured[key] = font.widest(texts), any("\n" in text for text in texts)
        width, has_two_lines = context.style.measured[key]
        fitted = _Numbers(at, width * size, size * (1 + font.line if has_two_lines else 1))
        along = fitted.height if strip.beside_rows else fitted.width
        gap = _NUMBER_GAP * size if has_two_lines or not strip.beside_rows else 0
        if along + gap <= pitch + 1e-6:
            return fitted if width else None
    return None if strip.beside_rows else fitted._replace(is_turned=True)


def _get_view(context: Context, strip: Strip) -> View:
    return (context.edits.rows if strip.beside_rows else context.edits.columns).view


def _measure_bars(context: Context, strip: Strip, numbers: _Numbers | None) -> float:
    """Give how long the longest bar can be, or 0 if there are none."""
    length = context.small * (_ROW_BAR if strip.beside_rows else _COLUMN_BAR)
    if strip.interval is not None:
        return context.small * (_ROW_WHISKER if strip.beside_rows else _COLUMN_WHISKER)
    if numbers is None:
        return length
    return length if context.shows("strip bars") and not strip.is_total else 0


def _write_header(
    context: Context, strip: Strip, numbers: _Numbers | None, limit: float
) -> list[str]:
    """Give the lines of a header, with the limits of the bars where those are not plain."""
    limits = dict(context.edits.strip_limits).get(strip.key, strip.limits)
    lines = wrap(strip.formats[numbers.format if numbers else 0].header, context.style.font, limit)
    is_plain = numbers is not None and limits == strip.limits and strip.interval is None
    if _measure_bars(context, strip, numbers) and not is_plain:
        lines.append(strip.spell_limits(*limits))
    return lines


def _lay_out_above(
    context: Context, index: int, numbers: _Numbers | None, size: float, matrix: Rect, bounds: Rect
) -> tuple[PlacedStrip, Rect]:
    strip, font, small = context.spec.matrices[0].strips[index], context.style.font, context.small
    bars, bottom = _measure_bars(context, strip, numbers), bounds.top - _GAP * size
    text = 0.0 if numbers is None else numbers.width if numbers.is_turned else numbers.height
    top = bottom - bars - text - (_BAR_GAP * size if bars and text else 0)
    axes = Rect(0, bottom - bars if bars else top, matrix.width, bottom)
    rotation = 90 if numbers and numbers.is_turned else 0
    number = Label("", 0, top + text / 2, size, "center", rotation=rotation)

    lines = _write_header(context, strip, numbers, _COLUMN_HEADER)
    height = small * (1 + (len(lines) - 1) * font.line)
    y = min(number.y if text and len(lines) == 1 else (top + bottom) / 2, bottom - height / 2)
    header = Label("\n".join(lines), -_GAP * small, y, small, "right", "muted")
    left = min(bounds.left, header.x - font.widest(lines) * small)
    placed = PlacedStrip(
        index, axes, bool(bars), strip.optional, header, numbers.format if numbers else None, number
    )
    return placed, bounds._replace(left=left, top=min(top, y - height / 2))


def _lay_out_beside(
    context: Context,
    index: int,
    numbers: _Numbers | None,
    size: float,
    matrix: Rect,
    bounds: Rect,
    header_bottom: float,
) -> tuple[PlacedStrip, Rect]:
    strip, font, small = context.spec.matrices[0].strips[index], context.style.font, context.small
    is_slim = not context.shows("strip headers")
    bars, text = _measure_bars(context, strip, numbers), numbers.width if numbers else 0.0
    left = bounds.right + size * (
        _SLIM_GAP if is_slim and bounds.right == matrix.right else _ROW_GAP
    )
    width = bars + text + (_BAR_GAP * size if bars and text else 0)

    longest_word = font.widest(strip.formats[0].header.split())
    limit = max(_TURNED_HEADER if is_slim else _ROW_HEADER, width / small, longest_word)
    lines = _write_header(context, strip, numbers, limit)
    along, across = font.widest(lines) * small, small * (1 + (len(lines) - 1) * font.line)
    is_turned = is_slim and along > width + small / 2
    if is_turned:
        along, across = across, along
    spare, bottom = max(along - width, 0), header_bottom - _GAP * size
    header = Label(
        "\n".join(lines), left + (width + spare) / 2, bottom - across / 2, small, "center", "muted"
    )
    if is_turned:
        header = header._replace(y=bottom, align="left", rotation=90)
    right = left + width + spare
    if bars:  # they take what a wide header leaves
        axes = Rect(right - bars - spare, 0, right, matrix.height)
    else:
        left += spare / 2
        axes = Rect(left, 0, left + text, matrix.height)
    number = Label("", left + text, 0, size, "right")
    placed = PlacedStrip(
        index, axes, bool(bars), strip.optional, header, numbers.format if numbers else None, number
    )
    return placed, bounds._replace(right=right, top=min(bounds.top, bottom - across))


def label_strip(placed: PlacedStrip, strip: Strip, view: View) -> list[Label]:
    """Give the number of each class in view, from the top left corner of the matrix."""
    labels = []
    for cell in view.find_cells(0.5) if placed.format is not None else ():
        label = placed.number._replace(text=strip.formats[placed.format or 0].spell(cell), key=cell)
        if strip.beside_rows:
            labels.append(label._replace(y=view.locate(cell, placed.axes.height)))
        else:
            labels.append(label._replace(x=view.locate(cell, placed.axes.width)))
    return labels
