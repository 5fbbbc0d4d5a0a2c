"""Set properties of artists as defaults, which give way to whatever the user sets.

Each artist remembers the values that cmplot gave it. One that differs now is the user's.
"""

from typing import Any, TypeVar

from matplotlib.artist import Artist
from matplotlib.cbook import CallbackRegistry
from matplotlib.text import Text

AnyArtist = TypeVar("AnyArtist", bound=Artist)
_MEMORY = "_cmplot_defaults"


def set_defaults(artist: Artist, **properties: Any) -> None:
    """Set each of `properties` that the user has not."""
    memory = get_defaults(artist)
    for name, value in properties.items():
        if name not in memory or (memory[name] != value and not is_edited(artist, name)):
            getattr(artist, f"set_{name}")(value)
            memory[name] = _get(artist, name)


def is_edited(artist: Artist, name: str) -> bool:
    """Tell whether the user has set a property since cmplot did."""
    memory = get_defaults(artist)
    if name not in memory:
        return False
    if name == "rotation":
        # Each set_rotation stores a new float. So this also sees the user insist on our angle.
        return _get(artist, name) is not memory[name]
    return bool(_get(artist, name) != memory[name])


def get_defaults(artist: Artist) -> dict[str, Any]:
    """Give the values that cmplot has set. Removing one lets cmplot set it again."""
    memory: dict[str, Any] = vars(artist).setdefault(_MEMORY, {})
    return memory


def copy_artist(artist: AnyArtist) -> AnyArtist:
    """Copy a text or a line with its defaults, many times faster than one is made."""
    twin = object.__new__(type(artist))
    own = vars(twin)
    own.update(vars(artist), _callbacks=CallbackRegistry(signals=["pchanged"]))
    own[_MEMORY] = dict(get_defaults(artist))
    if isinstance(artist, Text):
        own["_fontproperties"] = artist.get_fontproperties().copy()
    return twin


def _get(artist: Any, name: str) -> Any:
    if name in ("x", "y"):
        return artist.get_position()["xy".index(name)]
    value = getattr(artist, f"get_{name}")()
    return value.tolist() if hasattr(value, "tolist") else value
