"""Choose the font families of a figure: the user's, then any that its characters need."""

import unicodedata
from collections.abc import Iterable
from functools import lru_cache

import matplotlib as mpl
from matplotlib.font_manager import FontEntry, fontManager, get_font

from cmplot.draw.text.fonts import find_file

_OWN_SIGNS = "–−…→±∞≥κ"
_GENERIC = ("serif", "sans-serif", "monospace", "cursive", "fantasy")


def choose_families(texts: Iterable[str]) -> tuple[str, ...]:
    """Give the families of the rcParams, and installed ones for any character that they lack.

    A generic family such as "serif" is looked up again when text is drawn, under whatever
    rcParams hold then. So the name that it stands for now goes before it.
    """
    weight = mpl.rcParams["font.weight"]
    wanted = {c for c in set(_OWN_SIGNS).union(*texts) if unicodedata.category(c)[0] != "C"}
    families, generic = [], []
    for family in mpl.rcParams["font.family"]:
        file = find_file(family, weight)
        wanted -= _find_held(file, wanted)
        if family in _GENERIC:
            generic.append(family)
        families.append(get_font(file).family_name if family in _GENERIC else family)
    extra = _find_fallbacks(frozenset(wanted), len(fontManager.ttflist)) if wanted else ()
    return (*families, *extra, *generic)


def _find_held(file: str, characters: Iterable[str]) -> set[str]:
    try:
        font = get_font(file)
    except (OSError, RuntimeError):  # uninstalled since matplotlib listed it
        return set()
    return {character for character in characters if font.get_char_index(ord(character))}


def _rank(font: FontEntry) -> tuple[bool, bool, bool, bool, int, str]:
    plain = font.style == "normal" and font.weight in (400, "normal", "regular")
    sans = "Sans" in font.name and "Mono" not in font.name
    # Publishers take TrueType outlines most readily.
    truetype = font.fname.lower().endswith(".ttf")
    return not plain, font.name != "DejaVu Sans", not sans, not truetype, len(font.name), font.name


@lru_cache(maxsize=64)
def _find_fallbacks(characters: frozenset[str], installed: int) -> tuple[str, ...]:
    """Find few families that hold `characters`. A new count of `installed` fonts asks afresh."""
    held: dict[str, set[str]] = {}
    for font in sorted(fontManager.ttflist, key=_rank):
        # The last-resort font claims every character, and draws a box for each.
        if font.name not in held and "lastresort" not in font.name.replace(" ", "").lower():
            held[font.name] = _find_held(font.fname, characters)
            if held[font.name] == characters:
                break
    missing, chosen = set(characters), []
    while held[best := max(held, key=lambda name: len(held[name] & missing))] & missing:
        chosen.append(best)
        missing -= held[best]
    return tuple(chosen)
