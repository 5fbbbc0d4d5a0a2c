"""One class's true and false positives and negatives."""

from dataclasses import dataclass, replace
from functools import partial
from typing import Any, Unpack

import numpy as np
from matplotlib.axes import Axes

from cmplot.core.coerce import as_matrix
from cmplot.core.matrix import ConfusionMatrix
from cmplot.core.metrics.catalog import Metric
from cmplot.draw.board import Board
from cmplot.draw.cell_text import Line, Wording
from cmplot.draw.colour import RGB, Floats, mix
from cmplot.draw.compose import compose
from cmplot.draw.content import Content
from cmplot.draw.field import Field
from cmplot.draw.frames import Beside, Stack
from cmplot.draw.keys import Legend
from cmplot.draw.layout import Part
from cmplot.draw.look import Look, checked
from cmplot.draw.palette import Flat, Swatch, hues, shade
from cmplot.draw.plot import Plot
from cmplot.draw.theme import Theme, read_theme
from cmplot.draw.tile import Matrix
from cmplot.draw.words import Phrases
from cmplot.plots._content import board_content, heading
from cmplot.plots._metrics import (
    Metrics,
    chosen,
    default_level,
    interval_note,
    size_phrase,
)
from cmplot.plots._shown import Shown
from cmplot.plots._tables import estimates_table
from cmplot.plots._wordings import cell_wordings, count_spellings, readout

_NO_SCALE = "the colours name the outcomes, and measure nothing"
_REFUSED = dict.fromkeys(["split", "scale", "vmax", "text_threshold"], _NO_SCALE)

# The kinds of cell, in rising order of what must stay visible when cells are pooled.
_TN_EMPTY, _TN, _FP_EMPTY, _FN_EMPTY, _FP, _FN, _TP = range(7)
_OUTCOME = {_TN_EMPTY: _TN, _FP_EMPTY: _FP, _FN_EMPTY: _FN}
_NAMES = {_TP: "True positive", _FN: "False negative", _FP: "False positive", _TN: "True negative"}
_ERROR_TYPES = {_FP: "Type I error", _FN: "Type II error"}
_INITIALS = {_TP: "TP", _FN: "FN", _FP: "FP", _TN: "TN"}


def plot_outcomes(
    cm: Any,
    positive: Any = None,
    *,
    metrics: Metrics = True,
    ci: float | bool | None = 0.95,
    ax: Axes | None = None,
    **look: Unpack[Look],
) -> Plot:
    """Draw which cells are one class's true and false positives and negatives.

    Parameters
    ----------
    cm : ConfusionMatrix, or a square table of counts
    positive : class, optional
        The class to treat as positive. It is needed unless the matrix knows its own, as it does
        for labels 0 and 1.
    metrics : bool or list of str
        True gives sensitivity, specificity, PPV, NPV, F1 and accuracy and, where two classes
        differ much in size, the majority baseline and balanced accuracy.
    ci : float, bool or None
        The level of the intervals. Weighted counts have none.
    ax : Axes, optional
        Draw within the room of this Axes.
    **look
        The options in `Look`, except those for a colour scale.

    Examples
    --------
    >>> from cmplot import ConfusionMatrix, plot_outcomes
    >>> cm = ConfusionMatrix([[50, 10], [15, 25]], ["cancer", "healthy"])
    >>> plot_outcomes(cm, "cancer", width="nature").save("screening.pdf")
    """
    refused = _REFUSED | ({"colorbar": _NO_SCALE} if look.get("colorbar") else {})
    look = checked(look, refused)
    cm = as_matrix(cm)
    at, level = cm.positive_index(positive), default_level(ci, cm)
    if cm.values != "counts":
        raise ValueError("Outcomes are counts, which a table of rates has lost. Pass the counts.")
    theme = read_theme(look, ax, cm.names)

    summary = Phrases([f"Positive class: {cm.names[at]}", size_phrase(cm)], theme)
    panel: list[Part] = []
    if len(cm.classes) != 2 or cm.rest is not None:
        panel.append(Legend(_sums(cm, at, look, theme), theme))
    if wanted := outcome_metrics(metrics, cm):
        note = interval_note(wanted, ci, cm)
        panel.append(
            estimates_table(cm, wanted, level, look, theme, panel="metrics", at=at, note=note)
        )
    elif level not in (None, 0.95):
        raise ValueError("ci= sets the intervals of the metrics, but none is shown. Leave it out.")
    board = Board(outcomes_content(cm, at, look, theme))
    body = Beside(board, Stack(*panel, gap=0.9), gap=2.2) if panel else board
    title = heading(look, "Confusion matrix", theme, summary)
    return compose(Stack(title, body, gap=0.6), theme, look, ax)


def outcome_metrics(metrics: Metrics, cm: ConfusionMatrix) -> list[Metric]:
    defaults = ["sensitivity", "specificity", "ppv", "npv", "f1"]
    if len(cm.classes) <= 2 and cm.rest is None:
        lopsided = cm.actual_totals.max() > 2 * cm.actual_totals.min()
        beside = ["majority_accuracy", "balanced_accuracy"] if lopsided else []
        return chosen(metrics, [*defaults, "accuracy", *beside], cm)
    return [
        metric if metric.per_class else replace(metric, label=f"{metric.label}, all classes")
        for metric in chosen(metrics, [*defaults, "ovr_accuracy"], cm)
    ]


@dataclass(frozen=True, eq=False)
class _Kinds(Field):
    """The kind of each cell of a table of counts, for the class at ``positive``."""

    positive: int = 0

    def window(self, rows: range, columns: range) -> Floats:
        actual, called = np.equal(rows, self.positive)[:, None], np.equal(columns, self.positive)
        filled = np.where(actual, np.where(called, _TP, _FN), np.where(called, _FP, _TN))
        empty = np.where(actual, np.where(called, _TP, _FN_EMPTY), called * _FP_EMPTY)
        return np.where(super().window(rows, columns) > 0, filled, empty).astype(float)


def _tints(look: Look, theme: Theme, two: bool) -> dict[int, RGB]:
    """Right and wrong differ in lightness as well as hue, so that they survive greyscale."""
    right, wrong = hues(look, theme)
    return {
        _TP: shade(right, 0.88),
        _FN: shade(wrong, 0.46),
        _FP: shade(wrong, 0.3),
        _TN: shade(right, 0.75 if two else 0.1),  # of many classes, it is most of the matrix
    }


def _sums(cm: ConfusionMatrix, at: int, look: Look, theme: Theme) -> list[Swatch]:
    (tn, fp), (fn, tp) = cm.one_vs_rest(cm.classes[at]).counts.tolist()
    form, tints = count_spellings([cm], look.get("decimals"))[0].form, _tints(look, theme, False)
    sums = {_TP: tp, _FN: fn, _FP: fp, _TN: tn}
    return [Swatch(tints[kind], f"{_NAMES[kind]}: {form(sums[kind])}") for kind in sums]


def outcomes_content(cm: ConfusionMatrix, at: int, look: Look, theme: Theme) -> Content:
    """The matrix with each cell tinted as an outcome for the class at ``at``."""
    shown, two = Shown(cm), len(cm.classes) == 2 and cm.rest is None
    kinds = _Kinds(cm.counts, blank=shown.blank, positive=at)
    (wordings,) = cell_wordings([shown], None, look, theme.face)
    tints = _tints(look, theme, two)
    flat = Flat([tints[_OUTCOME.get(kind, kind)] for kind in range(7)])
    if two:
        wordings = _named(wordings, kinds, theme)
        plain = replace(flat, key=[Swatch(tints[kind], name) for kind, name in _NAMES.items()])
    else:  # without numbers, a paler tint is what tells an empty cell from the others
        pale = {kind: mix(tints[full], theme.paper, 0.6) for kind, full in _OUTCOME.items()}
        plain = Flat([(tints | pale)[kind] for kind in range(7)])
    matrix = Matrix(kinds, wordings, readout(shown, None))
    names = replace(shown.names, pinned=(at, *shown.names.pinned))
    content = board_content([matrix], names, (flat, plain), "", look, theme)
    return replace(content, notes=["Weighted counts"] * cm.weighted)


def _named(wordings: list[Wording], kinds: Field, theme: Theme) -> list[Wording]:
    """``wordings`` between the name of each cell's outcome and its type of error."""

    def line(texts: dict[int, str], scale: float = 1.0) -> Line:
        return Line(kinds, partial(_name, texts), scale)

    big = min(1.6, theme.ceiling / theme.size) if not theme.fixed else 1.0
    numbers = wordings[0].lines if wordings else ()
    large = (numbers[0]._replace(scale=big), *numbers[1:]) if numbers else ()
    note = wordings[0].note if wordings else ""
    return [
        Wording((line(_NAMES), *large, line(_ERROR_TYPES)), theme.face, note),
        Wording((line(_NAMES), *numbers, line(_ERROR_TYPES)), theme.face, note),
        *(replace(each, lines=(line(_INITIALS), *each.lines)) for each in wordings),
    ]


def _name(texts: dict[int, str], kind: float) -> str:
    return texts.get(_OUTCOME.get(int(kind), int(kind)), "")
