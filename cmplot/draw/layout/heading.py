"""The titles and the summary above a figure, or above each matrix of a grid."""

from collections.abc import Sequence
from typing import NamedTuple

from cmplot.draw.layout.choices import Context
from cmplot.draw.layout.edits import TextEdits
from cmplot.draw.layout.geometry import SHIFT, Label, Rect, enclose, overlap
from cmplot.draw.layout.phrases import set_phrases
from cmplot.draw.table_spec import Align
from cmplot.draw.text.fonts import SLACK, Font
from cmplot.draw.text.wrapping import wrap_evenly

Span = tuple[float, float]  # the left and right edge that text may reach
# Lengths in ems.
_GAP_OVER_MATRIX, _GAP_OVER_STRIP, _GAP_OVER_GRID = 0.45, 0.72, 0.4
_TITLE_HEIGHT = 0.85  # above its baseline
_MOST_TITLE_LINES, _TITLE_SHRINK = 2, 0.88  # a title shrinks before it takes more lines
_PAGE_TITLE_SCALE = 1.25


class Title(NamedTuple):
    """One of the three titles of an Axes. Its last baseline lies the title's pad above `y`."""

    align: Align
    text: str
    x: float
    y: float
    size: float


class Heading(NamedTuple):
    """Titles over a summary."""

    titles: tuple[Title, ...]
    summary: tuple[Label, ...]
    summary_rect: Rect
    bounds: Rect


def lay_out_heading(context: Context, over: Rect, span: Span) -> Heading:
    """Set the figure's heading above `over`, aligned with it as far as `span` allows."""
    spec, style = context.spec, context.style
    is_kept = context.shows("labels" if spec.title_asked or spec.is_report else "default title")
    edits = dict(context.edits.titles[0]) if context.edits.titles and not spec.is_grid else {}
    size = context.choices.size * style.title_scale * (_PAGE_TITLE_SCALE if spec.is_report else 1)
    if spec.is_grid and is_kept and spec.title:
        over = over._replace(top=over.top - _GAP_OVER_GRID * size)
    summary = _set_summary(context, spec.summary, over, span)
    return _add_titles(
        context, summary, spec.title if is_kept else "", style.limit_size(size), edits, over, span
    )


def lay_out_grid_headings(
    context: Context, matrix: Rect, strips: Rect, gap: float
) -> tuple[Heading, ...]:
    """Set each matrix's heading above its `strips`, with all the titles level."""
    spec, font = context.spec, context.style.font
    if not spec.is_grid:
        return ()
    over, span = matrix._replace(top=strips.top), (-gap / 4, strips.right + gap / 4)
    model = [
        max(alike, key=font.width)
        for alike in zip(*(m.summary for m in spec.matrices), strict=False)
    ]
    summaries = [_set_summary(context, each.summary, over, span, model) for each in spec.matrices]
    bounds = enclose(summary.bounds for summary in summaries)
    edits = context.edits.titles or [()] * len(summaries)
    return tuple(
        _add_titles(
            context,
            summary._replace(bounds=bounds),
            each.title,
            context.choices.size,
            dict(edit),
            over,
            span,
        )
        for each, summary, edit in zip(spec.matrices, summaries, edits, strict=True)
    )


def _set_summary(
    context: Context, phrases: Sequence[str], over: Rect, span: Span, model: Sequence[str] = ()
) -> Heading:
    align, phrases = _get_align(context), phrases if context.shows("summary") else ()
    labels, block = set_phrases(
        phrases, context.style.font, context.small, span[1] - span[0], align, model
    )
    gap = (_GAP_OVER_STRIP if over.top < 0 else _GAP_OVER_MATRIX) * context.small if labels else 0
    rect = block.move(_align_within(block.width, align, over, span), over.top - gap - block.height)
    return Heading((), tuple(label.move(rect.left, rect.top) for label in labels), rect, rect)


def _add_titles(
    context: Context,
    heading: Heading,
    own: str,
    size: float,
    edits: dict[Align, TextEdits],
    over: Rect,
    span: Span,
) -> Heading:
    """Put the user's titles above `heading`, and then cmplot's `own` unless one replaces it."""
    style, align, base = context.style, _get_align(context), heading.bounds.top
    wanted = {side: edit for side, edit in edits.items() if edit.text}
    if (edit := edits.get(align, TextEdits())).text is None:
        wanted[align] = edit
    size = style.enlarge_for_scripts(size, [own])
    titles: list[Title] = []
    taken: list[Rect] = []
    for side, (given, given_size, given_font) in wanted.items():
        font, text, fitted = given_font or style.title_font, given, given_size or size
        if text is None:
            text, fitted = _wrap_title(
                context, own, font, fitted, span[1] - span[0], not given_size
            )
        width = font.widest([text]) * fitted * SLACK
        above, below = font.measure_tall_math(text)
        height = fitted * (_TITLE_HEIGHT + text.count("\n") * font.line + above + below)
        height += context.edits.title_pad
        rect = Rect(0, base - height, width, base).move(_align_within(width, side, over, span), 0)
        is_unasked = given is None and not (context.spec.title_asked or context.spec.is_grid)
        if not text or (is_unasked and _find_met(rect, taken, fitted / 2)):
            continue
        taken.append(rect := _step_aside(rect, taken, fitted / 2, span))
        x, y = rect.left + width * SHIFT[side], rect.bottom - below * fitted
        titles.append(Title(side, text, x, y, fitted))
    # As in matplotlib, a title that is too long for the page takes no room beside it.
    within = (r._replace(left=max(r.left, span[0]), right=min(r.right, span[1])) for r in taken)
    return heading._replace(titles=tuple(titles), bounds=enclose([heading.bounds, *within]))


def _find_met(rect: Rect, others: list[Rect], gap: float) -> Rect | None:
    wider = rect._replace(left=rect.left - gap, right=rect.right + gap)
    return next((other for other in others if overlap(wider, other)), None)


def _step_aside(rect: Rect, others: list[Rect], gap: float, span: Span) -> Rect:
    """Move a title clear of the others: along its line if there is room, and else above them."""
    if (met := _find_met(rect, others, gap)) is None:
        return rect
    is_after = rect.middle[0] > met.middle[0]
    aside = rect.move(met.right + gap - rect.left if is_after else met.left - gap - rect.right, 0)
    if span[0] <= aside.left and aside.right <= span[1] and not _find_met(aside, others, gap / 2):
        return aside
    return rect.move(0, enclose(others).top - rect.bottom)


def _get_align(context: Context) -> Align:
    return "left" if context.spec.is_report else context.style.title_align


def _align_within(width: float, align: Align, over: Rect, span: Span) -> float:
    left = over.left + (over.width - width) * SHIFT[align]
    return max(min(left, span[1] - width), span[0]) if width <= span[1] - span[0] else left


def _wrap_title(
    context: Context, title: str, font: Font, size: float, width: float, may_shrink: bool
) -> tuple[str, float]:
    lines, most = (
        wrap_evenly(title, font, width / size / SLACK),
        _MOST_TITLE_LINES + title.count("\n"),
    )
    while len(lines) > most and size > context.small and may_shrink:
        size = max(context.style.limit_size(size * _TITLE_SHRINK), context.small)
        lines = wrap_evenly(title, font, width / size / SLACK)
    return "\n".join(lines), size
