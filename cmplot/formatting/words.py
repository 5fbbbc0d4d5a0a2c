"""Every phrase that a figure prints, and how a user's replacements and decimal mark apply."""

import re
from collections.abc import Mapping
from functools import partial

from cmplot.formatting import numerals
from cmplot.formatting.numerals import NumberFormatter
from cmplot.formatting.phrases import matrices, results
from cmplot.stats.catalog import METRICS, lookup
from cmplot.utils.messages import did_you_mean

_PHRASES = (*matrices.PHRASES, *results.PHRASES)
_METRIC_NAMES = (name for each in METRICS.values() for name in (each.name, *each.aliases))

WORDS: dict[str, str] = {
    phrase: phrase for phrase in (*_PHRASES, *(lookup(name).label for name in _METRIC_NAMES))
}

_GAP = re.compile(r"\{(\w+)\}")
# Any beta makes an F-score, so WORDS cannot list all their labels.
_F_SCORE = re.compile(r"(?:(?:Macro|Micro|Weighted) )?F[\d.]+")
_DECIMAL_COMMA = str.maketrans({".": ",", ",": "\u2009"})


class Words:
    """The phrases and the decimal mark of one figure."""

    def __init__(self, replacements: Mapping[str, str], decimal: str) -> None:
        for phrase, replacement in replacements.items():
            _check_replacement(phrase, replacement)
        self.replacements, self._has_comma = dict(replacements), decimal == ","

    def __call__(self, phrase: str, **gaps: object) -> str:
        """Give `phrase`, or its replacement, with its gaps filled."""
        assert phrase in WORDS or _F_SCORE.fullmatch(phrase), phrase
        text = self.replacements.get(phrase, phrase)
        if text == phrase and _F_SCORE.fullmatch(phrase):
            text = self.localize(text)
        if text == phrase and phrase.startswith(("Colours:", "Numbers:")):  # in mid-sentence
            gaps = {name: str(gap)[:1].lower() + str(gap)[1:] for name, gap in gaps.items()}
        return _GAP.sub(lambda gap: str(gaps.get(gap[1], gap[0])), text).strip(" ")

    def localize(self, number: str) -> str:
        """Give a spelled number with this figure's decimal mark."""
        return number.translate(_DECIMAL_COMMA) if self._has_comma else number

    def localize_formatter(self, form: NumberFormatter) -> NumberFormatter:
        """Give `form`, with this figure's decimal mark."""
        return partial(self._spell, form) if self._has_comma else form

    def count(self, count: int) -> str:
        """Spell a whole number."""
        return self.localize(numerals.number(count))

    def _spell(self, form: NumberFormatter, value: float) -> str:
        return self.localize(form(value))


def _check_replacement(phrase: object, replacement: object) -> None:
    if not isinstance(phrase, str) or not (phrase in WORDS or _F_SCORE.fullmatch(phrase)):
        raise ValueError(
            f"words= has {phrase!r}, which no figure prints.{did_you_mean(phrase, WORDS)}"
            " cmplot.WORDS lists every phrase; name the classes with classes=."
        )
    if not isinstance(replacement, str):
        raise TypeError(f'words= gives {replacement!r} for {phrase!r}. Give text, or "" for none.')
    gaps = _GAP.findall(phrase)
    if unknown := [gap for gap in _GAP.findall(replacement) if gap not in gaps and len(gap) > 1]:
        known = (
            f"Keep its own: {', '.join(f'{{{gap}}}' for gap in gaps)}." if gaps else "It has none."
        )
        if "$" not in replacement:  # braces in a formula are not gaps
            raise ValueError(f"words= gives {phrase!r} the gap {{{unknown[0]}}}. {known}")
