"""Reading files with an item, or a counted pair of labels, in each row."""

import csv
import gzip
import json
import tracemalloc
from pathlib import Path

import numpy as np
import pandas as pd
import pytest

from cmplot import confusion_matrix, read
from cmplot.io.options import ReadOptions
from cmplot.io.reading import read_file

ACTUAL = ["café", "dog", "dog", "sea bird", "sea bird", "dog"]
PREDICTED = ["café", "café", "dog", "sea bird", "dog", "dog"]
EXPECTED = confusion_matrix(ACTUAL, PREDICTED)
CLEAN = "id,actual,predicted\n" + "".join(
    f"{at},{a},{p}\n" for at, (a, p) in enumerate(zip(ACTUAL, PREDICTED, strict=True))
)


@pytest.fixture
def saved(tmp_path):
    def save(text, name="run.csv"):
        path = tmp_path / name
        path.write_bytes(text if isinstance(text, bytes) else text.encode())
        return path

    return save


SAME = {
    "clean": CLEAN,
    "semicolons": CLEAN.replace(",", ";"),
    "tabs": CLEAN.replace(",", "\t"),
    "windows line ends": CLEAN.replace("\n", "\r\n"),
    "old mac line ends": CLEAN.replace("\n", "\r"),
    "byte-order mark": CLEAN.replace("id,", "").replace("actual", ",actual").encode("utf-8-sig"),
    "stray spaces": CLEAN.replace(",", " , ").replace("\n", "\u00a0\n"),
    "blank rows": CLEAN.replace("\n", "\n\n,,\n   \n"),
    "title": "Actual vs predicted, run 3\n\n" + CLEAN,
    "excel's hint": "sep=;\n" + CLEAN.replace(",", ";"),
    "trailing delimiters": CLEAN.replace("\n", ",\n"),
    "one accent decomposed": CLEAN.replace("é", "e\u0301", 1),
    "units": CLEAN.replace("\n", "\n-,,\n", 1),
    "code fence": f"```csv\n{CLEAN}```\n",
    "markdown": "".join(f"| {line} |\n" for line in CLEAN.replace(",", " | ").splitlines()).replace(
        "\n", "\n|---|:---|---|\n", 1
    ),
    "write.table": "".join(
        " ".join(f'"{cell}"' for cell in line.split(",")) + "\n"
        for line in CLEAN.removeprefix("id,").splitlines()
    ),
    "joined end to end": CLEAN.replace("3,", "id,actual,predicted\n3,"),
    "text over lines in each row": CLEAN.replace("\n", ',"one two\nthree four"\n'),
    "text over lines": CLEAN.replace("2,", '"one,\n""two""\nx,y,z",'),
}


@pytest.mark.parametrize("text", SAME.values(), ids=SAME)
def test_how_a_file_was_saved_changes_nothing(saved, text):
    assert read(saved(text)) == EXPECTED


@pytest.mark.parametrize(
    "names",
    [
        "y_true,y_pred",
        "Label,Prediction",
        "TARGET,PRED",
        "True Label,Predicted Label",
        "ground-truth,predictedClass",
        "class,y_hat",
    ],
)
def test_usual_column_names_are_found(saved, names):
    assert read(saved(CLEAN.replace("actual,predicted", names))) == EXPECTED


def test_roles_follow_the_names_and_not_the_order(saved):
    cm = read(saved(CLEAN.replace("actual,predicted", "pred,label")))
    assert cm == confusion_matrix(PREDICTED, ACTUAL)


def test_every_format_gives_the_same_matrix(tmp_path):
    frame = pd.DataFrame({"note": [None, *"abcde"], "y_true": ACTUAL, "y_pred": PREDICTED})
    frame.to_excel(tmp_path / "a.xlsx", startrow=2, startcol=1)
    frame.to_parquet(tmp_path / "a.parquet")
    frame.astype("category").to_parquet(tmp_path / "b.parquet")
    frame.to_json(tmp_path / "a.jsonl", orient="records", lines=True)
    frame.to_json(tmp_path / "a.json", orient="records")
    frame.to_csv(tmp_path / "a.csv.gz")
    np.save(tmp_path / "a.npy", np.rec.fromarrays([ACTUAL, PREDICTED], names="y_true,y_pred"))
    assert [read(path) for path in tmp_path.iterdir()] == [EXPECTED] * 7


@pytest.mark.parametrize("seed", range(30))
def test_random_labels_survive_a_round_trip(tmp_path, seed):
    rng = np.random.default_rng(seed)
    words = ["None", "007", "7", "a,b", "c;d", 'say "x"', "it's", "猫", "big dog", "-", "#1"]
    pool = [*rng.permutation(words)[: rng.integers(1, 8)], "word"] if seed % 3 else range(-2, 12)
    actual, predicted = ([*rng.choice(pool, 40).tolist(), pool[-1]] for _ in range(2))
    rows = [
        ["actual", "predicted", "note"],
        *zip(actual, predicted, rng.choice(words, 41), strict=True),
    ]
    path = tmp_path / "run.csv"
    with path.open("w", newline="", encoding=rng.choice(["utf-8", "utf-8-sig"])) as file:
        quoting = [csv.QUOTE_MINIMAL, csv.QUOTE_ALL][rng.integers(2)]
        csv.writer(file, delimiter=",;\t"[rng.integers(3)], quoting=quoting).writerows(rows)
    assert read(path) == confusion_matrix(actual, predicted)


@pytest.mark.parametrize(
    ("rows", "classes", "correct"),
    [
        ("None,None\nNone,cat\n007,7\n", ("007", "7", "cat", "None"), 1),
        ("007,007\n7,7\n", ("007", "7"), 2),
        ("1,1.0\n10,1e1\n2,2.00\n", (1, 2, 10), 3),
        ("１,1\n2,2\n", (1, 2), 2),
        ("+,-\n-,-\n", ("+", "-"), 1),
        ("TRUE,true\nFALSE,True\n", (False, True), 1),
        ("True,1\nFalse,0\n", (0, 1), 2),
        ("1.0,1\n2.0,unsure\n", ("1", "2", "unsure"), 1),
        ("1.0,1.0\n2,unsure\n", ("1.0", "2", "unsure"), 1),
        ("a,a\nA,a\n", ("A", "a"), 1),
    ],
)
def test_labels_are_numbers_only_if_all_are(saved, rows, classes, correct):
    cm = read(saved("actual,predicted\n" + rows))
    assert (cm.classes, cm.tp.sum()) == (classes, correct)


@pytest.mark.parametrize("names", ["01", "AB"])
def test_a_row_of_labels_that_equals_the_header_is_counted(saved, names):
    a, b = names
    cm = read(saved(f"{a},{b}\n{a},{b}\n{a},{b}\n{b},{b}\n"), actual=a, predicted=b)
    assert cm.counts.tolist() == [[0, 2], [0, 1]]


def test_an_item_that_equals_the_column_numbers_is_counted(saved):
    assert read(saved("1,2\n3,3\n"), header=False, actual="1", predicted="2").total == 2


def test_classes_ignore_and_positive(saved):
    path = saved("actual,predicted\n0,0\n2,0\n255,\nvoid,1\n")
    cm = read(path, classes=["a", "b", "c"], ignore=[255, "void"], positive="c")
    assert cm.counts.tolist() == [[1, 0, 0], [0, 0, 0], [1, 0, 0]]
    assert cm.positive == "c"


def test_classes_that_spell_the_labels_list_them(saved):
    cm = read(saved("actual,predicted\n1,1\n2,1\n"), classes=["1", "2", "3"])
    assert cm.counts.tolist() == [[1, 0, 0], [1, 0, 0], [0, 0, 0]]


@pytest.mark.parametrize("name", ["count", "Freq", "n", "0"])
def test_pairs_with_counts(saved, name):
    cm = read(saved(f'actual,predicted,{name}\na,a,"1,200"\na,b,3\nb,b,4\nb,c,0\n'))
    assert cm.counts.tolist() == [[1200, 3, 0], [0, 4, 0], [0, 0, 0]]
    assert not cm.weighted


def test_a_count_column_over_repeated_pairs_must_be_confirmed(saved):
    path = saved("fold,actual,predicted,count\n1,a,a,5\n2,a,a,6\n2,b,a,1\n")
    with pytest.raises(ValueError, match=r"count='count'.*count=False"):
        read(path)
    assert read(path, count="count").total == 12
    assert read(path, count=False).total == 3


def test_weights(saved):
    path = saved("actual;predicted;w\na;a;0,5\na;a;0,5\nb;a;2,25\n")
    cm = read(path, weight="w")
    assert (cm.counts.tolist(), cm.weighted) == ([[1, 0], [2.25, 0]], True)
    assert read(path).total == 3


@pytest.mark.parametrize("name", ["run.csv", "run.parquet", "run.jsonl"])
def test_scores_are_cut_as_they_are_read(tmp_path, name):
    rng = np.random.default_rng(0)
    scores = np.append(rng.random(30_000), 0.1).astype("float32" if "parquet" in name else float)
    frame = pd.DataFrame({"actual": rng.integers(0, 2, len(scores)), "score": scores})
    path = tmp_path / name
    writers = {".csv": frame.to_csv, ".parquet": frame.to_parquet}
    writers.get(path.suffix, lambda to: frame.to_json(to, orient="records", lines=True))(path)
    assert read(path, threshold=0.1) == confusion_matrix(frame.actual, scores, threshold=0.1)
    with pytest.raises(ValueError, match=r"scores in 'score'.*threshold=0\.5"):
        read(path)
    with pytest.raises(ValueError, match=r"look like scores.*threshold=0\.5"):
        read(path, predicted="score")


def test_a_threshold_takes_the_scores_over_ready_labels(saved):
    path = saved("Actual;Predicted;Probability_Ill\nwell;well;0,4\nill;ill;0,9\n")
    assert read(path).tp.sum() == 2
    assert read(path, threshold=0.3, positive="ill").counts.tolist() == [[1, 0], [1, 0]]


def test_columns_without_a_header_go_by_number(saved, tmp_path):
    np.save(tmp_path / "run.npy", np.column_stack([range(6), ACTUAL, PREDICTED]))
    for path in (saved(CLEAN.split("\n", 1)[1]), tmp_path / "run.npy"):
        with pytest.raises(ValueError, match="header=False"):
            read(path)
        assert read(path, header=False, actual="2", predicted="3") == EXPECTED


@pytest.mark.parametrize(
    ("text", "options", "message"),
    [
        ("actual,old,new\n0,0,1\n1,1,1\n1,0,1\n", {}, "predicted="),
        ("a,b\nx,y\n", {}, r"'a', 'b'.*actual= and predicted="),
        ("y_true,label,pred\n1,1,1\n", {}, r"'y_true', 'label'. Name it with actual=\."),
        ("actual,old,new\nx,x,y\n", {}, r"'old', 'new'.*predicted="),
        ("actual,pred,pred\nx,x,y\n", {}, "2 columns are named 'pred'"),
        (CLEAN, {"predicted": "predicte"}, "Did you mean 'predicted'"),
        (CLEAN, {"actual": "id", "predicted": "id"}, "two roles"),
        (CLEAN, {"rows": "predicted"}, "only for a saved matrix"),
        (CLEAN, {"sheet": "a"}, "not a workbook"),
        (CLEAN, {"encoding": "ascii"}, r"not ascii text.*encoding="),
        (CLEAN, {"encoding": "utf-9"}, "is not known"),
        ("actual,predicted\n", {}, "no rows"),
        ("\n \n", {}, "empty"),
        ("label\ncat\ndog\n", {}, "only one column"),
        ("actual,predicted\n1,1\n\n2,NA\n", {}, "Row 4 has 'NA' under 'predicted'"),
        (CLEAN + "Total,,\n", {}, "Row 8 has nothing under 'actual'"),
        ("actual,predicted\n1,1\n2,1\nTotal,2\n", {}, "Row 4 has 'Total'"),
        ("id,actual,predicted\n1,1,1\n2,2,1\nTotal,3,2\n", {}, "Row 4 has '3'.*a row of totals"),
        ("actual,predicted\n-,-\n1,1\n", {}, "Row 2 has '-'"),
        ("actual,predicted\n,1\n1,2\n2,2\n", {}, "Row 2 has nothing"),
        (CLEAN + "6,well, no,dog\n", {}, "Row 8 has 4 cells"),
        (CLEAN + "6,dog", {}, "Row 8 has 2 cells"),
        ('actual,predicted,text\na,a,"open\nb,b,x\n', {}, "a,a,.open. has a quotation mark"),
        (CLEAN + "6,Dog,dog\n", {}, r"Row 8.*'Dog', 'dog'.*classes="),
        ('actual,predicted\n0,"[0.9, 0.1]"\n', {}, "a list and not one label"),
        ("actual,score\n0,0.2\n1,n/a\n", {"threshold": 0.5}, "Row 3 has 'n/a'"),
        ("actual,pred,w\na,a,2\na,a,-1\n", {"weight": "w"}, "Row 3 has '-1'"),
        ("actual,pred,k\na,a,2.5\n", {"count": "k"}, "not a whole number"),
    ],
)
def test_errors_name_the_file_the_cause_and_the_mend(saved, text, options, message):
    with pytest.raises(ValueError, match=rf"run\.csv: .*{message}"):
        read(saved(text), **options)


def test_names_against_ids_have_no_accuracy(saved):
    with pytest.raises(ValueError, match="no class is both a row"):
        read(saved("actual,predicted\ncat,0\ndog,1\n")).metric("accuracy")


@pytest.mark.parametrize(
    ("name", "message"),
    [
        ("a.xlsx", "as a workbook"),
        ("a.parquet", "as Parquet"),
        ("a.npy", "as an array"),
        ("a.csv.gz", "as a gzip file"),
        ("a.jsonl", "Line 1 is not valid JSON"),
        ("a.pkl", "pickle"),
    ],
)
def test_a_file_that_is_not_what_it_is_called(saved, name, message):
    with pytest.raises(ValueError, match=message):
        read(saved(CLEAN, name))


def test_a_compressed_file_that_was_cut_short(saved):
    with pytest.raises(ValueError, match="as a gzip file"):
        read(saved(gzip.compress(CLEAN.encode())[:-12], "a.csv.gz"))


def test_a_pickled_array_is_never_loaded(tmp_path):
    np.save(tmp_path / "a.npy", np.array([[1, 2], [3, 4]], dtype=object))
    with pytest.raises(ValueError, match="pickled"):
        read(tmp_path / "a.npy")


def test_what_is_not_a_file(saved, tmp_path):
    saved(CLEAN)
    with pytest.raises(FileNotFoundError, match=r"Did you mean 'run\.csv'"):
        read(tmp_path / "runs.csv")
    with pytest.raises(IsADirectoryError, match="folder"):
        read(tmp_path)
    with pytest.raises(TypeError, match="from_frame"):
        read(pd.DataFrame())


def test_json_lines_are_numbered_as_in_the_file(saved):
    lines = [{"label": 1, "pred": 1}, {"pred": 0, "label": 1}, {"label": 0}]
    with pytest.raises(ValueError, match="Row 3 has nothing under 'pred'"):
        read(saved("\n".join(map(json.dumps, lines)), "a.jsonl"))


def test_sheets(tmp_path):
    frame = pd.DataFrame({"actual": ACTUAL, "predicted": PREDICTED})
    notes = pd.DataFrame({"Author": ["Date"], "Kim": ["May"]})
    with pd.ExcelWriter(tmp_path / "one.xlsx") as book:
        notes.to_excel(book, sheet_name="Notes", index=False)
        pd.DataFrame().to_excel(book, sheet_name="Empty")
        frame.to_excel(book, sheet_name="Test")
    with pd.ExcelWriter(tmp_path / "two.xlsx") as book:
        frame[:2].to_excel(book, sheet_name="Train")
        frame.to_excel(book, sheet_name="Test")
    reading = read_file(tmp_path / "one.xlsx", ReadOptions())
    assert (reading.result, reading.description[:12]) == (EXPECTED, "sheet 'Test'")
    with pytest.raises(ValueError, match=r"'Train', 'Test'.*sheet="):
        read(tmp_path / "two.xlsx")
    assert read(tmp_path / "two.xlsx", sheet="Test") == EXPECTED


def test_a_long_file_is_counted_in_runs(saved, monkeypatch):
    monkeypatch.setattr("cmplot.io.csv._BLOCK", 200_000)
    # Cells that span lines fall across the ends of runs, and the only accent comes last.
    block = 'cat,cat,\ncat,dog,"a\nb"\n' * 20_000 + "dog,dog,\n" * 60_000
    path, seen = saved("actual,predicted,note\n" + block + "é,é,\n"), []
    cm, _ = read_file(path, ReadOptions(), lambda rows, share: seen.append((rows, share)))
    assert cm.classes == ("cat", "dog", "é")
    assert cm.counts.tolist() == [[20_000, 20_000, 0], [0, 60_000, 0], [0, 0, 1]]
    assert len(seen) > 2
    assert seen[-1] == (100_001, 1)


def test_a_large_file_counts_as_its_rows_do(tmp_path):
    rng = np.random.default_rng(0)
    actual, predicted = rng.choice(["007", "7", "1.0", "cat"], (2, 20_000))
    notes = rng.choice(["x", "", 'two\n\n"lines"'], 20_000, p=[0.9, 0.099, 0.001])
    weights = rng.integers(0, 99, 20_000) / 8
    frame = pd.DataFrame({"actual": actual, "predicted": predicted, "w": weights, "note": notes})
    for marks in (",.", "\t.", ";,"):
        frame.to_csv(tmp_path / "a.csv", sep=marks[0], decimal=marks[1])
        expected = confusion_matrix(actual, predicted, sample_weight=weights)
        assert read(tmp_path / "a.csv", weight="w") == expected


def test_the_decimal_mark_holds_for_the_whole_file(saved):
    path = saved('actual,predicted,w\na,a,"0,5"\n' + "a,a,0\n" * 50_000 + 'a,a,"1,250"\n')
    assert read(path, weight="w").total == 1.75


@pytest.mark.parametrize("seed", range(8))
def test_lines_that_repeat_count_as_often_as_they_occur(saved, seed):
    rng = np.random.default_rng(seed)
    actual, predicted = rng.choice(["cat", "sea, bird" if seed % 2 else "dog"], (2, 20_000))
    weights = rng.choice([0.5, 2.0], 20_000)
    lines = [
        f'"{a}","{p}",{w}' if "," in a + p or at % 997 == 0 else f"{a},{p},{w}"
        for at, (a, p, w) in enumerate(zip(actual, predicted, weights, strict=True))
    ]
    lines.insert(rng.integers(5_000, 15_000), rng.choice(["", ",,", "# a remark"]))
    text = "actual,predicted,w\n" + "\n".join(lines)
    assert read(saved(text)) == confusion_matrix(actual, predicted)
    weighted = confusion_matrix(actual, predicted, sample_weight=weights)
    assert read(saved(text), weight="w") == weighted
    with pytest.raises(ValueError, match="Row 20,003 has nothing under 'predicted'"):
        read(saved(text + "\ncat,,2.0"))


def test_memory_does_not_grow_with_the_file(saved, monkeypatch):
    def peak(rows):
        path = saved("actual,predicted,note\n" + f"cat,dog,{'x' * 200}\n" * rows)
        tracemalloc.start()
        assert read(path).total == rows
        most = tracemalloc.get_traced_memory()[1]
        tracemalloc.stop()
        return most

    assert peak(50_000) * 1.5 > peak(200_000)
    monkeypatch.setattr("cmplot.io.csv._BLOCK", 200_000)  # so that 5,000 rows fill a batch
    assert peak(5_000) * 1.5 > peak(50_000)


def test_ids_are_refused_before_the_file_ends(saved):
    path, seen = saved("actual,predicted\n" + "".join(f"{n},0\n" for n in range(200_000))), []
    with pytest.raises(ValueError, match="limit is 25,000"):
        read_file(path, ReadOptions(), lambda rows, _: seen.append(rows))
    assert max(seen, default=0) < 100_000


@pytest.mark.parametrize(
    ("encoding", "words"),
    [
        ("cp1252", "crème bœuf pâté"),
        ("cp1251", "здоров болен"),
        ("cp1250", "żółw łoś"),
        ("cp1254", "kuş ağaç"),
        ("big5", "貓 狗"),
        ("utf-16", "cat dog"),
    ],
)
def test_text_that_is_not_utf8_needs_its_encoding_named(saved, encoding, words):
    text = "actual;predicted\r\n" + "".join(f"{word};{word}\r\n" for word in words.split() * 5)
    path = saved(text.encode(encoding))
    with pytest.raises(ValueError, match=f'not UTF-8.*encoding=.*"{encoding}"'):
        read(path)
    assert set(read(path, encoding=encoding).classes) == set(words.split())


def test_ignoring_a_class_by_its_name_is_refused(saved):
    path = saved("actual,predicted\n0,0\n1,1\n1,0\n")
    with pytest.raises(ValueError, match="Pass ignore=0"):
        read(path, classes=["void", "road"], ignore="void")
    assert read(path, classes=["void", "road"], ignore=["0", "NA", 255]).total == 2


@pytest.mark.parametrize("name", ["prob_0", "P(0)", "score_class_0", "proba well"])
def test_the_negative_classes_scores_are_not_silently_inverted(saved, name):
    path = saved(f"actual,{name}\n0,0.9\n1,0.2\n")
    options = {"predicted": name, "threshold": 0.5, "classes": ["well", "ill"]}
    with pytest.raises(ValueError, match="positive='well'"):
        read(path, **options)
    assert read(path, **options, positive="well").metric("accuracy") == 1


def test_scores_without_a_leading_zero_ask_for_a_threshold(saved):
    with pytest.raises(ValueError, match=r"threshold=0\.5"):
        read(saved("actual,predicted\n0,.2\n1,.9\n"))


@pytest.mark.parametrize(
    "text",
    [
        pd.DataFrame({"actual": ACTUAL, "predicted": PREDICTED}).to_json(),
        json.dumps({"actual": ACTUAL, "predicted": PREDICTED}, indent=2),
    ],
)
def test_json_of_whole_columns(saved, text):
    assert read(saved(text, "run.json")) == EXPECTED


@pytest.mark.parametrize("cell", ["['cat', 'dog']", "{'cat'}", "[[0.1, 0.9]]", "[ 0.1 -0.9]"])
def test_a_collection_in_a_cell_is_no_class(saved, cell):
    with pytest.raises(ValueError, match="a list and not one label"):
        read(saved(f'actual,predicted\ncat,"{cell}"\ncat,cat\n'))


def test_an_array_of_labels_is_not_a_matrix_with_a_header(tmp_path):
    np.save(tmp_path / "a.npy", [[0, 1], [1, 1], [2, 2]])
    with pytest.raises(ValueError, match="header=False"):
        read(tmp_path / "a.npy")


@pytest.mark.parametrize(
    ("items", "footer"),
    [("01", "mean,0.33"), ("ab", "accuracy,0.67"), ("01", "// fold 2, seed 3"), ("01", "ca. 1,1")],
)
def test_a_footer_does_not_become_classes(items, footer):
    first, second = items
    rows = ["label,pred", f"{first},{first}", f"{second},{second}", f"{second},{first}", footer]
    Path("run.csv").write_text("\n".join(rows))
    with pytest.raises(ValueError, match=r"Row 5 .* a summary, a note or a typo"):
        read("run.csv")
    assert read("run.csv", ignore=footer.split(",")[0]).total == 3
