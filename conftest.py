"""Fixtures that the tests and the benchmarks share."""

import os
from pathlib import Path

import pytest

os.environ["MPLBACKEND"] = "agg"


@pytest.fixture(scope="session")
def data(request):
    """The folder of public data, which is read in place."""
    folder = os.environ.get("SYGNO_FAST_DATA")
    if not folder:
        pytest.skip("needs public data: set SYGNO_FAST_DATA to its folder")
    path = request.config.invocation_params.dir / Path(folder)
    assert path.is_dir(), f"SYGNO_FAST_DATA names {path}, which is not a folder"
    return path.resolve()


@pytest.fixture(scope="session")
def voteview(data):
    return data / "voteview"
