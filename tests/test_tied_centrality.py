import networkx as nx
import numpy as np
import pytest

import sygno_fast as sf
from examples import random_matrix, ring
from sygno_fast.report.community_study import community_report


def mirrored(half, bridge):
    """Join the last nodes of two copies of a graph by a path, so that node i mirrors -1 - i."""
    nodes = 2 * len(half) + bridge
    matrix = nx.to_numpy_array(nx.path_graph(nodes))
    matrix[: len(half), : len(half)] = half
    matrix[-len(half) :, -len(half) :] = half[::-1, ::-1]
    return matrix


@pytest.mark.filterwarnings("ignore:Note. conversions to backend graphs are saved")
def test_the_barbell():
    graph = nx.barbell_graph(20, 20)
    through_backend = nx.eigenvector_centrality(graph, backend="sygno_fast")
    for centrality in (sf.eigenvector_centrality(graph), through_backend):
        assert [centrality[0], centrality[59]] == pytest.approx([0.1581] * 2, abs=1e-4)


@pytest.mark.parametrize("bridge", [0, 3, 5, 7, 9, 12, 20, 300])
@pytest.mark.parametrize(
    "half",
    [nx.complete_graph(12), nx.complete_graph(50), nx.star_graph(30), nx.wheel_graph(9)],
)
def test_mirror_nodes_are_equally_central(half, bridge):
    matrix = mirrored(nx.to_numpy_array(half), bridge)
    vector = sf.eigenvector_centrality(matrix).to_numpy()
    assert vector.min() >= 0
    np.testing.assert_allclose(vector, vector[::-1], atol=1e-8)
    np.testing.assert_allclose(matrix @ vector, np.linalg.eigvalsh(matrix)[-1] * vector, atol=1e-8)
    camps = np.where(np.arange(len(matrix)) % 3, 1, -1)
    balanced = sf.eigenvector_centrality(matrix * np.outer(camps, camps))
    np.testing.assert_allclose(balanced.abs(), vector, atol=1e-8)


@pytest.mark.parametrize("bridge", [3, 12, 40])
def test_mirror_nodes_stay_equal_on_a_graph_that_is_factored(bridge):
    matrix = mirrored(nx.to_numpy_array(nx.grid_2d_graph(36, 36)), bridge)
    vector = sf.eigenvector_centrality(matrix).to_numpy()
    np.testing.assert_allclose(vector, vector[::-1], atol=1e-8)


@pytest.mark.parametrize("clique", [15, 50])
def test_a_slightly_heavier_side_takes_all(clique):
    matrix = nx.to_numpy_array(nx.barbell_graph(clique, 20))
    matrix[:clique, :clique] *= 1 + 1e-7
    centrality = sf.eigenvector_centrality(matrix).to_numpy()
    assert centrality[[0, -1]] == pytest.approx([clique**-0.5, 0], abs=1e-3)


@pytest.mark.parametrize("seed", range(6))
def test_the_tie_of_a_long_ring_is_found_whatever_its_signs(seed):
    signs, nodes = np.random.default_rng(seed).choice([-1.0, 1.0], 5000), np.arange(5000)
    signs[0] *= -signs.prod()
    with pytest.raises(ValueError, match="tied"):
        sf.eigenvector_centrality(
            sf.Graph.from_arrays(range(5000), nodes, np.roll(nodes, 1), signs)
        )


TIED = [np.eye(4) - 1, np.eye(90) - 1, ring(8), ring(700), mirrored(random_matrix(50), 40)]


@pytest.mark.parametrize("graph", TIED)
def test_a_tie_on_a_signed_graph_is_refused_but_leaves_the_communities(graph):
    with pytest.raises(ValueError, match=r"tied.*strengths"):
        sf.eigenvector_centrality(graph)
    study = sf.communities(graph)
    assert study.communities.n_groups > 1
    assert study.nodes["centrality"].isna().all()
    assert study.most_central.empty
    assert "eigenvalues are tied" in repr(community_report(study).blocks)


@pytest.mark.parametrize("bridge", [0, 2, 4])
def test_a_near_tie_on_a_signed_graph_is_resolved(bridge):
    matrix = mirrored(random_matrix(50), bridge)
    expected = np.abs(np.linalg.eigh(matrix)[1][:, -1])
    np.testing.assert_allclose(sf.eigenvector_centrality(matrix).abs(), expected, atol=1e-4)
