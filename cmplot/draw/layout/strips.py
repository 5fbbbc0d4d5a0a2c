"""Lay out the strips of per-class metrics: right of the rows, and above the columns."""

import math
from typing import NamedTuple

from cmplot.draw.layout.choices import Context
from cmplot.draw.layout.edits import View
from cmplot.draw.layout.geometry import Label, Rect
from cmplot.draw.table_spec import Strip
from cmplot.draw.text.wrapping import wrap

# Lengths in ems.
_GAP, _BAR_GAP, _NUMBER_GAP = 0.55, 0.35, 0.25
_ROW_GAP, _COMPACT_ROW_GAP = 0.88, 0.44  # before a strip beside the rows
_ROW_BAR, _COLUMN_BAR = 3.0, 1.9
_ROW_WHISKER, _COLUMN_WHISKER = 4.5, 3.2
_ROW_HEADER, _ROTATED_HEADER, _COLUMN_HEADER = 4.6, 6.9, 10.5  # headers wrap at these widths


class PlacedStrip(NamedTuple):
    """The position of one strip, relative to the top left corner of its matrix."""

    strip: int  # its index among the matrix's strips
    axes: Rect  # of the bars or, if there are none, of the numbers
    has_bars: bool  # or dots and whiskers
    is_optional: bool
    header: Label
    format: int | None  # which of the strip's formats is printed
    number: Label  # the template of each number, which lacks its text and its place along the strip


class Strips(NamedTuple):
    """The strips of a matrix, and the rectangle that holds them and the matrix."""

    placed: tuple[PlacedStrip, ...]
    bounds: Rect
    grand_total: Label | None = None


class _Numbers(NamedTuple):
    """The format of a strip's numbers, and the size of the largest in points, before rotation."""

    format: int
    width: float
    height: float
    has_two_lines: bool
    is_rotated: bool = False


def lay_out_strips(context: Context, matrix: Rect, inner: Rect, size: float) -> Strips:
    """Lay out the strips of `matrix` outside `inner`, with numbers no larger than `size`."""
    strips = context.spec.matrices[0].strips if context.shows("strips") else ()
    shown = [i for i, s in enumerate(strips) if context.shows("optional strips") or not s.optional]
    if not shown:
        return Strips((), inner)
    row_pitch = matrix.height / context.edits.rows.view.span
    column_pitch = matrix.width / context.edits.columns.view.span
    pitches = {i: row_pitch if strips[i].beside_rows else column_pitch for i in shown}
    size = context.style.limit_size(min(size, *pitches.values()))
    numbers = _choose_formats(context, pitches, size)

    placed, bounds = [], inner
    for index in (index for index in shown if not strips[index].beside_rows):
        each, bounds = _lay_out_above(context, index, numbers[index], size, matrix, bounds)
        placed.append(each)
    # With totals on both sides, the grand total goes in the corner where their strips would meet.
    totals = [i for i in shown if strips[i].is_total and numbers[i]]
    has_corner = len({strips[i].beside_rows for i in totals}) == len(totals) == 2
    header_bottom = next(p.axes.top for p in placed if p.strip in totals) if has_corner else 0.0
    for index in (index for index in shown if strips[index].beside_rows):
        fitted = numbers[index]
        if fitted and has_corner and index in totals:
            widest = context.style.font.widest(m.grand_total for m in context.spec.matrices)
            fitted = fitted._replace(width=max(fitted.width, widest * size))
        each, bounds = _lay_out_beside(context, index, fitted, size, matrix, bounds, header_bottom)
        placed.append(each)
    if not has_corner:
        return Strips(tuple(placed), bounds)
    above, beside = (each.number for each in placed if each.strip in totals)
    return Strips(tuple(placed), bounds, beside._replace(y=above.y))


def label_strip(placed: PlacedStrip, strip: Strip, view: View) -> list[Label]:
    """Return the number of each class in view, relative to the top left corner of the matrix."""
    if placed.format is None:
        return []
    labels, format_value = [], strip.formats[placed.format].format_value
    for cell in view.find_cells(0.5):
        label = placed.number._replace(text=format_value(cell), key=cell)
        if strip.beside_rows:
            labels.append(label._replace(y=view.locate(cell, placed.axes.height)))
        else:
            labels.append(label._replace(x=view.locate(cell, placed.axes.width)))
    return labels


def _choose_formats(
    context: Context, pitches: dict[int, float], size: float
) -> dict[int, _Numbers | None]:
    """Choose each strip's format. Rates use the same one, so that their decimals agree."""
    strips = context.spec.matrices[0].strips
    rates = {index: pitch for index, pitch in pitches.items() if not strips[index].is_total}
    alone = [_fit_numbers(context, index, pitch, size, 0) for index, pitch in rates.items()]
    shared = max((each.format for each in alone if each), default=0)
    if not context.shows("strip headers"):
        shared = max(len(strip.formats) for strip in strips)
    return {
        index: _fit_numbers(context, index, pitch, size, shared if index in rates else 0)
        for index, pitch in pitches.items()
    }


def _fit_numbers(
    context: Context, index: int, pitch: float, size: float, first: int
) -> _Numbers | None:
    """Find the longest format, from `first` on, that fits this strip of every matrix."""
    strip, font = context.spec.matrices[0].strips[index], context.style.font
    view = (context.edits.rows if strip.beside_rows else context.edits.columns).view
    cells, last = view.find_cells(0.5), len(strip.formats) - 1
    if pitch < size - 1e-6:
        return None
    keeps_size = _keeps_size(context)
    for at in range(min(first, last), last + 1):
        if (key := ("strip", index, at, cells, keeps_size)) not in context.style.measured:
            formats = (matrix.strips[index].formats[at] for matrix in context.spec.matrices)
            texts = {each.format_value(cell) for each in formats for cell in cells}
            texts |= {strip.formats[at].sample} if keeps_size and any(texts) else set()
            context.style.measured[key] = font.widest(texts), any("\n" in text for text in texts)
        width, has_two_lines = context.style.measured[key]
        fitted = _Numbers(at, width * size, size * (1 + font.line * has_two_lines), has_two_lines)
        along = fitted.height if strip.beside_rows else fitted.width
        gap = _NUMBER_GAP * size if has_two_lines or not strip.beside_rows else 0
        if along + gap <= pitch + 1e-6:
            return fitted if width else None
    return None if strip.beside_rows else fitted._replace(is_rotated=True)


def _measure_bars(context: Context, strip: Strip, numbers: _Numbers | None) -> tuple[float, float]:
    """Return the length of the axis for bars or whiskers, and the room kept for omitted bars."""
    if strip.interval is not None:
        length = context.small * (_ROW_WHISKER if strip.beside_rows else _COLUMN_WHISKER)
        return 0.0 if numbers and numbers.has_two_lines else length, 0.0  # printed, or else drawn
    length = context.small * (_ROW_BAR if strip.beside_rows else _COLUMN_BAR)
    if numbers is None:
        return length, 0.0
    # Several strips on one side read as a table, which bars between its columns would break up.
    sides = [each.beside_rows for each in context.spec.matrices[0].strips]
    if strip.is_total or sides.count(strip.beside_rows) > 1 or not context.shows("strip bars"):
        return 0.0, 0.0
    return (0.0, length * _keeps_size(context)) if strip.is_flat else (length, 0.0)


def _keeps_size(context: Context) -> bool:
    """Return True if the figure chooses its own size, which then must not depend on the values.

    Otherwise an animation of training would jump from one epoch to the next.
    """
    return context.space.width == math.inf


def _wrap_header(
    context: Context, strip: Strip, numbers: _Numbers | None, limit: float
) -> list[str]:
    """Return the lines of a header. The last gives the axis limits, where a reader needs them."""
    limits = dict(context.edits.strip_limits).get(strip.key, strip.limits)
    lines = wrap(strip.formats[numbers.format if numbers else 0].header, context.style.font, limit)
    is_obvious = numbers is not None and limits == strip.limits and strip.interval is None
    if _measure_bars(context, strip, numbers)[0] and not is_obvious:
        lines.append(strip.format_limits(*limits))
    return lines


def _lay_out_above(
    context: Context, index: int, numbers: _Numbers | None, size: float, matrix: Rect, bounds: Rect
) -> tuple[PlacedStrip, Rect]:
    """Place a strip on top of `bounds`, with its header on the left. Return the new bounds too."""
    strip, font, small = context.spec.matrices[0].strips[index], context.style.font, context.small
    (bars, unused), bottom = _measure_bars(context, strip, numbers), bounds.top - _GAP * size
    text = 0.0 if numbers is None else numbers.width if numbers.is_rotated else numbers.height
    top = bottom - bars - text - (_BAR_GAP * size if bars and text else 0)
    axes = Rect(0, bottom - bars if bars else top, matrix.width, bottom)
    rotation = 90 if numbers and numbers.is_rotated else 0
    number = Label("", 0, top + text / 2, size, "center", rotation=rotation)

    lines = _wrap_header(context, strip, numbers, _COLUMN_HEADER)
    height = small * (1 + (len(lines) - 1) * font.line)
    y = min(number.y if text and len(lines) == 1 else (top + bottom) / 2, bottom - height / 2)
    header = Label("\n".join(lines), -_GAP * small, y, small, "right", "muted")
    left = min(bounds.left, header.x - font.widest(lines) * small)
    placed = PlacedStrip(
        index, axes, bool(bars), strip.optional, header, numbers.format if numbers else None, number
    )
    top -= unused and unused + _BAR_GAP * size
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
    """Place a strip right of `bounds`, with its header above. Return the new bounds too."""
    strip, font, small = context.spec.matrices[0].strips[index], context.style.font, context.small
    is_compact = not context.shows("strip headers")
    (bars, unused), text = _measure_bars(context, strip, numbers), numbers.width if numbers else 0.0
    gap = _COMPACT_ROW_GAP if is_compact and bounds.right == matrix.right else _ROW_GAP
    left = bounds.right + gap * size
    width = bars + text + (_BAR_GAP * size if bars and text else 0)

    longest_word = min(font.widest(strip.formats[0].header.split()), _COLUMN_HEADER)
    limit = max(_ROTATED_HEADER if is_compact else _ROW_HEADER, width / small, longest_word)
    lines = _wrap_header(context, strip, numbers, limit)
    header_width = font.widest(lines) * small
    header_height = small * (1 + (len(lines) - 1) * font.line)
    is_rotated = is_compact and header_width > width + small / 2
    if is_rotated:
        header_width, header_height = header_height, header_width
    spare, bottom = max(header_width - width, 0), header_bottom - _GAP * size
    x, y = left + (width + spare) / 2, bottom - header_height / 2
    header = Label("\n".join(lines), x, y, small, "center", "muted")
    if is_rotated:
        header = header._replace(y=bottom, align="left", rotation=90)
    right = left + max(width + spare, unused and width + unused + _BAR_GAP * size)
    if bars:  # they stretch under a header that is wider than the strip
        axes = Rect(right - bars - spare, 0, right, matrix.height)
    else:
        left += spare / 2
        axes = Rect(left, 0, left + text, matrix.height)
    number = Label("", left + text, 0, size, "right")
    placed = PlacedStrip(
        index, axes, bool(bars), strip.optional, header, numbers.format if numbers else None, number
    )
    return placed, bounds._replace(right=right, top=min(bounds.top, bottom - header_height))
