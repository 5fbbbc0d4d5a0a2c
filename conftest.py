import os
import sys

import pytest

os.environ["MPLBACKEND"] = "agg"


@pytest.fixture(autouse=True)
def _clean_room(tmp_path, monkeypatch):
    """Each test and docstring example gets an empty folder, and leaves no figure or style."""
    monkeypatch.chdir(tmp_path)
    import matplotlib as mpl

    with mpl.rc_context():
        yield
    if "matplotlib.pyplot" in sys.modules:
        sys.modules["matplotlib.pyplot"].close("all")
