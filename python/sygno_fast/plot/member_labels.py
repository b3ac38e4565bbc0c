"""Members' names in pictures."""

from collections.abc import Collection, Mapping

import numpy as np
from matplotlib.axes import Axes
from numpy.typing import NDArray

from sygno_fast.model import DiGraph, Graph, Votes
from sygno_fast.plot.labels import Label, Lettering, inside_boxes
from sygno_fast.plot.layout import distinct_rows

_LONGEST_LABEL = 32
_NODE_CLEARANCE = 3.0
# The leader lines to try, shortest first, in points from a node to the near corner of its text.
_LEADERS = np.array(
    [
        (sideways * 10, upwards * rise)
        for rise in range(10, 150, 5)
        for upwards in (1, -1)
        for sideways in (1, -1)
    ],
    float,
)


def short_name(roster: Graph | DiGraph | Votes, row: int, name: str) -> str:
    """Return a label such as ``Manchin (D-WV)``, or just the name without a party and state."""
    party, state = (
        roster.attributes[key][row] if key in roster.attributes else None
        for key in ("party", "state")
    )
    if party is not None and state is not None and not name.partition(",")[0].endswith((")", "]")):
        surname = name.partition(",")[0]
        # Voteview writes surnames in capitals: McCONNELL becomes McConnell.
        surname = "".join(
            letter.lower() if before.isupper() else letter
            for before, letter in zip(" " + surname, surname, strict=False)
        )
        name = f"{surname} ({str(party)[0]}-{state})"
    # Fonts have no glyphs for control characters.
    name = " ".join("".join(c if c.isprintable() else " " for c in name).split())
    return name if len(name) <= _LONGEST_LABEL else name[: _LONGEST_LABEL - 1] + "…"


def add_labels(
    ax: Axes, points: NDArray[np.float64], texts: Mapping[int, str], bold: Collection[int]
) -> None:
    """Write each row's text at the nearest spot that is clear of the nodes and the other texts."""
    # All positions here are in typographic points from the axes' lower left corner.
    scale = 72 / ax.figure.dpi
    nodes = (ax.transData.transform(points) - ax.bbox.min) * scale
    room = np.asarray(ax.bbox.size) * scale
    # Each obstacle is a box with a centre and a half size. At first the obstacles are the nodes.
    centres = nodes[distinct_rows(*nodes.round().T)].round()
    half_sizes = np.full(centres.shape, _NODE_CLEARANCE)
    lettering, labels = Lettering(), []
    for row, text in texts.items():
        half = lettering.half_size(text, row in bold)
        spots = nodes[row] + _LEADERS + np.sign(_LEADERS) * half
        overlaps = inside_boxes(spots, centres, half + half_sizes).sum(axis=1)
        outside = ((spots < half) | (spots > room - half)).any(axis=1)
        best = np.argmin(overlaps + outside * len(centres))
        leader = _LEADERS[best]
        # Later texts keep off this one's leader line too.
        along_leader = nodes[row] + np.linspace(0, 1, 8)[:, None] * leader
        centres = np.vstack([centres, spots[best], along_leader])
        half_sizes = np.vstack([half_sizes, half, np.ones_like(along_leader)])
        # The line starts at the dot's rim or at the box around it, and ends on the text's box.
        length = np.linalg.norm(leader)
        ends = np.outer([(6 if row in bold else 2) / length, 1], leader)
        ends[1] += np.sign(leader)
        labels.append(Label(text, row in bold, points[row], spots[best] - nodes[row], half, ends))
    lettering.write(ax, labels)
