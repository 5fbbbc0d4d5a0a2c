"""Convert the cells of a text file or a workbook to labels: numbers, text, or None if missing.

Such a file does not record types, and people edit it by hand. Formats that do record types skip
this module, so that they give exactly what the same data frame gives.
"""

import re
from collections import defaultdict
from collections.abc import Collection, Mapping
from dataclasses import replace
from typing import Any, TypeAlias

from cmplot.core.crosstab.names import fold_case, parse_label
from cmplot.core.labels import Label, read_ignore, read_labels, to_label
from cmplot.io.cells import MISSING_NUMBER, MISSING_VALUE, clean_text
from cmplot.io.options import ReadOptions
from cmplot.utils.messages import preview

# The label that each distinct cell of a column stands for.
LabelMap: TypeAlias = dict[Any, Label]

# Several numbers, or anything quoted or nested, in brackets: a row of scores or a set of labels.
_LIST = re.compile(r"""\[ ?[-+.\de]+([, ]+[-+.\de]+)+ ?\]|[\[{]['"\[{].*[\]}]""")
_HALF_OPEN_BIN = re.compile(r"\(.*\]|\[.*\)")  # beside (0,5], the label [-5,0] is a bin too
LIST_THE_CLASSES = "list every class in classes=."


class InvalidCellError(ValueError):
    """Cells of one column cannot be counted. The caller puts their location before the message."""

    def __init__(self, column: int, cells: Collection[Any], message: str) -> None:
        super().__init__(message)
        self.column, self.texts = column, set(map(clean_text, cells))


def named_labels(options: ReadOptions) -> set[Label]:
    """Return the labels and names that the user wrote. None of them means a missing value."""
    return {*_class_names(options), *read_ignore(options.ignore), to_label(options.background)}


def _class_names(options: ReadOptions) -> list[Label]:
    classes = options.classes
    if isinstance(classes, Mapping):
        classes = [*classes.keys(), *classes.values()]
    return [] if classes is None else read_labels(classes, "classes")


def find_ignored(cells: Collection[Any], options: ReadOptions) -> set[Any]:
    """Return the actual cells that `ignore` matches: by text, and among numbers by value too."""
    texts = set(map(clean_text, read_ignore(options.ignore)))
    if not texts:
        return set()
    by_text = {cell for cell in cells if clean_text(cell) in texts}
    numbers = {label for label in map(parse_label, texts) if not isinstance(label, str)}
    others = _parse_column(set(cells) - by_text, named_labels(options))
    return by_text | {cell for cell, label in others.items() if label in numbers}


def parse_label_columns(
    columns: Mapping[int, Collection[Any]], options: ReadOptions
) -> dict[int, LabelMap]:
    """Convert the cells of the actual column, which comes first, and of each predicted one."""
    named = named_labels(options)
    maps = {column: _parse_column(cells, named) for column, cells in columns.items()}
    _match_types(list(maps.values()), has_abstain=options.abstain is not None)
    # With abstain=, a prediction that is not a class is expected, and is counted there.
    checked = dict([next(iter(maps.items()))]) if options.abstain is not None else maps
    for column, labels in checked.items():
        _check_no_lists(column, labels)
    if options.classes is None:
        _check_no_typos(checked, maps.values())
    return maps


def _parse_column(cells: Collection[Any], named: set[Label]) -> LabelMap:
    """Read a column as numbers if all its cells are numbers or missing, and otherwise as text."""
    texts = {
        cell: cell if isinstance(cell, str) and cell in named else clean_text(cell)
        for cell in cells
    }
    parsed = {cell: parse_label(text) for cell, text in texts.items()}
    words = {label for label in parsed.values() if isinstance(label, str)}
    has_numbers = len(words) < len(set(parsed.values()))
    is_named_as_text = named.issuperset(filter(None, texts.values()))  # classes=["1", "2"]
    if has_numbers and all(map(MISSING_NUMBER.fullmatch, words)) and not is_named_as_text:
        return {cell: None if label in words else label for cell, label in parsed.items()}
    missing = set(filter(MISSING_VALUE.fullmatch, words)) - named
    return {cell: None if text in missing else text for cell, text in texts.items()}


def _match_types(maps: list[LabelMap], *, has_abstain: bool) -> None:
    """Make 1 in a column of numbers the same label as "1" in a column of 1, 2 and "unsure"."""
    text_maps = [each for each in maps if str in set(map(type, each.values()))]
    if has_abstain and maps[0] not in text_maps:
        for labels in text_maps:  # the words are abstentions, and the rest are numbers
            labels.update({cell: parse_label(text) for cell, text in labels.items() if text})
        return
    text_of = {parse_label(t): t for each in text_maps for t in sorted(filter(None, each.values()))}
    for labels in maps:
        numbers = {cell: label for cell, label in labels.items() if label is not None}
        if labels not in text_maps and not text_of.keys().isdisjoint(numbers.values()):
            labels.update({cell: text_of.get(n, str(n)) for cell, n in numbers.items()})


def _check_no_lists(column: int, labels: LabelMap) -> None:
    texts = {label for label in labels.values() if isinstance(label, str)}
    if (lists := set(filter(_LIST.fullmatch, texts))) and not any(
        map(_HALF_OPEN_BIN.fullmatch, texts)
    ):
        message = (
            "which is a list and not one label. Save each item's class, or one column of "
            "probabilities for each class."
        )
        raise InvalidCellError(column, lists, message)


def _check_no_typos(checked: Mapping[int, LabelMap], maps: Collection[LabelMap]) -> None:
    """Raise InvalidCellError where two spellings could be one class or two.

    A real class occurs in every column, as a rule. So "Dog" beside "dog" is a second class if it
    does, and is in doubt if not. Spacing is the reverse: it is normally ignored, and is in doubt
    only if both spellings occur in every column.
    """
    everywhere = set.intersection(*(set(labels.values()) for labels in maps))
    spellings = defaultdict[str, set[str]](set)
    for labels in checked.values():
        for label in labels.values():
            if isinstance(label, str) and len(label) > 1:  # "a" and "A" are two letters
                spellings[fold_case(label)].add(label)
    doubtful = [twins for twins in spellings.values() if len(twins) > 1 and twins - everywhere]

    spacings = defaultdict[str, set[str]](set)
    for cell in set.intersection(*({str(cell).strip() for cell in labels} for labels in maps)):
        spacings[" ".join(cell.split())].add(cell)
    doubtful += [twins for twins in spacings.values() if len(twins) > 1 and len(maps) > 1]

    if doubtful:
        twins = min(map(sorted, doubtful))
        odd = set(twins) - everywhere
        column = next((j for j, each in checked.items() if odd & {*each.values()}), min(checked))
        raise InvalidCellError(
            column,
            odd,
            f"and {preview(twins)} are nearly the same. Spell them one way; or, if they are "
            f"different, {LIST_THE_CLASSES}",
        )


def parse_groups(cells: Collection[Any]) -> LabelMap:
    """Convert the cells of `by`. Only an empty one is missing, since a region may be called NA."""
    texts = {cell: clean_text(cell) for cell in cells}
    numbers = _parse_column(cells, set())
    are_numbers = not any(isinstance(label, str) for label in numbers.values())
    has_numbers = set(numbers.values()) != {None}
    stay_distinct = len(set(numbers.values())) == len(set(texts.values()))  # versions 0.1 and 0.10
    if are_numbers and has_numbers and stay_distinct:
        return numbers
    return {cell: text or None for cell, text in texts.items()}


def parse_subjects(cells: Collection[Any]) -> LabelMap:
    """Convert the cells of `subject`. Ids stay text, so 007 is not 7, but pandas' 7.0 is."""
    texts = {cell: clean_text(cell) for cell in cells}
    if all(text.removesuffix(".0").isdecimal() for text in texts.values()):
        return {cell: text.removesuffix(".0") for cell, text in texts.items()}
    return {cell: None if MISSING_VALUE.fullmatch(text) else text for cell, text in texts.items()}


def parse_argument(given: Label, actual: Collection[Label], options: ReadOptions) -> Label:
    """Read a label in an argument as the file's cells were read, so that "1" and 1 both work."""
    if not isinstance(given, str) or given in _class_names(options):
        return given
    is_text = any(isinstance(label, str) for label in actual)
    return clean_text(given) if is_text else parse_label(clean_text(given))


def parse_arguments(options: ReadOptions, actual: Collection[Label]) -> ReadOptions:
    """Apply `parse_argument` to `positive`, `background` and `abstain`."""
    given = options.select("positive", "background", "abstain")
    parsed = {name: parse_argument(value, actual, options) for name, value in given.items()}
    return replace(options, **parsed)


def parse_ignore(
    options: ReadOptions, actual: Collection[Label], ignored: Collection[Any]
) -> tuple[ReadOptions, LabelMap]:
    """Convert `ignore`, and the cells that it matched, to the type of the other actual labels."""
    is_text = any(isinstance(label, str) for label in actual)
    convert = clean_text if is_text else lambda cell: parse_label(clean_text(cell))
    labels = {cell: convert(cell) for cell in ignored}
    # The core rejects a word beside numbers that matches nothing. In a file it is harmless, unless
    # it is a class's name, where the user meant that class's id.
    names = _class_names(options)
    given = [convert(label) for label in read_ignore(options.ignore)]
    kept = [label for label in given if is_text or not isinstance(label, str) or label in names]
    return replace(options, ignore=[*dict.fromkeys([*kept, *labels.values()])]), labels
