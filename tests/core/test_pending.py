"""Small batches over many classes, whose tables are put off until they are read."""

import pickle
import tracemalloc

import numpy as np
import pytest
from sklearn import metrics as sk

from cmplot import ConfusionMatrix, confusion_matrix

K = 90
NAMES = [f"c{i}" for i in range(K)]


def batches(seed, count=30):
    rng = np.random.default_rng(seed)
    return [rng.integers(K, size=(2, rng.choice([1, 5, 64, 900]))) for _ in range(count)]


@pytest.mark.parametrize("seed", range(4))
@pytest.mark.parametrize("convert", [np.asarray, np.ndarray.tolist, np.array(NAMES).take])
@pytest.mark.parametrize("listed", [False, True])
def test_every_running_total_agrees_with_scikit_learn(seed, convert, listed):
    labels, parts, totals = convert(np.arange(K)), batches(seed), [0]
    for at, (t, p) in enumerate(parts):
        cm = confusion_matrix(convert(t), convert(p), labels if listed else None)
        totals.append(cm + totals[-1] if at % 7 == 6 else totals[-1] + cm)
        if at % 11 == 10:
            assert totals[-1].total > cm.total  # reading a total midway changes nothing
    for end in (30, 17, 2):
        t, p = map(convert, np.concatenate(parts[:end], axis=1))
        expected = sk.confusion_matrix(t, p, labels=list(totals[end].classes))
        assert np.array_equal(totals[end].counts, expected)
        assert totals[end].total == len(t)


@pytest.mark.parametrize("options", [{"ignore": 3}, {"background": 3}, {"abstain": K}])
def test_batches_with_roles_add_up_to_the_whole(options):
    parts = [part for part in batches(0) if part.size > 2]  # one item could be ignored
    total = sum(confusion_matrix(t, p, **options) for t, p in parts)
    whole = confusion_matrix(*np.concatenate(parts, axis=1), **options)
    assert total.reorder(whole.classes) == whole


def test_a_batch_adds_to_weights_and_survives_pickling():
    batch = confusion_matrix([0, 1], [1, 1], NAMES)
    halves = ConfusionMatrix(np.full((K, K), 0.5), NAMES, values="counts")
    assert (halves + batch).counts[0, 1] == (batch + halves).counts[0, 1] == 1.5
    copy = pickle.loads(pickle.dumps(batch + batch))
    assert (copy.counts[0, 1], copy.counts.flags.writeable) == (2, False)


def test_adding_batches_makes_no_table_for_each():
    parts = np.random.default_rng(0).integers(2000, size=(20, 2, 256))
    tracemalloc.start()
    total = sum(confusion_matrix(t, p, range(2000)) for t, p in parts)
    peak = tracemalloc.get_traced_memory()[1]
    tracemalloc.stop()
    assert peak < 0.1 * total.counts.nbytes
