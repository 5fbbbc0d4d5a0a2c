"""The commands. Each imports what it needs when it runs, so that --help answers at once."""

from collections.abc import Callable, Mapping
from pathlib import Path
from typing import TYPE_CHECKING, Any

import click

import cmplot
from cmplot.cli import flags
from cmplot.cli.console import inform, plain_messages, write_stdout
from cmplot.cli.parsing import StrictCommand, parse_path

if TYPE_CHECKING:
    from cmplot.cli.inputs import Difference, Inputs

_FORMATS = {"text": ".txt", "csv": ".csv", "json": ".json", "markdown": ".md", "latex": ".tex"}


@click.group(context_settings={"help_option_names": ["-h", "--help"], "max_content_width": 100})
@click.version_option(cmplot.__version__, prog_name="cmplot")
def main() -> None:
    """Confusion-matrix figures and metrics from a file.

    The file holds predictions (a column of actual labels and one of predicted labels) or a
    matrix, as CSV, TSV, text, a workbook, Parquet, JSON or .npy.

    \b
        cmplot plot predictions.csv -o matrix.pdf --metrics true
        cmplot metrics predictions.csv --ci true
        cmplot metrics old.csv new.csv --difference
    """


main.command_class = StrictCommand


@main.command()
@flags.combine(flags.one_model, flags.by, flags.figure_file, flags.normalize, flags.statistics)
@flags.combine(flags.groups, flags.arranging, flags.look, flags.matrix_look, flags.reading)
@plain_messages()
def plot(output: Path, dpi: float, **given: Any) -> None:
    """Draw the confusion matrix of FILE, or with --by a grid of them."""
    if given["by"] is not None:
        _reject_options(given, "--by", "groups")
    inputs, options = _prepare_figure(given, output)
    if given["by"] is None:
        _draw(cmplot.plot_confusion_matrix, [_read_one(inputs, options)], options, output, dpi)
    else:
        _draw(cmplot.plot_grid, [_read_titled(inputs)], options, output, dpi)


@main.command()
@flags.combine(flags.one_model, flags.figure_file, flags.normalize, flags.statistics)
@flags.combine(flags.groups, flags.arranging, flags.look, flags.matrix_look, flags.reading)
@plain_messages()
def report(output: Path, dpi: float, **given: Any) -> None:
    """Draw a one-page report on FILE: the matrix, metrics and top confusions."""
    inputs, options = _prepare_figure(given, output)
    cm = _read_one(inputs, options)
    if given["positive"] is not None:
        options["positive"] = cm.whole.positive
    _draw(cmplot.plot_report, [cm], options, output, dpi)


@main.command("compare")
@flags.combine(flags.several_models, flags.by, flags.figure_file, flags.difference)
@click.option("--folds", is_flag=True, help="Draw each cell's mean and standard deviation.")
@click.option("--ncols", type=int, help="How many matrices go side by side.")
@flags.combine(flags.normalize, flags.statistics, flags.arranging)
@flags.combine(flags.look, flags.matrix_look, flags.reading)
@plain_messages()
def compare_command(output: Path, dpi: float, folds: bool, **given: Any) -> None:
    """Draw several matrices: from several FILES, several --predicted columns, or --by groups.

    With --difference, two columns of one file are paired item by item and tested, unless their
    classes are merged, reweighted, focused or reordered.
    """
    if folds:
        _reject_options(given, "--folds", "difference", "ncols", "ci", "method")
    if is_difference := given.pop("difference"):
        _reject_options(given, "--difference", "ncols")
    inputs, options = _prepare_figure(given, output)
    if is_difference:
        titles, models = _read_difference(inputs, options)
        options.setdefault("title", f"{titles[1]} − {titles[0]}")
        _draw(cmplot.plot_difference, models, options, output, dpi)
        return
    if len(inputs.key_names) > 1:
        raise ValueError(
            "compare --by draws the groups of one model. Give one file and one column, or use "
            "cmplot forest or cmplot metrics."
        )
    matrices = _read_titled(inputs) if inputs.key_names else {}
    if len(matrices) < 2:
        raise ValueError(
            "compare takes two or more models or groups, not 1. Give a file for each, or a "
            "--predicted column for each."
        )
    _draw(cmplot.plot_folds if folds else cmplot.plot_grid, [matrices], options, output, dpi)


@main.command()
@flags.combine(flags.several_models, flags.by, flags.figure_file, flags.difference)
@click.option("--max-rows", type=int, help="With more rows than this, show the weakest.")
@flags.combine(flags.statistics, flags.arranging, flags.look, flags.reading)
@plain_messages()
def forest(output: Path, dpi: float, **given: Any) -> None:
    """Draw metrics as a forest plot: a row for each model or group, or for each class of one."""
    is_difference = given.pop("difference")
    inputs, options = _prepare_figure(given, output)
    if is_difference:
        models = _read_difference(inputs, options).models
        results = models[-1]
        if len(models) == 2:
            options["baseline"] = models[0]
    else:
        matrices = inputs.read_matrices()
        results = matrices.get((), matrices)
    _draw(cmplot.plot_metrics, [results], options, output, dpi)


@main.command()
@flags.combine(flags.several_models, flags.by, flags.difference)
@click.option("--one-table", is_flag=True, default=None, help="Put all --by groups in one table.")
@click.option("-o", "--output", type=parse_path, metavar="FILE", help="Write here, not to stdout.")
@click.option(
    "--format",
    "form",
    type=click.Choice(list(_FORMATS), case_sensitive=False),
    help="By default, the output's extension decides, or else it is text.",
)
@click.option(
    "--decimals",
    type=click.IntRange(0, 12),
    default=3,
    show_default=True,
    help="For text, Markdown and LaTeX. CSV and JSON are never rounded.",
)
@flags.combine(flags.statistics, flags.language, flags.arranging, flags.reading)
@plain_messages()
def metrics(output: Path | None, form: str | None, **given: Any) -> None:
    """Print the metrics of one model, of several side by side, or their --difference.

    Each of FILES, and each --predicted column, is a model.
    """
    from cmplot.cli.inputs import split_flags
    from cmplot.cli.output import format_output, list_table_notes
    from cmplot.cli.tabulating import tabulate_differences, tabulate_results
    from cmplot.tables.printed import TableFormat
    from cmplot.utils.files import write_whole

    form = form or _choose_format(output)
    if is_difference := given.pop("difference"):
        _reject_options(given, "--difference", "one_table", "reorder")
    inputs, options = split_flags(given, output)
    style = TableFormat(options["decimals"], options.get("decimal", "."), options.get("words"))
    statistics = options.get("metrics"), options.get("ci"), options.get("method")
    if is_difference:
        tables = tabulate_differences(inputs, *statistics)
    else:
        tables = tabulate_results(inputs, "one_table" in options, *statistics)
    text = format_output(tables, inputs.key_names, form, style)
    if output is None:
        write_stdout(text)
    else:
        write_whole(output, text.encode())
    if form == "csv" and not inputs.quiet:  # CSV has no place for notes
        for note in list_table_notes(tables, style):
            inform(note)


def _choose_format(output: Path | None) -> str:
    extension = output.suffix.lower() if output else ""
    for name, each in _FORMATS.items():
        if each == (extension or ".txt"):
            return name
    raise ValueError(
        f"A table cannot be written as {extension}. End the name in one of "
        f"{', '.join(_FORMATS.values())}, or pass --format. For a figure, use cmplot forest."
    )


def _reject_options(given: Mapping[str, Any], cause: str, *names: str) -> None:
    """Raise ValueError if any of these options is given, since `cause` makes it meaningless."""
    for name in names:
        if given[name] is not None:
            raise ValueError(f"--{name.replace('_', '-')} does not apply to {cause}. Leave it out.")


def _prepare_figure(given: Mapping[str, Any], output: Path) -> tuple["Inputs", dict[str, Any]]:
    from cmplot.cli.inputs import split_flags

    if not output.suffix:
        raise ValueError(f"{output} does not say which format to write. Add .png, .svg or .pdf.")
    return split_flags(given, output)


def _read_one(inputs: "Inputs", options: dict[str, Any]) -> "cmplot.ConfusionMatrix":
    """Read a single matrix, and replace the path in ``options["groups"]`` by its groups."""
    from cmplot.cli.option_files import read_groups

    cm = inputs.read_matrices()[()]
    if "groups" in options:
        options["groups"] = read_groups(options["groups"], cm.whole)
    return cm


def _read_titled(inputs: "Inputs") -> dict[Any, "cmplot.ConfusionMatrix"]:
    """Read the models, or the groups of one model, by their titles."""
    return {title: cm for (title,), cm in inputs.read_matrices().items()}


def _read_difference(inputs: "Inputs", options: Mapping[str, Any]) -> "Difference":
    """Read the two results for a figure of their difference."""
    if len(inputs.key_names) > 1:
        raise ValueError(
            "A figure shows one difference, of two models or of two groups. For the difference "
            "between two models in each group, use cmplot metrics."
        )
    paired = inputs.can_pair and not inputs.arrangement.selects_classes
    return inputs.read_differences(paired, options.get("ci"), options.get("method"))[None]


def _draw(
    function: Callable[..., "cmplot.Plot"],
    data: list[Any],
    options: Mapping[str, Any],
    path: Path,
    dpi: float,
) -> None:
    from matplotlib.figure import Figure

    # A bare Figure avoids importing pyplot, and needs no display.
    function(*data, **options, figure=Figure()).save(path, dpi)
