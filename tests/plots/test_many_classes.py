"""Figures of 100 classes and more."""

import io
import tracemalloc

import matplotlib.image
import numpy as np
import pytest
from matplotlib.backend_bases import MouseEvent, NavigationToolbar2
from matplotlib.figure import Figure

from cmplot import ConfusionMatrix, plot_confusion_matrix, plot_outcomes, plot_report
from tests.plots.samples import simulated, tick_texts, with_peak
from tests.probe import Reading

HUNDRED = with_peak(100, 17, 71)
THOUSAND = with_peak(1000, 170, 710)


def test_a_hundred_classes_keep_their_names_and_name_their_worst_confusion():
    reading = Reading(plot_confusion_matrix(HUNDRED))
    assert tick_texts(reading.plot.ax.yaxis) == list(HUNDRED.classes)
    assert f"class 17 → class 71: 60 of {HUNDRED.actual_totals[17]}" in reading.texts
    assert {"Correct", "Errors"} <= set(reading.texts)
    red, _, blue = reading.colour(17, 71)
    assert red > 0.9 > 0.3 > blue
    assert min(reading.colour(17, x).max() for x in np.linspace(71.6, 72, 9)) < 0.6  # its ring
    assert max(reading.plot.figure.get_size_inches()) < 11.7


def test_positions_stand_on_the_axes_where_names_cannot():
    reading = Reading(plot_confusion_matrix(THOUSAND, metrics=True))
    for axis in (reading.plot.ax.xaxis, reading.plot.ax.yaxis):
        assert tick_texts(axis) == [f"{at:g}" for at in axis.get_ticklocs()] != []
    assert {"1,000 classes, by position", "0–100%"} <= set(reading.texts)
    assert reading.values("recall") == []


def test_ids_are_never_replaced_by_positions():
    ax = plot_confusion_matrix(THOUSAND.counts, range(5000, 6000)).ax
    assert tick_texts(ax.yaxis) == [f"{5000 + at:g}" for at in ax.get_yticks()] != []


def pixels(plot, dpi):
    data = io.BytesIO()
    plot.save(data, dpi=dpi, format="png")
    data.seek(0)
    return matplotlib.image.imread(data)[::-1, :, :3]


@pytest.mark.parametrize(
    ("k", "dpi", "least"), [(1000, 100, 0.3), (1000, 300, 0.3), (333, 72, 0.3), (120, 100, 0.15)]
)
def test_no_lone_error_vanishes(k, dpi, least):
    rng = np.random.default_rng(k)
    counts = np.diag(np.full(k, 50))
    rows = rng.choice(k, min(200, k), replace=False)
    columns = (rows + rng.integers(1, k, len(rows))) % k
    columns[:20] = (rows[:20] + 1) % k  # right beside the diagonal
    counts[rows, columns] = 1
    plot = plot_confusion_matrix(counts, width=3)
    image = pixels(plot, dpi)
    warmth = image[..., 0] - image[..., 2]
    reach = max(round(dpi / 50), 2)
    centres = plot.ax.transData.transform(np.column_stack([columns, rows])) * dpi / plot.figure.dpi
    for x, y in centres.astype(int):
        assert warmth[y - reach : y + reach + 1, x - reach : x + reach + 1].max() > least
    diagonal = plot.ax.transData.transform([(i, i) for i in range(k)]) * dpi / plot.figure.dpi
    for x, y in diagonal.astype(int):
        assert warmth[y - reach : y + reach + 1, x - reach : x + reach + 1].min() < -0.3


def test_zooming_brings_names_and_numbers_back():
    plot = plot_confusion_matrix(THOUSAND, metrics=["recall"], zeros=True)
    plot.ax.set(xlim=(704.5, 714.5), ylim=(174.5, 164.5))
    reading = Reading(plot)
    assert tick_texts(plot.ax.yaxis) == [f"class {i}" for i in range(165, 175)]
    assert [text.split() for text in tick_texts(plot.ax.xaxis)] == [
        ["class", str(i)] for i in range(705, 715)
    ]
    numbers = {(round(y), round(x)): seen.text for seen, x, y in reading.within(plot.ax)}
    assert (len(numbers), numbers[170, 710]) == (100, "60")
    assert plot.panels["recall"].get_ylim() == plot.ax.get_ylim()
    assert "by position" not in reading.prose
    assert reading.faults() == []


@pytest.mark.parametrize("limits", [(-300, 1400), (100.2, 460.7), (5.1, 5.3), (2000, 2100), (9, 0)])
def test_any_view_is_legible(limits):
    groups = {name: f"group {i // 100}" for i, name in enumerate(THOUSAND.classes)}
    plot = plot_confusion_matrix(THOUSAND, metrics=True, groups=groups, width=5)
    plot.ax.set(xlim=limits, ylim=limits[::-1])
    assert Reading(plot).faults() == []


def test_the_cursor_names_the_cell():
    ax = plot_confusion_matrix(THOUSAND).ax
    assert ax.format_coord(710.3, 169.8).startswith("actual class 170, predicted class 710: 60, ")
    assert ax.format_coord(-3, 5) == ""


def test_groups_label_the_axes_when_classes_cannot():
    groups = {name: f"group {i % 10}" for i, name in enumerate(HUNDRED.classes)}
    reading = Reading(plot_confusion_matrix(HUNDRED, groups=groups, width=3.3))
    assert tick_texts(reading.plot.ax.yaxis) == [f"group {i}" for i in range(10)]
    assert list(reading.plot.ax.get_yticks()) == [4.5 + 10 * i for i in range(10)]
    assert "100 classes in 10 groups" in reading.texts
    assert reading.plot.ax.format_coord(17, 71).startswith(
        "actual class 17, predicted class 71: 60"
    )


def test_the_positive_class_of_a_thousand_stays_named_and_visible():
    reading = Reading(plot_outcomes(THOUSAND, "class 333", width=3.5))
    assert "class 333" in tick_texts(reading.plot.ax.yaxis)
    assert min(reading.colour(333 + step, 800).max() for step in range(-15, 16)) < 0.5  # outlined


@pytest.mark.parametrize("kind", ["svg", "pdf"])
def test_a_thousand_classes_make_a_small_file(kind, tmp_path):
    plot_confusion_matrix(THOUSAND, metrics=True).save(path := tmp_path / f"large.{kind}")
    assert path.stat().st_size < 1e6


def test_drawing_does_not_copy_the_matrix():
    cm = ConfusionMatrix(np.diag(np.full(4000, 9)) + np.eye(4000, k=7, dtype=np.int8))
    groups = {label: label % 7 for label in cm.classes}
    plot_report(simulated(3), figure=Figure()).save("warm-up.png", dpi=20)
    tracemalloc.start()
    plot_report(cm, ci=None, groups=groups, normalize=True, figure=Figure()).save("large.png", 50)
    peak = tracemalloc.get_traced_memory()[1]
    tracemalloc.stop()
    assert peak < cm.counts.nbytes / 3


def test_the_list_of_confusions_follows_renamed_ticks():
    plot = plot_confusion_matrix(HUNDRED)
    for axis in (plot.ax.xaxis, plot.ax.yaxis):
        axis.set_ticklabels([f"new {i}" for i in range(100)])
    assert "new 17 → new 71" in Reading(plot).prose


def test_right_to_left_names_do_not_turn_a_confusion_round():
    names = ["قطة", "كلب", *map(str, range(58))]
    reading = Reading(plot_confusion_matrix(with_peak(60, 0, 1).counts, names, width=4.5))
    assert "\u200eقطة\u200e → \u200eكلب\u200e: 60 of" in reading.prose


def test_two_scales_without_a_colour_bar_are_still_explained():
    plot = plot_confusion_matrix([[900, 8], [0, 700]], vmax=(900, 10), colorbar=False)
    prose = Reading(plot).prose
    assert "Correct cells and errors have separate colour scales" in prose


def test_the_toolbar_zooms_in_and_goes_home():
    plot = plot_confusion_matrix(THOUSAND, metrics=True)
    canvas, before = plot.figure.canvas, Reading(plot).texts
    toolbar = NavigationToolbar2(canvas)
    toolbar.zoom()
    for name, corner in [("button_press_event", (700, 160)), ("button_release_event", (718, 178))]:
        x, y = plot.ax.transData.transform(corner)
        canvas.callbacks.process(name, MouseEvent(name, canvas, x, y, button=1))
    zoomed = Reading(plot)
    assert "class 170" in tick_texts(plot.ax.yaxis)
    assert ["class", "710"] in map(str.split, tick_texts(plot.ax.xaxis))
    assert "60" in [seen.text for seen, _, _ in zoomed.within(plot.ax)]
    toolbar.home()
    assert Reading(plot).texts == before


@pytest.mark.parametrize("draw", [plot_confusion_matrix, plot_report])
def test_the_rings_can_be_turned_off(draw):
    ringed, plain = draw(HUNDRED), draw(HUNDRED, highlights=False)
    assert len(ringed.ax.lines[0].get_xdata()) >= 5
    assert not plain.ax.lines
    assert "class 17 → class 71" not in Reading(plain).prose


def test_the_rings_can_be_asked_for_on_a_small_matrix_without_numbers():
    cm = with_peak(12, 3, 7)
    assert not plot_confusion_matrix(cm, annot=False).ax.lines
    ax = plot_confusion_matrix(cm, annot=False, highlights=True).ax
    assert ax.lines[0].get_xydata()[0].tolist() == [7, 3]
