"""Contrast, by the WCAG definition, and the text colours that have enough of it."""

import numpy as np
from numpy.typing import ArrayLike, NDArray

Floats = NDArray[np.float64]
RGB = tuple[float, float, float]

BLACK: RGB = (0.0, 0.0, 0.0)
WHITE: RGB = (1.0, 1.0, 1.0)
ENOUGH = 4.65  # 4.5:1, and a little for rounding to 8 bits
# Black above this luminance and white below it always give at least 4.58:1.
MIDDLE = 0.179


def luminance(rgb: ArrayLike) -> Floats:
    channels = np.asarray(rgb, dtype=float)
    linear = np.where(channels <= 0.04045, channels / 12.92, ((channels + 0.055) / 1.055) ** 2.4)
    return np.asarray(linear @ (0.2126, 0.7152, 0.0722))


def contrast(a: ArrayLike, b: ArrayLike) -> Floats:
    ratio = (luminance(a) + 0.05) / (luminance(b) + 0.05)
    return np.asarray(np.maximum(ratio, 1 / ratio))


def as_rgb(channels: ArrayLike) -> RGB:
    red, green, blue = np.asarray(channels, dtype=float)[:3].tolist()
    return red, green, blue


def mix(a: ArrayLike, b: ArrayLike, share: float) -> RGB:
    """``a`` moved ``share`` of the way to ``b``."""
    return as_rgb(np.multiply(a, 1 - share) + np.multiply(b, share))


def readable(colour: RGB, background: RGB) -> RGB:
    """``colour``, moved towards black or white only as far as ``background`` demands."""
    extreme = BLACK if luminance(background) > MIDDLE else WHITE
    shares = np.linspace(0, 1, 21)[:, None]
    steps = np.multiply(colour, 1 - shares) + np.multiply(extreme, shares)
    enough = contrast(steps, background) >= ENOUGH
    return as_rgb(steps[enough.argmax()]) if enough.any() else extreme
