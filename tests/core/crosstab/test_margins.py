"""Totals and metrics around a table are dropped, or asked about, but never counted as classes."""

import io
from pathlib import Path

import numpy as np
import pandas as pd
import pytest

from cmplot import ConfusionMatrix, read

TREES = ["ash", "elm", "oak"]
CELLS = np.array([[12, 1, 1], [0, 9, 3], [2, 2, 8]])
FRAME = pd.DataFrame(CELLS, TREES, TREES)
H2O = """ash,elm,oak,Error,Rate
20,0,0,0,0/20
1,17,2,.15,3/20
0,1,19,.05,1/20
21,18,21,.067,4/60
"""
MLR = "true,ash,elm,oak,-err.-\nash,12,0,0,0\nelm,0,9,3,3\noak,0,2,8,2\n-err.-,0,2,3,5\n"


def from_file(text, **options):
    Path("a.csv").write_text(text)
    return read("a.csv", **options)


def from_frame(text, **options):
    return ConfusionMatrix(pd.read_csv(io.StringIO(text)), **options)


@pytest.mark.parametrize("load", [from_file, from_frame])
def test_h2o(load):
    assert load(H2O).metric("accuracy") == pytest.approx(0.933, abs=5e-4)
    assert load(H2O, classes=TREES).counts.tolist() == load(H2O).counts.tolist()


@pytest.mark.parametrize("load", [from_file, from_frame])
def test_mlr(load):
    with pytest.raises(ValueError, match=r"'-err\.-'.*classes=\['ash', 'elm', 'oak'\]"):
        load(MLR)
    assert load(MLR, classes=TREES).metric("accuracy") == pytest.approx(0.853, abs=5e-4)


# Each gives a line from the correct cells and the totals. The last of those are the overall ones.
FORMULAS = {
    "totals": lambda correct, totals: totals,
    "errors": lambda correct, totals: totals - correct,
    "correct": lambda correct, totals: correct,
    "share correct": lambda correct, totals: (correct / totals).round(3),
    "share wrong": lambda correct, totals: (1 - correct / totals).round(3),
    "whole percent": lambda correct, totals: (100 * correct / totals).round(),
    "whole percent wrong": lambda correct, totals: (100 - 100 * correct / totals).round(),
    "share of all": lambda correct, totals: (totals / totals[-1]).round(2),
}


def with_margin(formula, name, sides):
    correct = np.append(CELLS.diagonal(), CELLS.trace())
    column, row = (formula(correct, np.append(CELLS.sum(axis), CELLS.sum())) for axis in (1, 0))
    table = pd.DataFrame(
        np.block([[CELLS, column[:3, None]], [row]]), [*TREES, name], [*TREES, name]
    )
    layouts = {"right": table[:3], "below": table[TREES], "both": table}
    return layouts.get(sides, table.iloc[[3, 0, 1, 2], [3, 0, 1, 2]])


@pytest.mark.parametrize("sides", ["right", "below", "both", "first"])
@pytest.mark.parametrize("formula", FORMULAS.values(), ids=FORMULAS)
def test_a_margin_under_an_unknown_name_is_asked_about(formula, sides):
    table = with_margin(formula, "Übrige", sides)
    for load in (ConfusionMatrix, lambda t, **options: from_file(t.to_csv(), **options)):
        with pytest.raises(ValueError, match=r"'Übrige'.*classes=\['ash', 'elm', 'oak'\]"):
            load(table)
        assert load(table, classes=TREES).counts.tolist() == CELLS.tolist()


def test_several_margins_under_unknown_names():
    table = with_margin(FORMULAS["totals"], "Summe", "both").assign(Rang=[1, 2, 3, 0])
    with pytest.raises(ValueError, match="'Rang', 'Summe'"):
        ConfusionMatrix(table)
    assert ConfusionMatrix(table, TREES).counts.tolist() == CELLS.tolist()


def test_classes_never_drops_a_real_class():
    for table in (FRAME, FRAME[:2]):
        with pytest.raises(ValueError, match="not in classes: 'oak'"):
            ConfusionMatrix(table, TREES[:2])


@pytest.mark.parametrize("seed", range(3))
def test_real_classes_are_seldom_taken_for_margins(seed):
    rng, n_asked = np.random.default_rng(seed), 0
    for _ in range(300):
        size = rng.integers(2, 6)
        cells = rng.poisson(rng.choice([0.5, 2, 5]), (size, size))
        cells += np.diag(rng.integers(1, rng.choice([5, 100]), size))
        names = ["info", "warning", "error", "all", "other"][:size]
        if rng.random() < 0.3:
            cells = (cells / cells.sum(axis=1, keepdims=True)).round(2)
        frame = pd.DataFrame(cells, names if rng.random() < 0.7 else None, names)
        try:
            assert ConfusionMatrix(frame, rows="actual").counts.tolist() == cells.tolist()
        except ValueError:
            n_asked += 1
    assert n_asked <= 2


@pytest.mark.parametrize("errors", [1, 4, 5])
def test_equal_errors_everywhere_are_no_margin(errors):
    cells = np.full((3, 3), errors) + (100 - 2 * errors) * np.eye(3, dtype=int)
    assert ConfusionMatrix(pd.DataFrame(cells, TREES, TREES)).counts.tolist() == cells.tolist()


@pytest.mark.parametrize(("error", "is_dropped"), [(0.01, True), (0.03, False), (0.3, False)])
def test_rounded_totals_may_be_off_by_two_percent(error, is_dropped):
    weights = FRAME + 0.25
    table = weights.assign(Total=weights.sum(axis=1) * (1 + error))
    if is_dropped:
        assert ConfusionMatrix(table) == ConfusionMatrix(weights)
    else:
        with pytest.raises(ValueError, match=r"'Total' is named as a total.*do not agree"):
            ConfusionMatrix(table)


def test_a_total_beside_a_class_named_all():
    names = ["ALL", "AML", "CLL"]
    table = pd.DataFrame(CELLS, names, names)
    assert ConfusionMatrix(table.assign(Total=table.sum(axis=1))) == ConfusionMatrix(table)


@pytest.mark.parametrize(
    "text",
    [
        "true,a,b,-err.-\na,12,1,1\nb,2,9,2\n-err.-,2,1,3\n",
        "true,a,b,-err.-,-n-\na,12,1,1,13\nb,2,9,2,11\n-err.-,2,1,3,NA\n-n-,14,10,NA,24\n",
        "Observed,a,b,Percentage Correct\na,12,1,92.3\nb,2,9,81.8\nOverall Percentage,,,87.5\n",
        ",true a,true b,class precision\npred. a,12,2,86%\npred. b,1,9,90%\nclass recall,92%,82%,",
        ",a,b,U_Acc,Kappa\na,12,1,.92,0\nb,2,9,.82,0\nP_Acc,.86,.9,.88,0\nKappa,0,0,0,.75\n",
    ],
    ids=["mlr", "mlr with sums", "SPSS", "RapidMiner", "ArcGIS"],
)
def test_the_margins_of_other_tools_are_settled_by_the_advice(text):
    with pytest.raises(ValueError, match=r"classes=\['a', 'b'\]"):
        from_file(text)
    assert from_file(text, classes=["a", "b"]).counts.tolist() == [[12, 1], [2, 9]]


def test_shares_beside_weights_are_a_margin():
    weights = FRAME + 0.25
    table = weights.assign(Fehler=(1 - np.diag(weights) / weights.sum(axis=1)).round(3))
    with pytest.raises(ValueError, match="'Fehler'"):
        ConfusionMatrix(table)
