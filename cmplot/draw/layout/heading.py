"""Lay out the titles and the summary above a figure, or above each matrix of a grid."""

import math
import re
from collections.abc import Sequence
from typing import NamedTuple

from cmplot.draw.layout.choices import Context
from cmplot.draw.layout.edits import TextEdits
from cmplot.draw.layout.geometry import SHIFT, Label, Rect, Span, enclose
from cmplot.draw.layout.phrases import set_phrases
from cmplot.draw.table_spec import Align
from cmplot.draw.text.fonts import SLACK, Font
from cmplot.draw.text.wrapping import wrap_evenly

# Lengths in ems.
_GAP_ABOVE_MATRIX, _GAP_ABOVE_STRIP, _GAP_ABOVE_GRID = 0.45, 0.72, 0.4
_GAP_BETWEEN_TITLES = 0.5
_TITLE_ASCENT = 0.85

_PERCENTAGE = re.compile(r"[<>]?[\d.,]+%")
_MAX_TITLE_LINES = 2  # a title that needs more lines is made smaller
_TITLE_SHRINK_STEP = 0.88
_REPORT_TITLE_SCALE = 1.25
# Panel letters are placed first, so that a centre title moves out of their way.
_TITLE_ORDER: tuple[Align, ...] = ("left", "right", "center")


class Title(NamedTuple):
    """One of the three titles of an Axes. Its last baseline is the title pad above `y`."""

    align: Align
    text: str
    x: float
    y: float
    size: float


class Heading(NamedTuple):
    """Titles above a summary."""

    titles: tuple[Title, ...]
    summary: tuple[Label, ...]
    summary_rect: Rect
    bounds: Rect


def lay_out_heading(context: Context, over: Rect, span: Span, edges: Span | None) -> Heading:
    """Lay out the figure's heading above `over`, within `span`.

    A left or right title is aligned with `edges` if they are given, and otherwise with `over`.
    """
    spec, style = context.spec, context.style
    is_shown = context.shows("labels" if spec.explicit_title or spec.is_report else "default title")
    title = spec.title if is_shown else ""
    # In a grid, the titles of the main Axes belong to the first matrix.
    edits = dict(context.edits.titles[0]) if context.edits.titles and not spec.is_grid else {}
    scale = style.title_scale * (_REPORT_TITLE_SCALE if spec.is_report else 1)
    size = style.limit_size(context.choices.size * scale)
    if context.in_axes:
        size = style.axes_title_size
    if spec.is_grid and title:
        over = over._replace(top=over.top - _GAP_ABOVE_GRID * size)
    # A figure that chooses its own size must not gain a line when a percentage gains a digit.
    is_natural = context.space.width == math.inf
    model = [_PERCENTAGE.sub("100.0%", phrase) for phrase in spec.summary if is_natural]
    summary = _lay_out_summary(context, spec.summary, over, span, model)
    return _add_titles(context, summary, title, size, edits, over, span, edges)


def lay_out_grid_headings(
    context: Context, matrix: Rect, strips: Rect, gap: float
) -> tuple[Heading, ...]:
    """Lay out each matrix's heading above its `strips`, with all titles at the same height."""
    spec, size = context.spec, context.choices.size
    if not spec.is_grid:
        return ()
    over, span = matrix._replace(top=strips.top), (-gap / 4, strips.right + gap / 4)
    # All summaries break their lines where the widest phrases would, so that they look alike.
    columns = zip(*(each.summary for each in spec.matrices), strict=False)
    widest = [max(phrases, key=context.style.font.width) for phrases in columns]
    summaries = [_lay_out_summary(context, m.summary, over, span, widest) for m in spec.matrices]
    bounds = enclose(summary.bounds for summary in summaries)
    summaries = [summary._replace(bounds=bounds) for summary in summaries]
    edits = context.edits.titles or [()] * len(summaries)
    return tuple(
        _add_titles(context, summary, each.title, size, dict(edit), over, span, None)
        for each, summary, edit in zip(spec.matrices, summaries, edits, strict=True)
    )


def _lay_out_summary(
    context: Context, phrases: Sequence[str], over: Rect, span: Span, model: Sequence[str]
) -> Heading:
    align, size = _get_alignment(context), context.small
    phrases = phrases if context.shows("summary") else ()
    labels, block = set_phrases(phrases, context.style.font, size, span[1] - span[0], align, model)
    gap = (_GAP_ABOVE_STRIP if over.top < -size else _GAP_ABOVE_MATRIX) * size if labels else 0
    left = _align_within(block.width, align, (over.left, over.right), span)
    rect = block.move(left, over.top - gap - block.height)
    return Heading((), tuple(label.move(rect.left, rect.top) for label in labels), rect, rect)


def _add_titles(
    context: Context,
    heading: Heading,
    own_title: str,
    size: float,
    edits: dict[Align, TextEdits],
    over: Rect,
    span: Span,
    edges: Span | None,
) -> Heading:
    """Add the user's titles above `heading`, and `own_title` unless one of them replaces it."""
    style, own_align = context.style, _get_alignment(context)
    is_optional = not (context.spec.explicit_title or context.spec.is_grid)
    size = style.enlarge_for_scripts(size, [own_title])
    titles: list[Title] = []
    rects = [heading.bounds]
    remaining = span  # what earlier titles leave of the first line
    for align in _TITLE_ORDER:
        user_text, user_size, user_font = edits.get(align, TextEdits())
        is_own = user_text is None and align == own_align
        text = own_title if is_own else user_text
        if not text:
            continue
        font, title_size = user_font or style.title_font, user_size or size
        limits, bottom = remaining, heading.bounds.top
        room = (limits[1] - limits[0]) / title_size / SLACK
        if titles and is_own and is_optional and font.width(text) > room:
            continue
        if titles and font.widest(text.split() if is_own else [text]) > room:
            limits, bottom = span, enclose(rects).top
        if is_own:
            may_shrink = not (user_size or context.in_axes)
            width = limits[1] - limits[0]
            text, title_size = _wrap_title(context, text, font, title_size, width, may_shrink)

        width = font.width(text) * title_size * SLACK
        above, below = font.measure_tall_math(text)
        height = title_size * (_TITLE_ASCENT + text.count("\n") * font.line + above + below)
        anchors = edges if edges and align != "center" else (over.left, over.right)
        left = _align_within(width, align, anchors, limits)
        x, y = left + width * SHIFT[align], bottom - below * title_size
        titles.append(Title(align, text, x, y, title_size))
        # As in matplotlib, no room is made at the sides for a title that is too long.
        top = bottom - height - context.edits.title_pad
        rects.append(Rect(max(left, span[0]), top, min(left + width, span[1]), bottom))
        gap = _GAP_BETWEEN_TITLES * title_size
        if align == "left":
            remaining = left + width + gap, remaining[1]
        elif align == "right":
            remaining = remaining[0], left - gap
    return heading._replace(titles=tuple(titles), bounds=enclose(rects))


def _get_alignment(context: Context) -> Align:
    return "left" if context.spec.is_report else context.style.title_align


def _align_within(width: float, align: Align, anchors: Span, limits: Span) -> float:
    """Return the left edge of text aligned with `anchors`, shifted into `limits` if it fits."""
    left = anchors[0] + (anchors[1] - anchors[0] - width) * SHIFT[align]
    if width > limits[1] - limits[0]:
        return left
    return max(min(left, limits[1] - width), limits[0])


def _wrap_title(
    context: Context, title: str, font: Font, size: float, width: float, may_shrink: bool
) -> tuple[str, float]:
    """Return the wrapped title and its font size."""
    max_lines = _MAX_TITLE_LINES + title.count("\n")
    lines = wrap_evenly(title, font, width / size / SLACK)
    while len(lines) > max_lines and size > context.small and may_shrink:
        size = max(context.style.limit_size(size * _TITLE_SHRINK_STEP), context.small)
        lines = wrap_evenly(title, font, width / size / SLACK)
    return "\n".join(lines), size
