"""Which colour each cell gets: one scale, two, better and worse, or a flat tint for each kind."""

from abc import ABC, abstractmethod
from collections.abc import Sequence
from dataclasses import dataclass, replace
from functools import partial
from typing import Any, NamedTuple

import numpy as np
from matplotlib.colors import is_color_like
from numpy.typing import ArrayLike, NDArray

from cmplot.core.digits import tick
from cmplot.draw.colour import RGB, Floats, as_rgb, mix
from cmplot.draw.field import Extent, Field
from cmplot.draw.look import Look
from cmplot.draw.scale import STEPS, Scale, ramp
from cmplot.draw.theme import Theme

Mask = NDArray[np.bool_] | bool


class Quantity(NamedTuple):
    """What the colours measure."""

    label: str
    share: bool = False
    whole: bool = False
    of_everything: bool = False  # shares of all items, which are small when classes are many


class Swatch(NamedTuple):
    colour: RGB
    text: str


class Palette(ABC):
    """The colours of a matrix, and what its key must show."""

    @abstractmethod
    def colours(self, values: Floats, diagonal: Mask) -> Floats:
        """RGB for each of ``values``, where ``diagonal`` marks the correct cells."""

    def depth(self, values: Floats, diagonal: Mask) -> Floats:
        """How far along its scale each value lies, for ``text_threshold``."""
        return np.zeros_like(values)

    def scales(self) -> Sequence[Scale]:
        return ()

    def swatches(self) -> Sequence[Swatch]:
        return ()


@dataclass(frozen=True)
class Single(Palette):
    scale: Scale
    paper: RGB

    def colours(self, values: Floats, diagonal: Mask) -> Floats:
        return np.where(np.isnan(values)[..., None], self.paper, self.scale.colours(values))

    def depth(self, values: Floats, diagonal: Mask) -> Floats:
        return self.scale.position(values)

    def scales(self) -> Sequence[Scale]:
        return (self.scale,)


@dataclass(frozen=True)
class Change(Single):
    """One hue for better (more on the diagonal, fewer off it) and another for worse."""

    def colours(self, values: Floats, diagonal: Mask) -> Floats:
        return super().colours(np.where(diagonal, values, -values), diagonal)

    def depth(self, values: Floats, diagonal: Mask) -> Floats:
        return np.abs(self.scale.position(values) * 2 - 1)

    def swatches(self) -> Sequence[Swatch]:
        better, worse = (shade(self.scale.steps, depth) for depth in (0.85, 0.15))
        return Swatch(better, "Better: diagonal up, errors down"), Swatch(worse, "Worse")


@dataclass(frozen=True)
class Split(Palette):
    """Errors on a scale of their own, where the least of them stands out from the empty cells."""

    correct: Scale
    errors: Scale
    paper: RGB

    def colours(self, values: Floats, diagonal: Mask) -> Floats:
        colours = np.full((*values.shape, 3), self.paper)
        for scale, cells in ((self.correct, diagonal), (self.errors, np.logical_not(diagonal))):
            filled = cells & (values > 0)
            colours[filled] = scale.colours(values[filled])
        return colours

    def depth(self, values: Floats, diagonal: Mask) -> Floats:
        return np.where(diagonal, self.correct.position(values), self.errors.position(values))

    def scales(self) -> Sequence[Scale]:
        return self.correct, self.errors


@dataclass(frozen=True)
class Flat(Palette):
    """Values are indices into ``tints``."""

    tints: Sequence[RGB]
    key: Sequence[Swatch] = ()

    def colours(self, values: Floats, diagonal: Mask) -> Floats:
        return np.asarray(np.array(self.tints)[np.nan_to_num(values).astype(int)])

    def swatches(self) -> Sequence[Swatch]:
        return self.key


def is_pair(cmap: object) -> bool:
    return isinstance(cmap, tuple | list) and len(cmap) == 2 and not all(map(is_color_like, cmap))


def hues(look: Look, theme: Theme) -> tuple[Floats, Floats]:
    """The colour steps for what is correct and for errors."""
    cmap = look.get("cmap")
    if isinstance(cmap, tuple | list) and is_pair(cmap):
        return ramp(cmap[0], theme.paper), ramp(cmap[1], theme.paper)
    correct = _default("Blues", theme) if cmap is None else ramp(cmap, theme.paper)
    red, _, blue = correct[128:].mean(axis=0)
    return correct, _default("Blues" if red > blue + 0.1 else "Oranges", theme)


def _default(name: str, theme: Theme) -> Floats:
    steps = ramp(name, theme.paper)
    if theme.dark:  # more must mean brighter, or the empty cells would glare
        glow = [mix(theme.paper, steps[200], 0.16), as_rgb(steps[200]), *steps[[130, 50]].tolist()]
        return ramp(glow, theme.paper)
    return steps


def shade(steps: Floats, depth: float) -> RGB:
    return as_rgb(steps[round(depth * (len(steps) - 1))])


def _from(steps: Floats, start: float) -> Floats:
    places = (start + (1 - start) * STEPS) * (len(steps) - 1)
    return steps.take(places.round().astype(np.intp), axis=0)


def _joint(fields: Sequence[Field]) -> Extent:
    diagonal, errors, least = zip(*(field.extent for field in fields), strict=True)
    return Extent(max(diagonal), max(errors), min(least))


def _vmax(look: Look, quantity: Quantity) -> Any:
    vmax = look.get("vmax")
    if quantity.share and vmax is not None and np.max(vmax) > 1:
        raise ValueError(f"vmax={vmax!r} is above 1, but the colours show shares. 0.5 means 50%.")
    return vmax


def _scale(
    steps: Floats, quantity: Quantity, look: Look, extent: Extent, largest: float, top: ArrayLike
) -> Scale:
    end = float(np.asarray(top)) or 1.0
    return Scale(
        steps,
        top=end,
        label=quantity.label,
        form=partial(tick, factor=100, unit="%") if quantity.share else tick,
        kind=look.get("scale", "linear"),
        least=min(extent.least, end / 10),  # under a decade, a log scale would magnify trifles
        whole=quantity.whole,
        clipped=largest > end,
    )


def palettes(
    fields: Sequence[Field], quantity: Quantity, look: Look, theme: Theme
) -> tuple[Palette, Palette]:
    """One palette for all of ``fields`` when cells carry numbers, and one for when they do not."""
    extent, vmax, split = _joint(fields), _vmax(look, quantity), look.get("split")
    if is_pair(look.get("cmap")) or np.size(vmax or 0) == 2:
        if split is False:
            raise ValueError("A pair for cmap= or vmax= needs two scales. Leave out split=False.")
        split = True
    correct, errors = hues(look, theme)
    scale = partial(_scale, quantity=quantity, look=look, extent=extent)

    tops = (
        1.0 if quantity.share and not quantity.of_everything else extent.diagonal,
        extent.errors,
    )
    if vmax is not None:
        tops = tuple(vmax) if np.size(vmax) == 2 else (vmax, min(vmax, tops[1]))
    what = quantity.label[0].lower() + quantity.label[1:]
    on = scale(_from(correct, 0.15), largest=extent.diagonal, top=tops[0])
    off = scale(_from(errors, 0.25), largest=extent.errors, top=tops[1])
    two = Split(
        replace(on, label=f"Correct: {what}", hollow=True),
        replace(off, label=f"Errors: {what}", hollow=True),
        theme.paper,
    )
    if split:
        return two, two
    top = vmax or (1.0 if quantity.share else extent.largest)
    one = Single(scale(correct, largest=extent.largest, top=top), theme.paper)
    return one, (one if split is False else two)


def change_palette(field: Field, quantity: Quantity, look: Look, theme: Theme) -> Palette:
    """A scale centred on no change. A single ``cmap`` runs from worse to better."""
    cmap, vmax = look.get("cmap"), _vmax(look, quantity)
    if np.size(vmax or 0) == 2:
        raise ValueError("A difference has one colour scale. Give vmax= one number.")
    if cmap is None or is_pair(cmap):
        better, worse = hues(look, theme)
        steps = np.concatenate([worse[229:0:-1], [theme.tint(0.03)], better[1:230]])
    else:
        steps = ramp(cmap, theme.paper)
    largest = field.extent.largest
    scale = _scale(
        steps, quantity, look, field.extent, largest, vmax or largest or 0.01 * quantity.share
    )
    size = partial(_unsigned, factor=100 if quantity.share else 1)
    return Change(replace(scale, signed=True, form=size), theme.paper)


def _unsigned(value: float, factor: float) -> str:
    # A sign on the key would contradict the signs in the cells, where fewer errors is better.
    return tick(abs(value), factor)
