"""Saying why a command waits for Numba. Importing this loads Numba."""

from typing import Any

import click
from numba.core import event


class _Notice(event.Listener):  # type: ignore[misc]  # Numba has no types for it
    shown = False

    def on_start(self, _: Any) -> None:
        if not self.shown:
            click.echo("sygno-fast: compiling the search, which takes a few seconds", err=True)
        self.shown = True

    def on_end(self, _: Any) -> None:
        pass


def announcing_compilation() -> Any:
    """A context manager. Numba raises the event only for a kernel that its cache lacks."""
    return event.install_listener("numba:compile", _Notice())
