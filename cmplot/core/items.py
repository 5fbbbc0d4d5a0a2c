"""Step 1 of counting: encode the arguments as codes and labels, and find the labels that occur."""

from collections.abc import Collection, Iterator, Mapping, Sequence
from itertools import pairwise
from math import prod
from typing import Any, NamedTuple

import numpy as np

from cmplot.core.choose import choose_score_classes, match_score_columns
from cmplot.core.classes import ClassList
from cmplot.core.encode import (
    BLOCK_ITEMS,
    ColumnInfo,
    EncodedColumn,
    encode,
    encode_scores,
    find_type,
)
from cmplot.core.labels import Label, describe_labels, is_blank, read_labels
from cmplot.core.shapes import Argument, Hints, flatten, load, ravel
from cmplot.core.validate import CountOptions, InvalidLabelsError
from cmplot.utils.arrays import check_amounts, to_numbers
from cmplot.utils.blocks import MAX_INTEGER_TOTAL, Array, add_counts, slices

# Combining equal items pays from this many items, if their table has at most this many cells.
_MIN_ITEMS_TO_COMBINE, _MAX_COMBINATIONS = 4096, 1 << 18
_ITEMS_PER_COMBINATION = 16  # with fewer, combining costs more than it saves
_FIRST_SCAN = 8192  # items, among which every label has usually occurred


class Model(NamedTuple):
    """A model's predictions, the name of their argument, and their threshold if they need one."""

    values: Any
    name: str
    threshold: Any = None


class Block(NamedTuple):
    """Some of the items that are not ignored: each column's codes, and the items' weights."""

    codes: list[Array]
    weights: Array | None


class Items(NamedTuple):
    """The encoded items of a count.

    Attributes
    ----------
    columns
        The actual labels, then each model's predictions.
    subject
        Each item's subject, if there are subjects.
    weights
        What each item counts for, or None for 1.
    kept
        For each actual label, whether its items are counted. None if all are.
    dependent
        Whether the items are the pixels of masks or the tokens of sequences.
    """

    columns: tuple[EncodedColumn, ...]
    subject: EncodedColumn | None = None
    weights: Array | None = None
    kept: Array | None = None
    dependent: bool = False

    @property
    def size(self) -> int:
        """The number of items, including ignored ones."""
        return len(self.columns[0].codes)

    @property
    def all_columns(self) -> tuple[EncodedColumn, ...]:
        """The label columns, followed by the subjects if there are any."""
        return self.columns if self.subject is None else (*self.columns, self.subject)

    @property
    def dtype(self) -> type:
        """The type that holds sums of these items."""
        return (
            np.float64 if self.weights is not None and self.weights.dtype.kind == "f" else np.int64
        )

    def blocks(self) -> Iterator[Block]:
        """Yield the items that are not ignored, in blocks that bound the memory in use."""
        columns = self.all_columns
        for start in range(0, len(columns[0].codes), BLOCK_ITEMS):
            part = slice(start, start + BLOCK_ITEMS)
            codes = [column.block(part) for column in columns]
            weights = self.weights
            if weights is not None:
                weights = weights[part].astype(self.dtype, copy=False)
            if self.kept is not None:
                kept = np.flatnonzero(self.kept.take(codes[0]))
                codes = [each.take(kept) for each in codes]
                weights = None if weights is None else weights.take(kept)
            yield Block(codes, weights)

    def with_codes(self, codes: Sequence[Array], weights: Array | None) -> "Items":
        """Return other items with the same labels, from an index array for each column."""
        pairs = zip(self.all_columns, codes, strict=True)
        columns = [EncodedColumn(indices, column.info) for column, indices in pairs]
        subject = None if self.subject is None else columns.pop()
        return Items(tuple(columns), subject, weights, self.kept, self.dependent)

    def take(self, positions: Array) -> "Items":
        """Return the items at these positions."""
        codes = [column.block(positions) for column in self.all_columns]
        return self.with_codes(codes, None if self.weights is None else self.weights[positions])


def encode_items(
    y_true: Any,
    models: Sequence[Model],
    options: CountOptions,
    weights: Any = None,
    subject: Any = None,
    weights_name: str = "sample_weight",
) -> Items:
    """Encode the arguments of a count."""
    n_classes = None if options.classes is None else len(options.classes)
    columns, lengths = encode_sides(y_true, models, Hints(n_classes, bool(options.ignored)))
    size = len(columns[0].codes)
    if not size:
        raise ValueError(f"y_true and {models[0].name} are empty. Pass at least one item.")
    if any(map(_has_blanks, columns)):
        named = _list_named(options)
        columns = [mark_blanks_missing(column, named) for column in columns]
    if scored := [column.info for column in columns if column.info.width]:
        classes = choose_score_classes([column.info for column in columns], options.classes)
        columns = [label_scores(column, classes, scored[0].declared) for column in columns]
    kept = None
    if options.ignored:
        kept = np.array([label not in options.ignored for label in columns[0].info.labels])
    return Items(
        tuple(columns),
        None if subject is None else encode_ids(subject, "subject", size, lengths),
        None if weights is None else _read_weights(weights, weights_name, size, lengths),
        None if kept is None or kept.all() else kept,
        lengths is not None,
    )


def encode_sides(
    y_true: Any, models: Sequence[Model], hints: Hints
) -> tuple[list[EncodedColumn], Array | None]:
    """Encode the actual labels and each model's. Also return the size of each mask or sequence."""
    (actual, *predicted), lengths = flatten(
        load(y_true, "y_true"),
        [load(model.values, model.name) for model in models],
        [model.threshold for model in models],
        hints,
    )
    columns = [encode(actual, "y_true")]
    for values, (_, name, threshold) in zip(predicted, models, strict=True):
        columns.append(
            encode(values, name) if threshold is None else encode_scores(values, name, threshold)
        )
    return columns, lengths


def _has_blanks(column: EncodedColumn) -> bool:
    info = column.info
    if info.label_type in (int, bool) or info.width:
        return False
    if info.label_type is str and not column.offset:
        return not all(map(str.strip, info.labels))
    return any(map(is_blank, info.labels))


def _list_named(options: CountOptions) -> set[Label]:
    """Return the labels that the user named. Blank text is a label only if it is among them."""
    classes = options.classes.keys() if isinstance(options.classes, Mapping) else options.classes
    listed = [] if classes is None else read_labels(classes, "classes")
    return {*listed, *options.ignored, options.background, options.abstain}


def mark_blanks_missing(column: EncodedColumn, named: Collection[Label] = ()) -> EncodedColumn:
    """Treat blank text as missing, unless it is among the `named` labels."""
    info = column.info
    if not _has_blanks(column):
        return column
    blanks = {label for label in info.labels if is_blank(label) and label not in named}
    return column.with_info(
        labels=tuple(None if label in blanks else label for label in info.labels),
        label_type=None,
        declared=tuple(label for label in info.declared if label not in blanks),
    )


def label_scores(
    column: EncodedColumn, classes: ClassList, header: Collection[Label] = ()
) -> EncodedColumn:
    """Replace the positions in a column made by argmax with the labels that they stand for."""
    if not column.info.width:
        return column
    labels = match_score_columns(column.info, classes, header)
    return column.with_info(
        labels=(None, *labels) if column.offset else labels,
        label_type=find_type(labels),
        declared=labels,
    )


def encode_ids(values: Any, name: str, size: int, lengths: Array | None = None) -> EncodedColumn:
    """Encode subjects or groups, given for each item or for each mask or sequence."""
    if isinstance(values, str):
        raise TypeError(
            f"{name}= takes an id for each item, not the text {values!r}. For a column of a data "
            f"frame, pass frame[{values!r}] or use from_frame."
        )
    argument = load(values, name)
    column = mark_blanks_missing(encode(ravel(argument), name, limited=False))
    return column._replace(codes=_spread(column.codes, argument, size, lengths))


def _read_weights(values: Any, name: str, size: int, lengths: Array | None) -> Array:
    argument = load(values, name)
    weights = to_numbers(ravel(argument), name).reshape(-1)
    if len(weights):
        check_amounts(weights, name)
    weights = _spread(weights, argument, size, lengths)
    bound = float(weights.max()) * size
    if not np.isfinite(bound):
        raise ValueError(f"{name} is too large to add up ({weights.max():g}). Scale it down.")
    if bound >= MAX_INTEGER_TOTAL and weights.sum(dtype=np.float64) >= MAX_INTEGER_TOTAL:
        return weights.astype(np.float64)
    return weights


def _spread(values: Array, argument: Argument, size: int, lengths: Array | None) -> Array:
    """Return one value per item, repeating values that were given per mask or sequence."""
    is_flat = argument.is_flat
    if lengths is not None and is_flat and len(values) == len(lengths):
        return np.repeat(values, lengths)
    # Equal numbers of rows rule out an array that is transposed.
    if len(values) == size and (
        is_flat or (lengths is not None and len(argument.values) == len(lengths))
    ):
        return values
    masks = "" if lengths is None else f" in {len(lengths):,} masks or sequences"
    shape = f"shape {argument.shape}" if argument.shape else f"{len(values):,} values"
    raise ValueError(
        f"{argument.name} has {shape}, but there are {size:,} items{masks}. Give one value for "
        f"each {'item' if lengths is None else 'mask or sequence, or for each item'}."
    )


def combine_equal(items: Items) -> Items:
    """Replace items that agree in every column by one weighted item, where that saves time.

    The later steps then work on a few rows, so a long input is read only once.
    """
    if items.size < _MIN_ITEMS_TO_COMBINE:
        return items
    shape = [len(column.info.labels) for column in items.all_columns]
    if prod(shape) > min(_MAX_COMBINATIONS, items.size // _ITEMS_PER_COMBINATION):
        return items
    if items.weights is not None and items.weights.min() == 0:
        return items  # a label whose items all weigh 0 is a class, but would leave no trace
    table: Array = np.zeros(prod(shape), items.dtype)
    # Ignored items are cheaper to drop from the table than from each block.
    for codes, weights in items._replace(kept=None).blocks():
        cells = codes[0]
        for column, size in zip(codes[1:], shape[1:], strict=True):
            cells = cells * size
            cells += column
        add_counts(table, cells, weights)
    filled = np.flatnonzero(table)
    return items.with_codes(np.unravel_index(filled, shape), table[filled])


def find_used_labels(items: Items) -> tuple[ColumnInfo, ...]:
    """Return each column's info, with only the labels of the items that are not ignored."""
    return tuple(
        [
            column.info if column.all_occur and items.kept is None else _scan(column, items)
            for column in items.columns
        ]
    )


def _scan(column: EncodedColumn, items: Items) -> ColumnInfo:
    actual, labels = items.columns[0], column.info.labels
    seen = np.zeros(len(labels), bool)
    size = len(column.codes)
    for start, stop in pairwise([0, *range(_FIRST_SCAN, size, BLOCK_ITEMS), size]):
        part = slice(start, stop)
        codes = column.block(part)
        if items.kept is not None and column is not actual:
            codes = codes[items.kept.take(actual.block(part))]
        seen[codes] = True
        if np.count_nonzero(seen) == len(seen):
            break
    if items.kept is not None and column is actual:
        seen &= items.kept
    if np.count_nonzero(seen) == len(seen):
        return column.info
    used = seen.nonzero()[0]
    if isinstance(labels, range):
        return column.info._replace(labels=tuple((used + labels.start).tolist()))
    return column.info._replace(labels=tuple(map(labels.__getitem__, used.tolist())))


def describe_invalid(items: Items, error: InvalidLabelsError, *, grouped: bool) -> str:
    """Return the message for invalid labels, with their number and the position of the first.

    If the items are `grouped`, each stands for as many as its weight, and has no position.
    """
    actual = items.columns[0]
    column = next(each for each in items.all_columns if each.info.name == error.column)
    is_invalid = np.array([label in error.labels for label in column.info.labels])
    count, first = 0, None
    for part in slices(items.size, BLOCK_ITEMS):
        hits = is_invalid[column.block(part)]
        if items.kept is not None:
            hits &= items.kept[actual.block(part)]
        if first is None and hits.any():
            first = part.start + int(hits.argmax())
        count += int(
            (items.weights[part][hits] if grouped and items.weights is not None else hits).sum()
        )
    assert first is not None
    label = column.info.labels[int(column.codes[first]) - column.offset]
    noun = describe_labels(error.column, singular=count == 1)
    if column is items.subject:
        noun = "subject" if count == 1 else "subjects"
    rest = error.finish(label, "" if grouped else f" at position {first}")
    return f"{count:,} {noun} {'is' if count == 1 else 'are'} {rest}"
