"""Words and blocks that several reports share."""

import math
from collections import Counter, defaultdict
from collections.abc import Sequence
from decimal import ROUND_FLOOR, Context
from typing import Any

import numpy as np
from numpy.typing import NDArray

from sygno_fast.balance import Frustration
from sygno_fast.model import DiGraph, Graph, Partition
from sygno_fast.model.records import counted
from sygno_fast.report.blocks import Fact, Facts, Sentences
from sygno_fast.studies.blocs import NO_PARTY
from sygno_fast.studies.phrases import NETWORK_NAMES, percent
from sygno_fast.studies.separation import Separation, Verdict

_MOST_SIZES_LISTED = 8
_MOST_NAMED_IN_FULL = 3


def first_few(
    items: Sequence[str], separator: str = "; ", most: int = 6, rest: str = "more"
) -> str:
    """Join the first items, and count the rest."""
    if len(items) > most:
        items = [*items[:most], f"and {len(items) - most:,} {rest}"]
    return separator.join(items)


def titled(subject: str, data_title: str) -> str:
    """Name a report by its subject, and by its data if that has a title."""
    return f"{subject}: {data_title}" if data_title else subject


def span_of(periods: Sequence[str]) -> str:
    """Say which periods a report covers, as the end of its title."""
    return f"from {periods[0]} to {periods[-1]}" if len(periods) > 1 else f"in {periods[0]}"


def rounded_down(bound: float, digits: int) -> str:
    """Write a lower bound. Rounding it up could make it equal a cost that it does not prove."""
    lower = Context(digits, ROUND_FLOOR).create_decimal(str(bound))
    return f"{float(lower):,.{digits}g}"


def cell_text(value: Any) -> str:
    """Write one cell of a table for a reader."""
    if not isinstance(value, float):
        return "" if value is None else str(value)
    if math.isnan(value):
        return ""
    if value.is_integer():
        return f"{value:.0f}"
    return f"{value:.4g}" if abs(value) < 0.01 else f"{value:.3f}"


def frustration_data(split: Frustration) -> dict[str, Any]:
    """Give the figures of a split and of its bound, for JSON."""
    names = ("value", "normalized", "lower_bound", "optimal", "gap")
    return {name: getattr(split, name) for name in names}


def left_out(graph: Graph | DiGraph) -> Sentences:
    """Say how a graph was read, who is not in it and why, and give its notes."""
    dropped = [
        {"id": key, "name": name, "reason": group.reason}
        for group in graph.dropped
        for key, name in zip(group.members, group.names, strict=True)
    ]
    by_reason: dict[str, list[str]] = defaultdict(list)
    for group in graph.dropped:
        by_reason[group.reason] += group.names
    lines = [f"Dropped ({reason}): {first_few(names)}" for reason, names in by_reason.items()]
    notes = [f"Note: {note}" for note in graph.notes]
    read_as = [f"Read as: {graph.read_as}"] if graph.read_as else []
    return Sentences(
        [*read_as, *(lines or ["Dropped: nobody"]), *notes],
        data={"read_as": graph.read_as, "dropped": dropped, "notes": graph.notes},
    )


def network_fact(graph: Graph, reason: str | None) -> list[Fact]:
    """Say which network was made of the votes and why, if there were votes."""
    name = NETWORK_NAMES.get(graph.origin.method)
    return [Fact("Used", f"{name}, since {reason}" if reason else name)] if name else []


def separation_facts(separation: Separation | None, verdict: Verdict, kinds: str) -> Facts:
    """Give the gap and its test. Groups that are not distinct have a gap only by being fitted."""
    data: dict[str, Any] = {"verdict": verdict, "separation": None}
    if separation is None:
        return Facts("Separation", [], data=data)
    data["separation"] = {
        "within": separation.within,
        "across": separation.across,
        "gap": separation.gap,
        "p": separation.p,
        "distinct": separation.distinct,
    }
    within, across, gap = (
        100 * share for share in (separation.within, separation.across, separation.gap)
    )
    p = "p < 0.001" if separation.p < 0.001 else f"p = {separation.p:.3f}"
    facts = [
        Fact("Gap", f"{gap:.1f} points ({within:.1f}% alike within {kinds}, {across:.1f}% across)"),
        Fact("Test", f"{p}, against each roll call's votes being dealt at random"),
    ]
    return Facts("Separation", facts if verdict is Verdict.DIVIDED else [], data=data)


def group_sizes(sizes: NDArray[np.intp], kinds: str) -> str:
    """Give the sizes of the groups in a sentence."""
    if len(sizes) > _MOST_SIZES_LISTED:
        largest = ", ".join(f"{size:,}" for size in sizes[:_MOST_SIZES_LISTED])
        return f"The largest of the {counted(len(sizes), kinds)} have {largest} members."
    *others, last = (f"{size:,}" for size in sizes)
    return f"There are {counted(len(sizes), kinds)}, of {', '.join(others)} and {last} members."


def who_is_in(found: Partition, group: int, most: int = 5) -> str:
    """Describe a group by its parties, or else by the names of those most tied into the graph."""
    rows, graph = np.flatnonzero(found.labels == group), found.graph
    if "party" in graph.attributes and len(rows) > _MOST_NAMED_IN_FULL:
        parties = Counter(graph.attributes["party"][row] for row in rows.tolist())
        mix = [f"{n} {NO_PARTY if party is None else party}" for party, n in parties.most_common()]
        return first_few(mix, ", ", most, "more parties" if len(mix) > most + 1 else "more party")
    strongest = rows[np.argsort(-graph.strengths[rows], kind="stable")]
    return first_few(graph.names_at(strongest.tolist()), most=most)


def against_one_camp(friendly_share: float) -> str:
    """Explain what it means that ties fit a split, and how many would fit without any."""
    return (
        "A tie fits if it is friendly within a camp, or hostile between the two. With everyone in "
        f"one camp, {percent(friendly_share)} would fit. Ties that are friendly or hostile at "
        "random also fit some split, so this alone does not show that there are camps."
    )
