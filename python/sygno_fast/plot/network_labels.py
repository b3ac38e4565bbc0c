"""Names beside the circles of a network, each clear of the others."""

from collections.abc import Collection, Mapping

import numpy as np
from matplotlib.axes import Axes
from numpy.typing import NDArray

from sygno_fast.plot.labels import Label, Lettering, inside_boxes

_ANGLES = np.radians([0, 180, 90, 270, 30, 150, 330, 210, 60, 120, 300, 240])
_GAPS = np.array([1.5, 9, 17, 27, 37, 47, 57, 67])  # In points, from a circle to its name.
_DIRECTIONS = np.tile(np.column_stack([np.cos(_ANGLES), np.sin(_ANGLES)]), (len(_GAPS), 1))
_SIDES = np.clip(2 * _DIRECTIONS, -1, 1)
_SPOT_GAPS = np.repeat(_GAPS, len(_ANGLES))
_COST_OF_COVERING = 60  # A name goes this many points further to avoid covering a circle.
_GAIN_OUTSIDE = 6
_CLEARANCE = 4


def points_per_unit(ax: Axes) -> float:
    return float(ax.bbox.height * 72 / ax.figure.dpi / abs(ax.viewLim.height))


def name_circles(
    ax: Axes,
    centres: NDArray[np.float64],
    radii: NDArray[np.float64],
    texts: Mapping[int, str],
    bold: Collection[int] = (),
) -> None:
    """Write each text at the nearest clear spot, with a leader line if that is not adjacent.

    Earlier texts choose first. One that would lie on another wherever it went is left out.
    """
    # All lengths here are in typographic points, from the axes' lower left corner.
    scale = 72 / ax.figure.dpi
    circles = (ax.transData.transform(centres) - ax.bbox.min) * scale
    radii, room = radii * points_per_unit(ax), np.asarray(ax.bbox.size) * scale
    taken, taken_halves = np.empty((0, 2)), np.empty((0, 2))
    lettering, labels = Lettering(), []
    for row, text in texts.items():
        half = lettering.half_size(text, row in bold)
        anchors = circles[row] + _DIRECTIONS * (radii[row] + _SPOT_GAPS[:, None])
        spots = anchors + _SIDES * half
        blocked = inside_boxes(spots, taken, half + taken_halves).any(axis=1)
        # The anchors in one direction lie along its leader line, which may not cross a text.
        crossed = inside_boxes(anchors, taken, taken_halves).any(axis=1)
        blocked |= np.logical_or.accumulate(crossed.reshape(len(_GAPS), -1)).ravel()
        blocked |= ((spots < half) | (spots > room - half)).any(axis=1)
        if blocked.all() and row not in bold:
            continue
        reach = np.abs(spots - circles[row]).max(axis=0) + half + _CLEARANCE
        near = (np.abs(circles - circles[row]) < reach + radii[:, None]).all(axis=1)
        near[row] = False
        x, y = (np.abs(spots[:, axis, None] - circles[near, axis]) - half[axis] for axis in (0, 1))
        clearances = np.sqrt(np.maximum(x, 0) ** 2 + np.maximum(y, 0) ** 2) - radii[near]
        # A name that touches another circle could be taken for that one's.
        covered = (clearances < 0).sum(axis=1) + 0.25 * (clearances < _CLEARANCE).any(axis=1)
        # Most edges run inwards, so a name hides fewer on the outer side.
        outwards = _DIRECTIONS @ ((circles[row] - room / 2) / room * 2)
        costs = _SPOT_GAPS + _COST_OF_COVERING * covered - _GAIN_OUTSIDE * outwards
        best = np.argmin(np.where(blocked, np.inf, costs))
        taken, taken_halves = np.vstack([taken, spots[best]]), np.vstack([taken_halves, half])
        ends = None
        if _SPOT_GAPS[best] > _GAPS[0]:
            leader = np.linspace(circles[row] + _DIRECTIONS[best] * radii[row], anchors[best], 8)
            ends = leader[[0, -1]] - circles[row]
            taken = np.vstack([taken, leader])
            taken_halves = np.vstack([taken_halves, np.ones_like(leader)])
        labels.append(
            Label(text, row in bold, centres[row], spots[best] - circles[row], half, ends)
        )
    lettering.write(ax, labels)
