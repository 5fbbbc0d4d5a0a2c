"""The mean and spread of each cell over folds or seeds."""

from collections.abc import Iterable, Mapping
from dataclasses import replace
from functools import partial
from typing import Any, Unpack

import numpy as np
from matplotlib.axes import Axes

from cmplot.core import digits
from cmplot.core.coerce import as_matrix
from cmplot.core.folds import fold_statistics
from cmplot.core.matrix import ConfusionMatrix
from cmplot.core.tables.rates import By
from cmplot.draw.board import Board
from cmplot.draw.cell_text import Line, Wording
from cmplot.draw.colour import Floats
from cmplot.draw.compose import compose
from cmplot.draw.field import Field
from cmplot.draw.frames import Stack
from cmplot.draw.look import Look, checked
from cmplot.draw.palette import palettes
from cmplot.draw.plot import Plot
from cmplot.draw.theme import read_theme
from cmplot.draw.tile import Matrix
from cmplot.draw.typeface import Typeface
from cmplot.draw.words import Phrases
from cmplot.draw.wrapping import isolated
from cmplot.plots._content import board_content, heading
from cmplot.plots._metrics import default_summary, known
from cmplot.plots._shown import Normalize, Shown, normalisation, quantity
from cmplot.plots._wordings import count_decimals, kind_of


def plot_folds(
    matrices: Iterable[Any],
    normalize: Normalize = "true",
    *,
    ax: Axes | None = None,
    **look: Unpack[Look],
) -> Plot:
    """Draw each cell's mean and sample standard deviation over folds or seeds.

    Each matrix is normalised first. A fold that lacks a class does not count for that row.

    Parameters
    ----------
    matrices : list of ConfusionMatrix, or of square tables
        Two or more. They are aligned by class.
    normalize : {"true", "pred", "all", False}
    ax : Axes, optional
        Draw within the room of this Axes.
    **look
        The options in `Look`.

    Examples
    --------
    >>> from cmplot import plot_folds
    >>> plot_folds([[[9, 1], [2, 8]], [[8, 2], [1, 9]], [[10, 0], [3, 7]]]).save("folds.png")
    """
    look = checked(look)
    given = matrices.values() if isinstance(matrices, Mapping) else matrices
    folds = [] if isinstance(given, ConfusionMatrix) else [as_matrix(cm) for cm in given]
    if len(folds) < 2:
        raise ValueError(
            "plot_folds needs a list of two or more matrices. Draw a single one with"
            " plot_confusion_matrix."
        )
    by = normalisation(normalize, *folds)
    folds, mean, sd, counted = fold_statistics(folds, by)
    shown = Shown(folds[0])
    theme = read_theme(look, ax, folds[0].names)

    fields = _fields(mean, sd, shown.blank)
    what = quantity(by, *folds)
    what = what._replace(label=f"Mean {what.label.lower()}", whole=False)
    cursor = _lines(fields, "percent" if by else "count", 1)
    matrix = Matrix(fields[0], _wordings(folds, fields, by, look, theme.face), cursor)
    colours = palettes(fields[:1], what, look, theme)
    content = board_content([matrix], shown.names, colours, what.label, look, theme)
    board = Board(replace(content, notes=[_fewer_folds(folds, counted, by)]))
    title = heading(
        look, "Confusion matrix", theme, Phrases(_summary(folds, look), theme, panel="summary")
    )
    return compose(Stack(title, board, gap=0.6), theme, look, ax)


def _fields(mean: Floats, sd: Floats, blank: int | None) -> tuple[Field, Field]:
    sd[mean == 0] = np.nan  # a cell that is always empty needs no "±0"
    return Field(mean, blank=blank), Field(sd, blank=blank)


def _lines(fields: tuple[Field, Field], kind: str, decimals: int, unit: str = "%") -> list[Line]:
    if kind == "count":
        mean = spread = partial(digits.number, decimals=decimals)
    else:
        whole, unit = (1, "") if kind == "fraction" else (100, unit)
        mean = partial(digits.share, decimals=decimals, unit=unit, whole=whole)
        spread = partial(digits.share, decimals=decimals, unit="", whole=whole)
    return [Line(fields[0], partial(digits.terse, mean)), Line(fields[1], partial(_spread, spread))]


def _spread(form: digits.Form, value: float) -> str:
    return "" if np.isnan(value) else "±" + digits.terse(form, round(value, 14))


def _wordings(
    folds: list[ConfusionMatrix],
    fields: tuple[Field, Field],
    by: By | None,
    look: Look,
    face: Typeface,
) -> list[Wording]:
    kind, decimals = kind_of(look, by), look.get("decimals")
    if kind is None:
        return []
    if kind == "both":
        raise ValueError('Folds print a mean and its spread. Use annot="count" or "percent".')
    printed = None if kind == "count" else by or "true"
    if printed != by:
        _, mean, sd, _ = fold_statistics(folds, printed)
        fields = _fields(mean, sd, fields[0].blank)
    of_counts = [max(places, 1) for places in count_decimals(folds, None)]  # means are not whole
    tried = {"count": of_counts, "percent": [1, 0], "fraction": [2]}[kind]
    tried = tried if decimals is None else [decimals]
    meaning = quantity(printed, *folds).label.lower()
    note = f"Numbers: {meaning}" if printed != by else ""
    levels = [(_lines(fields, kind, places), note) for places in tried]
    if kind == "percent":
        levels.append((_lines(fields, kind, tried[-1], unit=""), f"Numbers: {meaning} in %"))
    lost = "the standard deviations"
    return [Wording(tuple(lines), face, note) for lines, note in levels] + [
        Wording((lines[0],), face, f"{note or 'Numbers'}, the mean alone", lost)
        for lines, note in levels[-2:]
    ]


def _summary(folds: list[ConfusionMatrix], look: Look) -> list[str]:
    decimals = look.get("decimals", 1) or 0
    phrases = [f"Mean ± standard deviation over {len(folds)} folds"]
    names = max(map(default_summary, folds), key=len)
    for metric in known(names, *folds):
        values = np.array([cm.metric(metric.name) for cm in folds])
        if len(values := values[~np.isnan(values)]) > 1:
            spread = digits.share(round(float(values.std(ddof=1)), 14), decimals, unit="")
            phrases.append(f"{metric.label} {digits.share(values.mean(), decimals)} ± {spread}")
    return phrases


def _fewer_folds(folds: list[ConfusionMatrix], counted: Any, by: By | None) -> str:
    each = counted[0] if by == "pred" else counted[:, 0]
    short = [
        f"{isolated(folds[0].names[at])} ({each[at]})" for at in np.flatnonzero(each < len(folds))
    ]
    listed = ", ".join(short) if len(short) <= 4 else f"{len(short):,} classes"
    return f"Over only the folds that have the class: {listed}" if short else ""
