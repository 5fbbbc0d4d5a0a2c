"""Cells, strips and whiskers, checked in pixels against the values that they show."""

import io

import numpy as np
import pytest
from PIL import Image

from cmplot import (
    ConfusionMatrix,
    confusion_matrix,
    plot_confusion_matrix,
    plot_difference,
    plot_outcomes,
)
from tests.plots.samples import CANCER
from tests.probe import Reading


def test_a_column_strips_bars_rise_from_zero_to_their_values():
    counts = np.kron([[1, 1], [3, 9]], np.eye(75, dtype=int))  # precisions of 25%, then of 90%
    reading = Reading(plot_confusion_matrix(counts, metrics=["precision"]))
    strip = reading.plot.panels["precision"]

    def is_bar(column, height):
        x = strip.transData.transform((column, 0))[0]
        red, _, blue = reading.colour_at(x, strip.bbox.y0 + height * strip.bbox.height)
        return blue - red > 0.1

    assert [is_bar(30, height) for height in (0.12, 0.4, 0.75)] == [True, False, False]
    assert [is_bar(120, height) for height in (0.12, 0.4, 0.75)] == [True, True, True]


def inked_span(reading, ax, row, darker_than):
    """The least and the greatest x, in data units, of the dark pixels along a row."""
    y = int(ax.transData.transform((0, row))[1])
    left, right = int(ax.bbox.x0), int(ax.bbox.x1)
    dark = np.flatnonzero((reading.pixels[y - 1 : y + 2, left:right, 0] < darker_than).any(axis=0))
    return ax.transData.inverted().transform([(left + dark[0], y), (left + dark[-1], y)])[:, 0]


def test_a_strips_whisker_runs_from_one_end_of_the_interval_to_the_other():
    # With this many classes the intervals are drawn, since there is no room to print them.
    cm = ConfusionMatrix(np.kron(np.eye(8, dtype=int), [[6, 4], [5, 15]]))
    plot = plot_confusion_matrix(cm, metrics=["recall"], ci=True)
    plot.figure.set_dpi(200)
    low, high = cm.interval("recall")
    span = inked_span(Reading(plot), plot.panels["recall"], 0, 0.5)
    assert span == pytest.approx([low[0], high[0]], abs=0.03)


def test_a_tables_whisker_runs_from_one_end_of_the_interval_to_the_other():
    plot = plot_outcomes(CANCER, "Cancer", metrics=["specificity"])
    plot.figure.set_dpi(200)
    low, high = CANCER.interval("specificity")
    span = inked_span(Reading(plot), plot.panels["metrics"], 0, 0.5)
    assert span == pytest.approx([low[0], high[0]], abs=0.04)


def grey(plot, dpi):
    """How dark the middle of each cell prints, from 0 to 1."""
    plot.save(data := io.BytesIO(), dpi, format="png")
    darkness = 1 - np.asarray(Image.open(data).convert("L"))[::-1] / 255
    cells = np.moveaxis(np.indices(plot.image.get_array().shape)[::-1], 0, -1)
    x, y = (plot.ax.transData.transform(cells.reshape(-1, 2)) * dpi / plot.figure.dpi).astype(int).T
    return darkness[y, x].reshape(cells.shape[:2])


def unequal(k, seed=0):
    """A simulated model that is 85% right, on classes of which a few are huge."""
    rng = np.random.default_rng(seed)
    actual = np.repeat(np.arange(k), np.where(np.arange(k) % 50, 90, 800))
    return confusion_matrix(
        actual, np.where(rng.random(len(actual)) < 0.85, actual, rng.integers(0, k, len(actual)))
    )


@pytest.mark.parametrize("k", [250, 1000])
def test_a_few_huge_classes_do_not_bleach_the_diagonal(k):
    plot = plot_confusion_matrix(unequal(k), width=3.3, title=None)
    darkness = grey(plot, 600)
    assert np.median(darkness.diagonal()) > max(0.4, 10 * darkness.mean())
    assert plot.ax.bbox.size.prod() > 0.5 * plot.figure.bbox.size.prod()


def test_a_poor_model_has_a_pale_diagonal():
    good, poor = (
        np.diag(np.full(60, right)) + (120 - right) // 60 * (1 - np.eye(60, dtype=int))
        for right in (115, 10)
    )
    darkness = [grey(plot_confusion_matrix(each, width=3.3), 200)[30, 30] for each in (good, poor)]
    assert darkness[0] > 0.7 > 0.3 > darkness[1]


@pytest.mark.parametrize("cmap", [None, "Greys", ("viridis", "viridis"), ("Greens", "Reds")])
def test_in_grey_no_error_is_as_dark_as_a_good_class(cmap):
    darkness = grey(plot_confusion_matrix([[846, 78], [1, 900]], annot=False, cmap=cmap), 100)
    assert darkness[1, 0] < darkness[0, 1] < 0.65 * darkness[0, 0]


def test_one_named_palette_is_one_hue():
    pixels = Reading(plot_confusion_matrix([[846, 78], [1, 900]], annot=False, cmap="Greys")).pixels
    assert np.ptp(pixels, axis=2).max() < 0.01


def test_a_slight_change_is_pale():
    reading = Reading(plot_difference([[996, 4], [10, 90]], [[1000, 0], [10, 90]]))
    assert reading.colour(0, 0).min() > 0.75


@pytest.mark.parametrize("dpi", [72, 100, 145])
def test_no_sliver_of_a_cell_shows_beyond_the_line_that_ends_it(dpi):
    plot = plot_confusion_matrix(np.diag(np.full(10, 9)), annot=False, split=False, width=3.3)
    plot.figure.set_dpi(dpi)
    reading = Reading(plot)
    for cell in range(1, 9):
        x, y = plot.ax.transData.transform((cell, cell)).astype(int)
        reach = int(plot.ax.bbox.width / 10)
        for line in (
            reading.pixels[y, x - reach : x + reach],
            reading.pixels[y - reach : y + reach, x],
        ):
            assert np.count_nonzero(np.diff(line[:, 0] < 0.5)) == 2
