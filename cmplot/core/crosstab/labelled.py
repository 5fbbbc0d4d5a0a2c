"""A table with its row names, column names and titles, from a data frame, an xarray or a file."""

from collections.abc import Collection, Sequence
from dataclasses import dataclass, replace
from typing import Any, Self

from cmplot.core.crosstab.names import match_key, parse_labels
from cmplot.core.labels import Label, read_labels
from cmplot.utils.arrays import column_names, find_library, to_array
from cmplot.utils.blocks import Array
from cmplot.utils.messages import preview

_XARRAY_DEFAULT_DIMS = ("dim_0", "dim_1")


@dataclass(frozen=True)
class LabelledTable:
    """A table as it was given, before it is interpreted.

    Attributes
    ----------
    cells
        Numbers, with NaN for an empty cell. If any cell is text, an array of objects.
    index, header
        The names of the rows and of the columns. Empty for a side that has none.
    corner, top
        The title of the index, and the title above the columns.
    notes
        Other lines of text, which may say what the rows are.
    from_text
        The names were read from text, so "1" may mean the number.
    named_by_position
        Only one side had names, and they were copied to the other.
    ordered
        The names are an ordered pandas Categorical.
    """

    cells: Array
    index: list[Label]
    header: list[Label]
    corner: str = ""
    top: str = ""
    notes: tuple[str, ...] = ()
    from_text: bool = False
    named_by_position: bool = False
    ordered: bool = False

    @property
    def shared_names(self) -> set[Label]:
        """The names that have both a row and a column."""
        return set(self.index) & set(self.header)

    def take(self, rows: Sequence[int], columns: Sequence[int]) -> Self:
        """Keep these rows and columns, given in increasing order. Both sides must have names."""
        if (len(rows), len(columns)) == self.cells.shape:
            return self
        index, header = [self.index[i] for i in rows], [self.header[j] for j in columns]
        return replace(self, cells=self.cells[rows][:, columns], index=index, header=header)

    def drop(self, names: Collection[Label]) -> Self:
        """Remove the rows and columns with these names."""
        rows = [i for i, name in enumerate(self.index) if name not in names]
        columns = [j for j, name in enumerate(self.header) if name not in names]
        return self.take(rows, columns)

    def transpose(self) -> Self:
        """Swap the rows and columns, with their names."""
        return replace(self, cells=self.cells.T, index=self.header, header=self.index)

    def flip(self) -> Self:
        """Reverse the order of the rows and of the columns."""
        cells = self.cells[::-1, ::-1]
        return replace(self, cells=cells, index=self.index[::-1], header=self.header[::-1])


def to_labelled(source: Any) -> LabelledTable | None:
    """Convert a data frame or an xarray. Return None for an array that has no names."""
    if isinstance(source, LabelledTable):
        return source
    if len(getattr(source, "dims", ())) == 2 and hasattr(source, "indexes"):
        return _from_xarray(source)
    if column_names(source) and all(source.shape):
        return _from_data_frame(source)
    return None


def _from_xarray(array: Any) -> LabelledTable:
    index, header = (
        read_labels(array.indexes[dim], str(dim)) if dim in array.indexes else []
        for dim in array.dims
    )
    corner, top = ("" if dim in _XARRAY_DEFAULT_DIMS else str(dim) for dim in array.dims)
    return LabelledTable(array.to_numpy(), index, header, corner, top)


def _from_data_frame(frame: Any) -> LabelledTable:
    cells, header = to_array(frame, "The matrix"), column_names(frame) or []
    index, corner, top, ordered = list[Label](), "", "", False
    is_pandas = find_library(frame) == "pandas"
    if is_pandas:
        corner, top = ("" if axis.name is None else str(axis.name) for axis in frame.axes)
        index, header = ([] if _is_default_index(axis) else list(axis) for axis in frame.axes)
        ordered = any(getattr(axis, "ordered", False) is True for axis in frame.axes)
    if header and not index and _first_column_is_index(cells, header):
        index, cells = list(cells[:, 0]), cells[:, 1:]
        corner, header = str(header[0]), header[1:]
    index = index and read_labels(index, "The table's index")
    header = header and read_labels(header, "The table's header")
    if is_pandas and not (index and header):
        _check_default_numbers(parse_labels(index or header))
    return LabelledTable(cells, index, header, corner, top, ordered=ordered)


def _is_default_index(axis: Any) -> bool:
    is_numbered = type(axis).__name__ == "RangeIndex" and (axis.start, axis.step) == (0, 1)
    return is_numbered and axis.name in (None, "")


def _first_column_is_index(cells: Array, header: list[Any]) -> bool:
    """Return True if a frame without an index has its row names in its first column."""
    if isinstance(cells[0, 0], str):
        return True
    title, *ids = map(match_key, header)
    has_ids = isinstance(title, str) and all(isinstance(each, int) for each in ids)
    return has_ids and not set(cells[:, 0].tolist()).isdisjoint(ids)


def _check_default_numbers(names: list[Label]) -> None:
    """Raise ValueError for ids such as [1, 0] opposite pandas' default numbers."""
    numbers = list(range(len(names)))
    if names != numbers and set(names) == set(numbers):
        raise ValueError(
            f"One side of the table is named {preview(names)}, and the other has only pandas' "
            "default numbers, which may not be classes. To match the sides by number, pass "
            'table.rename_axis(index="actual", columns="predicted"); to go by position, pass '
            ".to_numpy() and classes=."
        )
