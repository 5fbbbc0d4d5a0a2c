"""The options that the commands share, under the library's own names."""

import re
from collections.abc import Callable
from pathlib import Path
from typing import Any, TypeVar

import click

Command = TypeVar("Command", bound=Callable[..., Any])
Flag = Callable[[Any], Any]


def apply(*flags: Flag) -> Callable[[Command], Command]:
    """Give one decorator that adds the options in this order."""

    def decorate(command: Command) -> Command:
        for flag in reversed(flags):
            command = flag(command)
        return command

    return decorate


def split(text: str) -> list[str]:
    """Split a list at its commas. A comma after a backslash is part of an item."""
    items = (item.replace("\\,", ",").strip() for item in re.split(r"(?<!\\),", text))
    return [item for item in items if item]


def _parsed(name: str, metavar: str, parse: Callable[[str], Any], help: str, **more: Any) -> Flag:
    def convert(_: click.Context, __: click.Parameter, text: str | None) -> Any:
        try:
            return None if text is None else parse(text)
        except ValueError:
            raise click.BadParameter(f"{text!r} is not of the form {metavar}.") from None

    return click.option(name, metavar=metavar, callback=convert, help=help, **more)


def _or_bool(parse: Callable[[str], Any]) -> Callable[[str], Any]:
    return lambda text: text.lower() == "true" if text.lower() in ("true", "false") else parse(text)


def _numbers(text: str) -> float | tuple[float, ...]:
    numbers = tuple(map(float, re.split("[,x]", text)))
    return numbers if len(numbers) > 1 else numbers[0]


def _parse_annot(text: str) -> str | Path:
    # A word that is misspelt goes to the figure, whose error lists the right ones.
    return Path(text) if Path(text).suffix else text.lower()


def _parse_aspect(text: str) -> str | float:
    return text.lower() if text.lower() in ("equal", "auto") else float(text)


def _palettes(text: str) -> Any:
    # A seaborn palette with a colon, such as blend:white,teal, has commas of its own.
    names = [text] if ":" in text else split(text)
    return names[0] if len(names) == 1 else tuple(names) if len(names) == 2 else names


def _word(name: str, words: str, help: str, **more: Any) -> Flag:
    choice = click.Choice(words.split("|"), case_sensitive=False)
    as_bool = _or_bool(str)
    return click.option(
        name, type=choice, callback=lambda _, __, text: text and as_bool(text), help=help, **more
    )


def _text(name: str, metavar: str, help: str, **more: Any) -> Flag:
    return click.option(name, metavar=metavar, help=help, **more)


def _number(name: str, help: str, **more: Any) -> Flag:
    return click.option(name, type=float, metavar="NUMBER", help=help, **more)


PATH = click.Path(path_type=Path)

predicted = _text("--predicted", "COLUMN", "The column of predicted labels, or of scores.")
by = _text("--by", "COLUMN", "A column of groups, such as a site: one result for each.")
reading = apply(
    _text("--actual", "COLUMN", "The column of actual labels."),
    _text("--weight", "COLUMN", "A column of sample weights."),
    _text("--count", "COLUMN", "The column that says how many items each row stands for."),
    click.option("--no-count", is_flag=True, help="Each row is one item."),
    _text("--classes", "FILE|A,B", "The class names: a file with one a line, or a list."),
    _parsed("--ignore", "A,B", split, "Leave out the items with these actual labels."),
    _number("--threshold", "Read scores, positive above this value."),
    _text("--positive", "CLASS", "The positive class."),
    _text("--background", "CLASS", "The class that means nothing, which no average covers."),
    click.option("--no-background", is_flag=True, help="A class called background is a class."),
    _text("--abstain", "NAME", "The column for predictions that are no valid answer."),
    click.option("--no-header", is_flag=True, help="The columns have no names: they are 1, 2, ..."),
    _word("--rows", "actual|predicted", "What a saved matrix's rows are."),
    click.option(
        "--values",
        type=click.Choice(["auto", "counts", "true", "pred", "all"]),
        help="Whether a saved matrix holds counts, or which rates.",
    ),
    _number("--blank", "The value of a saved matrix's empty cells."),
    _text("--sheet", "NAME", "The sheet of a workbook."),
    _text("--encoding", "NAME", "The text's encoding, if it is not UTF-8."),
    _parsed("--delimiter", "CHARACTER", lambda t: t.replace("\\t", "\t"), "The cells' separator."),
    _word("--decimal", ".|,", "The file's decimal mark."),
    click.option("-q", "--quiet", is_flag=True, help="Do not say how the file was read."),
)
merge = click.option("--merge", type=PATH, metavar="FILE", help="Pool classes into these groups.")
reorder = _text("--reorder", "HOW", "Order by 'cluster', by a per-class metric, or as listed.")
focus = _text("--focus", "N|A,B", "Keep the N most confused classes, or those listed.")
arranging = apply(merge, reorder, focus)

groups = click.option("--groups", type=PATH, metavar="FILE", help="Draw these groups as blocks.")
normalize = _word(
    "--normalize",
    "true|pred|all|false",
    "Show shares of the actual class, the predicted class or all items.",
    is_flag=False,
    flag_value="true",
)
metrics = _parsed(
    "--metrics",
    "true|A,B",
    _or_bool(split),
    "Metrics by name, such as recall,precision; true gives the usual ones.",
    is_flag=False,
    flag_value="true",
)
ci = _parsed(
    "--ci",
    "true|false|LEVEL",
    _or_bool(float),
    "Confidence intervals, at 0.95 or at this level.",
    is_flag=False,
    flag_value="true",
)
figure = apply(
    click.option(
        "-o", "--output", type=PATH, required=True, metavar="FILE", help="A .png, .svg or .pdf."
    ),
    _number("--dpi", "The resolution of a PNG.", default=300, show_default=True),
)
language = apply(
    click.option("--words", type=PATH, metavar="FILE", help="JSON of phrases and replacements."),
    _word("--output-decimal", ".|,", "The decimal mark to print."),
)
look = apply(
    _parsed(
        "--annot",
        "auto|count|fraction|percent|both|true|false|FILE",
        _or_bool(_parse_annot),
        "The numbers in the cells, or a CSV or JSON table of your own text.",
    ),
    click.option("--zeros/--no-zeros", default=None, help="Print 0 in empty cells."),
    click.option("--transpose", is_flag=True, default=None, help="Predicted down, actual across."),
    _parsed("--aspect", "equal|auto|NUMBER", _parse_aspect, "A cell's height over its width."),
    click.option("--math", is_flag=True, default=None, help="Set $...$ in names as maths."),
    language,
    click.option("--decimals", type=int, help="Decimals of those numbers."),
    _number("--fontsize", "The size of the text, in points."),
    _parsed("--cmap", "NAME[,NAME]", _palettes, "A palette, or a pair for correct,errors."),
    click.option("--split/--no-split", default=None, help="Give errors their own colour scale."),
    _word("--scale", "linear|sqrt|log", "The colour scale."),
    _parsed("--vmax", "NUMBER[,NUMBER]", _numbers, "The top of the colour scale, or of each."),
    click.option("--colorbar/--no-colorbar", default=None, help="Draw the colour bar."),
    click.option("--notes/--no-notes", default=None, help="Print the footnotes."),
    click.option("--highlights/--no-highlights", default=None, help="Ring the worst cells."),
    _number("--text-threshold", "White text above this share of the scale."),
    _text("--title", "TEXT", "The title; '' for none."),
    _text("--xlabel", "TEXT", "The label of the columns."),
    _text("--ylabel", "TEXT", "The label of the rows."),
    _text("--width", "WIDTH", "Inches, a length such as 89mm, or a venue such as ieee."),
    _parsed("--figsize", "WIDTH,HEIGHT", _numbers, "The size in inches."),
)
