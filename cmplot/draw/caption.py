"""Titles and axis labels: real matplotlib text that the layout places and the user may change.

Whatever differs from what the layout last set was set by the user, and is kept from then on.
"""

import matplotlib as mpl
from matplotlib.text import Text

from cmplot.draw.colour import RGB
from cmplot.draw.typeface import LINE, SLACK, Typeface, typeface
from cmplot.draw.wrapping import wrap


def make_literal(artist: Text, face: Typeface) -> None:
    artist.set_parse_math(False)
    artist.set_usetex(False)
    artist.set_fontfamily(list(face.families))
    artist.set_fontweight(face.weight)


class Caption:
    """A title or an axis label."""

    def __init__(self, text: str, face: Typeface, colour: RGB) -> None:
        self.text = text
        self.face = face
        self.size: float | None = None  # if the user has set one
        self._colour = colour
        self._artist: Text | None = None
        self._shown: tuple[str, float] = ("", 0.0)

    def attach(self, artist: Text) -> None:
        make_literal(artist, self.face)
        artist.set_color(self._colour)
        artist.set_text("")
        self._artist, self._shown = artist, ("", float(artist.get_fontsize()))

    def state(self) -> object:
        if (artist := self._artist) is None:
            return None
        if artist.get_text() != self._shown[0]:
            self.text = artist.get_text()
            self.face = typeface([self.text], self.face.weight)
            artist.set_parse_math(mpl.rcParams["text.parse_math"])
            if set(artist.get_fontfamily()) <= set(self.face.families):
                artist.set_fontfamily(list(self.face.families))
        if artist.get_fontsize() != self._shown[1]:
            self.size = float(artist.get_fontsize())
        self._shown = artist.get_text(), float(artist.get_fontsize())
        return self._shown, artist.get_position(), artist.get_horizontalalignment()

    def lines(self, size: float, width: float) -> list[str]:
        if "$" in self.text and self._artist is not None and self._artist.get_parse_math():
            return self.text.split("\n")  # a break inside a formula would spoil it
        return wrap(self.text, self.face, width / size / SLACK) if self.text else []

    def show(self, lines: list[str], size: float) -> Text:
        assert self._artist is not None
        self._artist.set_text("\n".join(lines))
        self._artist.set_fontsize(size)
        self._shown = self._artist.get_text(), float(self._artist.get_fontsize())
        return self._artist

    def height(self, lines: list[str], size: float) -> float:
        return len(lines) * LINE * size
