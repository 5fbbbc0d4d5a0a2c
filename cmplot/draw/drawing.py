"""From a spec to a finished figure: on a new Figure, on an empty one, or in a user's Axes."""

import math

import matplotlib as mpl
from matplotlib.axes import Axes
from matplotlib.figure import Figure, SubFigure

from cmplot.draw.artists.axes import QuickAxes
from cmplot.draw.layout.edits import make_no_edits
from cmplot.draw.layout.figure import Layout
from cmplot.draw.layout.geometry import Space
from cmplot.draw.panels.figure import FigurePanels
from cmplot.draw.placing import surroundings
from cmplot.draw.placing.destination import Destination, FigureSize
from cmplot.draw.placing.locator import FittingLocator, get_locator
from cmplot.draw.placing.targets import OwnFigure
from cmplot.draw.plot import Plot
from cmplot.draw.sizing import advice
from cmplot.draw.sizing.fit import fit_figure, holds_all
from cmplot.draw.sizing.solve import is_broken
from cmplot.draw.spec import FigureSpec
from cmplot.draw.style import Style, get_new_figure_color

__all__ = ["FigureSize", "draw"]

# Points round a figure. One for a paper has next to none, since the paper has its own.
_PAD, _NATURAL_PAD = 1.5, 6.0
_STEP = 1.44  # a fiftieth of an inch, which is a whole number of pixels at the usual resolutions


def draw(
    spec: FigureSpec, style: Style, destination: Destination, default_size: FigureSize | None = None
) -> Plot:
    """Draw `spec` at `destination`. A figure that has no size yet gets `default_size`."""
    ax, figure, size = destination
    if isinstance(figure, SubFigure):
        ax = ax or figure.add_subplot()
    if ax is not None:
        return draw_in_axes(spec, style, ax)
    return draw_on_figure(spec, style, size if size.width else default_size or size, figure)  # type: ignore[arg-type]


def draw_in_axes(spec: FigureSpec, style: Style, ax: Axes) -> Plot:
    """Draw `spec` with `ax` as its main Axes."""
    _check_shared_axes(spec, ax)
    if isinstance(before := ax.get_axes_locator(), FittingLocator):
        if not before.panels.is_cleared:
            ax.clear()
        before.release()
    space = surroundings.estimate_space(ax)
    layout = fit_figure(spec, style, make_no_edits(spec, style.title_pad), space)
    return _make_plot(spec, style, ax, layout, space, None)


def draw_on_figure(spec: FigureSpec, style: Style, size: FigureSize, figure: Figure | None) -> Plot:
    """Draw `spec` on all of `figure`, which is resized, or of a new pyplot figure."""
    pad = _PAD if size.width and not spec.is_report else _NATURAL_PAD
    space, layout = _fit_to_size(spec, style, size, pad)
    if size.width and (layout.lost or is_broken(space, layout)):
        _complain(
            spec,
            style,
            size,
            pad,
            layout,
            is_broken(space, layout) or "names" in layout.choices.omitted,
        )
    width = size.width or _round_up(layout.bounds.width + 2 * pad) / 72
    height = size.height or min(
        max(_round_up(layout.bounds.height + 2 * pad) / 72, 1),
        math.inf if not size.width else size.max_height,
    )

    is_new = figure is None
    if figure is None:
        import matplotlib.pyplot as plt

        figure = plt.figure(figsize=(width, height), facecolor=get_new_figure_color())
    try:
        figure.set_size_inches(width, height)
        figure.set_layout_engine("none")
        ax = figure.add_subplot(axes_class=QuickAxes)
        space = _make_space(FigureSize(width, height), pad)
        if mpl.rcParams["xtick.labeltop"] and not mpl.rcParams["xtick.labelbottom"]:
            ax.xaxis.tick_top()
        return _make_plot(spec, style, ax, layout, space, OwnFigure(ax, pad))
    except BaseException:
        figure.clear()
        if is_new:
            plt.close(figure)
        raise


def _make_plot(
    spec: FigureSpec,
    style: Style,
    ax: Axes,
    layout: Layout,
    space: Space,
    own_figure: OwnFigure | None,
) -> Plot:
    locator = FittingLocator(FigurePanels(ax, spec, style), layout, space, own_figure)
    if own_figure:
        ax.apply_aspect(locator(ax, None))
    for inset in ax.child_axes:
        inset.apply_aspect(inset.get_axes_locator()(inset, None))  # type: ignore[arg-type]
    return Plot(locator.panels)


def _make_space(size: FigureSize, pad: float) -> Space:
    width, height = (round(72 * inches - 2 * pad, 2) if inches else math.inf for inches in size[:2])
    return Space(width, height)


def _fit_to_size(
    spec: FigureSpec, style: Style, size: FigureSize, pad: float
) -> tuple[Space, Layout]:
    edits = make_no_edits(spec, style.title_pad)
    space = _make_space(size, pad)
    layout = fit_figure(spec, style, edits, space)
    if (
        size.width
        and not size.height
        and layout.bounds.height > (most := 72 * size.max_height - 2 * pad)
    ):
        space = space._replace(height=most)
        layout = fit_figure(spec, style, edits, space)
    return space, layout


def _complain(
    spec: FigureSpec, style: Style, size: FigureSize, pad: float, layout: Layout, is_hopeless: bool
) -> None:
    """Warn of what has no room, or refuse a size that holds nothing."""

    def holds(width: float, height: float | None) -> bool:
        space = _make_space(FigureSize(width, height), pad)
        return holds_all(spec, style, make_no_edits(spec, style.title_pad), space)

    assert size.width is not None
    enough = advice.advise_size(size.width, size.height, holds)
    lost = () if is_hopeless else layout.lost
    message = advice.describe_lack(lost, (size.width, size.height), enough, True)
    if is_hopeless and not style.fixed_size:
        raise ValueError(message)
    advice.warn(message)


def _check_shared_axes(spec: FigureSpec, ax: Axes) -> None:
    """Refuse to share an axis, and so its names, with a matrix that has other classes on it."""
    shared = (
        ("sharex", "columns", ax.get_shared_x_axes()),
        ("sharey", "rows", ax.get_shared_y_axes()),
    )
    for option, name, group in shared:
        for other in group.get_siblings(ax):
            locator = None if other is ax else get_locator(other)
            if locator and getattr(locator.panels.spec, name).names != getattr(spec, name).names:
                raise ValueError(
                    f"This Axes shares its {name} with a matrix of other classes, or of another"
                    f" order, so one would get the other's names. Leave out {option}=, or use"
                    " plot_grid, which aligns them."
                )


def _round_up(points: float) -> float:
    return math.ceil(points / _STEP) * _STEP
