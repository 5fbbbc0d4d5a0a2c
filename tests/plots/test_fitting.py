"""The order in which parts are dropped, and how a figure responds to matplotlib's own calls."""

import gc
import io
import pickle
import re
import weakref

import matplotlib as mpl
import matplotlib.pyplot as plt
import numpy as np
import pytest
import seaborn as sns
from matplotlib.figure import Figure
from mpl_toolkits.axes_grid1 import make_axes_locatable

from cmplot import (
    ConfusionMatrix,
    FitWarning,
    confusion_matrix,
    plot_confusion_matrix,
    plot_difference,
    plot_grid,
    plot_report,
)
from tests.plots.samples import GRADES, THINGS, simulated, tick_texts
from tests.probe import Reading

TEN = simulated(10, THINGS)


def read(*args, **kwargs):
    return Reading(plot_confusion_matrix(*args, **kwargs))


@pytest.mark.parametrize(
    ("width", "inches"),
    [
        (3.3, 3.3),
        ("89mm", 89 / 25.4),
        ("ieee", 252 / 72.27),
        ("516pt", 516 / 72.27),
        ("252bp", 3.5),
    ],
)
def test_width_is_exact(width, inches):
    assert plot_confusion_matrix(TEN, width=width).figure.get_figwidth() == pytest.approx(inches)


@pytest.mark.parametrize("metrics", [None, True])
def test_ten_classes_keep_every_name_and_count_in_one_column(metrics):
    reading = read(TEN, width=3.3, metrics=metrics)
    assert reading.cells() == TEN.counts.astype(str).tolist()
    assert tick_texts(reading.plot.ax.xaxis) == tick_texts(reading.plot.ax.yaxis) == THINGS
    assert reading.faults() == []


def test_a_venue_limits_the_size_of_text():
    assert max(seen.size for seen in read(GRADES, width="nature-full", metrics=True).seen) == 7


def test_numbers_shrink_then_lose_the_percent_sign_then_decimals_then_go():
    stages = []
    for width in (8, 4.6, 3.4, 2.6, 1.6):
        reading = read(TEN, normalize=True, width=width)
        inside = reading.within(reading.plot.ax)
        stages.append((reading.cells()[0][0], inside[0][0].size if inside else None))
    assert [text for text, _ in stages[:2]] == [f"{TEN.metric('recall')[0]:.1%}"] * 2
    assert stages[0][1] > stages[1][1] >= 6
    assert [text for text, _ in stages[2:]] == ["97.2", "97", ""]


def test_names_wrap_then_are_keyed_then_shorten_and_stay_distinct():
    names = [f"carcinoma of the left lung, stage {stage}" for stage in ("IA", "IB", "II", "III")]

    def labels(width):
        ax = plot_confusion_matrix(simulated(4, names), width=width).ax
        return [
            [text.replace("\n", " ") for text in tick_texts(axis)] for axis in (ax.yaxis, ax.xaxis)
        ]

    assert labels(8) == [names, names]
    assert labels(2.6) == [names, list("abcd")]
    short = labels(1.3)[0]
    assert all("…" in label for label in short)
    assert len(set(short)) == 4


def test_each_key_stands_beside_its_own_row():
    names = [f"a rather long class name, number {i}" for i in range(12)]
    reading = read(simulated(12, names), width=3.3)
    ax = reading.plot.ax
    keys = [
        s
        for s in reading.seen
        if len(s.text) == 1 and s.text.isalpha() and s.centre[0] < ax.bbox.x0
    ]
    rows = {s.text: round(ax.transData.inverted().transform(s.centre)[1]) for s in keys}
    assert rows == dict(zip(tick_texts(ax.xaxis), ax.get_xticks(), strict=True))
    assert len(rows) == 12


def test_asked_numbers_make_the_figure_grow():
    cm = simulated(60)
    assert read(cm).cells()[0][0] == ""
    assert read(cm, annot=True, zeros=True).cells() == cm.counts.astype(str).tolist()


def test_width_beats_annot_with_one_warning_that_names_a_width_that_works():
    cm = simulated(30)
    with pytest.warns(FitWarning, match="numbers in the cells") as caught:
        reading = read(cm, annot="count", width=3.3)
    assert len(caught) == 1
    assert caught[0].filename == __file__
    assert reading.cells()[0][0] == ""
    needed = float(re.search(r"width=([\d.]+),", str(caught[0].message))[1])
    assert read(cm, annot="count", width=needed).cells()[0][0] == str(cm.counts[0, 0])
    with pytest.warns(FitWarning):
        plot_confusion_matrix(cm, annot="count", width=needed - 0.3)


def test_half_of_both_going_is_a_warning_too():
    with pytest.warns(FitWarning, match="percentages"):
        assert read(TEN, annot="both", width=2.6).cells()[0][0] == str(TEN.counts[0, 0])


def test_a_size_that_holds_nothing_is_refused():
    with pytest.raises(ValueError, match="no room for this figure"):
        plot_grid({f"model {i}": GRADES for i in range(40)}, figsize=(1.5, 1.5))
    assert plt.get_fignums() == []


@pytest.mark.parametrize("size", [4, 14])
def test_fontsize_is_obeyed(size):
    reading = read(TEN, fontsize=size)
    assert {seen.size for seen, _, _ in reading.within(reading.plot.ax)} == {size}
    assert {label.get_fontsize() for label in reading.plot.ax.get_yticklabels()} == {size}


@pytest.mark.parametrize("layout", [None, "tight", "constrained"])
@pytest.mark.parametrize("metrics", [None, True])
def test_stays_inside_a_users_slot(layout, metrics):
    figure, (left, right) = plt.subplots(1, 2, figsize=(11, 5), layout=layout)
    right.plot([0, 1000])
    right.set_ylabel("loss")
    plot = plot_confusion_matrix(TEN, metrics=metrics, ax=left)
    reading = Reading(plot)
    assert plot.ax is left
    assert tuple(figure.get_size_inches()) == (11, 5)
    assert reading.cells() == TEN.counts.astype(str).tolist()
    assert reading.faults() == []
    assert left.get_tightbbox().x1 <= right.get_tightbbox().x0
    assert left.bbox.width == pytest.approx(left.bbox.height)
    if metrics:
        assert plot.panels["recall"].bbox.intervaly == pytest.approx(left.bbox.intervaly)


def test_stays_inside_a_subfigure():
    figure = plt.figure(figsize=(10, 5), layout="constrained")
    right = figure.subfigures(1, 2)[1]
    plot = plot_confusion_matrix(TEN, metrics=True, ax=right.subplots())
    assert plot.figure is figure
    assert Reading(plot).faults(right.bbox) == []


def test_in_a_users_axes_the_warning_comes_once_when_the_slot_is_known():
    plot = plot_confusion_matrix(simulated(30), annot=True, ax=plt.subplots(figsize=(3, 3))[1])
    with pytest.warns(FitWarning, match="numbers") as caught:
        [plot.figure.canvas.draw() for _ in range(2)]
    assert len(caught) == 1


def test_a_tiny_slot_keeps_only_what_is_legible():
    plot = plot_confusion_matrix(TEN, metrics=True, ax=plt.subplots(8, 8, figsize=(3, 3))[1][3, 3])
    for other in set(plot.figure.axes) - {plot.ax}:
        other.set(xticks=[], yticks=[])
    with pytest.warns(FitWarning, match="class names"):
        assert Reading(plot).texts == []


def test_drawing_again_on_the_same_axes_replaces_the_matrix():
    ax = plt.subplots()[1]
    plot_confusion_matrix(TEN, metrics=True, ax=ax)
    reading = read(GRADES, ax=ax)
    assert reading.cells() == GRADES.counts.astype(str).tolist()
    assert "Recall" not in reading.texts


def test_a_cleared_axes_gets_its_whole_slot_back():
    figure, ax = plt.subplots()
    slot = ax.get_position().bounds
    plot_confusion_matrix(TEN, ax=ax)
    ax.clear()
    figure.canvas.draw()
    assert ax.get_position().bounds == pytest.approx(slot)
    assert ax.get_frame_on()


def test_shared_axes_cannot_put_names_on_the_wrong_rows():
    first, second, third = plt.subplots(1, 3, sharey=True, figsize=(12, 4))[1]
    plot_confusion_matrix(GRADES, ax=first)
    plot_confusion_matrix(GRADES, ax=second)
    with pytest.raises(ValueError, match="sharey"):
        plot_confusion_matrix(GRADES.reorder(["C", "B", "A"]), ax=third)


def test_pyplot_calls_work_afterwards():
    plot = plot_confusion_matrix(simulated(4, THINGS[:4]), metrics=True)
    plt.title("A title of my own", fontsize=16)
    plt.xlabel("Guessed")
    plt.xticks(rotation=45)
    plt.yticks(range(4), ["one", "two", "three", "a much longer fourth"])
    plt.tight_layout()
    plt.savefig("figure.png")
    reading = Reading(plot)
    seen = {each.text: each for each in reading.seen}
    assert seen["A title of my own"].size == 16
    assert seen["automobile"].angle == 45
    assert {"Guessed", "three"} <= set(seen)
    assert "Confusion matrix" not in seen
    assert reading.faults() == []


def test_a_title_at_the_side_does_not_lie_on_the_summary():
    plot = plot_confusion_matrix(GRADES, metrics=True, title="Grades")
    plot.ax.set_title("(a)", loc="left")
    reading = Reading(plot)
    assert {"(a)", "Grades"} <= set(reading.texts)
    assert reading.faults() == []


def test_names_moved_to_the_top_get_room_there():
    plot = plot_confusion_matrix(TEN, metrics=True)
    plot.ax.xaxis.tick_top()
    plot.ax.xaxis.set_label_position("top")
    reading = Reading(plot)
    assert reading.faults() == []
    assert reading.texts.count("automobile") == 2
    assert plot.ax.get_xticklabels()[0].get_window_extent().y0 > plot.ax.bbox.y1


def test_tight_layout_changes_nothing_on_our_own_figure():
    plot = plot_confusion_matrix(TEN, width=3.3)
    before = Reading(plot).pixels
    plt.tight_layout()
    assert np.array_equal(Reading(plot).pixels, before)


def test_a_resized_figure_fits_again():
    plot = plot_confusion_matrix(TEN, metrics=True)
    plot.figure.set_size_inches(3.6, 4.5)
    reading = Reading(plot)
    assert reading.cells() == TEN.counts.astype(str).tolist()
    assert reading.faults() == []


def test_follows_the_users_style_and_leaves_it_alone():
    plain = plot_confusion_matrix(GRADES).ax.get_yticklabels()[0].get_fontsize()
    sns.set_theme(context="talk", style="whitegrid", font="serif")
    before = dict(mpl.rcParams)
    plot = plot_confusion_matrix(GRADES, metrics=True)
    plot.save("figure.pdf")
    label = plot.ax.get_yticklabels()[0]
    assert label.get_fontsize() > 1.5 * plain
    assert label.get_fontfamily() == ["DejaVu Serif", "serif"]
    assert not any(line.get_visible() for line in plot.ax.get_xgridlines())
    assert dict(mpl.rcParams) == before


def test_on_a_dark_style_more_is_brighter():
    plt.style.use("dark_background")
    reading = read(GRADES, metrics=True)
    assert reading.colour(0, 0).sum() > 2 > 1 > reading.colour(0, 1).sum()
    assert reading.faults() == []


def test_a_bare_figure_stays_out_of_pyplot_and_is_freed():
    figure = Figure()
    plot = plot_confusion_matrix(GRADES, metrics=True, figure=figure)
    plot.save("figure.png", dpi=50)
    assert plot.figure is figure
    assert plt.get_fignums() == []
    with pytest.raises(ValueError, match="empty"):
        plot_confusion_matrix(GRADES, figure=figure)
    alive = weakref.ref(figure)
    del figure, plot
    gc.collect()
    assert alive() is None


@pytest.mark.parametrize("draw", [plot_confusion_matrix, plot_report])
def test_a_figure_can_be_pickled(draw):
    plot = draw(TEN, figure=Figure())
    assert Reading(pickle.loads(pickle.dumps(plot))).texts == Reading(plot).texts


@pytest.mark.parametrize("positions", [[0, 2], [9, 4, 1], []])
def test_ticks_put_anywhere_name_their_own_class(positions):
    plot = plot_confusion_matrix(TEN, metrics=True)
    plt.xticks(positions, rotation=90)
    reading = Reading(plot)
    assert tick_texts(plot.ax.xaxis) == [THINGS[at] for at in positions]
    assert sum(seen.angle == 90 and seen.text in THINGS for seen in reading.seen) == len(positions)


def test_more_ticks_than_fit_are_obeyed_and_named_rightly():
    plot = plot_confusion_matrix(simulated(100), width="ieee")
    plt.xticks(range(100), rotation=90)
    Reading(plot)
    assert tick_texts(plot.ax.xaxis) == [f"class {at}" for at in range(100)]


@pytest.mark.parametrize(
    "edit",
    [
        lambda ax: ax.yaxis.tick_right(),
        lambda ax: plt.yticks(rotation=90),
        lambda ax: plt.suptitle("A title for the whole figure,\nin two lines"),
        lambda ax: ax.set(xlim=(-5, 15), ylim=(15, -5)),
        lambda ax: ax.tick_params(labelsize=15),
    ],
)
def test_other_edits_stay_legible(edit):
    mpl.rcParams["ytick.labelright"] = True
    plot = plot_confusion_matrix(TEN, metrics=True)
    edit(plot.ax)
    reading = Reading(plot)
    assert reading.faults() == []
    assert reading.texts.count("cat") == 2


def test_drawing_again_on_our_own_figure_takes_away_the_old_panels():
    reading = read(GRADES, ax=plot_confusion_matrix(TEN, metrics=True).ax)
    assert reading.cells() == GRADES.counts.astype(str).tolist()
    assert "Recall" not in reading.texts
    assert "Accuracy" not in reading.prose


@pytest.mark.parametrize("where", ["own", None, "tight", "constrained"])
def test_the_advised_figure_size_holds_what_was_lost(where):
    def draw(size):
        if where == "own":
            return read(simulated(20), annot=True, figsize=size)
        return read(
            simulated(20), annot=True, ax=plt.subplots(1, 2, figsize=size, layout=where)[1][0]
        )

    with pytest.warns(FitWarning, match="numbers") as caught:
        draw((6, 2))
    size = re.search(r"figsize=\(([\d.]+), ([\d.]+)\)", str(caught[0].message)).groups()
    assert draw(tuple(map(float, size))).cells()[0][0] == str(simulated(20).counts[0, 0])


def test_text_grows_on_a_poster():
    sizes = [max(s.size for s in read(TEN, width=width, title=None).seen) for width in (7, 28)]
    assert sizes[1] > 3 * sizes[0]


def test_a_report_keeps_within_the_height_of_its_venue():
    assert plot_report(TEN, width="nature").figure.get_figheight() <= 170 / 25.4


def test_a_report_in_a_short_column_leaves_its_matrix_room_for_every_name():
    names = [f"class {letter}" for letter in "abcdefghijklmnopqrst"]
    plot = plot_report(ConfusionMatrix(90 * np.eye(20, dtype=int) + 1, names), width="nature")
    assert [label.get_text() for label in plot.ax.get_yticklabels()] == names


def test_a_figure_with_an_engine_draws_without_a_warning():
    assert read(GRADES, figure=Figure(layout="constrained")).faults() == []


def test_fonts_are_those_in_force_at_the_call():
    with mpl.rc_context({"font.family": "serif", "font.serif": ["STIXGeneral"]}):
        plot = plot_confusion_matrix(TEN, metrics=True, width=3.3)
    plot.save(data := io.BytesIO(), format="pdf")
    assert b"STIXGeneral" in data.getvalue()
    assert b"DejaVu" not in data.getvalue()
    assert Reading(plot).faults() == []


def test_the_page_is_the_colour_that_the_style_saves_on():
    plt.style.use("classic")
    assert plot_confusion_matrix(GRADES).figure.get_facecolor() == (1, 1, 1, 1)


SLEEP = ConfusionMatrix(
    [
        [6614, 745, 181, 81, 306],
        [295, 1406, 631, 30, 442],
        [391, 618, 14542, 1473, 775],
        [29, 9, 291, 5370, 4],
        [360, 457, 419, 7, 6474],
    ],
    ["W", "N1", "N2", "N3", "REM"],
)


def test_a_slide_is_filled_with_large_numbers():
    reading = read(TEN, normalize=True, metrics=True, figsize=(13.33, 7.5))
    assert min(seen.size for seen, _, _ in reading.within(reading.plot.ax)) >= 14
    assert np.ptp([seen.corners[:, 0] for seen in reading.seen]) > 0.95 * reading.page.width
    assert reading.faults() == []


def test_five_classes_with_metrics_take_three_inches_of_a_column():
    reading = read(SLEEP, normalize=True, metrics=True, width=3.3, title=None)
    assert reading.plot.figure.get_figheight() <= 3.0
    assert reading.cells()[1][1] == "50.1%"
    assert reading.faults() == []


def test_a_footnote_adds_no_height_to_a_tall_column_figure_unless_cells_must_be_square():
    def height(**look):
        return plot_confusion_matrix(TEN, width=3.3, **look).figure.get_figheight()

    assert height() == pytest.approx(height(notes=False), abs=0.021)
    assert height(aspect="equal") > height() + 0.1


def test_in_a_crowded_grid_the_names_outlast_the_colour_bar():
    cm = ConfusionMatrix([[795, 4], [2, 26]], ["absent", "present"])
    plot = plot_grid({f"reader {i}": cm for i in range(24)}, ncols=6, width="nature-full")
    reading = Reading(plot)
    assert (reading.texts.count("absent"), reading.texts.count("present")) == (10, 10)
    assert reading.faults() == []


def test_names_outlast_even_a_colour_bar_that_was_asked_for():
    with pytest.warns(FitWarning, match="colour bar"):
        plot = plot_confusion_matrix(TEN, colorbar=True, figsize=(1.7, 1.5))
    assert len(tick_texts(plot.ax.yaxis)) == len(tick_texts(plot.ax.xaxis)) == 10


@pytest.mark.parametrize("normalize", [None, True])
@pytest.mark.parametrize(("k", "n"), [(2, 500), (3, 3000), (10, 500), (10, 10_000)])
def test_every_epoch_has_the_same_figure_size(k, n, normalize):
    rng = np.random.default_rng(0)
    actual, sizes = rng.integers(0, k, n), set()
    for skill in np.linspace(0, 1, 12) ** 0.5:
        guesses = rng.integers(0, k, n)  # the untrained model predicts one class
        predicted = np.where(rng.random(n) < skill, actual, guesses if skill else 0)
        cm = confusion_matrix(actual, predicted, THINGS[:k])
        plot = plot_confusion_matrix(cm, None, normalize, metrics=True, figure=Figure())
        sizes.add(tuple(plot.figure.get_size_inches()))
    assert len(sizes) == 1


@pytest.mark.parametrize("location", ["left", "right"])
def test_a_users_colorbar_on_a_narrow_difference_stands_beside_the_matrix(location):
    plot = plot_difference(simulated(3), simulated(3, seed=1), width=3.3)
    bar = plt.colorbar(label="Change", location=location)
    assert Reading(plot).faults() == []
    assert bar.ax.bbox.intervaly == pytest.approx(plot.ax.bbox.intervaly, abs=0.5)


def test_an_appended_axes_follows_the_columns():
    plot = plot_confusion_matrix(TEN, metrics=True)
    top = make_axes_locatable(plot.ax).append_axes("top", 0.6, pad=0.3, sharex=plot.ax)
    top.bar(range(10), TEN.predicted_totals)
    top.tick_params(labelbottom=False)
    plt.tight_layout()
    assert Reading(plot).faults() == []
    assert top.bbox.intervalx == pytest.approx(plot.ax.bbox.intervalx, abs=0.5)


@pytest.mark.parametrize(
    "add",
    [
        lambda plot: plot.figure.supylabel("Added"),
        lambda plot: plot.figure.supxlabel("Added"),
        lambda plot: plot.figure.legend([plt.Line2D([], [])], ["Added"], loc="center right"),
        lambda plot: plot.ax.secondary_yaxis("right").set_ylabel("Added"),
        lambda plot: plot.ax.secondary_xaxis("top").set_xlabel("Added"),
        lambda plot: plot.ax.twiny().set_xlabel("Added"),
    ],
)
def test_labels_that_the_user_adds_get_room(add):
    plot = plot_confusion_matrix(GRADES, metrics=True)
    add(plot)
    reading = Reading(plot)
    assert "Added" in reading.texts
    assert reading.faults() == []


def test_subplots_adjust_is_obeyed_on_our_own_figure():
    plot = plot_confusion_matrix(GRADES, figsize=(5, 5))
    plt.subplots_adjust(bottom=0.5)
    assert Reading(plot).faults() == []
    assert plot.ax.get_position().y0 >= 0.5 - 1e-6


@pytest.mark.parametrize(
    "limits", [(0, 1), (1, 0), (0.2, 0.3), (50, 60), (-9, -5), (-1e9, 1e9), (0, 1e-9)]
)
@pytest.mark.parametrize("setter", ["set_xlim", "set_ylim"])
@pytest.mark.filterwarnings("ignore::cmplot.FitWarning")
def test_any_view_of_the_matrix_draws(limits, setter):
    for look in ({}, {"ax": plt.subplots(layout="constrained")[1]}):
        plot = plot_confusion_matrix(GRADES, metrics=True, **look)
        getattr(plot.ax, setter)(limits)
        plot.figure.canvas.draw()
        assert getattr(plot.ax, setter.replace("set", "get"))() == limits


@pytest.mark.parametrize("name", ["a", "b", "c"])
def test_clearing_one_matrix_of_a_grid_leaves_a_figure_that_draws(name):
    plot = plot_grid(dict.fromkeys("abc", GRADES), metrics=True)
    plot.matrices[name].clear()
    # The first Axes holds the others.
    assert Reading(plot).texts.count("90") == (0 if name == "a" else 2)
