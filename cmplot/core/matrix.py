"""The confusion matrix."""

from collections.abc import Mapping, Sequence
from dataclasses import replace
from functools import cached_property
from numbers import Number
from typing import TYPE_CHECKING, Any, Literal, Self

import numpy as np

from cmplot.core.blocks import Array, divide, freeze, gather, narrow_to_integers, pool
from cmplot.core.classes import (
    ClassList,
    join_classes,
    read_classes_by_label,
    read_classes_by_position,
)
from cmplot.core.cluster import cluster_order
from cmplot.core.confusions import (
    Confusion,
    check_how_many,
    choose_most_confused,
    find_largest_errors,
)
from cmplot.core.groups import find_members
from cmplot.core.labels import Label
from cmplot.core.messages import check_choice, preview
from cmplot.core.metrics.bootstrap import Bootstrap
from cmplot.core.metrics.catalog import Metric, lookup
from cmplot.core.metrics.intervals import check_level, formula_interval, method_name
from cmplot.core.metrics.tally import Tally, make_tally
from cmplot.core.tables.rates import AXES, MEANINGS, By, Values
from cmplot.core.tables.table import read_table
from cmplot.core.text import format_matrix

if TYPE_CHECKING:
    import pandas as pd

# With two classes, the other class's row or column gives these too.
_FROM_TWO_CLASS_RATES = {
    "true": ("specificity", "fpr", "lr_positive", "lr_negative"),
    "pred": ("npv",),
}


class ConfusionMatrix:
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

    counts: Array
    values: Values
    weighted: bool
    _classes: ClassList
    _whole: Any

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
            counts=freeze(counts),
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

    @property
    def tp(self) -> Array:
        """For each class, its items that were predicted as it."""
        return freeze(self.metric("tp"))

    @property
    def fp(self) -> Array:
        """For each class, the items of other classes that were predicted as it."""
        return freeze(self.metric("fp"))

    @property
    def fn(self) -> Array:
        """For each class, its items that were predicted as another."""
        return freeze(self.metric("fn"))

    @property
    def tn(self) -> Array:
        """For each class, the items that neither are it nor were predicted as it."""
        return freeze(self.metric("tn"))

    def metric(self, name: str) -> Any:
        """Compute a metric.

        Parameters
        ----------
        name : str
            Such as "recall", "precision", "f1", "accuracy", "macro_f1", "kappa" or "mcc".

        Returns
        -------
        numpy.ndarray or float
            One value a class, or one overall. NaN where it is undefined.

        Examples
        --------
        >>> from cmplot import ConfusionMatrix
        >>> cm = ConfusionMatrix([[3, 1], [0, 4]])
        >>> cm.metric("recall").tolist(), cm.metric("accuracy")
        ([0.75, 1.0], 0.875)
        """
        metric = lookup(name)
        also = _FROM_TWO_CLASS_RATES.get(self.values, ()) if len(self.counts) == 2 else ()
        if not metric.survives(self.values) and metric.name not in also:
            self._need_counts(metric.name)
        return self._result(metric, metric.compute(self._source(metric)._tally))

    def fraction(self, name: str) -> tuple[Any, Any] | None:
        """Give the numerator and denominator of a proportion.

        Returns
        -------
        tuple or None
            Each shaped like the metric. None if the metric is not a plain proportion, or the
            matrix holds rates.

        Examples
        --------
        >>> from cmplot import ConfusionMatrix
        >>> ConfusionMatrix([[3, 1], [0, 4]]).fraction("accuracy")
        (7, 8)
        """
        metric = lookup(name)
        if metric.interval != "proportion" or metric.parts is None or self.values != "counts":
            return None
        parts = metric.parts(self._source(metric)._tally)
        numerator, denominator = (p.copy() if metric.per_class else p.item() for p in parts)
        return numerator, denominator

    def interval(
        self, name: str, level: float = 0.95, method: str | None = None
    ) -> tuple[Any, Any]:
        """Compute a metric's confidence interval, taking the items as independent.

        Parameters
        ----------
        name : str
            Any metric but a count.
        level : float
            The confidence level, between 0 and 1.
        method : {"wilson", "exact", "log", "bootstrap"}, optional
            By default Wilson for proportions and F1, log for likelihood ratios, and a seeded
            bootstrap for the rest. "exact" is Clopper-Pearson, in place of Wilson.

        Returns
        -------
        low, high
            Each shaped like the metric.

        Examples
        --------
        >>> from cmplot import ConfusionMatrix
        >>> low, high = ConfusionMatrix([[6, 0], [0, 4]]).interval("accuracy")
        >>> round(low, 2), high
        (0.72, 1.0)
        """
        metric, level, method = lookup(name), check_level(level), method_name(name, method)
        if method is None:
            raise ValueError(f"{name} is a count, and has no interval. Ask for a rate's.")
        self._need_counts("An interval")
        if self.weighted:
            raise ValueError(
                "A weighted matrix has no intervals, because its cells are not numbers of items. "
                "Count without the weights."
            )
        source = self._source(metric)
        if method == "bootstrap":
            low, high = source._bootstrap.interval(metric, level)
        else:
            low, high = formula_interval(metric, source._tally, level, method)
        return self._result(metric, low), self._result(metric, high)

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
        members = find_members(self._classes, groups, self._classes)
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
            kept = choose_most_confused(whole.counts, n)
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
        cells = find_largest_errors(self.counts[real, real], check_how_many(n, "top_confusions"))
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
        classes = join_classes([self._classes, other._classes])
        cells = narrow_to_integers(self._cells_on(classes) + other._cells_on(classes))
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
        cells = narrow_to_integers(cells) if self.values == "counts" else cells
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
            new = read_classes_by_position(classes, len(old))
            return self._of(self.counts, new, self.values, self.weighted)
        occurs = self._tally.occurs
        new = read_classes_by_label(
            classes, [old.labels[at] for at in np.flatnonzero(occurs)] or old.labels
        )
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

    @cached_property
    def _tally(self) -> Tally:
        actual, predicted = self.actual_totals, self.predicted_totals
        if self.values == "true":
            actual = self.totals("true").ravel()
        elif self.values == "pred":
            predicted = self.totals("pred").ravel()
        return make_tally(self.counts, actual, predicted)

    @cached_property
    def _bootstrap(self) -> Bootstrap:
        return Bootstrap(self.counts, self._tally)

    def _source(self, metric: Metric) -> "ConfusionMatrix":
        # Focusing pools the other classes, which turns the errors among them into hits.
        return self if metric.per_class else self.whole

    def _result(self, metric: Metric, value: Array) -> Any:
        if not metric.per_class:
            return float(value)
        value = value.copy()
        if self.rest is not None and metric.unit != "count":
            value[self.rest] = np.nan
        return value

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
        return format_matrix(self.counts, self.names, self.values, self.weighted)

    def __eq__(self, other: object) -> bool:
        if not isinstance(other, ConfusionMatrix):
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
