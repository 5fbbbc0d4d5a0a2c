"""The confusion matrix, and the operations that make one matrix from another."""

import os
from collections.abc import Sequence
from typing import TYPE_CHECKING, Any, Literal, Self

import numpy as np

from cmplot.core import ready, rearrange
from cmplot.core.classes import Role, read_role
from cmplot.core.confusions import (
    Confusion,
    check_how_many,
    find_class_errors,
    find_largest_errors,
)
from cmplot.core.crosstab.table import read_table
from cmplot.core.display import format_html, format_text
from cmplot.core.labels import Label
from cmplot.core.locate import find_items
from cmplot.core.metrics import MetricsMixin
from cmplot.core.pending import add_cells, move_cells
from cmplot.core.schema import Schema, join_schemas, role_conflict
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
    dependent : bool
        Whether the items are known to be dependent, as the pixels of masks and the tokens of
        sequences are. Intervals then need `subject`.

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
        given: dict[Role, Label] = {"background": background, "abstain": abstain}
        given = {role: read_role(value, role) for role, value in given.items()}
        named = {role: label for role, label in given.items() if label is not None}
        if isinstance(counts, ConfusionMatrix):
            cm = counts
            if rows not in (None, "actual") or values not in ("auto", cm.values):
                raise ValueError(
                    f"rows={rows!r} and values={values!r} describe a table, but this is a "
                    "ConfusionMatrix already. Pass its .to_frame() to read it another way."
                )
        else:
            table = read_table(counts, rows, values, classes, named.get("abstain"))
            cm = self._of(
                table.counts, ready.make_schema(table), values=table.values, _rounded=table.rounded
            )
        is_bare = cm._schema.shape.unnamed
        is_new = is_bare or cm is not counts
        if classes is not None:
            cm = cm._renamed(classes, list(named.values()))
        if named or background is False:
            cm._require_unfocused("given a background or an abstain column")
        schema = cm._schema
        if background is False and cm.background is not None:
            schema = schema._replace(
                classes=cm._classes.with_role(cm.index(cm.background), "class")
            )
        schema = ready.assign_roles(cm.counts, schema, named, by_position=is_bare)
        listed = schema.classes
        if background is None and is_new and not cm.disjoint:
            listed = ready.detect_background(cm.counts, listed)
        vars(self).update(
            cm.__getstate__(), _schema=schema._replace(classes=listed.with_positive(positive))
        )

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
        """Write the matrix to a .json file, from which `read` restores it with nothing lost.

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
        """Return the positions of the items in one cell, or of all the errors of one class.

        Parameters
        ----------
        y_true, y_pred
            The labels or scores, as they were passed to `confusion_matrix`.
        actual : label or name
            The row. After `merge` or `focus`, it may be a group or "other".
        predicted : label or name, optional
            The column. By default, every column but the row's own.

        Returns
        -------
        numpy.ndarray
            The positions, in increasing order. For masks and sequences they index the flattened
            labels; `numpy.unravel_index` turns them into coordinates.

        Examples
        --------
        >>> from cmplot import confusion_matrix
        >>> y_true, y_pred = [0, 1, 1, 2, 1], [0, 0, 1, 2, 2]
        >>> cm = confusion_matrix(y_true, y_pred, ["cat", "dog", "fox"])
        >>> cm.where(y_true, y_pred, "dog", "cat").tolist()
        [1]
        >>> cm.where(y_true, y_pred, "dog").tolist()
        [1, 4]
        """
        row = self.index(actual)
        if predicted is None:
            self._require_diagonal("Finding the errors of a class")
            columns = set(range(len(self.classes))) - {row}
        else:
            columns = {self.index(predicted)}
        # A detector has no true negatives, although one_vs_rest maps other classes to that cell.
        if self.roles[row] == "background" and not self._has_negatives:
            columns.discard(row)
        return find_items(y_true, y_pred, self._schema, row, columns, dependent=self.dependent)

    def top_confusions(
        self, n: int = 15, *, actual: Label = None, predicted: Label = None
    ) -> list[Confusion]:
        """List the largest cells off the diagonal.

        Parameters
        ----------
        n : int
            How many to list at most. Empty cells are never listed.
        actual, predicted : label or name, optional
            List only what this class is mistaken for, or only what is mistaken for this class.

        Returns
        -------
        list of Confusion
            Records with `actual`, `predicted`, `count` and `share` (of the actual class), largest
            count first, and in reading order where counts tie.

        Examples
        --------
        >>> from cmplot import ConfusionMatrix
        >>> cm = ConfusionMatrix([[8, 2], [4, 6]], ["cat", "dog"])
        >>> cm.top_confusions(1)
        [Confusion(actual='dog', predicted='cat', count=4, share=0.4)]
        >>> cm.top_confusions(actual="cat")
        [Confusion(actual='cat', predicted='dog', count=2, share=0.2)]
        """
        self._require_diagonal("Finding confusions")
        n = check_how_many(n, "top_confusions")
        if actual is None and predicted is None:
            cm, cells = self, find_largest_errors(self.counts, n, self.rest)
        else:
            cm = self.whole  # focusing hides some of a class's confusions in "other"
            row, column = (None if c is None else cm.index(c) for c in (actual, predicted))
            cells = find_class_errors(cm.counts, n, row, column)
        has_shares = cm.values != "pred" and not cm._rounded
        totals = cm.totals("true")[:, 0] if has_shares else np.zeros(len(cm.classes))
        return [
            Confusion(
                cm.classes[i],
                cm.classes[j],
                cm.counts.item(i, j),
                float(divide(cm.counts[i, j], totals[i])),
            )
            for i, j in cells
        ]

    def one_vs_rest(self, c: Label) -> Self:
        """Return ``[[TN, FP], [FN, TP]]`` for one class, which becomes the positive class.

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
        if len(self.classes) == 2 and self.rest is None and self.abstain is None:
            schema = self._schema._replace(classes=self._classes.with_positive(self.classes[at]))
            return self._rearranged(rearrange.reorder(schema, [1 - at, at]))
        self._require_counts("one_vs_rest", or_shares=True)
        plan = rearrange.one_vs_rest(self._schema, at, has_negatives=self._has_negatives)
        pooled = self._rearranged(plan)._replace(_whole=None)
        if self._has_negatives:
            return pooled
        # The other classes' detections are only a small part of a detector's true negatives.
        cells = pooled.counts.copy()
        cells[0, 0] = 0
        subjects = None if pooled._subjects is None else pooled._subjects.without_cell(0, 0)
        return pooled._replace(_cells=cells, _subjects=subjects)

    def reorder(self, by: Any) -> Self:
        """Put the classes in another order.

        Parameters
        ----------
        by : sequence or str
            Every class, in the new order, which ordinal metrics then use as their scale. Or a
            per-class metric, lowest first. Or "cluster", which puts classes that are confused with
            each other side by side. A background or an abstain column that is not listed goes last.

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
        return self._rearranged(
            rearrange.reorder(self._schema, order, stated=not isinstance(by, str))
        )

    def merge(self, groups: Any) -> Self:
        """Pool classes into groups. A class in no group stays as it is.

        Parameters
        ----------
        groups : mapping or data frame
            ``{class: group}``, or ``{group: [classes]}``, or a data frame with a column of
            classes and one of groups.

        Examples
        --------
        >>> from cmplot import ConfusionMatrix
        >>> cm = ConfusionMatrix([[8, 0, 2], [1, 9, 0], [4, 0, 6]], ["cat", "car", "dog"])
        >>> cm.merge({"animal": ["cat", "dog"], "vehicle": ["car"]}).counts.tolist()
        [[20, 0], [1, 9]]
        """
        self._require_counts("Merging", or_shares=True)
        self._require_unfocused("merged")
        return self._rearranged(
            rearrange.merge(self._schema, groups, has_negatives=self._has_negatives)
        )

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
        if kept == list(range(len(whole.classes))):
            return whole
        if set(kept).issuperset(whole._classes.having("class")):
            return whole._rearranged(rearrange.reorder(whole._schema, kept))
        self._require_counts("Focusing", or_shares=True)
        return whole._rearranged(rearrange.focus(whole._schema, kept))._replace(_whole=whole)

    def match(self) -> Self:
        """Name each predicted cluster after its best class, one to one.

        The assignment makes as many items correct as possible, so the result's accuracy is the
        usual clustering accuracy. A cluster that is left over keeps a column of its own, whose
        items are wrong. A class that is left over is never predicted. A background and an abstain
        column stay as they are.

        Examples
        --------
        >>> from cmplot import confusion_matrix
        >>> species = ["oak", "oak", "oak", "pine", "pine"]
        >>> confusion_matrix(species, [1, 1, 2, 0, 0]).match()
        ConfusionMatrix: 2 classes, abstain 'cluster 2', 5 items
        actual \\ predicted  oak  pine  cluster 2
        oak                   2     0          1
        pine                  0     2          0
        """
        if self._reweighting is not None:
            raise ValueError("A reweighted matrix cannot be matched. Match first, then reweight.")
        self._require_counts("Matching", or_shares=True)
        self._require_unfocused("matched")
        return self._rearranged(rearrange.match(self._schema, self.counts))

    def __add__(self, other: "ConfusionMatrix") -> Self:
        if not isinstance(other, ConfusionMatrix):
            raise TypeError(
                f"A ConfusionMatrix adds only to another, not to {type(other).__name__}. "
                "Wrap a table in ConfusionMatrix(table, classes)."
            )
        for each in (self, other):
            if each.values != "counts" or each._whole is not None:
                each._require_counts("Adding")
                each._require_unfocused("added")
        if (self._subjects is None) != (other._subjects is None):
            raise ValueError(
                "One matrix has subjects and the other has none, so the sum could have no valid "
                "intervals. Count both with subject=, and start a sum from 0."
            )
        first, second, schema = self, other, self._schema
        if other._schema is not schema and other._schema != schema:  # most batches share one
            schema = join_schemas([schema, other._schema])
            first, second = self._aligned(schema), other._aligned(schema)
        subjects = None
        if first._subjects is not None and second._subjects is not None:
            subjects = first._subjects + second._subjects
        return self._of(
            add_cells(first._cells, second._cells),
            schema,
            weighted=self.weighted or other.weighted,
            dependent=self.dependent or other.dependent,
            _negatives_counted=self._negatives_counted or other._negatives_counted,
            _subjects=subjects,
        )

    # This makes `array + cm` come here too. numpy would add by position, and spread a batch that
    # saw one class over every cell.
    __array_priority__ = 1

    def __radd__(self, other: Any) -> Self:
        return self if isinstance(other, int) and other == 0 else self + other  # sum starts at 0

    def _rearranged(self, plan: rearrange.Rearrangement) -> Self:
        """Move the cells, the subjects and the reweighting to their new positions."""
        schema, rows, columns = plan
        size = len(schema.classes)
        if size == len(rows) and (rows == np.arange(size)).all() and (rows == columns).all():
            return self._replace(_schema=schema)
        cells = move_cells(self._cells, rows, columns, size)
        if self.values == "counts" and isinstance(cells, np.ndarray):
            cells = narrow_to_integers(cells)
        return self._replace(
            _cells=cells,
            _schema=schema,
            _subjects=None if self._subjects is None else self._subjects.move(rows, columns),
            _reweighting=self._reweighting and self._reweighting.relabel(rows),
        )

    def _aligned(self, schema: Schema) -> Self:
        """Return this matrix on a schema that has all its classes, matched by name."""
        if schema is self._schema:
            return self
        old, new = self._classes, schema.classes
        positions = new.locate(old.classes)
        for at in new.having("background", "abstain"):
            source = old.positions.get(new.classes[at])
            is_class = (
                source is not None and positions[source] == at and old.roles[source] == "class"
            )
            if is_class and self.counts[source].any():
                raise role_conflict(new.classes[at], new.roles[at], "class")
        return self._rearranged(rearrange.Rearrangement(schema, positions, positions))

    def _renamed(self, classes: Any, extras: Sequence[Label] = ()) -> Self:
        """Apply `classes` as if it had been passed when counting. It may leave out `extras`."""
        old = self._classes
        if self.rest is not None:
            whole = self.whole._renamed(classes)
            name_of = dict(zip(whole._labels, whole.classes, strict=True))
            kept = [old.labels[at] for at in old.having("class")]
            return whole.focus([name_of.get(label, label) for label in kept])
        if self._schema.shape.unnamed:
            return self._replace(_schema=ready.rename_rows(old, classes, extras))
        occurs = (self.actual_totals > 0) | (self.predicted_totals > 0)
        occurs |= (
            self._reweighting is not None
        )  # its sample may have items where its cells have none
        return self._rearranged(ready.rename_labels(self._schema, classes, occurs, extras))

    def __array__(self, dtype: Any = None, copy: bool | None = None) -> Array:
        return np.array(self.counts, dtype=dtype, copy=copy)

    def __repr__(self) -> str:
        return format_text(self)

    def _repr_html_(self) -> str:
        return format_html(self)

    def __eq__(self, other: object) -> bool:
        if not isinstance(other, ConfusionMatrix):
            return NotImplemented
        return (
            self._identity() == other._identity()
            and np.array_equal(self.counts, other.counts)
            and self._subjects == other._subjects
        )

    def __hash__(self) -> int:
        return hash((self._identity(), self.total))

    def _identity(self) -> tuple[Any, ...]:
        """Return what equal matrices share, apart from their cells and subjects."""
        kinds = self.roles, self.disjoint, self.values, self.weighted, self._has_negatives
        return self.classes, kinds, self.positive, self._whole, self._reweighting
