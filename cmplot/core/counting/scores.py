"""Decide which class each column of scores, or each side of a threshold, stands for."""

from collections.abc import Mapping, Sequence
from dataclasses import replace
from typing import Any

from cmplot.core.classes import ClassList, Scores, check_distinct, read_classes
from cmplot.core.counting.columns import Column
from cmplot.core.counting.pairs import CHUNK
from cmplot.core.labels import Label, is_number, joint_order, natural_order
from cmplot.utils.blocks import slices
from cmplot.utils.messages import preview


def label_score_columns(sides: Sequence[Column], classes: Any) -> ClassList | None:
    """Say which class each column of scores stands for, and give the classes if that fixes them.

    A data frame's column names are used when they are recognisably the classes. Otherwise
    column j is class j.
    """
    scored = [side for side in sides if side.width]
    if not scored:
        return None
    met: list[Label] = []
    names: Mapping[Label, str] = {}
    for side in sides:
        if not side.width:
            side.codes(next(slices(side.size, CHUNK)))  # labels are learnt by coding them
            met = [label for label in side.labels if label is not None]
            names = side.names or names
    over_numbers = all(map(is_number, met))
    if classes is not None:
        known = read_classes(classes, over_numbers=over_numbers)
    elif header := _shared_header(scored, met):
        known = ClassList.of(header)
    elif set(names) == set(range(scored[0].width or 0)):
        known = ClassList.of(range(len(names)), [names[at] for at in range(len(names))])
    elif over_numbers:
        known = ClassList.of(range(scored[0].width or 0))
    else:
        raise ValueError(
            f"{scored[0].name} has {scored[0].width} columns, and nothing says which of "
            f"{preview(met)} each stands for. Pass classes in column order, such as model.classes_."
        )
    for side in scored:
        side.labels = [*match_columns(side, known, scored[0].declared), None]
    return replace(known, scores=Scores(known.labels))


def match_columns(side: Column, known: ClassList, first: Sequence[Label]) -> Sequence[Label]:
    """Match columns to classes by name, or else by position if no name speaks against that."""
    named = [at for name in side.declared if (at := known.find(name)) is not None]
    if len(named) == side.width:
        check_distinct([known.classes[at] for at in named], f"The header of {side.name}")
        return [known.labels[at] for at in named]
    if len(known) != side.width:
        raise ValueError(
            f"{side.name} has {side.width} columns, but there are {len(known)} classes "
            f"({preview(known.classes)}). Give one column for each class."
        )
    in_first = {name: at for at, name in enumerate(first)}
    for at, name in enumerate(side.declared):
        if known.find(name) not in (None, at) or in_first.get(name, at) != at:
            raise ValueError(
                f"The columns of {side.name} ({preview(side.declared)}) are not all named as "
                f"classes ({preview(known.classes)}), and {name!r} is out of place. Rename them, "
                "or pass .to_numpy() to go by position."
            )
    return known.labels


def _shared_header(scored: Sequence[Column], met: Sequence[Label]) -> list[Label]:
    headers = [side.declared for side in scored if side.declared]
    others = met or (headers[-1] if headers else ())
    if not headers or set(headers[0]).isdisjoint(others):
        return []
    return joint_order([list(dict.fromkeys(header)) for header in headers])


def complete_pair(found: ClassList, positive: Label) -> ClassList:
    """Add to a lone class the other one that a threshold could choose, if that is evident."""
    if len(found) != 1:
        return found
    (label,) = found.labels
    if positive is not None and found.find(positive) is None:
        return ClassList.of(natural_order([label, positive]))
    if label in (-1, 0, 1):
        return ClassList.of([label if label == -1 else type(label)(0), type(label)(1)])
    return found


def label_threshold_sides(found: ClassList) -> tuple[Label, ...]:
    """Give the label of the scores up to a threshold, then that of the scores above it."""
    pair = found.having("class", "background")
    if len(pair) != 2:
        raise ValueError(
            f"threshold chooses between two classes, but there "
            f"{'is 1' if len(pair) == 1 else f'are {len(pair)}'} ({preview(found.classes)}). "
            "Name both in classes; for more, pass one column of scores a class and no threshold."
        )
    if found.positive is None:
        raise ValueError(
            f"Nothing says which of {preview(found.classes)} a high score stands for. "
            f"Pass positive=, such as positive={found.classes[pair[1]]!r}."
        )
    if found.index(found.positive) == pair[0]:
        pair.reverse()
    return tuple(found.labels[at] for at in pair)


def record_cut(classes: ClassList, predicted: Column) -> ClassList:
    """Note in the classes where one model's scores were cut, if they were."""
    if predicted.threshold is None:
        return classes
    return replace(classes, scores=Scores(tuple(predicted.labels[:2]), predicted.threshold))
