"""Prepare what a figure is given: one matrix, several on the same classes, or groups of classes."""

from collections.abc import Mapping, Sequence
from dataclasses import replace
from typing import Any

import numpy as np

from cmplot.core.classes import ClassList
from cmplot.core.groups import find_members
from cmplot.core.joining import join_classes
from cmplot.core.matrix import ConfusionMatrix
from cmplot.utils.blocks import Array


def as_matrix(cm: Any, classes: Any = None) -> ConfusionMatrix:
    """Take a `ConfusionMatrix`, or anything that its constructor takes.

    Examples
    --------
    >>> from cmplot.core.coerce import as_matrix
    >>> as_matrix([[3, 1], [0, 2]], {"dog": 1, "cat": 0}).classes
    ('cat', 'dog')
    """
    if isinstance(cm, ConfusionMatrix) and classes is None:
        return cm
    if _is_flat(cm):
        raise ValueError(
            f"A figure takes a matrix, but this is a flat list of {len(cm):,} values. Count the "
            "labels first: plot_confusion_matrix(confusion_matrix(y_true, y_pred))."
        )
    return ConfusionMatrix(cm, classes)


def _is_flat(values: Any) -> bool:
    if isinstance(values, list | tuple):
        return bool(values) and (np.isscalar(values[0]) or getattr(values[0], "ndim", 1) == 0)
    return len(getattr(values, "shape", ())) == 1 or hasattr(values, "dictionary_encode")


def align(matrices: Sequence[ConfusionMatrix]) -> list[ConfusionMatrix]:
    """Put matrices on the union of their classes, by name, as ``+`` does.

    Examples
    --------
    >>> from cmplot import confusion_matrix
    >>> from cmplot.core.coerce import align
    >>> first, second = align([confusion_matrix(["b"], ["b"]), confusion_matrix(["a"], ["c"])])
    >>> first.classes, first.counts.tolist()
    (('a', 'b', 'c'), [[0, 0, 0], [0, 1, 0], [0, 0, 0]])
    """
    if not matrices:
        raise ValueError("There are no matrices. Pass at least one.")
    classes = join_classes([cm._classes for cm in matrices])
    joined = classes.classes, classes.roles, classes.split
    if all((cm.classes, cm.roles, cm._classes.split) == joined for cm in matrices):
        return list(matrices)
    are_all_focused = all(cm.rest is not None for cm in matrices)
    for cm in matrices:
        # A class that one focused matrix lacks is inside its "other", not absent.
        if len(cm.classes) != len(classes) or not are_all_focused:
            cm._need_whole("aligned with a matrix of other classes")
    return [
        cm._on(classes if cm._classes.stated is None else replace(classes, stated=cm.positive))
        for cm in matrices
    ]


def group_indices(cm: ConfusionMatrix, groups: Mapping[Any, Any]) -> dict[str, Array]:
    """Give the class positions in each group, with the groups in order of first mention.

    A class in no group is a group of its own, after the others.

    Examples
    --------
    >>> from cmplot import confusion_matrix
    >>> from cmplot.core.coerce import group_indices
    >>> cm = confusion_matrix(["car", "cat", "dog"], ["car", "dog", "dog"])
    >>> group_indices(cm, {"animal": ["dog", "cat"], "vehicle": ["car"]})
    {'animal': array([1, 2]), 'vehicle': array([0])}
    """
    members = find_members(cm._classes, groups, cm.whole._classes)
    return dict(zip(ClassList.of(list(members)).names, members.values(), strict=True))
