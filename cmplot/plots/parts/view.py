"""A matrix as a figure displays it: which classes are on which axis, and in what order."""

from collections.abc import Mapping, Sequence
from dataclasses import replace
from itertools import groupby
from typing import Any, Literal

import numpy as np
from numpy.typing import NDArray

from cmplot.core.coerce import group_indices
from cmplot.core.matrix import ConfusionMatrix
from cmplot.draw.spec import AxisSpec, ClassGroup
from cmplot.draw.values import Cell, Floats, Indices, SparseCells, Values
from cmplot.formatting.words import Words
from cmplot.plots.request import Request
from cmplot.stats.normalization import By
from cmplot.tables.results import name_class

Normalize = bool | Literal["true", "pred", "all"] | None

_SHARE_NAMES: dict[By, str] = {
    "true": "Share of actual class",
    "pred": "Share of predicted class",
    "all": "Share of all items",
}


def read_normalize(normalize: object, *matrices: ConfusionMatrix) -> By | None:
    """Return what the printed numbers are a share of, or None for counts.

    A table of rates has no counts, so by default it prints the rates that it holds.
    """
    if normalize is None or isinstance(normalize, bool | np.bool_):
        if normalize:
            return "true"
        return next((cm.values for cm in matrices if cm.values != "counts"), None)
    for by in _SHARE_NAMES:
        if isinstance(normalize, str) and normalize == by:
            return by
    raise ValueError(
        f'normalize={normalize!r} is not understood. Pass False for counts, True or "true" for'
        ' shares of each actual class, "pred" for shares of each predicted class, or "all".'
    )


def name_quantity(words: Words, by: By | None, *matrices: ConfusionMatrix) -> str:
    """Return the name of what the cells of `matrices` hold when normalised `by` this."""
    if by == "all" and all(cm.reweighted for cm in matrices):
        return words("Share of the population")
    phrase = "Count" if by is None else _SHARE_NAMES[by]
    return words(f"Weighted {phrase.lower()}" if any(cm.weighted for cm in matrices) else phrase)


def is_detector(cm: ConfusionMatrix) -> bool:
    """Return True if the matrix has a background class whose own cell is empty."""
    return cm.background is not None and not cm.counts[(cm.index(cm.background),) * 2]


def list_group_names(cm: ConfusionMatrix, groups: Mapping[Any, Any] | None) -> list[str]:
    """Return the names of `groups`, which a figure's fonts must cover too."""
    return [] if groups is None else list(group_indices(cm, groups))


class MatrixView:
    """The rows and columns of a figure, as positions in its matrix.

    Groups and transposing only change the display. Metrics always come from the matrix itself.

    Attributes
    ----------
    actual, predicted : array of int
        The positions of the actual and of the predicted classes, in display order.
    rows, columns : array of int
        The same two arrays, swapped if the figure is transposed.
    diagonal : array of int
        For each displayed row, the displayed column of its correct cell, or -1.
    pooled : list of int
        The positions of a background and of a focused matrix's "other". Each stands for
        everything else, and so can be far larger than any class.
    blank : tuple of cells
        The cells that print no number.
    """

    def __init__(
        self, cm: ConfusionMatrix, request: Request, groups: Mapping[Any, Any] | None = None
    ) -> None:
        self.cm, self._request = cm, request
        self.is_transposed = request.look.get("transpose", False)
        self.names = list(cm.names)
        if cm.rest is not None:
            self.names[cm.rest] = name_class(cm, cm.rest, request.words)
        order, roles = np.arange(len(cm.names)), np.array(cm.roles)
        self._group_of: dict[int, str] = {}
        if groups is not None:
            members = group_indices(cm, groups)
            order = np.concatenate(list(members.values()))
            for name, positions in members.items():
                if len(positions) > 1 or roles[positions[0]] == "class":
                    self._group_of |= dict.fromkeys(positions.tolist(), name)

        # Abstentions are predictions only, so they get the last column and no row.
        is_answer = roles[order] != "abstain"
        self.actual: Indices = order[is_answer]
        self.predicted: Indices = np.append(order[is_answer], order[~is_answer])
        if not len(self.actual):
            raise ValueError(
                f"The matrix has no class but the abstention {cm.abstain!r}, so it has no rows to"
                " draw. Name the actual classes with classes=, or leave out abstain=."
            )
        if (n_row_classes := cm._n_row_classes) is not None:
            self.actual = self.actual[self.actual < n_row_classes]
            self.predicted = self.predicted[self.predicted >= n_row_classes]
        self.rows = self.predicted if self.is_transposed else self.actual
        self.columns = self.actual if self.is_transposed else self.predicted
        self._row_of, self._column_of = np.full((2, len(order)), -1)
        self._row_of[self.rows] = range(len(self.rows))
        self._column_of[self.columns] = range(len(self.columns))
        self.diagonal: Indices = self._column_of[self.rows]

        is_square = self._row_of.clip(max=self._column_of) >= 0
        self.pooled: list[int] = np.flatnonzero(
            np.isin(roles, ("other", "background")) & is_square
        ).tolist()
        self.blank = tuple(
            self.locate(at, at) for at in self.pooled if roles[at] == "other" or is_detector(cm)
        )

    def locate(self, actual: int, predicted: int) -> Cell:
        """Return the row and column at which a cell of the matrix is displayed."""
        row, column = (predicted, actual) if self.is_transposed else (actual, predicted)
        return int(self._row_of[row]), int(self._column_of[column])

    def arrange(self, table: NDArray[Any], divisor: NDArray[Any] | None = None) -> Values:
        """Return a table that is in the matrix's own order, in display order."""
        if self.is_transposed:
            table, divisor = table.T, None if divisor is None else divisor.T
        in_order = np.arange(len(self.names))
        rows, columns = (
            None if np.array_equal(at, in_order) else at for at in (self.rows, self.columns)
        )
        return Values(table, self.diagonal, divisor, rows, columns)

    def normalize(self, by: By | None) -> Values:
        """Return the counts or, normalised `by` this, the shares."""
        if by is None and self.cm.values != "counts":
            kind = "is reweighted to" if self.cm.reweighted else "holds"
            raise ValueError(
                f'This matrix {kind} rates, so it has no counts to print. Use annot="percent", or'
                " draw the counts that it came from."
            )
        return self.arrange(self.cm.counts, None if by is None else self.cm.totals(by))

    def get_class_sizes(self, by: By | None) -> Floats:
        """Return the size of each class, as a count or, if `by` is "all", as a share."""
        sizes = self.cm.actual_totals[np.equal(self.cm.roles, "class")].astype(float)
        return sizes / (self.cm.total or 1) if by == "all" else sizes

    def color_values(
        self, by: By | None, values: Values | None = None, folds: Sequence["MatrixView"] = ()
    ) -> Values:
        """Return what the colours show: the cells normalised `by` this, with two exceptions.

        The own cell of a pooled class is masked, since it dwarfs the others or mixes right and
        wrong. Its errors would vanish as shares of so large a class, so they are shares of the
        class on the other axis. For a mean over `folds`, pass that mean as `values`.
        """
        values = self.normalize(by) if values is None else values
        # A class with no items has no shares. Its cells are empty, and look like any others.
        if values.divisor is not None:
            values = replace(values, divisor=np.where(values.divisor > 0, values.divisor, 1))
        elif folds:
            values = replace(values, table=np.nan_to_num(values.table))
        if not self.crosses_pooled_shares(by):
            return replace(values, masked=self.find_off_scale_cells(by))
        classes = np.flatnonzero(np.equal(self.cm.roles, "class"))
        pooled, classes = np.repeat(self.pooled, len(classes)), np.tile(classes, len(self.pooled))
        actual, predicted = (pooled, classes) if by == "true" else (classes, pooled)
        shares = []
        for cm in (view.cm for view in folds or [self]):
            totals = (cm.predicted_totals if by == "true" else cm.actual_totals)[classes]
            shares.append(cm.counts[actual, predicted] / np.where(totals > 0, totals, 1))
        rows, columns = (predicted, actual) if self.is_transposed else (actual, predicted)
        cells = SparseCells(self._row_of[rows], self._column_of[columns], np.mean(shares, axis=0))
        return replace(values, masked=self.find_off_scale_cells(None), overrides=cells)

    def crosses_pooled_shares(self, by: By | None) -> bool:
        """Return True if `color_values` takes the pooled classes' shares along the other axis."""
        is_known = self.cm.values in ("counts", "all")
        return bool(self.pooled) and by in ("true", "pred") and is_known

    def find_off_scale_cells(self, by: By | None) -> tuple[Cell, ...]:
        """Return the cells whose value has no place on a colour scale, when normalised `by` this.

        These are the own cells of the pooled classes. A detector counts no true negatives, so
        shares of its background only divide up the errors, and are left out too.
        """
        cm = self.cm
        cells = [(at, at) for at in self.pooled]
        if is_detector(cm) and by == "true":
            cells += [(cm.index(cm.background), at) for at in self.predicted]
        elif is_detector(cm) and by == "pred":
            cells += [(at, cm.index(cm.background)) for at in self.actual]
        return tuple(dict.fromkeys(self.locate(*cell) for cell in cells))

    def make_axis_specs(self, pinned: tuple[int, ...] = ()) -> tuple[AxisSpec, AxisSpec]:
        """Return the rows and the columns. The `pinned` classes keep their names at any size."""
        ylabel, xlabel = ("Predicted", "Actual") if self.is_transposed else ("Actual", "Predicted")
        return (
            self._make_axis_spec(self.rows.tolist(), "ylabel", ylabel, pinned),
            self._make_axis_spec(self.columns.tolist(), "xlabel", xlabel, pinned),
        )

    def _make_axis_spec(
        self,
        positions: list[int],
        option: Literal["xlabel", "ylabel"],
        default_label: str,
        pinned: tuple[int, ...],
    ) -> AxisSpec:
        words, roles, groups, start = self._request.words, self.cm.roles, [], 0
        for name, members in groupby(map(self._group_of.get, positions)):
            stop = start + len(list(members))
            groups += [] if name is None else [ClassGroup(name, start, stop)]
            start = stop
        classes = words.count(sum(roles[at] == "class" for at in positions))
        return AxisSpec(
            names=tuple(self.names[at] for at in positions),
            label=self._request.get_text(option, default_label),
            explicit_label=option in self._request.look,
            groups=tuple(groups),
            pinned=tuple(
                index for index, at in enumerate(positions) if at in pinned or roles[at] != "class"
            ),
            positions_note=words("{classes} classes, by position", classes=classes),
            groups_note=words(
                "{classes} classes in {groups} groups",
                classes=classes,
                groups=words.count(len(groups)),
            ),
        )
