"""The commands' other objectives and their columns for single nodes, against plain NumPy."""

import json

import numpy as np
import pandas as pd
import pytest

import sygno_fast as sf
from sygno_fast.report.wording import rounded_down

NODES = 14
MEDIATED = [[1, 1, 1], [1, 1, -1], [1, -1, 1]]


@pytest.fixture
def signs():
    upper = np.triu(np.random.default_rng(3).choice([-1, 0, 1], (NODES, NODES)), 1)
    return upper + upper.T


@pytest.fixture
def edges(signs, tmp_path):
    rows = [(f"n{u:02}", f"n{v:02}", signs[u, v]) for u, v in np.argwhere(np.triu(signs))]
    path = tmp_path / "edges.csv"
    pd.DataFrame(rows, columns=["source", "target", "weight"]).to_csv(path, index=False)
    return path


def members_of(folder):
    return pd.read_csv(folder / "members.csv").sort_values("name")


def test_alpha_is_minimised_and_named(run, signs, edges):
    found = sf.cluster(signs, alpha=0.25, sweep=2).periods["all"]
    inside = found.blocs.labels[:, None] == found.blocs.labels
    cost = (0.5 * (signs[inside] < 0).sum() + 1.5 * (signs[~inside] > 0).sum()) / 2
    assert found.clustering.value == pytest.approx(cost)
    assert found.sweep["value"][1] == 0.5 * (signs < 0).sum() / 2
    assert f"CC cost at alpha 0.25  {cost:g} " in run("cluster", edges, "--alpha", "0.25")


def test_the_block_column_gives_the_cost(run, signs, edges, tmp_path):
    out = tmp_path / "out"
    printed = run("cluster", edges, "--blocks", "1,1,1;1,1,-1;1,-1,1", "--out", out)
    rows = members_of(out)["block"].to_numpy()
    cost = (signs * np.array(MEDIATED)[np.ix_(rows, rows)] < 0).sum() // 2
    [period] = json.loads((out / "summary.json").read_text())["periods"].values()
    assert (period["objective"], period["blocks"], period["value"]) == (
        "blockmodel",
        MEDIATED,
        cost,
    )
    assert "Blockmodel cost" in printed
    assert "CC cost" not in printed


def test_a_block_may_stay_empty():
    friends = np.ones((4, 4)) - np.eye(4)
    found = sf.cluster(friends, blocks=[[-1, -1], [-1, 1]]).periods["all"]
    assert found.groups[["members", "block"]].to_numpy().tolist() == [[4, 1]]


def test_blocks_exclude_a_sweep(signs):
    with pytest.raises(ValueError, match="leave out sweep="):
        sf.cluster(signs, blocks=MEDIATED, sweep=3)


@pytest.mark.parametrize("options", [{"alpha": 0.9}, {"blocks": MEDIATED}])
def test_votes_keep_the_groups_of_a_chosen_cost(options):
    votes = sf.simulate_votes(30, 120)
    found = sf.cluster(votes, **options).periods["all"].clustering
    direct = sf.correlation_clustering(sf.excess_network(votes), **options)
    assert (found.value, found.labels.tolist()) == (direct.value, direct.labels.tolist())


@pytest.mark.parametrize("options", [{"alpha": 0}, {"blocks": [[1]]}])
def test_replicates_minimise_the_same_cost(options):
    # Both costs are least with everybody in one group, though the votes have two blocs.
    votes = sf.simulate_votes(20, 99)
    found = sf.cluster(votes, network="agreement", replicates=5, **options).periods["all"]
    assert found.bloc_counts.index.tolist() == [1]


@pytest.mark.parametrize("choice", [("--resolution", "0.2"), ("--at-least", "4")])
def test_potts_is_maximised_and_named(run, signs, edges, choice):
    found = json.loads(run("communities", edges, "--objective", "potts", *choice, "--json"))
    graph = sf.read_graph(edges)
    labels = sf.louvain(graph, objective="potts", resolution=found["resolution"]).labels
    inside = np.triu(labels[:, None] == labels, 1)
    quality = (graph.adjacency.toarray()[inside] - found["resolution"]).sum()
    assert (found["objective"], found["modularity"]) == ("potts", pytest.approx(quality))
    assert "Potts quality" in run("communities", edges, "--objective", "potts", *choice)


def test_too_high_a_resolution_is_pointed_out(run, edges):
    found = run("communities", edges, "--objective", "potts", "--resolution", 1)
    assert "try a lower --resolution" in found


def test_votes_keep_the_communities_of_a_chosen_objective():
    votes = sf.simulate_votes(30, 120)
    found = sf.communities(votes, objective="asymmetric").communities
    assert (
        found.modularity == sf.louvain(sf.excess_network(votes), objective="asymmetric").modularity
    )


def test_columns_for_single_nodes(run, signs, edges, tmp_path):
    out = tmp_path / "out"
    found = run("analyze", edges, "--centrality", "--polarized-groups", "--json", "--out", out)
    members = members_of(out)
    ties = ((signs > 0) - 2 * (signs < 0)) / (2 * NODES - 2)
    scores = np.linalg.solve(np.eye(NODES) - ties, np.ones(NODES))
    assert members["pn_centrality"].to_numpy() == pytest.approx(scores)
    assert members["degree_net"].tolist() == signs.sum(axis=1).tolist()
    sides = members["polarized_group"].to_numpy()
    polarity = json.loads(found)["polarized_groups"]["polarity"]
    assert polarity == pytest.approx(sides @ signs @ sides / (sides @ sides))


def test_single_nodes_are_left_alone_by_default(signs):
    found = sf.analyze(signs)
    assert (found.centrality, found.polarized_groups) == (None, None)


def test_arcs_are_counted_both_ways(run, signs, edges, tmp_path):
    run("analyze", edges, "--directed", "--centrality", "--out", tmp_path / "out")
    members = members_of(tmp_path / "out")
    assert members["degree_net_out"].tolist() == np.triu(signs).sum(axis=1).tolist()
    assert members["degree_net_in"].tolist() == np.triu(signs).sum(axis=0).tolist()


def test_only_a_test_of_frustration_is_said_to_judge_the_split(run, edges):
    assert "--measure frustration" in run("analyze", edges, "--shuffles", "19")
    tested = run("analyze", edges, "--shuffles", "19", "--measure", "frustration")
    assert "The test below says" in tested


@pytest.mark.parametrize("command", ["cluster", "communities"])
def test_a_plain_graph_is_not_said_to_have_real_groups(run, edges, command):
    assert "this alone does not show" in run(command, edges)


def test_an_unproven_split_is_only_the_best_found():
    found = sf.polarization(sf.random_signed_graph(60, 0.5))
    assert not found.frustration.optimal
    assert found.headline.endswith("that was found")
    assert sf.polarization(sf.random_signed_graph(60, 0)).headline.endswith("two camps")


@pytest.mark.parametrize("alpha", [0.1, 0.25, 1 / 3])
def test_a_bound_that_reaches_the_cost_at_any_alpha_is_a_proof(alpha):
    for seed in range(10):
        graph = sf.random_signed_graph(40, 0.08, edge_probability=0.5, rng=seed)
        found = sf.correlation_clustering(graph, alpha=alpha)
        assert found.optimal or found.value - found.lower_bound > 0.19


def test_a_lower_bound_is_never_rounded_up():
    assert [rounded_down(bound, 7) for bound in (109.49999994, 0.3, 1234.0)] == [
        "109.4999",
        "0.3",
        "1,234",
    ]


@pytest.mark.parametrize("choice", [(), ("--at-least", "6")])
def test_restarts_reach_the_search(run, tmp_path, choice):
    graph = sf.random_signed_graph(80, 0.5, edge_probability=0.1)
    sf.write_graph(graph, path := tmp_path / "graph.csv")
    found = json.loads(run("communities", path, "--restarts", 8, *choice, "--json"))
    once, often = (
        sf.louvain(sf.read_graph(path), resolution=found["resolution"], restarts=restarts)
        for restarts in (1, 8)
    )
    assert found["modularity"] == often.modularity != once.modularity
