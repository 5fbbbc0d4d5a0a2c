"""Spelling numbers, and measuring, wrapping and shortening strings."""

from decimal import ROUND_HALF_UP, Decimal

import matplotlib as mpl
import numpy as np
import pytest
from matplotlib.textpath import text_to_path

from cmplot import plot_confusion_matrix
from cmplot.core import digits
from cmplot.draw.typeface import typeface
from cmplot.draw.wrapping import Roster, shorten, wrap
from tests.plots.samples import simulated
from tests.probe import Reading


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
                assert digits.share(part / total, decimals) == expected


def test_large_counts_are_spelled_out():
    assert digits.number(10**15 + 1) == "1,000,000,000,000,001"


@pytest.mark.parametrize("text", ["automobile", "AVATAR To", "12,345.6%", "Ωμέγα длинный"])
def test_widths_match_matplotlibs(text):
    face = typeface([text])
    theirs = text_to_path.get_text_width_height_descent(text, face.properties(100), False)[0] / 100
    assert face.width(text) == pytest.approx(theirs, abs=0.2)


def test_a_character_that_the_font_lacks_comes_from_another():
    mpl.rcParams["font.family"] = ["DejaVu Serif"]
    names = ["שלום", "ᚁᚂᚃ"]  # in matplotlib's DejaVu Sans, and not in its Serif
    plot = plot_confusion_matrix(simulated(2, names), title=names[1])
    plot.save("figure.pdf")  # a missing glyph would warn
    assert plot.ax.get_yticklabels()[0].get_fontfamily() == ["DejaVu Serif", "DejaVu Sans"]
    assert Reading(plot).faults() == []


def test_wrapping_keeps_every_letter_within_the_limit():
    face, text = typeface(), "a supercalifragilistic word_with_joints and more"
    lines = wrap(text, face, 6)
    assert "".join(lines).replace(" ", "") == text.replace(" ", "")
    assert face.widest(lines) <= 6


@pytest.mark.parametrize("seed", range(30))
def test_shortened_names_fit_and_stay_distinct(seed):
    rng = np.random.default_rng(seed)
    words = ["left", "lobe", "carcinoma", "carcinoid", "of", "the", "1", "2"]
    joint = rng.choice([" ", "_", ""])
    names = list(
        dict.fromkeys(joint.join(rng.choice(words, rng.integers(1, 7))) for _ in range(40))
    )
    limit, lines = rng.uniform(4, 14), int(rng.integers(1, 3))
    short = shorten(names, typeface(), limit, lines, Roster(names))
    assert len(set(short)) == len(names)
    assert typeface().widest(short) <= limit
    assert max(label.count("\n") for label in short) < lines


def test_shortening_keeps_the_part_that_differs():
    names = ["malignant neoplasm of the lung", "malignant neoplasm of the liver"]
    assert [label.split("…")[1] for label in shorten(names, typeface(), 8, 1, Roster(names))] == [
        "lung",
        "liver",
    ]


def test_a_name_is_shortened_against_those_that_are_not_shown():
    names = [f"carcinoma of the {side} lobe, stage {n}" for side in ("left", "right") for n in "12"]
    (label,) = shorten(names[3:], typeface(), 9, 1, Roster(names))
    assert label.split("…")[1:] == ["right", "2"]
    assert shorten(names[3:], typeface(), 3, 1, Roster(names))[0].endswith("#3")
