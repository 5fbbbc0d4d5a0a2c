"""Making strings fit a width: wrapping them, and shortening them while they stay distinct."""

import re
import unicodedata
from bisect import bisect_left, bisect_right
from collections import Counter
from collections.abc import Iterable, Sequence
from functools import cached_property, lru_cache

from cmplot.draw.typeface import Typeface

# A line may end after a space, after a joining mark between two words, or after an ideograph.
_BREAKS = re.compile(r"(?<= )|(?<=…)(?=\w)|(?<=\w[_/-])(?=[^\W\d])|(?<=[\u2e80-\u9fff])(?=\w)")
_UNPRINTABLE = re.compile("[\x00-\x1f\x7f-\x9f\ud800-\udfff\ufffe\uffff]")


def printable(text: str) -> str:
    """``text`` on one line, without the control characters that would corrupt an SVG."""
    return _UNPRINTABLE.sub("\ufffd", re.sub(r"[\t\n\r]+", " ", text))


def _lines(text: str, face: Typeface, limit: float) -> list[str]:
    if face.width(text) <= limit:
        return [text]
    lines = [""]
    for word in _BREAKS.split(text):
        if lines[-1] and face.width((lines[-1] + word).rstrip()) > limit:
            lines.append("")
        lines[-1] += word
    return [line.rstrip() for line in lines]


def wrap(text: str, face: Typeface, limit: float) -> list[str]:
    """All of ``text`` in lines of at most ``limit`` ems, breaking inside a word only if it must."""
    lines = []
    for paragraph in text.split("\n"):
        for line in _lines(printable(paragraph), face, limit):
            while len(line) > 1 and face.width(line) > limit:
                ends = range(2, len(line) + 1)
                end = 1 + bisect_left(ends, True, key=lambda n: face.width(line[:n]) > limit)
                lines.append(line[:end])
                line = line[end:]
            lines.append(line)
    return lines


@lru_cache(maxsize=1 << 13)
def boxed(text: str, face: Typeface, limit: float, lines: int) -> str | None:
    """``text`` wrapped between words into at most ``lines`` lines, or None if it will not go."""
    wrapped = _lines(text, face, limit) if lines > 1 else [text]
    fits = len(wrapped) <= lines and face.widest(wrapped) <= limit
    return "\n".join(wrapped) if fits else None


def _clipped(text: str, face: Typeface, limit: float, lines: int, tail: str = "") -> str:
    def cut(end: int) -> str | None:
        return boxed(text[:end].rstrip(" …") + "…" + tail, face, limit, lines)

    if (whole := boxed(text + tail, face, limit, lines)) is not None:
        return whole
    longest = min(len(text), int(limit * lines * 4))  # no letter is under a quarter of an em
    end = bisect_left(range(1, longest), True, key=lambda n: cut(n) is None)
    return cut(end) or tail.strip() or "…"


class Roster:
    """Every name on a figure. Knowing them all, it cuts one so that it stands for no other."""

    def __init__(self, names: Iterable[str]) -> None:
        self._given = list(names)

    @cached_property
    def places(self) -> dict[str, int]:
        return {printable(name): place for place, name in reversed(list(enumerate(self._given)))}

    @cached_property
    def _sorted(self) -> list[str]:
        return sorted(self.places)

    def partings(self, name: str) -> list[int]:
        """Each position at which some other name begins to differ from ``name``."""
        found, shared = [], len(name) + 1
        while shared > 0:
            prefix = name[:shared] if shared <= len(name) else name + "\0"
            first = bisect_left(self._sorted, prefix[: len(name)])
            after = bisect_right(self._sorted, prefix, key=lambda other: other[: len(prefix)])
            outside = self._sorted[max(first - 1, 0) : first] + self._sorted[after : after + 1]
            if not outside:
                break
            shared = max(_common(name, other) for other in outside)
            found.append(shared)
        return found[::-1]


def _common(a: str, b: str) -> int:
    differing = (at for at, (x, y) in enumerate(zip(a, b, strict=False)) if x != y)
    return next(differing, min(len(a), len(b)))


def shorten(
    texts: Sequence[str], face: Typeface, limit: float, lines: int, roster: Roster
) -> list[str]:
    """Each of ``texts`` wrapped, and cut if need be, so that it can be told from every other."""
    if not all(text in roster.places for text in texts):  # the user has renamed them
        roster = Roster(texts)
    short = {text: _shortened(text, face, limit, lines, roster) for text in texts}
    uses = Counter(label.replace("\n", "").replace(" ", "") for label in short.values())
    for text, label in short.items():
        if "…" in label and uses[label.replace("\n", "").replace(" ", "")] > 1:
            short[text] = _clipped(text, face, limit, lines, f" #{roster.places[text]}")
    return [short[text] for text in texts]


def _shortened(text: str, face: Typeface, limit: float, lines: int, roster: Roster) -> str:
    """The start of ``text``, then the words in which it differs from others, or else its place."""
    if (whole := boxed(text, face, limit, lines)) is not None:
        return whole
    kept = [False] * len(text)
    for at in roster.partings(text):
        before = re.search(r"(?<![^\W_])[^\W_]{0,8}$", text[:at])
        after = re.match(r".?[^\W_]{0,8}", text[at:])
        start = before.start() if before else max(at - 2, 0)
        # In the first word, the letter that differs is enough: the start will be kept anyway.
        stop = min(at + (after.end() if after and start else 1), len(text))
        kept[start:stop] = [True] * (stop - start)

    def cut(head: int) -> str | None:
        marked = "".join(c if at < head or kept[at] else "\0" for at, c in enumerate(text))
        return boxed(re.sub(" *\0+[\0 ]*", "…", marked), face, limit, lines)

    if cut(1) is None:
        return _clipped(text, face, limit, lines, f" #{roster.places[text]}")
    head = bisect_left(range(1, len(text)), True, key=lambda head: cut(head) is None)
    return cut(head) or cut(1) or ""


def isolated(name: str) -> str:
    """``name`` fenced so that, if it runs right to left, it does not turn a sentence round."""
    reversing = any(unicodedata.bidirectional(c) in ("R", "AL") for c in name)
    return f"\u200e{name}\u200e" if reversing else name


def share_cut(texts: Sequence[str], labels: Sequence[str]) -> float:
    """How much of ``texts`` their ``labels`` leave out, from 0 to 1."""
    cut = sum(
        max(1, len(text) - len(label))
        for text, label in zip(texts, labels, strict=True)
        if label.count("…") > text.count("…")
    )
    return cut / max(1, sum(map(len, texts)))
