"""Convert the text of the command line to values, and reject an option that is given twice."""

import os
import re
from collections import Counter
from collections.abc import Callable
from pathlib import Path
from typing import Any

import click


class StrictCommand(click.Command):
    """A command that rejects a repeated option, where click would keep only its last value."""

    def parse_args(self, ctx: click.Context, args: list[str]) -> list[str]:
        _, _, order = self.make_parser(ctx).parse_args(list(args))
        for option, count in Counter(order).items():
            is_switch = getattr(option, "is_flag", False) and not option.secondary_opts
            if count > 1 and not (option.multiple or is_switch or ctx.resilient_parsing):
                name = max(option.opts, key=len) + "".join(f"/{o}" for o in option.secondary_opts)
                advice = _REPEAT_ADVICE.get(name, "Give it once.")
                if "A,B" in (option.metavar or ""):
                    advice = "Give it once, with a comma between the items."
                raise click.UsageError(f"{name} is given {count} times. {advice}", ctx)
        return super().parse_args(ctx, args)


_REPEAT_ADVICE = {
    "--output": "Run the command once for each output file.",
    "--predicted": (
        "For several models, use cmplot compare, forest or metrics. For one model's probability "
        "columns, write --predicted A,B,C."
    ),
}


def make_type(parse: Callable[[str], Any], form: str) -> Callable[[str], Any]:
    """Return a click type that shows the expected `form` if `parse` raises ValueError."""

    def convert(text: str) -> Any:
        try:
            return parse(text)
        except ValueError:
            raise click.BadParameter(f"{text!r} is not of the form {form}.") from None

    return convert


def parse_path(text: str) -> Path:
    """Expand a leading ``~``. If there is no such user it is part of the name, as in a shell."""
    path = Path(os.path.expanduser(text))
    # Path.expanduser, which the library calls later, raises RuntimeError for an unknown user.
    return path.absolute() if str(path).startswith("~") else path


def split_list(text: str) -> list[str]:
    """Split a list at its commas. A comma after a backslash is part of an item."""
    items = (item.replace("\\,", ",").strip() for item in re.split(r"(?<!\\),", text))
    return [item for item in items if item]


def or_bool(parse: Callable[[str], Any]) -> Callable[[str], Any]:
    """Extend a parser so that it reads "true" and "false" as booleans."""
    return lambda text: text.lower() == "true" if text.lower() in ("true", "false") else parse(text)


def parse_predicted(text: str) -> str | list[str]:
    """Return one column's name, or a list of probability columns."""
    names = split_list(text)
    return names if len(names) > 1 else text.replace("\\,", ",")


def parse_classes(text: str) -> Path | list[str]:
    """Return a list of names, or the path of a file of them."""
    names, path = split_list(text), parse_path(text)
    # A single word is a file name, so that a misspelled one is not taken for a class.
    return names if len(names) > 1 and not os.path.exists(path) else path


def parse_shares(text: str) -> float | dict[str, float] | Path:
    """Return a prevalence, ``{class: share}`` from "a=0.2,b=0.8", or the path of a JSON file."""
    if text.lower().endswith(".json"):
        return parse_path(text)
    if "=" not in text:
        return float(text)
    pairs = [item.rpartition("=") for item in split_list(text)]
    shares = {name.strip(): float(share) for name, _, share in pairs}
    if len(shares) < len(pairs) or "" in shares:
        raise ValueError(text)
    return shares


def parse_numbers(text: str) -> float | tuple[float, ...]:
    """Return one number, or a tuple from "4,3" or "4x3"."""
    numbers = tuple(map(float, re.split("[,x]", text)))
    return numbers if len(numbers) > 1 else numbers[0]


def parse_annot(text: str) -> str | Path:
    """Return a keyword, or the path of a table. The figure reports a misspelled keyword."""
    return parse_path(text) if Path(text).suffix else text.lower()


def parse_aspect(text: str) -> str | float:
    """Return "equal", "auto" or a number."""
    return text.lower() if text.lower() in ("equal", "auto") else float(text)


def parse_cmap(text: str) -> str | tuple[str, ...] | list[str]:
    """Return one palette, a pair of them, or a list of colours."""
    # A seaborn palette with a colon, such as blend:white,teal, has commas of its own.
    names = [text] if ":" in text else split_list(text)
    return names[0] if len(names) == 1 else tuple(names) if len(names) == 2 else names
