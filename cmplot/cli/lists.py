"""Read the files that go with a matrix: class names, groups, phrases and cell text."""

from collections.abc import Mapping
from pathlib import Path
from typing import Any

from cmplot.core.crosstab.headings import parse_label, parse_labels, squash_name
from cmplot.core.labels import Label
from cmplot.core.matrix import ConfusionMatrix
from cmplot.io.cells import to_text
from cmplot.io.delimited import open_delimited
from cmplot.io.formats import naming_file, open_sources
from cmplot.io.options import Options
from cmplot.io.records import parse_json
from cmplot.io.source import is_filler
from cmplot.io.text import TextFile
from cmplot.utils.messages import preview


def parse_class(cm: ConfusionMatrix, text: str) -> Label:
    """Read a class that was typed as text, by its name or by its id."""
    return parse_label(text) if cm.find(text) is None else text


def _table(path: Path) -> list[list[str]]:
    # In a single column of names, spaces would be taken to part the cells.
    plain = path.suffix.lower() == ".csv" and set(";\t").isdisjoint(TextFile(path).read())
    source = next(iter(open_sources(path, Options(delimiter="," if plain else None)).values()))
    rows = [list(map(to_text, row)) for row in source.read_rows() if not is_filler(row)]
    if not rows or len(set(map(len, rows))) > 1:
        raise ValueError("It is not a table with the same number of cells in each row.")
    return rows


def read_classes(path: Path) -> list[Label] | dict[Label, Label]:
    """Read `classes`: a name a line, a JSON list or mapping, or a table of ids and names."""
    with naming_file(path):
        suffix = path.suffix.lower()
        if suffix == ".json":
            found = parse_json(TextFile(path).read())
            if isinstance(found, dict) and all(isinstance(name, str) for name in found.values()):
                # JSON writes the ids of {id: name} as text.
                return dict(zip(parse_labels(found), found.values(), strict=True))
            if not isinstance(found, dict | list):
                raise ValueError("It must hold a list of names, or an object of ids and names.")
            return found
        if suffix in (".csv", ".tsv", ".xlsx"):
            return _classes_in(_table(path))
        lines = [to_text(line) for line in TextFile(path).read().strip().splitlines()]
        if "" in lines:
            raise ValueError(
                f"Line {lines.index('') + 1} is blank, which leaves it unclear which id each "
                "later name has. Remove the line, or write a name on it."
            )
        return parse_labels(lines)


def _classes_in(rows: list[list[str]]) -> list[Label] | dict[Label, Label]:
    if len(rows[0]) == 1 and squash_name(rows[0][0]) in ("name", "class", "label", "classname"):
        rows = rows[1:]
    if len(rows) == 1 or len(rows[0]) == 1:
        return parse_labels([cell for row in rows for cell in row])
    ids = [at for at in range(len(rows[0])) if all(row[at].isdecimal() for row in rows[1:])]
    if len(rows[0]) != 2 or len(ids) != 1:
        raise ValueError(
            f"Its columns ({preview(rows[0])}) are not one of ids and one of names. "
            "Keep just those two, or save the names as a .txt file, one a line."
        )
    pairs = [(int(row[ids[0]]), row[1 - ids[0]]) for row in rows if row[ids[0]].isdecimal()]
    if len(dict(pairs)) < len(pairs):
        raise ValueError("It has an id twice. Give each id one name.")
    return dict(pairs)


def read_groups(path: Path, cm: ConfusionMatrix) -> Mapping[Any, Any]:
    """Read `groups`: a JSON mapping, or a table with a column of classes and one of groups."""
    with naming_file(path):
        if path.suffix.lower() == ".json":
            found = parse_json(TextFile(path).read())
            if not isinstance(found, dict):
                raise ValueError('It must hold {"class": "group"} or {"group": ["class", ...]}.')
            if any(isinstance(group, list) for group in found.values()):
                return found
            return {parse_class(cm, name): group for name, group in found.items()}
        rows = _table(path)
        at = max(range(len(rows[0])), key=lambda at: len({_find(cm, row[at]) for row in rows}))
        titles, rows = (rows[0], rows[1:]) if _find(cm, rows[0][at]) is None else (None, rows)
        columns = list(zip(*rows, strict=True))
        if not any(_find(cm, row[at]) is not None for row in rows):
            raise ValueError(f"None of its columns holds the classes ({preview(cm.classes)}).")
        others = [other for other in range(len(columns)) if other != at]
        # An id or a second name for each class is no grouping; a group's name beats its id.
        others = [i for i in others if len(set(columns[i])) < len(rows)] or others
        others = [i for i in others if not all(map(str.isdecimal, columns[i]))] or others
        if len(others) != 1:
            raise ValueError(
                f"It needs one column of groups beside the classes, and has {len(others)} among "
                f"{preview(titles or rows[0])}. Keep one column of classes and one of groups."
            )
        members: dict[str, list[Label]] = {}
        for name, group in zip(columns[at], columns[others[0]], strict=True):
            if not group:
                raise ValueError(f"{name!r} has no group. Give it one, or remove its row.")
            members.setdefault(group, []).append(parse_class(cm, name))
        return members


def _find(cm: ConfusionMatrix, text: str) -> int | None:
    return cm.find(parse_class(cm, text))


def read_words(path: Path) -> dict[str, str]:
    """Read `words`: a JSON object of phrases and what replaces each."""
    with naming_file(path):
        found = parse_json(TextFile(path).read())
        if not (isinstance(found, dict) and all(isinstance(each, str) for each in found.values())):
            raise ValueError('It must hold phrases and texts, such as {"Recall": "Trefferquote"}.')
        return found


def read_strings(path: Path) -> list[list[str]]:
    """Read `annot`: a text for each cell, as JSON rows, CSV or TSV, with no header or index."""
    with naming_file(path):
        file = TextFile(path)
        if file.suffix == ".json":
            rows = parse_json(file.read())
        else:
            source = open_delimited(file, None, None)
            rows = [row for row in source.read_rows() if row not in ([], [""])]
        if not (isinstance(rows, list) and all(isinstance(row, list) for row in rows)):
            raise ValueError('It must hold a list of rows, such as [["a", "b"], ["c", "d"]].')
        return [["" if cell is None else str(cell) for cell in row] for row in rows]
