"""Escape text for TeX, so that it prints as typed and runs no command."""

import re

_SPECIAL = {mark: f"\\{mark}" for mark in "&%$#_{}"}
# After the \\ that ends a line, TeX would read a bracket or a star as its argument.
_BRACED = {mark: f"{{{mark}}}" for mark in "[]*"}
# TeX's default font encoding has other glyphs in these places: it prints < as ¡.
_NAMED = {
    "\\": r"\textbackslash{}",
    "~": r"\textasciitilde{}",
    "^": r"\textasciicircum{}",
    "<": r"\textless{}",
    ">": r"\textgreater{}",
    "|": r"\textbar{}",
    '"': r"\texttt{\char34}",
    "–": "--",
    "…": r"\ldots{}",
    "\u2009": r"\,",
    "\u200e": "",
}
# pdfTeX has these signs and letters only in math mode.
_MATH_SYMBOLS = dict(
    zip(
        "→←±≥≤∞×≈αβγδεζηθικλμνξπρστυφχψωΓΔΘΛΞΠΣΦΨΩ",
        "rightarrow leftarrow pm geq leq infty times approx alpha beta gamma delta epsilon zeta"
        " eta theta iota kappa lambda mu nu xi pi rho sigma tau upsilon phi chi psi omega Gamma"
        " Delta Theta Lambda Xi Pi Sigma Phi Psi Omega".split(),
        strict=True,
    )
)
_ESCAPES = str.maketrans(
    _SPECIAL
    | _BRACED
    | _NAMED
    | {"−": r"\ensuremath{-}"}
    | {sign: rf"\ensuremath{{\{name}}}" for sign, name in _MATH_SYMBOLS.items()}
)
# TeX would join pairs such as -- and ?` into one glyph, unless {} comes between them.
_BEFORE_LIGATURE = re.compile(r"(?<=[-!?`'–])(?=[-`'–])")


def escape_tex(text: str) -> str:
    r"""Return the TeX source that prints `text` literally.

    Examples
    --------
    >>> print(escape_tex("R&D <1% --"))
    R\&D \textless{}1\% -{}-
    """
    return "{}".join(part.translate(_ESCAPES) for part in _BEFORE_LIGATURE.split(text))
