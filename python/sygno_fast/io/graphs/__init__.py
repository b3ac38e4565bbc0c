"""Signed graphs from and to files."""

from sygno_fast.io.graphs.reader import read_graph
from sygno_fast.io.graphs.writer import write_graph

__all__ = ["read_graph", "write_graph"]
