"""A container for the notes and markers of a figure, so that ``ax.texts`` holds only cells."""

from collections.abc import Callable

from matplotlib.artist import Artist, allow_rasterization
from matplotlib.backend_bases import RendererBase
from matplotlib.transforms import Bbox

from cmplot.draw.internals.artists import set_remove_method


class Group(Artist):
    """Artists that are drawn together. ``findobj`` and ``get_children`` reach them."""

    zorder = 4

    def __init__(self) -> None:
        super().__init__()
        self.set_clip_on(False)
        self.after_draw: Callable[[], None] | None = None
        self._members: list[Artist] = []

    def add_artist(self, artist: Artist) -> None:
        """Add `artist` to the group. ``artist.remove()`` removes it again."""
        artist.axes = self.axes
        artist.set_figure(self.figure)
        artist.stale_callback = self.stale_callback  # so that an edit redraws a live figure
        set_remove_method(artist, self._members.remove)
        self._members.append(artist)

    def get_children(self) -> list[Artist]:
        return list(self._members)

    def get_window_extent(self, renderer: RendererBase | None = None) -> Bbox:
        boxes = [each.get_window_extent(renderer) for each in self._members if each.get_visible()]
        return Bbox.union(boxes) if boxes else Bbox.null()

    @allow_rasterization  # type: ignore[untyped-decorator]
    def draw(self, renderer: RendererBase) -> None:
        if self.get_visible():
            for artist in self._members:
                artist.draw(renderer)
        self.stale = False
        if self.after_draw is not None:
            self.after_draw()
