"""Reading files, and writing them so that a failure leaves the old ones whole."""

import codecs
import csv
import errno
import os
import shutil
from collections.abc import Iterator, Mapping, Sequence
from contextlib import contextmanager, suppress
from pathlib import Path
from typing import IO, TYPE_CHECKING, Any, TypeAlias

import numpy as np
from numpy.typing import NDArray

from sygno_fast.runtime import InputError, Option, map_in_order, require_type

if TYPE_CHECKING:
    import pandas as pd

FilePath: TypeAlias = str | os.PathLike[str]

_COMPRESSIONS = (".gz", ".bz2", ".xz", ".zst")
_ROWS_AT_ONCE = 1 << 14
FORMULA_STARTS = ("=", "+", "-", "@", "\t", "\r")


def as_path(option: str, path: FilePath) -> Path:
    require_type(option, path, str | os.PathLike, "a path")
    return Path(path)


def plain_name(path: Path) -> Path:
    """Return the file's name without the suffix of its compression."""
    return Path(path.stem if path.suffix.lower() in _COMPRESSIONS else path.name)


@contextmanager
def opened(path: Path, label: str | None = None) -> Iterator[IO[bytes]]:
    """Open the file's bytes, whatever its compression."""
    from xopen import xopen

    if path.is_dir():  # Windows would say only that permission is denied.
        raise IsADirectoryError(errno.EISDIR, "Is a folder, not a file", str(path))
    with path.open("rb") as stored:
        try:
            with xopen(stored, "rb", threads=0) as stream:
                yield stream
        except (ValueError, MemoryError):
            raise
        except Exception as error:  # each decompressor and parser has exception types of its own
            raise ValueError(
                f"{label or path.name} is cut off or damaged ({error}); download or copy it again"
            ) from error


def decode(data: bytes, encoding: str | None = None, label: object = "the file") -> tuple[str, str]:
    """Return the text and its encoding, which by default is UTF-8, UTF-16 or Windows-1252."""
    marked = data.startswith((codecs.BOM_UTF16_LE, codecs.BOM_UTF16_BE))
    tried = encoding or ("utf-16" if marked else "utf-8")
    try:
        return data.decode(tried).removeprefix("\ufeff"), tried
    except (LookupError, TypeError):
        raise InputError(Option("encoding", encoding), " names no known encoding") from None
    except UnicodeDecodeError as error:
        # Text that is UTF-8 up to a bad byte is damaged or mixed, and is not Windows-1252.
        if not encoding and data[: error.start].isascii() and not marked:
            with suppress(UnicodeDecodeError):
                return data.decode("windows-1252"), "windows-1252"
        raise InputError(
            f"{label} is not {encoding or 'UTF-8, UTF-16 or Windows-1252'} text, as it holds "
            f"{data[error.start : error.start + 8]!r}; name its encoding, such as shift_jis, with ",
            Option("encoding"),
        ) from None


def read_text(path: Path, encoding: str | None = None) -> str:
    with opened(path) as stream:
        return decode(stream.read(), encoding, path.name)[0]


@contextmanager
def staged(directory: Path) -> Iterator[Path]:
    """A scratch folder whose files move into `directory` only if the block succeeds."""
    directory.mkdir(parents=True, exist_ok=True)
    # On Windows, files from one of tempfile's private folders would stay private after the move.
    scratch = directory / f".partial-{os.urandom(6).hex()}"
    scratch.mkdir()
    try:
        yield scratch
        names = sorted(file.name for file in scratch.iterdir())
        for name in names:
            _require_replaceable(directory / name)
        for name in names:
            (scratch / name).replace(directory / name)
    finally:
        shutil.rmtree(scratch, ignore_errors=True)


def _require_replaceable(path: Path) -> None:
    """Rename a file to itself, which changes nothing but fails on Windows if the file is open."""
    try:
        with suppress(FileNotFoundError):
            path.replace(path)
    except PermissionError as error:
        raise PermissionError(
            f"{path} cannot be replaced; if it is open in another program, close it and try again"
        ) from error


def no_formula(value: object) -> object:
    """Text that a spreadsheet would run as a formula gets an apostrophe, which our readers drop."""
    return f"'{value}" if isinstance(value, str) and value.startswith(FORMULA_STARTS) else value


def arrow_numbers(numbers: NDArray[Any]) -> Any:
    """Make an Arrow array from its buffer, since ``pyarrow.array`` imports pandas."""
    import pyarrow as pa

    buffers = [None, pa.py_buffer(np.ascontiguousarray(numbers))]
    return pa.Array.from_buffers(pa.from_numpy_dtype(numbers.dtype), len(numbers), buffers)


def arrow_lines(texts: Sequence[Any]) -> Any:
    """Do the same for texts that have no line break."""
    import pyarrow as pa

    lines = "\n".join([*texts, ""]).encode()
    breaks = np.flatnonzero(np.frombuffer(lines, np.uint8) == ord("\n"))
    offsets = np.append(0, breaks - np.arange(len(breaks))).astype(np.int64)
    buffers = [None, pa.py_buffer(offsets), pa.py_buffer(lines.replace(b"\n", b""))]
    return pa.Array.from_buffers(pa.large_string(), len(texts), buffers)


def write_columns(columns: Mapping[str, Any], path: Path, *, quoted: bool) -> None:
    """Write columns of Arrow's types, far faster than `write_csv`, but escape no formula."""
    import pyarrow as pa
    from pyarrow import csv as arrow_csv

    table = pa.Table.from_arrays(list(columns.values()), list(columns))
    options = arrow_csv.WriteOptions(
        include_header=False, batch_size=_ROWS_AT_ONCE, quoting_style="needed" if quoted else "none"
    )

    def spell(first: int) -> Any:
        text = pa.BufferOutputStream()
        arrow_csv.write_csv(table.slice(first, _ROWS_AT_ONCE), text, options)
        return text.getvalue()

    with path.open("wb") as file:
        file.write(f"{','.join(columns)}\n".encode())
        file.writelines(map_in_order(spell, range(0, len(table), _ROWS_AT_ONCE)))


def write_plain_columns(columns: Sequence[tuple[Any, Sequence[Any]]], path: Path) -> None:
    """Write named columns of Python values, with a blank for None, and without importing pandas."""
    cells = (map(no_formula, (name, *values)) for name, values in columns)
    with path.open("w", encoding="utf-8", newline="") as file:
        csv.writer(file, lineterminator="\n").writerows(zip(*cells, strict=True))


def write_csv(table: "pd.DataFrame", path: Path) -> None:
    if _is_plainly_numeric(table):
        write_columns({name: _as_texts(table[name]) for name in table.columns}, path, quoted=False)
        return
    table = table.copy()
    for name in table.select_dtypes(exclude=["number", "bool"]):
        table[name] = table[name].astype(object).map(no_formula)
    # With one column and no quotes, the spaces in names would pass for separators.
    quoting: Any = csv.QUOTE_MINIMAL if table.shape[1] > 1 else csv.QUOTE_NONNUMERIC
    table.rename(columns=no_formula).to_csv(
        path, index=False, encoding="utf-8", quoting=quoting, lineterminator="\n"
    )


def _is_plainly_numeric(table: "pd.DataFrame") -> bool:
    """Tell whether no header or cell could need quotes or escaping, as in a list of edges."""
    plain_names = all(isinstance(name, str) and name.isidentifier() for name in table.columns)
    numeric = all(str(dtype) in ("bool", "int32", "int64", "float64") for dtype in table.dtypes)
    return plain_names and numeric and table.columns.is_unique and table.shape[1] > 1


def _as_texts(column: "pd.Series") -> Any:
    """Spell the values as pandas does, but each distinct one only once."""
    import pyarrow as pa

    codes, values = column.factorize()
    texts = pa.array(list(map(str, values.tolist())), pa.string())
    return texts.take(pa.array(codes, mask=codes < 0))
