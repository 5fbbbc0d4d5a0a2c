"""The LaTeX table."""

import re
import shutil
import subprocess
from pathlib import Path

import numpy as np
import pytest

from cmplot import ConfusionMatrix, latex_table

COUNTS = np.array([[80, 10, 10], [10, 90, 10], [20, 10, 70]])
PLAIN = ConfusionMatrix(COUNTS, ["cat", "dog", "bird"])
LONG = ["comp.sys.ibm.pc.hardware", "Natural Anthropogenic Mixed Woodland", "W" * 5 + "a" * 30]
ODD = [r"\input{/x} $5_a", "[a]*<1% & #2", '~^|"--π']
MANY = ["precision", "recall", "specificity", "npv", "f1", "lr_positive", "support", "mcc"]
TABLES = {
    "plain": (PLAIN, {}),
    "intervals": (PLAIN, {"ci": True}),
    "long names": (ConfusionMatrix(COUNTS * 10**5, LONG), {"ci": True}),
    "odd names": (ConfusionMatrix(COUNTS, ODD), {}),
    "many metrics": (PLAIN, {"metrics": [*MANY, "quadratic_kappa"], "ci": 0.99}),
    "overall only": (ConfusionMatrix([[4, 5], [5, 4]]), {"metrics": ["mcc", "kappa"], "ci": True}),
    "detector": (ConfusionMatrix([[90, 10], [10, 0]], ["car", "background"]), {"ci": True}),
}


def test_an_interval_stands_beneath_its_value():
    lines = latex_table(PLAIN, ["recall", "support"], ci=True).splitlines()
    low, high = (f"{end[0]:.3f}" for end in PLAIN.interval("recall"))
    (line,) = (line for line in lines if line.startswith("cat"))
    assert re.findall(r"\d\.\d+|100|\\cr", line) == ["0.800", r"\cr", low, high, r"\cr", "100"]


def test_metrics_that_do_not_fit_continue_in_the_same_tabular():
    source = latex_table(PLAIN, MANY, ci=True)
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
    cm = ConfusionMatrix(COUNTS * 100, PLAIN.classes)
    source = latex_table(cm, ["recall", "support"], decimals=2, decimal=",", words=words)
    assert "Klasse & Trefferquote & Total" in source
    assert r"cat & 0,80 & 10\,000" in source


@pytest.mark.skipif(not shutil.which("pdflatex"), reason="needs TeX")
@pytest.mark.parametrize("font", ["", r"\renewcommand{\rmdefault}{ptm}"], ids=["modern", "times"])
def test_every_table_fits_a_column(font):
    tables = [latex_table(cm, **options) for cm, options in TABLES.values()]
    Path("a.tex").write_text(
        rf"\documentclass{{article}}\usepackage{{booktabs}}{font}\textwidth=252pt\parindent=0pt"
        + "\\begin{document}\n{}\\end{document}".replace("{}\\", "\\newpage\n".join(tables) + "\\")
    )
    done = subprocess.run(["pdflatex", "-halt-on-error", "a"], capture_output=True, text=True)
    assert done.returncode == 0, done.stdout
    assert r"Overfull \hbox" not in done.stdout
