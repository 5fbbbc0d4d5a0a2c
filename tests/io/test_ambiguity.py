"""Files that invite a wrong guess. Each is read rightly, or asks for what settles it."""

import json
import re
import tracemalloc
from pathlib import Path

import numpy as np
import openpyxl
import pandas as pd
import pytest

from cmplot import ConfusionMatrix, confusion_matrix, read

M = [[8, 1], [2, 6]]
BODY = ",oak,pine\noak,8,1\npine,2,6\n"
FRAME = pd.DataFrame(M, ["oak", "pine"], ["oak", "pine"])
WEKA = """=== Confusion Matrix ===

 a b   <-- classified as
 8 1 | a = oak
 2 6 | b = pine
"""
CARET = """Confusion Matrix and Statistics

          Reference
Prediction oak pine
      oak    8    2
      pine   1    6

               Accuracy : 0.8235
                 95% CI : (0.5657, 0.962)
    No Information Rate : 0.5294
"""


def load(text, name="a.csv", **options):
    Path(name).write_bytes(text.encode())
    return read(name, **options)


MATRICES = {
    "real against predicted": ("a.csv", "Real \\ Predicted" + BODY),
    "total points": ("a.csv", ",oak,pine,Total points\noak,8,1,9\npine,2,6,8\n"),
    "total points twice": (
        "a.csv",
        ",oak,pine,Total points\noak,8,1,9\npine,2,6,8\nTotal points,10,7,17",
    ),
    "title over each column": ("a.csv", ",Actual,Actual\n" + FRAME.T.to_csv()),
    "weka": ("a.txt", WEKA),
    "caret": ("a.txt", CARET),
    "labels": ("a.json", json.dumps({"confusion_matrix": M, "labels": ["oak", "pine"]})),
    "classes": ("a.json", json.dumps({"n": 17, "test": {"matrix": M, "classes": list(FRAME)}})),
    "pandas": ("a.json", FRAME.to_json()),
    "pandas split": ("a.json", FRAME.to_json(orient="split")),
    "pandas table": ("a.json", FRAME.to_json(orient="table")),
}


@pytest.mark.parametrize(("name", "text"), MATRICES.values(), ids=MATRICES)
def test_a_matrix_keeps_its_rows_actual(name, text):
    assert load(text, name) == ConfusionMatrix(FRAME)


@pytest.mark.parametrize(
    ("name", "text", "classes"),
    [
        ("a.csv", "on-target,off-target\n8,1\n2,6\n", ("on-target", "off-target")),
        ("a.csv", "#Reference labels (rows):1,2\n#Produced labels (columns):1,2\n8,1\n2,6", (1, 2)),
        ("a.txt", f"rows: predicted, columns: actual\n{np.transpose(M)}", (0, 1)),
        ("a.json", '{"tn": 8, "fp": 1, "fn": 2, "tp": 6}', (0, 1)),
        ("a.csv", "TP,FP,FN,TN\n6,1,2,8\n", (0, 1)),
        (
            "a.csv",
            ",<18 years,18 or more\n<18 years,8,1\n18 or more,2,6",
            ("<18 years", "18 or more"),
        ),
    ],
)
def test_names_are_kept_in_full(name, text, classes):
    cm = load(text, name)
    assert (cm.classes, cm.counts.tolist()) == (classes, M)


def test_a_class_may_be_called_true():
    cm = load("true,half-true,false\n8,1,0\n2,6,3\n0,4,7\n")
    assert (cm.classes, cm.total) == (("true", "half-true", "false"), 31)


@pytest.mark.parametrize(
    ("name", "text", "actual", "predicted"),
    [
        ("a.csv", "actual,predicted\n---,---\n+,+\n---,+\n", "--- + ---", "--- + +"),
        ("a.tsv", 'token\tgold\tpred\n"\tP\tP\nhi\tX\tP\n"\tP\tX\n', "P X P", "P P X"),
        ("a.tsv", 'gold\tpred\ttoken\nP\tP\t"\nX\tP\thi\nP\tX\t"\n', "P X P", "P P X"),
        ("a.tsv", "actual\tpredicted\na,b,c\ta,b,c\nd,e,f\ta,b,c\n", "a,b,c d,e,f", "a,b,c a,b,c"),
        ("a.json", '{"label": ["2.0", "2.00"], "pred": ["2.0", "2.0"]}', "2.0 2.00", "2.0 2.0"),
        ("a.csv", "actual,predicted\n007,7\n7,7\n", "007 7", "7 7"),
        ("a.jsonl", '{"label": "NA", "pred": "NA"}\n{"label": "1", "pred": "NA"}', "NA 1", "NA NA"),
    ],
)
def test_every_item_is_counted_under_its_own_label(name, text, actual, predicted):
    assert load(text, name) == confusion_matrix(actual.split(), predicted.split())


def test_text_in_parquet_stays_text():
    pd.DataFrame({"label": ["250.0", "250.00"], "pred": "250.0"}).to_parquet("a.parquet")
    assert read("a.parquet").classes == ("250.0", "250.00")


@pytest.mark.parametrize(
    ("text", "given", "message", "settles", "counts"),
    [
        (
            "id,label,probability,groundtruth\n1,0,.1,0\n2,0,.4,1\n3,1,.8,0\n4,1,.9,1\n",
            {},
            r"'label', 'groundtruth'\. Name it with actual=\.",
            {"actual": "groundtruth", "predicted": "label"},
            [[1, 1], [1, 1]],
        ),
        (
            "actual,predicted,size\na,a,224\na,b,224\nb,b,512\n",
            {},
            "count='size'.*count=False",
            {"count": False},
            [[1, 1], [0, 1]],
        ),
        (
            "actual,predicted\ncat,cat\nNA,NA\ndog,cat\n",
            {},
            "Row 3 has 'NA'.*classes=",
            {"classes": ["cat", "dog", "NA"]},
            [[1, 0, 0], [1, 0, 0], [0, 0, 1]],
        ),
        (
            "actual,predicted\ncat,cat\ndog,NA\n",
            {},
            "abstain='no answer'",
            {"abstain": "no answer"},
            [[1, 0, 0], [0, 0, 1], [0, 0, 0]],
        ),
        *(
            (
                f"label,{name}\ncat,0.1\ndog,0.9\n",
                {"predicted": name, "threshold": 0.5, "positive": "cat"},
                "positive='dog'",
                {"positive": "dog"},
                [[1, 0], [0, 1]],
            )
            for name in ("prob_dog", "Dog probability", "p(dog)", "dog", "probDog", "dog_conf")
        ),
        (
            ",oak,pine,User's accuracy\noak,8,2,0.8\npine,1,6,0.857\n",
            {},
            'other way round. Pass rows="predicted"',
            {"rows": "predicted"},
            M,
        ),
        (
            "Expert,Model,Match\noak,oak,TRUE\noak,pine,FALSE\n",
            {},
            "'Expert', 'Model', 'Match'",
            {"actual": "Expert", "predicted": "Model"},
            [[1, 1], [0, 0]],
        ),
    ],
)
def test_a_question_names_the_argument_that_settles_it(text, given, message, settles, counts):
    with pytest.raises(ValueError, match=message):
        load(text, **given)
    assert load(text, **given | settles).counts.tolist() == counts


@pytest.mark.parametrize("margins", [False, True])
@pytest.mark.parametrize(
    "kinds", [(0, 1, 2), (0, 2, 5), (-1, 0, 1), "xyz", ("cluster 0", "cluster 1", "cluster 1")]
)
def test_a_crosstab_of_different_things_is_a_rectangle(kinds, margins):
    clusters = pd.Series([kinds[at] for at in (0, 0, 1, 2, 2)], name="cluster")
    species = pd.Series(list("aabbb"), name="species")
    table = pd.crosstab(species, clusters, margins=margins)
    assert load(table.to_csv()) == ConfusionMatrix(table) == confusion_matrix(species, clusters)


@pytest.mark.parametrize(
    "text",
    [
        "photo,human,model\na.jpg,207,208\nb.jpg,3,4\nc.jpg,5,6\n",
        "photo,human,model\n1,207,208\n2,31,3\n",
        "photo,human,model,correct\np1,207,208,0\np2,31,31,1\np3,3,3,1\n",
        "name,human,model\nann,207,208\nbob,3,4\ncy,5,6\n",
        "who,human,model\nann,207,207\nbob,3,4\n",
        "who,human,model\nann,1,0\nbob,0,0\ncy,0,1\n",
        "who,human,model,time\nann,1,2,0.4\nbob,0,3,2.7\n",
        "who,human,model,note\nann,1,2,x\nbob,0,3,y\n",
    ],
)
def test_a_short_list_of_items_is_no_rectangle(text):
    with pytest.raises(ValueError, match=r"'human', 'model'.*actual= and predicted="):
        load(text)
    assert load(text, actual="human", predicted="model").total == text.count("\n") - 1
    with pytest.raises(ValueError, match="may be a list of items"):
        ConfusionMatrix(pd.read_csv("a.csv", index_col=0))


def test_a_crosstab_that_looks_like_items_is_read_once_its_rows_are_named():
    text = "age,north,south\n18-39,30,1\n40-64,2,9\n65+,0,4\n"
    with pytest.raises(ValueError, match='rows="actual"'):
        load(text)
    frame = pd.read_csv("a.csv", index_col=0)
    assert load(text, rows="actual") == ConfusionMatrix(frame, rows="actual")
    assert ConfusionMatrix(frame.rename_axis(columns="region")).disjoint


@pytest.mark.parametrize(
    "corner", ["Real - Predicted", "Real_Predicted", "label_prediction", "Predicted (cols) (rows)"]
)
def test_a_corner_that_may_name_both_sides_does_not_turn_the_matrix(corner):
    with pytest.raises(ValueError, match="may name its rows, or both of its sides"):
        load(corner + BODY)
    assert load(corner + BODY, rows="actual").counts.tolist() == M


@pytest.mark.parametrize("corner", ["actual", "grade", "Actual \\ Predicted"])
def test_numbered_rows_against_named_columns_are_read_once_confirmed(corner):
    text = f"{corner},north,south\n3,30,1\n7,2,9\n"
    with pytest.raises(ValueError, match=r'rows="actual"|predicted='):
        load(text)
    assert load(text, rows="actual").classes == (3, 7, "north", "south")


@pytest.mark.parametrize("margins", [False, True])
def test_a_column_of_sorted_ids_is_no_column_of_counts(margins):
    sides = pd.Series([10, 20, 30, 50], name="grade"), pd.Series(list("abcc"), name="site")
    text = pd.crosstab(*sides, margins=margins).to_csv()
    with pytest.raises(ValueError, match='rows="actual"'):
        load(text)
    assert load(text, rows="actual") == confusion_matrix(*sides)


def test_a_closed_bin_is_no_list():
    assert load('actual,predicted\n"[-5,0]","(0,5]"\n"(0,5]","(0,5]"').classes == (
        "[-5,0]",
        "(0,5]",
    )


def test_a_column_without_a_header_is_named_for_no_class():
    given = {"header": False, "actual": "1", "predicted": "2", "threshold": 0.5, "positive": 1}
    assert load("1,0.9\n2,0.1\n1,0.8\n", **given).metric("accuracy") == 1


def test_nested_objects_do_not_say_which_keys_are_actual():
    text = json.dumps(FRAME.to_dict("index"))
    with pytest.raises(ValueError, match='rows="predicted" if the outer'):
        load(text, "a.json")
    assert load(text, "a.json", rows="predicted") == ConfusionMatrix(FRAME)


@pytest.mark.parametrize(
    ("text", "message"),
    [
        ("actual,predicted\na,a\npredicted,actual\nb,a\n", "Row 3 .*second header"),
        ("actual,predicted\n1,1\ny_pred,y_true\n0,1\n", "Row 3 .*second header"),
        (str(np.array([M, M])), "2 printed matrices"),
        ("actual,predicted,n\na,a,2\nb,a,3\nAll,a,5\n", "Row 4 has 'All'.*sums"),
        (",old,new\n0,31,17\n1,12,12\n2,40,40\n", "'old', 'new'.*actual= and predicted="),
        (",Var1,Var2,Freq\n1,a,a,80\n2,b,a,10\n", "'Var1', 'Var2'.*actual= and predicted="),
        ("photo_id,old,new\n17,31,7\n5,2,2\n9,4,4\n", "'old', 'new'.*actual= and predicted="),
        ("actual,predicted\n1,tensor(1)\n0,tensor(1)\n", r"1 and 'tensor\(1\)' seem to be one"),
        ("NaN,3,4\n15,23,6\n0,8,90\n", "nothing in row 1, column 1|not a square matrix"),
        ("species,2,5,11\noak,4,7,40\npine,1,44,7\n", "may hold counts, or the ids"),
        (",3,4\n15,23,6\n0,8,90\n", "not a square matrix"),
        (",precision,recall,f1-score,support\na,1,1,1,10\nb,1,1,1,20\n", "holds metrics"),
        (",a,b,c\na,8,1,0\nb,2,6,3\n\nRuns,5\nc,0,4,7\n", "several tables"),
        (WEKA * 2, "2 printed matrices"),
        (CARET * 2, "several tables"),
        (str(np.eye(20, dtype=int))[:-1], "cut short"),
    ],
)
def test_what_is_not_one_table_is_refused(text, message):
    with pytest.raises(ValueError, match=message):
        load(text)


@pytest.mark.parametrize("start", ["", "actual,predicted\n" + "a,b\n" * 100])
def test_a_line_over_the_limit_is_refused_without_being_read(start):
    Path("a.csv").write_text(start + "1," * 30_000_000)
    tracemalloc.start()
    with pytest.raises(ValueError, match="more than 4,000,000 characters"):
        read("a.csv")
    peak = tracemalloc.get_traced_memory()[1]
    tracemalloc.stop()
    assert peak < 40e6


def test_an_error_in_a_workbook_is_a_missing_label():
    book = openpyxl.Workbook()
    for row in (["actual", "predicted"], ["a", "a"], ["#N/A", "#N/A"], ["b", "a"]):
        book.active.append(row)
    book.save("a.xlsx")
    with pytest.raises(ValueError, match=r"Row 3 has '#N/A'.*missing"):
        read("a.xlsx")


@pytest.mark.parametrize(
    ("rows", "options"),
    [
        ("O,O\nO,PER\nPER,PER\nLOC,O\n", {"background": "O"}),
        ("0,0\n0,1\n1,1\n2,0\n", {"background": 0}),
        ("0,0\n1,1\n1,0\n2,2\n2,1\n", {"ignore": 0}),
        ("a,a\nb,B.\nb,\nb,b\n", {"abstain": "none"}),
        ("0,0\n1,1\n1,unsure\n0,\n", {"abstain": "none"}),
        ("0,0\n1,1\n1,-1\n", {"abstain": -1, "classes": ["no", "yes"]}),
    ],
)
def test_roles_mean_what_they_do_for_labels(rows, options):
    def typed(text):
        return int(text) if text.lstrip("-").isdecimal() else text or None

    sides = zip(*(map(typed, row.split(",")) for row in rows.splitlines()), strict=True)
    expected = confusion_matrix(*map(list, sides), **options)
    assert set(expected.roles) != {"class"}
    assert load("actual,predicted\n" + rows, **options) == expected
    as_typed = {key: value if key == "classes" else str(value) for key, value in options.items()}
    assert load("actual,predicted\n" + rows, **as_typed) == expected


@pytest.mark.parametrize(
    ("text", "options", "roles"),
    [
        (",car,background\ncar,90,10\nbackground,10,0\n", {}, ("class", "background")),
        (",car,background\ncar,90,10\nbackground,10,0\n", {"background": False}, ("class",) * 2),
        ("90,10\n10,0\n", {"classes": ["car"], "background": "none"}, ("class", "background")),
        ("0,10\n10,90\n", {"classes": ["x", "car"], "background": "0"}, ("background", "class")),
        (",a,b,?\na,80,8,12\nb,10,170,20\n", {"abstain": "?"}, ("class", "class", "abstain")),
        ("80,8,12\n10,170,20\n", {"abstain": "?"}, ("class", "class", "abstain")),
        (",0,1,-1\n0,80,8,12\n1,10,170,20\n", {"abstain": "-1"}, ("class", "class", "abstain")),
    ],
)
def test_roles_of_a_saved_matrix(text, options, roles):
    assert load(text, **options).roles == roles


def test_groups_come_from_one_column():
    text = "site,actual,predicted\n10,a,a\n2,a,b\n10,c,c\n2,a,b\n"
    sites = load(text, by="site")
    assert list(sites) == [2, 10]
    assert sites[2] == confusion_matrix(["a", "a"], ["b", "b"], list("abc"))
    assert sum(sites.values()) == load(text)
    with pytest.raises(ValueError, match="Row 6 has nothing under 'site'"):
        load(text + ",a,a\n", by="site")
    with pytest.raises(ValueError, match="more than 1,000 values"):
        load(text + "".join(f"{n},a,a\n" for n in range(1001)), by="site")
    with pytest.raises(ValueError, match="by= is only for predictions"):
        load(BODY, by="site")
    with pytest.raises(TypeError, match="by= takes the name of one column"):
        load(text, by=["site", "actual"])


def test_groups_that_are_equal_only_as_numbers_stay_apart():
    assert list(load("v,actual,predicted\n0.1,a,a\n0.10,a,b\n", by="v")) == ["0.1", "0.10"]


def test_a_word_above_a_bare_matrix_does_not_turn_it():
    assert load(f"Target\n{np.array(M)}").counts.tolist() == M


def test_logits_are_to_be_cut_at_zero():
    with pytest.raises(ValueError, match="threshold=0 to"):
        load("actual,score\n1,0.3\n0,-2\n")


def test_json_columns_beside_a_shorter_list():
    document = {"y_true": [0, 1, 1], "y_pred": [0, 1, 0], "seeds": [7]}
    assert load(json.dumps(document), "a.json").counts.tolist() == [[1, 0], [1, 1]]
    with pytest.raises(ValueError, match="Row 3 has nothing under 'y_pred'"):
        load(json.dumps(document | {"y_pred": [0, 1]}), "a.json")


def test_ignore_goes_by_value_only_among_numbers():
    assert load("actual,predicted\n2.0,1\n2.00,1\n1,1\n", ignore="2").total == 1
    assert load("actual,predicted\n2.0,V1\n2.00,V1\nV1,V1\n", ignore="2.0").total == 2


ITEMS = pd.DataFrame({"actual": list("aaaaabbbbbb"), "predicted": list("aaabbabbbbb")})
COUNTS = [[3, 2], [1, 5]]


@pytest.mark.parametrize("margins", [False, True])
@pytest.mark.parametrize("sides", [("actual", "predicted"), ("predicted", "actual")])
@pytest.mark.parametrize("style", ["pipe", "simple", "grid", "psql", "github"])
def test_a_corner_with_one_axis_word_names_the_rows(style, sides, margins):
    table = pd.crosstab(*map(ITEMS.get, sides), margins=margins)
    assert load(table.to_markdown(tablefmt=style), "a.md").counts.tolist() == COUNTS


@pytest.mark.parametrize("values", ["Count of actual", "Count of predicted", "Sum of True label"])
def test_what_a_pivot_table_counts_says_nothing_of_its_sides(values):
    body = "a,3,2,5\nb,1,5,6\nGrand Total,4,7,11\n"
    text = f"{values},Column Labels,,\nRow Labels,a,b,Grand Total\n{body}"
    assert load(text).counts.tolist() == COUNTS
    assert load(f"{values},a,b,Total\n{body}").counts.tolist() == COUNTS
    text = f"{values},actual,,\npredicted,a,b,Grand Total\n{body}"
    assert load(text).counts.T.tolist() == COUNTS


@pytest.mark.parametrize(
    ("text", "name", "option"),
    [
        ("actual,predicted,samples\na,a,3\na,b,2\nb,a,1\nb,b,5\n", "samples", "count"),
        ("Anzahl;actual;predicted\n3;a;a\n2;a;b\n1;b;a\n5;b;b\n", "Anzahl", "count"),
        (ITEMS.assign(id=1).groupby(list(ITEMS)).count().to_csv(), "id", "count"),
        (ITEMS.value_counts().rename("k").reset_index().to_csv(), "k", "count"),
        (ITEMS.value_counts(normalize=True).to_csv(), "proportion", "weight"),
        (ITEMS.value_counts(normalize=True).rename("part").to_csv(), "part", "weight"),
    ],
)
def test_any_number_beside_distinct_pairs_may_be_their_count(text, name, option):
    with pytest.raises(ValueError, match=f"count='{name}'.*weight='{name}'.*count=False"):
        load(text)
    assert load(text, **{option: name}).metric("accuracy") == pytest.approx(8 / 11)
    assert load(text, count=False).total == 4


@pytest.mark.parametrize(
    "other", ["id,1,2,3", "row,101,102,103", "score,.2,.9,.4", "correct,1,0,1", "file,x,y,z"]
)
def test_a_short_list_of_items_needs_no_count_argument(other):
    rows = zip(other.split(","), ["actual,predicted", "a,a", "a,b", "b,b"], strict=True)
    assert load("\n".join(map(",".join, rows))).total == 3


@pytest.mark.parametrize(
    ("text", "message"),
    [
        ("height,weight,age\n170,65,30\n182,80,41\n165,54,25\n", 'rows="actual"'),
        ("age,kids,income\n30,0,3000\n45,2,5200\n28,1,2100\n", 'rows="actual"'),
        ("height,pounds,age\n170,150,30\n182,190,41\n165,120,25\n", 'rows="actual"'),
        ("TP,FP,FN,TN\n50,3,4,60\n48,5,6,58\n51,2,3,61\n47,4,7,59\n", "holds metrics"),
        ("precision,recall,f1\n.9,.8,.85\n.7,.6,.65\n.5,.9,.64\n", "holds metrics"),
    ],
)
def test_a_square_of_other_numbers_is_no_matrix(text, message):
    with pytest.raises(ValueError, match=message):
        load(text)
    with pytest.raises(ValueError, match=message):
        ConfusionMatrix(pd.read_csv("a.csv"))


@pytest.mark.parametrize("comment", ["# fold 2", "# fold 2, seed 3, run 1, day 4", "#note"])
def test_comments_are_skipped(comment):
    assert load(f"label,pred\n0,0\n1,1\n{comment}\n1,1\n").counts.tolist() == [[1, 0], [0, 2]]


@pytest.mark.parametrize(
    "text",
    [
        "label,pred\n0,0\n1,1\n# fold 2, seed 3\n1,1\n",
        "label,pred\n0,0\n1,1\n#1,1\n1,1\n",
        "id,label,pred\n1,a,a\n2,b,b\n# fold 2, seed 3, day 4\n3,b,b\n",
    ],
)
def test_a_comment_as_wide_as_an_item_is_no_class(text):
    with pytest.raises(ValueError, match=r"Row 4 .*a comment"):
        load(text)


@pytest.mark.parametrize("text", [",a,b\na,8,1\n{}\nb,2,6\n", "8,1\n{}\n2,6\n", "{}\n8,1\n2,6\n"])
def test_a_comment_with_numbers_is_no_row_of_a_matrix(text):
    assert load(text.format("# fold 2, 3, 4")).counts.tolist() == M


def test_labels_and_ids_may_start_with_a_hash():
    assert load("label,pred\n#f00,#f00\n#0f0,#f00\n#00f,#00f\n").total == 3
    assert load("id,label,pred\n#1,a,a\n#2,b,a\n").total == 2


def test_spacing_is_ignored_unless_it_tells_two_classes_apart():
    assert load("label,pred\na  b,a b\na b,a b\n").classes == ("a b",)
    text = "label,pred\na  b,a  b\na b,a b\n"
    with pytest.raises(ValueError, match=r"nearly the same.*classes="):
        load(text)
    assert load(text, classes=["a  b", "a b"]).counts.tolist() == [[1, 0], [0, 1]]


WIDE = ",".join(f"x{i}" for i in range(30))


@pytest.mark.parametrize(
    ("text", "message"),
    [
        ("id,prediction\n1,a\n2,b\n", "predictions in 'prediction'.*no column of actual.*actual="),
        ("prediction\na\nb\n", "predictions in 'prediction'.*no column of actual"),
        ("Survived,score\n0,.2\n1,.8\n0,.3\n", r"threshold=0\.5.*actual=.*'Survived'"),
        ("y_true,label,pred,y_pred\n1,1,1,1\n", r"with actual=\..*with predicted=\."),
        (f"{WIDE},pred,species_label\n{WIDE},a,a\n", "columns are 'pred', 'species_label', 'x0'"),
    ],
)
def test_the_error_says_which_columns_were_found_and_which_are_missing(text, message):
    with pytest.raises(ValueError, match=message):
        load(text)


def test_a_column_of_ids_is_suggested_for_predicted_ids():
    text = "Label,label_numeric,prediction\nham,0,0\nspam,1,1\nspam,1,0\nham,0,0\n"
    with pytest.raises(ValueError, match="Pass actual='label_numeric'"):
        load(text)
    assert load(text, actual="label_numeric").metric("accuracy") == 0.75
    assert load(text, actual="Label").disjoint


@pytest.mark.parametrize("names", [["prob_a", "prob_b"], ["a", "b"], ["out_a", "out_b"]])
def test_the_error_for_probabilities_lists_their_columns(names):
    text = f"label,{','.join(names)}\na,0.9,0.1\nb,0.25,0.75\na,0.6,0.4\n"
    with pytest.raises(ValueError, match=re.escape(f"predicted={names}")):
        load(text)
    assert load(text, predicted=names).metric("accuracy") == 1


@pytest.mark.parametrize("size", [3, 150])
@pytest.mark.parametrize("position", [0, 3])
def test_a_saved_predict_proba_is_no_matrix(size, position):
    frame = pd.DataFrame(np.random.default_rng(0).dirichlet(np.ones(3), size))
    frame.insert(position, "y_true", np.arange(size) // 2 % 3)
    with pytest.raises(ValueError, match=re.escape("predicted=['0', '1', '2']")):
        load(frame.to_csv(index=False))
    assert read("a.csv", predicted=["0", "1", "2"]).total == size
