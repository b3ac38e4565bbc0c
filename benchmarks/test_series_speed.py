import io
import lzma
import shutil
from functools import partial

import networkx as nx
import numpy as np
import pytest
from matplotlib import pyplot
from matplotlib.collections import LineCollection
from pyarrow import csv as arrow_csv

import sygno_fast as sf
from peak_memory import peak_megabytes


@pytest.fixture(scope="module")
def complete():
    """Simulated, and made as Sygno's users make theirs."""
    return sf.random_signed_graph(440, 0.1, edge_probability=1).to_networkx()


@pytest.mark.parametrize("contender", ["sygno_fast", "`networkx.to_numpy_array` alone"])
def test_positions(race, complete, contender):
    call = sf.get_nodes_position if contender == "sygno_fast" else nx.to_numpy_array
    assert (
        len(race("`get_nodes_position`, 440 nodes", contender, partial(call, complete), target=1.5))
        == 440
    )


@pytest.mark.parametrize("contender", ["sygno_fast", "`LineCollection`"])
def test_drawing(race, complete, contender):
    pos = sf.get_nodes_position(complete)
    x = np.array([(pos[u].x, pos[v].x, weight) for u, v, weight in complete.edges(data="weight")])
    t = np.linspace(0, 1, 12)
    lines = np.stack(
        [x[:, :1] * (1 - t) + x[:, 1:2] * t, x[:, 2:] * abs(x[:, :1] - x[:, 1:2]) * t * (1 - t)],
        axis=2,
    )

    def draw():
        if contender == "sygno_fast":
            figure, *_ = sf.draw_signed_networkx(complete)
        else:
            figure, ax = pyplot.subplots(figsize=(10, 8))
            ax.add_collection(LineCollection(lines, alpha=0.6))
            ax.autoscale()
        figure.savefig(buffer := io.BytesIO())
        pyplot.close(figure)
        return buffer.getvalue()

    assert race(
        "`draw_signed_networkx` and `savefig`, 440 nodes", contender, draw, target=5, rounds=3
    )


@pytest.fixture(scope="module")
def senates(voteview, tmp_path_factory):
    folder = tmp_path_factory.mktemp("senates")
    for path in voteview.glob("S*_votes.csv.xz"):
        (folder / path.stem).write_bytes(lzma.decompress(path.read_bytes()))
        shutil.copy(voteview / path.stem.replace("votes", "members"), folder)
    return folder


@pytest.mark.parametrize("contender", ["sygno_fast", "`pyarrow.csv.read_csv` alone"])
def test_all_senates(race, senates, contender):
    def table():
        if contender == "sygno_fast":
            return sf.series(senates).to_frame()
        return [len(arrow_csv.read_csv(path)) for path in senates.glob("*_votes.csv")]

    assert len(race("`series`, 41 Senates", contender, table, target=1 / 3, rounds=9)) == 41


def test_bootstrap(benchmark, voteview, remark):
    path = voteview / "hou108kh.ord.xz"
    votes = sf.read_voteview(path)
    assert len(benchmark.pedantic(sf.bootstrap, (votes,), rounds=1).replicates) == 1000
    setup = f"votes = sf.read_voteview({str(path)!r}); sf.polarization(votes)"
    peaks = [
        peak_megabytes(setup, f"sf.bootstrap(votes, replicates={count})") for count in (100, 1000)
    ]
    remark(
        f"bootstrap, 108th House: {benchmark.stats.stats.median:.2f} ms for each of 1,000 "
        "replicates; "
        f"peak {peaks[0]:.0f} MB for 100 and {peaks[1]:.0f} MB for 1,000"
    )
