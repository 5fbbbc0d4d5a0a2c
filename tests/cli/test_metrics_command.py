"""``cmplot metrics`` and ``cmplot forest`` for several models, differences and study designs."""

import csv
import io
import json
import os
import subprocess
import sys
from pathlib import Path

import numpy as np
import pandas as pd
import pytest
from click.testing import CliRunner
from matplotlib.figure import Figure

import cmplot
from cmplot.cli import main
from tests.tables.samples import simulate

ACTUAL, OLD, NEW = simulate(list("abcdef"), n=1200)
MODELS = {"old": cmplot.confusion_matrix(ACTUAL, OLD), "new": cmplot.confusion_matrix(ACTUAL, NEW)}
PAIRED = cmplot.compare(ACTUAL, OLD, NEW)
COLUMNS = "run.csv --predicted old --predicted new"
FORMATS = ["text", "markdown", "latex", "csv", "json"]


@pytest.fixture(autouse=True)
def files():
    position = np.arange(len(ACTUAL))
    frame = pd.DataFrame({"actual": ACTUAL, "old": OLD, "new": NEW, "patient": position % 40})
    frame.assign(site=np.where(position % 3, "south", "north")).to_csv("run.csv", index=False)
    for name in MODELS:
        pd.DataFrame({"actual": ACTUAL, "predicted": frame[name]}).to_csv(
            f"{name}.csv", index=False
        )


def run(line, status=0):
    result = CliRunner().invoke(main, line, catch_exceptions=False)
    assert result.exit_code == status, result.stderr
    return result


def as_json(line):
    return json.loads(run(f"metrics {line} --format json").stdout, parse_constant=pytest.fail)


def assert_csv_equals(line, expected):
    text = run(f"metrics {line} --format csv").stdout
    written = pd.read_csv(io.StringIO(text), index_col=list(range(expected.index.nlevels)))
    assert (list(written.index), list(written)) == (list(expected.index), list(expected))
    np.testing.assert_allclose(written, expected, rtol=1e-12)
    return list(written.index.names)


@pytest.mark.parametrize("models", ["old.csv new.csv", COLUMNS])
def test_several_models_give_the_librarys_table(models):
    assert assert_csv_equals(f"{models} --ci", cmplot.metrics_table(MODELS, ci=True)) == ["model"]
    by_class = cmplot.metrics_table(MODELS, ["f1", "mcc"])
    assert assert_csv_equals(f"{models} --metrics f1,mcc", by_class) == ["model", "class"]
    assert run(f"metrics {models} --format latex").stdout == cmplot.latex_table(MODELS)
    entries = as_json(f"{models} --name A --name B")["models"]
    assert [(each["model"], each["overall"]["accuracy"]) for each in entries] == [
        ("A", np.mean(ACTUAL == OLD)),
        ("B", np.mean(ACTUAL == NEW)),
    ]


def test_two_columns_are_paired_and_two_files_are_not():
    metrics = ["accuracy", "macro_f1", "recall"]
    paired = cmplot.metrics_table(PAIRED, metrics)
    assert assert_csv_equals(f"{COLUMNS} --difference", paired) == ["metric", "class"]
    unpaired = cmplot.metrics_table(MODELS["new"], metrics, baseline=MODELS["old"])
    assert_csv_equals("old.csv new.csv --difference", unpaired)
    exact = cmplot.latex_table(PAIRED, metrics, method="exact")
    assert run(f"metrics {COLUMNS} --difference --method exact --format latex").stdout == exact


@pytest.mark.parametrize("models", ["old.csv new.csv", COLUMNS])
def test_json_names_the_damaged_class_first(models):
    report = as_json(f"{models} --difference")
    changes = [entry["recall"]["change"] for entry in report["classes"]]
    assert (report["classes"][0]["class"], changes) == ("b", sorted(changes))
    assert report["overall"]["accuracy"]["change"] == pytest.approx(PAIRED.difference("accuracy"))
    assert report["paired"] == ("p" in report["classes"][0]["recall"]) == (models == COLUMNS)


def test_text_ranks_the_classes_and_says_which_model_is_first():
    result = run(f"metrics {COLUMNS} --difference")
    rows = [line.split() for line in result.stdout.splitlines()]
    assert next(row for row in rows if row[0] == "Recall")[1] == "b"
    assert "Holm's correction over 6 classes" in result.stdout
    assert "from 'old' (before) to 'new' (after)" in result.stderr


def test_focus_keeps_the_classes_that_changed_most():
    whole, focused = (as_json(f"{COLUMNS} --difference {more}") for more in ("", "--focus 2"))
    assert [entry["class"] for entry in focused["classes"]] == ["b", "a"]
    assert (focused["overall"], focused["classes"][0]) == (whole["overall"], whole["classes"][0])

    # The classes that are most confused, c and d, have not changed at all.
    Path("a.csv").write_text(",a,b,c,d\na,50,0,0,0\nb,0,50,0,0\nc,0,0,25,25\nd,0,0,25,25\n")
    Path("b.csv").write_text(",a,b,c,d\na,50,0,0,0\nb,20,30,0,0\nc,0,0,25,25\nd,0,0,25,25\n")
    run("compare a.csv b.csv --difference --focus 2 --title T -o a.svg")
    pair = [cmplot.read(name).focus(["b", "a"]) for name in ("a.csv", "b.csv")]
    cmplot.plot_difference(*pair, title="T", figure=Figure()).save("b.svg")
    assert Path("a.svg").read_bytes() == Path("b.svg").read_bytes()


def test_groups_in_one_table():
    sites = {name: cmplot.read("run.csv", predicted=name, by="site") for name in MODELS}
    one = cmplot.metrics_table(sites["old"])
    assert assert_csv_equals("run.csv --predicted old --by site --one-table", one) == ["group"]
    nested = {site: {name: sites[name][site] for name in MODELS} for site in sites["old"]}
    both = cmplot.metrics_table(nested)
    assert assert_csv_equals(f"{COLUMNS} --by site", both) == ["group", "model"]
    groups = as_json(f"{COLUMNS} --by site --difference")["groups"]
    assert [(each["group"], each["paired"], each["after"]["total"]) for each in groups] == [
        ("north", True, 400),
        ("south", True, 800),
    ]


def test_the_tables_of_groups_average_over_the_same_classes():
    Path("a.csv").write_text("g,actual,predicted\nx,a,a\nx,b,b\nx,c,a\ny,a,a\ny,b,b\n")
    groups = as_json("a.csv --by g --metrics recall")["groups"]
    assert [each["averages"]["macro"]["recall"] for each in groups] == [1, 1]
    assert groups[0]["notes"] == ["Averages leave out: c."]


def test_subjects():
    cm = cmplot.read("run.csv", predicted="old", subject="patient")
    line = "run.csv --predicted old --subject patient --ci"
    assert_csv_equals(line, cmplot.metrics_table(cm, ci=True))
    assert as_json(line)["subjects"] == 40
    assert "\n40 subjects.\n" in run(f"metrics {line} --format csv").stderr
    for form in ("text", "markdown", "latex"):
        assert "40 subjects." in run(f"metrics {line} --format {form}").stdout
    paired = cmplot.compare(ACTUAL, OLD, NEW, subject=np.arange(len(ACTUAL)) % 40)
    changes = as_json(f"{COLUMNS} --subject patient --difference")
    assert changes["overall"]["accuracy"]["p"] == pytest.approx(paired.p_value())


@pytest.mark.parametrize("shares", ["0.2", "ill=0.2,well=0.8", "shares.json"])
def test_reweighting_gives_bayes_rule(shares):
    Path("cm.csv").write_text(",well,ill\nwell,177,84\nill,54,397\n")
    Path("shares.json").write_text('{"well": 80, "ill": 20}')
    report = as_json(f"cm.csv --positive ill --reweight {shares} --metrics ppv")
    assert report["classes"][1] == {"class": "ill", "ppv": pytest.approx(0.406098, abs=1e-6)}
    assert "Reweighted to a prevalence of 20%." in report["notes"]


@pytest.mark.parametrize("form", ["text", "markdown", "latex"])
def test_no_printed_table_averages_a_diagnostic_test(form):
    Path("cm.csv").write_text(",well,ill\nwell,814,0\nill,3,10\n")
    text = run(f"metrics cm.csv --positive ill --metrics sensitivity --ci --format {form}").stdout
    assert "0.769" in text
    assert "Positive class: ill." in text
    assert not any(word in text for word in ("average", "0.996", "bootstrap"))


def test_reweighting_by_predicted_class():
    Path("cm.csv").write_text(",a,b\na,9,2\nb,1,8\n")
    report = as_json("cm.csv --reweight a=3,b=1 --reweight-by pred")
    assert report["overall"]["accuracy"] == pytest.approx(0.75 * 0.9 + 0.25 * 0.8)


def test_clusters_can_be_matched():
    Path("a.csv").write_text("actual,predicted\n0,1\n0,1\n1,0\n1,1\n1,0\n")
    assert as_json("a.csv --match")["overall"]["accuracy"] == 0.8


def test_probability_columns():
    Path("a.csv").write_text("actual,cat,dog,knn\ncat,.8,.2,dog\ndog,.3,.7,dog\ndog,.6,.4,cat\n")
    assert as_json("a.csv --predicted cat,dog")["overall"]["accuracy"] == 2 / 3
    entries = as_json("a.csv --predicted cat,dog --predicted knn")["models"]
    assert [each["overall"]["accuracy"] for each in entries] == [2 / 3, 1 / 3]


def test_a_column_name_can_have_a_comma():
    Path("a.csv").write_text('actual,"net, v2"\na,a\nb,a\n')
    assert as_json(r"a.csv --predicted 'net\, v2'")["overall"]["accuracy"] == 0.5


@pytest.mark.parametrize(
    ("line", "results", "options"),
    [
        (f"{COLUMNS} --metrics accuracy,mcc", MODELS, {"metrics": ["accuracy", "mcc"]}),
        ("old.csv --method exact --no-notes", MODELS["old"], {"method": "exact", "notes": False}),
        (f"{COLUMNS} --difference --metrics recall", PAIRED, {"metrics": ["recall"]}),
        ("old.csv new.csv --difference", MODELS["new"], {"baseline": MODELS["old"]}),
    ],
    ids=["models", "classes", "paired", "unpaired"],
)
def test_forest_draws_what_the_library_draws(line, results, options):
    run(f"forest {line} -o a.svg")
    cmplot.plot_metrics(results, **options, figure=Figure()).save("b.svg")
    assert Path("a.svg").read_bytes() == Path("b.svg").read_bytes()


@pytest.mark.parametrize("start", ["=", "+", "-", "@", " ="])
@pytest.mark.parametrize("more", ["--metrics recall", "--difference"])
def test_no_name_is_a_formula_in_csv(start, more):
    name = f"{start}SUM(A1)"
    cmplot.ConfusionMatrix([[3, 1], [1, 3]], [name, "b"]).save("cm.json")
    text = run(f"metrics cm.json cm.json --name '{name}' --name b {more} --format csv").stdout
    cells = [cell for row in csv.reader(io.StringIO(text)) for cell in row]
    assert {cell for cell in cells if "SUM" in cell} == {f"'{name}"}


def test_a_negative_number_is_not_escaped_in_csv():
    Path("a.csv").write_text("actual,predicted\n-1,-1\n1,1\n")
    assert run("metrics a.csv --format csv").stdout.splitlines()[1] == "-1,1.0,1.0,1.0,1,"


@pytest.mark.parametrize("form", FORMATS)
@pytest.mark.parametrize("more", ["--metrics recall", "--difference", "--reweight a.json"])
def test_names_stay_text_in_every_table(form, more):
    name = "\x1b]0;x\x07\x9b<b>|\\input"
    cmplot.ConfusionMatrix([[3, 1], [1, 3]], [name, "b"]).save("cm.json")
    Path("a.json").write_text(json.dumps({name: 0.3, "b": 0.7}))
    line = ["metrics", "cm.json", "cm.json", "--name", name, "--name", "b", "--format", form]
    result = CliRunner().invoke(main, [*line, *more.split()], color=True)
    assert "0;x" in result.stdout
    assert not set(result.output) & set("\x1b\x07\x9b")
    assert form not in ("markdown", "latex") or "<b>|" not in result.stdout


@pytest.mark.parametrize(
    ("line", "message"),
    [
        ("old.csv --difference", "two models or groups, not 1"),
        (f"{COLUMNS} --predicted site --difference", "not 3"),
        ("old.csv new.csv --difference --ci", "two --predicted columns"),
        ("old.csv new.csv --difference --method exact", "two --predicted columns"),
        ("old.csv new.csv --difference --reorder recall", "--reorder does not apply"),
        ("old.csv new.csv --difference --focus 0", "from 1 up"),
        ("old.csv old.csv", "one --name for each"),
        ("old.csv new.csv --name a", "one --name for each"),
        ("old.csv --reweight-by pred", "needs --reweight"),
        ("old.csv -o ~nouser/x.csv", "does not exist"),
        ("~nouser/x.csv", "x.csv"),
        ("old.csv --classes ~nouser/x.txt", "x.txt"),
    ],
)
def test_bad_input(line, message):
    assert message in run(f"metrics {line}", 1).stderr


@pytest.mark.parametrize(
    ("line", "status", "message"),
    [
        (f"compare {COLUMNS} --by site -o a.svg", 1, "groups of one model"),
        (f"forest {COLUMNS} --by site --difference -o a.svg", 1, "one difference"),
        ("plot old.csv -o figure", 1, "Add .png"),
        ("metrics run.csv --predicted old --predicted old --name a --name b", 1, "twice"),
        ("metrics old.csv --background a --no-background", 1, "contradict"),
        ("metrics old.csv --reweight a=1,a=2", 2, "not of the form"),
        ("metrics old.csv --ci high", 2, "not of the form"),
    ],
)
def test_options_that_cannot_be_followed(line, status, message):
    assert message in run(line, status).stderr


@pytest.mark.parametrize(
    ("option", "text", "message"),
    [
        ("--classes a.txt", "cat\n\ndog", "Line 2 is blank"),
        ("--classes a.json", "3", "a list of names"),
        ("--classes a.csv", "0,cat,x\n1,dog,y", "one of ids and one of names"),
        ("--classes a.csv", "0,cat\n0,dog", "an id twice"),
        ("--merge a.json", "[]", "It must hold"),
        ("--merge a.csv", "a,x\nb", "same number of cells"),
        ("--words a.json", '{"Recall": 3}', "phrases and texts"),
    ],
)
def test_a_bad_option_file_is_named(option, text, message):
    name = option.split()[1]
    Path(name).write_text(text)
    error = run(f"metrics old.csv -q {option}", 1).stderr
    assert error.startswith(f"Error: {name}: ")
    assert message in error


@pytest.mark.parametrize("command", main.commands)
def test_no_repeated_option_replaces_the_first(command):
    for option in main.commands[command].params:
        if option.param_type_name != "option" or option.multiple:
            continue
        name = option.opts[0]
        repeated = [name, *option.secondary_opts] if option.is_flag else [name, "1", name, "2"]
        if len(repeated) > 1:
            assert "is given 2 times" in run([command, "old.csv", *repeated], 2).stderr


def test_version():
    assert run("--version").stdout == f"cmplot, version {cmplot.__version__}\n"


@pytest.mark.skipif(os.name != "posix", reason="uses a POSIX shell")
@pytest.mark.parametrize(
    ("redirection", "error"),
    [(">&-", "Error: Standard output is closed."), ("| true", ""), ("2>&- >/dev/null", "")],
)
def test_a_closed_stream_gives_no_traceback(redirection, error):
    line = f'"{sys.executable}" -m cmplot metrics old.csv -q {redirection}'
    done = subprocess.run(line, shell=True, capture_output=True, text=True)
    assert done.stderr.partition(" Write")[0] == error
    assert done.returncode == bool(error)
