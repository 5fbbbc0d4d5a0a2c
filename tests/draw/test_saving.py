import io
import multiprocessing
import os
import shutil
import subprocess
import threading
import time
import xml.etree.ElementTree as ET
from concurrent.futures import ThreadPoolExecutor
from pathlib import Path

import matplotlib as mpl
import matplotlib.image
import numpy as np
import pypdfium2
import pytest
from matplotlib.backends.backend_pdf import PdfPages
from matplotlib.figure import Figure
from matplotlib.font_manager import fontManager

from cmplot import WORDS, plot_confusion_matrix, plot_report
from tests.plots.samples import GRADES, simulated, with_peak
from tests.probe import Reading


def saved(cm, kind, **look):
    data = io.BytesIO()
    plot_confusion_matrix(cm, figure=Figure(), **look).save(data, dpi=100, format=kind)
    return data.getvalue()


def pdf_text(source, page=0):
    return pypdfium2.PdfDocument(source)[page].get_textpage().get_text_range()


def test_svg_has_names_and_numbers_as_text():
    names = ["<script>&", "$5-$10", "bell\x07"]
    texts = ET.fromstring(saved(simulated(3, names), "svg")).iter(
        "{http://www.w3.org/2000/svg}text"
    )
    expected = {"<script>&", "$5-$10", "bell\ufffd", str(simulated(3).counts[0, 0])}
    assert expected <= {text.text for text in texts}


def test_pdf_has_truetype_text_at_the_exact_width():
    mpl.rcParams["savefig.bbox"] = "tight"
    data = saved(GRADES, "pdf", width=3.3, metrics=True)
    assert b"/FontFile2" in data
    assert b"/Type3" not in data
    assert pypdfium2.PdfDocument(data)[0].get_width() == pytest.approx(3.3 * 72)
    assert {"90", "81.8%", "Predicted"} <= set(pdf_text(data).split())


@pytest.mark.parametrize("k", [5, 70, 600])
def test_pdf_and_png_paint_the_same_cells(k):
    cm = with_peak(k, 1, k - 2)
    page = pypdfium2.PdfDocument(saved(cm, "pdf"))[0]
    pdf = page.render(scale=100 / 72, rev_byteorder=True).to_numpy()[..., :3] / 255
    png = matplotlib.image.imread(io.BytesIO(saved(cm, "png")))[..., :3]

    def coarse(image):
        height, width = np.array(png.shape[:2]) // 20
        return (
            image[: height * 20, : width * 20].reshape(height, 20, width, 20, 3).mean(axis=(1, 3))
        )

    assert np.abs(coarse(pdf) - coarse(png)).max() < 0.15


def test_cells_with_lines_between_them_do_not_overlap_in_a_vector_file():
    """Viewers widen a thin stroke to a pixel, which would show as a sliver beyond the line."""
    svg = saved(with_peak(5, 1, 3), "svg").decode()
    cells = svg.split('id="cells_1"')[1].split("</g>")[0]
    assert "fill: #" in cells
    assert "stroke: #" not in cells


def test_raster_text_lands_where_vector_text_does():
    plot = plot_confusion_matrix([[1, 88], [7, 4000]], cmap=["white", "white"])
    reading = Reading(plot)
    plot.figure.canvas.draw()
    dark = np.asarray(plot.figure.canvas.buffer_rgba())[::-1, :, 0] < 200
    inside = reading.within(plot.ax)
    assert len(inside) == 4
    for seen, _, _ in inside:
        x, y = seen.centre.astype(int)
        rows, columns = np.nonzero(dark[y - 30 : y + 30, x - 30 : x + 30])
        middle = (columns.min() + columns.max() + 1) / 2, (rows.min() + rows.max() + 1) / 2
        assert np.add(middle, (x - 30, y - 30)) == pytest.approx(seen.centre, abs=2)


@pytest.mark.parametrize("kind", ["png", "svg", "pdf"])
def test_same_bytes_each_time_and_from_each_thread(kind):
    matrices = [simulated(4, seed=seed) for seed in range(4)]
    alone = [saved(cm, kind, metrics=True) for cm in matrices]
    before = dict(mpl.rcParams)
    with ThreadPoolExecutor(4) as pool:
        together = list(pool.map(lambda cm: saved(cm, kind, metrics=True), matrices))
    assert together == alone
    assert len(set(alone)) == 4
    assert dict(mpl.rcParams) == before


@pytest.mark.parametrize("kind", ["png", "svg", "pdf"])
def test_saving_twice_gives_the_same_bytes(kind, tmp_path):
    plot = plot_confusion_matrix(simulated(70), metrics=True, width=4)
    paths = [tmp_path / f"{name}.{kind}" for name in "ab"]
    plot.save(paths[0])
    plot.save("between.png", dpi=50)
    plot.save(paths[1])
    assert paths[0].read_bytes() == paths[1].read_bytes()


def test_pages_of_one_pdf():
    with mpl.rc_context({"pdf.fonttype": 42}), PdfPages("pages.pdf") as pages:
        plot_confusion_matrix([[0.25, 0.75], [0, 1]], annot="fraction").save(pages)
        plot_confusion_matrix(GRADES).save("meanwhile.pdf")
        pages.savefig(plot_confusion_matrix(GRADES).figure)
    assert {"0.25", "1.00"} <= set(pdf_text("pages.pdf", 0).split())
    assert "90" in pdf_text("pages.pdf", 1).split()


def test_a_failed_save_leaves_the_old_file(tmp_path):
    path = tmp_path / "figure.png"
    path.write_bytes(b"old")
    plot = plot_confusion_matrix(GRADES)
    plot.figure.text(0, 0, r"$\nonsense$")
    with pytest.raises(ValueError, match="nonsense"):
        plot.save(path)
    assert [file.read_bytes() for file in tmp_path.iterdir()] == [b"old"]


def test_open_files(tmp_path):
    plot = plot_confusion_matrix(GRADES)
    with open("named.png", "wb") as file:
        plot.save(file)
    assert (tmp_path / "named.png").read_bytes().startswith(b"\x89PNG")
    plot.save(text := io.StringIO(), format="svg")
    assert "<svg" in text.getvalue()
    with pytest.raises(TypeError, match='"wb"'):
        plot.save(io.StringIO(), format="png")


@pytest.mark.parametrize(
    ("path", "error", "message"),
    [
        ("figure", ValueError, r"\.png"),
        ("figure.docx", ValueError, "'docx' is not"),
        (io.BytesIO(), ValueError, "format="),
        ("missing/figure.png", FileNotFoundError, "folder missing does not exist"),
    ],
)
def test_bad_targets(path, error, message, tmp_path):
    with pytest.raises(error, match=message):
        plot_confusion_matrix(GRADES).save(path)
    assert list(tmp_path.iterdir()) == []


def test_other_options_go_to_savefig():
    plot = plot_confusion_matrix(GRADES)
    plot.save("clear.png", 50, transparent=True, metadata={"Title": "Grades"})
    assert matplotlib.image.imread("clear.png")[0, 0, 3] == 0
    assert b"Grades" in Path("clear.png").read_bytes()


def test_a_read_only_file_is_kept():
    (path := Path("kept.png")).write_bytes(b"old")
    path.chmod(0o444)
    with pytest.raises(PermissionError):
        plot_confusion_matrix(GRADES).save(path)
    assert path.read_bytes() == b"old"


@pytest.mark.parametrize(("kind", "touched"), [("png", set()), ("pdf", {"pdf.fonttype"})])
def test_saving_touches_only_the_settings_that_its_format_needs(kind, touched):
    plot, before, during = plot_confusion_matrix(GRADES), dict(mpl.rcParams), {}
    plot.figure.canvas.mpl_connect("draw_event", lambda _: during.update(mpl.rcParams))
    plot.save(f"figure.{kind}")
    assert {key for key in before if during[key] != before[key]} == touched


@pytest.mark.skipif(not hasattr(os, "fork"), reason="needs fork")
@pytest.mark.filterwarnings("ignore::DeprecationWarning")
def test_a_child_that_is_forked_during_a_save_can_save():
    plot, drawing = plot_confusion_matrix(GRADES, figure=Figure()), threading.Event()
    plot.figure.canvas.mpl_connect("draw_event", lambda _: (drawing.set(), time.sleep(0.3)))
    saver = threading.Thread(target=plot.save, args=["parent.pdf"])
    saver.start()
    drawing.wait(30)
    child = multiprocessing.get_context("fork").Process(target=saved, args=(GRADES, "pdf"))
    child.start()
    child.join(30)
    child.kill()
    saver.join()
    assert child.exitcode == 0


@pytest.mark.skipif(not shutil.which("gs"), reason="needs Ghostscript")
@pytest.mark.parametrize("ending", [".ttf", ".otf"])
def test_ghostscript_reads_an_eps_in_either_kind_of_font(ending):
    fonts = [f for f in fontManager.ttflist if f.fname.endswith(ending) and f.style == "normal"]
    usable = [f.name for f in fonts if f.weight == 400 and ("Sans" in f.name or "Roman" in f.name)]
    if not usable:
        pytest.skip("needs such a font")
    mpl.rcParams["font.family"] = min(usable)
    plot_confusion_matrix(GRADES).save("figure.eps")
    assert (
        subprocess.run(["gs", "-q", "-sDEVICE=nullpage", "-o", "-", "figure.eps"]).returncode == 0
    )


def test_a_control_character_in_any_phrase_leaves_the_svg_valid():
    words = {phrase: phrase + "\x07" for phrase in WORDS}
    plot_report(GRADES, words=words, title="bell\x07").save(svg := io.BytesIO(), format="svg")
    assert "bell" in "".join(ET.fromstring(svg.getvalue()).itertext())


@pytest.mark.parametrize("kind", ["png", "svg", "pdf"])
def test_a_figure_on_the_cairo_backend_saves_as_any_other(kind):
    cairo = pytest.importorskip("matplotlib.backends.backend_cairo", exc_type=ImportError)
    figure = cairo.FigureCanvasCairo(Figure()).figure
    plot = plot_confusion_matrix(GRADES, figure=figure)
    plot.save(data := io.BytesIO(), dpi=100, format=kind)
    assert data.getvalue() == saved(GRADES, kind)
    plot.save(data := io.BytesIO(), format=kind, backend="cairo")
    assert len(data.getvalue()) > 5000


def test_cairo_draws_the_same_picture_as_agg():
    pytest.importorskip("matplotlib.backends.backend_cairo", exc_type=ImportError)
    plot, images = plot_confusion_matrix(GRADES, metrics=True, figsize=(5, 4)), []
    for backend in ("agg", "cairo"):
        plot.save("figure.png", 100, backend=backend)
        image = matplotlib.image.imread("figure.png")[..., :3]
        images.append(image.reshape(20, 20, 25, 20, 3).mean(axis=(1, 3)))
    assert np.abs(images[0] - images[1]).max() < 0.1


def test_saving_leaves_the_colorbar_of_an_axes_that_was_placed_by_hand():
    figure = Figure(layout="constrained")
    plot = plot_confusion_matrix(GRADES, ax=figure.add_subplot(1, 2, 1))
    ax = figure.add_axes((0.6, 0.2, 0.3, 0.6))
    bar = figure.colorbar(ax.imshow([[1, 2]]))
    before = bar.ax.get_position(original=True).bounds
    plot.save("figure.png", 50)
    assert bar.ax.get_position(original=True).bounds == before
