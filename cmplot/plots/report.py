"""One page that says how a classifier did."""

from collections.abc import Mapping
from dataclasses import replace
from functools import partial
from typing import Any, Unpack

import numpy as np

from cmplot.core.coerce import as_matrix
from cmplot.core.matrix import ConfusionMatrix
from cmplot.core.metrics.catalog import Metric
from cmplot.draw.board import Board
from cmplot.draw.compose import compose
from cmplot.draw.frames import Beside, Sheet, Stack
from cmplot.draw.layout import Part
from cmplot.draw.look import Look, checked
from cmplot.draw.plot import Plot
from cmplot.draw.table import Table
from cmplot.draw.theme import Theme, read_theme
from cmplot.draw.words import Heading, Phrases
from cmplot.plots._content import counted_content, heading, with_marks
from cmplot.plots._metrics import default_level, interval_note, known, size_phrase
from cmplot.plots._shown import Normalize, Shown, normalisation
from cmplot.plots._tables import (
    class_table,
    confusion_bars,
    confusion_columns,
    coverage_note,
    estimates_table,
)
from cmplot.plots.outcomes import outcome_metrics, outcomes_content

_OVERALL = ("accuracy", "majority_accuracy", "balanced_accuracy", "macro_f1", "kappa", "mcc")
_PER_CLASS = ("support", "recall", "precision", "f1")
_A4 = (8.27 * 72, 11.69 * 72)
_SMALL, _ALL_LISTED, _WEAKEST, _CONFUSIONS = 10, 20, 10, 7


def plot_report(
    cm: Any,
    *,
    ci: float | bool | None = 0.95,
    groups: Mapping[Any, Any] | None = None,
    normalize: Normalize = None,
    positive: Any = None,
    **look: Unpack[Look],
) -> Plot:
    """Draw one page: the matrix, a summary, metrics by class and the most frequent confusions.

    Above 20 classes, the ten with the lowest F1 are listed. Two classes of which one is positive
    also get their outcomes.

    Parameters
    ----------
    cm : ConfusionMatrix, or a square table
    ci : float, bool or None
        The level of the intervals. Weighted counts and rates have none.
    groups : mapping, optional
        ``{class: group}`` or ``{group: [classes]}``, drawn as labelled blocks.
    normalize : {False, True, "true", "pred", "all"}, optional
        By default counts; or, beside the outcomes, shares of each row.
    positive : class, optional
        Which of two classes is positive, if the matrix does not know.
    **look
        The options in `Look`. By default the page is at most A4.

    Examples
    --------
    >>> from cmplot import ConfusionMatrix, plot_report
    >>> cm = ConfusionMatrix([[80, 10, 10], [10, 90, 10], [20, 10, 70]], ["A", "B", "C"])
    >>> plot_report(cm, title="Grades").save("report.pdf")
    """
    look = checked(look)
    cm = as_matrix(cm)
    by, level, shown = normalisation(normalize, cm), default_level(ci, cm), Shown(cm, groups)
    at = _positive(cm, positive)
    theme = read_theme(look, None, shown.texts)
    if not theme.fixed and np.isinf(theme.ceiling):
        theme = replace(theme, size=theme.scaled(theme.size, 0.8), title_scale=1.5)
    overall, per_class = known(_OVERALL, cm), known(_PER_CLASS, cm)
    section = partial(_section, theme)

    # Beside the outcomes, which are counts, the matrix says more as shares.
    content = counted_content(
        [shown], "true" if at is not None and normalize is None else by, look, theme
    )
    board = Board(with_marks(content, shown, look, listed=False))
    table = partial(estimates_table, cm, level=level, look=look, theme=theme, drawn=False)
    summary = [section("Overall", table(overall, panel="summary"))] if overall else []
    confusions = section("Most frequent confusions", _confusions(cm, look, theme))
    if at is not None:
        named = outcomes_content(cm, at, look, theme)
        named = replace(
            named, matrices=[replace(named.matrices[0], name="outcomes")], threshold=None
        )
        outcomes = table(outcome_metrics(True, cm)[:5], panel="outcomes", at=at)
        rows: list[Part] = [
            Beside(
                Stack(board, *summary, gap=1.2),
                Stack(
                    Board(named, hosted=False), section("For the positive class", outcomes), gap=1.2
                ),
                gap=3,
            )
        ]
    elif not summary:
        rows = [board, confusions]
    elif len(cm.classes) <= _SMALL:
        rows = [Beside(board, Stack(*summary, confusions, gap=1.2), gap=2.5)]
    else:
        rows = [board, Beside(*summary, confusions, gap=3)]
    rows.append(_classes(cm, per_class, level, look, theme))
    if at is not None:
        rows.append(confusions)

    classes = len(cm.whole.classes)
    facts = [f"{classes:,} class{'es' * (classes != 1)}", size_phrase(cm)]
    facts += [f"Positive class: {cm.names[at]}"] if at is not None else []
    title = heading(look, "Classification report", theme, Phrases(facts, theme, scale=1.0))
    notes = Phrases([interval_note([*overall, *per_class], ci, cm)], theme)
    return compose(Sheet(title, *rows, notes, gap=1.2, paper=_A4), theme, look)


def _positive(cm: ConfusionMatrix, positive: Any) -> int | None:
    two = len(cm.classes) == 2 and cm.rest is None and cm.values == "counts"
    if positive is not None and not two:
        raise ValueError(
            "A report has a positive class only for the counts of two classes. For one class of"
            f" several, use plot_outcomes(cm, {positive!r})."
        )
    is_known = positive is not None or cm.positive is not None
    return cm.positive_index(positive) if two and is_known else None


def _section(theme: Theme, title: str, table: Table) -> Part:
    return Stack(Heading(title, theme, minor=True, plain=True), table, gap=0.2)


def _confusions(cm: ConfusionMatrix, look: Look, theme: Theme) -> Table:
    worst = cm.top_confusions(_CONFUSIONS)
    columns = confusion_columns(cm, worst, look, numbered=True)
    note = partial(coverage_note, cm, worst)
    bars = confusion_bars(worst, look, theme)
    return Table(columns, theme, bars, panel="confusions", note=note, pitch=1.45)


def _classes(
    cm: ConfusionMatrix, metrics: list[Metric], level: float | None, look: Look, theme: Theme
) -> Part:
    classes, title = list(range(len(cm.classes)))[: cm.rest], "By class"
    if len(classes) > _ALL_LISTED:
        weakness = np.asarray(cm.metric(metrics[-1].name))[: cm.rest]
        title = f"The {_WEAKEST} weakest of {len(classes):,} classes, by {metrics[-1].label}"
        classes = np.argsort(weakness, kind="stable")[:_WEAKEST].tolist()
    return _section(theme, title, class_table(cm, classes, metrics, level, look, theme))
