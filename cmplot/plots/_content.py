"""The board that most figures are built round: matrices on one colour scale."""

from collections.abc import Sequence
from dataclasses import replace

from cmplot.core.metrics.catalog import Metric
from cmplot.core.tables.rates import By
from cmplot.draw.content import Content
from cmplot.draw.look import Look, text_of
from cmplot.draw.marks import Mark
from cmplot.draw.names import Names
from cmplot.draw.palette import Palette, hues, palettes, shade
from cmplot.draw.theme import Theme
from cmplot.draw.tile import Matrix
from cmplot.draw.words import Heading, Phrases
from cmplot.plots._metrics import strips
from cmplot.plots._shown import Shown, quantity
from cmplot.plots._tables import amounts
from cmplot.plots._wordings import cell_wordings, is_asked, readout

_MARKS = 5


def board_content(
    matrices: Sequence[Matrix],
    names: Names,
    colours: tuple[Palette, Palette],
    colour_note: str,
    look: Look,
    theme: Theme,
) -> Content:
    """``matrices`` under the look options that every board honours alike."""
    return Content(
        theme,
        matrices,
        names,
        colours,
        hue=shade(hues(look, theme)[0], 0.7),
        xlabel=text_of(look, "xlabel", "Predicted"),
        ylabel=text_of(look, "ylabel", "Actual"),
        numbers_asked=is_asked(look),
        colorbar=look.get("colorbar"),
        threshold=look.get("text_threshold"),
        colour_note=colour_note,
    )


def counted_content(
    shown: Sequence[Shown],
    by: By | None,
    look: Look,
    theme: Theme,
    metrics: Sequence[Metric] = (),
    level: float | None = None,
) -> Content:
    """The counts or shares of each matrix, with a strip for each per-class one of ``metrics``."""
    made = [
        strips(shown, m, level, look.get("decimals"), theme.face) for m in metrics if m.per_class
    ]
    wordings = cell_wordings(shown, by, look, theme.face)
    matrices = [
        Matrix(
            each.field(by),
            wordings[index],
            readout(each, by),
            [same[index] for same in made],
        )
        for index, each in enumerate(shown)
    ]
    what = quantity(by, *(each.cm for each in shown))
    colours = palettes([matrix.field for matrix in matrices], what, look, theme)
    return board_content(matrices, shown[0].names, colours, what.label, look, theme)


def with_marks(content: Content, shown: Shown, look: Look, listed: bool = True) -> Content:
    """``content`` with its worst confusions marked, for when the cells carry no numbers."""
    cm = shown.cm
    if look.get("annot") is False and len(cm.classes) <= 30:
        return content  # bare cells were asked for, and each can be seen
    worst = cm.top_confusions(_MARKS + 1)
    if len(worst) > _MARKS and worst[-1].count == 1:  # among many lone errors, none is worse
        worst = [confusion for confusion in worst if confusion.count > 1]
    worst = worst[:_MARKS]
    marks = [
        Mark(shown.position(cm.index(each.actual)), shown.position(cm.index(each.predicted)), text)
        for each, text in zip(worst, amounts(cm, worst, look).cells, strict=True)
    ]
    return replace(content, marks=marks, marks_listed=listed)


def heading(look: Look, default: str, theme: Theme, summary: Phrases | None = None) -> Heading:
    return Heading(text_of(look, "title", default), theme, summary, asked="title" in look)
