"""The confusion matrix."""

import os
from collections.abc import Mapping, Sequence
from dataclasses import replace
from typing import TYPE_CHECKING, Any, Literal, Self

import numpy as np

from cmplot.core import rearrange
from cmplot.core.classes import ClassList, read_classes_by_position
from cmplot.core.confusions import Confusion, check_how_many, find_class_errors, find_largest_errors
from cmplot.core.counting.locating import find_items
from cmplot.core.crosstab.table import read_table
from cmplot.core.joining import join_classes
from cmplot.core.labels import Label
from cmplot.core.metrics import MetricsMixin
from cmplot.core.pending import Counts, PendingCounts
from cmplot.core.ready import ReadyTable
from cmplot.core.roles import (
    drop_background,
    mark_evident_background,
    mark_table,
    read_roles,
)
from cmplot.core.text import format_matrix
from cmplot.stats.catalog import lookup
from cmplot.stats.normalization import ValueKind
from cmplot.utils.blocks import Array, divide, narrow_to_integers

if TYPE_CHECKING:
    import pandas as pd


class ConfusionMatrix(MetricsMixin):
    """How often each actual class (row) was predicted as each class (column). Immutable.

    To count labels, use `confusion_matrix`. Matrices add, with ``+`` or ``sum``, aligned by class.

    Parameters
    ----------
    counts : array-like, tensor or DataFrame
        A square table, which is copied. A DataFrame is aligned by its row and column names.
    classes : sequence or mapping, optional
        The name of each row, or ``{id: name}``, or ``{name: id}``. For a table that has labels
        already, it means what it does in `confusion_matrix`.
    rows : {"actual", "predicted"}, optional
        What the given table's rows are. By default what its titles say, or else actual.
    values : {"auto", "counts", "true", "pred", "all"}
        What it holds: counts, or rates by actual class, by predicted class or over all items.
        "auto" takes fractions that sum to 1 or 100 as rates.
    positive : label or name, optional
        The positive class.
    background : label or name, or False, optional
        The class that means "nothing", which no average covers. If `classes` leaves it out, it
        is the last. By default, a class named "background" whose own cell is 0.
    abstain : label or name, optional
        The column for "no valid answer". The table need not have a row for it.

    Attributes
    ----------
    values : {"counts", "true", "pred", "all"}
        What `counts` holds.
    weighted : bool
        Whether the cells are sums of weights, not numbers of items.

    Examples
    --------
    >>> from cmplot import ConfusionMatrix
    >>> cm = ConfusionMatrix([[25, 15], [10, 50]], ["healthy", "ill"])
    >>> cm + cm
    ConfusionMatrix: 2 classes, 200 items
    actual \\ predicted  healthy  ill
    healthy                  50   30
    ill                      20  100
    """

    def __init__(
        self,
        counts: Any,
        classes: Any = None,
        *,
        rows: Literal["actual", "predicted"] | None = None,
        values: ValueKind | Literal["auto"] = "auto",
        positive: Label = None,
        background: Label = None,
        abstain: Label = None,
    ) -> None:
        named = read_roles(background, abstain)
        is_table = not isinstance(counts, ConfusionMatrix)
        if is_table:
            table: Any = read_table(counts, rows, values, classes, named.get("abstain"))
            if isinstance(table, ReadyTable):
                labels = None if table.labels is None else list(table.labels)
                found = read_classes_by_position(labels, len(table.counts))
                counts = self._of(table.counts, replace(found, split=table[3]), table.values)
                vars(counts)["_rounded"] = table.rounded
            else:
                counts = self._of(*table)
        elif rows not in (None, "actual") or values not in ("auto", counts.values):
            raise ValueError(
                f"rows={rows!r} and values={values!r} describe a table, but this is a "
                "ConfusionMatrix already. Pass its .to_frame() to read it another way."
            )
        is_bare = counts._classes.unnamed
        if classes is not None:
            counts = counts._renamed(classes, list(named.values()))
        if named or background is False:
            counts._need_whole("given a background or an abstain column")
        found = drop_background(counts._classes) if background is False else counts._classes
        found = mark_table(counts.counts, found, named, by_position=is_bare)
        if background is None and (is_table or is_bare):
            found = mark_evident_background(counts.counts, found)
        found = found.with_positive(positive)
        vars(self).update(vars(counts if found is counts._classes else counts._with(found)))

    @classmethod
    def _of(
        cls,
        cells: Counts,
        classes: ClassList,
        values: ValueKind = "counts",
        weighted: bool = False,
        whole: Self | None = None,
    ) -> Self:
        """Wrap an array that is already checked and that nobody else can write to."""
        self = cls.__new__(cls)
        if not isinstance(cells, PendingCounts):
            weighted = weighted or (values == "counts" and cells.dtype.kind == "f")
        vars(self).update(
            values=values, weighted=weighted, _cells=cells, _classes=classes, _whole=whole
        )
        return self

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

    def save(self, path: str | os.PathLike[str]) -> None:
        """Write the matrix to a .json file, from which `read` gives it back with nothing lost.

        Examples
        --------
        >>> from cmplot import ConfusionMatrix, read
        >>> cm = ConfusionMatrix([[8, 0, 2], [1, 9, 0], [4, 0, 6]], ["cat", "car", "dog"]).focus(2)
        >>> cm.save("run.json")
        >>> read("run.json") == cm
        True
        """
        from cmplot.core.storage import write_stored
        from cmplot.utils.files import write_whole

        if not os.fspath(path).lower().endswith(".json"):
            raise ValueError(
                f"A matrix is saved as JSON, so end {os.fspath(path)!r} in .json. For a figure, "
                "use plot_confusion_matrix(cm).save; for the counts alone, cm.to_frame().to_csv."
            )
        write_whole(path, write_stored(self))

    def where(self, y_true: Any, y_pred: Any, actual: Label, predicted: Label = None) -> Array:
        """Give the positions of the items in one cell.

        Parameters
        ----------
        y_true, y_pred
            The labels or scores, as they were given to `confusion_matrix`.
        actual, predicted : label or name
            The cell's row and column. After `merge` or `focus`, they may be a group or "other".

        Examples
        --------
        >>> from cmplot import confusion_matrix
        >>> y_true, y_pred = [0, 1, 1, 0, 1], [0, 0, 1, 0, 0]
        >>> cm = confusion_matrix(y_true, y_pred, ["cat", "dog"])
        >>> cm.where(y_true, y_pred, "dog", "cat").tolist()
        [1, 4]
        """
        if predicted is None:
            others = [c for c in self.classes if c != self.classes[self.index(actual)]]
            cells = [self.where(y_true, y_pred, actual, c) for c in others]
            return np.sort(np.concatenate([np.empty(0, np.intp), *cells]))
        row, column = self.index(actual), self.index(predicted)
        items = find_items(y_true, y_pred, self._classes, row, column)
        # A detector has no true negatives, although one_vs_rest pools other classes in that cell.
        is_uncounted = row == column and self.roles[row] == "background"
        return items[:0] if is_uncounted and not self.counts[row, row] else items

    def one_vs_rest(self, c: Label) -> Self:
        """Give ``[[TN, FP], [FN, TP]]`` for one class, which becomes the positive class.

        Abstentions keep a third column.

        Examples
        --------
        >>> from cmplot import ConfusionMatrix
        >>> cm = ConfusionMatrix([[8, 1, 1], [1, 9, 1], [2, 1, 7]], ["A", "B", "C"])
        >>> cm.one_vs_rest("A")
        ConfusionMatrix: 2 classes, 31 items
        actual \\ predicted  not A  A
        not A                  18  3
        A                       2  8
        """
        at = self.positive_index(c)
        if len(self.counts) == 2 and self.rest is None and self.abstain is None:
            return self._on(self._classes.take([1 - at, at]).with_positive(self.classes[at]))
        self._need_counts("one_vs_rest", or_shares=True)
        return self._like(*rearrange.oppose_class(self._measures.tally, self._classes, at))

    def reorder(self, by: Any) -> Self:
        """Put the classes in another order.

        Parameters
        ----------
        by : sequence or str
            Every class, in the new order; or a per-class metric, lowest first; or "cluster",
            which puts classes that are confused with each other side by side. A background or
            an abstain column that is not listed goes last.

        Examples
        --------
        >>> from cmplot import ConfusionMatrix
        >>> cm = ConfusionMatrix([[8, 0, 2], [0, 9, 0], [4, 0, 6]], ["cat", "car", "dog"])
        >>> cm.reorder("recall").classes, cm.reorder("cluster").classes
        (('dog', 'cat', 'car'), ('cat', 'dog', 'car'))
        """
        if not isinstance(by, str):
            order = rearrange.read_order(self._classes, by)
        elif by == "cluster":
            order = rearrange.order_by_cluster(self.counts, self._classes)
        elif lookup(by, beside=["cluster"]).per_class:
            real = np.array(self._classes.having("class"), np.intp)
            order = real[np.argsort(self.metric(by)[real], kind="stable")].tolist()
        else:
            raise ValueError(
                f"{by} is one number for the whole matrix, so it cannot order the classes. "
                "Use a per-class metric, such as 'recall', or 'cluster'."
            )
        return self._on(rearrange.put_in_order(self._classes, order))

    def merge(self, groups: Mapping[Any, Any]) -> Self:
        """Pool classes into groups. A class in no group stays as it is.

        Parameters
        ----------
        groups : mapping
            ``{class: group}`` or ``{group: [classes]}``.

        Examples
        --------
        >>> from cmplot import ConfusionMatrix
        >>> cm = ConfusionMatrix([[8, 0, 2], [1, 9, 0], [4, 0, 6]], ["cat", "car", "dog"])
        >>> cm.merge({"animal": ["cat", "dog"], "vehicle": ["car"]}).counts.tolist()
        [[20, 0], [1, 9]]
        """
        self._need_counts("Merging", or_shares=True)
        self._need_whole("merged")
        return self._like(*rearrange.merge_classes(self.counts, self._classes, groups))

    def focus(self, classes_or_n: Any) -> Self:
        """Keep a few classes, and pool the rest into a row and column named "other".

        The kept classes' metrics and the overall metrics stay those of the whole matrix. A
        background and an abstain column are kept too.

        Parameters
        ----------
        classes_or_n : sequence or int
            The classes to keep, in order; or how many of the most confused with each other.

        Examples
        --------
        >>> from cmplot import confusion_matrix
        >>> cm = confusion_matrix(list("aaabbccdd"), list("abbabcddd"))
        >>> cm.focus(2).classes
        ('a', 'b', 'other')
        >>> cm.focus(2).metric("accuracy") == cm.metric("accuracy")
        True
        """
        whole = self.whole
        whole._require_diagonal("focus")
        kept = rearrange.choose_focus(whole.counts, whole._classes, classes_or_n)
        if kept == list(range(len(whole.counts))):
            return whole
        if set(kept).issuperset(whole._classes.having("class")):
            return whole._on(rearrange.put_in_order(whole._classes, kept))
        self._need_counts("Focusing", or_shares=True)
        return self._like(*rearrange.pool_others(whole.counts, whole._classes, kept), whole)

    def top_confusions(
        self, n: int = 15, *, actual: Label = None, predicted: Label = None
    ) -> list[Confusion]:
        """List the n largest cells off the diagonal, or as many as are not zero.

        Returns
        -------
        list of Confusion
            Records with `actual`, `predicted`, `count` and `share` (of the actual class), largest
            count first, and in reading order where counts tie.

        Examples
        --------
        >>> from cmplot import ConfusionMatrix
        >>> ConfusionMatrix([[8, 2], [4, 6]], ["cat", "dog"]).top_confusions(1)
        [Confusion(actual='dog', predicted='cat', count=4, share=0.4)]
        """
        self._require_diagonal("Finding confusions")
        n = check_how_many(n, "top_confusions")
        row, column = (None if c is None else self.index(c) for c in (actual, predicted))
        if row is None and column is None:
            cells = find_largest_errors(self.counts, n, self.rest)
        else:
            cells = find_class_errors(self.counts, n, row, column)
        totals = np.zeros(len(self.counts)) if self.values == "pred" else self.totals("true")[:, 0]
        return [
            Confusion(
                self.classes[i],
                self.classes[j],
                self.counts.item(i, j),
                float(divide(self.counts[i, j], totals[i])),
            )
            for i, j in cells
        ]

    def __add__(self, other: "ConfusionMatrix") -> Self:
        if not isinstance(other, ConfusionMatrix):
            raise TypeError(
                f"A ConfusionMatrix adds only to another, not to {type(other).__name__}. "
                "Wrap a table in ConfusionMatrix(table, classes)."
            )
        for each in (self, other):
            if each.values != "counts" or each._whole is not None:
                each._need_counts("Adding")
                each._need_whole("added")
        classes = join_classes([self._classes, other._classes])
        cells = rearrange.add_cells(
            (self._cells, self._classes), (other._cells, other._classes), classes
        )
        return self._of(cells, classes, weighted=self.weighted or other.weighted)

    # Makes `array + cm` come here too. numpy would add by position, and spread a batch that saw
    # one class over every cell.
    __array_priority__ = 1

    def __radd__(self, other: Any) -> Self:
        return self if isinstance(other, int) and other == 0 else self + other  # sum starts at 0

    def _like(self, cells: Array, classes: ClassList, whole: Self | None = None) -> Self:
        """Wrap new cells that hold what these do."""
        cells = narrow_to_integers(cells) if self.values == "counts" else cells
        return self._of(cells, classes, self.values, self.weighted, whole)

    def _with(self, classes: ClassList) -> Self:
        """Give the same cells another list of classes."""
        return self._of(self.counts, classes, self.values, self.weighted, self._whole)

    def _on(self, classes: ClassList) -> Self:
        """Rearrange onto a list that has every class of this matrix."""
        cells = rearrange.move_cells(self.counts, self._classes, classes)
        return self._of(cells, classes, self.values, self.weighted, self._whole)

    def _renamed(self, classes: Any, extras: Sequence[Label] = ()) -> Self:
        """Apply `classes` as if it had been given when counting. It may leave out `extras`."""
        old = self._classes
        if self.rest is not None:
            whole = self.whole._renamed(classes)
            name_of = dict(zip(whole._classes.labels, whole.classes, strict=True))
            kept = [old.labels[at] for at in old.having("class")]
            return whole.focus([name_of.get(label, label) for label in kept])
        if old.unnamed:
            return self._with(rearrange.rename_rows(old, classes, extras))
        occurs = (self.actual_totals > 0) | (self.predicted_totals > 0)
        cells, new = rearrange.rename_labels(self.counts, old, classes, occurs, extras)
        return self._of(cells, new, self.values, self.weighted)

    def __array__(self, dtype: Any = None, copy: bool | None = None) -> Array:
        return np.array(self.counts, dtype=dtype, copy=copy)

    def __repr__(self) -> str:
        return format_matrix(self.counts, self._classes, self.values, self.weighted)

    def __eq__(self, other: object) -> bool:
        if not isinstance(other, ConfusionMatrix):
            return NotImplemented
        return self._facts() == other._facts() and np.array_equal(self.counts, other.counts)

    def __hash__(self) -> int:
        return hash((self._facts(), self.total))

    def _facts(self) -> tuple[Any, ...]:
        kinds = self.roles, self.disjoint, self.values, self.weighted
        return self.classes, kinds, self.positive, self._whole

    def __reduce__(self) -> tuple[Any, ...]:
        # Caches are left behind, and the array, which unpickles writable, is frozen again.
        return self._of, (self.counts, self._classes, self.values, self.weighted, self._whole)

    def __setattr__(self, name: str, value: object) -> None:
        raise AttributeError(f"A {type(self).__name__} cannot be changed. Make a new one instead.")

    def __delattr__(self, name: str) -> None:
        self.__setattr__(name, None)
