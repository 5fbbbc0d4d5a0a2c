"""Read the small files that options name: class names, groups, shares, phrases and cell text."""

from numbers import Real
from pathlib import Path
from typing import Any

from cmplot.core.coerce import group_indices
from cmplot.core.crosstab.names import name_key, parse_label, parse_labels
from cmplot.core.groups import GroupTable
from cmplot.core.labels import Label
from cmplot.core.matrix import ConfusionMatrix
from cmplot.io.formats import naming_file, read_json, read_rows, read_text
from cmplot.utils.messages import preview

_NAME_HEADINGS = ("name", "class", "label", "classname")


def parse_class(cm: ConfusionMatrix, text: str) -> Label:
    """Return the class that `text` stands for, which may be its name or its id."""
    return parse_label(text) if cm.find(text) is None else text


def read_class_names(path: Path) -> list[Label] | dict[Label, Label]:
    """Read --classes: a name per line, a JSON list or object, or a table of ids and names."""
    with naming_file(path):
        suffix = path.suffix.lower()
        if suffix == ".json":
            return _parse_json_classes(read_json(path))
        if suffix in (".csv", ".tsv", ".xlsx"):
            return _parse_table_classes(_read_table(path))
        lines = [line.strip() for line in read_text(path).strip().splitlines()]
        if "" in lines:
            raise ValueError(
                f"Line {lines.index('') + 1} is blank, which leaves it unclear which id each "
                "later name has. Remove the line, or write a name on it."
            )
        return parse_labels(lines)


def _parse_json_classes(document: Any) -> list[Label] | dict[Label, Label]:
    if not isinstance(document, dict | list):
        raise ValueError("It must hold a list of names, or an object of ids and names.")
    if isinstance(document, dict) and all(isinstance(name, str) for name in document.values()):
        # The keys of a JSON object are always text, even if they were written as ids.
        return dict(zip(parse_labels(document), document.values(), strict=True))
    return document


def _parse_table_classes(rows: list[list[str]]) -> list[Label] | dict[Label, Label]:
    """Return the names in a single row or column, or ``{id: name}`` from two columns."""
    if len(rows[0]) == 1 and name_key(rows[0][0]) in _NAME_HEADINGS:
        rows = rows[1:]
    if len(rows) <= 1 or len(rows[0]) == 1:
        return parse_labels([cell for row in rows for cell in row])
    numeric = [at for at in range(len(rows[0])) if all(row[at].isdecimal() for row in rows[1:])]
    if len(rows[0]) != 2 or len(numeric) != 1:
        raise ValueError(
            f"Its columns ({preview(rows[0])}) are not one of ids and one of names. "
            "Keep just those two, or save the names as a .txt file, one per line."
        )
    (at,) = numeric
    pairs = [(int(row[at]), row[1 - at]) for row in rows if row[at].isdecimal()]
    if len(dict(pairs)) < len(pairs):
        raise ValueError("It has an id twice. Give each id one name.")
    return dict(pairs)


def read_groups(path: Path, cm: ConfusionMatrix) -> Any:
    """Read --groups or --merge: a JSON object, or a table of classes and their groups."""
    with naming_file(path):
        if path.suffix.lower() != ".json":
            groups: Any = GroupTable(_read_table(path))
        elif not isinstance(groups := read_json(path), dict):
            raise ValueError('It must hold {"class": "group"} or {"group": ["class", ...]}.')
        elif not any(isinstance(members, list) for members in groups.values()):
            groups = {parse_class(cm, name): group for name, group in groups.items()}
        group_indices(cm, groups)  # checked here, so that any error names the file
        return groups


def read_shares(path: Path) -> dict[str, float]:
    """Read --reweight: a JSON object of classes and their shares of the population."""
    return _read_object(path, Real, 'classes and their shares, such as {"ill": 0.1, "well": 0.9}')


def read_words(path: Path) -> dict[str, str]:
    """Read --words: a JSON object of phrases and their replacements."""
    return _read_object(path, str, 'phrases and texts, such as {"Recall": "Trefferquote"}')


def read_annot(path: Path) -> list[list[str]]:
    """Read --annot: the text of each cell, as JSON rows, CSV or TSV, with no header or index."""
    with naming_file(path):
        rows = read_json(path) if path.suffix.lower() == ".json" else read_rows(path)
        if not (isinstance(rows, list) and all(isinstance(row, list) for row in rows)):
            raise ValueError('It must hold a list of rows, such as [["a", "b"], ["c", "d"]].')
        return [["" if cell is None else str(cell) for cell in row] for row in rows]


def _read_object(path: Path, kind: type, expected: str) -> dict[str, Any]:
    """Read a JSON object whose values are all of one kind."""
    with naming_file(path):
        document = read_json(path)
        if not (isinstance(document, dict) and all(isinstance(v, kind) for v in document.values())):
            raise ValueError(f"It must hold {expected}.")
        return document


def _read_table(path: Path) -> list[list[str]]:
    # Without this, the spaces in a single column of names would be taken for delimiters.
    is_plain_csv = path.suffix.lower() == ".csv" and set(";\t").isdisjoint(read_text(path))
    rows = [row for row in read_rows(path, "," if is_plain_csv else None) if any(row)]
    if not rows or len(set(map(len, rows))) > 1:
        raise ValueError("It is not a table with the same number of cells in each row.")
    return rows
