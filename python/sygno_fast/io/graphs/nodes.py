"""Which spellings are one node, and the table of nodes that may come with a graph."""

import json
import re
import unicodedata
from collections import Counter
from collections.abc import Hashable, Sequence
from contextlib import suppress
from dataclasses import replace
from itertools import count, repeat
from pathlib import Path
from typing import Any, NamedTuple

import numpy as np
from numpy.typing import NDArray

from sygno_fast.io.files import plain_name
from sygno_fast.io.graphs.arcs import Arcs
from sygno_fast.io.tables import Column, Table, open_table
from sygno_fast.io.tables.values import id_key, to_details, to_ids
from sygno_fast.runtime import InputError, Option

# Our files have this attribute if a node's text alone would not give the node back.
EXACT_ID = "node_json"
# The name of a column ends so if its cells are JSON, since plain text would change its values.
JSON_MARK = " (JSON)"
KEY = "the node"
_SIMPLE_WORDS = re.compile(r"(?:[A-Za-z][!-~]*+(?: [!-~]++)*+(?:\n(?=.)|\Z))++")


class NodeTable(NamedTuple):
    """A table of nodes with their ids under `KEY`, and whether its cells have their own types."""

    table: Table
    typed: bool


def nodes_file(path: Path) -> Path:
    """Return where the nodes of an edge list are kept."""
    return path.with_name(f"{plain_name(path).stem}_nodes.csv")


def are_simple_words(texts: Sequence[str]) -> bool:
    """Tell whether all are printable ASCII that starts with a letter and has no spare spaces."""
    lines = "\n".join(texts)
    return lines.count("\n") < len(texts) and bool(_SIMPLE_WORDS.fullmatch(lines))


def text_ids(texts: Sequence[str], case: str | None) -> tuple[Sequence[Any], list[InputError]]:
    """Return the node that each distinct text spells, and a question if two might be one."""
    # The key of a simple word is its lower case, which is far faster to find.
    simple = are_simple_words(texts)
    if simple and (lines := "\n".join(texts)) in (lines.lower(), lines.upper()):
        return texts, []
    keys: Sequence[Hashable] = list(map(str.lower if simple else id_key, texts))
    distinct = len(set(keys)) == len(keys)
    if all(isinstance(key, int) for key in keys) and (distinct or case != "keep"):
        return keys, []
    if distinct or case == "keep":
        return texts, []
    if case == "fold":
        return to_ids(texts), []
    # An accent may be stored apart from its letter, which nobody can see.
    texts = [unicodedata.normalize("NFC", text) for text in texts]
    key_of = dict(zip(texts, keys, strict=True))
    [(shared, spellings)] = Counter(key_of.values()).most_common(1)
    if spellings == 1:
        return texts, []
    one, other, *_ = (text for text, key in key_of.items() if key == shared)
    question = InputError(
        f"the nodes {one!r} and {other!r} differ only in case, spacing, apostrophes or number "
        "format; keep such nodes apart with ",
        Option("case", "keep"),
        ", or make them one with ",
        Option("case", "fold"),
    )
    return texts, [question]


def typed_ids(values: Sequence[Any]) -> Sequence[Any]:
    """Return the values with whole floats as integers, and all as text if only some are text."""
    if set(map(type, values)) in ({str}, {int}):
        return values
    ids = [int(v) if isinstance(v, float) and v.is_integer() else v for v in values]
    kinds = set(map(type, ids))
    return ids if len(kinds) == 1 or kinds == {int, float} else list(map(str, ids))


def _from_json(text: str) -> Any:
    def hashable(value: Any) -> Any:
        return tuple(map(hashable, value)) if isinstance(value, list) else value

    return hashable(json.loads(text))


def ids_from_json(texts: Sequence[str]) -> tuple[Hashable, ...]:
    """Return the nodes that the attribute `EXACT_ID` holds."""
    try:
        nodes = tuple(map(_from_json, texts))
        if len(set(nodes)) == len(nodes):
            return nodes
    except (ValueError, TypeError, RecursionError):
        pass
    raise ValueError(f"{EXACT_ID} must hold a different JSON text, number or list for each node")


def renumbered(arcs: Arcs, nodes: Sequence[Hashable], places: Any) -> Arcs:
    """Return the arcs among `nodes`, in which the present nodes have these places."""
    places = np.asarray(places, np.int32)
    return replace(arcs, nodes=nodes, sources=places[arcs.sources], targets=places[arcs.targets])


def with_ids(arcs: Arcs, ids: Sequence[Any]) -> Arcs:
    """Give the nodes these ids, put them in rising order, and merge those that are equal."""
    nodes, places = Column.of(ids).ranks
    return renumbered(arcs, tuple(nodes), places)


def read_node_table(nodes: Any) -> NodeTable:
    """Read a table whose ids are in the column node or id, or else in its first."""
    source = open_table(nodes)
    key = source.recognise(("node", "id"), "nodes")
    key = key or next((name for name in source.names if name != source.row_numbers), None)
    names = {KEY: key or source.names[0]}
    others = [
        name for name, cell in zip(source.names, source.header, strict=True) if cell and name != key
    ]
    spellings = Counter(map(str.lower, (KEY, *others)))
    for name in others:
        keeps_case = spellings[name.lower()] > 1 or name.endswith(JSON_MARK)
        names[name if keeps_case else name.lower()] = name
    if not source.sample:
        return NodeTable(Table(dict.fromkeys(names, Column.of([])), str), False)
    table = source.read_as(names, typed=True)
    table.parse(KEY, require_id)
    return NodeTable(table, source.typed)


def require_id(value: Any) -> None:
    if value is None or value == "":
        raise ValueError("an id or a name")


def meanings(texts: Sequence[str]) -> list[Any]:
    """Return an attribute's values: numbers or booleans if all are, and otherwise as spelled."""
    values = to_details(texts)
    words = {value.lower() for value in values if isinstance(value, str)}
    truths = words <= {"true", "false"}
    return [
        (text.lower() == "true" if truths else text) if isinstance(value, str) else value
        for text, value in zip(texts, values, strict=True)
    ]


def _attribute(name: str, texts: Sequence[str]) -> tuple[str, Sequence[Any]]:
    """Return the name and the values of the attribute that a column of text holds."""
    if name.endswith(JSON_MARK):
        with suppress(ValueError, RecursionError):
            return name.removesuffix(JSON_MARK), [_from_json(text) for text in texts]
    return name, texts if name == EXACT_ID else meanings(texts)


def join_nodes(arcs: Arcs, node_table: NodeTable, *, partly: bool) -> Arcs | None:
    """Add the table's attributes and other nodes. Return None if it lists too few of the nodes.

    A table that lists every node also gives their order. With `partly`, one node is enough.
    """
    table, typed = node_table
    row_ids = table.columns[KEY].to_list()
    owners, isolated = _owners(arcs.nodes, typed_ids(row_ids) if typed else row_ids)
    if isolated and not typed and not any(isinstance(node, str) for node in arcs.nodes):
        ids = text_ids(isolated, "keep")[0]
        isolated = list(ids) if set(ids).isdisjoint(arcs.nodes) else isolated
    nodes = (*arcs.nodes, *isolated)
    listed, rows = np.unique(owners, return_index=True)
    if len(listed) < len(nodes) and (not partly or len(listed) == len(isolated)):
        return None
    order = np.argsort(rows) if len(listed) == len(nodes) else np.arange(len(nodes))
    first_row = np.full(len(nodes), -1)
    first_row[listed] = rows
    repeats = np.flatnonzero(first_row[owners] != np.arange(len(owners))).tolist()

    padding = [None] * len(isolated)
    attributes = {name: _taken([*own, *padding], order) for name, own in arcs.attributes.items()}
    for name, column in table.columns.items():
        if name != KEY:
            label, values = (name, column.values) if typed else _attribute(name, column.values)
            cells = Column(column.codes, values).to_list()
            for row in repeats:
                if cells[row] != cells[first_row[owners[row]]]:
                    raise ValueError(
                        f"{table.where(row)}: {nodes[owners[row]]!r} is listed again with "
                        f"another {label}"
                    )
            # A node that the table leaves out has the row -1.
            attributes[label] = _taken([*cells, None], first_row[order])
    exact = attributes.pop(EXACT_ID, None)
    ordered = tuple(_taken(nodes, order)) if exact is None else ids_from_json(exact)
    return replace(renumbered(arcs, ordered, np.argsort(order)), attributes=attributes)


def _owners(
    nodes: Sequence[Hashable], row_ids: Sequence[Any]
) -> tuple[NDArray[np.intp], list[Any]]:
    """Return the place of each row's node, and the ids of no edge, whose places follow the rest.

    A spelling matches the node that has it, or else the one that differs in case or format.
    """
    places = dict(zip(map(str, nodes), count()))
    owners = np.fromiter(map(places.get, map(str, row_ids), repeat(-1)), np.intp, len(row_ids))
    unlisted = np.flatnonzero(np.bincount(owners + 1, minlength=len(nodes) + 1)[1:] == 0)
    loose = {id_key(str(nodes[place])): place for place in unlisted.tolist()}
    isolated: dict[Any, int] = {}
    for row in np.flatnonzero(owners < 0).tolist():
        place = loose.get(id_key(row_ids[row])) if loose else None
        if place is None:
            place = isolated.setdefault(row_ids[row], len(nodes) + len(isolated))
        owners[row] = place
    return owners, list(isolated)


def _taken(values: Sequence[Any], places: NDArray[np.intp]) -> list[Any]:
    return list(map(values.__getitem__, places.tolist()))
