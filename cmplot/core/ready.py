"""Give classes to a table that is already counted."""

from collections.abc import Sequence
from typing import NamedTuple

from cmplot.core.labels import Label
from cmplot.stats.normalization import ValueKind
from cmplot.utils.blocks import Array


class ReadyTable(NamedTuple):
    """A table of counts or rates, as `cmplot.core.crosstab` reads it.

    Attributes
    ----------
    counts
        A square array whose rows are the actual classes.
    labels
        The label of each position, or None for a bare table. Labels may repeat.
    values
        Whether the cells are counts, or which rates they are.
    n_row_classes
        If rows and columns are different things, how many leading positions are the rows.
    rounded
        Whether the cells are shares of all items, rounded too coarsely to give metrics.
    """

    counts: Array
    labels: Sequence[Label] | None
    values: ValueKind
    n_row_classes: int | None = None
    rounded: bool = False
