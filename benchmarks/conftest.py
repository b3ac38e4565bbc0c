"""Times each job beside its peers, and ends with the table of ratios."""

import os
import platform
from collections import defaultdict

import pytest
from threadpoolctl import threadpool_info

import sygno_fast as sf

OURS = "sygno_fast"
_seconds = defaultdict(dict)
_targets = {}
_remarks = []


@pytest.fixture
def race(benchmark):
    """race(job, contender, call): `target` is the least peer's time / ours that is wanted."""

    def run(job, contender, call, *, target=None, rounds=None):
        benchmark.group = job
        if rounds:
            result = benchmark.pedantic(call, rounds=rounds, warmup_rounds=1)
        else:
            call()
            result = benchmark(call)
        if benchmark.stats:
            _seconds[job][contender] = benchmark.stats.stats.median
            _targets[job, contender] = target
        return result

    return run


@pytest.fixture
def remark():
    """Adds a line, such as a figure for memory or quality, below the table."""
    return _remarks.append


@pytest.hookimpl(trylast=True)
def pytest_terminal_summary(terminalreporter):
    write = terminalreporter.write_line
    blas = {f"{lib.get('architecture')} x {lib['num_threads']}" for lib in threadpool_info()}
    terminalreporter.section("median times, side by side")
    write(f"{platform.machine()}, {os.cpu_count()} CPUs; {sf.build_info()}; BLAS {sorted(blas)}\n")
    write("| Job | sygno_fast, ms | Peer | Peer, ms | Peer / ours | Target |")
    write("|---|--:|---|--:|--:|---|")
    for job, times in _seconds.items():
        for peer in (peer for peer in times if peer != OURS and OURS in times):
            ratio, target = times[peer] / times[OURS], _targets[job, peer]
            verdict = f"{target:g}, {'met' if ratio >= target else 'MISSED'}" if target else ""
            write(
                f"| {job} | {times[OURS] * 1e3:,.2f} | {peer} | {times[peer] * 1e3:,.2f} "
                f"| {ratio:,.2f} | {verdict} |"
            )
    for line in _remarks:
        write(line)
