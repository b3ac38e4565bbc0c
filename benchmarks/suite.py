"""The published run: it rewrites results.csv here, and the table and charts in docs/."""

import os
import re
from dataclasses import replace
from functools import cache, partial
from pathlib import Path

import pandas as pd
from matplotlib.figure import Figure

import sygno_fast as sf
from sygno_fast.bench import harness, summary, ways
from sygno_fast.bench.jobs.balance import FRUSTRATION
from sygno_fast.bench.jobs.groups import LOUVAIN
from sygno_fast.bench.peers.balance import exact_frustration
from sygno_fast.bench.races import Input, only, plain

HERE = Path(__file__).parent
DOCS = HERE.parent / "docs"
RESULTS_HEADING = "## Results\n"

EXACT = replace(
    FRUSTRATION,
    name="frustration, exact",
    ours=plain(partial(sf.frustration, exact=True)),
    peers={"scipy.optimize.milp": plain(exact_frustration)},
    forms=(ways.NATIVE,),
    chase=None,
)
HIGH_EFFORT = replace(
    LOUVAIN,
    name="leiden, with restarts",
    ours=plain(lambda g: sf.leiden(g, iterations=10, restarts=min(1000, 30_000_000 // g.n_edges))),
    peers={},
    forms=(ways.NATIVE,),
    tolerance=0.001,
)
EXTRA_JOBS = [EXACT, HIGH_EFFORT]

# For each problem in known.csv, the job that has its value and those that run beside it.
PROBLEMS = {
    "frustration": ["frustration", "algebraic_conflict", "triangle_balance"],
    "cc": ["correlation_clustering"],
    "modularity": [HIGH_EFFORT.name, "louvain", "leiden", "eigenvector_centrality"],
}
BEST_SRCC = dict(enumerate([178.8659, 226.7091, 63.0213, 37.2576, 439.8558, 378.3684], 2011))


def public_graphs(data):
    table = pd.read_csv(data / "graphs/known.csv").query("problem in @PROBLEMS")
    for name, rows in table.groupby("name", sort=False):
        jobs = [job for problem in rows["problem"] for job in PROBLEMS[problem]]
        jobs += [EXACT.name] * (rows["family"].iloc[0] in ("bio", "konect"))
        yield Input(
            name,
            partial(sf.read_graph, data / f"graphs/{name}.csv.xz"),
            only(*jobs, forms=[ways.NATIVE]),
            {PROBLEMS[row.problem][0]: row.value for row in rows.itertuples()},
        )


def public_inputs(data):
    @cache
    def brazil():
        votes = sf.read_votes(
            sorted(data.glob("brazil/*/votos.csv.bz2")),
            rollcalls=sorted(data.glob("brazil/*/proposicoes.csv.bz2")),
            date_format="%y%m%d",
        )
        return votes.filter(until="2016-06-30").split("year")

    def in_process(job, form):
        return job.way != ways.COMMAND and not job.partial

    yield from public_graphs(data)
    for name, file, chamber in (
        ("116th Senate", "S116_votes.csv.xz", "Senate"),
        ("117th House", "HS117_votes.csv.xz", "House"),
        ("91st House", "HS091_votes.csv.xz", "House"),
    ):
        read = partial(sf.read_voteview, data / "voteview" / file, chamber=chamber)
        yield Input(name, read, in_process)
    for year, best in BEST_SRCC.items():
        srcc = "correlation_clustering, relaxed"
        yield Input(
            f"Brazil {year}",
            lambda year=year: sf.agreement_network(brazil()[year]),
            only(srcc),
            {srcc: best + 5e-5},  # the values are rounded
        )


def large_inputs():
    readers = only("read_voteview_all", "read_votes", forms=[ways.ALL_CONGRESSES, ways.FILE])
    yield Input("25 million votes", partial(sf.simulate_votes, 535, 47_000), readers)
    counting = only("agreement", "agreement_network", forms=[ways.NATIVE])
    for shape in ((750, 20_000), (5000, 5000)):
        yield Input(
            "{:,} x {:,} votes".format(*shape), partial(sf.simulate_votes, *shape), counting
        )


def markdown(table):
    rows = [list(table.columns), ["---"] * 2 + ["--:"] * (table.shape[1] - 3) + ["---"]]
    for job, *cells in table.to_numpy():
        rows.append([re.sub(r"^(\w[^,]*)", r"`\1`", job).replace("  lost", "↳ lost"), *cells])
    return "".join(f"| {' | '.join(row)} |\n" for row in rows)


def publish(rows, setting):
    rows.to_csv(HERE / "results.csv", index=False, float_format="%.10g")
    for by in ("job", "way"):
        summary.draw_ratios(rows, by, figure := Figure())
        figure.savefig(DOCS / f"images/ratios_by_{by}.png", dpi=110)
    page = DOCS / "benchmarks.md"
    build, peers = setting["build"], (f"{name} {v}" for name, v in setting["peers"].items())
    page.write_text(
        page.read_text(encoding="utf-8").partition(RESULTS_HEADING)[0]
        + f"{RESULTS_HEADING}\n{summary.headline(rows)}\n\n"
        f"{setting['cpu']}, {build['threads']} threads, {build['simd']}, {build['compiler']}; "
        f"{', '.join(peers)}.\n\n"
        "![The ratio of each row, by job](images/ratios_by_job.png)\n\n"
        "![The ratio of each row, by way in](images/ratios_by_way.png)\n\n"
        + markdown(summary.table(rows).reset_index()),
        encoding="utf-8",
    )


def main():
    if "SYGNO_FAST_DATA" not in os.environ:
        raise SystemExit("set SYGNO_FAST_DATA to the public data, or run: make bench QUICK=1")
    jobs = harness.load_jobs()
    simulated = [*harness.simulated_inputs(quick=False), *large_inputs()]
    public = list(public_inputs(Path(os.environ["SYGNO_FAST_DATA"])))
    parts = harness.run(simulated, jobs), harness.run(public, [*jobs, *EXTRA_JOBS])
    publish(rows := harness.in_order(pd.concat(parts), [*jobs, *EXTRA_JOBS]), harness.setting())
    print(summary.headline(rows))


if __name__ == "__main__":
    main()
