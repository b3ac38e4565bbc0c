"""Timing one contender in a forked process, which can be stopped and has a memory peak of its
own."""

import ctypes
import gc
import math
import multiprocessing
import os
import re
import signal
import statistics
import subprocess
import sys
import time
import warnings
from collections.abc import Callable
from contextlib import suppress
from multiprocessing.connection import Connection
from pathlib import Path
from typing import Any, NamedTuple

_WARM_UP_UNDER_SECONDS = 1  # a longer first call is itself the measurement
_LEAST_CALLS = 3
_SEEDS = 5  # the calls take these in turn, and each one's answer is judged
_PRINT_STATUS_AT_EXIT = (
    "import atexit, sys; "
    "atexit.register(lambda: sys.stderr.write(open('/proc/self/status').read()))\n"
)

Call = Callable[[int], Any]  # of a seed


class Timing(NamedTuple):
    """Medians over the calls. If `problem` is set, `seconds` is how long was waited."""

    seconds: float
    megabytes: float = math.nan
    answer: float = math.nan
    lower_bound: float = math.nan
    problem: str = ""


class Process(NamedTuple):
    """What a new Python process printed, and its peak of memory."""

    output: str
    megabytes: float


def run_python(code: str) -> Process:
    command = [sys.executable, "-c", _PRINT_STATUS_AT_EXIT + code]
    done = subprocess.run(command, capture_output=True, text=True, check=False)
    if done.returncode:
        raise RuntimeError(done.stderr.partition("\nName:")[0].splitlines()[-1])
    return Process(done.stdout, _megabytes("VmHWM", done.stderr))


def _megabytes(field: str, status: str = "") -> float:
    status = status or Path("/proc/self/status").read_text()
    return int(re.findall(rf"{field}:\s*(\d+)", status)[0]) * 1024 / 1e6


def _with_peak(call: Call) -> tuple[float, float, Any]:
    with suppress(AttributeError):  # only glibc keeps freed memory, and only it has this
        ctypes.CDLL(None).malloc_trim(0)
    Path("/proc/self/clear_refs").write_text("5")  # resets the peak
    before, began = _megabytes("VmRSS"), time.perf_counter()
    result = call(0)
    seconds = time.perf_counter() - began
    peak = result.megabytes if isinstance(result, Process) else _megabytes("VmHWM") - before
    return seconds, max(peak, 0), result


def _time(
    prepare: Callable[[], Call],
    judge: Callable[[Any], tuple[float, float]],
    least_seconds: float,
    parent: Connection,
) -> Timing:
    call = prepare()
    parent.send(None)
    first, megabytes, result = _with_peak(call)
    parent.send(None)
    seconds, judged = [first], [judge(result)]
    if first < _WARM_UP_UNDER_SECONDS:
        if not isinstance(result, Process):
            megabytes = _with_peak(call)[1]  # the first call also paged in the libraries
        seconds, judged, spent = [], [], 0.0
        while spent < least_seconds or len(seconds) < (_LEAST_CALLS if least_seconds else 1):
            began = time.perf_counter()
            result = call(len(seconds) % _SEEDS)
            seconds.append(time.perf_counter() - began)
            spent += seconds[-1]
            judged += [judge(result)] if len(judged) < _SEEDS else []
    answer, bound = sorted(judged)[len(judged) // 2]
    return Timing(statistics.median(seconds), megabytes, answer, bound)


def measure(
    prepare: Callable[[], Call],
    judge: Callable[[Any], tuple[float, float]],
    *,
    limit: float,
    least_seconds: float,
) -> Timing:
    """Times what `prepare` returns, for `least_seconds` or, if that is 0, once after warming up.

    It is stopped if its first call takes over `limit` seconds.
    """
    ours, theirs = multiprocessing.Pipe()

    def child() -> None:
        os.setpgid(0, 0)  # so that any process that it starts is stopped with it
        gc.freeze()
        warnings.simplefilter("ignore")
        try:
            theirs.send(_time(prepare, judge, least_seconds, theirs))
        except Exception as error:
            theirs.send(Timing(math.nan, problem=f"failed: {error}"))

    process = multiprocessing.get_context("fork").Process(target=child)
    with warnings.catch_warnings():
        warnings.simplefilter("ignore", DeprecationWarning)  # of the idle threads of BLAS and Arrow
        process.start()
    theirs.close()
    try:
        for patience in (None, limit, None):  # for the preparing, the first call and the rest
            if not ours.poll(patience):
                return Timing(limit, problem="stopped")
            if timing := ours.recv():
                break
        return Timing(*timing)
    except EOFError:
        return Timing(math.nan, problem="failed: its process died")
    finally:
        with suppress(ProcessLookupError):
            os.killpg(process.pid or 0, signal.SIGKILL)
        process.join()
        ours.close()
