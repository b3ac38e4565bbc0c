"""The ``sygno-fast`` command."""

from sygno_fast.cli.program import main

__all__ = ["main"]
