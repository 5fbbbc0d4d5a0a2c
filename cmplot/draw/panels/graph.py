"""Bars, or dots with whiskers: one mark for each class of a strip or row of a table."""

from collections.abc import Sequence

import numpy as np
from matplotlib.axes import Axes
from matplotlib.backend_bases import RendererBase
from matplotlib.collections import LineCollection, PolyCollection
from matplotlib.lines import Line2D

from cmplot.draw.contrast import RGB
from cmplot.draw.panels.defaults import set_defaults
from cmplot.draw.table_spec import Marks
from cmplot.draw.values import Floats

_MAX_SEPARATE_BARS = 100  # more bars than this are one polygon, which has no seams and draws faster
_MAX_BAR_SHARE = 0.72  # of the distance between bars
_BAR_WIDTH, _DOT_SIZE, _WHISKER_WIDTH = 0.8, 0.48, 0.13  # ems
_MIN_DOT_SIZE = 1.2  # points


class _Dots(Line2D):
    """Markers that are drawn whole on the edge of the Axes, as at 100%, but not beyond it."""

    def draw(self, renderer: RendererBase) -> None:
        points = np.asarray(self.get_xydata())
        points = self.get_transform().transform(points[np.isfinite(points).all(axis=1)])
        if self.axes is not None:
            low, high = self.axes.bbox.padded(0.01).get_points()
            # The limits may have changed since the last layout, so this is decided here.
            self.set_clip_on(bool(((points < low) | (points > high)).any()))
        super().draw(renderer)


class MarksPanel:
    """The artists of one `Marks`. Values are data coordinates on one axis, positions on the other.

    With a `track` colour, each mark lies on a band that spans the whole Axes.
    """

    def __init__(
        self,
        ax: Axes,
        marks: Marks,
        is_horizontal: bool,
        track: RGB | None = None,
    ) -> None:
        self._marks, self._xy = marks, slice(None, None, 1 if is_horizontal else -1)
        self._value_axis = ax.xaxis if is_horizontal else ax.yaxis
        self._bars = self._whiskers = self._dots = self._track = None
        if marks.interval is None:
            self._bars = PolyCollection([], facecolors=[marks.color], linewidths=0, snap=False)
        else:
            self._whiskers = LineCollection([], colors=[marks.color])
            self._dots = _Dots([], [], color=marks.color, linestyle="none", marker="o", mew=0)
            ax.add_artist(self._dots)
        if track is not None:
            transform = ax.get_yaxis_transform() if is_horizontal else ax.get_xaxis_transform()
            self._track = PolyCollection(
                [], facecolors=[track], linewidths=0, zorder=0.5, transform=transform, snap=False
            )
        for collection in (self._bars, self._whiskers, self._track):
            if collection is not None:
                ax.add_collection(collection, autolim=False)

    def update(
        self, indices: Sequence[int], positions: Sequence[int], pitch: float, size: float
    ) -> None:
        """Draw the values at `indices` at `positions`, which are `pitch` points apart.

        `size` is the font size of the text beside them.
        """
        rows, places = np.array(indices, dtype=int), np.array(positions, dtype=float)
        values, interval = self._marks.values[rows], self._marks.interval
        thickness = 1.0 if pitch < size / 3 else min(_MAX_BAR_SHARE, _BAR_WIDTH * size / pitch)
        if self._bars is not None:
            self._bars.set_verts(list(self._make_bars(values, places, thickness)))
        if self._track is not None:
            lengths = np.where(np.isnan(values), np.nan, 1)
            self._track.set_verts(list(self._make_bars(lengths, places, thickness)))
        if self._whiskers is None or self._dots is None or interval is None:
            return
        high = max(self._value_axis.get_view_interval())
        # matplotlib omits a line to infinity, so an unbounded interval ends beyond the Axes.
        ends = [np.nan_to_num(end[rows], nan=np.nan, posinf=1e3 * abs(high)) for end in interval]
        segments = np.stack([np.column_stack([end, places]) for end in ends], axis=1)
        segments = segments[~np.isnan(segments).any(axis=(1, 2))]
        self._whiskers.set_segments(list(segments[..., self._xy]))
        set_defaults(self._whiskers, linewidth=min(_WHISKER_WIDTH * size, pitch / 3))
        set_defaults(self._dots, markersize=min(_DOT_SIZE * size, max(pitch, _MIN_DOT_SIZE)))
        self._dots.set_data(*(values, places)[self._xy])

    def _make_bars(self, values: Floats, positions: Floats, thickness: float) -> Floats:
        lengths = np.nan_to_num(values, posinf=0)[:, None] * (0, 1, 1, 0)
        sides = positions[:, None] + np.array((-0.5, -0.5, 0.5, 0.5)) * thickness
        corners = np.stack([lengths, sides], axis=-1)[..., self._xy]
        if len(values) <= _MAX_SEPARATE_BARS:
            return corners
        if thickness < 1:
            return corners.reshape(1, -1, 2)
        # Bars that touch need only their stepped outline, which halves the size of a vector file.
        return np.vstack([corners[0, :1], corners[:, 1:3].reshape(-1, 2), corners[-1, 3:]])[None]
