"""Detect formulas in a string, and escape the rest of it for TeX."""

import re
from functools import lru_cache

from matplotlib.mathtext import MathTextParser

from cmplot.draw.internals.lock import RENDER_LOCK
from cmplot.formatting.tex import escape_tex

MATH = re.compile(r"((?<!\\)\$(?:\\.|[^$\\\n])+\$)")
# mathtext accepts these, but TeX would read them as commands or comments.
_UNSAFE = re.compile(r"\\text\w*\s*\{[^}]*[\\^]|\^\^|(?<!\\)(?:\\\\)*[%#&]")


@lru_cache(maxsize=1 << 12)
def has_math(text: str) -> bool:
    """Return True if `text` contains ``$...$``, and mathtext can parse all of it."""
    formulas = MATH.findall(text)
    if not formulas or any(map(_UNSAFE.search, formulas)):
        return False
    try:
        with RENDER_LOCK:
            for line in filter(None, text.split("\n")):
                MathTextParser("path").parse(line)
    except (ValueError, RecursionError):
        return False
    return True


def to_tex(text: str, math: bool) -> str:
    """Return TeX source that prints `text` literally, except for its formulas if `math`."""
    if not (math and has_math(text)):
        return escape_tex(text)
    parts = MATH.split(text)
    parts[::2] = [escape_tex(part.replace(r"\$", "$")) for part in parts[::2]]
    return "".join(parts)
