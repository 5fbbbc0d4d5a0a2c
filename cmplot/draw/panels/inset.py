"""Axes that stand beside the main one, as its insets."""

from typing import Any

from matplotlib.axes import Axes
from matplotlib.transforms import Bbox

from cmplot.draw.artists.axes import QuickAxes
from cmplot.draw.layout.geometry import Rect


class InsetLocator:
    """Keeps an Axes on a rectangle that is given in the coordinates of its parent."""

    def __init__(self, parent: Axes) -> None:
        self._parent = parent
        self._bounds = Bbox.unit()

    def move(self, rect: Rect, main: Rect) -> None:
        """Go to `rect` of a layout, in which the parent fills `main`."""
        corners = main.to_fractions(rect.left, rect.bottom), main.to_fractions(rect.right, rect.top)
        self._bounds = Bbox(corners)

    def __call__(self, ax: Any, renderer: Any) -> Bbox:
        figure = self._parent.get_figure(root=False)
        assert figure is not None
        return self._bounds.transformed(self._parent.transAxes - figure.transSubfigure)


class Inset:
    """An Axes that a layout places, or hides."""

    def __init__(self, parent: Axes, label: str) -> None:
        figure = parent.get_figure(root=False)
        assert figure is not None
        self.ax: Axes = QuickAxes(figure, (0, 0, 1, 1), label=label, zorder=5)
        self._locator = InsetLocator(parent)
        self.ax.set_axes_locator(self._locator)
        parent.add_child_axes(self.ax)
        self.is_shown = True

    def place(self, rect: Rect | None, main: Rect) -> None:
        """Put the Axes on `rect` of a layout whose main Axes fills `main`; or hide it, for None."""
        if self.is_shown != (rect is not None):  # otherwise, the user may have hidden it
            self.is_shown = rect is not None
            self.ax.set_visible(self.is_shown)
        if rect is not None:
            self._locator.move(rect, main)
