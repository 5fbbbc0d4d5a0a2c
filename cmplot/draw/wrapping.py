"""Making strings fit a width: wrapping them, and shortening them while they stay distinct."""

import re
from bisect import bisect_left
from collections import defaultdict
from collections.abc import Sequence
from functools import lru_cache

from cmplot.draw.typeface import Typeface

# A line may end after a space, after a joining mark between two words, or after an ideograph.
_BREAKS = re.compile(r"(?<= )|(?<=\w[_/-])(?=[^\W\d])|(?<=[\u2e80-\u9fff])(?=\w)")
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


def shorten(texts: Sequence[str], face: Typeface, limit: float, lines: int = 1) -> list[str]:
    """Each of ``texts`` wrapped, and cut if need be, so that different texts stay different."""
    distinct = list(dict.fromkeys(texts))
    short = {text: _clipped(text, face, limit, lines) for text in distinct}
    for _ in range(2):
        for alike in _clashes(short):
            start = _parting(alike)
            head = _clipped(alike[0][:start], face, limit * lines * 0.35, 1).rstrip(" …")
            for text in alike:
                if "…" in short[text]:
                    short[text] = _clipped(f"{head}…{text[start:]}", face, limit, lines)
    if _clashes(short):
        for place, text in enumerate(distinct):
            if "…" in short[text]:
                short[text] = _clipped(text, face, limit, lines, f" #{place}")
    return [short[text] for text in texts]


def _clashes(short: dict[str, str]) -> list[list[str]]:
    """Groups of texts of which a shortened one could be taken for another."""
    alike = defaultdict(list)
    for text, label in short.items():
        alike[label.replace("\n", "").replace(" ", "") if "…" in label else text].append(text)
    return [texts for texts in alike.values() if len(texts) > 1]


def _parting(texts: list[str]) -> int:
    """Where ``texts`` begin to differ, moved back to the start of that word if it is near."""
    first, last = min(texts), max(texts)
    differs = (at for at, (a, b) in enumerate(zip(first, last, strict=False)) if a != b)
    shared = first[: next(differs, len(first))]
    word = re.search(r"(?<![^\W_])[^\W_]{0,6}$", shared)
    return word.start() if word else len(shared)


def share_cut(texts: Sequence[str], labels: Sequence[str]) -> float:
    """How much of ``texts`` their ``labels`` leave out, from 0 to 1."""
    cut = sum(
        max(1, len(text) - len(label))
        for text, label in zip(texts, labels, strict=True)
        if label.count("…") > text.count("…")
    )
    return cut / max(1, sum(map(len, texts)))
