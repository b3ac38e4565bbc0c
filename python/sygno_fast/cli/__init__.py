"""The ``sygno-fast`` command."""

from sygno_fast.cli.commands import main

__all__ = ["main"]
