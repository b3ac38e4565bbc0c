"""The balance inside groups of nodes, and their part in the frustration of the whole."""

from collections import defaultdict
from collections.abc import Hashable, Iterable, Mapping
from typing import TYPE_CHECKING

import numpy as np

from sygno_fast.balance import frustration, triangle_balance
from sygno_fast.model import GraphLike, as_graph
from sygno_fast.runtime import (
    DEFAULT_SEED,
    Seed,
    generator,
    map_in_order,
    require_type,
    thread_count,
)
from sygno_fast.studies.help import with_shared_help

if TYPE_CHECKING:
    import pandas as pd


@with_shared_help
def subgroup_balance(
    graph: GraphLike,
    groups: str | Mapping[Hashable, Iterable[Hashable]],
    *,
    rng: Seed = DEFAULT_SEED,
    threads: int | None = None,
) -> "pd.DataFrame":
    """Measure the balance of the edges inside each group.

    Parameters
    ----------
    graph : Graph or graph-like
        An undirected signed graph.
    groups : str or mapping
        A node attribute such as ``"party"``, or each group's name and nodes.
    {rng}
    {threads}

    Returns
    -------
    pandas.DataFrame
        A row for each group. ``share_of_whole`` is the part of the whole graph's frustrated weight
        that falls on it, with each frustrated edge split between its two ends.

    Examples
    --------
    >>> table = subgroup_balance([[0, -1, -1], [-1, 0, -1], [-1, -1, 0]], {"pair": [0, 1]})
    >>> float(table.loc["pair", "frustration"])
    0.0
    """
    import pandas as pd

    require_type("groups", groups, str | Mapping, "a node attribute, or a dict of lists of nodes")
    graph = as_graph(graph)
    if isinstance(groups, str):
        if groups not in graph.attributes:
            raise ValueError(
                f"the nodes have no attribute {groups!r}, only {list(graph.attributes)}"
            )
        by_value = defaultdict(list)
        for node, value in zip(graph.nodes, graph.attributes[groups], strict=True):
            by_value[value].append(node)
        groups = {value: nodes for value, nodes in by_value.items() if value is not None}
    whole = frustration(graph, rng=rng, threads=threads)
    blame = dict(zip(graph.nodes, whole.frustrated_weights, strict=True))
    threads_each = max(thread_count(threads) // max(len(groups), 1), 1)

    def measure(nodes: Iterable[Hashable], random: np.random.Generator) -> dict[str, float]:
        part = graph.subgraph(nodes)
        own = frustration(part, rng=random, threads=threads_each)
        return {
            "nodes": part.n_nodes,
            "edges": part.n_edges,
            "frustration": own.value,
            "lower_bound": own.lower_bound,
            "normalized": own.normalized,
            "triangle_balance": triangle_balance(part, threads=threads_each).value,
            "share_of_whole": sum(map(blame.__getitem__, part.nodes)) / (2 * whole.value or 1),
        }

    tasks = zip(groups.values(), generator(rng).spawn(len(groups)), strict=True)
    rows = list(map_in_order(lambda task: measure(*task), tasks, threads))
    return pd.DataFrame(rows, index=pd.Index(list(groups), name="group", tupleize_cols=False))
