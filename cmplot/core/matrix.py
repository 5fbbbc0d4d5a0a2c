"""The confusion matrix."""

import os
from collections.abc import Mapping, Sequence
from functools import cached_property
from typing import TYPE_CHECKING, Any, Literal, Self

import numpy as np

from cmplot.core import rearrange
from cmplot.core.blocks import Array, divide, freeze, narrow_to_integers
from cmplot.core.classes import ClassList, Role
from cmplot.core.confusions import Confusion, check_how_many, find_largest_errors
from cmplot.core.counting.locating import find_items
from cmplot.core.joining import join_classes
from cmplot.core.labels import Label
from cmplot.core.messages import check_choice
from cmplot.core.metrics.catalog import Metric, lookup
from cmplot.core.metrics.intervals import check_level, method_name
from cmplot.core.metrics.measure import Measures, need_counts, need_diagonal
from cmplot.core.metrics.tally import make_tally
from cmplot.core.pending import Counts, PendingCounts, to_table
from cmplot.core.roles import (
    drop_background,
    mark_evident_background,
    mark_table,
    read_roles,
)
from cmplot.core.tables.rates import AXES, By, Values
from cmplot.core.tables.table import read_table
from cmplot.core.text import format_matrix

if TYPE_CHECKING:
    import pandas as pd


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

    values: Values
    weighted: bool
    _classes: ClassList
    _whole: Any
    _cells: Counts

    def __init__(
        self,
        counts: Any,
        classes: Any = None,
        *,
        rows: Literal["actual", "predicted"] | None = None,
        values: Values | Literal["auto"] = "auto",
        positive: Label = None,
        background: Label = None,
        abstain: Label = None,
    ) -> None:
        named = read_roles(background, abstain)
        is_table = not isinstance(counts, ConfusionMatrix)
        if is_table:
            counts = self._of(*read_table(counts, rows, values, classes, named.get("abstain")))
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
        values: Values = "counts",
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
        return self._classes.split is not None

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
        need_diagonal(self._classes, "A positive class")
        return self._classes.index_of_positive(positive)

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
        from cmplot.core.files import write_whole
        from cmplot.core.stored import write_stored

        if not os.fspath(path).lower().endswith(".json"):
            raise ValueError(
                f"A matrix is saved as JSON, so end {os.fspath(path)!r} in .json. For a figure, "
                "use plot_confusion_matrix(cm).save; for the counts alone, cm.to_frame().to_csv."
            )
        write_whole(path, write_stored(self))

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
        return self._measuring(metric).compute(metric)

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
        return self._measuring(metric).find_fraction(metric)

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
        method : {"wilson", "exact", "newcombe", "log", "bootstrap"}, optional
            By default Wilson for proportions and F-scores, Newcombe for Youden's J, log for
            likelihood ratios, and a seeded bootstrap for the rest. "exact" is Clopper-Pearson,
            in place of Wilson.

        Returns
        -------
        low, high
            Each shaped like the metric.

        Raises
        ------
        ValueError
            With the reason that `why_no_interval` gives, if it gives one.

        Examples
        --------
        >>> from cmplot import ConfusionMatrix
        >>> low, high = ConfusionMatrix([[6, 0], [0, 4]]).interval("accuracy")
        >>> round(low, 2), high
        (0.72, 1.0)
        """
        metric, level, method = lookup(name), check_level(level), method_name(name, method)
        if reason := self.why_no_interval(name):
            raise ValueError(reason)
        assert method is not None
        return self._measuring(metric).find_interval(metric, level, method)

    def why_no_interval(self, name: str) -> str | None:
        """Say in a sentence why a metric has no interval here, or give None if it has one.

        Examples
        --------
        >>> import numpy as np
        >>> from cmplot import ConfusionMatrix
        >>> ConfusionMatrix(2 * np.eye(500)).why_no_interval("macro_f1")
        'Too many classes have too few items for the interval of this average to hold.'
        """
        metric = lookup(name)
        return self._measuring(metric).why_no_interval(metric)

    def where(self, y_true: Any, y_pred: Any, actual: Label, predicted: Label) -> Array:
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
        need_diagonal(whole._classes, "focus")
        kept = rearrange.choose_focus(whole.counts, whole._classes, classes_or_n)
        if kept == list(range(len(whole.counts))):
            return whole
        if set(kept).issuperset(whole._classes.having("class")):
            return whole._on(rearrange.put_in_order(whole._classes, kept))
        self._need_counts("Focusing", or_shares=True)
        return self._like(*rearrange.pool_others(whole.counts, whole._classes, kept), whole)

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
        need_diagonal(self._classes, "Finding confusions")
        cells = find_largest_errors(self.counts, check_how_many(n, "top_confusions"), self.rest)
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

    @cached_property
    def _measures(self) -> Measures:
        actual, predicted = self.actual_totals, self.predicted_totals
        if self.values == "true":
            actual = self.totals("true").ravel()
        elif self.values == "pred":
            predicted = self.totals("pred").ravel()
        tally = make_tally(self.counts, self._classes, actual, predicted)
        return Measures(self.counts, self._classes, self.values, self.weighted, tally)

    def _measuring(self, metric: Metric) -> Measures:
        # Focusing pools the other classes, which turns the errors among them into hits.
        return (self if metric.per_class else self.whole)._measures

    def _need_counts(self, task: str, *, or_shares: bool = False) -> None:
        need_counts(self.values, task, or_shares=or_shares)

    def _need_whole(self, verb: str) -> None:
        if self.rest is not None:
            raise ValueError(
                f"A focused matrix cannot be {verb}, as {self.classes[self.rest]!r} is not one "
                "class. Use its .whole, and focus afterwards."
            )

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
