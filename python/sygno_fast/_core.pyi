from collections.abc import Callable, Iterable, Mapping, Sequence
from typing import Any, NamedTuple, TypeAlias, TypeVar, overload

import numpy as np
from numpy.typing import NDArray

_Integers: TypeAlias = NDArray[np.int32]
_Indices: TypeAlias = NDArray[np.uint32]
_Reals: TypeAlias = NDArray[np.float64]
_Camps: TypeAlias = NDArray[np.int8]
_Coded: TypeAlias = tuple[NDArray[np.integer], _Integers]

version: str
compiler: str
poll: Callable[[], None]  # Set by runtime/threads.py. A kernel stops if this raises.

class Components(NamedTuple):
    n_components: int
    labels: _Integers
    camps: _Camps  # They satisfy a spanning tree of each component.

class Polarity(NamedTuple):
    labels: NDArray[np.int8]
    value: float
    upper_bound: float

class Contradictions(NamedTuple):
    positive_across: _Integers
    negative_within: _Integers

class CombinedEdges(NamedTuple):
    graph: SignedGraph
    loops: _Reals
    n_merged: int
    n_cancelled: int
    disagreeing: tuple[int, int] | None

class CombinedArcs(NamedTuple):
    offsets: _Integers
    targets: _Integers
    weights: _Reals
    n_loops: int
    n_merged: int
    n_cancelled: int
    disagreeing: tuple[int, int] | None

class BinnedShares(NamedTuple):
    mass: _Reals
    n_pairs: int
    deviation: float

class PartyShares(NamedTuple):
    same: BinnedShares
    cross: BinnedShares

class SplitRows(NamedTuple):
    codes: list[NDArray[np.integer]]
    extra_lines: _Integers  # Row r is on line r + the number of these that are r or less.
    n_rows: int
    n_lines: int  # After a fault, the lines above the faulty row.
    open_quote: bool
    wrong_width: int  # The number of fields in a faulty row, or 0.

class Pivoted(NamedTuple):
    casts: NDArray[np.uint8]
    n_repeats: int
    conflict: int | None  # The first row that contradicts an earlier one.

class Split(NamedTuple):
    camps: _Camps
    value: float
    lower_bound: float
    cycles: Cycles

class CycleCuts(NamedTuple):
    signs: _Reals
    edges: _Integers
    offsets: _Integers

class PrimalDual(NamedTuple):
    frustrated: _Reals
    duals: _Reals

class Grouping(NamedTuple):
    labels: _Integers
    value: float
    lower_bound: float

class Rows(NamedTuple):
    offsets: _Indices
    neighbors: _Indices
    weights: _Reals

class SignedGraph:
    @overload
    def __init__(self, offsets: _Integers, neighbors: _Integers, weights: _Reals, /) -> None: ...
    @overload
    def __init__(self, matrix: _Reals, /) -> None: ...
    @property
    def arcs(self) -> int: ...
    def to_matrix(self) -> _Reals: ...
    def group_weights(self, groups: _Integers, count: int, /) -> _Reals: ...
    @property
    def offsets(self) -> _Integers: ...
    @property
    def neighbors(self) -> _Integers: ...
    @property
    def weights(self) -> _Reals: ...
    def components(self) -> Components: ...
    def component_labels(self) -> _Integers: ...
    def subgraph(self, nodes: _Integers, /) -> SignedGraph: ...
    def with_signs(self, negative: NDArray[np.uint8], /) -> SignedGraph: ...
    def frustrated_weight(self, camps: _Camps, /) -> float: ...
    def absolute_degrees(self) -> _Reals: ...
    def conflict_ceiling(self, degrees: _Reals, /) -> float: ...
    def count_contradictions(self, groups: _Integers, /) -> Contradictions: ...
    def is_balanced(self) -> bool: ...
    def satisfies(self, camps: _Camps, /) -> bool: ...
    def weight_unit(self) -> float: ...
    def has_many_scales(self) -> bool: ...

class PairCounts:
    def __init__(
        self, casts: NDArray[np.uint8], sides: Sequence[int], simd: str, threads: int, /
    ) -> None: ...
    @property
    def agree(self) -> _Integers: ...
    @property
    def shared(self) -> _Integers: ...
    def bin_shares(self, parties: _Integers, points: int, /) -> PartyShares: ...
    def threshold_graph(self, lower: float, upper: float, /) -> SignedGraph: ...

class PackedSides:
    def __init__(
        self, casts: NDArray[np.uint8], sides: Sequence[int], simd: str, threads: int, /
    ) -> None: ...
    def count_shared(self, first: int, last: int, /) -> _Integers: ...
    def agreement_graph(
        self,
        *,
        other: PackedSides | None,
        score: float,
        less_voting: bool,
        divisor: PackedSides | None,
        rollcalls: int,
        least_weight: float,
        threads: int,
    ) -> SignedGraph: ...

class Tally(NamedTuple):
    yeas: _Reals
    nays: _Reals

class Ballots:
    def __init__(
        self, casts: NDArray[np.uint8], sides: Sequence[int], columns: _Integers, /
    ) -> None: ...
    def score_members(self, on_yea: _Reals, on_nay: _Reals, /) -> _Reals: ...
    def tally(self, groups: _Integers, n_groups: int, weights: _Reals, /) -> Tally: ...

class RegressionFits(NamedTuple):
    coefficients: _Reals
    cost: _Reals
    log_likelihood: _Reals
    mistakes: _Reals
    information: _Reals

class ResponseTable:
    def __init__(
        self, casts: NDArray[np.uint8], sides: Sequence[int], columns: _Integers, threads: int, /
    ) -> None: ...
    def fit_members(
        self,
        start: _Reals,
        offsets: _Reals,
        predictors: _Reals,
        precision: float,
        most_steps: int,
        simd: str,
        threads: int,
        /,
    ) -> RegressionFits: ...
    def fit_rollcalls(
        self,
        start: _Reals,
        offsets: _Reals,
        predictors: _Reals,
        precision: float,
        most_steps: int,
        simd: str,
        threads: int,
        /,
    ) -> RegressionFits: ...

class SearchOptions:
    def __init__(
        self,
        *,
        seed: int,
        time_limit: float | None,
        stop_at: float | None,
        unit: float,
        threads: int,
        simd: str,
        report: Callable[[float, float], None],
        effort: float = 1.0,
    ) -> None: ...

class Cycles(NamedTuple):
    offsets: _Integers
    nodes: _Integers
    amounts: _Reals

class CyclePacking:
    def __init__(self, graph: SignedGraph, camps: _Camps, seed: int, /) -> None: ...
    def set_camps(self, camps: _Camps, /) -> None: ...
    def advance(self, work: float, *, enough: float, threads: int, seconds: float) -> float: ...
    @property
    def bound(self) -> float: ...
    @property
    def rounds(self) -> int: ...
    def cycles(self) -> Cycles: ...
    def prices(self) -> NDArray[np.float32]: ...

class Reduction:
    def __init__(self, graph: SignedGraph, /) -> None: ...
    @property
    def kernel(self) -> SignedGraph: ...
    @property
    def offset(self) -> float: ...
    def restrict(self, camps: _Camps, /) -> _Camps: ...
    def lift(self, camps: _Camps, /) -> _Camps: ...

class Laplacian:
    def __init__(
        self,
        graph: SignedGraph,
        diagonal: _Reals,
        scale: _Reals,
        *,
        factor: float,
        preconditioned: bool,
        threads: int,
    ) -> None: ...
    def apply(self, vector: _Reals, /) -> _Reals: ...
    def shift_tree(self, value: float, /) -> None: ...
    def eliminate(self) -> None: ...
    def precondition(self, vector: _Reals, /) -> _Reals: ...
    def approach_least_vector(
        self, start: _Reals, relative: float, absolute: float, iterations: int, /
    ) -> _Reals: ...

class TextEncoder:
    def encode(self, offsets: _Integers, text: NDArray[np.uint8], /) -> NDArray[np.integer]: ...
    def texts(self) -> list[bytes]: ...

class RowSplitter:
    def __init__(
        self,
        separator: str,
        width: int,
        fill: bool,
        headers: list[bytes],
        groups: Sequence[Sequence[int]],
        /,
    ) -> None: ...
    def split(self, piece: bytes, /) -> SplitRows: ...
    def texts(self) -> list[tuple[bytes, int]]: ...

_Value = TypeVar("_Value")

def read_integer_rows(
    piece: bytes, separator: str, width: int, columns: Sequence[int], /
) -> list[_Integers] | None: ...
def rank_texts(values: list[_Value]) -> tuple[list[_Value], NDArray[np.int32]] | None: ...
def simd_levels() -> list[str]: ...
def single_values(key: _Coded, detail: _Coded, keys: int, /) -> _Integers: ...
def pivot(
    member: _Coded, rollcall: _Coded, cast: _Coded, members: int, rollcalls: int, /
) -> Pivoted: ...
def copy_tidy_rows(
    offsets: _Integers, targets: _Integers, weights: _Reals, /
) -> tuple[_Integers, _Integers, _Reals] | None: ...
def count_from_zero(nodes: tuple[Any, ...], /) -> bool: ...
def adjacent_edges(
    nodes: tuple[Any, ...], adjacency: Iterable[tuple[Any, Any]], directed: bool, /
) -> tuple[_Integers, _Integers, Columns]: ...
def normal_cdf(scores: _Reals, /) -> _Reals: ...
def plain_numbers(values: list[Any], /) -> _Reals: ...
def named_pairs(kind: type[tuple[Any, Any]], first: _Reals, second: _Integers, /) -> list[Any]: ...
def take_pairs(pairs: list[tuple[int, int]], /) -> tuple[_Integers, _Integers]: ...

class Columns:
    def __init__(self, records: Iterable[Mapping[Any, Any]], /) -> None: ...
    def __len__(self) -> int: ...
    @property
    def names(self) -> list[Any]: ...
    def values(self, name: Any, missing: Any = None) -> list[Any]: ...

def fold_arcs(
    offsets: _Integers, targets: _Integers, weights: _Reals, rule: int, /
) -> tuple[CombinedEdges, _Integers, _Integers, _Reals]: ...
def combine_arcs(
    nodes: int, sources: _Integers, targets: _Integers, weights: _Reals, rule: int, /
) -> CombinedArcs: ...
def combine_edges(
    nodes: int, sources: _Integers, targets: _Integers, weights: _Reals, rule: int, /
) -> CombinedEdges: ...
def accumulate_curves(
    points: _Reals, width: int, height: int, threads: int, /
) -> NDArray[np.float32]: ...
def minimize_frustration(
    graph: SignedGraph,
    options: SearchOptions,
    *,
    start: _Camps | None = None,
    exact: bool = False,
    keeps_cycles: bool = False,
) -> Split: ...
def lift_cycles(
    reduction: Reduction, offsets: _Integers, nodes: _Integers, amounts: _Reals, /
) -> Cycles: ...
def negative_degrees(graph: SignedGraph, /) -> _Integers: ...
def pn_scores(graph: SignedGraph, relative: float, threads: int, /) -> NDArray[np.float64]: ...
def maximize_polarity(graph: SignedGraph, threads: int, /) -> Polarity: ...
def parity_unit(graph: SignedGraph, unit: float, /) -> float: ...
def minimize_disagreement(
    graph: SignedGraph, most_groups: int, relaxed: bool, start: _Integers, options: SearchOptions, /
) -> Grouping: ...
def fit_blockmodel(
    graph: SignedGraph, groups: int, signs: _Integers, options: SearchOptions
) -> Grouping: ...
def partition_cost(graph: SignedGraph, labels: _Integers, relaxed: bool, /) -> float: ...
def separate_cycles(
    graph: SignedGraph,
    edge_of: _Integers,
    frustrated: _Reals,
    roots: _Integers,
    *,
    arcs_per_root: int,
    cuts_per_root: int,
    least_violation: float,
    seconds: float,
) -> CycleCuts: ...

yield_address: int

def ascend_duals(
    signs: _Reals,
    edges: _Integers,
    offsets: _Integers,
    *,
    costs: _Reals,
    steps: _Reals,
    frustrated: _Reals,
    duals: _Reals,
    sweeps: int,
    enough: float,
    seconds: float,
) -> PrimalDual: ...
def renumber(labels: _Indices) -> int: ...
def fit_negative_chances(
    nodes: int, ends: _Integers, negative: NDArray[np.uint8], /
) -> _Reals | None: ...

class SignLoops:
    def __init__(self, nodes: int, ends: _Integers, negative: NDArray[np.uint8], /) -> None: ...
    def advance(self, steps: int, enough_changes: int, seed: int, /) -> NDArray[np.uint8]: ...

def shuffle_in_runs(nodes: int, draws: _Reals, /) -> _Indices: ...
def aggregate(
    offsets: _Indices,
    neighbors: _Indices,
    weights: _Reals,
    labels: _Indices,
    count: int,
    threads: int,
    /,
) -> Rows: ...
def round_bound(bound: float, value: float, unit: float, /) -> float: ...
def larger_camps_first(graph: SignedGraph, camps: _Camps, /) -> _Camps: ...
def count_triads(
    nodes: int,
    sources: NDArray[np.int32],
    targets: NDArray[np.int32],
    weights: NDArray[np.float64],
    threads: int,
    /,
) -> NDArray[np.int64]: ...
def count_closed_triads(
    nodes: int,
    sources: NDArray[np.int32],
    targets: NDArray[np.int32],
    weights: NDArray[np.float64],
    kind_of: NDArray[np.int32],
    kinds: int,
    threads: int,
    /,
) -> NDArray[np.int64]: ...
def count_triangles(graph: SignedGraph, simd: str, threads: int, /) -> NDArray[np.int64]: ...
def cosine_graph(products: NDArray[np.floating], least_weight: float, /) -> SignedGraph: ...
