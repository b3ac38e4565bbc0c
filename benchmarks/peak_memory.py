"""How much memory one statement takes at its peak, measured in a fresh process on Linux."""

import subprocess
import sys

import pytest

_PROGRAM = """
import ctypes, re
from pathlib import Path
import numpy as np, sygno_fast as sf
def kilobytes(field):
    return int(re.search(field + r":\\s*(\\d+)", Path("/proc/self/status").read_text())[1])
{setup}
ctypes.CDLL(None).malloc_trim(0)
Path("/proc/self/clear_refs").write_text("5")
before = kilobytes("VmRSS")
{statement}
print(kilobytes("VmHWM") - before)
"""


def peak_megabytes(setup, statement):
    if sys.platform != "linux":
        pytest.skip("reads Linux's /proc")
    program = _PROGRAM.format(setup=setup, statement=statement)
    return int(subprocess.check_output([sys.executable, "-c", program])) * 1024 / 1e6
