"""What every division of a graph's nodes into groups has in common."""

from collections.abc import Hashable, Iterable, Mapping
from dataclasses import dataclass
from typing import TYPE_CHECKING, Any

import numpy as np
from numpy.typing import NDArray

from sygno_fast.model.export import node_frame
from sygno_fast.model.graph import Graph
from sygno_fast.model.groupings import group_numbers
from sygno_fast.model.records import Tabular

if TYPE_CHECKING:
    import pandas as pd


@dataclass(frozen=True, eq=False, repr=False, kw_only=True)
class Partition(Tabular):
    """A division of a graph's nodes into groups.

    This is the base of the results of `frustration`, `algebraic_conflict`,
    `correlation_clustering`, `louvain` and `leiden`.

    Attributes
    ----------
    graph : Graph
        The graph whose nodes are divided.
    labels : ndarray of int
        Each node's group, numbered from 0, in the order of ``graph.nodes``.

    References
    ----------
    Aref, Dinh, Rezapour and Diesner (2020). Multilevel structural evaluation of signed directed
    social networks based on balance theory. Scientific Reports 10. It defines `cohesiveness` and
    `divisiveness`.

    Examples
    --------
    >>> from sygno_fast import frustration
    >>> camps = frustration([[0, 1, -1], [1, 0, -1], [-1, -1, 0]])
    >>> isinstance(camps, Partition), camps.n_groups, camps.sizes.tolist()
    (True, 2, [2, 1])
    >>> camps.cohesiveness, camps.divisiveness
    (1.0, 1.0)
    """

    graph: Graph
    labels: NDArray[np.int32]

    @property
    def n_groups(self) -> int:
        """The number of groups."""
        return int(self.labels.max(initial=-1)) + 1

    @property
    def sizes(self) -> NDArray[np.intp]:
        """The number of nodes in each group."""
        return np.bincount(self.labels)

    @property
    def cohesiveness(self) -> float:
        """The share of the weight inside groups that is positive, or NaN if there is none."""
        first, second, weights = self._ties()
        return _positive_share(weights[self.labels[first] == self.labels[second]])

    @property
    def divisiveness(self) -> float:
        """The share of the weight between groups that is negative, or NaN if there is none."""
        first, second, weights = self._ties()
        return _positive_share(-weights[self.labels[first] != self.labels[second]])

    def _ties(self) -> tuple[NDArray[np.int32], NDArray[np.int32], NDArray[np.float64]]:
        """Return the ends and the weights of the edges by which the groups are judged."""
        return self.graph.edge_arrays()

    def to_frame(self) -> "pd.DataFrame":
        """List the nodes and their groups in a table.

        Returns
        -------
        pandas.DataFrame
            A row for each node, with its name, its attributes and what was found about it. An
            attribute that has the name of a found column gets the prefix ``given_``.
        """
        found = self._columns()
        columns: dict[Any, Any] = {"name": self.graph.names}
        for key, values in self.graph.attributes.items():
            if key != "name":
                columns[f"given_{key}" if key in found else key] = values
        return node_frame(self.graph.nodes, {**columns, **found})

    def _columns(self) -> Mapping[str, Any]:
        """Return the columns of `to_frame` that say what was found about each node."""
        return {"label": self.labels}


def _positive_share(weights: NDArray[np.float64]) -> float:
    return float(weights[weights > 0].sum() / np.abs(weights).sum()) if len(weights) else np.nan


def start_groups(
    graph: Graph, start: Partition | Iterable[Hashable] | Mapping[Hashable, Hashable]
) -> NDArray[np.int32]:
    """Return each node's group number in the result or labels that a search is to start from."""
    if isinstance(start, Partition):
        start = dict(zip(start.graph.nodes, start.labels.tolist(), strict=True))
    return group_numbers(graph, start)
