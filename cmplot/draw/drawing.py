"""Turn a spec into a finished figure: fit it, create its artists, and install the locator."""

import math

import matplotlib as mpl
from matplotlib.axes import Axes
from matplotlib.figure import Figure, SubFigure

from cmplot.draw.internals.axes import QuickAxes
from cmplot.draw.layout.edits import make_no_edits
from cmplot.draw.layout.figure import Layout
from cmplot.draw.layout.geometry import Space
from cmplot.draw.panels.figure import FigurePanels
from cmplot.draw.placing import surroundings
from cmplot.draw.placing.destination import Destination, FigureSize, mark_size_automatic
from cmplot.draw.placing.locator import FittingLocator, get_locator, list_titled_row
from cmplot.draw.placing.regions import FigureRegion, estimate_axes_space
from cmplot.draw.plot import Plot
from cmplot.draw.sizing import advice
from cmplot.draw.sizing.fit import fit_figure, fits_everything
from cmplot.draw.sizing.score import is_unusable
from cmplot.draw.sizing.text_sizes import PAGE_WIDTH
from cmplot.draw.spec import FigureSpec
from cmplot.draw.style import Style, get_new_figure_color

# The blank border, in points. A figure for a paper has almost none, as the page adds its own.
_PAPER_PAD, _DEFAULT_PAD = 1.5, 6.0
_SIZE_STEP = 1.44  # points; a fiftieth of an inch is a whole number of pixels at the usual dpi


def draw(
    spec: FigureSpec, style: Style, destination: Destination, default_size: FigureSize | None = None
) -> Plot:
    """Draw `spec` at `destination`. A figure that has no size yet gets `default_size`."""
    ax, figure, size = destination
    if ax is not None:
        return _draw_in_axes(spec, style, ax)
    if isinstance(figure, SubFigure):
        return _draw_on_subfigure(spec, style, figure)
    return _draw_on_figure(spec, style, size if size.width else default_size or size, figure)


def _draw_in_axes(spec: FigureSpec, style: Style, ax: Axes) -> Plot:
    _check_shared_axes(spec, ax)
    if isinstance(previous := ax.get_axes_locator(), FittingLocator):
        if not previous.panels.is_cleared:
            ax.clear()
        previous.release()
    slot = surroundings.get_slot(ax, ax.get_axes_locator())
    aligns_titles = bool(list_titled_row(ax, spec))
    space = estimate_axes_space(ax, slot, surroundings.has_engine(ax), aligns_titles)
    return _make_plot(spec, style, ax, _fit(spec, style, space), space, None)


def _draw_on_subfigure(spec: FigureSpec, style: Style, figure: SubFigure) -> Plot:
    space = _make_space(
        FigureSize(*(float(side / figure.dpi) for side in figure.bbox.size)), _DEFAULT_PAD
    )
    layout = _fit(spec, style, space)
    return _make_plot(spec, style, _add_axes(figure), layout, space, _DEFAULT_PAD)


def _draw_on_figure(
    spec: FigureSpec, style: Style, size: FigureSize, figure: Figure | None
) -> Plot:
    """Fill `figure`, or a new pyplot figure, after setting it to `size`."""
    pad = _choose_pad(spec, size)
    space = _make_space(size, pad)
    layout = _fit(spec, style, space)
    max_height = size.max_height if size.width and not size.height else math.inf
    if layout.bounds.height > 72 * max_height - 2 * pad:
        space = space._replace(height=72 * max_height - 2 * pad)
        layout = _fit(spec, style, space)
    if size.width and (layout.lost or is_unusable(space, layout)):
        is_hopeless = is_unusable(space, layout) or "names" in layout.choices.omitted
        message = _describe_lack_of_room(spec, style, size, () if is_hopeless else layout.lost)
        # As with imshow, the user's own figure and font size are obeyed however badly they fit.
        is_users_size = figure is not None and size[:2] == tuple(figure.get_size_inches())
        if is_hopeless and not (is_users_size or style.fixed_size):
            raise ValueError(message)
        advice.warn(message)
    width = size.width or _round_up_to_inches(layout.bounds.width + 2 * pad)
    height = size.height or min(
        max(_round_up_to_inches(layout.bounds.height + 2 * pad), 1), max_height
    )

    is_new = figure is None
    if figure is None:
        import matplotlib.pyplot as plt

        figure = plt.figure(figsize=(width, height), facecolor=get_new_figure_color())
    try:
        if is_new or (width, height) != tuple(figure.get_size_inches()):
            figure.set_size_inches(width, height)
            mark_size_automatic(figure)
        figure.set_layout_engine("none")
        space = _make_space(FigureSize(width, height), pad)
        return _make_plot(spec, style, _add_axes(figure), layout, space, pad, layout.lost)
    except BaseException:
        figure.clear()
        if is_new:
            plt.close(figure)
        raise


def _add_axes(figure: Figure | SubFigure) -> Axes:
    ax = figure.add_subplot(axes_class=QuickAxes)
    # QuickAxes skips the step in which matplotlib applies these rcParams.
    if mpl.rcParams["xtick.labeltop"] and not mpl.rcParams["xtick.labelbottom"]:
        ax.xaxis.tick_top()
    return ax


def _make_plot(
    spec: FigureSpec,
    style: Style,
    ax: Axes,
    layout: Layout,
    space: Space,
    pad: float | None,
    warned: tuple[str, ...] = (),
) -> Plot:
    """Create the artists. With a `pad` they fill the figure of `ax`, and otherwise only `ax`."""
    region = None if pad is None else FigureRegion(ax, pad)
    locator = FittingLocator(FigurePanels(ax, spec, style), layout, space, region, warned)
    # Apply the positions now, so that they can be read before the first draw.
    if region:
        ax.apply_aspect(locator(ax, None))
    for inset in ax.child_axes:
        inset.apply_aspect(inset.get_axes_locator()(inset, None))  # type: ignore[arg-type]
    return Plot(locator.panels)


def _fit(spec: FigureSpec, style: Style, space: Space) -> Layout:
    return fit_figure(spec, style, make_no_edits(spec, style.title_pad), space)


def _choose_pad(spec: FigureSpec, size: FigureSize) -> float:
    is_for_paper = size.width and 72 * size.width <= PAGE_WIDTH and not spec.is_report
    return _PAPER_PAD if is_for_paper else _DEFAULT_PAD


def _make_space(size: FigureSize, pad: float) -> Space:
    """Return the space inside a border of `pad` points."""
    width, height = (
        round(max(72 * inches - 2 * pad, 36 * inches), 2) if inches else math.inf
        for inches in size[:2]
    )
    return Space(width, height)


def _round_up_to_inches(points: float) -> float:
    return math.ceil(points / _SIZE_STEP) * _SIZE_STEP / 72


def _describe_lack_of_room(
    spec: FigureSpec, style: Style, size: FigureSize, lost: tuple[str, ...]
) -> str:
    """Return a message that names the `lost` parts, and a size that would hold them."""

    def fits(trial: advice.Size) -> bool:
        space = _make_space(FigureSize(*trial), _choose_pad(spec, FigureSize(*trial)))
        return fits_everything(spec, style, make_no_edits(spec, style.title_pad), space)

    assert size.width is not None
    given = size.width, size.height
    return advice.format_advice(lost, given, advice.find_sufficient_size(given, fits), True)


def _check_shared_axes(spec: FigureSpec, ax: Axes) -> None:
    """Raise ValueError if `ax` shares an axis, and so its tick labels, with other classes."""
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
