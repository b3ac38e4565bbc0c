import pytest
from hypothesis import HealthCheck, settings

import sygno_fast as sf
from sygno_fast.cli import main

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


@pytest.fixture
def run(capsys):
    def run(*arguments):
        main([str(argument) for argument in arguments])
        return capsys.readouterr().out

    return run


@pytest.fixture
def fail(run, capsys):
    def fail(*arguments):
        with pytest.raises(SystemExit) as stopped:
            run(*arguments)
        out, error = capsys.readouterr()
        assert stopped.value.code
        assert (out, error.count("\n")) == ("", 1)
        return error

    return fail


@pytest.fixture(scope="session")
def house_108(voteview):
    return sf.read_voteview(voteview / "hou108kh.ord.xz", president=True)
