"""The commands. Each imports what it needs when it runs, so that --help answers at once."""

import os
import sys
from collections.abc import Callable, Sequence
from pathlib import Path
from typing import Any

import click

import cmplot
from cmplot.cli import flags
from cmplot.cli.console import plain_messages

_FORMATS = {"text": ".txt", "csv": ".csv", "json": ".json", "markdown": ".md", "latex": ".tex"}
_NOT_FOR_FOLDS = ("difference", "ncols", "metrics", "ci")
_file = click.argument("file", type=flags.PATH)


@click.group(context_settings={"help_option_names": ["-h", "--help"], "max_content_width": 100})
@click.version_option(package_name="cmplot-matrix", prog_name="cmplot")
def main() -> None:
    """Confusion-matrix figures and metrics from a file.

    The file holds predictions (a column of actual labels and one of predicted) or a ready
    matrix, as CSV, TSV, text, a workbook, Parquet, JSON or .npy.

    \b
        cmplot plot predictions.csv -o matrix.pdf --normalize true --metrics true
        cmplot metrics predictions.csv --ci true
    """


@main.command()
@flags.apply(_file, flags.figure, flags.normalize, flags.metrics, flags.ci, flags.groups)
@flags.apply(flags.arranging, flags.look, flags.predicted, flags.by, flags.reading)
@plain_messages()
def plot(file: Path, output: Path, dpi: float, **given: Any) -> None:
    """Draw the confusion matrix of FILE, or with --by a grid of them."""
    from cmplot.cli.inputs import Inputs

    if given["by"] is None:
        _save(cmplot.plot_confusion_matrix, [_read_one(file, given, output)], given, output, dpi)
        return
    _check_unused(given, "--by", "groups")
    inputs = Inputs(given, [file], _check_figure_path(output))
    groups = inputs.read(file)
    grid = dict(zip(groups, inputs.arrange(groups.values()), strict=True))
    _save(cmplot.plot_grid, [grid], given, output, dpi)


@main.command()
@flags.apply(_file, flags.figure, flags.normalize, flags.ci, flags.groups)
@flags.apply(flags.arranging, flags.look, flags.predicted, flags.reading)
@plain_messages()
def report(file: Path, output: Path, dpi: float, **given: Any) -> None:
    """Draw a one-page report on FILE: the matrix, metrics and top confusions."""
    asked = given["positive"] is not None
    cm = _read_one(file, given, output)
    given["positive"] = cm.whole.positive if asked else None
    _save(cmplot.plot_report, [cm], given, output, dpi)


@main.command()
@click.argument("files", type=flags.PATH, nargs=-1, required=True)
@flags.figure
@click.option(
    "--predicted", "columns", metavar="COLUMN", multiple=True, help="One model's column; repeat it."
)
@click.option(
    "--name", "names", metavar="TEXT", multiple=True, help="Each model's title, in order."
)
@click.option("--difference", is_flag=True, help="Draw the second minus the first.")
@click.option("--folds", is_flag=True, help="Draw each cell's mean and standard deviation.")
@click.option("--ncols", type=int, help="How many matrices go side by side.")
@flags.apply(flags.normalize, flags.metrics, flags.ci, flags.arranging, flags.look)
@flags.apply(flags.by, flags.reading)
@plain_messages()
def compare(
    files: Sequence[Path],
    output: Path,
    dpi: float,
    columns: Sequence[str],
    names: Sequence[str],
    difference: bool,
    folds: bool,
    **given: Any,
) -> None:
    """Draw several matrices: from several FILES, several --predicted columns, or --by groups.

    With --difference, two columns of one file are paired item by item and tested, unless their
    classes are merged, focused or reordered.
    """
    from cmplot.cli.inputs import Inputs

    if folds:
        _check_unused(given | {"difference": difference or None}, "--folds", *_NOT_FOR_FOLDS)
    if difference:
        _check_unused(given, "--difference", "ncols")
    is_grouped = given["by"] is not None
    models = [(file, {"predicted": column}) for file in files for column in columns]
    models = models or [(file, {}) for file in files]
    if is_grouped and len(models) > 1:
        raise ValueError("--by compares the groups of one model. Give one file and one column.")
    inputs = Inputs(given, files, _check_figure_path(output))
    groups = inputs.read(files[0], **models[0][1]) if is_grouped else {}
    titles = list(names or groups or _make_titles(files, columns))
    _check_titles(titles, len(groups or models), difference)
    if difference and len(files) == 1 and not (is_grouped or inputs.rearranges):
        data = [inputs.read(files[0], predicted=columns[0], after=columns[1])]
    else:
        data = inputs.arrange(groups.values() or [inputs.read(f, **column) for f, column in models])
    if difference:
        if given["title"] is None:
            given["title"] = f"{titles[1]} − {titles[0]}"
        _save(cmplot.plot_difference, data, given, output, dpi)
    elif folds:
        _save(cmplot.plot_folds, [data], given, output, dpi)
    else:
        _save(cmplot.plot_grid, [dict(zip(titles, data, strict=True))], given, output, dpi)


@main.command()
@_file
@click.option("-o", "--output", type=flags.PATH, metavar="FILE", help="Write here, not to stdout.")
@click.option(
    "--format",
    "form",
    type=click.Choice(list(_FORMATS), case_sensitive=False),
    help="By default, as the output's ending says, or text.",
)
@click.option(
    "--decimals",
    type=click.IntRange(0, 12),
    default=3,
    show_default=True,
    help="Of text, Markdown and LaTeX. CSV and JSON are never rounded.",
)
@flags.apply(flags.metrics, flags.ci, flags.language, flags.arranging)
@flags.apply(flags.predicted, flags.by, flags.reading)
@plain_messages()
def metrics(file: Path, output: Path | None, form: str | None, decimals: int, **given: Any) -> None:
    """Print the metrics of FILE: per class, averaged and overall."""
    from cmplot.cli.inputs import Inputs
    from cmplot.cli.output import format_output
    from cmplot.tables.printed import TableFormat
    from cmplot.tables.results import compute_results
    from cmplot.utils.files import write_whole

    ending = output.suffix.lower() if output else ""
    form = form or {"": "text", **{end: name for name, end in _FORMATS.items()}}.get(ending)
    if form is None:
        raise ValueError(
            f"A table cannot be written as {ending}. End the name in one of "
            f"{', '.join(_FORMATS.values())}, or pass --format."
        )
    inputs = Inputs(given, [file], output)
    found = inputs.read(file)
    matrices = found if isinstance(found, dict) else {None: found}
    groups = {
        group: compute_results(cm, given["metrics"], given["ci"])
        for group, cm in zip(matrices, inputs.arrange(matrices.values()), strict=True)
    }
    style = TableFormat(decimals, given["decimal"] or ".", given["words"] or {})
    text = format_output(groups, [], form, style)
    if output:
        write_whole(output, text.encode())
    else:
        # Windows gives a pipe a code page that has no κ, so all but a terminal get UTF-8.
        click.echo(text if sys.stdout.isatty() else text.encode(), nl=False)


def _read_one(file: Path, given: dict[str, Any], output: Path) -> "cmplot.ConfusionMatrix":
    """Read the matrix for a figure, and leave in `given` the figure's own arguments."""
    from cmplot.cli.inputs import Inputs

    inputs = Inputs(given, [file], _check_figure_path(output))
    (cm,) = inputs.arrange([inputs.read(file)])
    given["groups"] = inputs.read_groups(cm)
    return cm


def _check_figure_path(output: Path) -> Path:
    if not output.suffix:
        raise ValueError(f"{output} does not say which format to write. Add .png, .svg or .pdf.")
    return output


def _check_unused(given: dict[str, Any], option: str, *names: str) -> None:
    if extra := [name for name in names if given[name] is not None]:
        raise ValueError(f"--{extra[0]} does not apply to {option}. Leave it out.")


def _check_titles(titles: list[Any], count: int, is_difference: bool) -> None:
    """Refuse too few or too many matrices to compare, or titles that do not tell them apart."""
    if count < 2 or (is_difference and count > 2):
        raise ValueError(
            f"{'--difference takes two' if is_difference else 'compare takes two or more'} models "
            f"or groups, not {count}. Give a file for each, or a --predicted column for each."
        )
    if not count == len(titles) == len(set(titles)):
        raise ValueError(f"The {count} matrices need different titles. Give a --name for each.")


def _make_titles(files: Sequence[Path], columns: Sequence[str]) -> list[str]:
    """Name each model by as little of its file's path and its column as tells it apart."""
    if len(files) == 1:
        return list(columns)
    spellings = [
        [file.stem for file in files],
        [file.absolute().parent.name for file in files],
        list(map(os.fspath, files)),
    ]
    names = next((each for each in spellings if len(set(each)) == len(files)), spellings[-1])
    return [f"{n}: {column}" for n in names for column in columns] if len(columns) > 1 else names


def _save(
    draw: Callable[..., "cmplot.Plot"],
    data: list[Any],
    given: dict[str, Any],
    path: Path,
    dpi: float,
) -> None:
    from matplotlib.figure import Figure

    # A bare figure spares the start of pyplot, and needs no display.
    stated = {name: value for name, value in given.items() if value is not None}
    draw(*data, **stated, figure=Figure()).save(path, dpi)
