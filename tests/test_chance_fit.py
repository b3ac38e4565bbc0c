"""Whether a graph without votes is said to have camps, on graphs whose truth is known."""

import json

import numpy as np
import pandas as pd
import pytest

import sygno_fast as sf


def reweighted(graph, draw):
    first, second, _ = graph.edge_arrays()
    return sf.Graph.from_arrays(range(graph.n_nodes), first, second, draw(first, second))


def signs(rng, count, negative=0.5):
    return np.where(rng.random(count) < negative, -1.0, 1.0)


def blocs_of(graph):
    return sf.cluster(graph).periods["all"].blocs


# Each draws the weights of the edges from a to b, among at most 100 nodes.
NOISE = {
    "even signs": lambda rng: lambda a, b: signs(rng, len(a)),
    "mostly positive": lambda rng: lambda a, b: signs(rng, len(a), 0.3),
    "all negative": lambda rng: lambda a, b: signs(rng, len(a), 1),
    "light negatives": lambda rng: lambda a, b: np.maximum(signs(rng, len(a)), -0.2),
    "heavy nodes": lambda rng: lambda a, b: signs(rng, len(a)) * rng.lognormal(size=100)[a],
}


@pytest.mark.parametrize("kind", NOISE)
@pytest.mark.parametrize("find", [sf.polarization, blocs_of])
def test_random_signs_are_seldom_called_divided(find, kind):
    claims = 0
    for seed, (nodes, density) in enumerate([(14, 0.6), (30, 0.3), (60, 0.08)] * 6):
        graph = sf.random_signed_graph(nodes, 0, edge_probability=density, rng=seed)
        claims += find(reweighted(graph, NOISE[kind](np.random.default_rng(seed)))).divided
    assert claims <= 1


@pytest.mark.parametrize("find", [sf.polarization, blocs_of])
@pytest.mark.parametrize(("nodes", "density"), [(20, 0.7), (100, 0.1), (2500, 0.003)])
def test_planted_camps_are_found(find, nodes, density):
    assert find(sf.random_signed_graph(nodes, 0.15, edge_probability=density)).divided


def test_random_signs_among_thousands_of_nodes():
    found = sf.polarization(sf.random_signed_graph(2500, 0.5, edge_probability=0.003))
    assert (found.verdict, len(found.centrists())) == ("not distinct", 0)


def test_camps_in_the_heavy_edges_alone():
    rng, graph = np.random.default_rng(0), sf.random_signed_graph(60, 0)

    def draw(a, b):
        planted = np.where((a < 30) == (b < 30), 20.0, -20.0)
        return np.where(rng.random(len(a)) < 0.2, planted, signs(rng, len(a)))

    assert sf.polarization(reweighted(graph, draw)).divided


def test_two_sides_with_nothing_but_enmity_between_them():
    sides = np.arange(12) < 6
    assert sf.polarization(-1.0 * (sides[:, None] != sides)).divided


def test_many_hostile_groups_are_blocs():
    groups = np.arange(40) // 5
    assert blocs_of(np.where(groups[:, None] == groups, 1, -1) - np.eye(40)).divided


def test_a_tree_is_balanced_whatever_its_signs():
    path = sf.Graph.from_edges((node, node + 1, (-1) ** node) for node in range(30))
    assert sf.polarization(path).headline.endswith("it could be chance")


@pytest.mark.parametrize("options", [(), ("--directed",)])
@pytest.mark.parametrize(("flipped", "verdict"), [(0.15, "divided"), (0.5, "not distinct")])
def test_the_report_lists_camps_only_if_there_are_any(run, tmp_path, options, flipped, verdict):
    sf.write_graph(sf.random_signed_graph(40, flipped), path := tmp_path / "graph.csv")
    report = run("analyze", path, *options, "--out", tmp_path / "out")
    assert json.loads(run("analyze", path, *options, "--json"))["verdict"] == verdict
    assert ("Camp +1" in report) == ("No distinct camps" not in report) == (verdict == "divided")
    assert verdict == "divided" or "Nearest the centre" not in report


def test_returning_random_signs_in_kind_makes_no_camps():
    first, second, weights = sf.random_signed_graph(40, 0.5).edge_arrays()
    arcs = [*zip(first, second, weights, strict=True), *zip(second, first, weights, strict=True)]
    assert not sf.analyze(sf.DiGraph.from_edges(arcs)).divided


def test_the_tribes_the_alliances_and_bitcoin_are_divided(data):
    edges = pd.read_csv(data / "signnet/edges.csv.xz")
    for name, own in edges.groupby("graph"):
        graph = sf.Graph.from_edges(own[["source", "target", "sign"]].itertuples(index=False))
        assert sf.polarization(graph).divided, name
    assert sf.polarization(sf.read_graph(data / "graphs/bitcoinotc.csv.xz")).divided
