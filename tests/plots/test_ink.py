"""Colour bars, strips and whiskers, checked in pixels against the values that they show."""

import matplotlib as mpl
import numpy as np
import pytest

from cmplot import ConfusionMatrix, plot_confusion_matrix, plot_outcomes
from tests.plots.samples import CANCER
from tests.probe import Reading


def test_the_colour_beside_a_tick_of_the_colorbar_is_that_of_its_value():
    reading = Reading(plot_confusion_matrix([[100, 7], [3, 91]], colorbar=True))
    ticks = [s for s in reading.seen if s.text.isdigit() and s.centre[0] > reading.plot.ax.bbox.x1]
    inner = [tick for tick in ticks if 0 < int(tick.text) < 100 and tick.text != "50"]
    assert inner
    for tick in inner:
        left, y = tick.corners[0, 0], tick.centre[1] + 2
        beside = np.array([reading.colour_at(left - step, y) for step in range(25)])
        expected = mpl.colormaps["Blues"](int(tick.text) / 100)[:3]
        assert np.abs(beside - expected).max(axis=1).min() < 0.04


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
    cm = ConfusionMatrix([[6, 4], [5, 15]])
    plot = plot_confusion_matrix(cm, metrics=["recall"], ci=True)
    plot.figure.set_dpi(200)
    low, high = cm.interval("recall")
    span = inked_span(Reading(plot), plot.panels["recall"], 0, 0.15)
    assert span == pytest.approx([low[0], high[0]], abs=0.03)


def test_a_tables_whisker_runs_from_one_end_of_the_interval_to_the_other():
    plot = plot_outcomes(CANCER, "Cancer", metrics=["specificity"])
    plot.figure.set_dpi(200)
    low, high = CANCER.interval("specificity")
    span = inked_span(Reading(plot), plot.panels["metrics"], 0, 0.5)
    assert span == pytest.approx([low[0], high[0]], abs=0.04)
