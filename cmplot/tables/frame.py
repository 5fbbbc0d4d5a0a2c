"""`metrics_table`, and the rows and columns of numbers that it shares with CSV and JSON."""

import math
from collections.abc import Iterable, Mapping
from typing import TYPE_CHECKING, Any, NamedTuple

from cmplot.core.comparison import Comparison
from cmplot.core.labels import Label
from cmplot.formatting.words import Words
from cmplot.tables.changes import Changes, compute_changes
from cmplot.tables.metrics import Method, Metrics, MetricSpec
from cmplot.tables.printed import format_notes
from cmplot.tables.results import Level, Results, Row, avoid_classes, compute_results

if TYPE_CHECKING:
    import pandas as pd

_TITLES = {"macro": "macro average", "weighted": "weighted average", "overall": "overall"}


class NumberTable(NamedTuple):
    """A table of unrounded numbers. Each of `titles` has a label for each of `levels`."""

    levels: list[str | None]
    titles: list[tuple[Label, ...]]
    columns: dict[str, list[float]]


def metrics_table(
    cm: Any,
    metrics: Metrics = None,
    ci: float | bool | None = None,
    *,
    baseline: Any = None,
    method: Method = None,
) -> "pd.DataFrame":
    """Tabulate the metrics of one result, of several, or of the change between two.

    Parameters
    ----------
    cm : ConfusionMatrix, array-like, dict or Comparison
        One matrix; a dict of them, such as models, groups or the labels of a multilabel result; a
        dict of such dicts; or the result of `compare`.
    metrics : str, list of str or dict, optional
        Metrics by name, or ``{heading: source}``. A source is a metric's name, a number,
        ``{class: value}``, ``{key: value}``, or a function of the matrix that returns a number or
        one for each class. By default, the usual metrics for this kind of input.
    ci : float or bool, optional
        The confidence level. True is 0.95. By default only a Comparison has intervals.
    baseline : ConfusionMatrix or array-like, optional
        An earlier result. The table then shows the change from it to `cm`.
    method : {"exact"}, optional
        Use Clopper-Pearson intervals and the exact McNemar test, for the metrics that have them.
        It implies ``ci=True``.

    Returns
    -------
    pandas.DataFrame
        For one matrix, a row for each class, then the averages, then "overall". For a dict, a row
        for each key, with the per-class metrics of the positive class; if there is none, a row
        for each class under its key. Intervals are in ``<metric>_low`` and ``<metric>_high``.

        For a change, a row for each metric, and the columns ``before``, ``after`` and ``change``.
        A Comparison adds ``low``, ``high`` and ``p``. Classes are ranked worst first.

        NaN means undefined or not applicable. ``attrs["notes"]`` lists what a reader should be
        told, such as the number of subjects. With intervals, ``attrs["methods"]`` names their
        methods and ``attrs["withheld"]`` says why any is missing.

    See Also
    --------
    latex_table, plot_metrics

    Examples
    --------
    >>> from cmplot import ConfusionMatrix, metrics_table
    >>> old = ConfusionMatrix([[25, 15], [10, 50]], ["healthy", "ill"], positive="ill")
    >>> metrics_table(old, ["recall", "precision", "accuracy"]).round(2)
                      recall  precision  accuracy
    healthy             0.62       0.71       NaN
    ill                 0.83       0.77       NaN
    macro average       0.73       0.74       NaN
    weighted average    0.75       0.75       NaN
    overall              NaN        NaN      0.75
    >>> new = ConfusionMatrix([[32, 8], [12, 48]], ["healthy", "ill"], positive="ill")
    >>> metrics_table({"old": old, "new": new}, "sensitivity", ci=True).round(2)
         sensitivity  sensitivity_low  sensitivity_high
    old         0.83             0.72              0.91
    new         0.80             0.68              0.88
    >>> metrics_table(new, ["accuracy", "sensitivity"], baseline=old).round(2)
                 before  after  change
    accuracy       0.75    0.8    0.05
    sensitivity    0.83    0.8   -0.03
    """
    import pandas as pd  # slow to import, and the command does not need it

    table = compute_table(cm, metrics, ci, baseline, method)
    levels, titles, columns = list_numbers(table)
    if len(levels) > 1:
        index: pd.Index = pd.MultiIndex.from_tuples(titles, names=levels)
    else:
        labels = [title for (title,) in titles]
        index = pd.Index(labels, dtype=object, tupleize_cols=False)
    frame = pd.DataFrame(columns, index)
    if table.level is not None:
        frame.attrs = describe_intervals(table)
    frame.attrs["notes"] = format_notes(table, Words({}, "."))
    return frame


def compute_table(
    cm: Any, metrics: object, ci: Level, baseline: Any, method: object
) -> Results | Changes:
    """Compute the table that the arguments of `metrics_table` ask for."""
    if baseline is None:
        compute = compute_changes if isinstance(cm, Comparison) else compute_results
        return compute(cm, metrics, ci, method)
    if any(isinstance(each, Mapping | Comparison) for each in (cm, baseline)):
        raise TypeError(
            "baseline= compares one matrix with one other. Pass a Comparison without baseline=. "
            "For a dict, make a table for each key, or put the baseline in the dict."
        )
    return compute_changes((baseline, cm), metrics, ci, method)


def list_numbers(table: Results | Changes) -> NumberTable:
    """Return the index and columns of the DataFrame, without importing pandas."""
    return _list_changes(table) if isinstance(table, Changes) else _list_results(table)


def flatten_row(row: Row, metrics: Iterable[MetricSpec], level: float | None) -> dict[str, float]:
    """Return those of `metrics` that apply to a row, under the names of their columns."""
    cells: dict[str, float] = {}
    for spec in metrics:
        cells.update(zip(_name_columns(spec, level), row.estimates.get(spec.key, ()), strict=False))
    return cells


def list_change_columns(changes: Changes) -> list[str]:
    """Return the fields of a `Change` that the table has."""
    return ["before", "after", "change", *(["low", "high", "p"] if changes.level else [])]


def describe_intervals(table: Results | Changes) -> dict[Any, Any]:
    """Return the confidence level, the metrics of each method, and why any has no interval."""
    notes = table.notes
    return {
        "level": table.level,
        "methods": {name: [spec.key for spec in specs] for name, specs in notes.methods.items()},
        "withheld": {spec.key: message for spec, message in notes.withheld.items()},
    }


def _name_columns(metric: MetricSpec, level: float | None) -> list[str]:
    """Return the names of a metric's column and, if it has an interval, those of its ends."""
    key = metric.key
    return [key, f"{key}_low", f"{key}_high"] if level and metric.has_interval else [key]


def _list_results(results: Results) -> NumberTable:
    def make_title(row: Row) -> tuple[Label, ...]:
        if row.kind == "result":
            return row.key
        is_class = row.kind == "class"
        return (*row.key, row.label if is_class else avoid_classes(_TITLES[row.kind], row.cm))

    columns: dict[str, list[float]] = {}
    for spec in results.metrics:
        estimates = [row.estimates.get(spec.key) for row in results.rows]
        for at, name in enumerate(_name_columns(spec, results.level)):
            if name in columns:
                raise ValueError(f"Two columns would be named {name!r}. Choose another heading.")
            columns[name] = [math.nan if each is None else each[at] for each in estimates]
    index = list(map(make_title, results.rows))
    return NumberTable([None] * len(index[0]), index, columns)


def _list_changes(changes: Changes) -> NumberTable:
    rows = changes.rows
    columns = {name: [getattr(row, name) for row in rows] for name in list_change_columns(changes)}
    if not changes.lists_classes:
        return NumberTable(["metric"], [(row.metric.key,) for row in rows], columns)
    index = [(row.metric.key, "overall" if row.position is None else row.label) for row in rows]
    return NumberTable(["metric", "class"], index, columns)
