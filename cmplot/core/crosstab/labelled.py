"""A table with the words round it, as a data frame, an xarray or a file gives it."""

from collections.abc import Collection
from dataclasses import dataclass, replace
from typing import Any, Self

from cmplot.core.classes import read_labels
from cmplot.core.crosstab.headings import match_key, parse_labels
from cmplot.core.labels import Label
from cmplot.utils.arrays import column_names, find_library, to_array
from cmplot.utils.blocks import Array
from cmplot.utils.messages import preview

_UNNAMED_DIMS = ("dim_0", "dim_1")  # in xarray


@dataclass(frozen=True)
class LabelledTable:
    """A table as it was given, before anything is made of it.

    Attributes
    ----------
    cells
        Numbers, with NaN where a cell is empty. Text among them makes an array of objects.
    index, header
        The names of the rows and of the columns. Empty for a side that has none.
    corner, top
        The title of the index, and the title over the columns.
    notes
        Other lines of text, which may say what the rows are.
    from_text
        The names were read from text, so "1" may stand for the number.
    """

    cells: Array
    index: list[Label]
    header: list[Label]
    corner: str = ""
    top: str = ""
    notes: tuple[str, ...] = ()
    from_text: bool = False

    def take(self, rows: list[int], columns: list[int]) -> Self:
        """Keep these rows and columns of a table that has names on both sides."""
        if (len(rows), len(columns)) == self.cells.shape:
            return self
        index, header = [self.index[at] for at in rows], [self.header[at] for at in columns]
        return replace(self, cells=self.cells[rows][:, columns], index=index, header=header)

    def drop(self, names: Collection[Label]) -> Self:
        """Leave out the rows and columns of these names."""
        rows, columns = (
            [at for at, name in enumerate(side) if name not in names]
            for side in (self.index, self.header)
        )
        return self.take(rows, columns)

    def transpose(self) -> Self:
        """Swap the rows and columns, with their names."""
        return replace(self, cells=self.cells.T, index=self.header, header=self.index)


def find_labelled(source: Any) -> LabelledTable | None:
    """Take the names and titles of a data frame or an xarray. A bare array gives None."""
    if isinstance(source, LabelledTable):
        return source
    if len(getattr(source, "dims", ())) == 2 and hasattr(source, "indexes"):  # an xarray
        index, header = (
            read_labels(source.indexes[dim], str(dim)) if dim in source.indexes else []
            for dim in source.dims
        )
        corner, top = ("" if dim in _UNNAMED_DIMS else str(dim) for dim in source.dims)
        return LabelledTable(source.to_numpy(), index, header, corner, top)
    if not (header := column_names(source) or []) or not all(source.shape):
        return None
    cells, index, corner, top = to_array(source, "The matrix"), [], "", ""
    if find_library(source) == "pandas":
        corner, top = ("" if axis.name is None else str(axis.name) for axis in source.axes)
        index, header = ([] if _is_default(axis) else list(axis) for axis in source.axes)
    if not index and header and _starts_with_names(cells, header):
        index, cells, corner, header = list(cells[:, 0]), cells[:, 1:], str(header[0]), header[1:]
    index = index and read_labels(index, "The table's index")
    header = header and read_labels(header, "The table's header")
    if find_library(source) == "pandas" and not (index and header):
        _check_not_shuffled(parse_labels(index or header))
    return LabelledTable(cells, index, header, corner, top)


def _is_default(axis: Any) -> bool:
    numbered = type(axis).__name__ == "RangeIndex" and (axis.start, axis.step) == (0, 1)
    return numbered and axis.name in (None, "")


def _starts_with_names(cells: Array, header: list[Any]) -> bool:
    """Tell whether a frame with no index keeps the names of its rows in its first column."""
    if isinstance(cells[0, 0], str):
        return True
    first, *ids = map(match_key, header)
    numbered = isinstance(first, str) and all(isinstance(each, int) for each in ids)
    return numbered and not set(cells[:, 0].tolist()).isdisjoint(ids)


def _check_not_shuffled(names: list[Label]) -> None:
    """Refuse pandas' default numbers on one side, and the same in another order on the other."""
    numbers = list(range(len(names)))
    if names != numbers and set(names) == set(numbers):
        raise ValueError(
            f"One side of the table is named {preview(names)}, and the other has only pandas' "
            "default numbers, which may not be classes. To match the sides by number, pass "
            'table.rename_axis(index="actual", columns="predicted"); to go by position, pass '
            ".to_numpy() and classes=."
        )
