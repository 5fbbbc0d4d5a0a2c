"""Choose the font families of a figure: the user's, then fallbacks for missing characters."""

import unicodedata
from collections.abc import Iterable
from functools import lru_cache

import matplotlib as mpl
from matplotlib.font_manager import FontEntry, fontManager, get_font

from cmplot.draw.text.fonts import FontKey, find_files

_OWN_SYMBOLS = "–−…→±∞≥κ"  # what cmplot itself may print
_GENERIC_FAMILIES = ("serif", "sans-serif", "monospace", "cursive", "fantasy")


def choose_families(texts: Iterable[str]) -> tuple[str, ...]:
    """Return the families in rcParams, then installed ones for the characters that they lack.

    matplotlib resolves a generic family such as "serif" at draw time, when rcParams may have
    changed. The family that it means now is therefore listed first.
    """
    rc = mpl.rcParams
    key = FontKey(tuple(rc["font.family"]), rc["font.weight"], stretch=rc["font.stretch"])
    missing = {c for c in set(_OWN_SYMBOLS).union(*texts) if unicodedata.category(c)[0] != "C"}
    families = []
    for family, file in zip(key.families, find_files(key), strict=True):
        missing -= _find_supported(file, missing)
        families.append(get_font(file).family_name if family in _GENERIC_FAMILIES else family)
    fallbacks = _find_fallbacks(frozenset(missing), len(fontManager.ttflist)) if missing else ()
    generic = [family for family in key.families if family in _GENERIC_FAMILIES]
    return (*families, *fallbacks, *generic)


def _find_supported(file: str, characters: Iterable[str]) -> set[str]:
    try:
        font = get_font(file)
    except (OSError, RuntimeError):  # it was uninstalled after matplotlib cached its font list
        return set()
    return {character for character in characters if font.get_char_index(ord(character))}


def _rank(font: FontEntry) -> tuple[bool, bool, bool, bool, int, str]:
    """Return a sort key that puts the most suitable fallback fonts first."""
    plain = font.style == "normal" and font.weight in (400, "normal", "regular")
    sans = "Sans" in font.name and "Mono" not in font.name
    truetype = font.fname.lower().endswith(".ttf")  # which publishers accept most readily
    return not plain, font.name != "DejaVu Sans", not sans, not truetype, len(font.name), font.name


@lru_cache(maxsize=64)
def _find_fallbacks(characters: frozenset[str], n_installed: int) -> tuple[str, ...]:
    """Return a few families that cover `characters`.

    `n_installed` is only part of the cache key, so that ``addfont`` takes effect.
    """
    supported: dict[str, set[str]] = {}
    for font in sorted(fontManager.ttflist, key=_rank):
        # The Last Resort font claims every character, and draws a box for each.
        if font.name not in supported and "lastresort" not in font.name.replace(" ", "").lower():
            supported[font.name] = _find_supported(font.fname, characters)
            if supported[font.name] == characters:
                break
    missing = set(characters)
    chosen: list[str] = []
    while True:
        best = max(supported, key=lambda name: len(supported[name] & missing))
        if not supported[best] & missing:
            return tuple(chosen)
        chosen.append(best)
        missing -= supported[best]
