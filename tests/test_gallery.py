"""Every gallery script runs, is legible, and draws exactly its baseline."""

from pathlib import Path

import matplotlib.style
import nbformat
import numpy as np
import pytest
from matplotlib.testing.compare import compare_images
from nbclient import NotebookClient

from cmplot import ConfusionMatrix, plot_confusion_matrix, read
from cmplot.formatting import numerals
from gallery.build import EXAMPLES, GALLERY, INTRODUCTION, name_of, run, section
from tests.probe import Reading

BASELINES = Path(__file__).parents[1] / "baseline_images"
TOLERANCE = 0.03  # RMS; one wrong digit on the largest page gives several times this
DPI = 100


def compared(example):
    mark = pytest.mark.mpl_image_compare(
        baseline_dir=str(BASELINES),
        filename=f"{name_of(example)}.png",
        tolerance=TOLERANCE,
        style="default",
        savefig_kwargs={"dpi": DPI},
    )
    return pytest.param(example, marks=[mark, pytest.mark.images], id=name_of(example))


@pytest.mark.parametrize("example", list(map(compared, EXAMPLES)))
def test_example_matches_its_baseline(example):
    return run(example)["plot"].figure


@pytest.mark.parametrize("example", EXAMPLES, ids=name_of)
def test_example_is_legible_and_on_the_gallery_page(example):
    variables = run(example)
    assert Reading(variables["plot"]).faults() == []
    page = (GALLERY / "README.md").read_text(encoding="utf-8")
    assert page.startswith(INTRODUCTION)
    assert section(example, variables).partition(" width=")[0] in page
    assert (GALLERY / "images" / f"{name_of(example)}.png").exists()


def difference_from(baseline, plot):
    """What the image comparison reports, which is None if it passes."""
    plot.figure.savefig("drawn.png", dpi=DPI)
    return compare_images(str(BASELINES / baseline), "drawn.png", TOLERANCE, in_decorator=True)


@pytest.mark.images
def test_the_comparison_fails_if_one_digit_changes(monkeypatch):
    matplotlib.style.use("default")
    (report,) = (example for example in EXAMPLES if name_of(example) == "report")
    before = run(report)["plot"]
    assert difference_from("report.png", before) is None
    number = numerals.number
    monkeypatch.setattr(
        numerals, "number", lambda *a, **k: number(*a, **k).replace("3,049", "8,049")
    )
    after = run(report)["plot"]
    assert np.not_equal(Reading(before).texts, Reading(after).texts).sum() == 1
    assert difference_from("report.png", after)["rms"] > 3 * TOLERANCE


@pytest.mark.images
def test_the_comparison_fails_if_two_labels_swap():
    matplotlib.style.use("default")
    counts = read(GALLERY / "data" / "digits.csv").counts
    names = (GALLERY / "data" / "digit_names.txt").read_text().split()

    def difference():
        cm = ConfusionMatrix(counts, names)
        plot = plot_confusion_matrix(cm, metrics=True, title="Handwritten digits")
        return difference_from("digits.png", plot)

    assert difference() is None
    names[4], names[5] = names[5], names[4]
    assert difference()["rms"] > 3 * TOLERANCE


def test_the_notebook_runs_to_a_paper_figure(tmp_path, monkeypatch):
    monkeypatch.delenv("MPLBACKEND")
    notebook = nbformat.read(GALLERY / "walkthrough.ipynb", as_version=4)
    NotebookClient(notebook, timeout=120).execute()
    outputs = [output for cell in notebook.cells for output in cell.get("outputs", [])]
    assert sum("image/png" in output.get("data", {}) for output in outputs) == 5
    assert (tmp_path / "digits.pdf").read_bytes().startswith(b"%PDF")
