"""Masks, token sequences and scores with an extra axis."""

import re
import tracemalloc

import numpy as np
import pandas as pd
import polars as pl
import pyarrow as pa
import pytest
from sklearn import metrics as sk

from cmplot import compare, confusion_matrix

RNG = np.random.default_rng(0)
MASKS = RNG.integers(0, 4, (6, 5, 7))
LOGITS = RNG.normal(size=(6, 4, 5, 7))
PREDICTED = LOGITS.argmax(1)
EXPECTED = sk.confusion_matrix(MASKS.ravel(), PREDICTED.ravel()).tolist()
ONE_HOT = np.eye(4)[MASKS]
LAST = np.moveaxis(LOGITS, 1, -1)


def message_of(*arguments, **options):
    with pytest.raises(ValueError, match=r"\w") as caught:
        confusion_matrix(*arguments, **options)
    return str(caught.value)


LAYOUTS = {
    "masks": (MASKS, PREDICTED),
    "narrow and float": (MASKS.astype(np.uint8), PREDICTED.astype(np.float32)),
    "channels first": (MASKS, LOGITS),
    "channels last": (MASKS, LAST),
    "half precision": (MASKS, np.moveaxis(np.eye(4, dtype=np.float16)[PREDICTED] / 2, -1, 1)),
    "a channel of one": (MASKS[:, None], LOGITS),
    "a last channel of one": (MASKS[..., None], LAST),
    "predicted with a channel": (MASKS, PREDICTED[:, None]),
    "one-hot last": (ONE_HOT, LAST),
    "one-hot first": (np.moveaxis(ONE_HOT, -1, 1), LOGITS),
    "one-hot against labels": (ONE_HOT, PREDICTED),
    "labels against one-hot": (MASKS, np.eye(4, dtype=bool)[PREDICTED]),
    "tokens": (MASKS.reshape(6, 35), LAST.reshape(6, 35, 4)),
    "token ids": (MASKS.reshape(6, 35), PREDICTED.reshape(6, 35)),
    "one image": (MASKS.reshape(30, 7), np.moveaxis(LAST.reshape(30, 7, 4), -1, 0)),
    "lists": (MASKS.tolist(), LOGITS.tolist()),
    "lists of arrays": (list(MASKS), list(LOGITS)),
    "strided": (np.asfortranarray(MASKS), np.asfortranarray(LOGITS)),
}


@pytest.mark.parametrize(("t", "p"), LAYOUTS.values(), ids=LAYOUTS)
def test_every_layout_counts_its_pixels(t, p):
    cm = confusion_matrix(t, p)
    assert (cm.counts.tolist(), cm.dependent) == (EXPECTED, True)
    expected = np.flatnonzero((MASKS == 1) & (PREDICTED == 2))
    assert cm.where(t, p, 1, 2).tolist() == expected.tolist()


@pytest.mark.parametrize(
    "p", [[0, 1], [[0], [1]], [[0.9, 0.1], [0.2, 0.8]], [[[0.9, 0]], [[0, 1]]]]
)
def test_one_label_per_row_is_independent(p):
    cm = confusion_matrix([[0], [1]], p)
    assert (cm.metric("accuracy"), cm.dependent) == (1, False)


def test_a_batch_as_large_as_the_number_of_classes_is_still_a_batch():
    expected = sk.confusion_matrix(MASKS[:4].ravel(), PREDICTED[:4].ravel())
    assert np.array_equal(confusion_matrix(MASKS[:4], LOGITS[:4]), expected)


@pytest.mark.parametrize(
    ("labels", "scores", "axis"),
    [((3, 4), (3, 4, 4), 1), ((2, 4, 5), (2, 4, 4, 5), 1), ((2, 5, 4), (2, 5, 4, 4), -1)],
)
def test_two_axes_that_could_be_the_classes_are_an_error(labels, scores, axis):
    t, p = RNG.integers(0, 4, labels), RNG.normal(size=scores)
    message = message_of(t, p)
    assert "could be along axis" in message
    assert f"y_pred.argmax({axis})" in message
    assert confusion_matrix(t, p.argmax(axis)).total == t.size


@pytest.mark.parametrize("width", [2, 5])
@pytest.mark.parametrize("threshold", [None, 0.5])
def test_a_table_of_0_and_1_is_a_mask_only_if_the_user_says_so(width, threshold):
    t, scores = RNG.integers(0, 2, (30, width)), RNG.random((30, width))
    p = scores if threshold else (scores > 0.5).astype(int)
    message = message_of(t, p, threshold=threshold)
    assert "multilabel_confusion_matrices" in message
    fix = re.search(r"of 0 and 1, pass (.*?)\. For", message)[1].replace(" and ", ", ")
    call = fix if width == 2 else f"y_true, y_pred, {fix}"
    names = {"count": confusion_matrix, "y_true": t, "y_pred": p}
    cm = eval(f"count({call}, threshold={threshold})", names)
    assert np.array_equal(cm, sk.confusion_matrix(t.ravel(), scores.ravel() > 0.5))
    assert len(cm.where(t, p, 1)) == cm.fn[1]


def test_a_batch_of_tokens_with_only_two_tags_is_read_like_the_others():
    t = [[0, 1, 1], [0, 0, 0]]
    assert confusion_matrix(t, t, ignore=-100).total == 6
    assert confusion_matrix(t, t, list("OBIES")).total == 6
    assert confusion_matrix([[0, 1, 0]], [[0, 1, 0]], list("OBIES"), ignore=-100).total == 3
    assert confusion_matrix(t, [[0, 2, 1], [0, 0, 0]]).total == 6


def test_binary_masks_take_a_threshold():
    t, scores = MASKS > 1, LOGITS[:, :1]
    expected = sk.confusion_matrix(t.ravel(), scores.ravel() > 0)
    assert np.array_equal(confusion_matrix(t, scores, threshold=0), expected)
    assert "y_pred[:, 1]" in message_of(t, LOGITS[:, :2], threshold=0)


def test_masks_that_are_one_hot_on_both_sides_need_their_classes():
    p = np.eye(4)[PREDICTED]
    assert "y_true.argmax(3)" in message_of(ONE_HOT, p)
    assert confusion_matrix(ONE_HOT, p, list("abcd")).counts.tolist() == EXPECTED
    assert confusion_matrix(ONE_HOT, p, [0, 1]).total == ONE_HOT.size


def test_ties_go_to_the_first_class_and_nan_is_missing_on_any_axis():
    scores = np.full((2, 3, 40, 50), 0.5)
    scores[:, 0], scores[1, 2, 39, 49] = 0.1, np.nan
    t = np.ones((2, 40, 50), int)
    for p in (scores, np.moveaxis(scores, 1, -1)):
        assert re.search("1 predicted label is missing.*position 3999", message_of(t, p))
        assert confusion_matrix(t, p, abstain="nan").counts[1].tolist() == [0, 3999, 0, 1]


@pytest.mark.parametrize("n_classes", [127, 128, 255, 256, 300])
def test_the_last_of_many_classes_does_not_wrap(n_classes):
    scores = np.zeros((2, n_classes, 1100))
    scores[:, -1] = 0.5
    assert confusion_matrix(np.full((2, 1100), n_classes - 1), scores).metric("accuracy") == 1


TAGS = [["O", "PER", "O"], [], ["LOC"], ["O", "O"]]
ANSWERS = [["O", "O", "O"], [], ["LOC"], ["PER", "O"]]
RAGGED = {
    "lists": list,
    "arrays": lambda rows: list(map(np.array, rows)),
    "object array": lambda rows: np.array(rows, object),
    "pandas": lambda rows: pd.Series(rows, index=[9, 8, 7, 6]),
    "polars": pl.Series,
    "arrow": pa.array,
}


@pytest.mark.parametrize("kind", RAGGED.values(), ids=RAGGED)
def test_sentences_of_unequal_length(kind):
    cm = confusion_matrix(kind(TAGS), kind(ANSWERS), subject=list("abca"))
    assert cm == confusion_matrix(sum(TAGS, []), sum(ANSWERS, []), subject=list("aaacaa"))  # noqa: RUF017
    assert (cm.dependent, cm.n_subjects) == (True, 2)


def test_images_of_unequal_size():
    t = [MASKS[0], MASKS[1, :4, :4]]
    logits = [LOGITS[0], LOGITS[1, :, :4, :4]]
    labels = [each.argmax(0) for each in logits]
    expected = confusion_matrix(*(np.concatenate(each, axis=None) for each in (t, labels)))
    for p in (labels, logits, [np.moveaxis(each, 0, -1) for each in logits]):
        assert confusion_matrix(t, p) == expected


@pytest.mark.parametrize(
    ("t", "p", "message"),
    [
        (TAGS, [*ANSWERS[:3], ["O"]], r"Row 3 has shape \(2,\) in y_true and \(1,\).*multilabel"),
        (TAGS, ANSWERS[:3], "does not have the same rows"),
        (list("abcd"), ANSWERS, "rows of y_pred differ in length"),
        ([["O"], None], [["O"], ["O"]], "None at position 1"),
        ([np.eye(3), np.eye(3)[:1]], [np.eye(3), np.eye(3)[:1]], "one-hot.*np.concatenate"),
        (MASKS, PREDICTED[:, :4], r"shape \(6, 4, 7\), which does not fit"),
        (MASKS, PREDICTED.transpose(0, 2, 1), "does not fit"),
        (MASKS.ravel(), LOGITS, "does not fit"),
        (MASKS[:0], PREDICTED[:0], "empty"),
        (MASKS[:0], LOGITS[:0], "empty"),
        (MASKS[0], MASKS[0, :, 0], "not one-hot"),
        (pd.DataFrame(MASKS[0]), pd.DataFrame(MASKS[0]), "not one-hot"),
    ],
)
def test_shapes_that_do_not_fit_are_refused(t, p, message):
    assert re.search(message, message_of(t, p))


def test_dependent_items_have_intervals_only_with_subjects():
    cm = confusion_matrix(MASKS, LOGITS)
    with pytest.raises(ValueError, match="subject="):
        cm.interval("accuracy")
    t, p = RNG.integers(0, 3, (2, 12, 4, 5))
    by_image = confusion_matrix(t, p, subject=range(12))
    by_pixel = confusion_matrix(t.ravel(), p.ravel(), subject=np.repeat(range(12), 20))
    assert by_image == by_pixel == confusion_matrix(t, p, subject=np.indices(t.shape)[0])
    assert by_image.interval("accuracy") == by_pixel.interval("accuracy")


def test_dependence_survives_every_operation():
    cm, plain = confusion_matrix(MASKS, LOGITS), confusion_matrix([0], [5])
    derived = [cm + plain, plain + cm, cm.reorder("f1"), cm.merge({0: [0, 1]}), cm.focus(2)]
    derived += [cm.one_vs_rest(1), cm.match(), type(cm)(cm, list("abcd"))]
    derived += [compare(MASKS, LOGITS, PREDICTED).after]
    assert [each.dependent for each in derived] == [True] * len(derived)


def test_weights_go_by_image_or_by_pixel():
    weights = np.arange(6.0)
    expected = sk.confusion_matrix(
        MASKS.ravel(), PREDICTED.ravel(), sample_weight=weights.repeat(35)
    )
    for given in (weights, weights[:, None, None] * np.ones(MASKS.shape)):
        assert np.array_equal(confusion_matrix(MASKS, LOGITS, sample_weight=given), expected)
    assert "210 items in 6 masks" in message_of(MASKS, LOGITS, subject=range(5))
    assert "210 items in 6 masks" in message_of(MASKS, LOGITS, sample_weight=np.ones((7, 5, 6)))


@pytest.mark.parametrize("axis", [1, 3])
def test_scores_are_not_copied(axis):
    scores = np.moveaxis(RNG.random((16, 20, 128, 128), np.float32), 1, axis)
    t = RNG.integers(0, 20, (16, 128, 128))
    tracemalloc.start()
    confusion_matrix(t, scores, subject=range(16))
    peak = tracemalloc.get_traced_memory()[1]
    tracemalloc.stop()
    assert peak < scores.nbytes / 4
