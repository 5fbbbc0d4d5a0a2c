"""Simulated labels, timing, and the rows of a Markdown table."""

import gc
import time
import tracemalloc
from collections.abc import Callable, Iterator, Mapping

import numpy as np
from numpy.typing import NDArray

Work = Callable[[], object]
COMPARISON = ["cmplot", "Peak", "Against scikit-learn", "Against the fastest peer"]


def labels(n: int, k: int, seed: int = 0) -> tuple[NDArray[np.int64], NDArray[np.int64]]:
    """Actual and predicted ids of a model that is right four times in five."""
    rng = np.random.default_rng(seed)
    actual = rng.integers(0, k, n)
    return actual, np.where(rng.random(n) < 0.8, actual, rng.integers(0, k, n))


def seconds(works: Mapping[str, Work]) -> dict[str, float]:
    """The best time of each, taking turns for up to 15 rounds or until one has had 3 seconds."""
    times: dict[str, list[float]] = {name: [] for name in works}
    for _ in range(15):
        for name, work in works.items():
            if sum(times[name]) < 3:
                gc.collect()
                start = time.perf_counter()
                work()
                times[name].append(time.perf_counter() - start)
    return {name: min(taken) for name, taken in times.items()}


def peak(work: Work) -> str:
    """The most that Python and numpy hold at once during ``work``."""
    tracemalloc.start()
    work()
    most = tracemalloc.get_traced_memory()[1]
    tracemalloc.stop()
    return f"{most / 1e6:.1f} MB" if most < 1e7 else f"{most / 1e6:.0f} MB"


def duration(taken: float) -> str:
    return f"{taken:.3g} s" if taken >= 0.9995 else f"{taken * 1000:.3g} ms"


def ratio(value: float) -> str:
    return f"{value:.1f}" if value < 100 else f"{value:,.0f}"


def row(*cells: object) -> str:
    return "| " + " | ".join(map(str, cells)) + " |"


def head(*cells: str) -> Iterator[str]:
    yield row(*cells)
    yield "|" + "---|" * len(cells)


def compare(name: str, works: Mapping[str, Work]) -> str:
    """A row for ``works``: cmplot's time, and how many times as fast that is as the others'."""
    times = seconds(works)
    ours = times.pop("cmplot")
    best = min(times, key=times.__getitem__)
    ratios = ratio(times["scikit-learn"] / ours), f"{ratio(times[best] / ours)} ({best})"
    return row(name, duration(ours), peak(works["cmplot"]), *ratios)
