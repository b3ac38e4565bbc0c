"""A report, and the files that it is saved as."""

import base64
import json
import math
from collections.abc import Callable, Iterable, Mapping, Sequence
from dataclasses import dataclass, field
from pathlib import Path
from typing import TYPE_CHECKING, Any

from sygno_fast.io.files import staged, write_csv

if TYPE_CHECKING:
    import pandas as pd
    from matplotlib.figure import Figure

_SUMMARY, _PAGE = "summary.json", "report.html"
_DPI = 300  # what journals ask of figures
_MOST_ROWS_ON_PAGE = 1000


@dataclass(frozen=True)
class Item:
    """A table or a figure, made only if it is saved. `make` is given an empty Figure to fill."""

    name: str
    caption: str
    make: Callable[..., Any]
    on_page: bool = True


@dataclass(frozen=True)
class Report:
    """
    Attributes
    ----------
    findings : sentences in plain words
    sections : the summary, as blocks of aligned lines
    data, settings : what the JSON holds; the settings are those needed to repeat the run
    """

    title: str
    findings: Sequence[str]
    sections: Sequence[Sequence[str]]
    data: Mapping[str, Any]
    tables: Sequence[Item] = ()
    figures: Sequence[Item] = ()
    settings: Mapping[str, Any] = field(default_factory=dict)

    def text(self) -> str:
        blocks = ("\n".join(map(one_line, lines)) for lines in self.sections)
        return "\n\n".join(filter(None, blocks))

    def json(self, **more: Any) -> str:
        return json.dumps(_plain({**self.data, **self.settings, **more}), indent=2, default=str)

    def save(self, directory: Path) -> list[str]:
        """Write all of the files or none, and return their names.

        The summary lists what has been written here, and nothing else is ever replaced.
        """
        from matplotlib.figure import Figure

        names = [_PAGE, _SUMMARY, *(f"{table.name}.csv" for table in self.tables)]
        names += [f"{figure.name}.{kind}" for figure in self.figures for kind in ("png", "pdf")]
        ours = _written_earlier(directory)
        for path in (directory / name for name in names):
            if path.exists() and not (path.name in ours and path.is_file()):
                raise ValueError(
                    f"{path} is not from an earlier run; move it, or choose another --out"
                )

        with staged(directory) as scratch:
            (scratch / _SUMMARY).write_text(
                self.json(files=sorted({*ours, *names})) + "\n", encoding="utf-8"
            )
            tables, pictures = [], []
            for item in self.figures:
                item.make(figure := Figure())
                for kind in ("png", "pdf"):
                    figure.savefig(scratch / f"{item.name}.{kind}", dpi=_DPI)
                if item.on_page:
                    pictures.append(
                        (
                            item,
                            base64.b64encode((scratch / f"{item.name}.png").read_bytes()).decode(),
                        )
                    )
            for item in self.tables:
                table = item.make()
                table = (
                    table.reset_index(allow_duplicates=True) if any(table.index.names) else table
                )
                write_csv(table, scratch / f"{item.name}.csv")
                tables += [(item, table)] * item.on_page
            (scratch / _PAGE).write_text(self._page(pictures, tables), encoding="utf-8")
        return names

    def _page(
        self, pictures: Iterable[tuple[Item, str]], tables: Iterable[tuple[Item, "pd.DataFrame"]]
    ) -> str:
        import jinja2

        templates = jinja2.Environment(
            loader=jinja2.PackageLoader("sygno_fast.report", "."), autoescape=True
        )
        return templates.get_template("page.html").render(
            report=self,
            pictures=pictures,
            tables=[(item, len(table), table.head(_MOST_ROWS_ON_PAGE)) for item, table in tables],
            cell=cell,
        )


def _written_earlier(directory: Path) -> set[str]:
    try:
        earlier = json.loads((directory / _SUMMARY).read_bytes())
        return set(earlier["files"]) if "sygno_fast" in earlier else set()
    except (OSError, ValueError, KeyError, TypeError):
        return set()


def _plain(value: Any) -> Any:
    """JSON has no NaN, no NumPy numbers and no keys but text."""
    if isinstance(value, Mapping):
        return {str(key): _plain(item) for key, item in value.items()}
    if isinstance(value, list | tuple):
        return list(map(_plain, value))
    value = value.item() if hasattr(value, "item") else value
    return None if isinstance(value, float) and not math.isfinite(value) else value


def cell(value: Any) -> str:
    if isinstance(value, float):
        return (
            ""
            if math.isnan(value)
            else f"{value:.0f}"
            if value.is_integer()
            else f"{value:.4g}"
            if abs(value) < 0.01
            else f"{value:.3f}"
        )
    return "" if value is None else str(value)


def one_line(text: str) -> str:
    """Text from a user's file, with nothing that a terminal would act on."""
    return "".join(character if character.isprintable() else " " for character in text)


def table_lines(table: "pd.DataFrame") -> list[str]:
    """The table with its index, aligned for a terminal."""
    flat = table.reset_index()
    rows = [
        list(map(str, flat.columns)),
        *([cell(v) for v in row] for row in flat.itertuples(False)),
    ]
    widths = [max(map(len, column)) for column in zip(*rows, strict=True)]
    numeric = [kind.kind in "iuf" for kind in flat.dtypes]
    return [
        "  "
        + "  ".join(
            text.rjust(w) if right else text.ljust(w)
            for text, w, right in zip(row, widths, numeric, strict=True)
        ).rstrip()
        for row in rows
    ]


def some(items: Sequence[str], separator: str = "; ", most: int = 6) -> str:
    more = [f"and {len(items) - most:,} more"] if len(items) > most else []
    return separator.join([*items[:most], *more])


def picture(
    name: str, caption: str, plot: str, *arguments: Any, on_page: bool = True, **options: Any
) -> Item:
    """A figure drawn by the function of this name in `sygno_fast.plot`, which loads only if it
    is."""

    def make(figure: "Figure") -> None:
        from sygno_fast import plot as plots

        getattr(plots, plot)(
            *arguments, figure if plot == "balance_grid" else plots.new_axes(figure), **options
        )

    return Item(name, caption, make, on_page)
