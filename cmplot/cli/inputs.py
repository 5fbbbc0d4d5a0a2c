"""Read the matrices that a command line asks for, from its files, columns and groups."""

import os
from collections.abc import Iterable, Mapping, Sequence
from contextlib import closing
from dataclasses import dataclass, fields, replace
from pathlib import Path
from typing import Any, NamedTuple

from cmplot.cli.arranging import Arrangement
from cmplot.cli.console import Progress, inform
from cmplot.cli.option_files import read_annot, read_class_names, read_words
from cmplot.core.crosstab.names import parse_labels
from cmplot.core.labels import Label
from cmplot.core.matrix import ConfusionMatrix
from cmplot.io.options import ReadOptions
from cmplot.io.reading import read_file, read_models
from cmplot.stats.normalization import MEANINGS
from cmplot.utils.messages import preview

Column = str | list[str]  # one column of predictions, or a probability column for each class


class Difference(NamedTuple):
    """The titles of two results, and the results: one Comparison, or two matrices."""

    titles: Sequence[Label]
    models: list[Any]


@dataclass(frozen=True)
class Inputs:
    """What a command reads. Each pair of a file and a column is one model."""

    files: Sequence[Path]
    columns: Sequence[Column]
    names: Sequence[str]
    options: ReadOptions
    arrangement: Arrangement
    quiet: bool

    @property
    def n_models(self) -> int:
        """The number of models."""
        return len(self.files) * max(len(self.columns), 1)

    @property
    def key_names(self) -> list[str]:
        """What the keys of `read_matrices` are: "group", "model", both or neither."""
        return ["group"] * (self.options.by is not None) + ["model"] * (self.n_models > 1)

    @property
    def can_pair(self) -> bool:
        """True if two models' predictions for each item are in the same row."""
        has_two_columns = len(self.files) == 1 and len(self.columns) == 2
        return has_two_columns and not self.arrangement.changes_counts

    def read_matrices(self) -> dict[tuple[Label, ...], ConfusionMatrix]:
        """Read and arrange every matrix. Its key has a part for each of `key_names`."""
        matrices = self._read_unarranged()
        return dict(zip(matrices, self.arrangement.apply(matrices.values()), strict=True))

    def read_differences(self, paired: bool, ci: object, method: object) -> dict[Label, Difference]:
        """Read two models, or two groups of one model.

        With two models and --by, there is a difference for each group. Otherwise the key is None.
        """
        if paired:
            titles = self._name_models()
            found = self._read(self.files[0], paired=True)
            comparisons = found if self.options.by is not None else {None: found}
            return {group: Difference(titles, [each]) for group, each in comparisons.items()}

        if ci or method:
            raise ValueError(
                "An interval or a test of a difference needs both predictions for each item: one "
                "file with two --predicted columns, whose classes are not rearranged. Otherwise, "
                "leave out --ci and --method."
            )
        pairs: dict[Label, dict[Label, ConfusionMatrix]] = {}
        for key, cm in self._read_unarranged().items():
            group, title = (None, None, *key)[-2:]
            pairs.setdefault(group, {})[title] = cm
        differences = {}
        for group, pair in pairs.items():
            if len(pair) != 2:
                where = "" if group is None else f" for the group {group!r}"
                raise ValueError(
                    f"--difference takes two models or groups, not {len(pair)}{where}. Give a file "
                    "for each, or a --predicted column for each."
                )
            matrices = self.arrangement.apply(pair.values(), is_difference=True)
            differences[group] = Difference(list(pair), matrices)
        return differences

    def _read_unarranged(self) -> dict[tuple[Label, ...], ConfusionMatrix]:
        is_grouped = self.options.by is not None
        if self.n_models == 1:
            (found,) = self._read(self.files[0]).values()
            groups = found if is_grouped else {None: found}
            titles = self._check_titles(self.names or list(groups), len(groups))
            keys = [(title,) if is_grouped else () for title in titles]
            return dict(zip(keys, groups.values(), strict=True))

        titles = self._name_models()
        models = [model for file in self.files for model in self._read(file).values()]
        if not is_grouped:
            return {(title,): cm for title, cm in zip(titles, models, strict=True)}
        return {
            (group, title): model[group]
            for group in dict.fromkeys(group for model in models for group in model)
            for title, model in zip(titles, models, strict=True)
            if group in model
        }

    def _read(self, path: Path, paired: bool = False) -> Any:
        """Read a file, and say how. Return a result for each column, or with `paired` just one."""
        with closing(Progress(path.name)) as reporter:
            progress = None if self.quiet else reporter
            if len(self.columns) > 1:
                if len(set(map(str, self.columns))) < len(self.columns):
                    raise ValueError("--predicted names a column twice. Give each model once.")
                found, description = read_models(
                    path, self.options, self.columns, paired=paired, progress=progress
                )
            else:
                options = replace(self.options, predicted=next(iter(self.columns), None))
                result, description = read_file(path, options, progress)
                found = {None: result}
        if not self.quiet:
            first = found if paired else next(iter(found.values()))
            inform(f"{path}: {description}; {_describe_size(first)}")
        return found

    def _name_models(self) -> Sequence[Label]:
        titles = self.names or _make_titles(self.files, self.columns)
        return self._check_titles(titles, self.n_models)

    def _check_titles(self, titles: Sequence[Label], count: int) -> Sequence[Label]:
        if not count == len(titles) == len(set(titles)):
            raise ValueError(
                f"The {count} matrices need different titles, but have {preview(titles)}. "
                "Give one --name for each."
            )
        return titles


def split_flags(flags: Mapping[str, Any], output: Path | None) -> tuple[Inputs, dict[str, Any]]:
    """Divide a command's options into its inputs and the arguments of its figure or table.

    Options that were not given are left out, so that the library's defaults apply.
    """
    given = {name: value for name, value in flags.items() if value is not None}
    files = given.pop("files")
    _check_output(output, [*files, *(each for each in given.values() if isinstance(each, Path))])
    for name in ("count", "background", "header"):
        if given.pop(f"no_{name}", False):
            if name in given:
                raise ValueError(f"--{name} and --no-{name} contradict each other. Give one.")
            given[name] = False
    for name, read in (("classes", read_class_names), ("words", read_words), ("annot", read_annot)):
        if isinstance(given.get(name), Path):
            given[name] = read(given[name])
        elif name == "classes" and name in given:
            given[name] = parse_labels(given[name])
    # A threshold needs the positive class while counting. Otherwise it may be a merged group.
    if "merge" in given and "positive" in given and "threshold" not in given:
        given["merged_positive"] = given.pop("positive")

    columns, names, quiet = given.pop("predicted", ()), given.pop("name", ()), given.pop("quiet")
    options, arrangement = _take(ReadOptions, given), _take(Arrangement, given)
    if "output_decimal" in given:  # --decimal, the mark in the file, has been taken by now
        given["decimal"] = given.pop("output_decimal")
    return Inputs(files, columns, names, options, arrangement, quiet), given


def _take(record: Any, given: dict[str, Any]) -> Any:
    """Build a dataclass from its fields in `given`, and remove them from there."""
    return record(**{f.name: given.pop(f.name) for f in fields(record) if f.name in given})


def _check_output(output: Path | None, inputs: Iterable[Path]) -> None:
    """Raise an error, before any work is done, if writing would fail or replace an input."""
    if output is None:
        return
    if not output.parent.is_dir():
        raise FileNotFoundError(f"The folder {output.parent} does not exist. Create it first.")
    for path in inputs:
        if output.exists() and path.exists() and output.samefile(path):
            raise ValueError(f"Writing {output} would replace the input {path}. Name another file.")


def _make_titles(files: Sequence[Path], columns: Sequence[Column]) -> list[str]:
    """Name each model by as little of its file's path and its column as tells it apart."""
    column_names = [each if isinstance(each, str) else ", ".join(each) for each in columns]
    if len(files) == 1:
        return column_names
    candidates = [
        [file.stem for file in files],
        [file.absolute().parent.name for file in files],
        list(map(os.fspath, files)),
    ]
    file_names = next((each for each in candidates if len(set(each)) == len(files)), candidates[-1])
    if len(columns) <= 1:
        return file_names
    return [f"{file}: {column}" for file in file_names for column in column_names]


def _describe_size(result: Any) -> str:
    """Describe a matrix, a Comparison or a dict of either, such as "14 items, 3 classes"."""
    parts = []
    if isinstance(result, dict):
        matrices: list[Any] = [getattr(each, "before", each) for each in result.values()]
        parts.append(_pluralize(len(result), "group"))
        result = sum(matrices)
    cm = getattr(result, "before", result)
    if cm.values != "counts":
        size = "reweighted" if cm.reweighted else f"rates ({MEANINGS[cm.values]})"
    else:
        size = f"total weight {cm.total:,.6g}" if cm.weighted else _pluralize(cm.total, "item")
    if cm.n_subjects is not None:
        size += f" of {_pluralize(cm.n_subjects, 'subject')}"
    details = [_pluralize(cm.roles.count("class"), "class")]
    if cm.disjoint:
        details.append("none of them both a row and a column")
    for role in ("background", "abstain"):
        if getattr(cm, role) is not None:
            details.append(f"{role} {getattr(cm, role)!r}")
    return ", ".join([size, *details, *parts])


def _pluralize(count: int, noun: str) -> str:
    ending = "" if count == 1 else "es" if noun.endswith("s") else "s"
    return f"{count:,} {noun}{ending}"
