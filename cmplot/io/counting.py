"""Make matrices of the distinct rows of a frame or a file, given the items that each stands for."""

import re
from collections.abc import Collection, Mapping
from typing import Any

import numpy as np

from cmplot.core.count import from_pairs
from cmplot.core.counting.columns import read_column
from cmplot.core.crosstab.headings import parse_label, squash_name
from cmplot.core.labels import MAX_CLASSES, Label, check_label_count, natural_order, to_label
from cmplot.core.matrix import ConfusionMatrix
from cmplot.io.options import Options

MAX_GROUPS = 1000
_SCORE_WORDS = re.compile(
    r"(?<![^\W_])(y|p|pred\w*?|(prob|proba|probability|score|logit|conf|confidence)s?|class|is|of)"
    r"(?![^\W\d_])",
    re.IGNORECASE,
)


def count_rows(columns: Mapping[str, Any], totals: list[float], options: Options) -> Any:
    """Give a matrix; one for each value of a column "by"; or a comparison with one "after".

    Each column is a list, or a narwhals Series, whose categories keep their order.
    """
    counting = options.collect("classes", "ignore", "threshold", "positive")
    counting |= options.collect("background", "abstain") | {"weighted": options.weight is not None}
    sides = [columns["actual"], columns["predicted"]]
    if "by" in columns:
        return _count_groups(sides, columns["by"], np.array(totals), counting, options)
    actual, predicted = map(_to_native, sides)
    if "after" in columns:
        from cmplot.core.count_paired import from_triples

        return from_triples(actual, predicted, columns["after"], totals, **counting)
    return from_pairs(actual, predicted, totals, **counting)


def check_few(role: str, labels: Collection[Label], options: Options) -> None:
    """Refuse a column with more distinct values than there can be classes, or groups."""
    if role != "by":
        check_label_count(labels, "y_true" if role == "actual" else "y_pred")
    elif len(labels) > MAX_GROUPS:
        raise ValueError(
            f"The column {options.by!r} has more than {MAX_GROUPS:,} values, which is the limit "
            "for by=. Name a column of groups, such as a site or a fold."
        )


def check_scored_class(result: Any, column: str) -> None:
    """Refuse a column such as prob_0, whose high scores would be counted for the other class."""
    cm = next(iter(result.values())) if isinstance(result, dict) else result
    cm = getattr(cm, "before", cm)
    rest = _SCORE_WORDS.sub("", re.sub("(?<=[a-z])(?=[A-Z])", " ", column)).strip(" _.:-()[]=")
    by_key = {squash_name(str(name)): name for name in cm.classes if isinstance(name, str)}
    at = cm.find(by_key.get(squash_name(rest), parse_label(rest))) if rest else None
    if at is not None and at != cm.positive_index():
        raise ValueError(
            f"The column {column!r} seems to score the class {cm.classes[at]!r}, but a high score "
            f"is read as {cm.positive!r}. Name the class that it scores, as in "
            f"positive={cm.classes[at]!r}; or rename the column, if its name misleads."
        )


def _count_groups(
    sides: list[Any], by: Any, totals: Any, counting: dict[str, Any], options: Options
) -> dict[Label, ConfusionMatrix]:
    """Count each group over all the pairs that occur in any, so that all get the same classes."""
    column = read_column(_to_native(by), "by")
    codes = column.codes(slice(0, column.size))
    values = {column.labels[code] for code in np.unique(codes)}
    check_few("by", values, options)
    if None in values:
        raise ValueError(
            f"The column {options.by!r} has missing values. Drop those rows, or give them a group."
        )
    first: dict[tuple[Label, ...], int] = {}
    pairs = zip(*(map(to_label, side) for side in sides), strict=True)
    rows, pair_of = np.unique(
        [first.setdefault(pair, at) for at, pair in enumerate(pairs)], return_inverse=True
    )
    actual, predicted = (
        [side[at] for at in rows] if isinstance(side, list) else side[rows.tolist()].to_native()
        for side in sides
    )
    size = len(from_pairs(actual, predicted, np.bincount(pair_of, totals), **counting).classes)
    if len(values) * size**2 > MAX_CLASSES**2:
        raise ValueError(
            f"by={options.by!r} gives {len(values):,} matrices of {size:,} classes, and the limit "
            f"is {MAX_CLASSES**2:,} cells in all. Count fewer groups at a time."
        )
    matrices = {}
    for value in [each for each in column.order if each in values] or natural_order(values):
        is_in = np.array([label == value for label in column.labels])[codes]
        counts = np.bincount(pair_of[is_in], totals[is_in], len(rows))
        matrices[value] = from_pairs(actual, predicted, counts, **counting)
    return matrices


def _to_native(column: Any) -> Any:
    return column if isinstance(column, list) else column.to_native()
