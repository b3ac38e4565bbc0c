import json
import os
import subprocess
import sys


def test_only_the_first_run_says_that_it_compiles(tmp_path):
    edges = tmp_path / "edges.csv"
    edges.write_text("source,target,weight\na,b,1\nb,c,1\nc,a,1\nc,d,1\n")
    first, second = (
        subprocess.run(
            [sys.executable, "-m", "sygno_fast", "communities", edges, "--json"],
            env={**os.environ, "NUMBA_CACHE_DIR": str(tmp_path / "cache")},
            capture_output=True,
            text=True,
            check=True,
        )
        for _ in range(2)
    )
    assert first.stderr.count("compiling") == 1
    assert not second.stderr
    assert json.loads(first.stdout) == json.loads(second.stdout)
