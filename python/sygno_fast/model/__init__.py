"""The two things that everything else reads or makes: votes and graphs."""

from sygno_fast.model.graph import Graph, GraphLike, as_graph, node_frame
from sygno_fast.model.records import Attributes, Dropped, number_groups, read_only
from sygno_fast.model.votes import VOTEVIEW_CODES, Cast, Votes

__all__ = [
    "VOTEVIEW_CODES",
    "Attributes",
    "Cast",
    "Dropped",
    "Graph",
    "GraphLike",
    "Votes",
    "as_graph",
    "node_frame",
    "number_groups",
    "read_only",
]
