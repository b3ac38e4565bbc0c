"""Measuring and writing the labels of points, each on a white box and with any leader line."""

from collections.abc import Sequence
from functools import cache
from typing import NamedTuple

import numpy as np
from matplotlib.artist import Artist
from matplotlib.axes import Axes
from matplotlib.backend_bases import RendererBase
from matplotlib.font_manager import FontProperties, findfont, get_font
from matplotlib.path import Path
from matplotlib.text import Text
from matplotlib.transforms import IdentityTransform, ScaledTranslation
from numpy.typing import NDArray

from sygno_fast.plot.style import AS_TEXT

_POINTS = 8
_INK = "#222222"
_LEADER_POINTS = 0.6
_BOX_COLOR = (1, 1, 1, 0.87)
_INSET = 0.6  # A box is smaller than the room that is kept for it, by this many points.
_CORNERS = np.array([(-1, -1), (1, -1), (1, 1), (-1, 1)])


class Label(NamedTuple):
    """A text for a point of the data. All else is in typographic points, counted from there.

    `leader` has the two ends of a line, if there is one.
    """

    text: str
    bold: bool
    point: NDArray[np.float64]
    centre: NDArray[np.float64]
    half_size: NDArray[np.float64]
    leader: NDArray[np.float64] | None


class Lettering:
    """The labels' plain and bold fonts, as matplotlib's settings have them now."""

    def __init__(self) -> None:
        self._fonts = [FontProperties(size=_POINTS, weight=weight) for weight in ("normal", "bold")]
        self._files = list(map(findfont, self._fonts))

    def half_size(self, text: str, bold: bool) -> NDArray[np.float64]:
        """Measure a text with its margin."""
        lines, file = text.split("\n"), self._files[bold]
        width = max(sum(_advance(letter, file) for letter in line) for line in lines)
        return np.array([0.53 * width + 1.5, 0.6 * _POINTS * len(lines) + 0.8])

    def write(self, ax: Axes, labels: Sequence[Label]) -> None:
        texts = [_LabelText(ax, label, self._fonts[label.bold]) for label in labels]
        for text in texts:
            ax.add_artist(text)
        if texts:
            ax.add_artist(_BoxesAndLeaders(texts))


@cache
def _advance(letter: str, font_file: str) -> float:
    """Return a letter's width in points. Adding these is much faster than laying out a line."""
    face = get_font(font_file)
    face.set_size(_POINTS, 72)
    return face.load_glyph(face.get_char_index(ord(letter))).linearHoriAdvance / 2**16


class _LabelText(Text):
    """A text that follows its point out of view, as matplotlib's slower Annotation does."""

    def __init__(self, ax: Axes, label: Label, font: FontProperties) -> None:
        (x, y), (right, up) = label.point, label.centre / 72
        super().__init__(
            x,
            y,
            label.text,
            color=_INK,
            horizontalalignment="center",
            verticalalignment="center",
            fontproperties=font,
            transform=ax.transData + ScaledTranslation(right, up, ax.figure.dpi_scale_trans),
            zorder=8,
            in_layout=False,
            clip_on=False,
            **AS_TEXT,
        )
        self.label = label

    def point_in_view(self) -> NDArray[np.float64] | None:
        """Return the point in pixels, unless the user has zoomed away or taken the text off."""
        if self.axes is None or not self.get_visible():
            return None
        point: NDArray[np.float64] = self.axes.transData.transform(self.get_position())
        low, high = self.axes.bbox.get_points()
        return point if (low - 1 <= point).all() and (point <= high + 1).all() else None

    def draw(self, renderer: RendererBase) -> None:
        if self.point_in_view() is not None:
            super().draw(renderer)


class _BoxesAndLeaders(Artist):
    """What lies under the texts. Patches for each of them would cost as much as the texts."""

    def __init__(self, texts: Sequence[_LabelText]) -> None:
        super().__init__()
        self._texts = texts
        self.set_zorder(7)
        self.set_in_layout(False)

    def draw(self, renderer: RendererBase) -> None:
        scale = np.asarray(renderer.points_to_pixels(1.0))
        places = ((text.label, text.point_in_view()) for text in self._texts)
        shown = [(label, point) for label, point in places if point is not None]
        context, in_pixels = renderer.new_gc(), IdentityTransform()
        context.set_foreground(_INK)
        context.set_linewidth(_LEADER_POINTS)
        for label, point in shown:
            if label.leader is not None:
                renderer.draw_path(context, Path(point + scale * label.leader), in_pixels)
        context.set_linewidth(0)
        for label, point in shown:
            box = Path(point + scale * (label.centre + _CORNERS * (label.half_size - _INSET)))
            renderer.draw_path(context, box, in_pixels, _BOX_COLOR)
        context.restore()


def inside_boxes(
    points: NDArray[np.float64], centres: NDArray[np.float64], half_sizes: NDArray[np.float64]
) -> NDArray[np.bool_]:
    """Tell which points lie in which boxes, with a row for each point."""
    x, y = (np.abs(points[:, axis, None] - centres[:, axis]) for axis in (0, 1))
    return np.asarray((x < half_sizes[:, 0]) & (y < half_sizes[:, 1]))
