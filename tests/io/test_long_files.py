"""Whole blocks of items are split by numpy. That must give what the csv module gives."""

import numpy as np
import pandas as pd
import pytest

from cmplot import confusion_matrix, read
from cmplot.io import csv

ROWS = 2_000
RNG = np.random.default_rng(0)
ACTUAL, PREDICTED = RNG.choice(["007", "猫"], (2, ROWS))
SCORES = RNG.integers(0, 1024, ROWS) / 1024
HEADER = ["id", "actual", "score", "predicted", "note"]


@pytest.fixture(params=["numpy parses numbers", "pandas parses numbers"])
def taken(request, monkeypatch):
    """Use small blocks, and list whether numpy split each one."""
    split, taken = csv._ByteBatch.split, []

    def watch(*arguments, **options):
        taken.append((batch := split(*arguments, **options)) is not None)
        return batch

    monkeypatch.setattr(csv._ByteBatch, "split", watch)
    monkeypatch.setattr(csv, "_BLOCK", 10_000)
    if "pandas" in request.param:
        monkeypatch.setattr(csv, "_LARGE_FILE", 0)
    return taken


def use_only_the_csv_module(monkeypatch):
    monkeypatch.setattr(csv._ByteBatch, "split", lambda *_, **__: None)


@pytest.fixture
def save(tmp_path):
    """Save the items, with more lines nine from the end."""

    def save(lines=(), delimiter=",", quote="", end="\n"):
        rows = zip(range(ROWS), ACTUAL, SCORES, PREDICTED, "é" * ROWS, strict=True)
        text = [delimiter.join(f"{quote}{cell}{quote}" for cell in row) for row in [HEADER, *rows]]
        text[-9:-9] = lines
        (path := tmp_path / "run.csv").write_text("\n".join(text) + end, encoding="utf-8")
        return path

    return save


@pytest.mark.parametrize("end", ["\n", ""])
@pytest.mark.parametrize("quote", ["", '"'])
@pytest.mark.parametrize("delimiter", [",", "\t", " ", "§"])
def test_ids_and_scores_are_passed_over(save, taken, delimiter, quote, end):
    path = save((), delimiter, quote, end)
    assert read(path, delimiter=delimiter) == confusion_matrix(ACTUAL, PREDICTED)
    assert set(taken) == {delimiter != "§"}


def test_weights_and_scores_count_as_in_arrays(save, taken):
    assert read(save(), weight="score") == confusion_matrix(ACTUAL, PREDICTED, sample_weight=SCORES)
    cut = {"threshold": float(SCORES[-1]), "positive": "猫"}
    assert read(save(), predicted="score", **cut) == confusion_matrix(ACTUAL, SCORES, **cut)


@pytest.mark.parametrize(
    ("lines", "words"),
    [
        (["7,,0.5,,x"], "has nothing under 'actual'"),
        (["7,猫,0.5,猫", "8,猫,0.5,猫,x,y"], "has 4 cells"),
        (["7,猫,0.5,猫,x,y"], "has 6 cells"),
        (['"7,猫",0.5,猫,x'], "has 4 cells"),
        (['7,猫,"0,5",猫'], "has 4 cells"),
    ],
)
def test_a_fault_is_found_in_any_column(save, taken, lines, words):
    with pytest.raises(ValueError, match=f"Row {ROWS - 7:,} {words}"):
        read(save(lines))


def test_a_stray_quote_is_refused(save, taken):
    with pytest.raises(ValueError, match="quotation mark out of place"):
        read(save(['7,猫,0.5,猫,"a" b']))


@pytest.mark.parametrize(
    ("lines", "delimiter", "items"),
    [
        ([",,,,"], ",", 0),
        (['7,猫,0.5,猫,"one note', '8,猫,0.5,猫,in two lines"'], ",", 1),
        (['7\t猫\t0.5\t猫\t"tabs need', '8\t猫\t0.5\t猫\tno quotes"'], "\t", 2),
        (["7,猫,0.5,猫\0,x", "8,猫,0.5,0\x0007,x"], ",", 2),
    ],
)
def test_odd_lines_add_their_items_and_no_class(save, taken, lines, delimiter, items):
    cm = read(save(lines, delimiter))
    assert (cm.total, cm.classes) == (ROWS + items, ("007", "猫"))


def test_a_decimal_comma_near_the_top_makes_later_points_thousands(tmp_path, taken):
    text = 'actual,predicted,w\na,b,"0,5"\n' + "a,a,1.000\n" * 5_000
    (path := tmp_path / "run.csv").write_text(text)
    assert read(path, weight="w").total == 5_000_000.5


def test_counts_that_are_whole_only_together_are_refused(tmp_path, taken):
    text = "actual,predicted,n\n" + "a,a,1\n" * 5_000 + "a,b,0.5\n" * 2
    (path := tmp_path / "run.csv").write_text(text)
    with pytest.raises(ValueError, match="not a whole number"):
        read(path, count="n")


@pytest.mark.parametrize("seed", range(60))
def test_odd_lines_read_as_they_do_one_by_one(save, taken, monkeypatch, seed):
    def read_or_refuse():
        try:
            return read(path, **options)
        except ValueError as error:
            return str(error)

    rng = np.random.default_rng(seed)
    delimiter = rng.choice([",", "\t", ";"])
    odd = ["", " ", "# x", "-1", "nan", "inf", "True", "1e-2", "50%", "a\0b", " 猫", '"猫"']
    odd += [f'"a{delimiter}b"', '"a', 'b"', '"a" b', '5" disk', '"a""b"', '""']
    usual = ["7", "猫", "0.5", "007", "x", "y"]
    rows = [usual[:width] for width in rng.choice([4, *[5] * 12, 6], 2)]
    lines = [delimiter.join(rng.choice(odd) if rng.random() < 0.2 else c for c in r) for r in rows]
    path = save(lines, delimiter)
    cut = {"predicted": "score", "threshold": 0.5, "positive": "猫"}
    options = [{}, {"weight": "score"}, {"by": "note"}, cut][seed % 4]
    in_bulk = read_or_refuse()
    use_only_the_csv_module(monkeypatch)
    assert in_bulk == read_or_refuse()


@pytest.mark.parametrize("seed", range(10))
def test_any_text_that_the_csv_module_writes_is_counted_exactly(tmp_path, monkeypatch, seed):
    rng = np.random.default_rng(seed)
    monkeypatch.setattr(csv, "_BLOCK", int(rng.choice([50, 700, 100_000])))
    # Labels that differ only at the end, around the widths at which cells are compared.
    lengths = [1, 7, 8, 9, 16, 127, 128, 129, 300]
    pool = ["x" * (n - 1) + end for n in lengths for end in 'ab"'] + [f"c{i}" for i in range(300)]
    actual, predicted = rng.choice(pool, (2, 1_500))
    notes = ["".join(rng.choice([*'a,;"\n é'], rng.integers(6))) + "." for _ in actual]
    frame = pd.DataFrame({"id": 0, "actual": actual, "note": notes, "predicted": predicted})
    ending = rng.choice(["\n", "\r\n", "\r\r\n"])
    frame.to_csv(tmp_path / "a.csv", index=False, lineterminator=ending, quoting=seed % 2)
    assert read(tmp_path / "a.csv") == confusion_matrix(actual, predicted)
