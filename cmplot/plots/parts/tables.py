"""The tables of metrics in figures: one row for each metric, or one for each class."""

from collections.abc import Sequence
from dataclasses import replace
from functools import partial

import numpy as np

from cmplot.core.matrix import ConfusionMatrix
from cmplot.draw.table_spec import Graph, Marks, Section, Table, TextColumn
from cmplot.draw.values import Floats
from cmplot.plots.parts.cells import list_count_formatters
from cmplot.plots.parts.colors import choose_shade
from cmplot.plots.parts.metric_format import (
    MetricFormat,
    Place,
    list_axes,
)
from cmplot.plots.parts.metrics import Confidence
from cmplot.plots.request import Request
from cmplot.tables.metrics import MetricSpec
from cmplot.tables.results import name_class

# A figure that is only a table cannot honour these.
CELL_OPTIONS = (
    *("split", "scale", "vmax", "colorbar", "text_threshold"),
    *("transpose", "zeros", "aspect", "highlights"),
)
DOT_SHADE = 0.8
_MIN_SPAN = 0.05  # of an axis of shares, so that a trivial difference does not fill it
NUMBER_GAP = 0.9  # ems between the columns of numbers that belong together


def make_dot_graph(formats: MetricFormat, estimates: Floats, scale: Floats | None = None) -> Graph:
    """Plot rows of (value, low, high) as dots and whiskers, on an axis that just spans them.

    Graphs that are to be compared pass all of their values as `scale`.
    """
    scale = estimates if scale is None else scale
    if formats.metric.unit == "share" and np.isfinite(scale).any():
        start = np.clip((np.nanmin(scale) + np.nanmax(scale) - _MIN_SPAN) / 2, 0, 1 - _MIN_SPAN)
        scale = np.append(scale, [start, start + _MIN_SPAN])
    # Ratios are read multiplicatively, and against 1, which is a test that tells nothing.
    is_ratio = formats.metric.unit == "ratio"
    axes = list_axes(scale, formats.tick(unit=False), formats.tick(), log=is_ratio)
    values, low, high = estimates.T
    return Graph(
        (Marks(values, choose_shade(formats.request, DOT_SHADE), (low, high)),),
        axes,
        formats.tick(),
        reference=1.0 if is_ratio else 0.0 if axes[0][0][0] < 0 else None,
        scale="log" if is_ratio else "linear",
        key=formats.metric.key,
    )


def choose_graphed(metrics: Sequence[MetricSpec]) -> list[bool]:
    """Choose which rows, one for each of `metrics`, can share an axis. Shares are preferred."""
    plottable = [metric for metric in metrics if metric.unit != "count"]
    first = min(plottable, key=lambda metric: metric.unit != "share", default=None)
    if first is None or first.unit == "number":  # the user's metrics may have any scale
        return [metric is first for metric in metrics]
    return [metric.unit == first.unit for metric in metrics]


def describe_interval(request: Request, level: float | None) -> str:
    """Return the header of a column of intervals."""
    return request.words("{level} interval", level=request.words.level(level)) if level else ""


def drop_empty(columns: Sequence[TextColumn | Graph]) -> tuple[TextColumn | Graph, ...]:
    """Return `columns` without those that have no text in any row."""
    return tuple(each for each in columns if isinstance(each, Graph) or any(each.cells))


def format_fraction(request: Request, cm: ConfusionMatrix, metric: MetricSpec, at: int) -> str:
    """Return the fraction behind a metric, such as "10/13", or "" if it is not a proportion."""
    if cm.values != "counts" or metric.name is None or metric.unit != "share":
        return ""
    if (parts := cm.fraction(metric.name)) is None:
        return ""
    numbers = [float(part[at] if metric.per_class else part) for part in parts]
    count = list_count_formatters(request, cm)[0]
    return "" if np.isnan(numbers).any() else "/".join(map(count, numbers))


def make_estimates_table(
    request: Request,
    key: str,
    cm: ConfusionMatrix,
    metrics: Sequence[MetricSpec],
    confidence: Confidence,
    at: int = 0,
    labels: Sequence[str] | None = None,
    *,
    headers: bool = False,
    graph: bool = True,
    place: Place = "summary",
) -> Table:
    """Make a table with a row for each metric: its value, its interval and its fraction.

    Per-class metrics are those of the class at position `at`. `labels` replace the metrics' names.
    """
    words = request.words
    formats = [MetricFormat(request, metric, [cm], place) for metric in metrics]
    rows = [metric.estimate(cm, *confidence, at) for metric in metrics]
    pairs = list(zip(formats, rows, strict=True))
    fractions = [format_fraction(request, cm, metric, at) for metric in metrics]
    number = partial(TextColumn, gap=NUMBER_GAP)
    columns = [
        TextColumn("", tuple(labels or (m.heading(words) for m in metrics)), "left", names=True),
        number(words("Value"), tuple(each.value()(row.value) for each, row in pairs)),
        number(
            describe_interval(request, confidence.level),
            tuple(each.interval(row.low, row.high) for each, row in pairs),
            muted=True,
            lost="the intervals",
        ),
        number(words("Items"), tuple(fractions), muted=True, optional=1),
    ]
    shown = drop_empty([each if headers else each._replace(header="") for each in columns])
    is_graphed = choose_graphed(metrics)
    estimates = np.where(np.array(is_graphed)[:, None], rows, np.nan)
    if graph and np.isfinite(estimates).any():
        shown += (make_dot_graph(formats[is_graphed.index(True)], estimates),)
    return Table(key, shown, beside=True)


def make_class_table(
    request: Request,
    cm: ConfusionMatrix,
    classes: Sequence[int],
    metrics: Sequence[MetricSpec],
    confidence: Confidence,
    graphed: MetricSpec,
) -> Table:
    """Make a table with a row for each of `classes`, and a graph of the metric `graphed`."""
    words, sections = request.words, []
    for metric in metrics:
        formats, heading = MetricFormat(request, metric, [cm]), metric.heading(words)
        rows = metric.estimates(cm, *confidence)[list(classes)]
        intervals = tuple(formats.interval(low, high) for _, low, high in rows.tolist())
        header = describe_interval(request, confidence.level)
        columns = [
            TextColumn(heading, tuple(map(formats.value(), rows[:, 0].tolist()))),
            TextColumn(header, intervals, muted=True, optional=1, gap=NUMBER_GAP),
        ]
        sections.append(Section("", drop_empty(columns) or (columns[0],)))
        if metric is graphed:
            graph = replace(make_dot_graph(formats, rows), header=heading)
    sections[-1] = Section("", (*sections[-1].columns, graph))
    names = tuple(name_class(cm, at, words) for at in classes)
    return Table(
        "classes", (TextColumn(words("Class"), names, "left", names=True),), tuple(sections)
    )
