"""Lay out the numbered rings on the worst confusions, and the list that names them."""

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
from cmplot.draw.values import Values, Window

# Lengths in ems.
_INDENT, _LEADING, _MIN_NAME_WIDTH, _MAX_NAME_WIDTH = 1.2, 1.05, 4.0, 22.0
_MIN_RADIUS, _RING_CLEARANCE, _RADIUS_ROUND_NUMBER = 0.42, 0.2, 0.7
_NUMBER_WIDTH, _NUMBER_HEIGHT = 0.7, 0.85
_MIN_CELL_FOR_NUMBER = 1.15  # a cell this large holds its ring's number
# Otherwise the number stands outside the ring, at the best of these distances and angles.
_DISTANCES = (0.55, 1.3)
_ANGLES = [math.radians(degrees) for degrees in (0, -45, 45, 180, -135, 135, -90, 90)]
_MIN_PIXELS = 150  # along an axis; pooling can draw a cell one of these away from its place
_CORRECT_WEIGHT = 30  # a number would rather cover this many errors than one correct cell


class Mark(NamedTuple):
    """A ring round a cell, and its number, placed from the top left corner of the matrix."""

    row: int
    column: int
    radius: float
    number: Label
    covered: Window  # the cells under the number


def list_highlights(context: Context, width: float) -> tuple[list[Label], Rect, bool]:
    """Lay out the list from (0, 0).

    Return its labels, its bounds, and whether it fits `width` with nothing wrapped or shortened.
    """
    spec, style, size = context.spec, context.style, context.small
    font, limit, lines, is_complete = style.font, width / size, [], True
    get_row_name = _make_name_getter(spec.rows, context.edits.rows)
    get_column_name = _make_name_getter(spec.columns, context.edits.columns)
    for row, column, describe in spec.highlights:
        names = make_printable(get_row_name(row)), make_printable(get_column_name(column))
        room = limit - _INDENT - font.width(describe("", ""))
        room = max(room / 2, room - min(map(font.width, names)))  # a short name leaves the rest
        name_width = max(min(room, _MAX_NAME_WIDTH), _MIN_NAME_WIDTH)
        shortened = shorten(names, font, name_width, 1, style.names)
        lines.append(describe(*map(isolate, shortened)))
        is_complete = is_complete and (shortened == names or room > _MAX_NAME_WIDTH)

    header = wrap(spec.highlights_header, font, limit)
    step = size * max(font.line * _LEADING, style.name_spacing)
    labels = [
        Label(text, 0, (index + 0.5) * step, size, tone="muted")
        for index, text in enumerate(header)
    ]
    for index, line in enumerate(lines):
        y = (len(header) + index + 0.5) * step
        labels.append(Label(str(index + 1), 0, y, size, tone="muted"))  # a name may be a number too
        labels.append(Label(line, _INDENT * size, y, size))
    right = size * max(font.widest(header), _INDENT + font.widest(lines))
    bounds = Rect(0, 0, right, (len(header) + len(lines)) * step)
    return labels, bounds, is_complete and len(header) == 1 and right <= width


def _make_name_getter(axis: AxisSpec, edits: AxisEdits) -> Callable[[int], str]:
    """Return a function from a position to its name, which follows ticks that the user renamed."""
    renamed = dict(edits.ticks or ()) if edits.renamed else {}
    return lambda position: renamed.get(position, axis.names[position])


def place_marks(spec: FigureSpec, edits: Edits, matrix: Rect, size: float) -> list[Mark]:
    """Ring each highlight that is in view, and put its number where that covers the least."""
    rows, columns = edits.rows.view, edits.columns.view
    short_side, long_side = sorted((matrix.width / columns.span, matrix.height / rows.span))
    is_inside = short_side >= _MIN_CELL_FOR_NUMBER * size
    if is_inside:
        radius = min(_RADIUS_ROUND_NUMBER * size, short_side / 2)
    else:
        radius = max(_MIN_RADIUS * size, long_side / 2 + _RING_CLEARANCE * size)
    rings = {
        index: Rect(-radius, -radius, radius, radius).move(
            columns.locate(column, matrix.width), rows.locate(row, matrix.height)
        )
        for index, (row, column, _) in enumerate(spec.highlights)
        if row in rows.find_cells(0.5) and column in columns.find_cells(0.5)
    }

    marks: list[Mark] = []
    numbers: list[Rect] = []
    half_width, half_height = _NUMBER_WIDTH * size / 2, _NUMBER_HEIGHT * size / 2
    for index, ring in rings.items():
        box = centred = Rect(-half_width, -half_height, half_width, half_height).move(*ring.middle)
        others = [other for other in rings.values() if other is not ring]
        cost = partial(_measure_cost, spec.matrices[0].values, edits, matrix, numbers, others)
        for distance in () if is_inside else _DISTANCES:
            reach = radius + distance * size
            spots = (centred.move(reach * math.cos(at), reach * math.sin(at)) for at in _ANGLES)
            box = min(spots, key=cost)
            if not any(cost(box)[:2]):  # it can be read, so it need not move further away
                break
        numbers.append(box)
        label = Label(str(index + 1), *box.middle, size, "center", key=index)
        row, column, _ = spec.highlights[index]
        marks.append(Mark(row, column, radius, label, _find_covered(edits, matrix, box)))
    return marks


def _measure_cost(
    values: Values, edits: Edits, matrix: Rect, numbers: list[Rect], rings: list[Rect], box: Rect
) -> tuple[bool, bool, bool, int]:
    """Return what is wrong with a number in `box`, the worst first.

    It may overlap another number, leave the matrix, overlap another ring, or cover cells.
    """
    window = _find_covered(edits, matrix, box)
    errors = int(np.count_nonzero(values.read(window)))
    return (
        any(overlap(box, number) for number in numbers),
        min(matrix.measure_margins(box)) < 0,
        any(overlap(box, ring) for ring in rings),
        errors + _CORRECT_WEIGHT * len(values.find_correct(window)[0]),
    )


def _find_covered(edits: Edits, matrix: Rect, box: Rect) -> Window:
    return Window(
        _find_between(edits.rows.view, box.top / matrix.height, box.bottom / matrix.height),
        _find_between(edits.columns.view, box.left / matrix.width, box.right / matrix.width),
    )


def _find_between(view: View, first: float, last: float) -> range:
    """Return the classes that may be drawn between two fractions of the length of an axis."""
    start, end = (view.start + fraction * (view.end - view.start) for fraction in (first, last))
    return view._replace(start=start, end=end).find_cells(-0.5 - view.span / _MIN_PIXELS)
