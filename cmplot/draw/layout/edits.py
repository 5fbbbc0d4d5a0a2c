"""What the user has set on the artists, as far as the layout must make room for it.

None stands for whatever the user has left alone.
"""

import math
from typing import Literal, NamedTuple

from cmplot.draw.spec import FigureSpec
from cmplot.draw.table_spec import Align
from cmplot.draw.text.fonts import Font


class View(NamedTuple):
    """The limits of an axis, the left or the top one first, and how many classes it has."""

    start: float
    end: float
    classes: int

    @property
    def span(self) -> float:
        """How many cells long the axis is."""
        return abs(self.end - self.start)

    def find_cells(self, reach: float = 0.0) -> range:
        """Give the classes that are in view from `reach` before their centre to as far after."""
        low, high = sorted((self.start, self.end))
        first, last = math.ceil(low + reach - 1e-6), math.floor(high - reach + 1e-6)
        return range(self.classes)[max(first, 0) : max(last + 1, 0)]

    def locate(self, position: float, length: float) -> float:
        """Give how far along an axis of `length` a position lies."""
        return (position - self.start) / (self.end - self.start) * length


class TextEdits(NamedTuple):
    """A title, an axis label or the labels of ticks."""

    text: str | None = None
    size: float | None = None
    font: Font | None = None


class AxisEdits(NamedTuple):
    """The rows or the columns."""

    view: View
    ticks: tuple[tuple[float, str], ...] | None = None  # each position, and its text
    renamed: bool = False  # those texts are the user's, and stay as they are
    names: TextEdits = TextEdits()
    rotation: float | None = None
    pad: float | None = None
    near: bool = True  # names stand on the left, or at the bottom
    far: bool = False  # on the right, or at the top
    label: TextEdits = TextEdits()
    label_far: bool = False
    label_pad: float = 4.0
    twin: float = 0.0  # how far the ticks of a twin Axes reach on the far side


class ColorbarEdits(NamedTuple):
    """A colour bar that has been made."""

    vertical: bool
    limits: tuple[float, float]
    removed: bool = False
    ticks: tuple[str, ...] | None = None
    tick_size: float | None = None
    label: TextEdits = TextEdits()


class Edits(NamedTuple):
    """A whole figure."""

    rows: AxisEdits
    columns: AxisEdits
    title_pad: float
    titles: tuple[tuple[tuple[Align, TextEdits], ...], ...] = ()  # of each matrix
    aspect: float | Literal["auto"] | None = None
    colorbars: tuple[ColorbarEdits, ...] = ()
    has_own_colorbar: bool = False  # the user has made one, which stands in for ours
    strip_limits: tuple[tuple[str, tuple[float, float]], ...] = ()


def make_no_edits(spec: FigureSpec, title_pad: float) -> Edits:
    """Give the edits of a figure that nobody has touched."""
    counts = len(spec.rows.names), len(spec.columns.names)
    rows, columns = (AxisEdits(View(-0.5, count - 0.5, count)) for count in counts)
    return Edits(rows, columns, title_pad)
