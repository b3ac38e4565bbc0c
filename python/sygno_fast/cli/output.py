"""The files that ``--out`` writes."""

import json
from collections.abc import Mapping, Sequence
from pathlib import Path
from typing import Any

from sygno_fast.analysis import Polarization
from sygno_fast.io.files import staged, write_csv

RESULT_FILES = ("summary.json", "members.csv", "edges.csv", "balance.png", "balance.pdf")
_DPI = 300  # what journals ask of figures


def to_json(found: Mapping[str, Any]) -> str:
    return json.dumps(found, indent=2, allow_nan=False, default=str)


def check_destination(directory: Path, files: Sequence[str]) -> None:
    """Refuse to replace anything but an earlier run's results, which the first file marks."""
    summary = directory / files[0]
    ours = summary.is_file() and b'"sygno_fast":' in summary.read_bytes()
    for path in (directory / name for name in files):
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
    summary, members, edges, *pictures = RESULT_FILES
    with staged(directory) as scratch:
        (scratch / summary).write_text(to_json(found) + "\n", encoding="utf-8")
        write_csv(
            result.members.rename_axis("id").reset_index(allow_duplicates=True), scratch / members
        )
        write_csv(result.edges, scratch / edges)
        for picture in pictures:
            figure.savefig(scratch / picture, dpi=_DPI)
    return RESULT_FILES
