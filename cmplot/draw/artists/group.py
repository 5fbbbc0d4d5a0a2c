"""A container for the notes and marks of a figure, which keeps ``ax.texts`` for its cells."""

from collections.abc import Callable

from matplotlib.artist import Artist, allow_rasterization
from matplotlib.backend_bases import RendererBase
from matplotlib.transforms import Bbox


class Group(Artist):
    """Artists that are drawn together. ``findobj`` and ``get_children`` reach them."""

    zorder = 4

    def __init__(self) -> None:
        super().__init__()
        self.set_clip_on(False)
        self.after_draw: Callable[[], None] | None = None
        self._members: list[Artist] = []

    def add_artist(self, artist: Artist) -> None:
        """Take `artist` in. Its ``remove`` takes it out again."""
        artist.axes = self.axes
        artist.set_figure(self.figure)
        artist._remove_method = self._members.remove  # type: ignore[attr-defined]
        self._members.append(artist)

    def get_children(self) -> list[Artist]:
        return list(self._members)

    def get_window_extent(self, renderer: RendererBase | None = None) -> Bbox:
        boxes = [each.get_window_extent(renderer) for each in self._members if each.get_visible()]
        return Bbox.union(boxes) if boxes else Bbox.null()

    @allow_rasterization  # type: ignore[untyped-decorator]
    def draw(self, renderer: RendererBase) -> None:
        for artist in self._members if self.get_visible() else ():
            artist.draw(renderer)
        self.stale = False
        if self.after_draw is not None:
            self.after_draw()
