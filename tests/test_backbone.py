"""The backbone of memberships, against a slow twin, exact tails and R's result."""

import json
from itertools import combinations

import numpy as np
import pandas as pd
import pytest
from scipy import sparse, stats

import sygno_fast as sf
from sygno_fast.networks import memberships
from sygno_fast.networks.configuration_model import ConfigurationModel


def simulated(members=16, items=150, pull=3.0, seed=0):
    random = np.random.default_rng(seed)
    own_side = np.equal.outer(np.arange(members) % 2, np.arange(items) % 2)
    odds = np.outer(random.uniform(0.3, 2, members), random.uniform(0.1, 1, items)) * pull**own_side
    return random.random(odds.shape) < odds / (1 + odds)


def slow_chances(matrix):
    x, y = np.ones(len(matrix)), np.ones(matrix.shape[1])
    for _ in range(2000):
        x = matrix.sum(axis=1) / (y / (1 + np.outer(x, y))).sum(axis=1)
        y = matrix.sum(axis=0) / (x[:, None] / (1 + np.outer(x, y))).sum(axis=0)
    return np.outer(x, y) / (1 + np.outer(x, y))


def exact_tails(matrix):
    """Each pair's sign and its smaller Poisson-binomial tail."""
    chances, found = slow_chances(matrix), []
    for i, j in combinations(range(len(matrix)), 2):
        mass, shared = np.ones(1), (matrix[i] & matrix[j]).sum()
        for chance in chances[i] * chances[j]:
            mass = np.convolve(mass, [1 - chance, chance])
        few, many = mass[: shared + 1].sum(), mass[shared:].sum()
        found.append((1 if many < few else -1, min(few, many)))
    return np.transpose(found)


def upper(graph):
    return graph.adjacency.toarray()[np.triu_indices(graph.n_nodes, 1)]


@pytest.mark.parametrize("correction", [None, *memberships.CORRECTIONS])
def test_edges_are_those_of_exact_tails(correction):
    matrix = simulated(items=400, pull=8)
    signs, tails = exact_tails(matrix)
    p, ranks = np.minimum(2 * tails, 1), stats.rankdata(tails)
    adjusted = {
        None: p,
        "bonferroni": p * len(p),
        "holm": np.array([(p * (len(p) + 1 - ranks))[p <= own].max() for own in p]),
        "fdr": stats.false_discovery_control(p),
    }[correction]
    clear = abs(adjusted / 0.05 - 1) > 0.03
    found = upper(sf.backbone(matrix, correction=correction))
    assert 0 < np.count_nonzero(found) < len(found)
    assert np.array_equal(found[clear], (signs * (adjusted < 0.05))[clear])


@pytest.mark.parametrize("seed", range(30))
def test_the_model_keeps_every_degree_even_where_entries_are_forced(seed):
    random = np.random.default_rng(seed)
    odds = np.add.outer(*(random.normal(size=size) for size in random.integers(1, 60, 2)))
    matrix = odds + random.logistic(size=odds.shape) * (seed % 3) / 3 > seed % 5 - 2
    rows, columns = matrix.sum(axis=1), matrix.sum(axis=0)
    places = (np.unique(degrees, return_inverse=True)[1] for degrees in (rows, columns))
    chances = ConfigurationModel(rows, columns).chances[np.ix_(*places)]
    assert chances.sum(axis=1) == pytest.approx(rows, abs=1e-6)
    assert chances.sum(axis=0) == pytest.approx(columns, abs=1e-6)


@pytest.mark.parametrize("density", [0, 0.004, 0.05, 0.5, 1])
def test_noise_has_few_edges_and_none_after_correction(density):
    matrix = np.random.default_rng(1).random((200, 1000)) < density
    assert np.mean(upper(sf.backbone(matrix)) != 0) < 0.05
    assert sf.backbone(matrix, correction="holm").n_edges == 0


def test_every_form_gives_one_graph(tmp_path, monkeypatch):
    matrix = simulated()
    expected = upper(sf.backbone(matrix))
    wide = pd.DataFrame(matrix.astype(int), [f"m{row:02}" for row in range(len(matrix))])
    rows, columns = matrix.nonzero()
    long = pd.DataFrame({"sponsor": wide.index[rows], "bill": columns})
    long.to_csv(tmp_path / "long.csv", index=False)
    wide.add_prefix("b").rename_axis("who").to_csv(tmp_path / "wide.csv")
    forms = [sparse.coo_array(matrix), matrix.tolist(), wide, long, pd.concat([long, long[:50]])]
    for form in (*forms, tmp_path / "long.csv", tmp_path / "wide.csv"):
        assert np.array_equal(upper(sf.backbone(form)), expected)
    monkeypatch.setattr(memberships, "_PAIRS_AT_ONCE", 50)
    for speedup in (0, 10**9):
        monkeypatch.setattr(memberships, "_PACKED_SPEEDUP", speedup)
        assert np.array_equal(
            upper(sf.backbone(long.set_axis(["a", "b"], axis=1), "a", "b")), expected
        )


def test_errors_name_the_way_out():
    with pytest.raises(ValueError, match="matrix > 0"):
        sf.backbone([[0, 2], [1, 1]])
    with pytest.raises(ValueError, match="'a' has several rows"):
        sf.backbone(pd.DataFrame(np.eye(3), list("aab")))
    with pytest.raises(ValueError, match="member= and item="):
        sf.backbone({"a": ["x"], "b": ["y"]})


def test_the_command_writes_a_graph_that_the_others_read(run, fail, tmp_path):
    rows, columns = simulated(items=400, pull=8).nonzero()
    table, out = tmp_path / "bills.csv", tmp_path / "graph.csv"
    parties = np.array(["Left", "Right"])[rows % 2]
    pd.DataFrame({"who": rows, "party": parties, "what": columns}).to_csv(table, index=False)
    assert "--item" in fail("backbone", table, "--out", out)
    assert "replace the input" in fail("backbone", table, "--out", table)
    found = json.loads(run("backbone", table, "--member", "who", "--out", out, "--json"))
    graph = sf.read_graph(out)
    assert (found["negative"], graph.attributes["party"][1]) == (graph.n_negative_edges, "Right")
    assert "2 groups" in run("cluster", out)


def test_the_108th_senate_has_the_edges_that_r_finds(data):
    folder = data / "cosponsorship"
    ours, theirs = (
        {(frozenset(ends), sign) for *ends, sign in frame.itertuples(index=False)}
        for frame in (
            sf.backbone(folder / "senate108.csv.xz").to_frame(),
            pd.read_csv(folder / "senate108_sdsm.csv.xz"),
        )
    )
    assert len(ours ^ theirs) <= 10
