"""Reading matrices that were saved ready-made."""

import numpy as np
import pandas as pd
import pytest

from cmplot import ConfusionMatrix, confusion_matrix, read

COUNTS = [[1200, 3, 4], [15, 2300, 6], [0, 8, 90]]
NAMES = ("dog", "café", "bird")
FRAME = pd.DataFrame(COUNTS, NAMES, NAMES)
CLEAN = FRAME.to_csv(lineterminator="\n")
BARE = FRAME.to_csv(index=False, header=False, lineterminator="\n")
TOTALS = FRAME.assign(Total=FRAME.sum(axis=1))
TOTALS.loc["Total"] = TOTALS.sum()
SEMICOLONS = CLEAN.replace(",", ";")


@pytest.fixture
def load(tmp_path):
    def load(text, **options):
        (tmp_path / "cm.csv").write_bytes(text.encode())
        return read(tmp_path / "cm.csv", **options)

    return load


NAMED = {
    "clean": CLEAN,
    "header only": FRAME.to_csv(index=False),
    "header, units and remarks": FRAME.assign(Remarks="fine")
    .to_csv(index=False)
    .replace("\n", "\n-,-,-,-\n", 1),
    "index only": FRAME.to_csv(header=False),
    "numbered index": FRAME.reset_index(drop=True).to_csv(),
    "numbered header": FRAME.set_axis(range(3), axis=1).to_csv(),
    "no corner": CLEAN[1:],
    "printed frame": FRAME.to_string(),
    "printed crosstab": FRAME.rename_axis(index="Actual", columns="Predicted").to_string(),
    "markdown": FRAME.to_markdown(),
    "totals": TOTALS.to_csv(),
    "totals without a corner": TOTALS.to_csv().replace(",3626", ""),
    "totals, header only": TOTALS.to_csv(index=False),
    "totals, index only": TOTALS.to_csv(header=False),
    "row totals, header only": TOTALS[:3].to_csv(index=False),
    "totals first": TOTALS.iloc[[3, 0, 1, 2], :3].to_csv(),
    "column totals": TOTALS[list(NAMES)].to_csv(),
    "metrics and remarks": FRAME.assign(Recall=["99%", "99%", "92%"], Remarks="fine").to_csv(),
    "random forest": FRAME.assign(**{"class.error": [0.01, 0.01, 0.08]}).to_csv(),
    "title and note": "Test set, run 3\nRows,3\n\n" + CLEAN + "\nSource: our lab\n",
    "title over spaces": "The confusion matrix of our best model\n" + FRAME.to_string(),
    "columns in another order": FRAME[["bird", "dog", "café"]].to_csv(),
    "names on the right": FRAME.assign(**{"": NAMES}).to_csv(index=False),
    "header in capitals": FRAME.rename(columns=str.upper).to_csv(),
    "prefixed columns": FRAME.add_prefix("predicted.as.").to_csv(),
    "prefixed sides": FRAME.add_prefix("Pred ").add_prefix("True: ", axis=0).to_csv(),
    "floats": FRAME.astype(float).to_csv(sep=";", decimal=","),
    "thousands commas": CLEAN.replace("1200", '"1,200"').replace("2300", '"2,300"'),
    "thousands spaces": SEMICOLONS.replace("1200", "1\u202f200"),
    "titles around": ",,Predicted,,\n,,dog,café,bird\nActual,dog,1200,3,4\n,café,15,2300,6\n"
    ",bird,0,8,90\n",
    "titles above": "Actual,Predicted,,\n" + CLEAN,
    "corner, predicted first": "Predicted \\ Actual" + FRAME.T.to_csv(),
    "corner, predicted only": FRAME.T.rename_axis("y_pred").to_csv(),
    "corner with an arrow": "Predicted →" + CLEAN,
    "caret": FRAME.T.rename_axis("Prediction").to_csv(sep=" ").replace("P", "    Reference\nP"),
    "predicted rows by prefix": FRAME.T.add_prefix("pred_", axis=0).to_csv(),
    "predicted rows by a note": "# rows: predicted; columns: actual\n" + FRAME.T.to_csv(),
}


@pytest.mark.parametrize("text", NAMED.values(), ids=NAMED)
def test_named_layouts(load, text):
    cm = load(text)
    assert (cm.classes, cm.counts.tolist()) == (NAMES, COUNTS)


UNNAMED = {
    "bare": BARE,
    "spaces": BARE.replace(",", "  "),
    "savetxt": "".join(" ".join(f"{n:.18e}" for n in row) + "\n" for row in COUNTS),
    "title": "Confusion matrix\n" + BARE.replace(",", " "),
    "numbered header": "0,1,2\n" + BARE,
    "numbered index": pd.DataFrame(COUNTS).to_csv(header=False),
    "both numbered": pd.DataFrame(COUNTS).to_csv(),
    "printed, both numbered": pd.DataFrame(COUNTS).to_string(),
    "corner": "True/Predicted" + pd.DataFrame(COUNTS).to_csv(),
    "column of sums": TOTALS[:3].to_csv(index=False, header=False),
    "printed": f"Confusion matrix:\n{np.array(COUNTS)}\nAccuracy: 0.99",
    "printed floats": str(np.array(COUNTS, float).round()).replace("e+0", "e+"),
    "repr": repr(np.array(COUNTS, np.int32)),
    "list": str(COUNTS),
}


@pytest.mark.parametrize("text", UNNAMED.values(), ids=UNNAMED)
def test_unnamed_layouts(load, text):
    assert (load(text).classes, load(text).counts.tolist()) == ((0, 1, 2), COUNTS)
    assert load(text, classes=NAMES).classes == NAMES


def test_other_formats(tmp_path):
    FRAME.to_excel(tmp_path / "a.xlsx")
    TOTALS.to_excel(tmp_path / "b.xlsx", startrow=3, startcol=2)
    FRAME.to_parquet(tmp_path / "a.parquet")
    FRAME.to_json(tmp_path / "a.jsonl", orient="records", lines=True)
    FRAME.to_json(tmp_path / "a.json", orient="values")
    np.save(tmp_path / "a.npy", np.array(COUNTS, np.uint16))
    assert [read(path).counts.tolist() for path in tmp_path.iterdir()] == [COUNTS] * 6


@pytest.mark.parametrize("seed", range(40))
def test_random_crosstabs_survive_a_round_trip(load, seed):
    rng = np.random.default_rng(seed)
    words = ["NA", "real", "True", "a,b", "007", "猫", "big dog", "other", "predator", "x;y"]
    pool = rng.permutation(words if seed % 2 else 12)[: rng.integers(3, 9)]
    actual = rng.choice(pool[: len(pool) - rng.integers(2)], 200)
    predicted = rng.choice(pool[: len(pool) - rng.integers(2)], 200)
    sides = [pd.Series(actual, name="Actual"), pd.Series(predicted, name="Predicted")]
    table = pd.crosstab(*sides[:: rng.choice([1, -1])], margins=bool(rng.integers(2)))
    cm = load(table.to_csv(sep=",;\t"[rng.integers(3)]))
    expected = confusion_matrix(actual, predicted)
    assert cm.reorder(expected.classes).counts.tolist() == expected.counts.tolist()


def test_a_wide_printed_array_wraps_its_rows(load):
    counts = np.random.default_rng(0).integers(0, 999, (30, 30))
    assert np.array_equal(load(str(counts)).counts, counts)


@pytest.mark.parametrize(
    "text",
    [
        "0.9,0.1\n0.25,0.75",
        "0,9;0,1\n0,25;0,75",
        ",a,b\na,90%,10%\nb,25%,75%",
        "0.900\t0.100\n.25\t.75",
    ],
)
def test_rates_stay_rates(load, text):
    cm = load(text)
    assert (cm.values, cm.counts.tolist()) == ("true", [[0.9, 0.1], [0.25, 0.75]])
    assert load(text, values="counts").values == "counts"


def test_rates_with_an_empty_class(load):
    frame = ConfusionMatrix([[3, 1], [0, 0]]).normalized("true")
    assert np.array_equal(load(pd.DataFrame(frame).to_csv()).normalized(), frame, equal_nan=True)


def test_a_name_may_occur_twice_on_both_sides(load):
    assert len(load(",crane,crane\ncrane,1,2\ncrane,3,4\n").classes) == 2


def test_true_and_false_are_classes(load):
    cm = load("actual,False,True\nFalse,5,1\nTrue,2,7\n")
    assert (cm.classes, cm.positive) == ((False, True), True)


def test_the_positive_class_keeps_the_order(load):
    cm = load(",ill,well\nill,5,1\nwell,2,7\n", positive="ill")
    assert (cm.positive, cm.counts.tolist()) == ("ill", [[5, 1], [2, 7]])
    assert load(CLEAN, positive="bird").positive == "bird"


@pytest.mark.parametrize(
    ("text", "message", "settles"),
    [
        (SEMICOLONS.replace("1200", "1.200"), r"is 1\.2 with .* 1200 with", {"decimal": ","}),
        (CLEAN.replace(",0,", ",,"), "row 'bird', column 'dog'.*blank=0", {"blank": 0}),
        (TOTALS.to_csv(index=False, header=False), "3 names if", {"classes": NAMES}),
        (",a,b,c" + CLEAN[14:], "different names", {"classes": NAMES}),
        (FRAME.add_prefix("pred ").rename_axis("Predicted").to_csv(), "rows=", {"rows": "actual"}),
    ],
)
def test_an_ambiguous_matrix_names_the_argument_that_settles_it(load, text, message, settles):
    with pytest.raises(ValueError, match=message):
        load(text)
    assert load(text, **settles).counts.tolist() == COUNTS


@pytest.mark.parametrize(
    ("text", "message"),
    [
        (CLEAN.replace("1200", "about 1200"), "'about 1200' in row 'dog', column 'dog'"),
        (BARE.replace("1200", "-1"), "-1.* in row 1, column 1"),
        (CLEAN.replace("\nbird", "\nbrid"), "'brid'.*'bird'"),
        (FRAME.assign(score=0.5).to_csv(), "'score' holds .*fractions beside counts.*classes="),
        (FRAME.assign(support=7).to_csv(), "'support' is named as a total.*classes="),
        (FRAME.assign(Total=7).to_csv(), "its numbers do not agree"),
        (TOTALS.to_csv().replace("1207", "1270"), "its numbers do not agree"),
        (FRAME.iloc[:, ::-1].to_csv(index=False), "may be in different orders"),
        ("epoch,7\n", "not a square matrix"),
        (CLEAN + "\n" + CLEAN, "several tables"),
        (pd.concat({"x": FRAME, "y": FRAME}, axis=1).to_csv(), "several tables"),
        (f"{np.eye(2)}\n{np.eye(2)}", "2 printed matrices"),
        (str(np.eye(40, dtype=int)), r"'\.\.\.'.*np\.save"),
        ("[[1, 2], [3]]", "differ in length"),
        ("1,2,9\n4,5,6\n", "not a square matrix"),
        ("0,5;0.5\n1;2", "does not go with"),
    ],
)
def test_faulty_matrices_are_refused(load, text, message):
    with pytest.raises(ValueError, match=message):
        load(text)


def test_an_argument_for_predictions_is_not_passed_over(load):
    with pytest.raises(ValueError, match="threshold= is only for predictions"):
        load(CLEAN, threshold=0.5)
