"""The options that the commands share. Each has the name of the library's own argument."""

from collections.abc import Callable
from typing import Any

import click

from cmplot.cli import parsing
from cmplot.cli.parsing import make_type, or_bool, parse_path, split_list

Flag = Callable[[Any], Any]  # a decorator that adds options to a command

_OPTIONAL_VALUE: dict[str, Any] = {"is_flag": False, "flag_value": "true"}


def combine(*flags: Flag) -> Flag:
    """Return one decorator that adds the options in this order."""

    def decorate(command: Any) -> Any:
        for flag in reversed(flags):
            command = flag(command)
        return command

    return decorate


def _text(name: str, metavar: str, help: str, **more: Any) -> Flag:
    return click.option(name, metavar=metavar, help=help, **more)


def _parsed(name: str, metavar: str, parse: Callable[[str], Any], help: str, **more: Any) -> Flag:
    return _text(name, metavar, help, type=make_type(parse, metavar), **more)


def _number(name: str, help: str, **more: Any) -> Flag:
    return _text(name, "NUMBER", help, type=float, **more)


def _file(name: str, help: str) -> Flag:
    return _text(name, "FILE", help, type=parse_path)


def _choice(name: str, choices: str, help: str, **more: Any) -> Flag:
    choice = click.Choice(choices.split("|"), case_sensitive=False)
    return click.option(name, type=choice, help=help, **more)


def _switch(name: str, help: str) -> Flag:
    """Declare a boolean that is None unless given, so that the library's default applies."""
    return click.option(name, is_flag=True, default=None, help=help)


# Which results to read
one_model = combine(
    click.argument("files", metavar="FILE", type=parse_path, callback=lambda _, __, path: (path,)),
    _parsed(
        "--predicted",
        "COLUMN",
        lambda text: (parsing.parse_predicted(text),),
        "The column of predicted labels or scores; or A,B,C for a probability column per class.",
    ),
)
several_models = combine(
    click.argument("files", type=parse_path, nargs=-1, required=True),
    _parsed(
        "--predicted",
        "COLUMN",
        parsing.parse_predicted,
        "One model's column, or A,B,C for its probability columns. Repeat it for each model.",
        multiple=True,
    ),
    _text("--name", "TEXT", "A model's title. Repeat it for each, in order.", multiple=True),
)
by = _text("--by", "COLUMN", "A column of groups, such as sites: one result for each.")
difference = _switch("--difference", "Show the second model minus the first.")

# How to read them
reading = combine(
    _text("--actual", "COLUMN", "The column of actual labels."),
    _text("--subject", "COLUMN", "A column of ids, such as patients: the independent units."),
    _text("--weight", "COLUMN", "A column of sample weights."),
    _text("--count", "COLUMN", "The column that says how many items each row stands for."),
    _switch("--no-count", "Each row is one item."),
    _parsed(
        "--classes",
        "FILE|A,B",
        parsing.parse_classes,
        "The class names: a file with one per line, or a list.",
    ),
    _parsed("--ignore", "A,B", split_list, "Leave out the items with these actual labels."),
    _number("--threshold", "Read scores, positive above this value."),
    _text("--positive", "CLASS", "The positive class."),
    _text("--background", "CLASS", "The class that means nothing, which no average covers."),
    _switch("--no-background", "Treat a class named background like any other."),
    _text("--abstain", "NAME", "The column for predictions that are not a valid answer."),
    _switch("--no-header", "The columns have no names. Call them 1, 2, ..."),
    _choice("--rows", "actual|predicted", "What the rows of a saved matrix are."),
    _choice("--values", "auto|counts|true|pred|all", "What a saved matrix holds: counts or rates."),
    _number("--blank", "The value of a saved matrix's empty cells."),
    _text("--sheet", "NAME", "The sheet of a workbook."),
    _text("--encoding", "NAME", "The file's encoding, if it is not UTF-8."),
    _parsed("--delimiter", "CHARACTER", lambda t: t.replace("\\t", "\t"), "The cell separator."),
    _choice("--decimal", ".|,", "The file's decimal mark."),
    click.option("-q", "--quiet", is_flag=True, help="Do not say how the file was read."),
)
arranging = combine(
    _switch("--match", "Name each predicted cluster after its best class."),
    _file("--merge", "Pool the classes into these groups."),
    _parsed(
        "--reweight",
        "NUMBER|A=X,B=Y|FILE",
        parsing.parse_shares,
        "Reweight to this prevalence, or to these class shares.",
    ),
    _choice("--reweight-by", "true|pred", "Whether the shares are of actual or predicted classes."),
    _text("--focus", "N|A,B", "Keep the N most confused (or changed) classes, or those listed."),
    _text("--reorder", "HOW", "Order by 'cluster', by a per-class metric, or as listed."),
)

# What to compute
statistics = combine(
    _parsed(
        "--metrics",
        "true|A,B",
        or_bool(split_list),
        "Metrics by name, such as recall,precision; true gives the usual ones.",
        **_OPTIONAL_VALUE,
    ),
    _parsed(
        "--ci",
        "true|false|LEVEL",
        or_bool(float),
        "Confidence intervals, at 0.95 or at this level.",
        **_OPTIONAL_VALUE,
    ),
    _choice("--method", "exact", "Use Clopper-Pearson intervals and the exact McNemar test."),
)
normalize = _choice(
    "--normalize",
    "true|pred|all|false",
    "Show shares of the actual class, the predicted class or all items; false for counts.",
    callback=lambda _, __, text: text and or_bool(str)(text),
    **_OPTIONAL_VALUE,
)
groups = _file("--groups", "Draw these groups of classes as blocks.")

# How to show it
figure_file = combine(
    click.option(
        "-o",
        "--output",
        type=parse_path,
        required=True,
        metavar="FILE",
        help="A .png, .svg or .pdf.",
    ),
    _number("--dpi", "The resolution of a PNG.", default=300, show_default=True),
)
language = combine(
    _file("--words", "A JSON object of phrases and their replacements."),
    _choice("--output-decimal", ".|,", "The decimal mark to print."),
)
look = combine(
    _parsed(
        "--annot",
        "auto|count|fraction|percent|both|true|false|FILE",
        or_bool(parsing.parse_annot),
        "The numbers to print, or a CSV or JSON table of your own text for the cells.",
    ),
    click.option("--decimals", type=int, help="The decimals of those numbers."),
    _switch("--math", "Typeset $...$ in names as mathematics."),
    language,
    _number("--fontsize", "The size of the text, in points."),
    _parsed("--cmap", "NAME[,NAME]", parsing.parse_cmap, "A palette, or two for correct,errors."),
    _switch("--notes/--no-notes", "Print the footnotes."),
    _text("--title", "TEXT", "The title; '' for none."),
    _text("--width", "WIDTH", "Inches, a length such as 89mm, or a venue such as ieee."),
    _parsed("--figsize", "WIDTH,HEIGHT", parsing.parse_numbers, "The size in inches."),
)
matrix_look = combine(
    _switch("--zeros/--no-zeros", "Print 0 in empty cells."),
    _switch("--transpose", "Put the predicted classes in rows."),
    _parsed("--aspect", "equal|auto|NUMBER", parsing.parse_aspect, "A cell's height / width."),
    _switch("--split/--no-split", "Give errors a hue of their own."),
    _choice("--scale", "linear|sqrt|log", "The colour scale."),
    _parsed("--vmax", "NUMBER[,NUMBER]", parsing.parse_numbers, "The top of the colour scale."),
    _switch("--colorbar/--no-colorbar", "Draw the colour bar."),
    _switch("--highlights/--no-highlights", "Ring the worst cells of a large matrix."),
    _number("--text-threshold", "Use white text above this share of the scale."),
    _text("--xlabel", "TEXT", "The label of the columns."),
    _text("--ylabel", "TEXT", "The label of the rows."),
)
