"""From results to tables about members."""

from sygno_fast.analysis.blocs import Blocs, blocs, sweep_k
from sygno_fast.analysis.centrality import eigenvector_centrality
from sygno_fast.analysis.chamber import Polarization, polarization
from sygno_fast.analysis.coordinates import get_nodes_position, nodes_coordinates
from sygno_fast.analysis.flows import Flows, match_groups
from sygno_fast.analysis.over_time import Series, series
from sygno_fast.analysis.subgroups import subgroup_balance
from sygno_fast.analysis.uncertainty import Bootstrap, ShuffleTest, bootstrap, shuffle_test

__all__ = [
    "Blocs",
    "Bootstrap",
    "Flows",
    "Polarization",
    "Series",
    "ShuffleTest",
    "blocs",
    "bootstrap",
    "eigenvector_centrality",
    "get_nodes_position",
    "match_groups",
    "nodes_coordinates",
    "polarization",
    "series",
    "shuffle_test",
    "subgroup_balance",
    "sweep_k",
]
