"""A chamber's two camps: how far apart they are, and where each member stands."""

from collections.abc import Hashable, Mapping
from dataclasses import dataclass, fields, replace
from functools import cached_property
from typing import TYPE_CHECKING, Any, Literal, NamedTuple, Self

import numpy as np
from numpy.typing import NDArray

from sygno_fast.balance import AlgebraicConflict, Frustration
from sygno_fast.model import Partition, number_groups, read_only
from sygno_fast.model.groupings import Contradictions, contradicts, count_contradictions
from sygno_fast.model.lookup import require_member
from sygno_fast.networks.attendance import contested_votes, least_votes
from sygno_fast.runtime import as_list, whole_number
from sygno_fast.studies.defection import Defection
from sygno_fast.studies.measures import MEASURES, Reading
from sygno_fast.studies.network_choice import NETWORKS
from sygno_fast.studies.phrases import headline, percent
from sygno_fast.studies.rollcalls import CampVotes
from sygno_fast.studies.separation import Separation, Verdict, verdict_on

if TYPE_CHECKING:
    import pandas as pd

CampsFrom = Literal["eigenvector", "frustration", "votes"]


class EdgeCounts(NamedTuple):
    """Edges that contradict a grouping: positive across groups, and negative within one."""

    positive: int
    negative: int


class Figure(NamedTuple):
    """One of the numbers that describe a chamber as a whole."""

    label: str
    value: float
    limits: tuple[float, float]


@dataclass(frozen=True)
class ChamberOptions:
    """The options of `polarization` that a series or a bootstrap applies to each of its runs."""

    network: str | None
    positions: str | None
    threshold: float | None
    rule: str | None
    absent: str | None
    min_votes: int | None
    measures: tuple[str, ...]
    exact: bool
    time_limit: float | None

    @classmethod
    def of(cls, arguments: Mapping[str, Any]) -> Self:
        """Take the options from a public function's arguments, which have the same names."""
        given = {field.name: arguments[field.name] for field in fields(cls)}
        return cls(**{**given, "measures": tuple(as_list(given["measures"]))})

    @property
    def of_threshold(self) -> dict[str, Any]:
        """Those options of the threshold network that were given."""
        own = {"threshold": self.threshold, "rule": self.rule, "absent": self.absent}
        return {name: value for name, value in own.items() if value is not None}


@dataclass(frozen=True, eq=False, repr=False, kw_only=True)
class Polarization(Partition):
    """How polarized a chamber is, and where each member stands.

    Every chamber has a best split in two. Read `verdict` or `headline` before calling it camps.

    Attributes
    ----------
    graph : Graph
        The network that was measured. ``graph.dropped`` says who is not in it, and why.
    network_reason : str or None
        Why that network was made of the votes.
    separation : Separation or None
        How often members voted alike within and across the camps. It is None without votes.
    labels : numpy.ndarray
        0 for the larger camp and 1 for the other.
    distances : numpy.ndarray
        How far each member is from the centre, from 0 to 1. `positions` adds the side.
    camps_from : {"eigenvector", "votes", "frustration"}
        Whether a position is an entry of the least eigenvector, a place between the camps' mean
        votes, or a net pull towards the camps of the least frustrated split.
    readings : mapping
        For each measure's name, its ``value``, its full ``result``, and any ``objection`` to it.
    defection : Defection or None
        The counts behind each member's ``crossing`` and ``dissent``.
    options : ChamberOptions
        The options that were given.
    mirrored : bool
        Whether the larger camp is the negative one: to put the Democrats on the left, as
        `ideal_points` does, or in a `series` to match the period before.

    Examples
    --------
    >>> import sygno_fast as sf
    >>> sf.polarization([[0, 1, -1], [1, 0, -1], [-1, -1, 0]]).camps.tolist()
    [1, 1, -1]
    """

    network_reason: str | None
    separation: Separation | None
    distances: NDArray[np.float64]
    camps_from: CampsFrom
    readings: Mapping[str, Reading]
    defection: Defection | None
    options: ChamberOptions
    mirrored: bool = False

    @property
    def network(self) -> str | None:
        """``"threshold"`` or ``"excess"``; None for any other graph, which is taken as it is."""
        return self.graph.origin.method if self.graph.origin.method in NETWORKS else None

    @cached_property
    def verdict(self) -> Verdict:
        """``"divided"`` if there are two camps to speak of, and otherwise why there are not."""
        return verdict_on(self.sizes, self.separation)

    @property
    def divided(self) -> bool:
        """Whether the camps are distinct, as far as can be tested, and each has 5% or more."""
        return self.verdict is Verdict.DIVIDED

    @property
    def headline(self) -> str:
        """The main finding, in words that can be checked against the votes or the edges."""
        if self.separation or not self.divided:
            return headline(self.verdict, self.separation, self.sizes)
        fitting = percent((1 + self.frustration.normalized) / 2)
        finding = f"{fitting} of the ties, by weight, fit the best split into two camps"
        return finding if self.frustration.optimal else f"{finding} that was found"

    @property
    def conflict(self) -> AlgebraicConflict:
        """The least eigenvalue of the network's signed Laplacian, and its vector."""
        result: AlgebraicConflict = self._result_of("conflict")
        return result

    @property
    def frustration(self) -> Frustration:
        """The network's least frustrated split, and its bound."""
        result: Frustration = self._result_of("frustration")
        return result

    def repeating_options(self) -> ChamberOptions:
        """Give the options that treat other votes of the same members just as these were treated.

        Returns
        -------
        ChamberOptions
            They fix the kind of position, and leave nobody out.
        """
        positions = {"eigenvector": "eigenvector", "frustration": "pull"}.get(self.camps_from)
        # A threshold that was chosen for suiting these votes may miss the division in others.
        asked_for = self.options.network or self.options.of_threshold
        chosen = self.network == "threshold" and self.network_reason is not None and not asked_for
        network = None if chosen else self.network
        return replace(self.options, network=network, positions=positions, min_votes=0)

    def _result_of(self, measure: str) -> Any:
        reading = self.readings[measure]
        if reading.result is None:
            raise ValueError(f"there is no {measure} to measure: {reading.objection}")
        return reading.result

    @property
    def figures(self) -> dict[str, Figure]:
        """The chamber's figures, by their names in tables. One that is not valid is NaN."""
        figures = {}
        if self.separation:
            figures["gap"] = Figure("Gap", self.separation.gap, (-1, 1))
            figures["within"] = Figure("Alike within camps", self.separation.within, (0, 1))
            figures["across"] = Figure("Alike across camps", self.separation.across, (0, 1))
        for name, reading in self.readings.items():
            measure = MEASURES[name]
            figures[measure.column] = Figure(measure.label, reading.value, measure.limits)
        return figures

    @property
    def threshold(self) -> float | None:
        """The share of agreement that divides the signs of a threshold network."""
        fit = self.graph.origin.threshold
        return fit.value if fit else None

    @property
    def overlap(self) -> float | None:
        """The overlap of same-party and cross-party agreement in a threshold network."""
        fit = self.graph.origin.threshold
        return fit.densities.overlap if fit and fit.densities else None

    @cached_property
    def camps(self) -> NDArray[np.int32]:
        """+1 for the larger camp and -1 for the other, unless `mirrored`."""
        return read_only((1 - 2 * self.labels) * (-1 if self.mirrored else 1))

    @cached_property
    def positions(self) -> NDArray[np.float64]:
        """Each member's place from -1 to +1, whose sign is their camp."""
        return read_only(self.camps * self.distances)

    @cached_property
    def _contested_votes(self) -> NDArray[np.int32]:
        casts = self.graph.origin.casts_of(self.graph.nodes)
        return np.zeros(self.graph.n_nodes, np.int32) if casts is None else contested_votes(casts)

    @property
    def min_votes(self) -> int:
        """The fewest votes on contested roll calls with which a member's position is trusted."""
        return least_votes(self._contested_votes, self.options.min_votes or None)

    @cached_property
    def few_votes(self) -> NDArray[np.bool_]:
        """Who is in the network with fewer than `min_votes`, as when that option was 0."""
        return read_only(self._contested_votes < self.min_votes)

    @property
    def frustrated_edges(self) -> EdgeCounts:
        """The edges that contradict `camps`."""
        return _edge_counts(self._frustrated)

    @property
    def against_party_edges(self) -> EdgeCounts | None:
        """The edges that contradict the parties; None if no party is known."""
        return _edge_counts(self._against_party) if self._against_party else None

    @property
    def members(self) -> "pd.DataFrame":
        """A row for each member: who they are, where they stand, and how often they defect."""
        return self.to_frame()

    def _columns(self) -> Mapping[str, Any]:
        columns: dict[str, Any] = {"camp": self.camps, "position": self.positions}
        if self.defection:
            columns["crossing"] = self.defection.crossing.shares
            columns["dissent"] = self.defection.dissent.shares
        columns["frustrated_edges"] = np.add(*self._frustrated)
        if self._against_party:
            columns["against_party_edges"] = np.add(*self._against_party)
        if self.defection:
            columns["few_votes"] = self.few_votes
        return columns

    @property
    def edges(self) -> "pd.DataFrame":
        """A row for each edge, with whether it contradicts the camps and the parties."""
        first, second, weights = self.graph.edge_arrays()
        columns = self.graph.edge_frame(first, second, weights)
        columns["frustrated"] = contradicts(self.camps, first, second, weights)
        if self._against_party:
            known = (self._parties[first] >= 0) & (self._parties[second] >= 0)
            columns["against_party"] = known & contradicts(self._parties, first, second, weights)
        return columns

    @property
    def camp_votes(self) -> CampVotes | None:
        """The votes behind `rollcalls` and `defections`; None for a graph without votes."""
        votes, casts = self.graph.origin.votes, self.graph.origin.casts_of(self.graph.nodes)
        return None if votes is None or casts is None else CampVotes(votes, casts, self.camps)

    @property
    def rollcalls(self) -> "pd.DataFrame | None":
        """A row for each roll call, with how far it divides the camps; None without votes.

        It has the ``date`` and ``description`` where known, the ``yeas`` and ``nays`` of the
        network's members, ``yea_share_plus`` and ``yea_share_minus`` for camps +1 and -1, their
        ``division``, which is the size of their difference, and the roll call's other attributes.
        """
        votes = self.camp_votes
        return votes.table() if votes else None

    def defections(self, member: Hashable) -> "pd.DataFrame":
        """List the roll calls behind one member's ``crossing`` and ``dissent``.

        Parameters
        ----------
        member : hashable
            An id, a name, or part of a name.

        Returns
        -------
        pandas.DataFrame
            Those rows of `rollcalls`, with the ``kind``, ``"crossing"`` or ``"dissent"``, and the
            member's ``vote``.
        """
        if not (votes := self.camp_votes):
            raise ValueError("defections are roll calls, and this graph was not made from votes")
        return votes.defections(require_member(self.graph, member))

    def centrists(self, count: int = 5) -> "pd.DataFrame":
        """List the members who most surely vote with the other camp when the camps differ.

        A centrist has more crossing than dissent. In a graph without votes, centrists are the nodes
        nearest position 0. Unless the chamber is `divided`, there are none.

        Parameters
        ----------
        count : int, default 5
            The most to list.

        Returns
        -------
        pandas.DataFrame
            Their rows of `members`, the surest first.
        """
        return self.members.iloc[self.centrist_rows[: whole_number("count", count, least=0)]]

    def mavericks(self, count: int = 5) -> "pd.DataFrame":
        """List the members who most surely vote against both camps when the camps agree.

        A maverick has more dissent than crossing. There are none without votes, or unless the
        chamber is `divided`.

        Parameters
        ----------
        count : int, default 5
            The most to list.

        Returns
        -------
        pandas.DataFrame
            Their rows of `members`, the surest first.
        """
        return self.members.iloc[self.maverick_rows[: whole_number("count", count, least=0)]]

    @property
    def centrist_rows(self) -> list[int]:
        """The places of all `centrists` in ``graph.nodes``, in their order."""
        if not self.divided:
            return []
        if self.defection:
            return self.defection.crossing.ranking(self.defection.dissent)
        distances = self.distances.round(6)  # Ties must not turn on rounding.
        order = np.argsort(distances, kind="stable")
        rows: list[int] = order[distances[order] < 1].tolist()
        return rows

    @property
    def maverick_rows(self) -> list[int]:
        """The places of all `mavericks` in ``graph.nodes``, in their order."""
        if not (self.divided and self.defection):
            return []
        return self.defection.dissent.ranking(self.defection.crossing)

    @cached_property
    def _parties(self) -> NDArray[np.int32]:
        return number_groups(self.graph.attributes.get("party", ()))

    @cached_property
    def _frustrated(self) -> Contradictions:
        return count_contradictions(self.graph, self.labels)

    @cached_property
    def _against_party(self) -> Contradictions | None:
        known = (self._parties >= 0).any()
        return count_contradictions(self.graph, self._parties) if known else None

    @property
    def balance_summary(self) -> str:
        """The valid measures of balance and their network, or nothing unless it is `divided`."""
        if not self.divided:
            return ""
        valid = ((name, own) for name, own in self.readings.items() if not own.objection)
        balance = ", ".join(f"{reading.value:.4f} by {name}" for name, reading in valid)
        return f"balance {balance}" + (f", on the {self.network} network" if self.network else "")

    def __repr__(self) -> str:
        title = f"{self.graph.title}: " if self.graph.title else ""
        clauses = [self.headline, self.balance_summary]
        if self.divided and self.network_reason:
            clauses[1] += f", since {self.network_reason}"
        return f"Polarization({title}{'; '.join(filter(None, clauses))})"


def _edge_counts(per_node: Contradictions) -> EdgeCounts:
    return EdgeCounts(*(int(counts.sum()) // 2 for counts in per_node))
