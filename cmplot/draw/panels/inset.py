"""Inset Axes, which hold the strips, tables, colorbars and further matrices of a figure."""

from typing import Any

from matplotlib.axes import Axes
from matplotlib.transforms import Bbox

from cmplot.draw.internals.axes import QuickAxes
from cmplot.draw.internals.hooks import after_call
from cmplot.draw.layout.geometry import Rect
from cmplot.draw.panels.defaults import forget_edits, is_edited, set_defaults, stop_recording


class InsetLocator:
    """An Axes locator for a rectangle in the Axes coordinates of a parent."""

    def __init__(self, parent: Axes) -> None:
        self._parent = parent
        self._bounds = Bbox.unit()

    def move(self, rect: Rect, main: Rect) -> None:
        """Move to `rect` of a layout in which the parent fills `main`."""
        corners = main.to_fractions(rect.left, rect.bottom), main.to_fractions(rect.right, rect.top)
        self._bounds = Bbox(corners)

    def __call__(self, ax: Any, renderer: Any) -> Bbox:
        figure = self._parent.get_figure(root=False)
        assert figure is not None
        return self._bounds.transformed(self._parent.transAxes - figure.transSubfigure)


class Inset:
    """An inset Axes that each layout places or hides."""

    def __init__(self, parent: Axes, label: str) -> None:
        figure = parent.get_figure(root=False)
        assert figure is not None
        self.ax: Axes = QuickAxes(figure, (0, 0, 1, 1), label=label, zorder=5)
        self._parent, self._locator = parent, InsetLocator(parent)
        self.ax.set_axes_locator(self._locator)
        parent.add_child_axes(self.ax)
        self.is_shown = True  # by the current layout; the user may still have hidden it
        self._is_cleared = False
        set_defaults(self.ax, visible=True)
        after_call(self.ax, "clear", self._on_clear)
        after_call(self.ax, "set_position", self._on_set_position)

    @property
    def is_empty(self) -> bool:
        """Whether the user has cleared or removed the Axes, so that we must not draw in it."""
        return self._is_cleared or self.ax not in self._parent.child_axes

    def place(self, rect: Rect | None, main: Rect) -> None:
        """Move to `rect` of a layout whose main Axes fills `main`, or hide if `rect` is None."""
        self.is_shown = rect is not None
        # An Axes with no place in the layout cannot be shown, even if the user once showed it.
        if not self.is_shown and self.ax.get_visible() and is_edited(self.ax, "visible"):
            forget_edits(self.ax, "visible")
        set_defaults(self.ax, visible=self.is_shown)
        if rect is not None:
            self._locator.move(rect, main)

    def _on_clear(self) -> None:
        self._is_cleared = True
        stop_recording(self.ax)

    def _on_set_position(self, *args: Any, **kwargs: Any) -> None:
        # A locator would override the position that the user has just set.
        self.ax.set_axes_locator(None)  # type: ignore[arg-type]
