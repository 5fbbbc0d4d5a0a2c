"""Undocumented parts of ``Axes`` and ``Axis``."""

from functools import partial
from typing import Any

from matplotlib.axes import Axes
from matplotlib.axis import Axis, Tick, Ticker
from matplotlib.backend_bases import RendererBase
from matplotlib.image import AxesImage
from matplotlib.text import Text

from cmplot.draw.internals.hooks import replace_method, restore_methods


def _do_nothing(*args: Any, **kwargs: Any) -> None:
    pass


class QuickAxes(Axes):
    """An ordinary Axes that creates no ticks until they are needed.

    Why: ``Axes.__init__`` creates four ticks only to style them from rcParams, which is half of
    its cost. Most of our Axes never show a tick. If matplotlib stops calling these methods, the
    Axes is only slower to create.
    """

    def __init__(self, *args: Any, **kwargs: Any) -> None:
        replace_method(self, "grid", _do_nothing)
        # With reset=True, the settings are stored without creating a tick to apply them to.
        replace_method(self, "tick_params", partial(Axes.tick_params, self, reset=True))
        super().__init__(*args, **kwargs)
        restore_methods(self, "grid", "tick_params")

    def _init_axis(self) -> None:
        super()._init_axis()  # type: ignore[misc]
        # This would create ticks in order to clip their grid lines, which stay inside anyway.
        replace_method(self.xaxis, "set_clip_path", _do_nothing)
        replace_method(self.yaxis, "set_clip_path", _do_nothing)


def get_titles(ax: Axes) -> tuple[Text, Text, Text]:
    """Return the center, left and right titles of `ax`.

    Why: only the center one is public. ``set_title`` returns the others, but resets their fonts.
    They follow the center title among the children.
    """
    children = ax.get_children()
    start = children.index(ax.title)
    center, left, right = (each for each in children[start : start + 3] if isinstance(each, Text))
    return center, left, right


def set_current_image(ax: Axes, image: AxesImage) -> None:
    """Make `image` the one that ``plt.colorbar`` and ``plt.clim`` act on.

    Why: ``plt.sci`` works only on pyplot's current Axes, and `ax` may not belong to pyplot.
    """
    getattr(ax, "_sci", _do_nothing)(image)


def unshare_ticks(axis: Axis) -> None:
    """Give `axis` locators and formatters of its own. The caller must then set all four.

    Why: Axes that share an axis also share these, but each matrix fits its names to its own size.
    The limits stay shared.
    """
    axis.major, axis.minor = Ticker(), Ticker()


def has_default_ticks(axis: Axis) -> bool:
    """Return True if matplotlib has reset the locator or the formatter of `axis`.

    Why: clearing an Axes resets those of every Axes that shares an axis with it, and only these
    flags tell that apart from a user's own choice.
    """
    return bool(getattr(axis, "isDefault_majloc", 0) or getattr(axis, "isDefault_majfmt", 0))


def restore_auto_label_position(axis: Axis) -> None:
    """Undo ``set_label_coords``.

    Why: ``Axes.clear`` resets the position of the label but not this flag, which would leave the
    labels of the next plot in that Axes off the page.
    """
    vars(axis)["_autolabelpos"] = True


def get_tick_pool(axis: Axis) -> list[Tick]:
    """Return the list in which `axis` keeps its major ticks, including any that are not in use.

    Why: appending copies to it is the only way to avoid the slow ``Tick`` constructor, and to
    record edits to a new tick from the moment that it exists.
    """
    return axis.majorTicks


def draw_axis(axis: Any, renderer: RendererBase) -> None:
    """Draw `axis` as ``Axis.draw`` does, skipping the work that has no visible result.

    Why: ``Axis.draw`` measures every tick label in order to place the axis label and the offset
    text, and it draws tick marks of length zero. That is over half of its time when the label is
    empty or fixed in place, and there is no offset. Otherwise we call ``Axis.draw`` itself.
    """
    is_simple = (
        axis.get_visible()
        and not (axis.label.get_text() and getattr(axis, "_autolabelpos", True))
        and hasattr(axis, "_update_ticks")
        and not (axis.get_rasterized() or axis.get_agg_filter())
    )
    ticks = axis._update_ticks() if is_simple else []
    if not is_simple or axis.get_major_formatter().get_offset():
        type(axis).draw(axis, renderer)
        return
    renderer.open_group("matplotlib.axis", gid=axis.get_gid())
    for tick in ticks:
        if tick.get_visible():
            marks = [line for line in (tick.tick1line, tick.tick2line) if line.get_markersize()]
            for artist in (tick.gridline, *marks, tick.label1, tick.label2):
                if artist.get_visible():
                    artist.draw(renderer)
    axis.label.draw(renderer)
    renderer.close_group("matplotlib.axis")
    axis.stale = False
