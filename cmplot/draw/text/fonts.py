"""Measure strings and get their outlines, without a renderer."""

import unicodedata
from collections.abc import Iterable
from functools import lru_cache
from typing import Any, Literal, NamedTuple

import numpy as np
from matplotlib.font_manager import FontProperties, findfont, get_font
from matplotlib.ft2font import FT2Font, Kerning, LoadFlags
from matplotlib.path import Path
from matplotlib.textpath import text_to_path

from cmplot.draw.internals.lock import RENDER_LOCK
from cmplot.draw.text.markup import has_math

# Hinting rounds each glyph's advance to a pixel, so text on a screen can be this much wider.
SLACK = 1.04
_EM = 256  # the size at which glyphs are loaded, in pixels
# Entries of a font's OS/2 table, with typical values in ems for a font that has no such table.
_LINE_METRICS = {"sTypoAscender": 0.76, "sTypoDescender": 0.24, "sTypoLineGap": 0.2}
_MISSING_GLYPH_WIDTH = 1.2  # ems of the box that matplotlib draws for a missing glyph
# TeX's own text fonts have other glyphs at these code points: they print < as ¡.
_MISPLACED_IN_TEX_FONTS = frozenset('<>|"\\_{}')
_MATH_BORDER = 0.1  # ems; Agg draws a formula as an image with a border
# We cannot load the font that TeX will use, so we measure these and scale the result.
_TEX_PROXY = ("STIXGeneral", "DejaVu Sans")


class FontKey(NamedTuple):
    """Everything that defines a `Font`. Fonts are cached, so none of it may come from rcParams."""

    families: tuple[str, ...]
    weight: str | int = "normal"
    math: bool = False  # whether $...$ is mathtext
    mathfont: str = "dejavusans"
    tex_scale: float | None = None  # under usetex, the width of TeX's font relative to _TEX_PROXY
    stretch: str | int = "normal"
    style: Literal["normal", "italic", "oblique"] = "normal"

    def to_properties(self, size: float = 10.0) -> FontProperties:
        """Return the matplotlib font of this key, at `size` points."""
        return FontProperties(
            family=list(self.families),
            style=self.style,
            variant="normal",
            weight=self.weight,
            stretch=self.stretch,
            size=size,
            math_fontfamily=self.mathfont,
        )


class _Glyph(NamedTuple):
    advance: float
    outline: Path
    bottom: float
    top: float


class Font:
    """A list of font families, with cached metrics. All lengths are in ems.

    Attributes
    ----------
    width : callable
        ``width(text)`` is the width of the longest line of a string.
    outline : callable
        ``outline(line)`` is the filled shape of one line, for scripts that need no shaping.
    properties : callable
        ``properties(size)`` is the font as ``FontProperties``. Do not modify it.
    line_step : float
        The distance between baselines, as matplotlib draws them.
    line : float
        The height that a layout allows for each line.
    """

    def __init__(self, key: FontKey) -> None:
        self.key = key
        self._files = find_files(key._replace(families=_TEX_PROXY) if key.tex_scale else key)
        first = get_font(self._files[0])
        self._is_tex_font = first.family_name.startswith(("cmr", "cmss", "cmb", "cmti"))
        table: Any = first.get_sfnt_table("OS/2") or {}
        self.ascent, self.descent, gap = (
            abs(table[name]) / first.units_per_EM if name in table else typical
            for name, typical in _LINE_METRICS.items()
        )
        self.line_step = self.ascent + self.descent + gap
        self.line = max(self.line_step, 1.2)
        self.width = lru_cache(maxsize=1 << 15)(self._measure_width)
        self.outline = lru_cache(maxsize=1 << 11)(self._make_outline)
        self.properties = lru_cache(maxsize=256)(key.to_properties)
        self._glyph = lru_cache(maxsize=None)(self._load_glyph)
        self._advance = lru_cache(maxsize=1 << 15)(self._measure_advance)

    def __reduce__(self) -> tuple[object, ...]:
        return load_font, (self.key,)

    def with_weight(self, weight: str | int, math: bool = False) -> "Font":
        """Return this font in another weight, and with mathtext turned on if `math` is True."""
        return load_font(self.key._replace(weight=weight, math=math or self.key.math))

    def suited_to(self, text: str) -> "Font":
        """Return this font, or a similar one if this font has the wrong glyphs for `text`."""
        if self._is_tex_font and not _MISPLACED_IN_TEX_FONTS.isdisjoint(text):
            return load_font(self.key._replace(families=("STIXGeneral", *self.key.families)))
        return self

    def is_math(self, text: str) -> bool:
        """Return True if part of `text` will be drawn as a formula."""
        return self.key.math and "$" in text and has_math(text)

    def widest(self, texts: Iterable[str]) -> float:
        """Return the width of the longest line in `texts`."""
        return max(map(self.width, texts), default=0.0)

    def height(self, texts: Iterable[str]) -> float:
        """Return the height of the ink of all the lines in `texts`, set on one baseline."""
        texts = list(texts)
        extremes = [0.0]
        for glyph in map(self._glyph, set().union(*texts) - {"\n"}):
            extremes += [glyph.bottom, glyph.top]
        for line in filter(self.is_math, "\n".join(texts).split("\n")):
            _, height, descent = self._measure_math(line)
            extremes += [-descent, height - descent]
        return max(extremes) - min(extremes)

    def measure_tall_math(self, text: str) -> tuple[float, float]:
        """Return the extra height that the formulas in `text` need above and below its lines."""
        above = below = 0.0
        for line in filter(self.is_math, text.split("\n")):
            _, height, descent = self._measure_math(line)
            above += max(height - descent - self.ascent, 0) + _MATH_BORDER
            below += max(descent - self.descent, 0)
        return above * self.line, below * self.line

    def _measure_width(self, line: str) -> float:
        if "\n" in line:
            return self.widest(line.split("\n"))
        if self.is_math(line):
            return self._measure_math(line)[0] * max(self.key.tex_scale or 1, 1)
        font = self.suited_to(line)
        return sum(map(font._advance, line, line[1:] + " ")) * (self.key.tex_scale or 1)

    def _measure_math(self, line: str) -> list[float]:
        """Return the width, height and descent of a line that has a formula."""
        with RENDER_LOCK:
            sizes = text_to_path.get_text_width_height_descent(line, self.properties(_EM), True)
        return [float(size) / _EM for size in sizes]

    def _make_outline(self, line: str) -> Path:
        starts = np.cumsum([0.0, *map(self._advance, line, line[1:])])
        paths = [self._glyph(character).outline for character in line]
        vertices = [np.add(path.vertices, (x, 0)) for path, x in zip(paths, starts, strict=True)]
        codes = [np.asarray(path.codes) for path in paths]
        return Path(np.concatenate(vertices), np.concatenate(codes))

    def _find_face(self, character: str) -> FT2Font:
        """Return the first of the families that has `character`, as matplotlib's fallback does."""
        faces = [get_font(file) for file in self._files]
        face = next((each for each in faces if each.get_char_index(ord(character))), faces[0])
        face.set_size(_EM, 72)
        return face

    def _load_glyph(self, character: str) -> _Glyph:
        face = self._find_face(character)
        face.clear()
        index = face.get_char_index(ord(character))
        glyph = face.load_glyph(index, LoadFlags.NO_HINTING)
        vertices, codes = face.get_path()
        # FreeType gives the advance in 16.16 fixed point, and other lengths in 26.6.
        advance = glyph.linearHoriAdvance / 65536 / _EM
        if not index:
            advance = 0.0 if unicodedata.category(character) == "Cf" else _MISSING_GLYPH_WIDTH
        bottom, top = (y / 64 / _EM for y in glyph.bbox[1::2])
        return _Glyph(advance, Path(vertices / _EM, codes), bottom, top)

    def _measure_advance(self, character: str, following: str) -> float:
        face = self._find_face(character)
        pair = face.get_char_index(ord(character)), face.get_char_index(ord(following))
        kerning = face.get_kerning(*pair, Kerning.UNFITTED) / 64 / _EM
        return self._glyph(character).advance + kerning


@lru_cache(maxsize=32)
def load_font(key: FontKey) -> Font:
    """Return the shared `Font` for `key`."""
    return Font(key)


def find_files(key: FontKey) -> list[str]:
    """Return the font file that matplotlib would use for each family of `key`."""
    return [findfont(key._replace(families=(name,)).to_properties()) for name in key.families]


def measure_tex_scale(size: float) -> float:
    """Run TeX on a few samples, and return the width of its font relative to the proxy font."""
    proxy = load_font(FontKey(_TEX_PROXY))
    samples = ("0123456789", "quick brown foxes jump", "QUICK BROWN FOXES JUMP")
    font = FontProperties(size=size)
    measure = text_to_path.get_text_width_height_descent
    return max(float(measure(s, font, "TeX")[0]) / size / proxy.width(s) for s in samples)
