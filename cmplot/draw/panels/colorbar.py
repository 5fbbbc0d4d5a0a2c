"""One colour bar: matplotlib's own, with its ticks and its label placed by the layout."""

from matplotlib.axes import Axes
from matplotlib.axis import Axis
from matplotlib.colorbar import Colorbar
from matplotlib.image import AxesImage
from matplotlib.ticker import Formatter, ScalarFormatter
from matplotlib.transforms import Bbox

from cmplot.draw.artists.colorbar import ColorBands
from cmplot.draw.layout.colorbar import TICK_MARK, TICK_PAD, ColorbarLayout
from cmplot.draw.layout.edits import ColorbarEdits
from cmplot.draw.layout.geometry import Rect
from cmplot.draw.panels.defaults import is_edited, set_defaults
from cmplot.draw.panels.inset import Inset
from cmplot.draw.panels.text import (
    Labels,
    adopt_text,
    is_set_by_tex,
    prepare_text,
    read_text_edits,
    set_text,
    to_source,
)
from cmplot.draw.panels.ticks import FittedFormatter, FittedLocator, get_ticks, style_ticks
from cmplot.draw.spec import ColorScale
from cmplot.draw.style import Style
from cmplot.formatting.numerals import NumberFormatter

_SHORT_LABEL = {True: (0.5, -0.03), False: (-0.05, 0.5)}  # by whether the bar is upright


class SpellingFormatter(Formatter):
    """Spells the ticks of a user's own colour bar as the cells are spelled."""

    def __init__(self, spell: NumberFormatter, style: Style) -> None:
        self._spell, self._style = spell, style

    def __call__(self, x: float, pos: int | None = None) -> str:
        assert isinstance(self.axis, Axis)
        return to_source(self._spell(x), self._style.font, is_set_by_tex(self.axis, self._style))


def adopt_colorbar(bar: Colorbar, scale: ColorScale, style: Style) -> None:
    """Make a colour bar that the user has added explain the cells as cmplot's own would."""
    if type(bar.formatter) is ScalarFormatter and scale.formatter(0.5) != "0.5":
        bar.formatter = SpellingFormatter(scale.formatter, style)


class ColorbarPanel(Inset):
    """The colour bar of one image."""

    def __init__(
        self,
        parent: Axes,
        image: AxesImage,
        scale: ColorScale,
        layout: ColorbarLayout,
        style: Style,
    ) -> None:
        super().__init__(parent, "<colorbar>")
        self._style, self._parent, self._spell = style, parent, scale.formatter
        self.colorbar = Colorbar(
            self.ax,
            image,
            orientation="vertical" if layout.is_vertical else "horizontal",
            ticks=FittedLocator([]),
            format=FittedFormatter({}),
        )
        self.colorbar.minorticks_off()
        self.colorbar.solids.set_visible(False)
        self._bands = ColorBands(self.colorbar, style.background)
        self.ax.add_artist(self._bands)
        self._key = Labels(self._bands, self.ax.transAxes, style)
        self.colorbar.outline.set(edgecolor=style.tint(0.3), linewidth=0.4)
        # Placing its empty label spares matplotlib measuring the short side at each draw.
        (self.ax.xaxis if layout.is_vertical else self.ax.yaxis).set_label_coords(
            *_SHORT_LABEL[layout.is_vertical]
        )
        axis = self.colorbar.long_axis
        length, pad = TICK_MARK * layout.size, TICK_PAD * layout.size
        style_ticks(axis, style, labelcolor=style.muted_color, length=length, pad=pad)
        for text in (axis.majorTicks[0].label1, axis.majorTicks[0].label2):
            set_defaults(text, fontsize=layout.size)
        adopt_text(axis.label, style.font, style, True)
        axis.label.set_color(style.muted_color)

    @property
    def is_removed(self) -> bool:
        """Whether the user has removed or hidden it."""
        return self.ax not in self._parent.child_axes or (
            self.is_shown and not self.ax.get_visible()
        )

    def read_edits(self) -> ColorbarEdits:
        """Give what the user has set on this colour bar, or on its norm."""
        bar, axis = self.colorbar, self.colorbar.long_axis
        low, high = sorted(map(float, axis.get_view_interval()))
        limits = low, high
        ticks = None
        if self._has_user_ticks():
            values = [
                value for value in axis.get_majorticklocs() if min(limits) <= value <= max(limits)
            ]
            ticks = tuple(self._format_ticks(values))
        first = axis.get_major_ticks(1)[0]
        label = first.label2 if first.label2.get_visible() else first.label1
        size = float(label.get_fontsize()) if is_edited(label, "fontsize") else None
        edits = read_text_edits(axis.label, self._style.font)
        return ColorbarEdits(
            bar.orientation == "vertical", limits, self.is_removed, ticks, size, edits
        )

    def update(self, layout: ColorbarLayout, main: Rect) -> None:
        """Show the colour bar as laid out."""
        self.place(layout.rect, main)
        bar, axis, font = self.colorbar, self.colorbar.long_axis, self._style.font
        is_tex = is_set_by_tex(self.ax, self._style)
        if isinstance(axis.get_major_locator(), FittedLocator):
            bar.locator = FittedLocator([value for value, _ in layout.ticks])
        if isinstance(axis.get_major_formatter(), FittedFormatter):
            values = axis.get_majorticklocs().tolist()
            texts = dict(zip(values, self._format_ticks(values), strict=True)) | dict(layout.ticks)
            bar.formatter = FittedFormatter(
                {at: to_source(texts[at], font, is_tex) for at in values}
            )
        for tick in get_ticks(axis, len(axis.get_majorticklocs())):
            text = tick.label2 if tick.label2.get_visible() else tick.label1
            set_defaults(text, fontsize=layout.size)
            prepare_text(text, "", font, is_tex)
        label = layout.label
        self._key.update(layout.key, layout.rect.to_fractions)
        f = layout.rect.to_fractions
        self._bands.swatches = [
            Bbox([f(r.left, r.bottom), f(r.right, r.top)]) for r in layout.swatches
        ]
        set_text(axis.label, label.text, font, is_tex)
        axis.set_label_coords(*layout.rect.to_fractions(label.x, label.y))
        set_defaults(axis.label, fontsize=label.size)
        axis.label.set(horizontalalignment=label.align, verticalalignment="center")

    def _has_user_ticks(self) -> bool:
        axis = self.colorbar.long_axis
        return not (
            isinstance(axis.get_major_locator(), FittedLocator)
            and isinstance(axis.get_major_formatter(), FittedFormatter)
        )

    def _format_ticks(self, values: list[float]) -> list[str]:
        formatter = self.colorbar.long_axis.get_major_formatter()
        if isinstance(formatter, FittedFormatter):
            return [self._spell(value) for value in values]
        return [text.replace(r"\mathdefault", "") for text in formatter.format_ticks(values)]
