"""Parts made of other parts: a stack, a pair side by side, and a sheet of paper."""

import math
from dataclasses import replace

from cmplot.draw.layout import Fit, Part, Room, joined, stacked
from cmplot.draw.page import Page

_LEAST_SQUEEZE = 0.68  # of their natural widths, below which two parts stack


class _Frame(Part):
    def __init__(self, *parts: Part, gap: float) -> None:
        self.parts = parts
        self.gap = gap  # in ems
        self.stretchy = any(part.stretchy for part in parts)

    def attach(self, page: Page) -> None:
        for part in self.parts:
            part.attach(page)

    def state(self) -> object:
        return [part.state() for part in self.parts]


class Stack(_Frame):
    """Parts from top to bottom. The first stretchy one gets the height that the rest leave."""

    def natural_width(self, size: float) -> float:
        return max(part.natural_width(size) for part in self.parts)

    def fit(self, room: Room) -> Fit:
        fits = self._fits(room)
        indent = next((fits[part].indent for part in self.parts if part.stretchy), 0.0)
        gap = self.gap * room.size
        spare = room.height - stacked(list(fits.values()), gap).height
        # One more line of text is a fair price for lining up with the matrix.
        for part, fit in fits.items():
            if indent and not part.stretchy and indent + fit.width > room.width > indent:
                narrow = part.fit(replace(room, width=room.width - indent, height=math.inf))
                growth = narrow.height - fit.height
                as_good = narrow.cost <= fit.cost and narrow.cramped <= fit.cramped
                fits_there = indent + narrow.width <= room.width + 0.01
                if as_good and fits_there and growth <= min(spare, 1.5 * room.size):
                    fits[part], spare = narrow, spare - growth
        return stacked(list(fits.values()), gap, indent, room.width)

    def _fits(self, room: Room) -> dict[Part, Fit]:
        main = next((part for part in self.parts if part.stretchy), None)
        free = replace(room, height=math.inf)
        fits = {part: Fit() if part is main else part.fit(free) for part in self.parts}
        if main is not None:
            taken = sum(fit.height + self.gap * room.size for fit in fits.values() if fit.height)
            fits[main] = main.fit(replace(room, height=room.height - taken))
        return fits


class Sheet(Stack):
    """A stack on a sheet of paper, with margins, and no taller than the sheet is at that width."""

    def __init__(self, *parts: Part, gap: float, paper: tuple[float, float]) -> None:
        super().__init__(*parts, gap=gap)
        self._paper = paper

    def natural_width(self, size: float) -> float:
        return self._paper[0] * max(size / 8.5, 1) - 1.5 * size

    def fit(self, room: Room) -> Fit:
        width, height = self._paper
        margin, tallest = 0.0, room.height
        if room.width >= 0.75 * width:  # in a column, it runs as long as it needs
            margin = 0.03 * room.width
            tallest = min(tallest, max(room.width / width, 1) * height - 1.5 * room.size)
        inner = replace(room, width=room.width - 2 * margin, height=tallest - 2 * margin)
        fits = [
            joined([(fit, max(inner.width - fit.width, 0) / 2 * part.stretchy, 0)])
            for part, fit in self._fits(inner).items()
        ]
        fit = joined([(stacked(fits, self.gap * room.size), margin, margin)])
        return replace(fit, width=max(fit.width + margin, room.width), height=fit.height + margin)


class Beside(_Frame):
    """Two parts side by side, or stacked where that would be too tight."""

    def natural_width(self, size: float) -> float:
        return sum(part.natural_width(size) for part in self.parts) + self.gap * size

    def fit(self, room: Room) -> Fit:
        free = room.width - self.gap * room.size
        widths = {part: part.natural_width(room.size) for part in self.parts}
        scale = free / sum(widths.values())
        stack = Stack(*self.parts, gap=self.gap * 0.4)
        if scale < _LEAST_SQUEEZE:
            return stack.fit(room)
        # A table takes what it needs, and a matrix beside it the rest.
        left, right = self.parts
        first, second = (right, left) if left.stretchy else (left, right)
        fits = {first: first.fit(replace(room, width=widths[first] * scale))}
        if fits[first].width > widths[first] * scale + 0.01:
            fits[first] = first.fit(replace(room, width=fits[first].width + 0.01))
        fits[second] = second.fit(replace(room, width=max(free - fits[first].width, 1)))
        offset = fits[left].width + self.gap * room.size
        fit = joined([(fits[left], 0, 0), (fits[right], offset, 0)], fits[left].indent)
        return min(fit, stack.fit(room), key=room.cost) if fit.lost or not room.holds(fit) else fit
