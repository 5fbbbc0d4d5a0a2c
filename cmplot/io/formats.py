"""Choose a reader by a file's extension, and read the formats that are not text."""

import re
from collections.abc import Iterator, Sequence
from contextlib import contextmanager
from functools import partial
from pathlib import Path

import numpy as np

from cmplot.core.blocks import Array, row_blocks
from cmplot.core.messages import did_you_mean, preview
from cmplot.io.delimited import Delimited, find_delimiter
from cmplot.io.options import Options
from cmplot.io.printed import is_printed, read_printed
from cmplot.io.records import Records
from cmplot.io.source import Grid, Header, Row, Run, Source, damage
from cmplot.io.text import TextFile

_WORKBOOKS = (".xlsx", ".xlsm", ".xlsb", ".xls", ".ods")
# Within one JSON value, a comma would stand between the two.
_NEXT_RECORD = re.compile(r"[}\]]\s*\n\s*[{\[]")
_PICKLES = (".pkl", ".pickle", ".joblib", ".pt", ".pth")


@contextmanager
def about(path: Path) -> Iterator[None]:
    """Check that a file is there, and put its name before any fault found in it."""
    _check_file(path)
    try:
        yield
    except TypeError as error:
        raise TypeError(f"{path}: {error}") from None
    except ValueError as error:
        raise ValueError(f"{path}: {error}") from None


def _check_file(path: Path) -> None:
    """Refuse a path that is not a file with something in it."""
    if not path.exists():
        beside = [each.name for each in path.parent.iterdir()] if path.parent.is_dir() else []
        raise FileNotFoundError(f"There is no file {path}.{did_you_mean(path.name, beside[:2000])}")
    if path.is_dir():
        raise IsADirectoryError(f"{path} is a folder. Name a file in it.")
    if not path.is_file():
        raise ValueError(
            f"{path} is a pipe or a device, which can be read only once. Save it first."
        )
    if not path.stat().st_size:
        raise ValueError(f"{path} is empty. Check that the job that wrote it finished.")


def open_sources(path: Path, options: Options) -> dict[str, Source]:
    """Give the tables in a file by name: one, or each sheet of a workbook."""
    suffix = path.suffix.lower()
    if suffix in _WORKBOOKS:
        return _sheets(path, options.sheet)
    if options.sheet is not None:
        raise ValueError("It is not a workbook, so it has no sheets. Leave out sheet=.")
    if suffix in _PICKLES:
        raise ValueError(
            "It is a pickle, and opening one can run any code. Save the data with np.save, "
            "or as CSV or Parquet."
        )
    if suffix in (".npz", ".zip"):
        raise ValueError("It is an archive. Unpack it, and name one of the files in it.")
    if suffix == ".npy":
        return {"": Npy(path)}
    if suffix in (".parquet", ".pq"):
        return {"": Parquet(path)}
    return {"": _text_source(TextFile(path, options.encoding), options.delimiter)}


def _text_source(file: TextFile, delimiter: str | None) -> Source:
    start = file.read(1 << 16)
    if not start.strip():
        raise ValueError("It is empty. Check that the job that wrote it finished.")
    if file.suffix in (".jsonl", ".ndjson", ".json"):
        return Records(file, whole=file.suffix == ".json" and not _NEXT_RECORD.search(start))
    if is_printed(start):
        return read_printed(file.read())
    return Delimited(file, delimiter or find_delimiter(start))


def _sheets(path: Path, wanted: str | None) -> dict[str, Source]:
    from python_calamine import CalamineWorkbook

    with damage("a workbook"), path.open("rb") as file:
        book = CalamineWorkbook.from_filelike(file)
        names = book.sheet_names
        if wanted is not None and wanted not in names:
            raise ValueError(f"It has no sheet {wanted!r}. Its sheets are {preview(names, 20)}.")
        return {
            name: Grid(
                book.get_sheet_by_name(name, load_merged_cells=False).to_python(
                    skip_empty_area=False
                ),
                f"sheet {name!r}" if len(names) > 1 else "",
                decimal=None,
            )
            for name in (names if wanted is None else [wanted])
        }


class Npy(Source):
    """An array saved by numpy, mapped and not loaded."""

    def __init__(self, path: Path) -> None:
        with damage("an array of numbers or text; a pickled one is never opened", own=()):
            self.array: Array = np.lib.format.open_memmap(path, mode="r")
        if self.array.ndim != (1 if self.array.dtype.names else 2):
            raise ValueError(
                f"Its array has shape {self.array.shape}. Save one square matrix, or the labels "
                "side by side with np.column_stack([y_true, y_pred])."
            )
        shape = self.array.shape
        self.is_square = self.array.dtype.kind in "iuf" and shape[0] == shape[1]

    def rows(self) -> Iterator[Row]:
        if names := self.array.dtype.names:
            self.first_number = 0
            yield names
        for part in row_blocks(len(self.array), 100 * (len(names or ()) or self.array.shape[1])):
            yield from self.array[part].tolist()


class Parquet(Source):
    """A Parquet file, read a batch at a time and counted by Arrow."""

    first_number = 0

    def __init__(self, path: Path) -> None:
        try:
            from pyarrow.parquet import ParquetFile
        except ImportError:
            raise ImportError("Reading Parquet needs pyarrow: pip install pyarrow") from None
        self._open = partial(ParquetFile, path)
        with damage("Parquet", own=()), self._open() as file:
            schema = file.schema_arrow
        # pandas stores a frame's index last, and it belongs first.
        index = (schema.pandas_metadata or {}).get("index_columns", [])
        self._names = sorted(schema.names, key=lambda name: name not in index)

    def rows(self) -> Iterator[Row]:
        yield ["" if name.startswith("__index_level_") else name for name in self._names]
        with damage("Parquet", own=()), self._open() as file:
            for batch in file.iter_batches(1000):
                yield from zip(*(batch[name].to_pylist() for name in self._names), strict=True)

    def runs(self, header: Header, columns: Sequence[int]) -> Iterator[Run]:
        import pyarrow as pa

        if header.start != 1:
            raise ValueError("A Parquet file names its columns. Leave out header=False.")
        names, seen = [self._names[at] for at in columns], 0
        with damage("Parquet with one label or score a cell", own=()), self._open() as file:
            for batch in file.iter_batches(1 << 18, columns=names):
                # Widened, a float32 0.1 would be above the threshold 0.1; as text it is not.
                arrays = [
                    batch[name].cast(pa.string()) if batch[name].type == "float" else batch[name]
                    for name in names
                ]
                keys = [str(at) for at in columns]
                groups = pa.table(arrays, keys).group_by(keys).aggregate([([], "count_all")])
                seen += len(batch)
                cells = zip(*(groups[key].to_pylist() for key in keys), strict=True)
                yield Run(
                    list(cells), groups["count_all"].to_pylist(), seen / file.metadata.num_rows
                )
