"""The three titles of an Axes, and the summary of metrics under them."""

from typing import Any

import matplotlib as mpl
from matplotlib.axes import Axes
from matplotlib.text import Text

from cmplot.draw.internals.axes import get_titles
from cmplot.draw.internals.hooks import after_call
from cmplot.draw.layout.edits import TextEdits
from cmplot.draw.layout.geometry import Rect
from cmplot.draw.layout.heading import Heading, Title
from cmplot.draw.panels.defaults import forget_edits, set_defaults
from cmplot.draw.panels.inset import Inset
from cmplot.draw.panels.text import Labels, adopt_text, is_set_by_tex, read_text_edits, set_text
from cmplot.draw.style import Style
from cmplot.draw.table_spec import Align

_LOCATIONS: tuple[Align, ...] = ("center", "left", "right")


class TitlePanel:
    """The titles of an Axes: cmplot's own, and any that the user sets.

    `requested` is the location of a title that was passed as ``title=``. It replaces a title that
    the Axes already has there.
    """

    def __init__(self, ax: Axes, style: Style, requested: Align | None) -> None:
        self._ax, self._style = ax, style
        self._titles: dict[Align, Text] = dict(zip(_LOCATIONS, get_titles(ax), strict=True))
        self.pad = _measure_title_pad(ax)
        # Passing y once stops matplotlib from moving the titles, for which it measures every tick.
        unused = min(self._titles, key=lambda loc: self._titles[loc].get_text())
        ax.set_title(self._titles[unused].get_text(), loc=unused, pad=self.pad, y=1.0)
        for loc, title in self._titles.items():
            if loc == requested or not title.get_text():
                title.set_color(style.title_color)
            adopt_text(title, style.title_font, style, loc == requested)
        self._shown: tuple[tuple[Title, ...], Rect] = ((), Rect(0, 0, 1, 1))
        after_call(ax, "set_title", self._on_set_title)

    def read_edits(self) -> tuple[tuple[Align, TextEdits], ...]:
        """Return the location and the edits of each title that the user has edited."""
        font = self._style.title_font
        edits = ((loc, read_text_edits(title, font)) for loc, title in self._titles.items())
        return tuple((loc, edit) for loc, edit in edits if edit != TextEdits())

    def update(self, titles: tuple[Title, ...], rect: Rect) -> None:
        """Show `titles` above an Axes that fills `rect`."""
        self._shown, is_tex = (titles, rect), is_set_by_tex(self._ax, self._style)
        strings = {title.align: title.text for title in titles}
        for loc, text in self._titles.items():
            set_text(text, strings.get(loc, ""), self._style.title_font, is_tex)
        self._place_titles()

    def _place_titles(self) -> None:
        titles, rect = self._shown
        for title in titles:
            x, y = rect.to_fractions(title.x, title.y)
            set_defaults(self._titles[title.align], x=x, y=y, fontsize=title.size)

    def _on_set_title(
        self, label: str, fontdict: Any = None, loc: Any = None, *args: Any, **kwargs: Any
    ) -> None:
        self.pad = _measure_title_pad(self._ax)
        # set_title always sets y. Unless the user chose it, the title goes back above the summary.
        if kwargs.get("y") is None and mpl.rcParams["axes.titley"] is None:
            loc = (loc or mpl.rcParams["axes.titlelocation"]).lower()
            forget_edits(self._titles[loc], "y")
            self._place_titles()


def _measure_title_pad(ax: Axes) -> float:
    """Return the pad of the titles in points. matplotlib has no getter for it."""
    corner = 0, 0
    pixels = ax.title.get_transform().transform(corner)[1] - ax.transAxes.transform(corner)[1]
    return round(float(pixels) / ax.figure.dpi * 72, 6)


class SummaryPanel(Inset):
    """The overall metrics under a title, in an Axes of their own."""

    def __init__(self, parent: Axes, style: Style) -> None:
        super().__init__(parent, "summary")
        self.ax.set_axis_off()
        self._labels = Labels(self.ax, self.ax.transAxes, style)

    def update(self, heading: Heading, origin: Rect, main: Rect) -> None:
        """Show the summary of a heading whose coordinates start at the top left of `origin`."""
        rect = heading.summary_rect
        self.place(rect.move(origin.left, origin.top) if heading.summary else None, main)
        if not self.is_empty:
            self._labels.update(heading.summary, rect.to_fractions)
