"""The tables on figures: confusions, metrics with intervals, and metrics by class."""

from collections.abc import Sequence
from functools import partial

import numpy as np

from cmplot.core import digits
from cmplot.core.confusions import Confusion
from cmplot.core.matrix import ConfusionMatrix
from cmplot.core.metrics.catalog import Metric
from cmplot.draw.look import Look, text_of
from cmplot.draw.palette import hues, shade
from cmplot.draw.table import Column, Graph, Table
from cmplot.draw.theme import Theme
from cmplot.plots._metrics import estimate, range_text, spelling
from cmplot.plots._shown import SHARES
from cmplot.plots._wordings import Kind, count_spellings, share_spellings


def confusion_columns(
    cm: ConfusionMatrix, confusions: Sequence[Confusion], look: Look, numbered: bool
) -> list[Column]:
    """Actual, an arrow, predicted, and how often."""
    rows = [cm.index(each.actual) for each in confusions]
    predicted = [cm.names[cm.index(each.predicted)] for each in confusions]
    places = Column("", [str(place + 1) for place in range(len(rows))], quiet=True)
    return [
        *([places] if numbered else []),
        Column(
            text_of(look, "ylabel", "Actual"), [cm.names[row] for row in rows], names=True, gap=0.8
        ),
        Column("", ["→"] * len(rows), "center", quiet=True, gap=0.5),
        Column(text_of(look, "xlabel", "Predicted"), predicted, "left", names=True, gap=0.5),
        amounts(cm, confusions, look),
    ]


def amounts(cm: ConfusionMatrix, confusions: Sequence[Confusion], look: Look) -> Column:
    """Such as "78 of 1,000", or the rate in a table of rates."""
    if cm.values != "counts":
        kind: Kind = "fraction" if look.get("annot") == "fraction" else "percent"
        form = share_spellings(kind, [cm], cm.values, look)[0].form
        return Column(SHARES[cm.values], [form(each.count) for each in confusions])
    form = count_spellings([cm], look.get("decimals"))[0].form
    totals = (cm.actual_totals[cm.index(each.actual)] for each in confusions)
    texts = [
        f"{form(c.count)} of {form(total)}" for c, total in zip(confusions, totals, strict=True)
    ]
    return Column("Weight" if cm.weighted else "Items", texts)


def confusion_bars(confusions: Sequence[Confusion], look: Look, theme: Theme) -> Graph:
    counts = np.array([each.count for each in confusions], dtype=float)
    colour = shade(hues(look, theme)[1], 0.5)
    return Graph(counts, colour, top=float(counts.max(initial=0)) or 1.0)


def coverage_note(cm: ConfusionMatrix, confusions: Sequence[Confusion], shown: int) -> list[str]:
    """How much of all the errors the first ``shown`` confusions make up."""
    if not confusions:
        return ["There are no errors" if cm.rest is None else "No errors among these classes"]
    if cm.values != "counts":
        return []
    errors = float(cm.whole.fn.sum())
    part = digits.share(sum(each.count for each in confusions[:shown]) / errors)
    subject = "This one holds" if shown == 1 else f"These {shown} hold"
    if cm.weighted:
        return [f"{subject} {part} of the weight of all errors"]
    return [f"{subject} {part} of {digits.number(errors)} error{'s' * (errors != 1)}"]


def estimates_table(
    cm: ConfusionMatrix,
    metrics: Sequence[Metric],
    level: float | None,
    look: Look,
    theme: Theme,
    *,
    panel: str,
    at: int = 0,
    note: str = "",
    drawn: bool = True,
) -> Table:
    """A row a metric: its value, interval and fraction. Per-class ones are of class ``at``."""
    decimals = look.get("decimals")
    rows = [estimate(cm, metric, level, at) for metric in metrics]
    values = [spelling(m, cm, decimals)(row[0]) for m, row in zip(metrics, rows, strict=True)]
    ranges = [range_text(m, cm, *row[1:], decimals) for m, row in zip(metrics, rows, strict=True)]
    fractions = [_fraction(cm, metric, at) for metric in metrics]
    columns = [
        Column("", [metric.label for metric in metrics], "left"),
        Column("", values),
        *(Column("", texts, quiet=True) for texts in (ranges, fractions) if any(texts)),
    ]
    # Only shares belong on the scale from 0 to 100%.
    is_share = [[metric.unit == "share"] for metric in metrics]
    value, low, high = np.where(is_share, rows, np.nan).T
    graph = Graph(value, shade(hues(look, theme)[0], 0.75), interval=(low, high))
    notes = partial(_always, [note])
    if not drawn or not np.any(is_share):
        return Table(columns, theme, panel=panel, note=notes)
    return Table(columns, theme, graph, panel=panel, note=notes, pitch=1.8)


def _always(notes: list[str], rows: int) -> list[str]:
    return [note for note in notes if note]


def _fraction(cm: ConfusionMatrix, metric: Metric, at: int) -> str:
    parts = cm.fraction(metric.name) if cm.values == "counts" and metric.unit == "share" else None
    if metric.name == "f1" and cm.values == "counts":
        parts = 2 * cm.tp, cm.actual_totals + cm.predicted_totals
    if parts is None:
        return ""
    form = count_spellings([cm], None)[0].form
    return "/".join(form(np.ravel(part)[at if metric.per_class else 0]) for part in parts)


def class_table(
    cm: ConfusionMatrix,
    classes: Sequence[int],
    metrics: Sequence[Metric],
    level: float | None,
    look: Look,
    theme: Theme,
) -> Table:
    """A row for each of ``classes``, and a bar for the last share among ``metrics``."""
    decimals, graph = look.get("decimals"), None
    columns = [Column("Class", [cm.names[index] for index in classes], "left", names=True)]
    for metric in metrics:
        values = np.asarray(cm.metric(metric.name), dtype=float)[classes]
        texts = list(map(spelling(metric, cm, decimals), values.tolist()))
        columns.append(Column(metric.label, texts, gap=1.8))
        bounds = None
        if level and metric.interval:
            low, high = (np.asarray(bound)[classes] for bound in cm.interval(metric.name, level))
            ranges = [
                range_text(metric, cm, *pair, decimals) for pair in zip(low, high, strict=True)
            ]
            columns.append(Column("", ranges, quiet=True, gap=0.7, optional=True))
            bounds = low, high
        if metric.unit == "share":
            nothing = np.full_like(values, np.nan)
            colour = shade(hues(look, theme)[0], 0.75)
            graph = Graph(values, colour, interval=bounds or (nothing, nothing), head=metric.label)
    return Table(columns, theme, graph, panel="classes")
