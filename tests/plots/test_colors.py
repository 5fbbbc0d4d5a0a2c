"""The colours of the cells and the colour bar, measured in CIELAB from rendered pixels."""

import matplotlib as mpl
import matplotlib.pyplot as plt
import numpy as np
import pytest
from matplotlib.colors import to_rgb

from cmplot import (
    ConfusionMatrix,
    confusion_matrix,
    plot_confusion_matrix,
    plot_difference,
    plot_folds,
    plot_grid,
    plot_report,
)
from tests.plots.samples import GRADES, THINGS, simulated
from tests.probe import Reading

FRAUD = [[19524, 40], [250, 186]]
WHITE = (1, 1, 1)
# Machado et al. 2009, at full severity. It applies to linear RGB.
DEUTERANOPIA = [[0.367, 0.861, -0.228], [0.280, 0.673, 0.047], [-0.012, 0.043, 0.969]]


def lab(rgb, vision=None):
    rgb = np.asarray(rgb, dtype=float)[:3]
    linear = np.where(rgb <= 0.04045, rgb / 12.92, ((rgb + 0.055) / 1.055) ** 2.4)
    linear = linear if vision is None else np.clip(np.dot(vision, linear), 0, 1)
    to_xyz = np.array(
        [[0.4124, 0.3576, 0.1805], [0.2126, 0.7152, 0.0722], [0.0193, 0.1192, 0.9505]]
    )
    xyz = to_xyz @ linear / to_xyz.sum(axis=1)
    x, y, z = np.where(xyz > 0.008856, np.cbrt(xyz), 7.787 * xyz + 16 / 116)
    return np.array([116 * y - 16, 500 * (x - y), 200 * (y - z)])


def delta_e(a, b, vision=None):
    return np.linalg.norm(lab(a, vision) - lab(b, vision))


def hue(rgb):
    yellowness = lab(rgb)[2]
    return "orange" if yellowness > 1 else "blue" if yellowness < -1 else "none"


def read(*args, **kwargs):
    return Reading(plot_confusion_matrix(*args, **kwargs))


def colours(plot, shape, ax=None):
    reading = Reading(plot)
    return np.array([reading.colour(*cell, ax) for cell in np.ndindex(shape)])


def ten_things():
    """A simulated model with 1,000 items a class, whose worst confusion is 78 cats."""
    counts = np.random.default_rng(0).choice([0, 1, 2, 7, 14], (10, 10)) * (
        1 - np.eye(10, dtype=int)
    )
    counts[3, 5], counts[0, 1], counts[0, 2] = 78, 1, 0
    return ConfusionMatrix(counts + np.diag(1000 - counts.sum(axis=1)), THINGS)


@pytest.mark.parametrize("style", ["default", "dark_background", "Solarize_Light2"])
@pytest.mark.parametrize("vision", [None, DEUTERANOPIA])
def test_missed_fraud_stands_out_from_false_alarms(style, vision):
    plt.style.use(style)
    reading = read(FRAUD)
    assert reading.cells() == [["19,524", "40"], ["250", "186"]]
    missed, false_alarms, caught = (reading.colour(*cell) for cell in [(1, 0), (0, 1), (1, 1)])
    assert delta_e(missed, false_alarms, vision) >= 40
    assert delta_e(missed, caught, vision) >= 40
    assert abs(lab(missed)[0] - lab(false_alarms)[0]) > 25  # in greyscale too
    assert reading.faults() == []


@pytest.mark.parametrize("style", ["default", "dark_background"])
def test_the_worst_confusion_stands_out_and_a_single_error_recedes(style):
    plt.style.use(style)
    reading = read(ten_things())
    worst, single, empty = (reading.colour(*cell) for cell in [(3, 5), (0, 1), (0, 2)])
    assert delta_e(worst, empty) >= 18
    assert 1 < delta_e(single, empty) < delta_e(worst, empty) / 3
    assert abs(lab(worst)[0] - lab(empty)[0]) > 10


@pytest.mark.parametrize("page", ["white", "black", "#fdf6e3", "#22272e", "0.75"])
def test_the_scale_starts_from_the_page_and_moves_steadily_away(page):
    plt.rcParams["figure.facecolor"] = page
    errors = np.array([0, 1, 5, 15, 30, 50, 75, 100])
    counts = np.diag(100 - errors) + np.roll(np.diag(errors), 1, axis=1)
    reading = read(counts, annot=False)
    assert delta_e(reading.colour(0, 5), to_rgb(page)) < 0.5
    for cells in ([(i, (i + 1) % 8) for i in range(8)], [(i, i) for i in range(7, -1, -1)]):
        distances = [abs(lab(reading.colour(*cell))[0] - lab(to_rgb(page))[0]) for cell in cells]
        assert distances[0] < 0.5
        assert min(np.diff(distances)) > 0


@pytest.mark.filterwarnings("ignore::cmplot.FitWarning")
@pytest.mark.parametrize(
    "draw",
    [
        lambda cm: plot_confusion_matrix(cm, annot=False),
        lambda cm: plot_confusion_matrix(cm, width=1.6),
        lambda cm: plot_confusion_matrix(cm, figsize=(13.33, 7.5), normalize=True),
        lambda cm: plot_confusion_matrix(
            cm, metrics=["recall", "f1", "kappa"], ci=True, width="ieee"
        ),
        lambda cm: plot_confusion_matrix(cm, ax=plt.subplots(2, 2)[1][0, 0]),
        lambda cm: plot_confusion_matrix(cm.counts * 1000),
        lambda cm: plot_grid({"it": cm, "other": simulated(10, THINGS, correct=9)}),
        lambda cm: plot_folds([cm, cm]),
        plot_report,
    ],
)
def test_a_cell_has_the_same_colour_in_every_figure(draw):
    cm = ten_things()
    expected = colours(plot_confusion_matrix(cm), (10, 10))
    plot = draw(cm)
    for rings in plot.ax.lines:
        rings.set_visible(False)
    assert colours(plot, (10, 10)) == pytest.approx(expected)


def test_the_diagonal_follows_recall_whatever_the_size_of_a_class():
    rng = np.random.default_rng(0)
    sizes, recalls = rng.choice([80, 100, 240, 800], 257), rng.choice([0.4, 0.6, 0.8, 0.95], 257)
    right = (sizes * recalls).round().astype(int)
    counts = np.diag(right) + np.roll(np.diag(sizes - right), 100, axis=1)
    plot = plot_confusion_matrix(counts, highlights=False)
    plot.figure.set_dpi(200)
    reading = Reading(plot)
    lightness = np.array([lab(reading.colour(i, i))[0] for i in range(257)])
    by_recall = [np.unique(lightness[recalls == recall]) for recall in np.unique(recalls)]
    assert [len(each) for each in by_recall] == [1] * 4
    assert max(np.diff(np.ravel(by_recall))) < -8


@pytest.mark.parametrize("look", [{}, {"annot": False}, {"width": 2}])
@pytest.mark.parametrize(
    "counts", [FRAUD, np.diag([9, 9, 9, 9, 9, 9, 9000]) + 2, simulated(24).counts]
)
def test_the_classic_figure_is_one_call_away(counts, look):
    counts = np.array(counts)
    plot = plot_confusion_matrix(counts, cmap="Blues", normalize=False, highlights=False, **look)
    plot.figure.set_dpi(200)
    expected = mpl.colormaps["Blues"](counts.ravel() / counts.max())[:, :3]
    assert colours(plot, counts.shape) == pytest.approx(expected, abs=0.5 / 255 + 1e-9)
    assert list(plot.ax.images) == [plot.image]


@pytest.mark.parametrize(
    ("look", "shown", "top", "hues"),
    [
        ({}, 250 / 436, 1, 2),
        ({"vmax": 0.5}, 250 / 436, 0.5, 2),
        ({"normalize": False}, 250, 19524, 2),
        ({"vmax": 300}, 250, 300, 2),
        ({"normalize": True}, 250 / 436, 1, 2),
        ({"normalize": "pred"}, 250 / 19774, 1, 2),
        ({"normalize": "all"}, 250 / 20000, 1, 2),
        ({"cmap": "Greens"}, 250 / 436, 1, 1),
        ({"split": False}, 250 / 436, 1, 1),
        ({"cmap": ("Greens", "Reds")}, 250 / 436, 1, 2),
    ],
)
def test_each_option_chooses_what_the_colours_show(look, shown, top, hues):
    reading = read(FRAUD, **look)
    images = reading.plot.ax.images
    assert reading.plot.image.get_array()[1, 0] == pytest.approx(shown)
    assert [image.get_clim() for image in images] == [(0, top)] * hues
    expected = images[-1].cmap(np.sqrt(shown / top))[:3]
    assert reading.colour(1, 0) == pytest.approx(expected, abs=0.01)
    assert ({"Correct", "Errors"} <= set(reading.texts)) == (hues == 2)
    assert [ax.get_label() for ax in reading.plot.ax.child_axes] == ["<colorbar>"]


def test_the_scale_can_be_linear():
    reading = read(FRAUD, scale="linear")
    assert delta_e(reading.colour(1, 0), reading.plot.ax.images[1].cmap(250 / 436)) < 0.5


@pytest.mark.parametrize(
    ("look", "limits"),
    [
        ({"vmax": (20000, 300)}, [(0, 20000), (0, 300)]),
        ({"vmax": np.array([1, 0.6])}, [(0, 1), (0, 0.6)]),
        ({"cmap": "Greys", "split": True}, [(0, 1), (0, 0.6)]),
    ],
)
def test_errors_can_have_a_scale_and_a_bar_of_their_own(look, limits):
    plot = plot_confusion_matrix(FRAUD, colorbar=True, **look)
    assert [image.get_clim() for image in plot.ax.images] == limits
    assert [image.colorbar.long_axis.label.get_text() for image in plot.ax.images] == [
        "Correct",
        "Errors",
    ]
    assert Reading(plot).faults() == []


def test_clim_moves_both_hues():
    expected = colours(plot_confusion_matrix(GRADES, vmax=0.5), (3, 3))
    plot = plot_confusion_matrix(GRADES)
    assert colours(plot, (3, 3)) != pytest.approx(expected)
    plt.clim(0, 0.5)
    assert colours(plot, (3, 3)) == pytest.approx(expected)
    assert "≥50%" in Reading(plot).texts


@pytest.mark.parametrize(
    ("look", "is_vertical"), [({}, True), ({"width": 2, "annot": False}, False)]
)
@pytest.mark.parametrize("is_users", [False, True])
def test_the_colorbar_shows_both_hues_at_the_depth_of_each_tick(look, is_vertical, is_users):
    plot = plot_confusion_matrix([[25, 75], [25, 75]], **look)
    bar = plot.colorbar
    if is_users:
        bar = plt.colorbar(orientation=bar.orientation, ticks=[0, 0.25, 1])
    plot.figure.set_dpi(200)
    reading = Reading(plot)
    assert (bar.orientation == "vertical") == is_vertical
    tick = next(seen for seen in reading.seen if seen.text == "25%")
    box, (x, y) = bar.ax.bbox, tick.centre
    points = [(box.x0 + box.width * at, y) for at in (0.25, 0.75)]
    points = points if is_vertical else [(x, box.y0 + box.height * at) for at in (0.75, 0.25)]
    for point, cell in zip(points, [(0, 0), (1, 0)], strict=True):
        assert delta_e(reading.colour_at(*point), reading.colour(*cell)) < 2


def test_the_key_names_each_hue():
    reading = read(GRADES)
    for name, expected in (("Correct", "blue"), ("Errors", "orange")):
        word = next(seen for seen in reading.seen if seen.text == name)
        x = word.corners[0, 0] - 0.7 * word.size * reading.point
        assert hue(reading.colour_at(x, word.centre[1])) == expected


def test_a_table_with_no_diagonal_has_one_hue():
    reading = read(confusion_matrix(["oak", "oak", "elm", "elm"], [0, 1, 1, 2]))
    assert {hue(reading.colour(*cell)) for cell in np.ndindex(2, 3)} == {"blue", "none"}
    assert "Errors" not in reading.texts


@pytest.mark.parametrize("normalize", [None, True])
@pytest.mark.parametrize("true_negatives", [0, 10**6])
def test_false_alarms_are_coloured_as_a_share_of_the_detections(true_negatives, normalize):
    counts = [[80, 0, 20], [0, 60, 40], [20, 1, true_negatives]]
    cm = ConfusionMatrix(counts, ["car", "bus", "nothing"], background="nothing")
    reading = read(cm, normalize=normalize)
    assert reading.colour(2, 0) == pytest.approx(reading.colour(0, 2))  # each is 20 of 100
    assert 3 < delta_e(reading.colour(2, 1), WHITE) < delta_e(reading.colour(2, 0), WHITE) / 3
    assert "share of actual class (“nothing” row: share of predicted class)" in reading.prose


@pytest.mark.parametrize("transpose", [False, True])
def test_the_other_row_of_a_focused_matrix_stays_visible(transpose):
    counts = np.diag(np.full(1000, 50))
    counts[500:510, 1] = 1
    reading = read(ConfusionMatrix(counts).focus([0, 1]), transpose=transpose)
    color = reading.colour(*(2, 1)[:: -1 if transpose else 1])
    assert (hue(color), delta_e(color, WHITE) > 18) == ("orange", True)
    assert f"“other” {'column' if transpose else 'row'}: share of predicted class" in reading.prose


@pytest.mark.parametrize("style", ["default", "dark_background"])
@pytest.mark.parametrize("k", [100, 300])
def test_a_lone_error_in_a_huge_class_gets_a_minimum_of_ink(k, style):
    plt.style.use(style)
    counts = np.diag(np.full(k, 10**6))
    counts[10, 60], counts[20, 70] = 1, 10**5
    plot = plot_confusion_matrix(counts, highlights=False)
    plot.figure.set_dpi(200)
    reading = Reading(plot)
    lone, many = (
        delta_e(reading.colour(*at), reading.colour(40, 90)) for at in [(10, 60), (20, 70)]
    )
    assert 5 < lone < many - 5


def changed(k=12):
    """Two simulated models. Class 0 loses 24 points to class 1, and class 2 gains 20 from 3."""
    before = np.diag(np.full(k, 100))
    before[2, 2:4] = 70, 30
    after = before.copy()
    after[0, :2], after[2, 2:4] = (76, 24), (90, 10)
    return before, after


@pytest.mark.parametrize("style", ["default", "dark_background"])
def test_the_sign_of_a_change_survives_greyscale(style):
    plt.style.use(style)
    plot = plot_difference(*changed(), annot=False, highlights=False)
    plot.figure.set_dpi(200)
    reading, offsets = Reading(plot), np.linspace(-0.4, 0.4, 33)
    worse, better = (
        np.array([lab(reading.colour(row + at, column + at))[0] for at in offsets])
        for row, column in [(0, 1), (2, 3)]
    )
    assert (hue(reading.colour(0, 1)), hue(reading.colour(2, 3))) == ("orange", "blue")
    assert abs(np.median(worse) - np.median(better)) > 15
    assert np.ptp(better) == 0
    assert np.ptp(worse) > 30  # its stripes


def test_stripes_give_way_to_signed_numbers():
    reading = Reading(plot_difference(*changed(4)))
    assert reading.cells()[0][1] == "+24"
    assert reading.colour(0.25, 1.25) == pytest.approx(reading.colour(0, 1))


@pytest.mark.parametrize(
    "draw",
    [
        plot_confusion_matrix,
        lambda counts: plot_confusion_matrix(counts, normalize=True),
        lambda counts: plot_folds([counts, counts]),
    ],
)
def test_the_cells_of_a_class_with_no_items_are_empty_like_any_others(draw):
    assert colours(draw([[9, 0, 1], [2, 8, 0], [0, 0, 0]]), (3, 3))[6:].min() == 1


def test_a_log_scale_of_little_range_can_still_be_read():
    plot = plot_confusion_matrix([[252, 45], [52, 251]], normalize=False, scale="log")
    assert list(plot.colorbar.get_ticks()) == [0, 50, 100, 200]
