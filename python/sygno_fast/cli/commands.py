"""The commands."""

from collections.abc import Sequence
from pathlib import Path
from typing import Any

import click

import sygno_fast as sf
from sygno_fast.cli.errors import Command
from sygno_fast.cli.inputs import Input, input_options, membership_options
from sygno_fast.cli.inspection import show_inspection
from sygno_fast.cli.options import (
    FILE,
    FOLDER,
    flag_of,
    grouping_options,
    matrix_from_text,
    network_options,
    option_group,
    period_options,
    search_options,
    seed_options,
)
from sygno_fast.cli.output import Output, look_options, output_options
from sygno_fast.cli.timing_commands import bench, heatmaps
from sygno_fast.clustering.objective import OBJECTIVES
from sygno_fast.io.party_tables import read_coalitions, read_leaders
from sygno_fast.networks.memberships import CORRECTIONS
from sygno_fast.networks.weighted import ABSTENTIONS
from sygno_fast.report import Look, Report
from sygno_fast.report.backbone import backbone_report
from sygno_fast.report.bloc_study import bloc_report
from sygno_fast.report.chamber import chamber_report
from sygno_fast.report.community_study import community_report
from sygno_fast.report.directed import directed_report
from sygno_fast.report.graph_periods import graph_series_report
from sygno_fast.report.over_time import paper_report, series_report
from sygno_fast.studies.community_study import METHODS
from sygno_fast.studies.significance import NULLS

_BY_NEEDS_VOTES = "--by splits roll calls into periods"

_bootstrap = click.option(
    "--bootstrap",
    "replicates",
    type=int,
    metavar="N",
    help="Add 95% intervals, from N resamplings of the roll calls.",
)
_chamber_options = [
    click.option("--exact", is_flag=True, help="Prove the least frustration (needs highspy)."),
    click.option(
        "--highlight",
        multiple=True,
        metavar="NAME",
        help="Mark a member in the picture, by name or id. May be repeated.",
    ),
    _bootstrap,
    click.option(
        "--shuffles",
        type=int,
        metavar="N",
        help="Test the first --measure, or else triangle balance, against N random copies.",
    ),
    click.option(
        "--null",
        type=click.Choice(NULLS),
        help="What the copies of --shuffles keep: each node's negative degree (the default for a "
        "graph), the number of negative signs, or each roll call's margin (the default for votes).",
    ),
    click.option(
        "--centrality", is_flag=True, help="Add each node's signed degrees and PN centrality."
    ),
    click.option(
        "--polarized-groups", is_flag=True, help="Also find two hostile groups among neutral nodes."
    ),
]
_follow = click.option(
    "--follow",
    multiple=True,
    metavar="NAME",
    help="Follow a member, by name or id. May be repeated.",
)
_by = click.option(
    "--by",
    metavar="ATTRIBUTE",
    help="Split into periods by year, month or any attribute of the roll calls; in series, also "
    "by a column of an edge list.",
)


@click.group(context_settings={"help_option_names": ["-h", "--help"], "show_default": True})
@click.version_option(sf.__version__, prog_name="sygno-fast")
def commands() -> None:
    """Polarization and structural balance in roll-call votes and signed networks."""


commands.command_class = Command
commands.add_command(bench)
commands.add_command(heatmaps)


@commands.command()
@input_options
@network_options
@option_group(_chamber_options)
@search_options
@output_options
@look_options
def analyze(given: Input, output: Output, **options: Any) -> None:
    """Measure the polarization in FILES: roll-call votes, or a signed graph."""
    _analyze(given.load_with_direction(), given.record(), output, **options)


@commands.command()
@input_options
@click.option("--json", "in_json", is_flag=True, help="Print JSON in place of the summary.")
def inspect(given: Input, in_json: bool) -> None:
    """Show how FILES are read, what they hold, and the command that reads them so."""
    show_inspection(given, in_json)


@commands.command()
@network_options
@option_group(_chamber_options)
@search_options
@output_options
@look_options
def demo(output: Output, **options: Any) -> None:
    """Run the analysis on a built-in simulated legislature."""
    _analyze(sf.simulate_votes(), {"source": "simulated"}, output, **options)


def _analyze(
    votes: sf.Votes | sf.Graph | sf.DiGraph,
    source: dict[str, Any],
    output: Output,
    highlight: Sequence[str],
    look: Look,
    **options: Any,
) -> None:
    if highlight and output.folder is None:
        raise click.UsageError("--highlight marks members in the picture, so it needs --out")
    if options["replicates"] is not None:
        _require_votes(votes, "--bootstrap resamples roll calls")
    found = sf.analyze(votes, **options)
    if isinstance(found, sf.DirectedAnalysis):
        output.show(directed_report(found, highlight, look), source)
    else:
        output.show(chamber_report(found, highlight, look), source)


@commands.command()
@input_options
@_by
@period_options
@_follow
@_bootstrap
@network_options
@search_options
@output_options
@look_options
def series(given: Input, output: Output, look: Look, by: str | None, **options: Any) -> None:
    """Follow polarization over time: Voteview FILES or folders, or votes or edges --by year."""
    if options["time"] is not None or (by is not None and given.holds_graph()):
        report = _graph_series(given, by, look, options)
    else:
        report = _votes_series(given, by, look, options)
    output.show(report, given.record())


def _without(options: dict[str, Any], what: str, *names: str) -> dict[str, Any]:
    """Return the other options, having checked that none of these was given."""
    for name in names:
        if options[name] not in (None, ()):
            raise click.UsageError(f"the option {flag_of(name)} does not apply to {what}")
    return {name: value for name, value in options.items() if name not in names}


def _graph_series(given: Input, by: str | None, look: Look, options: dict[str, Any]) -> Report:
    reading = given.edge_list_options(by)
    of_votes = "follow replicates network positions threshold rule absent min_votes"
    options = _without(options, "an edge list", *of_votes.split())
    options["date_format"] = reading.pop("date_format", None)
    found = sf.graph_series(given.files[0], by=by, options=reading, **options)
    return graph_series_report(found, look)


def _votes_series(given: Input, by: str | None, look: Look, options: dict[str, Any]) -> Report:
    options = _without(options, "votes", "time", "periods")
    follow = options.pop("follow")
    if by is None:
        if not given.files:
            raise click.UsageError(
                "give Voteview FILES or a folder of them, or any votes or edges with --by"
            )
        found = sf.series(
            given.files,
            **given.only("Voteview files without --by", "chamber", "president"),
            **options,
        )
    else:
        found = sf.series(_require_votes(given.load(), _BY_NEEDS_VOTES), by=by, **options)
    return series_report(found, follow, look)


def _require_votes(source: object, why: str) -> sf.Votes:
    if not isinstance(source, sf.Votes):
        raise click.UsageError(f"{why}, so it needs votes")
    return source


@commands.command()
@click.argument(
    "folder", type=click.Path(exists=True, file_okay=False, path_type=Path), required=False
)
@click.option("--out", type=FOLDER, required=True, help="Gets a folder for each chamber.")
def figures(folder: Path | None, out: Path) -> None:
    """Rebuild the US paper's Figures 3 to 8 and 11, from a FOLDER of Voteview files or
    downloads."""
    for chamber in ("Senate", "House"):
        found = sf.us_paper_series(chamber, folder)
        Output(out / chamber.lower(), json=False).show(
            paper_report(found), {"source": folder or "Voteview"}
        )


@commands.command()
@input_options
@click.option("-k", "k", type=int, help="The most groups allowed.")
@click.option(
    "--relaxed",
    is_flag=True,
    help="SRCC, which allows for mediators. Needs -k, and implies --network agreement.",
)
@click.option(
    "--alpha",
    type=float,
    default=0.5,
    help="From 0 to 1. A misplaced negative edge costs 2 alpha, and a positive one 2 (1 - alpha).",
)
@click.option(
    "--blocks",
    type=matrix_from_text,
    metavar="ROWS",
    help="The sign inside each group and between each pair, row by row, such as '1,-1;-1,1'.",
)
@_by
@period_options
@grouping_options
@click.option(
    "--abstention",
    type=click.Choice(ABSTENTIONS),
    help="'half' scores an abstention as half an agreement. Implies --network agreement.",
)
@click.option("--coalitions", type=FILE, help="A table with the columns party and coalition.")
@click.option(
    "--leaders",
    type=FILE,
    help="A table with the columns party, leader and, if they change, period.",
)
@click.option(
    "--watch", multiple=True, metavar="NAME", help="Say if this member mediates. May be repeated."
)
@click.option(
    "--sweep",
    type=click.IntRange(min=2),
    metavar="K",
    help="Also give the cost at each k up to this.",
)
@click.option(
    "--bootstrap",
    "replicates",
    type=int,
    metavar="N",
    help="Say how sure the blocs are, from N resamplings of the roll calls.",
)
@search_options
@output_options
@look_options
def cluster(
    given: Input,
    output: Output,
    look: Look,
    coalitions: Path | None,
    leaders: Path | None,
    **options: Any,
) -> None:
    """Find the blocs in FILES, by correlation clustering: roll-call votes, or a signed graph."""
    source: Any
    if options["time"] is not None or (options["by"] is not None and given.holds_graph()):
        source = given.load_periods(options.pop("by"), options.pop("time"), options.pop("periods"))
    else:
        options = _without(options, "anything but an edge list with --by", "time", "periods")
        source = given.load()
        if options["by"] is not None:
            _require_votes(source, _BY_NEEDS_VOTES)
    study = sf.cluster(
        source,
        coalitions=read_coalitions(coalitions) if coalitions else None,
        leaders=read_leaders(leaders) if leaders else None,
        **options,
    )
    output.show(bloc_report(study, look), given.record())


@commands.command()
@input_options
@click.option(
    "--at-least",
    "min_communities",
    type=int,
    metavar="K",
    help="Find the least resolution that gives K communities.",
)
@click.option(
    "--resolution",
    type=float,
    help="Higher gives more communities. Default: 1; for potts, the mean weight.",
)
@click.option(
    "--method",
    type=click.Choice(list(METHODS)),
    default="louvain",
    help="Leiden's communities are connected.",
)
@click.option(
    "--objective",
    type=click.Choice(list(OBJECTIVES)),
    default="modularity",
    help="What to maximise. 'asymmetric' counts negative weight for less. 'potts' charges "
    "--resolution for each pair in a community.",
)
@click.option(
    "--iterations",
    type=int,
    metavar="N",
    help="Make up to N passes, each from the last result. 1 is Louvain as published.",
)
@click.option(
    "--restarts", type=int, default=1, metavar="N", help="Combine N runs, for better communities."
)
@grouping_options
@seed_options
@output_options
@look_options
def communities(
    given: Input,
    output: Output,
    look: Look,
    **options: Any,
) -> None:
    """Find the communities in FILES: a table of entities' topics, a graph, or votes."""
    from sygno_fast.cli.compiling import announcing_compilation

    source = given.load()
    with announcing_compilation():
        study = sf.communities(source, **options)
    output.show(community_report(study, look), given.record())


@commands.command()
@membership_options
@click.option("--alpha", type=float, default=0.05, help="The level of each pair's two-tailed test.")
@click.option(
    "--correction",
    type=click.Choice(list(CORRECTIONS), case_sensitive=False),
    help="Allow for testing every pair.",
)
@click.option(
    "--out",
    type=click.Path(dir_okay=False, path_type=Path),
    required=True,
    help="The .csv or .graphml file for the graph, which the other commands read.",
)
@click.option("--json", "in_json", is_flag=True, help="Print JSON in place of the summary.")
def backbone(given: Input, alpha: float, correction: str | None, out: Path, in_json: bool) -> None:
    """Make a signed graph from FILES of who shares what, such as the sponsors of bills."""
    if out.exists() and any(map(out.samefile, given.files)):
        raise click.UsageError("--out would replace the input; choose another file")
    source = given.files if given.files[1:] else given.files[0]
    graph = sf.backbone(source, alpha=alpha, correction=correction, **given.options)
    sf.write_graph(graph, out)
    Output(None, in_json).show(backbone_report(graph, alpha, correction, out.name), given.record())
