"""Several matrices side by side, on one colour scale."""

from collections.abc import Mapping
from dataclasses import replace
from numbers import Integral
from typing import Any, Unpack

from cmplot.core.coerce import align, as_matrix
from cmplot.core.matrix import ConfusionMatrix
from cmplot.draw.board import Board
from cmplot.draw.compose import compose
from cmplot.draw.frames import Stack
from cmplot.draw.look import Look, checked, text_of
from cmplot.draw.plot import Plot
from cmplot.draw.theme import read_theme
from cmplot.draw.words import Heading, Phrases
from cmplot.plots._content import counted_content
from cmplot.plots._metrics import Metrics, chosen, default_summary, phrase
from cmplot.plots._shown import Normalize, Shown, normalisation

_MOST = 400
_CROWD = 24  # more matrices than this get smaller text, to stay near one page


def plot_grid(
    matrices: Mapping[Any, Any],
    normalize: Normalize = False,
    *,
    ncols: int | None = None,
    metrics: Metrics = None,
    **look: Unpack[Look],
) -> Plot:
    """Draw named matrices on one colour scale, with their classes aligned by name.

    Parameters
    ----------
    matrices : mapping
        ``{name: matrix}``, such as the result of `multilabel_confusion_matrices`. Up to 400.
    normalize : {False, True, "true", "pred", "all"}
    ncols : int, optional
        Matrices in a row. By default, as many as suit the width.
    metrics : True or list of str, optional
        As for `plot_confusion_matrix`. True gives each matrix a summary: accuracy and macro F1,
        or precision, recall and F1 for two classes of which one is positive.
    **look
        The options in `Look`.

    Returns
    -------
    Plot
        ``matrices`` has each Axes by name, and ``ax`` is the first.

    Examples
    --------
    >>> from cmplot import plot_grid
    >>> plot = plot_grid({"old": [[40, 10], [20, 30]], "new": [[45, 5], [8, 42]]}, metrics=True)
    >>> list(plot.matrices)
    ['old', 'new']
    """
    look = checked(look)
    names = _names(matrices)
    if ncols is not None and (not isinstance(ncols, Integral) or ncols < 1):
        raise ValueError(f"ncols={ncols!r} is not a whole number from 1 up. Try ncols=2.")
    aligned = align([as_matrix(cm) for cm in matrices.values()])
    by, first = normalisation(normalize, *aligned), aligned[0]
    of_positive = metrics is True and _share_a_positive(aligned)
    defaults = max(map(default_summary, aligned), key=len)
    wanted = chosen(metrics, ["precision", "recall", "f1"] if of_positive else defaults, *aligned)
    summarised = [metric for metric in wanted if of_positive or not metric.per_class]
    at = first.positive_index() if of_positive else 0
    theme = read_theme(look, None, [*first.names, *names])
    if len(names) > _CROWD:
        theme = replace(theme, size=theme.scaled(theme.size, 0.75))

    stripped = [metric for metric in wanted if metric not in summarised]
    content = counted_content([Shown(cm) for cm in aligned], by, look, theme, stripped)
    headed = []
    for matrix, cm, name in zip(content.matrices, aligned, names, strict=True):
        phrases = [phrase(cm, metric, None, look.get("decimals"), at) for metric in summarised]
        summary = Phrases(phrases, theme, panel=f"{name}: summary")
        headed.append(replace(matrix, name=name, heading=Heading(name, theme, summary, minor=True)))
    notes = [f"Positive class: {first.names[at]}"] if of_positive and wanted else []
    board = Board(replace(content, matrices=headed, columns=ncols, notes=notes))
    title = Heading(text_of(look, "title", ""), theme, asked=True, plain=True)
    return compose(Stack(title, board, gap=0.7), theme, look)


def _names(matrices: object) -> list[str]:
    if not isinstance(matrices, Mapping):
        raise TypeError(
            f"plot_grid takes a dict of named matrices, not a {type(matrices).__name__}. Write"
            ' plot_grid({"old": cm1, "new": cm2}).'
        )
    if len(matrices) > _MOST:
        raise ValueError(f"A grid holds up to {_MOST} matrices, not {len(matrices):,}. Split them.")
    names = list(map(str, matrices))
    if len(set(names)) < len(names):
        raise ValueError(f"Two of the names {list(matrices)} print alike. Rename one of them.")
    return names


def _share_a_positive(matrices: list[ConfusionMatrix]) -> bool:
    positives = {cm.positive for cm in matrices}
    counted = all(cm.values == "counts" for cm in matrices)
    return (
        counted and len(matrices[0].classes) == 2 and len(positives) == 1 and None not in positives
    )
