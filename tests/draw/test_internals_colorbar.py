"""These fail if matplotlib changes what `cmplot.draw.internals.colorbar` rests on."""

import pytest
from matplotlib.cm import ScalarMappable
from matplotlib.collections import QuadMesh
from matplotlib.colorbar import Colorbar
from matplotlib.colors import PowerNorm
from matplotlib.figure import Figure

from cmplot.draw.internals.colorbar import QuickColorbar


def make(kind, orientation="vertical"):
    ax = Figure().add_subplot()
    return kind(ax, ScalarMappable(PowerNorm(0.5, 0, 4)), orientation=orientation)


def test_the_overridden_methods_exist():
    assert {"_add_solids", "_short_axis", "_set_scale"} <= set(vars(Colorbar))


def test_the_mesh_is_made_only_on_demand():
    bar = make(QuickColorbar)
    assert not bar.ax.findobj(QuadMesh)
    bar.solids.set_edgecolor("face")
    assert [mesh.get_visible() for mesh in bar.ax.findobj(QuadMesh)] == [False]


@pytest.mark.parametrize("orientation", ["vertical", "horizontal"])
def test_its_axes_are_set_up_like_those_of_an_ordinary_colorbar(orientation):
    def describe(bar):
        bar.minorticks_on()
        return [
            (axis.get_ticks_position(), axis.get_label_position(), *axis.get_ticklocs())
            for axis in (bar.long_axis,)
        ], [len(axis.get_ticklocs()) for axis in (bar.ax.xaxis, bar.ax.yaxis)]

    assert describe(make(QuickColorbar, orientation)) == describe(make(Colorbar, orientation))


def test_its_axis_places_values_as_the_norm_does():
    bar, values = make(QuickColorbar), [-1.0, 0.0, 0.3, 4.0, 9.0]
    scale = bar.long_axis.get_transform()
    assert scale.transform(values) == pytest.approx(bar.norm(values).data)
    assert scale.inverted().transform(scale.transform(values)) == pytest.approx(values)
