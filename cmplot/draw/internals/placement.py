"""The two Axes methods that are replaced so that a figure can be fitted inside a user's Axes.

A user's Axes cannot be subclassed after the fact, so both are replaced on the instance, and are
restored when the Axes is cleared. ``tests/draw/test_internals_placement.py`` checks that
matplotlib still calls them in the ways described here.
"""

from collections.abc import Callable
from functools import partial
from typing import Any

from matplotlib.axes import Axes
from matplotlib.transforms import Bbox

from cmplot.draw.internals.hooks import replace_method

Locator = Callable[[Axes, Any], Bbox]


def intercept_layout_engine(ax: Axes, get_box: Callable[[Any], Bbox | None]) -> None:
    """Answer layout engines that measure `ax` with ``get_box(renderer)``, unless that is None.

    Tight and constrained layout both call ``get_tightbbox(renderer, for_layout_only=True)``. The
    real method would measure every string, which is slow, and would report tables as margins,
    which an engine takes from every Axes in the same row or column.
    """
    replace_method(ax, "get_tightbbox", partial(_get_tightbbox, ax, get_box))


def intercept_divider(ax: Axes, on_divider: Callable[[Locator], None]) -> None:
    """Pass the locator of a ``make_axes_locatable`` divider to `on_divider` instead of to `ax`.

    It would replace cmplot's locator, and the figure would never be fitted again. Other locators
    are still set, since ``bbox_inches="tight"`` uses one to freeze each Axes during a save.
    """
    replace_method(ax, "set_axes_locator", partial(_set_axes_locator, ax, on_divider))


class SubplotLocator:
    """Base class for an Axes locator that ``tight_layout`` accepts.

    ``tight_layout`` asks the locator, not the Axes, for its gridspec cell, through a method that
    is not documented. It skips the Axes, with a warning, if the locator has no such method.
    """

    def __init__(self, ax: Axes) -> None:
        self._subplot = ax

    def get_subplotspec(self) -> Any:
        """Return the cell of the Axes that was passed to the constructor."""
        return self._subplot.get_subplotspec()


def get_locator_subplotspec(ax: Axes) -> Any:
    """Return the gridspec cell of `ax` or, for an Axes added by a divider, that of its parent."""
    return getattr(ax.get_axes_locator(), "get_subplotspec", ax.get_subplotspec)()


def list_secondary_axes(ax: Axes) -> list[Axes]:
    """Return what ``secondary_xaxis`` and ``secondary_yaxis`` have added to `ax`.

    Their class is in a private module. It is the only kind of child that is not an ``Axes``.
    """
    return [child for child in ax.child_axes if not isinstance(child, Axes)]  # type: ignore[misc]


def _get_tightbbox(
    ax: Axes,
    get_box: Callable[[Any], Bbox | None],
    renderer: Any = None,
    *args: Any,
    **options: Any,
) -> Bbox | None:
    box = get_box(renderer) if options.get("for_layout_only") else None
    return type(ax).get_tightbbox(ax, renderer, *args, **options) if box is None else box


def _set_axes_locator(ax: Axes, on_divider: Callable[[Locator], None], locator: Any) -> None:
    if hasattr(locator, "get_subplotspec") and not isinstance(locator, SubplotLocator):
        on_divider(locator)
    else:
        type(ax).set_axes_locator(ax, locator)
