import subprocess
import sys

import pytest

import cmplot

HEAVY = {"matplotlib", "matplotlib.pyplot", "pandas", "scipy", "seaborn"}


@pytest.mark.parametrize(
    ("code", "expected"),
    [
        ("cmplot.confusion_matrix([0, 1], [0, 1]).interval('mcc')", set()),
        (
            "from matplotlib.figure import Figure\n"
            "cmplot.plot_report([[5, 1], [2, 7]], figure=Figure()).save('report.png')",
            {"matplotlib"},
        ),
    ],
)
def test_only_what_the_job_needs_is_loaded(code, expected):
    script = f"import sys, cmplot\n{code}\nprint(*sys.modules)"
    loaded = subprocess.run(
        [sys.executable, "-c", script], capture_output=True, check=True, text=True
    )
    assert HEAVY & set(loaded.stdout.split()) == expected


def test_every_public_name_loads_and_is_documented():
    assert sorted(cmplot._HOMES) == sorted(cmplot.__all__)
    assert all(getattr(cmplot, name).__doc__ for name in cmplot.__all__)
    with pytest.raises(AttributeError, match="plot_matrix"):
        _ = cmplot.plot_matrix
