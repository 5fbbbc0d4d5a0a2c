"""The marks on the worst confusions, and the list that names them."""

import math
from typing import NamedTuple

import numpy as np

from cmplot.draw.layout.edits import Edits, View
from cmplot.draw.layout.geometry import Label, Rect
from cmplot.draw.spec import FigureSpec
from cmplot.draw.style import Style
from cmplot.draw.text.wrapping import isolate, make_printable, shorten, wrap
from cmplot.draw.values import Window

# Lengths in ems.
_RING, _NUMBER_WIDTH, _NUMBER_HEIGHT, _INDENT = 0.42, 0.7, 0.85, 1.2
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


def list_highlights(
    spec: FigureSpec, style: Style, edits: Edits, size: float, width: float
) -> tuple[list[Label], Rect]:
    """List the highlights under their header, from (0, 0). Give their bounds too."""
    font, limit = style.font, width / size
    row_names, column_names = (dict(a.ticks or ()) if a.renamed else {} for a in edits[:2])
    lines = []
    for row, column, describe in spec.highlights:
        pair = (
            row_names.get(row, spec.rows.names[row]),
            column_names.get(column, spec.columns.names[column]),
        )
        pair = make_printable(pair[0]), make_printable(pair[1])
        room = limit - _INDENT - font.width(describe("", ""))
        each = max(room / 2, room - min(map(font.width, pair)))
        short = shorten(pair, font, max(min(each, _LONGEST_NAME), _SHORTEST_NAME), 1, style.names)
        lines.append(describe(*map(isolate, short)))
    header, step = wrap(spec.highlights_header, font, limit), size * font.line * 1.05
    labels = [
        Label(text, 0, (at + 0.5) * step, size, tone="muted") for at, text in enumerate(header)
    ]
    for index, line in enumerate(lines):
        y = (len(header) + index + 0.5) * step
        labels += [Label(str(index + 1), 0, y, size), Label(line, _INDENT * size, y, size)]
    right = size * max(font.widest(header), _INDENT + font.widest(lines))
    return labels, Rect(0, 0, right, (len(header) + len(lines)) * step)


def place_marks(spec: FigureSpec, edits: Edits, matrix: Rect, size: float) -> list[Mark]:
    """Ring each highlight in view, and put its number where it covers least."""
    rows, columns = edits.rows.view, edits.columns.view
    cell = max(matrix.width / columns.span, matrix.height / rows.span)
    radius = max(_RING * size, 0.75 * cell)
    shown = [
        (index, row, column, columns.locate(column, matrix.width), rows.locate(row, matrix.height))
        for index, (row, column, _) in enumerate(spec.highlights)
        if row in rows.find_cells(0.5) and column in columns.find_cells(0.5)
    ]
    rings = [Rect(x - radius, y - radius, x + radius, y + radius) for *_, x, y in shown]
    numbers: list[Rect] = []
    half = Rect(-_NUMBER_WIDTH, -_NUMBER_HEIGHT, _NUMBER_WIDTH, _NUMBER_HEIGHT)
    box = Rect(*(side * size / 2 for side in half))

    def find_covered(rect: Rect) -> Window:
        down = _find_under(rows, rect.top / matrix.height, rect.bottom / matrix.height)
        return Window(
            down, _find_under(columns, rect.left / matrix.width, rect.right / matrix.width)
        )

    def rate(rect: Rect, own: Rect) -> tuple[bool, bool, bool, float]:
        values, window = spec.matrices[0].values, find_covered(rect)
        ink = np.count_nonzero(values.read(window)) + _CORRECT_WEIGHT * len(
            values.find_correct(window)[0]
        )
        is_outside = min(matrix.measure_margins(rect)) < 0
        on_ring = any(_overlap(rect, ring) for ring in rings if ring is not own)
        return any(_overlap(rect, other) for other in numbers), is_outside, on_ring, float(ink)

    marks = []
    for (index, row, column, x, y), ring in zip(shown, rings, strict=True):
        spots = [box.move(x, y)]
        if min(matrix.width / columns.span, matrix.height / rows.span) < 1.15 * size:
            angles = [math.radians(degrees) for degrees in (0, -45, 45, 180, -135, 135, -90, 90)]
            reaches = [radius + size * far for far in (0.55, 1.3)]
            spots = [
                box.move(x + r * math.cos(a), y + r * math.sin(a)) for r in reaches for a in angles
            ]
            near = min(spots[: len(angles)], key=lambda spot: rate(spot, ring))
            spots = spots if any(rate(near, ring)[:2]) else [near]
        spot = min(spots, key=lambda spot: rate(spot, ring))
        numbers.append(spot)
        centre = spot.left + spot.width / 2, spot.top + spot.height / 2
        number = Label(str(index + 1), *centre, size, "center", key=index)
        marks.append(Mark(row, column, radius, number, find_covered(spot)))
    return marks


def _find_under(view: View, first: float, last: float) -> range:
    """Give the classes that lie under a stretch of the axis, whose ends are shares of it."""
    start, end = (view.start + share * (view.end - view.start) for share in (first, last))
    return view._replace(start=start, end=end).find_cells(-0.5 - view.span / _FEWEST_DOTS)


def _overlap(a: Rect, b: Rect) -> bool:
    return a.left < b.right and b.left < a.right and a.top < b.bottom and b.top < a.bottom
