"""Decide the classes of a count from its columns and the user's arguments."""

from collections.abc import Collection, Sequence
from dataclasses import replace
from functools import lru_cache
from itertools import chain

from cmplot.core.classes import ClassList, read_classes
from cmplot.core.counting.checks import (
    Seen,
    check_all_known,
    check_answers,
    check_background,
    check_ignored,
    check_no_abstaining_item,
    check_not_missing,
    check_not_respelt,
)
from cmplot.core.counting.options import Options
from cmplot.core.counting.pairs import Pairs
from cmplot.core.counting.scores import complete_pair, label_score_columns, label_threshold_sides
from cmplot.core.labels import (
    Label,
    check_class_count,
    check_not_rewritten,
    check_not_scores,
    check_one_kind,
    describe_labels,
    is_number,
    joint_order,
    natural_order,
)
from cmplot.core.roles import assign_role, mark_ignored
from cmplot.utils.messages import preview


def choose_classes(models: Sequence[Pairs], options: Options) -> ClassList:
    """Survey the items of each model, and give the classes that they all are counted on."""
    cut = [pairs.predicted for pairs in models if pairs.predicted.threshold is not None]
    uncut = [pairs.predicted for pairs in models if pairs.predicted.threshold is None]
    known = label_score_columns([models[0].actual, *uncut], options.classes)
    seen = _survey(models, may_be_missing=options.abstain is not None)
    actual = seen[0]
    if cut:
        seen = [each for each in seen if each.side.threshold is None]
    if known is None and options.classes is not None:
        known = _read_given(seen[:1] if options.abstain is not None else seen, options)
    invalid: set[Label] = set()
    if options.abstain is not None:
        seen, invalid = _drop_invalid(seen, known, options)
    if known is None:
        if len(models) > 1:
            _check_each_model_overlaps(seen, options)
        found = _find_disjoint(seen, options) or _infer(seen, options)
    else:
        used = _list_used(seen)
        check_ignored(actual.pairs, used, known)
        check_all_known(seen, known, options)
        found = known
    if cut and options.classes is None:
        found = complete_pair(found, options.positive)
    found = _mark(found, options)
    if options.abstain is not None:
        check_no_abstaining_item(actual, found, options.abstain)
        found = replace(found, fallback=found.labels[found.index(options.abstain)])
    if options.ignored:
        found = replace(mark_ignored(found, options.ignored), ignored=frozenset(options.ignored))
    for column in cut:
        column.labels = [*label_threshold_sides(found), None]
    if known is None and invalid:
        # Remembered, so that adding a batch in which one of them is a class can be refused.
        pooled = dict.fromkeys(invalid, found.fallback)
        found = replace(found, members={label: label for label in found.labels} | pooled)
    return found


def _survey(models: Sequence[Pairs], *, may_be_missing: bool) -> list[Seen]:
    """Find the labels that occur: the actual ones, then each model's."""
    seen = []
    for pairs in models:
        for side, codes in zip((pairs.actual, pairs.predicted), pairs.survey(), strict=True):
            if side is pairs.predicted or pairs is models[0]:
                labels = side.labels
                used = labels if len(codes) == len(labels) else [labels[code] for code in codes]
                seen.append(Seen(pairs, side, used))
    for each in seen[:1] if may_be_missing else seen:
        check_not_missing(each)
    return seen


def _list_used(seen: Sequence[Seen]) -> dict[Label, None]:
    used = dict.fromkeys(chain.from_iterable([each.labels for each in seen]))
    check_one_kind(used, "The labels" if len(seen) < 3 else _describe_odd_model(seen))
    return used


def _describe_odd_model(seen: Sequence[Seen]) -> str:
    kinds = [{isinstance(label, str) for label in each.labels} for each in seen]
    odd = [each.side.name for each, kind in zip(seen, kinds, strict=True) if kind != kinds[0]]
    return f"The labels of {' and '.join(['y_true', *odd])}"


def _read_given(seen: Sequence[Seen], options: Options) -> ClassList:
    met = [label for each in seen for label in each.labels]
    met = met or [label for label in seen[0].side.labels if label is not None]
    known = read_classes(options.classes, over_numbers=set(map(type, met)) <= {int, float, bool})
    return known if options.background is None else _add_background(known, options.background)


def _add_background(classes: ClassList, background: Label) -> ClassList:
    check_background(classes, background)
    return assign_role(classes, background, "background")


def _mark(classes: ClassList, options: Options) -> ClassList:
    if options.background is not None:
        classes = _add_background(classes, options.background)
    if options.abstain is not None:
        classes = assign_role(classes, options.abstain, "abstain")
    return classes.with_positive(options.positive)


def _drop_invalid(
    seen: Sequence[Seen], known: ClassList | None, options: Options
) -> tuple[list[Seen], set[Label]]:
    """Take out of each model's labels those that go to the abstain column, and give them too."""
    actual, *models = seen
    if known is not None:
        valid = set(known.labels)
    else:
        valid = {*actual.labels, *actual.side.order, *options.ignored, options.background}
        if all(map(is_number, actual.labels)):
            # An id is a class even if no item is of it, but -1 beside ids from 0 up is no answer.
            has_negatives = min(actual.labels, default=0) < 0
            ids = (x for each in models for x in each.labels if isinstance(x, int))
            valid.update(x for x in ids if x >= 0 or has_negatives)
        valid -= {options.abstain, None}
    kept, invalid = [actual], set()
    for each in models:
        answers = [label for label in each.labels if label in valid]
        others = set(each.labels) - valid - {options.abstain, None}
        check_answers(each, answers, others, known or ClassList.of(actual.labels))
        kept.append(each._replace(labels=answers))
        invalid |= others
    return kept, invalid


def _check_each_model_overlaps(seen: Sequence[Seen], options: Options) -> None:
    """Refuse to compare a model whose labels are other things than the actual ones."""
    for model in seen[1:]:
        if _find_disjoint([seen[0], model], options):
            raise ValueError(
                f"The {describe_labels(model.side.name)} ({preview(model.labels, 3)}) share no "
                f"class with the actual ones ({preview(seen[0].labels, 3)}). Write both in the "
                "same labels; or, for a model that is simply wrong, list all of them in classes=."
            )


def _find_disjoint(seen: Sequence[Seen], options: Options) -> ClassList | None:
    """List rows, then columns, if they are different things, such as species and clusters."""
    if len(seen) != 2 or options.abstain is not None or options.background is not None:
        return None
    if seen[0].labels and seen[0].labels[0] in seen[1].labels:  # most often, this settles it
        return None
    rows, columns = ({*each.labels, *each.side.order} for each in seen)
    if not rows.isdisjoint(columns) or not columns.isdisjoint(options.ignored) or not rows:
        return None
    if _is_simply_wrong(rows, columns, seen[0].pairs.size):
        return None
    sides = [_infer([each], options) for each in seen]
    check_not_respelt(*(each.labels for each in sides))
    check_not_rewritten(*(each.labels for each in sides))
    labels, names = ((*sides[0].labels, *sides[1].labels), (*sides[0].classes, *sides[1].classes))
    return replace(ClassList.of(labels, names), split=len(sides[0]))


def _is_simply_wrong(rows: Collection[Label], columns: Collection[Label], items: float) -> bool:
    """Tell whether labels of one kind may share no class by chance, as in a batch of one class."""
    down, across = (_find_kind(next(iter(side))) for side in (rows, columns))
    if down != across:
        return False
    # A model may give one id for everything, and a few ids may all be wrong.
    is_few = len(columns) == 1 or items <= len(rows) + len(columns)
    return len(rows) == 1 or (down == "number" and is_few)


def _find_kind(label: Label) -> str:
    if isinstance(label, str):
        return "digits" if label.isdecimal() else "text"
    return "number" if is_number(label) else "other"


def _infer(seen: Sequence[Seen], options: Options) -> ClassList:
    """Give the labels that occur, in the order that a column declares or else in natural order."""
    if not options.ignored and (plain := _infer_plain(seen)):
        return plain
    used = _list_used(seen)
    if options.ignored and seen[0].side is seen[0].pairs.actual:
        check_ignored(seen[0].pairs, used, None)
    # With abstain, the categories of the predictions are whatever was answered.
    declaring = seen if options.abstain is None else seen[:1]
    orders = [each.side.order for each in declaring if each.side.order]
    declared = set().union(*orders)
    for each in seen:
        check_not_scores(each.labels, each.side.name, declared)
    check_class_count(len(used))
    order = _put_in_order(seen, used, orders, options.ignored)
    names = {label: name for each in seen for label, name in each.side.names.items()}
    return ClassList.of(order, [names.get(label, label) for label in order] if names else None)


def _infer_plain(seen: Sequence[Seen]) -> ClassList | None:
    """List labels that are all ids or all text, in no declared order. They need no checks."""
    sides = [each.labels for each in seen]
    if type(sides[0]) is range and sides.count(sides[0]) == len(sides):
        return read_classes(sides[0], over_numbers=True)
    if any(each.side.order for each in seen):
        return None
    # The types are taken before the union, which would hide True behind 1.
    if set(map(type, chain(*sides))) in ({int}, {str}):
        return _list_in_natural_order(frozenset(chain(*sides)))
    return None


@lru_cache(maxsize=8)  # most batches of a loop see the same labels
def _list_in_natural_order(labels: frozenset[Label]) -> ClassList:
    return ClassList.of(natural_order(labels))


def _put_in_order(
    seen: Sequence[Seen],
    used: Collection[Label],
    declared: Sequence[Sequence[Label]],
    ignored: Collection[Label],
) -> list[Label]:
    orders = [[x for x in order if x in used or x not in ignored] for order in declared]
    if not used and not any(orders):
        raise ValueError(
            f"Every item is ignored (ignore={preview(ignored)}). Pass classes for an empty matrix."
        )
    if not orders:
        # `used` keeps only the first of True and 1, but bools on one side alone give numbers.
        every = used if len(used) > 2 else [label for each in seen for label in each.labels]
        return list(dict.fromkeys(natural_order(every)))
    order = joint_order(orders)
    extra = set(used).difference(order)
    return joint_order([order, natural_order(extra)]) if extra else order
