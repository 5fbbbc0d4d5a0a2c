"""Refuse labels that cannot be counted as they are, and say how to mend them."""

from collections.abc import Collection, Sequence
from enum import Enum
from typing import NamedTuple

from cmplot.core.classes import ClassList
from cmplot.core.counting.columns import Column
from cmplot.core.counting.options import Options
from cmplot.core.counting.pairs import Pairs
from cmplot.core.labels import (
    Label,
    check_not_rewritten,
    check_not_scores,
    check_one_kind,
    describe_labels,
    is_number,
    spell_label,
)
from cmplot.utils.messages import did_you_mean, preview

_TYPO_LIKENESS = 0.85


class Seen(NamedTuple):
    """The labels that occur in one side of some pairs."""

    pairs: Pairs
    side: Column
    labels: Sequence[Label]

    def describe(self, labels: Collection[Label]) -> tuple[str, Label, str]:
        """Begin a sentence on the items with these labels, and give the first and its place."""
        count, first, where = self.pairs.describe(self.side, labels)
        subject = describe_labels(self.side.name, one=count == 1)
        return f"{count:,} {subject} {'is' if count == 1 else 'are'}", first, where


def check_not_missing(seen: Seen) -> None:
    """Refuse None and NaN as labels."""
    if type(seen.labels) is not range and None in seen.labels:
        subject, _, where = seen.describe({None})
        mend = (
            "Drop those items, or give them a label of their own."
            if seen.side is seen.pairs.actual
            else "To count them as wrong, pass abstain='no answer'; or drop those items."
        )
        raise ValueError(
            f"{subject} missing (None or NaN){where and ', the first' + where}. {mend}"
        )


def check_all_known(seen: Sequence[Seen], known: ClassList, options: Options) -> None:
    """Refuse any label that the classes leave out."""
    for each in seen:
        if strays := set(each.labels).difference(known.label_positions):
            if not any(isinstance(label, float) for label in known.labels):
                check_not_scores(each.labels, each.side.name)
            subject, first, where = each.describe(strays)
            advice = _advise_on_stray(first, each, seen, known, options)
            raise ValueError(f"{subject} not in classes, the first {first!r}{where}. {advice}")


def _advise_on_stray(
    stray: Label, home: Seen, seen: Sequence[Seen], known: ClassList, options: Options
) -> str:
    if options.classes is None:
        return f"The columns of scores stand for {preview(known.labels)}. Pass classes."
    is_actual = home is seen[0]
    if not is_actual and stray in options.ignored:
        return (
            "ignore= drops items by their actual label only. To count these predictions as "
            f"wrong, pass abstain={stray!r} too."
        )
    size, used = len(known), {label for each in seen for label in each.labels}
    has_ids = is_number(stray) and known.labels == tuple(range(size))
    if has_ids and stray == size and len(seen) > 1:
        other = seen[1] if is_actual else seen[0]
        if 0 not in home.labels and 0 in other.labels and size not in other.labels:
            return _advise_on_numbering(home.side.name, other.side.name, is_actual, options)
    advice = known.advice(stray, used)
    if is_number(stray) != is_number(known.labels[0]) or (has_ids and len(used) <= size):
        return advice
    if not is_actual:
        name = stray if is_number(stray) else "no answer"
        return f"{advice} To count such predictions as wrong, pass abstain={name!r}."
    if has_ids and stray != size:  # the next id is more likely a class whose name was left out
        return f"{advice} To drop its items, pass {_spell_ignore([*options.ignored, stray])}."
    return advice


def _advise_on_numbering(from_one: str, from_zero: str, is_actual: bool, options: Options) -> str:
    lowered = [label - 1 for label in options.ignored if is_number(label)] if is_actual else []
    return (
        f"The two sides are numbered differently: {from_one} from 1, and {from_zero} from 0. "
        f"Pass np.subtract({from_one}, 1){f' and {_spell_ignore(lowered)}' if lowered else ''}."
    )


def _spell_ignore(labels: list[Label]) -> str:
    return f"ignore={labels[0] if len(labels) == 1 else labels!r}"


def check_ignored(pairs: Pairs, used: Collection[Label], known: ClassList | None) -> None:
    """Refuse a class's name, or ignore="255" over numbers: it would silently ignore nothing."""
    for given in pairs.ignored:
        if given in pairs.actual.labels:
            continue
        if known and (at := known.find(given)) is not None and known.labels[at] != given:
            raise ValueError(
                f"Items are ignored by their label, and {given!r} is only the name of the label "
                f"{known.labels[at]!r}. Pass ignore={known.labels[at]!r}."
            )
        check_one_kind([given, *used], "The labels and ignore")


def check_background(classes: ClassList, background: Label) -> None:
    """Refuse a background that is not among the classes, if it looks meant for one of them."""
    if classes.find(background) is not None or (
        is_number(background) and all(map(is_number, classes.labels))
    ):
        return
    close = did_you_mean(background, classes.classes, _TYPO_LIKENESS)
    # Some tools give the background the first id and others the last, so it is never guessed.
    if close or is_number(background) != all(map(is_number, classes.labels)):
        raise ValueError(
            f"background={background!r} is not one of {preview(classes.classes)}.{close} "
            "Give its label, or list it in classes at the place of its id."
        )


def check_no_abstaining_item(actual: Seen, classes: ClassList, abstain: Label) -> None:
    """Refuse items whose actual label is the one that stands for no answer."""
    label = classes.labels[classes.index(abstain)]
    if label in actual.labels:
        subject, _, where = actual.describe({label})
        raise ValueError(
            f"{subject} {abstain!r}{where and ', the first' + where}, which abstain= keeps for "
            f"predictions. Drop those items with {_spell_ignore([*actual.pairs.ignored, label])}."
        )


def check_answers(
    model: Seen, valid: Collection[Label], invalid: Collection[Label], classes: ClassList
) -> None:
    """Refuse to count as no answer what are scores, or the classes in another form."""
    if sum(isinstance(label, float) for label in invalid) > len(valid):
        check_not_scores([x for x in model.labels if is_number(x)], model.side.name)
    check_not_respelt(classes.labels, invalid)
    if named := [label for label in invalid if classes.find(label) is not None]:
        at = classes.index(named[0])
        raise TypeError(
            f"{model.side.name} holds {named[0]!r}, which is only the name of the label "
            f"{classes.labels[at]!r}. Turn its names into labels."
        )
    if not valid:
        numbers = [label for label in invalid if is_number(label)]
        check_one_kind([*classes.labels, *numbers], f"The classes and {model.side.name}")
        check_not_rewritten(list(filter(is_number, classes.labels)), invalid)


def check_not_respelt(first: Collection[Label], second: Collection[Label]) -> None:
    """Refuse numbers, dates or Enum members on one side, and their spelling on the other."""
    for values, texts in ((first, second), (second, first)):
        for member in (x for x in values if isinstance(x, Enum)):
            for part in ("name", "value"):
                if any(getattr(member, part) == text for text in texts):
                    raise TypeError(
                        f"The labels mix members of an Enum and their {part}s: {member} and "
                        f"{getattr(member, part)!r}. Convert one side."
                    )
        spelt = {spell_label(x): x for x in values if not isinstance(x, str)}
        for text in texts if spelt else ():
            if isinstance(text, str) and (key := spell_label(text)) in spelt:
                raise TypeError(
                    f"The labels mix {'numbers' if is_number(spelt[key]) else 'values'} and text: "
                    f"{spelt[key]!r} ({type(spelt[key]).__name__}) and {text!r} (str). "
                    "Convert one side."
                )
