"""Pieces of error messages."""

from collections.abc import Iterable
from difflib import get_close_matches
from itertools import islice


def preview(values: Iterable[object], most: int = 6) -> str:
    """Show the first few values, as the user would type them."""
    shown = [repr(value) for value in islice(values, most + 1)]
    return ", ".join([*shown[:most], "..."] if len(shown) > most else shown)


def did_you_mean(value: object, choices: Iterable[object]) -> str:
    """Give a sentence, with a leading space, that names the closest choice; or nothing."""
    by_text = {str(choice).casefold(): choice for choice in choices}
    close = get_close_matches(str(value).casefold(), by_text, n=1)
    return f" Did you mean {by_text[close[0]]!r}?" if close else ""


def check_choice(name: str, value: object, choices: tuple[str, ...]) -> None:
    """Refuse a value of the argument `name` that is not among `choices`."""
    if not (isinstance(value, str) and value in choices):
        raise ValueError(
            f"{name}={value!r} is not one of {preview(choices)}.{did_you_mean(value, choices)}"
        )
