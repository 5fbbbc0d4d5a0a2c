"""From a tree of parts to a finished figure: on a new Figure, an empty one, or a user's Axes."""

import math

import matplotlib as mpl
from matplotlib.axes import Axes
from matplotlib.figure import Figure

from cmplot.draw.fitter import Fitter
from cmplot.draw.layout import COST_BROKEN, Part, Room
from cmplot.draw.look import Look, parse_width
from cmplot.draw.page import Page, PageAxes
from cmplot.draw.plot import Plot
from cmplot.draw.theme import Theme, new_figure_colour


def compose(part: Part, theme: Theme, look: Look, ax: Axes | None = None) -> Plot:
    """Draw ``part`` where ``look`` and ``ax`` say."""
    page = _on_figure(part, theme, look) if ax is None else _in_axes(part, theme, look, ax)
    figure = page.ax.get_figure(root=True)
    assert figure is not None
    return Plot(figure, page.ax, page.panels, page.matrices)


def _in_axes(part: Part, theme: Theme, look: Look, ax: Axes) -> Page:
    if not isinstance(ax, Axes) or ax.name != "rectilinear":
        raise TypeError(
            f"ax= takes one ordinary matplotlib Axes, not {type(ax).__name__}. From"
            " plt.subplots(1, 2), pass one of them, such as axes[0]."
        )
    for name in ("width", "figsize", "figure"):
        if name in look:
            raise ValueError(
                f"{name}= cannot be honoured inside ax=, whose figure is yours. Size that figure"
                " instead, or leave out ax=."
            )
    if isinstance(before := ax.get_axes_locator(), Page):
        ax.clear()
        before.release()
    page = Page(ax, Fitter(part, theme, given_width=True), own=False)
    page.arrange()
    return page


def _on_figure(part: Part, theme: Theme, look: Look) -> Page:
    given = look.get("figure")
    if given is not None and not isinstance(given, Figure):
        raise TypeError(
            f"figure= takes a matplotlib Figure, not {type(given).__name__}. To draw in a part of"
            " a figure, pass an Axes as ax=."
        )
    if given is not None and given.axes:
        raise ValueError("figure= must be empty. Call figure.clear(), or pass one Axes as ax=.")
    figsize = look.get("figsize")
    fitter = Fitter(part, theme, given_width=figsize is not None or "width" in look)
    if figsize is not None:
        width, height = (72 * float(inches) for inches in figsize)
        fit = fitter(width, height)
    else:
        if "width" in look:
            width = 72 * parse_width(look["width"])[0]
            fit = fitter(width)
        else:
            width = _rounded_up(part.natural_width(theme.size) + 2 * fitter.margin)
            room = Room(width - 2 * fitter.margin, math.inf, theme.size)
            fit = part.fit(room)
            fit = fitter(width) if fit.lost or room.cost(fit) >= COST_BROKEN else fit
        height = max(_rounded_up(fit.height + 2 * fitter.margin), 72)
    if fit.cost >= COST_BROKEN and not theme.fixed:
        raise ValueError(fitter.complaint(fit, width, height))
    fitter.warn(fit, width, height)

    figure = given or _pyplot_figure(width, height)
    try:
        figure.set_size_inches(width / 72, height / 72)
        figure.set_layout_engine("none")
        across, down = _tight_padding() / width, _tight_padding() / height
        figure.subplots_adjust(left=across, right=1 - across, bottom=down, top=1 - down)
        page = Page(figure.add_subplot(axes_class=PageAxes), fitter, own=True)
        page.arrange(fit)
        figure.sca(page.ax)
    except BaseException:
        figure.clear()
        if given is None:
            import matplotlib.pyplot as plt

            plt.close(figure)
        raise
    return page


def _tight_padding() -> float:
    """The points that ``tight_layout`` leaves round a figure, as far as a small one can spare."""
    return float(min(1.08 * mpl.rcParams["font.size"], 24))


def _pyplot_figure(width: float, height: float) -> Figure:
    import matplotlib.pyplot as plt

    return plt.figure(figsize=(width / 72, height / 72), facecolor=new_figure_colour())


def _rounded_up(points: float) -> float:
    """To a fiftieth of an inch, which is a whole number of pixels at the usual resolutions."""
    return math.ceil(points / 1.44) * 1.44
