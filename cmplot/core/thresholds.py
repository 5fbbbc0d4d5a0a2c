"""The one rule for thresholds: a score is positive if it is above the rounded threshold."""

import math
from numbers import Real
from typing import Any

import numpy as np

from cmplot.core.labels import to_label
from cmplot.utils.blocks import Array

_BFLOAT16_STEPS = 2**8  # bfloat16 has 8 significant bits, and numpy has no such type


def check_threshold(threshold: Any) -> float:
    """Return the threshold as a Python float, or raise an error if it is not a number."""
    value = to_label(threshold)
    if value is None:
        raise ValueError(f"threshold is {threshold!r}. Pass a number, such as 0.5.")
    if not isinstance(value, Real) or isinstance(value, bool):
        raise TypeError(f"threshold must be a number, such as 0.5, not {threshold!r}.")
    return float(value)


def round_threshold(threshold: Any, dtype: object) -> float:
    """Round a threshold to the precision of the scores. A score above the result is positive.

    A score of 0.3 is then never above a threshold of 0.3, whatever type it is stored in.

    Parameters
    ----------
    threshold : float
    dtype
        The scores' type in numpy, torch or a data-frame library, or its name.

    Examples
    --------
    >>> from cmplot.core.thresholds import round_threshold
    >>> round_threshold(0.3, "float64"), round_threshold(0.3, "float16")
    (0.3, 0.300048828125)
    """
    value, name = check_threshold(threshold), str(dtype).casefold()
    if "bfloat16" in name and math.isfinite(value):
        fraction, exponent = math.frexp(value)
        return math.ldexp(round(fraction * _BFLOAT16_STEPS) / _BFLOAT16_STEPS, exponent)
    for narrow in (np.float16, np.float32):
        if narrow.__name__ in name and abs(value) <= float(np.finfo(narrow).max):
            return float(narrow(value))
    return value


def apply_threshold(scores: Array, threshold: Any, dtype: object) -> Array:
    """Return 0 for each score up to the threshold, 1 for each above it, and 2 for NaN.

    `dtype` is the type that the scores were stored in, as for `round_threshold`.
    """
    codes: Array = (scores > round_threshold(threshold, dtype)).view(np.uint8)
    if scores.size and np.isnan(scores.min()):
        codes[np.isnan(scores)] = 2
    return codes


def find_score_type(values: Any, scores: Array) -> str:
    """Return the name of the type that `values` had before it became the array `scores`."""
    while isinstance(values, list | tuple) and values:
        values = values[0]
    # Tensors and columns with missing values are widened on their way into numpy.
    stored = str(getattr(values, "dtype", "")).casefold()
    return stored if stored.endswith(("float16", "float32")) else str(scores.dtype)
