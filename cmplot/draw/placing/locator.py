"""The Axes locator that fits a figure again whenever its space or the user's edits change."""

from collections import deque
from functools import partial
from typing import Any

from matplotlib.axes import Axes
from matplotlib.transforms import Bbox

from cmplot.draw.layout.choices import Context
from cmplot.draw.layout.edits import Edits, make_no_edits
from cmplot.draw.layout.figure import Layout
from cmplot.draw.layout.geometry import Margins, Rect, Space
from cmplot.draw.panels.figure import FigurePanels
from cmplot.draw.panels.inset import InsetLocator
from cmplot.draw.panels.text import is_set_by_tex
from cmplot.draw.placing import surroundings
from cmplot.draw.placing.targets import Fit, OwnFigure, Subplot
from cmplot.draw.sizing import advice
from cmplot.draw.sizing.fit import fit_figure, holds_all
from cmplot.draw.sizing.solve import solve

_SPARE = 1.04  # an advised figure size is this much larger than was found to work


class FittingLocator:
    """matplotlib calls this before it draws or measures the main Axes, to learn where that goes."""

    def __init__(
        self, panels: FigurePanels, layout: Layout, space: Space, own_figure: OwnFigure | None
    ) -> None:
        """Show `layout`, which was fitted to `space`, in `own_figure` or else in a user's Axes."""
        self.panels, self._own_figure = panels, own_figure
        self._ax = ax = panels.ax
        self._before: Any = ax.get_axes_locator()
        if (edits := panels.read_edits()) != make_no_edits(panels.spec, panels.style.title_pad):
            layout = fit_figure(panels.spec, panels.style, edits, space, layout)  # the Axes' own
        panels.update(layout, edits)
        self._first = self._shown = Fit(space, panels.read_edits(), layout)
        self._recent: deque[Fit] = deque(maxlen=4)
        self._is_tex = is_set_by_tex(ax, panels.style)
        self._subplot = Subplot(ax, self._first, self._fit)
        self._told = set(layout.lost if own_figure else ())
        ax.set_axes_locator(self)
        vars(ax).update(get_tightbbox=self._get_tightbbox, set_axes_locator=self._set_axes_locator)
        panels.group.after_draw = self._finish_draw

    def __call__(self, ax: Any, renderer: Any) -> Bbox:
        if self.panels.is_cleared:
            self.release()
            return self._find_position(renderer)
        slot, fit = self._fit_alone(renderer)
        if (band := self._find_shared_band(slot, fit, renderer)) != slot:
            free = Margins(*map(sum, zip(fit.space.free, slot.measure_margins(band), strict=True)))
            space = Space(round(band.width, 2), round(band.height, 2), free, fit.space.kind)
            context = Context(
                self.panels.spec, self.panels.style, fit.edits, space, fit.layout.choices
            )
            is_shown = self._shown[:2] == (space, fit.edits)
            slot, fit = band, self._shown if is_shown else Fit(space, fit.edits, solve(context))
        is_tex = is_set_by_tex(ax, self.panels.style)
        if fit is not self._shown or is_tex != self._is_tex:
            self._shown, self._is_tex = fit, is_tex
            self.panels.update(fit.layout, fit.edits)
        self.panels.restore_titles()
        box = surroundings.to_box(fit.locate(slot), ax.figure)
        position = box.transformed(ax.figure.transSubfigure.inverted())
        if own_figure := self._get_own_figure():
            own_figure.move_subplot(position)
        return position

    def get_subplotspec(self) -> Any:
        """Tell ``tight_layout`` which cell of the grid this Axes has."""
        return self._ax.get_subplotspec()

    def release(self) -> None:
        """Make the Axes an ordinary one again, once it has been cleared."""
        for name in ("get_tightbbox", "set_axes_locator"):
            vars(self._ax).pop(name, None)
        self._ax.set_axes_locator(self._before)
        for panel in self.panels.matrices[:1]:
            panel.release()

    def _set_axes_locator(self, locator: Any) -> None:
        """Stand in for ``Axes.set_axes_locator``, to fit within a divider's rectangle."""
        if locator is not self and hasattr(locator, "get_subplotspec"):
            self._before, locator = locator, self
        type(self._ax).set_axes_locator(self._ax, locator)

    def _get_own_figure(self) -> OwnFigure | None:
        return (
            self._own_figure
            if self._own_figure and self._own_figure.is_ours and not self._before
            else None
        )

    def _find_position(self, renderer: Any) -> Bbox:
        ax = self._ax
        position: Bbox = self._before(ax, renderer) if self._before else ax.get_position(True)
        return position

    def _fit_alone(self, renderer: Any) -> tuple[Rect, Fit]:
        """Give the rectangle to fill and the fit for it, whatever Axes share an axis with it."""
        figure, edits = self._ax.figure, self._read_edits(renderer)
        if own_figure := self._get_own_figure():
            place = own_figure.find_place(self._first, renderer)
        else:
            slot = surroundings.to_rect(
                self._find_position(renderer).transformed(figure.transSubfigure), figure
            )
            place = self._subplot.find_place(
                slot, bool(self._before), edits, renderer, _ask_margins
            )
        return place.slot, self._fit(place.space, edits, place.earlier)

    def _find_shared_band(self, slot: Rect, fit: Fit, renderer: Any) -> Rect:
        """Give the part of `slot` that this matrix and all that share its axes can fill.

        They must lie level, as one's names stand for the others' too.
        """
        ax, insets = self._ax, [slot.measure_margins(fit.locate(slot))]
        across, down = (
            set(each.get_siblings(ax)) - {ax}
            for each in (ax.get_shared_x_axes(), ax.get_shared_y_axes())
        )
        for locator in filter(None, map(get_locator, across | down)):
            other, its_fit = locator._fit_alone(renderer)
            if its_fit.space[:2] == fit.space[:2]:
                insets.append(other.measure_margins(its_fit.locate(other)))
        if len(insets) == 1 or not self.panels.matrices:
            return slot
        sides = zip((across, down) * 2, zip(*insets, strict=True), strict=True)
        return slot.grow(
            Margins(*(-round(max(each), 2) if shared else 0 for shared, each in sides))
        )

    def _fit(self, space: Space, edits: Edits, earlier: Layout | None) -> Fit:
        known = next(
            (each for each in (self._first, *self._recent) if each[:2] == (space, edits)), None
        )
        if known is None:
            layout = fit_figure(self.panels.spec, self.panels.style, edits, space, earlier)
            self._recent.append(known := Fit(space, edits, layout))
        return known

    def _read_edits(self, renderer: Any) -> Edits:
        """Read the edits of the artists, and make any twin Axes follow this one."""
        ax, edits = self._ax, self.panels.read_edits()
        for twin in set(ax._twinned_axes.get_siblings(ax)) - {ax}:  # type: ignore[attr-defined]
            twin.set_axes_locator(InsetLocator(ax))
            is_beside = twin.get_shared_x_axes().joined(ax, twin)
            box = (twin.yaxis if is_beside else twin.xaxis).get_tightbbox(renderer) or ax.bbox
            reach = surroundings.to_rect(box, ax.figure).measure_margins(
                surroundings.to_rect(ax.bbox, ax.figure)
            )
            if is_beside:
                edits = edits._replace(rows=edits.rows._replace(twin=round(reach.right + 1)))
            else:
                edits = edits._replace(columns=edits.columns._replace(twin=round(reach.top + 1)))
        return edits

    def _get_tightbbox(self, renderer: Any = None, **options: Any) -> Bbox | None:
        """Stand in for ``Axes.get_tightbbox``, to answer a layout engine without measuring text."""
        ax, figure = self._ax, self._ax.figure
        is_fitted = (
            ax.get_visible() and ax.get_axes_locator() is self and not self.panels.is_cleared
        )
        if not (is_fitted and options.get("for_layout_only")):
            return type(ax).get_tightbbox(ax, renderer, **options)
        if (own_figure := self._get_own_figure()) and len(figure.axes) == 1:
            own_figure.forgive_move()  # the figure is laid out already
            return ax.bbox.frozen()
        position = ax.get_position(original=True).transformed(figure.transSubfigure)
        slot = surroundings.to_rect(position, figure)
        margins = self._subplot.reserve_margins(slot, self._read_edits(renderer))
        boxes = [surroundings.to_box(slot.grow(margins), figure)]
        if extras := self.panels.list_users_artists():  # such as a legend, or a panel's letter
            ax.apply_aspect(self(ax, renderer))
            boxes += [box for a in extras if (box := a.get_tightbbox(renderer)) and box.width > 0]
        return Bbox.union(boxes)

    def _finish_draw(self) -> None:
        """Warn, once, of what has no room. Only now is that certain in a user's Axes."""
        self._subplot.free, lost = None, self._shown.layout.lost
        if not self._told.issuperset(lost):
            self._told.update(lost)
            width, height = self._ax.figure.figure.get_size_inches().tolist()
            enough = advice.advise_size(width, height, partial(self._holds, width))
            advice.warn(
                advice.describe_lack(lost, (width, height), enough, bool(self._get_own_figure()))
            )

    def _holds(self, width_now: float, width: float, _: float | None) -> bool:
        """Tell whether nothing would be lost if the whole figure grew to `width`."""
        (space, edits, _layout), scale = self._shown, width / width_now / _SPARE
        spaces = [space, self._subplot.plan.space] if space.kind == "engine" else [space]
        larger = (r._replace(width=r.width * scale, height=r.height * scale) for r in spaces)
        return all(holds_all(self.panels.spec, self.panels.style, edits, each) for each in larger)


def get_locator(ax: Any) -> FittingLocator | None:
    """Give the locator of an Axes that holds one of cmplot's figures."""
    locator = ax.get_axes_locator()
    return (
        locator if isinstance(locator, FittingLocator) and not locator.panels.is_cleared else None
    )


def _ask_margins(ax: Axes) -> Margins | None:
    locator = get_locator(ax)
    return locator._subplot.want_margins() if locator else None
