"""A matrix as a figure shows it: which classes stand on which axis, and in what order."""

from collections.abc import Mapping
from itertools import groupby
from typing import Any, Literal

import numpy as np
from numpy.typing import NDArray

from cmplot.core.coerce import group_indices
from cmplot.core.matrix import ConfusionMatrix
from cmplot.draw.spec import AxisSpec, Group
from cmplot.draw.values import Cell, Indices, Values
from cmplot.formatting.words import Words
from cmplot.plots.request import Request
from cmplot.stats.normalization import By

Normalize = bool | Literal["true", "pred", "all"] | None

_SHARES: dict[By, str] = {
    "true": "Share of actual class",
    "pred": "Share of predicted class",
    "all": "Share of all items",
}


def read_normalize(normalize: object, *matrices: ConfusionMatrix) -> By | None:
    """Give what to normalise by, or None for counts. Tables of rates draw as what they are."""
    if normalize is None or isinstance(normalize, bool | np.bool_):
        if normalize:
            return "true"
        return next((cm.values for cm in matrices if cm.values != "counts"), None)
    for by in _SHARES:
        if isinstance(normalize, str) and normalize == by:
            return by
    raise ValueError(
        f'normalize={normalize!r} is not understood. Give False for counts, True or "true" for'
        ' shares of each row, "pred" for shares of each column, or "all".'
    )


def name_quantity(words: Words, by: By | None, *matrices: ConfusionMatrix) -> str:
    """Say what the cells of `matrices` are, once normalised `by` this."""
    phrase = "Count" if by is None else _SHARES[by]
    return words(f"Weighted {phrase.lower()}" if any(cm.weighted for cm in matrices) else phrase)


def name_classes(cm: ConfusionMatrix, words: Words) -> list[str]:
    """Give the names of the classes, with the "other" of a focused matrix in the user's words."""
    names = list(cm.names)
    if cm.rest is not None and names[cm.rest] == "other":
        names[cm.rest] = words("other")
    return names


def is_detector(cm: ConfusionMatrix) -> bool:
    """Tell whether the matrix has a background whose own cell is empty."""
    return cm.background is not None and not cm.counts[(cm.index(cm.background),) * 2]


def list_group_names(cm: ConfusionMatrix, groups: Mapping[Any, Any] | None) -> list[str]:
    """Give the names of `groups`, which a figure's fonts must cover too."""
    return [] if groups is None else list(group_indices(cm, groups))


class MatrixView:
    """The rows and columns of a figure, as positions in its matrix.

    Groups and transposing change the figure alone: metrics always come from the matrix itself.
    """

    def __init__(
        self, cm: ConfusionMatrix, request: Request, groups: Mapping[Any, Any] | None = None
    ) -> None:
        self.cm, self._request = cm, request
        self.is_transposed = request.look.get("transpose", False)
        self.names = name_classes(cm, request.words)
        order, roles = np.arange(len(cm.names)), np.array(cm.roles)
        self._group_of: dict[int, str] = {}
        if groups is not None:
            members = group_indices(cm, groups)
            order = np.concatenate(list(members.values()))
            real = {
                name: at for name, at in members.items() if len(at) > 1 or roles[at[0]] == "class"
            }
            self._group_of = {index: name for name, at in real.items() for index in at.tolist()}
        answers = roles[order] != "abstain"
        self.actual, self.predicted = order[answers], np.append(order[answers], order[~answers])
        if (split := cm._n_row_classes) is not None:
            self.actual = self.actual[self.actual < split]
            self.predicted = self.predicted[self.predicted >= split]
        sides = self.actual, self.predicted
        self.rows: Indices
        self.columns: Indices
        self.rows, self.columns = sides[::-1] if self.is_transposed else sides
        column_of = np.full(len(order), -1)
        column_of[self.columns] = range(len(self.columns))
        self.diagonal: Indices = column_of[self.rows]

        unprinted = ("other", "background") if is_detector(cm) else ("other",)
        self.blank = tuple(
            self.locate(at, at) for at in np.flatnonzero(np.isin(roles, unprinted)).tolist()
        )

    def find_off_scale_cells(self, by: By | None) -> tuple[Cell, ...]:
        """Give the cells that the colour scale leaves out, when normalised `by` this.

        "other" against itself mixes right and wrong, and a background's own cell dwarfs the rest.
        Where that cell is empty, shares of the background only divide up the errors.
        """
        cm = self.cm
        cells = [(at, at) for at, role in enumerate(cm.roles) if role in ("other", "background")]
        if is_detector(cm) and by == "true":
            cells += [(cm.index(cm.background), at) for at in self.predicted]
        elif is_detector(cm) and by == "pred":
            cells += [(at, cm.index(cm.background)) for at in self.actual]
        return tuple(dict.fromkeys(self.locate(*cell) for cell in cells))

    def locate(self, actual: int, predicted: int) -> Cell:
        """Give the row and column at which a cell of the matrix is shown."""
        row, column = (predicted, actual) if self.is_transposed else (actual, predicted)
        return int(np.flatnonzero(self.rows == row)[0]), int(
            np.flatnonzero(self.columns == column)[0]
        )

    def arrange(self, table: NDArray[Any], divisor: NDArray[Any] | None = None) -> Values:
        """Show a table that is in the matrix's own order."""
        if self.is_transposed:
            table, divisor = table.T, None if divisor is None else divisor.T
        everything = np.arange(len(self.names))
        rows, columns = (
            None if np.array_equal(at, everything) else at for at in (self.rows, self.columns)
        )
        return Values(table, self.diagonal, divisor, rows, columns)

    def normalize(self, by: By | None) -> Values:
        """Show the counts or, normalised `by` this, the shares."""
        if by is None and self.cm.values != "counts":
            raise ValueError(
                'This table holds rates, so it has no counts to print. Use annot="percent", or'
                " start from the counts."
            )
        return self.arrange(self.cm.counts, None if by is None else self.cm.totals(by))

    def make_axis_specs(self, pinned: tuple[int, ...] = ()) -> tuple[AxisSpec, AxisSpec]:
        """Give the rows and the columns. The `pinned` classes stay named, whatever the size."""
        phrases = ("Predicted", "Actual") if self.is_transposed else ("Actual", "Predicted")
        rows = self._describe_axis(self.rows.tolist(), "ylabel", phrases[0], pinned)
        return rows, self._describe_axis(self.columns.tolist(), "xlabel", phrases[1], pinned)

    def _describe_axis(
        self,
        indices: list[int],
        option: Literal["xlabel", "ylabel"],
        phrase: str,
        pinned: tuple[int, ...],
    ) -> AxisSpec:
        words, roles, groups, start = self._request.words, self.cm.roles, [], 0
        for name, run in groupby(map(self._group_of.get, indices)) if self._group_of else ():
            stop = start + len(list(run))
            groups += [] if name is None else [Group(name, start, stop)]
            start = stop
        classes = words.count(sum(roles[index] == "class" for index in indices))
        return AxisSpec(
            tuple(self.names[index] for index in indices),
            self._request.get_text(option, phrase),
            option in self._request.look,
            tuple(groups),
            tuple(
                at for at, index in enumerate(indices) if index in pinned or roles[index] != "class"
            ),
            words("{classes} classes, by position", classes=classes),
            words(
                "{classes} classes in {groups} groups",
                classes=classes,
                groups=words.count(len(groups)),
            ),
        )
