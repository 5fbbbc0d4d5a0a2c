"""Contrast ratios as WCAG defines them, and text colours that have enough contrast."""

import numpy as np
from numpy.typing import ArrayLike

from cmplot.draw.values import Floats

RGB = tuple[float, float, float]

BLACK: RGB = (0.0, 0.0, 0.0)
WHITE: RGB = (1.0, 1.0, 1.0)
MIN_CONTRAST = 4.65  # 4.5:1, with a margin for rounding to 8 bits
# Black text above this luminance, and white text below it, always reach 4.58:1.
MID_LUMINANCE = 0.179


def luminance(rgb: ArrayLike) -> Floats:
    """Return the relative luminance of each colour, from 0 to 1."""
    channels = np.asarray(rgb, dtype=float)
    linear = np.where(channels <= 0.04045, channels / 12.92, ((channels + 0.055) / 1.055) ** 2.4)
    return np.asarray(linear @ (0.2126, 0.7152, 0.0722))


def contrast(a: ArrayLike, b: ArrayLike) -> Floats:
    """Return the contrast ratio of each pair of colours, from 1 to 21."""
    ratio = (luminance(a) + 0.05) / (luminance(b) + 0.05)
    return np.asarray(np.maximum(ratio, 1 / ratio))


def mix(a: ArrayLike, b: ArrayLike, share: float) -> RGB:
    """Return the colour that lies a `share` of the way from `a` to `b`."""
    red, green, blue = (np.multiply(a, 1 - share) + np.multiply(b, share)).tolist()
    return red, green, blue


def make_readable(color: RGB, background: RGB) -> RGB:
    """Move `color` towards black or white, just far enough to be read on `background`."""
    extreme = BLACK if luminance(background) > MID_LUMINANCE else WHITE
    steps = (mix(color, extreme, step / 20) for step in range(20))
    return next((step for step in steps if contrast(step, background) >= MIN_CONTRAST), extreme)
