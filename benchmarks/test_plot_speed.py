import io

import numpy as np
import pytest
from matplotlib.collections import LineCollection
from matplotlib.figure import Figure

import sygno_fast as sf
from sygno_fast.plot import layout


@pytest.fixture(
    scope="module", params=[("hou108kh.ord.xz", 108), ("HS091_votes.csv.xz", 91)], ids=str
)
def house(request, voteview):
    name, _ = request.param
    return sf.polarization(sf.read_voteview(voteview / name, chamber="House", president=True))


def png(figure, dpi):
    buffer = io.BytesIO()
    figure.savefig(buffer, format="png", dpi=dpi)
    return buffer.getvalue()


@pytest.mark.parametrize("contender", ["sygno_fast", "`LineCollection`"])
@pytest.mark.parametrize("dpi", [100, 300])
def test_picture(race, house, dpi, contender):
    # The peer is handed the same arcs ready made, as 12 points each, and draws nothing else.
    first, second, weights = house.graph.edge_arrays()
    heights = layout.stack_heights(house.positions, np.zeros(house.graph.n_nodes, np.int32))
    points = np.column_stack([house.positions, heights])
    t = np.linspace(0, 1, 12)[:, None]
    basis = np.hstack([(1 - t) ** 2, 2 * t * (1 - t), t**2])
    lines = basis @ layout.arcs(points[first], points[second], weights > 0)

    def ours():
        return png(sf.plot.balance(house, sf.plot.new_axes(Figure())).figure, dpi)

    def line_collection():
        ax = sf.plot.new_axes(Figure())
        ax.add_collection(LineCollection(lines, colors="grey", linewidths=0.3, alpha=0.1))
        ax.autoscale()
        return png(ax.figure, dpi)

    job = f"`plot.balance` to PNG, {house.graph.title}, {dpi} dpi"
    draw = ours if contender == "sygno_fast" else line_collection
    assert race(job, contender, draw, target=5, rounds=3).startswith(b"\x89PNG")
