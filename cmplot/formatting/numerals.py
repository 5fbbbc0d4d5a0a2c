"""Numbers as a figure prints them.

Halves round up, nothing is in scientific notation, and a value that is not 0 (or a share that is
not 1) never prints as if it were, unless a sign sets it apart. Undefined is a dash.
"""

import math
from collections.abc import Callable

NumberFormatter = Callable[[float], str]

DASH = "–"
MINUS = "−"
# 0.145 is stored a hair under its decimal value, and must still round up.
_NUDGE = 1 + 1e-14


def _units(value: float, decimals: int) -> int:
    """The size of ``value`` in units of its last printed digit."""
    scaled = abs(value) * 10**decimals
    return int(scaled) if float(scaled).is_integer() else math.floor(scaled * _NUDGE + 0.5)


def _spell(units: int, decimals: int, grouped: bool = True) -> str:
    whole, part = divmod(units, 10**decimals)
    text = f"{whole:,}" if grouped else str(whole)
    return f"{text}.{part:0{decimals}}" if decimals else text


def number(value: float, decimals: int = 0, grouped: bool = True) -> str:
    """A count, weight or coefficient.

    >>> number(12345), number(2.5), number(0.004, 2), number(-0.125, 2)
    ('12,345', '3', '<0.01', '−0.13')
    """
    if math.isnan(value):
        return DASH
    sign = MINUS if value < 0 else ""
    if math.isinf(value):
        return sign + "∞"
    units = _units(value, decimals)
    if units == 0 and abs(value) > 1e-300:
        return (">" if sign else "<") + sign + _spell(1, decimals)
    return sign + _spell(units, decimals, grouped)


def share(value: float, decimals: int = 1, unit: str = "%", whole: int = 100) -> str:
    """A share of 1, printed as parts of ``whole``.

    >>> share(3 / 24, 0), share(0.999, 0), share(0.999, 2, "", 1)
    ('13%', '>99%', '>0.99')
    """
    if math.isnan(value):
        return DASH
    everything = whole * 10**decimals
    if value < 1 - 1e-15 and _units(value * whole, decimals) >= everything:
        return f">{_spell(everything - 1, decimals)}{unit}"
    return number(value * whole, decimals) + unit


def change(value: float, decimals: int = 0, factor: float = 1) -> str:
    """A signed difference.

    >>> change(0.031, 1, 100), change(-2), change(0), change(-0.001, 0, 100)
    ('+3.1', '−2', '0', '−0')
    """
    if math.isnan(value) or value == 0:
        return number(value)
    return ("+" if value > 0 else MINUS) + approximate(number(abs(value) * factor, decimals))


def approximate(text: str) -> str:
    """Turn "<0.1" into "0.0", for after a sign, which already tells it from an exact 0."""
    return text[1:].replace("1", "0") if text.startswith("<") else text


def terse(form: NumberFormatter, value: float) -> str:
    """``form``, but with no decimals on an exact 0 or 100%, which would only crowd the cells."""
    if value == 0:
        return "0"
    text = form(value)
    return "100%" if value == 1 and text.endswith("%") else text


def tick(value: float, factor: float = 1, unit: str = "") -> str:
    """A round value on a scale, in as few characters as say it.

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
    """How many decimals give fractional values up to ``largest`` their due."""
    return max(1, 1 - math.floor(math.log10(largest))) if largest > 0 else 1
