"""The node-link picture, which several reports show."""

from collections.abc import Hashable, Sequence
from functools import partial

from sygno_fast.model import Partition
from sygno_fast.report.blocks import Picture, on_axes
from sygno_fast.report.look import Look


def network_picture(
    found: Partition, look: Look, highlight: Sequence[Hashable] = (), name: str = "network"
) -> Picture:
    from sygno_fast import plot

    draw = partial(plot.network, found, highlight=highlight, **look.options())
    return Picture(name, "The network, drawn with friends near and enemies apart.", on_axes(draw))
