"""Results of every kind that a table takes."""

import numpy as np

from cmplot import ConfusionMatrix, compare, confusion_matrix

COUNTS = np.array([[80, 10, 10], [10, 90, 10], [20, 10, 70]])
PETS = ConfusionMatrix(COUNTS, ["cat", "dog", "bird"])
RETRAINED = ConfusionMatrix([[85, 5, 10], [40, 60, 10], [21, 10, 69]], PETS.classes)
SCREENING = ConfusionMatrix([[397, 84], [54, 177]], ["well", "ill"], positive="ill")


def simulate(names=PETS.classes, n=600, seed=0):
    """Return the actual labels and two models' predictions. The second loses half of names[1]."""
    rng = np.random.default_rng(seed)
    actual = rng.integers(0, len(names), n)
    old = np.where(rng.random(n) < 0.8, actual, rng.integers(0, len(names), n))
    new = np.where(rng.random(n) < 0.95, old, rng.integers(0, len(names), n))
    new[(actual == 1) & (rng.random(n) < 0.5)] = 0
    return [np.array(names, dtype=object)[each] for each in (actual, old, new)]


def every_table(names):
    """Return the arguments of each kind of table, with `names` wherever users supply text."""
    actual, old, new = simulate(names)
    first, second = confusion_matrix(actual, old), confusion_matrix(actual, new)
    subjects = np.arange(len(actual)) % 30
    binary = {name: first.one_vs_rest(name) for name in names}
    own = {names[0]: "recall", names[1]: dict.fromkeys(names, 0.5), names[2]: 12}
    shares = dict(zip(names, [0.2, 0.3, 0.5], strict=True))
    return {
        "one matrix": {"cm": first, "ci": True},
        "positive class": {"cm": binary[names[0]], "ci": True, "method": "exact"},
        "models": {"cm": {names[0]: first, names[1]: second}, "ci": True},
        "classes of models": {"cm": {names[0]: first, names[1]: second}, "metrics": ["f1", "mcc"]},
        "nested": {"cm": {names[0]: binary, names[1]: binary}, "ci": True},
        "paired": {"cm": compare(actual, old, new), "metrics": ["accuracy", "macro_f1", "recall"]},
        "baseline": {"cm": second, "baseline": first, "metrics": ["kappa", "fnr", "fp"]},
        "own metrics": {"cm": first, "metrics": own, "ci": True},
        "subjects": {"cm": confusion_matrix(actual, old, subject=subjects), "ci": True},
        "few subjects": {"cm": confusion_matrix(actual, old, subject=subjects % 2), "ci": True},
        "paired subjects": {"cm": compare(actual, old, new, subject=subjects)},
        "reweighted": {"cm": first.reweight(shares), "ci": True},
        "prevalence": {"cm": binary[names[0]].reweight(0.02), "metrics": "ppv", "ci": True},
        "undefined": {"cm": confusion_matrix(actual, [names[0]] * len(actual))},
        "focused": {"cm": first.focus(names[:1])},
    }
