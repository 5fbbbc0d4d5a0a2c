"""The same items give the same matrix, or the same kind of error, however they are passed."""

import json
import re
from decimal import Decimal
from pathlib import Path

import duckdb
import numpy as np
import pandas as pd
import polars as pl
import pyarrow as pa
import pyarrow.parquet as pq
import pytest

from cmplot import confusion_matrix, from_frame, read

ARGUMENTS = {"weight": "sample_weight", "subject": "subject"}


def from_arrays(convert):
    def count(columns, actual="t", predicted="p", by=None, **options):
        for option, argument in ARGUMENTS.items():
            if option in options:
                options[argument] = convert(columns[options.pop(option)])
        if isinstance(predicted, list):
            scores = pd.DataFrame({name: columns[name] for name in predicted})
            return confusion_matrix(convert(columns[actual]), scores, **options)
        return confusion_matrix(convert(columns[actual]), convert(columns[predicted]), **options)

    return count


def from_engine(convert):
    return lambda columns, actual="t", predicted="p", **options: from_frame(
        convert(pa.table(columns)), actual, predicted, **options
    )


def from_file(name, write):
    def count(columns, actual="t", predicted="p", **options):
        write(pa.table(columns), name)
        return read(name, actual=actual, predicted=predicted, **options)

    return count


def write_lines(table, name):
    Path(name).write_text("".join(json.dumps(row) + "\n" for row in table.to_pylist()))


def scan_parquet(table):
    pq.write_table(table, "scanned.parquet")
    return duckdb.read_parquet("scanned.parquet")


def to_numpy(values):
    return np.array(values, dtype=object if None in values else None)


ARRAYS = {"lists": from_arrays(list), "numpy": from_arrays(to_numpy)}
FRAMES = {
    "pandas": from_engine(lambda t: t.to_pandas(types_mapper={pa.int64(): pd.Int64Dtype()}.get)),
    "polars": from_engine(pl.from_arrow),
    "lazy polars": from_engine(lambda table: pl.from_arrow(table).lazy()),
    "arrow": from_engine(lambda table: table),
    "duckdb": from_engine(duckdb.from_arrow),
    "duckdb on parquet": from_engine(scan_parquet),
    "parquet": from_file("a.parquet", pq.write_table),
}
JSON_LINES = {"json lines": from_file("a.jsonl", write_lines)}
CSV = {"csv": from_file("a.csv", lambda table, name: pl.from_arrow(table).write_csv(name))}
TYPED = ARRAYS | FRAMES | JSON_LINES
EVERY_WAY = TYPED | CSV
GROUPING = FRAMES | JSON_LINES | CSV

# Text cannot tell these from numbers, missing values or typing mistakes.
ONLY_TYPED = [["Apple", "apple", "a  b", "a b", " a"], ["1", "1.0", "NA", "true"]]
POOLS = [
    [0, 1],
    [False, True],
    [-1, 0, 3, 12],
    [2**53, 2**53 + 1, 2**53 + 2],
    ["cat", "dog", "big dog", "a,b", 'say "x"', "猫", "007", "None"],
    ["y", "n", ""],
    *ONLY_TYPED,
]


def make_case(seed):
    """Return random columns and options, of which about a third are wrong in some way."""
    rng = np.random.default_rng(seed)
    pool, size = POOLS[seed % len(POOLS)], 40

    def draw(values):
        return [values[i] for i in rng.integers(len(values), size=size)]

    def sometimes(chance):
        return rng.random() < chance

    columns = {"t": draw(pool), "p": draw(pool), "w": draw([0.5, 2.0, 0.0]), "s": draw(range(12))}
    options = {}
    if len(pool) == 2 and sometimes(0.6):
        columns["p"] = draw([0.1, 0.3, 0.30000000000000004, 0.9, *[float("nan")] * sometimes(0.3)])
        options = {"threshold": 0.3} if sometimes(0.9) else {}
    for name, chance in (("t", 0.08), ("p", 0.2), ("w", 0.1), ("s", 0.1)):
        if sometimes(chance):
            columns[name][rng.integers(size)] = None
    choices = {
        "weight": "w",
        "subject": "s",
        "classes": pool[::-1] if sometimes(0.8) else pool[1:],
        "ignore": pool[-1],
        "abstain": "no answer",
        "background": pool[0],
        "positive": pool[1],
    }
    options |= {name: value for name, value in choices.items() if sometimes(0.25)}
    has_two_blanks = "" in pool and None in columns["t"] + columns["p"]
    return columns, options, TYPED if pool in ONLY_TYPED or has_two_blanks else EVERY_WAY


KINDS = {
    "invalid weight": "negative|not a number of at least 0",
    "missing value": "missing",
    "unknown class": "not in classes|is not one of|There is no class",
    "scores as labels": "look like scores",
    "not two classes": "threshold chooses between two classes",
    "two roles": "cannot be both|is not one class",
}


def outcome(count, columns, options):
    try:
        cm = count(columns, **options)
    except (TypeError, ValueError) as error:  # read reports both as ValueError
        return next(kind for kind, words in KINDS.items() if re.search(words, str(error)))
    return cm, cm.classes, cm.n_subjects, cm.ordered


@pytest.mark.parametrize("batch", range(4))
def test_the_same_items_give_the_same_matrix(batch):
    n_counted = 0
    for seed in range(batch * 32, batch * 32 + 32):
        columns, options, ways = make_case(seed)
        expected = outcome(ways["lists"], columns, options)
        for name, count in ways.items():
            assert outcome(count, columns, options) == expected, (seed, name, options)
        n_counted += expected not in list(KINDS)
    assert 12 <= n_counted <= 28


def each(ways):
    return pytest.mark.parametrize("count", ways.values(), ids=ways)


@each(TYPED)
def test_labels_that_are_nearly_the_same_stay_apart(count):
    cm = count({"t": ["Apple", "apple", "a  b", "a b"], "p": ["apple", "apple", "a b", "a b"]})
    assert (len(cm.classes), cm.metric("accuracy")) == (4, 0.5)


@each(EVERY_WAY)
def test_blank_labels_are_missing_unless_they_are_listed(count):
    columns = {"t": ["y", "y", "n", "n", "", ""], "p": ["y", "n", "n", "y", "", ""], "id": range(6)}
    with pytest.raises(ValueError, match="missing"):
        count(columns)
    assert count(columns, classes=["y", "n", ""]).tp.tolist() == [1, 1, 2]


@each(EVERY_WAY)
def test_there_is_one_limit_on_distinct_answers(count):
    def columns(size):
        return {"t": ["a"] * (size + 1), "p": ["a", *(f"answer {i}" for i in range(size))]}

    options = {"classes": ["a", "b"], "abstain": "none"}
    assert count(columns(40_000), **options).counts[0].tolist() == [1, 0, 40_000]
    with pytest.raises(ValueError, match="limit"):
        count(columns(51_000), **options)


@each(EVERY_WAY)
def test_large_integer_labels_are_exact_beside_a_missing_one(count):
    a, b = 2**53, 2**53 + 1
    cm = count({"t": [a, b, b], "p": [a, b, None]}, abstain="none")
    assert (cm.classes, cm.tp.tolist()) == ((a, b, "none"), [1, 1, 0])


@each(GROUPING)
def test_large_counts_are_exact(count):
    columns = {"t": list("aab"), "p": list("aab"), "n": [2**53, 1, 2**53 + 3]}
    assert count(columns, count="n").tp.tolist() == [2**53 + 1, 2**53 + 3]


@each(GROUPING)
@pytest.mark.parametrize("name", ["samples", "id"])  # groupby().count() keeps a column's name
def test_a_grouped_table_is_asked_about_whatever_its_counts_are_called(count, name):
    columns = {"t": list("aabb"), "p": list("abab"), name: [50, 10, 18, 50]}
    with pytest.raises(ValueError, match=f"count='{name}'"):
        count(columns)
    assert (count(columns, count=name).total, count(columns, count=False).total) == (128, 4)
    assert count(columns | {name: [1, 2, 3, 4]}).total == 4


@each(GROUPING)
def test_counts_must_be_whole(count):
    with pytest.raises(ValueError, match="not a whole number"):
        count({"t": list("aab"), "p": list("aab"), "n": [0.5, 0.5, 1]}, count="n")


@each(ARRAYS | FRAMES | CSV)
def test_a_decimal_at_the_threshold_is_not_above_it(count):
    columns = {"t": [0, 1], "p": [Decimal("0.3"), Decimal("0.4")]}
    assert count(columns, threshold=0.3).metric("accuracy") == 1


@each(EVERY_WAY)
def test_a_nan_score_is_never_positive(count):
    columns = {"t": [0, 1, 1], "p": [0.1, float("nan"), 0.9]}
    with pytest.raises(ValueError, match="missing"):
        count(columns, threshold=0.5)
    assert count(columns, threshold=0.5, abstain="none").counts[1].tolist() == [0, 1, 1]


@each(GROUPING)
def test_groups_are_settled_together(count):
    columns = {"t": list("OOaaX"), "p": list("OaaOa"), "g": list("11223")}
    first, second, third = count(columns, by="g", background="O", ignore="X").values()
    assert (first.metric("accuracy"), second.metric("accuracy"), third.total) == (0.5, 0.5, 0)
    assert first.classes == second.classes == third.classes


def test_a_stream_is_read_once():
    table = pa.table({"t": list("aabb"), "p": list("abbb"), "g": [1, 1, 2, 2]})
    stream = pa.RecordBatchReader.from_batches(table.schema, table.to_batches(1))
    groups = from_frame(duckdb.from_arrow(stream), "t", "p", by="g")
    assert [cm.metric("accuracy") for cm in groups.values()] == [0.5, 1]
    stream = pa.RecordBatchReader.from_batches(table.schema, table.slice(0, 2).to_batches(1))
    with pytest.raises(ValueError, match="count=False"):
        from_frame(duckdb.from_arrow(stream), "t", "p")


RNG = np.random.default_rng(0)
PROBABILITIES = RNG.dirichlet(np.ones(3), 60)
PROBABILITIES[0] = [0.2, 0.4, 0.4]  # in a tie the first wins
IDS = RNG.integers(0, 3, 60)
WORDS = np.array(["dog", "car", "cat"])


@each(GROUPING)
@pytest.mark.parametrize(
    ("labels", "names", "classes"),
    [
        (WORDS, ["dog", "car", "cat"], None),
        (WORDS, ["prob_dog", "prob_car", "prob_cat"], None),
        (WORDS, ["P(Dog)", "P(Car)", "P(Cat)"], None),
        (WORDS, ["p0", "p1", "p2"], list(WORDS)),
        (np.arange(3), ["a", "b", "c"], None),
        (np.array([2, 0, 1]), ["proba_2", "proba_0", "proba_1"], None),
        (np.array([-1, 10, 11]), ["p_-1", "p_10", "p_11"], None),
    ],
)
def test_the_highest_probability_is_the_prediction(count, labels, names, classes):
    columns = {"t": labels[IDS].tolist()} | dict(zip(names, PROBABILITIES.T.tolist(), strict=True))
    cm = count(columns, predicted=names, classes=classes)
    expected = confusion_matrix(labels[IDS], labels[PROBABILITIES.argmax(axis=1)])
    assert cm.reorder(expected.classes).counts.tolist() == expected.counts.tolist()


@each(GROUPING)
def test_probabilities_are_matched_to_classes_by_name_or_not_at_all(count):
    columns = {"t": ["cat", "dog"], "p_dog": [0.1, 0.8], "p_cat": [0.9, 0.2]}
    columns |= {"a": [0.1, 0.8], "b": [0.9, 0.2]}
    cm = count(columns, predicted=["p_dog", "p_cat"], classes=["cat", "dog"])
    assert (cm.classes, cm.metric("accuracy")) == (("cat", "dog"), 1)
    with pytest.raises(ValueError, match="classes"):
        count(columns, predicted=["a", "b"])
    assert count(columns, predicted=["a", "b"], classes=["dog", "cat"]).metric("accuracy") == 1


@each(GROUPING)
@pytest.mark.parametrize(
    "models",
    [
        {"old": [0, 1, 0], "new": [0, 1, 1]},
        {"old": [0.2, 0.7, 0.4], "new": [0.1, 0.9, 0.8]},
        {"pred_0": [0.2, 0.7, 0.4], "pred_1": [0.1, 0.9, 0.8]},
        {"a": [0.2, 0.7, 0.4], "b": [0.1, 0.9, 0.8], "c": [0.3, 0.6, 0.6]},
    ],
)
def test_several_models_are_not_taken_for_probabilities(count, models):
    with pytest.raises(ValueError, match=r"do not sum to 1.*different models"):
        count({"t": [0, 1, 1]} | models, predicted=list(models))


@each(GROUPING)
def test_logits_are_read_if_they_are_named_for_their_classes(count):
    columns = {"t": [0, 1, 1], "logit_0": [2.5, -1, 0.5], "logit_1": [0.5, 3, None]}
    with pytest.raises(ValueError, match="missing"):
        count(columns, predicted=["logit_0", "logit_1"])
    cm = count(columns, predicted=["logit_1", "logit_0"], abstain="none")
    assert cm.reorder([0, 1, "none"]).counts[:2].tolist() == [[1, 0, 0], [0, 1, 1]]


@each(GROUPING)
def test_columns_of_labels_are_not_probabilities(count):
    columns = {"t": list("ab"), "old": list("ab"), "new": list("bb")}
    with pytest.raises((TypeError, ValueError), match="list in predicted="):
        count(columns, predicted=["old", "new"], abstain="none")


@each(GROUPING)
def test_a_forgotten_column_of_probabilities_is_named(count):
    columns = {"t": list("abc"), "a": [0.8, 0.1, 0.1], "b": [0.1, 0.8, 0.1]}
    with pytest.raises(ValueError, match="no column for the actual labels 'c'"):
        count(columns, predicted=["a", "b"])


@each(GROUPING)
def test_subjects_survive_groups_and_counts(count):
    rng = np.random.default_rng(1)
    t, p, s, n = rng.integers(0, [[3], [3], [25], [4]], (4, 200))
    columns = {"t": t.tolist(), "p": p.tolist(), "s": s.tolist(), "n": n.tolist()}
    groups = count(columns | {"g": (s % 2).tolist()}, subject="s", count="n", by="g", ignore=2)
    for group, cm in groups.items():
        items = (np.repeat(column[s % 2 == group], n[s % 2 == group]) for column in (t, p, s))
        expected = confusion_matrix(next(items), next(items), subject=next(items), ignore=2)
        assert (cm, cm.n_subjects) == (expected, expected.n_subjects)
        assert cm.interval("accuracy") == expected.interval("accuracy")


def test_subject_ids_in_text_are_kept_as_written():
    def load(*ids):
        Path("a.csv").write_text("who,actual,pred\n" + "".join(f"{i},a,a\n" for i in ids))
        return read("a.csv", subject="who")

    assert load("007", "7", "7", "1.1", "1.10").n_subjects == 4
    assert (load(7, 8) + load(7, "x9") + load("7.0", "8.0")).n_subjects == 3
    assert (load(7, 8) + confusion_matrix(["a"], ["a"], subject=[7])).n_subjects == 2
    with pytest.raises(ValueError, match="Row 3 has 'NA' under 'who', so a subject is missing"):
        load(7, "NA")


@pytest.mark.parametrize("ordered", [False, True])
def test_only_an_ordered_categorical_states_an_order(ordered):
    grades = pd.Categorical(["low", "high", "mid"], ["low", "mid", "high"], ordered=ordered)
    frame = pd.DataFrame({"t": grades, "p": grades[::-1]})
    cm = from_frame(frame, "t", "p")
    assert (cm.classes, cm.ordered) == (("low", "mid", "high"), ordered)
