"""Testing a measure of balance against a null model."""

from collections.abc import Callable, Iterator, Mapping
from concurrent.futures import Executor
from dataclasses import dataclass, field, replace
from functools import partial
from typing import TYPE_CHECKING, NamedTuple

import numpy as np
from numpy.typing import NDArray

from sygno_fast.model import DiGraph, Graph, GraphLike, Votes, as_graph_or_digraph, read_only
from sygno_fast.model.records import Tabular
from sygno_fast.networks import excess_network
from sygno_fast.nulls import dealt_votes, drawn_signs, moved_signs, negative_chances, shuffled_signs
from sygno_fast.runtime import (
    DEFAULT_SEED,
    MOST_REPEATS,
    InputError,
    Option,
    Seed,
    require_choice,
    whole_number,
)
from sygno_fast.studies.batches import repeated
from sygno_fast.studies.help import with_shared_help
from sygno_fast.studies.measures import MEASURES, Measure

if TYPE_CHECKING:
    import pandas as pd

_Asked = str | Callable[[Graph], float] | Callable[[DiGraph], float]
_Copies = Callable[[np.random.Generator], Iterator[Graph | DiGraph]]

NULLS = ("degrees", "signs", "votes")
_LEAST_EXACT_COPIES = 6
_SHUFFLES_PER_EXACT_COPY = 25


class _NullModel(NamedTuple):
    name: str
    graph: Graph | DiGraph  # the one to measure
    copies: _Copies
    exact_copies: _Copies | None = None  # for a fitted model: they keep exactly what was fitted


@dataclass(frozen=True, eq=False, repr=False)
class ShuffleTest(Tabular):
    """A measure of a graph, beside the same measure of copies drawn from a null model.

    Attributes
    ----------
    measure : str
        The measure's name.
    value : float
        The measure of the graph; for walks, its logarithm. Under the null model ``"votes"`` it
        is that of the excess network.
    shuffled : numpy.ndarray
        The measure of each copy.
    direction : {1, -1, 0}
        1 if a higher value is more balanced, and -1 if a lower one is. It is 0 for a part.
    null : {"degrees", "signs", "votes"}
        The null model that the copies were drawn from.
    bias : float
        How far from the copies' mean a graph that follows the null model is expected to lie,
        because the model was fitted to it. `p` allows for this, and `z` does not. It is 0 except
        under ``"degrees"``.
    parts : mapping of str to ShuffleTest
        For triangle balance, the test of the count of each type of triangle, from ``"+++"`` to
        ``"---"``, or of each kind of transitive triad. Other measures have no parts.

    Examples
    --------
    >>> from sygno_fast import random_signed_graph
    >>> test = shuffle_test(random_signed_graph(30, 0.1), shuffles=19)
    >>> test.z > 5, test.parts["++-"].z < 0
    (True, True)
    """

    measure: str
    value: float
    shuffled: NDArray[np.float64]
    direction: int
    null: str
    bias: float
    parts: Mapping[str, "ShuffleTest"] = field(default_factory=dict)

    @property
    def z(self) -> float:
        """By how many standard deviations `value` is above the copies; NaN if all are equal."""
        spread = float(self.shuffled.std(ddof=1)) if np.ptp(self.shuffled) > 0 else np.nan
        return (self.value - float(self.shuffled.mean())) / spread

    @property
    def p(self) -> float:
        """The two-sided chance of a value so far from the mean; at least 1 / (shuffles + 1)."""
        # The graph counts as one of the copies, in the mean too, so that all are treated alike.
        values = np.append(self.shuffled, self.value - self.bias)
        distances = np.abs(values - values.mean())
        nearer = distances < distances[-1] - 1e-12 * np.abs(values).max()
        return int(np.count_nonzero(~nearer)) / len(values)

    def to_frame(self) -> "pd.DataFrame":
        """Give the measure of each shuffled copy.

        Returns
        -------
        pandas.DataFrame
            A row for each copy, with a column for the measure and one for each of its `parts`.
        """
        import pandas as pd

        columns = {test.measure: test.shuffled for test in (self, *self.parts.values())}
        return pd.DataFrame(columns).rename_axis("shuffle")

    def __repr__(self) -> str:
        return f"ShuffleTest({self.measure}={self.value:.4f}, z={self.z:.1f}, p={self.p:.3g})"


@with_shared_help
def shuffle_test(
    graph: GraphLike | Votes,
    measure: _Asked = "triangle",
    null: str | None = None,
    *,
    shuffles: int = 199,
    rng: Seed = DEFAULT_SEED,
    threads: int | None = None,
    executor: Executor | None = None,
    progress: bool | None = None,
) -> ShuffleTest:
    """Test whether a graph or a chamber is more or less balanced than copies from a null model.

    Parameters
    ----------
    graph : Graph, DiGraph, graph-like or Votes
        A signed graph, or one chamber's roll calls. In a directed graph each arc's sign is drawn
        apart from its reverse's, and ``"degrees"`` keeps negative in-degrees and out-degrees.
    measure : str or callable, default "triangle"
        ``"triangle"``, ``"frustration"``, ``"conflict"``, ``"walk"``, or any function of a graph
        that rises with balance. A measure that is not valid on the graph is refused.
    null : {"degrees", "signs", "votes"}, optional
        ``"degrees"``, the default for a graph, keeps the edges and each node's expected number of
        negative ones. ``"signs"`` permutes the signs among the edges. ``"votes"``, the default for
        votes and for a network made from them, deals each roll call at random among those who
        voted, and measures the excess network.
    shuffles : int, default 199
        How many copies to measure.
    {rng}
    {threads}
    {executor}
    {progress}

    Returns
    -------
    ShuffleTest
        The z-score and a two-sided p, and for triangle balance those of each type of triangle.

    References
    ----------
    Leskovec, Huttenlocher and Kleinberg (2010). Signed networks in social media. CHI.

    Hao and Kovács (2024). Proper network randomization is key to assessing social balance. Science
    Advances 10(18).

    Examples
    --------
    >>> from sygno_fast import random_signed_graph
    >>> shuffle_test(random_signed_graph(30, 0.1), shuffles=99).p
    0.01
    """
    declared = _declaration(measure)
    count = whole_number("shuffles", shuffles, least=2, most=MOST_REPEATS)
    null, graph, copies, exact_copies = _null_model(graph, null)
    reading = declared.read(graph, {"threads": threads}, **declared.value_only)
    if reading.objection:
        raise ValueError(
            f"{declared.name} cannot be tested, since {reading.objection}; choose another measure"
        )
    n_exact = _LEAST_EXACT_COPIES + count // _SHUFFLES_PER_EXACT_COPY if exact_copies else 0
    rows = repeated(
        partial(_measure_copies, copies, measure),
        count,
        "shuffles",
        chains=[(partial(_measure_copies, exact_copies, measure), n_exact)] if exact_copies else [],
        rng=rng,
        threads=threads,
        executor=executor,
        progress=progress,
    )
    exact, drawn = np.split(read_only(np.array(list(rows), float)), [n_exact])
    counts = declared.parts(reading.result)
    observed = [reading.value, *counts.values()]
    biases = np.zeros(len(observed))
    if exact_copies:
        # Under this model, the graph is as likely as any other with exactly its degrees. So it is
        # expected at their mean, which on a large sparse graph is far from that of the copies.
        biases = np.mean([observed, *exact], axis=0) - drawn.mean(axis=0)
    whole, *parts = (
        ShuffleTest(name, value, column, 0, null, bias)
        for name, value, column, bias in zip(
            (declared.name, *counts), observed, drawn.T, biases.tolist(), strict=True
        )
    )
    return replace(whole, direction=declared.direction, parts=dict(zip(counts, parts, strict=True)))


def _null_model(data: GraphLike | Votes, null: str | None) -> _NullModel:
    graph = excess_network(data) if isinstance(data, Votes) else as_graph_or_digraph(data)
    if graph.origin.method == "correlation":
        raise ValueError(
            "a correlation matrix cannot be tested by shuffling its signs, since even the "
            "correlations of pure noise are more balanced than shuffled ones; shuffle each "
            "variable's observations instead, and measure the correlations of those"
        )
    votes = graph.origin.votes if isinstance(graph, Graph) else None
    if null is None:
        null = "degrees" if votes is None else "votes"
    require_choice("null", null, NULLS)
    if null == "degrees":
        chances = negative_chances(graph)
        return _NullModel(
            null, graph, partial(drawn_signs, graph, chances), partial(moved_signs, graph, chances)
        )
    if null == "signs":
        return _NullModel(null, graph, partial(shuffled_signs, graph))
    if votes is None:
        raise InputError(
            "this graph is directed or was not made from votes, so there are none to deal; set ",
            Option("null"),
            " to degrees or signs",
        )
    nodes = set(graph.nodes)
    seated = np.array([member in nodes for member in votes.members])
    votes = votes.keep_members(seated, "outside the network")
    return _NullModel(null, excess_network(votes, min_votes=0), partial(_dealt_networks, votes))


def _dealt_networks(votes: Votes, random: np.random.Generator) -> Iterator[Graph]:
    return (excess_network(copy, min_votes=0) for copy in dealt_votes(votes, random))


def _declaration(measure: _Asked) -> Measure:
    if callable(measure):
        name = getattr(measure, "__name__", "measure")
        return Measure(name, name, measure)
    require_choice("measure", measure, MEASURES)
    return MEASURES[measure]


def _measure_copies(
    copies: _Copies, measure: _Asked, random: np.random.Generator
) -> Iterator[tuple[float, ...]]:
    declared = _declaration(measure)
    # A copy's value counts even where it would be withheld, or the test would not be exact.
    for result in map(declared.bare_result, copies(random)):
        yield declared.value(result), *declared.parts(result).values()
