"""Graphs and their nodes in the forms of other libraries, which are imported only on use."""

from collections.abc import Hashable, Iterator, Mapping, Sequence
from typing import TYPE_CHECKING, Any, TypeAlias

import numpy as np
from numpy.typing import NDArray

if TYPE_CHECKING:
    import pandas as pd

    from sygno_fast.model.digraph import DiGraph
    from sygno_fast.model.graph import Graph

_Edges: TypeAlias = tuple[NDArray[np.int32], NDArray[np.int32], NDArray[np.float64]]
_EDGES_AT_ONCE = 1 << 14


def _rows(*columns: NDArray[Any]) -> Iterator[tuple[Any, ...]]:
    """Yield rows of Python numbers. Since this is Python, Ctrl-C stops a library that reads it."""
    for first in range(0, len(columns[0]), _EDGES_AT_ONCE):
        yield from zip(*(c[first : first + _EDGES_AT_ONCE].tolist() for c in columns), strict=True)


def to_networkx(graph: "Graph | DiGraph", arrays: _Edges, *, directed: bool) -> Any:
    import networkx as nx

    converted = nx.DiGraph() if directed else nx.Graph()
    nodes, columns = graph.nodes, graph.attributes.items()
    converted.add_nodes_from(
        (node, {key: values[row] for key, values in columns if values[row] is not None})
        for row, node in enumerate(nodes)
    )
    converted.add_weighted_edges_from((nodes[i], nodes[j], w) for i, j, w in _rows(*arrays))
    return converted


def to_igraph(graph: "Graph | DiGraph", arrays: _Edges, *, directed: bool) -> Any:
    import igraph

    first, second, weights = arrays
    columns = {"label" if k == "name" else k: list(v) for k, v in graph.attributes.items()}
    return igraph.Graph(
        graph.n_nodes,
        _rows(first, second),
        directed=directed,
        vertex_attrs={**columns, "name": list(graph.nodes)},
        edge_attrs={"weight": weights.tolist()},
    )


def id_index(ids: Sequence[Hashable], name: str | None = None) -> "pd.Index[Any]":
    """Return an index of one level, even if the ids are tuples."""
    import pandas as pd

    return pd.Index(ids if isinstance(ids, range) else list(ids), name=name, tupleize_cols=False)


def node_index(nodes: Sequence[Hashable]) -> "pd.Index[Any]":
    return id_index(nodes, "node")


def edge_frame(
    nodes: Sequence[Hashable],
    sources: NDArray[np.int32],
    targets: NDArray[np.int32],
    weights: NDArray[np.float64],
) -> "pd.DataFrame":
    """Return a table of edges whose ends are positions in `nodes`."""
    import pandas as pd

    names = node_index(nodes)
    return pd.DataFrame({"source": names[sources], "target": names[targets], "weight": weights})


def node_frame(nodes: Sequence[Hashable], columns: Mapping[Any, Any]) -> "pd.DataFrame":
    """Return a table of the columns, indexed by node."""
    import pandas as pd

    return pd.DataFrame(dict(columns), node_index(nodes))
