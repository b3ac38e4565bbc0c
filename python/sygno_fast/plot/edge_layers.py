"""Drawing many arcs: as vectors while they are few, and as one image when they are not."""

from typing import Any

import numpy as np
from matplotlib.artist import Artist
from matplotlib.axes import Axes
from matplotlib.backend_bases import RendererBase
from matplotlib.collections import PathCollection
from matplotlib.colors import to_rgb, to_rgba
from matplotlib.path import Path
from numpy.typing import NDArray

from sygno_fast import _core
from sygno_fast.plot.layout import edge_batches
from sygno_fast.runtime import thread_count

MOST_VECTOR_ARCS = 1500
_CURVE_CODES = np.array([Path.MOVETO, Path.CURVE3, Path.CURVE3], Path.code_type)


def add_arcs(
    ax: Axes,
    curves: NDArray[np.float64],
    color: Any,
    *,
    width: Any,
    zorder: float,
    linestyle: Any = "-",
) -> None:
    """Draw quadratic Bezier curves, `width` points wide. A list gives each its own style."""
    if len(curves) > MOST_VECTOR_ARCS and linestyle in ("-", "solid"):
        ax.add_artist(ArcImage(ax, curves, color, width * to_rgba(color)[3])).set_zorder(zorder)
    elif len(curves):
        paths = [Path(curve, _CURVE_CODES) for curve in curves]
        styles = {"edgecolors": color, "linewidths": width, "linestyles": linestyle}
        ax.add_collection(
            PathCollection(paths, facecolors="none", zorder=zorder, **styles), autolim=False
        )


def _inked(has_ink: Any) -> slice:
    """Return the lines from the first that has ink to the last, or all of them if none has."""
    return slice(int(has_ink.argmax()), len(has_ink) - int(has_ink[::-1].argmax()))


class ArcImage(Artist):
    """Arcs summed into an image when it is drawn, so that it is sharp at any size, dpi or zoom."""

    def __init__(self, ax: Axes, curves: NDArray[np.float64], color: Any, ink: float) -> None:
        super().__init__()
        self.curves = curves
        self._ax, self._color, self._ink = ax, color, ink
        self._view: Any = None
        self._image = np.empty((0, 0, 4), np.uint8)
        self._offset = 0, 0
        self.set_in_layout(False)

    def draw(self, renderer: RendererBase) -> None:
        if not self.get_visible():
            return
        zoom = renderer.get_image_magnification()
        ax = self._ax
        box = (ax.bbox.get_points() * zoom).round(6)
        corner = np.floor(box[0])
        width, height = (int(side) for side in np.ceil(box[1] - corner))
        pixels_per_point = float(np.asarray(renderer.points_to_pixels(1.0))) * zoom
        # The view is described in the image's pixels, so that a PNG and a PDF share one image.
        scales = ax.get_xscale(), ax.get_yscale()
        view = box.tolist(), ax.viewLim.bounds, scales, round(pixels_per_point, 6)
        if not (width and height):
            return
        if view != self._view:
            pixels = np.empty(self.curves.shape)
            for batch in edge_batches(len(pixels)):
                points = ax.transData.transform(self.curves[batch].reshape(-1, 2))
                pixels[batch] = (points * zoom - corner).reshape(-1, 3, 2)
            lengths = _core.accumulate_curves(pixels, width, height, thread_count(None))
            # Empty margins are cut off, since a PDF is slow to encode an image.
            rows, columns = (_inked(lengths.any(axis=axis)) for axis in (1, 0))
            self._image = self._shade(lengths[rows, columns], pixels_per_point)
            self._view, self._offset = view, (columns.start, rows.start)
        x, y = (corner + self._offset) / zoom
        context = renderer.new_gc()
        context.set_clip_rectangle(ax.bbox)
        renderer.draw_image(context, x, y, self._image)
        context.restore()

    def _shade(self, lengths: NDArray[np.float32], pixels_per_point: float) -> NDArray[np.uint8]:
        """Turn the length of line in each pixel into an image of one colour.

        Opacity rises more slowly than it would if the lines were printed over each other, so that
        a dense bundle does not become one flat shape.
        """
        # With ink as length times width, the opacity is 1 - 1 / (1 + ink). It is found in place.
        ink = lengths
        ink *= self._ink * pixels_per_point
        ink += 1
        opacity = np.subtract(255, np.divide(255, ink, out=ink), out=ink)
        image = np.empty((*ink.shape, 4), np.uint8)
        color = np.array([*np.round(255 * np.array(to_rgb(self._color))), 0], np.uint8)
        image.view(np.uint32).fill(color.view(np.uint32)[0])
        image[..., 3] = opacity
        return image
