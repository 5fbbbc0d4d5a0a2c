"""Count labels into a confusion matrix."""

from numbers import Real
from typing import Any

from cmplot.core.arrays import check_amounts, to_numbers
from cmplot.core.blocks import Array
from cmplot.core.classes import read_labels
from cmplot.core.counting.columns import read_column, read_cut_scores
from cmplot.core.counting.naming import (
    choose_classes,
    choose_two_classes,
    find_seen_labels,
    label_score_columns,
)
from cmplot.core.counting.pairs import Pairs
from cmplot.core.labels import Label, to_label
from cmplot.core.matrix import ConfusionMatrix


def confusion_matrix(
    y_true: Any,
    y_pred: Any,
    classes: Any = None,
    *,
    sample_weight: Any = None,
    ignore: Any = None,
    threshold: float | None = None,
    positive: Label = None,
) -> ConfusionMatrix:
    """Count how often each actual class was predicted as each class.

    Parameters
    ----------
    y_true, y_pred : list, array, data-frame column or tensor
        One label an item, paired by position. One-hot rows and rows of scores are reduced
        by argmax.
    classes : sequence or mapping, optional
        The labels in the order to show them; or names for the integer labels 0, 1, ...; or
        ``{label: name}``; or ``{name: id}``. By default, the labels that occur.
    sample_weight : array-like, optional
        How much each item counts. A weighted matrix has no intervals.
    ignore : label or list of labels, optional
        Leave out the items that have this actual label.
    threshold : float, optional
        Read `y_pred` as one column of scores, positive above this value.
    positive : label or name, optional
        The positive class. It is 1 for labels within {0, 1} or {-1, 1}.

    Returns
    -------
    ConfusionMatrix
        Rows are actual, columns predicted.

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
    pairs = _pair_up(y_true, y_pred, sample_weight, "sample_weight", ignore, threshold)
    return _count(pairs, classes, threshold, positive, weighted=sample_weight is not None)


def from_pairs(
    actual: Any,
    predicted: Any,
    counts: Any,
    classes: Any = None,
    *,
    weighted: bool = False,
    ignore: Any = None,
    threshold: float | None = None,
    positive: Label = None,
) -> ConfusionMatrix:
    """Build a matrix from pairs of labels, each standing for a number of items.

    Parameters
    ----------
    actual, predicted : list, array or data-frame column
        The labels of each pair.
    counts : array-like
        How many items each pair stands for.
    classes, ignore, threshold, positive
        As for `confusion_matrix`.
    weighted : bool
        The counts are sums of weights, not numbers of items.

    Examples
    --------
    >>> from cmplot.core.count import from_pairs
    >>> from_pairs(["a", "a", "b"], ["a", "b", "b"], [7, 1, 4]).counts.tolist()
    [[7, 1], [0, 4]]
    """
    pairs = _pair_up(actual, predicted, counts, "counts", ignore, threshold)
    pairs.grouped = True
    return _count(pairs, classes, threshold, positive, weighted=weighted)


def check_threshold(threshold: Any) -> float:
    """Read a threshold as a Python float, which numpy compares at the scores' own precision."""
    value = to_label(threshold)
    if value is None:
        raise ValueError(f"threshold is {threshold!r}. Pass a number, such as 0.5.")
    if not isinstance(value, Real) or isinstance(value, bool):
        raise TypeError(f"threshold must be a number, such as 0.5, not {threshold!r}.")
    return float(value)


def _pair_up(
    y_true: Any, y_pred: Any, weights: Any, weights_name: str, ignore: Any, threshold: Any
) -> Pairs:
    actual = read_column(y_true, "y_true")
    if threshold is None:
        predicted = read_column(y_pred, "y_pred")
    else:
        predicted = read_cut_scores(y_pred, check_threshold(threshold))
    if actual.size != predicted.size:
        raise ValueError(
            f"y_true has {actual.size:,} items and y_pred has {predicted.size:,}. "
            "They pair by position, so pass one prediction for each item."
        )
    if not actual.size:
        raise ValueError("y_true and y_pred are empty. Pass at least one item.")
    if weights is not None:
        weights = _read_weights(weights, weights_name, actual.size)
    return Pairs(actual, predicted, weights, read_ignore(ignore))


def _read_weights(values: Any, name: str, size: int) -> Array:
    weights = to_numbers(values, name)
    if weights.shape not in ((size,), (size, 1)):
        raise ValueError(
            f"{name} has shape {weights.shape}, but there are {size:,} items. Give one for each."
        )
    weights = weights.reshape(size)
    check_amounts(weights, name)
    return weights


def read_ignore(ignore: Any) -> set[Label]:
    """Read `ignore`: nothing, one label, or several."""
    if ignore is None:
        return set()
    if isinstance(ignore, list | tuple | set | frozenset | range):
        return set(map(to_label, ignore))
    return set(read_labels(ignore, "ignore")) if getattr(ignore, "ndim", 0) else {to_label(ignore)}


def _count(
    pairs: Pairs, classes: Any, threshold: float | None, positive: Label, *, weighted: bool
) -> ConfusionMatrix:
    sides = pairs.actual, pairs.predicted
    known = label_score_columns(sides if threshold is None else sides[:1], classes)
    seen = [
        (side, find_seen_labels(pairs, side, codes))
        for side, codes in zip(sides, pairs.survey(), strict=True)
    ]
    if threshold is None:
        found = choose_classes(pairs, seen, classes, known).with_positive(positive)
    else:
        found = choose_classes(pairs, seen[:1], classes, known)
        found = choose_two_classes(found, to_label(positive), fixed=classes is not None)
        above = found.index(found.positive)
        pairs.predicted.labels = [found.labels[1 - above], found.labels[above], None]
    return ConfusionMatrix._of(pairs.table(found), found, weighted=weighted)
