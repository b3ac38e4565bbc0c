"""The files that ``--out`` writes."""

import json
from collections.abc import Mapping, Sequence
from pathlib import Path
from typing import TYPE_CHECKING, Any

from sygno_fast.analysis import Polarization
from sygno_fast.io.files import staged

if TYPE_CHECKING:
    import pandas as pd

_SUMMARY = "summary.json"
_FILES = (_SUMMARY, "members.csv", "edges.csv", "balance.png", "balance.pdf")
_DPI = 300  # what journals ask of figures
_FORMULA_STARTS = ("=", "+", "-", "@", "\t", "\r")


def to_json(found: Mapping[str, Any]) -> str:
    return json.dumps(found, indent=2, allow_nan=False)


def check_destination(directory: Path) -> None:
    """Refuse to replace anything but an earlier run's results."""
    summary = directory / _SUMMARY
    ours = summary.is_file() and b'"sygno_fast":' in summary.read_bytes()
    for path in (directory / name for name in _FILES):
        if path.exists() and not (ours and path.is_file()):
            raise ValueError(f"{path} is not from an earlier run; move it, or choose another --out")


def write_results(
    directory: Path, result: Polarization, found: Mapping[str, Any], highlight: Sequence[str]
) -> Sequence[str]:
    """Write all of the files or none, and return their names."""
    from matplotlib.figure import Figure

    from sygno_fast import plot

    figure = Figure()
    plot.balance(result, plot.new_axes(figure), highlight=highlight)
    summary, members, edges, *pictures = _FILES
    with staged(directory) as scratch:
        (scratch / summary).write_text(to_json(found) + "\n", encoding="utf-8")
        _write_table(result.members.reset_index(names="id"), scratch / members)
        _write_table(result.edges, scratch / edges)
        for picture in pictures:
            figure.savefig(scratch / picture, dpi=_DPI)
    return _FILES


def _write_table(table: "pd.DataFrame", path: Path) -> None:
    def as_text(value: object) -> object:
        formula = isinstance(value, str) and value.startswith(_FORMULA_STARTS)
        return f"'{value}" if formula else value

    for column in table.select_dtypes(exclude=["number", "bool"]):
        table[column] = table[column].map(as_text)
    table.to_csv(path, index=False, encoding="utf-8")
