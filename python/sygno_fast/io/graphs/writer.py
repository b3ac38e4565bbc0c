"""`write_graph`: an edge list with its table of nodes, or GraphML, that reads back the same."""

import json
import re
from collections import Counter
from collections.abc import Hashable, Iterator, Mapping, Sequence
from contextlib import suppress
from operator import lt
from pathlib import Path
from typing import Any, NamedTuple

import numpy as np
from numpy.typing import NDArray

from sygno_fast.io.files import (
    FilePath,
    arrow_lines,
    arrow_numbers,
    as_path,
    no_formula,
    staged,
    write_columns,
    write_plain_columns,
)
from sygno_fast.io.graphs.documents import document_ids
from sygno_fast.io.graphs.graphml import write_document
from sygno_fast.io.graphs.nodes import (
    EXACT_ID,
    JSON_MARK,
    KEY,
    are_simple_words,
    meanings,
    nodes_file,
    text_ids,
)
from sygno_fast.io.graphs.source import GraphSource
from sygno_fast.io.tables.values import UNKNOWN, nonblank, word
from sygno_fast.model import (
    Attributes,
    DiGraph,
    Graph,
    GraphLike,
    as_graph_or_digraph,
    tie_arrays,
)
from sygno_fast.model.records import is_missing
from sygno_fast.runtime import require_choice

# Readers trim spaces, drop a leading apostrophe and skip comments. A leading quote marks JSON.
_UNCHANGED = re.compile(r"""(?![ '"%]|#( |$)).*[^ ]""")


class _WrittenNodes(NamedTuple):
    """The nodes' labels, the same as escaped Arrow cells, and the columns of their own table.

    They are `implied` if the labels alone, read from the edges, give the same nodes in order.
    """

    labels: Sequence[Hashable]
    cells: Any
    attributes: Attributes
    implied: bool


def write_graph(graph: GraphLike, path: FilePath) -> None:
    """Write a graph to a file that `read_graph` reads back.

    Beside an edge list, ``<stem>_nodes.csv`` keeps what that cannot: the nodes' attributes, their
    order, and isolated nodes. If a file of that name is not the nodes of the edge list that is
    being replaced, nothing is written. Files are replaced only once the new ones are complete.

    Parameters
    ----------
    graph : Graph, DiGraph or graph-like
        The graph to write, in any form that `as_graph` accepts, or a directed graph. Read that
        back with ``directed=True``.
    path : str or path
        The file to write. The suffix ``.csv`` gives an edge list with the columns ``source``,
        ``target`` and ``weight``, and ``.graphml`` gives GraphML, which needs networkx to read.

    Examples
    --------
    >>> import tempfile
    >>> from sygno_fast import read_graph
    >>> with tempfile.TemporaryDirectory() as folder:
    ...     write_graph(Graph.from_edges([("a", "b", 1), ("b", "c", -2)]), f"{folder}/g.csv")
    ...     read_graph(f"{folder}/g.csv").nodes
    ('a', 'b', 'c')
    """
    graph, path = as_graph_or_digraph(graph), as_path("path", path)
    require_choice("the file's suffix", path.suffix.lower(), (".csv", ".graphml"))
    if path.suffix.lower() == ".graphml":
        with staged(path.parent) as scratch:
            write_graphml(graph, graph.attributes, scratch / path.name)
        return
    nodes_path = nodes_file(path)
    if nodes_path.exists() and not _has_its_nodes_beside(path):
        raise FileExistsError(
            f"{nodes_path} is not the table of nodes of {path.name}, and would be replaced; move "
            "it, or write the graph under another name"
        )
    nodes = _integer_nodes(graph) or _text_nodes(graph)
    first, second, weights = tie_arrays(graph, loops=True)
    edges = {
        "source": nodes.cells.take(arrow_numbers(first)),
        "target": nodes.cells.take(arrow_numbers(second)),
        "weight": arrow_numbers(_narrowed(weights)),
    }
    edges_tell_all = nodes.implied and graph.n_nodes and graph.strengths.all()
    with staged(path.parent) as scratch:
        write_columns(edges, scratch / path.name, quoted=True)
        if nodes.attributes:
            columns = [("node", nodes.labels), *_attribute_columns(nodes.attributes)]
            write_plain_columns(columns, scratch / nodes_path.name)
        elif nodes_path.exists() or not edges_tell_all:
            write_columns({"node": nodes.cells}, scratch / nodes_path.name, quoted=True)


def _integer_nodes(graph: Graph | DiGraph) -> _WrittenNodes | None:
    """Return the nodes as they are written if all are integers of 64 bits, and otherwise None."""
    if not isinstance(graph.nodes, range) and set(map(type, graph.nodes)) != {int}:
        return None
    try:
        ids = np.fromiter(graph.nodes, np.int64, graph.n_nodes)
    except OverflowError:
        return None
    rising = bool((ids[:-1] < ids[1:]).all())
    return _WrittenNodes(graph.nodes, arrow_numbers(ids), graph.attributes, rising)


def _text_nodes(graph: Graph | DiGraph) -> _WrittenNodes:
    labels = _labels(graph.nodes)
    ids = tuple(text_ids(labels, "keep")[0])
    # In a table with one column, a node named as the header is would pass for a repeat of it.
    columns = {**graph.attributes, **_json_column(graph, () if "node" in ids else ids)}
    cells = labels if are_simple_words(labels) else list(map(no_formula, labels))
    implied = all(map(lt, ids, ids[1:])) and _are_plain(labels)
    return _WrittenNodes(labels, arrow_lines(cells), Attributes(columns), implied)


def _attribute_columns(attributes: Attributes) -> Iterator[tuple[Any, Sequence[Any]]]:
    """Yield each attribute as it is, or as JSON if its name or a value would not be read back."""
    uses = Counter(word(str(name)) for name in ("node", KEY, *attributes))
    for name, values in attributes.items():
        is_own_name = uses[word(str(name))] == 1 and not str(name).endswith(JSON_MARK)
        if name == EXACT_ID or (is_own_name and _are_read_back(values)):
            yield name, values
        else:
            yield f"{name}{JSON_MARK}", list(map(_json, values))


def _are_read_back(values: Sequence[Any]) -> bool:
    """Tell whether the values' text gives them back, or is all that JSON would keep too."""
    known = [
        v for v in {v for v in values if isinstance(v, str | int | float)} if not is_missing(v)
    ]
    texts = list(map(str, known))
    return all(map(_is_unchanged, texts)) and meanings(texts) == known


def _is_unchanged(text: str) -> bool:
    return text.isprintable() and bool(_UNCHANGED.fullmatch(text))


def _narrowed(weights: NDArray[np.float64]) -> NDArray[Any]:
    """Return whole weights as integers, which are spelled alike but written twice as fast."""
    with np.errstate(invalid="ignore"):
        integers = weights.astype(np.int32)
    return integers if np.array_equal(integers, weights) else weights


def write_graphml(
    graph: Graph | DiGraph, columns: Mapping[Any, Any], path: Path, *, signs: bool = False
) -> None:
    """Write GraphML with these columns as the nodes' attributes, and the edges' signs if asked."""
    labels = _labels(graph.nodes)
    exact = _json_column(graph, document_ids(labels, columns.get("name"), "graphml"))
    write_document(graph, labels, {**columns, **exact}, path, signs=signs)


def _labels(nodes: Sequence[Hashable]) -> list[str]:
    """Return a distinct text for each node that files keep unchanged: its own, or its JSON."""
    labels = list(map(str, nodes))
    distinct = len(set(labels)) == len(labels)
    if distinct and are_simple_words(labels):
        return labels
    return [
        label if distinct and _is_unchanged(label) else _json(node)
        for node, label in zip(nodes, labels, strict=True)
    ]


def _json(node: Hashable) -> str:
    return json.dumps(
        node, default=lambda value: value.item() if hasattr(value, "item") else str(value)
    )


def _json_column(graph: Graph | DiGraph, read_back: Sequence[Hashable]) -> dict[str, list[str]]:
    """Return a column that keeps the nodes' exact ids, if their labels would give others."""
    if tuple(read_back) == tuple(graph.nodes):
        return {}
    return {EXACT_ID: list(map(_json, graph.nodes))}


def _are_plain(labels: list[str]) -> bool:
    """Tell whether an edge list with these labels is read without a question."""
    with suppress(ValueError):
        ids = text_ids(list(map(nonblank, labels)), None)
        return ids == (labels, []) and set(UNKNOWN).isdisjoint(labels)
    return False


def _has_its_nodes_beside(path: Path) -> bool:
    with suppress(ValueError, OSError):
        opened = GraphSource(path, {})
        opened.read()
        return "nodes" in opened.layout.options
    return False
