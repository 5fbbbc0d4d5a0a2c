"""The LaTeX table."""

import re
import shutil
import subprocess
from pathlib import Path

import numpy as np
import pytest

from cmplot import ConfusionMatrix, latex_table, metrics_table
from tests.tables.samples import COUNTS, PETS, RETRAINED, SCREENING, every_table

LONG = ["comp.sys.ibm.pc.hardware", "Natural Anthropogenic Mixed Woodland", "W" * 5 + "a" * 30]
ODD = [r"\input{/x} $5_a", "[a]*<1% & #2", '~^|"--π']
MANY = ["precision", "recall", "specificity", "npv", "f1", "lr_positive", "support", "mcc"]
ODD_TABLES = every_table(ODD)
TABLES = {
    "plain": (PETS, {}),
    "intervals": (PETS, {"ci": True}),
    "long names": (ConfusionMatrix(COUNTS * 10**5, LONG), {"ci": True}),
    "odd names": (ConfusionMatrix(COUNTS, ODD), {}),
    "many metrics": (PETS, {"metrics": [*MANY, "quadratic_kappa"], "ci": 0.99}),
    "overall only": (ConfusionMatrix([[4, 5], [5, 4]]), {"metrics": ["mcc", "kappa"], "ci": True}),
    "long headings": (PETS, {"metrics": {"Recall": "recall", "cost " * 20: 3}}),
    "long group": ({"a long title " * 9: {"x": PETS}}, {}),
    "detector": (ConfusionMatrix([[90, 10], [10, 0]], ["car", "background"]), {"ci": True}),
}


def test_an_interval_stands_beneath_its_value():
    lines = latex_table(PETS, ["recall", "support"], ci=True).splitlines()
    low, high = (f"{end[0]:.3f}" for end in PETS.interval("recall"))
    (line,) = (line for line in lines if line.startswith("cat"))
    assert re.findall(r"\d\.\d+|100|\\cr", line) == ["0.800", r"\cr", low, high, r"\cr", "100"]


def test_metrics_that_do_not_fit_continue_in_the_same_tabular():
    source = latex_table(PETS, MANY, ci=True)
    assert source.count(r"\begin{tabular}") == 1
    headings = [line for line in source.splitlines() if "Class &" in line]
    assert len(headings) > 1
    assert re.findall("Precision|Specificity|NPV|Total", "".join(headings)) == [
        *("Precision", "Specificity", "NPV", "Total")
    ]


def test_no_name_runs_a_command():
    source = latex_table(ConfusionMatrix(COUNTS, ODD), "support")
    assert r"\textbackslash{}input\{/x\} \$5\_a" in source
    assert r"{[}a{]}{*}\textless{}1\% \& \#2" in source


def test_words_and_decimal_commas():
    words = {"Class": "Klasse", "Recall": "Trefferquote", "cat": "Katze"}
    cm = ConfusionMatrix(COUNTS * 100, PETS.classes)
    source = latex_table(cm, ["recall", "support"], decimals=2, decimal=",", words=words)
    assert "Klasse & Trefferquote & Total" in source
    assert r"cat & 0,80 & 10\,000" in source


def test_an_overall_metric_is_under_no_other_heading():
    source = latex_table(PETS)
    assert r"\multicolumn{5}{@{}l@{}}{Accuracy: 0.774}" in source
    assert len(re.findall(r"\\(top|mid|bottom)rule", source)) == 3


def test_two_classes_give_the_positive_class_only():
    rare = ConfusionMatrix([[9900, 30], [16, 54]], ["well", "ill"], positive="ill")
    source = latex_table(rare, ["sensitivity", "specificity", "ppv"], ci=True)
    assert "Sensitivity & 0.771 & 0.660--0.854 & 54/70" in source
    assert re.findall(r"^(\w+) & 0", source, re.MULTILINE) == ["Sensitivity", "Specificity", "PPV"]
    assert "Positive class: ill. Prevalence 0.007." in source
    assert not re.search("average|bootstrap|well", source)
    assert "Actual positives & 70 &" in latex_table(rare)


def test_two_classes_with_no_positive_class_are_both_listed():
    source = latex_table(ConfusionMatrix(SCREENING.counts, ["cat", "dog"]), "recall")
    assert "cat & 0.825" in source
    assert "dog & 0.766" in source


def test_nested_results_are_grouped_and_equal_the_frame():
    labels = {name: PETS.one_vs_rest(name) for name in PETS.classes}
    results = {"first": labels, "second": {n: RETRAINED.one_vs_rest(n) for n in PETS.classes}}
    metrics = ["precision", "recall", "specificity", "f1"]
    source = latex_table(results, metrics)
    assert re.findall(r"\\(?:itshape|quad) (\w+)", source) == [
        *("first", *PETS.classes, "second", *PETS.classes)
    ]
    printed = np.array(re.findall(r"& (\d\.\d+)", source), float).reshape(6, 4)
    np.testing.assert_allclose(printed, metrics_table(results, metrics), atol=0.00051)


def test_changes_have_signs():
    source = latex_table(RETRAINED, ["recall", "fp"], baseline=PETS)
    assert r"\quad dog & 0.818 & 0.545 & \ensuremath{-}0.273" in source
    assert r"\quad cat & 30 & 61 & +31" in source


def test_tiny_values_of_the_users_keep_their_digits():
    assert "Loss & 0.00000030" in latex_table(PETS, {"Loss": 3e-7})


def test_a_very_short_interval_gets_more_decimals():
    source = latex_table(ConfusionMatrix(COUNTS * 10**6), "accuracy", ci=True)
    assert "Accuracy & 0.774 & 0.7741--0.7742" in source


@pytest.mark.parametrize(
    ("options", "message"),
    [({"decimals": 2.5}, "integer"), ({"decimal": 3}, "decimal=3"), ({"words": ["a"]}, "a dict")],
)
def test_bad_options(options, message):
    with pytest.raises((ValueError, TypeError), match=message):
        latex_table(PETS, **options)


@pytest.mark.parametrize("kind", ODD_TABLES)
def test_names_stay_text_in_every_table(kind):
    source = latex_table(**ODD_TABLES[kind])
    assert not re.search(r"\\input|\[a|(?<!\\)[%#$]|[<|~^]", source)


@pytest.mark.skipif(not shutil.which("pdflatex"), reason="needs TeX")
@pytest.mark.parametrize("font", ["", r"\renewcommand{\rmdefault}{ptm}"], ids=["modern", "times"])
def test_every_table_fits_a_column(font):
    tables = [latex_table(cm, **options) for cm, options in TABLES.values()]
    for samples in (every_table(PETS.classes), every_table(LONG), ODD_TABLES):
        tables += [latex_table(**arguments) for arguments in samples.values()]
    Path("a.tex").write_text(
        rf"\documentclass{{article}}\usepackage{{booktabs}}{font}\textwidth=252pt\parindent=0pt"
        + "\\begin{document}\n"
        + "\\newpage\n".join(tables)
        + r"\end{document}"
    )
    done = subprocess.run(["pdflatex", "-halt-on-error", "a"], capture_output=True, text=True)
    assert done.returncode == 0, done.stdout
    assert r"Overfull \hbox" not in done.stdout
