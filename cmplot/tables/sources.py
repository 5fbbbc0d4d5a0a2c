"""Read the user's own values, from one source in ``metrics={heading: source}``."""

import math
from collections.abc import Collection, Iterable, Sequence
from numbers import Real
from typing import Any, TypeAlias

import numpy as np

from cmplot.core.labels import Label
from cmplot.core.matrix import ConfusionMatrix
from cmplot.utils.messages import did_you_mean, preview

Key: TypeAlias = tuple[Label, ...]  # the dict keys that lead to one of several matrices

_SOURCES = "a metric's name, a number, {class: value}, or a function of the matrix"


class UserValues:
    """Reads one source of the user's values, as a float or as ``{class: float}``."""

    def __init__(
        self, heading: str, source: Any, matrices: Sequence[ConfusionMatrix], keys: Sequence[Key]
    ) -> None:
        self._name, self._source = f"metrics[{heading!r}]", source
        self._matrices = matrices
        self._returned: dict[int, tuple[ConfusionMatrix, Any]] = {}
        self._keys = {*keys, *(part for key in keys for part in key)}
        self._classes = {each for cm in matrices for each in cm.whole.classes}
        self._is_by_key = _is_mapping(source) and self._has_keys(source)
        if self._is_by_key:
            self._check_known(source.keys(), self._keys, "result")

    @property
    def is_constant(self) -> bool:
        """True if the source was given once, and is therefore the same for every matrix."""
        return not (callable(self._source) or self._is_by_key)

    def read(self, cm: ConfusionMatrix, key: Key) -> float | dict[Label, float] | None:
        """Return the values for one matrix, or None if ``{key: value}`` leaves it out."""
        if callable(self._source):
            # The function may be slow. Keeping the matrix alive keeps its id from being reused.
            if id(cm) not in self._returned:
                self._returned[id(cm)] = cm, self._source(cm)
            return self._convert(self._returned[id(cm)][1], cm, allow_array=True)
        if not self._is_by_key:
            return self._convert(self._source, cm)
        entry = self._select(key)
        return None if entry is None else self._convert(entry, cm)

    def _select(self, key: Key) -> Any:
        """Return the entry for one result, from a flat or a nested mapping."""
        if key in self._source:
            return self._source[key]
        entry = self._source
        for part in key:
            if _is_mapping(entry) and part in entry:
                entry = entry[part]
        is_by_key = _is_mapping(entry) and self._has_keys(entry)
        return None if is_by_key else entry

    def _has_keys(self, mapping: Any) -> bool:
        """Return True if `mapping` is keyed by results, and False if it is keyed by classes."""
        names = set(mapping.keys())
        if len(names) > 1 and names <= self._keys & set(self._matrices[0].whole.classes):
            first = next(iter(mapping.keys()))
            raise ValueError(
                f"{self._name} has the keys {preview(mapping.keys())}, which are both classes and "
                f"results. For results, write each key as a tuple: {{({first!r},): ...}}. For "
                "classes, return the dict from a function: lambda cm: {...}."
            )
        return bool(names & self._keys) and not names <= self._classes

    def _convert(
        self, values: Any, cm: ConfusionMatrix, allow_array: bool = False
    ) -> float | dict[Label, float]:
        if _is_mapping(values):
            return self._convert_mapping(values, cm)
        if np.ndim(values) == 0:
            return self._convert_number(values)
        if not allow_array:
            raise TypeError(
                f"{self._name} is a sequence, which does not say which class each value belongs "
                "to. Pass dict(zip(classes, values))."
            )
        if np.shape(values) != (len(cm.classes),):
            raise ValueError(
                f"{self._name} returned an array of shape {tuple(np.shape(values))}. Return one "
                f"number, or one for each of the {len(cm.classes):,} entries of cm.classes."
            )
        return dict(zip(cm.classes, map(self._convert_number, values), strict=True))

    def _convert_mapping(self, values: Any, cm: ConfusionMatrix) -> dict[Label, float]:
        by_class: dict[Label, float] = {}
        for name, value in values.items():
            if (at := cm.find(name)) is None:
                # With several matrices, a class may occur in only some of them.
                if all(other.whole.find(name) is None for other in self._matrices):
                    self._check_known([name], cm.classes, "class")
            elif cm.classes[at] in by_class:
                raise ValueError(f"{self._name} has two values for {cm.classes[at]!r}. Keep one.")
            else:
                by_class[cm.classes[at]] = (
                    math.nan if value is None else self._convert_number(value)
                )
        return by_class

    def _convert_number(self, value: Any) -> float:
        if isinstance(value, Real) or (hasattr(value, "__float__") and np.ndim(value) == 0):
            return float(value)
        raise TypeError(f"{self._name} has {value!r} in place of a number. A source is {_SOURCES}.")

    def _check_known(self, names: Iterable[Any], known: Collection[Any], kind: str) -> None:
        for name in names:
            if name not in known:
                raise ValueError(
                    f"{self._name} has a value for {name!r}, but there is no such {kind}."
                    + (did_you_mean(name, known) or f" Use one of {preview(known)}.")
                )


def _is_mapping(value: object) -> bool:
    """Return True for a dict or a pandas Series."""
    return hasattr(value, "items") and hasattr(value, "keys")
