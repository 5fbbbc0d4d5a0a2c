"""Checks on the labels of a count, each with advice on how to fix what it finds."""

from collections.abc import Callable, Collection, Sequence
from typing import Any, NamedTuple, Self

from cmplot.core.classes import ClassList, read_role
from cmplot.core.encode import ColumnInfo
from cmplot.core.labels import (
    Label,
    check_not_converted,
    check_not_rewritten,
    check_not_scores,
    check_one_kind,
    is_number,
    read_ignore,
    to_label,
)
from cmplot.utils.arrays import to_sequence
from cmplot.utils.messages import did_you_mean, preview

_TYPO_SIMILARITY = 0.85


class CountOptions(NamedTuple):
    """The arguments of `confusion_matrix` that bear on the classes, in plain form."""

    classes: Any = None
    ignored: frozenset[Label] = frozenset()
    positive: Label = None
    background: Label = None
    abstain: Label = None

    @classmethod
    def read(
        cls,
        classes: Any = None,
        ignore: Any = None,
        positive: Any = None,
        background: Any = None,
        abstain: Any = None,
    ) -> Self:
        """Check the arguments and convert them."""
        if classes is not None and not hasattr(classes, "keys"):
            classes = to_sequence(classes, "classes")  # an iterator can be read only once
        return cls(
            classes,
            frozenset() if ignore is None else frozenset(read_ignore(ignore)),
            None if positive is None else to_label(positive),
            None if background is None else read_role(background, "background"),
            None if abstain is None else read_role(abstain, "abstain"),
        )


class InvalidLabelsError(Exception):
    """Some labels of a column cannot be counted.

    The checks see only which labels occur. The caller, which has the items, catches this and
    raises a ValueError that says how many items are affected and where the first one is.

    Attributes
    ----------
    column
        The name of the column.
    labels
        The labels that cannot be counted.
    finish
        Completes the sentence "3 predicted labels are ...", given the first such label and its
        place (" at position 5", or "" if positions mean nothing).
    """

    def __init__(
        self, column: str, labels: Collection[Label], finish: Callable[[Label, str], str]
    ) -> None:
        super().__init__(column)
        self.column, self.labels, self.finish = column, labels, finish


def check_not_missing(column: ColumnInfo) -> None:
    """Raise InvalidLabelsError if a label is missing."""
    if isinstance(column.labels, range) or None not in column.labels:
        return
    fix = (
        "Drop those items, or give them a label of their own."
        if column.name == "y_true"
        else "To count them as wrong, pass abstain='no answer'; or drop those items."
    )
    raise InvalidLabelsError(
        column.name,
        {None},
        lambda _, place: f"missing (None, NaN or blank){place and ', the first' + place}. {fix}",
    )


def check_all_listed(
    columns: Sequence[ColumnInfo], classes: ClassList, options: CountOptions
) -> None:
    """Raise InvalidLabelsError if a label is not among the listed classes."""
    for column in columns:
        if unknown := set(column.labels).difference(classes.label_positions):
            break
    else:
        return
    if not any(isinstance(label, float) for label in classes.labels):
        check_not_scores(column.labels, column.name)

    def finish(first: Label, place: str) -> str:
        advice = _advise_unknown(first, column, columns, classes, options)
        return f"not in classes, the first {first!r}{place}. {advice}"

    raise InvalidLabelsError(column.name, unknown, finish)


def _advise_unknown(
    label: Label,
    column: ColumnInfo,
    columns: Sequence[ColumnInfo],
    classes: ClassList,
    options: CountOptions,
) -> str:
    is_actual = column is columns[0]
    if not is_actual and label in options.ignored:
        return (
            "ignore= drops items by their actual label only. To count these predictions as "
            f"wrong, pass abstain={label!r} too."
        )
    size, used = len(classes), {label for each in columns for label in each.labels}
    other = columns[1 if is_actual else 0] if len(columns) > 1 else None
    if other is not None and size == 2 and (advice := _advise_signs(column, other)):
        return advice
    has_ids = is_number(label) and classes.labels == tuple(range(size))
    has_ids_listed = has_ids and options.classes is not None
    is_from_one = has_ids_listed and label == size and 0 not in column.labels
    if is_from_one and other is not None and 0 in other.labels and size not in other.labels:
        return _advise_numbering(column.name, other.name, options.ignored if is_actual else ())
    if options.classes is None:
        advice = f"The columns of scores stand for {preview(classes.labels)}. For other labels, "
        advice += "list them in classes."
    else:
        advice = classes.advise_unknown(label, used)
    if is_number(label) != is_number(classes.labels[0]):
        return advice
    if is_actual:
        # The next id is more likely a class that was left out than padding.
        ignore = _format_ignore([*options.ignored, label])
        return (
            f"{advice} To drop its items, pass {ignore}." if has_ids and label != size else advice
        )
    if has_ids and len(used) <= size:
        return advice
    name = label if is_number(label) else "no answer"
    advice += f" To count such predictions as wrong, pass abstain={name!r}."
    if has_ids and label >= size:
        advice += " For clusters, name the classes last: ConfusionMatrix(cm.match(), classes)."
    return advice


def _advise_signs(first: ColumnInfo, second: ColumnInfo) -> str | None:
    """Return advice if one side is written as -1 and 1, and the other as 0 and 1."""
    for signed, binary in ((first, second), (second, first)):
        if {-1} <= set(signed.labels) <= {-1, 1} and {0} <= set(binary.labels) <= {0, 1}:
            return (
                f"{signed.name} uses -1 and 1, and {binary.name} uses 0 and 1. If -1 marks an "
                f"outlier, as in scikit-learn, and outliers are 1 in {binary.name}, pass "
                f"np.equal({signed.name}, -1). If 1 means the same on both sides, pass "
                f"np.equal({signed.name}, 1)."
            )
    return None


def _advise_numbering(from_one: str, from_zero: str, ignored: Collection[Label]) -> str:
    lowered = [label - 1 for label in ignored if is_number(label)]
    return (
        f"The two sides are numbered differently: {from_one} from 1, and {from_zero} from 0. "
        f"Pass np.subtract({from_one}, 1){f' and {_format_ignore(lowered)}' if lowered else ''}."
    )


def _format_ignore(labels: list[Label]) -> str:
    return f"ignore={labels[0] if len(labels) == 1 else labels!r}"


def check_ignored(
    unused: Collection[Label], used: Collection[Label], classes: ClassList | None
) -> None:
    """Raise an error if an ignored label matches no item because it is a name, or is "255"."""
    for given in unused:
        if classes and (at := classes.find(given)) is not None and classes.labels[at] != given:
            raise ValueError(
                f"Items are ignored by their label, and {given!r} is only the name of the label "
                f"{classes.labels[at]!r}. Pass ignore={classes.labels[at]!r}."
            )
        check_one_kind([given, *used], "The labels and ignore")


def check_background(classes: ClassList, background: Label) -> None:
    """Raise ValueError if the background is not a class, but seems to be meant as one of them."""
    if classes.find(background) is not None or (
        is_number(background) and all(map(is_number, classes.labels))
    ):
        return
    suggestion = did_you_mean(background, classes.classes, _TYPO_SIMILARITY)
    # Some tools give the background the first id and others the last, so its id is never guessed.
    if suggestion or is_number(background) != all(map(is_number, classes.labels)):
        raise ValueError(
            f"background={background!r} is not one of {preview(classes.classes)}.{suggestion} "
            "Give its label, or list it in classes at the place of its id."
        )


def check_no_item_abstains(actual: ColumnInfo, label: Label, options: CountOptions) -> None:
    """Raise InvalidLabelsError if the label for "no answer" is also an actual label."""
    if label in actual.labels:
        fix = f"Drop those items with {_format_ignore([*options.ignored, label])}."
        raise InvalidLabelsError(
            actual.name,
            {label},
            lambda _, place: (
                f"{options.abstain!r}{place and ', the first' + place}, which abstain= keeps for "
                f"predictions. {fix}"
            ),
        )


def check_answers(
    model: ColumnInfo, valid: Collection[Label], invalid: Collection[Label], classes: ClassList
) -> None:
    """Raise an error if the invalid answers are scores, or are the classes in another form."""
    if sum(isinstance(label, float) for label in invalid) > len(valid):
        check_not_scores([x for x in model.labels if is_number(x)], model.name)
    check_not_converted(classes.labels, invalid)
    if named := [label for label in invalid if classes.find(label) is not None]:
        raise TypeError(
            f"{model.name} holds {named[0]!r}, which is only the name of the label "
            f"{classes.labels[classes.index(named[0])]!r}. Turn its names into labels."
        )
    if not valid:
        numbers = [label for label in invalid if is_number(label)]
        check_one_kind([*classes.labels, *numbers], f"The classes and {model.name}")
        check_not_rewritten(list(filter(is_number, classes.labels)), invalid)
