"""A matrix as a figure shows it: in display order, counted or normalised."""

from collections.abc import Mapping
from itertools import accumulate
from typing import Any, Literal

import numpy as np

from cmplot.core.groups import group_indices
from cmplot.core.matrix import ConfusionMatrix
from cmplot.core.tables.rates import By
from cmplot.draw.colour import Floats
from cmplot.draw.field import Field, Indices
from cmplot.draw.names import Group, Names
from cmplot.draw.palette import Quantity

Normalize = bool | Literal["true", "pred", "all"] | None

SHARES: dict[By, str] = {
    "true": "Share of actual class",
    "pred": "Share of predicted class",
    "all": "Share of all items",
}


def normalisation(normalize: object, *matrices: ConfusionMatrix) -> By | None:
    """What to normalise by, or None for counts. Tables of rates draw as what they are."""
    if normalize is None or isinstance(normalize, bool | np.bool_):
        if normalize:
            return "true"
        return next((cm.values for cm in matrices if cm.values != "counts"), None)
    for by in SHARES:
        if isinstance(normalize, str) and normalize == by:
            return by
    raise ValueError(
        f'normalize={normalize!r} is not understood. Give False for counts, True or "true" for'
        ' shares of each row, "pred" for shares of each column, or "all".'
    )


def quantity(by: By | None, *matrices: ConfusionMatrix) -> Quantity:
    weighted = any(cm.weighted for cm in matrices)
    if by is None:
        whole = all(cm.counts.dtype.kind != "f" for cm in matrices)
        return Quantity("Weighted count" if weighted else "Count", whole=whole)
    label = f"Weighted {SHARES[by].lower()}" if weighted else SHARES[by]
    return Quantity(label, share=True, of_everything=by == "all")


class Shown:
    """Groups change the order on the figure alone: metrics always come from the matrix itself."""

    def __init__(self, cm: ConfusionMatrix, groups: Mapping[Any, Any] | None = None) -> None:
        self.cm = cm
        self._order: Indices | None = None
        self._fields: dict[By | None, Field] = {}
        texts, blocks = cm.names, []
        if groups is not None:
            members = group_indices(cm, groups)
            self._order = np.concatenate(list(members.values()))
            texts = tuple(cm.names[index] for index in self._order)
            stops = accumulate(map(len, members.values()))
            blocks = [
                Group(name, stop - len(indices), stop)
                for (name, indices), stop in zip(members.items(), stops, strict=True)
                if list(indices) != [cm.rest]
            ]
        self.blank = None if cm.rest is None else self.position(cm.rest)
        self.names = Names(texts, blocks, pinned=() if self.blank is None else (self.blank,))

    @property
    def texts(self) -> list[str]:
        """The classes, in the matrix's own order, and then their groups."""
        return [*self.cm.names, *(group.name for group in self.names.groups)]

    def position(self, index: int) -> int:
        """Where the matrix's class at ``index`` is shown."""
        return index if self._order is None else int(np.flatnonzero(self._order == index)[0])

    def field(self, by: By | None) -> Field:
        if by not in self._fields:
            if by is None and self.cm.values != "counts":
                raise ValueError(
                    "This table holds rates, so it has no counts to print. Use"
                    ' annot="percent", or start from the counts.'
                )
            divisor = None if by is None else self.cm.totals(by)
            self._fields[by] = Field(self.cm.counts, divisor, self._order, self.blank)
        return self._fields[by]

    def per_class(self, values: Any) -> Floats:
        """One value a class, in display order, with none for a focused matrix's "other"."""
        shown = np.array(values, dtype=float)
        if self.cm.rest is not None:
            shown[self.cm.rest] = np.nan
        return shown if self._order is None else shown[self._order]
