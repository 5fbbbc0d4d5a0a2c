"""Marks on a large matrix: numbered rings round its worst confusions, and blocks for its groups."""

from collections.abc import Callable, Sequence
from dataclasses import replace
from typing import NamedTuple

import numpy as np

from cmplot.draw.ink import Ink
from cmplot.draw.layout import Fit, Room, joined, stacked
from cmplot.draw.names import Group, Labels
from cmplot.draw.theme import Theme
from cmplot.draw.typeface import LINE
from cmplot.draw.view import Span
from cmplot.draw.words import flow
from cmplot.draw.wrapping import isolated, printable, wrap

NUMBER_ROW = 1.7  # ems above the matrix, for the marks' numbers
BRACKET = 0.9  # ems between the matrix and the names of its groups


class Mark(NamedTuple):
    row: int
    column: int
    amount: str

    def text(self, rows: Sequence[str], columns: Sequence[str]) -> str:
        """Such as "cat → dog: 78 of 1,000", given the names on each axis."""
        return f"{isolated(rows[self.row])} → {isolated(columns[self.column])}: {self.amount}"


def mark_list(marks: Sequence[str], theme: Theme, room: Room, ink: Callable[[], Ink]) -> Fit:
    """What each mark is, in as many columns as ``room`` holds."""
    size = theme.scaled(room.size, 0.9)
    start = 1.2 * size
    entries = [wrap(printable(mark), theme.face, (room.width - start) / size) for mark in marks]
    widths = [start + theme.face.widest(lines) * size for lines in entries]
    lead = flow(["Most frequent confusions, actual → predicted"], theme, room, 0.9, ink)
    for rows in range(1, len(marks) + 1):
        columns = [max(widths[at : at + rows]) + 2 * size for at in range(0, len(marks), rows)]
        if sum(columns) - 2 * size <= room.width:
            break

    def entry(place: int) -> Fit:
        height = (len(entries[place]) * LINE + 0.15) * size

        def put(x: float, y: float) -> None:
            ink().text(x, y + LINE * size / 2, str(place + 1), size, theme.muted)
            middle = y + len(entries[place]) * LINE * size / 2
            ink().text(x + start, middle, "\n".join(entries[place]), size, theme.ink)

        return Fit(widths[place], height, put)

    placed = [
        (
            stacked([entry(place) for place in range(len(marks))[at * rows :][:rows]], 0),
            sum(columns[:at]),
            0.0,
        )
        for at in range(len(columns))
    ]
    wraps = lead.height > 2 * size or any(len(lines) > 1 for lines in entries)
    return replace(stacked([lead, joined(placed)], 0.2 * size), cramped=wraps)


def draw_marks(
    ink: Ink, marks: Sequence[Mark], rows: Span, columns: Span, size: float, theme: Theme
) -> None:
    """Ring each mark. Its number stands above the matrix, where it hides no cell."""
    shown = sorted(
        (float(columns.at(column)), float(rows.at(row)), str(place))
        for place, (row, column, _) in enumerate(marks, start=1)
        if row in rows.inside and column in columns.inside
    )
    pitch = min(rows.pitch, columns.pitch)
    framed = pitch > 8  # a ring round so large a cell would reach the names
    wide, tall = (span.pitch / 2 if framed else max(0.8 * pitch, 3.0) for span in (columns, rows))
    spacing = (theme.face.widest(text for _, _, text in shown) + 0.5) * size
    spread = _spread(
        [x - wide * framed for x, _, _ in shown], spacing, columns.start, columns.length
    )
    top = rows.start
    for (x, y, text), at in zip(shown, spread, strict=True):
        if framed:
            ink.boxes([(x - wide, y - tall, x + wide, y + tall)], theme.ink, outline=1.1)
        else:
            ink.circle(x, y, tall, theme.ink, outline=0.6)
        along = x - wide if framed else x  # between the columns, clear of any numbers
        leader = [(along, max(y - tall, top), along, top), (along, top, at, top - 0.5 * size)]
        ink.lines(leader, theme.ink, 0.4, alpha=0.45)
        ink.text(at, top - 1.1 * size, text, size, theme.ink, "center")


def _spread(wanted: list[float], spacing: float, start: float, length: float) -> list[float]:
    """Sorted positions moved ``spacing`` apart, as little as may be, within the span."""
    steps = spacing * np.arange(len(wanted))
    level = np.asarray(wanted) - steps
    middle = (np.maximum.accumulate(level) + np.minimum.accumulate(level[::-1])[::-1]) / 2
    last = start + length - spacing * (len(wanted) - 0.5)
    return list((np.minimum(np.maximum(middle, start + spacing / 2), last) + steps).tolist())


def draw_blocks(ink: Ink, groups: Sequence[Group], rows: Span, columns: Span, theme: Theme) -> None:
    """Outline each group's block on the diagonal."""
    edges = np.reshape([(group.start, group.stop) for group in groups], (-1, 2)) - 0.5
    x, y = columns.at(edges), rows.at(edges)
    seen = (x[:, 0] != x[:, 1]) & (y[:, 0] != y[:, 1])
    corners = np.column_stack([x[:, 0], y[:, 0], x[:, 1], y[:, 1]])[seen]
    ink.boxes(corners, theme.tint(0.75), outline=min(max(rows.pitch / 12, 0.4), 0.7))


def draw_brackets(
    ink: Ink, groups: Sequence[Group], labels: Labels, rows: Span, x: float, theme: Theme
) -> None:
    """Name the groups beside their rows, starting at ``x``."""
    ends = rows.at(np.array([(group.start - 0.3, group.stop - 0.7) for group in groups]))
    at = x + BRACKET * labels.size / 2
    ink.lines([(at, top, at, bottom) for top, bottom in ends if top != bottom], theme.muted, 0.8)
    for y, text in zip(rows.at(labels.positions).tolist(), labels.texts, strict=True):
        ink.text(x + BRACKET * labels.size, y, text, labels.size, theme.ink)
