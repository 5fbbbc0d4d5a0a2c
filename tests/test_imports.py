import ast
import graphlib
import subprocess
import sys
from pathlib import Path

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
    assert sorted(cmplot._MODULES) == sorted(cmplot.__all__)
    assert all(getattr(cmplot, name).__doc__ for name in cmplot.__all__)
    with pytest.raises(AttributeError, match="plot_matrix"):
        _ = cmplot.plot_matrix


def test_no_modules_import_each_other():
    root, imports = Path(cmplot.__file__).parent, {}
    for file in root.rglob("*.py"):
        name = ".".join(file.relative_to(root.parent).with_suffix("").parts)
        found = [n for n in ast.walk(ast.parse(file.read_bytes())) if isinstance(n, ast.ImportFrom)]
        imports[name] = {n.module for n in found}
        imports[name] |= {f"{n.module}.{each.name}" for n in found for each in n.names}
    order = list(graphlib.TopologicalSorter(imports).static_order())  # raises on a cycle
    assert order.index("cmplot.core.rearrange") < order.index("cmplot.core.matrix")
