"""The commands and their options."""

import re
import sys
from collections.abc import Sequence
from pathlib import Path
from typing import Any, NoReturn

import click

import sygno_fast as sf
from sygno_fast.analysis import findings
from sygno_fast.cli.inputs import Input, input_options, option_group
from sygno_fast.cli.output import RESULT_FILES, check_destination, to_json, write_results
from sygno_fast.cli.summary import one_line, summarize
from sygno_fast.networks.pair_counts import SIDES
from sygno_fast.networks.threshold import RULES
from sygno_fast.runtime import DEFAULT_SEED, simd_level

_ANALYSIS_OPTIONS = (
    click.option(
        "--threshold",
        type=float,
        metavar="SHARE",
        help="Agreement above which an edge is positive. Default: where the same-party and "
        "cross-party densities cross.",
    ),
    click.option(
        "--rule",
        type=click.Choice(RULES, case_sensitive=False),
        default="crossing",
        help="'clear' leaves no edge between the threshold and 1/2.",
    ),
    click.option(
        "--absent",
        type=click.Choice(list(SIDES), case_sensitive=False),
        default="skip",
        help="What abstentions and absences count as.",
    ),
    click.option(
        "--min-votes", type=int, help="Fewest votes with which one can be a centrist. Default: 25."
    ),
    click.option(
        "--time-limit",
        type=float,
        metavar="SECONDS",
        help="Search this long for the least frustration, unless it is proven sooner.",
    ),
    click.option("--exact", is_flag=True, help="Prove the least frustration (needs highspy)."),
    click.option("--seed", type=click.IntRange(min=0), default=DEFAULT_SEED, help="Random seed."),
    click.option("--threads", type=int, help="Default: all allowed CPUs."),
    click.option("--json", "as_json", is_flag=True, help="Print JSON in place of the summary."),
    click.option(
        "--out",
        type=click.Path(file_okay=False, path_type=Path),
        help="Write the summary, the tables and the picture into this folder.",
    ),
    click.option(
        "--highlight",
        multiple=True,
        metavar="NAME",
        help="Mark a member in the picture, by name or id. May be repeated.",
    ),
)


_analysis_options = option_group(_ANALYSIS_OPTIONS)


@click.group(context_settings={"help_option_names": ["-h", "--help"], "show_default": True})
@click.version_option(sf.__version__, prog_name="sygno-fast")
def commands() -> None:
    """Polarization and structural balance in roll-call votes and signed networks."""


@commands.command()
@input_options
@_analysis_options
def analyze(given: Input, **options: Any) -> None:
    """Measure the polarization in FILES: roll-call votes, or a signed graph."""
    _report(given.load(), given.record(), **options)


@commands.command()
@_analysis_options
def demo(**options: Any) -> None:
    """Run the analysis on a built-in simulated legislature."""
    _report(sf.simulate_votes(), {"source": "simulated"}, **options)


@commands.command()
@click.option(
    "--out",
    type=click.Path(file_okay=False, path_type=Path),
    required=True,
    help="The folder for the timings and the figures.",
)
@click.option(
    "--senates",
    type=click.Path(file_okay=False, exists=True, path_type=Path),
    help="A folder of Voteview's Senate files, for the paper's Figure 9.",
)
@click.option("--quick", is_flag=True, help="A coarse grid and fewer repeats.")
def heatmaps(out: Path, senates: Path | None, quick: bool) -> None:
    """Time both balance measures on the US paper's random networks, beside the peers."""
    from sygno_fast.bench.heatmaps import FILES, run_heatmaps

    check_destination(out, FILES)
    click.echo(run_heatmaps(out, senates, quick=quick))


def _report(
    votes: sf.Votes | sf.Graph,
    source: dict[str, Any],
    *,
    seed: int,
    as_json: bool,
    out: Path | None,
    highlight: Sequence[str],
    **options: Any,
) -> None:
    if out is not None:
        check_destination(out, RESULT_FILES)
    elif highlight:
        raise click.UsageError("--highlight marks members in the picture, so it needs --out")
    long_search = options["exact"] or options["time_limit"] is not None
    result = sf.polarization(
        votes, rng=seed, progress=long_search and sys.stderr.isatty(), **options
    )
    run = {
        "seed": seed,
        "time_limit": options["time_limit"],
        "exact": options["exact"],
        "simd": simd_level(),
    }
    found = findings(result) | source | run | {"sygno_fast": sf.__version__}
    written = [] if out is None else write_results(out, result, found, highlight)
    click.echo(to_json(found) if as_json else summarize(found))
    if written and not as_json:
        click.echo(f"Wrote {', '.join(written)} in {out}")


def _fail(message: str, status: int) -> NoReturn:
    # The library names its options as Python spells them.
    flags = {option.name: option.opts[0] for option in analyze.params}
    message = re.sub(
        r"(?<= )(\w+)=(?:'(\S+?)'|(?!\w))",
        lambda m: " ".join(filter(None, (flags[m[1]], m[2]))) if m[1] in flags else m[0],
        message,
    )
    click.echo(f"sygno-fast: error: {one_line(message)}", err=True)
    sys.exit(status)


def main(arguments: Sequence[str] | None = None) -> None:
    """Run a command. Bad input ends it with one line on standard error."""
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
