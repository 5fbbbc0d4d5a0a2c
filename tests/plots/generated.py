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


def make_items(rng, k):
    """Return the labels of 300 items, two models' predictions, and perhaps their subjects."""
    actual, before, after = rng.integers(0, k, (3, 300))
    subject = rng.integers(0, pick(rng, 3, 30), 300) if rng.random() < 0.3 else None
    return actual, before, np.where(before % 2, actual, after), subject


def add_options(rng, look, chance, **choices):
    for name, values in choices.items():
        if rng.random() < chance:
            look[name] = pick(rng, *values)


def draw_forest(rng, look, classes, matrix):
    look.pop("cmap", None)
    add_options(rng, look, 0.15, annot=["fraction"], method=["exact"], max_rows=[3, 60])
    metrics = pick(rng, None, "accuracy", ["recall", "ppv"], ["macro_f1", "mcc", "fdr", "tp"])
    keys = names(rng, pick(rng, 1, 3, 12))
    shape = pick(rng, "one", "dict", "dict", "nested", "paired", "baseline")
    if shape == "paired":
        *labels, subject = make_items(rng, len(classes))
        results = cmplot.compare(*labels, classes, subject=subject)
    elif shape == "nested":
        results = {group: {key: matrix() for key in keys[:3]} for group in names(rng, 2)}
    else:
        results = {key: matrix() for key in keys} if shape == "dict" else matrix()
    if shape != "paired" or subject is not None:
        look.pop("method", None)
    baseline = matrix() if shape == "baseline" else None
    return cmplot.plot_metrics(results, metrics, baseline=baseline, **look)


def draw(rng, look):
    """Draw a figure of a random kind. `look` says where, and gains other options at random."""
    kinds = ["matrix"] * 5 + ["outcomes", "top", "difference", "folds", "paired", "rectangle"]
    kinds += ["forest", "forest", *([] if "ax" in look else ["grid", "grid", "report"])]
    kind, k = pick(rng, *kinds), pick(rng, 1, 2, 2, 2, 3, 4, 5, 7, 10, 10, 16, 25, 60, 300)
    classes = names(rng, k)
    roles = [*[{}] * 5, {"background": classes[-1]}, {"abstain": classes[-1]}]
    matrix = partial(make_matrix, rng, classes, pick(rng, *roles) if k > 2 else {})
    cm, by = matrix(), pick(rng, None, None, False, True, "pred", "all")
    groups = {name: f"{WORDS[i * 4 // k + 5]} group" for i, name in enumerate(classes)}
    groups = groups if rng.random() < 0.2 else None
    titles = ["", "A title that runs on for a good deal longer than it should"]
    cmaps = ["viridis", "rocket", "Greys", "light:teal", ("Greens", "Reds")]
    translation = {phrase: f"{phrase} längerer" for phrase in cmplot.WORDS}
    add_options(rng, look, 0.3, title=titles, cmap=cmaps)
    add_options(rng, look, 0.15, decimal=[","], words=[translation], math=[True], notes=[False])
    if kind == "top":
        add_options(rng, look, 0.2, **{pick(rng, "actual", "predicted"): classes[:1]})
        return cmplot.plot_top_confusions(cm, pick(rng, 3, 15), **look)
    if kind == "forest":
        return draw_forest(rng, look, classes, matrix)

    if k <= 25:
        look["annot"] = pick(rng, *["auto"] * 3, True, False, "count", "percent", "fraction")
        if kind not in ("difference", "folds", "paired"):
            add_options(rng, look, 0.15, annot=["both"])
        if kind != "grid" and rng.random() < 0.1:
            look["annot"] = rng.choice(["", "gypsy", "Wm\n(É)", "$x^2$", "12"], cm.counts.shape)
    add_options(rng, look, 0.15, transpose=[True], zeros=[True, False], aspect=["auto", 0.5, 2])
    add_options(rng, look, 0.15, colorbar=[True, False], scale=["linear", "sqrt", "log"])
    if kind == "outcomes":
        return cmplot.plot_outcomes(cm, classes[(k - 1) // 3], **look)
    if kind == "paired":
        *labels, subject = make_items(rng, k)
        comparison = cmplot.compare(*labels, classes, subject=subject)
        metrics = pick(rng, None, ["recall", "kappa"])
        return cmplot.plot_difference(comparison, normalize=by, metrics=metrics, **look)
    if kind == "rectangle":
        clusters = rng.integers(0, pick(rng, 1, 3, 40), 500)
        cm = cmplot.confusion_matrix(rng.choice(classes, 500), [f"cluster {i}" for i in clusters])
        look.pop("cmap", None)
        return cmplot.plot_confusion_matrix(cm, None, by, **look | {"annot": "auto"})
    if kind == "difference":
        return cmplot.plot_difference(cm, matrix(), by, **look)
    if kind == "folds":
        return cmplot.plot_folds([cm, matrix()], by, **look)
    if kind == "report":
        positive = classes[0] if k == 2 else None
        return cmplot.plot_report(cm, groups=groups, positive=positive, **look)

    own = {"AUC of each class": dict(zip(classes, rng.random(k), strict=True)), "Cost": 1234.5}
    named = ["f1", "npv", "lr_positive", "predicted_count", "mcc"]
    metrics = pick(rng, None, True, True, named, own)
    ci = bool(metrics) and metrics is not own and rng.random() < 0.3
    if kind == "grid":
        several = {name: matrix() for name in names(rng, pick(rng, 1, 2, 3, 5))}
        ci = ci and not any(each.weighted for each in several.values())
        return cmplot.plot_grid(
            several, by, metrics=None if metrics is own else metrics, ci=ci, **look
        )
    if isinstance(look.get("annot", ""), str) and metrics is not own and rng.random() < 0.3:
        actual, _, predicted, subject = make_items(rng, k)
        items = cmplot.confusion_matrix(actual, predicted, classes, subject=subject)
        cm = cm.focus(5) if k > 7 else items
    add_options(rng, look, 0.15, highlights=[False])
    ci = ci and not cm.weighted
    return cmplot.plot_confusion_matrix(cm, None, by, metrics=metrics, ci=ci, groups=groups, **look)


def make_panel(rng):
    """Return the options that draw a figure beside a neighbour, in an Axes or a SubFigure."""
    layout, size = pick(rng, None, "tight", "constrained"), pick(rng, (7, 3.5), (12, 6))
    if rng.random() < 0.2:
        figure = plt.figure(figsize=(12, 6), layout=pick(rng, None, "constrained"))
        ours, theirs = rng.permutation(figure.subfigures(1, 2))
        neighbour, look = theirs.subplots(), {"figure": ours}
    else:
        ours, neighbour = rng.permutation(plt.subplots(1, 2, figsize=size, layout=layout)[1])
        look = {"ax": ours}
        for ax, letter in ((ours, "a"), (neighbour, "b")) if rng.random() < 0.5 else ():
            ax.set_title(letter, loc="left")
    neighbour.set(xticks=[], yticks=[0.5], yticklabels=["n"], label="neighbour")
    return look


def generate(seed):
    """Set a style, and return a function that draws a figure with options picked at random."""
    rng = np.random.default_rng(seed)
    style = pick(rng, *["default"] * 5, "dark_background", "ggplot", "talk", "serif")
    if style == "talk":
        sns.set_theme(context="talk")
    else:
        matplotlib.style.use({"font.family": "serif"} if style == "serif" else style)
    where = pick(rng, "natural", "natural", "width", "width", "figsize", "panel", "panel")
    look = make_panel(rng) if where == "panel" else {"figure": Figure()}
    if where == "width":
        look["width"] = pick(rng, 2.6, 3.3, "nature", "acl", 5, "ieee-full")
    elif where == "figsize":
        look["figsize"] = pick(rng, (3.5, 4), (5, 5), (8, 3), (4, 7), (10, 8), (13.33, 7.5))
    return partial(draw, rng, look)
