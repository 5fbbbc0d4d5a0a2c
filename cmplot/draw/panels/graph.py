"""Bars, or dots with whiskers: one for each class of a strip or row of a table."""

from typing import Any

import numpy as np
from matplotlib.axes import Axes
from matplotlib.collections import LineCollection, PolyCollection
from matplotlib.lines import Line2D

from cmplot.draw.contrast import RGB
from cmplot.draw.panels.defaults import set_defaults
from cmplot.draw.values import Floats

_MOST_SEPARATE = 100  # more bars than this merge into one outline
_BAR_SHARE = 0.72  # of its row, at most
# Lengths in ems.
_BAR, _DOT, _WHISKER = 0.8, 0.45, 0.13


class GraphPanel:
    """The marks of `values` in data coordinates, with position 0, 1, 2... along the other axis."""

    def __init__(
        self,
        ax: Axes,
        values: Floats,
        interval: tuple[Floats, Floats] | None,
        color: RGB,
        track: RGB | None,
        is_horizontal: bool,
    ) -> None:
        self._values, self._order = values, slice(None, None, 1 if is_horizontal else -1)
        self._bars = self._whiskers = self._dots = self._track = None
        self._interval, self._axis = interval, ax.xaxis if is_horizontal else ax.yaxis
        if interval is None:
            self._bars = PolyCollection([], facecolors=[color], linewidths=0, snap=False)
        else:
            self._whiskers = LineCollection([], colors=[color])
            self._dots = Line2D([], [], color=color, linestyle="none", marker="o", mew=0)
            ax.add_artist(self._dots)
        if track is not None:
            along = ax.get_yaxis_transform() if is_horizontal else ax.get_xaxis_transform()
            self._track = PolyCollection(
                [], facecolors=[track], linewidths=0, zorder=0.5, transform=along, snap=False
            )
        for collection in filter(None, (self._bars, self._whiskers, self._track)):
            ax.add_collection(collection, autolim=False)

    def update(self, shown: range, pitch: float, size: float) -> None:
        """Show the marks at the positions `shown`, `pitch` apart, beside text of `size`."""
        thickness = 1.0 if pitch < size / 3 else min(_BAR_SHARE, _BAR * size / pitch)
        values = self._values[shown.start : shown.stop]
        if self._bars is not None:
            self._bars.set_verts(self._outline(values, shown, thickness))
        if self._track is not None:
            self._track.set_verts(
                self._outline(np.where(np.isnan(values), np.nan, 1), shown, thickness)
            )
        if self._whiskers and self._dots and self._interval:
            ends = [np.column_stack([end[shown], shown]) for end in self._interval]
            self._whiskers.set_segments(list(np.stack(ends, axis=1)[..., self._order]))
            set_defaults(self._whiskers, linewidth=[min(_WHISKER * size, pitch / 3)])
            set_defaults(self._dots, markersize=min(_DOT * size, pitch))
            self._dots.set_data(*(values, shown)[self._order])
            # A dot on a limit is drawn whole, unless the user's limits leave some out.
            low, high = sorted(self._axis.get_view_interval())
            self._dots.set_clip_on(bool(((values < low) | (values > high)).any()))

    def _outline(self, values: Floats, shown: range, thickness: float) -> Any:
        lengths = np.nan_to_num(values, posinf=0)[:, None] * (0, 1, 1, 0)
        sides = np.array(shown)[:, None] + np.array((-0.5, -0.5, 0.5, 0.5)) * thickness
        corners = np.stack([lengths, sides], axis=-1)[..., self._order]
        return corners.reshape(1, -1, 2) if len(values) > _MOST_SEPARATE else corners
