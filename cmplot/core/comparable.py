"""Make matrices that are shown side by side average over the same classes.

On its own, a matrix averages over every class that occurs as actual or predicted. One stray
prediction then adds a class with a score of 0, and lowers the macro F1 of three classes by a
quarter. Beside another matrix, that would look like a large difference between the models.
"""

from collections.abc import Collection, Sequence
from itertools import compress
from typing import NamedTuple

import numpy as np

from cmplot.core.labels import Label
from cmplot.core.matrix import ConfusionMatrix


class Comparable(NamedTuple):
    """Matrices whose macro averages can be compared, and what a footnote should say of them.

    Attributes
    ----------
    matrices
        The given matrices, with the same cells and classes.
    left_out
        The classes that occur in some matrix, but that its averages no longer cover.
    same_classes
        False if the matrices share too few classes, so that each averages over its own.
    """

    matrices: list[ConfusionMatrix]
    left_out: tuple[Label, ...]
    same_classes: bool


def make_comparable(matrices: Sequence[ConfusionMatrix]) -> Comparable:
    """Restrict macro averages to the classes that have items in every matrix.

    If those are no more than half of all the classes with items, an average over them would say
    little about the models. Each matrix then averages over the classes that have items in it.

    Classes are matched by name. Call this last, because a matrix derived from one of the results,
    by `reorder` for example, averages as usual again.

    Examples
    --------
    >>> from cmplot import confusion_matrix
    >>> from cmplot.core.comparable import make_comparable
    >>> pair = [confusion_matrix(list("aabb"), list(p)) for p in ("aaba", "aabc")]
    >>> [cm.metric("macro_recall") for cm in pair]
    [0.75, 0.5]
    >>> result = make_comparable(pair)
    >>> [cm.metric("macro_recall") for cm in result.matrices], result.left_out
    ([0.75, 0.75], ('c',))
    """
    wholes = [cm.whole for cm in matrices]
    supported = [set(compress(cm.classes, cm._tally.support)) for cm in wholes]
    everywhere = set.intersection(*supported) if supported else set()
    anywhere = set().union(*supported)
    same_classes = everywhere == anywhere or 2 * len(everywhere) > len(anywhere)
    results, left_out = [], dict[Label, None]()
    for cm, whole, own in zip(matrices, wholes, supported, strict=True):
        covered = everywhere if same_classes else own
        occurring = compress(whole.classes, whole._tally.averaged)
        dropped = [each for each in occurring if each not in covered]
        left_out |= dict.fromkeys(dropped)
        results.append(average_over(cm, covered) if dropped else cm)
    return Comparable(results, tuple(left_out), same_classes)


def average_over(cm: ConfusionMatrix, classes: Collection[Label]) -> ConfusionMatrix:
    """Return a copy of a matrix whose macro averages cover only these classes."""
    if cm.rest is not None:
        return cm._replace(_whole=average_over(cm.whole, classes))
    copy = cm._replace()
    vars(copy)["_averaged"] = np.array([each in classes for each in cm.classes])
    return copy
