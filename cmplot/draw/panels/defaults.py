"""Set properties of artists as defaults, which never replace what the user has set.

A figure is laid out again whenever it is resized or edited. Every property that a layout sets
must go through `set_defaults`, because a direct call of the setter is recorded as the user's.
"""

from functools import partial
from typing import Any

from matplotlib.artist import Artist
from matplotlib.axes import Axes
from matplotlib.text import Text

from cmplot.draw.artists.recording import USER, Record, RecordingText
from cmplot.draw.artists.text import FastText
from cmplot.draw.internals.artists import change_class
from cmplot.draw.internals.axes import restore_auto_label_position
from cmplot.draw.internals.hooks import after_call, restore_all_methods, restore_methods

_UNSET = object()


def set_defaults(artist: Artist, **properties: Any) -> None:
    """Set each property that the user has not set, and record the user's edits to it from now on.

    Use full property names rather than aliases, and lists rather than arrays.
    """
    record = get_record(artist)
    for name, value in properties.items():
        current = record.get(name, _UNSET)
        if current is USER or (current is not _UNSET and current == value):
            continue
        if current is _UNSET and not isinstance(artist, RecordingText):
            after_call(artist, f"set_{name}", partial(_record_edit, record, name))
        getattr(artist, f"set_{name}")(value)
        record[name] = value


def is_edited(artist: Artist, *names: str) -> bool:
    """Return True if the user has set any of these properties, even to the value that it had."""
    record = get_record(artist)
    for name in names:  # noqa: SIM110 (any() is three times as slow, and this runs for each tick)
        if record.get(name) is USER:
            return True
    return False


def mark_edited(artist: Artist, *names: str) -> None:
    """Treat the current values of these properties as the user's."""
    get_record(artist).update(dict.fromkeys(names, USER))


def forget_edits(artist: Artist, *names: str) -> None:
    """Stop recording these properties, until `set_defaults` sets them again."""
    record = get_record(artist)
    for name in names:
        record.pop(name, None)
        restore_methods(artist, f"set_{name}")


def stop_recording(ax: Axes) -> None:
    """Remove the records and overrides that would outlive ``ax.clear()``."""
    for artist in (ax, ax.xaxis, ax.yaxis):
        restore_all_methods(artist)
        get_record(artist).clear()
    for axis in (ax.xaxis, ax.yaxis):
        if isinstance(axis.label, FastText):
            axis.label.cmplot_record.clear()
            axis.label.measured_font = None
            restore_auto_label_position(axis)


def get_record(artist: Any) -> Record:
    """Return the record of `artist`, starting one if it has none."""
    try:
        record: Record = artist.cmplot_record
    except AttributeError:
        record = artist.cmplot_record = {}
        if type(artist) is Text:
            change_class(artist, FastText)
    return record


def _record_edit(record: Record, name: str, /, *args: Any, **kwargs: Any) -> None:
    record[name] = USER
