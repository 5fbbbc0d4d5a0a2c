"""The link between a layout and matplotlib: a slot on a figure, fitted again whenever it changes.

Each Axes gets its position from a locator, which matplotlib calls before it measures or draws
anything. So the fit follows layout engines, resized windows, zooming and the user's own edits.
"""

from typing import Any

import numpy as np
from matplotlib.artist import Artist
from matplotlib.axes import Axes
from matplotlib.backend_bases import RendererBase
from matplotlib.figure import Figure, SubFigure
from matplotlib.gridspec import SubplotSpec
from matplotlib.transforms import Affine2D, Bbox

from cmplot.draw.fitter import Fitter
from cmplot.draw.ink import Ink
from cmplot.draw.layout import COST_BROKEN, Fit, Rect
from cmplot.draw.typeface import LINE


class Page:
    """The slot of one Axes, with the parts that are laid out in it."""

    def __init__(self, ax: Axes, fitter: Fitter, own: bool) -> None:
        self.ax = ax
        self.theme = fitter.theme
        self.panels: dict[str, Axes] = {}
        self.matrices: dict[str, Axes] = {}
        self._fitter = fitter
        self._own = own
        # On its own figure, the slot reaches past the padding that tight_layout would leave.
        self._bleed = ax.get_position(original=True).p0.copy() * own
        self._added: list[Axes] = []
        self._inks: dict[Axes, Ink] = {}
        self._rects: dict[Axes, Rect] = {}
        self._to_figure = Affine2D()
        self.transform = self._to_figure + self._parent.transSubfigure  # from the layout's points
        self._fitted_to: object = None
        self._fitting = False
        self._warned = own
        self._extent = _Extent(self)
        ax.add_artist(self._extent).set_clip_on(False)
        self._adopt(ax)
        fitter.part.attach(self)

    @property
    def _parent(self) -> Figure | SubFigure:
        parent = self.ax.get_figure(root=False)
        assert parent is not None
        return parent

    def add_axes(self, panel: str | None = None) -> Axes:
        """Another Axes in this slot; with a name, a metric panel."""
        if self._own and (cell := self.ax.get_subplotspec()) is not None:
            ax = self._parent.add_subplot(cell, axes_class=PageAxes)
        else:
            ax = self.ax.inset_axes((0, 0, 1, 1))
        self._adopt(ax)
        self._added.append(ax)
        if panel is not None:
            self.panels[panel] = ax
            ax.set_axis_off()
            ax.set_navigate(False)
        return ax

    def _adopt(self, ax: Axes) -> None:
        ax.set_axes_locator(self)  # type: ignore[arg-type]
        ax.set_aspect("auto")
        ax.set_frame_on(False)

    def ink(self, ax: Axes) -> Ink:
        if ax not in self._inks:
            self._inks[ax] = Ink(self.theme.face, self.transform)
            ax.add_artist(self._inks[ax])
        return self._inks[ax]

    def put(self, ax: Axes, rect: Rect) -> None:
        self._rects[ax] = rect

    def slot(self) -> Bbox:
        """The room that is ours, in display units."""
        low, high = self.ax.get_position(original=True).get_points()
        corners = np.array([low - self._bleed, high + self._bleed])
        if self._own:
            corners = corners.clip(0, (1, self._under_suptitle()))
        return Bbox(corners).transformed(self._parent.transSubfigure)

    def _under_suptitle(self) -> float:
        """The height on the figure, from 0 to 1, at which a ``suptitle`` ends."""
        figure = self._parent
        for text in figure.texts:
            if text.get_text() == figure.get_suptitle() != "":
                points = (text.get_text().count("\n") + 1.2) * LINE * float(text.get_fontsize())
                return max(
                    text.get_position()[1] - points * figure.dpi / 72 / figure.bbox.height, 0.5
                )
        return 1.0

    def _follow_slot(self) -> None:
        slot, scale = self.slot(), self._parent.dpi / 72
        to_display = Affine2D.from_values(scale, 0, 0, -scale, slot.x0, slot.y1)
        self._to_figure.set_matrix((to_display - self._parent.transSubfigure).get_matrix())

    def size(self) -> tuple[float, float]:
        slot, scale = self.slot(), 72 / self._parent.dpi
        return float(slot.width * scale), float(slot.height * scale)

    def _state(self) -> object:
        return [round(length, 2) for length in self.size()], self._fitter.part.state()

    def arrange(self, fit: Fit | None = None) -> None:
        """Put everything in place, unless nothing has changed since the last time."""
        self._follow_slot()
        if self._fitting or self._state() == self._fitted_to:
            return
        self._fitting = True
        try:
            width, height = self.size()
            fit = fit or self._fitter(width, height)
            self._outcome = Fit(cost=fit.cost, lost=fit.lost)
            for ink in self._inks.values():
                ink.clear()
            self._rects.clear()
            fit.place((width - fit.width) / 2, max(height - fit.height, 0) / 2)
            self._fitted_to = self._state()
            for ax in (self.ax, *self._added):
                ax.apply_aspect(self._position(ax))
        finally:
            self._fitting = False

    def warn_once(self) -> None:
        if not self._warned and (self._outcome.lost or self._outcome.cost >= COST_BROKEN):
            self._warned = True
            self._fitter.warn(self._outcome, *self.size(), in_axes=True)

    def _position(self, ax: Axes) -> Bbox:
        rect = self._rects.get(ax, Rect(0, 0, 0.01, 0.01))
        return Bbox(self._to_figure.transform([(rect.x, rect.bottom), (rect.right, rect.y)]))

    def release(self) -> None:
        """Give the Axes back, and take away the others that were drawn in its slot."""
        locator: object = self.ax.get_axes_locator()
        if locator is self:
            self.ax.set(axes_locator=None, frame_on=True)
        for ax in self._added:
            ax.set_visible(False)  # removing one would upset a draw that is under way

    def get_subplotspec(self) -> SubplotSpec | None:
        """``tight_layout`` asks a locator which cell of the grid it fills."""
        return self.ax.get_subplotspec()

    def __call__(self, ax: Axes, renderer: RendererBase | None) -> Bbox:
        if self._extent.axes is None:  # the user has cleared the Axes for something else
            self.release()
            return ax.get_position(original=True)
        if ax is self.ax:
            self.arrange()
        return self._position(ax)


class _Extent(Artist):
    """Tells layout engines that the figure fills its slot, so that they settle at once."""

    def __init__(self, page: Page) -> None:
        super().__init__()
        self._page = page

    def get_window_extent(self, renderer: RendererBase | None = None) -> Bbox:
        return self._page.slot()

    def draw(self, renderer: RendererBase) -> None:
        # In a user's Axes, the size of the slot is final only now.
        self._page.warn_once()


class PageAxes(Axes):
    """An Axes on a figure of our own, which a layout engine has no reason to move."""

    def get_tightbbox(
        self, renderer: RendererBase | None = None, *, for_layout_only: bool = False, **kwargs: Any
    ) -> Bbox | None:
        if for_layout_only and (figure := self.get_figure(root=True)) is not None:
            return self.get_position(original=True).transformed(figure.transFigure)
        return super().get_tightbbox(renderer, **kwargs)
