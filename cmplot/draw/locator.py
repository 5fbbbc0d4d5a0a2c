"""The Axes locator that fits a figure again whenever its room or the user's edits change."""

from functools import partial
from typing import Any

from matplotlib.axes import Axes
from matplotlib.transforms import Bbox

from cmplot.draw import advice, space
from cmplot.draw.layout.edits import Edits
from cmplot.draw.layout.figure import Layout
from cmplot.draw.layout.fit import fit_figure
from cmplot.draw.layout.geometry import Margins, Rect, Room
from cmplot.draw.layout.solve import is_broken
from cmplot.draw.panels.defaults import set_defaults
from cmplot.draw.panels.figure import FigurePanels
from cmplot.draw.panels.inset import InsetLocator
from cmplot.draw.panels.text import is_set_by_tex

_ANY_MORE = 12.0  # points that names may need beyond the plan, as when they turn
_SPARE = 1.04  # an advised figure size is this much larger than was found to work


class FittingLocator:
    """matplotlib calls this before it draws or measures the main Axes, to learn where that goes.

    On cmplot's own figure, the room is the page. In a user's Axes it is that Axes' rectangle, with
    the margins that a layout engine has made or, without one, whatever is empty round it.
    """

    def __init__(self, panels: FigurePanels, layout: Layout, room: Room, pad: float | None) -> None:
        """`layout` was fitted to `room`. `pad` is that of cmplot's own page, if this is one."""
        self.panels, self._pad = panels, pad
        self._ax = ax = panels.ax
        self._before: Any = ax.get_axes_locator()
        panels.update(layout, panels.read_edits())
        self.layout, self._edits, self._room = layout, panels.read_edits(), room
        self._is_tex = is_set_by_tex(ax, panels.style)
        self._first = room, self._edits, layout
        self._planned = self._first  # for a layout engine
        self._reserved: tuple[Room | None, Edits, Margins] = None, self._edits, Margins()
        self._free: tuple[Rect, Margins] | None = None
        self._position: Any = ax.get_position(original=True).bounds
        self._told = set(layout.lost) if pad is not None else set()
        self._own_artists = set(ax.get_children())
        ax.set_axes_locator(self)
        ax.get_tightbbox = self._get_tightbbox  # type: ignore[method-assign]
        panels.group.after_draw = self._finish_draw

    def get_subplotspec(self) -> Any:
        """Tell ``tight_layout`` which cell of the grid this Axes has."""
        return self._ax.get_subplotspec()

    def release(self) -> None:
        """Make the Axes an ordinary one again, once it has been cleared."""
        ax = self._ax
        ax.set_axes_locator(self._before)
        for name in ("get_tightbbox", "format_coord"):
            vars(ax).pop(name, None)
        for panel in self.panels.matrices[:1]:
            panel.rows.release()
            panel.columns.release()
            ax.spines[:].set_visible(True)
            set_defaults(ax, aspect="auto")

    def __call__(self, ax: Any, renderer: Any) -> Bbox:
        figure = ax.figure
        if self.panels.is_cleared:
            self.release()
            return self._find_slot(renderer)
        edits = self._read_edits(renderer)
        slot, room, earlier = self._find_room(edits, renderer)
        is_tex = is_set_by_tex(ax, self.panels.style)
        if (edits, room, is_tex) != (self._edits, self._room, self._is_tex):
            layout = (
                self._first[2]
                if (room, edits) == self._first[:2]
                else self._fit(edits, room, earlier)
            )
            self.panels.update(layout, edits)
            self.layout, self._edits, self._room, self._is_tex = layout, edits, room, is_tex
        self.panels.refresh()

        main = self.layout.main
        x, y = room.place(main, self.layout.bounds)
        rect = main.move(slot.left + x - main.left, slot.top + y - main.top)
        position = space.to_box(rect, figure).transformed(figure.transSubfigure.inverted())
        if room.kind == "page":
            self._move_subplot(position)
        return position

    def _fit(self, edits: Edits, room: Room, earlier: Layout | None = None) -> Layout:
        return fit_figure(self.panels.spec, self.panels.style, edits, room, earlier)

    def _read_edits(self, renderer: Any) -> Edits:
        """Read the edits of the artists, and make any twin Axes follow this one."""
        ax, edits = self._ax, self.panels.read_edits()
        for twin in ax._twinned_axes.get_siblings(ax):  # type: ignore[attr-defined]
            if twin is not ax:
                twin.set_axes_locator(InsetLocator(ax))
                beside = twin.get_shared_x_axes().joined(ax, twin)
                box = (twin.yaxis if beside else twin.xaxis).get_tightbbox(renderer)
                reach = space.to_rect(box or ax.bbox, ax.figure).measure_margins(
                    space.to_rect(ax.bbox, ax.figure)
                )
                name, depth = ("rows", reach.right) if beside else ("columns", reach.top)
                edits = edits._replace(
                    **{name: getattr(edits, name)._replace(twin=round(depth + 1))}
                )
        return edits

    def _find_slot(self, renderer: Any) -> Bbox:
        ax = self._ax
        return self._before(ax, renderer) if self._before else ax.get_position(original=True)

    def _is_page(self) -> bool:
        """Tell whether the figure is cmplot's own, and the user has not moved its Axes."""
        position = self._ax.get_position(original=True).bounds
        return self._pad is not None and self._position in (None, position)

    def _find_room(self, edits: Edits, renderer: Any) -> tuple[Rect, Room, Layout | None]:
        """Give the rectangle to fill, the room that it makes, and a layout to take choices from."""
        ax, figure = self._ax, self._ax.figure
        if self._is_page():
            slot = space.find_page(figure, self._pad or 0, renderer)
            room, (first, _, layout) = (
                Room(round(slot.width, 2), round(slot.height, 2)),
                self._first,
            )
            return (
                slot,
                room,
                layout if room.width == first.width and room.height <= first.height else None,
            )
        slot = space.to_rect(self._find_slot(renderer).transformed(figure.transSubfigure), figure)
        size = round(slot.width, 2), round(slot.height, 2)
        if space.has_engine(ax):
            return slot, Room(*size, self._reserve_margins(edits, slot), "engine"), self._planned[2]
        if self._free is None or self._free[0] != slot:
            self._free = slot, space.measure_free(ax, slot, renderer, _ask_margins)
        # Starting from choices that like subplots share keeps their text alike.
        is_unmoved = size == self._first[0][:2]
        return (
            slot,
            Room(*size, self._free[1], "fixed"),
            (self._first if is_unmoved else self._planned)[2],
        )

    def _plan_margins(self, edits: Edits) -> Margins:
        """Give the margins to ask an engine for, wherever it has put the Axes so far."""
        room = space.estimate_cell(self._ax) or self._first[0]
        if (room, edits) != self._planned[:2]:
            earlier = self._first[2] if room == self._first[0] else None
            self._planned = room, edits, self._fit(edits, room, earlier)
        return _measure_margins(self._planned[2])

    def _reserve_margins(self, edits: Edits, slot: Rect) -> Margins:
        """Give the planned margins, or more where the names need that round a matrix in `slot`."""
        planned = self._plan_margins(edits)
        free = planned._replace(top=planned.top + _ANY_MORE, bottom=planned.bottom + _ANY_MORE)
        room = Room(round(slot.width), round(slot.height), free, "engine")
        if self._reserved[:2] != (room, edits):
            needed = _measure_margins(self._fit(edits, room, self._planned[2]))
            top, bottom = (min(max(planned[side], needed[side]), free[side]) for side in (1, 3))
            self._reserved = room, edits, planned._replace(top=top, bottom=bottom)
        return self._reserved[2]

    def _move_subplot(self, position: Bbox) -> None:
        """Make the subplot the matrix itself, as a colour bar that the user adds expects."""
        ax = self._ax
        if position.bounds != ax.get_position(original=True).bounds:
            left, bottom, right, top = position.extents
            ax.figure.subplotpars.update(left, bottom, right, top)
            ax.set_position(position)
            ax.set_in_layout(True)
        self._position = ax.get_position(original=True).bounds

    def _get_tightbbox(self, renderer: Any = None, **options: Any) -> Bbox | None:
        """Stand in for ``Axes.get_tightbbox``, to answer a layout engine without measuring text."""
        ax, figure = self._ax, self._ax.figure
        is_plain = (
            options.get("for_layout_only") and ax.get_visible() and ax.get_axes_locator() is self
        )
        if not is_plain or self.panels.is_cleared:
            return type(ax).get_tightbbox(ax, renderer, **options)
        if self._is_page() and len(figure.axes) == 1:
            self._position = None  # the page is laid out already, so this engine's move is undone
            return ax.bbox.frozen()
        slot = space.to_rect(
            ax.get_position(original=True).transformed(figure.transSubfigure), figure
        )
        left, top, right, bottom = self._reserve_margins(self._read_edits(renderer), slot)
        boxes = [
            space.to_box(
                Rect(slot.left - left, slot.top - top, slot.right + right, slot.bottom + bottom),
                figure,
            )
        ]
        ours = (
            self._own_artists
            | {inset.ax for inset in self.panels.colorbars}
            | {*self.panels.collect_panels().values()}
        )
        if extras := [each for each in ax.get_default_bbox_extra_artists() if each not in ours]:
            ax.apply_aspect(self(ax, renderer))
            boxes += [
                box for each in extras if (box := each.get_tightbbox(renderer)) and box.width > 0
            ]
        return Bbox.union(boxes)

    def _finish_draw(self) -> None:
        """Warn, once, of what has no room. Only now is that certain in a user's Axes."""
        self._free = None
        if self._told.issuperset(self.layout.lost):
            return
        self._told.update(self.layout.lost)
        width, height = self._ax.figure.figure.get_size_inches().tolist()
        enough = advice.advise_size(width, height, partial(self._holds, width))
        size = f"{width:.3g} x {height:.3g} in"
        advice.warn(advice.describe_lack(self.layout.lost, size, enough, self._room.kind == "page"))

    def _holds(self, width_now: float, width: float, _: float | None) -> bool:
        """Tell whether nothing would be lost if the whole figure grew to `width`."""
        room, scale = self._room, width / width_now / _SPARE
        free = Margins(*(min(each, each * scale) for each in room.free))
        rooms = [Room(room.width * scale, room.height * scale, free, room.kind)]
        if room.kind == "engine":
            cell = self._planned[0]
            rooms.append(cell._replace(width=cell.width * scale, height=cell.height * scale))
        layouts = ((each, self._fit(self._edits, each)) for each in rooms)
        return not any(layout.lost or is_broken(each, layout) for each, layout in layouts)


def _measure_margins(layout: Layout) -> Margins:
    """Give the margins of a layout, without the text that wraps to whatever width there is."""
    bounds = layout.body._replace(top=layout.bounds.top, bottom=layout.bounds.bottom)
    return Margins(*(round(each + 0.5, 1) for each in bounds.measure_margins(layout.main)))


def _ask_margins(ax: Axes) -> Margins | None:
    locator = ax.get_axes_locator()
    if isinstance(locator, FittingLocator) and not locator.panels.is_cleared:
        return locator._plan_margins(locator.panels.read_edits())
    return None
