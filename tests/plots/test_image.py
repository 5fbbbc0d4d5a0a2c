"""Edits to the image and the colour bar, and how viewers show the cells of a saved figure."""

import pickle
import shutil
import subprocess

import matplotlib as mpl
import matplotlib.pyplot as plt
import numpy as np
import pytest
from matplotlib.colors import BoundaryNorm, LogNorm, Normalize
from matplotlib.transforms import Affine2D
from PIL import Image

from cmplot import plot_confusion_matrix, plot_difference, plot_grid, plot_report
from tests.plots.samples import GRADES, simulated
from tests.probe import Reading

SPARSE = [[900, 0, 3], [40, 500, 0], [0, 1, 70]]


def shows(reading, cell, color, ax=None):
    return reading.colour(*cell, ax) == pytest.approx(mpl.colors.to_rgb(color), abs=0.01)


@pytest.mark.parametrize("colorbar", [True, False])
@pytest.mark.parametrize(
    ("norm", "limits"), [(LogNorm, (1, 900)), (Normalize, (0, 900)), (lambda: "log", (1, 900))]
)
def test_a_new_norm_takes_its_limits_from_the_data(norm, limits, colorbar):
    plot = plot_confusion_matrix(SPARSE, normalize=False, colorbar=colorbar)
    plot.image.set_norm(norm())
    assert [image.get_clim() for image in plot.ax.images] == [limits] * 2
    reading, errors = Reading(plot), plot.ax.images[1]
    assert shows(reading, (1, 0), errors.cmap(float(plot.image.norm(40))))
    assert shows(reading, (0, 1), "white")
    assert reading.faults() == []


def test_a_new_norm_keeps_the_unit_of_the_ticks():
    plot = plot_confusion_matrix(SPARSE)
    plot.image.set_norm(LogNorm())
    assert {"1%", "10%"} <= set(Reading(plot).texts)


def test_a_new_norm_covers_every_matrix_of_a_grid():
    plot = plot_grid({"small": GRADES.counts, "large": GRADES.counts * 100}, False)
    plot.image.set_norm(LogNorm())
    assert plot.image.get_clim() == (10, 9000)


def test_a_new_norm_sees_the_smallest_cell_of_a_matrix_too_large_for_its_array():
    counts = np.diag(np.full(1100, 500)) + np.eye(1100, k=9, dtype=int) * 20
    counts[0, 8] = 2
    plot = plot_confusion_matrix(counts, normalize=False)
    plot.image.set_norm(LogNorm())
    assert plot.image.get_clim() == (2, 500)


def test_the_second_of_two_scales_takes_a_new_norm_alone():
    plot = plot_confusion_matrix(SPARSE, vmax=(900, 50), colorbar=False)
    plot.ax.images[1].set_norm(LogNorm())
    assert [image.get_clim() for image in plot.ax.images] == [(0, 900), (1, 40)]


def test_a_boundary_norm_gives_steps_in_both_hues():
    plot = plot_confusion_matrix(simulated(20), normalize=False)
    plot.image.set_norm(BoundaryNorm([0, 1, 100, 1000], 256))
    reading = Reading(plot)
    assert len({tuple(reading.colour(*cell)) for cell in np.ndindex(20, 20)}) == 3


def test_a_new_colormap_recolours_every_cell_and_removes_the_key():
    plot = plot_confusion_matrix(SPARSE)
    plot.image.set_cmap("magma")
    reading = Reading(plot)
    for cell in np.ndindex(3, 3):
        assert shows(reading, cell, mpl.colormaps["magma"](plot.image.get_array()[cell] ** 0.5))
    assert "Errors" not in reading.texts
    plot.ax.images[1].set_cmap("Reds")
    assert shows(Reading(plot), (1, 0), mpl.colormaps["Reds"]((40 / 540) ** 0.5))


@pytest.mark.parametrize("look", [{}, {"cmap": "viridis"}])
def test_masked_cells_show_the_page_or_the_bad_colour(look):
    plot = plot_confusion_matrix(
        [[9, 1, 0], [2, 8, 0], [0, 0, 0]], ["a", "b", "background"], **look
    )
    before = Reading(plot)
    plot.image.set_data(np.ma.masked_where(np.eye(3, dtype=bool), plot.image.get_array()))
    reading = Reading(plot)
    assert shows(reading, (0, 0), "white")
    assert shows(reading, (2, 2), "0.89")  # the cell that was outside the scale stays grey
    assert reading.faults() == []
    plot.image.set_cmap(plot.image.get_cmap().with_extremes(bad="green"))
    reading = Reading(plot)
    assert [shows(reading, cell, "green") for cell in [(0, 0), (2, 2)]] == [True, True]
    assert shows(reading, (1, 0), before.colour(1, 0))


def test_a_cell_can_be_masked_in_place():
    plot = plot_confusion_matrix(GRADES, annot=False)
    plot.image.get_array()[1, 1] = np.ma.masked
    assert shows(Reading(plot), (1, 1), "white")


@pytest.mark.parametrize(
    ("edit", "advice"),
    [
        (lambda image: image.set_extent((0, 3, 3, 0)), "set_xlim"),
        (lambda image: image.set_interpolation("bilinear"), "imshow"),
        (lambda image: image.set_transform(Affine2D().rotate(1)), "set_xlim"),
        (lambda image: image.set_alpha(np.ones((3, 3))), "masked"),
        (lambda image: image.set_data(np.ones((4, 4))), "3 rows"),
        (lambda image: image.errors.set_data(np.ones((3, 3))), "plot.image"),
    ],
)
def test_an_edit_that_cannot_be_honoured_raises_and_changes_nothing(edit, advice):
    plot = plot_confusion_matrix(GRADES)
    before = Reading(plot).pixels
    with pytest.raises(ValueError, match=advice):
        edit(plot.image)
    plot.image.set(interpolation="none", extent=plot.image.get_extent())
    assert np.array_equal(Reading(plot).pixels, before)


@pytest.mark.parametrize(
    ("look", "loc", "along"), [({}, "top", 1), ({"width": 2, "annot": False}, "right", 0)]
)
def test_the_place_of_the_colorbars_label_survives_a_resize(look, loc, along):
    plot = plot_confusion_matrix(GRADES, **look)
    plot.colorbar.set_label("Essays", loc=loc)
    Reading(plot)
    plot.figure.set_size_inches(7, 6)
    reading = Reading(plot)
    label, box = next(s for s in reading.seen if s.text == "Essays"), plot.colorbar.ax.bbox
    assert label.corners[:, along].max() == pytest.approx(box.max[along], abs=2)
    assert not box.contains(*label.centre)
    assert reading.faults() == []


def test_both_hues_still_share_their_norm_after_pickling():
    figure = pickle.loads(pickle.dumps(plot_confusion_matrix(GRADES).figure))
    correct, errors = figure.axes[0].images
    correct.set_norm(Normalize())
    Reading(figure)
    assert errors.get_clim() == correct.get_clim() == pytest.approx((1 / 11, 9 / 11))


@pytest.mark.parametrize("kind", ["png", "svg"])
@pytest.mark.parametrize(
    "limits", [(0, 1), (0.3, 0.30001), (500, 900), (-1e6, 1e6), (59.4, 70), (40, -3)]
)
def test_any_view_draws(limits, kind):
    cm = simulated(60)
    for plot in (plot_confusion_matrix(cm), plot_difference(cm, simulated(60, seed=1))):
        plot.ax.set(xlim=limits, ylim=limits)
        plot.save(f"view.{kind}", 40)
        assert plot.ax.get_xlim() == limits


VIEWERS = {
    "svg": "rsvg-convert -d {dpi} -p {dpi} -b white figure.svg -o seen.png",
    "pdf": "pdftoppm -r {dpi} -png -singlefile figure.pdf seen",
}


@pytest.mark.parametrize("kind", VIEWERS)
@pytest.mark.parametrize(
    ("draw", "k", "dpi"),
    [
        (lambda cm: plot_confusion_matrix(cm, width=3.5, highlights=False), 100, 300),
        (lambda cm: plot_confusion_matrix(cm, width=3.5, highlights=False), 1000, 300),
        (lambda cm: plot_report(cm, ci=None, highlights=False), 1000, 96),
    ],
)
def test_a_viewer_shows_a_vector_file_like_the_png(draw, k, dpi, kind):
    command = VIEWERS[kind].format(dpi=dpi).split()
    if not shutil.which(command[0]):
        pytest.skip(f"{command[0]} is not installed")
    plot = draw(simulated(k))
    plot.save("figure.png", dpi)
    plot.save(f"figure.{kind}")
    subprocess.run(command, check=True)
    png, seen = (
        np.asarray(Image.open(f"{n}.png").convert("RGB")) / 255 for n in ("figure", "seen")
    )
    points = plot.ax.transData.transform([(i, i) for i in range(k)]) * dpi / plot.figure.dpi
    x, y = points[:, 0].astype(int), (plot.figure.get_figheight() * dpi - points[:, 1]).astype(int)
    blueness = seen[..., 2] - seen[..., 0]
    assert np.max([blueness[y + up, x] for up in (-1, 0, 1)], axis=0)[1:-1].min() > 0.15
    inside = np.s_[y[0] : y[-1], x[0] : x[-1]]
    assert 1 - seen[inside].mean() == pytest.approx(1 - png[inside].mean(), rel=0.25)
    if k == 100:  # not blurred: a cell has its own colour two pixels from its centre
        assert seen[y + 2, x - 2] == pytest.approx(png[y, x], abs=0.02)


def test_a_dense_matrix_keeps_a_small_svg_and_a_vector_diagonal(tmp_path):
    counts = np.random.default_rng(0).integers(1, 4, (400, 400)) + np.diag(np.full(400, 5000))
    plot_confusion_matrix(counts).save(path := tmp_path / "dense.svg")
    cells = path.read_text().split('id="cells_1"')[1].split("<g id=")[0]
    assert path.stat().st_size < 1e6
    assert (cells.count("<image"), cells.count("M ")) == (1, 401)


def test_a_users_colorbar_of_a_classic_figure_is_left_alone():
    plot = plot_confusion_matrix(GRADES, cmap="Blues", normalize=False)
    bar = plt.colorbar()
    assert "80" in Reading(plot).texts
    assert not bar.ax.artists


@pytest.mark.parametrize("counts", [SPARSE, np.zeros((3, 3))])
def test_autoscaling_returns_to_the_whole_matrix_and_the_range_of_the_data(counts):
    plot = plot_confusion_matrix(counts, vmax=5000)
    plot.ax.set(xlim=(0, 1), ylim=(1, 0))
    plot.ax.autoscale()
    plot.image.autoscale()
    assert (plot.ax.get_xlim(), plot.ax.get_ylim()) == ((-0.5, 2.5), (2.5, -0.5))
    assert plot.image.get_clim() == (0, np.max(counts) or 1)


def test_a_users_colorbar_gets_ticks_that_suit_the_scale():
    plot = plot_confusion_matrix(GRADES)
    bar = plt.colorbar()
    Reading(plot)
    assert list(bar.get_ticks()) == [0, 0.05, 0.25, 0.5, 1]
    plot = plot_difference(simulated(4), simulated(4, seed=1), width=3.3)
    plt.colorbar(location="bottom")
    assert Reading(plot).faults() == []
