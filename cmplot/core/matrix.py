"""The confusion matrix, and the ways to make one from another."""

from collections.abc import Mapping, Sequence
from dataclasses import replace
from numbers import Number
from typing import Any, Literal, Self

import numpy as np

from cmplot.core.blocks import Array, divide, gather, narrowed, pool
from cmplot.core.classes import ClassList, classes_by_position, classes_over, union
from cmplot.core.cluster import cluster_order
from cmplot.core.confusions import Confusion, check_how_many, largest_errors, most_confused
from cmplot.core.groups import members_of
from cmplot.core.labels import Label
from cmplot.core.measures import MeasuredTable
from cmplot.core.messages import preview
from cmplot.core.metrics.catalog import lookup
from cmplot.core.tables.rates import Values
from cmplot.core.tables.table import read_table


class ConfusionMatrix(MeasuredTable):
    """How often each actual class (row) was predicted as each class (column). Immutable.

    To count labels, use `confusion_matrix`. Matrices add, with ``+`` or ``sum``, aligned by class.

    Parameters
    ----------
    counts : array-like, tensor or DataFrame
        A square table, which is copied. A DataFrame is aligned by its row and column names.
    classes : sequence or mapping, optional
        The name of each row, or ``{id: name}``, or ``{name: id}``. For a table that has labels
        already, it means what it does in `confusion_matrix`.
    rows : {"actual", "predicted"}
        What the given table's rows are.
    values : {"auto", "counts", "true", "pred", "all"}
        What it holds: counts, or rates by actual class, by predicted class or over all items.
        "auto" takes fractions that sum to 1 or 100 as rates.
    positive : label or name, optional
        The positive class.

    Attributes
    ----------
    counts : numpy.ndarray
        Read-only; int64 if every count is whole, else float64. Rates are fractions of 1.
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
        rows: Literal["actual", "predicted"] = "actual",
        values: Values | Literal["auto"] = "auto",
        positive: Label = None,
    ) -> None:
        if not isinstance(counts, ConfusionMatrix):
            counts = self._of(*read_table(counts, rows, values))
        elif rows != "actual" or values not in ("auto", counts.values):
            raise ValueError(
                f"rows={rows!r} and values={values!r} describe a table, but this is a "
                "ConfusionMatrix already. Pass its .to_frame() to read it another way."
            )
        if classes is not None:
            counts = counts._renamed(classes)
        if positive is not None:
            counts = counts._on(counts._classes.with_positive(counts._one_class(positive)))
        vars(self).update(vars(counts))

    def one_vs_rest(self, c: Label) -> Self:
        """Give ``[[TN, FP], [FN, TP]]`` for one class, which becomes the positive class.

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
        at = self.index(self._one_class(c))
        if len(self.counts) == 2 and self.rest is None:
            return self._on(self._classes.take([1 - at, at]).with_positive(self.classes[at]))
        self._need_counts("one_vs_rest", or_shares=True)
        t, rest = self._tally, f"not {self.names[at]}"
        pair = ClassList((rest, self._classes.labels[at]), (rest, self.classes[at]))
        cells = np.array([[t.tn[at], t.fp[at]], [t.fn[at], t.tp[at]]])
        return self._like(cells, pair.with_positive(self.classes[at]))

    def reorder(self, by: Any) -> Self:
        """Put the classes in another order.

        Parameters
        ----------
        by : sequence or str
            Every class, in the new order; or a per-class metric, lowest first; or "cluster",
            which puts classes that are confused with each other side by side.

        Examples
        --------
        >>> from cmplot import ConfusionMatrix
        >>> cm = ConfusionMatrix([[8, 0, 2], [0, 9, 0], [4, 0, 6]], ["cat", "car", "dog"])
        >>> cm.reorder("recall").classes, cm.reorder("cluster").classes
        (('dog', 'cat', 'car'), ('cat', 'dog', 'car'))
        """
        real = slice(self.rest)
        if not isinstance(by, str):
            order = [at for at in self._classes.indices(by, "The order") if at != self.rest]
            if left := sorted(set(range(len(self.counts))[real]).difference(order)):
                raise ValueError(
                    f"The order leaves out {preview(self.classes[at] for at in left)}. "
                    "List every class, or use focus to keep only some."
                )
        elif by == "cluster":
            order = cluster_order(self.counts[real, real])
        elif lookup(by, beside=["cluster"]).per_class:
            order = np.argsort(self.metric(by)[real], kind="stable").tolist()
        else:
            raise ValueError(
                f"{by} is one number for the whole matrix, so it cannot order the classes. "
                "Use a per-class metric, such as 'recall', or 'cluster'."
            )
        return self._on(self._classes.take(order if self.rest is None else [*order, self.rest]))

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
        members = members_of(self._classes, groups, self._classes)
        return self._like(pool(self.counts, list(members.values())), ClassList.of(list(members)))

    def focus(self, classes_or_n: Any) -> Self:
        """Keep a few classes, and pool the rest into a last row and column named "other".

        The kept classes' metrics and the overall metrics stay those of the whole matrix.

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
        if isinstance(classes_or_n, Number):
            n = check_how_many(classes_or_n, "focus")
            if n >= len(whole.counts):
                return whole  # in clustered order, its weighted kappas would change
            kept = most_confused(whole.counts, n)
            kept = [kept[at] for at in cluster_order(gather(whole.counts, kept, kept))]
        else:
            kept = whole._classes.indices(classes_or_n, "The argument of focus")
        classes = whole._classes.take(kept)
        if len(kept) == len(whole.counts):
            return whole._on(classes)
        self._need_counts("Focusing", or_shares=True)
        other = "other"
        while whole._classes.find(other) is not None:
            other = f"all {other}"
        stated = whole.positive if whole.positive in classes.classes else None
        classes = ClassList((*classes.labels, other), (*classes.classes, other), stated=stated)
        groups = [*np.array(kept)[:, None], np.delete(np.arange(len(whole.counts)), kept)]
        return self._like(pool(whole.counts, groups), classes, whole)

    def top_confusions(self, n: int = 15) -> list[Confusion]:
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
        real = slice(self.rest)
        cells = largest_errors(self.counts[real, real], check_how_many(n, "top_confusions"))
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
            each._need_counts("Adding")
            each._need_whole("added")
        classes = union([self._classes, other._classes])
        cells = narrowed(self._cells_on(classes) + other._cells_on(classes))
        return self._of(cells, classes, weighted=self.weighted or other.weighted)

    # Makes `array + cm` come here too. numpy would add by position, and spread a batch that saw
    # one class over every cell.
    __array_priority__ = 1

    def __radd__(self, other: Any) -> Self:
        return self if isinstance(other, int) and other == 0 else self + other  # sum starts at 0

    def _one_class(self, c: Label) -> Label:
        if self.index(c) == self.rest:
            raise ValueError(f"{c!r} is not one class, but all that focus left out. Name a class.")
        return c

    def _like(self, cells: Array, classes: ClassList, whole: Self | None = None) -> Self:
        cells = narrowed(cells) if self.values == "counts" else cells
        return self._of(cells, classes, self.values, self.weighted, whole)

    def _cells_on(self, classes: ClassList) -> Array:
        if classes.classes == self.classes:
            return self.counts
        position = {each: at for at, each in enumerate(self.classes)}
        return self._cells_from([position.get(each, -1) for each in classes.classes])

    def _cells_from(self, sources: Sequence[int]) -> Array:
        same = sources == list(range(len(self.counts)))
        return self.counts if same else gather(self.counts, sources, sources)

    def _on(self, classes: ClassList) -> Self:
        """Rearrange onto a list that has every class of this matrix."""
        return self._of(self._cells_on(classes), classes, self.values, self.weighted, self._whole)

    def _need_whole(self, verb: str) -> None:
        if self.rest is not None:
            raise ValueError(
                f"A focused matrix cannot be {verb}, as {self.classes[-1]!r} is not one class. "
                "Use its .whole, and focus afterwards."
            )

    def _renamed(self, classes: Any) -> Self:
        """Apply `classes` as if it had been given when counting."""
        old = self._classes
        if self.rest is not None:
            whole = self.whole._renamed(classes)
            position = dict(zip(whole._classes.labels, whole.classes, strict=True))
            return whole.focus([position.get(label, label) for label in old.labels[:-1]])
        if old.unnamed:
            new = classes_by_position(classes, len(old))
            return self._of(self.counts, new, self.values, self.weighted)
        occurs = self._tally.occurs
        new = classes_over(classes, [old.labels[at] for at in np.flatnonzero(occurs)] or old.labels)
        moved = dict(zip(new.classes, new.labels, strict=True))
        before = dict(zip(old.classes, old.labels, strict=True))
        if not isinstance(classes, Mapping) and moved.keys() == before.keys() and moved != before:
            raise ValueError(
                f"classes ({preview(new.classes)}) would move the matrix's own names to other "
                "rows. To change the order, use cm.reorder(classes); to rename, pass {id: name}."
            )
        sources = new.sources(old.labels)
        if old.stated is not None and (at := old.index(old.stated)) in sources:
            new = replace(new, stated=new.classes[sources.index(at)])
        return self._of(self._cells_from(sources), new, self.values, self.weighted)
