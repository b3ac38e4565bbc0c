"""The null models keep what they say they keep, and their tests reject no more than they should."""

import json
from collections import Counter
from itertools import combinations, islice

import numpy as np
import pandas as pd
import pytest

import sygno_fast as sf
from sygno_fast.nulls import dealt_votes, drawn_signs, moved_signs, negative_chances, shuffled_signs

VOTES = sf.simulate_votes(16, 60)


def clustered_graph(nodes, seed=0):
    """A ring in which each node is joined to the next five, with a fifth of the signs negative."""
    random = np.random.default_rng(seed)
    first = np.repeat(np.arange(nodes), 5)
    second = (first + np.tile(np.arange(1, 6), nodes)) % nodes
    weights = random.choice([1, 2, 3, 4, -1.5], len(first))
    return sf.Graph.from_arrays(range(nodes), first, second, weights)


def negative_degrees(graph):
    return (graph.adjacency < 0).sum(axis=1)


@pytest.mark.parametrize("seed", range(10))
def test_chances_keep_the_degrees_and_have_the_models_form(seed):
    graph = clustered_graph(12 + 3 * seed, seed)
    first, second, _ = graph.edge_arrays()
    chances, ends = negative_chances(graph), np.eye(graph.n_nodes)
    incidence = ends[first] + ends[second]
    assert chances @ incidence == pytest.approx(negative_degrees(graph), abs=1e-3)
    inner = (chances > 1e-3) & (chances < 1 - 1e-3)
    odds = np.log(chances[inner] / (1 - chances[inner]))
    assert incidence[inner] @ np.linalg.lstsq(incidence[inner], odds)[0] == pytest.approx(odds)


def test_copies_keep_the_edges_and_their_sizes():
    graph, random = clustered_graph(40), np.random.default_rng(0)
    chances = negative_chances(graph)
    shuffled, moved = next(shuffled_signs(graph, random)), next(moved_signs(graph, chances, random))
    for copy in (shuffled, moved, next(drawn_signs(graph, chances, random))):
        assert (abs(copy.adjacency) != abs(graph.adjacency)).nnz == 0
        assert (copy.adjacency != graph.adjacency).nnz > 0
    assert shuffled.n_negative_edges == graph.n_negative_edges
    assert (negative_degrees(moved) == negative_degrees(graph)).all()


def test_moved_signs_reach_every_pattern_about_equally():
    pairs, signs = list(combinations(range(6), 2)), -np.ones(15)
    signs[[2, 3, 4, 6, 7, 9, 11, 12, 13]] = 1
    graph = sf.Graph.from_arrays(range(6), *np.transpose(pairs), signs)
    incidence = np.eye(6)[np.array(pairs)].sum(axis=1)
    patterns = (np.arange(2**15)[:, None] >> np.arange(15)) & 1
    possible = (patterns @ incidence == negative_degrees(graph)).all(axis=1).sum()
    copies = islice(
        moved_signs(graph, negative_chances(graph), np.random.default_rng(0)), 100 * possible
    )
    seen = Counter(copy.edge_arrays()[2].tobytes() for copy in copies)
    assert len(seen) == possible > 5
    assert 60 < min(seen.values()) <= max(seen.values()) < 140


@pytest.mark.parametrize("seed", range(3))
def test_each_edge_gets_the_sign_drawn_for_it(seed):
    graph, random = clustered_graph(30, seed), np.random.default_rng(seed)
    negative = random.random(graph.n_edges) < 0.5
    copy = next(drawn_signs(graph, negative.astype(float), random))
    assert ((copy.edge_arrays()[2] < 0) == negative).all()
    assert (copy.adjacency != copy.adjacency.T).nnz == 0


def test_a_chain_that_ends_early_has_forgotten_most_of_its_start():
    graph = sf.random_signed_graph(300, 0.3)
    chances = negative_chances(graph)
    copies = islice(moved_signs(graph, chances, np.random.default_rng(0)), 3)
    surprises = [(one.edge_arrays()[2] < 0) - chances for one in (graph, *copies)]
    assert np.corrcoef(surprises)[0, 1:] == pytest.approx([0.17, 0.03, 0], abs=0.04)


def test_dealing_keeps_the_voters_and_the_margins():
    votes = sf.Votes.from_matrix([[1, 1], [-1, 0], [-1, -1], [0, 1]])
    copies = islice(dealt_votes(votes, np.random.default_rng(0)), 1000)
    casts = np.array([copy.casts for copy in copies])
    assert (np.sort(casts, axis=1) == np.sort(votes.casts, axis=0)).all()
    shares = np.array([[1, 2], [1, 0], [1, 2], [0, 2]]) / 3
    assert (casts == sf.Cast.YEA).mean(axis=0) == pytest.approx(shares, abs=0.05)


def test_false_positives_on_dealt_votes():
    chambers = islice(dealt_votes(sf.simulate_votes(9, 40), np.random.default_rng(0)), 100)
    ps = [sf.shuffle_test(votes, shuffles=19, rng=seed).p for seed, votes in enumerate(chambers)]
    assert np.mean(np.array(ps) <= 0.05) <= 0.1


def test_p_allows_for_the_bias_of_fitted_degrees():
    tests = [sf.shuffle_test(clustered_graph(1500, seed), shuffles=19) for seed in range(10)]
    assert np.mean([test.parts["++-"].z for test in tests]) > 2
    assert sum(test.p <= 0.05 for test in tests) <= 1
    assert sum(test.parts["++-"].p <= 0.05 for test in tests) <= 1


@pytest.mark.parametrize("null", ["degrees", "signs"])
def test_too_little_balance_stands_out_too(null):
    graph = sf.as_graph(-sf.random_signed_graph(30, 0.1).adjacency)
    test = sf.shuffle_test(graph, null=null, shuffles=39)
    assert (test.p, test.z < -5, test.parts["++-"].z > 3) == (0.025, True, True)
    assert {name: part.value for name, part in test.parts.items()} == sf.triangle_balance(
        graph
    ).counts


def test_the_correlates_of_war(data):
    edges = pd.read_csv(data / "signnet/edges.csv.xz", index_col="graph")
    for row in pd.read_csv(data / "signnet/null_models.csv")[::12].itertuples():
        graph = sf.Graph.from_edges(edges.loc[f"cow_{row.period}"].itertuples(index=False))
        test = sf.shuffle_test(graph)
        assert test.z == pytest.approx(row.stp_z, rel=0.2, abs=0.3)
        assert test.shuffled.mean() == pytest.approx(row.stp_mean, abs=0.006)
        assert sf.shuffle_test(graph, null="signs").z == pytest.approx(row.shuffle_z, rel=0.2)


def test_a_network_of_votes_is_tested_as_its_votes_are():
    of_votes = sf.shuffle_test(VOTES, shuffles=19)
    of_network = sf.shuffle_test(sf.threshold_network(VOTES), shuffles=19)
    assert (of_votes.null, of_votes.p) == ("votes", 0.05)
    assert of_votes.value == sf.triangle_balance(sf.excess_network(VOTES)).value
    assert of_network.to_frame().equals(of_votes.to_frame())


def test_nulls_that_do_not_apply():
    with pytest.raises(ValueError, match="not made from votes"):
        sf.shuffle_test(clustered_graph(12), null="votes")
    with pytest.raises(ValueError, match="needs shuffles"):
        sf.analyze(VOTES, null="signs")


def test_the_report(run):
    assert "deals of each roll call: more balanced than chance" in " ".join(
        run("demo", "--shuffles", 19).split()
    )
    found = json.loads(run("demo", "--shuffles", 3, "--null", "signs", "--json"))["shuffle_test"]
    assert (found["null"], len(found["z_by_type"])) == ("signs", 4)


def hostile_raters(seed, nodes=30):
    """Arcs whose signs depend only on how hostile the source is and how disliked the target."""
    random = np.random.default_rng(seed)
    log_odds = random.normal(-0.5, 1, (nodes, 1)) + random.normal(-0.5, 1, nodes)
    signs = np.where(random.logistic(size=(nodes, nodes)) < log_odds, -1, 1)
    return sf.as_digraph(signs * random.choice([0, 0, 0, 1, 2], (nodes, nodes)))


@pytest.mark.parametrize("seed", range(5))
def test_copies_of_arcs_keep_in_and_out_degrees(seed):
    digraph, random = hostile_raters(seed), np.random.default_rng(seed)
    *ends, weights = digraph.arc_arrays()
    moved = next(moved_signs(digraph, negative_chances(digraph), random))
    shuffled = next(shuffled_signs(digraph, random))
    for end in ends:
        degrees = np.bincount(end, weights < 0)
        assert np.bincount(end, negative_chances(digraph)) == pytest.approx(degrees, abs=1e-3)
        assert (np.bincount(end, moved.arc_arrays()[2] < 0) == degrees).all()
    for copy in (moved, shuffled):
        assert copy.n_negative_arcs == digraph.n_negative_arcs
        assert (copy.weights != digraph.weights).any()
        assert (abs(copy.weights) == abs(digraph.weights)).all()
        assert (copy.adjacency.diagonal() == digraph.adjacency.diagonal()).all()


def test_degrees_of_arcs_alone_are_seldom_significant():
    tests = [sf.shuffle_test(hostile_raters(seed), shuffles=39, rng=seed) for seed in range(60)]
    assert sum(test.p <= 0.05 for test in tests) <= 6


@pytest.mark.parametrize("seed", range(5))
def test_the_fit_matches_its_twin_in_scipy(seed):
    twin = pytest.importorskip("sygno_fast.bench.peers.nulls")
    graph = clustered_graph(60, seed)
    expected = twin.negative_chances(twin.Edges(graph.n_nodes, *graph.edge_arrays()))
    assert negative_chances(graph) == pytest.approx(expected, abs=1e-3)
