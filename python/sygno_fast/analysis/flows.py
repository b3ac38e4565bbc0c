"""Groups followed from period to period."""

import itertools
from collections.abc import Hashable, Mapping
from dataclasses import dataclass
from typing import TYPE_CHECKING, Any

import numpy as np
from numpy.typing import NDArray

from sygno_fast.analysis.blocs import Blocs, blocs
from sygno_fast.model import read_only
from sygno_fast.model.records import Tabular

if TYPE_CHECKING:
    import pandas as pd


@dataclass(frozen=True, eq=False, repr=False)
class Flows(Tabular):
    """
    Attributes
    ----------
    periods : each period's `Blocs`, in order
    lineages : for each period, the lineage of each of its groups; a lineage keeps its number
    """

    periods: Mapping[Hashable, Blocs]
    lineages: Mapping[Hashable, NDArray[np.intp]]

    def to_frame(self) -> "pd.DataFrame":
        """Each member's lineage in each period; missing where they did not sit."""
        import pandas as pd

        columns = {
            period: pd.Series(self.lineages[period][found.labels], found.to_frame().index, "Int64")
            for period, found in self.periods.items()
        }
        return pd.concat(columns.values(), axis=1, keys=list(columns))

    def steps(self) -> "pd.DataFrame":
        """A row for each member who sat in two periods running, with their lineage in both."""
        import pandas as pd

        columns = [
            "node",
            "name",
            "party",
            "from_period",
            "to_period",
            "from_lineage",
            "to_lineage",
        ]
        rows = []
        for (before, earlier), (after, later) in itertools.pairwise(self.periods.items()):
            was = dict(zip(earlier.graph.nodes, self.lineages[before][earlier.labels], strict=True))
            now = zip(
                later.graph.nodes,
                later.graph.names,
                later.parties,
                self.lineages[after][later.labels],
                strict=True,
            )
            rows += [
                (node, *about, before, after, was[node], lineage)
                for node, *about, lineage in now
                if node in was
            ]
        return pd.DataFrame(rows, columns=columns)

    def moves(self) -> "pd.DataFrame":
        """Who moved: the `steps` that change lineage."""
        return self.steps().query("from_lineage != to_lineage").reset_index(drop=True)

    def __repr__(self) -> str:
        return f"Flows({len(self.periods)} periods, {len(self.moves()):,} moves)"


def match_groups(periods: Mapping[Hashable, Any]) -> Flows:
    """Match each period's groups to the last one's, so that as few members as possible move.

    `periods` maps each period, in order, to its `Blocs` or its clustering. A group with no match
    starts a new lineage.

    Examples
    --------
    >>> graph = [[0, 1, -1], [1, 0, -1], [-1, -1, 0]]
    >>> match_groups({2020: blocs(graph, "aab"), 2021: blocs(graph, "aaa")})
    Flows(2 periods, 1 moves)
    """
    from scipy.optimize import linear_sum_assignment

    if not periods:
        raise ValueError("give at least one period")
    studied = {key: blocs(partition) for key, partition in periods.items()}
    lineages, fresh = {}, itertools.count()
    was: dict[Hashable, int] = {}
    earlier = np.zeros(0, np.intp)
    for period, found in studied.items():
        shared = np.zeros((len(found.mediating), len(earlier)))
        now = dict(zip(found.graph.nodes, found.labels.tolist(), strict=True))
        for node in now.keys() & was.keys():
            shared[now[node], was[node]] += 1
        pairs = zip(*linear_sum_assignment(shared, maximize=True), strict=True)
        matches = {int(group): earlier[match] for group, match in pairs if shared[group, match]}
        earlier = np.array(
            [matches[g] if g in matches else next(fresh) for g in range(len(shared))]
        )
        lineages[period], was = read_only(earlier), now
    return Flows(studied, lineages)
