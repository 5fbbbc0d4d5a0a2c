"""The user's edits to a figure, as far as they affect its layout.

The panels read these from the artists before each draw. None means "not set by the user".
"""

import math
from typing import Literal, NamedTuple

from cmplot.draw.spec import FigureSpec
from cmplot.draw.table_spec import Align
from cmplot.draw.text.fonts import Font


class View(NamedTuple):
    """The limits of an axis, left or top first, and its number of classes."""

    start: float
    end: float
    classes: int

    @property
    def span(self) -> float:
        """The length of the axis, in cells."""
        return abs(self.end - self.start)

    def find_cells(self, reach: float = 0.0) -> range:
        """Return the classes whose center, plus and minus `reach` cells, is in view.

        A `reach` of 0.5 gives the cells that are wholly in view, and -0.5 those partly in view.
        """
        low, high = sorted((self.start, self.end))
        first, last = math.ceil(low + reach - 1e-6), math.floor(high - reach + 1e-6)
        return range(self.classes)[max(first, 0) : max(last + 1, 0)]

    def locate(self, position: float, length: float) -> float:
        """Convert a data coordinate to a distance along an axis of this `length`."""
        return (position - self.start) / (self.end - self.start) * length


class TextEdits(NamedTuple):
    """Edits to a title, an axis label or tick labels. The text of a hidden one is ""."""

    text: str | None = None
    size: float | None = None
    font: Font | None = None


class AxisEdits(NamedTuple):
    """Edits to the y axis (rows) or the x axis (columns). Lengths are in points."""

    view: View
    ticks: tuple[tuple[float, str], ...] | None = None  # (position, label) pairs
    renamed: bool = False  # the user set those labels, so they are never wrapped or shortened
    names: TextEdits = TextEdits()
    rotation: float | None = None
    pad: float | None = None
    tick_length: float | None = None  # of the part outside the Axes
    label1: bool = True  # tick labels are on the left or at the bottom
    label2: bool = False  # tick labels are on the right or at the top
    label: TextEdits = TextEdits()
    label_opposite: bool = False  # the axis label is on the right or at the top
    label_centered: bool = True  # False after loc="right" and the like
    labelpad: float | None = None
    twin: float = 0.0  # how far the ticks of a twin Axes extend on the right or at the top


class ColorbarEdits(NamedTuple):
    """The state of one of cmplot's colorbars, and the edits to it."""

    vertical: bool
    limits: tuple[float, float]
    removed: bool = False
    ticks: tuple[str, ...] | None = None
    tick_size: float | None = None
    label: TextEdits = TextEdits()
    label_centered: bool = True


class Edits(NamedTuple):
    """Edits to a whole figure."""

    rows: AxisEdits
    columns: AxisEdits
    title_pad: float
    titles: tuple[tuple[tuple[Align, TextEdits], ...], ...] = ()  # of each matrix
    aspect: float | Literal["auto"] | None = None
    colorbars: tuple[ColorbarEdits, ...] = ()
    has_own_colorbar: bool = False  # the user has added a colorbar, which replaces ours
    strip_limits: tuple[tuple[str, tuple[float, float]], ...] = ()


def make_no_edits(spec: FigureSpec, title_pad: float) -> Edits:
    """Return the `Edits` of a figure that has not been edited."""
    counts = len(spec.rows.names), len(spec.columns.names)
    rows, columns = (AxisEdits(View(-0.5, count - 0.5, count)) for count in counts)
    return Edits(rows, columns, title_pad)
