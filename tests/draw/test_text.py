"""Formatting numbers, and measuring, wrapping, shortening and drawing strings."""

import io
import sys
from concurrent.futures import ThreadPoolExecutor
from decimal import ROUND_HALF_UP, Decimal

import matplotlib as mpl
import numpy as np
import pytest
from matplotlib.backends.backend_agg import RendererAgg
from matplotlib.figure import Figure
from matplotlib.text import Text
from matplotlib.textpath import text_to_path

from cmplot import plot_confusion_matrix
from cmplot.draw.text.families import choose_families
from cmplot.draw.text.fonts import FontKey, load_font
from cmplot.draw.text.wrapping import NameIndex, shorten, wrap, wrap_evenly
from cmplot.formatting import numerals
from tests.plots.samples import simulated
from tests.probe import Reading


def font_for(texts=()):
    return load_font(FontKey(choose_families(texts)))


def test_shares_round_as_exact_arithmetic_does():
    rng = np.random.default_rng(0)
    for total in (8, 24, 40, 200, 2000, 10**6):
        for part in rng.integers(0, total + 1, 200).tolist():
            for decimals in (0, 1, 2):
                step = Decimal(10) ** -decimals
                exact = (Decimal(100 * part) / total).quantize(step, ROUND_HALF_UP)
                if exact == 0 and part:
                    expected = f"<{step}%"
                elif exact == 100 and part < total:
                    expected = f">{100 - step}%"
                else:
                    expected = f"{exact}%"
                assert numerals.share(part / total, decimals) == expected


def test_large_counts_are_written_in_full():
    assert numerals.number(10**15 + 1) == "1,000,000,000,000,001"


@pytest.mark.parametrize("text", ["automobile", "AVATAR To", "12,345.6%", "Ωμέγα длинный"])
def test_widths_match_matplotlibs(text):
    font = font_for([text])
    theirs = text_to_path.get_text_width_height_descent(text, font.properties(100), False)[0] / 100
    assert font.width(text) == pytest.approx(theirs, abs=0.2)


def test_a_character_that_the_font_lacks_comes_from_another():
    mpl.rcParams["font.family"] = ["DejaVu Serif"]
    names = ["שלום", "ᚁᚂᚃ"]  # in matplotlib's DejaVu Sans, and not in its Serif
    plot = plot_confusion_matrix(simulated(2, names), title=names[1])
    plot.save("figure.pdf")  # a missing glyph would warn
    assert plot.ax.get_yticklabels()[0].get_fontfamily() == ["DejaVu Serif", "DejaVu Sans"]
    assert Reading(plot).faults() == []


def test_wrapping_keeps_every_letter_within_the_limit():
    font, text = font_for(), "a supercalifragilistic word_with_joints and more"
    lines = wrap(text, font, 6)
    assert "".join(lines).replace(" ", "") == text.replace(" ", "")
    assert font.widest(lines) <= 6


def test_even_wrapping_leaves_no_scrap_on_the_last_line():
    font, title = font_for(), "A network on the held-out test set, after fine-tuning"
    limit = font.width(title) - 1
    assert wrap(title, font, limit)[1:] == ["tuning"]
    assert wrap_evenly(title, font, limit) == [
        "A network on the held-out",
        "test set, after fine-tuning",
    ]


@pytest.mark.parametrize("seed", range(30))
def test_shortened_names_fit_and_stay_distinct(seed):
    rng = np.random.default_rng(seed)
    words = ["left", "lobe", "carcinoma", "carcinoid", "of", "the", "1", "2"]
    joint = rng.choice([" ", "_", ""])
    names = list(
        dict.fromkeys(joint.join(rng.choice(words, rng.integers(1, 7))) for _ in range(40))
    )
    limit, lines = rng.uniform(4, 14), int(rng.integers(1, 3))
    short = shorten(tuple(names), font_for(), limit, lines, NameIndex(names))
    assert len(set(short)) == len(names)
    assert font_for().widest(short) <= limit
    assert max(label.count("\n") for label in short) < lines


def test_shortening_keeps_the_part_that_differs():
    names = ["malignant neoplasm of the lung", "malignant neoplasm of the liver"]
    assert [
        label.split("…")[1] for label in shorten(tuple(names), font_for(), 8, 1, NameIndex(names))
    ] == [
        "lung",
        "liver",
    ]


def test_a_name_is_shortened_against_those_that_are_not_shown():
    names = [f"carcinoma of the {side} lobe, stage {n}" for side in ("left", "right") for n in "12"]
    (label,) = shorten(tuple(names[3:]), font_for(), 9, 1, NameIndex(names))
    assert label.split("…")[1:] == ["right", "2"]
    assert shorten(tuple(names[3:]), font_for(), 3, 1, NameIndex(names))[0].endswith("#3")


@pytest.mark.parametrize("up", ["top", "center", "center_baseline", "baseline", "bottom"])
@pytest.mark.parametrize(
    ("string", "angle", "across"),
    [("1,234", 0, "center"), ("gypsy\nJaguar 2", 45, "right"), ("a\nb", 90, "left")],
)
@pytest.mark.images
def test_fast_text_stands_where_matplotlibs_does(string, angle, across, up):
    text = plot_confusion_matrix([[1, 2], [3, 4]], width=6).texts[0, 0]
    text.set(text=string, rotation=angle, ha=across, va=up, fontsize=20)
    assert text.is_plain()
    fast, slow = text.get_window_extent(), Text.get_window_extent(text)
    assert fast.extents == pytest.approx(slow.extents, abs=2.5)


def test_a_less_than_sign_is_not_taken_from_a_tex_font():
    mpl.rcParams.update({"font.family": "cmr10", "axes.formatter.use_mathtext": True})
    texts = plot_confusion_matrix([[999, 1], [0, 1]], annot=[["a", "<b"], ["c", "d"]]).texts
    assert [text.get_fontname() for text in texts[:, 1]] == ["STIXGeneral", "cmr10"]


@pytest.mark.parametrize("is_plain", [True, False])
def test_the_second_number_of_a_cell_is_smaller_and_paler(is_plain):
    plot = plot_confusion_matrix([[50, 0], [0, 25]], annot="both", cmap=["white", "white"])
    if not is_plain:
        plot.texts[0, 0].set_gid("drawn by matplotlib")
    assert plot.texts[0, 0].is_plain() == is_plain
    reading = Reading(plot)
    first, second = (each for each, x, y in reading.within(plot.ax) if max(x, y) < 0.5)
    assert second.size == pytest.approx(0.78 * first.size)
    assert second.colour[0] > first.colour[0] + 0.2
    middle = plot.ax.transData.transform((0, 0))[1]
    assert (first.corners[:, 1].max() + second.corners[:, 1].min()) / 2 == pytest.approx(
        middle, abs=3
    )
    assert reading.faults() == []


def test_a_font_stretch_applies_to_its_own_figure_only():
    def stretch():
        plot = plot_confusion_matrix([[1, 2], [3, 4]], fontsize=11.5)
        return {plot.texts[0, 0].get_stretch(), plot.ax.get_xticklabels()[0].get_stretch()}

    with mpl.rc_context({"font.stretch": "condensed"}):
        assert stretch() == {"condensed"}
    assert stretch() == {"normal"}


def test_formulas_are_parsed_correctly_in_several_threads():
    def draw(seed):
        names = [rf"$\alpha_{{{seed}}}^{{{index}}} + \sqrt{{x}}$" for index in range(4)]
        plot = plot_confusion_matrix(simulated(4, names), math=True, figure=Figure())
        plot.figure.savefig(io.BytesIO(), dpi=30, bbox_inches="tight")
        return all(label.get_parse_math() for label in plot.ax.get_yticklabels())

    interval = sys.getswitchinterval()
    sys.setswitchinterval(1e-5)
    try:
        with ThreadPoolExecutor(4) as pool:
            assert list(pool.map(draw, range(8))) == [True] * 8
    finally:
        sys.setswitchinterval(interval)


def test_a_string_looks_the_same_drawn_once_or_many_times():
    text = plot_confusion_matrix([[1234, 2], [3, 4]], cmap=["white", "white"]).texts[0, 0]
    positions = [(x, y) for x in (0, 0.77) for y in (0.1, 0.5, 1)]
    together, apart = (RendererAgg(400, 400, 100) for _ in range(2))
    text.draw_at(together, positions)
    for position in positions:
        text.draw_at(apart, [position])
    ink = [np.asarray(each.buffer_rgba())[..., 3].astype(int) for each in (together, apart)]
    assert ink[0].sum() > 10_000
    assert np.abs(ink[0] - ink[1]).max() < 8
