"""The outcomes for one positive class: which cell is which, their names and their sums."""

from dataclasses import replace
from typing import NamedTuple

import numpy as np

from cmplot.core.matrix import ConfusionMatrix
from cmplot.draw.spec import CellFormat, Matrix
from cmplot.draw.table_spec import Table, TextColumn
from cmplot.draw.values import Cell, Window
from cmplot.plots.parts.cells import list_count_formatters
from cmplot.plots.parts.view import MatrixView
from cmplot.plots.request import Request

_IMBALANCE = 2  # the larger class over the smaller, above which accuracy needs its baseline
_MAX_CAPTIONED_CLASSES = 6


class _Outcome(NamedTuple):
    name: str
    initials: str
    error_type: str = ""


# By whether the actual class is the positive one, and whether the predicted class is.
_OUTCOMES = {
    (True, True): _Outcome("True positive", "TP"),
    (True, False): _Outcome("False negative", "FN", "Type II error"),
    (False, True): _Outcome("False positive", "FP", "Type I error"),
    (False, False): _Outcome("True negative", "TN"),
}


def is_two_class(cm: ConfusionMatrix) -> bool:
    """Return True if each outcome is a single cell."""
    return len(cm.roles) - cm.roles.count("abstain") == 2 and cm.rest is None


def list_outcome_metrics(cm: ConfusionMatrix) -> list[str]:
    """Return the names of the metrics that go with the outcomes by default."""
    if cm.background is not None:
        return ["precision", "recall", "f1"]
    rates = ["sensitivity", "specificity", "ppv", "npv", "f1"]
    if len(cm.roles) > 1 and not is_two_class(cm):
        return [*rates, "ovr_accuracy"]
    sizes = cm.actual_totals[np.equal(cm.roles, "class")]
    if sizes.max() > _IMBALANCE * sizes.min():
        return [*rates, "accuracy", "majority_accuracy", "balanced_accuracy"]
    return [*rates, "accuracy"]


def caption_outcomes(request: Request, view: MatrixView, matrix: Matrix, positive: int) -> Matrix:
    """Return `matrix` with each cell's outcome above its number, where there is room.

    `positive` is the position of the positive class. Two classes get full names if those fit. A
    few more get initials, and many get none, since the outlines then say enough.
    """
    if len(view.actual) > _MAX_CAPTIONED_CLASSES:
        return matrix
    words = request.words
    names: dict[Cell, tuple[str, str]] = {}
    initials: dict[Cell, tuple[str, str]] = {}
    for actual in view.actual:
        for predicted in view.actual:
            if (cell := view.locate(actual, predicted)) not in view.blank:
                outcome = _OUTCOMES[actual == positive, predicted == positive]
                names[cell] = words(outcome.name), outcome.error_type and words(outcome.error_type)
                initials[cell] = words(outcome.initials), ""
    is_two = is_two_class(view.cm)
    captioned = [
        replace(each, captions=captions)
        for captions in ((names, initials) if is_two else (initials,))
        for each in matrix.formats or (CellFormat(()),)
        if not each.lost
    ]
    lost = "the names of the outcomes" if is_two else ""
    plain = [replace(each, lost=lost or each.lost) for each in matrix.formats]
    return replace(matrix, formats=(*captioned, *plain))


def outline_outcomes(view: MatrixView, positive: int) -> tuple[Window, Window]:
    """Return the positive class's row and column, which divide the matrix into the outcomes."""
    row, column = view.locate(positive, positive)
    return (
        Window(range(row, row + 1), range(len(view.columns))),
        Window(range(len(view.rows)), range(column, column + 1)),
    )


def make_sums_table(request: Request, view: MatrixView, positive: int) -> Table:
    """Return a table of the sum of each outcome, and of where its cells are."""
    cm, words = view.cm, request.words
    pair = cm.one_vs_rest(cm.classes[positive])
    (tn, fp), (fn, tp) = pair.counts[:2, :2].tolist()
    sums = [tp, fn, fp, tn if cm._has_negatives else np.nan]
    formatter = list_count_formatters(request, cm)[0]
    if cm.values != "counts":
        formatter = request.numbers.share()
    names = [outcome.name for outcome in _OUTCOMES.values()]
    lines = ["rest of its row", "rest of its column"][:: -1 if view.is_transposed else 1]
    places = ["its own cell", *lines, "all other cells"]
    if pair.abstain is not None:
        sums.append(pair.predicted_totals[2])
        names.append("No answer")
        places.append("")
    columns = (
        TextColumn("", tuple(map(words, names)), "left"),
        TextColumn("", tuple(formatter(float(total)) for total in sums)),
        TextColumn("", tuple(each and words(each) for each in places), "left", True, optional=1),
    )
    return Table("outcomes", columns, beside=True)
