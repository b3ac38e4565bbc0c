"""A chamber's findings, for a person to read."""

from collections import defaultdict
from collections.abc import Iterator, Mapping, Sequence
from typing import Any

_MOST_LISTED = 6
_THRESHOLD_SOURCES = {
    "crossing": "where same-party and cross-party agreement cross",
    "given": "as given",
    "majority": "a simple majority, since agreement does not separate the parties",
}


def one_line(text: str) -> str:
    """Text from a user's file, with nothing that a terminal would act on."""
    return "".join(character if character.isprintable() else " " for character in text)


def summarize(found: Mapping[str, Any]) -> str:
    sections = (_network, _balance, _camps, _centre, _left_out, _run)
    blocks = ("\n".join(map(one_line, section(found))) for section in sections)
    return "\n\n".join(filter(None, blocks))


def _row(label: str, text: str) -> str:
    return f"  {label:<21}{text}"


def _some(items: Sequence[str], separator: str = "; ") -> str:
    more = [f"and {len(items) - _MOST_LISTED:,} more"] if len(items) > _MOST_LISTED else []
    return separator.join([*items[:_MOST_LISTED], *more])


def _network(found: Mapping[str, Any]) -> Iterator[str]:
    from_votes = "rollcalls" in found
    size = f"members, {found['rollcalls']:,} roll calls" if from_votes else "nodes"
    yield f"{found['title']}: {found['nodes']:,} {size}"
    edges, negative = found["edges"], found["negative_edges"]
    yield _row("Network", f"{edges:,} edges: {edges - negative:,} positive, {negative:,} negative")
    if from_votes:
        source = _THRESHOLD_SOURCES[found["threshold_source"]]
        yield _row("Threshold", f"{found['threshold']:.4f}, {source}")
    if found.get("overlap") is not None:
        meaning = "0 if party tells who agrees, 1 if it does not"
        yield _row("Overlap", f"{found['overlap']:.3f} ({meaning})")


def _balance(found: Mapping[str, Any]) -> Iterator[str]:
    conflict, frustration = found["conflict"], found["frustration"]
    proof = f"lower bound {frustration['lower_bound']:,.10g}, gap {frustration['gap']:.1%}"
    by_frustration = _row(
        "Frustration",
        f"{frustration['normalized']:.4f} (index {frustration['value']:,.10g}, "
        f"{'proven optimal' if frustration['optimal'] else proof})",
    )
    yield "Balance (1 is two perfectly opposed camps)"
    if conflict["localized"]:
        yield by_frustration
        yield _row(
            "Algebraic conflict",
            f"no measure of balance here: its vector sits on about {conflict['participation']:.0f} "
            "weakly attached members",
        )
    else:
        yield _row(
            "Algebraic conflict",
            f"{conflict['normalized']:.3f}  (least eigenvalue {conflict['value']:.4f})",
        )
        yield by_frustration


def _camps(found: Mapping[str, Any]) -> Iterator[str]:
    by_frustration = found["camps_from"] == "frustration"
    yield f"Camps, by {'the least frustrated split' if by_frustration else 'the least eigenvector'}"
    for camp in found["camps"]:
        parties = _some([f"{size:,} {party}" for party, size in camp["parties"].items()], ", ")
        size = f"{camp['members']:,} members"
        yield _row(f"Camp {camp['camp']:+}", f"{size}: {parties}" if parties else size)
    for label, counts, groups in (
        ("Frustrated edges", found["frustrated_edges"], "camps"),
        ("Against-party edges", found["against_party_edges"], "parties"),
    ):
        if counts:
            yield _row(
                label,
                f"{counts['positive']:,} positive across {groups} + "
                f"{counts['negative']:,} negative within",
            )


def _centre(found: Mapping[str, Any]) -> Iterator[str]:
    if found["centrists"]:
        yield "Nearest the centre (positions run from -1 to +1)"
    for member in found["centrists"]:
        votes = member["votes_cast"] and f"{member['votes_cast']:,} votes"
        details = ", ".join(map(str, filter(None, (member["party"], votes))))
        yield f"  {member['position']:+.2f}  {member['name']}" + (details and f" ({details})")
    if found["few_votes"]:
        names = _some([member["name"] for member in found["few_votes"]])
        yield f"Not ranked, with under {found['min_votes']} votes: {names}"


def _left_out(found: Mapping[str, Any]) -> Iterator[str]:
    by_reason = defaultdict(list)
    for member in found["dropped"]:
        by_reason[member["reason"]].append(member["name"])
    for reason, names in by_reason.items():
        yield f"Dropped ({reason}): {_some(names)}"
    if not by_reason:
        yield "Dropped: nobody"
    for note in found["notes"]:
        yield f"Note: {note}"


def _run(found: Mapping[str, Any]) -> Iterator[str]:
    yield f"sygno_fast {found['sygno_fast']}, seed {found['seed']}, SIMD {found['simd']}"
