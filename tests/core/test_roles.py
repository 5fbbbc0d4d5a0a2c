"""Rows and columns that are not classes: backgrounds, abstentions and ignored labels."""

import pickle

import numpy as np
import pandas as pd
import pytest
from sklearn import metrics as sk

from cmplot import ConfusionMatrix, confusion_matrix
from cmplot.core.coerce import align
from cmplot.core.folds import fold_statistics

BACKGROUND, IGNORED, NO_ANSWER = 0, 3, 9
ROLE_OPTIONS = {"background": BACKGROUND, "ignore": IGNORED, "abstain": NO_ANSWER}
COMBINATIONS = [["background"], ["ignore"], ["abstain"], list(ROLE_OPTIONS)]
SCORERS = {
    "recall": sk.recall_score,
    "precision": sk.precision_score,
    "f1": sk.f1_score,
    "iou": sk.jaccard_score,
    "f2": lambda *pair, **options: sk.fbeta_score(*pair, beta=2, **options),
}
DETECTOR = ConfusionMatrix([[90, 10], [10, 0]], ["car"], background="nothing")
TEST_KIT = ConfusionMatrix([[80, 8, 12], [10, 170, 20]], ["ill", "well"], abstain="unclear")


def draw_items(seed, roles):
    rng = np.random.default_rng(seed)
    t = np.r_[np.arange(7), rng.integers(7, size=rng.integers(20, 120))]
    p = np.where(rng.random(len(t)) < 0.5, t, rng.integers(7, size=len(t)))
    if "abstain" in roles:
        p[rng.random(len(t)) < 0.2] = NO_ANSWER
    return t, p, rng.random(len(t)) if seed % 2 else None


def assert_agrees(cm, t, p, weights, roles, shown=None):
    kept = t != IGNORED if "ignore" in roles else slice(None)
    real = sorted(set(t) - {ROLE_OPTIONS[role] for role in roles})
    t, p = t[kept], p[kept]
    options = {"sample_weight": None if weights is None else weights[kept], "zero_division": 0}
    for name, scorer in SCORERS.items():
        for average in ("macro", "micro", "weighted"):
            expected = scorer(t, p, labels=real, average=average, **options)
            assert cm.metric(f"{average}_{name}") == pytest.approx(expected), (average, name)
        each = np.nan_to_num(cm.metric(name)[[cm.index(c) for c in shown or real]])
        assert each == pytest.approx(scorer(t, p, labels=shown or real, average=None, **options))
    assert cm.metric("balanced_accuracy") == pytest.approx(cm.metric("macro_recall"))
    assert np.isnan(cm.metric("f1")[np.array(cm.roles) != "class"]).all()


@pytest.mark.parametrize("seed", range(4))
@pytest.mark.parametrize("roles", COMBINATIONS, ids="+".join)
@pytest.mark.parametrize("step", ["count", "add", "reorder", "merge", "focus"])
def test_averages_agree_with_scikit_learns_labels(seed, roles, step):
    t, p, weights = draw_items(seed, roles)
    options = {role: ROLE_OPTIONS[role] for role in roles}

    def count(part):
        part_weights = None if weights is None else weights[part]
        return confusion_matrix(t[part], p[part], sample_weight=part_weights, **options)

    cm, shown = count(slice(None)), None
    if step == "add":
        cm = sum(count(slice(start, start + 9)) for start in range(0, len(t), 9))
    elif step == "reorder":
        cm = cm.reorder("cluster").reorder("f1").reorder(cm.classes[::-1])
    elif step == "merge":
        cm = cm.merge({1: [1, 5], 2: [2, 6]})
        t, p = (np.where(np.isin(x, [5, 6]), x - 4, x) for x in (t, p))
    elif step == "focus":
        cm = cm.focus(shown := [5, 1])
    assert_agrees(pickle.loads(pickle.dumps(cm)), t, p, weights, roles, shown)


def test_an_ignored_label_that_is_predicted_is_wrong_and_in_no_average():
    cm = confusion_matrix([0, 1, 1, 2, 2], [1, 1, 0, 2, 2], ignore=0)
    assert cm.roles == ("abstain", "class", "class")
    assert [cm.metric(x) for x in ("miou", "macro_f1", "accuracy")] == pytest.approx(
        [0.75, 5 / 6, 0.75]
    )


def test_a_threshold_chooses_between_the_classes_that_are_not_ignored():
    cm = confusion_matrix([0, 1, 2], [0.1, 0.9, 0.7], ["no", "yes", "?"], ignore=2, threshold=0.5)
    assert (cm.total, cm.metric("accuracy")) == (2, 1)


def test_a_detector_has_no_metric_that_needs_true_negatives():
    assert DETECTOR.metric("macro_f1") == DETECTOR.metric("micro_f1") == pytest.approx(0.9)
    for name in ("accuracy", "kappa", "mcc", "specificity", "npv", "youden", "macro_fpr"):
        assert np.isnan([DETECTOR.metric(name), *DETECTOR.interval(name)]).all(), name
    assert np.isnan(DETECTOR.tn).all()
    assert DETECTOR.fraction("accuracy") is None
    assert (DETECTOR.positive, DETECTOR.one_vs_rest("car").background) == ("car", "nothing")


def test_a_background_that_was_counted_keeps_accuracy():
    cm = confusion_matrix(list("OOOOPL"), list("OOOPPO"), background="O")
    assert (cm.metric("accuracy"), cm.metric("micro_f1")) == pytest.approx((4 / 6, 0.5))


@pytest.mark.parametrize(
    ("corner", "options", "expected"),
    [(0, {}, "Background"), (5, {}, None), (0, {"background": False}, None)],
)
def test_a_class_named_background_with_an_empty_cell_is_one(corner, options, expected):
    cm = ConfusionMatrix([[90, 10], [10, corner]], ["car", "Background"], **options)
    assert cm.background == expected


@pytest.mark.parametrize("answer", ["B.", None, float("nan"), "none", 3])
@pytest.mark.parametrize("classes", [None, ["a", "b"]])
def test_one_bad_answer_costs_one_item(answer, classes):
    t = list("ab" * 50)
    cm = confusion_matrix(t, [*t[:-1], answer], classes, abstain="none")
    assert (cm.classes, cm.counts[1, 2]) == (("a", "b", "none"), 1)
    assert round(cm.metric("macro_f1"), 3) == 0.995


def test_an_unseen_id_is_a_class_but_a_negative_one_is_no_answer():
    cm = confusion_matrix([0, 1, 1], [0, 2, -1], abstain="none")
    assert (cm.classes, cm.counts[1].tolist()) == ((0, 1, 2, "none"), [0, 0, 1, 1])


def test_an_abstention_is_never_a_true_negative():
    frame = pd.DataFrame(TEST_KIT.counts[:2], ["ill", "well"], TEST_KIT.classes)
    assert ConfusionMatrix(frame, abstain="unclear") == TEST_KIT
    assert round(TEST_KIT.metric("macro_f1"), 3) == 0.871
    assert [TEST_KIT.metric(x)[0] for x in ("specificity", "fpr")] == [0.85, 0.05]
    assert TEST_KIT.one_vs_rest("ill").counts.tolist() == [[170, 10, 20], [8, 80, 12], [0, 0, 0]]


def test_roles_hold_for_rates_folds_and_equality():
    rates = ConfusionMatrix(TEST_KIT.normalized("true")[:2], ["ill", "well"], abstain="unclear")
    assert rates.metric("macro_recall") == pytest.approx(TEST_KIT.metric("macro_recall"))
    assert rates.metric("specificity")[0] == pytest.approx(0.85)
    aligned, *_ = fold_statistics([confusion_matrix(["ill"], ["ill"]), TEST_KIT], "true")
    assert [cm.abstain for cm in aligned] == ["unclear"] * 2
    assert ConfusionMatrix(TEST_KIT.counts, TEST_KIT.classes) != TEST_KIT


def test_a_label_cannot_be_a_class_in_one_matrix_and_none_in_another():
    plain = ConfusionMatrix(DETECTOR, background=False)
    batches = [confusion_matrix([c], ["b"], abstain="none") for c in "ab"]
    for first, second in ((plain, DETECTOR), batches):
        with pytest.raises(ValueError, match=r"in one matrix and .* in another"):
            first + second


@pytest.mark.parametrize(
    ("task", "message"),
    [
        (lambda: ConfusionMatrix([[1, 2], [3, 4]], abstain=1), "row is not empty"),
        (lambda: confusion_matrix(["car"], ["cars"], background="carz"), "Did you mean 'car'"),
        (lambda: confusion_matrix([0, 1], [0, 1], background=0, ignore=0), "cannot be both"),
        (lambda: confusion_matrix([0, 1], [1, 1], ["car"], background="none"), "place of its id"),
        (lambda: DETECTOR.merge({"all": ["car", "nothing"]}), "would make some up"),
        (lambda: TEST_KIT.one_vs_rest("unclear"), "is not one class"),
    ],
)
def test_refusals(task, message):
    with pytest.raises(ValueError, match=message):
        task()


def test_rows_and_columns_that_are_different_things_have_no_metrics():
    cm = confusion_matrix(["oak", "oak", "pine"], [0, 1, 1])
    assert cm.disjoint
    assert (cm + cm).reorder([1, "pine", 0, "oak"]).classes == ("pine", "oak", 1, 0)
    assert repr(cm).splitlines()[2:] == ["oak                 1  1", "pine                0  1"]
    with pytest.raises(ValueError, match="no class is both a row"):
        cm.metric("accuracy")
    assert cm.merge({"oak": [0], "pine": [1]}).metric("accuracy") == 2 / 3


@pytest.mark.parametrize("actual", [list(map(str, range(16))), list("abc"), ["0", "0"], [3, 4]])
def test_a_single_cluster_makes_a_rectangle_too(actual):
    assert confusion_matrix(actual, ["cluster 0"] * len(actual)).disjoint


@pytest.mark.parametrize(
    ("actual", "predicted"),
    [(["cat"] * 9, ["dog", "fox", "dog"] * 3), ([1, 2, 3] * 3, [0] * 9), ([0, 1], [2, 3])],
)
def test_a_model_that_is_wrong_on_a_whole_batch_has_accuracy_0(actual, predicted):
    assert confusion_matrix(actual, predicted).metric("accuracy") == 0


@pytest.mark.parametrize(
    ("actual", "form"),
    [
        *(([0, 1], form) for form in ("tensor({})", "[{}.]", "np.int64({})", "LABEL_{}")),
        (["0", "1"], "tensor([{}], device='cuda:0')"),
        *((["Cat", "Dog"], form) for form in ("b'{}'", "['{}']", "__label__{}", " {}")),
    ],
)
def test_labels_that_are_only_written_differently_make_no_rectangle(actual, form):
    predicted = [form.format(label) for label in actual]
    for sides in ((actual, predicted), (predicted, actual)):
        with pytest.raises(ValueError, match="one label, written in two ways"):
            confusion_matrix(*sides)


def test_ids_in_tensors_are_not_counted_as_no_answer():
    with pytest.raises(ValueError, match="written in two ways"):
        confusion_matrix([0, 1], ["tensor(0)", "tensor(1)"], abstain="none")


@pytest.mark.parametrize("actual", [["(0, 5]", "(1, 9]"], ["c 0", "c 1"]])
def test_labels_that_only_hold_an_id_are_other_things(actual):
    assert confusion_matrix(actual, [0, 1]).disjoint


def test_aligned_matrices_agree_on_roles():
    plain = ConfusionMatrix([[9, 1], [2, 5]], ["car", "other"])
    with pytest.raises(ValueError, match="the background in one matrix and a class in another"):
        align([plain, ConfusionMatrix(plain, background="other")])
    with pytest.raises(ValueError, match="focused matrix cannot be aligned"):
        align([plain, ConfusionMatrix(np.eye(3), ["car", "bus", "van"]).focus(["car"])])
    unused = ConfusionMatrix([[9, 1], [0, 0]], ["car", "other"])
    aligned = align([unused, ConfusionMatrix(unused, abstain="other")])
    assert [cm.abstain for cm in aligned] == ["other", "other"]


def test_where_lists_no_true_negatives_of_a_detector():
    sides = ["car", "bus", "bus", "none", "car"], ["car", "bus", "none", "car", "bus"]
    cm = confusion_matrix(*sides, background="none").one_vs_rest("car")
    found = [[len(cm.where(*sides, row, column)) for column in cm.classes] for row in cm.classes]
    assert found == cm.counts.tolist() == [[0, 1], [1, 1]]


def test_torchvisions_name_for_the_background_is_one():
    assert ConfusionMatrix([[0, 1], [1, 9]], ["__background__", "car"]).metric("macro_f1") == 0.9


def test_a_negative_id_is_a_class_if_an_actual_label_is_negative_too():
    cm = confusion_matrix([-1, 0, 1], [-2, 0, -1], abstain="none")
    assert (cm.classes, cm.predicted_totals.tolist()) == ((-2, -1, 0, 1, "none"), [1, 1, 1, 0, 0])
    assert confusion_matrix([0, 0, 1], [-2, 0, -1], abstain="none").counts[:, -1].sum() == 2


def test_a_sum_ignores_only_what_every_part_ignored():
    t, p = [0, 1, 7, 9], [0, 1, 0, 0]
    first, second = confusion_matrix(t, p, ignore=[7, 9]), confusion_matrix(t, p, ignore=9)
    for total in (first + second, second + first):
        assert (total.classes, total.where(t, p, 7, 0).tolist()) == ((0, 1, 7), [2])
    first, second = (confusion_matrix(t, [0, 9, 0, 0], ignore=each) for each in ([7, 9], 9))
    assert (first + second).where(t, [0, 9, 0, 0], 9, 0).tolist() == []


def test_the_order_of_a_sum_does_not_depend_on_which_batches_have_the_background():
    t, p = [4, 4, 3, 0], [4, 5, 3, 1]
    parts = [confusion_matrix([a], [b], background=0) for a, b in zip(t, p, strict=True)]
    assert sum(parts) == sum(parts[::-1]) == confusion_matrix(t, p, background=0)
