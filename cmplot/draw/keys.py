"""Keys to the colours: colour bars beside or below a matrix, and rows of swatches."""

import math
from collections.abc import Callable, Sequence

import numpy as np

from cmplot.draw.ink import Ink
from cmplot.draw.layout import COST_BROKEN, Fit, Part, Rect, Room, joined
from cmplot.draw.page import Page
from cmplot.draw.palette import Swatch
from cmplot.draw.render import opaque
from cmplot.draw.scale import Scale
from cmplot.draw.theme import Theme
from cmplot.draw.typeface import LINE
from cmplot.draw.wrapping import wrap

InkSource = Callable[[], Ink]
_SCALE = 0.9  # of ordinary text
_BAR = 0.9  # its thickness, in ems
_MARK = 0.25  # the length of a tick, and the gap after it


def bars_beside(
    scales: Sequence[Scale], theme: Theme, size: float, least: float, height: float, ink: InkSource
) -> Fit:
    """Upright colour bars, one above the other, filling ``height`` but worded for ``least``."""
    size = theme.scaled(size, _SCALE)
    gap = 2.2 * size
    worded, length = (max((h - gap * (len(scales) - 1)) / len(scales), 1) for h in (least, height))
    ticks = [scale.ticks(max(1, int(worded / size / 2))) for scale in scales]
    labels = [wrap(scale.label, theme.face, max(worded / size, 4)) for scale in scales]
    numbers = (_BAR + 2 * _MARK) * size
    words = numbers + (theme.face.widest(t for row in ticks for _, t in row) + 0.5) * size
    lines = max(map(len, labels))

    def place(x: float, y: float) -> None:
        for index, scale in enumerate(scales):
            bar = Rect(x, y + index * (length + gap), _BAR * size, length)
            _bar(ink(), theme, bar, scale, upright=True)
            at = [bar.bottom - position * length for position, _ in ticks[index]]
            ink().lines([(bar.right, v, bar.right + _MARK * size, v) for v in at], theme.muted, 0.5)
            for v, (_, text) in zip(at, ticks[index], strict=True):
                ink().text(x + numbers, v, text, size, theme.muted)
            across = x + words + len(labels[index]) * LINE * size / 2
            text = "\n".join(labels[index])
            ink().text(across, bar.y + length / 2, text, size, theme.muted, "center", upright=True)

    cost = COST_BROKEN * (worded < 4 * size)
    return Fit(words + lines * LINE * size, height, place, cost, cramped=lines > 2)


def bars_below(scales: Sequence[Scale], theme: Theme, room: Room, ink: InkSource) -> Fit:
    """Level colour bars, side by side if ``room`` allows, each with its label under it."""
    size = theme.scaled(room.size, _SCALE)
    gap = 2 * size
    length = min((room.width - gap * (len(scales) - 1)) / len(scales), 30 * size)
    if length < 7 * size and len(scales) > 1:
        first, second = (bars_below([scale], theme, room, ink) for scale in scales)
        return joined([(first, 0, 0), (second, 0, first.height + 0.5 * size)])
    bars = [_level_bar(scale, theme, size, max(length, 1), ink) for scale in scales]
    return joined([(bar, index * (length + gap), 0) for index, bar in enumerate(bars)])


def _level_bar(scale: Scale, theme: Theme, size: float, length: float, ink: InkSource) -> Fit:
    for most in (6, 4, 3, 2, 1):
        ticks = scale.ticks(most)
        halves = [theme.face.width(text) * size / 2 for _, text in ticks]
        # The texts at the ends are pushed in, to stay within the bar's length.
        centres = [
            min(max(p * length, h), length - h) for (p, _), h in zip(ticks, halves, strict=True)
        ]
        clear = np.diff(centres) - halves[1:] - halves[:-1] >= 0.8 * size
        if clear.all():
            break
    label = wrap(scale.label, theme.face, length / size)
    thick = 0.7 * size
    words = thick + (_MARK + LINE + 0.1) * size

    def place(x: float, y: float) -> None:
        bar = Rect(x, y, length, thick)
        _bar(ink(), theme, bar, scale, upright=False)
        at = [x + position * length for position, _ in ticks]
        ink().lines([(h, bar.bottom, h, bar.bottom + _MARK * size) for h in at], theme.muted, 0.5)
        for centre, (_, text) in zip(centres, ticks, strict=True):
            ink().text(
                x + centre,
                bar.bottom + (_MARK + LINE / 2) * size,
                text,
                size,
                theme.muted,
                "center",
            )
        middle = y + words + len(label) * LINE * size / 2
        ink().text(x + length / 2, middle, "\n".join(label), size, theme.muted, "center")

    cost = COST_BROKEN * (length < 4 * size or not clear.all())
    return Fit(length, words + len(label) * LINE * size, place, cost)


def _bar(ink: Ink, theme: Theme, rect: Rect, scale: Scale, upright: bool) -> None:
    pixels = opaque(scale.steps)
    if scale.hollow:
        pixels[:4] = opaque(np.array(theme.paper))
    ink.image(rect, pixels[::-1, np.newaxis] if upright else pixels[np.newaxis])
    ink.boxes([(rect.x, rect.y, rect.right, rect.bottom)], theme.tint(0.2), outline=0.4)


class Legend(Part):
    """Swatches that stand apart from their matrix."""

    def __init__(self, key: Sequence[Swatch], theme: Theme) -> None:
        self._key = key
        self._theme = theme

    def attach(self, page: Page) -> None:
        self._page = page

    def natural_width(self, size: float) -> float:
        return self.fit(Room(math.inf, math.inf, size)).width + 0.01

    def fit(self, room: Room) -> Fit:
        return swatches(self._key, self._theme, room, lambda: self._page.ink(self._page.ax))


def swatches(key: Sequence[Swatch], theme: Theme, room: Room, ink: InkSource) -> Fit:
    """Coloured squares with their meanings, in two columns if ``room`` allows."""
    size = theme.scaled(room.size, _SCALE)
    start, pitch = 1.4 * size, 1.5 * size
    widths = [start + theme.face.width(swatch.text) * size for swatch in key]
    column = max(widths[::2]) + 1.5 * size
    columns = 2 if column + max(widths[1::2]) <= room.width else 1

    def place(x: float, y: float) -> None:
        for index, (colour, text) in enumerate(key):
            down, across = divmod(index, columns)
            left, middle = x + across * column, y + (down + 0.5) * pitch
            square = [(left, middle - size / 2, left + size, middle + size / 2)]
            ink().boxes(square, colour)
            ink().boxes(square, theme.tint(0.2), outline=0.4)
            ink().text(left + start, middle, text, size, theme.ink)

    width = column + max(widths[1::2]) if columns == 2 else max(widths)
    return Fit(width, math.ceil(len(key) / columns) * pitch, place)
