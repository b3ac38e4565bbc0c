"""From results to tables about members."""

from sygno_fast.analysis.chamber import Polarization, polarization
from sygno_fast.analysis.findings import findings
from sygno_fast.analysis.subgroups import subgroup_balance

__all__ = ["Polarization", "findings", "polarization", "subgroup_balance"]
