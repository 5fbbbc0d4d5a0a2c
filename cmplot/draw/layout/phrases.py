"""Break the phrases of a summary or of notes into lines of similar width."""

from collections.abc import Sequence

from cmplot.draw.layout.geometry import SHIFT, Label, Rect
from cmplot.draw.table_spec import Align
from cmplot.draw.text.fonts import Font
from cmplot.draw.text.wrapping import wrap_evenly

_GAP = 1.3  # ems between phrases
_LEADING = 1.1  # times the font's line height


def set_phrases(
    phrases: Sequence[str],
    font: Font,
    size: float,
    width: float,
    align: Align,
    model: Sequence[str] = (),
) -> tuple[list[Label], Rect]:
    """Lay out `phrases` from (0, 0) in as few lines as `width` allows, and return the bounds too.

    A phrase is split only if it is wider than a line. If `model` is given, lines break where
    they would for those phrases, so that the summaries of a grid look alike.
    """
    limit, phrases = max(width / size, 1.0), list(filter(None, phrases))
    model = model if len(model) == len(phrases) else phrases
    if font.widest(model) > limit or "\n" in "".join(phrases):
        lines = [[piece] for phrase in phrases for piece in wrap_evenly(phrase, font, limit)]
    else:
        rest = iter(phrases)
        lines = [[next(rest) for _ in line] for line in _balance_lines(model, font, limit)]
    widest = max((measure_phrases(line, font) for line in lines), default=0.0)
    labels, step = [], size * font.line * _LEADING
    for row, line in enumerate(lines):
        x = (widest - measure_phrases(line, font)) * SHIFT[align]
        for piece in line:
            anchor = x + font.width(piece) * SHIFT[align]
            labels.append(Label(piece, anchor * size, (row + 0.5) * step, size, align, "muted"))
            x += font.width(piece) + _GAP
    return labels, Rect(0, 0, widest * size, len(lines) * step)


def measure_phrases(phrases: Sequence[str], font: Font) -> float:
    """Return the width of `phrases` on one line, in ems."""
    return sum(map(font.width, phrases)) + _GAP * (len(phrases) - 1)


def _balance_lines(phrases: Sequence[str], font: Font, limit: float) -> list[list[str]]:
    """Return the narrowest lines that need no extra line, so the last one is not left short."""
    lines = _break_lines(phrases, font, limit)
    while len(lines) > 1:
        longest = max(measure_phrases(line, font) for line in lines)
        narrower = _break_lines(phrases, font, longest - 0.01)
        if longest <= font.widest(phrases) or len(narrower) > len(lines):
            break
        lines = narrower
    return lines


def _break_lines(phrases: Sequence[str], font: Font, limit: float) -> list[list[str]]:
    lines: list[list[str]] = []
    for phrase in phrases:
        if lines and measure_phrases([*lines[-1], phrase], font) <= limit:
            lines[-1].append(phrase)
        else:
            lines.append([phrase])
    return lines
