"""What Louvain and Leiden maximise."""

import numpy as np
from numpy.typing import NDArray


def signed_modularity(
    net_inside: float,
    strengths: NDArray[np.float64],
    totals: tuple[float, float],
    resolution: float,
) -> float:
    """From each community's positive and negative strength, and their totals. Edges count twice."""
    positive, negative = totals
    pulls, pushes = np.einsum("ij,ij->j", strengths, strengths).tolist()
    expected = (positive and pulls / positive) - (negative and pushes / negative)
    return float(
        positive + negative and (net_inside - resolution * expected) / (positive + negative)
    )
