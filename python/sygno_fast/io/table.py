"""Delimited text as columns of codes.

Arrow turns each column into its distinct texts and a code for each row. Trimming, parsing and
checking then run in Python on the few distinct texts, never on the many rows.
"""

import csv
import re
import reprlib
from collections.abc import Callable, Collection, Mapping, Sequence
from dataclasses import dataclass, replace
from pathlib import Path
from typing import Any, Generic, TypeVar

import numpy as np
from numpy.typing import NDArray

from sygno_fast.io.files import read_utf8

_Value = TypeVar("_Value")

_HEAD_BYTES = 1 << 16  # the header is looked for this far into the file
_SEPARATORS = ",;\t|"


@dataclass(frozen=True)
class Column(Generic[_Value]):
    """Row r holds ``values[codes[r]]``."""

    codes: NDArray[np.int32]
    values: Sequence[_Value]

    def __getitem__(self, row: int) -> _Value:
        return self.values[int(self.codes[row])]

    def to_list(self) -> list[_Value]:
        return [self.values[code] for code in self.codes.tolist()]

    def matches(self, *wanted: _Value) -> NDArray[np.bool_]:
        return np.array([value in wanted for value in self.values], bool).take(self.codes)

    def filter(self, keep: NDArray[np.bool_]) -> "Column[_Value]":
        """These rows, with only the values that they hold."""
        codes = self.codes[keep]
        used = np.bincount(codes, minlength=len(self.values)) > 0
        values = [self.values[code] for code in np.flatnonzero(used).tolist()]
        return Column(
            codes if used.all() else (used.cumsum(dtype=np.int32) - 1).take(codes), values
        )


@dataclass(frozen=True)
class Table:
    """Columns of trimmed text by lower-case name, and the way back to the file's lines."""

    path: Path
    columns: Mapping[str, Column[str]]
    first_line: int
    kept: tuple[NDArray[np.bool_], ...] = ()  # each filter that the lines have been through

    def filter(self, keep: NDArray[np.bool_]) -> "Table":
        if keep.all():
            return self
        columns = {name: column.filter(keep) for name, column in self.columns.items()}
        return replace(self, columns=columns, kept=(*self.kept, keep))

    def where(self, row: int) -> str:
        """The file and line of a row, for a message."""
        for keep in reversed(self.kept):
            row = int(np.flatnonzero(keep)[row])
        return f"{self.path}, line {self.first_line + row}"

    def parse(self, name: str, convert: Callable[[str], _Value]) -> Column[_Value]:
        """A column's values. `convert` raises a ValueError that says what it expected."""
        column = self.columns[name]
        values = []
        for code, text in enumerate(column.values):
            try:
                values.append(convert(text))
            except ValueError as error:
                where = self.where(int(np.argmax(column.codes == code)))
                shown = reprlib.repr(text) if text else "blank"
                raise ValueError(f"{where}: {name} is {shown}, but must be {error}") from None
        return Column(column.codes, values)


def parse_whole(text: str) -> int:
    """An integer, also as spreadsheets save it: ``123.0`` or ``123,0``."""
    digits, _, decimals = text.replace(",", ".").partition(".")
    if not digits.isdecimal() or decimals.strip("0"):
        raise ValueError("a whole number")
    return int(digits)


def read_table(path: Path, required: Collection[str], optional: Collection[str] = ()) -> Table:
    """The named columns of a delimited file, from the first line that names the required ones."""
    data = read_utf8(path)
    lines = data[:_HEAD_BYTES].splitlines(keepends=True)
    head = [line.decode(errors="ignore") for line in lines]
    header = _find_header(path, head, required)
    separator, names = _column_names(path, head[header:])
    wanted = [name for name in (*required, *optional) if name in names or name in required]
    for name in wanted:
        if names.count(name) != 1:
            raise ValueError(
                f"{path}, line {header + 1}: {names.count(name)} columns are named {name!r}, "
                "but exactly one is needed"
            )

    body = memoryview(data)[sum(map(len, lines[: header + 1])) :]
    if not body:
        raise ValueError(f"{path} has a header but no rows")
    table = _parse_rows(Table(path, {}, header + 2), body, separator, names, wanted)
    if all("" in column.values for column in table.columns.values()):
        table = table.filter(~np.all([c.matches("") for c in table.columns.values()], axis=0))
    if not table.columns[wanted[0]].values:
        raise ValueError(f"{path} has a header but no rows")
    return table


def _find_header(path: Path, head: Sequence[str], required: Collection[str]) -> int:
    if not "".join(head).strip():
        raise ValueError(f"{path} is empty")
    words = (set(re.findall(r"\w+", line.lower())) for line in head)
    fewest = set(required)
    for number, found in enumerate(words):
        fewest = min(fewest, set(required) - found, key=len)
        if not fewest:
            return number
    raise ValueError(
        f"{path} has no column named {' or '.join(name for name in required if name in fewest)}; "
        f"it must be a text table with the columns {', '.join(required)}"
    )


def _column_names(path: Path, lines: Sequence[str]) -> tuple[str, list[str]]:
    """The separator, and a name for each field of a row. `lines` start at the header."""
    try:
        separator = csv.Sniffer().sniff(lines[0], _SEPARATORS).delimiter
    except csv.Error:
        raise ValueError(
            f"{path}: the columns must be separated by commas, semicolons, tabs or bars"
        ) from None
    rows = ([field.strip() for field in row] for row in csv.reader(lines, delimiter=separator))
    names = [name.strip('"').lower() for name in next(rows)]
    while not names[-1]:
        names.pop()
    trailing = next(filter(any, rows), [])[len(names) :]
    return separator, names if any(trailing) else names + trailing


def _parse_rows(
    table: Table, body: memoryview, separator: str, names: list[str], wanted: list[str]
) -> Table:
    import pyarrow as pa
    from pyarrow import csv as arrow_csv

    def read(on_ragged_row: Callable[[Any], str] | None) -> Any:
        return arrow_csv.read_csv(
            pa.py_buffer(body),
            arrow_csv.ReadOptions(column_names=names, use_threads=on_ragged_row is None),
            arrow_csv.ParseOptions(
                delimiter=separator, ignore_empty_lines=False, invalid_row_handler=on_ragged_row
            ),
            arrow_csv.ConvertOptions(
                include_columns=wanted,
                column_types=dict.fromkeys(wanted, pa.dictionary(pa.int32(), pa.string())),
                check_utf8=False,
            ),
        )

    ragged = []

    def skip_if_blank(row: Any) -> str:
        ragged.append(row)
        return "error" if row.text.strip(separator + " \t") else "skip"

    try:
        rows = read(None)
    except pa.ArrowInvalid:
        # Arrow knows line numbers only on one thread.
        try:
            rows = read(skip_if_blank)
        except pa.ArrowInvalid as error:
            if not ragged:
                raise ValueError(f"{table.path} is not a readable table: {error}") from None
            row = ragged[-1]
            raise ValueError(
                f"{table.where(row.number - 1)}: expected {row.expected_columns} fields but found "
                f"{row.actual_columns} in {row.text[:60]!r}; the file may be cut off, or this "
                "line may need mending"
            ) from None
        parsed = np.ones(len(rows) + len(ragged), bool)
        parsed[[row.number - 1 for row in ragged]] = False
        table = replace(table, kept=(parsed,))
    return replace(table, columns={name: _to_column(rows[name]) for name in wanted})


def _to_column(chunks: Any) -> Column[str]:
    array = chunks.combine_chunks()
    # Through the buffer, since Arrow's to_numpy imports pandas.
    codes = np.frombuffer(array.indices.buffers()[1], np.int32, len(array), 4 * array.offset)
    return Column(codes, [text.strip() for text in array.dictionary.to_pylist()])
