"""The command line."""

import csv
import io
import json
import re
import subprocess
import sys
import warnings
from pathlib import Path
from xml.etree import ElementTree

import numpy as np
import pandas as pd
import pytest
from click.testing import CliRunner
from matplotlib.figure import Figure

import cmplot
from cmplot.cli import main
from cmplot.cli.console import Progress

RUN = "y,old,new\n" + "0,0,0\n" * 5 + "0,1,0\n" * 2 + "1,1,1\n" * 4 + "1,2,1\n2,2,2\n2,1,1\n"
AS_OPTIONS = "(As an option, name=value is --name value, and name=False is --no-name.)\n"
OLD = "run.csv --predicted old"
NAMED = f"{OLD} --classes names.txt"


@pytest.fixture(autouse=True)
def folder(tmp_path, monkeypatch):
    monkeypatch.chdir(tmp_path)
    Path("run.csv").write_text(RUN)
    Path("names.txt").write_text("cat\ndog\nsea bird\n")
    Path("groups.csv").write_text(
        "id,class,group id,group\n0,cat,0,pet\n1,dog,0,pet\n2,sea bird,1,wild\n"
    )


def run(line, status=0):
    result = CliRunner().invoke(main, line, catch_exceptions=False)
    assert result.exit_code == status, result.stderr
    return result


def drawn(path):
    texts = ElementTree.parse(path).iter("{http://www.w3.org/2000/svg}text")
    return " ".join("".join(text.itertext()) for text in texts)


def per_class(line, metric="support"):
    rows = json.loads(run(f"metrics {line} --format json").stdout)["classes"]
    return [(row["class"], row[metric]) for row in rows]


def loaded_by(arguments):
    code = (
        "import sys\nfrom cmplot.cli import main\n"
        f"main({arguments.split()!r}, standalone_mode=False)\nprint(*sys.modules, file=sys.stderr)"
    )
    done = subprocess.run([sys.executable, "-c", code], capture_output=True, text=True, check=True)
    return set(done.stderr.splitlines()[-1].split())


def test_each_command_loads_only_what_it_needs():
    assert not loaded_by("plot --help") & {"matplotlib", "pandas", "numpy"}
    assert not loaded_by(f"metrics {OLD}") & {"matplotlib", "pandas"}
    drawing = loaded_by(f"plot {OLD} -o a.png")
    assert "matplotlib" in drawing
    assert not drawing & {"matplotlib.pyplot", "pandas", "scipy"}


def test_python_dash_m():
    done = subprocess.run([sys.executable, "-m", "cmplot", "-h"], capture_output=True, text=True)
    assert done.stdout.startswith("Usage: cmplot ")


def test_plot_draws_what_the_library_draws():
    result = run(
        f"plot {NAMED} -o a.svg --normalize true --metrics recall,precision --ci --width ieee "
        "--cmap Greens --no-colorbar --title 'Run 3' --decimals 1 --groups groups.csv"
    )
    assert result.stderr == "run.csv: actual from 'y', predicted from 'old'; 14 items, 3 classes\n"
    cmplot.plot_confusion_matrix(
        cmplot.read("run.csv", predicted="old", classes=["cat", "dog", "sea bird"]),
        normalize=True,
        metrics=["recall", "precision"],
        ci=True,
        width="ieee",
        cmap="Greens",
        colorbar=False,
        title="Run 3",
        decimals=1,
        groups={"pet": ["cat", "dog"], "wild": ["sea bird"]},
        figure=Figure(),
    ).save("b.svg")
    assert "sea bird" in drawn("a.svg")
    assert Path("a.svg").read_bytes() == Path("b.svg").read_bytes()


@pytest.mark.parametrize("command", ["plot", "report", "compare"])
def test_every_look_option_has_a_flag(command):
    names = {each.name for each in main.commands[command].params}
    assert set(cmplot.Look.__annotations__) - names == {"figure"}


def test_pairs_and_words_reach_the_figure(monkeypatch):
    seen = {}

    def spy(cm, **options):
        seen.update(options)
        raise ValueError

    monkeypatch.setattr(cmplot, "plot_confusion_matrix", spy, raising=False)
    Path("de.json").write_text('{"Recall": "Trefferquote"}')
    Path("cells.csv").write_text('a b,"1,5"\n,d\n')
    new = "--transpose --no-zeros --aspect 0.5 --math --words de.json --output-decimal ,"
    run(f"plot {OLD} -o a.png {new} --annot cells.csv", 1)
    del seen["figure"]
    assert seen == {
        "transpose": True,
        "zeros": False,
        "aspect": 0.5,
        "math": True,
        "words": {"Recall": "Trefferquote"},
        "decimal": ",",
        "annot": [["a b", "1,5"], ["", "d"]],
    }
    seen.clear()
    run(f"plot {OLD} -o a.png --cmap Blues,Reds --vmax 9,2 --figsize 4x3 --annot False", 1)
    del seen["figure"]
    assert seen == {"cmap": ("Blues", "Reds"), "vmax": (9, 2), "figsize": (4, 3), "annot": False}


def test_report():
    run(f"report {NAMED} -o a.svg")
    assert "Accuracy" in drawn("a.svg")
    assert "sea bird" in drawn("a.svg")


def test_compare_columns_files_and_their_difference():
    both = "compare run.csv --actual y --predicted old --predicted new"
    run(f"{both} -o a.svg --classes names.txt --focus 2 --reorder recall")
    assert {"old", "new", "other"} <= set(drawn("a.svg").split())
    run(f"{both} -o a.svg --difference --normalize false")
    assert {"+2", "−2"} <= set(drawn("a.svg").split())
    for name, text in (("small", "a,a\nb,a\n"), ("large", "a,a\nc,c\n")):
        Path(name).mkdir()
        Path(name, "test.csv").write_text("actual,predicted\n" + text)
    run("compare small/test.csv large/test.csv -o a.svg")
    assert {"small", "large", "b", "c"} <= set(drawn("a.svg").split())


@pytest.mark.filterwarnings("default::UserWarning")
def test_a_warning_is_one_plain_line(monkeypatch):
    draw = cmplot.plot_confusion_matrix

    def cramped(*given, **options):
        warnings.warn("The numbers need width=5.1.", cmplot.FitWarning, stacklevel=1)
        return draw(*given, **options)

    monkeypatch.setattr(cmplot, "plot_confusion_matrix", cramped)
    assert (
        run(f"plot {OLD} -q -o a.svg").stderr
        == f"Warning: The numbers need width=5.1.\n{AS_OPTIONS}"
    )
    assert Path("a.svg").exists()


def test_a_long_read_shows_progress(monkeypatch):
    monkeypatch.setattr(Progress, "PATIENCE", 0)
    assert "Reading run.csv: 14 rows (100%)" in run(f"metrics {OLD}").stderr
    assert run(f"metrics {OLD} --quiet").stderr == ""


def test_it_says_how_a_matrix_was_read():
    Path("cm.csv").write_text("Predicted/Actual,a,b\na,0.9,0.2\nb,0.1,0.8\n")
    assert "rows are predicted (from 'Predicted/Actual'); rates" in run("metrics cm.csv").stderr


@pytest.mark.parametrize(
    ("name", "text"),
    [
        ("a.txt", "\ufeffcat\r\ndog\r\nsea bird\r\n\r\n"),
        ("a.json", '["cat", "dog", "sea bird"]'),
        ("a.json", '{"1": "dog", "0": "cat", "2": "sea bird"}'),
        ("a.json", '{"dog": 1, "cat": 0, "sea bird": 2}'),
        ("a.csv", "name;id\ndog;1\ncat;0\nsea bird;2\n"),
        ("a.csv", "name\ncat\ndog\nsea bird\n"),
    ],
)
def test_files_of_class_names(name, text):
    Path(name).write_bytes(text.encode())
    assert per_class(f"{OLD} --classes {name}") == [("cat", 7), ("dog", 5), ("sea bird", 2)]


def test_classes_can_be_listed_merged_focused_and_reordered():
    assert per_class(f"{OLD} --classes 2,1,0") == [(2, 2), (1, 5), (0, 7)]
    assert per_class(rf"{OLD} --classes 'a\,b,c,d' --ignore 1,2") == [("a,b", 7)]
    assert per_class(f"{NAMED} --merge groups.csv") == [("pet", 12), ("wild", 2)]
    Path("groups.json").write_text('{"0": "pet", "1": "pet", "2": "wild"}')
    assert per_class(f"{NAMED} --merge groups.json") == [("pet", 12), ("wild", 2)]
    assert per_class(f"{NAMED} --focus dog,0") == [("dog", 5), ("cat", 7), ("other", 2)]
    assert per_class(f"{OLD} --reorder recall") == [(2, 2), (0, 7), (1, 5)]
    assert per_class(f"{OLD} --reorder 1,0,2") == [(1, 5), (0, 7), (2, 2)]


def test_scores():
    Path("scores.csv").write_text("actual,score\n0,0.2\n0,0.6\n1,0.7\n")
    assert "Pass threshold=0.5" in run("metrics scores.csv", 1).stderr
    assert per_class("scores.csv --threshold 0.5", "recall") == [(0, 0.5), (1, 1)]
    assert per_class("scores.csv --threshold 0.5 --positive 0", "recall") == [(0, 0.5), (1, 0)]


def test_text():
    lines = [line.split() for line in run(f"metrics {NAMED} --ci 0.9").stdout.splitlines()]
    assert lines[0] == ["Class", "Precision", "Recall", "F1", "Total"]
    assert lines[2][:5] == ["cat", "1.000", "(0.649,", "1.000)", "0.714"]
    assert ["Accuracy", "0.714", "(0.494,", "0.865)"] in lines
    assert lines[-1][:3] == ["90%", "intervals:", "Wilson"]


def test_csv_is_the_librarys_table():
    run(f"metrics {NAMED} --ci true -o table.csv")
    cm = cmplot.read("run.csv", predicted="old", classes=["cat", "dog", "sea bird"])
    expected = cmplot.metrics_table(cm, ci=True)
    written = pd.read_csv("table.csv", index_col=0)
    assert (list(written.index), list(written)) == (list(expected.index), list(expected))
    np.testing.assert_allclose(written, expected, rtol=1e-12)


def test_json_has_null_for_what_is_undefined():
    Path("cm.csv").write_text("3,0,0\n0,2,0\n0,1,0\n")
    text = run("metrics cm.csv --metrics precision,lr_positive,kappa --format json").stdout
    result = json.loads(text, parse_constant=pytest.fail)
    assert [row["precision"] for row in result["classes"]] == [1, 2 / 3, None]
    assert (result["total"], list(result["overall"])) == (6, ["kappa"])


def test_class_names_stay_text():
    Path("names.txt").write_text("=SUM(A1)\n[a]_b & $5%\\\n<b>*x*|y\n")
    table = list(csv.reader(io.StringIO(run(f"metrics {NAMED} --format csv").stdout)))
    assert [row[0] for row in table[1:3]] == ["'=SUM(A1)", "[a]_b & $5%\\"]
    assert r"| \<b\>\*x\*\|y " in run(f"metrics {NAMED} --format markdown").stdout
    latex = run(f"metrics {NAMED} --format latex --ci").stdout
    assert r"{[}a{]}\_b \& \$5\%\textbackslash{} " in latex
    assert r"95\% intervals" in latex


@pytest.mark.parametrize(
    ("line", "message"),
    [
        ("plot run.csv", "Name it with predicted=."),
        ("plot runs.csv", "Did you mean 'run.csv'"),
        (f"plot {OLD} --metrics recal", "Did you mean 'recall'"),
        (f"plot {OLD} --cmap Bleus", "Bleus"),
        (f"plot {OLD} --width 0", "width='0' is not a width"),
        (f"plot {OLD} --dpi 1", "dpi"),
        (f"plot {OLD} --classes name.txt", "Did you mean 'names.txt'"),
        (f"plot {OLD} --classes a,b", "not in classes"),
        (f"plot {NAMED} --groups names.txt", "names.txt: "),
        (f"report {OLD} --focus 7,8", "There is no class 7"),
        (f"compare {OLD}", "two or more models"),
        (f"compare {OLD} --predicted old", "different titles"),
        (f"compare {OLD} --predicted new --difference --ncols 2", "--ncols does not apply"),
        (f"metrics {OLD}", "cannot be written as .svg"),
    ],
)
def test_bad_input_gives_the_cause_and_leaves_the_output(line, message):
    Path("a.svg").write_text("earlier")
    before = set(Path().iterdir())
    assert message in run(f"{line} -o a.svg", 1).stderr
    assert Path("a.svg").read_text() == "earlier"
    assert set(Path().iterdir()) == before


@pytest.mark.parametrize("output", ["run.csv", "./link.csv", "names.txt", "groups.csv"])
def test_no_input_is_ever_overwritten(output):
    Path("link.csv").hardlink_to("run.csv")
    before = Path(output).read_text()
    assert (
        "would replace the input"
        in run(f"metrics {NAMED} --merge groups.csv -o {output}", 1).stderr
    )
    assert Path(output).read_text() == before


def test_a_report_takes_normalize_and_positive():
    run(f"report {NAMED} --normalize pred -o a.svg")
    assert "Share of predicted class" in drawn("a.svg")
    run(f"report {NAMED} --merge groups.csv --positive wild -o b.svg")
    assert "Sensitivity" in drawn("b.svg")
    assert "two classes" in run(f"report {NAMED} --positive cat -o c.svg", 1).stderr


def test_codes_that_are_equal_as_numbers_can_be_listed():
    Path("codes.csv").write_text("actual,predicted\n1.1,1.1\n1.10,1.1\n")
    assert per_class("codes.csv --classes 1.1,1.10") == [("1.1", 1), ("1.10", 1)]


def test_an_error_is_the_librarys_own():
    with pytest.raises(ValueError, match="predicted=") as error:
        cmplot.read("run.csv")
    assert run("metrics run.csv", 1).stderr == f"Error: {error.value}\n{AS_OPTIONS}"


SITES = "site,actual,predicted\nnorth,a,a\nnorth,b,a\nsouth,a,a\nsouth,b,b\nsouth,c,b\n"


@pytest.mark.parametrize(
    ("line", "draw"),
    [
        ("plot", cmplot.plot_grid),
        ("compare", cmplot.plot_grid),
        ("compare --folds", lambda sites, **look: cmplot.plot_folds([*sites.values()], **look)),
        ("compare --difference", lambda s, **look: cmplot.plot_difference(*s.values(), **look)),
    ],
)
def test_groups_are_drawn_as_the_library_draws_them(line, draw):
    Path("sites.csv").write_text(SITES)
    assert "2 groups" in run(f"{line} sites.csv --by site --title Sites -o a.svg").stderr
    draw(cmplot.read("sites.csv", by="site"), title="Sites", figure=Figure()).save("b.svg")
    assert Path("a.svg").read_bytes() == Path("b.svg").read_bytes()


def test_metrics_of_each_group():
    Path("sites.csv").write_text(SITES)
    line = "metrics sites.csv --by site --metrics recall,accuracy --format"
    groups = json.loads(run(f"{line} json").stdout)["groups"]
    assert [(g["group"], g["overall"]["accuracy"]) for g in groups] == [
        ("north", 0.5),
        ("south", 2 / 3),
    ]
    table = pd.read_csv(io.StringIO(run(f"{line} csv").stdout), index_col=[0, 1])
    assert table.loc[[("north", "b"), ("south", "b")], "recall"].tolist() == [0, 1]
    assert re.findall(r"(\w+) +Recall", run(f"{line} text").stdout) == ["north", "south"]


def test_a_background_and_abstentions():
    Path("tags.csv").write_text("actual,predicted\nO,O\nO,a\na,a\na,\nb,b\n")
    result = run("metrics tags.csv --background O --abstain none --metrics f1")
    assert "2 classes, background 'O', abstain 'none'" in result.stderr
    assert re.search(r"macro average +0\.750", result.stdout)
    assert "Averages leave out: O, none." in result.stdout
    Path("cm.csv").write_text(",car,background\ncar,90,10\nbackground,10,0\n")
    assert per_class("cm.csv", "f1") == [("car", 0.9)]
    assert per_class("cm.csv --no-background", "f1") == [("car", 0.9), ("background", 0)]


def test_latex_is_the_librarys_table():
    Path("de.json").write_text('{"Class": "Klasse"}')
    written = run(f"metrics {OLD} --ci --words de.json --output-decimal , --format latex").stdout
    cm = cmplot.read("run.csv", predicted="old")
    assert written == cmplot.latex_table(cm, ci=True, decimal=",", words={"Class": "Klasse"})


@pytest.mark.parametrize("form", ["text", "markdown", "latex", "csv", "json"])
def test_no_name_controls_the_terminal(form):
    Path("bad.csv").write_text("actual,predicted\n" + "\x1b]0;x\x07\x9b2J,\x1b]0;x\x07\x9b2J\n")
    result = CliRunner().invoke(main, f"metrics bad.csv --format {form}", color=True)
    assert "0;x" in result.stdout
    assert not set(result.output) & set("\x1b\x07\x9b")


def test_two_columns_of_one_file_are_paired():
    both = "compare run.csv --predicted old --predicted new --difference --title Change"
    run(f"{both} --metrics accuracy,macro_f1 --ci 0.9 -o a.svg")
    paired = cmplot.compare(*pd.read_csv("run.csv").to_numpy().T)
    look = {"title": "Change", "figure": Figure()}
    cmplot.plot_difference(paired, metrics=["accuracy", "macro_f1"], ci=0.9, **look).save("b.svg")
    assert "McNemar" in drawn("a.svg")
    assert Path("a.svg").read_bytes() == Path("b.svg").read_bytes()
    run(f"{both} --focus 2 -o a.svg")
    assert "McNemar" not in drawn("a.svg")


def test_a_grid_takes_intervals():
    Path("sites.csv").write_text(SITES)
    run("compare sites.csv --by site --metrics accuracy --ci -o a.svg")
    sites = cmplot.read("sites.csv", by="site")
    cmplot.plot_grid(sites, metrics=["accuracy"], ci=True, figure=Figure()).save("b.svg")
    assert Path("a.svg").read_bytes() == Path("b.svg").read_bytes()


def test_any_table_in_any_language():
    words = {"Recall": "Trefferquote"}
    cells = [[f"{row}{column}" for column in "xyz"] for row in "abc"]
    Path("de.json").write_text(json.dumps(words))
    Path("cells.csv").write_text("\n".join(map(",".join, cells)))
    run(
        f"plot {OLD} --transpose --no-zeros --aspect 0.5 --math --title '$x^2$' --metrics recall "
        "--words de.json --output-decimal , --annot cells.csv -o a.svg"
    )
    cmplot.plot_confusion_matrix(
        cmplot.read("run.csv", predicted="old"),
        transpose=True,
        zeros=False,
        aspect=0.5,
        math=True,
        title="$x^2$",
        metrics=["recall"],
        words=words,
        decimal=",",
        annot=cells,
        figure=Figure(),
    ).save("b.svg")
    assert {"Trefferquote", "by"} <= set(drawn("a.svg").split())
    assert re.search(r"71,4|0,71", drawn("a.svg"))
    assert Path("a.svg").read_bytes() == Path("b.svg").read_bytes()


def test_a_piped_table_is_utf8_whatever_the_code_page():
    result = CliRunner(charset="cp1252").invoke(main, f"metrics {OLD} --metrics kappa")
    assert "Cohen's κ" in result.stdout_bytes.decode()
