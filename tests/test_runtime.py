import ast
import os
import subprocess
import sys
from concurrent.futures import ThreadPoolExecutor
from pathlib import Path

import numpy as np
import pytest

import sygno_fast as sf
from examples import CAMPS
from forms import save, shuffled
from sygno_fast import _core

LAYERS = [
    "_core",
    "runtime",
    "model",
    "io",
    "networks",
    "spectral",
    "balance",
    "clustering",
    "centrality",
    "scaling",
    "nulls",
    "studies",
    "compat",
    "plot",
    "report",
    "bench",
    "cli",
]


def run_python(code, **variables):
    done = subprocess.run(
        [sys.executable, "-c", code],
        capture_output=True,
        text=True,
        timeout=120,
        env=os.environ | variables,
    )
    assert done.returncode == 0, done.stderr
    return done.stdout.strip()


def test_import_is_light():
    loaded = run_python("import sys, sygno_fast; print(*sys.modules)").split()
    assert not {
        "numba",
        "pandas",
        "matplotlib",
        "networkx",
        "pyarrow",
        "requests",
        "scipy.sparse",
    } & set(loaded)


def test_writing_a_graph_needs_no_pandas(tmp_path):
    code = f"""
import sys, sygno_fast as sf
graph = sf.Graph.from_edges([("a", "b", 0.5)], attributes={{"items": [1, None]}})
sf.write_graph(graph, {str(tmp_path / "g.csv")!r})
print("pandas" in sys.modules)
"""
    assert run_python(code) == "False"
    assert (tmp_path / "g_nodes.csv").read_text() == "node,items\na,1\nb,\n"


def test_imports_point_one_way():
    package = Path(sf.__file__).parent
    for layer in LAYERS:
        for path in (package / layer).rglob("*.py"):
            for node in ast.walk(ast.parse(path.read_text(encoding="utf-8"))):
                if isinstance(node, ast.ImportFrom) and (node.module or "").startswith(
                    "sygno_fast."
                ):
                    assert LAYERS.index(node.module.split(".")[1]) <= LAYERS.index(layer), path


def test_native_objects_stay_behind_the_model_and_the_algorithms():
    package = Path(sf.__file__).parent
    for layer in ("io", *LAYERS[LAYERS.index("studies") :]):
        for path in (package / layer).rglob("*.py"):
            tree = ast.parse(path.read_text(encoding="utf-8"))
            used = {ast.unparse(n) for n in ast.walk(tree) if getattr(n, "attr", "") == "core"}
            assert used <= {"click.core"}, path


def test_calls_from_several_threads():
    votes = sf.simulate_votes(300, 400)

    def job(_):
        result = sf.polarization(votes)
        groups = (
            search(result.graph).labels.tobytes()
            for search in (sf.leiden, sf.correlation_clustering)
        )
        return round(result.conflict.value, 9), result.frustration.value, *groups

    with ThreadPoolExecutor(4) as pool:
        assert len(set(pool.map(job, range(8)))) == 1


def test_the_order_of_rows_the_hash_seed_and_threads_change_no_group(tmp_path):
    edges = sf.random_signed_graph(200, 0.4, edge_probability=0.05).to_frame().astype(str)
    edges[["source", "target"]] = "n" + edges[["source", "target"]]
    text, answers = edges.to_csv(index=False, lineterminator="\n"), set()
    for number, content in enumerate((text, shuffled(text)), start=1):
        code = f"""
import sygno_fast as sf
graph = sf.read_graph({str(save(tmp_path / "g.csv", content))!r})
for search in (sf.frustration, sf.correlation_clustering, sf.louvain, sf.leiden):
    print(search(graph, threads={number}).to_frame().to_csv())
"""
        answers.add(run_python(code, PYTHONHASHSEED=str(number)))
    assert len(answers) == 1


@pytest.mark.parametrize("density", [0.01, 0.5])
def test_every_threaded_kernel_on_a_graph_that_is_large_enough_to_start_threads(density):
    graph = sf.random_signed_graph(round(500 / density**0.5), 0.3, edge_probability=density)
    for function in (
        sf.algebraic_conflict,
        sf.triangle_balance,
        sf.frustration,
        sf.correlation_clustering,
    ):
        assert function(graph, threads=1).to_frame().equals(function(graph, threads=4).to_frame())


@pytest.mark.skipif(sys.platform != "linux", reason="forks")
def test_fork_after_a_parallel_call():
    code = """
import multiprocessing, sygno_fast as sf
def job():
    result = sf.polarization(sf.simulate_votes(500, 3000), threads=4)
    return result.frustration.value, sf.leiden(result.graph, restarts=4, threads=4).modularity
before = job()
with multiprocessing.get_context("fork").Pool(1) as pool:
    print(pool.apply(job) == before)
"""
    assert run_python(code) == "True"


@pytest.mark.skipif(sys.platform == "win32", reason="sends a signal")
@pytest.mark.parametrize(
    "search",
    [
        "frustration(graph, time_limit=3600, threads=1)",
        "frustration(graph, time_limit=3600, threads=3)",
        "frustration(graph, time_limit=3600, exact=True)",
        "correlation_clustering(graph, time_limit=3600, k=9)",
        "series({1: graph, 2: graph}, time_limit=3600, threads=2)",
        "leiden(graph, restarts=10**7, threads=2)",
    ],
)
def test_ctrl_c_stops_a_search_and_the_next_call_works(search):
    code = f"""
import os, signal, threading, numpy as np, sygno_fast as sf
signal.signal(signal.SIGINT, signal.default_int_handler)
upper = np.triu(np.random.default_rng(0).choice([-1, 1], (300, 300)), 1)
graph = upper + upper.T
sf.leiden(graph)
threading.Timer(1, os.kill, (os.getpid(), signal.SIGINT)).start()
try:
    sf.{search}
except KeyboardInterrupt:
    print(sf.frustration(np.eye(3) - 1).value)
"""
    assert run_python(code) == "1.0"


def pair_counts(members):
    return _core.PairCounts(np.ones((members, 3), np.uint8), [1] * 16, "portable", 1)


def ballots(*columns):
    return _core.Ballots(np.ones((2, 3), np.uint8), [1] * 16, integers(*columns))


def packed_sides(members):
    return _core.PackedSides(np.ones((members, 3), np.uint8), [1] * 16, "portable", 1)


def agreement_graph(**scoring):
    return packed_sides(2).agreement_graph(
        **scoring, less_voting=False, divisor=None, rollcalls=1, least_weight=0.001, threads=1
    )


def integers(*values):
    return np.array(values, np.int32)


@pytest.mark.parametrize(
    "call",
    [
        lambda: _core.SignedGraph(integers(), integers(), np.ones(0)),
        lambda: _core.SignedGraph(integers(0, 5), integers(0), np.ones(1)),
        lambda: _core.SignedGraph(integers(0, 1, 2), integers(7, 0), np.ones(2)),
        lambda: _core.SignedGraph(integers(0, 1, 2), integers(-1, 0), np.ones(2)),
        lambda: CAMPS.core.subgraph(integers(1, 0)),
        lambda: _core.combine_edges(2, integers(0), integers(2), np.ones(1), 0),
        lambda: _core.TextEncoder().encode(integers(0, 9), np.zeros(2, np.uint8)),
        lambda: CAMPS.core.count_contradictions(integers(0)),
        lambda: CAMPS.core.frustrated_weight(np.ones(1, np.int8)),
        lambda: _core.pivot(*[(integers(1), integers(0))] * 3, 1, 1),
        lambda: _core.pivot(*[(integers(0), integers(-1))] * 3, 1, 1),
        lambda: _core.SignedGraph(np.ones((2, 3))),
        lambda: CAMPS.core.group_weights(integers(0, 1, 2, 3), 3),
        lambda: _core.PairCounts(np.zeros(3, np.uint8), [0] * 16, "portable", 1),
        lambda: _core.PairCounts(np.zeros((3, 3), np.uint8), [0] * 16, "other", 1),
        lambda: pair_counts(2).bin_shares(integers(0), 9),
        lambda: packed_sides(2).count_shared(1, 3),
        lambda: packed_sides(2).count_shared(2, 1),
        lambda: _core.take_pairs([(0, -1)]),
        lambda: agreement_graph(other=packed_sides(1), score=1),
        lambda: agreement_graph(other=None, score=np.nan),
        lambda: _core.Ballots(np.zeros(3, np.uint8), [0] * 16, integers()),
        lambda: ballots(0, 3),
        lambda: ballots(-1),
        lambda: ballots(0, 1).score_members(np.ones(1), np.ones(2)),
        lambda: ballots(0, 1).score_members(np.ones(2), np.ones(3)),
        lambda: ballots(0).tally(integers(0), 1, np.ones(2)),
        lambda: ballots(0).tally(integers(0, 0), 1, np.ones(1)),
        lambda: ballots(0).tally(integers(0, 1), 1, np.ones(2)),
        lambda: ballots(0).tally(integers(0, -1), 1, np.ones(2)),
        lambda: ballots(0).tally(integers(0, 0), 0, np.ones(2)),
        lambda: _core.cosine_graph(np.ones((2, 3)), 0.0),
        lambda: _core.cosine_graph(np.ones(4, np.float32), 0.0),
        lambda: _core.renumber(np.uint32([0, 2])),
        lambda: _core.shuffle_in_runs(3, np.array([0.5, 1.0])),
        lambda: _core.shuffle_in_runs(3, np.zeros(0)),
        lambda: _core.aggregate([0, 1, 2], [1, 2], [1.0, 1.0], [0, 1], 2, 1),
        lambda: _core.aggregate([0, 1, 3], [1, 0], [1.0, 1.0], [0, 1], 2, 1),
        lambda: _core.aggregate([0, 1, 2], [1, 0], [1.0, 1.0], [0, 2], 2, 1),
        lambda: _core.accumulate_curves(np.zeros((1, 2, 2)), 5, 5, 1),
    ],
)
def test_the_core_checks_its_arguments(call):
    with pytest.raises(ValueError):  # noqa: PT011 (each has its own message)
        call()
