"""An Axes that is quick to make."""

from typing import Any

from matplotlib.axes import Axes


def _do_nothing(*args: Any, **kwargs: Any) -> None:
    pass


class QuickAxes(Axes):
    """An ordinary Axes, except that it makes no ticks until they are needed.

    matplotlib makes four at once, only to style them from rcParams, which takes half the time of
    making an Axes. cmplot styles those that it shows itself.
    """

    def __init__(self, *args: Any, **kwargs: Any) -> None:
        vars(self).update(grid=_do_nothing, tick_params=_do_nothing)
        super().__init__(*args, **kwargs)
        del vars(self)["grid"], vars(self)["tick_params"]

    def _init_axis(self) -> None:
        super()._init_axis()  # type: ignore[misc]
        for axis in (self.xaxis, self.yaxis):  # it clips grid lines, which never leave the Axes
            vars(axis)["set_clip_path"] = _do_nothing
