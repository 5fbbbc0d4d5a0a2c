"""Fit strings to a width in ems, by wrapping them or by shortening them unambiguously."""

import re
import unicodedata
from bisect import bisect_left, bisect_right
from collections import Counter
from collections.abc import Iterable, Sequence
from functools import cached_property, lru_cache
from itertools import pairwise

from cmplot.draw.text.fonts import Font
from cmplot.draw.text.markup import MATH

_NARROWER_LIMITS = (0.6, 0.72, 0.85)  # fractions of the limit, tried to even out the lines
# A line may end after a space, after _ / - . or … between words, or after a CJK character.
_BREAKS = re.compile(
    r"(?<= )|(?<=…)(?=\w)|(?<=\w[_/-])(?=[^\W\d])|(?<=\w\w\.)(?=[^\W\d])|(?<=[\u2e80-\u9fff])(?=\w)"
)
_UNPRINTABLE = re.compile("[\x00-\x1f\x7f-\x9f\ud800-\udfff\ufffe\uffff]")


def make_printable(text: str) -> str:
    """Return `text` on one line, without the control characters that make an SVG invalid."""
    return _UNPRINTABLE.sub("\ufffd", re.sub(r"[\t\n\r]+", " ", text))


def _split_words(text: str, font: Font) -> list[str]:
    """Split `text` wherever a line may end, which is never inside a formula."""
    masked = MATH.sub(lambda found: "x" * len(found[0]), text) if font.is_math(text) else text
    ends = [0, *(found.start() for found in _BREAKS.finditer(masked)), len(text)]
    return [text[start:stop] for start, stop in pairwise(ends)]


def _break_lines(text: str, font: Font, limit: float) -> list[str]:
    if font.width(text) <= limit:
        return [text]
    lines = [""]
    for word in _split_words(text, font):
        if lines[-1] and font.width((lines[-1] + word).rstrip()) > limit:
            lines.append("")
        lines[-1] += word
    return [line.rstrip() for line in lines]


def wrap(text: str, font: Font, limit: float) -> list[str]:
    """Return `text` as lines no wider than `limit`, breaking inside a word only if necessary."""
    lines = []
    for paragraph in text.split("\n"):
        for line in _break_lines(make_printable(paragraph), font, limit):
            while len(line) > 1 and font.width(line) > limit and not font.is_math(line):
                ends = range(2, len(line) + 1)
                end = 1 + bisect_left(ends, True, key=lambda n: font.width(line[:n]) > limit)
                lines.append(line[:end])
                line = line[end:]
            lines.append(line)
    return lines


def wrap_evenly(text: str, font: Font, limit: float) -> list[str]:
    """Wrap `text` into as many lines as `wrap` does, but of more equal length."""
    lines = wrap(text, font, limit)
    if len(lines) == 1:
        return lines
    # Narrower than this, a word would be split, or the text would need another line.
    narrowest = max(font.widest(_split_words(text, font)), sum(map(font.width, lines)) / len(lines))
    for narrower in (share * limit for share in _NARROWER_LIMITS):
        if narrower >= narrowest and len(even := wrap(text, font, narrower)) == len(lines):
            return even
    return lines


@lru_cache(maxsize=1 << 13)
def wrap_whole(text: str, font: Font, limit: float, lines: int) -> str | None:
    """Wrap `text` between words into at most `lines` lines. Return None if it does not fit."""
    wrapped = _break_lines(text, font, limit) if lines > 1 else [text]
    fits = len(wrapped) <= lines and font.widest(wrapped) <= limit
    return "\n".join(wrapped) if fits else None


def _truncate(text: str, font: Font, limit: float, lines: int, tail: str = "") -> str:
    """Return as much of the start of `text` as fits, followed by an ellipsis and `tail`."""

    def cut(end: int) -> str | None:
        return wrap_whole(text[:end].rstrip(" …") + "…" + tail, font, limit, lines)

    if (whole := wrap_whole(text + tail, font, limit, lines)) is not None:
        return whole
    longest = min(len(text), int(limit * lines * 4))  # no letter is under a quarter of an em
    end = bisect_left(range(1, longest), True, key=lambda n: cut(n) is None)
    return cut(end) or tail.strip() or "…"


class NameIndex:
    """All the class names of a figure, indexed to find the characters that distinguish each."""

    def __init__(self, names: Iterable[str]) -> None:
        self._names = list(names)

    @cached_property
    def positions(self) -> dict[str, int]:
        """The first position of each name in the class order."""
        numbered = reversed(list(enumerate(self._names)))
        return {make_printable(name): position for position, name in numbered}

    @cached_property
    def _sorted(self) -> list[str]:
        return sorted(self.positions)

    def find_first_differences(self, name: str) -> list[int]:
        """Return each index at which some other name first differs from `name`.

        The names that share a prefix are adjacent when sorted, so we only look at the neighbours
        of that run, for ever shorter prefixes.
        """
        found, shared = [], len(name) + 1
        while shared > 0:
            prefix = name[:shared] if shared <= len(name) else name + "\0"
            first = bisect_left(self._sorted, prefix[: len(name)])
            after = bisect_right(self._sorted, prefix, key=lambda other: other[: len(prefix)])
            outside = self._sorted[max(first - 1, 0) : first] + self._sorted[after : after + 1]
            if not outside:
                break
            shared = max(_common_prefix_length(name, other) for other in outside)
            found.append(shared)
        return found[::-1]


def _common_prefix_length(a: str, b: str) -> int:
    differing = (at for at, (x, y) in enumerate(zip(a, b, strict=False)) if x != y)
    return next(differing, min(len(a), len(b)))


@lru_cache(maxsize=64)
def shorten(
    texts: tuple[str, ...], font: Font, limit: float, lines: int, index: NameIndex
) -> tuple[str, ...]:
    """Wrap each of `texts`, and shorten those that do not fit, keeping all of them distinct."""
    if not all(text in index.positions for text in texts):  # the user has renamed them
        index = NameIndex(texts)
    short = {text: _shorten_one(text, font, limit, lines, index) for text in texts}
    uses = Counter(label.replace("\n", "").replace(" ", "") for label in short.values())
    for text, label in short.items():
        if "…" in label and uses[label.replace("\n", "").replace(" ", "")] > 1:
            short[text] = _truncate(text, font, limit, lines, f" #{index.positions[text]}")
    return tuple(short[text] for text in texts)


def _shorten_one(text: str, font: Font, limit: float, lines: int, index: NameIndex) -> str:
    """Keep the start of `text` and the words that distinguish it, or else add its position."""
    if (whole := wrap_whole(text, font, limit, lines)) is not None:
        return whole
    if font.is_math(text):  # half a formula means nothing
        return text
    kept = [False] * len(text)
    for at in index.find_first_differences(text):
        before = re.search(r"(?<![^\W_])[^\W_]{0,8}$", text[:at])
        after = re.match(r".?[^\W_]{0,8}", text[at:])
        start = before.start() if before else max(at - 2, 0)
        # In the first word, the letter that differs is enough: the start will be kept anyway.
        stop = min(at + (after.end() if after and start else 1), len(text))
        kept[start:stop] = [True] * (stop - start)

    def cut(head: int) -> str | None:
        marked = "".join(c if at < head or kept[at] else "\0" for at, c in enumerate(text))
        return wrap_whole(re.sub(" *\0+[\0 ]*", "…", marked), font, limit, lines)

    if cut(1) is None:
        return _truncate(text, font, limit, lines, f" #{index.positions[text]}")
    head = bisect_left(range(1, len(text)), True, key=lambda head: cut(head) is None)
    return cut(head) or cut(1) or ""


def isolate(name: str) -> str:
    """Put direction marks around a right-to-left `name`, so that it cannot reorder a sentence."""
    is_rtl = any(unicodedata.bidirectional(c) in ("R", "AL") for c in name)
    return f"\u200e{name}\u200e" if is_rtl else name


def measure_cut(texts: Sequence[str], labels: Sequence[str]) -> float:
    """Return the fraction of the characters of `texts` that their shortened `labels` omit."""
    if texts == labels:
        return 0.0
    cut = sum(
        max(1, len(text) - len(label))
        for text, label in zip(texts, labels, strict=True)
        if label.count("…") > text.count("…")
    )
    return cut / max(1, sum(map(len, texts)))
