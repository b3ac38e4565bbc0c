import json
import os
import subprocess
import sys
import threading
from itertools import combinations, pairwise

import networkx as nx
import numpy as np
import pandas as pd
import pytest
from hypothesis import given
from hypothesis import strategies as st
from matplotlib.figure import Figure

import sygno_fast as sf
import twins
from examples import CAMPS, matrices, seeds
from forms import FORMS, save
from sygno_fast.clustering import levels, moves
from sygno_fast.clustering.objective import signed_modularity

BARBELL = nx.barbell_graph(3, 0)
METHODS = [sf.louvain, sf.leiden]
methods, resolutions = st.sampled_from(METHODS), st.sampled_from([0, 0.3, 1, 4])


@given(matrices(1, 25), resolutions, seeds)
def test_modularity(matrix, resolution, seed):
    rng = np.random.default_rng(seed)
    matrix, labels = (
        matrix + np.diag(rng.integers(-1, 2, len(matrix))),
        rng.integers(0, 4, len(matrix)),
    )
    expected = twins.modularity(matrix, labels, resolution)
    assert sf.modularity(matrix, labels, resolution=resolution) == pytest.approx(
        expected, abs=1e-12
    )


@given(matrices(1, 50), st.booleans(), methods, resolutions, st.sampled_from([1, 3]))
def test_levels_are_nested_and_their_values_are_true(matrix, signed, method, resolution, restarts):
    matrix = matrix if signed else np.abs(matrix)
    found = method(matrix, resolution=resolution, restarts=restarts)
    assert found.modularity == pytest.approx(
        twins.modularity(matrix, found.labels, resolution), abs=1e-12
    )
    assert found.modularity >= found.level_modularities[0] - 1e-12
    for finer, coarser in pairwise(found.levels):
        assert len(set(zip(finer, coarser, strict=True))) == len(set(finer))
    if method is sf.leiden:
        graph = nx.from_numpy_array(matrix)
        assert all(
            nx.is_connected(graph.subgraph(np.flatnonzero(found.labels == c)))
            for c in set(found.labels)
        )


@given(matrices(2, 7, ("unit", "real")))
def test_high_effort_finds_the_optimum_of_tiny_graphs(matrix):
    matrix = np.abs(matrix)
    best = max(twins.modularity(matrix, labels) for labels in twins.partitions(len(matrix)))
    assert sf.leiden(matrix, iterations=10, restarts=30).modularity == pytest.approx(
        best, abs=1e-12
    )


@pytest.mark.parametrize("method", METHODS)
def test_ties_signs_loops_and_graphs_without_edges(method):
    tied = nx.Graph(
        [(0, 6), (0, 3), (0, 4), (0, 5), (1, 2), (1, 5), (1, 4), (2, 4), (3, 4), (4, 6)]
    )
    assert max(method(tied, rng=seed).modularity for seed in range(40)) == pytest.approx(0.155)
    for graph in (CAMPS, CAMPS.adjacency + CAMPS.adjacency.maximum(0)):
        assert (method(graph).labels.tolist(), method(graph).modularity) == (
            [0, 0, 1, 1],
            pytest.approx(0.5),
        )
    for nodes in (0, 1, 3):
        assert method(np.zeros((nodes, nodes))).labels.tolist() == list(range(nodes))
    values = [method(BARBELL, resolution=resolution).modularity for resolution in (0.1, 1, 5)]
    assert values == pytest.approx([0.9, 5 / 14, -0.867347], abs=1e-6)
    assert sf.modularity(nx.Graph([(0, 0), (1, 1), (0, 1)]), [0, 1]) == pytest.approx(1 / 6)


@pytest.mark.parametrize("method", METHODS)
@pytest.mark.parametrize("restarts", [1, 3])
@pytest.mark.parametrize("batched_from", [0, 10**9])
@pytest.mark.parametrize("flipped", [0, 0.3])
def test_threads_and_pauses_do_not_change_the_answer(
    method, restarts, batched_from, flipped, monkeypatch
):
    first, second = np.transpose(nx.powerlaw_cluster_graph(2000, 3, 0.3, seed=1).edges)
    signs = np.where(np.random.default_rng(0).random(len(first)) < flipped, -1, 1)
    graph = sf.Graph.from_arrays(range(2000), first, second, signs)
    monkeypatch.setattr(levels, "_LEAST_BATCHED_ARCS", batched_from)
    monkeypatch.setattr(levels, "_LEAST_ARCS_PER_THREAD", 10)
    monkeypatch.setattr(levels, "thread_count", lambda _: 8)
    labels = method(graph, restarts=restarts, threads=1).labels
    for threads in (2, 5):
        found = method(graph, restarts=restarts, threads=threads)
        np.testing.assert_array_equal(found.labels, labels)
    monkeypatch.setattr(levels, "_VISITS_BETWEEN_CHECKS", 200)
    np.testing.assert_array_equal(method(graph, restarts=restarts).labels, labels)
    assert len(moves.move_nodes.signatures) == 1


@given(matrices(1, 30), resolutions, seeds, st.sampled_from([1, 4]))
def test_batches_of_moves_never_lower_the_modularity(matrix, resolution, seed, batches):
    level = levels.Level.of(sf.as_graph(matrix), signed_modularity, resolution)
    random = np.random.default_rng(seed)
    labels = random.integers(len(matrix), size=len(matrix), dtype=np.uint32)
    values = [twins.modularity(matrix, labels, resolution)]
    move_nodes = moves.move_nodes

    def move_and_measure(*arguments):
        position = move_nodes(*arguments)
        values.append(twins.modularity(matrix, labels, resolution))
        return position

    with pytest.MonkeyPatch.context() as patch:
        patch.setattr(moves, "move_nodes", move_and_measure)
        patch.setattr(levels, "_LEAST_BATCHED_ARCS", 0)
        patch.setattr(levels, "_LEAST_BATCHES", batches)
        patch.setattr(levels, "_VISITS_BETWEEN_CHECKS", 1)
        level.move(labels, random, 1, level.distant_communities(labels))
    assert np.diff(values).min() > -1e-12


@pytest.mark.parametrize("kernel", ["move_nodes", "propose_moves"])
def test_an_error_in_the_moves_releases_the_other_threads(kernel, monkeypatch):
    def fail(*_):
        raise MemoryError

    monkeypatch.setattr(levels, "_LEAST_BATCHED_ARCS", 0)
    monkeypatch.setattr(levels, "thread_count", lambda _: 2)
    monkeypatch.setattr(moves, kernel, fail)
    with pytest.raises(MemoryError):
        sf.louvain(BARBELL, threads=2)


@given(matrices(2, 12), resolutions, seeds)
def test_no_two_of_louvains_communities_gain_by_merging(matrix, resolution, seed):
    found = sf.louvain(matrix, resolution=resolution, rng=seed)
    for kept, merged in combinations(range(found.n_communities), 2):
        labels = np.where(found.labels == merged, kept, found.labels)
        assert twins.modularity(matrix, labels, resolution) <= found.modularity + 1e-9


@pytest.mark.parametrize("scale", [1e-30, 1, 1e30])
def test_the_potts_model_joins_what_is_denser_than_the_resolution(scale):
    matrix = scale * nx.to_numpy_array(nx.ring_of_cliques(30, 4))
    sizes = [
        sf.leiden(matrix, objective="potts", resolution=scale * r, rng=0).sizes
        for r in (0, 0.5, 1.5)
    ]
    assert [set(found.tolist()) for found in sizes] == [{120}, {4}, {1}]


@pytest.mark.parametrize(
    ("name", "floor"), [("avatar", 0.486), ("cow_62-65", 0.604), ("cow_96-99", 0.557)]
)
def test_signed_louvain_reaches_the_modularity_of_bctpy(data, name, floor):
    edges = pd.read_csv(data / "signnet/edges.csv.xz").set_index("graph").loc[name]
    graph = sf.read_graph(edges.reset_index(drop=True))
    values = [sf.louvain(graph, rng=seed).modularity for seed in range(20)]
    assert np.median(values) >= floor - 0.001
    assert max(values) >= floor


@pytest.mark.parametrize(
    "name",
    [
        "karate",
        "lesmis",
        "polbooks",
        "football",
        "jazz",
        "email",
        "power",
        "PGPgiantcompo",
        "astro-ph",
        "email-Enron",
    ],
)
def test_known_modularities(data, name):
    known = pd.read_csv(data / "graphs/known.csv", index_col=0).loc[name, "value"]
    graph = sf.read_graph(data / f"graphs/{name}.csv.xz")
    for method, share in ((sf.louvain, 0.97), (sf.leiden, 0.985)):
        assert np.mean([method(graph, rng=seed).modularity for seed in range(5)]) >= share * known
    if graph.n_nodes < 200:
        assert sf.leiden(graph, iterations=10, restarts=200).modularity >= known - 1e-6


@pytest.mark.parametrize("method", METHODS)
def test_a_large_graph_gives_its_planted_communities_at_any_thread_count(method):
    random, nodes, size, edges = np.random.default_rng(0), 30_000, 300, 500_000
    first = random.integers(nodes, size=edges)
    inside = first - first % size + random.integers(size, size=edges)
    second = np.where(random.random(edges) < 0.7, inside, random.integers(nodes, size=edges))
    graph = sf.Graph.from_arrays(range(nodes), first, second, np.ones(edges), combine="sum")
    alone, together = method(graph, threads=1), method(graph, threads=4)
    np.testing.assert_array_equal(alone.labels, together.labels)
    assert alone.modularity >= sf.modularity(graph, np.arange(nodes) // size) - 1e-4


def test_it_works_where_numba_cannot_cache():
    code = "import sygno_fast as sf; print(sf.louvain([[0, 1], [1, 0]]).n_communities)"
    nowhere = os.environ | {"NUMBA_CACHE_LOCATOR_CLASSES": "IPythonCacheLocator"}
    assert subprocess.check_output([sys.executable, "-c", code], env=nowhere, text=True) == "1\n"


@pytest.mark.parametrize("wanted", [1, 3, 10, 34])
def test_find_resolution(wanted):
    karate = nx.karate_club_graph()
    found = sf.find_resolution(karate, min_communities=wanted)
    assert found.n_communities >= wanted
    np.testing.assert_array_equal(
        found.labels, sf.louvain(karate, resolution=found.resolution).labels
    )
    assert (
        wanted == 1 or sf.louvain(karate, resolution=found.resolution * 0.5).n_communities < wanted
    )


@pytest.mark.parametrize("flipped", [0, 0.2])
@pytest.mark.parametrize("options", [{}, {"iterations": 1}, {"restarts": 2}])
@pytest.mark.parametrize("seed", range(3))
def test_a_resolution_that_was_found_gives_the_same_communities_again(flipped, options, seed):
    first, second = np.transpose(nx.gnm_random_graph(1500, 6000, seed=seed).edges)
    signs = np.where(np.random.default_rng(seed).random(len(first)) < flipped, -1, 1)
    graph = sf.Graph.from_arrays(range(1500), first, second, signs).largest_component()
    found = sf.find_resolution(graph, 30, rng=seed, **options)
    again = sf.louvain(graph, resolution=found.resolution, rng=seed, **options)
    np.testing.assert_array_equal(found.labels, again.labels)


def test_a_second_pass_gains_and_keeps_the_hierarchy():
    graph = sf.as_graph(nx.grid_2d_graph(30, 30))
    once, twice = sf.louvain(graph, iterations=1), sf.louvain(graph)
    assert twice.modularity > once.modularity
    assert len(twice.levels) >= len(once.levels) > 2
    values = [sf.modularity(graph, labels) for labels in twice.levels]
    assert twice.level_modularities[1:] == pytest.approx(sorted(values))


def test_the_thread_that_gets_ctrl_c_makes_the_moves(monkeypatch):
    def interrupt(*_):
        assert threading.current_thread() is threading.main_thread()
        raise KeyboardInterrupt

    monkeypatch.setattr(levels, "_LEAST_BATCHED_ARCS", 0)
    monkeypatch.setattr(levels, "thread_count", lambda _: 3)
    monkeypatch.setattr(moves, "move_nodes", interrupt)
    with pytest.raises(KeyboardInterrupt):
        sf.louvain(nx.karate_club_graph(), threads=3)


def test_more_communities_than_nodes():
    with pytest.raises(ValueError, match="7 communities"):
        sf.find_resolution(BARBELL, 7)


@given(matrices(2, 140, ("real",)), st.booleans())
def test_centrality(matrix, signed):
    matrix = (matrix if signed else np.abs(matrix)) + np.diag(np.arange(len(matrix)) % 3 * 0.1)
    graph = sf.as_graph(matrix).largest_component()
    vector = np.linalg.eigh(graph.adjacency.toarray())[1][:, -1]
    np.testing.assert_allclose(
        sf.eigenvector_centrality(graph), vector * np.sign(vector.sum()), atol=1e-8
    )


def test_centrality_where_power_iteration_fails():
    assert sf.eigenvector_centrality(nx.path_graph(20))[[0, 9]].tolist() == pytest.approx(
        [0.045995, 0.307744], abs=1e-6
    )
    assert sf.eigenvector_centrality(nx.star_graph(4))[0] == pytest.approx(0.707107, abs=1e-6)
    exact = np.sin(np.arange(1, 2001) * np.pi / 2001) * (2 / 2001) ** 0.5
    np.testing.assert_allclose(sf.eigenvector_centrality(nx.path_graph(2000)), exact, atol=1e-8)
    with pytest.raises(ValueError, match="disconnected"):
        sf.eigenvector_centrality(nx.disjoint_union(nx.cycle_graph(3), nx.cycle_graph(3)))


TOPICS = (
    "country,topic,count\nNA,tea,1\nNA,tea,2\nBR,tea,4\nBR,café,1\nPT,café,2\nPT,tea,1\nPT,port,9\n"
)


@pytest.mark.parametrize("form", FORMS)
def test_topic_network(tmp_path, form):
    graph = sf.topic_network(save(tmp_path / "t.csv", FORMS[form](TOPICS)))
    assert graph.nodes == ("BR", "NA", "PT")
    np.testing.assert_allclose(graph.edge_arrays()[2], np.array([7, 8, 4]) / 19)
    assert graph.topics(["BR", "PT"])["weight"].to_dict() == {"tea": 5, "café": 3}
    assert graph.topics(graph.nodes)["weight"].sum() == 19


def test_topic_filters(tmp_path):
    path = save(tmp_path / "t.csv", TOPICS)
    assert sf.topic_network(path, max_topic_share=0.9).n_edges == 1
    assert sf.topic_network(path, strongest_edges=0.3).to_frame().iloc[0].tolist() == [
        "BR",
        "PT",
        1,
    ]
    assert sf.topic_network(path, exclude="br").nodes == ("NA", "PT")
    with pytest.raises(ValueError, match="line 9: count is '-1'"):
        sf.topic_network(save(path, TOPICS + "BR,x,-1\n"))


def test_pictures(tmp_path):
    ax = sf.plot.communities(sf.louvain(BARBELL), sf.plot.new_axes(Figure()))
    assert len({tuple(nodes.get_facecolor()[0]) for nodes in ax.collections[-2:]}) == 2
    found = sf.louvain(sf.topic_network(save(tmp_path / "t.csv", TOPICS)))
    [bars] = sf.plot.community(found, 0, sf.plot.new_axes(Figure())).child_axes
    assert [label.get_text() for label in bars.get_yticklabels()] == ["tea", "café"]


def test_the_countries(run, data, tmp_path):
    command = ["communities", data / "topics/topics.csv.xz", "--at-least", 10, "--exclude", "EU"]
    assert "does not rule out other structure" in run(*command, "--out", tmp_path)
    assert "EU" not in set(pd.read_csv(tmp_path / "nodes.csv")["node"])
    found = json.loads(
        run("communities", data / "graphs/karate.csv.xz", "--method", "leiden", "--json")
    )
    assert found["modularity"] > 0.41


@pytest.mark.parametrize("method", METHODS)
@pytest.mark.parametrize("seed", range(5))
def test_signs_that_cancel_do_not_make_moves_cycle(method, seed):
    graph = sf.random_signed_graph(300, 0.3, edge_probability=0.05, rng=seed)
    assert method(graph).modularity > 0.15


def test_counts_with_thousands_separators():
    graph = sf.topic_network({"entity": ["a", "b"], "topic": ["x", "x"], "count": ["7,206", "950"]})
    assert graph.topics(["a", "b"])["weight"].item() == 8156
