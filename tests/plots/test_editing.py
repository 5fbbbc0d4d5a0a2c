"""Edits as people make them after ``seaborn.heatmap`` or ``ConfusionMatrixDisplay``."""

import io
import pickle
import xml.etree.ElementTree as ET

import matplotlib as mpl
import matplotlib.pyplot as plt
import numpy as np
import pypdfium2
import pytest
from matplotlib.backend_bases import MouseEvent
from matplotlib.colorbar import Colorbar
from matplotlib.colors import LogNorm
from matplotlib.image import AxesImage
from matplotlib.patheffects import withStroke
from matplotlib.text import Text
from matplotlib.transforms import Affine2D
from mpl_toolkits.axes_grid1 import make_axes_locatable
from PIL import Image

from cmplot import plot_confusion_matrix, plot_grid, plot_outcomes
from tests.plots.samples import CANCER, GRADES, THINGS, simulated, tick_texts
from tests.probe import Reading, wcag

FIVE = simulated(5, THINGS[:5])
UNEVEN = [[70, 20, 10], [30, 50, 20], [40, 40, 20]]  # recalls that differ enough to be bars


def seen(reading, text):
    return [each for each in reading.seen if each.text == text]


def turn_ticks(plot):
    plt.xticks(rotation=30, ha="right", fontweight="bold")
    return lambda r: (
        [s.angle for s in seen(r, "bird")] == [30, 0]
        and all(label.get_fontweight() == "bold" for label in plot.ax.get_xticklabels())
    )


def redden_one_tick(plot):
    plot.ax.get_yticklabels()[2].set_color("darkred")
    return lambda r: [s.text for s in r.seen if s.colour[0] > 0.5 > s.colour[1]] == ["bird"]


def rename_ticks(plot):
    plot.ax.set_xticklabels(["v", "w", "x", "y", "zed"])
    return lambda r: tick_texts(plot.ax.xaxis)[-1] == "zed" and "zed" in r.texts


def enlarge_the_diagonal(plot):
    for text in plot.texts.diagonal():
        text.set(fontsize=11, fontweight="bold")
    return lambda r: {s.size for s in seen(r, str(FIVE.counts[0, 0]))} == {11}


def add_a_unit_to_each_number(plot):
    for text in plot.ax.texts:
        text.set_text(text.get_text() + "*")
    return lambda r: r.cells() == np.char.add(FIVE.counts.astype(str), "*").tolist()


def change_the_colormap(plot):
    plot.image.set_cmap("magma")
    return lambda r: np.allclose(
        r.colour(0, 0), plot.image.to_rgba(plot.image.get_array()[0, 0])[:3], atol=0.01
    )


def change_the_limits(plot):
    plt.clim(0, 0.004)
    return lambda r: "≥0.4%" in r.texts and r.colour(*np.argwhere(FIVE.counts == 5)[0]).mean() < 0.5


def label_the_colorbar(plot):
    bar = plot.ax.collections[0].colorbar
    bar.set_label("Images")
    bar.set_ticks([0, 0.33])
    return lambda r: {"Images", "33%"} <= set(r.texts) and "Share of actual class" not in r.prose


def letter_the_panel(plot):
    plot.ax.set_title("Test set", loc="center", fontsize=13)
    plot.ax.set_title("(a)", loc="left")
    return lambda r: seen(r, "Test set")[0].size == 13 and seen(r, "(a)")


def move_names_to_the_top(plot):
    plot.ax.xaxis.tick_top()
    plot.ax.xaxis.set_label_position("top")
    plot.ax.set_xlabel("Guessed")
    return lambda r: (
        seen(r, "Guessed")[0].centre[1] > seen(r, "bird")[0].centre[1] > plot.ax.bbox.y1
    )


def stretch(plot):
    plot.ax.set_aspect("auto")
    plot.figure.set_size_inches(6, 4)
    return lambda r: abs(plot.ax.bbox.width / plot.ax.bbox.height - 1) > 0.03


def box_a_cell(plot):
    plot.ax.add_patch(plt.Rectangle((0.5, -0.5), 1, 1, fill=False, edgecolor="red", linewidth=3))
    return lambda r: r.colour(0, 1.5) == pytest.approx((1, 0, 0), abs=0.02)


def add_a_colorbar(plot):
    bar = plt.colorbar(label="Mine")
    return lambda r: (
        "Mine" in r.texts and plot.colorbar is None and bar.ax.bbox.x0 > plot.ax.bbox.x1
    )


EDITS = [
    turn_ticks,
    redden_one_tick,
    rename_ticks,
    enlarge_the_diagonal,
    add_a_unit_to_each_number,
    change_the_colormap,
    change_the_limits,
    label_the_colorbar,
    letter_the_panel,
    move_names_to_the_top,
    stretch,
    box_a_cell,
    add_a_colorbar,
]


def render(plot):
    """The pixels of the PNG and the PDF, and the elements of the SVG."""
    files = {kind: io.BytesIO() for kind in ("png", "pdf", "svg")}
    for kind, file in files.items():
        plot.save(file, 60, format=kind)
    return (
        Image.open(files["png"]).tobytes(),
        pypdfium2.PdfDocument(files["pdf"].getvalue())[0].render().to_numpy().tobytes(),
        [
            (each.text, each.get("style"), each.get("x"))
            for each in ET.fromstring(files["svg"].getvalue()).iter()
        ],
    )


@pytest.mark.parametrize("where", ["own", "constrained", None])
@pytest.mark.parametrize("edit", EDITS)
def test_an_edit_works_and_survives_a_resize(edit, where):
    look = {} if where == "own" else {"ax": plt.subplots(layout=where)[1]}
    plot = plot_confusion_matrix(FIVE, metrics=["recall", "accuracy"], colorbar=True, **look)
    holds = edit(plot)
    for size in (None, (9, 6), (5.4, 4.2)):
        if size:
            plot.figure.set_size_inches(size)
        reading = Reading(plot)
        assert holds(reading)
        assert reading.faults() == []


@pytest.mark.parametrize("edit", EDITS)
def test_an_edit_shows_in_every_format(edit):
    plot = plot_confusion_matrix(FIVE, figsize=(6, 4))
    before = render(plot)
    edit(plot)
    assert [old != new for old, new in zip(before, render(plot), strict=True)] == [True] * 3


def test_the_parts_are_matplotlibs_own():
    plot = plot_confusion_matrix(GRADES, normalize=False, cmap="Blues", metrics=True)
    assert list(plot.ax.images) == [plot.image] == [plt.gci()]
    assert isinstance(plot.image, AxesImage)
    assert plot.image.get_array().tolist() == GRADES.counts.tolist()
    assert (plot.image.get_clim(), plot.image.get_cmap().name) == ((0, 90), "Blues")
    assert isinstance(plot.colorbar, Colorbar)
    assert list(plot.texts.flat) == list(plot.ax.texts)
    assert (plot.texts[2, 0].get_text(), plot.texts[2, 0].get_position()) == ("20", (0, 2))
    assert plot_confusion_matrix(GRADES, annot=False).texts is None
    assert plot_confusion_matrix(GRADES, colorbar=False).colorbar is None


@pytest.mark.parametrize(
    "plot",
    [
        lambda: plot_confusion_matrix(simulated(45), metrics=True, width=3.3),
        lambda: plot_outcomes(CANCER, "Cancer"),
    ],
)
def test_every_word_is_a_text_that_can_be_found(plot):
    reading = Reading(plot())
    found = {
        line for text in reading.plot.figure.findobj(Text) for line in text.get_text().split("\n")
    }
    assert set(reading.texts) <= found


def test_a_strip_holds_its_values_in_data_coordinates():
    plot = plot_confusion_matrix(UNEVEN, metrics=["recall"])
    strip = plot.panels["recall"]
    assert [
        path.vertices[:, 0].max() for path in strip.collections[0].get_paths()
    ] == pytest.approx([0.7, 0.5, 0.2])
    assert [text.get_position()[1] for text in strip.texts][:3] == [0, 1, 2]
    strip.set_xlim(0.5, 1)
    reading = Reading(plot)
    assert strip.get_xlim() == (0.5, 1)
    assert "50–100%" in reading.texts
    assert [np.ptp(reading.colour(0, x, strip)) > 0.1 for x in (0.65, 0.75)] == [True, False]


def test_text_colours_follow_the_cells_at_once_but_the_users_stay():
    plot = plot_confusion_matrix(GRADES, normalize=False, cmap="Blues")
    plot.texts[0, 1].set_color("green")
    plot.image.set_norm(LogNorm(1, 12))
    assert plot.texts[0, 1].get_color() == "green"
    assert wcag(plot.texts[0, 2].get_color(), plot.image.to_rgba(10)[:3]) > 4.5
    assert plot.texts[0, 2].get_color() == (1, 1, 1)


def test_insisting_on_the_angle_that_names_have_keeps_it():
    plot = plot_confusion_matrix(simulated(10, THINGS), width=3.3)
    assert plot.ax.get_xticklabels()[0].get_rotation() == 45
    plt.xticks(rotation=45)
    plot.figure.set_size_inches(14, 14)
    assert seen(Reading(plot), "bird")[0].angle == 45


@pytest.mark.parametrize("layout", [None, "constrained"])
def test_one_colorbar_serves_several_matrices(layout):
    figure, axes = plt.subplots(1, 2, figsize=(9, 4), layout=layout)
    plots = [
        plot_confusion_matrix(GRADES.counts * n, ax=ax, cmap="Blues", vmax=200, colorbar=False)
        for n, ax in zip((1, 2), axes, strict=True)
    ]
    figure.colorbar(plots[0].image, ax=axes, label="Essays")
    reading = Reading(plots[0])
    assert reading.colour(1, 1, axes[1]) == pytest.approx(mpl.colormaps["Blues"](0.9)[:3], abs=0.01)
    assert reading.texts.count("Essays") == 1
    assert reading.faults() == []


def test_a_removed_colorbar_stays_away_and_gives_back_its_room():
    plot = plot_confusion_matrix(GRADES, figsize=(7, 9), colorbar=True)
    before = Reading(plot).plot.ax.bbox.width
    plot.colorbar.remove()
    assert "100%" not in Reading(plot).texts
    assert plot.colorbar is None
    assert plot.ax.bbox.width > before


def test_a_divider_can_add_a_colorbar():
    plot = plot_confusion_matrix(GRADES, ax=plt.subplots()[1], colorbar=False)
    cax = make_axes_locatable(plot.ax).append_axes("right", size="5%", pad=0.1)
    plot.figure.colorbar(plot.image, cax)
    assert Reading(plot).faults() == []
    assert cax.bbox.intervaly == pytest.approx(plot.ax.bbox.intervaly, abs=0.1)


@pytest.mark.parametrize("own", [True, False])
def test_a_twin_lies_on_the_matrix_and_its_ticks_get_room(own):
    plot = plot_confusion_matrix(GRADES, metrics=True, ax=None if own else plt.subplots()[1])
    twin = plot.ax.twinx()
    twin.set(ylim=plot.ax.get_ylim(), yticks=range(3), yticklabels=["first", "second", "third"])
    reading = Reading(plot)
    assert twin.bbox.bounds == pytest.approx(plot.ax.bbox.bounds)
    assert reading.cells() == GRADES.counts.astype(str).tolist()
    assert reading.faults() == []


def test_a_title_and_labels_that_the_axes_had_stay():
    ax = plt.subplots()[1]
    ax.set(title="Mine", xlabel="Across", ylabel="Down")
    texts = set(Reading(plot_confusion_matrix(GRADES, ax=ax, ylabel="Truth")).texts)
    assert {"Mine", "Across", "Truth"} <= texts
    assert not {"Confusion matrix", "Predicted", "Down"} & texts


def test_a_tight_box_loses_nothing():
    plot = plot_confusion_matrix(FIVE, metrics=True, ci=True)

    def ink(**options):
        plot.figure.savefig(data := io.BytesIO(), **options)
        return (np.asarray(Image.open(data).convert("L")) < 128).sum()

    assert ink(bbox_inches="tight") == pytest.approx(ink(), rel=0.02)


LONG = simulated(20, [f"a rather long class name, number {i}" for i in range(20)])


def test_setting_the_labels_that_ticks_have_leaves_no_key_without_its_row():
    plot = plot_confusion_matrix(LONG, width=4)
    assert tick_texts(plot.ax.xaxis)[0] == "a"
    plot.ax.set_xticklabels(plot.ax.get_xticklabels(), fontweight="bold")
    plot.ax.set_yticklabels(plot.ax.get_yticklabels(), rotation=0)
    assert Reading(plot).texts.count("t") == 2


def test_an_added_colorbar_is_in_the_cells_unit_and_leaves_the_matrix_its_size():
    plot = plot_confusion_matrix(GRADES, normalize=True, metrics=True)
    before = plot.ax.bbox.width
    plt.colorbar()
    reading = Reading(plot)
    assert "100%" in reading.texts
    assert plot.ax.bbox.width > 0.85 * before
    assert reading.faults() == []


@pytest.mark.parametrize("layout", [None, "constrained"])
def test_a_dividers_colorbar_stays_off_the_strips(layout):
    ax = plt.subplots(figsize=(5, 4), layout=layout)[1]
    plot = plot_confusion_matrix(GRADES, metrics=True, colorbar=False, ax=ax)
    cax = make_axes_locatable(ax).append_axes("right", "5%", pad=0.1)
    plot.figure.colorbar(plot.image, cax)
    assert Reading(plot).faults() == []
    assert plot.panels["recall"].bbox.x1 < cax.bbox.x0


def test_new_data_recolours_the_cells():
    plot = plot_confusion_matrix(GRADES, normalize=False, cmap="Blues")
    plot.image.set_data(GRADES.counts[::-1])
    reading = Reading(plot)
    assert reading.colour(2, 0) == pytest.approx(plot.image.to_rgba(80)[:3], abs=0.01)
    assert reading.faults() == []


def test_names_that_rcparams_put_on_top_get_room_there():
    mpl.rcParams.update({"xtick.labeltop": True, "xtick.labelbottom": False})
    reading = Reading(plot_confusion_matrix(FIVE, metrics=True, width=3.3))
    assert seen(reading, "bird")[0].centre[1] > reading.plot.ax.bbox.y1
    assert reading.faults() == []


def last_tick(plot):
    return plot.ax.xaxis.get_major_ticks()[-1]


def resize(plot, size):
    plot.figure.set_size_inches(size)
    plot.figure.draw_without_rendering()


# For each property that a layout sets: how to read it, and how a user sets it.
PROPERTIES = {
    "tick_params(labelsize)": (
        lambda p: last_tick(p).label1.get_fontsize(),
        lambda p, value: p.ax.tick_params(labelsize=value),
    ),
    "xticks(fontsize)": (
        lambda p: last_tick(p).label1.get_fontsize(),
        lambda p, value: plt.xticks(fontsize=value),
    ),
    "tick_params(rotation)": (
        lambda p: last_tick(p).label1.get_rotation(),
        lambda p, value: p.ax.tick_params(axis="x", rotation=value),
    ),
    "tick_params(pad)": (
        lambda p: last_tick(p).get_pad(),
        lambda p, value: p.ax.tick_params(pad=value),
    ),
    "tick alignment": (
        lambda p: last_tick(p).label1.get_horizontalalignment(),
        lambda p, value: plt.setp(p.ax.get_xticklabels(), ha=value),
    ),
    "cell size": (
        lambda p: p.texts[1, 1].get_fontsize(),
        lambda p, value: p.texts[1, 1].set_size(value),
    ),
    "cell string": (
        lambda p: p.texts[1, 1].get_text(),
        lambda p, value: p.texts[1, 1].set_text(value),
    ),
    "cell font": (
        lambda p: p.texts[1, 1].get_fontproperties().copy(),
        lambda p, value: p.texts[1, 1].set_fontproperties(value),
    ),
    "title size": (
        lambda p: p.ax.title.get_fontsize(),
        lambda p, value: p.ax.title.set_fontsize(value),
    ),
    "title y": (
        lambda p: p.ax.title.get_position()[1],
        lambda p, value: p.ax.set_title("Mine", y=value),
    ),
    "label size": (
        lambda p: p.ax.xaxis.label.get_fontsize(),
        lambda p, value: p.ax.xaxis.label.set_fontsize(value),
    ),
    "label coords": (
        lambda p: p.ax.xaxis.label.get_position(),
        lambda p, value: p.ax.xaxis.set_label_coords(*value),
    ),
    "colorbar tick size": (
        lambda p: p.colorbar.ax.get_yticklabels()[0].get_fontsize(),
        lambda p, value: p.colorbar.ax.tick_params(labelsize=value),
    ),
    "grid line width": (
        lambda p: p.ax.collections[0].get_linewidth()[0],
        lambda p, value: p.ax.collections[0].set_linewidth(value),
    ),
}


@pytest.mark.filterwarnings("ignore::cmplot.FitWarning")
@pytest.mark.parametrize("name", PROPERTIES)
def test_setting_the_value_that_a_property_already_has_keeps_it(name):
    get, set_ = PROPERTIES[name]
    cm = simulated(5, [*THINGS[:4], "helicopter"])
    unedited, plot = (
        plot_confusion_matrix(cm, metrics=["accuracy"], colorbar=True, figsize=(7, 6))
        for _ in range(2)
    )
    value = get(plot)
    set_(plot, value)
    plot = pickle.loads(pickle.dumps(plot))
    for each in (unedited, plot):
        resize(each, (2, 1.9))
    assert get(plot) == value
    assert get(unedited) != value


def test_an_equal_aspect_is_kept_where_cells_would_be_stretched():
    unedited, plot = (plot_confusion_matrix(GRADES, aspect="auto") for _ in range(2))
    plot.ax.set_aspect(plot.ax.get_aspect())
    plot.ax.set_aspect("equal")
    for each in (unedited, plot):
        resize(each, (8, 3))
    assert plot.ax.bbox.width == pytest.approx(plot.ax.bbox.height)
    assert unedited.ax.bbox.width > 1.2 * unedited.ax.bbox.height


def test_a_box_aspect_is_kept():
    plot = plot_confusion_matrix(GRADES, metrics=["recall"])
    plot.ax.set_box_aspect(0.5)
    resize(plot, (6, 5))
    assert plot.ax.bbox.height == pytest.approx(plot.ax.bbox.width / 2)
    assert plot.panels["recall"].bbox.height == pytest.approx(plot.ax.bbox.height)


@pytest.mark.parametrize("size", [(4, 3.5), (9, 6)])
def test_labels_with_loc_stay_at_that_end_and_clear_of_the_names(size):
    plot = plot_confusion_matrix(FIVE, colorbar=True)
    plot.ax.set_xlabel("Across", loc="right")
    plot.ax.set_ylabel("Down", loc="top")
    plot.colorbar.set_label("Share", loc="top")
    plot.figure.set_size_inches(size)
    reading = Reading(plot)
    ends = [seen(reading, text)[0].corners.max(axis=0) for text in ("Across", "Down", "Share")]
    expected = [plot.ax.bbox.x1, plot.ax.bbox.y1, plot.colorbar.ax.bbox.y1]
    assert [ends[0][0], ends[1][1], ends[2][1]] == pytest.approx(expected, abs=3)
    assert reading.faults() == []


def test_matplotlibs_own_labelpad_can_be_asked_for():
    unedited, plot = (plot_confusion_matrix(GRADES, fontsize=30, figsize=(8, 8)) for _ in range(2))
    plot.ax.xaxis.labelpad = 4.0

    def gap(plot):
        return -seen(Reading(plot), "Predicted")[0].centre[1] + plot.ax.bbox.y0

    assert gap(plot) < gap(unedited) - 5


def test_tick_settings_made_before_drawing_are_kept():
    ax = plt.subplots()[1]
    ax.tick_params(labelsize=13, labelrotation=20, length=5)
    plot_confusion_matrix(GRADES, ax=ax)
    ax.figure.draw_without_rendering()
    tick = ax.xaxis.get_major_ticks()[2]
    assert (tick.label1.get_fontsize(), tick.label1.get_rotation()) == (13, 20)
    assert (tick.tick1line.get_visible(), tick.tick1line.get_markersize()) == (True, 5)


def test_an_edit_to_a_tick_that_the_user_added_is_kept():
    plot = plot_confusion_matrix(simulated(100), figsize=(4, 4))
    plot.ax.set_xticks(range(0, 100, 4))
    plot.ax.get_xticklabels()[20].set_fontsize(15)
    resize(plot, (7, 7))
    sizes = [label.get_fontsize() for label in plot.ax.get_xticklabels()]
    assert [index for index, size in enumerate(sizes) if size == 15] == [20]


def test_names_stay_fitted_when_matplotlib_replaces_the_ticks():
    plot = plot_confusion_matrix(simulated(10, THINGS), width=3.3)
    before = [(each.size, each.angle) for each in seen(Reading(plot), "bird")]
    plot.ax.spines[:].set_position(("outward", 1))
    assert [(each.size, each.angle) for each in seen(Reading(plot), "bird")] == before


def test_the_numbers_of_a_pickled_figure_follow_a_new_colormap():
    plot = pickle.loads(pickle.dumps(plot_confusion_matrix(GRADES)))
    plot.image.set_cmap("magma")
    assert Reading(plot).faults() == []


def test_a_tick_label_that_the_user_has_shifted_stays_shifted():
    plot = plot_confusion_matrix(GRADES, figsize=(6, 6))
    label = plot.ax.get_xticklabels()[1]
    label.set_transform(label.get_transform() + Affine2D().translate(9, 0))
    plot.figure.set_size_inches(1.8, 1.8)
    x = seen(Reading(plot), "B")[0].centre[0]
    assert x == pytest.approx(plot.ax.transData.transform((1, 0))[0] + 9, abs=1)


def test_an_edited_label_keeps_its_edit_while_it_is_out_of_view():
    plot = plot_confusion_matrix(GRADES, metrics=["recall"])
    plot.panels["recall"].texts[2].set_color("darkred")
    for limits in ((0.5, -0.5), (2.5, -0.5)):
        plot.ax.set_ylim(limits)
        red = [each.text for each in Reading(plot).seen if each.colour[0] > 0.5 > each.colour[1]]
        assert red == (["70.0%"] if limits[0] > 1 else [])


def test_a_colorbar_stays_where_the_user_puts_it():
    plot = plot_confusion_matrix(GRADES, colorbar=True)
    plot.colorbar.ax.set_position((0.8, 0.1, 0.03, 0.3))
    resize(plot, (7, 5))
    assert plot.colorbar.ax.get_position().bounds == pytest.approx((0.8, 0.1, 0.03, 0.3))


def test_a_nonlinear_axis_raises_until_the_axes_is_cleared():
    ax = plot_confusion_matrix(GRADES).ax
    ax.set_xscale("linear")
    with pytest.raises(ValueError, match='scale="log"'):
        ax.set_yscale("log")
    ax.clear()
    ax.semilogy([1, 10])
    assert ax.get_yscale() == "log"


def test_a_cleared_axes_draws_like_a_new_one():
    def draw_curve(use_first):
        figure, ax = plt.subplots()
        if use_first:
            plot_confusion_matrix(FIVE, metrics=True, ax=ax)
            figure.canvas.draw()
            ax.clear()
        ax.plot([1, 3, 2])
        ax.set(title="Curve", xlabel="x", ylabel="y")
        ax.tick_params(labelsize=14)
        figure.canvas.draw()
        return bytes(figure.canvas.buffer_rgba())

    assert draw_curve(True) == draw_curve(False)


def test_clearing_one_matrix_of_a_grid_leaves_the_others():
    plot = plot_grid({"a": GRADES, "b": GRADES, "c": GRADES}, ncols=3)
    plot.matrices["b"].clear()
    plot.matrices["b"].set_axis_off()
    reading = Reading(plot)
    for name in "ac":
        assert reading.cells(plot.matrices[name]) == GRADES.counts.astype(str).tolist()


def test_a_zoomed_strip_shows_the_bars_of_the_classes_in_view():
    plot = plot_confusion_matrix(UNEVEN, metrics=["recall"])
    plot.ax.set_ylim(2.5, 0.5)
    reading = Reading(plot)
    bars = [path.vertices for path in plot.panels["recall"].collections[0].get_paths()]
    assert [round(bar[:4, 1].mean()) for bar in bars] == [1, 2]
    assert [bar[:, 0].max() for bar in bars] == pytest.approx([0.5, 0.2])
    assert reading.values("recall") == ["50.0%", "20.0%"]


def red_pixels(plot):
    plot.figure.canvas.draw()
    red, green, blue, _ = np.moveaxis(np.asarray(plot.figure.canvas.buffer_rgba()), -1, 0)
    return int(((red > 240) & (green < 20) & (blue < 20)).sum())


@pytest.mark.parametrize(
    ("k", "options", "choose"),
    [
        (3, {}, lambda plot: plot.texts[0, 0]),
        (3, {"annot": "both"}, lambda plot: plot.texts[0, 0]),
        (3, {}, lambda plot: plot.ax.title),
        (3, {}, lambda plot: plot.ax.get_yticklabels()[1]),
        (32, {"annot": True}, lambda plot: plot.texts),
        (32, {"annot": True}, lambda plot: plot.texts.text),
    ],
)
def test_path_effects_are_drawn(k, options, choose):
    plot = plot_confusion_matrix(simulated(k), title="Mine", **options)
    assert red_pixels(plot) == 0
    choose(plot).set_path_effects([withStroke(linewidth=4, foreground="red")])
    assert red_pixels(plot) > 50


def test_path_effects_from_rcparams_are_drawn_on_text():
    plot = plot_confusion_matrix(GRADES)
    with mpl.rc_context({"path.effects": [withStroke(linewidth=4, foreground="red")]}):
        stroked = plot_confusion_matrix(GRADES)
    for each in (plot, stroked):
        others = set(each.ax.get_children()) - set(each.ax.texts)
        plt.setp(list(others), visible=False)
    assert red_pixels(plot) == 0
    assert red_pixels(stroked) > 200


def test_all_the_numbers_of_a_large_matrix_take_a_color_but_one_cannot_be_indexed():
    plot = plot_confusion_matrix(simulated(32), annot=True)
    plot.texts.text.set_color("red")
    assert {each.colour for each, _, _ in Reading(plot).within(plot.ax)} == {(1, 0, 0)}
    with pytest.raises(TypeError, match=r"plot\.texts\.text"):
        plot.texts[0, 0]


def click(plot, x, y):
    picked = []
    connection = plot.figure.canvas.mpl_connect("pick_event", picked.append)
    event = MouseEvent("button_press_event", plot.figure.canvas, x, y, 1)
    plot.figure.canvas.callbacks.process(event.name, event)
    plot.figure.canvas.mpl_disconnect(connection)
    return picked


def test_every_text_can_be_picked():
    plot = plot_confusion_matrix(GRADES, metrics=True, title="Mine", annot="both")
    plot.texts[2, 0].set_path_effects([withStroke(linewidth=2)])
    plot.texts[0, 1].set_bbox({"facecolor": "white"})
    texts = [plot.texts[2, 0], plot.ax.title, plot.ax.xaxis.label, plot.ax.get_yticklabels()[1]]
    texts += [plot.panels["precision"].texts[0], plot.panels["summary"].texts[0]]
    texts += [plot.texts[0, 1], plot.texts[1, 1]]
    plt.setp(texts, picker=True)
    plot.figure.canvas.draw()
    for text in texts:
        middle = text.get_window_extent().get_points().mean(axis=0)
        assert [event.artist for event in click(plot, *middle)] == [text]
    assert click(plot, *plot.ax.transData.transform((0.45, 1.55))) == []


def test_picking_a_number_of_a_large_matrix_gives_its_cell():
    plot = plot_confusion_matrix(simulated(32), annot=True)
    plot.texts.set_picker(True)
    plot.figure.canvas.draw()
    (event,) = click(plot, *plot.ax.transData.transform((7, 7)))
    assert (event.row, event.column) == (7, 7)


def test_drawing_a_text_the_slow_way_does_not_count_as_editing_it():
    plot = plot_confusion_matrix([[50, 10], [15, 25]])
    plot.texts[1, 1].set_bbox({"facecolor": "white"})
    plot.figure.savefig("first.png", dpi=40)
    plot.ax.set(xlim=(-0.5, 0.5), ylim=(0.5, -0.5))
    plot.figure.savefig("second.png", dpi=40)
    assert plot.texts[1, 1].get_text() == ""
