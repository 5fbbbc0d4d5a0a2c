"""An array as numpy, torch or Python prints it."""

import re

from cmplot.io.source import Grid, Source

_PRINTED = re.compile(
    r"\[\s*\[(?=\s*[-+.\dn])[^\[\]]*\](\s*,?\s*(\.\.\.,?\s*)?\[[^\[\]]*\])*,?\s*\]"
)
_PRINTED_START = re.compile(r"^[^\[\],;\t|\n]*\[\s*\[\s*[-+.\dn]", re.MULTILINE)


def is_printed(start: str) -> bool:
    """Tell whether an array opens within the first lines of a text."""
    found = _PRINTED_START.search(start)
    return found is not None and start.count("\n", 0, found.end()) < 10


def read_printed(text: str) -> Source:
    """Give the rows of the one array in a text."""
    arrays = [found[0] for found in _PRINTED.finditer(text)]
    if len(arrays) != 1:
        raise ValueError(
            f"It holds {len(arrays)} complete printed arrays. Save one whole matrix to a file."
        )
    if "..." in arrays[0]:
        raise ValueError(
            "Its array was printed with '...' in place of the middle rows and columns, which are "
            "lost. Save it with np.savetxt or np.save."
        )
    rows = re.findall(r"\[([^\[\]]*)\]", arrays[0])
    return Grid(row.replace(",", " ").split() for row in rows)
