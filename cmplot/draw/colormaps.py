"""Find colormaps by name, cut parts out of them, and make the norm of a colour scale."""

import math
from difflib import get_close_matches

import matplotlib as mpl
import numpy as np
from matplotlib import colors
from matplotlib.colorizer import Colorizer
from matplotlib.colors import Colormap, LinearSegmentedColormap, ListedColormap, is_color_like

from cmplot.draw.contrast import RGB, mix
from cmplot.draw.spec import Coloring, ColorScale
from cmplot.draw.values import Floats

_LOG_START = 0.1  # where the least value sits on a log scale, clear of the colour of 0


def find_colormap(palette: object) -> Colormap:
    """Give the colormap of a matplotlib or seaborn palette, or of a list of colours."""
    if isinstance(palette, str) and palette in mpl.colormaps:
        return mpl.colormaps[palette]
    if isinstance(palette, str):
        import seaborn

        try:
            palette = seaborn.color_palette(palette, as_cmap=True)
        except (ValueError, KeyError, TypeError, IndexError):
            close = get_close_matches(str(palette), list(mpl.colormaps), n=1)
            mend = f"Did you mean {close[0]!r}?" if close else 'Try "Blues" or "light:teal".'
            raise ValueError(f"{palette!r} is no matplotlib or seaborn palette. {mend}") from None
    if isinstance(palette, Colormap):
        return palette
    if isinstance(palette, list | tuple) and len(palette) > 1 and all(map(is_color_like, palette)):
        return LinearSegmentedColormap.from_list("colors", list(palette))
    raise TypeError(
        f"cmap={palette!r} is not a palette. Give a name, a Colormap, a list of colours, or a"
        " pair of palettes for (correct, errors)."
    )


def cut_colormap(cmap: Colormap, start: float, stop: float) -> Colormap:
    """Give the part of `cmap` between two positions from 0 to 1."""
    return ListedColormap(cmap(np.linspace(start, stop, 256)), cmap.name)


def pick_color(cmap: Colormap, position: float, background: RGB) -> RGB:
    """Give the colour at a position from 0 to 1, as it looks on `background`."""
    *color, alpha = cmap(float(position))
    return mix(background, color, alpha)


def make_colorizers(coloring: Coloring) -> list[Colorizer]:
    """Make the colorizer of each image of a matrix. The matrices of a grid share them."""
    return [Colorizer(scale.cmap, make_norm(scale)) for scale in coloring.scales]


def make_norm(scale: ColorScale) -> colors.Normalize:
    """Make the norm that places values along `scale`."""
    vmin = -scale.vmax if scale.signed else 0.0
    if scale.kind == "log":
        # Unlike LogNorm, this has a place for 0. Its linear part is 1 / 0.9 of linscale long.
        decades = math.log10(scale.vmax / scale.least)
        linscale = 0.9 * decades * _LOG_START / (1 - _LOG_START)
        return colors.SymLogNorm(scale.least, linscale, vmin, scale.vmax)
    if scale.kind == "sqrt":
        return colors.FuncNorm((_take_signed_root, _take_signed_square), vmin, scale.vmax)
    return colors.Normalize(vmin, scale.vmax)


def _take_signed_root(values: Floats) -> Floats:
    return np.sign(values) * np.sqrt(np.abs(values))


def _take_signed_square(values: Floats) -> Floats:
    return values * np.abs(values)
