"""Random zooms, pans, resizes, edits and pickles, on every kind of figure.

Set INTERACTION_SEEDS to run more sequences than the default.
"""

import io
import os
import pickle

import matplotlib.pyplot as plt
import numpy as np
import pytest
from matplotlib.backend_bases import MouseEvent
from matplotlib.colors import LogNorm, Normalize
from matplotlib.text import Text

import cmplot
from tests.plots.samples import CANCER, GRADES, THINGS, simulated

pytestmark = pytest.mark.filterwarnings("ignore::cmplot.FitWarning")

TEN, OTHER = simulated(10, THINGS), simulated(10, THINGS, seed=1)
PAIRED = cmplot.compare(*np.random.default_rng(0).integers(0, 3, (3, 200)))
IN_ONE_AXES = {
    "two classes": lambda **o: cmplot.plot_confusion_matrix(CANCER, annot="both", **o),
    "metrics": lambda **o: cmplot.plot_confusion_matrix(TEN, metrics=True, ci=True, **o),
    "many classes": lambda **o: cmplot.plot_confusion_matrix(simulated(120), metrics=True, **o),
    "outcomes": lambda **o: cmplot.plot_outcomes(GRADES, "B", **o),
    "top confusions": lambda **o: cmplot.plot_top_confusions(TEN, 5, **o),
    "difference": lambda **o: cmplot.plot_difference(TEN, OTHER, **o),
    "paired": lambda **o: cmplot.plot_difference(PAIRED, metrics=["recall", "accuracy"], **o),
    "folds": lambda **o: cmplot.plot_folds([GRADES, GRADES + GRADES], **o),
    "forest": lambda **o: cmplot.plot_metrics({"a": TEN, "b": OTHER}, ["accuracy", "kappa"], **o),
}
FIGURES = {
    **IN_ONE_AXES,
    "grid": lambda: cmplot.plot_grid({"a": GRADES, "b": GRADES, "c": GRADES}, metrics=True),
    "report": lambda: cmplot.plot_report(GRADES),
}


def pick(rng, options):
    return options[rng.integers(len(options))]


def any_matrix(plot, rng):
    return pick(rng, [plot.ax, *(ax for ax in plot.matrices.values() if ax in plot.ax.child_axes)])


def zoom(plot, rng):
    ax = any_matrix(plot, rng)
    for get, set_ in [(ax.get_xlim, ax.set_xlim), (ax.get_ylim, ax.set_ylim)][
        : 1 + bool(ax.images)
    ]:
        low, high = get()
        start = low + (high - low) * rng.random()
        set_(start, start + (high - low) * pick(rng, [0.001, 0.1, 0.5, 0.5, 1, 3, 50, -0.5]))


def pan(plot, rng):
    """Drag with the left or right button, as the toolbar does."""
    ax, button = any_matrix(plot, rng), pick(rng, [1, 1, 3])
    if ax.can_pan() and ax.get_navigate():
        x, y = ax.bbox.min + ax.bbox.size * rng.random(2)
        ax.start_pan(x, y, button)
        ax.drag_pan(button, None, *((x, y) + ax.bbox.size * rng.uniform(-1.3, 1.3, 2)))
        ax.end_pan()


def resize(plot, rng):
    plot.figure.set_size_inches(pick(rng, [(1.2, 1), (3, 3), (3, 7), (9, 2.5), (6, 5), (12, 9)]))


def hover_and_click(plot, rng):
    canvas = plot.figure.canvas
    x, y = plot.figure.bbox.size * rng.random(2)
    event = MouseEvent("button_press_event", canvas, x, y, 1)
    for text in plot.figure.findobj(Text):
        text.set_picker(True)
    plot.figure.pick(event)
    if event.inaxes:
        event.inaxes.format_coord(event.xdata, event.ydata)


def edit_a_text(plot, rng):
    properties = [{"color": "red"}, {"size": 14}, {"text": "$x^2$"}, {"visible": False}]
    properties += [{"family": "monospace"}, {"rotation": 20}, {"bbox": {"facecolor": "w"}}]
    pick(rng, plot.figure.findobj(Text)).set(**pick(rng, properties))


def edit_the_axes(plot, rng):
    ax = any_matrix(plot, rng)
    edits = [
        lambda: ax.tick_params(labelsize=rng.uniform(4, 14), pad=3, length=4),
        lambda: ax.tick_params(axis="x", rotation=pick(rng, [0, 30, 90, -45])),
        lambda: ax.tick_params(reset=True),
        lambda: ax.set_xticks([0, 0.5, 1], ["a", "b", "$c$"]),
        lambda: ax.set_xticks([]),
        lambda: ax.set_xlabel("across", loc=pick(rng, ["left", "center", "right"])),
        lambda: ax.set_ylabel("down", loc="top", labelpad=9),
        lambda: ax.set_title("a", loc=pick(rng, ["left", "center", "right"]), pad=12),
        lambda: ax.set_aspect(pick(rng, ["equal", "auto", 0.3])),
        lambda: ax.set_box_aspect(0.6),
        lambda: ax.axis("off"),
        lambda: ax.legend([plt.Line2D([], [])], ["line"]),
        lambda: ax.minorticks_on(),
        lambda: ax.grid(True),
        lambda: ax.invert_xaxis(),
        lambda: ax.xaxis.tick_top(),
        lambda: ax.yaxis.set_label_position("right"),
        lambda: ax.twiny(),
        lambda: plot.figure.suptitle("Over all"),
        lambda: plot.figure.set_dpi(pick(rng, [40, 72])),
    ]
    pick(rng, edits)()


def edit_the_colors(plot, rng):
    if plot.image is None or plot.image.axes is None:
        return
    edits = [
        lambda: plot.image.set_cmap("magma"),
        lambda: plot.image.set_clim(0.01, rng.uniform(0.1, 2)),
        lambda: plot.image.set_norm(pick(rng, [Normalize(), LogNorm(0.01, 1)])),
        lambda: plot.figure.colorbar(plot.image, ax=plot.ax),
    ]
    if plot.colorbar:
        edits += [plot.colorbar.remove, lambda: plot.colorbar.set_label("Share")]
    pick(rng, edits)()


def clear_a_part(plot, rng):
    parts = [*plot.matrices.values(), *plot.panels.values()]
    parts += [plot.colorbar.ax] if plot.colorbar else []
    ax = pick(rng, [plot.ax, *(ax for ax in parts if ax in plot.ax.child_axes)])
    if ax is plot.ax or rng.random() < 0.6:
        ax.clear()
    else:
        ax.remove()


ACTIONS = [zoom, zoom, pan, resize, resize, hover_and_click, edit_a_text, edit_the_colors]
ACTIONS += [edit_the_axes] * 3


def pixels(figure):
    figure.savefig(data := io.BytesIO(), format="raw", dpi=40)
    return data.getvalue()


@pytest.mark.parametrize("seed", range(int(os.environ.get("INTERACTION_SEEDS", 2))))
@pytest.mark.parametrize("name", FIGURES)
@pytest.mark.filterwarnings("ignore:.*(constrained_layout|[Tt]ight.layout):UserWarning")
def test_no_sequence_of_interactions_fails(name, seed):
    rng = np.random.default_rng([seed, *name.encode()])
    options = {}
    if name in IN_ONE_AXES and seed % 2:
        layout = pick(rng, [None, "tight", "constrained"])
        options["ax"] = plt.subplots(1, 2, figsize=(10, 5), layout=layout)[1][0]
    plot = FIGURES[name](**options)
    for step in range(8):
        action = clear_a_part if step == 6 else pick(rng, ACTIONS)
        print(step, action.__name__)  # shown if the test fails
        action(plot, rng)
        if step == 4:
            plot = pickle.loads(pickle.dumps(plot))
        plot.figure.savefig(io.BytesIO(), format=pick(rng, ["raw", "raw", "svg"]), dpi=40)
    assert len(set(pixels(plot.figure))) > 1


@pytest.mark.parametrize("name", FIGURES)
def test_a_pickled_figure_draws_the_same_also_after_a_resize(name):
    figure = FIGURES[name]().figure
    copy = pickle.loads(pickle.dumps(figure))
    assert pixels(copy) == pixels(figure)
    for each in (figure, copy):
        each.set_size_inches(4.2, 5.5)
    assert pixels(copy) == pixels(figure)


@pytest.mark.parametrize("name", FIGURES)
def test_returning_to_the_first_view_and_size_restores_the_figure(name):
    plot = FIGURES[name]()
    before, size, limits = pixels(plot.figure), plot.figure.get_size_inches(), plot.ax.get_xlim()
    plot.ax.set_xlim(0.2, 0.9)
    plot.figure.set_size_inches(3, 2.5)
    assert pixels(plot.figure) != before
    plot.ax.set_xlim(limits)
    plot.figure.set_size_inches(size)
    assert pixels(plot.figure) == before
