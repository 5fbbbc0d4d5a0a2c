"""What a table says about its own numbers, in any language."""

import re

import numpy as np
import pytest

from cmplot import WORDS, ConfusionMatrix, confusion_matrix, latex_table, metrics_table
from cmplot.stats import reasons
from cmplot.tables.notes import WITHHELD_PHRASES
from tests.tables.samples import PETS, SCREENING, every_table, simulate

TABLES = every_table(PETS.classes)


def notes(*arguments, **options):
    return " ".join(metrics_table(*arguments, **options).attrs["notes"])


def with_subjects(n):
    actual, predicted, _ = simulate()
    return confusion_matrix(actual, predicted, subject=np.arange(len(actual)) % n)


@pytest.mark.parametrize(
    ("kind", "note"),
    [
        ("one matrix", "Items are taken as independent."),
        ("models", "Items are taken as independent."),
        ("subjects", "30 subjects."),
        ("subjects", "jackknife"),
        ("few subjects", "2 subjects. No intervals: too few subjects."),
        ("paired subjects", "30 subjects."),
        ("paired subjects", "p: jackknife"),
        ("paired", "p: McNemar's score test."),
        ("paired", "Recall: p and intervals have Holm's correction over 3 classes."),
        ("positive class", "Clopper-Pearson"),
        ("reweighted", "Reweighted to actual class shares: bird 50%, cat 20%, dog 30%."),
        ("prevalence", "Reweighted to a prevalence of 2%."),
        ("undefined", "Undefined values count as 0 in Macro precision, Weighted precision."),
    ],
)
def test_a_note_is_in_the_frame_and_in_latex(kind, note):
    assert note in notes(**TABLES[kind])
    assert note.replace("%", r"\%") in latex_table(**TABLES[kind])


def test_many_shares_and_names_are_counted_and_not_listed():
    cm = ConfusionMatrix(np.eye(6) * 9 + 1, list("abcdef"))
    reweighted = cm.reweight(dict.fromkeys(cm.classes, 1), by="pred")
    assert notes(reweighted) == "Reweighted to the population's shares of 6 predicted classes."
    results = dict.fromkeys(range(5), reweighted) | {"sample": cm}
    assert notes(results).startswith("5 results: Reweighted")


def test_no_note_is_made_without_a_reason():
    assert notes(PETS) == ""
    assert "independent" not in notes(**TABLES["subjects"])


def test_a_note_names_the_results_that_it_is_about():
    results = {"sample": SCREENING, "clinic": SCREENING.reweight(0.1)}
    assert "clinic: Reweighted to a prevalence of 10%." in notes(results)
    sites = {"north": with_subjects(12), "south": with_subjects(20), "east": PETS}
    assert notes(sites, "accuracy", ci=True).startswith(
        "north: 12 subjects. south: 20 subjects. east: Items are taken as independent."
    )
    assert notes({n: with_subjects(n) for n in range(10, 20)}) == "10 to 19 subjects each."


def test_a_note_says_which_side_of_a_change_it_is_about():
    assert "After: Reweighted to" in notes(SCREENING.reweight(0.1), baseline=SCREENING)


def test_different_positive_classes_are_named():
    results = {"a": SCREENING, "b": ConfusionMatrix(SCREENING, positive="well")}
    assert notes(results, "recall") == "Positive class: ill (a); well (b)."
    assert notes({name: PETS.one_vs_rest(name) for name in PETS.classes}, "recall") == ""


def test_intervals_use_the_subjects():
    cm = with_subjects(30)
    row = metrics_table({"a": cm}, "accuracy", ci=True).loc["a"]
    assert tuple(row[["accuracy_low", "accuracy_high"]]) == cm.interval("accuracy")


def test_exact_intervals_match_the_published_ones():
    caret = ConfusionMatrix([[231, 32], [27, 54]], rows="predicted")
    table = metrics_table(caret, ["accuracy", "kappa"], method="exact")
    ends = table.loc["overall", ["accuracy_low", "accuracy_high"]]
    assert ends.tolist() == pytest.approx([0.7844, 0.8668], abs=5e-5)
    assert table.attrs["methods"] == {"exact": ["accuracy"], "bootstrap": ["kappa"]}


def test_every_reason_to_withhold_an_interval_has_a_phrase():
    known = [each for each in vars(reasons).values() if isinstance(each, reasons.Reason)]
    assert set(WITHHELD_PHRASES) == {reason.note for reason in known}
    assert set(filter(None, WITHHELD_PHRASES.values())) <= set(WORDS)


GREEK = every_table(["γάτα", "σκύλος", "πουλί"])
FOREIGN = {phrase: " ".join(["ж", *re.findall(r"\{\w+\}", phrase)]) for phrase in WORDS}


@pytest.mark.parametrize("kind", GREEK)
def test_every_word_of_a_table_can_be_translated(kind):
    source = latex_table(**GREEK[kind], words=FOREIGN, decimal=",")
    body = source.split(r"\toprule")[1].removesuffix("\\end{tabular}\n")
    text = re.sub(r"\\[a-z]+|=?[\d.]+(em|pt)|\[t\]|@\{\}l", "", body)
    assert "ж" in text
    # The "not" of one_vs_rest is part of a class's name.
    assert set(re.findall("[A-Za-z]+", text)) <= {"not"}
    assert not re.search(r"\d\.\d", text)


def test_a_note_can_be_removed():
    words = {"Items are taken as independent": "", "{level} intervals: {methods}.": ""}
    assert "parbox" not in latex_table(PETS, "accuracy", ci=True, words=words)
