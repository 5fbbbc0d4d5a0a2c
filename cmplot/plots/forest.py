"""The metrics of several results, or their changes, as a forest plot."""

from collections.abc import Mapping, Sequence
from dataclasses import replace
from numbers import Integral
from typing import Any, Unpack

from matplotlib.axes import Axes

from cmplot.draw.plot import Plot
from cmplot.draw.spec import FigureSpec
from cmplot.plots.options import Look
from cmplot.plots.parts.changes import describe_items, make_changes_table
from cmplot.plots.parts.forest import compute_weakest, make_forest
from cmplot.plots.parts.metrics import list_headings, read_auto_ci
from cmplot.plots.parts.tables import CELL_OPTIONS
from cmplot.plots.request import Request, read_request
from cmplot.tables.changes import Changes
from cmplot.tables.frame import compute_table
from cmplot.tables.metrics import Method, Metrics
from cmplot.tables.results import Level, Results, flatten_results

_MAX_ROWS = 400  # about as many as the tallest figure holds
_REFUSED = dict.fromkeys(CELL_OPTIONS, "this figure has dots, not cells")


def plot_metrics(
    results: Any,
    metrics: Metrics = None,
    *,
    ci: Level = "auto",
    method: Method = None,
    baseline: Any = None,
    max_rows: int = 40,
    ax: Axes | None = None,
    **look: Unpack[Look],
) -> Plot:
    """Draw metrics as a forest plot: a row for each result, with its values, dots and whiskers.

    Parameters
    ----------
    results : dict, ConfusionMatrix or Comparison
        Anything that `metrics_table` takes. A dict has a row for each key, and a dict of dicts
        has groups of rows. A per-class metric is that of the positive class, or else each class
        has a row. A `Comparison` is drawn as its changes, against a line at zero.
    metrics : str, list of str, or dict, optional
        Names of metrics, or ``{heading: source}``. By default, those of `metrics_table`. Metrics
        of the same kind, such as all percentages, get axes with the same limits.
    ci : float, bool or None
        The level of the intervals. By default 0.95, where the results can give intervals.
    method : {"exact"}, optional
        Use Clopper-Pearson intervals, or for a comparison the exact McNemar test.
    baseline : ConfusionMatrix, optional
        Draw the change from this matrix to ``results``, which is then one matrix.
    max_rows : int
        With more rows than this, only the weakest are drawn, and a note says so. They are ranked
        by the first metric, or by F1 if ``metrics`` is not given.
    ax : Axes, optional
        Draw the first metric in this Axes, and the rest of the figure around it.
    **look
        The options in `Look`, except those for cells and colour scales. ``annot="fraction"``
        prints 0.929 for 92.9%. ``ylabel`` heads the names of the rows, and ``xlabel`` each axis.

    Returns
    -------
    Plot
        Its ``ax`` holds the dots of the first metric: x is the value, and y counts the lines from
        0 at the top. ``panels`` has the Axes of the other metrics, by name.

    Examples
    --------
    >>> from cmplot import plot_metrics
    >>> sites = {"North": [[90, 10], [4, 36]], "South": [[55, 5], [6, 14]]}
    >>> plot = plot_metrics(sites, ["sensitivity", "specificity"], width="ieee-full")
    >>> plot.save("sites.pdf")
    """
    _check_max_rows(max_rows)
    ci, is_default, n_rows = read_auto_ci(ci, method), metrics is None or metrics is True, None
    computed: Results | Changes
    if (
        baseline is None
        and isinstance(results, Mapping)
        and len(flatten_results(results)) > max_rows
    ):
        computed, n_rows = compute_weakest(results, metrics, ci, method, max_rows, is_default)
    else:
        computed = compute_table(results, metrics, ci, baseline, method)
    if isinstance(computed, Changes):
        pair = [computed.before, computed.after]
        request = _read_request(look, ax, computed.before.names, metrics)
        table = make_changes_table(request, computed, max_rows, "alone")
        summary = describe_items(request, pair, computed.comparison)
    else:
        names = [str(part) for key in computed.matrices for part in key]
        names += [name for cm in computed.matrices.values() for name in cm.names]
        request = _read_request(look, ax, list(dict.fromkeys(names)), metrics)
        table, summary = make_forest(request, computed, max_rows, is_default, n_rows)
    labels = request.look.get("xlabel"), request.look.get("ylabel")
    return request.draw(
        FigureSpec(
            tables=(replace(table, striped=True).relabel(*labels),),
            title=request.get_text("title", ""),
            explicit_title="title" in look,
            summary=tuple(filter(None, summary)),
        )
    )


def _check_max_rows(max_rows: object) -> None:
    if not isinstance(max_rows, Integral) or isinstance(max_rows, bool):
        raise TypeError(f"max_rows={max_rows!r} is not a whole number. Try max_rows=50.")
    if not 1 <= int(max_rows) <= _MAX_ROWS:
        raise ValueError(
            f"max_rows={max_rows} is not from 1 to {_MAX_ROWS}, which is all that a figure holds."
            " For every row, use metrics_table."
        )


def _read_request(look: Look, ax: Axes | None, names: Sequence[str], metrics: Metrics) -> Request:
    request = read_request(look, ax, names, list_headings(metrics), _REFUSED)
    if request.annot not in ("auto", "percent", "fraction"):
        raise ValueError(
            'A forest plot prints its metrics as annot="percent" or "fraction". Use one of these.'
        )
    return request
