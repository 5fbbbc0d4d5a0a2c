"""Render a figure and record each string that is drawn, where it is, and the colour under it."""

import math
from dataclasses import dataclass

import numpy as np
import pytest
from matplotlib.backend_bases import RendererBase
from matplotlib.backends.backend_agg import RendererAgg
from matplotlib.textpath import text_to_path


@dataclass
class Seen:
    """One line of text, as it was drawn."""

    text: str
    size: float
    colour: tuple
    angle: float
    corners: np.ndarray  # of its ink, in pixels from the lower left

    @property
    def centre(self):
        return self.corners.mean(axis=0)


class _Recorder(RendererBase):
    """A renderer that records text instead of drawing it, and draws everything else with Agg."""

    def __init__(self, width, height, dpi, hinted):
        super().__init__()
        self.agg = RendererAgg(width, height, dpi)
        self.hinted = hinted
        self.seen = []
        self.measured = set()
        for name in ("draw_path", "draw_image", "points_to_pixels", "get_canvas_width_height"):
            setattr(self, name, getattr(self.agg, name))

    def flipy(self):
        return False

    def get_text_width_height_descent(self, s, prop, ismath):
        self.measured.add(s)
        if self.hinted:
            return self.agg.get_text_width_height_descent(s, prop, ismath)
        return self._exact(s, prop, ismath)

    def _exact(self, s, prop, ismath):
        sizes = text_to_path.get_text_width_height_descent(s, prop, ismath)
        return [self.points_to_pixels(size) for size in sizes]

    def draw_text(self, gc, x, y, s, prop, angle, ismath=False, mtext=None):
        # Text that matplotlib never measured is drawn from its outline, which is not hinted.
        is_outline = s not in self.measured
        measure = self._exact if is_outline else self.get_text_width_height_descent
        width, height, descent = measure(s, prop, ismath)
        box = np.array([(0, 0), (width, 0), (width, height), (0, height)]) - (0, descent)
        cos, sin = math.cos(math.radians(angle)), math.sin(math.radians(angle))
        corners = box @ [[cos, sin], [-sin, cos]] + (x, y)
        self.seen.append(Seen(s, prop.get_size_in_points(), gc.get_rgb()[:3], angle, corners))


def wcag(a, b):
    """Return the WCAG contrast ratio of two RGB colours."""

    def light(rgb):
        linear = [c / 12.92 if c <= 0.04045 else ((c + 0.055) / 1.055) ** 2.4 for c in rgb]
        return np.dot(linear, [0.2126, 0.7152, 0.0722]) + 0.05

    return max(light(a), light(b)) / min(light(a), light(b))


class Reading:
    """The text and pixels of a Plot or Figure. `hinted` measures text as Agg does, not as PDF."""

    def __init__(self, plot, hinted=False):
        self.plot = plot
        figure = getattr(plot, "figure", plot)
        self.point = figure.dpi / 72
        width, height = np.ceil(figure.bbox.size).astype(int)
        recorder = _Recorder(width, height, figure.dpi, hinted)
        figure.draw(recorder)
        self.seen = [each for each in recorder.seen if each.text.strip()]
        self.texts = [each.text for each in self.seen]
        self.prose = " ".join(self.texts)
        self.pixels = np.asarray(recorder.agg.buffer_rgba())[::-1, :, :3] / 255
        self.page = figure.bbox.frozen()

    def colour_at(self, x, y):
        height, width = self.pixels.shape[:2]
        return self.pixels[min(max(int(y), 0), height - 1), min(max(int(x), 0), width - 1)]

    def colour(self, row, column, ax=None):
        """Return the colour of a cell."""
        return self.colour_at(*(ax or self.plot.ax).transData.transform((column, row)))

    def within(self, ax):
        """Return the text inside an Axes from top to bottom, each with its data coordinates."""
        inside = [each for each in self.seen if ax.bbox.contains(*each.centre)]
        inside.sort(key=lambda each: -each.centre[1])
        return [(each, *ax.transData.inverted().transform(each.centre)) for each in inside]

    def cells(self, ax=None):
        """Return the text of each cell, with its lines joined by "|"."""
        ax = ax or self.plot.ax
        rows, columns = (round(max(limits) + 0.5) for limits in (ax.get_ylim(), ax.get_xlim()))
        table = [[[] for _ in range(columns)] for _ in range(rows)]
        for each, x, y in self.within(ax):
            table[round(y)][round(x)].append(each.text)
        return [["|".join(cell) for cell in row] for row in table]

    def values(self, name):
        """Return the numbers that are drawn in a strip, in the order of the classes."""
        ax, matrix = self.plot.panels[name], self.plot.ax
        along = int(ax.bbox.intervaly == pytest.approx(matrix.bbox.intervaly))
        boxes = [text.get_window_extent().padded(1) for text in ax.texts if text.get_text()]
        low, high = matrix.bbox.get_points()[:, along]
        found = [s for s in self.seen if any(box.contains(*s.centre) for box in boxes)]
        found = [each for each in found if low < each.centre[along] < high]
        return [s.text for s in sorted(found, key=lambda s: s.centre[along] * (1 - 2 * along))]

    def row(self, first):
        """Return the strings on the line of a table, from ``first`` on."""
        y = next(each for each in reversed(self.seen) if each.text == first).centre[1]
        same_line = [each for each in self.seen if abs(each.centre[1] - y) < 2.5 * self.point]
        same_line.sort(key=lambda each: each.centre[0])
        texts = [each.text for each in same_line]
        return texts[texts.index(first) :]

    def faults(self, bounds=None):
        """List the text that is tiny, faint, outside ``bounds`` or its cell, or on other text."""
        bounds = (bounds or self.page).padded(0.3 * self.point)
        found = []
        for each in self.seen:
            if each.size < 6 - 1e-6:
                found.append(f"tiny: {each.text}")
            if not all(bounds.contains(*corner) for corner in each.corners):
                found.append(f"outside: {each.text}")
            along = each.corners[1] - each.corners[0]
            under = [self.colour_at(*(each.centre + step * along)) for step in (-0.4, 0, 0.4)]
            if min(wcag(each.colour, colour) for colour in under) < 4.5:
                found.append(f"faint: {each.text}")
        return found + self._spills() + self._overlaps()

    def _spills(self):
        found = []
        axes = getattr(self.plot, "matrices", {}).values() or [getattr(self.plot, "ax", None)]
        for ax in (each for each in axes if each is not None and each.images):
            # The numbers of ringed confusions may lie across cells.
            marks = any(len(line.get_xdata()) for line in ax.lines)
            for each, x, y in () if marks else self.within(ax):
                reach = ax.transData.inverted().transform(each.corners) - np.round([x, y])
                if np.abs(reach).max() > 0.5:
                    found.append(f"spills: {each.text}")
        return found

    def _overlaps(self):
        corners = np.array([each.corners for each in self.seen]).reshape(-1, 4, 2)
        low, high = corners.min(axis=1), corners.max(axis=1)
        found = []
        for i, each in enumerate(self.seen):
            near = np.flatnonzero(((low[:i] < high[i]) & (high[:i] > low[i])).all(axis=1))
            for other in (self.seen[j] for j in near):
                if self._intersect(each, other):
                    found.append(f"overlap: {each.text} / {other.text}")
        return found

    def _intersect(self, a, b):
        turns = np.radians([a.angle, a.angle + 90, b.angle, b.angle + 90])
        axes = np.array([np.cos(turns), np.sin(turns)])
        on_a, on_b = a.corners @ axes, b.corners @ axes
        shared = np.minimum(on_a.max(0), on_b.max(0)) - np.maximum(on_a.min(0), on_b.min(0))
        return shared.min() > 0.3 * self.point
