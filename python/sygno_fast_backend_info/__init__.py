"""What networkx asks of every backend when it is imported. It is apart so that it loads nothing."""

from typing import Any

FUNCTIONS = (
    "eigenvector_centrality",
    "eigenvector_centrality_numpy",
    "leiden_communities",
    "leiden_partitions",
    "louvain_communities",
    "louvain_partitions",
    "modularity",
)


def get_info() -> dict[str, Any]:
    return {
        "backend_name": "sygno_fast",
        "project": "sygno_fast",
        "package": "sygno_fast",
        "short_summary": "Compiled communities and centrality for undirected graphs.",
        "functions": {name: {} for name in FUNCTIONS},
    }
