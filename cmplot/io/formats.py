"""Choose a reader by a file's extension, and read the formats that are not text."""

import re
from collections.abc import Iterator
from contextlib import contextmanager
from pathlib import Path
from typing import Any

import numpy as np

from cmplot.io.cells import to_text
from cmplot.io.columns import find_header
from cmplot.io.delimited import open_delimited
from cmplot.io.options import Options
from cmplot.io.printed import is_printed, split_printed
from cmplot.io.records import open_json, open_json_lines, parse_json
from cmplot.io.source import HEAD_ROWS, Batch, Columns, Source, batch_rows, reading_as
from cmplot.io.text import TextFile
from cmplot.utils.blocks import row_blocks
from cmplot.utils.messages import did_you_mean, preview

_WORKBOOKS = (".xlsx", ".xlsm", ".xlsb", ".xls", ".ods")
_JSON_LINES = (".jsonl", ".ndjson")
_PICKLES = (".pkl", ".pickle", ".joblib", ".pt", ".pth")
# Within one JSON value, a comma would stand between the two.
_NEXT_RECORD = re.compile(r"[}\]][ \t]*\n\s*[{\[]")
_LIST_OF_RECORDS = re.compile(r"\s*\[\s*\{")
_START = 1 << 16  # characters
_PARQUET_BATCH = 1 << 19  # rows


@contextmanager
def naming_file(path: Path) -> Iterator[None]:
    """Check that a file is there, and put its name before any fault found in it."""
    if not path.exists():
        beside = [each.name for each in path.parent.iterdir()] if path.parent.is_dir() else []
        raise FileNotFoundError(f"There is no file {path}.{did_you_mean(path.name, beside[:2000])}")
    if path.is_dir():
        raise IsADirectoryError(f"{path} is a folder. Name a file in it.")
    if not path.is_file():
        raise ValueError(f"{path} is a pipe or a device, which can be read only once. Save it.")
    try:
        yield
    except (TypeError, ValueError) as error:
        raise ValueError(f"{path}: {error}") from None


def open_sources(path: Path, options: Options) -> dict[str, Source]:
    """Give the tables in a file by name: one, or each sheet of a workbook."""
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
        return {"": _open_array(path)}
    if suffix in (".parquet", ".pq"):
        return {"": _open_parquet(path)}
    return {"": _open_text(TextFile(path, options.encoding), options)}


def _open_text(file: TextFile, options: Options) -> Source:
    start = file.read(_START)
    if not start.strip():
        raise ValueError("It is empty. Check that the job that wrote it finished.")
    is_one_value = file.suffix == ".json" and not _NEXT_RECORD.search(start)
    if is_one_value or (file.suffix in _JSON_LINES and _LIST_OF_RECORDS.match(start)):
        # pandas writes no space after a colon, and other writers of nested objects do.
        return open_json(parse_json(file.read()), by_pandas='":{' in start)
    if file.suffix in (".json", *_JSON_LINES):
        return open_json_lines(file)
    source = open_delimited(file, options.delimiter, options.decimal)
    if is_printed(start) and (source.delimiter == " " or find_header(source, options) is None):
        rows = split_printed("\n".join(file.read_lines()))
        return Source(lambda: batch_rows(rows))
    return source


def _open_sheets(path: Path, wanted: str | None) -> dict[str, Source]:
    from python_calamine import CalamineWorkbook, CellError

    def open_sheet(name: str) -> Source:
        sheet = book.get_sheet_by_name(name, load_merged_cells=False)
        rows = [
            [cell.value if isinstance(cell, CellError) else cell for cell in row]
            for row in sheet.to_python(skip_empty_area=False, preserve_errors=True)
        ]
        return Source(lambda: batch_rows(rows), decimal=None)

    with path.open("rb") as file, reading_as("a workbook"):
        book = CalamineWorkbook.from_filelike(file)
        sheets = {name: open_sheet(name) for name in book.sheet_names if wanted in (None, name)}
    if not sheets:
        raise ValueError(f"It has no sheet {wanted!r}, only {preview(book.sheet_names, 20)}.")
    return sheets


def _open_array(path: Path) -> Source:
    with reading_as("an array of numbers or text; a pickled one is never opened"):
        array = np.lib.format.open_memmap(path, mode="r")
    names = array.dtype.names or ()
    if array.ndim != (1 if names else 2):
        raise ValueError(
            f"Its array has shape {array.shape}. Save one square matrix, or the labels side by "
            "side with np.column_stack([y_true, y_pred])."
        )
    parts = list(row_blocks(len(array), len(names) or array.shape[1]))

    def read_batches() -> Iterator[Batch]:
        yield [names] if names else [], 0
        yield from ((array[part].tolist(), 0) for part in parts)

    def read_frames(columns: Columns) -> Iterator[Batch]:
        import pandas as pd

        items = array[columns.start - bool(names) :]
        numbers = list(map(str, range(len(names) or array.shape[1])))
        for part in parts:
            yield pd.DataFrame(items[part]).set_axis(numbers, axis=1), part.stop / len(array)

    ready = array if array.dtype.kind in "iuf" else None
    return Source(
        read_batches, read_frames, ready=ready, typed=True, first_number=0 if names else 1
    )


def _open_parquet(path: Path) -> Source:
    try:
        from pyarrow.parquet import ParquetFile
    except ImportError:
        raise ImportError("Reading Parquet needs pyarrow: pip install pyarrow") from None
    with reading_as("Parquet"), ParquetFile(path) as file:
        schema, size = file.schema_arrow, file.metadata.num_rows
        # pandas stores a frame's index last, and it belongs first.
        index = (schema.pandas_metadata or {}).get("index_columns", [])
        names = sorted(schema.names, key=lambda name: name not in index)

    def read_batches() -> Iterator[Batch]:
        yield [["" if name.startswith("__index_level_") else name for name in names]], 0
        with reading_as("Parquet"), ParquetFile(path) as file:
            for batch in file.iter_batches(HEAD_ROWS):
                yield list(zip(*(batch[name].to_pylist() for name in names), strict=True)), 0

    def read_frames(columns: Columns) -> Iterator[Batch]:
        import pyarrow as pa

        if columns.start != 1:
            raise ValueError("A Parquet file names its columns. Leave out header=False.")
        wanted, seen = {at: names[at] for at in columns.roles.values()}, 0
        with reading_as("Parquet"), ParquetFile(path) as file:
            for batch in file.iter_batches(_PARQUET_BATCH, columns=list(wanted.values())):
                batch.validate(full=True)
                seen += len(batch)
                yield pa.table({str(at): batch[name] for at, name in wanted.items()}), seen / size

    return Source(read_batches, read_frames, typed=True, first_number=0)


def read_text(path: Path) -> str:
    """Return the contents of a UTF-8 text file."""
    return TextFile(path).read()


def read_json(path: Path) -> Any:
    """Return the value in a JSON file."""
    return parse_json(read_text(path))


def read_rows(path: Path, delimiter: str | None = None) -> list[list[str]]:
    """Return every row of a small table as text, without lines that are empty."""
    source = next(iter(open_sources(path, Options(delimiter=delimiter)).values()))
    return [list(map(to_text, row)) for row in source.read_rows() if row not in ([], [""])]
