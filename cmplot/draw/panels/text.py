"""Create ``Text`` artists, update them from a layout, and read the user's edits to them."""

from collections.abc import Callable, Hashable, Iterable
from functools import partial
from typing import Any

import matplotlib as mpl
from matplotlib.artist import Artist
from matplotlib.axes import Axes
from matplotlib.axis import Axis, XAxis
from matplotlib.text import Text
from matplotlib.transforms import Transform

from cmplot.draw.artists.group import Group
from cmplot.draw.artists.recording import USER
from cmplot.draw.artists.text import FastText
from cmplot.draw.contrast import RGB
from cmplot.draw.internals.artists import add_unclipped_text
from cmplot.draw.internals.hooks import after_call
from cmplot.draw.layout.edits import TextEdits
from cmplot.draw.layout.geometry import Label
from cmplot.draw.panels.defaults import (
    forget_edits,
    get_record,
    is_edited,
    mark_edited,
    set_defaults,
)
from cmplot.draw.style import Style
from cmplot.draw.table_spec import Align
from cmplot.draw.text.fonts import Font, load_font
from cmplot.draw.text.markup import to_tex
from cmplot.draw.text.wrapping import make_printable


def is_set_by_tex(artist: Artist, style: Style) -> bool:
    """Return True if TeX will typeset the strings: with ``text.usetex``, or the pgf back end."""
    figure = artist.get_figure(root=True)
    return bool(style.tex_settings) or "pgf" in type(getattr(figure, "canvas", None)).__module__


def to_source(string: str, font: Font, is_tex: bool) -> str:
    """Return the string that a ``Text`` must hold in order to show `string` literally."""
    if not string.isprintable():  # a control character would make an SVG invalid
        string = "\n".join(map(make_printable, string.split("\n")))
    return to_tex(string, font.key.math) if is_tex else string


def set_text(text: Text, string: str, font: Font, is_tex: bool) -> None:
    """Make `text` show `string`, unless the user has set its string."""
    set_defaults(text, text=to_source(string, font, is_tex))
    prepare_text(text, "" if is_edited(text, "text") else string, font, is_tex)


def prepare_text(text: Text, string: str, font: Font, is_tex: bool) -> None:
    """Turn on the fast path of `text`, and set its math parsing and font family for `string`.

    Pass "" for a string that the user chose, which follows matplotlib's rules for math.
    """
    record = get_record(text)
    if isinstance(text, FastText):
        text.measured_font = None if is_tex else font
        # pgf lets TeX align a text in the document's own font, but not on "center_baseline".
        if is_tex and text.get_verticalalignment() == "center_baseline":
            set_defaults(text, verticalalignment="center")
            text.is_centered_for_tex = True
        elif text.is_centered_for_tex and not is_tex:
            set_defaults(text, verticalalignment="center_baseline")
            text.is_centered_for_tex = False
    if "$" in string:
        set_defaults(text, parse_math=font.is_math(string))
    elif "parse_math" in record:
        set_defaults(text, parse_math=mpl.rcParams["text.parse_math"])
    if (suited := font.suited_to(string)) is not font or "fontfamily" in record:
        set_defaults(text, fontfamily=list(suited.key.families))


def apply_font(text: Text, font: Font, size: float, style: Style) -> None:
    """Reset the font of a Text that matplotlib created, and start recording edits to it."""
    text.set_fontproperties(font.properties(size))
    text.set_usetex(bool(style.tex_settings))
    get_record(text).clear()


def adopt_text(text: Text, font: Font, style: Style, overwrite: bool) -> None:
    """Start managing a title or an axis label. An existing string stays, unless `overwrite`."""
    if text.get_text() and not overwrite:
        # We did not see how the user styled this text, so matplotlib must draw it.
        mark_edited(text, "text", "fontsize", "linespacing")
    else:
        apply_font(text, font, style.size, style)
        set_defaults(text, text="", fontsize=style.size)


def place_axis_label(axis: Axis, x: float, y: float, align: Align = "center") -> None:
    """Put the label of `axis` at (x, y) in Axes coordinates, unless the user has placed it.

    A label with ``loc=`` keeps that place along the axis. A fixed position also saves matplotlib
    from measuring every tick label at each draw.
    """
    label = axis.label
    record = get_record(label)
    along, index = ("x", 0) if isinstance(axis, XAxis) else ("y", 1)
    if "transform" not in record:
        _start_placing_label(axis, along, index)
    if is_edited(label, "transform"):  # by set_label_coords
        return
    # Every set_xlabel() sets loc="center", which we read as centered on the whole layout.
    if label.get_position()[index] == 0.5 and label.get_horizontalalignment() == "center":
        forget_edits(label, along, "horizontalalignment")
    set_defaults(label, x=x, y=y, horizontalalignment=align, verticalalignment="center")


def _start_placing_label(axis: Axis, along: str, index: int) -> None:
    label = axis.label
    if label.get_transform() is axis.axes.transAxes:
        mark_edited(label, "transform")
        return
    position = label.get_position()
    axis.set_label_coords(*position)
    forget_edits(label, "x", "y", "transform")
    set_defaults(label, transform=axis.axes.transAxes)
    if position[index] != 0.5:
        mark_edited(label, along, "horizontalalignment")
    # This call also sets the vertical alignment, which the user has not asked for.
    after_call(axis, "set_label_position", partial(_recenter_label, label))


def _recenter_label(label: Text, *args: Any, **kwargs: Any) -> None:
    forget_edits(label, "verticalalignment")
    set_defaults(label, verticalalignment="center")


def read_text_edits(text: Text, font: Font) -> TextEdits:
    """Return what the user has set on a title or a label, whose default font is `font`."""
    if not text.get_visible():
        return TextEdits("")
    has_user_string = is_edited(text, "text")
    return TextEdits(
        text.get_text() if has_user_string else None,
        float(text.get_fontsize()) if has_user_string or is_edited(text, "fontsize") else None,
        read_font(text, font, has_user_string),
    )


def read_font(text: Text, font: Font, has_user_string: bool) -> Font | None:
    """Return the font in which to measure `text`, or None if that is still `font`."""
    properties, key = text.get_fontproperties(), font.key
    key = key._replace(
        families=tuple(properties.get_family()) if is_edited(text, "fontfamily") else key.families,
        weight=properties.get_weight(),
        style=properties.get_style(),
        stretch=properties.get_stretch(),
        math=key.math or (has_user_string and "$" in text.get_text()),
    )
    return None if key == font.key else load_font(key)


def make_text(style: Style, transform: Transform, **properties: Any) -> FastText:
    """Return an empty text in the font of `style`."""
    return FastText(
        fontproperties=style.font.properties(style.size),
        usetex=bool(style.tex_settings),
        transform=transform,
        clip_on=False,
        verticalalignment="center_baseline",
        rotation_mode="anchor",
        **properties,
    )


def add_text(parent: Axes | Group, text: FastText) -> FastText:
    """Add `text` to an Axes or a Group, and return it."""
    if isinstance(parent, Group):
        parent.add_artist(text)
    else:
        add_unclipped_text(parent, text)
    return text


class Labels:
    """The ``Text`` artists of a layout's labels.

    A label keeps its artist from one layout to the next, and so keeps the user's edits.
    """

    def __init__(self, parent: Axes | Group, transform: Transform, style: Style) -> None:
        self._parent, self._transform, self._style = parent, transform, style
        self._template: FastText | None = None
        self.texts: dict[Hashable, FastText] = {}
        # Edited texts that the current layout leaves out, and a later one may show again.
        self._hidden: dict[Hashable, FastText] = {}

    def update(
        self,
        labels: Iterable[Label],
        locate: Callable[[float, float], tuple[float, float]],
        colors: dict[Hashable, RGB] | None = None,
    ) -> None:
        """Show `labels` at ``locate(x, y)``, in their color from `colors` or else their tone."""
        style, previous, self.texts = self._style, self.texts, {}
        is_tex = is_set_by_tex(self._parent, style)
        tones = {"text": style.color, "muted": style.muted_color, "title": style.title_color}
        for index, label in enumerate(labels):
            key = ("order", index) if label.key is None else label.key
            self.texts[key] = text = previous.pop(key, None) or self._add(key)
            font = style.table_title_font if label.tone == "title" else style.font
            set_text(text, label.text, font, is_tex)
            x, y = locate(label.x, label.y)
            set_defaults(
                text,
                x=round(x, 9),
                y=round(y, 9),
                fontsize=label.size,
                fontweight=font.key.weight,
                color=(colors or {}).get(key, tones[label.tone]),
                horizontalalignment=label.align,
                rotation=label.rotation,
            )
        for key, text in previous.items():
            if text.axes is not None:  # the user may have removed it
                text.remove()
                if USER in text.cmplot_record.values():
                    self._hidden[key] = text

    def _add(self, key: Hashable) -> FastText:
        if key in self._hidden:
            return add_text(self._parent, self._hidden.pop(key))
        if self._template is None:
            self._template = make_text(self._style, self._transform)
        return add_text(self._parent, self._template.copy())
