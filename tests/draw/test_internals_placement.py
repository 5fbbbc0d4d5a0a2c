"""What ``cmplot/draw/internals/placement.py`` assumes of matplotlib."""

import matplotlib.pyplot as plt
import pytest
from matplotlib.transforms import Bbox
from mpl_toolkits.axes_grid1 import make_axes_locatable

from cmplot.draw.internals import placement


@pytest.mark.parametrize("layout", ["tight", "constrained", "compressed"])
def test_layout_engines_make_room_for_the_box_that_we_report(layout):
    figure, ax = plt.subplots(figsize=(6, 6), dpi=100, layout=layout)
    real = ax.get_tightbbox().bounds
    placement.intercept_layout_engine(ax, lambda renderer: ax.bbox.padded(150))
    assert ax.get_tightbbox().bounds == real
    figure.draw_without_rendering()
    assert ax.bbox.x0 == pytest.approx(150, abs=20)


def test_a_divider_sets_its_locator_through_the_axes_but_a_tight_box_is_let_through():
    figure, ax = plt.subplots()
    seen = []
    placement.intercept_divider(ax, seen.append)
    appended = make_axes_locatable(ax).append_axes("right", "5%")
    figure.savefig("figure.png", bbox_inches="tight")
    assert (len(seen), ax.get_axes_locator()) == (1, None)
    assert placement.get_locator_subplotspec(appended) == ax.get_subplotspec()


def test_tight_layout_asks_the_locator_for_its_cell():
    class Locator(placement.SubplotLocator):
        def __call__(self, ax, renderer):
            return ax.get_position(original=True)

    figure, ax = plt.subplots()
    ax.set_axes_locator(Locator(ax))
    figure.tight_layout()
    assert ax.get_position(original=True).x1 > 0.95
    ax.set_axes_locator(lambda ax, renderer: Bbox.unit())
    with pytest.warns(UserWarning, match="not compatible"):
        figure.tight_layout()


def test_secondary_axes_are_told_from_insets():
    ax = plt.subplots()[1]
    ax.inset_axes((0, 0, 0.5, 0.5))
    secondary = [ax.secondary_xaxis("top"), ax.secondary_yaxis("right")]
    assert placement.list_secondary_axes(ax) == secondary
