"""The two kinds of region that a figure is fitted to: a whole figure, or a user's Axes."""

from collections.abc import Callable, Collection
from typing import Any, NamedTuple

from matplotlib.axes import Axes

from cmplot.draw.layout.edits import Edits
from cmplot.draw.layout.figure import Layout
from cmplot.draw.layout.geometry import Margins, Rect, Space
from cmplot.draw.placing import surroundings
from cmplot.draw.style import Style

_ROUNDING_ALLOWANCE = 0.5  # points added to each margin that a layout engine is asked for
_PLAN_ERROR = 10.0  # points by which the real space may fall short of the plan
_TABLE_GUTTER = 0.6  # ems
_SAME_ROW_TOLERANCE = 1.0  # points


class Fit(NamedTuple):
    """A layout, with the space and the edits that it was fitted to."""

    space: Space
    edits: Edits
    layout: Layout

    @property
    def aspect(self) -> float:
        """The height of a cell divided by its width."""
        main, edits = self.layout.main, self.edits
        return round(main.height / edits.rows.view.span / main.width * edits.columns.view.span, 9)

    def locate(self, rect: Rect, slot: Rect) -> Rect:
        """Return where a `rect` of the layout is on the figure, if the space is at `slot`."""
        frame = self.layout.frame
        x, y = self.space.place(frame, self.layout.bounds)
        return rect.move(slot.left + x - frame.left, slot.top + y - frame.top)


class Place(NamedTuple):
    """A rectangle to fill, the space that it offers, and a layout whose choices to try first."""

    slot: Rect
    space: Space
    earlier: Layout | None


class FigureRegion:
    """All of a Figure or SubFigure, for as long as the user does not move the main Axes."""

    def __init__(self, ax: Axes, pad: float) -> None:
        self._ax, self._pad = ax, pad
        self._placement: tuple[object, object] | None = None
        self._was_moved = False
        self.check_unmoved()

    def check_unmoved(self) -> bool:
        """Return False once the user has called ``set_position`` or ``subplots_adjust``."""
        ax, before = self._ax, self._placement
        self._placement = spec, bounds = ax.get_subplotspec(), ax.get_position(True).bounds
        # A new colour bar also moves the Axes, but gives it another subplotspec.
        is_adjusted = before is not None and spec is before[0] and bounds != before[1]
        # In a SubFigure, subplots_adjust is meant for the user's own subplots.
        is_adjusted = is_adjusted and ax.figure is ax.figure.figure
        self._was_moved = self._was_moved or is_adjusted or not ax.get_in_layout()
        return not self._was_moved

    def ignore_next_move(self) -> None:
        """Treat the next move as a layout engine's, which has no effect on a fitted figure."""
        self._placement = None

    def find_place(self, first: Fit, attached: Collection[Axes], renderer: Any) -> Place:
        """Return the area of the figure. Unless that has grown, the `first` choices are tried."""
        area = surroundings.find_figure_area(self._ax.figure, [self._ax, *attached], renderer)
        slot = area.grow(Margins(*[-min(self._pad, area.width / 4, area.height / 4)] * 4))
        space = Space(round(slot.width, 2), round(slot.height, 2))
        is_same = space.width == first.space.width and space.height <= first.space.height
        return Place(slot, space, first.layout if is_same else None)


class AxesRegion:
    """A user's Axes, and the free space around it.

    Fitting takes two steps. The plan is a layout for an estimate of the space, which depends only
    on the figure size and the gridspec. It decides the font sizes, and the margins to ask of a
    layout engine. The final layout keeps the plan's choices, in the space that is really there.
    Since the plan ignores where an engine has put the Axes, every draw gives the same result.
    """

    def __init__(
        self, ax: Axes, style: Style, plan: Fit, find_region: "Callable[[Axes], AxesRegion | None]"
    ) -> None:
        self._ax, self._style, self._find_region = ax, style, find_region
        self.plan = plan
        self.is_managed = surroundings.has_engine(ax)
        self._measured: tuple[object, Margins] | None = None

    @property
    def wanted_margins(self) -> Margins:
        """The margins that the plan needs around the position of the Axes."""
        layout = self.plan.layout
        if layout.tables:
            # An engine takes a margin from every Axes in the row or column. So tables stay inside
            # the position, apart from the margins that any plot has.
            left, bottom = self._style.usual_margins
            return Margins(
                left, layout.frame.top - layout.bounds.top + _ROUNDING_ALLOWANCE, 0, bottom
            )
        # Wrapped text is left out at the sides, as it adapts to whatever width there is.
        bounds = layout.body._replace(top=layout.bounds.top, bottom=layout.bounds.bottom)
        margins = bounds.measure_margins(layout.frame)
        return Margins(*(round(each + _ROUNDING_ALLOWANCE, 1) for each in margins))

    def find_place(
        self, slot: Rect, attached: Collection[Axes], row: list[Axes], renderer: Any
    ) -> Place:
        """Return the space in and around `slot`. Titles line up with those of `row`."""
        # Measuring the neighbours' labels is slow, and a draw calls the locator several times.
        key = slot, len(self._ax.figure.figure.axes), self.plan.space, self.plan.edits
        if self._measured is None or self._measured[0] != key:
            free = surroundings.measure_free_margins(
                self._ax, slot, attached, self._get_wanted_margins, renderer
            )
            self._measured = key, free
        free = self._measured[1]
        if self.plan.layout.tables:  # a block of text needs more air than an axis label does
            left = min(free.left, self._style.usual_margins[0])
            free = free._replace(left=left - _TABLE_GUTTER * self._style.size)
        # Ordinary Axes set the line if there are any, since they will not move to meet it.
        row = [each for each in row if not self._find_region(each)] or row
        title_line = round(min(map(self._measure_drop, row)), 1) if row else None
        size = round(slot.width, 2), round(slot.height, 2)
        return Place(slot, Space(*size, free, "axes", title_line), self.plan.layout)

    def forget_neighbours(self) -> None:
        """Measure the neighbours again for the next draw."""
        self._measured = None

    def _get_wanted_margins(self, ax: Axes) -> Margins | None:
        region = self._find_region(ax)
        return region.wanted_margins if region else None

    def _measure_drop(self, ax: Axes) -> float:
        """Return how far below the top of its position `ax` begins, if it is centred."""
        if region := self._find_region(ax):
            space, _, layout = region.plan
            return max(space.measure_spare(layout.frame, layout.bounds)[1] / 2 - _PLAN_ERROR, 0)
        active = surroundings.position_to_rect(ax.get_position(), ax.figure)
        return active.top - surroundings.get_slot(ax).top


def estimate_axes_space(ax: Axes, slot: Rect, is_managed: bool, aligns_titles: bool) -> Space:
    """Return the space to plan for. `is_managed` is true if a layout engine positions `ax`."""
    cell = surroundings.estimate_cell(ax) if is_managed else None
    space = cell or surroundings.estimate_space(ax, slot)
    return space._replace(title_line=0.0 if aligns_titles else None)


def list_row(ax: Axes) -> list[Axes]:
    """Return the subplots whose top is level with that of `ax`, or none if it is the only one."""
    subplots = [each for each in ax.figure.figure.axes if each.get_subplotspec() is not None]
    if ax not in subplots or len(subplots) == 1:
        return []
    top = surroundings.get_slot(ax).top
    return [a for a in subplots if abs(surroundings.get_slot(a).top - top) < _SAME_ROW_TOLERANCE]
