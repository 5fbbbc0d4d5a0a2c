"""Text above and below a figure: titles, summaries and notes."""

from collections.abc import Callable, Sequence
from dataclasses import replace

from matplotlib.axes import Axes

from cmplot.draw.caption import Caption
from cmplot.draw.ink import Ink
from cmplot.draw.layout import Fit, Part, Rect, Room, Shed, stacked
from cmplot.draw.page import Page
from cmplot.draw.theme import Theme
from cmplot.draw.typeface import LINE
from cmplot.draw.wrapping import wrap

_ITEM_GAP = 1.3  # ems
_LEADING = 1.35


class Phrases(Part):
    """Short phrases that flow in lines, each kept whole if it can be."""

    def __init__(
        self, items: Sequence[str], theme: Theme, scale: float = 0.9, panel: str | None = None
    ) -> None:
        self.items = [item for item in items if item]
        self._theme = theme
        self._scale = scale
        self._panel = panel  # the name of its own Axes, if these are metrics

    def attach(self, page: Page) -> None:
        self._page = page
        self._ax = page.add_axes(self._panel) if self._panel and self.items else page.ax

    def natural_width(self, size: float) -> float:
        longest = min(self._theme.face.widest(self.items), 30)
        return longest * self._theme.scaled(size, self._scale) + 0.01

    def fit(self, room: Room) -> Fit:
        if self.items and room.shed >= (Shed.METRICS if self._panel else Shed.NAMES):
            return Fit(lost=("the metrics" if self._panel else "the notes",))
        fit = flow(self.items, self._theme, room, self._scale, self._ink)

        def place(x: float, y: float) -> None:
            if self._panel and self.items:
                self._page.put(self._ax, Rect(x, y, fit.width, fit.height))
            fit.place(x, y)

        return replace(fit, place=place)

    def _ink(self) -> Ink:
        return self._page.ink(self._ax)


def flow(
    items: Sequence[str], theme: Theme, room: Room, scale: float, ink: Callable[[], Ink]
) -> Fit:
    """``items`` in quiet text, in as few lines as ``room`` allows."""
    size = theme.scaled(room.size, scale)
    limit = room.width / size
    placed, x, row, right, broken = [], 0.0, -1, 0.0, False
    for item in items:
        lines = wrap(item, theme.face, limit)
        broken |= len(lines) > 1
        for line in lines:
            width = theme.face.width(line)
            if row < 0 or len(lines) > 1 or x + width > limit:
                x, row = 0.0, row + 1
            placed.append((line, x, row))
            right = max(right, x + width)
            x += width + _ITEM_GAP

    def place(left: float, top: float) -> None:
        for line, across, down in placed:
            y = top + (LINE / 2 + down * _LEADING) * size
            ink().text(left + across * size, y, line, size, theme.muted)

    height = (LINE + row * _LEADING) * size if placed else 0.0
    return Fit(right * size, height, place, cramped=broken and limit < 16)


class Heading(Part):
    """A title with a summary under it. The title is the real title of an Axes, if it has one."""

    def __init__(
        self,
        title: str,
        theme: Theme,
        summary: Phrases | None = None,
        *,
        minor: bool = False,
        plain: bool = False,
        asked: bool = False,
    ) -> None:
        self._theme = theme
        self._title = Caption(title, theme.title_face, theme.title_ink)
        self._summary = summary or Phrases([], theme)
        self._minor = minor  # it heads one of several panels
        self._plain = plain  # it is not the title of the page's own Axes
        self._asked = asked
        self._ax: Axes | None = None

    def attach(self, page: Page) -> None:
        self.attach_to(page, None if self._plain else page.ax)

    def attach_to(self, page: Page, ax: Axes | None) -> None:
        self._page, self._ax = page, ax
        self._summary.attach(page)
        if ax is not None:
            if ax.get_title() and not self._asked:
                self._title.text = ax.get_title()
            # Giving y stops matplotlib from moving the title.
            self._title.attach(ax.set_title("", loc="center", y=1))

    def state(self) -> object:
        if self._ax is not None:
            # A title put at either side would lie on the summary, so it joins the title's line.
            left, right = self._ax.get_title("left"), self._ax.get_title("right")
            if left or right:
                kept = self._title.text if self._asked else ""
                self._ax.set_title("", loc="left")
                self._ax.set_title("", loc="right")
                self._ax.set_title("  ".join(filter(None, (left, kept, right))), loc="center")
        return self._title.state()

    def _size(self, size: float) -> float:
        scale = 1.0 if self._minor else self._theme.title_scale
        return self._title.size or self._theme.scaled(size, scale)

    def natural_width(self, size: float) -> float:
        longest = min(self._title.face.widest([self._title.text]) * 1.06, 10 if self._minor else 24)
        return max(longest * self._size(size), self._summary.natural_width(size))

    def fit(self, room: Room) -> Fit:
        size = self._size(room.size)
        dropped = room.shed >= Shed.WORDS and not self._minor
        lines = [] if dropped else self._title.lines(size, room.width)
        height = self._title.height(lines, size)
        summary = self._summary.fit(room)

        def place(x: float, y: float) -> None:
            if self._ax is None:
                ink = self._page.ink(self._page.ax)
                ink.text(x, y + height / 2, "\n".join(lines), size, self._theme.title_ink)
            else:
                artist = self._title.show(lines, size)
                artist.set_transform(self._page.transform)
                artist.set(position=(x, y + 0.1 * size), ha="left", va="top")

        title = Fit(
            width=min(self._title.face.widest(lines) * size * 1.05, room.width),
            height=height,
            place=place,
            cramped=len(lines) > 2 and room.width < 30 * size,
            lost=("the title",) if dropped and self._asked and self._title.text else (),
        )
        return stacked([title, summary], 0.25 * room.size)
