"""Format numbers for figures and tables.

Halves round up, scientific notation is never used, and NaN is a dash. Unless the user has fixed
the decimals, a value that is not 0 (or a share that is not 1) never prints as if it were.
"""

import math
from collections.abc import Callable
from dataclasses import dataclass, replace
from functools import partial

NumberFormatter = Callable[[float], str]

DASH = "–"
MINUS = "−"
# 0.145 is stored as slightly less than its decimal value, and must still round up.
_ROUNDING_TOLERANCE = 1 + 1e-14
_DECIMAL_COMMA = str.maketrans({".": ",", ",": "\u2009"})


@dataclass(frozen=True)
class NumberFormat:
    """How one figure writes its numbers. Most methods return a function from a value to text.

    Attributes
    ----------
    percent : bool
        Write shares as percentages. Otherwise they are fractions of 1.
    decimals : int, optional
        The decimals of shares, if the user has fixed them. Shares are then plainly rounded.
    decimal_mark : {".", ","}

    Examples
    --------
    >>> NumberFormat().share()(0.0004), NumberFormat(percent=False, decimals=2).share()(0.0004)
    ('<0.1%', '0.00')
    """

    percent: bool = True
    decimals: int | None = None
    decimal_mark: str = "."

    @property
    def factor(self) -> int:
        """What a share is multiplied by before it is written."""
        return 100 if self.percent else 1

    @property
    def unit(self) -> str:
        """What follows a share."""
        return "%" if self.percent else ""

    def share_decimals(self, extra: int = 0) -> int:
        """Return the decimals of a share: the user's, or else `extra` more than in 92.9%."""
        return (1 if self.percent else 3) + extra if self.decimals is None else self.decimals

    def for_summary(self) -> "NumberFormat":
        """Return the format for headline metrics, which the cells' few decimals must not round."""
        usual = replace(self, decimals=None)
        return self if self.share_decimals() > usual.share_decimals() else usual

    def share(self, extra: int = 0, unit: bool = True) -> NumberFormatter:
        """Return a formatter for shares, with or without the % sign."""
        return self._localized(
            share,
            decimals=self.share_decimals(extra),
            unit=self.unit if unit else "",
            whole=self.factor,
            plain=self.decimals is not None,
        )

    def share_change(self, extra: int = 0) -> NumberFormatter:
        """Return a formatter for differences of shares, in percentage points or as fractions."""
        return self._localized(change, decimals=self.share_decimals(extra), factor=self.factor)

    def share_tick(self, unit: bool = True) -> NumberFormatter:
        """Return a formatter for the ticks on an axis of shares."""
        return self._localized(tick, factor=self.factor, unit=self.unit if unit else "")

    def number(self, decimals: int = 0, grouped: bool = True) -> NumberFormatter:
        """Return a formatter for counts, weights and coefficients."""
        is_fixed = decimals == self.decimals
        return self._localized(number, decimals=decimals, grouped=grouped, plain=is_fixed)

    def change(self, decimals: int = 0) -> NumberFormatter:
        """Return a formatter for differences of counts, weights and coefficients."""
        return self._localized(change, decimals=decimals)

    def tick(self) -> NumberFormatter:
        """Return a formatter for the ticks on an axis of counts, weights or coefficients."""
        return self._localized(tick)

    def _localized(self, function: Callable[..., str], **options: object) -> NumberFormatter:
        # Partials, unlike closures, let a figure be pickled.
        formatter = partial(function, **options)
        return formatter if self.decimal_mark == "." else partial(_format_with_comma, formatter)


def with_decimal_comma(text: str) -> str:
    """Return a formatted number with a decimal comma, and thin spaces between thousands."""
    return text.translate(_DECIMAL_COMMA)


def _format_with_comma(formatter: NumberFormatter, value: float) -> str:
    return with_decimal_comma(formatter(value))


def _round_to_units(value: float, decimals: int) -> int:
    """Return the magnitude of `value` in units of its last printed digit."""
    scaled: float = abs(value) * 10**decimals
    if float(scaled).is_integer():
        return int(scaled)
    return math.floor(scaled * _ROUNDING_TOLERANCE + 0.5)


def _format_units(units: int, decimals: int, grouped: bool = True) -> str:
    whole, part = divmod(units, 10**decimals)
    text = f"{whole:,}" if grouped else str(whole)
    return f"{text}.{part:0{decimals}}" if decimals else text


def number(value: float, decimals: int = 0, grouped: bool = True, plain: bool = False) -> str:
    """Format a count, weight or coefficient. With `plain`, a small value may round to 0.

    >>> number(12345), number(2.5), number(0.004, 2), number(0.004, 2, plain=True)
    ('12,345', '3', '<0.01', '0.00')
    """
    if math.isnan(value):
        return DASH
    sign = MINUS if value < 0 else ""
    if math.isinf(value):
        return sign + "∞"
    units = _round_to_units(value, decimals)
    if units == 0 and abs(value) > 1e-300 and not plain:
        return (">" if sign else "<") + sign + _format_units(1, decimals)
    return sign + _format_units(units, decimals, grouped)


def share(
    value: float, decimals: int = 1, unit: str = "%", whole: int = 100, plain: bool = False
) -> str:
    """Format a share of 1 as parts of `whole`. With `plain`, it may round to none or to all.

    >>> share(3 / 24, 0), share(0.999, 0), share(0.999, 2, "", 1), share(0.999, 0, plain=True)
    ('13%', '>99%', '>0.99', '100%')
    """
    if math.isnan(value):
        return DASH
    everything = whole * 10**decimals
    if value < 1 - 1e-15 and not plain and _round_to_units(value * whole, decimals) >= everything:
        return f">{_format_units(everything - 1, decimals)}{unit}"
    return number(value * whole, decimals, plain=plain) + unit


def change(value: float, decimals: int = 0, factor: float = 1) -> str:
    """Format a difference. Its sign is enough to tell a small one from an exact 0.

    >>> change(0.031, 1, 100), change(-2), change(0), change(-0.001, 0, 100)
    ('+3.1', '−2', '0', '−0')
    """
    if math.isnan(value) or value == 0:
        return number(value)
    return ("+" if value > 0 else MINUS) + number(abs(value) * factor, decimals, plain=True)


def terse(formatter: NumberFormatter, value: float) -> str:
    """Format `value`, but leave the decimals off an exact 0 or 100%, which would widen every cell.

    >>> terse(share, 0), terse(share, 1), terse(share, 0.5)
    ('0', '100%', '50.0%')
    """
    if value == 0:
        return "0"
    text = formatter(value)
    if value == 1 and text.startswith("100"):
        return "100%" if text.endswith("%") else "100"
    return text


def tick(value: float, factor: float = 1, unit: str = "") -> str:
    """Format a round value on an axis, in as few characters as possible.

    >>> tick(2500), tick(2_500_000), tick(0.025, 100, "%")
    ('2,500', '2.5M', '2.5%')
    """
    value *= factor
    if value == 0:
        return "0"
    for size, letter in ((1e12, "T"), (1e9, "G"), (1e6, "M")):
        if abs(value) >= size:
            return tick(value / size, unit=letter + unit)
    decimals = max(0, 2 - math.floor(math.log10(abs(value))))
    text = number(value, decimals)
    return (text.rstrip("0").rstrip(".") if decimals else text) + unit


def decimals_for(largest: float) -> int:
    """Return the decimals that give `largest` two significant digits, and at least one."""
    return max(1, 1 - math.floor(math.log10(largest))) if largest > 0 else 1
