"""A matrix as numpy, torch, Python or Weka prints it, perhaps amid a log."""

import re

from cmplot.io.source import Row

# After a quote or a delimiter, an array is one cell of a table.
_OPENING = re.compile(r"""(?<![,;\t|"'])\[\s*\[(?=\s*[-+.\dn])""")
_CLOSING = re.compile(r"\][\s,]*\]")
_MOST_NOTES = 3  # lines
_WEKA = "<-- classified as"
_WEKA_ROW = re.compile(r"([\d. ]+)\| +[a-z]+ = (.*)")


def is_printed(start: str) -> bool:
    """Tell whether the start of a text holds a printed matrix."""
    return _WEKA in start or bool(_OPENING.search(start))


def split_printed(text: str) -> list[Row]:
    """Give the rows of the one printed matrix in a text."""
    openings = list(_OPENING.finditer(text))
    if (found := text.count(_WEKA) or len(openings)) > 1:
        raise ValueError(f"It holds {found} printed matrices. Save the one you want on its own.")
    if _WEKA in text:
        lines = text.partition(_WEKA)[2].split("\n")
        rows = [[row[2], *row[1].split()] for row in map(_WEKA_ROW.match, lines) if row]
        return [["", *(row[0] for row in rows)], *rows]
    if not (closing := _CLOSING.search(text, openings[0].end())):
        raise ValueError("Its printed array is cut short: the last bracket is missing.")
    array = text[openings[0].start() : closing.end()]
    if "..." in array:
        raise ValueError(
            "Its array was printed with '...' in place of the middle rows and columns, which are "
            "lost. Save it with np.savetxt or np.save."
        )
    rows = [row.replace(",", " ").split() for row in re.findall(r"\[([^\[\]]*)\]", array)]
    if len(set(map(len, rows))) > 1:
        raise ValueError("The rows of its printed array differ in length. Copy it again, whole.")
    # The lines above may say what the rows are.
    notes = text[: openings[0].start()].splitlines()[-_MOST_NOTES:]
    return [*([line] for line in notes), *rows]
