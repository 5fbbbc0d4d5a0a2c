"""Memory and imports. numpy reports its arrays to tracemalloc, so peaks can be asserted."""

import subprocess
import sys
import tracemalloc

import numpy as np
import pytest

from cmplot import confusion_matrix
from cmplot.core.coerce import as_matrix

MB = 2**20


def peak(task):
    tracemalloc.start()
    try:
        task()
        return tracemalloc.get_traced_memory()[1]
    finally:
        tracemalloc.stop()


@pytest.mark.parametrize("dtype", [np.uint8, np.int64, np.float32, "U1"])
def test_counting_does_not_copy_its_input(dtype):
    labels = np.tile(np.arange(10).astype(dtype), 400_000)
    weights = np.ones(len(labels), np.float32)
    assert peak(lambda: confusion_matrix(labels, labels, sample_weight=weights)) < 12 * MB


def test_a_large_matrix_is_never_copied_to_count_or_measure_it():
    rng = np.random.default_rng(0)
    t = np.repeat(np.arange(3000), 10)
    p = np.where(rng.random(len(t)) < 0.8, t, rng.permutation(t))
    cm = confusion_matrix(t, p)
    size = cm.counts.nbytes
    assert peak(lambda: confusion_matrix(t, p, sample_weight=np.ones(len(t)))) < 1.1 * size
    assert peak(lambda: as_matrix(cm.counts)) < 1.1 * size
    assert peak(lambda: cm.reorder("cluster")) < 1.1 * size
    assert peak(lambda: (cm.metric("linear_kappa"), cm.top_confusions(), cm.focus(9))) < 0.1 * size
    assert peak(lambda: cm.interval("mcc")) < 0.8 * size


@pytest.mark.parametrize("labels", [np.arange(25_001), np.arange(60_000).astype(str)])
def test_too_many_classes_are_refused_before_the_matrix_is_made(labels):
    def count():
        with pytest.raises(ValueError, match=r"limit is 25,000.*ids or scores"):
            confusion_matrix(labels, labels)

    assert peak(count) < 50 * MB


def test_a_long_column_of_scores_is_told_to_pass_a_threshold():
    scores = np.random.default_rng(0).random(60_000)
    with pytest.raises(ValueError, match=r"threshold=0\.5"):
        confusion_matrix(scores > 0.5, scores)


def test_counting_loads_no_heavy_library():
    script = (
        "import sys, cmplot\n"
        "cm = cmplot.confusion_matrix(['a', 'b'], ['a', 'a'])\n"
        "repr(cm + cm), cm.interval('recall'), cm.interval('kappa'), cm.reorder('cluster')\n"
        "print(*{name.split('.')[0] for name in sys.modules})"
    )
    run = subprocess.run([sys.executable, "-c", script], capture_output=True, text=True, check=True)
    loaded = set(run.stdout.split())
    assert "numpy" in loaded
    assert loaded.isdisjoint({"matplotlib", "pandas", "scipy", "polars", "pyarrow", "narwhals"})
