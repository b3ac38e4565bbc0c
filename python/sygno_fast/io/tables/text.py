"""Delimited text: finding its separator and its header, and reading its rows."""

import codecs
import csv
import re
import statistics
from collections.abc import Callable, Collection, Sequence
from dataclasses import replace
from itertools import islice
from pathlib import Path
from typing import Any

import numpy as np
from numpy.typing import NDArray

from sygno_fast import _core
from sygno_fast.io.tables.columns import Block, Column, Table
from sygno_fast.io.tables.options import TableOptions
from sygno_fast.io.tables.rows import Text, line_of, split_pieces
from sygno_fast.io.tables.source import HEAD_ROWS, Source, find_header, to_numpy
from sygno_fast.io.tables.values import to_number, trimmed
from sygno_fast.runtime import InputError, Message, Option, map_in_order

COMMENT = re.compile(r"%|#(\s|$)")
# In order of preference, since a file with semicolons may have a decimal comma on every line.
_SEPARATORS = "\t;|, "


def _find_separator(lines: Sequence[str]) -> str:
    """Return the first separator that most lines hold, unless the header lacks it."""
    unquoted = re.sub(r'"[^"]*"', "x", "".join(lines)).replace("\r", "\n").split("\n")
    rows = list(islice((s for s in unquoted if s.strip() and not COMMENT.match(s)), HEAD_ROWS))
    chosen, first = "", 0
    for separator in _SEPARATORS if rows else "":
        counts = [len(s.split()) - 1 if separator == " " else s.count(separator) for s in rows]
        usual = statistics.mode(counts[len(counts) // 4 :][::-1])
        # The rows' text may share punctuation. The header then lies above the first line with it.
        above = first > 0 and counts[first - 1] == counts[first] == usual > (separator == " ")
        if usual and (not chosen or above):
            chosen, first = separator, next(row for row, count in enumerate(counts) if count)
            if first == 0:
                break
    return chosen or ","


def _first_rows(
    label: str, lines: list[str], options: TableOptions
) -> list[tuple[range, list[str]]]:
    """Return the lines and the cells of the first rows that are not blank or comments."""
    start = above = options.skip_rows or 0
    if options.separator == " ":
        lines = [line.replace("\t", " ").strip() + "\n" for line in lines]
    reader = csv.reader(lines[start:], delimiter=options.separator or ",", skipinitialspace=True)
    rows = []
    try:
        for cells in reader:
            # A header that the user points to may start like a comment.
            asked = options.header and above == options.skip_rows
            if any(map(str.strip, cells)) and (asked or not COMMENT.match(lines[above])):
                rows.append((range(above, start + reader.line_num), trimmed(cells, lines[above])))
            above = start + reader.line_num
            if len(rows) == HEAD_ROWS + int(options.header or 0):
                break
    except csv.Error as error:
        raise ValueError(f"{label}, line {above + 1}: {error}; is a quote left open?") from None
    if not rows:
        raise ValueError(f"{label} has no rows" if "".join(lines).strip() else f"{label} is empty")
    return rows


def _evened(top: list[list[str]], fill: bool) -> list[list[str]]:
    """Make the first row as wide as the next, or with `fill` all rows as wide as the widest."""
    if fill:
        width = max(map(len, top))
        return [cells + [""] * (width - len(cells)) for cells in top]
    # A trailing separator may be on the header alone, or on the rows alone.
    first, second = top[0], top[:2][-1]
    if any(first[len(second) :]) or any(second[len(first) :]):
        return top
    return [(first + [""] * len(second))[: len(second)], *top[1:]]


class TextSource(Source):
    def __init__(
        self, path: Path, label: str, usual_words: Collection[str], options: TableOptions
    ) -> None:
        self._text = Text(path, label, options)
        self._stored, lines = self._text.head()
        self._separator = options.separator or _find_separator(lines[options.skip_rows :])
        options = replace(options, separator=self._separator)
        rows = _first_rows(label, lines, options)
        top = [cells for _, cells in rows]
        # R's write.table numbers the rows in quotes, and gives that column no cell in the header.
        one_short = len(top) > 1 and len(top[0]) + 1 == len(top[1])
        if one_short and lines[rows[1][0].start].startswith('"1"'):
            top[0] = ["", *top[0]]
        place = find_header(top, usual_words) if options.skip_rows is None else 0
        titles = [(span.start, cells) for span, cells in rows[:place]]
        self._spans = [span for span, _ in rows[place:]]
        top = _evened(top[place:], fill=options.short_rows == "fill")
        above = self._spans[0].start
        preamble = [line.strip() for line in lines[:above]]
        options = replace(options, skip_rows=above or options.skip_rows)
        super().__init__(path, label, "text", options, top, preamble, titles)

    @property
    def encoding(self) -> str:
        return self._text.encoding

    def _body(self) -> tuple[int, int]:
        """Return the number of lines, and of bytes, above the first row."""
        self._require_rows(len(self.sample))
        lines = self._spans[len(self.headers) - 1].stop if self.headers else self._spans[0].start
        marked = not lines and self._stored[0].startswith(codecs.BOM_UTF8)
        return lines, len(codecs.BOM_UTF8) if marked else sum(map(len, self._stored[:lines]))

    def _split(
        self, groups: Sequence[Sequence[str]]
    ) -> tuple[list[Column[str]], Callable[[int], str]]:
        """Read each group of columns as one column, which has their cells row by row."""
        places = [list(map(self.places.__getitem__, names)) for names in groups]
        above, start = self._body()
        # A header of numbers could also be a row of data.
        headers = [
            b"".join(self._stored[span.start : span.stop])
            .rstrip(b"\r\n")
            .removeprefix(codecs.BOM_UTF8)
            for span, cells in zip(self._spans, self.headers, strict=False)
            if any(cell and to_number(cell) is None for cell in cells)
        ]
        fill, width = self.options.short_rows == "fill", len(self.names)
        # A piece may end inside quotes. Only the file as a whole shows whether they are closed.
        for whole in (False, True):
            splitter = _core.RowSplitter(self._separator, width, fill, headers, places)
            # Threads would only wait for each other at an encoder that all columns share.
            threads = 1 if len(groups) == 1 else None
            parts = split_pieces(splitter, self._text.pieces(start, whole=whole), threads)
            if not parts[-1].open_quote:
                break
        line = above + sum(part.n_lines for part in parts) + 1
        _refuse_fault(parts[-1], width, f"{self.label}, line {line}")
        columns = [
            Column(np.concatenate([part.codes.pop(0) for part in parts]), self._text.cells(*stored))
            for stored in splitter.texts()
        ]
        return columns, lambda row: f"{self.label}, line {above + line_of(row, parts) + 1}"

    def _read(self, names: Sequence[str]) -> Table:
        columns, where = self._split([[name] for name in names])
        return Table(dict(zip(names, columns, strict=True)), where)

    def _read_pair(self, pair: Sequence[str], others: Sequence[str]) -> Table:
        (both, *columns), where = self._split([pair, *([name] for name in others)])
        halves = [Column(both.codes[side::2], both.values) for side in (0, 1)]
        return Table(dict(zip((*pair, *others), halves + columns, strict=True)), where)

    def _read_block(self) -> Block:
        [cells], where = self._split([self.names])
        return Block(self.names, cells.codes.reshape(-1, len(self.names)), cells.values, where)

    def read_numbers(self, names: Sequence[str], types: Sequence[str]) -> list[NDArray[Any]] | None:
        separator, places = self._separator, [self.places[name] for name in names]

        def parse(piece: bytes) -> list[NDArray[Any]]:
            piece = _with_single_spaces(piece) if separator == " " else piece
            integers = _core.read_integer_rows(piece, separator, len(self.names), places)
            return integers or _parse_numbers(piece, separator, self.names, names, types)

        try:
            parts = list(map_in_order(parse, self._text.pieces(self._body()[1])))
        except ValueError:
            return None
        return [
            np.concatenate(pieces, dtype=kind if kind == "float64" else None)
            for pieces, kind in zip(zip(*parts, strict=True), types, strict=True)
        ]


def _refuse_fault(rows: _core.SplitRows, width: int, where: str) -> None:
    """Raise an error if the splitting stopped at a faulty row."""
    if rows.open_quote:
        raise ValueError(f"{where}: a quote is left open; close it, or delete it")
    if not rows.wrong_width:
        return
    if rows.wrong_width < width:
        remedy = Message("fill short rows with ", Option("short_rows", "fill"))
    else:
        remedy = Message("name the ", Option("separator"))
    raise InputError(
        f"{where}: expected {width} fields but found {rows.wrong_width}; the file may be cut off. "
        "Mend the line, ",
        remedy,
        ", or leave out titles with ",
        Option("skip_rows"),
        " and footers with ",
        Option("skip_footer"),
    )


def _with_single_spaces(piece: bytes) -> bytes:
    piece = piece.replace(b"\t", b" ").replace(b"\r\n", b"\n")
    while b"  " in piece:
        piece = piece.replace(b"  ", b" ")
    return piece.replace(b"\n ", b"\n").replace(b" \n", b"\n").strip(b" ")


def _parse_numbers(
    piece: bytes, separator: str, header: list[str], names: Sequence[str], types: Sequence[str]
) -> list[NDArray[Any]]:
    """Parse the named columns with Arrow, or raise a ValueError if a cell is not of its type."""
    import pyarrow as pa
    from pyarrow import csv as arrow_csv

    kinds = dict(zip(names, types, strict=True))
    rows = arrow_csv.read_csv(
        pa.py_buffer(piece),
        arrow_csv.ReadOptions(column_names=header, block_size=len(piece) + 1, use_threads=False),
        arrow_csv.ParseOptions(delimiter=separator),
        arrow_csv.ConvertOptions(include_columns=names, column_types=kinds, null_values=[]),
    )
    if b'"' in piece and len(rows) != len(piece.splitlines()):
        raise ValueError("a quote may be left open")
    return [to_numpy(rows[name].chunks, kinds[name]) for name in names]
