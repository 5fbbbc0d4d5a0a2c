"""Open a file by its extension, and read the binary formats: workbooks, .npy and Parquet."""

import re
from collections.abc import Iterator, Sequence
from contextlib import contextmanager
from functools import partial
from pathlib import Path
from typing import Any

import numpy as np

from cmplot.io.cells import clean_text
from cmplot.io.columns import find_header
from cmplot.io.csv import CsvFile
from cmplot.io.matrix import is_printed, split_printed
from cmplot.io.options import ReadOptions
from cmplot.io.records import open_json, open_json_lines, parse_json
from cmplot.io.source import HEAD_ROWS, Batch, ItemColumns, Row, Source, nested_cell
from cmplot.io.text import TextFile
from cmplot.utils.blocks import Array, row_blocks
from cmplot.utils.messages import did_you_mean, preview

_WORKBOOKS = (".xlsx", ".xlsm", ".xlsb", ".xls", ".ods")
_JSON_LINES = (".jsonl", ".ndjson")
_PICKLES = (".pkl", ".pickle", ".joblib", ".pt", ".pth")
# Two records on successive lines. Within one JSON value there would be a comma between them.
_NEXT_RECORD = re.compile(r"[}\]][ \t]*\n\s*[{\[]")
_LIST_OF_RECORDS = re.compile(r"\s*\[\s*\{")
_SAMPLE = 1 << 16  # characters
_PARQUET_CELLS = 1 << 19  # in a batch


@contextmanager
def naming_file(path: Path) -> Iterator[None]:
    """Check that a file exists, and put its name before any error raised while reading it."""
    if not path.exists():
        others = [each.name for each in path.parent.iterdir()] if path.parent.is_dir() else []
        raise FileNotFoundError(f"There is no file {path}.{did_you_mean(path.name, others[:2000])}")
    if path.is_dir():
        raise IsADirectoryError(f"{path} is a folder. Name a file in it.")
    if not path.is_file():
        raise ValueError(f"{path} is a pipe or a device, which can be read only once. Save it.")
    try:
        yield
    except (TypeError, ValueError) as error:
        raise ValueError(f"{path}: {error}") from None


def open_sources(path: Path, options: ReadOptions) -> dict[str, Source]:
    """Return each sheet of a workbook by its name, or the one table of another file under ""."""
    suffix = path.suffix.lower()
    if suffix in _WORKBOOKS:
        return _open_sheets(path, options.sheet)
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
        return {"": _ArrayFile(path)}
    if suffix in (".parquet", ".pq"):
        return {"": _ParquetFile(path)}
    return {"": _open_text(TextFile(path, options.encoding), options)}


def read_text(path: Path) -> str:
    """Return the contents of a UTF-8 text file."""
    return TextFile(path).read()


def read_json(path: Path) -> Any:
    """Return the value in a JSON file."""
    return parse_json(read_text(path))


def read_rows(path: Path, delimiter: str | None = None) -> list[list[str]]:
    """Return every row of a small table as clean text, without empty lines."""
    source, *_ = open_sources(path, ReadOptions(delimiter=delimiter)).values()
    return [list(map(clean_text, row)) for row in source.rows() if row not in ([], [""])]


@contextmanager
def _reading_as(kind: str) -> Iterator[None]:
    """Turn whatever a library raises for a damaged file into one error that says what to do."""
    try:
        yield
    except Exception as error:
        raise ValueError(
            f"It cannot be read as {kind} ({error}). Save it again, or correct its extension."
        ) from error


def _open_text(file: TextFile, options: ReadOptions) -> Source:
    start = file.read(_SAMPLE)
    if not start.strip():
        raise ValueError("It is empty. Check that the job that wrote it finished.")
    is_one_value = file.suffix == ".json" and not _NEXT_RECORD.search(start)
    if is_one_value or (file.suffix in _JSON_LINES and _LIST_OF_RECORDS.match(start)):
        # pandas writes no space after a colon, and other writers of nested objects do.
        return open_json(parse_json(file.read()), from_pandas='":{' in start)
    if file.suffix in (".json", *_JSON_LINES):
        return open_json_lines(file)
    source = CsvFile(file, options.delimiter)
    if is_printed(start) and (source.delimiter == " " or find_header(source, options) is None):
        rows = split_printed(file.read())
        return Source(lambda: rows)
    return source


def _open_sheets(path: Path, wanted: str | None) -> dict[str, Source]:
    from python_calamine import CalamineWorkbook, CellError

    def open_sheet(name: str) -> Source:
        sheet = book.get_sheet_by_name(name, load_merged_cells=False)
        rows = [
            [cell.value if isinstance(cell, CellError) else cell for cell in row]
            for row in sheet.to_python(skip_empty_area=False, preserve_errors=True)
        ]
        return Source(lambda: rows, decimal=None)

    with path.open("rb") as file, _reading_as("a workbook"):
        book = CalamineWorkbook.from_filelike(file)
        sheets = {name: open_sheet(name) for name in book.sheet_names if wanted in (None, name)}
    if not sheets:
        raise ValueError(f"It has no sheet {wanted!r}, only {preview(book.sheet_names, 20)}.")
    return sheets


class _ArrayFile(Source):
    """A .npy file: a 2-D array, or a structured array with a field for each column."""

    typed = True

    def __init__(self, path: Path) -> None:
        super().__init__(self._read_rows)
        with _reading_as("an array of numbers or text; a pickled one is never opened"):
            self._array = array = np.lib.format.open_memmap(path, mode="r")
        self._fields = array.dtype.names or ()
        if array.ndim != (1 if self._fields else 2):
            raise ValueError(
                f"Its array has shape {array.shape}. Save one square matrix, or the labels side by "
                "side with np.column_stack([y_true, y_pred])."
            )
        self._width = len(self._fields) or array.shape[1]
        self.matrix = array if array.dtype.kind in "iuf" else None
        self.first_row_number = 0 if self._fields else 1

    def _read_rows(self) -> Iterator[Row]:
        if self._fields:
            yield self._fields
        for part in row_blocks(len(self._array), self._width):
            yield from self._array[part].tolist()

    def batches(self, columns: ItemColumns) -> Iterator[Batch]:
        items = self._array[max(columns.start - bool(self._fields), 0) :]
        for part in row_blocks(len(items), self._width):
            arrays = [items[part][field] for field in self._fields] or list(items[part].T)
            yield _ArrayBatch(arrays, part.stop / len(items))


class _ArrayBatch(Batch):
    def __init__(self, arrays: list[Array], progress: float) -> None:
        self._arrays, self.progress = arrays, progress

    def encode(self, column: int) -> tuple[Array, list[Any]]:
        if (array := self._arrays[column]).ndim > 1:
            raise nested_cell(array[0])
        values, codes = np.unique(array, return_inverse=True)
        return codes, list(values)

    def numbers(self, columns: Sequence[int], decimal: str = ".") -> Array | None:
        arrays = [self._arrays[column] for column in columns]
        are_numbers = all(each.dtype.kind in "biuf" and each.ndim == 1 for each in arrays)
        return np.column_stack(arrays) if are_numbers else None


class _ParquetFile(Source):
    """A Parquet file, of which only the columns in use are read."""

    typed = True
    first_row_number = 0

    def __init__(self, path: Path) -> None:
        super().__init__(self._read_rows)
        try:
            from pyarrow.parquet import ParquetFile
        except ImportError:
            raise ImportError("Reading Parquet needs pyarrow: pip install pyarrow") from None
        self._open = partial(ParquetFile, path)
        with _reading_as("Parquet"), self._open() as file:
            schema, self._n_rows = file.schema_arrow, file.metadata.num_rows
            # pandas stores a frame's index last, and it belongs first.
            index = (schema.pandas_metadata or {}).get("index_columns", [])
            self._names = sorted(schema.names, key=lambda name: name not in index)

    def _read_rows(self) -> Iterator[Row]:
        yield ["" if name.startswith("__index_level_") else name for name in self._names]
        with _reading_as("Parquet"), self._open() as file:
            for batch in file.iter_batches(HEAD_ROWS * 5):
                yield from zip(*(batch[name].to_pylist() for name in self._names), strict=True)

    def batches(self, columns: ItemColumns) -> Iterator[Batch]:
        if columns.start != 1:
            raise ValueError("A Parquet file names its columns. Leave out header=False.")
        names = {column: self._names[column] for column in columns.used}
        size, n_read = max(_PARQUET_CELLS // len(names), 1), 0
        # Text is stored as a dictionary and codes, which is the form that is needed.
        as_codes = list(names.values())
        with _reading_as("Parquet"), self._open(read_dictionary=as_codes) as file:
            for batch in file.iter_batches(size, columns=list(names.values())):
                batch.validate(full=True)
                n_read += len(batch)
                arrays = {column: batch[name] for column, name in names.items()}
                yield _ArrowBatch(arrays, n_read / self._n_rows)


class _ArrowBatch(Batch):
    def __init__(self, arrays: dict[int, Any], progress: float) -> None:
        self._arrays, self.progress = arrays, progress

    def encode(self, column: int) -> tuple[Array, list[Any]]:
        import pyarrow as pa

        if pa.types.is_nested((array := self._arrays[column]).type):
            raise nested_cell(array[0].as_py())
        with _reading_as("Parquet"):
            encoded = array.dictionary_encode()
            values = [*encoded.dictionary.to_pylist(), None]
        return encoded.indices.cast(pa.int64()).fill_null(len(values) - 1).to_numpy(), values

    def numbers(self, columns: Sequence[int], decimal: str = ".") -> Array | None:
        import pyarrow as pa

        # Decimals are left to Python, since Arrow casts the decimal 0.3 to 0.30000000000000004.
        arrays = [self._arrays[column] for column in columns]
        if not all(pa.types.is_floating(a.type) or pa.types.is_integer(a.type) for a in arrays):
            return None
        return np.column_stack([array.to_numpy(zero_copy_only=False) for array in arrays])
