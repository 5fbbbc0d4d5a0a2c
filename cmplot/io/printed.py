"""Rewrite as ordinary rows the layouts in which particular tools print a matrix."""

import re

from cmplot.core.crosstab.names import name_key

# After a quote or a delimiter, an array is one cell of a table, not the table itself.
_ARRAY_START = re.compile(r"""(?<![,;\t|"'])\[\s*\[(?=\s*[-+.\dn])""")
_ARRAY_END = re.compile(r"\][\s,]*\]")
_MAX_NOTES = 3  # lines above an array that may say what its rows are
_WEKA_HEADER = "<-- classified as"
_WEKA_ROW = re.compile(r"([\d. ]+)\| +[a-z]+ = (.*)")
_ORFEO_LABELS = re.compile(r"#.*\((rows|columns)\): ?(.*)")
_OUTCOMES = ("tn", "fp", "fn", "tp")


def is_printed(start: str) -> bool:
    """Return True if the start of a text holds a matrix as numpy, PyTorch or Weka prints it."""
    return _WEKA_HEADER in start or bool(_ARRAY_START.search(start))


def split_printed(text: str) -> list[list[str]]:
    """Return the rows of the one printed matrix in a text, which may be a log."""
    starts = list(_ARRAY_START.finditer(text))
    if (n_found := text.count(_WEKA_HEADER) or len(starts)) > 1:
        raise ValueError(f"It holds {n_found} printed matrices. Save the one you want on its own.")
    if _WEKA_HEADER in text:
        lines = text.partition(_WEKA_HEADER)[2].split("\n")
        rows = [[row[2], *row[1].split()] for row in map(_WEKA_ROW.match, lines) if row]
        return [["", *(row[0] for row in rows)], *rows]
    if not (end := _ARRAY_END.search(text, starts[0].end())):
        raise ValueError("Its printed array is cut short: the last bracket is missing.")
    array = text[starts[0].start() : end.end()]
    if "..." in array:
        raise ValueError(
            "Its array was printed with '...' in place of the middle rows and columns, which are "
            "lost. Save it with np.savetxt or np.save."
        )
    rows = [row.replace(",", " ").split() for row in re.findall(r"\[([^\[\]]*)\]", array)]
    if len(set(map(len, rows))) > 1:
        raise ValueError("The rows of its printed array differ in length. Copy it again, whole.")
    notes = text[: starts[0].start()].splitlines()[-_MAX_NOTES:]
    return [*([line] for line in notes), *rows]


def expand_outcomes(rows: list[list[str]]) -> list[list[str]] | None:
    """Return the 2 x 2 table for one record of TN, FP, FN and TP, or None for other rows."""
    if len(rows) != 2:
        return None
    record = dict(zip(map(name_key, rows[0]), rows[1], strict=False))
    if not record.keys() >= set(_OUTCOMES):
        return None
    tn, fp, fn, tp = (record[name] for name in _OUTCOMES)
    return [["", "0", "1"], ["0", tn, fp], ["1", fn, tp]]


def expand_orfeo(rows: list[list[str]]) -> list[list[str]] | None:
    """Return the table for Orfeo ToolBox's two comments of labels, or None for other rows."""
    comments, body = rows[:2], rows[2:]
    matches = [(_ORFEO_LABELS.fullmatch(row[0]), row) for row in comments]
    labels = {match[1]: [match[2], *row[1:]] for match, row in matches if match}
    if len(labels) < 2:
        return None
    if len(labels["rows"]) != len(body):
        raise ValueError(f"It names {len(labels['rows'])} rows, but has {len(body)}.")
    named = [[name, *row] for name, row in zip(labels["rows"], body, strict=True)]
    return [*([row[0]] for row in comments), ["", *labels["columns"]], *named]
