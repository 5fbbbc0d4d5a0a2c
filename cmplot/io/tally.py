"""Add up the equal rows of a file of predictions, a batch at a time, in bounded memory."""

import math
from collections.abc import Callable, Sequence
from typing import Any, NamedTuple, TypeAlias

import numpy as np

from cmplot.core.crosstab.names import parse_label
from cmplot.core.labels import MAX_DISTINCT, check_label_count
from cmplot.core.thresholds import apply_threshold
from cmplot.io.cells import NumberParser, clean_text, parse_score
from cmplot.io.counting import check_group_count, find_highest, not_one_model
from cmplot.io.options import ReadOptions
from cmplot.io.source import Batch, ItemColumns, Source
from cmplot.utils.blocks import Array

# Called with the number of rows so far, and their share of the file (0 if that is not known).
Progress: TypeAlias = Callable[[int, float], None]

_PENDING_ROWS = 1 << 19  # how many are gathered before they are added up
_MAX_INT = 2**62  # sums from here up could overflow an int64


class Example(NamedTuple):
    """The first cell and the predicted cell of one row."""

    first: str
    predicted: str


class RowTally:
    """The distinct rows of a source, over the columns that are in use.

    Attributes
    ----------
    codes
        For each column in use, a code for each distinct row. For labels, groups and subjects it
        is a position in `cells`. For scores it is 0 (not above the threshold), 1 (above) or 2
        (missing). For probabilities, under their first column, it is 1 + the position of the
        highest, or 0 if one is missing. For weights or counts, it is 1 where they are invalid.
    totals
        How many items, or how much weight, each distinct row stands for.
    cells
        For each column of labels, groups or subjects, the code of each distinct cell.
    examples
        For each actual code, a row that has it. Empty for formats that people do not edit.
    sum_to_one, are_whole
        For each first column of probabilities, whether that was true of every row.
    """

    def __init__(self, source: Source, columns: ItemColumns, options: ReadOptions) -> None:
        self._source, self._columns, self._options = source, columns, options
        self._parser = NumberParser(options.decimal, source.decimal)
        labelled = [m[0] for m in columns.models if len(m) == 1 and options.threshold is None]
        coded = [columns.actual, *labelled, columns.by, columns.subject]
        self.cells: dict[int, dict[Any, int]] = {j: {} for j in coded if j is not None}
        self.examples: dict[int, Example] = {}
        self.sum_to_one = {model[0]: True for model in columns.models}
        self.are_whole = dict(self.sum_to_one)
        self.codes: dict[int, Array] = {}
        self.totals: Array = np.zeros(0, np.int64)
        self.n_rows = 0

    def read(self, progress: Progress | None) -> None:
        """Read the whole source."""
        pending: list[tuple[dict[int, Array], Array]] = []
        for batch in self._source.batches(self._columns):
            pending.append(self._encode(batch))
            self.n_rows += len(pending[-1][1])
            # Adding up is cheap once there are more rows than possible combinations. With many
            # classes or subjects it needs a sort, so it waits until the rows have doubled.
            n_pending = sum(len(amounts) for _, amounts in pending)
            n_combinations = math.prod(map(len, self.cells.values()))
            if n_pending >= min(n_combinations, max(_PENDING_ROWS, len(self.totals))):
                self._add(pending)
            if progress:
                progress(self.n_rows, batch.progress)
        self._add(pending)

    def keep(self, is_kept: Array) -> None:
        """Drop distinct rows that are not items. Having no valid amount, each row counted as 1."""
        self.n_rows -= int(self.totals[~is_kept].sum())
        self.codes = {column: codes[is_kept] for column, codes in self.codes.items()}
        self.totals = self.totals[is_kept]

    def is_invalid_amount(self, text: str) -> bool:
        """Return True if a cell cannot be a weight, or a count."""
        return self._parse_amounts([text])[0] < 0

    def _parse_amounts(self, cells: Sequence[Any]) -> list[float]:
        """Return each cell as a weight or a count, with -1 for one that is not valid."""
        texts = list(map(clean_text, cells))
        values = self._parser.parse(texts)
        is_count = self._options.weight is None
        numbers = (values.get(text, -1) for text in texts)
        return [n if 0 <= n < math.inf and not (is_count and n % 1) else -1 for n in numbers]

    def _add(self, pending: list[tuple[dict[int, Array], Array]]) -> None:
        if not pending:
            return
        parts = [(self.codes, self.totals), *pending] if self.codes else pending
        codes = {j: np.concatenate([each[j] for each, _ in parts]) for j in parts[0][0]}
        rows, self.totals = _sum_equal_rows(
            list(codes.values()), np.concatenate([p[1] for p in parts])
        )
        self.codes = {column: each[rows] for column, each in codes.items()}
        pending.clear()

    def _encode(self, batch: Batch) -> tuple[dict[int, Array], Array]:
        codes = {column: self._encode_cells(batch, column) for column in self.cells}
        for model in self._columns.models:
            if len(model) > 1:
                codes[model[0]] = self._encode_probabilities(_read_scores(batch, model), model)
            elif self._options.threshold is not None:
                scores = _read_scores(batch, model)[:, 0]
                codes[model[0]] = apply_threshold(scores, self._options.threshold, scores.dtype)
        if self._columns.amount is None:
            return codes, np.ones(len(codes[self._columns.actual]), np.int64)
        amounts = self._read_amounts(batch, self._columns.amount)
        is_invalid = ~((amounts >= 0) & (amounts < np.inf))
        return codes | {self._columns.amount: is_invalid}, np.where(is_invalid, 1, amounts)

    def _encode_cells(self, batch: Batch, column: int) -> Array:
        """Return a batch's column in codes that hold for the whole file."""
        code_of, (codes, cells) = self.cells[column], batch.encode(column)
        n_known = len(code_of)
        file_codes = np.array([code_of.setdefault(cell, len(code_of)) for cell in cells])
        if column == self._columns.actual and len(code_of) > n_known and not self._source.typed:
            items = np.zeros(len(cells), np.intp)
            items[codes] = np.arange(len(codes))
            is_new = file_codes >= n_known
            examples = self._take_examples(batch, items[is_new])
            self.examples.update(zip(file_codes[is_new].tolist(), examples, strict=True))
        # Stop early at a column of ids or scores, which would otherwise fill the memory.
        if column == self._columns.by:
            check_group_count(len(set(map(clean_text, code_of)) - {""}), self._options)
        elif column != self._columns.subject and len(code_of) > MAX_DISTINCT:
            labels = {parse_label(clean_text(cell)) for cell in code_of} - {""}
            check_label_count(labels, "y_true" if column == self._columns.actual else "y_pred")
        return file_codes[codes]

    def _take_examples(self, batch: Batch, items: Array) -> list[Example]:
        # The first column may be an empty margin, as in Markdown, or an index without a name.
        first_named = next(j for j, name in enumerate(self._columns.names) if name)
        columns = 0, first_named, self._columns.models[0][0]
        cells = (map(clean_text, batch.take(column, items)) for column in columns)
        return [Example(a or b, predicted) for a, b, predicted in zip(*cells, strict=True)]

    def _encode_probabilities(self, scores: Array, model: tuple[int, ...]) -> Array:
        if not self.n_rows and (has_no_number := np.isnan(scores).all(axis=0)).any():
            name = self._columns.names[model[has_no_number.argmax()]]
            raise not_one_model(f"the column {name!r} does not hold numbers")
        positions, sum_to_one, are_whole = find_highest(scores)
        self.sum_to_one[model[0]] &= sum_to_one
        self.are_whole[model[0]] &= are_whole
        return positions + 1

    def _read_amounts(self, batch: Batch, column: int) -> Array:
        # Counts are parsed one by one, which keeps large integers exact.
        mark = None if self._options.weight is None else self._parser.mark
        if mark and (weights := batch.numbers([column], mark)) is not None:
            return weights[:, 0].astype(np.float64)
        codes, cells = batch.encode(column)
        values = self._parse_amounts(cells)
        is_exact = self._options.weight is None and max(values) < _MAX_INT
        amounts: Array = np.array(
            list(map(int, values)) if is_exact else values, np.int64 if is_exact else np.float64
        )
        return amounts[codes]


def _read_scores(batch: Batch, columns: Sequence[int]) -> Array:
    """Return columns of scores as a 2-D array, with NaN for a cell that is not a number."""
    for decimal in ".,":
        if (scores := batch.numbers(columns, decimal)) is not None:
            return scores
    encoded = map(batch.encode, columns)
    return np.column_stack(
        [np.array(list(map(parse_score, cells)))[codes] for codes, cells in encoded]
    )


def _sum_equal_rows(columns: list[Array], amounts: Array) -> tuple[Array, Array]:
    """Return the position of one of each distinct row of codes, and the sum of its amounts."""
    keys, n_keys = np.zeros(len(amounts), np.int64), 1
    for codes in columns:
        n_codes = int(codes.max()) + 1
        if n_keys * n_codes >= _MAX_INT:
            keys, n_keys = _renumber(keys)
        keys *= n_codes
        keys += codes
        n_keys *= n_codes
    if n_keys > 8 * len(keys):
        keys, n_keys = _renumber(keys)
    if amounts.sum(dtype=np.float64) >= _MAX_INT:
        amounts = amounts.astype(np.float64)
    rows, totals = np.full(n_keys, -1), np.zeros(n_keys, amounts.dtype)
    rows[keys] = np.arange(len(keys))
    np.add.at(totals, keys, amounts)
    occurs = np.flatnonzero(rows >= 0)
    return rows[occurs], totals[occurs]


def _renumber(keys: Array) -> tuple[Array, int]:
    distinct, numbers = np.unique(keys, return_inverse=True)
    return numbers, len(distinct)
