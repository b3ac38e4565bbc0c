"""Groups followed from period to period."""

import itertools
from collections.abc import Hashable, Mapping
from dataclasses import dataclass
from typing import TYPE_CHECKING, Any

import numpy as np
import scipy
from numpy.typing import NDArray

from sygno_fast.model import Graph, node_index, read_only
from sygno_fast.model.records import Tabular, counted
from sygno_fast.runtime import require_type
from sygno_fast.studies.blocs import Blocs, blocs

if TYPE_CHECKING:
    import pandas as pd

_STEP_COLUMNS = ("node", "name", "party", "from_period", "to_period", "from_lineage", "to_lineage")


@dataclass(frozen=True, eq=False, repr=False)
class Flows(Tabular):
    """Groups followed from period to period. Make it with `match_groups`.

    Attributes
    ----------
    periods : mapping
        Each period's `Blocs`, in order.
    lineages : mapping
        For each period, the lineage of each of its groups. A lineage keeps its number.

    Examples
    --------
    >>> graph = [[0, 1, -1], [1, 0, -1], [-1, -1, 0]]
    >>> match_groups({2020: blocs(graph, "aab"), 2021: blocs(graph, "aaa")}).lineages[2021]
    array([0])
    """

    periods: Mapping[Hashable, Blocs]
    lineages: Mapping[Hashable, NDArray[np.intp]]

    def to_frame(self) -> "pd.DataFrame":
        """Give each member's lineage in each period.

        Returns
        -------
        pandas.DataFrame
            A column for each period, missing where the member did not sit.
        """
        import pandas as pd

        columns = {
            period: pd.Series(
                self.lineages[period][found.labels], node_index(found.graph.nodes), "Int64"
            )
            for period, found in self.periods.items()
        }
        return pd.concat(columns.values(), axis=1, keys=list(columns))

    def steps(self) -> "pd.DataFrame":
        """List each member who sat in two periods running.

        Returns
        -------
        pandas.DataFrame
            A row for each such step, with the member's lineage before and after.
        """
        return self._steps(moved_only=False)

    def moves(self) -> "pd.DataFrame":
        """List who moved.

        Returns
        -------
        pandas.DataFrame
            The `steps` that change lineage.
        """
        return self._steps(moved_only=True)

    def _steps(self, *, moved_only: bool) -> "pd.DataFrame":
        import pandas as pd

        columns: dict[str, list[Any]] = {name: [] for name in _STEP_COLUMNS}
        for (before, earlier), (after, later) in itertools.pairwise(self.periods.items()):
            then, now = rows_in_both(earlier.graph, later.graph)
            was, are = (
                self.lineages[before][earlier.labels[then]],
                self.lineages[after][later.labels[now]],
            )
            kept = (was != are) | (not moved_only)
            rows = now[kept].tolist()
            step = (
                [later.graph.nodes[row] for row in rows],
                later.graph.names_at(rows),
                [later.parties[row] for row in rows],
                [before] * len(rows),
                [after] * len(rows),
                was[kept].tolist(),
                are[kept].tolist(),
            )
            for column, values in zip(columns.values(), step, strict=True):
                column += values
        return pd.DataFrame(columns)

    def __repr__(self) -> str:
        return (
            f"Flows({counted(len(self.periods), 'periods')}, {counted(len(self.moves()), 'moves')})"
        )


def match_groups(periods: Mapping[Hashable, Any]) -> Flows:
    """Match each period's groups to the last one's, so that as few members as possible move.

    A group with no match starts a new lineage.

    Parameters
    ----------
    periods : mapping
        Each period, in order, with its `Blocs`, its clustering or any other partition.

    Returns
    -------
    Flows
        The lineages, and the members' moves between them.

    Examples
    --------
    >>> graph = [[0, 1, -1], [1, 0, -1], [-1, -1, 0]]
    >>> match_groups({2020: blocs(graph, "aab"), 2021: blocs(graph, "aaa")})
    Flows(2 periods, 1 move)
    """
    require_type("periods", periods, Mapping, "a dict from each period to its partition")
    if not periods:
        raise ValueError("give at least one period")
    studied = {key: blocs(partition) for key, partition in periods.items()}
    [(first, earlier), *rest] = studied.items()
    lineage = np.arange(earlier.labels.max() + 1)
    lineages, fresh = {first: read_only(lineage)}, len(lineage)
    for period, later in rest:
        groups, matches = _best_matching(earlier, later)
        was, lineage = lineage, np.full(later.labels.max() + 1, -1)
        lineage[groups] = was[matches]
        new = np.flatnonzero(lineage < 0)
        lineage[new] = fresh + np.arange(len(new))
        lineages[period], earlier, fresh = read_only(lineage), later, fresh + len(new)
    return Flows(studied, lineages)


def rows_in_both(earlier: Graph, later: Graph) -> tuple[NDArray[np.intp], NDArray[np.intp]]:
    if earlier.nodes == later.nodes:
        return np.arange(earlier.n_nodes), np.arange(later.n_nodes)
    places = {node: row for row, node in enumerate(earlier.nodes)}
    then = np.array([places.get(node, -1) for node in later.nodes])
    return then[then >= 0], np.flatnonzero(then >= 0)


def _best_matching(earlier: Blocs, later: Blocs) -> tuple[NDArray[Any], NDArray[Any]]:
    """Return the later groups that have a match, and their matches.

    The assignment problem is sparse, since groups may be many.
    """
    from scipy.sparse.csgraph import min_weight_full_bipartite_matching

    then, now = rows_in_both(earlier.graph, later.graph)
    before, after = (int(found.labels.max()) + 1 for found in (earlier, later))
    pairs, shared = np.unique(
        later.labels[now] * np.int64(before) + earlier.labels[then], return_counts=True
    )
    # Each group may also take a column of its own, which stands for no match.
    rows = np.append(pairs // before, np.arange(after)).astype(np.int32)
    columns = np.append(pairs % before, before + np.arange(after)).astype(np.int32)
    gains = scipy.sparse.csr_array((np.append(shared + 1.0, np.ones(after)), (rows, columns)))
    groups, matches = min_weight_full_bipartite_matching(gains, maximize=True)
    return groups[matches < before], matches[matches < before]
