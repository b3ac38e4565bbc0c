import gzip

import networkx as nx
import numpy as np
import pandas as pd
import pyarrow as pa
import pytest
from pyarrow import csv as arrow_csv

import sygno_fast as sf
from peak_memory import peak_megabytes

WORDS = {"Yes": 1, "No": -1, "Abstain": 0, "Absent": 0}


@pytest.fixture(scope="module")
def all_congresses(tmp_path_factory):
    """Simulated, and the size of Voteview's HSall_votes.csv: 25 million rows in 236 chambers."""
    folder, rng = tmp_path_factory.mktemp("all"), np.random.default_rng(0)
    members = ["congress,chamber,icpsr,party_code,bioname"]
    with (folder / "HSall_votes.csv").open("wb") as file:
        file.write(b"congress,chamber,rollnumber,icpsr,cast_code,prob\n")
        for congress in range(1, 119):
            for chamber, seats, calls, first in (
                ("House", 435, 380, 0),
                ("Senate", 100, 470, 20_000),
            ):
                ids, rows = first + 80 * congress + np.arange(seats), seats * calls
                members += [f"{congress},{chamber},{i},{100 + i % 2 * 100},Member {i}" for i in ids]
                columns = [
                    np.full(rows, congress),
                    pa.repeat(chamber, rows),
                    np.repeat(np.arange(calls) + 1, seats),
                    np.tile(ids, calls),
                    rng.choice([1, 6, 9], rows),
                    rng.integers(500, 1001, rows) / 10,
                ]
                options = arrow_csv.WriteOptions(include_header=False, quoting_style="none")
                arrow_csv.write_csv(pa.table(columns, names=list("abcdef")), file, options)
    (folder / "HSall_members.csv").write_text("\n".join(members))
    yield folder / "HSall_votes.csv"
    (folder / "HSall_votes.csv").unlink()


@pytest.mark.parametrize("contender", ["sygno_fast", "`pyarrow.csv.read_csv` alone"])
def test_all_congresses(race, all_congresses, contender):
    read = sf.read_voteview_all if contender == "sygno_fast" else arrow_csv.read_csv
    job = "`read_voteview_all`, 25 million simulated rows"
    assert race(job, contender, lambda: len(read(all_congresses)), target=1 / 1.5, rounds=5) >= 236


def test_all_congresses_memory(remark, all_congresses):
    peak = peak_megabytes("", f"sf.read_voteview_all({str(all_congresses)!r})")
    remark(f"read_voteview_all, 25 million rows: peak {peak:,.0f} MB")
    assert peak > 0


@pytest.fixture(scope="module", params=[1, 10])
def long_table(request, tmp_path_factory):
    """Simulated: so many million rows of words."""
    calls, rng = 2000 * request.param, np.random.default_rng(0)
    table = {
        "member": np.tile([f"Member {number}" for number in range(500)], calls),
        "rollcall": np.repeat(np.arange(calls), 500),
        "vote": rng.choice(list(WORDS), 500 * calls),
        "party": np.tile(["Upland", "Harbour"], 250 * calls),
    }
    path = tmp_path_factory.mktemp("long") / f"{request.param} million.csv"
    pd.DataFrame(table).to_csv(path, index=False)
    yield path
    path.unlink()


def with_pandas(path):
    rows = pd.read_csv(path, dtype={"member": "category", "vote": "category", "party": "category"})
    rows["vote"] = rows["vote"].map(WORDS).astype(np.int8)
    return rows.pivot(index="member", columns="rollcall", values="vote")


@pytest.mark.parametrize("contender", ["sygno_fast", "pandas `read_csv`, `map`, `pivot`"])
def test_long_table(race, long_table, contender):
    read = sf.read_votes if contender == "sygno_fast" else with_pandas
    job = f"`read_votes`, {long_table.stem} simulated rows of words"
    assert race(job, contender, lambda: read(long_table), target=3, rounds=7).shape[0] == 500


def test_long_table_memory(remark, long_table):
    setup = "import pyarrow.csv, bs4, xopen"
    peak = peak_megabytes(setup, f"sf.read_votes({str(long_table)!r})")
    remark(f"read_votes, {long_table.stem} rows: peak {peak:,.0f} MB")
    assert peak > 0


@pytest.mark.parametrize("contender", ["sygno_fast", "`networkx.read_edgelist`"])
def test_epinions(race, data, contender):
    path = data / "graph-files/soc-sign-epinions.txt.gz"

    def with_networkx():
        with gzip.open(path) as lines:
            return len(nx.read_edgelist(lines, nodetype=int, data=[("sign", int)]))

    def ours():
        return sf.read_graph(path, combine="sign").n_nodes

    read = ours if contender == "sygno_fast" else with_networkx
    assert race("`read_graph`, Epinions", contender, read, target=10, rounds=5) == 131_828
