"""The artists of a colour bar: a matplotlib Colorbar whose ticks and label follow the layout."""

import numpy as np
from matplotlib.axes import Axes
from matplotlib.axis import Axis
from matplotlib.colorbar import Colorbar
from matplotlib.image import AxesImage
from matplotlib.ticker import (
    AutoLocator,
    Formatter,
    Locator,
    LogFormatterSciNotation,
    NullFormatter,
    ScalarFormatter,
)
from matplotlib.transforms import Bbox

from cmplot.draw.artists.colorbar import ColorBands
from cmplot.draw.internals.colorbar import QuickColorbar
from cmplot.draw.layout.colorbar import (
    MAX_INTERVALS,
    TICK_MARK,
    TICK_PAD,
    ColorbarLayout,
    choose_ticks,
)
from cmplot.draw.layout.edits import ColorbarEdits
from cmplot.draw.layout.geometry import Rect
from cmplot.draw.panels.defaults import is_edited, set_defaults
from cmplot.draw.panels.inset import Inset
from cmplot.draw.panels.text import (
    Labels,
    adopt_text,
    is_set_by_tex,
    place_axis_label,
    prepare_text,
    read_text_edits,
    set_text,
    to_source,
)
from cmplot.draw.panels.ticks import (
    FittedFormatter,
    FittedLocator,
    get_ticks,
    set_default_tick_params,
    style_ticks,
)
from cmplot.draw.spec import ColorScale
from cmplot.draw.style import Style
from cmplot.formatting.numerals import NumberFormatter


class ScaleFormatter(Formatter):
    """Labels ticks that matplotlib has chosen in the unit of the cells, such as "25%"."""

    def __init__(self, formatter: NumberFormatter, style: Style) -> None:
        self._formatter, self._style = formatter, style

    def __call__(self, x: float, pos: int | None = None) -> str:
        assert isinstance(self.axis, Axis)
        is_tex = is_set_by_tex(self.axis, self._style)
        return to_source(self._formatter(x), self._style.font, is_tex)


class ScaleLocator(Locator):
    """Chooses the ticks of a user's colour bar as they are chosen for cmplot's own."""

    def __init__(self, scale: ColorScale) -> None:
        self._scale = scale

    def __call__(self) -> list[float]:
        assert self.axis is not None
        low, high = sorted(self.axis.get_view_interval())
        return [value for value, _ in choose_ticks(self._scale, low, high, MAX_INTERVALS)]


def adopt_colorbar(bar: Colorbar, scale: ColorScale, style: Style) -> None:
    """Give a colour bar that the user has added both hues, and ticks that suit the scale."""
    if scale.formatter(0.5) != "0.5":
        _replace_default_formatter(bar, scale, style)
    # matplotlib's even steps crowd one end of a square root, and overlap as "4 worse".
    if type(bar.locator) is AutoLocator and (scale.kind == "sqrt" or scale.signed):
        bar.locator = ScaleLocator(scale)
    is_plain = scale.error_cmap is None and not (scale.min_depth or scale.signed)
    if not (is_plain or any(isinstance(artist, ColorBands) for artist in bar.ax.artists)):
        bar.ax.add_artist(ColorBands(bar, style.background))


def _replace_default_formatter(bar: Colorbar, scale: ColorScale, style: Style) -> None:
    if type(bar.formatter) in (ScalarFormatter, LogFormatterSciNotation):
        bar.formatter = ScaleFormatter(scale.formatter, style)
        bar.minorformatter = NullFormatter()


class ColorbarPanel(Inset):
    """The colour bar of one colour scale, with the key to its hues."""

    def __init__(
        self,
        parent: Axes,
        image: AxesImage,
        scale: ColorScale,
        layout: ColorbarLayout,
        style: Style,
    ) -> None:
        super().__init__(parent, "<colorbar>")
        self._style, self._scale, self._norm = style, scale, image.norm
        self.colorbar: Colorbar = QuickColorbar(
            self.ax,
            image,
            orientation="vertical" if layout.is_vertical else "horizontal",
            ticks=FittedLocator([]),
            format=FittedFormatter({}),
        )
        self.colorbar.minorticks_off()
        self.colorbar.outline.set(edgecolor=style.tint(0.25), linewidth=0.4)
        self.ax.patch.set_visible(False)
        self._bands = ColorBands(self.colorbar, style.background)
        self.ax.add_artist(self._bands)
        self._key = Labels(self._bands, self.ax.transAxes, style)
        # A fixed place for the unused label saves matplotlib from measuring that axis at each draw.
        if layout.is_vertical:
            self.ax.xaxis.set_label_coords(0.5, -0.03)
        else:
            self.ax.yaxis.set_label_coords(-0.05, 0.5)

        axis = self.colorbar.long_axis
        style_ticks(axis, style, labelcolor=style.muted_color)
        adopt_text(axis.label, style.font, style, True)
        set_defaults(axis.label, color=style.muted_color)

    @property
    def is_removed(self) -> bool:
        """Whether the user has removed, cleared or hidden it."""
        return self.is_empty or (self.is_shown and not self.ax.get_visible())

    def read_edits(self) -> ColorbarEdits:
        """Return what the user has set on this colour bar, or on its norm."""
        bar, axis = self.colorbar, self.colorbar.long_axis
        if bar.norm is not self._norm:  # matplotlib has reset the ticks to suit the new norm
            self._norm = bar.norm
            _replace_default_formatter(bar, self._scale, self._style)
        is_vertical = bar.orientation == "vertical"
        low, high = sorted(map(float, axis.get_view_interval()))
        ticks = None
        if self._has_user_ticks():
            values = [value for value in axis.get_majorticklocs() if low <= value <= high]
            ticks = tuple(self._format_ticks(values))
        first = axis.get_major_ticks(1)[0]
        label = first.label2 if first.label2.get_visible() else first.label1
        return ColorbarEdits(
            vertical=is_vertical,
            limits=(low, high),
            removed=self.is_removed,
            ticks=ticks,
            tick_size=float(label.get_fontsize()) if is_edited(label, "fontsize") else None,
            label=read_text_edits(axis.label, self._style.font),
            label_centered=not is_edited(axis.label, "y" if is_vertical else "x"),
        )

    def update(self, layout: ColorbarLayout, main: Rect) -> None:
        """Apply `layout`, in which the main Axes fills `main`."""
        self.place(layout.rect, main)
        axis, font = self.colorbar.long_axis, self._style.font
        is_tex = is_set_by_tex(self.ax, self._style)
        self._update_ticks(layout, is_tex)

        label, to_axes = layout.label, layout.rect.to_fractions
        set_text(axis.label, label.text, font, is_tex)
        set_defaults(axis.label, fontsize=label.size)
        place_axis_label(axis, *to_axes(label.x, label.y), label.align)

        self._key.update(layout.key, to_axes)
        self._bands.swatches = [
            Bbox([to_axes(rect.left, rect.bottom), to_axes(rect.right, rect.top)])
            for rect in layout.swatches
        ]

    def _update_ticks(self, layout: ColorbarLayout, is_tex: bool) -> None:
        bar, axis, font = self.colorbar, self.colorbar.long_axis, self._style.font
        if isinstance(axis.get_major_locator(), FittedLocator):
            bar.locator = FittedLocator([value for value, _ in layout.ticks])
        values = np.asarray(axis.get_majorticklocs()).tolist()
        if isinstance(axis.get_major_formatter(), FittedFormatter):
            texts = dict(zip(values, self._format_ticks(values), strict=True)) | dict(layout.ticks)
            bar.formatter = FittedFormatter(
                {value: to_source(texts[value], font, is_tex) for value in values}
            )
        set_default_tick_params(axis, length=TICK_MARK * layout.size, pad=TICK_PAD * layout.size)
        for tick in get_ticks(axis, len(values)):
            text = tick.label2 if tick.label2.get_visible() else tick.label1
            set_defaults(text, fontsize=layout.size)
            prepare_text(text, "", font, is_tex)

    def _has_user_ticks(self) -> bool:
        axis = self.colorbar.long_axis
        return not (
            isinstance(axis.get_major_locator(), FittedLocator)
            and isinstance(axis.get_major_formatter(), FittedFormatter)
        )

    def _format_ticks(self, values: list[float]) -> list[str]:
        formatter = self.colorbar.long_axis.get_major_formatter()
        if isinstance(formatter, FittedFormatter):
            return [self._scale.formatter(value) for value in values]
        return [text.replace(r"\mathdefault", "") for text in formatter.format_ticks(values)]
