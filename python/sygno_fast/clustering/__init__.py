"""Groups in a signed graph."""

from sygno_fast.clustering.communities import Communities, leiden, louvain, modularity
from sygno_fast.clustering.correlation import Clustering, correlation_clustering
from sygno_fast.clustering.polarity import PolarizedGroups, polarized_groups
from sygno_fast.clustering.resolution import find_resolution

__all__ = [
    "Clustering",
    "Communities",
    "PolarizedGroups",
    "correlation_clustering",
    "find_resolution",
    "leiden",
    "louvain",
    "modularity",
    "polarized_groups",
]
