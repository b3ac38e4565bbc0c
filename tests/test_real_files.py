"""Every public file loads in one call, with the counts that plain pandas gives."""

import numpy as np
import pandas as pd
import pytest

import sygno_fast as sf
from sygno_fast import Cast


@pytest.mark.parametrize(
    ("name", "options", "shape", "yeas", "nays"),
    [
        ("brazil/dilma1/votos.csv.bz2", {}, (643, 297), 56_383, 41_205),
        ("brazil/dilma2/votos.csv.bz2", {}, (563, 246), 57_935, 37_827),
        ("brazil/temer1/votos.csv.bz2", {}, (567, 186), 35_279, 27_358),
        ("brazil/house-of-cunha.csv.xz", {}, (576, 22), 6711, 3242),
        ("other-votes/un_votes.csv.xz", {}, (200, 6203), 693_664, 65_548),
        ("other-votes/all-votes.xlsx", {}, (840, 1426), 694_280, 134_754),
        (
            "other-votes/votematrix-2010.dat.xz",
            {"codes": "publicwhip"},
            (656, 701),
            162_598,
            164_863,
        ),
        ("other-votes/govtrack", {}, (100, 14), 1188, 164),
        ("other-votes/house-votes-84.data", {}, (435, 16), 3421, 3147),
        ("voteview/H116_wide.csv.xz", {"codes": "voteview"}, (451, 952), 258_566, 137_936),
    ],
)
def test_votes(data, name, options, shape, yeas, nays):
    votes = sf.read_votes(data / name, **options)
    assert (votes.shape, (votes.casts == Cast.YEA).sum(), (votes.casts == Cast.NAY).sum()) == (
        shape,
        yeas,
        nays,
    )


def test_the_un_has_no_row_for_an_absence(data):
    assert np.count_nonzero(sf.read_votes(data / "other-votes/un_votes.csv.xz").casts) == 870_109


def test_the_commons_with_its_members(data):
    folder = data / "other-votes"
    votes = sf.read_votes(
        folder / "votematrix-2010.dat.xz",
        codes="publicwhip",
        members=folder / "votematrix-2010.txt",
    )
    row = votes.members.index("mpid40289")
    assert (votes.attributes["name"][row], votes.parties[row]) == ("Diane Abbott", "Lab")
    assert list(votes.split("year")) == [2010, 2011, 2012, 2013]


def test_brazil_by_year(brazil):
    assert [part.shape[1] for part in brazil.values()] == [82, 55, 94, 66, 215, 76]
    assert [sf.agreement_network(v).n_nodes for v in brazil.values()] == [
        551,
        554,
        534,
        556,
        550,
        548,
    ]


def test_a_senate_with_its_roll_calls(voteview):
    votes = sf.read_votes(
        [voteview / "S115_votes.csv.xz", voteview / "S116_votes.csv.xz"],
        codes="voteview",
        rollcalls=[voteview / "S115_rollcalls.csv", voteview / "S116_rollcalls.csv"],
    )
    assert votes.filter(since="2019-01-04").shape[1] == votes.split("congress")[116].shape[1] == 720


@pytest.mark.parametrize("name", ["hou108kh.ord.xz", "S082_votes.ord", "S116_votes.csv.xz"])
def test_both_readers_agree_on_voteview(voteview, name):
    one, other = sf.read_votes(voteview / name, codes="voteview"), sf.read_voteview(voteview / name)
    assert (one.members, one.parties) == (other.members, other.parties)
    np.testing.assert_array_equal(one.casts, other.casts)


@pytest.mark.parametrize("congress", [91, 102, 117])
def test_files_of_both_chambers(voteview, congress):
    path = voteview / f"HS{congress:03}_votes.csv.xz"
    parts = sf.read_votes(path, codes="voteview", president=True).split("chamber")
    rows = pd.read_csv(path).query("cast_code > 0")["chamber"].value_counts().to_dict()
    assert {chamber: np.count_nonzero(part.casts) for chamber, part in parts.items()} == rows


@pytest.mark.parametrize(
    ("name", "combine", "nodes", "edges"),
    [
        ("G11.txt", None, 800, 1600),
        ("GAMA.NET", None, 16, 58),
        ("STRANKE.NET", None, 10, 45),
        ("Section63.g", None, 192, 18_146),
        ("out.convote", "sign", 219, 521),
        ("out.ucidata-gama", None, 16, 58),
        ("soc-sign-bitcoinalpha.csv.gz", "sign", 3783, 14_081),
        ("soc-sign-epinions.txt.gz", "sign", 131_828, 708_507),
    ],
)
def test_graph_files(data, name, combine, nodes, edges):
    graph = sf.read_graph(data / "graph-files" / name, combine=combine)
    assert (graph.n_nodes, len(graph.edge_arrays()[0])) == (nodes, edges)


def test_a_tie_listed_in_both_directions_counts_once(data):
    assert sf.frustration(sf.read_graph(data / "graph-files/GAMA.NET")).value == 7
