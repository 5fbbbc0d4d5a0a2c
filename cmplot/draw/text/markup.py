"""Which parts of a string are maths, and the source that makes TeX print the rest literally."""

import re
from functools import lru_cache

from matplotlib.mathtext import MathTextParser

from cmplot.formatting.tex import escape_tex

MATH = re.compile(r"((?<!\\)\$(?:\\.|[^$\\\n])+\$)")
# mathtext lets these through, and TeX would take them for commands or comments.
_UNSAFE = re.compile(r"\\text\w*\s*\{[^}]*[\\^]|\^\^|(?<!\\)(?:\\\\)*[%#&]")


@lru_cache(maxsize=1 << 12)
def has_math(text: str) -> bool:
    """Tell whether `text` has ``$...$`` in it, and all of that is maths that matplotlib knows."""
    formulas = MATH.findall(text)
    if not formulas or any(map(_UNSAFE.search, formulas)):
        return False
    try:
        for line in filter(None, text.split("\n")):
            MathTextParser("path").parse(line)
    except (ValueError, RecursionError):
        return False
    return True


def to_tex(text: str, math: bool) -> str:
    """Give the TeX source of `text`, keeping its formulas if `math` is true."""
    if not (math and has_math(text)):
        return escape_tex(text)
    parts = MATH.split(text)
    parts[::2] = [escape_tex(part.replace(r"\$", "$")) for part in parts[::2]]
    return "".join(parts)
