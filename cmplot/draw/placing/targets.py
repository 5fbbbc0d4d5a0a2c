"""The space that a figure has now: all of cmplot's own Figure, or a user's Axes."""

from collections.abc import Callable
from typing import Any, NamedTuple

from matplotlib.axes import Axes
from matplotlib.transforms import Bbox

from cmplot.draw.layout.edits import Edits
from cmplot.draw.layout.figure import Layout
from cmplot.draw.layout.geometry import Margins, Rect, Space
from cmplot.draw.placing import surroundings

_UNPLANNED = 12.0  # points that names may need beyond the plan, as when they turn
_SIDE_MARGIN = 18.0  # points, for that colour bar's label
_ROUNDING = 0.5  # points


class Fit(NamedTuple):
    """A layout, with what it was fitted to."""

    space: Space
    edits: Edits
    layout: Layout

    def locate(self, slot: Rect) -> Rect:
        """Give where the main Axes goes, if the space lies on `slot`."""
        main = self.layout.main
        x, y = self.space.place(main, self.layout.bounds)
        return main.move(slot.left + x - main.left, slot.top + y - main.top)


class Place(NamedTuple):
    """A rectangle to fill, the space that it makes, and a layout whose choices to try first."""

    slot: Rect
    space: Space
    earlier: Layout | None


class OwnFigure:
    """cmplot's own figure, for as long as the user leaves its Axes where it was put."""

    def __init__(self, ax: Axes, pad: float) -> None:
        self._ax, self._pad = ax, pad
        self._position: object = None

    @property
    def is_ours(self) -> bool:
        """Whether the user has left the Axes in place."""
        return self._position in (None, self._ax.get_position(original=True).bounds)

    def find_place(self, first: Fit, renderer: Any) -> Place:
        """Give the figure's area. Unless that is resized, its `first` choices are tried again."""
        slot = surroundings.find_figure_area(self._ax.figure, self._pad, renderer)
        space = Space(round(slot.width, 2), round(slot.height, 2))
        is_same = space.width == first.space.width and space.height <= first.space.height
        return Place(slot, space, first.layout if is_same else None)

    def move_subplot(self, matrix: Bbox) -> None:
        """Make the subplot as tall as the matrix and about as wide as the figure.

        A colour bar that the user adds takes its room from that, and so stands at the edge.
        """
        ax, margin = self._ax, _SIDE_MARGIN / 72 / self._ax.figure.figure.get_figwidth()
        position = Bbox.from_extents(min(margin, matrix.x0), matrix.y0, 1 - margin, matrix.y1)
        if position.bounds != ax.get_position(original=True).bounds:
            ax.figure.subplotpars.update(*position.extents)
            ax.set_position(position)
            ax.set_in_layout(True)
        self._position = ax.get_position(original=True).bounds

    def forgive_move(self) -> None:
        """Take the next move for a layout engine's, which is undone, and not for the user's."""
        self._position = None


class Subplot:
    """A user's Axes, with the margins that an engine makes round it or that happen to be free."""

    def __init__(
        self, ax: Axes, first: Fit, fit: Callable[[Space, Edits, Layout | None], Fit]
    ) -> None:
        self._ax, self._first, self._fit = ax, first, fit
        self.plan = first  # for the whole cell of the grid, wherever an engine has put the Axes
        self._reserved: Margins | None = None  # what the engine was last told
        self._engine_gave: object = None
        self.free: tuple[Rect, Margins] | None = None  # measured once for each draw

    def find_place(
        self,
        slot: Rect,
        is_divided: bool,
        edits: Edits,
        renderer: Any,
        ask: Callable[[Axes], Margins | None],
    ) -> Place:
        """Give the space in and round `slot`. `ask` gives the margins that a neighbour wants."""
        size = round(slot.width, 2), round(slot.height, 2)
        # savefig runs the engine, and then takes it off the figure for the real draw.
        if (surroundings.has_engine(self._ax) and not is_divided) or self._engine_gave == (
            size,
            edits,
        ):
            self._engine_gave = size, edits
            return Place(
                slot,
                Space(*size, self._reserved or self.reserve_margins(slot, edits), "engine"),
                self.plan.layout,
            )
        if self.free is None or self.free[0] != slot:
            self.free = slot, surroundings.measure_free(self._ax, slot, renderer, ask)
        # Like subplots share these choices, and so their text is alike.
        earlier = self._first if size == self._first.space[:2] else self.plan
        return Place(slot, Space(*size, self.free[1], "fixed"), earlier.layout)

    def want_margins(self) -> Margins:
        """Give the margins that the figure was last planned with."""
        return _measure_margins(self.plan.layout)

    def reserve_margins(self, slot: Rect, edits: Edits) -> Margins:
        """Give the margins to ask an engine for: as planned, or more if `slot` needs that."""
        cell = surroundings.estimate_cell(self._ax) or self._first.space
        if (cell, edits) != self.plan[:2]:
            self.plan = self._fit(
                cell, edits, self._first.layout if cell == self._first.space else None
            )
        planned = self.want_margins()
        most = planned._replace(top=planned.top + _UNPLANNED, bottom=planned.bottom + _UNPLANNED)
        space = Space(round(slot.width), round(slot.height), most, "engine")
        needed = map(
            max, planned, _measure_margins(self._fit(space, edits, self.plan.layout).layout)
        )
        self._reserved = Margins(*map(min, most, needed))
        return self._reserved


def _measure_margins(layout: Layout) -> Margins:
    """Give the margins of a layout, without the text that wraps to whatever width there is."""
    bounds = layout.body._replace(top=layout.bounds.top, bottom=layout.bounds.bottom)
    return Margins(*(round(each + _ROUNDING, 1) for each in bounds.measure_margins(layout.main)))
