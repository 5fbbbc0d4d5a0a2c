"""Fitting class names along an axis: they wrap, rotate, shorten, and only then thin out."""

import math
from bisect import bisect, insort
from collections.abc import Mapping, Sequence
from dataclasses import dataclass, replace
from itertools import pairwise
from typing import NamedTuple

from cmplot.draw.layout import COST_ALL_LETTERS, COST_NAMES
from cmplot.draw.theme import Theme
from cmplot.draw.typeface import LINE, SLACK, quarter
from cmplot.draw.view import Span
from cmplot.draw.wrapping import boxed, printable, share_cut, shorten

NAME_GAP = 0.35  # ems
LONGEST = 26.0  # ems on one line
_WRAP_AT = (11.0, 14.0, 18.0, 22.0)  # ems: the narrowest of these that holds every name is used
_LONGEST_SAMPLED = 13.0  # when they are only a sample of the names
_THINNED_PITCH = 1.7
_MOST_LINES = 4


class Group(NamedTuple):
    name: str
    start: int
    stop: int


@dataclass(frozen=True)
class Names:
    texts: Sequence[str]
    groups: Sequence[Group] = ()
    pinned: Sequence[int] = ()  # classes that keep their name when others cannot
    picked: Mapping[float, str] | None = None  # the user's own ticks, in place of all others


@dataclass(frozen=True)
class Labels:
    """What an axis shows."""

    positions: Sequence[float]
    texts: Sequence[str]
    size: float
    spacing: float  # between neighbours, in points
    angle: float = 0.0
    depth: float = 0.0  # how far they reach from the axis
    lift: float = 0.0  # how far they stand off it, so that slanted lines clear it
    before: float = 0.0  # how far they reach past its start
    after: float = 0.0  # and past its end
    cost: float = 0.0
    of_groups: bool = False
    complete: bool = True  # every class, or every group, is named

    @property
    def pointing(self) -> bool:
        """Whether each needs a tick to show which row it names."""
        return not self.complete and not self.of_groups

    @property
    def gap(self) -> float:
        """Between a name and its row."""
        return max(NAME_GAP * self.size, 2.8)


def select(names: Names, span: Span, size: float, theme: Theme, insist: bool = False) -> Labels:
    """Every class if there is room; else the groups; else classes at even steps.

    The text is as large as fits, up to ``size``, or exactly that if the user ``insist``s.
    """
    floor = size if insist else theme.floor
    if names.picked is not None:
        seen = {at: text for at, text in names.picked.items() if round(at) in span.touched}
        return _spaced(seen, span, size, floor, theme)
    shown = span.touched[:1] if not span.inside else span.inside
    if span.pitch >= floor * theme.pitch - 1e-6 or len(shown) <= 1:
        size = max(min(size, quarter(span.pitch / (theme.pitch + 0.12))), floor)
        texts = [printable(names.texts[index]) for index in shown]
        return Labels(list(shown), texts, size, span.pitch)
    if names.groups:
        labels = group_labels(names.groups, span, size if insist else quarter(0.85 * size), theme)
        if len(labels.positions) > 1 or not span.zoomed:
            return replace(labels, cost=labels.cost + COST_NAMES)
    size = max(min(size, quarter(size * 0.7)), floor)
    step = _round_step(size * _THINNED_PITCH / span.pitch)
    wanted = [*(i for i in names.pinned if i in shown), *(i for i in shown if i % step == 0)]
    kept = [int(position) for position in _apart(wanted, step)]
    texts = [printable(names.texts[index]) for index in kept]
    return Labels(kept, texts, size, step * span.pitch, cost=COST_NAMES, complete=False)


def group_labels(groups: Sequence[Group], span: Span, size: float, theme: Theme) -> Labels:
    """The groups in view, each at its middle. Where they crowd, the larger keep their names."""
    seen = span.touched
    blocks = [(max(g.start, seen.start), min(g.stop, seen.stop), g.name) for g in groups]
    blocks.sort(key=lambda block: block[0] - block[1])
    middles = {(start + stop - 1) / 2: name for start, stop, name in blocks if stop > start}
    labels = _spaced(middles, span, size, theme.floor, theme)
    unnamed = 1 - len(labels.positions) / max(len(middles), 1)
    cost = COST_NAMES * (unnamed + 0.5) if unnamed and middles else 0.0
    return replace(labels, cost=cost, of_groups=True, complete=not cost)


def _spaced(
    texts: Mapping[float, str], span: Span, size: float, floor: float, theme: Theme
) -> Labels:
    """Labels at uneven positions. Where they crowd, the earlier ones stay."""
    kept = _apart(list(texts), floor * theme.pitch / span.pitch - 1e-6)
    spacing = min((b - a for a, b in pairwise(kept)), default=len(span.touched)) * span.pitch
    size = max(min(size, quarter(spacing / (theme.pitch + 0.12))), floor)
    return Labels(kept, [printable(texts[position]) for position in kept], size, spacing)


def beside(labels: Labels, theme: Theme, budget: float) -> Labels:
    """``labels`` written level beside rows, at most ``budget`` points wide."""
    lines = _lines_in(labels, labels.spacing)
    fitted = _within(labels, theme, budget / labels.size / SLACK, lines)
    return replace(fitted, depth=theme.face.widest(fitted.texts) * labels.size * SLACK)


def below(
    labels: Labels,
    theme: Theme,
    budget: float,
    span: Span,
    angle: float | None = None,
    slant: bool = True,
) -> Labels:
    """``labels`` under columns, at most ``budget`` points deep, at ``angle`` or the best one."""
    size = labels.size
    if not angle:
        limit = (labels.spacing - 0.5 * size) / size / SLACK
        lines = 1 if labels.pointing else max(1, min(3, int(budget / size / LINE)))
        level = _within(labels, theme, limit, lines) if angle == 0 else None
        texts = level.texts if level else [boxed(t, theme.face, limit, lines) for t in labels.texts]
        if level or None not in texts:
            return _turned(level or replace(labels, texts=list(map(str, texts))), theme, span, 0)
    # Slanted names lie closer together than their columns do.
    may_slant = slant and labels.complete and labels.spacing * math.sqrt(0.5) >= size * 1.15
    options = []
    for turn in [angle] if angle else [45, 90] if may_slant else [90]:
        sine = max(abs(math.sin(math.radians(turn))), 0.1)
        limit = (budget - 0.5 * size * (turn != 90)) / sine / size / SLACK
        fitted = _within(labels, theme, limit, _lines_in(labels, labels.spacing * sine))
        options.append(_turned(fitted, theme, span, turn))
        if fitted.cost == labels.cost:
            break
    return min(options, key=lambda option: option.cost)


def _turned(labels: Labels, theme: Theme, span: Span, angle: float) -> Labels:
    """Measure ``labels`` at ``angle``. Turned ones hang from the end nearest the axis."""
    sine, cosine = abs(math.sin(math.radians(angle))), abs(math.cos(math.radians(angle)))
    depth = lift = before = after = 0.0
    for text, x in zip(labels.texts, span.at(labels.positions).tolist(), strict=True):
        width = theme.face.widest([text]) * labels.size * SLACK
        height = (text.count("\n") + 1) * LINE * labels.size
        depth = max(depth, width * sine + height * cosine * (0.5 if angle else 1))
        lift = max(lift, (height - 0.6 * labels.size) * cosine / 2 * bool(angle))
        left = right = width / 2 if angle == 0 else height * sine / 2
        if angle:
            left, right = (left + width * cosine, right)[:: 1 if angle > 0 else -1]
        before = max(before, left - (x - span.start))
        after = max(after, right - (span.start + span.length - x))
    return replace(labels, angle=angle, depth=depth + lift, lift=lift, before=before, after=after)


def _within(labels: Labels, theme: Theme, limit: float, lines: int) -> Labels:
    limit = min(int(limit * 4 + 0.01) / 4, LONGEST if labels.complete else _LONGEST_SAMPLED)
    for width in (*(width for width in _WRAP_AT if width < limit and lines > 1), limit):
        texts = [boxed(text, theme.face, width, lines) for text in labels.texts]
        if None not in texts:
            return replace(labels, texts=list(map(str, texts)))
    short = shorten(labels.texts, theme.face, limit, lines, theme.roster)
    cost = COST_ALL_LETTERS * share_cut(labels.texts, short)
    # A sample of the names is for finding one's way; it is not worth smaller text all round.
    return replace(labels, texts=short, cost=labels.cost + cost * labels.complete)


def _lines_in(labels: Labels, spacing: float) -> int:
    """How many lines a name may take and still stand apart from the next."""
    most = 1 if labels.pointing else _MOST_LINES  # a second line would lie on an unnamed row
    return max(1, min(most, int((spacing / labels.size - 0.25) / LINE)))


def _apart(wanted: Sequence[float], distance: float) -> list[float]:
    """Those of ``wanted`` that are ``distance`` from every earlier one, sorted."""
    kept: list[float] = []
    for position in wanted:
        place = bisect(kept, position)
        if all(abs(position - other) >= distance for other in kept[max(place - 1, 0) : place + 1]):
            insort(kept, position)
    return kept


def _round_step(least: float) -> int:
    power = 10 ** math.floor(math.log10(max(least, 1)))
    steps = (digit * power for digit in (1, 2, 2.5, 3, 4, 5, 6, 8, 10))
    return next(int(step) for step in steps if step >= least and step == int(step))
