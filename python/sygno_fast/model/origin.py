"""How a graph was made, and from what."""

from collections.abc import Hashable, Iterable, Sequence
from dataclasses import dataclass
from typing import TYPE_CHECKING, Literal

import numpy as np
import scipy
from numpy.typing import NDArray

from sygno_fast.model.records import Frozen, hashable_values
from sygno_fast.model.votes import Votes
from sygno_fast.runtime import as_list

if TYPE_CHECKING:
    import pandas as pd

ThresholdSource = Literal["crossing", "given", "majority"]


@dataclass(frozen=True, eq=False, repr=False)
class Densities(Frozen):
    """The densities of the share of agreement, over same-party and cross-party pairs.

    Attributes
    ----------
    grid : ndarray of float
        The shares, from 0 to 1, at which the densities are given.
    same : ndarray of float
        The density over pairs of members of one party.
    cross : ndarray of float
        The density over pairs of members of different parties.
    crossing : float or None
        The share at which the densities cross that best tells the two kinds of pair apart. It is
        None if there is no share below which cross-party pairs are the more common.
    overlap : float
        The area under the lower of the two densities, from 0 to 1.

    Examples
    --------
    >>> import sygno_fast as sf
    >>> densities = sf.threshold_network(sf.simulate_votes()).densities
    >>> 0 < densities.crossing < 1
    True
    """

    grid: NDArray[np.float64]
    same: NDArray[np.float64]
    cross: NDArray[np.float64]
    crossing: float | None
    overlap: float

    def __repr__(self) -> str:
        crossing = "none" if self.crossing is None else f"{self.crossing:.4f}"
        return f"Densities(crossing={crossing}, overlap={self.overlap:.3f})"


@dataclass(frozen=True, eq=False)
class ThresholdFit:
    """How a threshold network turned shares of agreement into signs.

    Attributes
    ----------
    value : float
        The share of agreement that divides positive edges from negative ones.
    source : {"crossing", "given", "majority"}
        Whether the value is where the densities cross, was given by the caller, or is 1/2 because
        no crossing separates the parties.
    rule : {"crossing", "clear"}
        The rule that `threshold_network` was given.
    absent : {"skip", "nay"}
        How abstentions and absences were counted.
    densities : Densities or None
        Agreement within and across parties. It is None without two parties.
    """

    value: float
    source: ThresholdSource
    rule: str
    absent: str
    densities: Densities | None


@dataclass(frozen=True, eq=False, repr=False)
class TopicCounts:
    """How often each entity of a topic network used each topic.

    Attributes
    ----------
    entities : sequence
        The names of the rows.
    topics : sequence
        The names of the columns.
    counts : scipy.sparse.csr_array
        The counts, with a row for each entity and a column for each topic.
    """

    entities: Sequence[Hashable]
    topics: Sequence[Hashable]
    counts: "scipy.sparse.csr_array[np.float64]"

    def shared(self, entities: Iterable[Hashable]) -> "pd.DataFrame":
        """Return the table of the topics that these entities share, as `TopicNetwork.topics`."""
        import pandas as pd

        rows = {entity: row for row, entity in enumerate(self.entities)}
        chosen = list(dict.fromkeys(hashable_values(as_list(entities))))
        if unknown := [entity for entity in chosen if entity not in rows]:
            raise ValueError(f"the network has no entity {unknown[0]!r}")
        own = self.counts[[rows[entity] for entity in chosen]]
        count, holders, overall = (np.asarray(m.sum(axis=0)) for m in (own, own > 0, self.counts))
        weight = count * (holders - 1) if len(chosen) > 1 else count
        shared = np.flatnonzero(weight)
        lift = count[shared] / count.sum() / (overall[shared] / overall.sum())
        columns = {
            "entities": holders[shared],
            "count": count[shared],
            "weight": weight[shared],
            "lift": lift,
        }
        index = pd.Index([self.topics[column] for column in shared.tolist()], name="topic")
        return pd.DataFrame(columns, index).sort_values("weight", ascending=False, kind="stable")


@dataclass(frozen=True, eq=False)
class Origin:
    """How a graph was made, and from what. A subgraph keeps the origin of the whole.

    Attributes
    ----------
    method : {"given", "correlation", "threshold", "excess", "agreement", "topics"}
        Whether the graph was given as it is, or as a correlation matrix, or made by
        `threshold_network`, `excess_network`, `agreement_network` or `topic_network`.
    votes : Votes or None
        The votes that the graph was made from, with any members that it has since dropped.
    threshold : ThresholdFit or None
        The threshold of a threshold network, and how it was chosen.
    topics : TopicCounts or None
        The counts behind a topic network.

    Examples
    --------
    >>> import sygno_fast as sf
    >>> origin = sf.threshold_network(sf.simulate_votes(), threshold=0.6).origin
    >>> origin.method, origin.threshold.value, origin.threshold.source
    ('threshold', 0.6, 'given')
    """

    method: Literal["given", "correlation", "threshold", "excess", "agreement", "topics"] = "given"
    votes: Votes | None = None
    threshold: ThresholdFit | None = None
    topics: TopicCounts | None = None

    def casts_of(self, members: Sequence[Hashable]) -> NDArray[np.uint8] | None:
        """Select the votes of some members, such as a graph's nodes.

        Parameters
        ----------
        members : sequence
            The members' ids.

        Returns
        -------
        ndarray of uint8 or None
            A row of `Cast` values for each, or None if the graph was not made from votes.
        """
        if self.votes is None:
            return None
        if members == self.votes.members:
            return self.votes.casts
        rows = {member: row for row, member in enumerate(self.votes.members)}
        return self.votes.casts[[rows[member] for member in members]]
