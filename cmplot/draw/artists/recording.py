"""Record which properties of an artist the user has set.

Each artist that cmplot manages has a record: a dict from property name to either the last default
that cmplot set, or `USER`. Calling a setter writes `USER`, whatever the value. `set_defaults`, in
`cmplot.draw.panels.defaults`, calls the setter and then overwrites that entry with its default.
"""

from collections.abc import Callable
from enum import Enum
from functools import wraps
from typing import Any

from matplotlib.artist import Artist
from matplotlib.text import Text

Record = dict[str, Any]


class _Source(Enum):
    USER = "user"  # an Enum member keeps its identity through pickling


USER = _Source.USER
_FONT_PROPERTIES = ("fontfamily", "fontsize", "fontstretch", "fontstyle", "fontweight")
# What Text.update_from copies without calling a setter.
_COPIED_PROPERTIES = (
    *_FONT_PROPERTIES,
    *("color", "horizontalalignment", "verticalalignment", "rotation"),
    *("linespacing", "multialignment"),
)


class RecordingText(Text):
    """A ``Text`` whose setters all write to its record."""

    def __init__(self, *args: Any, **kwargs: Any) -> None:
        self.cmplot_record: Record = {}
        super().__init__(*args, **kwargs)
        self.cmplot_record.clear()

    def update_from(self, other: Artist) -> None:
        super().update_from(other)
        if isinstance(other, RecordingText):
            names = [name for name in _COPIED_PROPERTIES if name in other.cmplot_record]
            self.cmplot_record.update({name: other.cmplot_record[name] for name in names})
        else:
            self.cmplot_record.update(dict.fromkeys(_COPIED_PROPERTIES, USER))


def _make_recording_setter(name: str) -> Callable[..., Any]:
    setter = getattr(Text, f"set_{name}")
    entries = dict.fromkeys(_FONT_PROPERTIES if name == "fontproperties" else [name], USER)

    @wraps(setter)
    def set_and_record(self: RecordingText, *args: Any, **kwargs: Any) -> Any:
        result = setter(self, *args, **kwargs)
        self.cmplot_record.update(entries)
        return result

    return set_and_record


for _method in dir(Text):
    if _method.startswith("set_") and _method != "set_figure":  # which matplotlib calls itself
        setattr(RecordingText, _method, _make_recording_setter(_method.removeprefix("set_")))
