"""The phrases that figures and tables print, with the user's replacements and decimal mark."""

import math
import re
from collections.abc import Iterable, Mapping

from cmplot.formatting import numerals
from cmplot.formatting.numerals import NumberFormatter
from cmplot.formatting.phrases import matrices, results, tables
from cmplot.stats.catalog import METRICS, lookup
from cmplot.utils.messages import did_you_mean, escape_controls

_PHRASES = (*matrices.PHRASES, *results.PHRASES, *tables.PHRASES)
_METRIC_NAMES = (name for each in METRICS.values() for name in (each.name, *each.aliases))

WORDS: dict[str, str] = {
    phrase: phrase for phrase in (*_PHRASES, *(lookup(name).label for name in _METRIC_NAMES))
}

_PLACEHOLDER = re.compile(r"\{(\w+)\}")
# Any beta makes an F-score, so WORDS cannot list all their labels.
_F_SCORE = re.compile(r"(?:(?:Macro|Micro|Weighted) )?F[\d.]+")
_SMALLEST_P = 0.001


def is_phrase(text: object) -> bool:
    """Return True if `text` is a phrase that ``words=`` can replace."""
    return isinstance(text, str) and (text in WORDS or bool(_F_SCORE.fullmatch(text)))


def to_one_line(name: object) -> str:
    """Return a user's name for something as one line of printable text."""
    return " ".join(escape_controls(str(name)).split())


def format_ends(low: float, high: float, formatters: Iterable[NumberFormatter]) -> tuple[str, str]:
    """Format the ends of an interval with the first of `formatters` that tells them apart.

    With very many items, the usual decimals would make an interval look like a point.
    """
    for formatter in formatters:
        start, end = formatter(low), formatter(high)
        if start != end or low == high:
            break
    return start, end


class Words:
    """The phrases and the decimal mark of one figure or table.

    Call it with an English phrase and the values of its placeholders to get the text to print.

    Examples
    --------
    >>> words = Words({"{n} subjects": "{n} Personen"}, ",")
    >>> words("{n} subjects", n=12), words.level(0.975)
    ('12 Personen', '97,5%')
    """

    def __init__(self, replacements: Mapping[str, str], decimal: str) -> None:
        for phrase, replacement in replacements.items():
            _check_replacement(phrase, replacement)
        # Control characters are not allowed in XML, so they would break an SVG file.
        self.replacements = {
            phrase: "\n".join(escape_controls(text).splitlines())
            for phrase, text in replacements.items()
        }
        self.decimal = decimal

    def __call__(self, phrase: str, **values: object) -> str:
        """Return `phrase`, or its replacement, with its placeholders filled in."""
        assert is_phrase(phrase), phrase
        text = self.replacements.get(phrase, phrase)
        if text == phrase and _F_SCORE.fullmatch(phrase):
            text = self.localize(text)
        if text == phrase and phrase.startswith(("Colours:", "Numbers:")):
            # English continues in lower case after the colon. Other languages may not.
            values = {name: str(v)[:1].lower() + str(v)[1:] for name, v in values.items()}
        return _PLACEHOLDER.sub(lambda match: str(values.get(match[1], match[0])), text).strip(" ")

    def localize(self, number: str) -> str:
        """Convert a formatted number to the chosen decimal mark."""
        return numerals.with_decimal_comma(number) if self.decimal == "," else number

    def count(self, count: int) -> str:
        """Format an integer."""
        return self.localize(numerals.number(count))

    def level(self, level: float) -> str:
        """Format a confidence level, such as "95%"."""
        return self.localize(f"{level * 100:g}%")

    def p_value(self, p: float, aligned: bool = False) -> str:
        """Format a p-value, or return "" for NaN. With `aligned`, it always has three decimals."""
        if math.isnan(p):
            return ""
        if p < _SMALLEST_P:
            return self.localize(f"<{_SMALLEST_P}")
        return self.localize(numerals.share(p, 3 if aligned or p < 0.1 else 2, "", 1))

    def interval(
        self, low: float, high: float, formatters: NumberFormatter | Iterable[NumberFormatter]
    ) -> str:
        """Format an interval, such as "92.4–93.4", or return "" if an end is NaN."""
        if math.isnan(low) or math.isnan(high):
            return ""
        start, end = format_ends(low, high, [formatters] if callable(formatters) else formatters)
        if start[0] in "+−" or end[0] in "+−<>":  # a dash next to a sign would be misread
            return self("{low} to {high}", low=start, high=end)
        return f"{start}–{end}"


def _check_replacement(phrase: str, replacement: object) -> None:
    """Raise an error for an unknown phrase, or a replacement with an unknown placeholder."""
    if not is_phrase(phrase):
        raise ValueError(
            f"words= has {phrase!r}, which no figure prints.{did_you_mean(phrase, WORDS)}"
            " cmplot.WORDS lists every phrase; name the classes with classes=."
        )
    if not isinstance(replacement, str):
        raise TypeError(f'words= gives {replacement!r} for {phrase!r}. Use text, or "" for none.')
    if "$" in replacement:  # braces in a formula are not placeholders
        return
    known = _PLACEHOLDER.findall(phrase)
    for name in _PLACEHOLDER.findall(replacement):
        if name not in known and len(name) > 1:
            listed = ", ".join(f"{{{each}}}" for each in known)
            advice = f"Keep its own: {listed}." if known else "It has none."
            raise ValueError(f"words= gives {phrase!r} the placeholder {{{name}}}. {advice}")
