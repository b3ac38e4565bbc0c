"""The report on the blocs of one or more periods."""

from collections.abc import Hashable, Iterator
from functools import partial
from typing import TYPE_CHECKING

from sygno_fast.clustering import Clustering
from sygno_fast.model.records import counted
from sygno_fast.report.blocks import (
    Block,
    Fact,
    Facts,
    Network,
    Picture,
    Report,
    Section,
    Sheet,
    Table,
    on_axes,
)
from sygno_fast.report.explorers import bloc_explorer
from sygno_fast.report.look import DEFAULT_LOOK, Look
from sygno_fast.report.network_picture import network_picture
from sygno_fast.report.wording import (
    first_few,
    group_sizes,
    left_out,
    network_fact,
    rounded_down,
    separation_facts,
    span_of,
    titled,
    who_is_in,
)
from sygno_fast.studies.bloc_study import WHOLE, BlocPeriod, BlocStudy
from sygno_fast.studies.separation import Verdict

if TYPE_CHECKING:
    import pandas as pd

_MOST_GROUPS_LISTED = 8
_MOST_PERIODS_DRAWN = 12  # Of more, only the first and the last get a treemap and a matrix.
_SURE = 0.95  # The share of replicates in which a sure member stays with their bloc.
_RANDOM_SIGNS_TOO = "Random signs fit some groups too, so this alone does not show blocs."
_CAPTIONS = {
    "members": "Members",
    "groups": "Groups",
    "party_shares": "Each party's share in each group",
    "loyalty": "Loyalty to the coalition",
    "leadership": "Strength of leadership",
    "mediators": "Watched members in mediating groups",
    "sweep": "The cost at each k",
    "bloc_counts": "How often each number of blocs came out",
}


def bloc_report(study: BlocStudy, look: Look = DEFAULT_LOOK) -> Report:
    periods = study.periods
    names = dict.fromkeys(name for own in periods.values() for name in own.tables)
    # Groups that were fitted to noise are saved, but are not on the page.
    real = all(own.blocs.divided for own in periods.values())
    sheets = [
        Sheet(name, _CAPTIONS[name], partial(study.table, name), real and name != "members")
        for name in names
    ]
    findings = [_finding(own) for own in periods.values()]
    if len(periods) == 1:
        findings = [finding[0].upper() + finding[1:] for finding in findings]
    else:
        findings = [
            f"{_title(*item)}: {text}" for item, text in zip(periods.items(), findings, strict=True)
        ]
        sheets.append(Sheet("moves", "Who moved", study.flows.moves))
        findings.insert(0, _overview(study))
    return Report(
        title=_report_title(study),
        explorer=partial(bloc_explorer, study, look),
        findings=findings,
        blocks=[
            Section(
                _title(period, own), list(_blocks(own, study.network_reason)), ("periods", period)
            )
            for period, own in periods.items()
        ],
        sheets=sheets,
        networks=[
            Network(f"network{_suffix(study, number)}", own.blocs.graph, own.members.copy)
            for number, own in enumerate(periods.values(), start=1)
        ],
        pictures=lambda: list(_pictures(study, look)),
    )


def _suffix(study: BlocStudy, number: int) -> str:
    """Return what tells one period's files from another's."""
    return f"_{number}" if len(study.periods) > 1 else ""


def _pictures(study: BlocStudy, look: Look) -> Iterator[Picture]:
    from sygno_fast.plot.flow_picture import color_numbers, flows
    from sygno_fast.plot.matrix_picture import draw_matrix
    from sygno_fast.plot.palette import Palette
    from sygno_fast.plot.treemap_picture import draw_treemap

    count = len(study.periods)
    alone = count == 1
    if not alone:
        caption = "A group keeps its colour from period to period."
        yield Picture("flows", caption, on_axes(partial(flows, study.flows, title=look.title)))
    palette = Palette.of(study.flows.periods.values(), look.colors, look.color_by)
    tiles = None if look.colors is None and look.color_by is None else palette
    numbers, title = color_numbers(study.flows), look.title if alone else None
    for number, (period, own) in enumerate(study.periods.items(), start=1):
        if count > _MOST_PERIODS_DRAWN and 1 < number < count:
            continue
        suffix = _suffix(study, number)
        if alone:
            yield network_picture(own.blocs, look)
        lineages = None if alone else list(map(numbers.get, study.flows.lineages[period].tolist()))
        treemap = partial(draw_treemap, own.blocs, tiles, lineages=lineages, title=title)
        caption = "Each block is a group, with an area in proportion to its members."
        yield Picture(f"treemap{suffix}", caption, on_axes(treemap), on_page=own.blocs.divided)
        matrix = on_axes(partial(draw_matrix, own.blocs, palette, title=title))
        caption = "The weights, in order of group and then of similarity."
        yield Picture(f"matrix{suffix}", caption, matrix, on_page=alone and own.blocs.divided)


def _report_title(study: BlocStudy) -> str:
    [first, *later] = study.periods.values()
    if later:
        return f"Blocs {span_of(list(map(str, study.periods)))}"
    return titled("Blocs", first.blocs.graph.title)


def _title(period: Hashable, own: BlocPeriod) -> str:
    return own.blocs.graph.title or ("All the data" if period == WHOLE else str(period))


def _overview(study: BlocStudy) -> str:
    counts = [own.blocs.n_groups for own in study.periods.values() if own.blocs.divided]
    if not counts:
        return f"None of the {len(study.periods):,} periods splits into rival groups."
    fewest, most = min(counts), max(counts)
    span = f"{most:,}" if fewest == most else f"{fewest:,} to {most:,}"
    periods = f"{len(counts):,} of the {len(study.periods):,} periods"
    overview = f"The members fall into {span} groups in {periods}."
    if any(own.blocs.separation for own in study.periods.values()):
        return overview
    return f"{overview} {_RANDOM_SIGNS_TOO}"


def _finding(own: BlocPeriod) -> str:
    found, result = own.blocs, own.clustering
    opening = found.headline
    if not found.divided:
        return f"{opening}."
    if not found.separation:
        opening += f" leave {result.relative:.2%} of the ties' weight unexplained"
        if result.alpha != 0.5:
            opening += f", as alpha {result.alpha:g} counts it"
    sentences = [f"{opening}.", group_sizes(found.sizes, "blocs" if found.separation else "groups")]
    if result.relaxed or found.mediating.any():
        mediators = int(found.sizes[found.mediating].sum())
        who = f"Mediating groups hold {counted(mediators, 'members')}."
        sentences.append(who if mediators else "No group mediates.")
    if not found.separation and found.graph.n_negative_edges:
        sentences.append(_RANDOM_SIGNS_TOO)
    return " ".join(sentences)


def _groups(own: BlocPeriod) -> Iterator[Fact]:
    found = own.blocs
    for group in range(min(found.n_groups, _MOST_GROUPS_LISTED)):
        label = f"Group {group} (mediating)" if found.mediating[group] else f"Group {group}"
        if "block" in own.groups:
            label += f", block {own.groups['block'].iloc[group]}"
        yield Fact(label, f"{counted(found.sizes[group], 'members')}: {who_is_in(found, group)}")
    if found.n_groups > _MOST_GROUPS_LISTED:
        yield Fact("Others", counted(found.n_groups - _MOST_GROUPS_LISTED, "smaller groups"))


def _behaviour(own: BlocPeriod) -> Iterator[Fact]:
    if own.loyalty is not None:
        yield Fact("Unfaithful to their coalition", _flagged_parties(own.loyalty, "unfaithful"))
    if own.leadership is not None:
        yield Fact("Weakly led", _flagged_parties(own.leadership, "weak"))
    if own.mediators is not None:
        yield Fact("Watched members who mediate", first_few(list(own.mediators["name"])) or "none")
    if own.moved is not None:
        yield Fact("Changed group since the period before", counted(own.moved, "members"))


def _stability(own: BlocPeriod, counts: "pd.DataFrame") -> Facts:
    outcomes = (
        f"{'no distinct blocs' if blocs == 1 else f'{blocs} blocs'} in {share:.1%}"
        for blocs, share in counts["share"].sort_values(ascending=False, kind="stable").items()
    )
    facts = [Fact("Found", ", ".join(outcomes))]
    stays = own.members["stays"].to_numpy()
    if own.members["stays"].notna().any():
        sure = counted(int((stays >= _SURE).sum()), "members")
        facts.append(Fact(f"With their bloc in {_SURE:.0%} or more", sure))
        names = own.blocs.graph.names
        unsure = [
            f"{names[row]} ({stays[row]:.0%})" for row in stays.argsort() if stays[row] < _SURE
        ]
        if unsure:
            facts.append(Fact("Least sure", first_few(unsure)))
    return Facts(f"In {counts['replicates'].sum():,} resamplings of the roll calls", facts)


def _flagged_parties(table: "pd.DataFrame", flag: str) -> str:
    return ", ".join(table[table[flag].astype(bool)].index.get_level_values("party")) or "none"


def _objective(result: Clustering) -> str:
    if result.blocks is not None:
        return "blockmodel"
    return "SRCC" if result.relaxed else "CC"


def _cost(result: Clustering) -> Iterator[Fact]:
    """Give the cost that was minimised, under its own name."""
    name, weight = _objective(result), "edge weight"
    label = f"{name[0].upper()}{name[1:]} cost"
    if result.alpha != 0.5:
        label, weight = f"{label} at alpha {result.alpha:g}", "edge weight, so counted,"
    cost = f"{result.value:,.7g} ({result.relative:.2%} of the {weight} goes against the groups)"
    if result.optimal:
        cost += ", proven optimal"
    elif name == "CC" or result.lower_bound > 0:
        cost += f", lower bound {rounded_down(result.lower_bound, 7)}"
    yield Fact(label, cost)
    if result.blocks is not None:
        rows = ";".join(",".join(map(str, row)) for row in result.blocks.tolist())
        used = len(set(result.labels.tolist()))
        yield Fact("Prescribed blocks", f"{rows} (members are in {used} of {len(result.blocks)})")


def _blocks(own: BlocPeriod, reason: str | None) -> Iterator[Block]:
    result = own.clustering
    graph, verdict = result.graph, own.blocs.verdict
    # Groups that were fitted to noise are in the data, but are not shown as a finding.
    shown = verdict in (Verdict.DIVIDED, Verdict.LOPSIDED)
    yield Facts(
        f"{counted(graph.n_nodes, 'members')} in {counted(own.blocs.n_groups, 'groups')}",
        list(_groups(own)) if shown else [],
        data={
            "network": graph.origin.method if graph.origin.votes else None,
            "network_reason": reason,
            "objective": _objective(result),
            "alpha": result.alpha,
            "blocks": None if result.blocks is None else result.blocks.tolist(),
            "value": result.value,
            "relative": result.relative,
            "lower_bound": result.lower_bound,
            "optimal": result.optimal,
            **own.tables,
        },
    )
    yield separation_facts(own.blocs.separation, verdict, "blocs")
    if own.bloc_counts is not None:
        yield _stability(own, own.bloc_counts)
    yield Facts("Parties and members", list(_behaviour(own)) if shown else [])
    yield Facts("Network", [*network_fact(graph, reason), *_cost(result)])
    if own.sweep is not None:
        yield Table(_CAPTIONS["sweep"], own.sweep)
    yield left_out(graph)
