"""The statistics in a grid of matrices."""

import numpy as np
import pytest

from cmplot import ConfusionMatrix, confusion_matrix, plot_grid
from tests.probe import Reading


def test_a_stray_prediction_does_not_change_what_a_panel_averages_over():
    actual = np.repeat([0, 1, 2], 300)
    old, new = actual.copy(), actual.copy()
    old[0], new[0] = 1, 3
    grid = {"old": confusion_matrix(actual, old), "new": confusion_matrix(actual, new)}
    assert grid["new"].metric("macro_f1") < 0.76
    reading = Reading(plot_grid(grid, metrics=["macro_f1"]))
    assert reading.prose.count("Macro F1 99.9%") == 2
    assert "verages" in reading.prose


def test_each_panel_gets_its_own_value_of_the_users_metric():
    grid = {"old": [[40, 10], [20, 30]], "new": [[45, 5], [8, 42]]}
    prose = Reading(plot_grid(grid, metrics={"AUC": {"new": 0.955, "old": 0.812}})).prose
    assert prose.index("AUC 0.812") < prose.index("AUC 0.955")


def test_exact_intervals_are_those_of_the_positive_class():
    # Newcombe 1998 gives 5.78 to 16.17% for 15 of 148, and 0.09 to 17.76% for 1 of 29.
    grid = {
        name: ConfusionMatrix([[9, 1], row], positive=1)
        for name, row in (("a", [133, 15]), ("b", [28, 1]))
    }
    reading = Reading(plot_grid(grid, metrics=["recall"], method="exact"))
    for text in ("10.1% (5.8–16.2)", "3.4% (0.1–17.8)", "Clopper-Pearson", "Positive class: 1"):
        assert text in reading.prose


def test_the_note_counts_each_panels_subjects():
    def count(subjects):
        actual = np.tile([0, 1], 6 * subjects)
        predicted = np.where(np.arange(len(actual)) % 7, actual, 1 - actual)
        return confusion_matrix(actual, predicted, subject=np.arange(len(actual)) // 12)

    prose = Reading(plot_grid({"north": count(12), "south": count(30)}, ci=True)).prose
    assert "12 subjects" in prose
    assert "30 subjects" in prose


@pytest.mark.parametrize(
    ("look", "message"), [({"ncols": 0}, "ncols=2"), ({"annot": [["a"]]}, "one matrix")]
)
def test_bad_options_name_the_fix(look, message):
    with pytest.raises(ValueError, match=message):
        plot_grid({"one": [[1]]}, **look)
