"""Step 2 of counting: choose the classes from the labels that occur and the user's arguments.

These are pure functions. They never see the items, so the result cannot depend on how many there
are or on their order, and a loop over batches can reuse it.
"""

from collections.abc import Collection, Sequence
from functools import lru_cache
from itertools import chain

from cmplot.core.classes import ClassList, check_distinct, read_classes, to_cache_key
from cmplot.core.encode import ColumnInfo
from cmplot.core.labels import (
    Label,
    check_class_count,
    check_not_converted,
    check_not_rewritten,
    check_not_scores,
    check_one_kind,
    describe_labels,
    is_number,
    joint_order,
    natural_order,
)
from cmplot.core.schema import LabelMap, Schema, Scores, TableShape
from cmplot.core.validate import (
    CountOptions,
    check_all_listed,
    check_answers,
    check_background,
    check_ignored,
    check_no_item_abstains,
    check_not_missing,
)
from cmplot.utils.messages import preview


def choose_schemas(
    columns: tuple[ColumnInfo, ...], options: CountOptions, unused: frozenset[Label] = frozenset()
) -> tuple[Schema, ...]:
    """Return a schema for each model. They differ only in their thresholds.

    Parameters
    ----------
    columns
        The actual labels and each model's, with only the labels of items that are not ignored.
    options
        The user's arguments.
    unused
        The ignored labels that no item has.
    """
    # Only plain labels are cached: other values can be equal and yet print differently.
    if all(column.label_type for column in columns):
        if options.classes is None:
            return _choose_cached(columns, options, unused)
        if (key := to_cache_key(options.classes)) is not None:
            return _choose_cached(columns, CountOptions(key, *options[1:]), unused)
    return _choose(columns, options, unused)


def _choose(
    columns: tuple[ColumnInfo, ...], options: CountOptions, unused: frozenset[Label]
) -> tuple[Schema, ...]:
    actual, *models = columns
    for column in columns if options.abstain is None else [actual]:
        check_not_missing(column)
    # A threshold only picks between classes that the other columns have to provide.
    labelled = [column for column in columns if column.threshold is None]
    listed = _read_listed(labelled, options)
    scores = Scores(listed.labels) if listed and any(each.width for each in labelled) else None
    if listed and options.background is not None:
        listed = _with_background(listed, options.background)
    invalid: set[Label] = set()
    if options.abstain is not None:
        labelled, invalid = _remove_invalid(labelled, listed, options)
    if unused:
        check_ignored(unused, actual.labels, listed)

    shape = TableShape()
    if listed is not None:
        _list_used(labelled)
        check_all_listed(labelled, listed, options)
        classes = listed
    elif sides := _find_disjoint_sides(labelled, len(models), options):
        rows, others = sides
        classes = ClassList.of((*rows.labels, *others.labels), (*rows.classes, *others.classes))
        shape = TableShape(len(rows))
    else:
        classes = _infer(labelled, options)
    if len(labelled) < len(columns) and options.classes is None:
        classes = _complete_pair(classes, options.positive)
    classes = _assign_roles(classes, options)

    label_map = LabelMap(scores=scores, ignored=options.ignored)
    if options.abstain is not None:
        fallback = classes.labels[classes.index(options.abstain)]
        check_no_item_abstains(actual, fallback, options)
        label_map = label_map._replace(fallback=fallback)
        if invalid and listed is None:
            # Recorded so that adding a batch in which one of them is a class raises an error.
            members = {label: label for label in classes.labels} | dict.fromkeys(invalid, fallback)
            label_map = label_map._replace(members=members)
    schema = Schema(classes, shape, label_map)
    return tuple([_with_threshold(schema, model.threshold) for model in models])


_choose_cached = lru_cache(maxsize=32)(_choose)


def _read_listed(columns: Sequence[ColumnInfo], options: CountOptions) -> ClassList | None:
    """Return the classes if the argument `classes` or the columns of scores fix them."""
    if options.classes is not None:
        # With `abstain`, predictions may be anything, so only the actual labels tell the type.
        typed = columns if options.abstain is None else columns[:1]
        labels = [*chain(*(column.labels for column in typed))] or options.ignored - {None}
        return read_classes(options.classes, numeric=set(map(type, labels)) <= {int, float, bool})
    if headers := [column.declared for column in columns if column.width]:
        return _name(joint_order(headers), columns)
    return None


def _name(labels: Sequence[Label], columns: Sequence[ColumnInfo]) -> ClassList:
    """List these labels, under their names if they are the members of an Enum."""
    names = dict(chain(*(column.names for column in columns)))
    ordered = any(column.ordered and list(column.declared) == labels for column in columns)
    return ClassList.of(
        labels, [names.get(label, label) for label in labels] if names else None, ordered=ordered
    )


def _list_used(columns: Sequence[ColumnInfo]) -> dict[Label, None]:
    """Return the labels of all the columns, after checking that they are of one kind."""
    used = dict.fromkeys(chain(*(column.labels for column in columns)))
    description = "The labels"
    if len(columns) > 2:  # say which model is at fault
        kinds = [{isinstance(label, str) for label in column.labels} for column in columns]
        odd = [each.name for each, kind in zip(columns, kinds, strict=True) if kind != kinds[0]]
        description = f"The labels of {' and '.join(['y_true', *odd])}"
    check_one_kind(used, description)
    return used


def _remove_invalid(
    columns: Sequence[ColumnInfo], listed: ClassList | None, options: CountOptions
) -> tuple[list[ColumnInfo], set[Label]]:
    """Return the columns without the predictions that go to the abstain column, and those."""
    actual, *models = columns
    if listed is not None:
        valid = set(listed.labels)
    else:
        valid = {*actual.labels, *actual.declared, *options.ignored, options.background}
        if all(map(is_number, actual.labels)):
            # An id is a class even if no item has it, but -1 beside ids from 0 up is no answer.
            has_negatives = min(actual.labels, default=0) < 0
            ids = (x for model in models for x in model.labels if isinstance(x, int))
            valid.update(x for x in ids if x >= 0 or has_negatives)
        valid -= {options.abstain, None}
    kept, invalid = [actual], set()
    for model in models:
        answers = [label for label in model.labels if label in valid]
        others = set(model.labels) - valid - {options.abstain, None}
        check_answers(model, answers, others, listed or ClassList.of(actual.labels))
        # The categories of such a column are whatever was answered, so they declare no classes.
        kept.append(model._replace(labels=answers, declared=()))
        invalid |= others
    return kept, invalid


def _find_disjoint_sides(
    columns: Sequence[ColumnInfo], n_models: int, options: CountOptions
) -> tuple[ClassList, ClassList] | None:
    """Return the classes of the rows and of the columns, if those are different things."""
    actual, *models = columns
    for model in (model for model in models if _are_disjoint(actual, model, options)):
        rows, others = _infer([actual], options), _infer([model], options)
        check_not_converted(rows.labels, others.labels)
        check_not_rewritten(rows.labels, others.labels)
        if n_models > 1:
            raise ValueError(
                f"The {describe_labels(model.name)} ({preview(model.labels, 3)}) share no "
                f"class with the actual ones ({preview(actual.labels, 3)}). Write both in the "
                "same labels; or, for a model that is simply wrong, list all of them in classes=."
            )
        return rows, others
    return None


def _are_disjoint(actual: ColumnInfo, model: ColumnInfo, options: CountOptions) -> bool:
    """Return True if the two sides hold different things, such as species and clusters."""
    if options.abstain is not None or options.background is not None or not actual.labels:
        return False
    if actual.labels[0] in model.labels:  # most often, this settles it
        return False
    rows, columns = ({*each.labels, *each.declared} for each in (actual, model))
    if not rows.isdisjoint(columns) or not columns.isdisjoint(options.ignored):
        return False
    kinds = {_find_kind(each.labels[0]) for each in (actual, model)}
    # A model can be wrong on a whole batch: any batch of ids, or a batch of one class.
    return len(kinds) > 1 or (kinds != {"number"} and len(rows) > 1)


def _find_kind(label: Label) -> str:
    if isinstance(label, str):
        return "digits" if label.isdecimal() else "text"
    return "number" if is_number(label) else "other"


def _infer(columns: Sequence[ColumnInfo], options: CountOptions) -> ClassList:
    """List the labels that occur, in the order that a column declares or else in natural order."""
    orders = [column.declared for column in columns if column.declared]
    is_plain = not orders and {column.label_type for column in columns} in ({int}, {str})
    if is_plain and columns[0].labels:
        # Plain ids or text need none of the checks below, which would slow down every batch.
        return ClassList.of(natural_order(set(chain(*(column.labels for column in columns)))))
    used, declared = _list_used(columns), set(chain(*orders))
    for column in columns:
        check_not_scores(column.labels, column.name, declared)
    check_class_count(len(used))
    dropped = options.ignored.difference(used)
    order = joint_order([[x for x in each if x not in dropped] for each in orders])
    if not used and not order:
        raise ValueError(
            f"Every item is ignored (ignore={preview(options.ignored)}). "
            "Pass classes for an empty matrix."
        )
    # Each column's own labels are sorted, not `used`, which has only the first of True and 1.
    extra = [x for column in columns for x in column.labels if x not in declared]
    extra = list(dict.fromkeys(natural_order(extra)))
    kept = [
        each._replace(declared=tuple(x for x in each.declared if x not in dropped))
        for each in columns
    ]
    return _name(joint_order([order, extra]), kept)


def _with_background(classes: ClassList, background: Label) -> ClassList:
    check_background(classes, background)
    return classes.assign_role(background, "background")


def _assign_roles(classes: ClassList, options: CountOptions) -> ClassList:
    if options.background is not None:
        classes = _with_background(classes, options.background)
    if options.abstain is not None:
        classes = classes.assign_role(options.abstain, "abstain")
    classes = classes.with_positive(options.positive)
    # An ignored label that is listed or predicted keeps a column, for predictions that are wrong.
    for label in options.ignored:
        if (at := classes.label_positions.get(label)) is not None:
            classes = classes.assign_role(classes.classes[at], "abstain")
    return classes


def _complete_pair(classes: ClassList, positive: Label) -> ClassList:
    """Add to a single class the other one that a threshold could pick, if that is evident."""
    if len(classes) != 1:
        return classes
    (label,) = classes.labels
    if positive is not None and classes.find(positive) is None:
        return ClassList.of(natural_order([label, positive]))
    if label in (-1, 0, 1):
        return ClassList.of([label if label == -1 else type(label)(0), type(label)(1)])
    return classes


def _with_threshold(schema: Schema, threshold: float | None) -> Schema:
    """Record which class a score up to the threshold stands for, and which a score above it."""
    if threshold is None:
        return schema
    classes = schema.classes
    pair = classes.having("class", "background")
    if len(pair) != 2:
        raise ValueError(
            f"threshold chooses between two classes, but there "
            f"{'is 1' if len(pair) == 1 else f'are {len(pair)}'} ({preview(classes.classes)}). "
            "Name both in classes; for more, pass a column of scores per class and no threshold."
        )
    if classes.positive is None:
        raise ValueError(
            f"Nothing says which of {preview(classes.classes)} a high score stands for. "
            f"Pass positive=, such as positive={classes.classes[pair[1]]!r}."
        )
    if classes.index(classes.positive) == pair[0]:
        pair.reverse()
    scores = Scores(tuple(classes.labels[at] for at in pair), threshold)
    return schema._replace(label_map=schema.label_map._replace(scores=scores))


def choose_score_classes(columns: Sequence[ColumnInfo], classes: object) -> ClassList:
    """Return the classes that columns of scores stand for.

    They are `classes` if given; or the header of a data frame, if that holds the labels of the
    other side; or else the ids from 0.
    """
    scored = [column for column in columns if column.width]
    other = next((each for each in columns if not each.width and each.threshold is None), None)
    labels = [label for label in other.labels if label is not None] if other else []
    numeric = all(map(is_number, labels))
    if classes is not None:
        return read_classes(classes, numeric=numeric)
    headers = [column.declared for column in scored if column.declared]
    if headers and not set(headers[0]).isdisjoint(labels or headers[-1]):
        return ClassList.of(joint_order([list(dict.fromkeys(header)) for header in headers]))
    if not numeric:
        raise ValueError(
            f"{scored[0].name} has {scored[0].width} columns, and nothing says which of "
            f"{preview(labels)} each stands for. Pass classes in column order, such as "
            "model.classes_."
        )
    return ClassList.of(range(scored[0].width or 0))


def match_score_columns(
    column: ColumnInfo, classes: ClassList, other_header: Collection[Label] = ()
) -> tuple[Label, ...]:
    """Return the label of each column of scores: by name, or else by position."""
    named = [at for name in column.declared if (at := classes.find(name)) is not None]
    if len(named) == column.width:
        check_distinct([classes.classes[at] for at in named], f"The header of {column.name}")
        return tuple(classes.labels[at] for at in named)
    if len(classes) != column.width:
        raise ValueError(
            f"{column.name} has {column.width} columns, but there are {len(classes)} classes "
            f"({preview(classes.classes)}). Give one column for each class."
        )
    # Going by position is safe only if no name contradicts its position.
    other_position = {name: at for at, name in enumerate(other_header)}
    for at, name in enumerate(column.declared):
        if classes.find(name) not in (None, at) or other_position.get(name, at) != at:
            raise ValueError(
                f"The columns of {column.name} ({preview(column.declared)}) are not all named as "
                f"classes ({preview(classes.classes)}), and {name!r} is out of place. Rename them, "
                "or pass .to_numpy() to go by position."
            )
    return classes.labels
