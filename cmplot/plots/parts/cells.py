"""The text in the cells for each value of ``annot``, from the fullest format to the shortest."""

import re
from collections.abc import Sequence
from dataclasses import replace
from functools import partial
from numbers import Integral, Real
from typing import Any, NamedTuple

import numpy as np

from cmplot.core.matrix import ConfusionMatrix
from cmplot.draw.spec import CellFormat
from cmplot.draw.text.wrapping import make_printable
from cmplot.draw.values import Indices, Values, Window
from cmplot.formatting import numerals
from cmplot.formatting.numerals import NumberFormatter
from cmplot.plots.parts.view import MatrixView, name_quantity
from cmplot.plots.request import Request
from cmplot.stats.normalization import By

_MAX_CLASSES_WITH_ZEROS = 10
_ROOM_FOR_SIGN = 1.15  # a % sign that would crowd the cells is better left to a note
_FEW_ITEMS = 100  # a percentage of no more items than this needs no decimal
_MAX_CLASSES_WITH_NUMBERS = 200  # more than any figure has room to print


class ShareFormatter(NamedTuple):
    """One way to write the shares in the cells."""

    formatter: NumberFormatter
    omits_sign: bool = False  # percentages without their % sign, which a note must then give


def resolve_annot(request: Request, by: By | None) -> str:
    """Return ``request.annot``, with "auto" replaced by what it prints when normalised `by`."""
    if request.annot != "auto":
        return request.annot
    return request.auto or ("percent" if by else "count")


def find_printed_normalization(request: Request, by: By | None) -> By | None:
    """Return what the printed numbers are a share of, or None if they include no share."""
    return by or "true" if resolve_annot(request, by) in ("percent", "fraction", "both") else None


def list_count_decimals(matrices: Sequence[ConfusionMatrix], decimals: int | None) -> list[int]:
    """Return the decimals to try for counts, most first. Only weighted counts have any."""
    weighted = [cm.counts for cm in matrices if cm.counts.dtype.kind == "f"]
    if not weighted:
        return [0]
    if decimals is not None:
        return [decimals]
    fewest = numerals.decimals_for(max(float(counts.max()) for counts in weighted))
    samples = [each[:_MAX_CLASSES_WITH_NUMBERS, :_MAX_CLASSES_WITH_NUMBERS] for each in weighted]
    is_exact = all(np.allclose(each, each.round(fewest), rtol=1e-9, atol=0) for each in samples)
    is_large = max(each.max() for each in samples) >= 100
    return [fewest] if is_exact or is_large else [fewest + 1, fewest]


def list_percent_decimals(
    request: Request, matrices: Sequence[ConfusionMatrix], by: By
) -> list[int]:
    """Return the decimals to try for percentages: one only if there are enough items for it."""
    if request.numbers.decimals is not None:
        return [request.numbers.decimals]
    is_coarse = all(cm.values == "counts" and cm.totals(by).max() <= _FEW_ITEMS for cm in matrices)
    return [0] if is_coarse else [1, 0]


def list_count_formatters(request: Request, *matrices: ConfusionMatrix) -> list[NumberFormatter]:
    """Return the formatters for the counts of `matrices`, from the fullest to the shortest."""
    numbers = request.numbers
    decimals = list_count_decimals(matrices, numbers.decimals)
    formatters = [*map(numbers.number, decimals), numbers.number(decimals[-1], grouped=False)]
    return [partial(numerals.terse, formatter) for formatter in formatters]


def list_share_formatters(
    request: Request, by: By, *matrices: ConfusionMatrix
) -> list[ShareFormatter]:
    """Return the formatters for the shares of `matrices`, from the fullest to the shortest."""
    numbers = request.numbers
    if not numbers.percent:
        return [ShareFormatter(numbers.share(extra=-1))]
    formatters = []
    # The sign goes before the decimal does: "0.1" says more than "<1%", and is no wider.
    for decimals in list_percent_decimals(request, matrices, by):
        for has_sign in (True, False):
            formatter = numbers.share(extra=decimals - 1, unit=has_sign)
            if numbers.decimals is None:
                formatter = partial(numerals.terse, formatter)
            formatters.append(ShareFormatter(formatter, not has_sign))
    return formatters


def make_formats(
    request: Request,
    view: MatrixView,
    by: By | None,
    color_by: By | None,
    matrices: Sequence[ConfusionMatrix],
) -> list[CellFormat]:
    """Return the formats for the cells of `view`, which match those of all of `matrices`.

    `by` is the normalisation that the user asked for, and `color_by` is that of the colours.
    """
    annot, share_by = resolve_annot(request, by), find_printed_normalization(request, by)
    counts: list[CellFormat] = []
    shares: list[CellFormat] = []
    if annot in ("count", "both"):
        counts = _make_count_formats(request, view, color_by, matrices)
    if share_by:
        shares = _make_share_formats(request, view, share_by, color_by, matrices)
    if annot != "both":
        return counts or shares

    # What the figure would print by itself leads, and stays if there is no room for both.
    names = [name_quantity(request.words, each, *matrices) for each in (None, share_by)]
    first, second = names[::-1] if by else names
    note = request.words("Numbers: {quantity} and {share}", quantity=first, share=second)
    signed = shares[::2]  # every other one lacks the % sign, and so would pass for a count
    both = []
    for count, share in [*((counts[0], each) for each in signed), (counts[-1], signed[-1])]:
        ((values, formatter),) = share.lines
        signed_zero: NumberFormatter = partial(_format_beside_count, formatter)
        lines = (*count.lines, (values, signed_zero))
        lines = lines[::-1] if by else lines
        both.append(CellFormat(lines, note=note, samples=count.samples + share.samples))
    lost = "the counts in the cells" if by else "the percentages in the cells"
    return both + [replace(alone, lost=lost) for alone in (shares if by else counts)]


def _make_count_formats(
    request: Request, view: MatrixView, color_by: By | None, matrices: Sequence[ConfusionMatrix]
) -> list[CellFormat]:
    values = view.normalize(None)
    largest = max(float(cm.actual_totals.max()) for cm in matrices)
    # Plain counts are what a reader expects, so only sums of weights need a note.
    is_obvious = color_by is None or not any(cm.weighted for cm in matrices)
    note = "" if is_obvious else request.words("Weighted counts")
    return [
        CellFormat(((values, formatter),), note=note, samples=(formatter(largest),))
        for formatter in list_count_formatters(request, *matrices)
    ]


def _make_share_formats(
    request: Request,
    view: MatrixView,
    by: By,
    color_by: By | None,
    matrices: Sequence[ConfusionMatrix],
) -> list[CellFormat]:
    values, words = view.normalize(by), request.words
    name, largest = name_quantity(words, by, *matrices), 1.0
    if by == "all":
        largest = max(float(cm.actual_totals.max() / (cm.total or 1)) for cm in matrices)
    formats = []
    for formatter, omits_sign in list_share_formatters(request, by, *matrices):
        note = words("{quantity}, in %", quantity=name) if omits_sign else ""
        if by != color_by and (note or color_by is None):  # two kinds of share go in the summary
            note = words("Numbers: {quantity}", quantity=note or name)
        samples = formatter(largest), formatter(0.888 * largest)  # "100%" has no decimal
        scale = _ROOM_FOR_SIGN if request.numbers.percent and not omits_sign else 1.0
        formats.append(
            CellFormat(((values, formatter),), note=note, samples=samples, min_scale=scale)
        )
    return formats


def drop_leading_zeros(cell_format: CellFormat) -> CellFormat:
    """Return a format of fractions that prints ".94" for "0.94", to fit narrower cells."""
    lines = tuple((values, partial(_drop_zero, each)) for values, each in cell_format.lines)
    return replace(cell_format, lines=lines, samples=())


def _drop_zero(formatter: NumberFormatter, value: float) -> str:
    return re.sub(r"\b0(?=[.,])", "", formatter(value))


def _format_beside_count(formatter: NumberFormatter, value: float) -> str:
    """Format a percentage, with a sign even on 0, which would otherwise look like a count."""
    text = formatter(value)
    return "0%" if text == "0" else text


def apply_cell_options(
    request: Request, view: MatrixView, formats: Sequence[CellFormat]
) -> tuple[CellFormat, ...]:
    """Return `formats` with the ``zeros`` option applied, or the user's own strings instead."""
    if request.annot == "strings":
        return (_make_strings_format(request, view),)
    roles = view.cm.roles
    classes = max(sum(roles[at] == "class" for at in side) for side in (view.rows, view.columns))
    zeros = bool(request.look.get("zeros", classes <= _MAX_CLASSES_WITH_ZEROS))
    return tuple(replace(each, zeros=zeros, blank=view.blank) for each in formats)


def _make_strings_format(request: Request, view: MatrixView) -> CellFormat:
    """Return a format that prints the table in ``annot``. Its values index a list of strings."""
    table = np.asarray(request.look["annot"], dtype=object)
    strings = [_format_annotation(request, each) for each in table.ravel().tolist()]
    indices = np.zeros((len(view.names),) * 2, np.intp)
    rows, columns = _match_annotations(request.look["annot"], table.shape, view)
    indices[np.ix_(rows, columns)] = np.arange(table.size).reshape(table.shape)
    if request.look.get("zeros") is False:
        indices[view.cm.counts == 0] = len(strings)
    return CellFormat(((view.arrange(indices), partial(_get_string, [*strings, ""])),))


def _match_annotations(
    table: Any, shape: tuple[int, ...], view: MatrixView
) -> tuple[Indices, Indices]:
    """Return the position in the matrix of each row and each column of the user's `table`."""
    rows, columns, size = np.sort(view.actual), np.sort(view.predicted), len(view.names)
    if shape == (size, size):
        rows = columns = np.arange(size)
    elif shape != (len(rows), len(columns)):
        raise ValueError(
            f"annot= is a table of shape {shape}, but the matrix has {len(rows)} actual and"
            f" {len(columns)} predicted classes. Pass a row of strings for each actual class."
        )
    # A data frame that names the classes is matched by name, as the matrix itself would be.
    if hasattr(table, "columns") and type(table.columns).__name__ != "RangeIndex":
        named_rows = [view.cm.find(label) for label in getattr(table, "index", ())]
        named_columns = [view.cm.find(label) for label in table.columns]
        if set(named_rows) == set(rows) and set(named_columns) == set(columns):
            return np.array(named_rows), np.array(named_columns)
    return rows, columns


def _format_annotation(request: Request, value: object) -> str:
    if isinstance(value, Real) and not isinstance(value, bool):
        decimals = 0 if isinstance(value, Integral) else request.look.get("decimals", 2) or 0
        return "" if np.isnan(float(value)) else request.numbers.number(decimals)(float(value))
    return "" if value is None else "\n".join(map(make_printable, str(value).splitlines()))


def _get_string(strings: list[str], index: float) -> str:
    return strings[int(index)]


def describe_cell(
    view: MatrixView, lines: Sequence[tuple[Values, NumberFormatter]], row: int, column: int
) -> str:
    """Return the cursor readout for a cell: its classes, and its value in each of `lines`."""
    names = view.names[view.rows[row]], view.names[view.columns[column]]
    actual, predicted = names[::-1] if view.is_transposed else names
    cell = Window(range(row, row + 1), range(column, column + 1))
    amounts = (formatter(values.read(cell).item()) for values, formatter in lines)
    return f"actual {actual}, predicted {predicted}: {', '.join(filter(None, amounts))}"
