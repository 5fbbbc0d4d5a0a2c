"""Decide where a figure is drawn: in an Axes, on an empty figure, or on a new one."""

import sys
from typing import NamedTuple
from weakref import WeakKeyDictionary

import matplotlib as mpl
from matplotlib.axes import Axes
from matplotlib.figure import Figure, SubFigure

from cmplot.draw.placing.locator import get_locator
from cmplot.draw.sizing.advice import LARGEST

# The size that cmplot last gave each figure. After ``plt.clf()`` such a figure is empty again,
# but its size suited the previous matrix and was not the user's choice.
_automatic_sizes: WeakKeyDictionary[Figure, tuple[float, ...]] = WeakKeyDictionary()


class FigureSize(NamedTuple):
    """A figure size in inches. A side that is None is chosen to suit the content."""

    width: float | None = None
    height: float | None = None
    max_height: float = LARGEST


class Destination(NamedTuple):
    """Where to draw. With neither `ax` nor `figure`, a new pyplot figure is made."""

    ax: Axes | None
    figure: Figure | SubFigure | None
    size: FigureSize


def find_destination(ax: object, figure: object, size: FigureSize) -> Destination:
    """Validate the ``ax=`` and ``figure=`` options, or fall back on pyplot's current ones.

    `size` holds the ``width=`` or ``figsize=`` option. If there is none, the result has the
    size of a figure that the user has sized.
    """
    if ax is not None:
        return _check_axes(ax, figure, size)
    if figure is not None:
        return _check_figure(figure, size)

    plt = sys.modules.get("matplotlib.pyplot")
    if plt is not None and plt.get_fignums():
        current = plt.gcf()
        if _is_empty_figure(current):
            return Destination(None, current, size if size.width else _get_chosen_size(current))
        # An Axes cannot honour a requested size, so that needs a new figure.
        if current.axes and not size.width and _is_free_axes(current.gca()):
            return _check_axes(current.gca(), None, size)
    return Destination(None, None, size)


def mark_size_automatic(figure: Figure) -> None:
    """Record that the present size of `figure` was chosen for its present content."""
    _automatic_sizes[figure] = tuple(figure.get_size_inches())


def _get_chosen_size(figure: Figure) -> FigureSize:
    size = tuple(figure.get_size_inches().tolist())
    return FigureSize() if _automatic_sizes.get(figure) == size else FigureSize(*size)


def _check_axes(ax: object, figure: object, size: FigureSize) -> Destination:
    if not isinstance(ax, Axes) or ax.name != "rectilinear":
        raise TypeError(
            f"ax= takes one ordinary matplotlib Axes, not {type(ax).__name__}. From"
            " plt.subplots(1, 2), pass one of them, such as axes[0]."
        )
    if figure is not None:
        raise ValueError("figure= cannot be honoured together with ax=. Pass only one of them.")
    _reject_size(size, "ax=")
    return Destination(ax, ax.get_figure(root=False), size)


def _check_figure(figure: object, size: FigureSize) -> Destination:
    if not isinstance(figure, Figure | SubFigure):
        raise TypeError(
            f"figure= takes a matplotlib Figure or SubFigure, not {type(figure).__name__}."
            " Pass an Axes as ax=."
        )
    if figure.axes or figure.subfigs:
        raise ValueError("figure= must be empty. Call figure.clear(), or pass one Axes as ax=.")
    if isinstance(figure, SubFigure):
        _reject_size(size, "a SubFigure")
    elif not size.width and list(figure.get_size_inches()) != list(mpl.rcParams["figure.figsize"]):
        size = _get_chosen_size(figure)
    return Destination(None, figure, size)


def _reject_size(size: FigureSize, place: str) -> None:
    if size.width:
        raise ValueError(
            f"{'figsize' if size.height else 'width'}= cannot be honoured inside {place}, whose"
            f" figure is yours. Size that figure instead, or draw without {place}."
        )


def _is_empty_figure(figure: Figure) -> bool:
    """Return True if `figure` holds nothing but a suptitle, a supxlabel or a supylabel."""
    headings = {"", figure.get_suptitle(), figure.get_supxlabel(), figure.get_supylabel()}
    allowed = {figure.patch, *(text for text in figure.texts if text.get_text() in headings)}
    return allowed.issuperset(figure.get_children())


def _is_empty_axes(ax: Axes) -> bool:
    content = (ax.texts, ax.tables, ax.artists, ax.child_axes, ax.get_legend())
    return not (ax.has_data() or any(content))


def _is_free_axes(ax: Axes) -> bool:
    """Return True if drawing in `ax` would neither cover nor rescale anything."""
    if not (ax.name == "rectilinear" and ax.axison and ax.get_visible() and _is_empty_axes(ax)):
        return False
    shared = {*ax.get_shared_x_axes().get_siblings(ax), *ax.get_shared_y_axes().get_siblings(ax)}
    position = ax.get_position(original=True)
    return not any(
        (other in shared and get_locator(other) is None)
        or (other.figure is ax.figure and position.fully_overlaps(other.get_position(True)))
        for other in ax.figure.figure.axes
        if not _is_empty_axes(other)
    )
