"""What the cells say under each ``annot``, from the fullest wording to the leanest."""

from collections.abc import Sequence
from dataclasses import replace
from functools import partial
from typing import Literal, NamedTuple

import numpy as np

from cmplot.core import digits
from cmplot.core.digits import Form
from cmplot.core.matrix import ConfusionMatrix
from cmplot.core.tables.rates import By
from cmplot.draw.cell_text import Line, Wording
from cmplot.draw.look import Look
from cmplot.draw.typeface import Typeface
from cmplot.plots._shown import Shown, quantity

Kind = Literal["count", "fraction", "percent", "both"]


class Spelling(NamedTuple):
    form: Form
    bare: bool = False  # percentages without their sign


def kind_of(look: Look, by: By | None) -> Kind | None:
    annot = look.get("annot", "auto")
    if annot is False:
        return None
    if annot is True or annot == "auto":
        return "count" if by is None else "percent"
    return annot


def is_asked(look: Look) -> bool:
    return look.get("annot", "auto") not in ("auto", False)


def count_decimals(matrices: Sequence[ConfusionMatrix], decimals: int | None) -> list[int]:
    """The decimals to try for counts: none if they are whole, and never none if they are not."""
    fractional = [cm.counts for cm in matrices if cm.counts.dtype.kind == "f"]
    if not fractional or decimals is not None:
        return [(decimals or 0) * bool(fractional)]
    least = digits.decimals_for(max(float(counts.max()) for counts in fractional))
    corners = [counts[:200, :200] for counts in fractional]  # larger ones print no numbers
    exact = all(np.allclose(c, c.round(least), rtol=1e-9, atol=0) for c in corners)
    return [least] if exact or max(c.max() for c in corners) >= 100 else [least + 1, least]


def count_spellings(matrices: Sequence[ConfusionMatrix], decimals: int | None) -> list[Spelling]:
    tried = count_decimals(matrices, decimals)
    forms = [partial(digits.number, decimals=places) for places in tried]
    forms.append(partial(digits.number, decimals=tried[-1], grouped=False))
    return [Spelling(partial(digits.terse, form)) for form in forms]


def percent_decimals(matrices: Sequence[ConfusionMatrix], by: By, look: Look) -> list[int]:
    """A decimal only where there are enough items for it to mean something."""
    if (decimals := look.get("decimals")) is not None:
        return [decimals]
    coarse = all(cm.values == "counts" and cm.totals(by).max() <= 100 for cm in matrices)
    return [0] if coarse else [1, 0]


def share_spellings(
    kind: Kind, matrices: Sequence[ConfusionMatrix], by: By, look: Look
) -> list[Spelling]:
    decimals = look.get("decimals")
    if kind == "fraction":
        form = partial(digits.share, decimals=2 if decimals is None else decimals, unit="", whole=1)
        return [Spelling(form), Spelling(partial(_without_leading_zero, form))]
    tried = percent_decimals(matrices, by, look)
    spellings = [Spelling(partial(digits.share, decimals=places)) for places in tried]
    spellings.append(Spelling(partial(digits.share, decimals=tried[-1], unit=""), bare=True))
    if decimals is None:
        return [Spelling(partial(digits.terse, form), bare) for form, bare in spellings]
    return spellings


def _without_leading_zero(form: Form, value: float) -> str:
    return form(value).replace("0.", ".")


def cell_wordings(
    shown: Sequence[Shown], by: By | None, look: Look, face: Typeface
) -> list[list[Wording]]:
    """The wordings of each matrix, all spelled alike."""
    kind, share_by, matrices = kind_of(look, by), by or "true", [each.cm for each in shown]
    counted, shared = (quantity(each, *matrices).label.lower() for each in (None, share_by))
    counts, shares = [], []
    if kind in ("count", "both"):
        counts = count_spellings(matrices, look.get("decimals"))
    if kind is not None and kind != "count":
        shares = share_spellings(kind, matrices, share_by, look)

    def wordings(each: Shown) -> list[Wording]:
        note = f"Numbers: {counted}" if by else ""
        as_counts = [Wording((Line(each.field(None), form),), face, note) for form, _ in counts]
        as_shares = []
        for form, bare in shares:
            note = f"Numbers: {shared}{' in %' * bare}" if bare or not by else ""
            as_shares.append(Wording((Line(each.field(share_by), form),), face, note))
        if kind != "both":
            return as_counts or as_shares
        return _both(as_counts, as_shares, by, f"Numbers: {counted} and {shared}")

    return list(map(wordings, shown))


def _both(counts: list[Wording], shares: list[Wording], by: By | None, note: str) -> list[Wording]:
    """A count over its share; and, where that will not fit, what the colours show alone."""
    pairs = [(counts[0], share) for share in shares[:-1]] + [(counts[-1], shares[-2])]
    both = [Wording((*c.lines, _with_sign(*s.lines)), c.face, note) for c, s in pairs]
    lost = "the counts in the cells" if by else "the percentages in the cells"
    return both + [replace(alone, lost=lost) for alone in (shares if by else counts)]


def _with_sign(line: Line) -> Line:
    """Under a count, a bare 0 would look like a second count."""
    return line._replace(form=partial(_signed_zero, line.form))


def _signed_zero(form: Form, value: float) -> str:
    return "0%" if value == 0 else form(value)


def readout(shown: Shown, by: By | None) -> list[Line]:
    """What the cursor says of a cell: its count and its share, as far as they are known."""
    lines = [Line(shown.field(by or "true"), digits.share)]
    if shown.cm.values == "counts":
        lines.insert(0, Line(shown.field(None), count_spellings([shown.cm], None)[0].form))
    return lines
