"""What votes and graphs both record: who is in them, and who was left out."""

from collections import Counter
from collections.abc import Hashable, Iterable, Iterator, Mapping, Sequence
from dataclasses import dataclass, field
from typing import Any, TypeVar

import numpy as np
from numpy.typing import NDArray

_Array = TypeVar("_Array", bound=NDArray[Any])


def read_only(array: _Array) -> _Array:
    array.setflags(write=False)
    return array


def plain_values(values: Iterable[Any]) -> tuple[Any, ...]:
    """Python's own scalars in place of those of a NumPy, pandas or polars column."""
    for method in ("tolist", "to_list"):
        if hasattr(values, method):
            return tuple(getattr(values, method)())
    return tuple(value.item() if isinstance(value, np.generic) else value for value in values)


def is_missing(value: object) -> bool:
    """Whether a value is None, NaN, pandas' NA or blank. The text ``NA`` is a name."""
    if isinstance(value, str):
        return not value.strip()
    return value is None or str(value) in ("nan", "<NA>")


def unique_names(names: Iterable[Hashable] | None, count: int, what: str) -> Sequence[Hashable]:
    """The names, checked; 0, 1, 2 and so on if none are given."""
    if names is None:
        return range(count)
    checked = plain_values(names)
    if len(checked) != count:
        raise ValueError(f"{len(checked)} names were given for {count} {what}")
    if len(set(checked)) != count:
        repeated = Counter(checked).most_common(1)[0][0]
        raise ValueError(f"two {what} are named {repeated!r}; give each its own name")
    return checked


def number_groups(values: Iterable[Hashable]) -> NDArray[np.int32]:
    """One number for each distinct value, and -1 for None."""
    numbers: dict[Hashable, int] = {None: -1}
    return np.array([numbers.setdefault(value, len(numbers) - 1) for value in values], np.int32)


class Attributes(Mapping[Any, tuple[Any, ...]]):
    """Read-only columns with one value for each member, roll call or node; None if unknown."""

    def __init__(self, columns: Mapping[Any, Iterable[Any]] | None = None) -> None:
        self._columns = {name: tuple(values) for name, values in (columns or {}).items()}

    @classmethod
    def checked(cls, columns: Mapping[str, Iterable[Any]], count: int) -> "Attributes":
        """From a caller's columns, of any type and with any spelling of a missing value."""
        attributes = cls(
            {
                name: (None if is_missing(value) else value for value in plain_values(values))
                for name, values in columns.items()
            }
        )
        for name, values in attributes.items():
            if len(values) != count:
                raise ValueError(f"{len(values)} values of {name!r} were given; {count} are needed")
        return attributes

    def take(self, rows: Sequence[int]) -> "Attributes":
        return Attributes({name: [values[row] for row in rows] for name, values in self.items()})

    def __getitem__(self, name: Any) -> tuple[Any, ...]:
        return self._columns[name]

    def __iter__(self) -> Iterator[Any]:
        return iter(self._columns)

    def __len__(self) -> int:
        return len(self._columns)

    def __repr__(self) -> str:
        return f"Attributes({', '.join(map(str, self))})"


@dataclass(frozen=True)
class Dropped:
    """Members or nodes that were left out, and why."""

    reason: str
    members: tuple[Hashable, ...]
    names: tuple[str, ...]


@dataclass(frozen=True, eq=False, repr=False, kw_only=True)
class Roster:
    """The fields that pass from a file to its votes, and from those to their graph."""

    attributes: Attributes = field(default_factory=Attributes)
    title: str = ""
    dropped: tuple[Dropped, ...] = ()
    notes: tuple[str, ...] = ()

    def _names(self, keys: Sequence[Hashable], rows: Iterable[int]) -> tuple[str, ...]:
        names = self.attributes.get("name", keys)
        return tuple(str(keys[row] if names[row] is None else names[row]) for row in rows)

    def _keeping(
        self, keys: Sequence[Hashable], keep: NDArray[np.bool_], reason: str
    ) -> tuple[tuple[Hashable, ...], Attributes, tuple[Dropped, ...]]:
        """The keys, the attributes and the record of the dropped once only `keep` are left."""
        kept, gone = np.flatnonzero(keep).tolist(), np.flatnonzero(~keep).tolist()
        dropped = Dropped(reason, tuple(keys[row] for row in gone), self._names(keys, gone))
        return (
            tuple(keys[row] for row in kept),
            self.attributes.take(kept),
            (*self.dropped, dropped),
        )
