"""The three titles of an Axes, and the summary under them."""

from matplotlib.axes import Axes
from matplotlib.text import Text

from cmplot.draw.layout.edits import TextEdits
from cmplot.draw.layout.geometry import Rect
from cmplot.draw.layout.heading import Heading, Title
from cmplot.draw.panels.defaults import get_defaults, set_defaults
from cmplot.draw.panels.inset import Inset
from cmplot.draw.panels.text import Labels, adopt_text, is_set_by_tex, read_text_edits, set_text
from cmplot.draw.style import Style
from cmplot.draw.table_spec import Align


class TitlePanel:
    """The titles of an Axes: cmplot's own, and any that the user sets."""

    def __init__(self, ax: Axes, style: Style, own: Align | None) -> None:
        """`own` is the title that was asked for, and so replaces one that is there already."""
        self._ax, self._style = ax, style
        center, left, right = [child for child in ax.get_children() if isinstance(child, Text)][-3:]
        self._titles: dict[Align, Text] = {"center": center, "left": left, "right": right}
        # Giving y once stops matplotlib moving the titles, for which it would measure every tick.
        unused = min(self._titles, key=lambda side: self._titles[side].get_text())
        ax.set_title(self._titles[unused].get_text(), loc=unused, y=1.0)
        for side, title in self._titles.items():
            if side == own or not title.get_text():
                title.set_color(style.title_color)
            adopt_text(title, style.title_font, style, side == own)
        self._shown: tuple[tuple[Title, ...], Rect] = ((), Rect(0, 0, 1, 1))

    def read_edits(self) -> tuple[tuple[Align, TextEdits], ...]:
        """Give what the user has set on each title."""
        edits = (
            (side, read_text_edits(t, self._style.title_font)) for side, t in self._titles.items()
        )
        return tuple((side, edit) for side, edit in edits if edit != TextEdits())

    def update(self, titles: tuple[Title, ...], rect: Rect) -> None:
        """Show `titles` above an Axes that fills `rect`."""
        self._shown, is_tex = (titles, rect), is_set_by_tex(self._ax, self._style)
        strings = {title.align: title.text for title in titles}
        for side, text in self._titles.items():
            set_text(text, strings.get(side, ""), self._style.title_font, is_tex)
        self.restore_positions()

    def restore_positions(self) -> None:
        """Lift the titles above the summary again, as each ``set_title`` puts one back at y=1."""
        titles, rect = self._shown
        for title in titles:
            text, (x, y) = self._titles[title.align], rect.to_fractions(title.x, title.y)
            if text.get_position()[1] == 1:
                get_defaults(text).pop("y", None)
            set_defaults(text, x=x, y=y, fontsize=title.size)


class SummaryPanel(Inset):
    """The phrases of a summary, in an Axes of their own."""

    def __init__(self, parent: Axes, style: Style) -> None:
        super().__init__(parent, "summary")
        self.ax.set_axis_off()
        self._labels = Labels(self.ax, self.ax.transData, style)

    def update(self, heading: Heading, origin: Rect, main: Rect) -> None:
        """Show the summary of a heading that was laid out from the corner of `origin`."""
        rect = heading.summary_rect
        self.place(rect.move(origin.left, origin.top) if heading.summary else None, main)
        self._labels.update(heading.summary, rect.to_fractions)
