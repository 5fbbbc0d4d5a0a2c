"""A Colorbar that is quick to make.

An ordinary one takes as long as all the rest of a small figure. Most of that goes into a colour
mesh, which cmplot covers with its own bands, and into ticks that are never shown. The overrides
here only skip work, so if matplotlib renames a method the colour bar is slower but still right.
"""

from functools import partial
from typing import Any

import numpy as np
from matplotlib.collections import QuadMesh
from matplotlib.colorbar import Colorbar
from matplotlib.colors import PowerNorm
from matplotlib.ticker import NullLocator


class _AxisStandIn:
    """Takes the calls with which a Colorbar sets up an axis, at a fraction of their cost."""

    def __init__(self, axis: Any) -> None:
        self._axis = axis

    def set_ticks(self, ticks: Any, minor: bool = False) -> None:
        """Remove the ticks. ``Axis.set_ticks`` would first make one, to keep as a template."""
        (self._axis.set_minor_locator if minor else self._axis.set_major_locator)(NullLocator())

    def set(self, label_position: str, ticks_position: str) -> None:
        """Choose the side. ``Axis.set_ticks_position`` would make a minor tick to move it too."""
        self._axis.set_label_position(label_position)
        sides = ("left", "right") if self._axis.axis_name == "y" else ("bottom", "top")
        shown = {kind + side: side == ticks_position for side in sides for kind in ("", "label")}
        self._axis.set_tick_params(which="major", **shown)

    def __getattr__(self, name: str) -> Any:
        return getattr(self._axis, name)


class QuickColorbar(Colorbar):
    """A Colorbar without the colours, which the caller must draw inside it."""

    _is_new = False
    _mesh_arrays: tuple[Any, ...] = ()
    _solids: QuadMesh | None = None

    def __init__(self, *args: Any, **kwargs: Any) -> None:
        self._is_new = True
        super().__init__(*args, **kwargs)
        self._is_new = False

    @property
    def long_axis(self) -> Any:
        return _AxisStandIn(super().long_axis) if self._is_new else super().long_axis

    def minorticks_on(self) -> None:
        self.long_axis.set_ticks_position(self.ticklocation)
        super().minorticks_on()

    def _short_axis(self) -> Any:
        axis = super()._short_axis()  # type: ignore[misc]
        return _AxisStandIn(axis) if self._is_new else axis

    def _set_scale(self, scale: Any, **kwargs: Any) -> None:
        # The axis would call the norm several times for each tick, and its masked arrays are slow.
        if type(self.norm) is PowerNorm:
            kwargs["functions"] = partial(_to_depth, self.norm), partial(_from_depth, self.norm)
        super()._set_scale(scale, **kwargs)  # type: ignore[misc]

    def _add_solids(self, x: Any, y: Any, values: Any) -> None:
        self._mesh_arrays = x, y, values
        self.ax.update_datalim([(x.min(), y.min()), (x.max(), y.max())])  # some locators read it

    @property
    def solids(self) -> QuadMesh | None:
        """A hidden mesh, made on demand for recipes such as ``solids.set_edgecolor("face")``."""
        if self._solids is None and self._mesh_arrays:
            self._solids = self.ax.pcolormesh(
                *self._mesh_arrays, cmap=self.cmap, norm=self.norm, visible=False
            )
        return self._solids

    @solids.setter
    def solids(self, mesh: QuadMesh | None) -> None:
        self._solids = mesh


def _to_depth(norm: Any, values: Any) -> Any:
    """Return ``norm(values)`` for a PowerNorm, as a plain array."""
    linear = (values - norm.vmin) / ((norm.vmax - norm.vmin) or 1)
    return np.where(linear > 0, np.abs(linear) ** norm.gamma, linear)


def _from_depth(norm: Any, depths: Any) -> Any:
    linear = np.where(depths > 0, np.abs(depths) ** (1 / norm.gamma), depths)
    return norm.vmin + linear * (norm.vmax - norm.vmin)
