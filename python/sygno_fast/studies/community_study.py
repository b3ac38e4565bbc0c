"""All that the ``communities`` command finds: the countries paper's two tables."""

from dataclasses import dataclass
from typing import TYPE_CHECKING, Any

from sygno_fast.centrality import eigenvector_centrality
from sygno_fast.clustering import Communities, find_resolution, leiden, louvain, modularity
from sygno_fast.clustering.communities import relabelled
from sygno_fast.model import GraphLike, Votes
from sygno_fast.model.records import Tabular
from sygno_fast.runtime import DEFAULT_SEED, InputError, Option, Seed, require_choice
from sygno_fast.spectral import ConvergenceError, TiedEigenvalueError
from sygno_fast.studies.blocs import Blocs, blocs
from sygno_fast.studies.grouping_network import network_for_groups
from sygno_fast.studies.help import with_shared_help
from sygno_fast.studies.phrases import headline
from sygno_fast.studies.real_groups import groups_in_votes

if TYPE_CHECKING:
    import pandas as pd

METHODS = {"louvain": louvain, "leiden": leiden}

_MOST_DESCRIBED = 20
_MOST_CENTRAL = 10
_MAIN_TOPICS = 3


@dataclass(frozen=True, eq=False, repr=False)
class CommunityStudy(Tabular):
    """A network's communities, and its most central nodes.

    Attributes
    ----------
    communities : Communities
        The partition, at the resolution that was given or found.
    blocs : Blocs
        The same groups, with their ``separation`` and ``verdict`` if they were found in votes.
    network_reason : str or None
        Why their network was made of the votes.
    plain_modularity : float
        Its ordinary (signed) modularity at resolution 1, whichever objective was maximised.
    nodes : pandas.DataFrame
        Each node's community, strength (total absolute weight), and centrality if it is in
        the largest component.
    largest : pandas.DataFrame
        For up to 20 communities, the number of ``nodes``, their names from the ``strongest`` down
        and, in a topic network, the ``main_topics``.
    most_central : pandas.DataFrame
        The ten nodes of highest eigenvector centrality.
    centrality_objection : str or None
        Why the network has no centralities, in which case they are NaN and `most_central` is empty.

    Examples
    --------
    >>> communities([[0, 1, -1], [1, 0, -1], [-1, -1, 0]]).largest["nodes"].tolist()
    [2, 1]
    """

    communities: Communities
    blocs: Blocs
    network_reason: str | None
    plain_modularity: float
    nodes: "pd.DataFrame"
    largest: "pd.DataFrame"
    most_central: "pd.DataFrame"
    centrality_objection: str | None

    def to_frame(self) -> "pd.DataFrame":
        """Give a copy of `nodes`.

        Returns
        -------
        pandas.DataFrame
            A row for each node.
        """
        return self.nodes.copy()

    @property
    def headline(self) -> str:
        """The main finding, in words that can be checked against the votes or the edges."""
        found = self.blocs
        return headline(found.verdict, found.separation, found.sizes, "community", "communities")

    def __repr__(self) -> str:
        return f"CommunityStudy({self.headline})"


@with_shared_help
def communities(
    source: Votes | GraphLike,
    *,
    min_communities: int | None = None,
    resolution: float | None = None,
    method: str = "louvain",
    objective: str = "modularity",
    iterations: int | None = None,
    restarts: int = 1,
    network: str | None = None,
    min_votes: int | None = None,
    rng: Seed = DEFAULT_SEED,
    threads: int | None = None,
) -> CommunityStudy:
    """Find a network's communities and central nodes, as the ``communities`` command does.

    Parameters
    ----------
    source : Votes or graph-like
        Roll calls, a `topic_network`, or any undirected graph.
    min_communities : int, optional
        Find the least resolution that gives this many communities.
    resolution : float, optional
        A higher one gives more and smaller communities. By default 1, or for "potts" the mean
        entry of the adjacency matrix, and at least 0.
    method : {"louvain", "leiden"}, default "louvain"
        Leiden's communities are always connected.
    objective : {"modularity", "asymmetric", "potts"}, default "modularity"
        What to maximise. "asymmetric" is Rubinov and Sporns's modularity, in which negative weight
        counts for less. "potts" is the weight inside communities, less `resolution` for each pair
        inside one.
    iterations : int, optional
        The most passes of the method, as `louvain` and `leiden` describe.
    restarts : int, default 1
        The number of independent runs to combine, as `louvain` describes.
    {grouping_options}
    {rng}
    {threads}

    Returns
    -------
    CommunityStudy
        The communities and their tables.

    References
    ----------
    Blondel, Guillaume, Lambiotte and Lefebvre (2008). Fast unfolding of communities in large
    networks. Journal of Statistical Mechanics, P10008.

    Examples
    --------
    >>> communities([[0, 1, -1], [1, 0, -1], [-1, -1, 0]]).nodes["community"].tolist()
    [0, 0, 1]
    """
    require_choice("method", method, METHODS)
    if min_communities is not None and resolution is not None:
        raise InputError(
            "give ", Option("min_communities"), " or ", Option("resolution"), ", not both"
        )
    graph, reason = network_for_groups(source, network, min_votes=min_votes, threads=threads)
    search: dict[str, Any] = {
        "objective": objective,
        "iterations": iterations,
        "restarts": restarts,
        "rng": rng,
        "threads": threads,
    }
    if min_communities is None:
        found = METHODS[method](graph, resolution=resolution, **search)
        # Whoever chooses a resolution or an objective gets the groups that maximise it.
        by_default = resolution is None and objective == "modularity"
        if by_default and (labels := groups_in_votes(found)) is not None:
            found = relabelled(found, labels)
    else:
        found = find_resolution(graph, min_communities, method=method, **search)

    centrality: pd.Series[float] | float = float("nan")
    objection = None
    try:
        centrality = eigenvector_centrality(graph.largest_component(), threads=threads)
    except TiedEigenvalueError:
        objection = "the two largest eigenvalues are tied"
    except ConvergenceError:
        objection = "the eigenvector did not converge"
    nodes = found.to_frame().drop(columns="label")
    nodes = nodes.assign(community=found.labels, centrality=centrality, strength=graph.strengths)
    central = (
        nodes.dropna(subset="centrality").nlargest(_MOST_CENTRAL, "centrality").set_index("name")
    )
    return CommunityStudy(
        communities=found,
        blocs=blocs(found),
        network_reason=reason,
        plain_modularity=modularity(graph, found.labels),
        nodes=nodes,
        largest=_describe_largest(found, nodes),
        most_central=central[["centrality", "community"]],
        centrality_objection=objection,
    )


def _describe_largest(found: Communities, nodes: "pd.DataFrame") -> "pd.DataFrame":
    import pandas as pd

    rows, topics = [], found.graph.origin.topics
    for number in range(min(found.n_groups, _MOST_DESCRIBED)):
        own = nodes[found.labels == number].sort_values("strength", ascending=False, kind="stable")
        row: dict[str, Any] = {"nodes": len(own), "strongest": own["name"].tolist()}
        if topics:
            row["main_topics"] = topics.shared(list(own.index)).index[:_MAIN_TOPICS].tolist()
        rows.append(row)
    return pd.DataFrame(rows).rename_axis("community")
