import lzma
import shutil
import subprocess
import sys

import dimod
import numpy as np
import pandas as pd
import pytest
from dwave.samplers import SimulatedAnnealingSampler
from pyarrow import csv as arrow_csv
from scipy.linalg import eigh
from scipy.stats import gaussian_kde

import sygno_fast as sf


@pytest.fixture(scope="module", params=["H117", "H091", "S116"])
def votes_file(request, voteview, tmp_path_factory):
    """One chamber's votes, uncompressed, beside a members file of its own."""
    stem, folder = request.param, tmp_path_factory.mktemp("voteview")
    path = folder / f"{stem}_votes.csv"
    in_house = stem.startswith("H")
    with lzma.open(voteview / f"{'HS' if in_house else 'S'}{stem[1:]}_votes.csv.xz") as lines:
        path.write_bytes(b"".join(line for line in lines if not (in_house and b"Senate" in line)))
    name = f"{stem}_members.csv"
    if (voteview / name).exists():
        shutil.copy(voteview / name, folder)
    else:
        members = pd.read_csv(voteview / "HSall_members.csv.xz")
        members[(members.congress == int(stem[1:])) & (members.chamber != "Senate")].to_csv(
            folder / name, index=False
        )
    return path


def ours(path):
    result = sf.polarization(sf.read_voteview(path))
    return len(result.members), result.conflict.value, result.frustration.value


def glued_script(path):
    """What a careful user would write today."""
    rows = pd.read_csv(path, engine="pyarrow", usecols=["rollnumber", "icpsr", "cast_code"])
    members = pd.read_csv(str(path).replace("_votes", "_members"), index_col="icpsr")
    rows["sign"] = np.array([0, 1, 1, 1, -1, -1, -1, 0, 0, 0])[rows.cast_code.astype(int)]
    rows = rows[(rows.sign != 0) & rows.icpsr.isin(members.index[members.chamber != "President"])]
    table = rows.pivot(index="icpsr", columns="rollnumber", values="sign").fillna(0)
    signs, parties = table.to_numpy(np.float32), members.party_code[table.index].to_numpy()
    shared = np.abs(signs) @ np.abs(signs).T
    i, j = np.nonzero(np.triu(shared, 1))
    shares = (1 + (signs @ signs.T)[i, j].astype(float) / shared[i, j]) / 2
    grid = np.linspace(0, 1, 1001)
    same, cross = (gaussian_kde(shares[(parties[i] == parties[j]) == s])(grid) for s in (1, 0))
    weights = np.where(shares > grid[np.cumsum(cross - same).argmax()], 1, -1)
    matrix = np.zeros(shared.shape)
    matrix[i, j] = matrix[j, i] = weights
    conflict = eigh(np.diag(np.abs(matrix).sum(axis=1)) - matrix, subset_by_index=(0, 0))[0][0]
    model = dimod.BQM.from_numpy_vectors(np.zeros(len(matrix)), (i, j, -weights), 0, "SPIN")
    energy = SimulatedAnnealingSampler().sample(model, seed=0).first.energy
    return len(matrix), conflict, (len(weights) + energy) / 2


CONTENDERS = {
    "sygno_fast": (ours, None),
    "`pyarrow.csv.read_csv` alone": (arrow_csv.read_csv, 0.5),
    "pandas, `gaussian_kde`, `eigh`, dwave-samplers": (glued_script, 20),
}


@pytest.mark.parametrize("contender", CONTENDERS)
def test_file_to_figures(race, votes_file, contender):
    run, target = CONTENDERS[contender]
    stem = votes_file.name[:4]
    found = race(
        f"`read_voteview` and `polarization`, {stem}",
        contender,
        lambda: run(votes_file),
        target=target if stem == "H117" else None,
    )
    if run is glued_script:
        assert found == pytest.approx(ours(votes_file), rel=0.03)


@pytest.mark.parametrize("modules", ["sygno_fast", "numpy, scipy.sparse"])
def test_import(race, modules):
    command = [sys.executable, "-c", f"import {modules}"]
    race(
        "import, in a new process",
        modules,
        lambda: subprocess.check_call(command),
        target=0.5,
        rounds=15,
    )
