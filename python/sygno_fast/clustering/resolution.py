"""The search for the lowest resolution that gives enough communities."""

from collections.abc import Callable
from functools import partial

from sygno_fast.clustering.communities import Communities, search_communities
from sygno_fast.model import GraphLike, as_graph
from sygno_fast.runtime import (
    DEFAULT_SEED,
    InputError,
    Option,
    Seed,
    fixed_seed,
    require_choice,
    whole_number,
)

_MOST_RESOLUTION = 1e15
_PRECISION = 1e-3  # This is a share of the resolution.


def find_resolution(
    graph: GraphLike,
    min_communities: int = 10,
    *,
    method: str = "louvain",
    objective: str = "modularity",
    iterations: int | None = None,
    restarts: int = 1,
    rng: Seed = DEFAULT_SEED,
    threads: int | None = None,
) -> Communities:
    """Find the lowest resolution that gives enough communities, by bisection.

    The number of communities does not always rise with the resolution, so a lower one may exist.
    The result always has at least `min_communities`.

    Parameters
    ----------
    graph : Graph or graph-like
        Anything that `as_graph` takes. A directed graph is refused. With negative weights, signed
        modularity is used.
    min_communities : int, default 10
        The fewest communities to accept. It cannot exceed the number of nodes.
    method : {"louvain", "leiden"}, default "louvain"
        The method to run at each resolution.
    objective : {"modularity", "asymmetric", "potts"}, default "modularity"
        What that method maximises, as `louvain` describes.
    iterations : int, optional
        The most passes at each resolution. By default, as many as that method makes by default.
    restarts : int, default 1
        The number of independent runs at each resolution, as `louvain` describes.
    rng : int, numpy.random.Generator or None, default 0
        The seed or generator of the random choices. None draws a fresh seed.
    threads : int, optional
        The number of threads. By default, one for each CPU that the process may use.

    Returns
    -------
    Communities
        The communities at the resolution that was found, which is their `resolution`.

    Examples
    --------
    >>> find_resolution([[0, 1, 1], [1, 0, 1], [1, 1, 0]], 3).n_communities
    3
    """
    require_choice("method", method, ("louvain", "leiden"))
    graph, wanted = as_graph(graph), whole_number("min_communities", min_communities, least=1)
    if wanted > graph.n_nodes:
        raise InputError(
            f"{wanted:,} communities need as many nodes, and there are {graph.n_nodes:,}; lower ",
            Option("min_communities"),
        )
    attempt = partial(
        search_communities,
        graph,
        refine=method == "leiden",
        objective=objective,
        iterations=iterations,
        restarts=restarts,
        rng=fixed_seed(rng),
        threads=threads,
    )
    low = high = attempt(resolution=0.0)
    if high.n_communities >= wanted:
        return high
    while high.n_communities < wanted:
        if 2 * high.resolution > _MOST_RESOLUTION:
            raise InputError(
                f"no resolution was found that gives {wanted:,} communities; ask for fewer with ",
                Option("min_communities"),
            )
        low, high = high, attempt(resolution=max(2 * high.resolution, 1.0))
    # Two runs can reach one level by different moves, and then a run between them may not. So a
    # fresh run confirms the resolution, and if it fails, the bisection is done without that help.
    resolution = _bisect(attempt, low, high, wanted, share_levels=True).resolution
    if (found := attempt(resolution=resolution)).n_communities >= wanted:
        return found
    return _bisect(attempt, low, high, wanted, share_levels=False)


def _bisect(
    attempt: Callable[..., Communities],
    low: Communities,
    high: Communities,
    wanted: int,
    *,
    share_levels: bool,
) -> Communities:
    """Narrow the interval from too few communities to enough, and return its upper end."""
    while high.resolution - low.resolution > _PRECISION * max(high.resolution, _PRECISION):
        between = (low, high) if share_levels else None
        middle = attempt(resolution=(low.resolution + high.resolution) / 2, between=between)
        low, high = (low, middle) if middle.n_communities >= wanted else (middle, high)
    return high
