"""The default colormaps, the lookup of the user's own, and the mapping from values to colours."""

import math
from difflib import get_close_matches
from typing import Any

import matplotlib as mpl
import numpy as np
from matplotlib import colors
from matplotlib.colorizer import Colorizer
from matplotlib.colors import Colormap, LinearSegmentedColormap, ListedColormap, is_color_like

from cmplot.draw.contrast import MID_LUMINANCE, RGB, luminance, mix
from cmplot.draw.spec import Coloring, ColorScale
from cmplot.draw.values import Floats

_CORRECT, _ERRORS = "cmplot_correct", "cmplot_errors"
# Evenly spaced stops after the page's own colour. Blue and orange stay apart under every common
# kind of colour blindness. Up to a share of about a half, both lose lightness at
# the same rate. Blue then goes further, so that in greyscale a good class is the darkest cell.
_STOPS_ON_WHITE = {
    _CORRECT: "#eef5fb #d6e7f5 #b7d5ed #97c2e4 #6ea8d7 #3f86c3 #1c5ca1 #0b336e",
    _ERRORS: "#fff3e8 #fed7b0 #fdb978 #fba153 #f38630 #e46b18 #cd530b #ac3f06",
}
_STOPS_ON_BLACK = {
    _CORRECT: "#0a1725 #122e4b #174770 #1f6095 #307bb8 #4f99d4 #7ab8ea #aad6fa",
    _ERRORS: "#21130a #552a0b #7d3d0c #9d4d0d #c05f10 #dc7318 #f08929 #fca248",
}
_LOG_START = 0.1  # where the smallest value sits on a log scale, clear of the colour of 0
_SLOPE_AT_MIN_DEPTH = 0.25  # so that faint cells still differ from each other


def make_default_colormaps(background: RGB) -> tuple[Colormap, Colormap]:
    """Return the blue colormap for correct cells and the orange one for errors.

    Both start at `background`. They darken a light page as ink would, and brighten a dark one.
    """
    is_dark = luminance(background) < MID_LUMINANCE
    page, cmaps = np.array(background), []
    for name, stops in (_STOPS_ON_BLACK if is_dark else _STOPS_ON_WHITE).items():
        rgb = np.array([colors.to_rgb(stop) for stop in stops.split()])
        rgb = np.vstack([page, 1 - (1 - rgb) * (1 - page) if is_dark else rgb * page])
        positions = np.linspace(0, len(rgb) - 1, 256)
        channels = [np.interp(positions, range(len(rgb)), channel) for channel in rgb.T]
        cmaps.append(ListedColormap(np.column_stack(channels), name))
    return cmaps[0], cmaps[1]


def find_colormap(palette: object) -> Colormap:
    """Return the colormap for a matplotlib or seaborn palette, or for a list of colours."""
    if isinstance(palette, str) and palette in mpl.colormaps:
        return mpl.colormaps[palette]
    if isinstance(palette, str):
        import seaborn  # slow to import, and rarely needed

        try:
            palette = seaborn.color_palette(palette, as_cmap=True)
        except (ValueError, KeyError, TypeError, IndexError):
            close = get_close_matches(str(palette), list(mpl.colormaps), n=1)
            hint = f"Did you mean {close[0]!r}?" if close else 'Try "Blues" or "light:teal".'
            raise ValueError(
                f"{palette!r} is not a matplotlib or seaborn palette. {hint}"
            ) from None
    if isinstance(palette, Colormap):
        return palette
    if isinstance(palette, list | tuple) and len(palette) > 1 and all(map(is_color_like, palette)):
        return LinearSegmentedColormap.from_list("colors", list(palette))
    raise TypeError(
        f"cmap={palette!r} is not a palette. Pass a name, a Colormap, a list of colours, or a"
        " pair of palettes for (correct, errors)."
    )


def pick_color(cmap: Colormap, position: float, background: RGB) -> RGB:
    """Return the colour at a position from 0 to 1, as it looks on `background`."""
    *color, alpha = cmap(float(position))
    return mix(background, color, alpha)


def make_norm(scale: ColorScale) -> colors.Normalize:
    """Return the norm that places values along `scale`."""
    if scale.kind == "log":
        # Unlike LogNorm, this has a place for 0. Its linear part is 1 / 0.9 of linscale long.
        decades = math.log10(scale.vmax / scale.log_start)
        linscale = 0.9 * decades * _LOG_START / (1 - _LOG_START)
        return colors.SymLogNorm(scale.log_start, linscale, scale.vmin, scale.vmax)
    if scale.kind == "sqrt" and scale.signed:
        return colors.FuncNorm((_signed_sqrt, _signed_square), scale.vmin, scale.vmax)
    if scale.kind == "sqrt":
        return colors.PowerNorm(0.5, scale.vmin, scale.vmax)
    return colors.Normalize(scale.vmin, scale.vmax)


def _signed_sqrt(values: Floats) -> Floats:
    return np.sign(values) * np.sqrt(np.abs(values))


def _signed_square(values: Floats) -> Floats:
    return values * np.abs(values)


class CellColorizer(Colorizer):
    """A Colorizer that maps every positive value at least `min_depth` into its colormap."""

    def __init__(self, cmap: Colormap, norm: Any, min_depth: float) -> None:
        super().__init__(cmap, norm)
        self.min_depth = min_depth

    def to_rgba(self, x: Any, alpha: Any = None, bytes: bool = False, norm: bool = True) -> Any:
        if not (norm and self.min_depth) or np.ndim(x) == 3:
            return super().to_rgba(x, alpha, bytes, norm)
        depth: Any = np.ma.array(self.norm(x), copy=True, ndmin=1)
        if depth.dtype.kind == "f":  # a BoundaryNorm returns indices
            floor = self.min_depth + _SLOPE_AT_MIN_DEPTH * depth
            is_faint = np.ma.filled(np.greater(x, 0) & (depth >= 0) & (depth < floor), False)
            depth[is_faint] = floor[is_faint]
        return self.cmap(depth if np.ndim(x) else depth[0], alpha=alpha, bytes=bytes)


class ErrorColorizer(CellColorizer):
    """The second hue of a scale. It always has the norm of the first, even after ``set_norm``."""

    def __init__(self, cmap: Colormap, correct: CellColorizer) -> None:
        self._correct = correct
        super().__init__(cmap, correct.norm, correct.min_depth)

    @property
    def norm(self) -> Any:
        return self._correct.norm

    @norm.setter
    def norm(self, norm: Any) -> None:
        self._correct.norm = norm

    @property
    def cmap(self) -> Any:
        # The default orange only goes with the default blue. So ``image.set_cmap("Greys")``
        # recolours the whole matrix, just as ``cmap="Greys"`` does.
        own = super().cmap
        is_replaced = own.name == _ERRORS and self._correct.cmap.name != _CORRECT
        return self._correct.cmap if is_replaced else own

    @cmap.setter
    def cmap(self, cmap: Any) -> None:
        Colorizer.cmap.fset(self, cmap)  # type: ignore[attr-defined]


def make_colorizers(coloring: Coloring) -> list[Colorizer]:
    """Return a colorizer for all cells, or one for correct cells and one for errors.

    The matrices of a grid share them, so that an edit to one image changes all.
    """
    colorizers = [
        CellColorizer(scale.cmap, make_norm(scale), scale.min_depth) for scale in coloring.scales
    ]
    if colorizers and (error_cmap := coloring.scales[0].error_cmap) is not None:
        colorizers.append(ErrorColorizer(error_cmap, colorizers[0]))
    return list(colorizers)
