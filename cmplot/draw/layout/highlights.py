"""The marks on the worst confusions, and the list that names them."""

import math
from collections.abc import Callable
from functools import partial
from typing import NamedTuple

import numpy as np

from cmplot.draw.layout.choices import Context
from cmplot.draw.layout.edits import AxisEdits, Edits, View
from cmplot.draw.layout.geometry import Label, Rect, overlap
from cmplot.draw.spec import AxisSpec, FigureSpec
from cmplot.draw.text.wrapping import isolate, make_printable, shorten, wrap
from cmplot.draw.values import Window

# Lengths in ems.
_RING, _NUMBER_BOX, _INDENT, _LEADING = 0.42, (-0.7, -0.85, 0.7, 0.85), 1.2, 1.05
_CELL_FOR_NUMBER = 1.15  # a cell this large holds its own number, and the ring round that
_REACHES = (
    0.55,
    1.3,
)  # else the number stands this far beyond the ring, in one of these directions
_ANGLES = [math.radians(degrees) for degrees in (0, -45, 45, 180, -135, 135, -90, 90)]
_RING_ROUND_NUMBER, _RING_CLEARANCE = 0.7, 0.2
_LONGEST_NAME, _SHORTEST_NAME = 22.0, 4.0
_FEWEST_DOTS = 150  # along an axis; a pooled cell is drawn as much as one of these from its place
_CORRECT_WEIGHT = 30  # a number covers this many errors before it covers one correct cell


class Mark(NamedTuple):
    """A ring round a cell and its number, from the top left corner of the matrix."""

    row: int
    column: int
    radius: float
    number: Label
    covered: Window  # the cells under the number


def list_highlights(context: Context, width: float) -> tuple[list[Label], Rect, bool]:
    """List the highlights from (0, 0). Give their bounds too, and whether all is whole."""
    spec, style, size = context.spec, context.style, context.small
    font, limit, lines, is_whole = style.font, width / size, [], True
    rows = _get_names(spec.rows, context.edits.rows)
    columns = _get_names(spec.columns, context.edits.columns)
    for row, column, describe in spec.highlights:
        pair = make_printable(rows(row)), make_printable(columns(column))
        space = limit - _INDENT - font.width(describe("", ""))
        each = max(space / 2, space - min(map(font.width, pair)))
        short = shorten(pair, font, max(min(each, _LONGEST_NAME), _SHORTEST_NAME), 1, style.names)
        lines.append(describe(*map(isolate, short)))
        is_whole = is_whole and (short == pair or each > _LONGEST_NAME)
    header = wrap(spec.highlights_header, font, limit)
    step = size * max(font.line * _LEADING, style.name_spacing)
    labels = [
        Label(text, 0, (at + 0.5) * step, size, tone="muted") for at, text in enumerate(header)
    ]
    for index, line in enumerate(lines):
        y = (len(header) + index + 0.5) * step
        labels += [Label(str(index + 1), 0, y, size), Label(line, _INDENT * size, y, size)]
    right = size * max(font.widest(header), _INDENT + font.widest(lines))
    bounds = Rect(0, 0, right, (len(header) + len(lines)) * step)
    return labels, bounds, is_whole and len(header) == 1 and right <= width


def _get_names(axis: AxisSpec, edits: AxisEdits) -> Callable[[int], str]:
    """Give the name at a position: the user's own, where the ticks have been renamed."""
    renamed = dict(edits.ticks or ()) if edits.renamed else {}
    return lambda at: renamed.get(at, axis.names[at])


def place_marks(spec: FigureSpec, edits: Edits, matrix: Rect, size: float) -> list[Mark]:
    """Ring each highlight in view, and put its number where it covers least."""
    rows, columns, values = edits.rows.view, edits.columns.view, spec.matrices[0].values
    cell = sorted((matrix.width / columns.span, matrix.height / rows.span))
    is_inside = cell[0] >= _CELL_FOR_NUMBER * size
    radius = max(_RING * size, cell[1] / 2 + _RING_CLEARANCE * size)
    radius = min(_RING_ROUND_NUMBER * size, cell[0] / 2) if is_inside else radius
    rings = {
        index: Rect(-radius, -radius, radius, radius).move(
            columns.locate(column, matrix.width), rows.locate(row, matrix.height)
        )
        for index, (row, column, _) in enumerate(spec.highlights)
        if row in rows.find_cells(0.5) and column in columns.find_cells(0.5)
    }
    numbers: list[Rect] = []

    def find_covered(rect: Rect) -> Window:
        down = _find_under(rows, rect.top / matrix.height, rect.bottom / matrix.height)
        return Window(
            down, _find_under(columns, rect.left / matrix.width, rect.right / matrix.width)
        )

    def rate(ring: Rect, spot: Rect) -> tuple[bool, bool, bool, float]:
        window = find_covered(spot)
        ink = np.count_nonzero(values.read(window))
        ink += _CORRECT_WEIGHT * len(values.find_correct(window)[0])
        on_number = any(overlap(spot, other) for other in numbers)
        on_ring = any(overlap(spot, other) for other in rings.values() if other is not ring)
        return on_number, min(matrix.measure_margins(spot)) < 0, on_ring, float(ink)

    marks = []
    for index, ring in rings.items():
        box = Rect(*(side * size / 2 for side in _NUMBER_BOX)).move(*ring.middle)
        for reach in () if is_inside else _REACHES:
            far = radius + reach * size
            spots = (box.move(far * math.cos(angle), far * math.sin(angle)) for angle in _ANGLES)
            spot = min(spots, key=partial(rate, ring))
            if not any(rate(ring, spot)[:2]):
                break
        numbers.append(box if is_inside else spot)
        label = Label(str(index + 1), *numbers[-1].middle, size, "center", key=index)
        marks.append(Mark(*spec.highlights[index][:2], radius, label, find_covered(numbers[-1])))
    return marks


def _find_under(view: View, first: float, last: float) -> range:
    """Give the classes that lie under a stretch of the axis, whose ends are shares of it."""
    start, end = (view.start + share * (view.end - view.start) for share in (first, last))
    return view._replace(start=start, end=end).find_cells(-0.5 - view.span / _FEWEST_DOTS)
