"""Timing sygno_fast beside its peers, on Linux. The peers come with the ``benchmark`` extra."""
