"""Count the predictions of two models on the same items."""

from collections.abc import Iterator, Sequence
from typing import Any

import numpy as np

from cmplot.core.classes import ClassList
from cmplot.core.comparison import Comparison
from cmplot.core.count import make_matrix
from cmplot.core.counting.columns import Column
from cmplot.core.counting.naming import choose_classes
from cmplot.core.counting.options import Model, Options, pair_up
from cmplot.core.counting.pairs import CHUNK, Pairs
from cmplot.core.labels import Label, is_number
from cmplot.stats.paired import pair_errors
from cmplot.stats.resampling import Cells


def compare(
    y_true: Any,
    before: Any,
    after: Any,
    classes: Any = None,
    *,
    sample_weight: Any = None,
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
        Where to cut one column of scores: one value for both models, or one for each. None
        stands for a model that gives labels, as in ``threshold=(None, 0.5)``.
    classes, sample_weight, ignore, positive, background, abstain : optional
        As in `confusion_matrix`, for both models. With weights there are differences, but no
        intervals or p-values.

    Returns
    -------
    Comparison

    Examples
    --------
    >>> from cmplot import compare
    >>> both = compare(list("aaaabbbb"), before=list("abbbaaab"), after=list("aaaabbbb"))
    >>> both.difference("accuracy"), both.p_value()
    (0.75, 0.03125)
    """
    options = Options.read(classes, ignore, positive, background, abstain)
    models = pair_up(y_true, _list_models(before, after, threshold), options, sample_weight)
    found = choose_classes(models, options)
    if not isinstance(threshold, list | tuple):
        _check_both_are_scores([pairs.predicted for pairs in models])
    return _count(models, found, weighted=sample_weight is not None)


def from_triples(
    actual: Any,
    before: Any,
    after: Any,
    counts: Any,
    classes: Any = None,
    *,
    weighted: bool = False,
    threshold: Any = None,
    **counting: Any,
) -> Comparison:
    """Compare from triples of labels that each stand for a number of items, as `from_pairs` does.

    Examples
    --------
    >>> from cmplot.core.count_paired import from_triples
    >>> from_triples(["a", "a", "b"], ["a", "b", "b"], ["a", "a", "a"], [7, 4, 1])
    Comparison: 12 items, 4 gained and 1 lost
    """
    options = Options.read(classes, **counting)
    models = pair_up(actual, _list_models(before, after, threshold), options, counts, grouped=True)
    return _count(models, choose_classes(models, options), weighted=weighted)


def _list_models(before: Any, after: Any, threshold: Any) -> list[Model]:
    cuts = threshold if isinstance(threshold, list | tuple) else (threshold, threshold)
    if len(cuts) != 2:
        raise ValueError(f"threshold has {len(cuts)} values. Give one, or one for each model.")
    return [(before, "before", cuts[0]), (after, "after", cuts[1])]


def _check_both_are_scores(columns: Sequence[Column]) -> None:
    """Refuse a threshold meant for one model's scores, if it would change the other's labels."""
    labelled = [each for each in columns if _holds_labels(each)]
    if len(labelled) != 1:
        return
    (column,) = labelled
    if not column.labels[0] <= column.threshold < column.labels[1]:
        cuts = tuple(None if each is column else each.threshold for each in columns)
        raise ValueError(
            f"{column.name} holds labels, not scores, and the threshold would change them. "
            f"Pass threshold={cuts} to cut only the other model."
        )


def _holds_labels(column: Column) -> bool:
    """Tell whether a column that is cut as scores begins with nothing but the two labels."""
    if column.scores is None or not all(map(is_number, column.labels[:2])):
        return False
    start = column.scores[:CHUNK]
    return bool((np.isin(start, column.labels[:2]) | np.isnan(start)).all())


def _count(models: Sequence[Pairs], classes: ClassList, *, weighted: bool) -> Comparison:
    before, after = (make_matrix(pairs, classes, weighted=weighted) for pairs in models)
    answers = before._measures.tally.roles.answers
    return Comparison(before, after, pair_errors(_list_items(models, classes), answers))


def _list_items(models: Sequence[Pairs], classes: ClassList) -> Iterator[Cells]:
    runs = zip(*(pairs.locate(classes) for pairs in models), strict=True)
    for (items, rows, before), (_, _, after) in runs:
        amounts = np.broadcast_to(models[0].weigh(items), rows.shape)
        yield Cells(rows, np.stack([before, after]), amounts)
