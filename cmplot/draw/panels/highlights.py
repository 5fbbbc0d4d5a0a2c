"""The artists that mark the worst confusions of a matrix: rings and their numbers."""

from typing import Any

from matplotlib.axes import Axes
from matplotlib.lines import Line2D

from cmplot.draw.artists.group import Group
from cmplot.draw.artists.image import CellImage
from cmplot.draw.contrast import BLACK, MIN_CONTRAST, RGB, WHITE, contrast
from cmplot.draw.layout.geometry import Rect
from cmplot.draw.layout.highlights import Mark
from cmplot.draw.panels.defaults import set_defaults
from cmplot.draw.panels.text import Labels
from cmplot.draw.style import Style

_RING_WIDTH = 0.6


class HighlightPanel:
    """The rings and numbers on one matrix."""

    def __init__(self, ax: Axes, image: CellImage, group: Group, style: Style) -> None:
        self._image, self._style = image, style
        self._numbers = Labels(group, ax.transAxes, style)
        self._rings = Line2D([], [], linestyle="none", marker="o", mfc="none", mew=_RING_WIDTH)
        self._rings.set(markeredgecolor=style.color, clip_on=False, in_layout=False)
        self._rings.set_zorder(group.zorder + 0.1)  # a number's background must not cut a ring
        ax.add_artist(self._rings)
        self._shown: tuple[list[Mark], Rect] = [], Rect(0, 0, 1, 1)

    def update(self, marks: list[Mark], matrix: Rect) -> None:
        """Show `marks` on a matrix that fills this rectangle."""
        self._shown = marks, matrix
        self._rings.set_data([mark.column for mark in marks], [mark.row for mark in marks])
        set_defaults(self._rings, markersize=2 * marks[0].radius if marks else 0)
        self.recolor()

    def recolor(self) -> None:
        """Give each number a colour that can be read on its cells, or else a plain background."""
        (marks, matrix), style = self._shown, self._style
        inks = {mark.number.key: self._choose_ink(mark) for mark in marks}
        colors = {key: ink or style.color for key, ink in inks.items()}
        self._numbers.update([mark.number for mark in marks], matrix.to_fractions, colors)
        backing = {"boxstyle": "circle,pad=0", "facecolor": style.background, "linewidth": 0}
        for key, text in self._numbers.texts.items():
            if (inks[key] is None) != (text.get_bbox_patch() is not None):
                text.set_bbox(None if inks[key] else backing)

    def _choose_ink(self, mark: Mark) -> RGB | None:
        """Return a text colour with enough contrast on every cell under the number, if any has."""
        under: Any = [self._style.background]
        if all(mark.covered):
            if self._image.stripe_width:
                return None  # stripes would run through the number
            under = self._image.paint(mark.covered)[..., :3] / 255
        inks = (self._style.color, BLACK, WHITE)
        return next((ink for ink in inks if contrast(ink, under).min() >= MIN_CONTRAST), None)
