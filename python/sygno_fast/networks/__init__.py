"""From `Votes` to `Graph`."""

from sygno_fast.networks.densities import Densities
from sygno_fast.networks.pair_counts import Agreement, agreement
from sygno_fast.networks.threshold import ThresholdNetwork, threshold_network

__all__ = ["Agreement", "Densities", "ThresholdNetwork", "agreement", "threshold_network"]
