"""The functions that count labels into matrices, and step 3 of counting: filling the cells."""

from collections.abc import Callable, Iterator, Sequence
from functools import wraps
from itertools import repeat
from typing import Any, ParamSpec, TypeVar

import numpy as np

from cmplot.core.batches import count_batch
from cmplot.core.choose import choose_schemas
from cmplot.core.comparison import Comparison
from cmplot.core.encode import BLOCK_ITEMS, EncodedColumn
from cmplot.core.items import (
    Block,
    Items,
    Model,
    combine_equal,
    describe_invalid,
    encode_ids,
    encode_items,
    find_used_labels,
)
from cmplot.core.labels import MAX_CLASSES, Label, is_number, natural_order
from cmplot.core.matrix import ConfusionMatrix
from cmplot.core.pending import Counts, PendingCounts, is_sparse
from cmplot.core.schema import Schema
from cmplot.core.shapes import load, ravel
from cmplot.core.subjects import SubjectCounts
from cmplot.core.validate import CountOptions, InvalidLabelsError
from cmplot.stats.compare import PairedCells
from cmplot.stats.subjects import SubjectCells
from cmplot.utils.arrays import to_numbers, to_sequence
from cmplot.utils.blocks import Array, add_counts, narrow_to_integers

Arguments = ParamSpec("Arguments")
Result = TypeVar("Result")

_MANY_ITEMS = 500_000
# Arguments of scikit-learn and torchmetrics that users pass out of habit.
_FOREIGN_ARGUMENTS = {
    "labels": "Pass classes=, which lists the labels in order.",
    "display_labels": "Pass classes=, as a list of names or as {label: name}.",
    "num_classes": "Pass classes=range(n).",
    "ignore_index": "Pass ignore=.",
    "pos_label": "Pass positive=.",
    "weights": "Pass sample_weight=.",
    "groups": "Pass subject= for patients or images, or call .merge(groups) to pool classes.",
    "normalize": (
        "A matrix keeps its counts. Call .normalized('true') on it, or pass normalize= to "
        "plot_confusion_matrix."
    ),
}


def _explain_foreign_arguments(
    function: Callable[Arguments, Result],
) -> Callable[Arguments, Result]:
    @wraps(function)
    def wrapper(*args: Arguments.args, **kwargs: Arguments.kwargs) -> Result:
        for name in kwargs:
            if fix := _FOREIGN_ARGUMENTS.get(name):
                raise TypeError(f"{function.__name__} has no argument {name}=. {fix}")
        return function(*args, **kwargs)

    return wrapper


@_explain_foreign_arguments
def confusion_matrix(
    y_true: Any,
    y_pred: Any,
    classes: Any = None,
    *,
    sample_weight: Any = None,
    subject: Any = None,
    ignore: Any = None,
    threshold: float | None = None,
    positive: Label = None,
    background: Label = None,
    abstain: Label = None,
) -> ConfusionMatrix:
    """Count how often each actual class was predicted as each class.

    Parameters
    ----------
    y_true, y_pred : list, array, data-frame column or tensor
        One label per item, paired by position. Masks and sequences may have any shape. Scores and
        one-hot labels have one more axis, such as (N, C) or (N, C, H, W), and the highest wins.
    classes : sequence or mapping, optional
        The labels in the order to show them; or names for the integer labels 0, 1, ...; or
        ``{label: name}``; or ``{name: id}``. By default, the labels that occur.
    sample_weight : array-like, optional
        How much each item counts. A weighted matrix has no intervals.
    subject : array-like, optional
        The patient, image or sentence that each item came from. For masks and sequences, one id
        for each is enough. Intervals then treat subjects as the independent units.
    ignore : label or list of labels, optional
        Leave out the items that have this actual label. No average covers it, and a prediction
        of it is wrong.
    threshold : float, optional
        Read `y_pred` as one score per item, positive above this value.
    positive : label or name, optional
        The positive class. It is 1 for labels within {0, 1} or {-1, 1}.
    background : label or name, optional
        The class that means "nothing", such as "O" in tagging. No average covers it.
    abstain : label or name, optional
        The name of a last column for predictions that are this label, missing, or outside
        `classes`. Such an item is wrong. Without `classes`, text that is not an actual label is
        outside them.

    Returns
    -------
    ConfusionMatrix
        Rows are actual, and columns are predicted.

    Examples
    --------
    >>> from cmplot import confusion_matrix
    >>> confusion_matrix([0, 0, 1, 1, 1], [0, 1, 1, 1, 0], classes=["cat", "dog"])
    ConfusionMatrix: 2 classes, 5 items
    actual \\ predicted  cat  dog
    cat                   1    1
    dog                   1    2
    >>> confusion_matrix([0, 1, 1], [0.2, 0.4, 0.9], threshold=0.5).counts.tolist()
    [[1, 0], [1, 1]]
    """
    is_plain = sample_weight is subject is ignore is threshold is None
    if is_plain and positive is background is abstain is None:
        batch = count_batch(y_true, y_pred, classes)
        if batch is not None:
            return ConfusionMatrix._of(*batch)
    options = CountOptions.read(classes, ignore, positive, background, abstain)
    items = encode_items(
        y_true, [Model(y_pred, "y_pred", threshold)], options, sample_weight, subject
    )
    items, (schema,) = _choose(items, options)
    return _count_matrix(items, 1, schema, weighted=sample_weight is not None)


@_explain_foreign_arguments
def compare(
    y_true: Any,
    before: Any,
    after: Any,
    classes: Any = None,
    *,
    sample_weight: Any = None,
    subject: Any = None,
    ignore: Any = None,
    threshold: float | Sequence[float | None] | None = None,
    positive: Label = None,
    background: Label = None,
    abstain: Label = None,
) -> Comparison:
    """Count two models' predictions of the same items, to see whether they really differ.

    Parameters
    ----------
    y_true, before, after : list, array, data-frame column or tensor
        The actual labels, and each model's labels or scores, paired by position.
    threshold : float or pair, optional
        The threshold for one score per item: one value for both models, or one for each. None
        stands for a model that gives labels, as in ``threshold=(None, 0.5)``.
    classes, sample_weight, subject, ignore, positive, background, abstain : optional
        As in `confusion_matrix`, for both models. With weights there are differences, but no
        intervals or p-values.

    Returns
    -------
    Comparison

    Examples
    --------
    >>> from cmplot import compare
    >>> both = compare(list("aaaabbbb"), before=list("abbbaaab"), after=list("aaaabbbb"))
    >>> both.difference("accuracy"), both.gained, both.lost
    (0.75, 6, 0)
    """
    options = CountOptions.read(classes, ignore, positive, background, abstain)
    models = _pair_models(before, after, threshold)
    items, schemas = _choose(encode_items(y_true, models, options, sample_weight, subject), options)
    if threshold is not None and not isinstance(threshold, list | tuple):
        _check_both_are_scores(models, schemas[0])
    return _count_comparison(items, schemas, weighted=sample_weight is not None)


def from_pairs(
    actual: Any,
    predicted: Any,
    counts: Any,
    classes: Any = None,
    *,
    threshold: Any = None,
    **options: Any,
) -> Any:
    """Build a matrix from rows that each stand for a number of items, as a group-by gives them.

    Parameters
    ----------
    actual, predicted : list, array or data-frame column
        The labels of each row. Rows need not be distinct.
    counts : array-like
        How many items each row stands for.
    classes, threshold, subject, ignore, positive, background, abstain : optional
        As for `confusion_matrix`.
    weighted : bool
        Whether the counts are sums of weights.
    by : list, array or data-frame column, optional
        The group of each row. The classes are chosen once, for all groups.

    Returns
    -------
    ConfusionMatrix, or with `by` a dict of them

    Examples
    --------
    >>> from cmplot.core.count import from_pairs
    >>> from_pairs(["a", "a", "b"], ["a", "b", "b"], [7, 1, 4]).counts.tolist()
    [[7, 1], [0, 4]]
    """
    return _count_rows(actual, [Model(predicted, "y_pred", threshold)], counts, classes, **options)


def from_triples(
    actual: Any,
    before: Any,
    after: Any,
    counts: Any,
    classes: Any = None,
    *,
    threshold: Any = None,
    **options: Any,
) -> Any:
    """Like `from_pairs`, but for two models. Return a `Comparison`, or with `by` a dict of them.

    Examples
    --------
    >>> from cmplot.core.count import from_triples
    >>> from_triples(["a", "a", "b"], ["a", "b", "b"], ["a", "a", "a"], [7, 4, 1])
    Comparison: 12 items, 4 gained and 1 lost
    """
    return _count_rows(actual, _pair_models(before, after, threshold), counts, classes, **options)


def _pair_models(before: Any, after: Any, threshold: Any) -> list[Model]:
    pair = threshold if isinstance(threshold, list | tuple) else (threshold, threshold)
    if len(pair) != 2:
        raise ValueError(f"threshold has {len(pair)} values. Give one, or one for each model.")
    sides = zip((before, after), ("before", "after"), pair, strict=True)
    return [Model(to_sequence(values, name), name, each) for values, name, each in sides]


def _check_both_are_scores(models: Sequence[Model], schema: Schema) -> None:
    """Raise ValueError if a threshold meant for one model's scores changes the other's labels."""
    assert schema.label_map.scores is not None
    (low, high), threshold = schema.label_map.scores
    if not (is_number(low) and is_number(high)) or low <= threshold < high:
        return
    starts = (
        to_numbers(ravel(load(values, name))[:BLOCK_ITEMS], name) for values, name, _ in models
    )
    holds_labels = [bool((np.isin(start, (low, high)) | np.isnan(start)).all()) for start in starts]
    if sum(holds_labels) == 1:
        pair = tuple(None if is_labels else threshold for is_labels in holds_labels)
        raise ValueError(
            f"{models[holds_labels.index(True)].name} holds labels, not scores, and the threshold "
            f"would change them. Pass threshold={pair} to apply it only to the other model."
        )


def _choose(
    items: Items, options: CountOptions, *, grouped: bool = False
) -> tuple[Items, tuple[Schema, ...]]:
    """Return the items with equal ones combined, and a schema for each model."""
    combined = combine_equal(items)
    unused = options.ignored and options.ignored.difference(items.columns[0].info.labels)
    try:
        if combined.subject is not None:
            _check_subjects(combined)
        return combined, choose_schemas(find_used_labels(combined), options, unused)
    except InvalidLabelsError as error:
        raise ValueError(describe_invalid(items, error, grouped=grouped)) from None


def _check_subjects(items: Items) -> None:
    assert items.subject is not None
    labels = items.subject.info.labels
    if isinstance(labels, range) or None not in labels:
        return
    is_missing = np.array([label is None for label in labels])
    if any(is_missing[block.codes[-1]].any() for block in items.blocks()):
        fix = "Drop those items, or give each an id of its own."
        raise InvalidLabelsError(
            "subject", {None}, lambda _, place: f"missing{place and ', the first' + place}. {fix}"
        )


def _count_rows(
    actual: Any,
    models: Sequence[Model],
    counts: Any,
    classes: Any,
    *,
    weighted: bool = False,
    subject: Any = None,
    by: Any = None,
    **roles: Any,
) -> Any:
    options = CountOptions.read(classes, **roles)
    rows = encode_items(actual, models, options, counts, subject, "counts")
    combined, schemas = _choose(rows, options, grouped=True)

    def count(items: Items, **fields: Any) -> Any:
        if len(models) > 1:
            return _count_comparison(items, schemas, weighted=weighted, **fields)
        return _count_matrix(items, 1, schemas[0], weighted=weighted, **fields)

    if by is None:
        return count(combined)
    groups, size = _split_groups(encode_ids(by, "by", rows.size)), len(schemas[0].classes)
    if len(groups) * size**2 > MAX_CLASSES**2:
        raise ValueError(
            f"by= gives {len(groups):,} matrices of {size:,} classes, and the limit is "
            f"{MAX_CLASSES**2:,} cells in all. Count fewer groups at a time."
        )
    # A group with no true negative is no detector if the other groups have some.
    counted = schemas[0].classes.last("background") is not None and all(
        _count_matrix(combined, model, schema)._has_negatives
        for model, schema in enumerate(schemas, 1)
    )
    return {name: count(rows.take(at), _negatives_counted=counted) for name, at in groups.items()}


def _split_groups(by: EncodedColumn) -> dict[Label, Array]:
    """Return the rows of each group, in the column's declared order or else in natural order."""
    codes = by.block(slice(None))
    order = np.argsort(codes, kind="stable")
    used, starts = np.unique(codes[order], return_index=True)
    labels = [by.info.labels[code] for code in used.tolist()]
    if None in labels:
        raise ValueError(
            "The column in by= has missing values. Drop those rows, or give them a group."
        )
    rows = dict(zip(labels, np.split(order, starts[1:]), strict=True))
    return {name: rows[name] for name in by.info.declared or natural_order(rows) if name in rows}


def _count_matrix(items: Items, model: int, schema: Schema, **fields: Any) -> ConfusionMatrix:
    """Count the predictions in ``items.columns[model]``."""
    if items.dependent:
        fields["dependent"] = True
    if items.subject is None:
        return ConfusionMatrix._of(_count_cells(items, model, schema), schema, **fields)
    parts = [
        SubjectCells.from_items(block.codes[-1], rows, columns, block.weights)
        for block, rows, columns in _locate(items, model, schema)
    ]
    subjects = SubjectCounts.of(items.subject.info.labels, parts)
    return ConfusionMatrix._of(
        _count_cells(items, model, schema), schema, _subjects=subjects, **fields
    )


def _count_cells(items: Items, model: int, schema: Schema) -> Counts:
    size = len(schema.classes)
    if items.weights is None and is_sparse(items.size, size * size):
        blocks = _locate(items, model, schema)
        return PendingCounts(size, np.concatenate([i * size + j for _, i, j in blocks]))
    row_of = _find_positions(items.columns[0], schema)
    column_of = _find_positions(items.columns[model], schema)
    if items.kept is not None:
        # Counting ignored items in a spare last row is quicker than dropping them from each block.
        row_of = np.where(
            items.kept, np.arange(len(items.kept)) if row_of is None else row_of, size
        )
        column_of = None if column_of is None else np.maximum(column_of, 0)
    # Half the width keeps more of a large table in the processor's cache.
    is_narrow = items.weights is None and _MANY_ITEMS < items.size < 2**32
    table: Array = np.zeros((size + 1) * size, np.uint32 if is_narrow else items.dtype)
    for codes, weights in items._replace(kept=None).blocks():
        cells = (codes[0] if row_of is None else row_of.take(codes[0])) * size
        cells += codes[model] if column_of is None else column_of.take(codes[model])
        add_counts(table, cells, weights)
    table = table[: size * size].reshape(size, size)
    return table.astype(np.int64) if is_narrow else narrow_to_integers(table)


def _locate(items: Items, model: int, schema: Schema) -> Iterator[tuple[Block, Array, Array]]:
    """Yield each block of items, with the row and the column of each item."""
    row_of = _find_positions(items.columns[0], schema)
    column_of = _find_positions(items.columns[model], schema)
    for block in items.blocks():
        rows, columns = block.codes[0], block.codes[model]
        yield (
            block,
            rows if row_of is None else row_of.take(rows),
            columns if column_of is None else column_of.take(columns),
        )


def _find_positions(column: EncodedColumn, schema: Schema) -> Array | None:
    """Return the position of each of a column's labels, or None if the codes are the positions."""
    labels, classes, label_map = column.info.labels, schema.classes, schema.label_map
    if column.info.threshold is not None and label_map.scores is not None:
        labels = (*label_map.scores.labels, None)
    if labels[0] == classes.labels[0] and tuple(labels) == classes.labels[: len(labels)]:
        return None
    if isinstance(labels, range) and classes.labels[labels.start : labels.stop] == tuple(labels):
        return np.arange(len(classes))[labels.start : labels.stop]
    # A label that is not a class either has no items or is an invalid answer.
    position = classes.label_positions
    invalid = position.get(label_map.fallback, -1)
    return np.fromiter(map(position.get, labels, repeat(invalid)), np.intp, len(labels))


def _count_comparison(items: Items, schemas: Sequence[Schema], **fields: Any) -> Comparison:
    before, after = (_count_matrix(items, at, each, **fields) for at, each in enumerate(schemas, 1))
    first, second = (_locate(items, at, each) for at, each in enumerate(schemas, 1))
    batches = (
        (rows, old, new, block.weights)
        for (block, rows, old), (_, _, new) in zip(first, second, strict=True)
    )
    return Comparison(before, after, PairedCells.from_batches(batches))
