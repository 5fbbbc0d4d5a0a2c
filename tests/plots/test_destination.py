"""Where a figure is drawn when pyplot already has figures, and what ``figure=`` accepts."""

import matplotlib.pyplot as plt
import pytest
from matplotlib.figure import Figure

from cmplot import FitWarning, plot_confusion_matrix, plot_grid, plot_outcomes, plot_report
from tests.plots.samples import CANCER, GRADES, THINGS, simulated
from tests.probe import Reading

FIGURES = [
    lambda **look: plot_confusion_matrix(GRADES, metrics=True, **look),
    lambda **look: plot_outcomes(CANCER, "Cancer", **look),
    lambda **look: plot_grid({"old": GRADES, "new": GRADES}, **look),
    lambda **look: plot_report(GRADES, **look),
]


def size_of(plot):
    return tuple(plot.figure.get_size_inches())


@pytest.mark.parametrize("draw", FIGURES)
def test_the_current_empty_figure_is_used_at_its_size(draw):
    figure = plt.figure(figsize=(10, 8))
    figure.suptitle("Mine")
    plot = draw()
    assert (plot.figure, size_of(plot), plt.get_fignums()) == (figure, (10, 8), [figure.number])
    assert Reading(plot).faults() == []


@pytest.mark.parametrize("draw", FIGURES)
def test_the_current_empty_axes_is_used(draw):
    figure = plt.figure(figsize=(13, 7))
    other = plt.subplot(1, 2, 1)
    other.plot([0, 1])
    ax = plt.subplot(1, 2, 2)
    plot = draw()
    assert (plot.ax, figure.axes, size_of(plot)) == (ax, [other, ax], (13, 7))
    assert Reading(plot).faults() == []


@pytest.mark.parametrize(
    "prepare",
    [
        lambda: plt.plot([0, 1]),
        lambda: plt.text(0.5, 0.5, "note"),
        lambda: plt.figtext(0.5, 0.5, "note"),
        lambda: plt.figimage([[0, 1]]),
        lambda: plt.figure().subfigures(1, 2),
        lambda: plt.subplot(projection="polar"),
        lambda: plt.axis("off"),
        lambda: (plt.plot([0, 1]), plt.twinx()),
        lambda: (plt.plot([0, 1]), plt.axes((0.5, 0.5, 0.3, 0.3))),
        lambda: plt.subplots(1, 2, sharey=True)[1][0].plot([0, 100]),
        lambda: plot_confusion_matrix(CANCER),
    ],
)
def test_content_is_never_drawn_over(prepare):
    prepare()
    before = plt.gcf()
    children = len(before.findobj())
    assert plot_confusion_matrix(GRADES).figure is not before
    assert len(before.findobj()) == children


def test_a_requested_size_resizes_an_empty_figure_but_avoids_an_empty_axes():
    figure = plt.figure(figsize=(10, 8))
    assert plot_confusion_matrix(GRADES, figsize=(4, 3)).figure is figure
    assert tuple(figure.get_size_inches()) == (4, 3)
    figure, _ = plt.subplots()
    assert plot_confusion_matrix(GRADES, width=3.3).figure is not figure


def test_a_cleared_figure_that_we_sized_is_sized_again():
    ten = simulated(10, THINGS)
    natural = size_of(plot_confusion_matrix(ten))
    small = plot_confusion_matrix(CANCER)
    plt.clf()
    plot = plot_confusion_matrix(ten)
    assert (plot.figure, size_of(plot)) == (small.figure, natural)


def test_a_given_figure_is_resized_only_from_the_default_size():
    natural = size_of(plot_confusion_matrix(GRADES))
    assert size_of(plot_confusion_matrix(GRADES, figure=Figure())) == natural
    assert size_of(plot_confusion_matrix(GRADES, figure=Figure(figsize=(9, 3)))) == (9, 3)


@pytest.mark.parametrize("layout", [None, "constrained"])
@pytest.mark.parametrize("draw", FIGURES)
def test_any_figure_fills_a_subfigure(draw, layout):
    figure = plt.figure(figsize=(12, 7), layout=layout)
    right = figure.subfigures(1, 2)[1]
    right.suptitle("Mine")
    engine = figure.get_layout_engine()
    plot = draw(figure=right)
    assert Reading(plot).faults(right.bbox) == []
    assert (size_of(plot), figure.get_layout_engine()) == ((12, 7), engine)
    assert plot.ax.bbox.width > 0.25 * right.bbox.width


def test_options_that_cannot_be_honoured_are_errors():
    figure = plt.figure()
    left, right = figure.subfigures(1, 2)
    with pytest.raises(ValueError, match=r"width=.*SubFigure"):
        plot_confusion_matrix(GRADES, figure=left, width=3)
    with pytest.raises(ValueError, match="must be empty"):
        plot_confusion_matrix(GRADES, figure=figure)
    ax = right.subplots()
    with pytest.raises(ValueError, match="only one"):
        plot_confusion_matrix(GRADES, figure=left, ax=ax)
    with pytest.raises(TypeError, match="as ax="):
        plot_confusion_matrix(GRADES, figure=ax)


@pytest.mark.parametrize("resized", [False, True])
@pytest.mark.parametrize("draw", FIGURES)
def test_a_tiny_figure_draws_with_a_warning(draw, resized):
    def save():
        if not resized:
            plt.figure(figsize=(0.3, 0.2))
        plot = draw()
        plot.figure.set_size_inches(0.3, 0.2)
        plot.save("tiny.png")

    with pytest.warns(FitWarning, match="no room"):
        save()
    assert plt.imread("tiny.png").shape[:2] == (60, 90)
