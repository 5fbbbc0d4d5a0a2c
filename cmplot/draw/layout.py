"""Layout: pure functions from measured sizes to rectangles.

Lengths are points, and y runs down from the top left corner. A figure is a tree of parts. Asked to
fit some room, a part changes nothing: it answers with the size that it takes, the cost of what it
had to give up, and a function that puts it in place.
"""

import math
from abc import ABC, abstractmethod
from collections.abc import Callable, Sequence
from dataclasses import dataclass, replace
from enum import IntEnum
from typing import TYPE_CHECKING, NamedTuple

if TYPE_CHECKING:
    from cmplot.draw.page import Page

# What a reader loses, in one currency, so that arrangements can be compared.
COST_DIGIT = 1.0  # a decimal, a thousands separator or a percent sign
COST_STRIP_VALUES = 6.0
COST_NUMBERS = 30.0
COST_ALL_LETTERS = 100.0  # charged for the share of the names' letters that is cut
COST_NAMES = 200.0  # some classes go unnamed
COST_BROKEN = 1e6  # the parts do not fit at all


class Shed(IntEnum):
    """What has been given up, in order, because nothing fits otherwise."""

    NOTHING = 0
    EXTRAS = 1  # colour bars that were not asked for, and the list of confusions
    METRICS = 2
    WORDS = 3  # titles, axis labels and any colour bar
    NAMES = 4  # all but the cells


class Rect(NamedTuple):
    x: float
    y: float
    width: float
    height: float

    @property
    def right(self) -> float:
        return self.x + self.width

    @property
    def bottom(self) -> float:
        return self.y + self.height


class Margins(NamedTuple):
    left: float = 0.0
    top: float = 0.0
    right: float = 0.0
    bottom: float = 0.0


@dataclass(frozen=True)
class Room:
    width: float
    height: float  # infinite when the height follows
    size: float  # of ordinary text
    shed: Shed = Shed.NOTHING

    def holds(self, fit: "Fit") -> bool:
        return fit.width <= self.width + 0.01 and fit.height <= self.height + 0.01

    def cost(self, fit: "Fit") -> float:
        return fit.cost + COST_BROKEN * (not self.holds(fit))


def _nowhere(x: float, y: float) -> None:
    """Place nothing."""


@dataclass(frozen=True)
class Fit:
    width: float = 0.0
    height: float = 0.0
    place: Callable[[float, float], None] = _nowhere
    cost: float = 0.0
    cramped: bool = False  # it fits, but smaller text would look better
    lost: tuple[str, ...] = ()  # what was asked for and had to go
    indent: float = 0.0  # the edge that text above and below it lines up with


class Part(ABC):
    """Anything that takes room on a figure."""

    stretchy = False  # takes whatever height the other parts leave

    @abstractmethod
    def attach(self, page: "Page") -> None:
        """Make the Axes and artists that this part needs."""

    @abstractmethod
    def natural_width(self, size: float) -> float:
        """The width that it would choose for text of ``size``."""

    @abstractmethod
    def fit(self, room: Room) -> Fit:
        """How it would use ``room``."""

    def state(self) -> object:
        """Take in what the user has changed on its artists. A new answer calls for a new fit."""
        return None


@dataclass(frozen=True)
class Tiling:
    """Equal squares in rows and columns, with margins round each and round them all."""

    count: int
    columns: int
    outer: Margins
    inner: Margins
    gap: float

    @property
    def rows(self) -> int:
        return math.ceil(self.count / self.columns)

    def extent(self, side: float) -> tuple[float, float]:
        """The width and height of it all, for squares of ``side``."""
        across = self.columns * (side + self.inner.right + self.gap) - self.gap
        down = self.rows * (self.inner.top + side + self.inner.bottom + self.gap) - self.gap
        return self.outer.left + across + self.outer.right, down + self.outer.bottom

    def side(self, room: Room) -> float:
        """The largest squares that ``room`` holds."""
        width, height = self.extent(0)
        return min((room.width - width) / self.columns, (room.height - height) / self.rows)

    def squares(self, x: float, y: float, side: float) -> list[Rect]:
        across = side + self.inner.right + self.gap
        down = self.inner.top + side + self.inner.bottom + self.gap
        x, y = x + self.outer.left, y + self.inner.top
        places = (divmod(index, self.columns) for index in range(self.count))
        return [Rect(x + column * across, y + row * down, side, side) for row, column in places]


def joined(placed: Sequence[tuple[Fit, float, float]], indent: float = 0.0) -> Fit:
    """Several fits, each at its own offset, as one."""

    def place(x: float, y: float) -> None:
        for fit, right, down in placed:
            fit.place(x + right, y + down)

    fits = [fit for fit, _, _ in placed]
    return Fit(
        width=max((right + fit.width for fit, right, _ in placed), default=0.0),
        height=max((down + fit.height for fit, _, down in placed), default=0.0),
        place=place,
        cost=sum(fit.cost for fit in fits),
        cramped=any(fit.cramped for fit in fits),
        lost=tuple(dict.fromkeys(loss for fit in fits for loss in fit.lost)),
        indent=indent,
    )


def stacked(fits: Sequence[Fit], gap: float, indent: float = 0.0, width: float = 0.0) -> Fit:
    """``fits`` from top to bottom. Those with no indent take ``indent`` if they can."""
    placed, y = [], 0.0
    for fit in fits:
        lines_up = not fit.indent and indent + fit.width <= width + 0.01
        placed.append((fit, indent if lines_up else 0.0, y if fit.height else 0.0))
        y += fit.height + gap if fit.height else 0.0
    return joined(placed, indent)


def best_fit(part: Part, width: float, height: float, largest: float, floor: float) -> Fit:
    """The fit with the largest text that loses no more than the smallest text would."""

    def attempt(size: float, shed: Shed) -> Fit:
        room = Room(width, height, size, shed)
        fit = part.fit(room)
        return replace(fit, cost=room.cost(fit))

    for shed in Shed:
        fit = attempt(largest, shed)
        if fit.cost == 0 and not fit.cramped:
            return fit
        least = attempt(floor, shed) if floor < largest else fit
        if least.cost < COST_BROKEN:
            break
    size = largest
    while fit.cramped or fit.cost >= least.cost + COST_DIGIT:
        size = math.ceil(size * 0.93 * 2 - 1) / 2 if size > 9 else math.ceil(size * 2 - 1) / 2
        if size <= floor:
            return least
        fit = attempt(size, shed)
    return fit
