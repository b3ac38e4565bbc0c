"""Groups in a signed graph."""

from sygno_fast.clustering.communities import (
    Communities,
    find_resolution,
    leiden,
    louvain,
    modularity,
)
from sygno_fast.clustering.correlation import Clustering, correlation_clustering

__all__ = [
    "Clustering",
    "Communities",
    "correlation_clustering",
    "find_resolution",
    "leiden",
    "louvain",
    "modularity",
]
