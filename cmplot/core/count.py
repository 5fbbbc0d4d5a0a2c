"""Count labels into a confusion matrix."""

from typing import Any

from cmplot.core.classes import ClassList
from cmplot.core.counting.naming import choose_classes
from cmplot.core.counting.options import Options, pair_up
from cmplot.core.counting.pairs import Pairs
from cmplot.core.counting.scores import record_cut
from cmplot.core.labels import Label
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
    background: Label = None,
    abstain: Label = None,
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
        Leave out the items that have this actual label. No average covers it, and a prediction
        of it is wrong.
    threshold : float, optional
        Read `y_pred` as one column of scores, positive above this value.
    positive : label or name, optional
        The positive class. It is 1 for labels within {0, 1} or {-1, 1}.
    background : label or name, optional
        The class that means "nothing", such as "O" in tagging. No average covers it.
    abstain : label or name, optional
        The name of a last column for predictions that are this label, missing, or outside
        `classes`. Such an item is wrong. Without `classes`, text that is no actual label is
        outside them.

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
    options = Options.read(classes, ignore, positive, background, abstain)
    (pairs,) = pair_up(y_true, [(y_pred, "y_pred", threshold)], options, sample_weight)
    return make_matrix(pairs, choose_classes([pairs], options), weighted=sample_weight is not None)


def from_pairs(
    actual: Any,
    predicted: Any,
    counts: Any,
    classes: Any = None,
    *,
    weighted: bool = False,
    threshold: float | None = None,
    **counting: Any,
) -> ConfusionMatrix:
    """Build a matrix from pairs of labels, each standing for a number of items.

    Parameters
    ----------
    actual, predicted : list, array or data-frame column
        The labels of each pair.
    counts : array-like
        How many items each pair stands for.
    classes, threshold, **counting
        As for `confusion_matrix`, with `ignore`, `positive`, `background` and `abstain`.
    weighted : bool
        The counts are sums of weights, not numbers of items.

    Examples
    --------
    >>> from cmplot.core.count import from_pairs
    >>> from_pairs(["a", "a", "b"], ["a", "b", "b"], [7, 1, 4]).counts.tolist()
    [[7, 1], [0, 4]]
    """
    options = Options.read(classes, **counting)
    (pairs,) = pair_up(actual, [(predicted, "y_pred", threshold)], options, counts, grouped=True)
    return make_matrix(pairs, choose_classes([pairs], options), weighted=weighted)


def make_matrix(pairs: Pairs, classes: ClassList, *, weighted: bool) -> ConfusionMatrix:
    """Count one model's items on the classes that were chosen for them."""
    table = pairs.table(classes)
    return ConfusionMatrix._of(table, record_cut(classes, pairs.predicted), weighted=weighted)
