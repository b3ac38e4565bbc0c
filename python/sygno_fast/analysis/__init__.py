"""From results to tables about members."""

from sygno_fast.analysis.chamber import Polarization, contradicts, polarization
from sygno_fast.analysis.findings import findings

__all__ = ["Polarization", "contradicts", "findings", "polarization"]
