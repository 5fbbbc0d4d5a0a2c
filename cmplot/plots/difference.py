"""What changed between two matrices."""

from dataclasses import replace
from functools import partial
from typing import Any, Unpack

import numpy as np
from matplotlib.axes import Axes

from cmplot.core import digits
from cmplot.core.coerce import align, as_matrix
from cmplot.core.matrix import ConfusionMatrix
from cmplot.core.tables.rates import By
from cmplot.draw.board import Board
from cmplot.draw.cell_text import Line, Wording
from cmplot.draw.compose import compose
from cmplot.draw.field import Field
from cmplot.draw.frames import Stack
from cmplot.draw.look import Look, checked
from cmplot.draw.palette import change_palette
from cmplot.draw.plot import Plot
from cmplot.draw.theme import read_theme
from cmplot.draw.tile import Matrix
from cmplot.draw.typeface import Typeface
from cmplot.draw.words import Phrases
from cmplot.plots._content import board_content, heading
from cmplot.plots._metrics import known, size_phrase
from cmplot.plots._shown import Normalize, Shown, normalisation, quantity
from cmplot.plots._wordings import count_decimals, kind_of, percent_decimals


def plot_difference(
    before: Any,
    after: Any,
    normalize: Normalize = "true",
    *,
    ax: Axes | None = None,
    **look: Unpack[Look],
) -> Plot:
    """Draw ``after`` minus ``before``, in one hue where that is better and another where worse.

    Better is more on the diagonal and fewer off it. Shares change in percentage points.

    Parameters
    ----------
    before, after : ConfusionMatrix, or square tables
        They are aligned by class.
    normalize : {"true", "pred", "all", False}
    ax : Axes, optional
        Draw within the room of this Axes.
    **look
        The options in `Look`, except ``split``. A single ``cmap`` runs from worse to better; a
        pair is (better, worse).

    Examples
    --------
    >>> from cmplot import plot_difference
    >>> plot_difference([[40, 10], [20, 30]], [[38, 12], [8, 42]]).save("change.png")
    """
    look = checked(look, {"split": "a difference has one scale"} if look.get("split") else None)
    pair = align([as_matrix(before), as_matrix(after)])
    by, shown = normalisation(normalize, *pair), [Shown(cm) for cm in pair]
    theme = read_theme(look, ax, pair[0].names)

    field, what = _change(shown, by), quantity(by, *pair)
    unit = "percentage points" if by else what.label.lower()
    palette = change_palette(field, what._replace(label=f"Worse ← {unit} → Better"), look, theme)
    cursor = Line(
        field, partial(digits.change, decimals=2 * (not what.whole), factor=100 if by else 1)
    )
    matrix = Matrix(field, _wordings(shown, field, by, look, theme.face), [cursor])
    content = board_content([matrix], shown[0].names, (palette, palette), "", look, theme)
    board = Board(
        replace(content, notes=[f"After − before: {_meaning(by, pair)}"], diagonal_outlined=True)
    )
    summary = Phrases(_summary(pair, by, look), theme, panel="summary")
    title = heading(look, "Change in confusion matrix", theme, summary)
    return compose(Stack(title, board, gap=0.6), theme, look, ax)


def _change(shown: list[Shown], by: By | None) -> Field:
    everything = range(len(shown[0].cm.classes))
    before, after = (each.field(by).window(everything, everything) for each in shown)
    after -= before
    if by:  # equal shares of different totals must come to exactly 0
        np.round(after, 14, out=after)
    return Field(after, blank=shown[0].blank)


def _meaning(
    by: By | None, pair: list[ConfusionMatrix], unit: str = ", in percentage points"
) -> str:
    return quantity(by, *pair).label.lower() + unit * bool(by)


def _wordings(
    shown: list[Shown], field: Field, by: By | None, look: Look, face: Typeface
) -> list[Wording]:
    kind, pair, decimals = kind_of(look, by), [each.cm for each in shown], look.get("decimals")
    if kind is None:
        return []
    if kind == "both":
        raise ValueError('A difference prints one number a cell. Use annot="count" or "percent".')
    printed = None if kind == "count" else by or "true"
    note = f"Numbers: {_meaning(printed, pair)}" if printed != by else ""
    if printed is None:
        factor, tried = 1, count_decimals(pair, decimals)
    elif kind == "percent":
        factor, tried = 100, percent_decimals(pair, printed, look)
    else:
        factor, tried = 1, [2 if decimals is None else decimals]
        note = f"Numbers: {_meaning(printed, pair, ', as a fraction')}"
    field = field if printed == by else _change(shown, printed)
    forms = [partial(digits.change, decimals=places, factor=factor) for places in tried]
    return [Wording((Line(field, form),), face, note) for form in forms]


def _summary(pair: list[ConfusionMatrix], by: By | None, look: Look) -> list[str]:
    decimals = look.get("decimals", 1) or 0
    phrases = []
    for metric in known(["accuracy", "macro_f1"], *pair) or known(["balanced_accuracy"], *pair):
        before, after = (float(cm.metric(metric.name)) for cm in pair)
        change = digits.change(round(after - before, 14), decimals, 100)
        values = " → ".join(digits.share(value, decimals) for value in (before, after))
        phrases.append(f"{metric.label} {values} ({change} points)")
    sizes = list(dict.fromkeys(filter(None, map(size_phrase, pair))))
    return [*phrases, " → ".join(sizes)]
