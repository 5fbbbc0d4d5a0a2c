"""The outcomes for one class: which cell is which, their tints, their names and their sums."""

from dataclasses import dataclass, replace
from enum import IntEnum

import numpy as np
from matplotlib.colors import ListedColormap

from cmplot.core.matrix import ConfusionMatrix
from cmplot.draw.contrast import RGB, mix
from cmplot.draw.spec import CellFormat, Coloring, ColorScale, Matrix
from cmplot.draw.table_spec import Column, Table
from cmplot.draw.values import Floats, Indices, Values, Window
from cmplot.plots.parts.cells import list_count_formatters
from cmplot.plots.parts.colors import choose_shade
from cmplot.plots.parts.view import MatrixView
from cmplot.plots.request import Request

_LOPSIDED = 2  # the larger class over the smaller, from which accuracy needs its baseline


class Outcome(IntEnum):
    """The kinds of cell, in rising order of what must stay visible when cells are pooled."""

    EMPTY_TN = 0
    TN = 1
    NO_ANSWER = 2
    EMPTY_FP = 3
    EMPTY_FN = 4
    FP = 5
    FN = 6
    TP = 7


_EMPTY = {Outcome.TN: Outcome.EMPTY_TN, Outcome.FP: Outcome.EMPTY_FP, Outcome.FN: Outcome.EMPTY_FN}
# The name of each outcome, its initials, and its type of error.
_NAMES = {
    Outcome.TP: ("True positive", "TP", ""),
    Outcome.FN: ("False negative", "FN", "Type II error"),
    Outcome.FP: ("False positive", "FP", "Type I error"),
    Outcome.TN: ("True negative", "TN", ""),
}
# By whether the actual class is positive, and the predicted one is negative, positive or none.
_OUTCOMES = np.array(
    [[Outcome.TN, Outcome.FP, Outcome.NO_ANSWER], [Outcome.FN, Outcome.TP, Outcome.NO_ANSWER]]
)


@dataclass(frozen=True, eq=False, kw_only=True)
class _OutcomeValues(Values):
    """Reads a table of counts as the `Outcome` of each cell."""

    sides: tuple[Indices, Indices]  # of each row and column, as indices into `outcomes`
    outcomes: Indices

    def read(self, window: Window) -> Floats:
        counts = super().read(window)
        rows, columns = (
            side[cells.start : cells.stop] for side, cells in zip(self.sides, window, strict=True)
        )
        filled = self.outcomes[rows[:, None], columns]
        empty = np.array([_EMPTY.get(each, each) for each in Outcome])[filled]
        return np.where(counts > 0, filled, np.where(np.isnan(counts), np.nan, empty))


def is_two_class(cm: ConfusionMatrix) -> bool:
    """Tell whether each outcome is one cell."""
    return len(cm.roles) - cm.roles.count("abstain") == 2 and cm.rest is None


def list_outcome_metrics(cm: ConfusionMatrix) -> list[str]:
    """Name the metrics that go with the outcomes unasked."""
    if cm.background is not None:
        return ["precision", "recall", "f1"]
    rates = ["sensitivity", "specificity", "ppv", "npv", "f1"]
    if len(cm.roles) > 1 and not is_two_class(cm):
        return [*rates, "ovr_accuracy"]
    sizes = cm.actual_totals[np.equal(cm.roles, "class")]
    is_lopsided = sizes.max() > _LOPSIDED * sizes.min()
    return [
        *rates,
        "accuracy",
        *(["majority_accuracy", "balanced_accuracy"] if is_lopsided else []),
    ]


def tint_outcomes(
    request: Request, shown: MatrixView, at: int
) -> tuple[Values, tuple[Coloring, Coloring]]:
    """Give each cell's outcome for the class at `at`, and colorings with and without numbers."""
    counts, outcomes = shown.normalize(None), _OUTCOMES.T if shown.is_transposed else _OUTCOMES
    side = _find_sides(shown.cm, at)
    values = _OutcomeValues(
        counts.table,
        counts.diagonal,
        rows=counts.rows,
        columns=counts.columns,
        masked=shown.blank,
        sides=(side[shown.rows], side[shown.columns]),
        outcomes=outcomes,
    )
    tints = _choose_tints(request, is_two_class(shown.cm))
    # Without numbers, a paler tint is what tells an empty cell from the others.
    colorings = []
    for paleness in (0, 0 if is_two_class(shown.cm) else 0.65):
        empty = {
            _EMPTY[kind]: mix(tints[kind], request.style.background, paleness) for kind in _EMPTY
        }
        cmap = ListedColormap([(tints | empty)[kind] for kind in Outcome])
        colorings.append(Coloring((ColorScale(cmap, max(Outcome)),)))
    return values, (colorings[0], colorings[1])


def caption_outcomes(request: Request, shown: MatrixView, matrix: Matrix, at: int) -> Matrix:
    """Print the name of each cell's outcome above its number, in full or else by its initials."""
    words, side, cells = request.words, _find_sides(shown.cm, at), {}
    for actual in shown.actual:
        for predicted in shown.actual:
            if (cell := shown.locate(actual, predicted)) not in shown.blank:
                cells[cell] = [
                    text and words(text)
                    for text in _NAMES[_OUTCOMES[side[actual], side[predicted]]]
                ]
    full = {cell: (name, error) for cell, (name, _, error) in cells.items()}
    initials = {cell: (short, "") for cell, (_, short, _) in cells.items()}
    formats = matrix.formats or (CellFormat(()),)
    whole = [each for each in formats if not each.lost]
    captioned = [
        replace(each, captions=captions) for captions in (full, initials) for each in whole
    ]
    return replace(
        matrix,
        formats=(
            *captioned,
            *(replace(each, lost="the names of the outcomes") for each in formats if each.lines),
        ),
    )


def make_sums_table(request: Request, cm: ConfusionMatrix, at: int) -> Table:
    """Make the key to the tints, with the sum of each outcome."""
    opposed = cm.one_vs_rest(cm.classes[at])
    (tn, fp), (fn, tp) = opposed.counts[:2, :2].tolist()
    sums = {Outcome.TP: tp, Outcome.FN: fn, Outcome.FP: fp, Outcome.TN: tn}
    names = {kind: _NAMES[kind][0] for kind in sums} | {Outcome.NO_ANSWER: "No answer"}
    if np.isnan(cm.tn[at]):
        sums[Outcome.TN] = np.nan
    if opposed.abstain is not None:
        sums[Outcome.NO_ANSWER] = opposed.predicted_totals[2]
    tints, form = _choose_tints(request, False), list_count_formatters(request, cm)[0]
    columns = (
        Column("", tuple(request.words(names[kind]) for kind in sums), "left"),
        Column("", tuple(map(form, sums.values()))),
    )
    return Table("outcomes", columns, swatches=tuple(tints[kind] for kind in sums), beside=True)


def _find_sides(cm: ConfusionMatrix, at: int) -> Indices:
    """Give 1 for the class at `at`, 2 for an abstention, and 0 for every other class."""
    sides = np.where(np.equal(cm.roles, "abstain"), 2, 0)
    sides[at] = 1
    return sides


def _choose_tints(request: Request, is_two: bool) -> dict[Outcome, RGB]:
    """Right and wrong differ in lightness as well as hue, so that they survive greyscale."""
    return {
        Outcome.TP: choose_shade(request, 0.88),
        Outcome.FN: choose_shade(request, 0.44, of_errors=True),
        Outcome.FP: choose_shade(request, 0.28, of_errors=True),
        Outcome.TN: choose_shade(request, 0.75 if is_two else 0.1),  # of many, it is most cells
        Outcome.NO_ANSWER: request.style.tint(0.14),
    }
