"""Turn a file with one item in each row into the distinct rows that the core counts.

The rows are added up first, as raw cells. Labels are parsed and checked afterwards, when there is
only one of each. The file is read a second time only to find the row number for an error.
"""

import math
from typing import Any

import numpy as np

from cmplot.core.crosstab.names import find_axis, fold_case, is_total, name_key, parse_label
from cmplot.core.labels import Label, read_ignore, to_label
from cmplot.io.cells import (
    LIST_THE_CLASSES,
    MISSING_NUMBER,
    InvalidCellError,
    LabelMap,
    clean_text,
    find_ignored,
    is_numeral,
    named_labels,
    parse_arguments,
    parse_groups,
    parse_ignore,
    parse_label_columns,
    parse_score,
    parse_subjects,
)
from cmplot.io.columns import (
    DOUBTFUL_COUNT_NAMES,
    ask_about_counts,
    check_no_better_column,
    check_no_count_column,
    sample_unused,
)
from cmplot.io.counting import SCORE_OF_CODE, GroupedRows, ModelColumn
from cmplot.io.options import ReadOptions
from cmplot.io.source import ItemColumns, Source
from cmplot.io.tally import Progress, RowTally
from cmplot.utils.blocks import Array


class PredictionsFile:
    """Read the items of a source, and reject rows and columns that would be miscounted."""

    def __init__(self, source: Source, columns: ItemColumns, options: ReadOptions) -> None:
        self._source, self._columns, self._options = source, columns, options
        self._tally = RowTally(source, columns, options)
        self._label_columns = [
            column
            for column in (columns.actual, *(model[0] for model in columns.models))
            if column in self._tally.cells
        ]

    def read(self, progress: Progress | None) -> tuple[GroupedRows, ReadOptions]:
        """Return the distinct rows, and the options with their labels in the file's own types."""
        tally, columns = self._tally, self._columns
        tally.read(progress)
        self._drop_other_rows()
        if not len(tally.totals):
            raise ValueError("It has a header but no rows, so there is nothing to count.")
        try:
            labels, options, is_kept = self._parse_labels()
            self._check_nothing_missing(labels, is_kept)
        except InvalidCellError as error:
            where = self._source.locate(columns, error.column, error.texts.__contains__)
            raise ValueError(f"{where}, {error}") from None
        if columns.amount is not None:
            self._check_amounts(columns.amount)
            self._check_no_margins(labels)
        elif options.count is None:
            self._check_no_count_column()
        actual, *predicted = (set(labels[column].values()) for column in self._label_columns)
        if predicted and actual.isdisjoint(predicted[0] - {None}):
            check_no_better_column(self._source, columns, options)

        values: dict[int | None, Any] = {j: self._expand(j, each) for j, each in labels.items()}
        models = [self._read_model(model, values) for model in columns.models]
        by, subject = values.get(columns.by), values.get(columns.subject)
        return GroupedRows(values[columns.actual], models, tally.totals, by, subject), options

    def _cells(self, column: int, rows: Array | slice = slice(None)) -> list[Any]:
        """Return the distinct cells of a column that occur in some of the distinct rows."""
        cells = list(self._tally.cells[column])
        return [
            cells[code] for code in np.flatnonzero(np.bincount(self._tally.codes[column][rows]))
        ]

    def _rows_with(self, column: int, cells: set[Any]) -> Array:
        is_wanted: Array = np.array([cell in cells for cell in self._tally.cells[column]])
        return is_wanted[self._tally.codes[column]]

    def _expand(self, column: int, labels: LabelMap) -> Array:
        """Return the label of each distinct row."""
        by_code = list(map(labels.get, self._tally.cells[column]))
        are_ids = all(type(label) is int and abs(label) < 2**63 for label in by_code)
        array = np.fromiter(by_code, np.int64 if are_ids else object, len(by_code))
        return array[self._tally.codes[column]]

    def _read_model(self, model: tuple[int, ...], values: dict[int | None, Any]) -> ModelColumn:
        tally, first = self._tally, model[0]
        names = tuple(self._columns.names[column] for column in model)
        if len(model) > 1:
            highest = tally.codes[first] - 1
            return ModelColumn(names, highest, tally.sum_to_one[first], tally.are_whole[first])
        return ModelColumn(
            names, values[first] if first in values else SCORE_OF_CODE[tally.codes[first]]
        )

    def _parse_labels(self) -> tuple[dict[int, LabelMap], ReadOptions, Array]:
        """Return each column's labels, the options to match, and which rows are not ignored."""
        columns, options = self._columns, self._options
        if self._source.typed:
            labels = {j: {cell: cell for cell in self._cells(j)} for j in self._tally.cells}
            ignore = read_ignore(options.ignore)
            ignored = {cell for cell in labels[columns.actual] if to_label(cell) in ignore}
            return labels, options, ~self._rows_with(columns.actual, ignored)

        ignored = find_ignored(self._cells(columns.actual), options)
        is_kept = ~self._rows_with(columns.actual, ignored)
        cells = {column: self._cells(column, is_kept) for column in self._label_columns}
        labels = parse_label_columns(cells, options)
        actual = list(labels[columns.actual].values())
        options, ignored_labels = parse_ignore(options, actual, ignored)
        labels[columns.actual] |= ignored_labels
        if columns.subject is not None:
            labels[columns.subject] = parse_subjects(self._cells(columns.subject))
        if columns.by is not None:
            labels[columns.by] = parse_groups(self._cells(columns.by))
        return labels, parse_arguments(options, actual), is_kept

    def _check_nothing_missing(self, labels: dict[int, LabelMap], is_kept: Array) -> None:
        """Report a missing value here, since only a file can say which row it is in."""
        columns, named = self._columns, named_labels(self._options) - {None}
        models = {model[0]: model for model in columns.models}
        for column, codes in self._tally.codes.items():
            if column in models and self._options.abstain is not None:
                continue
            if column in labels:
                used = self._cells(column, is_kept)
                if missing := [c for c in used if _is_missing(labels[column][c], named)]:
                    raise InvalidCellError(
                        column, missing, self._advise_on_missing(column, missing)
                    )
            elif column in models:
                missing_code = 2 if len(models[column]) == 1 else 0
                if (codes[is_kept] == missing_code).any():
                    raise self._missing_score(models[column])

    def _advise_on_missing(self, column: int, cells: list[Any]) -> str:
        if column not in self._label_columns:
            what = "group" if column == self._columns.by else "subject"
            return f"so a {what} is missing. Remove such rows, or fill them in."
        advice = (
            "so a label is missing. Remove such rows, such as totals and notes, or fill them in."
        )
        if column != self._columns.actual:
            advice += " To count them as wrong, pass abstain='no answer'."
        if any(map(clean_text, cells)):
            advice += f" If it is a class, {LIST_THE_CLASSES}"
        return advice

    def _missing_score(self, model: tuple[int, ...]) -> InvalidCellError:
        items = self._source.numbered_items(self._columns)
        cells = ((column, row[column]) for _, row in items for column in model)
        column, cell = next(
            (column, cell)
            for column, cell in cells
            if math.isnan(parse_score(cell)) and cell != self._columns.names[column]
        )
        message = (
            "so a score is missing. Correct or remove such rows. To count them as wrong, pass "
            "abstain='no answer'."
        )
        return InvalidCellError(column, [cell], message)

    def _drop_other_rows(self) -> None:
        """Drop repeats of the header, and raise ValueError for comments, totals and other headers.

        Such a row has an actual label that is never predicted, or that has no other item. So it is
        enough to look at one example row of each such label.
        """
        tally, columns = self._tally, self._columns
        if not tally.examples:
            return
        actual = list(map(clean_text, tally.cells[columns.actual]))
        predicted = {clean_text(c) for j in self._label_columns[1:] for c in tally.cells[j]}
        sizes = np.bincount(tally.codes[columns.actual], tally.totals)
        has_labels = columns.models[0][0] in self._label_columns  # and not scores
        n_hashes = sum(example.first.startswith("#") for example in tally.examples.values())
        actual_texts = set(actual)
        words = {text for text in actual if isinstance(parse_label(text), str)}
        unlisted = words - named_labels(self._options)
        titles, headers = (columns.names[columns.actual], columns.names[columns.models[0][0]]), []
        for code, (first, prediction) in tally.examples.items():
            label, is_unmatched = actual[code], actual[code] not in predicted
            if not is_unmatched and sizes[code] > 1:
                continue
            is_header = _are_headings((label, prediction), columns.names) and (
                (is_unmatched and prediction not in actual_texts)
                or (find_axis(label) and find_axis(prediction))
            )
            if is_header and (label, prediction) == titles:
                headers.append(code)  # files that were joined end to end
            elif self._options.classes is not None and label not in unlisted:
                continue
            elif is_header:
                raise self._not_an_item(label, "a second header, with other columns")
            elif first.startswith("#") and is_unmatched and 2 * n_hashes <= len(actual):
                raise self._not_an_item(label, "a comment")
            elif is_total(first) and label and (first != label or words == {label} != actual_texts):
                raise self._not_an_item(label, "a row of totals")
            elif has_labels and is_unmatched and sizes[code] == 1 and label in unlisted:
                is_only_word = len(words) == 1 and len(actual_texts) > 2
                is_odd = is_only_word or isinstance(parse_label(prediction), float)
                if is_odd and not MISSING_NUMBER.fullmatch(label):  # that has its own message
                    raise self._not_an_item(label, "a summary, a note or a typo")
        tally.keep(~np.isin(tally.codes[columns.actual], headers))

    def _not_an_item(self, label: str, kind: str) -> ValueError:
        where = self._source.locate(self._columns, self._columns.actual, label.__eq__)
        return ValueError(
            f"{where}, and seems to be {kind}. Remove that row; or, if it is an item, "
            + LIST_THE_CLASSES
        )

    def _check_no_count_column(self) -> None:
        """Ask about a column that could hold counts, if the file looks like a grouped table."""
        tally, subject = self._tally, self._columns.subject
        # Rows with scores, or with a subject each, are distinct even if they are items.
        has_scores = len(self._label_columns) <= len(self._columns.models)
        has_ids = subject is not None and len(tally.cells[subject]) == tally.n_rows
        if len(tally.totals) == tally.n_rows and not (has_scores or has_ids):
            check_no_count_column(*sample_unused(self._source, self._columns))

    def _check_amounts(self, column: int) -> None:
        """Raise ValueError for invalid amounts, or for doubtful counts that were found by name."""
        tally, name, is_count = self._tally, self._columns.names[column], not self._options.weight
        is_stated = bool(self._options.given("weight", "count"))
        if tally.codes[column].any():
            where = self._source.locate(self._columns, column, tally.is_invalid_amount)
            fault = f"{where}, which is not a {'whole ' * is_count}number of at least 0"
            if is_stated:
                raise ValueError(f"{fault}. Correct or remove that row.")
            raise ask_about_counts(name, fault)
        if not is_stated and len(tally.totals) < tally.n_rows:
            raise ask_about_counts(name, "Some pairs of labels have several rows")
        if not is_stated and name_key(name) in DOUBTFUL_COUNT_NAMES:
            raise ask_about_counts(name, "Other things have such a name too")

    def _check_no_margins(self, labels: dict[int, LabelMap]) -> None:
        """Raise ValueError for the totals of a melted crosstab, which hold half of all counts."""
        totals = self._tally.totals
        for column in self._label_columns if self._options.classes is None else ():
            cells = {cell for cell, label in labels[column].items() if is_total(label)}
            margin = totals[self._rows_with(column, cells)].sum()
            if margin and math.isclose(2 * margin, totals.sum()):
                raise ValueError(
                    f"{self._source.locate(self._columns, column, is_total)}, and such rows hold "
                    f"the sums of the others. Remove them; or, if it is a class, {LIST_THE_CLASSES}"
                )


def _is_missing(label: Label, named: set[Label]) -> bool:
    is_blank = isinstance(label, str) and not label.strip() and label not in named
    return is_blank or to_label(label) is None


def _are_headings(pair: tuple[str, str], names: list[str]) -> bool:
    """Return True if two different cells are both the kind of word that heads a column."""
    are_words = all(text and not is_numeral(text) for text in pair)
    are_different = fold_case(pair[0]) != fold_case(pair[1])
    return are_words and are_different and all(text in names or find_axis(text) for text in pair)
