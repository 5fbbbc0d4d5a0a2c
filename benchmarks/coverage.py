"""How often 95% intervals cover the true value, on test sets drawn from simulated populations.

Run `python -m benchmarks.coverage [one|paired|subjects|reweighted] [runs]` to print the tables of
docs/coverage.md.
"""

import sys
from collections.abc import Callable, Iterator, Sequence
from dataclasses import dataclass
from typing import Any

import numpy as np
from numpy.typing import NDArray

from benchmarks.measure import head, row
from cmplot import ConfusionMatrix, compare, confusion_matrix

Array = NDArray[Any]

RUNS = 400
SIZES = [(3, 200), (10, 20), (10, 5), (100, 100), (100, 10), (200, 30), (200, 5), (1000, 50)]
SIZES += [(1000, 5)]
METRICS = ["accuracy", "balanced_accuracy", "macro_f1", "macro_precision", "macro_iou"]
METRICS += ["weighted_f1", "kappa", "mcc"]
PAIRED_SIZES = [(2, 100), (3, 200), (10, 100), (100, 30)]
PAIRED_METRICS = ["accuracy", "macro_f1", "kappa"]
# A metric's name, and the class that it is taken of, if any.
SUBJECT_METRICS = [("accuracy", None), ("macro_f1", None), ("kappa", None), ("recall", 3)]
# The standard deviation of the log of a subject's size. At 1.5, the largest of ten subjects
# typically holds 40% of the items.
SUBJECT_SIZES = {"equal": 0.0, "very unequal": 1.5}
STRATIFIED_METRICS = [("accuracy", None), ("macro_f1", None), ("kappa", None)]
STRATIFIED_METRICS += [("recall", 1), ("precision", 1)]
# Coverage among the few intervals that were not withheld would be mostly noise.
MIN_SHOWN = 0.1


@dataclass(frozen=True)
class Population:
    """An infinite test set: each class's share, and its probability of each prediction."""

    shares: Array
    chances: Array
    has_fixed_sizes: bool

    @property
    def matrix(self) -> ConfusionMatrix:
        return ConfusionMatrix(self.shares[:, None] * self.chances, values="all")

    def draw_actual(self, n: int, rng: np.random.Generator) -> Array:
        k = len(self.shares)
        return np.arange(n) % k if self.has_fixed_sizes else rng.choice(k, n, p=self.shares)

    def draw_predicted(self, actual: Array, rng: np.random.Generator) -> Array:
        # Row i of the cumulative chances runs from i to i + 1, so one search serves all rows.
        places = np.searchsorted(self.chances.cumsum(), actual + rng.random(len(actual)))
        return np.minimum(places - actual * len(self.shares), len(self.shares) - 1)


def make_even(k: int, accuracy: float = 0.7) -> Population:
    """Equal classes, each given the same number of items. Errors fall on any class alike."""
    chances = np.where(np.eye(k, dtype=bool), accuracy, (1 - accuracy) / (k - 1))
    return Population(np.full(k, 1 / k), chances, has_fixed_sizes=True)


def make_uneven(k: int, accuracy: float = 0.8, seed: int = 0) -> Population:
    """Items drawn at random from classes whose sizes, recalls and confusions all differ."""
    rng = np.random.default_rng(seed)
    shares = np.geomspace(4, 1, k)
    recalls = rng.beta(10 * accuracy, 10 * (1 - accuracy), k)
    errors = rng.gamma(3 / k, size=(k, k)) + 1e-9  # about three rivals for each class
    np.fill_diagonal(errors, 0)
    chances = np.diag(recalls) + errors * ((1 - recalls) / errors.sum(axis=1))[:, None]
    return Population(shares / shares.sum(), chances, has_fixed_sizes=False)


POPULATIONS: dict[str, Callable[..., Population]] = {"even": make_even, "uneven": make_uneven}


def is_covered(sample: Any, name: str, of: Any, truth: float) -> float:
    """Return 1 if a matrix's or comparison's interval holds the truth, 0 if not, NaN if none."""
    if sample.why_no_interval(name, of=of):
        return np.nan
    low, high = sample.interval(name, of=of)
    return float(low <= truth <= high)


def format_rates(outcomes: Array) -> Iterator[str]:
    """Yield the percentage of 1s in each column, and how often the result was withheld."""
    for column in outcomes.T:
        withheld = np.isnan(column).mean()
        if withheld > 1 - MIN_SHOWN:
            yield "withheld"
        else:
            note = f" ({withheld:.0%} withheld)" if withheld >= 0.005 else ""
            yield f"{100 * np.nanmean(column):.1f}{note}"


def cover_one(population: Population, n: int, runs: int) -> Array:
    rng, whole = np.random.default_rng(1), population.matrix
    truth = {name: whole.metric(name) for name in METRICS}
    outcomes = []
    for _ in range(runs):
        actual = population.draw_actual(n, rng)
        cm = confusion_matrix(actual, population.draw_predicted(actual, rng), whole.classes)
        outcomes.append([is_covered(cm, name, None, value) for name, value in truth.items()])
    return np.array(outcomes)


def cover_paired(first: Population, second: Population, copied: float, n: int, runs: int) -> Array:
    """The second model repeats the first's answer for a share `copied` of the items."""
    rng = np.random.default_rng(1)
    mixed = Population(first.shares, copied * first.chances + (1 - copied) * second.chances, False)
    truth = {x: mixed.matrix.metric(x) - first.matrix.metric(x) for x in PAIRED_METRICS}
    outcomes = []
    for _ in range(runs):
        actual = first.draw_actual(n, rng)
        before, own = (each.draw_predicted(actual, rng) for each in (first, second))
        after = np.where(rng.random(n) < copied, before, own)
        both = compare(actual, before, after, range(len(first.shares)))
        outcomes.append([is_covered(both, name, None, value) for name, value in truth.items()])
    return np.array(outcomes)


def make_population(shares: Sequence[float], error_rates: Sequence[float]) -> Population:
    """Classes with these shares and error rates. Errors fall on all other classes alike."""
    k, errors = len(shares), np.array(error_rates)[:, None]
    chances = np.where(np.eye(k, dtype=bool), 1 - errors, errors / (k - 1))
    return Population(np.array(shares) / sum(shares), chances, has_fixed_sizes=False)


PATIENTS = make_population([55, 30, 10, 5], [0.1, 0.2, 0.25, 0.3])


def draw_study(n_subjects: int, spread: float, rng: np.random.Generator) -> tuple[Array, ...]:
    """Return subject ids, actual labels, and the predictions of two equally good models.

    A subject has 100 items on average, its own mix of classes, and its own difficulty, which
    scales the error rates by 0 to 3. Half of the difficulty is common to both models. All of this
    averages out to `PATIENTS`, whose metrics are therefore the true values.
    """
    sizes = np.ceil(100 * rng.lognormal(-(spread**2) / 2, spread, n_subjects)).astype(int)
    k, subject = len(PATIENTS.shares), np.repeat(np.arange(n_subjects), sizes)
    class_sizes = rng.multinomial(sizes, rng.dirichlet(20 * PATIENTS.shares, n_subjects))
    actual = np.repeat(np.tile(np.arange(k), n_subjects), class_sizes.ravel())
    common, *own = 1.5 * rng.beta(0.7, 1.4, (3, n_subjects))
    error_rates = (1 - PATIENTS.chances.diagonal())[actual] * (common + own)[:, subject]
    is_wrong = rng.random(error_rates.shape) < error_rates
    return subject, actual, *(actual + is_wrong * rng.integers(1, k, is_wrong.shape)) % k


def cover_subjects(n_subjects: int, spread: float, runs: int) -> tuple[Array, Array, Array]:
    """Return the coverage, the false discoveries, and accuracy's coverage without `subject`."""
    rng, whole = np.random.default_rng(1), PATIENTS.matrix
    covered, rejected, naive = [], [], []
    for _ in range(runs):
        subject, actual, before, after = draw_study(n_subjects, spread, rng)
        both = compare(actual, before, after, whole.classes, subject=subject)
        covered.append(
            [is_covered(both.before, x, of, whole.metric(x, of=of)) for x, of in SUBJECT_METRICS]
        )
        rejected.append(
            [
                np.nan if both.why_no_p_value(x, of=of) else both.p_value(x, of=of) < 0.05
                for x, of in SUBJECT_METRICS
            ]
        )
        plain = confusion_matrix(actual, before)
        naive.append([is_covered(plain, "accuracy", None, whole.metric("accuracy"))])
    return np.array(covered, float), np.array(rejected, float), np.array(naive)


# The map of Olofsson et al. (2014), with rows as predicted classes, taken as the truth.
_MAP = np.array([[66, 0, 5, 4], [0, 55, 8, 12], [1, 0, 153, 11], [2, 1, 9, 313]])
_MAP_SHARES = _MAP / _MAP.sum(axis=1, keepdims=True) * [[0.02], [0.015], [0.32], [0.645]]
_SCREENING = make_population([98, 2], [0.05, 0.1]).matrix
# Each study has a population, the side that its strata are on, and the items in each stratum.
STRATIFIED_STUDIES = {
    "case-control, 30 + 30": (_SCREENING, "true", 30),
    "case-control, 200 + 200": (_SCREENING, "true", 200),
    "map, 4 strata × 50": (ConfusionMatrix(_MAP_SHARES.T, values="all"), "pred", 50),
    "map, 75 + 75 + 165 + 325": (ConfusionMatrix(_MAP_SHARES.T, values="all"), "pred", _MAP.sum(1)),
    "map, 30 strata × 30": (make_uneven(30, 0.9).matrix, "pred", 30),
    "map, 30 strata × 5": (make_uneven(30, 0.8).matrix, "pred", 5),
}


def cover_reweighted(whole: ConfusionMatrix, by: Any, sizes: Any, runs: int) -> Array:
    rng, outcomes = np.random.default_rng(1), []
    chances = whole.normalized(by) if by == "true" else whole.normalized(by).T
    for _ in range(runs):
        table = rng.multinomial(sizes, chances)
        sample = ConfusionMatrix(table, rows="actual" if by == "true" else "predicted")
        cm = sample.reweight(whole.totals(by).ravel(), by)
        outcomes.append(
            [is_covered(cm, x, of, whole.metric(x, of=of)) for x, of in STRATIFIED_METRICS]
        )
    return np.array(outcomes)


def cover_reweighted_subjects(n_each: int, runs: int) -> Array:
    """A case-control study with `n_each` cases and controls, and 1 to 9 samples of each."""
    rng, outcomes, whole = np.random.default_rng(1), [], _SCREENING
    for _ in range(runs):
        subject = np.repeat(np.arange(2 * n_each), rng.integers(1, 10, 2 * n_each))
        actual, difficulty = subject % 2, 3 * rng.beta(0.7, 1.4, 2 * n_each)
        is_wrong = rng.random(len(actual)) < whole.metric("fnr")[actual] * difficulty[subject]
        cm = confusion_matrix(actual, actual ^ is_wrong, subject=subject).reweight(0.02)
        outcomes.append(
            [is_covered(cm, x, of, whole.metric(x, of=of)) for x, of in STRATIFIED_METRICS]
        )
    return np.array(outcomes)


def tabulate_one(runs: int) -> Iterator[str]:
    yield from head("Classes × items", "Population", *(f"`{name}`" for name in METRICS))
    for k, each in SIZES:
        for kind, make in POPULATIONS.items():
            yield row(f"{k:,} × {each}", kind, *format_rates(cover_one(make(k), k * each, runs)))


def tabulate_paired(runs: int) -> Iterator[str]:
    yield from head("Classes × items", "Population", "Models", *(f"`{x}`" for x in PAIRED_METRICS))
    for k, each in PAIRED_SIZES:
        for kind, make in POPULATIONS.items():
            for models, copied in (("independent", 0), ("close", 0.9)):
                cells = cover_paired(make(k, 0.75), make(k, 0.85), copied, k * each, runs)
                yield row(f"{k:,} × {each}", kind, models, *format_rates(cells))


def tabulate_subjects(runs: int) -> Iterator[str]:
    names = ["`accuracy`", "`macro_f1`", "`kappa`", "rare class's `recall`"]
    results = {
        (n_subjects, sizes): cover_subjects(n_subjects, spread, runs)
        for n_subjects in (5, 10, 20, 50)
        for sizes, spread in SUBJECT_SIZES.items()
    }
    yield from head("Subjects", "Sizes", *names, "`accuracy` without `subject=`")
    for key, (covered, _, naive) in results.items():
        yield row(*key, *format_rates(covered), *format_rates(naive))
    yield ""
    yield from head("Subjects", "Sizes", *names)
    for key, (_, rejected, _) in results.items():
        yield row(*key, *format_rates(rejected))


def tabulate_reweighted(runs: int) -> Iterator[str]:
    yield from head("Sample", *(f"`{name}`" for name, _ in STRATIFIED_METRICS))
    for name, study in STRATIFIED_STUDIES.items():
        yield row(name, *format_rates(cover_reweighted(*study, runs)))
    for n_each in (10, 50):
        outcomes = cover_reweighted_subjects(n_each, runs)
        yield row(f"case-control, {n_each} + {n_each} subjects", *format_rates(outcomes))


if __name__ == "__main__":
    tables = {"one": tabulate_one, "paired": tabulate_paired}
    tables |= {"subjects": tabulate_subjects, "reweighted": tabulate_reweighted}
    runs = next((int(word) for word in sys.argv[1:] if word.isdigit()), RUNS)
    for table in [tables[word] for word in sys.argv[1:] if not word.isdigit()] or tables.values():
        for line in table(runs):
            print(line, flush=True)
        print()
