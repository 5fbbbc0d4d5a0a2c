"""The data that a confusion matrix holds, and its read-only properties."""

from functools import cached_property
from typing import Any, Self

import numpy as np

from cmplot.core.classes import ClassList, Role
from cmplot.core.labels import Label
from cmplot.core.pending import Counts, to_table
from cmplot.core.schema import Schema
from cmplot.core.subjects import SubjectCounts
from cmplot.stats.normalization import AXES, MEANINGS, By, ValueKind
from cmplot.stats.reweighting import Reweighting
from cmplot.stats.subjects import SubjectCells
from cmplot.utils.blocks import Array, divide, freeze
from cmplot.utils.messages import check_choice, preview


class MatrixBase:
    """The cells and classes of a matrix. `ConfusionMatrix` adds metrics and operations."""

    # These fields are the whole state. Anything else in the instance is a cache.
    _cells: Counts
    _schema: Schema
    values: ValueKind = "counts"
    weighted: bool = False
    dependent: bool = False
    # The cells are shares of all items, rounded too coarsely to give metrics.
    _rounded: bool = False
    # True negatives were counted, even if the background's own cell happens to be 0.
    _negatives_counted: bool = False
    _subjects: SubjectCounts | None = None
    _reweighting: Reweighting | None = None
    _whole: Any = None

    @classmethod
    def _of(cls, cells: Counts, schema: Schema, **fields: Any) -> Self:
        """Make a matrix from cells that are already checked, and that nobody else can write to."""
        self = cls.__new__(cls)
        vars(self).update(fields, _cells=cells, _schema=schema)
        if isinstance(cells, np.ndarray) and cells.dtype.kind == "f" and self.values == "counts":
            vars(self)["weighted"] = True
        return self

    def __getstate__(self) -> dict[str, Any]:
        return {name: getattr(self, name) for name in MatrixBase.__annotations__}

    def _replace(self, **changes: Any) -> Self:
        """Return a copy with some fields replaced, and with empty caches."""
        fields = self.__getstate__() | changes
        return self._of(fields.pop("_cells"), fields.pop("_schema"), **fields)

    def __setattr__(self, name: str, value: object) -> None:
        raise AttributeError(f"A {type(self).__name__} cannot be changed. Make a new one instead.")

    def __delattr__(self, name: str) -> None:
        self.__setattr__(name, None)

    @cached_property
    def counts(self) -> Array:
        """The cells, read-only: int64 if all are whole, else float64. Rates are fractions of 1."""
        table = vars(self)["_cells"] = to_table(self._cells)
        return freeze(table)

    @property
    def classes(self) -> tuple[Label, ...]:
        """The classes in order: their names if they were given any, else their labels."""
        return self._classes.classes

    @property
    def names(self) -> tuple[str, ...]:
        """The classes as distinct strings."""
        return self._classes.names

    @property
    def ordered(self) -> bool:
        """Whether the order of the classes was stated, as by `classes`, rather than sorted."""
        return self.whole._classes.ordered

    @property
    def positive(self) -> Label:
        """The positive class, or None if it is not known."""
        return self._classes.explicit_positive if self.disjoint else self._classes.positive

    @property
    def whole(self) -> Self:
        """The matrix that a focused one came from; otherwise this one."""
        whole: Self = self if self._whole is None else self._whole
        return whole

    @property
    def rest(self) -> int | None:
        """The position of a focused matrix's "other" row and column; otherwise None."""
        return None if self._whole is None else self.roles.index("other")

    @property
    def roles(self) -> tuple[Role, ...]:
        """What each position is: "class", "background", "abstain" (or ignored), or "other"."""
        return self._classes.roles

    @property
    def background(self) -> Label:
        """The class that means "nothing", or None."""
        return self._classes.last("background")

    @property
    def abstain(self) -> Label:
        """The column for no valid answer, or None. An ignored label that has a column is one."""
        return self._classes.last("abstain")

    @property
    def disjoint(self) -> bool:
        """Whether rows and columns are different things, such as species and clusters."""
        return self._n_row_classes is not None

    @property
    def n_subjects(self) -> int | None:
        """The number of subjects that have items, or None if `subject` was not given."""
        return None if self._subjects is None else len(self._subjects.table.ids)

    @cached_property
    def actual_totals(self) -> Array:
        """The sum of each row."""
        return freeze(self.counts.sum(axis=1))

    @cached_property
    def predicted_totals(self) -> Array:
        """The sum of each column."""
        return freeze(self.counts.sum(axis=0))

    @property
    def total(self) -> float:
        """The sum of all cells: an int, unless some are fractional."""
        total: float = self.actual_totals.sum().item()
        return total

    def index(self, c: Label) -> int:
        """Return the position of a class, given by its name or by its label in the data.

        Examples
        --------
        >>> from cmplot import confusion_matrix
        >>> cm = confusion_matrix([3, 7], [3, 3], classes={3: "cat", 7: "dog"})
        >>> cm.index("dog"), cm.index(7)
        (1, 1)
        """
        return self._classes.index(c)

    def find(self, c: Label) -> int | None:
        """Like `index`, but return None if there is no such class.

        Examples
        --------
        >>> from cmplot import confusion_matrix
        >>> cm = confusion_matrix(["cat", "dog"], ["cat", "cat"])
        >>> cm.find("dog"), cm.find("fox")
        (1, None)
        """
        return self._classes.find(c)

    def positive_index(self, positive: Label = None) -> int:
        """Return the position of this class, or else of the matrix's own positive class.

        Examples
        --------
        >>> from cmplot import confusion_matrix
        >>> confusion_matrix([0, 1], [0, 1], classes=[1, 0]).positive_index()
        0
        """
        self._require_diagonal("A positive class")
        return self._classes.positive_index(positive)

    def totals(self, by: By) -> Array:
        """Return what `normalized` divides by, shaped to broadcast against `counts`.

        Examples
        --------
        >>> from cmplot import ConfusionMatrix
        >>> ConfusionMatrix([[3, 1], [0, 2]]).totals("true").tolist()
        [[4], [2]]
        """
        check_choice("by", by, tuple(AXES))
        if self.values != by:
            self._require_counts(f"Normalising by {by!r}", or_shares=True)
            self._require_precise(f"Shares by {by!r}")
        if by == "all":
            sums = np.array([[self.total]])
        else:
            sums = self.actual_totals[:, None] if by == "true" else self.predicted_totals[None, :]
        # Rates stay as they were given, even where rounding keeps them from summing to 1.
        return (sums > 0).astype(np.float64) if self.values == by else sums

    def normalized(self, by: By = "true") -> Array:
        """Return each cell as a share.

        Parameters
        ----------
        by : {"true", "pred", "all"}
            Of its row (the actual class), of its column, or of all items.

        Returns
        -------
        numpy.ndarray
            NaN along a row or column that has nothing to take a share of.

        Examples
        --------
        >>> from cmplot import ConfusionMatrix
        >>> ConfusionMatrix([[3, 1], [0, 0]]).normalized("true").tolist()
        [[0.75, 0.25], [nan, nan]]
        """
        return divide(self.counts, self.totals(by))

    @property
    def _classes(self) -> ClassList:
        return self._schema.classes

    @property
    def _labels(self) -> tuple[Label, ...]:
        return self._classes.labels

    @property
    def _n_row_classes(self) -> int | None:
        return self._schema.shape.n_row_classes

    @property
    def _subject_cells(self) -> SubjectCells | None:
        return None if self._subjects is None else self._subjects.table.cells

    @property
    def _has_negatives(self) -> bool:
        """False for a detector, whose true negatives (the background's own cell) are unknown."""
        return self._negatives_counted or all(
            self.counts[at, at] for at in self._classes.having("background")
        )

    def _real_index(self, c: Label) -> int:
        return self._classes.real_index(c)

    def _positions_in(self, other: "MatrixBase") -> Array:
        """Return the position of each class in a matrix that has them all, such as a sum."""
        return other._classes.locate(self.classes)

    def _require_counts(self, task: str, *, or_shares: bool = False) -> None:
        """Raise ValueError if the cells are rates. `or_shares` allows shares of all items."""
        if self.values == "counts" or (or_shares and self.values == "all"):
            return
        if self._reweighting is not None:
            raise ValueError(
                f"{task} needs counts, but a reweighted matrix holds shares of the population. "
                "Use the matrix from before reweight(), and reweight last."
            )
        raise ValueError(
            f"{task} needs counts, but this matrix holds rates ({MEANINGS[self.values]}), "
            "which have lost them. Start from the counts or the labels; or, if these are "
            'weighted counts, use ConfusionMatrix(table, values="counts").'
        )

    def _require_precise(self, task: str) -> None:
        """Raise ValueError if rounding has erased the small cells."""
        if self._rounded:
            raise ValueError(
                f"{task} cannot be computed from these shares of all items. They are rounded so "
                f"coarsely that small cells are lost (they sum to {self.total:.4g}). Start from "
                "the counts or the labels, or save the shares with more decimals."
            )

    def _require_diagonal(self, task: str) -> None:
        """Raise ValueError if rows and columns are different things."""
        if (n_rows := self._n_row_classes) is not None:
            rows, columns = self.classes[:n_rows], self.classes[n_rows:]
            raise ValueError(
                f"{task} needs a diagonal, but no class is both a row ({preview(rows, 3)}) and a "
                f"column ({preview(columns, 3)}), so no cell is correct. If the columns are "
                "clusters, call .match() first. Otherwise write both sides in the same labels; "
                "or, for a model that is simply wrong, list all of them in classes=."
            )

    def _require_unfocused(self, verb: str) -> None:
        """Raise ValueError if some classes are pooled into "other"."""
        if self.rest is not None:
            raise ValueError(
                f"A focused matrix cannot be {verb}, as {self.classes[self.rest]!r} is not one "
                "class. Use its .whole, and focus afterwards."
            )
