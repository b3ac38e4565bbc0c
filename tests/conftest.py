import pytest
from hypothesis import HealthCheck, settings

import sygno_fast as sf

settings.register_profile(
    "seeded",
    derandomize=True,
    database=None,
    deadline=None,
    max_examples=60,
    suppress_health_check=[HealthCheck.function_scoped_fixture, HealthCheck.too_slow],
)
settings.load_profile("seeded")


@pytest.fixture(params=sf.build_info()["simd_levels"])
def simd(request, monkeypatch):
    monkeypatch.setenv("SYGNO_FAST_SIMD", request.param)
    return request.param


@pytest.fixture(scope="session")
def house_108(voteview):
    return sf.read_voteview(voteview / "hou108kh.ord.xz", president=True)
