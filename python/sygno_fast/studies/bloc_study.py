"""All that the ``cluster`` command finds: the Brazil paper's study, over one or more periods."""

from collections.abc import Hashable, Iterable, Mapping
from concurrent.futures import Executor
from dataclasses import dataclass
from itertools import pairwise
from typing import TYPE_CHECKING, Any

import numpy as np
from numpy.typing import ArrayLike

from sygno_fast.clustering import Clustering, correlation_clustering
from sygno_fast.model import DiGraph, Graph, GraphLike, Votes
from sygno_fast.model.lookup import members_named, require_member
from sygno_fast.model.records import Tabular, counted
from sygno_fast.runtime import (
    DEFAULT_SEED,
    MOST_REPEATS,
    InputError,
    Option,
    Seed,
    as_list,
    require_choice,
    require_type,
    whole_number,
    with_progress,
)
from sygno_fast.studies.bloc_stability import BlocMethod, resample_blocs
from sygno_fast.studies.blocs import Blocs
from sygno_fast.studies.flows import Flows, match_groups
from sygno_fast.studies.grouping_network import network_for_groups
from sygno_fast.studies.help import with_shared_help
from sygno_fast.studies.intervals import require_votes
from sygno_fast.studies.real_groups import supported
from sygno_fast.studies.sweep import sweep_k

if TYPE_CHECKING:
    import pandas as pd

WHOLE = "all"  # The one period of votes that are not split.


@dataclass(frozen=True, eq=False, repr=False)
class BlocPeriod:
    """The blocs of one period. A table that was not asked for, or has no meaning, is None."""

    clustering: Clustering
    blocs: Blocs
    moved: int | None  # The members who changed group since the period before, if it had blocs.
    members: "pd.DataFrame"
    groups: "pd.DataFrame"
    party_shares: "pd.DataFrame | None"
    loyalty: "pd.DataFrame | None"
    leadership: "pd.DataFrame | None"
    mediators: "pd.DataFrame | None"
    sweep: "pd.DataFrame | None"
    bloc_counts: "pd.DataFrame | None"

    @property
    def tables(self) -> dict[str, "pd.DataFrame"]:
        """The tables that there are, by name."""
        return {name: value for name, value in vars(self).items() if hasattr(value, "iloc")}


@dataclass(frozen=True, eq=False, repr=False)
class BlocStudy(Tabular):
    """The blocs of each period, and how members moved between them.

    Attributes
    ----------
    periods : mapping
        For each period, or ``"all"``, its ``clustering`` and ``blocs``, how many members
        ``moved``, and the tables ``members``, ``groups``, ``party_shares``, ``loyalty``,
        ``leadership``, ``mediators``, ``sweep`` and ``bloc_counts``. A table that was not asked
        for is None.
    flows : Flows
        The groups, matched from period to period.
    network_reason : str or None
        Why their network was made of the votes.

    Examples
    --------
    >>> cluster([[0, 1, -1], [1, 0, -1], [-1, -1, 0]]).periods["all"].groups["members"].tolist()
    [2, 1]
    """

    periods: Mapping[Hashable, BlocPeriod]
    flows: Flows
    network_reason: str | None

    def to_frame(self) -> "pd.DataFrame":
        """Give each member's group in each period.

        Returns
        -------
        pandas.DataFrame
            A row for each period and member.
        """
        return self.table("members")

    def table(self, name: str) -> "pd.DataFrame":
        """Stack one of the periods' tables.

        Parameters
        ----------
        name : str
            Which table, such as ``"groups"`` or ``"loyalty"``.

        Returns
        -------
        pandas.DataFrame
            Its rows, period by period.
        """
        import pandas as pd

        made = next(iter(self.periods.values())).tables
        require_choice("of the tables that this study was asked for, the name", name, made)
        return pd.concat({p: own.tables[name] for p, own in self.periods.items()}, names=["period"])

    def __repr__(self) -> str:
        [first, *later] = self.periods.values()
        return f"BlocStudy({counted(len(self.periods), 'periods') if later else first.blocs})"


@with_shared_help
def cluster(
    source: Votes | GraphLike | Mapping[Any, Votes | Graph],
    *,
    k: int | None = None,
    relaxed: bool = False,
    alpha: float = 0.5,
    blocks: ArrayLike | None = None,
    by: str | None = None,
    network: str | None = None,
    min_votes: int | None = None,
    abstention: str | None = None,
    coalitions: Mapping[str, Any] | None = None,
    leaders: Mapping[Any, Any] | None = None,
    watch: Hashable | Iterable[Hashable] = (),
    sweep: int | None = None,
    replicates: int | None = None,
    time_limit: float | None = None,
    rng: Seed = DEFAULT_SEED,
    threads: int | None = None,
    executor: Executor | None = None,
    progress: bool | None = None,
) -> BlocStudy:
    """Find the blocs by correlation clustering and describe them, as the ``cluster`` command does.

    Parameters
    ----------
    source : Votes, graph-like or mapping
        Roll calls, or an undirected signed graph; or a mapping from each period, in order, to its
        `Votes` or its `Graph`, such as the ``graphs`` of a `GraphSeries`.
    k : int, optional
        The most groups allowed.
    relaxed : bool, default False
        Use SRCC, which allows for groups that mediate. It needs `k`, and implies the agreement
        network.
    alpha : float, default 0.5
        From 0 to 1. A misplaced negative edge costs ``2 * alpha`` times its size, and a misplaced
        positive one ``2 * (1 - alpha)`` times.
    blocks : array-like, optional
        A symmetric matrix of 1 and -1 that prescribes the sign inside each group and between each
        pair. Groups are still numbered largest first, so the tables ``members`` and ``groups``
        gain ``block``, the group's row in this matrix, counted from 0.
    by : str, optional
        Split the votes into periods by ``"year"``, ``"month"`` or any attribute of the roll calls.
    {grouping_options}
    abstention : {"neutral", "half"}, optional
        How the agreement network, which this implies, scores an abstention. By default neutral.
    coalitions : mapping, optional
        Each party's coalition, or each coalition's list of parties. It adds the loyalty table.
    leaders : mapping, optional
        Each party's leader, by id or name. Where leaders change, a period maps to its own such
        mapping. It adds the leadership table.
    watch : id, name or list of them, default ()
        Members of whom to say whether they sit in a mediating group.
    sweep : int, optional
        Also give the cost at each k up to this.
    replicates : int, optional
        Resample the roll calls this often. The members' table gains ``stays``, the share of
        replicates in which each is with their bloc, and the table ``bloc_counts`` says how often
        each number of blocs came out, where 1 means that none were distinct.
    time_limit : float, optional
        Seconds for each search, in place of the default work budget. Replicates keep their own.
    {rng}
    {threads}
    {executor}
    {progress}

    Returns
    -------
    BlocStudy
        Each period's groups and tables, and the moves between periods.

    References
    ----------
    Levorato and Frota (2017). Brazilian Congress structural balance analysis. Journal of
    Interdisciplinary Methodologies and Issues in Science 2.

    Examples
    --------
    >>> from sygno_fast import simulate_votes
    >>> cluster(simulate_votes(20, 99)).periods["all"].clustering.n_groups
    2
    """
    require_type("leaders", leaders, Mapping | None, "a dict from party to leader")
    require_type("coalitions", coalitions, Mapping | None, "a dict by party or by coalition")
    if blocks is not None and sweep is not None:
        raise InputError(
            Option("blocks"), " sets the number of groups; leave out ", Option("sweep")
        )
    parts = _periods(source, by)
    if replicates is not None:
        for part in parts.values():
            require_votes(part)
        replicates = whole_number("replicates", replicates, least=2, most=MOST_REPEATS)
    chosen = {
        period: network_for_groups(
            part,
            network,
            min_votes=min_votes,
            threads=threads,
            abstention=abstention,
            relaxed=relaxed,
        )
        for period, part in parts.items()
    }
    graphs = {period: own.graph for period, own in chosen.items()}
    watched, led = as_list(watch), _Leaders(leaders or {})
    led.require_some_of(graphs)
    _require_in_some_period([*watched, *led.always.values()], list(graphs.values()))

    search: dict[str, Any] = {
        "relaxed": relaxed,
        "alpha": alpha,
        "time_limit": time_limit,
        "rng": rng,
        "threads": threads,
    }
    ks = None if sweep is None else range(1, whole_number("sweep", sweep, least=1, most=1000) + 1)
    clusterings = {
        period: supported(correlation_clustering(graph, k=k, blocks=blocks, **search), k)
        for period, graph in with_progress(graphs.items(), "periods", len(graphs), progress)
    }
    flows = match_groups(clusterings)
    moves, first = flows.moves()["to_period"].tolist(), next(iter(graphs))

    in_order = pairwise(flows.periods.items())
    follows_blocs = {period for (_, earlier), (period, _) in in_order if earlier.divided}

    def describe(period: Hashable, found: Blocs) -> BlocPeriod:
        graph, clustering = found.graph, clusterings[period]
        sitting = [name for name in watched if members_named(graph, name)]
        members, bloc_counts = found.to_frame(), None
        groups = found.groups().assign(lineage=flows.lineages[period])
        if clustering.blocks is not None:
            first_members = np.unique(found.labels, return_index=True)[1]
            members["block"], groups["block"] = clustering.labels, clustering.labels[first_members]
        if replicates:
            method = BlocMethod(
                graph.origin.method, abstention, k, relaxed, clustering.alpha, clustering.blocks
            )
            members["stays"], bloc_counts = resample_blocs(
                found,
                method,
                replicates,
                rng=rng,
                threads=threads,
                executor=executor,
                progress=progress,
            )
        return BlocPeriod(
            clustering=clustering,
            blocs=found,
            moved=moves.count(period) if period in follows_blocs else None,
            members=members,
            groups=groups,
            party_shares=found.party_shares(coalitions) if "party" in graph.attributes else None,
            loyalty=found.loyalty(coalitions) if coalitions else None,
            leadership=found.leadership(led.of(period, found, len(graphs))) if leaders else None,
            mediators=found.mediators(sitting) if watched else None,
            sweep=sweep_k(graph, ks, **search) if ks else None,
            bloc_counts=bloc_counts,
        )

    periods = {period: describe(period, found) for period, found in flows.periods.items()}
    return BlocStudy(periods, flows, chosen[first].reason)


def _periods(source: Any, by: str | None) -> Mapping[Hashable, Any]:
    if by is None:
        parts = source.values() if isinstance(source, Mapping) else ()
        split = any(isinstance(part, Votes | Graph | DiGraph) for part in parts)
        return dict(source) if split else {WHOLE: source}
    if not isinstance(source, Votes):
        raise InputError(
            "only votes can be split into periods with ",
            Option("by"),
            "; give a dict of each period's graph, such as the graphs of graph_series",
        )
    return source.split(by)


class _Leaders:
    """Party leaders, of whom some lead throughout and some in one period."""

    def __init__(self, given: Mapping[Any, Any]) -> None:
        self.always = {key: who for key, who in given.items() if not isinstance(who, Mapping)}
        self._by_period = {str(key): who for key, who in given.items() if isinstance(who, Mapping)}

    def require_some_of(self, periods: Iterable[Hashable]) -> None:
        """Refuse leaders who all belong to other periods, since the table would be empty."""
        if (
            self._by_period
            and not self.always
            and self._by_period.keys().isdisjoint(map(str, periods))
        ):
            raise InputError(
                f"the leaders are given for other periods ({', '.join(self._by_period)}); split "
                "the votes into those with ",
                Option("by"),
            )

    def of(self, period: Hashable, found: Blocs, n_periods: int) -> dict[str, Hashable]:
        """Return a period's leaders. In a series, a party or a leader may sit a period out."""
        parties = set(map(str.casefold, found.parties))
        sitting = {
            party: name
            for party, name in self.always.items()
            if members_named(found.graph, name)
            and (str(party).casefold() in parties or n_periods == 1)
        }
        return {**sitting, **self._by_period.get(str(period), {})}


def _require_in_some_period(names: Iterable[Hashable], graphs: list[Graph]) -> None:
    for name in names:
        if not any(members_named(graph, name) for graph in graphs):
            try:
                require_member(graphs[0], name)
            except ValueError as error:
                raise InputError(
                    "each leader and watched name must be a member, but ", error
                ) from None
