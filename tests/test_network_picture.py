import io
from itertools import combinations

import numpy as np
import pytest
from matplotlib.collections import PolyCollection
from matplotlib.colors import to_hex
from matplotlib.figure import Figure
from scipy.spatial.distance import pdist

import sygno_fast as sf
from sygno_fast.plot.network_scenes import network_scene


def planted(n_nodes, density, n_groups=3, noise=0.05, seed=0):
    rng, groups = np.random.default_rng(seed), np.arange(n_nodes) % n_groups
    signs = np.where(groups[:, None] == groups, 1, -1)
    signs *= rng.choice([1, -1], signs.shape, p=[1 - noise, noise])
    upper = np.triu(signs * (rng.random(signs.shape) < density), 1)
    return sf.Graph.from_adjacency(upper + upper.T), groups


def draw(subject, **options):
    ax = sf.plot.network(subject, sf.plot.new_axes(Figure(dpi=50)), **options)
    ax.figure.savefig(io.BytesIO(), format="raw")
    return ax


def texts(artist):
    return [text.get_text() for text in artist.texts]


def share_of_friends_nearer_than_enemies(graph):
    points, (first, second, weights) = network_scene(graph).points, graph.edge_arrays()
    lengths = np.linalg.norm(points[first] - points[second], axis=1)
    return (lengths[weights > 0, None] < lengths[weights < 0]).mean()


@pytest.mark.parametrize(("n_nodes", "density"), [(12, 1), (60, 0.3), (300, 0.04)])
def test_friends_are_nearer_than_enemies(n_nodes, density):
    assert share_of_friends_nearer_than_enemies(planted(n_nodes, density)[0]) > 0.85


@pytest.mark.parametrize(("name", "least"), [("tribes", 0.9), ("EGFR", 0.75)])
def test_friends_are_nearer_in_real_graphs(data, name, least):
    graph = sf.read_graph(data / f"graphs/{name}.csv.xz")
    assert share_of_friends_nearer_than_enemies(graph) > least


@pytest.mark.parametrize(
    "matrix",
    [
        np.zeros((2, 2)),
        np.zeros((40, 40)),
        1 - np.eye(150),
        np.eye(9) - 1,
        np.kron(np.eye(30), [[0, 1], [1, 0]]),
        np.eye(200, k=1) + np.eye(200, k=-1),
        planted(200, 1, noise=0)[0].adjacency * 1e-9,
    ],
)
def test_no_node_covers_another_and_the_layout_repeats(matrix):
    scene = network_scene(sf.as_graph(matrix))
    first, second = np.triu_indices(len(scene.points), 1)
    assert (pdist(scene.points) > scene.radii[first] + scene.radii[second]).all()
    assert (scene.points == network_scene(sf.as_graph(matrix)).points).all()


def test_names_and_their_boxes_go_when_removed_or_out_of_view():
    def pixels(change):
        ax = sf.plot.network(sf.Graph.from_edges([("a", "b", 1)]), sf.plot.new_axes(Figure()))
        ax.figure.set_facecolor("red")
        change(ax)
        saved = io.BytesIO()
        ax.figure.savefig(saved, format="raw")
        return saved.getvalue()

    def remove(ax):
        for text in list(ax.texts):
            text.remove()

    def bare(ax):
        remove(ax)
        for boxes in list(ax.artists):
            boxes.remove()

    def shift(ax):
        ax.set_ylim(np.add(ax.get_ylim(), 0.52 * np.ptp(ax.get_ylim())))

    assert pixels(remove) == pixels(bare) != pixels(lambda ax: None)
    assert pixels(shift) == pixels(lambda ax: (shift(ax), bare(ax)))


def test_a_large_graph_is_drawn_by_group():
    graph, groups = planted(900, 0.01, n_groups=15)
    scene, (first, second, weights) = network_scene(graph, groups), graph.edge_arrays()
    assert [disc.group for disc in scene.discs] == [*range(12), None]
    assert len(np.unique(scene.points, axis=0)) == 900
    for disc in scene.discs:
        distances = np.linalg.norm(scene.points[disc.rows] - disc.centre, axis=1)
        assert distances.max() < disc.radius
        assert graph.strengths[disc.rows[distances.argmin()]] == graph.strengths[disc.rows].max()
        inside = weights[np.isin(first, disc.rows) & np.isin(second, disc.rows)]
        assert (disc.positive, disc.negative) == ((inside > 0).sum(), (inside < 0).sum())
    for one, other in combinations(scene.discs, 2):
        assert np.linalg.norm(one.centre - other.centre) > one.radius + other.radius
    assert len(draw(sf.blocs(graph, groups), highlight=7).texts) == 14


def test_the_weight_between_two_groups_is_given_exactly():
    graph, groups = planted(900, 0.01, n_groups=2)
    first, second, weights = graph.edge_arrays()
    across = weights[groups[first] != groups[second]]
    keys = texts(draw(sf.blocs(graph, groups)).get_legend())
    assert keys == [f"Negative, {(across < 0).sum():,}", f"Positive, {(across > 0).sum():,}"]


def test_few_nodes_are_all_named_without_overlap():
    names = [f"$Member_{number}$" for number in range(45)]
    ax = draw(sf.Graph.from_adjacency(planted(45, 0.4)[0].adjacency, nodes=names))
    assert sorted(texts(ax)) == sorted(names)
    boxes = [text.get_window_extent() for text in ax.texts]
    assert not any(one.overlaps(other) for one, other in combinations(boxes, 2))


def test_options():
    found = sf.frustration(sf.Graph.from_edges([("a", "b", 1), ("b", "c", -1)]))
    ax = draw(found, colors={-1: "navy"}, flip=True, title="$x", highlight="c")
    legend = ax.get_legend()
    assert texts(legend) == [
        "Camp +1 (2)",
        "Camp -1 (1)",
        "Negative edges (1)",
        "Positive edges (1)",
    ]
    assert to_hex(legend.legend_handles[1].get_color()) == to_hex("navy")
    assert (ax.get_title(), ax.xaxis_inverted(), ax.texts[0].get_weight()) == ("$x", True, "bold")
    assert draw(found, legend=False).get_legend() is None


def test_arrows_point_at_the_target():
    graph = sf.DiGraph.from_edges([("a", "b", 1)])
    [heads] = [art for art in draw(graph).collections if isinstance(art, PolyCollection)]
    corners = heads.get_paths()[0].vertices[:3]
    assert np.linalg.norm(corners - network_scene(graph).points[1], axis=1).argmin() == 0


def test_everything_that_it_takes():
    graph, votes = planted(12, 1)[0], sf.simulate_votes(12, 60)
    directed = sf.DiGraph.from_adjacency(graph.adjacency)
    results = sf.analyze(graph), sf.analyze(directed), sf.communities(graph)
    for subject in (votes, sf.polarization(votes), sf.polarized_groups(graph), *results):
        assert len(draw(subject).texts) == 12
    assert texts(draw([[1]])) == ["0"]
    assert len(draw(sf.Graph.from_edges([], nodes=range(900))).texts) == 1


def test_the_reports_have_it(run, fail, tmp_path):
    path = tmp_path / "edges.csv"
    path.write_text("source,target,weight,year\na,b,1,1\nb,c,-1,1\nc,a,-1,2\nc,d,1,2\n")
    run("analyze", path, "--directed", "--highlight", "c", "--out", tmp_path / "directed")
    assert (tmp_path / "directed/network.png").exists()
    assert "Nobody" in fail(
        "analyze", path, "--directed", "--highlight", "Nobody", "--out", tmp_path
    )
    run("series", path, "--by", "year", "--out", tmp_path / "series")
    assert len(list(tmp_path.glob("series/network_*.png"))) == 2
