"""From a tree of parts to a finished figure: on a new Figure, an empty one, or a user's Axes."""

import math

from matplotlib.axes import Axes
from matplotlib.figure import Figure

from cmplot.draw.layout import Part, Room
from cmplot.draw.look import Look, parse_width
from cmplot.draw.page import Fitter, Page, PageAxes, tight_padding
from cmplot.draw.plot import Plot
from cmplot.draw.theme import Theme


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
    if ax.get_label() == "cmplot" and isinstance(ax.get_axes_locator(), Page):
        ax.clear()
        ax.set_axes_locator(None)  # type: ignore[arg-type]
    page = Page(ax, Fitter(part, theme, natural=False), own=False)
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
    fitter = Fitter(part, theme, natural=figsize is None and "width" not in look)
    if figsize is not None:
        width, height = (72 * float(inches) for inches in figsize)
        fit = fitter(width, height)
    else:
        if "width" in look:
            width = 72 * parse_width(look["width"])[0]
            fit = fitter(width)
        else:
            width = _rounded_up(part.natural_width(theme.size) + 2 * fitter.margin)
            fit = part.fit(Room(width - 2 * fitter.margin, math.inf, theme.size))
            fit = fitter(width) if fit.lost else fit
        height = max(_rounded_up(fit.height + 2 * fitter.margin), 72)
    fitter.warn(fit, width, height)

    figure = given or _pyplot_figure(width, height)
    try:
        figure.set_size_inches(width / 72, height / 72)
        figure.set_layout_engine("none")
        across, down = tight_padding() / width, tight_padding() / height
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


def _pyplot_figure(width: float, height: float) -> Figure:
    import matplotlib.pyplot as plt

    return plt.figure(figsize=(width / 72, height / 72))


def _rounded_up(points: float) -> float:
    """To a fiftieth of an inch, which is a whole number of pixels at the usual resolutions."""
    return math.ceil(points / 1.44) * 1.44
