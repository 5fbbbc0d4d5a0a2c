"""Copy, convert and attach artists in ways that matplotlib's public API does not offer."""

from collections.abc import Callable
from functools import cache
from typing import Any, TypeVar

from matplotlib.artist import Artist
from matplotlib.axes import Axes
from matplotlib.cbook import CallbackRegistry
from matplotlib.text import Text

AnyArtist = TypeVar("AnyArtist", bound=Artist)

# The instance attributes of Text in matplotlib 3.10, and those that 3.11 added.
_TEXT_ATTRIBUTES = frozenset(
    """
    _agg_filter _alpha _animated _antialiased _axes _bbox_patch _callbacks _clipon _clippath _color
    _fontproperties _gid _horizontalalignment _in_layout _label _linespacing _mouseover
    _multialignment _parent_figure _parse_math _path_effects _picker _rasterized _remove_method
    _renderer _rotation _rotation_mode _sketch _snap _stale _sticky_edges _text _transform
    _transformSet _transform_rotates_text _url _usetex _verticalalignment _visible _wrap _x _y
    clipbox stale_callback
    """.split()
)
_NEWER_TEXT_ATTRIBUTES = frozenset({"_features", "_in_autoscale", "_language"})


@cache
def is_text_recognized() -> bool:
    """Return True if ``Text`` has exactly the attributes of a matplotlib that we have tested.

    Why: a new attribute may be a property that `FastText` would not draw, or one that
    `copy_artist` would share between copies. Both are therefore turned off when this is False,
    and figures are drawn more slowly by matplotlib's own code.
    """
    return vars(Text()).keys() - _NEWER_TEXT_ATTRIBUTES == _TEXT_ATTRIBUTES


def copy_artist(artist: AnyArtist) -> AnyArtist:
    """Return a copy of a Text, Line2D or Tick. Call it only if `is_text_recognized`.

    Why: copying ``__dict__`` is over ten times as fast as the constructors, which validate every
    property against rcParams. A figure needs a Text for each cell and five artists for each tick.
    """
    duplicate = object.__new__(type(artist))
    state = vars(duplicate)
    state.update(vars(artist), _callbacks=CallbackRegistry(signals=["pchanged"]))
    if isinstance(artist, Text):
        state["_fontproperties"] = artist.get_fontproperties().copy()
    return duplicate


def change_class(text: Text, subclass: type[Text]) -> None:
    """Turn a ``Text`` into an instance of `subclass`, in place.

    Why: matplotlib creates titles, axis labels and tick labels itself, and has no public way to
    replace them.
    """
    text.__class__ = subclass


def add_unclipped_text(ax: Axes, text: Text) -> None:
    """Add an existing Text to `ax`, as ``Axes.text`` adds a new one.

    Why: ``Axes.add_artist`` builds a clip box for each artist, which costs more than copying and
    drawing the text. The result is otherwise the same, so that is the fallback.
    """
    getattr(ax, "_add_text", ax.add_artist)(text)


def set_remove_method(artist: Artist, remove: Callable[[Any], None]) -> None:
    """Make ``artist.remove()`` call ``remove(artist)``.

    Why: this attribute is the only way for a container artist to support ``Artist.remove``.
    """
    vars(artist)["_remove_method"] = remove
