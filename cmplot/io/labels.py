"""Say which label each cell of a file's columns stands for: a number, a text, or none."""

import math
import re
from collections import defaultdict
from collections.abc import Callable, Collection, Mapping, Sequence
from dataclasses import replace
from itertools import compress
from typing import Any

from cmplot.core.classes import read_labels
from cmplot.core.counting.options import read_ignore
from cmplot.core.crosstab.headings import fold_name, is_total, parse_label
from cmplot.core.labels import Label, to_label
from cmplot.io.cells import NO_NUMBER, NO_VALUE, parse_score, to_text
from cmplot.io.options import Options
from cmplot.utils.messages import preview

# Several numbers, or anything quoted or nested, in brackets: a row of scores or a set of labels.
_LIST = re.compile(r"""\[ ?[-+.\de]+([, ]+[-+.\de]+)+ ?\]|[\[{]['"\[{].*[\]}]""")
_BIN = re.compile(r"\(.*\]|\[.*\)")  # beside (0,5], the label [-5,0] is a bin too
_LIST_THEM = "list every class in classes=."


class StrayError(ValueError):
    """Cells of one column that cannot be counted. The message follows where the first one is."""

    def __init__(self, role: str, is_bad: Callable[[str], bool], message: str) -> None:
        super().__init__(message)
        self.role, self.is_bad = role, is_bad


def label_cells(
    cells: Mapping[str, Sequence[Any]], is_typed: bool, options: Options
) -> tuple[list[bool], dict[str, list[Label]]]:
    """Give whether each row is kept or ignored, and each role's labels in those that are kept."""
    listed = _list_named(options)
    dropped = _find_ignored(set(cells["actual"]), is_typed, listed, options)
    kept = [cell not in dropped for cell in cells["actual"]]
    if not any(kept):
        raise ValueError("Every row is ignored, so there is nothing to count.")
    cells = {role: list(compress(column, kept)) for role, column in cells.items()}
    scored = options.list_scored()
    sides = {
        role: _read_column(set(cells[role]), is_typed, listed if role != "by" else None)
        for role in cells
        if role not in scored
    }
    models = {role: side for role, side in sides.items() if role != "by"}
    if not is_typed:
        _agree_on_type(models, options)
    for role in scored:
        if None in cells[role] and options.abstain is None:
            message = "which is not a score. Correct or remove such rows."
            raise StrayError(role, lambda text: math.isnan(parse_score(text)), message)
    for role, side in sides.items():
        _check_column(role, side, options)
    if options.classes is None:
        _check_slips(models, options)
    labels = {role: [sides[role][cell] for cell in cells[role]] for role in sides}
    return kept, {role: labels.get(role) or list(cells[role]) for role in cells}


def spell_options(options: Options, actual: Collection[Label]) -> Options:
    """Read the labels among the arguments as the file's own cells were read."""
    is_text = any(isinstance(label, str) for label in actual)
    names = _list_named(replace(options, background=None, abstain=None, ignore=None))

    def spell(given: Any) -> Label:
        if not isinstance(given, str) or (given in names and not is_text):
            return given
        return to_text(given) if is_text else parse_label(to_text(given))

    ignored = [to_text(each) if is_text else spell(each) for each in read_ignore(options.ignore)]
    # Beside numbers, the rows of a word are gone already. Only a class's name needs refusing.
    ignored = [each for each in ignored if is_text or not isinstance(each, str) or each in names]
    spelt = {name: spell(getattr(options, name)) for name in ("positive", "background", "abstain")}
    return replace(options, ignore=ignored, **spelt)


def _find_ignored(
    cells: set[Any], is_typed: bool, listed: set[Label], options: Options
) -> set[Any]:
    """Match `ignore` by spelling, and by value too if the other labels are numbers."""
    texts = set(map(to_text, read_ignore(options.ignore)))
    spelt = {cell for cell in cells if to_text(cell) in texts}
    numbers = {each for each in map(parse_label, texts) if not isinstance(each, str)}
    labels = _read_column(cells - spelt, is_typed, listed) if numbers else {}
    return spelt | {cell for cell, label in labels.items() if label in numbers}


def _list_named(options: Options) -> set[Label]:
    """Give the labels and names that the user wrote, none of which stands for a missing one."""
    classes = options.classes
    if isinstance(classes, Mapping):
        classes = [*classes.keys(), *classes.values()]
    named = [] if classes is None else read_labels(classes, "classes")
    return {*named, *read_ignore(options.ignore), to_label(options.background)}


def _read_column(cells: set[Any], is_typed: bool, listed: set[Label] | None) -> dict[Any, Label]:
    """Read one column: as numbers if its cells all are, and otherwise as text. None is missing."""
    if is_typed:
        return {c: (to_text(c) or None) if isinstance(c, str) else to_label(c) for c in cells}
    texts = {cell: to_text(cell) for cell in cells}
    parsed = {cell: parse_label(text) for cell, text in texts.items()}
    if listed is None and len(set(parsed.values())) < len(set(texts.values())):
        parsed = dict(texts)  # the groups 0.1 and 0.10 may be versions
    words = {label for label in parsed.values() if isinstance(label, str)}
    is_listed = listed is not None and listed.issuperset(filter(None, texts.values()))
    if words != set(parsed.values()) and all(map(NO_NUMBER.fullmatch, words)) and not is_listed:
        return {cell: None if label in words else label for cell, label in parsed.items()}
    # Groups are no classes: a region may be called NA.
    gaps = {""} if listed is None else set(filter(NO_VALUE.fullmatch, words)) - listed
    return {cell: None if text in gaps else text for cell, text in texts.items()}


def _agree_on_type(sides: dict[str, dict[Any, Label]], options: Options) -> None:
    """Make numbers text beside a column such as 1, 2, "unsure"; with abstain=, its text numbers."""
    worded = [side for side in sides.values() if str in set(map(type, side.values()))]
    if options.abstain is not None and sides["actual"] not in worded:
        for side in worded:
            side.update({cell: parse_label(text) for cell, text in side.items() if text})
        return
    spellings = {parse_label(t): t for side in worded for t in sorted(filter(None, side.values()))}
    for side in sides.values():
        numbers = {cell: label for cell, label in side.items() if label is not None}
        if side not in worded and not spellings.keys().isdisjoint(numbers.values()):
            side.update({cell: spellings.get(n, str(n)) for cell, n in numbers.items()})


def _check_column(role: str, side: Mapping[Any, Label], options: Options) -> None:
    is_model = role not in ("actual", "by")
    if is_model and options.abstain is not None:
        return
    if missing := {to_text(cell) for cell, label in side.items() if label is None}:
        mends = ["Remove such rows, such as totals and notes, or fill them in."]
        mends += ["To count them as wrong, pass abstain='no answer'."] if is_model else []
        if role != "by" and any(missing):
            mends.append(f"If it is a class, {_LIST_THEM}")
        raise StrayError(role, missing.__contains__, f"so a label is missing. {' '.join(mends)}")
    texts = set(map(str, side.values()))
    if any(map(_LIST.fullmatch, texts)) and not any(map(_BIN.fullmatch, texts)):
        message = "which is a list and not one label. Save each item's class, such as its argmax."
        raise StrayError(role, lambda text: bool(_LIST.fullmatch(text)), message)


def _check_slips(sides: Mapping[str, Mapping[Any, Label]], options: Options) -> None:
    """Refuse text that would make a class of a slip of the hand, or of a row of totals."""
    words = {role: {x for x in side.values() if isinstance(x, str)} for role, side in sides.items()}
    if options.abstain is not None:  # a model's slips are what that column is for
        words = {"actual": words["actual"]}
    spellings = defaultdict(list)
    for word in sorted(set[str]().union(*words.values())):
        spellings[fold_name(word)].append(word)
    # A real class is on both sides as a rule, and "a" and "A" are two letters.
    everywhere = set.intersection(*({*side.values()} for side in sides.values()))
    for role, side in words.items():
        for word in sorted(side - everywhere):
            if len(twins := spellings[fold_name(word)]) > 1 and len(word) > 1:
                cause = f"and {preview(twins)} are nearly the same. Spell them one way; or, if they"
                raise StrayError(role, word.__eq__, f"{cause} are different, {_LIST_THEM}")
            if is_total(word) and not any(isinstance(parse_label(w), str) for w in side - {word}):
                cause = "among labels that are numbers. Remove that row; or, if it is a class,"
                raise StrayError(role, word.__eq__, f"{cause} {_LIST_THEM}")
