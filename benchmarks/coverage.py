"""How often 95% intervals cover the true value, on test sets drawn from simulated populations.

Run `python -m benchmarks.coverage [one|paired] [runs]` to print the tables of docs/metrics.md.
"""

import sys
from collections.abc import Callable, Iterable, Iterator, Sequence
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
# Coverage among the few intervals that were not withheld would be mostly noise.
FEWEST_SHOWN = 0.1


@dataclass(frozen=True)
class Population:
    """Endless items: each class's share, and the chance of each prediction for each class."""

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


def measure_coverage(samples: Iterable[Any], truth: dict[str, float]) -> Iterator[str]:
    """Give each metric's coverage in percent, with how often it was withheld."""
    outcomes: dict[str, list[float]] = {name: [] for name in truth}
    for sample in samples:
        for name, found in outcomes.items():
            if sample.why_no_interval(name):
                found.append(np.nan)
            else:
                low, high = sample.interval(name)
                found.append(low <= truth[name] <= high)
    for found in outcomes.values():
        withheld = np.isnan(found).mean()
        if withheld > 1 - FEWEST_SHOWN:
            yield "withheld"
        else:
            note = f" ({withheld:.0%} withheld)" if withheld >= 0.005 else ""
            yield f"{100 * np.nanmean(found):.1f}{note}"


def cover_one(
    population: Population, n: int, runs: int, names: Sequence[str] = METRICS
) -> Iterator[str]:
    rng, whole = np.random.default_rng(1), population.matrix

    def draw() -> ConfusionMatrix:
        actual = population.draw_actual(n, rng)
        return confusion_matrix(actual, population.draw_predicted(actual, rng), whole.classes)

    return measure_coverage((draw() for _ in range(runs)), {x: whole.metric(x) for x in names})


def cover_paired(
    first: Population, second: Population, copied: float, n: int, runs: int
) -> Iterator[str]:
    """The second model repeats the first's answer for a share `copied` of the items."""
    rng = np.random.default_rng(1)
    mixed = Population(first.shares, copied * first.chances + (1 - copied) * second.chances, False)
    truth = {x: mixed.matrix.metric(x) - first.matrix.metric(x) for x in PAIRED_METRICS}

    def draw() -> Any:
        actual = first.draw_actual(n, rng)
        before, own = (each.draw_predicted(actual, rng) for each in (first, second))
        after = np.where(rng.random(n) < copied, before, own)
        return compare(actual, before, after, range(len(first.shares)))

    return measure_coverage((draw() for _ in range(runs)), truth)


def tabulate_one(runs: int) -> Iterator[str]:
    yield from head("Classes × items", "Population", *(f"`{name}`" for name in METRICS))
    for k, each in SIZES:
        for kind, make in POPULATIONS.items():
            yield row(f"{k:,} × {each}", kind, *cover_one(make(k), k * each, runs))


def tabulate_paired(runs: int) -> Iterator[str]:
    yield from head("Classes × items", "Population", "Models", *(f"`{x}`" for x in PAIRED_METRICS))
    for k, each in PAIRED_SIZES:
        for kind, make in POPULATIONS.items():
            for models, copied in (("independent", 0), ("close", 0.9)):
                cells = cover_paired(make(k, 0.75), make(k, 0.85), copied, k * each, runs)
                yield row(f"{k:,} × {each}", kind, models, *cells)


if __name__ == "__main__":
    tables = {"one": tabulate_one, "paired": tabulate_paired}
    runs = next((int(word) for word in sys.argv[1:] if word.isdigit()), RUNS)
    for table in [tables[word] for word in sys.argv[1:] if not word.isdigit()] or tables.values():
        for line in table(runs):
            print(line, flush=True)
        print()
