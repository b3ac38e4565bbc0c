"""Communities by modularity: the Louvain and Leiden methods."""

from collections.abc import Hashable, Iterable, Mapping, Sequence
from dataclasses import dataclass, replace
from functools import cached_property

import numpy as np
from numpy.typing import NDArray

from sygno_fast.clustering.objective import OBJECTIVES, definition_of, resolution_for
from sygno_fast.clustering.runs import Run, best_run
from sygno_fast.model import GraphLike, Partition, as_graph, read_only
from sygno_fast.model.groupings import group_numbers
from sygno_fast.model.records import counted, largest_first
from sygno_fast.runtime import (
    DEFAULT_SEED,
    MOST_REPEATS,
    Seed,
    generator,
    thread_count,
    whole_number,
)

# On this many edges, Louvain's second pass takes half a millisecond.
_MOST_EDGES_FOR_SECOND_PASS = 20_000


@dataclass(frozen=True, eq=False, repr=False, kw_only=True)
class Communities(Partition):
    """The communities that Louvain or Leiden found.

    Attributes
    ----------
    labels : ndarray of int
        Each node's community. Communities are numbered from 0, largest first.
    objective : str
        What was maximised: "modularity", "asymmetric" or "potts".
    resolution : float
        The resolution at which they were found, and at which `modularity` is given.
    graph : Graph
        The graph that was measured.

    Examples
    --------
    >>> communities = louvain([[0, 1, -1], [1, 0, -1], [-1, -1, 0]])
    >>> communities.n_communities, communities.sizes.tolist()
    (2, [2, 1])
    """

    objective: str
    resolution: float
    _run: Run

    @property
    def modularity(self) -> float:
        """The value of `objective` for `labels`, which by default is their (signed) modularity."""
        return self._run.modularities[-1]

    @property
    def n_communities(self) -> int:
        """The number of communities."""
        return self.n_groups

    @cached_property
    def consensus(self) -> NDArray[np.int32] | None:
        """Labels of the groups of nodes that all restarts put together, or None after one run."""
        agreed = self._run.consensus
        return None if agreed is None else read_only(largest_first(agreed.view(np.int32)))

    @cached_property
    def _hierarchy(self) -> list[tuple[NDArray[np.uint32], float]]:
        """The labels and the value of each level, finest first."""
        run, nodes = self._run, self.graph.n_nodes
        levels = [(run.labels(nodes, n), value) for n, value in enumerate(run.modularities) if n]
        # A later pass starts from communities, so the finer levels come from the first pass.
        for pieces in run.earlier_pieces(nodes):
            labels = pieces.view(np.int32)
            value = modularity(
                self.graph, labels, objective=self.objective, resolution=self.resolution
            )
            if run.modularities[0] < value < levels[0][1] and pieces.max() > levels[0][0].max():
                levels.insert(0, (pieces, value))
        return levels

    @cached_property
    def levels(self) -> tuple[NDArray[np.int32], ...]:
        """The labels at each level, finest first. Each level merges communities of the last."""
        finer = (labels.view(np.int32) for labels, _ in self._hierarchy[:-1])
        return (*(read_only(largest_first(labels)) for labels in finer), self.labels)

    @property
    def level_modularities(self) -> Sequence[float]:
        """The modularity with every node alone, followed by that of each level."""
        return [self._run.modularities[0], *(value for _, value in self._hierarchy)]

    def __repr__(self) -> str:
        return (
            f"Communities({counted(self.n_communities, 'communities')}, "
            f"{OBJECTIVES[self.objective].title}={self.modularity:.6f}, "
            f"resolution={self.resolution:.6g})"
        )


def relabelled(found: Communities, labels: NDArray[np.int32]) -> Communities:
    """Return other communities of the same graph, as a hierarchy of one level."""
    value = modularity(found.graph, labels, objective=found.objective, resolution=found.resolution)
    run = Run([labels.view(np.uint32)], [found._run.modularities[0], value])
    return replace(found, labels=labels, _run=run)


def modularity(
    graph: GraphLike,
    labels: Iterable[Hashable] | Mapping[Hashable, Hashable],
    *,
    objective: str = "modularity",
    resolution: float | None = None,
) -> float:
    """Compute the modularity of given communities.

    With positive weights this is the modularity that networkx computes. With negative weights it is
    the signed form of Gómez, Jensen and Arenas.

    Parameters
    ----------
    graph : Graph or graph-like
        Anything that `as_graph` takes. A directed graph is refused. A self-loop counts as weight
        inside its community.
    labels : iterable or mapping
        Each node's community, in the order of the nodes or keyed by node.
    objective : {"modularity", "asymmetric", "potts"}, default "modularity"
        "asymmetric" is Rubinov and Sporns's modularity, in which negative weight counts for less.
        "potts" is the weight inside communities, less `resolution` for each pair inside one.
    resolution : float, optional
        The weight of the expected edges. A higher resolution favours more and smaller communities.
        By default 1, or for "potts" the mean entry of the adjacency matrix, and at least 0.

    Returns
    -------
    float
        The objective's value. Either modularity is 0 for a graph with no edge.

    References
    ----------
    .. [1] Newman and Girvan (2004). Finding and evaluating community structure in networks.
       Physical Review E 69, 026113.
    .. [2] Gómez, Jensen and Arenas (2009). Analysis of community structure in networks of
       correlated data. Physical Review E 80, 016114.

    Examples
    --------
    >>> modularity([[0, 1, 0, 0], [1, 0, 0, 0], [0, 0, 0, 1], [0, 0, 1, 0]], "aabb")
    0.5
    """
    graph = as_graph(graph)
    groups, resolution = group_numbers(graph, labels), resolution_for(graph, objective, resolution)
    # The columns are those of GroupWeights. Summing them as one matrix keeps small calls fast.
    sums = graph.core.group_weights(groups, int(groups.max(initial=0)) + 1)
    if graph.loops.any():
        for sign in (0, 1):
            sums[:, sign] += np.bincount(groups, 2 * np.maximum((1 - 2 * sign) * graph.loops, 0))
    strengths, sizes = sums[:, :2] + sums[:, 2:], np.bincount(groups, minlength=1)
    positive_inside, negative_inside, positive_outside, negative_outside = sums.sum(axis=0).tolist()
    positive, negative = positive_inside + positive_outside, negative_inside + negative_outside
    form, masses, factor = definition_of(objective)(
        strengths, sizes, positive, negative, resolution
    )
    squares = np.einsum("ij,ij->j", masses, masses).tolist()
    return form.value(positive_outside - factor * negative_outside, *squares)


def search_communities(
    graph: GraphLike,
    *,
    refine: bool,
    objective: str,
    resolution: float | None,
    iterations: int | None,
    restarts: int,
    rng: Seed,
    threads: int | None,
    between: tuple[Communities, Communities] | None = None,
) -> Communities:
    """Run Louvain, or Leiden if `refine`.

    `between` may give results of the same search at a lower and at a higher resolution.
    """
    from sygno_fast.clustering.levels import Level  # Imported late, since it loads Numba.

    graph = as_graph(graph)
    if iterations is None:
        iterations = 2 if refine or graph.n_edges <= _MOST_EDGES_FOR_SECOND_PASS else 1
    iterations = whole_number("iterations", iterations, least=1)
    restarts = whole_number("restarts", restarts, least=1, most=MOST_REPEATS)
    resolution = resolution_for(graph, objective, resolution)
    run = best_run(
        Level.of(graph, definition_of(objective), resolution),
        generator(rng),
        refine,
        iterations,
        restarts if graph.n_nodes else 1,
        thread_count(threads),
        between[0]._run.steps_shared_with(between[1]._run) if between else (),
    )
    labels = largest_first(run.labels(graph.n_nodes).view(np.int32))
    return Communities(
        graph=graph, labels=read_only(labels), objective=objective, resolution=resolution, _run=run
    )


def louvain(
    graph: GraphLike,
    *,
    objective: str = "modularity",
    resolution: float | None = None,
    iterations: int | None = None,
    restarts: int = 1,
    rng: Seed = DEFAULT_SEED,
    threads: int | None = None,
) -> Communities:
    """Find communities of high modularity by the Louvain method.

    Nodes move to the community that raises the modularity most. Each community then becomes one
    node, and the moves start again.

    Parameters
    ----------
    graph : Graph or graph-like
        Anything that `as_graph` takes. A directed graph is refused. With negative weights, signed
        modularity is used, and a community need not be connected.
    objective : {"modularity", "asymmetric", "potts"}, default "modularity"
        "asymmetric" is Rubinov and Sporns's modularity, in which negative weight counts for less.
        "potts" is the weight inside communities, less `resolution` for each pair inside one.
    resolution : float, optional
        The weight of the expected edges. A higher resolution favours more and smaller communities.
        By default 1, or for "potts" the mean entry of the adjacency matrix, and at least 0.
    iterations : int, optional
        The most passes of the method. Each starts from the last result, and they stop when one
        gains nothing. By default there are 2 on up to 20,000 edges, and otherwise 1, which is the
        method as published. A graph with negative weights gets one more.
    restarts : int, default 1
        The number of independent runs. If there are several, the nodes that all of them put
        together are joined and the search goes on from there. `consensus` gives those groups.
    rng : int, numpy.random.Generator or None, default 0
        The seed or generator of the random choices. None draws a fresh seed.
    threads : int, optional
        The number of threads. By default, one for each CPU that the process may use. One seed gives
        one answer at any thread count.

    Returns
    -------
    Communities
        The communities, their modularity, and the levels that led to them.

    References
    ----------
    .. [1] Blondel, Guillaume, Lambiotte and Lefebvre (2008). Fast unfolding of communities in large
       networks. Journal of Statistical Mechanics, P10008.

    Examples
    --------
    >>> louvain([[0, 1, -1], [1, 0, -1], [-1, -1, 0]]).labels.tolist()
    [0, 0, 1]
    """
    return search_communities(
        graph,
        refine=False,
        objective=objective,
        resolution=resolution,
        iterations=iterations,
        restarts=restarts,
        rng=rng,
        threads=threads,
    )


def leiden(
    graph: GraphLike,
    *,
    objective: str = "modularity",
    resolution: float | None = None,
    iterations: int | None = None,
    restarts: int = 1,
    rng: Seed = DEFAULT_SEED,
    threads: int | None = None,
) -> Communities:
    """Find connected communities of high modularity by the Leiden method.

    This is the Louvain method with a refinement before each aggregation, which makes every
    community connected.

    Parameters
    ----------
    graph : Graph or graph-like
        Anything that `as_graph` takes. A directed graph is refused. With negative weights, signed
        modularity is used.
    objective : {"modularity", "asymmetric", "potts"}, default "modularity"
        "asymmetric" is Rubinov and Sporns's modularity, in which negative weight counts for less.
        "potts" is the weight inside communities, less `resolution` for each pair inside one.
    resolution : float, optional
        The weight of the expected edges. A higher resolution favours more and smaller communities.
        By default 1, or for "potts" the mean entry of the adjacency matrix, and at least 0.
    iterations : int, optional
        The most passes of the method, by default 2. Each starts from the last result, and they stop
        when one gains nothing.
    restarts : int, default 1
        The number of independent runs. If there are several, the nodes that all of them put
        together are joined and the search goes on from there. `consensus` gives those groups.
    rng : int, numpy.random.Generator or None, default 0
        The seed or generator of the random choices. None draws a fresh seed.
    threads : int, optional
        The number of threads. By default, one for each CPU that the process may use. One seed gives
        one answer at any thread count.

    Returns
    -------
    Communities
        The communities, their modularity, and the levels that led to them.

    References
    ----------
    .. [1] Traag, Waltman and van Eck (2019). From Louvain to Leiden: guaranteeing well-connected
       communities. Scientific Reports 9, 5233.

    Examples
    --------
    >>> leiden([[0, 1, -1], [1, 0, -1], [-1, -1, 0]]).n_communities
    2
    """
    return search_communities(
        graph,
        refine=True,
        objective=objective,
        resolution=resolution,
        iterations=iterations,
        restarts=restarts,
        rng=rng,
        threads=threads,
    )
