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
from cmplot.cli.lists import parse_class, read_classes, read_groups, read_strings, read_words
from cmplot.core.coerce import align
from cmplot.core.crosstab.headings import parse_labels
from cmplot.core.matrix import ConfusionMatrix
from cmplot.io.options import Options
from cmplot.io.reading import read_file
from cmplot.stats.normalization import MEANINGS


class Inputs:
    """The options on reading and arranging, taken out of `given`, which keeps the others."""

    def __init__(self, given: dict[str, Any], files: Iterable[Path], output: Path | None) -> None:
        self._quiet = given.pop("quiet")
        self._merge, self._reorder, self._focus, self._groups = (
            given.pop(name, None) for name in ("merge", "reorder", "focus", "groups")
        )
        for name in ("count", "background"):
            if given.pop(f"no_{name}"):
                if given[name] is not None:
                    raise ValueError(f"--{name} and --no-{name} contradict each other. Give one.")
                given[name] = False
        given["header"] = not given.pop("no_header")
        names = _file_or_list(given["classes"])
        words, annot = given["words"], given.get("annot")
        _check_output(output, [*files, names, self._merge, self._groups, words, annot])
        given["words"] = words and read_words(words)
        if isinstance(annot, Path):
            given["annot"] = read_strings(annot)
        if names is not None:
            given["classes"] = read_classes(names) if isinstance(names, Path) else names
        # A threshold needs the positive class while counting. Otherwise it may be a merged one.
        self._positive = given["positive"]
        if self._merge and given["threshold"] is None:
            del given["positive"]
        stated = {each.name: given.pop(each.name, None) for each in fields(Options)}
        self._options = Options(**{key: each for key, each in stated.items() if each is not None})
        given["decimal"] = given.pop("output_decimal")  # now that the file's own has been taken

    @property
    def rearranges(self) -> bool:
        """Whether the classes are to be merged, focused or reordered."""
        return any(each is not None for each in (self._merge, self._focus, self._reorder))

    def read(self, path: Path, **columns: str) -> Any:
        """Read a file as `read` does, and say how. `columns` name those of one model, or two."""
        options = replace(self._options, **columns)  # type: ignore[arg-type]
        with closing(Progress(path.name)) as progress:
            result, how = read_file(path, options, None if self._quiet else progress)
        if not self._quiet:
            click.echo(f"{path}: {how}; {_describe_size(result)}", err=True)
        return result

    def arrange(self, matrices: Iterable[ConfusionMatrix]) -> list[ConfusionMatrix]:
        """Merge, focus and reorder. The first matrix decides, so that the cells correspond."""
        first, *rest = align(list(map(self._merge_classes, matrices)))
        if self._focus is None and self._reorder is None:
            return [first, *rest]
        first = self._focus_and_reorder(first)
        shown = [c for c, role in zip(first.classes, first.roles, strict=True) if role != "other"]
        return [first, *(cm.focus(shown) for cm in rest)]

    def _merge_classes(self, cm: ConfusionMatrix) -> ConfusionMatrix:
        if not self._merge:
            return cm
        cm = cm.merge(read_groups(self._merge, cm))
        if self._positive is None or self._options.positive is not None:
            return cm
        return ConfusionMatrix(cm, positive=parse_class(cm, self._positive))

    def _focus_and_reorder(self, cm: ConfusionMatrix) -> ConfusionMatrix:
        if self._focus is not None:
            number = self._focus.isdecimal()
            cm = cm.focus(int(self._focus) if number else _parse_classes(cm, self._focus))
        if self._reorder is not None:
            listed = len(split(self._reorder)) > 1
            cm = cm.reorder(_parse_classes(cm, self._reorder) if listed else self._reorder)
        return cm

    def read_groups(self, cm: ConfusionMatrix) -> Mapping[Any, Any] | None:
        """Read the groups to draw as blocks, if any."""
        return read_groups(self._groups, cm.whole) if self._groups else None


def _parse_classes(cm: ConfusionMatrix, text: str) -> list[Any]:
    return [parse_class(cm, each) for each in split(text)]


def _file_or_list(text: str | None) -> Path | list[Any] | None:
    if text is None:
        return None
    # One word is a file's name, so that a misspelt one is not taken for a class.
    names = split(text)
    return parse_labels(names) if len(names) > 1 and not os.path.exists(text) else Path(text)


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


def _describe_size(result: Any) -> str:
    if isinstance(result, dict):
        groups = f"{len(result):,} group{'s' * (len(result) != 1)}"
        first, *rest = result.values()
        return f"{_describe_size(sum(rest, first))}, {groups}"
    cm = getattr(result, "before", result)
    count = cm.roles.count("class")
    classes = f"{count:,} class{'es' * (count != 1)}"
    if cm.disjoint:
        classes += ", none of them both a row and a column"
    for role in ("background", "abstain"):
        classes += "" if getattr(cm, role) is None else f", {role} {getattr(cm, role)!r}"
    if cm.values != "counts":
        return f"rates ({MEANINGS[cm.values]}), {classes}"
    if cm.weighted:
        return f"total weight {cm.total:,.6g}, {classes}"
    return f"{cm.total:,} item{'s' * (cm.total != 1)}, {classes}"
