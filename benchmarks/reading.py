"""`read` and `from_frame`, beside pandas doing the same work."""

import contextlib
import tempfile
from collections.abc import Callable, Iterator
from functools import partial
from typing import Any

import duckdb
import numpy as np
import pandas as pd
import polars as pl

import cmplot
from benchmarks.measure import duration, head, labels, peak, ratio, row, seconds

ROWS = 2_000_000
Count = Callable[[pd.DataFrame], object]


def make_items(n: int, k: int) -> pl.DataFrame:
    """Simulated predictions, with the other columns that such a file often has."""
    rng = np.random.default_rng(0)
    names = pl.Series([f"class {i}" for i in range(k)])
    notes = pl.Series(["fine", 'blurred, "maybe" a duplicate', "seen twice, once in poor light"])
    actual, predicted = labels(n, k)
    return pl.DataFrame(
        {
            "id": np.arange(n),
            "actual": names.gather(actual),
            "predicted": names.gather(predicted),
            "ill": actual % 2,
            "score": rng.random(n),
            "patient": np.arange(n) // 100,
            "note": notes.gather(rng.integers(0, len(notes), n)),
        }
    )


def make_probabilities(n: int, k: int) -> pl.DataFrame:
    rows = np.random.default_rng(0).dirichlet(np.ones(k), n)
    return pl.DataFrame(rows, [f"p_{i}" for i in range(k)]).with_columns(actual=labels(n, k)[0])


# groupby is about twice as fast as crosstab, so it is the peer.
def pairs(frame: pd.DataFrame) -> object:
    return frame.groupby(["actual", "predicted"]).size().unstack()


def weighted(frame: pd.DataFrame) -> object:
    return frame.groupby(["actual", "predicted"])["score"].sum().unstack()


def thresholded(frame: pd.DataFrame) -> object:
    return frame.groupby([frame["ill"], frame["score"] > 0.5]).size().unstack()


def by_patient(frame: pd.DataFrame) -> object:
    return frame.groupby(["patient", "actual", "predicted"]).size()


def highest(frame: pd.DataFrame) -> object:
    best = frame.filter(like="p_").to_numpy().argmax(axis=1)
    return frame.groupby([frame["actual"], best]).size().unstack()


WEIGHT = {"weight": "score"}
THRESHOLD = {"actual": "ill", "predicted": "score", "threshold": 0.5}
SUBJECT = {"subject": "patient"}
PROBABILITIES = {"predicted": [f"p_{i}" for i in range(10)]}
FILES: dict[str, tuple[str, dict[str, Any], Count]] = {
    "CSV, two columns": ("plain.csv", {}, pairs),
    "CSV, 1,000 classes": ("many.csv", {}, pairs),
    "CSV with ids and scores": ("wide.csv", {}, pairs),
    "the same, `weight=`": ("wide.csv", WEIGHT, weighted),
    "the same, `threshold=`": ("wide.csv", THRESHOLD, thresholded),
    "the same, `subject=`": ("wide.csv", SUBJECT, by_patient),
    "CSV with quoted text": ("quoted.csv", {}, pairs),
    "CSV of 10 probabilities, a tenth as long": ("probabilities.csv", PROBABILITIES, highest),
    "JSON Lines, a tenth as long": ("items.jsonl", {}, pairs),
    "Parquet": ("items.parquet", {}, pairs),
}
READERS: dict[str, Callable[[str], Any]] = {
    "csv": pd.read_csv,
    "jsonl": partial(pd.read_json, lines=True),
    "parquet": partial(pd.read_parquet, columns=["actual", "predicted"]),
}


def read_with_pandas(path: str, count: Count) -> object:
    return count(READERS[path.partition(".")[2]](path))


def write_files(n: int) -> None:
    items = make_items(n, 10)
    items.select("actual", "predicted").write_csv("plain.csv")
    make_items(n, 1000).select("actual", "predicted").write_csv("many.csv")
    items.drop("note").write_csv("wide.csv")
    items.select("id", "note", "actual", "predicted").write_csv("quoted.csv")
    make_probabilities(n // 10, 10).write_csv("probabilities.csv")
    items.head(n // 10).write_ndjson("items.jsonl")
    items.write_parquet("items.parquet")


def beside_peers() -> Iterator[str]:
    yield from head(f"`read`, {ROWS:,} rows", "cmplot", "Peak", "pandas", "Times faster")
    with tempfile.TemporaryDirectory() as scratch, contextlib.chdir(scratch):
        write_files(ROWS)
        for name, (path, options, count) in FILES.items():
            ours = partial(cmplot.read, path, **options)
            times = seconds({"ours": ours, "pandas": partial(read_with_pandas, path, count)})
            taken, theirs = times.values()
            yield row(name, duration(taken), peak(ours), duration(theirs), ratio(theirs / taken))


def data_frames() -> Iterator[str]:
    items = make_items(ROWS, 10)
    pandas, arrow = items.to_pandas(), items.to_arrow()
    engines = {
        "pandas": pandas,
        "polars": items,
        "Arrow": arrow,
        "DuckDB": duckdb.from_arrow(arrow),
    }
    yield from head(f"`from_frame`, {ROWS:,} rows", *engines, "pandas' own `groupby`")
    cases: dict[str, tuple[dict[str, Any], Count]] = {
        "labels": ({}, pairs),
        "`weight=`": (WEIGHT, weighted),
        "`threshold=`": (THRESHOLD, thresholded),
        "`subject=`": (SUBJECT, by_patient),
    }
    for name, (options, count) in cases.items():
        keywords: dict[str, Any] = {"actual": "actual", "predicted": "predicted"} | options
        works = {key: partial(cmplot.from_frame, each, **keywords) for key, each in engines.items()}
        yield row(name, *map(duration, seconds(works | {"": partial(count, pandas)}).values()))
