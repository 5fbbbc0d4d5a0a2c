"""What a confusion matrix holds: its cells, its classes and their totals."""

from functools import cached_property
from typing import TYPE_CHECKING, Any, Self

import numpy as np

from cmplot.core.blocks import Array, divide, frozen
from cmplot.core.classes import ClassList
from cmplot.core.labels import Label
from cmplot.core.messages import check_choice, preview
from cmplot.core.tables.rates import AXES, MEANINGS, By, Values
from cmplot.core.text import as_text

if TYPE_CHECKING:
    import pandas as pd


class LabelledTable:
    """An immutable square table with actual classes down and predicted classes across."""

    counts: Array
    values: Values
    weighted: bool
    _classes: ClassList
    _whole: Any

    @classmethod
    def _of(
        cls,
        counts: Array,
        classes: ClassList,
        values: Values = "counts",
        weighted: bool = False,
        whole: Self | None = None,
    ) -> Self:
        """Wrap an array that is already checked and that nobody else can write to."""
        self = cls.__new__(cls)
        vars(self).update(
            counts=frozen(counts),
            values=values,
            weighted=weighted or (values == "counts" and counts.dtype.kind == "f"),
            _classes=classes,
            _whole=whole,
        )
        return self

    @property
    def classes(self) -> tuple[Label, ...]:
        """The classes in order: their names if they were given any, else their labels."""
        return self._classes.classes

    @property
    def names(self) -> tuple[str, ...]:
        """The classes as distinct strings."""
        return self._classes.names

    @property
    def positive(self) -> Label:
        """The positive class, or None if it is not known."""
        return self._classes.positive

    @property
    def whole(self) -> Self:
        """The matrix that a focused one came from; otherwise this one."""
        whole: Self = self if self._whole is None else self._whole
        return whole

    @property
    def rest(self) -> int | None:
        """The position of a focused matrix's "other" row and column; otherwise None."""
        return None if self._whole is None else len(self.counts) - 1

    @cached_property
    def actual_totals(self) -> Array:
        """The sum of each row."""
        return frozen(self.counts.sum(axis=1))

    @cached_property
    def predicted_totals(self) -> Array:
        """The sum of each column."""
        return frozen(self.counts.sum(axis=0))

    @property
    def total(self) -> float:
        """The sum of all cells: an int, unless some are fractional."""
        total: float = self.actual_totals.sum().item()
        return total

    def index(self, c: Label) -> int:
        """Give the position of a class, by its name or by its label in the data.

        Examples
        --------
        >>> from cmplot import confusion_matrix
        >>> cm = confusion_matrix([3, 7], [3, 3], classes={3: "cat", 7: "dog"})
        >>> cm.index("dog"), cm.index(7)
        (1, 1)
        """
        return self._classes.index(c)

    def find(self, c: Label) -> int | None:
        """Like `index`, but give None if there is no such class.

        Examples
        --------
        >>> from cmplot import confusion_matrix
        >>> cm = confusion_matrix(["cat", "dog"], ["cat", "cat"])
        >>> cm.find("dog"), cm.find("fox")
        (1, None)
        """
        return self._classes.find(c)

    def positive_index(self, positive: Label = None) -> int:
        """Give the position of this class, or else of the matrix's own positive class.

        Examples
        --------
        >>> from cmplot import confusion_matrix
        >>> confusion_matrix([0, 1], [0, 1], classes=[1, 0]).positive_index()
        0
        """
        if positive is None and self.positive is None:
            raise ValueError(
                f"Nothing says which of {preview(self.classes)} is the positive class. "
                f"Pass positive=, such as positive={self.classes[-1]!r}."
            )
        return self.index(self.positive if positive is None else positive)

    def totals(self, by: By) -> Array:
        """Give what `normalized` divides by, shaped to broadcast against `counts`.

        Examples
        --------
        >>> from cmplot import ConfusionMatrix
        >>> ConfusionMatrix([[3, 1], [0, 2]]).totals("true").tolist()
        [[4], [2]]
        """
        check_choice("by", by, tuple(AXES))
        if self.values != by:
            self._need_counts(f"Normalising by {by!r}", or_shares=True)
        if by == "all":
            sums = np.array([[self.total]])
        else:
            sums = self.actual_totals[:, None] if by == "true" else self.predicted_totals[None, :]
        # Rates stay as they were given, even where rounding keeps them from summing to 1.
        return (sums > 0).astype(np.float64) if self.values == by else sums

    def normalized(self, by: By = "true") -> Array:
        """Give each cell as a share.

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

    def to_frame(self) -> "pd.DataFrame":
        """Copy the cells into a pandas DataFrame, with the classes as index and columns.

        Examples
        --------
        >>> from cmplot import ConfusionMatrix
        >>> int(ConfusionMatrix([[3, 1], [0, 2]], ["cat", "dog"]).to_frame().loc["cat", "dog"])
        1
        """
        import pandas as pd

        index, columns = (pd.Index(self.classes, name=name) for name in ("Actual", "Predicted"))
        return pd.DataFrame(self.counts, index, columns, copy=True)

    def _need_counts(self, task: str, *, or_shares: bool = False) -> None:
        """Refuse a task on rates. With `or_shares`, shares of all items are enough for it."""
        if self.values != "counts" and not (or_shares and self.values == "all"):
            raise ValueError(
                f"{task} needs counts, but this matrix holds rates ({MEANINGS[self.values]}), "
                "which have lost them. Start from the counts or the labels; or, if these are "
                'weighted counts, use ConfusionMatrix(table, values="counts").'
            )

    def __array__(self, dtype: Any = None, copy: bool | None = None) -> Array:
        return np.array(self.counts, dtype=dtype, copy=copy)

    def __repr__(self) -> str:
        return as_text(self.counts, self.names, self.values, self.weighted)

    def __eq__(self, other: object) -> bool:
        if not isinstance(other, LabelledTable):
            return NotImplemented
        return self._facts() == other._facts() and np.array_equal(self.counts, other.counts)

    def __hash__(self) -> int:
        return hash((self._facts(), self.total))

    def _facts(self) -> tuple[Any, ...]:
        return self.classes, self.values, self.weighted, self.positive, self._whole

    def __reduce__(self) -> tuple[Any, ...]:
        # Caches are left behind, and the array, which unpickles writable, is frozen again.
        return self._of, (self.counts, self._classes, self.values, self.weighted, self._whole)

    def __setattr__(self, name: str, value: object) -> None:
        raise AttributeError(f"A {type(self).__name__} cannot be changed. Make a new one instead.")

    def __delattr__(self, name: str) -> None:
        self.__setattr__(name, None)
