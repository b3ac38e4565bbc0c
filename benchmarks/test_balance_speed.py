"""Frustration and algebraic conflict on public graphs. See also `sygno-fast heatmaps`."""

import statistics
import time
from functools import partial

import pandas as pd
import pytest

import sygno_fast as sf
from peak_memory import peak_megabytes
from sygno_fast.bench import races
from sygno_fast.bench.peers import dwave_annealer

GSET = ["G1", "G11", "G14", "G22", "G32", "G39", "G55", "G70", "G81"]
SNAP = ["bitcoinalpha", "bitcoinotc", "wikirfa", "Slashdot090221", "epinions"]
RANDOM = [(nodes, flipped) for nodes in (100, 400, 1000) for flipped in (0.1, 0.5, 0.9)]


@pytest.fixture(scope="module")
def load(data):
    def load(name):
        if isinstance(name, tuple):
            return sf.random_signed_graph(*name)
        return sf.read_graph(data / f"graphs/{name}.csv.xz")

    return load


@pytest.fixture(scope="module")
def known(data):
    table = pd.read_csv(data / "graphs/known.csv", index_col="name")
    return table.query("problem == 'frustration'")["value"]


@pytest.mark.parametrize("sweeps", [1000, 20_000])
def test_time_to_dwaves_value(load, remark, sweeps):
    speedups = {}
    for name in (*GSET, *SNAP, *RANDOM):
        graph = load(name)
        large = graph.n_edges > 100_000 or graph.n_nodes > 5000
        seeds = (3 if large else 5) if sweeps == 1000 else (1 if large else 3)
        speedups[name] = races.race_annealer(graph, sweeps, seeds).speedup
    remark(
        f"to dwave-samplers' median at {sweeps:,} sweeps: "
        f"{statistics.geometric_mean(speedups.values()):.1f}x in geometric mean; "
        + ", ".join(f"{name} {speedup:.1f}" for name, speedup in speedups.items())
    )
    assert min(speedups.values()) > 0


@pytest.mark.parametrize("name", GSET + SNAP)
def test_values_and_bounds(load, known, remark, name):
    graph = load(name)
    default = sf.frustration(graph)
    whole = races.median_seconds(partial(sf.frustration, graph), 3)
    search = races.median_seconds(partial(sf.frustration, graph, stop_at=0), 3)
    timed = sf.frustration(graph, time_limit=10)
    remark(
        f"{name}: known {known[name]:,.0f}; default {default.value:,.0f}, bound "
        f"{default.lower_bound:,.0f}, {whole * 1e3:,.0f} ms ({search * 1e3:,.0f} with no bound); "
        f"10 s {timed.value:,.0f}, bound {timed.lower_bound:,.0f}"
    )
    assert max(default.lower_bound, timed.lower_bound) <= known[name]


@pytest.mark.parametrize("contender", ["sygno_fast", "dwave-samplers, 1,000 sweeps"])
def test_epinions_at_default_effort(race, load, known, contender):
    graph = load("epinions")
    if contender == "sygno_fast":
        value = race(
            "`frustration`, Epinions", contender, partial(sf.frustration, graph), rounds=3
        ).value
        assert value < known["epinions"]
    else:
        anneal = partial(dwave_annealer(graph), 1000, 0)
        race("`frustration`, Epinions", contender, anneal, target=5, rounds=3)


@pytest.mark.parametrize("name", ["tribes", "yeast", "EGFR", "macrophage"])
def test_exact(load, known, remark, name):
    graph, began = load(name), time.perf_counter()
    result = sf.frustration(graph, exact=True)
    remark(f"exact=True, {name}: {time.perf_counter() - began:.2f} s")
    assert (result.value, result.optimal) == (known[name], True)


@pytest.mark.parametrize("name", SNAP)
def test_algebraic_conflict(load, remark, name):
    found = races.race_eigensolvers(load(name).largest_component(), 3)
    remark(
        f"algebraic_conflict, {name}: {found.seconds * 1e3:,.1f} ms, {found.speedup:.1f}x "
        f"{found.peer}"
    )
    assert found.peer_value > 0


def test_memory(remark):
    setup = "graph = sf.random_signed_graph(2_000_000, 0.2, edge_probability=5e-6)"
    for function in ("frustration(graph)", "algebraic_conflict(graph.largest_component())"):
        peak = peak_megabytes(setup, f"sf.{function}")
        remark(f"{function}, 10 million simulated edges: peak {peak:,.0f} MB beyond the graph")
        assert peak > 0
