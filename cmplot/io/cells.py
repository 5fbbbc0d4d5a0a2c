"""Convert the cells of a text file or a workbook to clean text, numbers and labels.

Such a file does not record types, and people edit it by hand. The labels of formats that do record
types are not converted, so that they give exactly what the same data frame gives.
"""

import math
import re
from collections import defaultdict
from collections.abc import Callable, Collection, Iterable, Mapping
from dataclasses import replace
from typing import Any, TypeAlias
from unicodedata import normalize

from cmplot.core.crosstab.names import fold_case, parse_label
from cmplot.core.labels import Label, read_ignore, read_labels, to_label
from cmplot.io.options import ReadOptions
from cmplot.utils.messages import preview

# What programs write for a missing value.
MISSING_VALUE = re.compile(r"|N/?A|n/a|-?nan|NaN|null|NULL|<NA>|\\N|#N/A|#[A-Z/0]+[!?]")
# Among numbers, what people write for one counts too.
MISSING_NUMBER = re.compile(rf"{MISSING_VALUE.pattern}|[-–—?.]|-?inf|none", re.IGNORECASE)
# A number with each decimal mark, with optional thousands separators, exponent and percent sign.
_NUMBER_FORMATS = {
    mark: re.compile(
        rf"[-+]?((\d+|[1-9]\d{{0,2}}([{thousands} '’]\d{{3}})+)([{mark}]\d*)?|[{mark}]\d+)"
        r"([eE][-+]?\d+)?( ?%)?"
    )
    for mark, thousands in (".,", ",.")
}
_FULL_WIDTH_NUMBER = re.compile("[０-９．，－％]+")
_INVISIBLE = re.compile("\x1b\\[[0-9;]*m|[\0\u200b\ufeff]")
_MAX_INT_DIGITS = 18  # these fit an int64

# The label that each distinct cell of a column stands for.
LabelMap: TypeAlias = dict[Any, Label]

# Several numbers, or anything quoted or nested, in brackets: a row of scores or a set of labels.
_LIST = re.compile(r"""\[ ?[-+.\de]+([, ]+[-+.\de]+)+ ?\]|[\[{]['"\[{].*[\]}]""")
_HALF_OPEN_BIN = re.compile(r"\(.*\]|\[.*\)")  # beside (0,5], the label [-5,0] is a bin too
_WHOLE_FLOAT = re.compile(r"^(\d+)\.0$")
LIST_THE_CLASSES = "list every class in classes=."


def clean_text(cell: Any) -> str:
    """Return a cell as text, without differences of spacing or encoding that nobody can see."""
    if isinstance(cell, str):
        if cell.isascii() and cell.isalnum():
            return cell
        text = " ".join(_INVISIBLE.sub("", cell).split())
        return normalize("NFKC" if _FULL_WIDTH_NUMBER.fullmatch(text) else "NFC", text)
    value = to_label(cell)
    if isinstance(value, float):  # 1.234 is written 1.2340, so that it cannot be read as 1234
        return re.sub(r"(\.\d{3})$", r"\g<1>0", repr(value))
    return "" if value is None else str(value)


def is_numeral(text: str) -> bool:
    """Return True if the text is a number, with either decimal mark."""
    return text.isdecimal() or any(form.fullmatch(text) for form in _NUMBER_FORMATS.values())


def parse_score(cell: Any) -> float:
    """Return a cell as a score, or NaN. Scores have no thousands, so a comma is a decimal mark."""
    try:
        return float(cell)
    except (TypeError, ValueError, OverflowError):
        text = clean_text(cell).replace(",", ".")
        return _parse_number(text, ".") if _NUMBER_FORMATS["."].fullmatch(text) else math.nan


class NumberParser:
    """Parse the counts or weights of one file, all with the same decimal mark.

    The mark is the `stated` one; or else the only one that fits every number so far; or else the
    `default` of the file's format.
    """

    def __init__(self, stated: str | None, default: str | None) -> None:
        self._possible_marks = [stated] if stated else list(_NUMBER_FORMATS)
        self._default = default

    @property
    def mark(self) -> str | None:
        """The decimal mark, or None while nothing shows it."""
        return self._possible_marks[0] if len(self._possible_marks) == 1 else self._default

    def parse(self, texts: Iterable[str]) -> dict[str, float]:
        """Return the value of each text that is a number. Integers stay exact."""
        numerals = list(filter(is_numeral, dict.fromkeys(texts)))
        with_marks = [text for text in numerals if "." in text or "," in text]
        for text in with_marks:
            fitting = [m for m in self._possible_marks if _NUMBER_FORMATS[m].fullmatch(text)]
            if not fitting:
                raise ValueError(
                    f"The number {text!r} does not go with {self.mark!r} as the decimal mark. "
                    "Write all the numbers one way."
                )
            self._possible_marks = fitting
        if with_marks and self.mark is None:
            point, comma = (_parse_number(with_marks[0], mark) for mark in ".,")
            raise ValueError(
                f'The number {with_marks[0]!r} is {point:g} with decimal="." and {comma:g} with '
                'decimal=",", and no other number shows which is meant. Pass one of them.'
            )
        return {text: _parse_number(text, self.mark or ".") for text in numerals}


def _parse_number(text: str, mark: str) -> float:
    digits = re.sub(rf"[^-+\deE{mark}]", "", text).replace(",", ".")
    number = int(digits) if digits.isdecimal() and len(digits) <= _MAX_INT_DIGITS else float(digits)
    return number / 100 if text.endswith("%") else number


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
    actual = next(iter(maps))
    checked = maps if options.abstain is None else {actual: maps[actual]}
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
    lists = set(filter(_LIST.fullmatch, texts))
    if lists and not any(map(_HALF_OPEN_BIN.fullmatch, texts)):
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
    texts = {cell: _WHOLE_FLOAT.sub(r"\1", clean_text(cell)) for cell in cells}
    return {cell: None if MISSING_VALUE.fullmatch(text) else text for cell, text in texts.items()}


def parse_arguments(options: ReadOptions, actual: Collection[Label]) -> ReadOptions:
    """Read the labels in the arguments as the file's cells were read, so that "1" works as 1."""
    given = options.select("positive", "background", "abstain")
    names, convert = _class_names(options), _converter(actual)
    texts = {key: x for key, x in given.items() if isinstance(x, str) and x not in names}
    return replace(options, **{key: convert(text) for key, text in texts.items()})


def _converter(actual: Collection[Label]) -> Callable[[Any], Label]:
    """Return a function that converts a cell to the type of the actual labels."""
    if any(isinstance(label, str) for label in actual):
        return clean_text
    return lambda cell: parse_label(clean_text(cell))


def parse_ignore(
    options: ReadOptions, actual: Collection[Label], ignored: Collection[Any]
) -> tuple[ReadOptions, LabelMap]:
    """Convert `ignore`, and the cells that it matched, to the type of the other actual labels."""
    convert = _converter(actual)
    labels = {cell: convert(cell) for cell in ignored}
    # The core rejects a word beside numbers that matches nothing. In a file it is harmless, unless
    # it is a class's name, where the user meant that class's id.
    names = _class_names(options)
    given = [convert(label) for label in read_ignore(options.ignore)]
    is_text = convert is clean_text
    kept = [label for label in given if is_text or not isinstance(label, str) or label in names]
    return replace(options, ignore=[*dict.fromkeys([*kept, *labels.values()])]), labels
