"""Seeded properties of reading."""

import contextlib
import json
from pathlib import Path

import numpy as np
import pandas as pd
import pytest

from cmplot import ConfusionMatrix, read

WORDS = ["oak", "big dog", "a,b", "猫", "007", "true", "on-target", "all", "other", "x;y", "<18"]
TITLES = [None, None, "Actual", "Predicted", "Real \\ Predicted", "Predicted / True", "species"]


def make_table(rng):
    """Make a labelled table with some of what people add to one, rightly or wrongly."""
    size = rng.integers(2, 7)
    names = rng.permutation(WORDS if rng.random() < 0.6 else 12)[:size].tolist()
    cells = rng.integers(0, 9, (size, size)) + 40 * np.eye(size, dtype=int)
    table = pd.DataFrame(cells, names, names)
    if rng.random() < 0.2:  # a crosstab of different things
        table = table.set_axis([f"kind {c}" for c in "uvwxyz"[:size]])
        table = table.rename(columns={"true": "yew"}).sort_index(axis=1).iloc[: rng.integers(3, 7)]
        return table.rename_axis(TITLES[rng.integers(len(TITLES))])
    changes = [
        lambda t: t.iloc[:, rng.permutation(t.shape[1])],
        lambda t: t.iloc[:, :-1] if size > 2 else t,
        lambda t: t.iloc[:-1] if size > 2 else t,
        lambda t: t.div(t.sum(axis=1), axis=0).round(4),
        lambda t: t.add_prefix("pred_"),
        lambda t: t.assign(**{rng.choice(["Total", "support", "Total points"]): t.sum(axis=1)}),
        lambda t: pd.concat([t, t.sum().to_frame("Total").T]),
        lambda t: t.assign(Recall=(cells.diagonal() / cells.sum(axis=1)).round(2)[: len(t)][0]),
        lambda t: t.T,
    ]
    for change in changes:
        table = change(table) if rng.random() < 0.2 else table
    return table.rename_axis(TITLES[rng.integers(len(TITLES))])


def attempt(task):
    try:
        return task()
    except ValueError:
        return None


@pytest.mark.parametrize("seed", range(8))
def test_a_table_means_the_same_in_a_file_as_in_a_frame(seed):
    rng, accepted = np.random.default_rng(seed), 0
    for _ in range(60):
        table = make_table(rng)
        table.to_csv("a.csv", sep=",;\t"[rng.integers(3)])
        expected = attempt(lambda table=table: ConfusionMatrix(table))
        assert attempt(lambda: read("a.csv", decimal=".")) == expected, table
        accepted += expected is not None
    assert accepted > 30


ITEMS = pd.DataFrame({"id": range(6), "actual": list("abbcca"), "predicted": list("abacbb")})
PAIRS = ITEMS.drop(columns="id").assign(count=[3, 1, 4, 1, 5, 9])
TABLE = pd.DataFrame([[8, 1, 0], [2, 6, 3], [0, 4, 7]], list("abc"), list("abc"))
WRITERS = {
    "items.csv": ITEMS.to_csv,
    "pairs.tsv": lambda to: PAIRS.to_csv(to, sep="\t", index=False),
    "table.csv": TABLE.assign(Total=TABLE.sum(axis=1)).to_csv,
    "table.txt": TABLE.to_string,
    "table.md": TABLE.to_markdown,
    "bare.txt": lambda to: np.savetxt(to, TABLE, "%d"),
    "printed.txt": lambda to: Path(to).write_text(f"Matrix:\n{TABLE.to_numpy()}"),
    "items.csv.gz": ITEMS.to_csv,
    "items.jsonl": lambda to: ITEMS.to_json(to, orient="records", lines=True),
    "columns.json": ITEMS.to_json,
    "split.json": lambda to: TABLE.to_json(to, orient="split"),
    "object.json": lambda to: Path(to).write_text(
        json.dumps({"matrix": TABLE.to_numpy().tolist(), "labels": list("abc")})
    ),
    "stored.json": ConfusionMatrix(TABLE, positive="a").focus(["a"]).save,
    "items.xlsx": ITEMS.to_excel,
    "items.parquet": ITEMS.to_parquet,
    "table.npy": lambda to: np.save(to, TABLE.to_numpy()),
}
SPLICES = [b"", b",", b"\n", b'"', b"[", b"]", b"{", b"-", b" ", b"\t", b"1e999", b"\0", b"9" * 30]


def damage(data, rng):
    at = rng.integers(len(data))
    kind = rng.integers(4)
    if kind == 0:
        return data[:at]
    if kind == 1:
        return data[:at] + rng.bytes(1) + data[at + 1 :]
    splice = (
        SPLICES[rng.integers(len(SPLICES))] if kind == 2 else data[rng.integers(len(data)) :][:9]
    )
    return data[:at] + splice + data[at + rng.integers(6) :]


@pytest.mark.parametrize("name", WRITERS)
def test_a_damaged_file_gives_a_matrix_or_a_value_error(name):
    WRITERS[name](name)
    rng, data, refused = np.random.default_rng(0), Path(name).read_bytes(), 0
    assert read(name).total > 0
    for turn in range(120):
        damaged = damage(data, rng)
        Path(name).write_bytes(damage(damaged, rng) if damaged and turn % 2 else damaged)
        refused += 1
        with contextlib.suppress(ValueError):
            assert isinstance(read(name), ConfusionMatrix)
            refused -= 1
    assert refused > 10
