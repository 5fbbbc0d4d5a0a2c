"""Titles, and the phrases of a summary or of notes, set in balanced lines."""

from collections.abc import Sequence
from functools import lru_cache
from typing import NamedTuple

from cmplot.draw.layout.choices import Context
from cmplot.draw.layout.edits import TextEdits
from cmplot.draw.layout.geometry import SHIFT, Label, Rect
from cmplot.draw.spec import Align
from cmplot.draw.text.fonts import SLACK, Font
from cmplot.draw.text.wrapping import wrap

# Lengths in ems.
PHRASE_GAP = 1.3
_LEADING = 1.1  # times the font's own line
_SUMMARY_GAP, _TITLE_GAP = 0.45, 0.8
_MOST_TITLE_LINES = 2  # a title shrinks before it takes more


class Title(NamedTuple):
    """One of the three titles of an Axes. Its last baseline lies a pad above `y`."""

    align: Align
    text: str
    x: float
    y: float
    size: float


class Heading(NamedTuple):
    """The titles and the summary above a matrix or a figure."""

    titles: tuple[Title, ...]
    summary: tuple[Label, ...]
    summary_rect: Rect
    bounds: Rect


def lay_out_heading(
    context: Context,
    title: str,
    summary: Sequence[str],
    edits: dict[Align, TextEdits],
    over: Rect,
    span: tuple[float, float],
    *,
    size: float,
    may_yield: bool = False,
) -> Heading:
    """Set a heading above `over`, aligned with it as far as that stays within `span`.

    If `may_yield`, the title goes when one of the user's would meet it.
    """
    style, small = context.style, context.small
    align: Align = "left" if context.spec.is_page else style.title_align
    alike = [m.summary for m in context.spec.matrices if len(m.summary) == len(summary)]
    model = _find_widest(tuple(alike), style.font) if alike and summary else summary
    labels, block = set_phrases(summary, style.font, small, span[1] - span[0], align, model)
    left = _align_within(block.width, align, over, span)
    gap = _SUMMARY_GAP * small * (1.6 if over.top < 0 else 1)  # more above a strip's numbers
    bottom = over.top - gap if labels else over.top
    summary_rect = block.move(left, bottom - block.height)
    labels = [label.move(left, summary_rect.top) for label in labels]

    bounds, base = summary_rect, summary_rect.top
    if labels:  # the pad of a title is meant for the edge of an Axes
        base += max(context.edits.title_pad - _TITLE_GAP * small, 0) / 2
    titles: list[Title] = []
    taken: list[tuple[float, float]] = []
    wanted = {side: edit for side, edit in edits.items() if edit.text}
    if align not in edits or edits[align].text is None:
        wanted[align] = edits.get(align, TextEdits())
    for side, edit in wanted.items():
        font = edit.font or style.title_font
        text, fitted = edit.text, edit.size or size
        if text is None:
            text, fitted = _wrap_title(context, title, font, fitted, span[1] - span[0], edit.size)
        if not text:
            continue
        width = font.widest([text]) * fitted * SLACK
        left = _align_within(width, side, over, span)
        if any(
            left < end + fitted / 2 and start < left + width + fitted / 2 for start, end in taken
        ):
            if may_yield and edit.text is None:
                continue
            aside = _step_aside(left, width, taken, fitted / 2, span)
            left, base = (left, bounds.top) if aside is None else (aside, base)
        taken.append((left, left + width))
        titles.append(Title(side, text, left + width * SHIFT[side], base, fitted))
        height = fitted * (0.85 + text.count("\n") * font.line) + context.edits.title_pad
        bounds = Rect(
            min(bounds.left, max(left, span[0])),
            min(bounds.top, base - height),
            max(bounds.right, min(left + width, span[1])),
            over.top,
        )
    return Heading(tuple(titles), tuple(labels), summary_rect, bounds)


def _step_aside(
    left: float,
    width: float,
    taken: list[tuple[float, float]],
    gap: float,
    span: tuple[float, float],
) -> float | None:
    """Move a title just clear of the one other that it meets, if there is room beside that."""
    if len(taken) > 1:
        return None
    start, end = taken[0]
    left = end + gap if left + width / 2 > (start + end) / 2 else start - gap - width
    return left if span[0] <= left <= span[1] - width else None


def _align_within(width: float, align: Align, over: Rect, span: tuple[float, float]) -> float:
    left = over.left + (over.width - width) * SHIFT[align]
    return max(min(left, span[1] - width), span[0]) if width <= span[1] - span[0] else left


def _wrap_title(
    context: Context, title: str, font: Font, size: float, width: float, fixed: float | None
) -> tuple[str, float]:
    lines = wrap(title, font, width / size / SLACK)
    while len(lines) > _MOST_TITLE_LINES + title.count("\n") and size > context.small and not fixed:
        size = max(context.style.limit_size(size * 0.88), context.small)
        lines = wrap(title, font, width / size / SLACK)
    for share in (0.6, 0.75, 0.9):  # leave no word alone on the last line
        even = wrap(title, font, share * width / size)
        if len(even) == len(lines) and " ".join(even).split() == " ".join(lines).split():
            return "\n".join(even), size
    return "\n".join(lines), size


@lru_cache(maxsize=8)
def _find_widest(summaries: tuple[tuple[str, ...], ...], font: Font) -> list[str]:
    return [max(phrases, key=font.width) for phrases in zip(*summaries, strict=True)]


def set_phrases(
    phrases: Sequence[str],
    font: Font,
    size: float,
    width: float,
    align: Align,
    model: Sequence[str] = (),
) -> tuple[list[Label], Rect]:
    """Set whole phrases side by side in as few lines as `width` allows, all about as long.

    Lines break where they would for `model`, so that the summaries of a grid look alike. The
    rectangle round them has its top left corner at (0, 0).
    """
    limit, phrases = max(width / size, 1.0), list(filter(None, phrases))
    model = list(filter(None, model)) or phrases
    if font.widest(model) > limit or "\n" in "".join(phrases):
        lines = [[piece] for phrase in phrases for piece in wrap(phrase, font, limit)]
    else:
        lines = _break_phrases(model, font, limit)
        while len(lines) > 1:
            longest = max(_measure_line(line, font) for line in lines)
            even = _break_phrases(model, font, longest - 0.01)
            if longest <= font.widest(model) or len(even) > len(lines):
                break
            lines = even
        rest = iter(phrases)
        lines = [[next(rest) for _ in line] for line in lines]
    widest = max((_measure_line(line, font) for line in lines), default=0.0)
    labels, step = [], size * font.line * _LEADING
    for row, line in enumerate(lines):
        x = (widest - _measure_line(line, font)) * SHIFT[align]
        for piece in line:
            anchor = x + font.width(piece) * SHIFT[align]
            labels.append(Label(piece, anchor * size, (row + 0.5) * step, size, align, "muted"))
            x += font.width(piece) + PHRASE_GAP
    return labels, Rect(0, 0, widest * size, len(lines) * step)


def _break_phrases(pieces: list[str], font: Font, limit: float) -> list[list[str]]:
    lines: list[list[str]] = []
    for piece in pieces:
        if lines and _measure_line([*lines[-1], piece], font) <= limit:
            lines[-1].append(piece)
        else:
            lines.append([piece])
    return lines


def _measure_line(line: list[str], font: Font) -> float:
    return sum(map(font.width, line)) + PHRASE_GAP * (len(line) - 1)
