"""Starting a command, and ending it on an error."""

import atexit
import gc
import re
import sys
from collections.abc import Sequence
from typing import NoReturn

import click

import sygno_fast as sf
from sygno_fast.cli.commands import commands
from sygno_fast.report.document import one_line

_OBJECTS_BETWEEN_COLLECTIONS = 500_000


def _fail(message: str, status: int) -> NoReturn:
    # The library names its options as Python spells them.
    flags = {
        option.name: option.opts[0]
        for command in commands.commands.values()
        for option in command.params
    }
    message = re.sub(
        r"(?<= )(\w+)=(?:'(\S+?)'|(?!\w))",
        lambda m: " ".join(filter(None, (flags[m[1]], m[2]))) if m[1] in flags else m[0],
        message,
    )
    click.echo(f"sygno-fast: error: {one_line(message)}", err=True)
    sys.exit(status)


def main(arguments: Sequence[str] | None = None) -> None:
    """Run a command. Bad input ends it with one line on standard error."""
    if arguments is None:
        # As a program, a third of a short run would go on collecting garbage among its imports.
        gc.set_threshold(_OBJECTS_BETWEEN_COLLECTIONS)
        atexit.register(gc.freeze)
    try:
        commands.main(arguments, prog_name="sygno-fast", standalone_mode=False)
    except click.exceptions.NoArgsIsHelpError as error:
        click.echo(error.format_message())
    except click.ClickException as error:
        _fail(error.format_message(), error.exit_code)
    except click.Abort:
        _fail("interrupted", 130)
    except OSError as error:
        _fail(f"{error.filename}: {error.strerror}" if error.filename else str(error), 1)
    except (ValueError, ImportError, sf.ConvergenceError) as error:
        _fail(str(error), 1)
