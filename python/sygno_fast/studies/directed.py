"""All that the ``analyze`` command finds in a directed graph."""

from collections.abc import Iterable, Mapping
from dataclasses import dataclass
from typing import TYPE_CHECKING

from sygno_fast.balance import Frustration
from sygno_fast.model import DiGraph
from sygno_fast.model.digraph import folded
from sygno_fast.model.records import Tabular
from sygno_fast.runtime import Seed, as_list, refuse_options
from sygno_fast.studies.camps import ChamberOptions
from sygno_fast.studies.measures import Measure, Reading, chosen_measures
from sygno_fast.studies.significance import ShuffleTest

if TYPE_CHECKING:
    import pandas as pd


@dataclass(frozen=True, eq=False, repr=False)
class DirectedAnalysis(Tabular):
    """A directed graph's two camps, its balance, and how often its arcs are returned.

    Attributes
    ----------
    graph : DiGraph
        The graph that was measured, with all its components.
    readings : mapping
        Each measure that was taken, by name, with its ``value`` and its whole ``result``.
    n_mutual_pairs : int
        The number of pairs of nodes with an arc in each direction.
    n_opposed_pairs : int
        The number of those pairs whose arcs differ in sign.
    unavoidable_weight : float
        The weight that every split frustrates: the lighter arc of each opposed pair.
    test : ShuffleTest or None
        The test against a null model, if one was asked for.
    centrality : pandas.DataFrame or None
        Each node's signed degrees and PN centrality, out and in, if they were asked for.

    Examples
    --------
    >>> from sygno_fast import analyze
    >>> found = analyze(DiGraph.from_edges([("a", "b", 3), ("b", "a", -1), ("b", "c", -2)]))
    >>> found.frustration.value, found.n_opposed_pairs
    (1.0, 1)
    """

    graph: DiGraph
    readings: Mapping[str, Reading]
    n_mutual_pairs: int
    n_opposed_pairs: int
    unavoidable_weight: float
    test: ShuffleTest | None = None
    centrality: "pd.DataFrame | None" = None

    @property
    def frustration(self) -> Frustration:
        """The split into two camps that contradicts the least weight of arcs."""
        split: Frustration = self.readings["frustration"].result
        return split

    def to_frame(self) -> "pd.DataFrame":
        """Give each node's camp and frustrated weight, and its centralities if there are any.

        Returns
        -------
        pandas.DataFrame
            A row for each node.
        """
        table = self.frustration.to_frame()
        return table if self.centrality is None else table.assign(**self.centrality)

    def __repr__(self) -> str:
        return f"DirectedAnalysis({self.graph!r}, {self.frustration!r})"


def measures_of_arcs(names: str | Iterable[str]) -> list[Measure]:
    """Return the measures that are named, and frustration, the one standard measure of arcs."""
    wanted = ["frustration", *as_list(names)]
    return [measure for measure in chosen_measures(wanted) if measure.name in wanted]


def study_digraph(
    digraph: DiGraph, options: ChamberOptions, rng: Seed, threads: int | None, progress: bool | None
) -> DirectedAnalysis:
    """Take the frustration and the measures asked for. One that has no direction refuses."""
    for_votes = {"network": options.network, "min_votes": options.min_votes}
    refuse_options("votes, and this is already a graph", for_votes | options.of_threshold)
    if not digraph.total_weight:
        raise ValueError("the graph has no arc between two nodes, so no balance to measure")
    run = {**vars(options), "rng": rng, "threads": threads, "progress": progress}
    readings = {
        measure.name: measure.read(digraph, run) for measure in measures_of_arcs(options.measures)
    }
    signs, costs = digraph.signs().adjacency, folded(digraph, "sign")[1].costs
    returned = signs.multiply(signs.T)
    n_mutual_pairs = int(returned.nnz - returned.diagonal().sum()) // 2
    return DirectedAnalysis(digraph, readings, n_mutual_pairs, len(costs), float(costs.sum()))
