"""Each test here fails if matplotlib changes something that `cmplot.draw.internals` relies on."""

import ast
import importlib
import inspect
import pickle
import re
import subprocess
import sys
import threading
from pathlib import Path

import matplotlib.pyplot as plt
import numpy as np
import pytest
from matplotlib.axes import Axes
from matplotlib.axis import Axis
from matplotlib.backends.backend_agg import RendererAgg
from matplotlib.figure import Figure
from matplotlib.text import Text
from matplotlib.ticker import FixedLocator, NullFormatter

import cmplot
from cmplot.draw.internals import artists, axes, hooks, lock, notebook
from cmplot.draw.panels.defaults import is_edited, set_defaults

PACKAGE = Path(cmplot.__file__).parent
OUTSIDE = [
    path
    for folder in ("draw", "plots", "cli")
    for path in sorted((PACKAGE / folder).rglob("*.py"))
    if "internals" not in path.parts
]
# Names with no underscore that matplotlib does not document.
UNDOCUMENTED = {
    *("titleOffsetTrans", "majorTicks", "minorTicks", "clipbox", "Ticker", "Gcf"),
    *("isDefault_majloc", "isDefault_majfmt", "__class__", "__dict__"),
}


def is_private(name):
    return name.startswith("_") and not name.endswith("__")


def find_own_private_names():
    names = {"_replace", "_asdict", "_fields", "_make"}  # of named tuples
    for path in PACKAGE.rglob("*.py"):
        for node in ast.walk(ast.parse(path.read_text("utf-8"))):
            if "internals" in path.parts:
                break
            if isinstance(node, ast.FunctionDef | ast.ClassDef):
                names.add(node.name)
            elif isinstance(node, ast.Name) and isinstance(node.ctx, ast.Store):
                names.add(node.id)
            elif isinstance(node, ast.Attribute) and isinstance(node.ctx, ast.Store):
                names |= {node.attr} if ast.unparse(node.value) == "self" else set()
    return names


def find_internal_uses(source, own_names):
    for node in ast.walk(ast.parse(source)):
        if isinstance(node, ast.Attribute):
            # The next test checks the attributes of self.
            is_foreign = is_private(node.attr) and node.attr not in own_names
            is_foreign = is_foreign and ast.unparse(node.value) not in ("self", "sys")
            is_used = is_foreign or node.attr in UNDOCUMENTED
        elif isinstance(node, ast.Import | ast.ImportFrom):
            parts = re.split(r"[ .,]+", ast.unparse(node))
            is_matplotlib = parts[1] in ("matplotlib", "mpl_toolkits")
            is_used = is_matplotlib and any(is_private(p) or p in UNDOCUMENTED for p in parts)
        elif isinstance(node, ast.Call):
            is_used = re.match(r"vars\(|(get|set|has|del)attr\([^,]+, '_", ast.unparse(node))
        else:
            continue
        if is_used:
            yield ast.unparse(node)


@pytest.mark.parametrize(
    "source",
    [
        "ax._sci(image)",
        "text._x = 1",
        "vars(ax).update(draw=f)",
        "getattr(ax, '_add_text')",
        "from matplotlib._pylab_helpers import Gcf",
        "from matplotlib import _api",
        "text.__class__ = Other",
        "ax.titleOffsetTrans",
    ],
)
def test_the_scan_finds_each_kind_of_use(source):
    assert list(find_internal_uses(source, set()))


def test_no_other_file_uses_an_internal():
    own_names = find_own_private_names()
    uses = {p.name: list(find_internal_uses(p.read_text("utf-8"), own_names)) for p in OUTSIDE}
    assert len(OUTSIDE) > 50
    assert {name: found for name, found in uses.items() if found} == {}


def test_no_other_subclass_touches_a_private_name_of_its_matplotlib_base():
    private, clashes = re.compile(r"(?:self\.|super\(\)\.|def )(_[a-zA-Z]\w*)"), {}
    for path in OUTSIDE:
        name = ".".join(path.relative_to(PACKAGE.parent).with_suffix("").parts)
        for cls in vars(importlib.import_module(name)).values():
            if not (inspect.isclass(cls) and cls.__module__ == name):
                continue
            bases = [base for base in cls.__mro__ if base.__module__.startswith("matplotlib")]
            if bases:
                theirs = private.findall("".join(map(inspect.getsource, bases)))
                clashes[cls.__name__] = set(private.findall(inspect.getsource(cls))) & set(theirs)
    assert "FastText" in clashes
    assert {name: found for name, found in clashes.items() if found} == {}


# artists.py


def test_this_matplotlibs_text_is_recognized():
    assert artists.is_text_recognized()


def test_a_copy_shares_nothing_that_an_edit_changes():
    tick = Figure().subplots().xaxis.get_major_ticks()[0]
    for original in (tick.label1, tick.tick1line):
        changes, before = [], repr(vars(original))
        duplicate = artists.copy_artist(original)
        duplicate.add_callback(changes.append)
        duplicate.set(color="red", visible=False, zorder=9)
        if isinstance(original, Text):
            duplicate.set(fontsize=30, text="x", position=(4, 5))
            assert original.get_fontsize() == 10
        else:
            duplicate.set(marker="o", markersize=30, data=([7], [8]))
            assert (original.get_marker(), original.get_xdata()[0]) != ("o", 7)
        assert repr(vars(original)) == before
        changes.clear()
        original.pchanged()
        assert changes == []


def test_a_tick_has_only_the_five_children_that_we_copy():
    tick = Figure().subplots().xaxis.get_major_ticks()[0]
    names = {name for name, value in vars(tick).items() if value in tick.get_children()}
    assert names == {"tick1line", "tick2line", "gridline", "label1", "label2"}
    assert len(tick.get_children()) == 5


def test_an_added_text_is_listed_unclipped_and_removable():
    ax, text = Figure().subplots(), Text()
    artists.add_unclipped_text(ax, text)
    assert list(ax.texts) == [text]
    assert text.get_clip_box() is None
    text.remove()
    assert not ax.texts


def test_remove_calls_the_remove_method():
    text, removed = Text(), []
    artists.set_remove_method(text, removed.append)
    text.remove()
    assert removed == [text]


# axes.py


def test_quick_axes_create_no_ticks():
    ax = axes.QuickAxes(Figure(), (0, 0, 1, 1))
    assert not {"majorTicks", "minorTicks"} & {*vars(ax.xaxis), *vars(ax.yaxis)}
    assert ax.xaxis.get_tick_params() == Figure().subplots().xaxis.get_tick_params()
    ax.tick_params(labelsize=3)
    assert ax.get_xticklabels()[0].get_fontsize() == 3


def test_titles_are_found():
    ax = Figure().subplots()
    ax.text(0, 0, "other")
    titles = tuple(ax.set_title(loc, loc=loc) for loc in ("center", "left", "right"))
    assert axes.get_titles(ax) == titles


def test_the_current_image_is_set():
    first, _ = plt.imshow([[1]]), plt.imshow([[2]])
    axes.set_current_image(plt.gca(), first)
    assert plt.gci() is first


def test_unshared_ticks_leave_the_limits_shared():
    a, b = Figure().subplots(2, sharex=True)
    axes.unshare_ticks(a.xaxis)
    a.xaxis.set(major_locator=FixedLocator([0.25]), major_formatter=NullFormatter())
    a.xaxis.set(minor_locator=FixedLocator([]), minor_formatter=NullFormatter())
    a.set_xlim(0, 9)
    assert b.get_xlim() == (0, 9)
    assert 0.25 not in b.get_xticks()


def test_default_ticks_are_told_from_chosen_ones():
    axis = Figure().subplots().xaxis
    assert axes.has_default_ticks(axis)
    axis.set(major_locator=FixedLocator([1]), major_formatter=NullFormatter())
    assert not axes.has_default_ticks(axis)


def test_a_label_can_be_placed_automatically_again():
    ax = Figure().subplots()
    ax.xaxis.set_label_coords(0.5, 0.5)
    ax.clear()
    axes.restore_auto_label_position(ax.xaxis)
    ax.set_xlabel("x")
    ax.figure.draw_without_rendering()
    assert 0 < ax.bbox.y0 - ax.xaxis.label.get_window_extent().y1 < 40


def test_an_axis_draws_the_ticks_in_its_pool_and_asks_for_them_by_the_public_method():
    ax, asked = Figure().subplots(), []
    ticks = ax.xaxis.get_major_ticks()
    assert axes.get_tick_pool(ax.xaxis) == ticks
    hooks.after_call(ax.xaxis, "get_major_ticks", asked.append)
    ax.set_xticks([0.1, 0.2])
    ax.figure.draw_without_rendering()
    assert asked[-1] == 2


@pytest.mark.parametrize("limit", [1, 1e9])  # the second needs an offset text
@pytest.mark.parametrize("length", [0, 4])
def test_an_axis_is_drawn_as_matplotlib_draws_it(length, limit):
    def draw(function):
        ax = Figure().subplots()
        ax.set(xlim=(0, limit), xlabel="x")
        ax.xaxis.set_label_coords(0.5, -0.08)
        ax.minorticks_on()
        ax.tick_params(length=length, grid_color="red", gridOn=True)
        renderer = RendererAgg(640, 480, 100)
        function(ax.xaxis, renderer)
        return bytes(renderer.buffer_rgba())

    assert draw(axes.draw_axis) == draw(Axis.draw)


def test_a_simple_axis_is_drawn_without_measuring_its_labels():
    axis, measured = Figure().subplots().xaxis, []
    axis.set_label_coords(0.5, -0.08)
    hooks.after_call(axis.get_ticklabels()[0], "get_window_extent", measured.append)
    axes.draw_axis(axis, RendererAgg(640, 480, 100))
    assert not measured


# hooks.py


def test_overrides_survive_pickling_and_can_be_removed():
    ax = Figure().subplots()
    hooks.replace_method(ax, "set_xmargin", ax.set_ymargin)
    duplicate = pickle.loads(pickle.dumps(ax))
    duplicate.set(xmargin=2)
    assert duplicate.margins() == (0.05, 2)
    hooks.restore_all_methods(duplicate)
    duplicate.set_xmargin(1)
    assert (duplicate.get_xmargin(), ax.get_xmargin()) == (1, 0.05)


@pytest.mark.parametrize(
    "edit",
    [
        lambda line: line.set_linewidth(2),
        lambda line: line.set_lw(2),
        lambda line: line.set(lw=2),
        lambda line: line.update({"linewidth": 2}),
        lambda line: plt.setp(line, lw=2),
    ],
)
def test_every_way_to_set_a_property_goes_through_its_setter(edit):
    (line,) = Figure().subplots().plot([1])
    set_defaults(line, linewidth=2)
    assert not is_edited(line, "linewidth")
    edit(line)
    assert is_edited(line, "linewidth")


@pytest.mark.parametrize("clear", [Axes.cla, lambda ax: ax.figure.clear()])
def test_every_way_to_clear_calls_clear(clear):
    ax, calls = Figure().subplots(), []
    hooks.after_call(ax, "clear", lambda: calls.append(1))
    clear(ax)
    assert calls == [1]


def test_setp_still_lists_an_overridden_setter(capsys):
    ax = Figure().subplots()
    hooks.after_call(ax, "set_aspect", print)
    plt.setp(ax)
    assert "aspect: {'auto', 'equal'} or float" in capsys.readouterr().out


# lock.py


def test_matplotlib_holds_the_lock_while_it_draws():
    figure, acquired = Figure(), []

    def try_from_another_thread(renderer):
        thread = threading.Thread(target=lambda: acquired.append(lock.RENDER_LOCK.acquire(False)))
        thread.start()
        thread.join()

    figure.text(0, 0, "").draw = try_from_another_thread
    figure.draw_without_rendering()
    assert acquired == [False]


# notebook.py; test_notebook.py runs the rest in a kernel.


def test_pyplots_open_figures_can_be_listed(monkeypatch):
    figure = plt.figure()
    monkeypatch.setattr(notebook, "_get_queues", lambda: [[figure]])
    assert notebook.is_queued(figure)
    plt.close(figure)
    assert not notebook.is_queued(figure)


# A matplotlib that we do not know

DRAW = """
import sys
from cmplot import plot_confusion_matrix
counts = [[80, 10, 10], [10, 90, 10], [20, 10, 70]]
plot = plot_confusion_matrix(counts, ["ant", "bee", "cat"], metrics=True, annot="both")
plot.ax.tick_params(labelsize=12)
plot.figure.set_size_inches(6, 5)
plot.save(sys.argv[1], dpi=100)
print(plot.texts[0, 0].is_plain(), plot.ax.get_xticklabels()[2].get_fontsize())
"""
RENAME = """
from matplotlib.text import Text
for name in ("_linespacing", "_multialignment", "_transform_rotates_text"):
    setattr(Text, name, property(
        lambda self, name=name: getattr(self, name + "2"),
        lambda self, value, name=name: setattr(self, name + "2", value),
    ))
"""


def test_with_an_unknown_text_class_the_fast_path_is_off_and_the_figure_is_the_same(monkeypatch):
    monkeypatch.setenv("PYTHONPATH", str(PACKAGE.parent), prepend=":")
    printed, images = [], []
    for prelude in ("", RENAME):
        command = [sys.executable, "-c", prelude + DRAW, "figure.png"]
        printed.append(subprocess.run(command, capture_output=True, text=True, check=True).stdout)
        images.append(plt.imread("figure.png").reshape(25, 20, 30, 20, 4).mean(axis=(1, 3)))
    assert printed == ["True 12.0\n", "False 12.0\n"]
    # Hinted glyphs differ from outlines, so compare the ink in blocks of 20 pixels.
    assert np.abs(images[0] - images[1]).max() < 0.08
