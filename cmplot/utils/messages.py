"""Pieces of error messages."""

import re
from collections.abc import Iterable
from difflib import get_close_matches
from itertools import islice

# Control characters other than white space, the marks that reverse the direction of text, and
# what XML or UTF-8 cannot hold.
_CONTROLS = re.compile(
    r"[\x00-\x08\x0e-\x1f\x7f-\x9f\u202a-\u202e\u2066-\u2069\ud800-\udfff\ufffe\uffff]"
)


def escape_controls(text: str) -> str:
    """Replace the characters that a terminal would obey with their escapes, such as ``\\x1b``."""
    return _CONTROLS.sub(lambda found: ascii(found[0])[1:-1], text)


def preview(values: Iterable[object], most: int = 6) -> str:
    """Return the first few values, written as the user would type them."""
    shown = [repr(value) for value in islice(values, most + 1)]
    return ", ".join([*shown[:most], "..."] if len(shown) > most else shown)


def did_you_mean(value: object, choices: Iterable[object], likeness: float = 0.6) -> str:
    """Return " Did you mean ...?" for the closest choice, or "" if none is close."""
    by_text = {str(choice).casefold(): choice for choice in choices}
    close = get_close_matches(str(value).casefold(), by_text, 1, likeness)
    return f" Did you mean {by_text[close[0]]!r}?" if close else ""


def check_choice(name: str, value: object, choices: tuple[str, ...]) -> None:
    """Raise ValueError if the value of the argument `name` is not among `choices`."""
    if not (isinstance(value, str) and value in choices):
        raise ValueError(
            f"{name}={value!r} is not one of {preview(choices)}.{did_you_mean(value, choices)}"
        )
