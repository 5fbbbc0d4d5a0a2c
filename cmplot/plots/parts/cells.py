"""What the cells print under each ``annot``, from the fullest format to the leanest."""

from collections.abc import Sequence
from dataclasses import replace
from functools import partial
from numbers import Integral, Real
from typing import Any, NamedTuple

import numpy as np

from cmplot.core.matrix import ConfusionMatrix
from cmplot.draw.spec import CellFormat
from cmplot.draw.text.wrapping import make_printable
from cmplot.draw.values import Values, Window
from cmplot.formatting import numerals
from cmplot.formatting.numerals import NumberFormatter
from cmplot.plots.parts.view import MatrixView, name_quantity
from cmplot.plots.request import Request
from cmplot.stats.normalization import By

_MOST_WITH_ZEROS = 10  # classes
_FEW_ITEMS = 100  # a share of no more than this needs no decimal


class Spelling(NamedTuple):
    """One way to spell shares."""

    form: NumberFormatter
    is_bare: bool = False  # percentages without their sign


def resolve_annot(request: Request, by: By | None) -> str:
    """Give what the cells print, with "auto" settled as what the colours show."""
    if request.annot != "auto":
        return request.annot
    return request.auto or ("percent" if by else "count")


def list_count_decimals(matrices: Sequence[ConfusionMatrix], decimals: int | None) -> list[int]:
    """Give the decimals to try for counts: none if they are whole, and some if they are not."""
    fractional = [cm.counts for cm in matrices if cm.counts.dtype.kind == "f"]
    if not fractional or decimals is not None:
        return [(decimals or 0) * bool(fractional)]
    least = numerals.decimals_for(max(float(counts.max()) for counts in fractional))
    corners = [counts[:200, :200] for counts in fractional]  # larger ones print no numbers
    exact = all(np.allclose(c, c.round(least), rtol=1e-9, atol=0) for c in corners)
    return [least] if exact or max(c.max() for c in corners) >= 100 else [least + 1, least]


def list_percent_decimals(
    request: Request, matrices: Sequence[ConfusionMatrix], by: By
) -> list[int]:
    """Give the decimals to try for percentages: one only where there are enough items for it."""
    if (decimals := request.look.get("decimals")) is not None:
        return [decimals]
    coarse = all(cm.values == "counts" and cm.totals(by).max() <= _FEW_ITEMS for cm in matrices)
    return [0] if coarse else [1, 0]


def list_count_formatters(request: Request, *matrices: ConfusionMatrix) -> list[NumberFormatter]:
    """Give the ways to spell the counts of `matrices`."""
    tried = list_count_decimals(matrices, request.look.get("decimals"))
    forms = [partial(numerals.number, decimals=places) for places in tried]
    forms.append(partial(numerals.number, decimals=tried[-1], grouped=False))
    return [request.words.localize_formatter(partial(numerals.terse, form)) for form in forms]


def list_share_formatters(request: Request, by: By, *matrices: ConfusionMatrix) -> list[Spelling]:
    """Give the ways to spell the shares of `matrices`."""
    decimals = request.look.get("decimals")
    spellings: list[tuple[NumberFormatter, bool]]
    if request.annot == "fraction":
        form = partial(
            numerals.share, decimals=2 if decimals is None else decimals, unit="", whole=1
        )
        spellings = [(form, False), (partial(_drop_leading_zero, form), False)]
    else:
        tried = list_percent_decimals(request, matrices, by)
        spellings = [(partial(numerals.share, decimals=places), False) for places in tried]
        spellings.append((partial(numerals.share, decimals=tried[-1], unit=""), True))
        if decimals is None:
            spellings = [(partial(numerals.terse, form), is_bare) for form, is_bare in spellings]
    return [
        Spelling(request.words.localize_formatter(form), is_bare) for form, is_bare in spellings
    ]


def _drop_leading_zero(form: NumberFormatter, value: float) -> str:
    return form(value).replace("0.", ".")


def make_formats(
    request: Request, shown: MatrixView, by: By | None, matrices: Sequence[ConfusionMatrix]
) -> list[CellFormat]:
    """Give the formats of one matrix's counts or shares, spelled like all of `matrices`."""
    kind, share_by, words = resolve_annot(request, by), by or "true", request.words
    counted, shared = (name_quantity(words, each, *matrices) for each in (None, share_by))
    counts, shares = [], []
    if kind in ("count", "both"):
        note = words("Numbers: {quantity}", quantity=counted) if by else ""
        values = shown.normalize(None)
        counts = [
            CellFormat(((values, form),), note=note)
            for form in list_count_formatters(request, *matrices)
        ]
    if kind in ("percent", "fraction", "both"):
        values = shown.normalize(share_by)
        for form, is_bare in list_share_formatters(request, share_by, *matrices):
            note = words("{quantity}, in %", quantity=shared) if is_bare else "" if by else shared
            note = note if by else words("Numbers: {quantity}", quantity=note)
            shares.append(CellFormat(((values, form),), note=note))
    if kind != "both":
        return counts or shares
    note = words("Numbers: {quantity} and {share}", quantity=counted, share=shared)
    pairs = [(counts[0], share) for share in shares[:-1]] + [(counts[-1], shares[-2])]
    both = [
        CellFormat((*count.lines, (values, partial(_sign_zero, share.lines[0][1]))), note=note)
        for count, share in pairs
    ]
    # Where both will not fit, what the colours show is printed alone.
    lost = "the counts in the cells" if by else "the percentages in the cells"
    return both + [replace(alone, lost=lost) for alone in (shares if by else counts)]


def _sign_zero(form: NumberFormatter, value: float) -> str:
    """Under a count, a bare 0 would look like a second count."""
    return "0%" if value == 0 else form(value)


def apply_cell_options(
    request: Request, shown: MatrixView, formats: Sequence[CellFormat]
) -> tuple[CellFormat, ...]:
    """Blank the cells that print nothing; or give the user's own strings, if there are any."""
    if request.annot == "strings":
        return (_format_strings(request, shown),)
    roles = shown.cm.roles
    classes = max(sum(roles[at] == "class" for at in side) for side in (shown.rows, shown.columns))
    zeros = bool(request.look.get("zeros", classes <= _MOST_WITH_ZEROS))
    return tuple(replace(each, zeros=zeros, blank=shown.blank) for each in formats)


def _format_strings(request: Request, shown: MatrixView) -> CellFormat:
    given: Any = request.look["annot"]
    rows, columns = np.sort(shown.actual), np.sort(shown.predicted)
    table, size = np.asarray(given, dtype=object), len(shown.names)
    if table.shape == (size, size):
        rows = columns = np.arange(size)
    elif table.shape != (len(rows), len(columns)):
        raise ValueError(
            f"annot= is a table of shape {table.shape}, but the matrix has {len(rows)} actual and"
            f" {len(columns)} predicted classes. Give a row of strings for each actual class."
        )
    # A data frame that names the classes is matched by name, as the matrix itself would be.
    named = (
        [
            [shown.cm.find(label) for label in getattr(given, side, ())]
            for side in ("index", "columns")
        ]
        if hasattr(given, "columns")
        else [[], []]
    )
    if (
        type(getattr(given, "columns", None)).__name__ != "RangeIndex"
        and set(named[0]) == set(rows)
        and set(named[1]) == set(columns)
    ):
        rows, columns = map(np.array, named)
    places = np.zeros((size, size), np.intp)
    places[np.ix_(rows, columns)] = np.arange(table.size).reshape(table.shape)
    strings = [_spell_given(request, each) for each in table.ravel().tolist()]
    if request.look.get("zeros") is False:
        places[shown.cm.counts == 0] = len(strings)
    return CellFormat(((shown.arrange(places), partial(_pick_string, [*strings, ""])),))


def _spell_given(request: Request, value: object) -> str:
    if isinstance(value, Real) and not isinstance(value, bool):
        decimals = 0 if isinstance(value, Integral) else request.look.get("decimals", 2) or 0
        return (
            ""
            if np.isnan(float(value))
            else request.words.localize(numerals.number(float(value), decimals))
        )
    return "" if value is None else "\n".join(map(make_printable, str(value).splitlines()))


def _pick_string(strings: list[str], place: float) -> str:
    return strings[int(place)]


def describe_cell(
    shown: MatrixView, lines: Sequence[tuple[Values, NumberFormatter]], row: int, column: int
) -> str:
    """Say what the cursor is on: the cell's classes, and the value of each of `lines`."""
    names = shown.names[shown.rows[row]], shown.names[shown.columns[column]]
    actual, predicted = names[::-1] if shown.is_transposed else names
    cell = Window(range(row, row + 1), range(column, column + 1))
    amounts = ", ".join(filter(None, (form(values.read(cell).item()) for values, form in lines)))
    return f"actual {actual}, predicted {predicted}: {amounts}"
