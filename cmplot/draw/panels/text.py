"""Keep ``Text`` artists in step with the strings of a layout."""

from collections.abc import Callable, Hashable, Iterable
from typing import Any

import matplotlib as mpl
from matplotlib.artist import Artist
from matplotlib.axes import Axes
from matplotlib.text import Text
from matplotlib.transforms import Transform

from cmplot.draw.artists.group import Group
from cmplot.draw.artists.text import FastText
from cmplot.draw.contrast import RGB
from cmplot.draw.layout.edits import TextEdits
from cmplot.draw.layout.geometry import Label
from cmplot.draw.panels.defaults import copy_artist, get_defaults, is_edited, set_defaults
from cmplot.draw.style import Style
from cmplot.draw.text.fonts import Font
from cmplot.draw.text.markup import to_tex

_RECENTRED = "recentred"


def is_set_by_tex(artist: Artist, style: Style) -> bool:
    """Tell whether TeX will read the strings: under ``text.usetex``, or for the pgf back end."""
    figure = artist.get_figure(root=True)
    return bool(style.tex_settings) or "pgf" in type(getattr(figure, "canvas", None)).__module__


def to_source(string: str, font: Font, is_tex: bool) -> str:
    """Give what a ``Text`` must hold in order to print `string`."""
    return to_tex(string, font.key.math) if is_tex else string


def set_text(text: Text, string: str, font: Font, is_tex: bool) -> None:
    """Make `text` print `string`, unless the user has given it a string of their own."""
    is_theirs = is_edited(text, "text")
    set_defaults(text, text=to_source(string, font, is_tex))
    prepare_text(text, "" if is_theirs else string, font, is_tex)


def prepare_text(text: Text, string: str, font: Font, is_tex: bool) -> None:
    """Make `text` draw `string` quickly, as maths only if `font` says so, and in the right glyphs.

    For "", it follows matplotlib's own rules.
    """
    # matplotlib makes tick labels and titles itself, so they are changed in place.
    text.__class__ = FastText
    vars(text)["measured_font"] = None if is_tex else font
    # pgf lets TeX align a text, in the paper's own font, but not one on its "center_baseline".
    if text.get_verticalalignment() == "center_baseline" and is_tex:
        text.set_verticalalignment("center")
        get_defaults(text)[_RECENTRED] = True
    elif not is_tex and get_defaults(text).pop(_RECENTRED, False):
        text.set_verticalalignment("center_baseline")
    if "$" in string or "parse_math" in get_defaults(text):
        usual = mpl.rcParams["text.parse_math"]
        set_defaults(text, parse_math=font.is_math(string) if "$" in string else usual)
    if (suited := font.suited_to(string)) is not font or "fontfamily" in get_defaults(text):
        set_defaults(text, fontfamily=list(suited.key.families))


def adopt_text(text: Text, font: Font, style: Style, overwrite: bool) -> None:
    """Take over a title or an axis label. A string that it has stays, unless `overwrite`."""
    get_defaults(text).clear()
    if text.get_text() and not overwrite:
        get_defaults(text)["text"] = ""
        return
    text.set_fontproperties(font.properties(style.size))
    text.set_usetex(bool(style.tex_settings))
    set_defaults(text, text="", fontsize=style.size)


def read_text_edits(text: Text, font: Font) -> TextEdits:
    """Give what the user has set on a title or a label."""
    is_theirs = is_edited(text, "text")
    is_sized = is_theirs or is_edited(text, "fontsize")
    string = text.get_text() if is_theirs else None
    return TextEdits(
        string, float(text.get_fontsize()) if is_sized else None, read_font(text, font, is_theirs)
    )


def read_font(text: Text, font: Font, is_theirs: bool) -> Font | None:
    """Give the font to measure `text` in, if the user's edits make it another than `font`."""
    weight, math = text.get_fontweight(), font.key.math or (is_theirs and "$" in text.get_text())
    return None if (weight, math) == font.key[1:3] else font.with_weight(weight, math)


def make_text(style: Style, transform: Transform, **properties: Any) -> FastText:
    """Make an empty text in the fonts of `style`."""
    font, usetex = style.font.properties(style.size), bool(style.tex_settings)
    properties |= {"verticalalignment": "center_baseline", "rotation_mode": "anchor"}
    return FastText(
        fontproperties=font, usetex=usetex, transform=transform, clip_on=False, **properties
    )


def add_text(parent: Axes | Group, text: FastText) -> FastText:
    """Add `text` as ``Axes.text`` does. ``Axes.add_artist`` would clip it, which is slow."""
    getattr(parent, "_add_text", parent.add_artist)(text)
    return text


class Labels:
    """One ``Text`` for each label of a layout, which the same label keeps in the next layout."""

    def __init__(self, parent: Axes | Group, transform: Transform, style: Style) -> None:
        self._parent, self._style, self._model = parent, style, make_text(style, transform)
        self.texts: dict[Hashable, FastText] = {}

    def update(
        self,
        labels: Iterable[Label],
        locate: Callable[[float, float], tuple[float, float]],
        colors: dict[Hashable, RGB] | None = None,
    ) -> None:
        """Show `labels`, each where `locate` puts its point, in its tone or one of `colors`."""
        style, old, self.texts = self._style, self.texts, {}
        is_tex = is_set_by_tex(self._parent, style)
        tones = {"text": style.color, "muted": style.muted_color, "title": style.title_color}
        for index, label in enumerate(labels):
            key = ("order", index) if label.key is None else label.key
            if (text := old.pop(key, None)) is None:
                text = add_text(self._parent, copy_artist(self._model))
            self.texts[key] = text
            font = style.table_title_font if label.tone == "title" else style.font
            set_text(text, label.text, font, is_tex)
            x, y = locate(label.x, label.y)
            set_defaults(
                text,
                position=(round(x, 9), round(y, 9)),
                fontsize=label.size,
                fontweight=font.key.weight,
                color=(colors or {}).get(key, tones[label.tone]),
                horizontalalignment=label.align,
                rotation=label.rotation,
            )
        for text in old.values():
            if text.axes is not None:  # the user may have removed it
                text.remove()
