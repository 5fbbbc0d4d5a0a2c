"""Tensors, against torchmetrics. This needs torch and torchmetrics."""

from collections.abc import Iterator, Sequence
from typing import Any

import numpy as np

import cmplot
from benchmarks.measure import Work, duration, head, labels, ratio, row, seconds


def counters(batches: Sequence[tuple[Any, Any]], k: int, ignore: int | None) -> dict[str, Work]:
    from torchmetrics.classification import MulticlassConfusionMatrix

    def ours() -> Any:
        return sum(cmplot.confusion_matrix(*batch, ignore=ignore) for batch in batches).counts

    def theirs(validate: bool) -> Any:
        metric = MulticlassConfusionMatrix(k, ignore_index=ignore, validate_args=validate)
        for target, predicted in batches:
            metric.update(predicted, target)
        return metric.compute()

    assert np.array_equal(ours(), theirs(True))
    return {"cmplot": ours, "default": lambda: theirs(True), "unchecked": lambda: theirs(False)}


def beside_torchmetrics() -> Iterator[str]:
    """On the CPU. With validate_args=False, torchmetrics checks nothing; cmplot always checks."""
    import torch

    torch.manual_seed(0)
    logits, tokens = torch.randn(8, 21, 512, 512), torch.randn(32, 256, 9)
    masks, predicted = (torch.from_numpy(x).reshape(8, 512, 512) for x in labels(8 * 512**2, 21))
    with_void = masks.masked_fill(torch.rand(masks.shape) < 0.1, 255)
    tags = torch.randint(9, (32, 256)).masked_fill(torch.arange(256) >= 200, -100)
    small = [tuple(map(torch.from_numpy, labels(256, 2, seed))) for seed in range(200)]
    cases = {
        "(8, 21, 512, 512) logits": ([(masks, logits)], 21, None),
        "the same in bfloat16": ([(masks, logits.bfloat16())], 21, None),
        "(8, 512, 512) masks": ([(masks, predicted)], 21, None),
        "the same with a void label": ([(with_void, predicted)], 21, 255),
        "20 batches of (32, 9, 256) token logits": ([(tags, tokens.mT)] * 20, 9, -100),
        "200 batches of 256, 2 classes": (small, 2, None),
        "200 batches of (256, 10) logits": ([(small[0][0], torch.randn(256, 10))] * 200, 10, None),
    }
    yield from head("Work", "cmplot", "Against torchmetrics", "With validate_args=False")
    for name, case in cases.items():
        ours, *theirs = seconds(counters(*case)).values()
        yield row(name, duration(ours), *(ratio(each / ours) for each in theirs))
