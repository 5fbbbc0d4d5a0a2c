"""Reads the dots and whiskers of a graph by the text of their row."""

import numpy as np
from matplotlib.collections import LineCollection


def read_marks(reading, ax, label):
    """Return the dot in `ax` that is level with the text `label`, then its whisker's ends."""
    heights = [seen.centre[1] for seen in reading.seen if seen.text == label]
    (height,) = [y for y in heights if ax.bbox.y0 < y < ax.bbox.y1]

    def is_level(points):
        pixels = ax.transData.transform(points)
        return np.isfinite(points).all() and np.allclose(
            pixels[:, 1], height, atol=3 * reading.point
        )

    dots = [x for line in ax.lines for x, y in line.get_xydata() if is_level(np.array([[x, y]]))]
    lines = [c for c in ax.collections if isinstance(c, LineCollection)]
    segments = [s for c in lines if c.get_transform() == ax.transData for s in c.get_segments()]
    return dots + [x for ends in segments if len(ends) and is_level(ends) for x in ends[:, 0]]
