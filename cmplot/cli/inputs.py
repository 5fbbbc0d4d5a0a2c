"""From a command's options to its matrices."""

import os
from collections.abc import Iterable, Mapping
from contextlib import closing
from dataclasses import fields, replace
from pathlib import Path
from typing import Any

import click

from cmplot.cli.console import Progress
from cmplot.cli.flags import split
from cmplot.core.matrix import ConfusionMatrix
from cmplot.core.tables.rates import MEANINGS
from cmplot.io.cells import as_class
from cmplot.io.lists import read_classes, read_groups, typed_list
from cmplot.io.options import Options
from cmplot.io.reading import read_file


class Inputs:
    """The options on reading and arranging, taken out of `given`, which keeps the others."""

    def __init__(self, given: dict[str, Any], files: Iterable[Path], output: Path | None) -> None:
        self._quiet = given.pop("quiet")
        self._merge, self._reorder, self._focus, self._groups = (
            given.pop(name, None) for name in ("merge", "reorder", "focus", "groups")
        )
        if given.pop("no_count"):
            if given["count"] is not None:
                raise ValueError("--count and --no-count contradict each other. Give only one.")
            given["count"] = False
        given["header"] = not given.pop("no_header")
        names = _file_or_list(given["classes"])
        _check_output(output, [*files, names, self._merge, self._groups])
        if names is not None:
            given["classes"] = read_classes(names) if isinstance(names, Path) else typed_list(names)
        # A threshold needs the positive class while counting. Otherwise it may be a merged one.
        self._positive = given["positive"]
        if self._merge and given["threshold"] is None:
            del given["positive"]
        stated = {each.name: given.pop(each.name, None) for each in fields(Options)}
        self._options = Options(**{key: each for key, each in stated.items() if each is not None})

    def read(self, path: Path, predicted: str = "") -> ConfusionMatrix:
        """Read a file, say how, and merge its classes if asked."""
        options = replace(self._options, predicted=predicted) if predicted else self._options
        with closing(Progress(path.name)) as progress:
            cm, how = read_file(path, options, None if self._quiet else progress)
        if not self._quiet:
            click.echo(f"{path}: {how}; {_size(cm)}", err=True)
        if not self._merge:
            return cm
        cm = cm.merge(read_groups(self._merge, cm))
        if self._positive is None or self._options.positive is not None:
            return cm
        return ConfusionMatrix(cm, positive=as_class(cm, self._positive))

    def arranged(self, cm: ConfusionMatrix) -> ConfusionMatrix:
        """Focus, then reorder, as asked."""
        if self._focus is not None:
            number = self._focus.isdecimal()
            cm = cm.focus(int(self._focus) if number else _classes(cm, self._focus))
        if self._reorder is not None:
            listed = len(split(self._reorder)) > 1
            cm = cm.reorder(_classes(cm, self._reorder) if listed else self._reorder)
        return cm

    def groups(self, cm: ConfusionMatrix) -> Mapping[Any, Any] | None:
        """Read the groups to draw as blocks, if any."""
        return read_groups(self._groups, cm.whole) if self._groups else None


def _classes(cm: ConfusionMatrix, text: str) -> list[Any]:
    return [as_class(cm, each) for each in split(text)]


def _file_or_list(text: str | None) -> Path | list[str] | None:
    if text is None:
        return None
    # One word is a file's name, so that a misspelt one is not taken for a class.
    names = split(text)
    return names if len(names) > 1 and not os.path.exists(text) else Path(text)


def _check_output(output: Path | None, inputs: list[Any]) -> None:
    """Refuse, before any work is done, an output that would fail or would replace an input."""
    if output is None:
        return
    output = output.expanduser()
    if not output.parent.is_dir():
        raise FileNotFoundError(f"The folder {output.parent} does not exist. Create it first.")
    for each in (path.expanduser() for path in inputs if isinstance(path, Path)):
        if output.exists() and each.exists() and output.samefile(each):
            raise ValueError(f"Writing {output} would replace the input {each}. Name another file.")


def _size(cm: ConfusionMatrix) -> str:
    classes = f"{len(cm.classes):,} class{'es' * (len(cm.classes) != 1)}"
    if cm.values != "counts":
        return f"rates ({MEANINGS[cm.values]}), {classes}"
    if cm.weighted:
        return f"total weight {cm.total:,.6g}, {classes}"
    return f"{cm.total:,} item{'s' * (cm.total != 1)}, {classes}"
