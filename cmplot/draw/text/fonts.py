"""Measure strings in a font, without a renderer."""

import unicodedata
from collections.abc import Iterable
from functools import lru_cache
from typing import Any, NamedTuple

import numpy as np
from matplotlib.font_manager import FontProperties, findfont, get_font
from matplotlib.ft2font import FT2Font, Kerning, LoadFlags
from matplotlib.path import Path
from matplotlib.textpath import text_to_path

from cmplot.draw.text.markup import has_math

# Hinting rounds each glyph's advance to the pixel, so words on a screen can run this much wider.
SLACK = 1.04
_EM = 256  # glyphs are read at this many pixels to the em
_LINE_SIZES = {"sTypoAscender": 0.76, "sTypoDescender": 0.24, "sTypoLineGap": 0.2}
_MISSING_WIDTH = 1.2  # ems of the box that matplotlib draws for a character that no font has
# TeX's own text fonts keep other glyphs in these places: they print < as ¡.
_MISPLACED_IN_TEX_FONTS = frozenset('<>|"\\_{}')


class FontKey(NamedTuple):
    """All that makes one `Font` differ from another."""

    families: tuple[str, ...]
    weight: str | int = "normal"
    math: bool = False  # $...$ is maths
    mathfont: str = "dejavusans"
    tex_scale: float | None = None  # TeX sets the text, this many times as wide as _TEX_PROXY


_MATH_BORDER = 0.1  # ems; on a raster, a formula is an image with a border
_TEX_PROXY = ("STIXGeneral", "DejaVu Sans")


class Font:
    """A list of font families. All its measures are in ems."""

    def __init__(self, key: FontKey) -> None:
        self.key = key
        measured = _TEX_PROXY if key.tex_scale else key.families
        self._files = [find_file(family, key.weight) for family in measured]
        first = get_font(self._files[0])
        self._is_tex_font = first.family_name.startswith(("cmr", "cmss", "cmb", "cmti"))
        # matplotlib takes the height of a line from this table, or from usual sizes without it.
        table: Any = first.get_sfnt_table("OS/2") or {}
        self.ascent, self.descent, gap = (
            abs(table[name]) / first.units_per_EM if name in table else usual
            for name, usual in _LINE_SIZES.items()
        )
        self.line_step = self.ascent + self.descent + gap
        self.line = max(self.line_step, 1.2)  # the space that a line is given
        self.width = lru_cache(maxsize=1 << 15)(self._measure_width)
        self.outline = lru_cache(maxsize=1 << 11)(self._make_outline)
        self.properties = lru_cache(maxsize=256)(self._make_properties)
        self._glyph = lru_cache(maxsize=None)(self._read_glyph)
        self._advance = lru_cache(maxsize=1 << 15)(self._read_advance)

    def __reduce__(self) -> tuple[object, ...]:
        return load_font, (self.key,)

    def with_weight(self, weight: str | int, math: bool = False) -> "Font":
        """Give the same families in another weight, and with maths if `math` is true."""
        return load_font(self.key._replace(weight=weight, math=math or self.key.math))

    def suited_to(self, text: str) -> "Font":
        """Give this font, or a like one if this would print `text` wrongly."""
        if self._is_tex_font and not _MISPLACED_IN_TEX_FONTS.isdisjoint(text):
            return load_font(self.key._replace(families=("STIXGeneral", *self.key.families)))
        return self

    def is_math(self, text: str) -> bool:
        """Tell whether part of `text` is to be set as maths."""
        return self.key.math and "$" in text and has_math(text)

    def widest(self, texts: Iterable[str]) -> float:
        """Give the width of the longest line among `texts`."""
        return max(map(self.width, texts), default=0.0)

    def height(self, texts: Iterable[str]) -> float:
        """Give the distance from the lowest ink of any line of `texts` to the highest."""
        texts = list(texts)
        heights = [0.0]
        for character in set().union(*texts) - {"\n"}:
            heights += self._glyph(character)[2]
        for line in filter(self.is_math, "\n".join(texts).split("\n")):
            _, height, descent = self._measure_math(line)
            heights += [-descent, height - descent]
        return max(heights) - min(heights)

    def measure_tall_math(self, text: str) -> tuple[float, float]:
        """Give how far the formulas in `text` reach above and below plain lines, in all."""
        above = below = 0.0
        for line in filter(self.is_math, text.split("\n")):
            _, height, descent = self._measure_math(line)
            above += max(height - descent - self.ascent, 0) + _MATH_BORDER
            below += max(descent - self.descent, 0)
        return above * self.line, below * self.line

    def _make_properties(self, size: float) -> FontProperties:
        families, weight, _, mathfont, _ = self.key
        return FontProperties(
            family=list(families),
            style="normal",
            weight=weight,
            size=size,
            math_fontfamily=mathfont,
        )

    def _measure_width(self, line: str) -> float:
        if "\n" in line:
            return self.widest(line.split("\n"))
        if self.is_math(line):
            return self._measure_math(line)[0] * max(self.key.tex_scale or 1, 1)
        font = self.suited_to(line)
        return sum(map(font._advance, line, line[1:] + " ")) * (self.key.tex_scale or 1)

    def _measure_math(self, line: str) -> list[float]:
        sizes = text_to_path.get_text_width_height_descent(line, self.properties(_EM), True)
        return [float(size) / _EM for size in sizes]

    def _make_outline(self, line: str) -> Path:
        """Give the filled shape of `line`. Only for scripts whose letters keep their form."""
        starts = np.cumsum([0.0, *map(self._advance, line, line[1:])])
        shapes = [self._glyph(character)[1] for character in line]
        vertices = [np.add(s.vertices, (x, 0)) for s, x in zip(shapes, starts, strict=True)]
        codes = [np.asarray(shape.codes) for shape in shapes]
        return Path(np.concatenate(vertices), np.concatenate(codes))

    def _find_holder(self, character: str) -> FT2Font:
        fonts = [get_font(file) for file in self._files]
        font = next((f for f in fonts if f.get_char_index(ord(character))), fonts[0])
        font.set_size(_EM, 72)
        return font

    def _read_glyph(self, character: str) -> tuple[float, Path, list[float]]:
        """Give a character's advance, its shape, and its lowest and highest point."""
        font = self._find_holder(character)
        font.clear()
        index = font.get_char_index(ord(character))
        glyph = font.load_glyph(index, LoadFlags.NO_HINTING)
        vertices, codes = font.get_path()
        advance = glyph.linearHoriAdvance / 65536 / _EM
        if not index:
            advance = 0.0 if unicodedata.category(character) == "Cf" else _MISSING_WIDTH
        return advance, Path(vertices / _EM, codes), [y / 64 / _EM for y in glyph.bbox[1::2]]

    def _read_advance(self, character: str, following: str) -> float:
        font = self._find_holder(character)
        pair = font.get_char_index(ord(character)), font.get_char_index(ord(following))
        return self._glyph(character)[0] + font.get_kerning(*pair, Kerning.UNFITTED) / 64 / _EM


@lru_cache(maxsize=32)
def load_font(key: FontKey) -> Font:
    """Give the one `Font` for `key`, with all that it has measured so far."""
    return Font(key)


def find_file(family: str, weight: str | int) -> str:
    """Give the file that matplotlib would draw this family with now."""
    return findfont(FontProperties(family=[family], style="normal", weight=weight))


def measure_tex_scale(size: float) -> float:
    """Run TeX on a few samples, to learn how wide its font is beside the one that stands in."""
    proxy = load_font(FontKey(_TEX_PROXY))
    samples = ("0123456789", "quick brown foxes jump", "QUICK BROWN FOXES JUMP")
    font = FontProperties(size=size)
    measure = text_to_path.get_text_width_height_descent
    return max(float(measure(s, font, "TeX")[0]) / size / proxy.width(s) for s in samples)
