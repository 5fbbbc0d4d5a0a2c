"""Fonts: which ones hold a figure's characters, and how wide its strings are."""

import unicodedata
from collections.abc import Iterable
from functools import lru_cache

import matplotlib as mpl
import numpy as np
from matplotlib.font_manager import FontEntry, FontProperties, findfont, fontManager, get_font
from matplotlib.ft2font import FT2Font, Kerning, LoadFlags
from matplotlib.path import Path

FLOOR = 6.0  # points: no text is fitted smaller
LINE = 1.2  # from one baseline to the next, in ems
CAP = 0.73  # the height of a digit, in ems
# Hinting rounds each glyph's advance to the pixel, so words on a screen can run this much wider.
SLACK = 1.05
_EM = 256  # glyphs are read at this many pixels to the em
_OWN_SIGNS = "–−…→±∞≥"


def quarter(size: float) -> float:
    """A fitted ``size`` rounded down to a quarter of a point."""
    return int(size * 4) / 4


class Typeface:
    """A list of font families, measured in ems and without a renderer."""

    def __init__(self, families: tuple[str, ...], files: tuple[str, ...], weight: str) -> None:
        self.families = families
        self.weight = weight
        self._files = files
        self.width = lru_cache(maxsize=1 << 15)(self._width)
        self.outline = lru_cache(maxsize=1 << 11)(self._outline)
        self._glyph = lru_cache(maxsize=None)(self._read_glyph)
        self._step = lru_cache(maxsize=1 << 15)(self._read_step)

    def __reduce__(self) -> tuple[object, ...]:
        return _named, (self.families, self.weight)

    def properties(self, size: float) -> FontProperties:
        return FontProperties(
            family=list(self.families), style="normal", weight=self.weight, size=size
        )

    def widest(self, texts: Iterable[str]) -> float:
        """The width of the longest line among ``texts``."""
        return max((self.width(line) for text in texts for line in text.split("\n")), default=0.0)

    def height(self, texts: Iterable[str]) -> float:
        """From the lowest ink of any of ``texts`` to the highest."""
        shapes = (self._glyph(character)[1] for character in set().union(*texts))
        heights = np.concatenate([[0.0], *(np.asarray(shape.vertices)[:, 1] for shape in shapes)])
        return float(np.ptp(heights))

    def _width(self, line: str) -> float:
        return sum(map(self._step, line, line[1:] + " "))

    def _outline(self, line: str) -> Path:
        """The filled shape of ``line``. Only for scripts whose letters keep their form."""
        starts = np.cumsum([0.0, *map(self._step, line, line[1:])])
        shapes = [self._glyph(character)[1] for character in line]
        vertices = [np.add(s.vertices, (x, 0)) for s, x in zip(shapes, starts, strict=True)]
        codes = [np.asarray(shape.codes) for shape in shapes]
        return Path(np.concatenate(vertices), np.concatenate(codes))

    def _font(self, character: str) -> FT2Font:
        fonts = [get_font(file) for file in self._files]
        font = next((f for f in fonts if f.get_char_index(ord(character))), fonts[0])
        font.set_size(_EM, 72)
        return font

    def _read_glyph(self, character: str) -> tuple[float, Path]:
        font = self._font(character)
        font.clear()
        index = font.get_char_index(ord(character))
        advance = font.load_glyph(index, LoadFlags.NO_HINTING).linearHoriAdvance / 65536 / _EM
        vertices, codes = font.get_path()
        # matplotlib draws a box, wider than most letters, for a character that no font has.
        missing = 0.0 if unicodedata.category(character) == "Cf" else 1.2
        return advance if index else missing, Path(vertices / _EM, codes)

    def _read_step(self, character: str, following: str) -> float:
        font = self._font(character)
        pair = font.get_char_index(ord(character)), font.get_char_index(ord(following))
        return self._glyph(character)[0] + font.get_kerning(*pair, Kerning.UNFITTED) / 64 / _EM


def typeface(texts: Iterable[str] = (), weight: str | None = None) -> Typeface:
    """The user's fonts, followed by installed ones for any character of ``texts`` they lack."""
    weight = weight or mpl.rcParams["font.weight"]
    families = list(mpl.rcParams["font.family"])
    wanted = {c for c in set(_OWN_SIGNS).union(*texts) if unicodedata.category(c)[0] not in "CZ"}
    for family in families:
        wanted -= _held(_file(family, weight), wanted)
    extra = _fallbacks(frozenset(wanted), len(fontManager.ttflist)) if wanted else ()
    return _named((*families, *extra), weight)


def _named(families: tuple[str, ...], weight: str) -> Typeface:
    return _typeface(families, tuple(_file(family, weight) for family in families), weight)


@lru_cache(maxsize=16)
def _typeface(families: tuple[str, ...], files: tuple[str, ...], weight: str) -> Typeface:
    return Typeface(families, files, weight)


def _file(family: str, weight: str) -> str:
    return findfont(FontProperties(family=[family], style="normal", weight=weight))


def _held(file: str, characters: Iterable[str]) -> set[str]:
    try:
        font = get_font(file)
    except (OSError, RuntimeError):  # uninstalled since matplotlib listed it
        return set()
    return {character for character in characters if font.get_char_index(ord(character))}


def _preference(font: FontEntry) -> tuple[bool, bool, bool, bool, int, str]:
    plain = font.style == "normal" and font.weight in (400, "normal", "regular")
    sans = "Sans" in font.name and "Mono" not in font.name
    # Publishers take TrueType outlines most readily.
    truetype = font.fname.lower().endswith(".ttf")
    return not plain, font.name != "DejaVu Sans", not sans, not truetype, len(font.name), font.name


@lru_cache(maxsize=64)
def _fallbacks(characters: frozenset[str], installed: int) -> tuple[str, ...]:
    """Few families that hold ``characters``. A new count of ``installed`` fonts asks afresh."""
    held: dict[str, set[str]] = {}
    for font in sorted(fontManager.ttflist, key=_preference):
        # The last-resort font claims every character, and draws a box for each.
        if font.name not in held and "lastresort" not in font.name.replace(" ", "").lower():
            held[font.name] = _held(font.fname, characters)
            if held[font.name] == characters:
                break
    missing, chosen = set(characters), []
    while held[best := max(held, key=lambda name: len(held[name] & missing))] & missing:
        chosen.append(best)
        missing -= held[best]
    return tuple(chosen)
