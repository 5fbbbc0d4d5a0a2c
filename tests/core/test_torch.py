"""Real tensors. These tests are skipped unless PyTorch is installed."""

import numpy as np
import pytest
from sklearn import metrics as sk

from cmplot import ConfusionMatrix, compare, confusion_matrix, multilabel_confusion_matrices

torch = pytest.importorskip("torch")

FLOATS = [torch.float64, torch.float32, torch.float16, torch.bfloat16]


def random(*shape, dtype=torch.float32):
    generator = torch.Generator().manual_seed(sum(shape))
    return torch.randn(shape, generator=generator).to(dtype).requires_grad_()


@pytest.mark.parametrize("dtype", FLOATS, ids=str)
@pytest.mark.parametrize(
    ("shape", "axis"), [((50, 4), 1), ((3, 4, 6, 5), 1), ((3, 4, 40, 50), 1), ((3, 9, 4), 2)]
)
def test_logits_with_gradients(dtype, shape, axis):
    logits = random(*shape, dtype=dtype) * 2
    t = random(*shape).flip(0).argmax(axis)
    p = logits.detach().float().numpy().argmax(axis)
    cm = confusion_matrix(t, logits)
    assert np.array_equal(cm, sk.confusion_matrix(t.ravel(), p.ravel(), labels=range(4)))
    assert cm.dependent == (len(shape) > 2)
    assert len(cm.where(t, logits, 1)) == cm.fn[1]
    assert compare(t, logits, t).gained == cm.fn.sum()
    logits.sum().backward()  # the graph is intact


@pytest.mark.parametrize(
    "dtype", [torch.int64, torch.int8, torch.uint8, torch.bool, *FLOATS], ids=str
)
@pytest.mark.parametrize("shape", [(24,), (24, 1), (2, 3, 4)])
def test_labels_of_any_type(dtype, shape):
    t, p = (torch.arange(24).remainder(n).clamp(max=1).reshape(shape).to(dtype) for n in (2, 3))
    assert confusion_matrix(t, p).counts.tolist() == [[4, 8], [4, 8]]


@pytest.mark.parametrize("dtype", FLOATS, ids=str)
@pytest.mark.parametrize("threshold", [0.1, 0.3, 0.7])
def test_a_score_equal_to_the_threshold_is_negative(dtype, threshold):
    scores = torch.tensor([threshold, threshold + 0.01], dtype=dtype, requires_grad=True)
    cases = [
        ([0, 1], scores),
        ([0, 1], list(scores)),
        ([[[0, 1]]], scores.reshape(1, 1, 1, 2)),
        ([[0], [0, 1]], [scores[:1], scores]),
    ]
    for t, p in cases:
        assert confusion_matrix(t, p, threshold=threshold).metric("accuracy") == 1
    found = multilabel_confusion_matrices(torch.tensor([[0, 1]]), scores[None], threshold=threshold)
    assert [cm.metric("accuracy") for cm in found.values()] == [1, 1]


def test_only_the_argmax_leaves_the_device():
    moved = []

    class Watched(torch.Tensor):
        def cpu(self):
            moved.append(self.numel())
            return super().cpu()

    t = random(2, 30, 8, 9).argmax(1)
    assert confusion_matrix(t, random(2, 30, 8, 9).as_subclass(Watched)).metric("accuracy") == 1
    assert 0 < sum(moved) <= 2 * t.numel()


def test_ties_go_to_the_first_class_and_nan_is_missing():
    logits = torch.full((2, 3, 40, 50), 0.5)
    logits[:, 0], logits[1, 2, 3, 4] = 0.1, torch.nan
    cm = confusion_matrix(torch.ones(2, 40, 50), logits, abstain="nan")
    assert cm.counts[1].tolist() == [0, 3999, 0, 1]


@pytest.mark.parametrize("dtype", [torch.int64, torch.bool, torch.bfloat16], ids=str)
def test_one_hot_tensors(dtype):
    rows = torch.eye(3).to(dtype)
    assert confusion_matrix(rows, rows[[0, 1, 1]]).tp.tolist() == [1, 1, 0]
    assert confusion_matrix([0, 1, 2], rows.to_sparse()).tp.tolist() == [1, 1, 1]


def test_a_loop_with_padding_subjects_and_weights():
    labels, logits = random(12, 7, 5).argmax(2), random(12, 7, 5).flip(1)
    labels[:, 5:] = -100
    ids = torch.arange(12) // 2
    total = sum(
        confusion_matrix(labels[i : i + 3], logits[i : i + 3], ignore=-100, subject=ids[i : i + 3])
        for i in range(0, 12, 3)
    )
    assert total == confusion_matrix(labels, logits, ignore=-100, subject=ids.tolist())
    assert (total.total, total.n_subjects) == (60, 6)
    weights = torch.full((12,), 0.5, dtype=torch.bfloat16, requires_grad=True)
    assert confusion_matrix(labels, logits, ignore=-100, sample_weight=weights).total == 30


def test_sequences_of_unequal_length():
    logits = [random(length, 4, dtype=torch.bfloat16) for length in (4, 2, 7)]
    assert confusion_matrix([each.argmax(1) for each in logits], logits).tp.sum() == 13


def test_scalars_and_tables():
    t, p = torch.tensor([0, 1, 1]), torch.tensor([0, 1, 0])
    expected = ConfusionMatrix(torch.tensor([[1.0, 0], [1, 1]], requires_grad=True))
    assert confusion_matrix(list(t), list(p)) == confusion_matrix(t, p) == expected
    assert sum(confusion_matrix(a, b) for a, b in zip(t, p, strict=True)) == expected
    assert (
        confusion_matrix(t, p, torch.arange(2), positive=t[1], ignore=torch.tensor(9)) == expected
    )
