"""Figures of every kind, with simulated counts, awkward names and options picked at random."""

from functools import partial

import matplotlib.pyplot as plt
import matplotlib.style
import numpy as np
import seaborn as sns
from matplotlib.figure import Figure

import cmplot
from cmplot import ConfusionMatrix

WORDS = [
    "a",
    "Wm",
    "cat",
    "gypsy",
    "Jaguar",
    "ÉTAGÈRE",
    "$5-$10",
    "a_b",
    "<b>&amp;",
    "Ωμέγα",
    "длинный",
    "internationalisation",
]


def pick(rng, *options):
    return options[rng.integers(len(options))]


def names(rng, k):
    style = pick(rng, "ids", "short", "short", "long", "prefixed", "unbroken")
    if style == "ids":
        return [str(i) for i in range(k)]
    if style == "prefixed":
        return [f"malignant neoplasm of the upper outer quadrant, subtype {i}" for i in range(k)]
    count, joint = (1, " ") if style == "short" else (6, " " if style == "long" else "")
    return [joint.join([*rng.choice(WORDS, rng.integers(1, count + 1)), str(i)]) for i in range(k)]


def make_matrix(rng, classes, role):
    k, scale = len(classes), pick(rng, 1, 1, 30, 1000, 10**8)
    counts = rng.poisson(3, (k, k)) * (rng.random((k, k)) < 0.4) + np.diag(rng.poisson(40, k))
    counts = counts * scale + rng.integers(0, scale, (k, k)) * (counts > 0)
    if k > 2 and rng.random() < 0.3:
        counts[rng.integers(k)] = 0
    if "abstain" in role:
        counts[-1] = 0
    counts = counts * 0.37 if rng.random() < 0.1 else counts
    return ConfusionMatrix(counts, classes, values="counts", **role)


def draw(rng, look):
    kinds = ["matrix"] * 5 + ["outcomes", "top", "difference", "folds", "paired", "rectangle"]
    kind = pick(rng, *kinds, *([] if "ax" in look else ["grid", "grid", "report"]))
    k = pick(rng, 1, 2, 2, 2, 3, 4, 5, 7, 10, 10, 16, 25, 60, 300)
    classes = names(rng, k)
    role = (
        pick(rng, *[{}] * 5, {"background": classes[-1]}, {"abstain": classes[-1]}) if k > 2 else {}
    )
    matrix = partial(make_matrix, role=role)
    cm = matrix(rng, classes)
    by = pick(rng, False, False, True, "pred", "all")
    groups = {name: f"{WORDS[i * 4 // k + 5]} group" for i, name in enumerate(classes)}
    groups = groups if rng.random() < 0.2 else None
    if rng.random() < 0.3:
        look["title"] = pick(rng, "", "A title that runs on for a good deal longer than it should")
    if rng.random() < 0.3:
        look["cmap"] = pick(rng, "viridis", "rocket", "Greys", "light:teal", ("Greens", "Reds"))
    if rng.random() < 0.15:
        look["decimal"] = ","
    if rng.random() < 0.15:
        look["words"] = {phrase: f"{phrase} längerer" for phrase in cmplot.WORDS}
    if rng.random() < 0.15:
        look["math"] = True
    if kind == "top":
        return cmplot.plot_top_confusions(cm, pick(rng, 3, 15), **look)
    if k <= 25:
        look["annot"] = pick(
            rng, "auto", "auto", "auto", True, False, "count", "percent", "fraction"
        )
        if kind not in ("difference", "folds", "paired") and rng.random() < 0.15:
            look["annot"] = "both"
        if kind != "grid" and rng.random() < 0.1:
            look["annot"] = rng.choice(["", "gypsy", "Wm\n(É)", "$x^2$", "12"], cm.counts.shape)
    for name, values in {
        "transpose": [True],
        "zeros": [True, False],
        "aspect": ["auto", 0.5, 2],
    }.items():
        if rng.random() < 0.15:
            look[name] = pick(rng, *values)
    if kind == "outcomes":
        return cmplot.plot_outcomes(cm, classes[(k - 1) // 3], **look)
    if kind == "paired":
        actual, before, after = rng.integers(0, k, (3, 300))
        both = cmplot.compare(actual, before, np.where(before % 2, actual, after), classes)
        metrics = pick(rng, None, ["recall", "kappa"])
        return cmplot.plot_difference(both, normalize=by, metrics=metrics, **look)
    if kind == "rectangle":
        others = rng.integers(0, pick(rng, 1, 3, 40), 500)
        cm = cmplot.confusion_matrix(rng.choice(classes, 500), [f"cluster {i}" for i in others])
        look.pop("cmap", None)
        look["annot"] = "auto"
        return cmplot.plot_confusion_matrix(cm, None, by, **look)
    look["scale"] = pick(rng, "linear", "linear", "sqrt", "log")
    if kind == "difference":
        return cmplot.plot_difference(cm, matrix(rng, classes), by, **look)
    if kind == "folds":
        return cmplot.plot_folds([cm, matrix(rng, classes)], by, **look)
    if kind == "report":
        positive = classes[0] if k == 2 else None
        return cmplot.plot_report(cm, groups=groups, positive=positive, **look)
    metrics = pick(rng, None, True, True, ["f1", "npv", "lr_positive", "predicted_count", "mcc"])
    if kind == "grid":
        several = {name: matrix(rng, classes) for name in names(rng, pick(rng, 1, 2, 3, 5))}
        ci = bool(metrics) and not any(each.weighted for each in several.values())
        return cmplot.plot_grid(several, by, metrics=metrics, ci=ci and rng.random() < 0.3, **look)
    ci = bool(metrics) and not cm.weighted and rng.random() < 0.3
    cm = (
        cm.focus(5)
        if k > 7 and isinstance(look.get("annot", ""), str) and rng.random() < 0.15
        else cm
    )
    return cmplot.plot_confusion_matrix(cm, None, by, metrics=metrics, ci=ci, groups=groups, **look)


def generate(seed):
    """Set a style, and give a function that draws a figure with options picked at random."""
    rng = np.random.default_rng(seed)
    style = pick(rng, *["default"] * 5, "dark_background", "ggplot", "talk", "serif")
    if style == "talk":
        sns.set_theme(context="talk")
    else:
        matplotlib.style.use({"font.family": "serif"} if style == "serif" else style)
    where = pick(rng, "natural", "natural", "width", "width", "figsize", "ax")
    look = {"figure": Figure()}
    if where == "width":
        look["width"] = pick(rng, 2.6, 3.3, "nature", "acl", 5, "ieee-full")
    elif where == "figsize":
        look["figsize"] = pick(rng, (3.5, 4), (5, 5), (8, 3), (4, 7), (10, 8))
    elif where == "ax":
        layout, size = pick(rng, None, "tight", "constrained"), pick(rng, (7, 3.5), (12, 6))
        ours, neighbour = rng.permutation(plt.subplots(1, 2, figsize=size, layout=layout)[1])
        neighbour.set(xticks=[], yticks=[0.5], yticklabels=["n"])
        look = {"ax": ours}
    return partial(draw, rng, look)
