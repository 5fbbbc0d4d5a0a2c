"""Prepare what a figure is given: one matrix, several on the same classes, or groups of classes."""

from collections.abc import Sequence
from dataclasses import replace
from typing import Any

import numpy as np

from cmplot.core.classes import ClassList
from cmplot.core.groups import find_members
from cmplot.core.matrix import ConfusionMatrix
from cmplot.core.schema import join_schemas
from cmplot.utils.blocks import Array


def as_matrix(cm: Any, classes: Any = None) -> ConfusionMatrix:
    """Return a `ConfusionMatrix`, given one or anything that its constructor takes.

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
    schema = join_schemas([cm._schema for cm in matrices])
    layout = schema.classes.classes, schema.classes.roles, schema.shape.n_row_classes
    if all((cm.classes, cm.roles, cm._n_row_classes) == layout for cm in matrices):
        return list(matrices)
    are_all_focused = all(cm.rest is not None for cm in matrices)
    for cm in matrices:
        # A class that one focused matrix lacks is inside its "other", not absent.
        if len(cm.classes) != len(schema.classes) or not are_all_focused:
            cm._require_unfocused("aligned with a matrix of other classes")
    aligned = []
    for cm in matrices:
        classes = schema.classes
        if cm._classes.explicit_positive is not None:  # each keeps its own
            classes = replace(classes, explicit_positive=cm.positive)
        aligned.append(cm._aligned(schema._replace(classes=classes)))
    return aligned


def group_indices(cm: ConfusionMatrix, groups: Any) -> dict[str, Array]:
    """Return the class positions in each group, with the groups in order of first mention.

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
    names = ClassList.of(list(members)).names
    return dict(zip(names, map(np.array, members.values()), strict=True))
