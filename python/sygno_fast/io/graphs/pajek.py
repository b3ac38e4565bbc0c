"""Pajek's ``.net`` format."""

import re
from pathlib import Path

from sygno_fast.io.files import read_text
from sygno_fast.io.graphs.arcs import Arcs, check_declared_nodes
from sygno_fast.io.tables.values import to_number

_VERTEX = re.compile(r'\S+\s*(?:"([^"]*)"|(\S*))')
_SECTIONS = ("*network", "*vertices", "*arcs", "*edges", "*arcslist", "*edgeslist", "*matrix")


class _Network:
    def __init__(self) -> None:
        self.size, self.section, self.matrix_row = 0, "", 0
        self.labels: dict[int, str] = {}
        self.arcs: list[tuple[int, int, float]] = []

    def node(self, text: str) -> int:
        if not (text.isdecimal() and 1 <= int(text) <= self.size):
            raise ValueError(
                f"{text!r} is not a vertex from 1 to {self.size}, as *Vertices declares"
            )
        return int(text) - 1

    def add(self, line: str) -> None:
        first, *rest = line.split()
        if first.startswith("*"):
            self._begin(first.lower(), rest)
        elif self.section == "*vertices":
            match = _VERTEX.match(line)
            self.labels[self.node(first)] = (match[1] or match[2] or first) if match else first
        elif self.section in ("*arcs", "*edges"):
            target, weight, *_ = *rest, *["", "1"][len(rest) :]
            # Drawing options, such as "c Red", may follow the nodes with no weight between.
            number = 1.0 if re.fullmatch("[a-zA-Z]{1,2}", weight) and rest[2:] else _weight(weight)
            self.arcs.append((self.node(first), self.node(target), number))
        elif self.section.endswith("list"):
            for target in rest:
                sign = -1.0 if target.startswith("-") else 1.0
                self.arcs.append((self.node(first), self.node(target.removeprefix("-")), sign))
        elif self.section == "*matrix":
            self.matrix_row += 1
            if len(rest) + 1 != self.size:
                raise ValueError(f"a row of the matrix needs {self.size} numbers")
            row, weights = self.node(str(self.matrix_row)), map(_weight, (first, *rest))
            self.arcs += [(row, column, weight) for column, weight in enumerate(weights) if weight]

    def _begin(self, section: str, arguments: list[str]) -> None:
        if section not in _SECTIONS or (section == "*vertices" and self.size):
            raise ValueError(f"{section} is not part of a single network")
        self.section, self.matrix_row = section, 0
        if section == "*vertices":
            if not (arguments and arguments[0].isdecimal()):
                raise ValueError("*Vertices must be followed by their number")
            self.size = int(arguments[0])
            check_declared_nodes("it", self.size)


def _weight(text: str) -> float:
    weight = to_number(text)
    if weight is None:
        raise ValueError(f"the weight {text!r} is not a finite number")
    return weight


def read_pajek(path: Path) -> Arcs:
    """Nodes are named by their labels if those are distinct, and otherwise numbered from 1."""
    network = _Network()
    for number, line in enumerate(read_text(path).splitlines(), start=1):
        if line.strip() and not line.lstrip().startswith("%"):
            try:
                network.add(line.strip())
            except ValueError as error:
                raise ValueError(f"{path}, line {number}: {error}") from None
    unfinished = network.section == "*matrix" and network.matrix_row < network.size
    if network.section in ("", "*network", "*vertices") or unfinished:
        raise ValueError(f"{path} ends before its edges do, so it is cut off or not a Pajek file")
    sources, targets, weights = zip(*network.arcs, strict=True) if network.arcs else ((), (), ())
    numbers = range(1, network.size + 1)
    if not network.labels:
        return Arcs(numbers, sources, targets, weights)
    labels = tuple(network.labels.get(row, str(row + 1)) for row in range(network.size))
    if len(set(labels)) == len(labels):
        return Arcs(labels, sources, targets, weights)
    return Arcs(numbers, sources, targets, weights, {"name": labels})
