"""The Axes locator that fits a figure again whenever its space or the user's edits change."""

from collections import deque
from typing import Any

from matplotlib.axes import Axes
from matplotlib.transforms import Bbox

from cmplot.draw.internals.placement import (
    Locator,
    SubplotLocator,
    intercept_divider,
    intercept_layout_engine,
)
from cmplot.draw.layout.choices import Context
from cmplot.draw.layout.edits import Edits, make_no_edits
from cmplot.draw.layout.figure import Layout
from cmplot.draw.layout.geometry import Margins, Rect, Space
from cmplot.draw.panels.defaults import set_defaults
from cmplot.draw.panels.figure import FigurePanels
from cmplot.draw.panels.text import is_set_by_tex
from cmplot.draw.placing import surroundings
from cmplot.draw.placing.attached import AttachedAxes
from cmplot.draw.placing.regions import (
    AxesRegion,
    FigureRegion,
    Fit,
    Place,
    estimate_axes_space,
    list_row,
)
from cmplot.draw.sizing import advice
from cmplot.draw.sizing.fit import fit_figure, fits_everything
from cmplot.draw.sizing.solve import solve
from cmplot.draw.spec import FigureSpec

_CACHED_FITS = 6
_ADVICE_ALLOWANCE = 1.04  # an advised figure size is this much larger than one that just works


class FittingLocator(SubplotLocator):
    """Returns the position of the main Axes, and moves all other artists to match.

    matplotlib calls it before it draws or measures that Axes.

    Parameters
    ----------
    panels : FigurePanels
        The artists.
    layout, space : Layout, Space
        The first layout to show, and the space that it was fitted to.
    figure_region : FigureRegion or None
        The figure to fill, or None to stay within a user's Axes.
    warned : tuple of str
        The lost parts that the user has already been warned about.
    """

    def __init__(
        self,
        panels: FigurePanels,
        layout: Layout,
        space: Space,
        figure_region: FigureRegion | None = None,
        warned: tuple[str, ...] = (),
    ) -> None:
        super().__init__(panels.ax)
        self.panels, self._ax, self._figure_region = panels, panels.ax, figure_region
        ax, spec, style = panels.ax, panels.spec, panels.style
        self._original: Any = ax.get_axes_locator()  # for example, that of an inset Axes
        self._divider: Locator | None = None
        self._attached = AttachedAxes(ax)
        self._warned = set(warned)

        # The Axes may come with a title or labels of its own.
        if (edits := panels.read_edits()) != make_no_edits(spec, style.title_pad):
            layout = fit_figure(spec, style, edits, space, layout)
        panels.update(layout, edits)
        self._first = self._shown = Fit(space, panels.read_edits(), layout)
        self._recent: deque[Fit] = deque(maxlen=_CACHED_FITS)
        self._is_tex = is_set_by_tex(ax, style)
        self._axes_region = AxesRegion(ax, style, self._first, _get_axes_region)

        ax.set_axes_locator(self)
        intercept_layout_engine(ax, self._answer_layout_engine)
        intercept_divider(ax, self._set_divider)
        panels.group.after_draw = self._finish_draw

    def __call__(self, _: Any, renderer: Any) -> Bbox:
        ax = self._ax  # for an inset, matplotlib sometimes passes the parent Axes
        if self.panels.is_cleared:
            self.release()
            slot = surroundings.get_slot(ax, self._divider or self._original, renderer)
            return surroundings.rect_to_position(slot, ax.figure)
        slot, fit = self._align_shared_axes(*self._fit_alone(renderer), renderer)
        is_tex = is_set_by_tex(ax, self.panels.style)
        if fit.layout is not self._shown.layout or is_tex != self._is_tex:
            self.panels.update(fit.layout, fit.edits)
        elif self.panels.matrices:  # undo what a layout engine was told
            set_defaults(ax, aspect=fit.aspect)
        self._shown, self._is_tex = fit, is_tex
        return surroundings.rect_to_position(fit.locate(fit.layout.main, slot), ax.figure)

    def release(self) -> None:
        """Make the Axes an ordinary one again, after it has been cleared."""
        previous: Any = self._divider or self._original
        self._ax.set_axes_locator(previous)
        self._attached.release()

    def _set_divider(self, locator: Locator) -> None:
        self._divider = locator

    def _get_figure_region(self) -> FigureRegion | None:
        region = self._figure_region
        return region if region and region.check_unmoved() else None

    def _read_edits(self, renderer: Any) -> Edits:
        self._attached.collect(self._divider is not None, self._figure_region is not None)
        return self._attached.add_twin_depths(self.panels.read_edits(), renderer)

    def _fit(self, space: Space, edits: Edits, earlier: Layout | None) -> Fit:
        for known in (self._first, *self._recent):
            if known[:2] == (space, edits):
                return known
        layout = fit_figure(self.panels.spec, self.panels.style, edits, space, earlier)
        self._recent.append(fit := Fit(space, edits, layout))
        return fit

    def _update_plan(self, slot: Rect, edits: Edits, aligns_titles: bool) -> None:
        region, first = self._axes_region, self._first
        space = estimate_axes_space(self._ax, slot, region.is_managed, aligns_titles)
        # Adding a panel letter should not change the font sizes, if it can be helped.
        is_same_size = space[:2] == first.space[:2]
        region.plan = self._fit(space, edits, first.layout if is_same_size else None)

    def _fit_alone(self, renderer: Any) -> tuple[Rect, Fit]:
        """Return the rectangle to fill and its fit, ignoring any Axes that share an axis."""
        edits, attached = self._read_edits(renderer), self._attached.axes
        if region := self._get_figure_region():
            place = region.find_place(self._first, attached, renderer)
        else:
            slot = surroundings.get_slot(self._ax, self._original, renderer)
            row = list_titled_row(self._ax, self.panels.spec)
            self._update_plan(slot, edits, bool(row))
            place = self._axes_region.find_place(slot, attached, row, renderer)
        if self._attached.has_docks:
            return place.slot, self._fit_with_docks(place, edits, renderer)
        space = place.space._replace(anchor=surroundings.get_anchor(self._ax))
        return place.slot, self._fit(space, edits, place.earlier)

    def _fit_with_docks(self, place: Place, edits: Edits, renderer: Any) -> Fit:
        """Fit the figure in what the docked Axes leave of `place`, and move them next to it."""
        assumed = surroundings.get_slot(self._ax, self._divider, renderer)
        needed = self._attached.move_docks(assumed, assumed, assumed, renderer)
        # Their ticks depend on their length, so they are measured again once they have moved.
        for _ in range(2):
            free = Margins(*(old - new for old, new in zip(place.space.free, needed, strict=True)))
            fit = self._fit(place.space._replace(free=free), edits, place.earlier)
            layout = fit.layout
            outer = layout.body._replace(top=layout.bounds.top, bottom=layout.bounds.bottom)
            matrix, outer = (fit.locate(rect, place.slot) for rect in (layout.main, outer))
            needed = Margins(
                *map(max, needed, self._attached.move_docks(assumed, matrix, outer, renderer))
            )
        return fit

    def _align_shared_axes(self, slot: Rect, fit: Fit, renderer: Any) -> tuple[Rect, Fit]:
        """Shrink `slot` to the part that all matrices which share an axis with this one can fill.

        Their rows or columns must line up, because only one of them shows the class names.
        """
        ax = self._ax
        same_x = set(ax.get_shared_x_axes().get_siblings(ax)) - {ax}
        same_y = set(ax.get_shared_y_axes().get_siblings(ax)) - {ax}
        fits = [each._fit_alone(renderer) for each in map(get_locator, same_x | same_y) if each]
        if not (fits and self.panels.matrices):
            return slot, fit
        insets = [
            its_slot.measure_margins(its_fit.locate(its_fit.layout.main, its_slot))
            for its_slot, its_fit in ((slot, fit), *fits)
            if its_fit.space[:2] == fit.space[:2]
        ]
        sides = list(zip((same_x, same_y) * 2, zip(*insets, strict=True), strict=True))
        if all(max(each) - min(each) < 0.01 for is_shared, each in sides if is_shared):
            return slot, fit
        inset = Margins(*(round(max(each), 2) if is_shared else 0 for is_shared, each in sides))
        band = slot.grow(Margins(*(-each for each in inset)))
        free = Margins(*map(sum, zip(fit.space.free, inset, strict=True)))
        space = Space(
            round(band.width, 2), round(band.height, 2), free, fit.space.kind, inset=inset
        )
        if self._shown[:2] == (space, fit.edits):
            return band, self._shown
        context = Context(self.panels.spec, self.panels.style, fit.edits, space, fit.layout.choices)
        return band, Fit(space, fit.edits, solve(context))

    def _answer_layout_engine(self, renderer: Any) -> Bbox | None:
        """Return the box that a layout engine should make room for, or None to measure the Axes."""
        ax = self._ax
        if not ax.get_visible() or get_locator(ax) is not self:
            return None
        if region := self._get_figure_region():
            region.ignore_next_move()
            return surroundings.expand_position(ax, Margins())
        self._axes_region.is_managed = True
        aligns_titles = bool(list_titled_row(ax, self.panels.spec))
        self._update_plan(surroundings.get_slot(ax), self._read_edits(renderer), aligns_titles)
        boxes = [surroundings.expand_position(ax, self._axes_region.wanted_margins)]
        if artists := self.panels.list_users_artists():  # such as a legend outside the Axes
            ax.apply_aspect(self(ax, renderer))
            boxes += [box for a in artists if (box := a.get_tightbbox(renderer)) and box.width > 0]
        if self.panels.matrices:
            # Compressed layout removes the room that an aspect leaves around an Axes.
            plan = self._axes_region.plan
            is_bare = plan.layout.frame == plan.layout.main and not plan.layout.tables
            set_defaults(ax, aspect=plan.aspect if is_bare else "auto")
        return Bbox.union(boxes)

    def _finish_draw(self) -> None:
        """Warn once about each lost part. In a user's Axes, only a draw makes that certain."""
        self._axes_region.forget_neighbours()
        lost = self._shown.layout.lost
        if self._warned.issuperset(lost):
            return
        self._warned.update(lost)
        figure = self._ax.figure
        width, height = figure.figure.get_size_inches().tolist()
        enough = advice.find_sufficient_size(
            (width, height), lambda size: self._fits_at_scale(size[0] / width / _ADVICE_ALLOWANCE)
        )
        can_pass = self._get_figure_region() is not None and figure is figure.figure
        advice.warn(advice.format_advice(lost, (width, height), enough, can_pass))

    def _fits_at_scale(self, scale: float) -> bool:
        """Return True if nothing would be lost with the whole figure `scale` times as large."""
        spec, style, (space, edits, _) = self.panels.spec, self.panels.style, self._shown
        spaces = [space, self._axes_region.plan.space] if space.kind == "axes" else [space]
        scaled = (s._replace(width=s.width * scale, height=s.height * scale) for s in spaces)
        return all(fits_everything(spec, style, edits, each) for each in scaled)


def get_locator(ax: Axes) -> FittingLocator | None:
    """Return the locator of `ax` if it holds one of cmplot's figures, and otherwise None."""
    locator = ax.get_axes_locator()
    if isinstance(locator, FittingLocator) and not locator.panels.is_cleared:
        return locator
    return None


def list_titled_row(ax: Axes, spec: FigureSpec) -> list[Axes]:
    """Return the row of subplots that holds `ax`, if it has titles that should line up."""

    def has_title(other: Axes) -> bool:
        titles = [other.get_title(loc).split() for loc in ("left", "center", "right")]
        if other is not ax:
            return any(titles) or get_locator(other) is not None
        # A default title alone is no reason to give up lining the matrix up with its neighbours.
        is_asked = spec.explicit_title and bool(spec.title)
        return is_asked or any(words and words != spec.title.split() for words in titles)

    row = list_row(ax)
    return row if any(map(has_title, row)) else []


def _get_axes_region(ax: Axes) -> AxesRegion | None:
    locator = get_locator(ax)
    return locator._axes_region if locator and not locator._get_figure_region() else None
