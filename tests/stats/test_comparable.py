"""Averages that are set side by side cover the same classes."""

import numpy as np
import pytest

from cmplot import ConfusionMatrix, compare, confusion_matrix
from cmplot.core.comparable import make_comparable
from cmplot.stats.catalog import METRICS

ACTUAL = np.repeat([0, 1, 2], 300)
PLAIN = np.where(np.arange(900) % 10, ACTUAL, (ACTUAL + 1) % 3)
STRAY = np.where(np.arange(900) == 0, 3, PLAIN)  # one wrong answer becomes another
OVERALL = [name for name, each in METRICS.items() if not each.per_class]


@pytest.mark.parametrize("subject", [None, np.arange(900) // 10 % 30])
def test_one_stray_prediction_changes_no_overall_metric(subject):
    both = compare(ACTUAL, PLAIN, STRAY, subject=subject)
    assert (both.gained, both.lost) == (0, 0)
    for name in OVERALL:
        low, high = both.interval(name)
        assert abs(both.difference(name)) < 0.01, name
        # Where no subject changed at all, 30 subjects are only 30 trials.
        assert low <= 0 <= high < low + (0.06 if subject is None else 0.25), name


def test_a_stray_prediction_does_not_blow_up_one_models_jackknife():
    cm = confusion_matrix(ACTUAL, STRAY, subject=np.arange(900) // 10 % 30)
    plain = confusion_matrix(ACTUAL, STRAY).interval("macro_f1")
    assert cm.interval("macro_f1") == pytest.approx(plain, abs=0.01)


def test_each_matrix_of_a_comparison_still_averages_as_scikit_learn_does():
    both = compare(ACTUAL, PLAIN, STRAY)
    assert both.after.metric("macro_recall") == pytest.approx(0.675)
    before, after = make_comparable([both.before, both.after]).matrices
    assert after.metric("macro_f1") - before.metric("macro_f1") == both.difference("macro_f1")


def test_values_and_intervals_ignore_the_stray_class():
    pair = [confusion_matrix(ACTUAL, predicted) for predicted in (PLAIN, STRAY)]
    for given in (pair, [cm.focus([0]) for cm in pair]):
        (plain, stray), left_out, same_classes = make_comparable(given)
        assert (left_out, same_classes, stray) == ((3,), True, given[1])
        assert stray.metric("macro_f1") == pytest.approx(0.9, abs=0.001)
        assert stray.interval("macro_f1") == pytest.approx(plain.interval("macro_f1"), abs=0.003)
        assert not stray.counts_undefined_as_zero("macro_recall")
    assert pair[1].metric("macro_recall") == pytest.approx(0.675)


def test_a_class_that_one_matrix_lacks_is_left_out_of_both():
    first = ConfusionMatrix([[9, 1, 0], [1, 9, 0], [0, 0, 0]])
    second = ConfusionMatrix([[9, 1, 0], [1, 9, 0], [0, 5, 0]])
    result = make_comparable([first, second])
    assert result.left_out == (2,)
    for name in ("macro_recall", "balanced_accuracy"):
        assert [cm.metric(name) for cm in result.matrices] == pytest.approx([0.9, 0.9])


def test_matrices_that_share_few_classes_average_over_their_own():
    no_positives = ConfusionMatrix([[8, 2], [0, 0]])
    result = make_comparable([no_positives, ConfusionMatrix([[8, 2], [6, 4]])])
    assert not result.same_classes
    assert [cm.metric("macro_recall") for cm in result.matrices] == pytest.approx([0.8, 0.6])
