"""The network of agreement beyond what each roll call's margin would give."""

from itertools import combinations, combinations_with_replacement

import numpy as np
from numpy.typing import NDArray

from sygno_fast import _core
from sygno_fast.model import Cast, Graph, Origin, Votes
from sygno_fast.model.casts import took_side
from sygno_fast.networks.attendance import with_enough_votes
from sygno_fast.networks.pair_counts import graph_fields, require_one_chamber
from sygno_fast.runtime import check_stopped

# Up to this many multiplications, double precision costs no time worth saving.
_MOST_PRODUCTS_IN_DOUBLE = 20_000_000
_ROLLCALLS_AT_ONCE = 2048  # This bounds the memory, and the rounding within one product.
_MEMBERS_AT_ONCE = 2048  # Ctrl-C is heard only between products.
_ROUNDING_STEPS = 8  # A weight within this many steps of its precision from 0 is no edge.


def excess_network(votes: Votes, *, min_votes: int | None = None) -> Graph:
    """Join members by how far they agree beyond what the roll calls' margins alone would give.

    Each vote is +1 or -1, less the mean of that roll call among those who voted, and a missing vote
    is 0. An edge's weight is the cosine of two members' rows. It needs no parties and no
    threshold, and unanimous roll calls add nothing. In a large chamber the weights are accurate to
    about six decimals.

    Parameters
    ----------
    votes : Votes
        The votes of one chamber, with at most 20,000 members.
    min_votes : int, optional
        Members with fewer votes on roll calls that were not unanimous are left out, and listed in
        ``.dropped``. By default 25, or half of the most that anyone cast if that is fewer.

    Returns
    -------
    Graph
        A graph of the members, with weights from -1 to +1. A member who voted on no contested
        roll call has no edge.

    Examples
    --------
    >>> votes = Votes.from_matrix([[1, 1, 1], [1, 1, -1], [1, -1, 1], [1, -1, -1]])
    >>> excess_network(votes).adjacency.toarray()[0].round(6).tolist()
    [0.0, 0.0, 0.0, -1.0]
    """
    require_one_chamber(votes)
    seated = with_enough_votes(votes, min_votes)
    return Graph(
        core=_cosines(seated.casts),
        origin=Origin("excess", votes),
        **graph_fields(seated, seated.votes_cast),
    )


def _cosines(casts: NDArray[np.uint8]) -> _core.SignedGraph:
    members, rollcalls = casts.shape
    real = np.float64 if members**2 * rollcalls <= _MOST_PRODUCTS_IN_DOUBLE else np.float32
    products = np.empty((members, members), real)
    spans = [slice(top, top + _MEMBERS_AT_ONCE) for top in range(0, members, _MEMBERS_AT_ONCE)]
    for first in range(0, max(rollcalls, 1), _ROLLCALLS_AT_ONCE):
        rows = _centred(casts[:, first : first + _ROLLCALLS_AT_ONCE], real)
        for upper, lower in combinations_with_replacement(spans, 2):
            check_stopped()
            if first == 0:
                np.matmul(rows[upper], rows[lower].T, out=products[upper, lower])
            else:
                products[upper, lower] += rows[upper] @ rows[lower].T
    for upper, lower in combinations(spans, 2):
        products[lower, upper] = products[upper, lower].T
    return _core.cosine_graph(products, _ROUNDING_STEPS * float(np.finfo(real).eps))


def _centred(casts: NDArray[np.uint8], real: type[np.floating]) -> NDArray[np.floating]:
    """Return the votes less their roll calls' means, with 0 for a missing vote."""
    voted, yeas = took_side(casts), casts == int(Cast.YEA)
    # A cosine does not depend on the scale, so a yea can be 1 and a nay 0.
    count = np.uint16  # It holds the most members that are allowed, and sums quickly.
    means = (yeas.sum(axis=0, dtype=count) / np.maximum(voted.sum(axis=0, dtype=count), 1)).astype(
        real
    )
    rows: NDArray[np.floating] = yeas.astype(real)
    rows -= means
    rows *= voted
    return rows
