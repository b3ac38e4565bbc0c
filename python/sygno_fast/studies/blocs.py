"""The Brazil paper's study of blocs, as tables from any partition."""

from collections.abc import Hashable, Iterable, Mapping
from dataclasses import dataclass
from functools import cached_property, partial
from typing import TYPE_CHECKING, Any

import numpy as np
from numpy.typing import NDArray

from sygno_fast.clustering.camps import quick_camps
from sygno_fast.clustering.correlation import Clustering, correlation_clustering, partition_cost
from sygno_fast.model import Graph, GraphLike, Partition, as_graph, read_only
from sygno_fast.model.ballots import Ballots
from sygno_fast.model.groupings import group_numbers, group_weights
from sygno_fast.model.lookup import require_member
from sygno_fast.model.records import counted, largest_first
from sygno_fast.model.votes import numbered_votes
from sygno_fast.networks import excess_network
from sygno_fast.runtime import as_list, require_type
from sygno_fast.studies.phrases import headline
from sygno_fast.studies.separation import (
    Separation,
    Verdict,
    separation_of_blocs,
    verdict_on,
    weigh_evidence,
)

if TYPE_CHECKING:
    import pandas as pd

_MEDIATING_SHARE = 0.9
NO_PARTY, NO_COALITION = "No party", "No coalition"


@dataclass(frozen=True, eq=False, repr=False, kw_only=True)
class Blocs(Partition):
    """A graph's members in groups, with the Brazil paper's tables about them. Make it with `blocs`.

    Attributes
    ----------
    graph : Graph
        The network.
    labels : numpy.ndarray
        Each member's group, numbered from 0, largest first.
    relaxed : bool
        Whether the groups' own cost is SRCC's. It is, unless they were found by CC.

    Examples
    --------
    >>> blocs([[0, 1, -1], [1, 0, -1], [-1, -1, 0]], "aab").groups()["members"].tolist()
    [2, 1]
    """

    relaxed: bool = True

    @cached_property
    def parties(self) -> tuple[str, ...]:
        """Each member's party as text, with ``"No party"`` where none is known."""
        known = self.graph.attributes.get("party", (None,) * self.graph.n_nodes)
        texts = {party: NO_PARTY if party is None else str(party) for party in set(known)}
        return tuple(map(texts.__getitem__, known))

    @cached_property
    def separation(self) -> Separation | None:
        """How often members voted alike within and across the groups; None without votes.

        Its test finds as many blocs afresh in half of the roll calls, and tries them on the rest.
        """
        casts = self.graph.origin.casts_of(self.graph.nodes)
        if casts is None:
            return None
        ballots = Ballots(casts)
        evidence = weigh_evidence(ballots, partial(_find_blocs, max(self.n_groups, 2)))
        return separation_of_blocs(ballots.tally(self.labels), evidence)

    @property
    def verdict(self) -> Verdict:
        """``"divided"`` if there are blocs to speak of, and otherwise why there are not."""
        if self.n_groups == 1 and self.graph.n_edges:
            return Verdict.ONE_GROUP
        return verdict_on(self.sizes, self.separation)

    @property
    def divided(self) -> bool:
        """Whether the groups are distinct, as far as can be tested, and none has over 95%."""
        return self.verdict is Verdict.DIVIDED

    @property
    def headline(self) -> str:
        """The main finding, in words that can be checked against the votes or the edges."""
        kinds = ("bloc", "blocs") if self.separation else ("group", "groups")
        return headline(self.verdict, self.separation, self.sizes, *kinds)

    @cached_property
    def mediating(self) -> NDArray[np.bool_]:
        """For each group, whether over 90% of its weight is positive, inside and to the rest.

        A member alone has nothing inside, and is judged by the rest.
        """
        inside, outside = self._positive_shares
        return read_only(~(inside <= _MEDIATING_SHARE) & (outside > _MEDIATING_SHARE))

    def relative_imbalance(self, *, relaxed: bool | None = None) -> float:
        """Give the cost of the groups as a share of the total absolute weight.

        Parameters
        ----------
        relaxed : bool, optional
            The SRCC cost if true, and otherwise the CC cost. By default, the `relaxed` attribute.

        Returns
        -------
        float
            From 0 to 1.
        """
        relaxed = self.relaxed if relaxed is None else relaxed
        cost = partition_cost(self.graph, self.labels, relaxed=relaxed)
        return cost and cost / self.graph.total_weight

    def groups(self) -> "pd.DataFrame":
        """Describe each group.

        Returns
        -------
        pandas.DataFrame
            Its size, its shares of positive weight inside and to the rest, and whether it mediates.
        """
        import pandas as pd

        inside, outside = self._positive_shares
        columns = {
            "positive_inside": inside,
            "positive_outside": outside,
            "mediating": self.mediating,
        }
        return pd.DataFrame({"members": self.sizes, **columns}).rename_axis("group")

    def to_frame(self) -> "pd.DataFrame":
        """Give each member's name, party and attributes, their group, and whether it mediates.

        Returns
        -------
        pandas.DataFrame
            A row for each member.
        """
        return super().to_frame().assign(party=self.parties)

    def _columns(self) -> Mapping[str, Any]:
        return {"group": self.labels, "mediating": self.mediating[self.labels]}

    def party_shares(self, coalitions: Mapping[str, Any] | None = None) -> "pd.DataFrame":
        """Say how each party is spread over the groups.

        Parameters
        ----------
        coalitions : mapping, optional
            Each party's coalition, or each coalition's list of parties.

        Returns
        -------
        pandas.DataFrame
            Each party's members, and the share of them in each group.
        """
        import pandas as pd

        rows, parties = pd.factorize(np.array(self.parties, object), sort=True)
        groups = len(self.mediating)
        counts = np.bincount(rows * groups + self.labels, minlength=len(parties) * groups).reshape(
            -1, groups
        )
        members = counts.sum(axis=1)
        table = pd.DataFrame(counts / members[:, None], pd.Index(parties.tolist(), name="party"))
        table.insert(0, "members", members)
        if coalitions:
            of_parties = list(map(self._coalition_of(coalitions).get, parties))
            table.index = pd.MultiIndex.from_arrays(
                [of_parties, table.index], names=["coalition", "party"]
            )
        return table.sort_values(
            ["coalition", "members"] if coalitions else "members", ascending=False, kind="stable"
        )

    def loyalty(self, coalitions: Mapping[str, Any]) -> "pd.DataFrame":
        """Give each party's share in the group that holds most of its coalition.

        Parameters
        ----------
        coalitions : mapping
            Each party's coalition, or each coalition's list of parties.

        Returns
        -------
        pandas.DataFrame
            A row for each party, which is unfaithful if most of its members are elsewhere.
        """
        members = self.to_frame()
        members["coalition"] = members["party"].map(self._coalition_of(coalitions))
        members = members[members["coalition"] != NO_COALITION]
        main = members.groupby("coalition")["group"].transform(lambda groups: groups.mode()[0])
        table = (
            members.assign(main_group=main, loyal=members["group"] == main)
            .groupby(["coalition", "party"])
            .agg(
                members=("loyal", "size"),
                main_group=("main_group", "first"),
                share=("loyal", "mean"),
            )
        )
        return table.assign(unfaithful=table["share"] < 0.5)

    def leadership(self, leaders: Mapping[str, Hashable]) -> "pd.DataFrame":
        """Give each party's share in its leader's group.

        Parameters
        ----------
        leaders : mapping
            Each party's leader, by id or name.

        Returns
        -------
        pandas.DataFrame
            A row for each party, which is weakly led if that share is under a half.
        """
        import pandas as pd

        require_type("leaders", leaders, Mapping, "a dict from party to leader")
        rows, names = {}, self.graph.names
        for party, leader in leaders.items():
            try:
                row = require_member(self.graph, leader)
            except ValueError as error:
                raise ValueError(f"the leader of {party} must be a member, but {error}") from None
            own = self.labels[[name.casefold() == str(party).casefold() for name in self.parties]]
            if not len(own):
                raise ValueError(
                    f"no member is of the party {party!r}; there are "
                    f"{', '.join(sorted(set(self.parties)))}"
                )
            share = float(np.mean(own == self.labels[row]))
            rows[party] = (names[row], self.labels[row], len(own), share, share < 0.5)
        columns = ["leader", "group", "members", "share", "weak"]
        return pd.DataFrame(list(rows.values()), pd.Index(list(rows), name="party"), columns)

    def mediators(self, members: Iterable[Hashable] | None = None) -> "pd.DataFrame":
        """List the members who sit in a mediating group.

        Parameters
        ----------
        members : list of ids or names, optional
            Whom to look at; by default, everybody.

        Returns
        -------
        pandas.DataFrame
            Their rows of `to_frame`.
        """
        table = self.to_frame()
        if members is not None:
            table = table.iloc[
                list(dict.fromkeys(require_member(self.graph, m) for m in as_list(members)))
            ]
        return table[table["mediating"]].drop(columns="mediating")

    @cached_property
    def _positive_shares(self) -> tuple[NDArray[np.float64], NDArray[np.float64]]:
        sums = group_weights(self.graph, self.labels)
        with np.errstate(invalid="ignore"):
            return (
                sums.positive_inside / (sums.positive_inside + sums.negative_inside),
                sums.positive_outside / (sums.positive_outside + sums.negative_outside),
            )

    def _coalition_of(self, coalitions: Mapping[str, Any]) -> dict[str, Any]:
        require_type("coalitions", coalitions, Mapping, "a dict by party or by coalition")
        of_party: dict[str, Any] = {}
        for key, value in coalitions.items():
            pairs = (
                [(key, value)]
                if isinstance(value, str)
                else [(party, key) for party in as_list(value)]
            )
            for party, coalition in pairs:
                if of_party.setdefault(str(party).casefold(), coalition) != coalition:
                    raise ValueError(f"the party {party!r} is in two coalitions")
        found = {party: of_party.get(party.casefold(), NO_COALITION) for party in set(self.parties)}
        if coalitions and set(found.values()) == {NO_COALITION}:
            raise ValueError(
                f"the coalitions name none of the parties: {', '.join(sorted(set(self.parties)))}"
            )
        return found

    def __repr__(self) -> str:
        groups = f"{counted(self.graph.n_nodes, 'members')} in {counted(self.n_groups, 'groups')}"
        described = f"{groups}, {self.mediating.sum()} mediating"
        if not self.graph.origin.votes:
            return f"Blocs({described})"
        found = f"{self.headline}; {described}" if self.divided else self.headline
        return f"Blocs({found}, on the {self.graph.origin.method} network)"


def _find_blocs(most: int, ballots: Ballots) -> NDArray[np.int32]:
    if most == 2:
        return quick_camps(ballots)  # Two blocs are then judged as two camps are.
    votes = numbered_votes(read_only(ballots.casts))
    return correlation_clustering(excess_network(votes, min_votes=0), k=most, stop_at=0).labels


def graph_with_nodes(graph: GraphLike) -> Graph:
    """Convert a graph, and refuse one that is empty."""
    converted = as_graph(graph)
    if not converted.n_nodes:
        raise ValueError("the graph has no nodes")
    return converted


def blocs(
    partition: Any, labels: Iterable[Hashable] | Mapping[Hashable, Hashable] | None = None
) -> Blocs:
    """Describe the groups of any partition.

    Parameters
    ----------
    partition : Partition or graph-like
        A result such as a `Clustering`, or an undirected graph if `labels` are given.
    labels : sequence or mapping, optional
        Each node's group, in the nodes' order or by node.

    Returns
    -------
    Blocs
        The groups, with methods that give their tables.

    References
    ----------
    Levorato and Frota (2017). Brazilian Congress structural balance analysis. Journal of
    Interdisciplinary Methodologies and Issues in Science 2.

    Examples
    --------
    >>> blocs([[0, -1, 1], [-1, 0, 1], [1, 1, 0]], ["left", "right", "between"])
    Blocs(3 members in 3 groups, 1 mediating)
    """
    relaxed = partition.relaxed if isinstance(partition, Clustering) else True
    if labels is None:
        if isinstance(partition, Blocs):
            return partition
        if not isinstance(partition, Partition):
            raise ValueError(
                "give a result such as correlation_clustering's, or a graph and labels"
            )
        partition, labels = partition.graph, partition.labels
    graph = graph_with_nodes(partition)
    numbers = read_only(largest_first(group_numbers(graph, labels)))
    return Blocs(graph=graph, labels=numbers, relaxed=relaxed)
