"""Figures in another language, with maths, and set by TeX."""

import pickle
import re
import shutil
import subprocess
from pathlib import Path

import matplotlib as mpl
import numpy as np
import pypdfium2
import pytest
from matplotlib.figure import Figure
from matplotlib.text import Text

import cmplot
from cmplot import WORDS, ConfusionMatrix, plot_confusion_matrix
from cmplot.draw.text.markup import to_tex
from tests.plots.samples import GRADES, simulated, tick_texts
from tests.probe import Reading

FOREIGN = {phrase: " ".join(["ж", *re.findall(r"\{\w+\}", phrase)]) for phrase in WORDS}
needs_tex = pytest.mark.skipif(
    not all(map(shutil.which, ["latex", "pdflatex", "dvipng"])), reason="needs TeX"
)


def greek(k, scale=1, seed=0, **roles):
    return ConfusionMatrix(
        simulated(k, seed=seed, correct=2000).counts * scale,
        [f"δοκιμή {i}" for i in range(k)],
        values="counts",
        **roles,
    )


def paired(k):
    actual, before, after = np.random.default_rng(0).integers(0, k, (3, 5000))
    return cmplot.compare(actual, before, np.where(before % 2, actual, after))


FIGURES = {
    "metrics": lambda **o: plot_confusion_matrix(
        greek(3), normalize=True, metrics=True, ci=0.975, **o
    ),
    "others": lambda **o: plot_confusion_matrix(
        greek(3),
        annot="both",
        metrics=["f0.5", "f3", "youden", "mcc", "support", "predicted_count"],
        ci=True,
        **o,
    ),
    "weighted": lambda **o: plot_confusion_matrix(
        greek(3, 0.0013), annot="fraction", metrics=True, **o
    ),
    "many": lambda **o: plot_confusion_matrix(
        greek(300), normalize="all", metrics=True, width=3.3, **o
    ),
    "groups": lambda **o: plot_confusion_matrix(
        greek(99),
        groups={f"δοκιμή {i}": i // 20 for i in range(99)},
        colorbar=False,
        width=3.3,
        **o,
    ),
    "focus": lambda **o: plot_confusion_matrix(
        greek(9, background="δοκιμή 0").focus(3), metrics=True, **o
    ),
    "outcomes": lambda **o: cmplot.plot_outcomes(greek(2), "δοκιμή 1", **o),
    "regions": lambda **o: cmplot.plot_outcomes(
        greek(3, 0.5), "δοκιμή 1", metrics=["recall", "kappa"], **o
    ),
    "top": lambda **o: cmplot.plot_top_confusions(greek(9, 700), annot="both", **o),
    "grid": lambda **o: cmplot.plot_grid(
        {i: greek(2, i, positive="δοκιμή 1") for i in (1, 2)}, ci=True, **o
    ),
    "difference": lambda **o: cmplot.plot_difference(greek(3), greek(3, seed=1), **o),
    "paired": lambda **o: cmplot.plot_difference(
        paired(3), metrics=["accuracy", "recall", "kappa"], **o
    ),
    "folds": lambda **o: cmplot.plot_folds([greek(3), greek(3, seed=1), greek(2)], **o),
    "one class": lambda **o: cmplot.plot_top_confusions(greek(9), actual="δοκιμή 1", **o),
    "falls": lambda **o: cmplot.plot_difference(greek(200), greek(200, seed=1), **o),
    "forest": lambda **o: cmplot.plot_metrics(
        {"ξ": {i: greek(2, seed=i, positive="δοκιμή 1") for i in range(9)}},
        ["ppv", "kappa", "lr_positive"],
        max_rows=5,
        **o,
    ),
    "forest of classes": lambda **o: cmplot.plot_metrics(greek(3), **o),
    "forest of changes": lambda **o: cmplot.plot_metrics(paired(40), ["recall"], **o),
    "own metrics": lambda **o: cmplot.plot_folds(
        [greek(3), greek(3, seed=1)], metrics={"ω": 0.25, "ψ": "recall"}, **o
    ),
    "report": lambda **o: cmplot.plot_report(greek(30), **o),
    "two-class report": lambda **o: cmplot.plot_report(greek(2), positive="δοκιμή 1", **o),
}


@pytest.mark.parametrize("name", FIGURES)
def test_no_english_and_no_decimal_point_is_left(name):
    english = Reading(FIGURES[name]()).texts
    reading = Reading(FIGURES[name](words=FOREIGN | {"F3": "ж"}, decimal=","))
    assert any(re.search("[A-Za-z]{2}", text) for text in english)
    assert [text for text in reading.texts if re.search(r"[A-Za-z.]", text)] == []
    assert reading.faults() == []


@pytest.mark.parametrize("name", FIGURES)
def test_every_kind_of_figure_can_be_pickled(name):
    plot = FIGURES[name](decimal=",", figure=Figure())
    assert Reading(pickle.loads(pickle.dumps(plot))).texts == Reading(plot).texts


def test_decimal_commas_part_thousands_with_a_thin_space():
    plot = plot_confusion_matrix([[12345, 55], [1, 2]], annot="both", decimal=",")
    assert plot.texts[0, 0].get_text() == "12\u2009345\n99,6%"


def test_a_phrase_can_be_reordered_or_removed():
    words = {"{metric} {value}": "{value} {metric}", "n = {n}": "", "Predicted": ""}
    texts = Reading(plot_confusion_matrix(GRADES, metrics=["accuracy"], words=words)).texts
    assert "77.4% Accuracy" in texts
    assert not {"n = 310", "Predicted"} & set(texts)


def test_every_phrase_in_the_table_is_used():
    source = "".join(
        p.read_text(encoding="utf-8")
        for p in Path(cmplot.__file__).parent.rglob("*.py")
        if p.parent.name != "phrases"
    )
    phrases = [phrase for phrase in WORDS if "{" in phrase]
    assert [phrase for phrase in phrases if f'"{phrase}"' not in source] == []


def test_maths_is_fitted_at_its_drawn_size():
    names = [r"$\pi^+$", r"$K^0_S \to \pi^+ \pi^-$", r"$\frac{a}{b}$", "$5_$"]
    plot = plot_confusion_matrix(simulated(4, names), math=True, title=r"$\alpha = 0.1$", width=3)
    assert tick_texts(plot.ax.yaxis) == names
    assert [label.get_parse_math() for label in plot.ax.get_yticklabels()] == [True] * 3 + [False]
    assert Reading(plot).faults() == []
    assert (
        min(label.get_window_extent().x0 for label in plot.ax.get_yticklabels())
        < 0.2 * plot.figure.bbox.width
    )


def test_superscripts_reach_six_points():
    plot = plot_confusion_matrix(GRADES.counts, [r"$\pi^+$", "$K^+$", "$p$"], math=True, width=3.3)
    assert 0.7 * plot.ax.get_xticklabels()[0].get_fontsize() >= 6


def test_text_that_is_set_afterwards_follows_matplotlibs_rule():
    plot = plot_confusion_matrix(simulated(2, ["$1-$2", "$3-$4"]), title="$5 or $6")
    plot.ax.set_title(r"$\alpha$")
    plot.ax.set_xticklabels([r"$\beta$", r"$\gamma$"])
    plot.figure.draw_without_rendering()
    assert plot.ax.title.get_parse_math()
    assert [label.get_parse_math() for label in plot.ax.get_xticklabels()] == [True, True]
    assert [label.get_parse_math() for label in plot.ax.get_yticklabels()] == [False, False]


@pytest.mark.parametrize("math", [False, True])
@pytest.mark.parametrize(
    "name",
    [
        r"\input{x}",
        r"$\input{x}$",
        r"$\text{\input{x}}$",
        r"$\text{^^5cinput}$",
        "$a%b$",
        "R&D_1 <5%",
    ],
)
def test_no_name_can_run_a_tex_command(name, math):
    source = to_tex(name, math)
    assert r"\input" not in source
    assert not re.search(r"(?<!\\)[$%&_#^<]", source)


def test_a_formula_passes_to_tex_only_with_math():
    assert to_tex(r"R&D $\pi^+$", True) == r"R\&D $\pi^+$"
    assert "$\\pi" not in to_tex(r"R&D $\pi^+$", False)


AWKWARD = ConfusionMatrix([[9999, 1], [0, 9]], ["R&D", r"a_b \relax"])


@needs_tex
def test_under_usetex_tex_sets_all_the_text_and_names_stay_literal():
    with mpl.rc_context({"text.usetex": True, "font.family": "serif"}):
        plot = plot_confusion_matrix(
            AWKWARD,
            annot="percent",
            metrics=["recall"],
            width=3,
            colorbar=False,
            title=None,
        )
    plot.save("figure.pdf")
    assert all(
        text.get_usetex()
        for text in plot.figure.findobj(Text)
        if text.get_text() and text.get_visible() and text.get_text() != "0.0"
    )
    assert b"DejaVu" not in Path("figure.pdf").read_bytes()
    text = pypdfium2.PdfDocument("figure.pdf")[0].get_textpage().get_text_range()
    assert {"R&D", "<0.1%", "\\relax"} <= set(text.split())


@needs_tex
@pytest.mark.skipif(
    not shutil.which("kpsewhich")
    or subprocess.run(["kpsewhich", "IEEEtran.cls"], capture_output=True).returncode,
    reason="needs IEEEtran",
)
def test_a_pgf_figure_fits_the_column_of_its_paper():
    mpl.rcParams["pgf.texsystem"] = "pdflatex"
    plot = plot_confusion_matrix(AWKWARD, annot="percent", width="ieee", colorbar=True)
    plot.save("figure.pgf")
    assert Reading(plot).cells()[0] == [">99.9%", "<0.1%"]
    body = r"\begin{figure}\input{figure.pgf}\end{figure}"
    Path("paper.tex").write_text(
        rf"\documentclass{{IEEEtran}}\usepackage{{pgf}}\begin{{document}}Text.{body}\end{{document}}"
    )
    log = subprocess.run(
        ["pdflatex", "-halt-on-error", "paper.tex"], capture_output=True, text=True
    )
    assert log.returncode == 0
    assert "Overfull" not in log.stdout
    text = pypdfium2.PdfDocument("paper.pdf")[0].get_textpage().get_text_range()
    assert {"R&D", "<0.1%"} <= set(text.split())
