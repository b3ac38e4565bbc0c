"""Who belongs to what: a long table, or a matrix of members by items."""

from collections.abc import Hashable, Mapping, Sequence
from dataclasses import dataclass, field
from itertools import chain
from typing import Any

import numpy as np
from numpy.typing import NDArray

from sygno_fast.io.details import id_column
from sygno_fast.io.layout import Layout
from sygno_fast.io.tables import Source, Table, concatenate, open_tables
from sygno_fast.io.tables.values import UNKNOWN, words_of
from sygno_fast.model.records import hashable_values
from sygno_fast.runtime import InputError, Option, refuse_options

_COLUMNS = {
    "member": (
        "member memberid icpsr",
        "legislator senator sponsor cosponsor person author user actor agent entity",
        "name",
    ),
    "item": ("item itemid", "bill billid event paper artifact committee group topic"),
    "party": ("party",),
}
_USUAL_WORDS = words_of(*chain(*_COLUMNS.values()))
_MARKS = {"": False, "0": False, "0.0": False, "false": False, "1": True, "1.0": True, "true": True}


@dataclass(frozen=True)
class Memberships:
    """The member at each place in `holders` has the matching one of `items`. A pair may repeat."""

    holders: NDArray[np.integer]
    items: NDArray[np.integer]
    n_items: int
    members: Sequence[Hashable]
    attributes: Mapping[str, Sequence[Any]] = field(default_factory=dict)
    title: str = ""
    read_as: str = ""


def read_memberships(
    table: Any, member: str | None, item: str | None, options: Mapping[str, Any]
) -> Memberships:
    """Read a matrix, or any tables. `options` are the fields of `TableOptions`."""
    asked = {"member": member, "item": item}
    if _is_matrix(table, asked):
        refuse_options("tables, and this is a matrix", asked | dict(options))
        return _from_matrix(table)
    sources = open_tables(table, _USUAL_WORDS, **options)
    layouts = [_guess_layout(source, asked) for source in sources]
    if all(layout.shape == "long" for layout in layouts):
        return _from_long(sources, layouts)
    if len(sources) > 1:
        raise ValueError("only long tables can be joined; give a matrix as one file")
    return _from_wide(sources[0], layouts[0])


def _is_matrix(table: Any, asked: Mapping[str, str | None]) -> bool:
    """Tell whether this is an array, or a frame of numbers with no usual column name."""
    if isinstance(table, list | tuple):
        return bool(table) and isinstance(table[0], list | tuple | np.ndarray)
    if hasattr(table, "iloc") and table.ndim == 2:
        long = any(asked.values()) or _USUAL_WORDS & {str(name).lower() for name in table.columns}
        numeric = all(kind.kind in "biuf" for kind in table.dtypes)
        return not long and numeric and (table.shape[1] != 2 or table.isin([0, 1]).all(axis=None))
    return hasattr(table, "tocsr") or (isinstance(table, np.ndarray) and not table.dtype.names)


def _from_matrix(table: Any) -> Memberships:
    cells = table
    if hasattr(table, "iloc"):
        cells = table.to_numpy(np.float32, na_value=np.nan)
    elif isinstance(table, list | tuple):
        if len({len(row) if hasattr(row, "__len__") else None for row in table}) > 1:
            raise ValueError("the rows of a matrix of members by items must be of one length")
        cells = np.array(table)
    if cells.ndim != 2 or 0 in cells.shape or cells.dtype.kind not in "biuf":
        raise ValueError(
            "a matrix needs a row for each member and a column for each item, filled with 0 and 1; "
            "give pairs of member and item as a frame or a dict of two columns"
        )
    if hasattr(cells, "tocsr"):
        entries = cells.astype(np.float32).tocsr(copy=True)
        entries.sum_duplicates()
        entries.eliminate_zeros()
        (holders, items), marks = entries.nonzero(), entries.data
    else:
        # This is several times as fast as asking for both indices at once.
        flat = np.asarray(cells).ravel()
        places = np.flatnonzero(flat != 0)
        (holders, items), marks = np.divmod(places, cells.shape[1]), flat[places]
    if len(others := marks[marks != 1]):
        raise InputError(
            f"a matrix of members by items holds only 0 and 1, but this has {others[0]:g}; if any "
            "positive entry is a membership, pass matrix > 0, and for a long table give ",
            Option("member"),
            " and ",
            Option("item"),
        )
    named = hasattr(table, "iloc")
    if named and not table.index.is_unique:
        repeated = table.index[table.index.duplicated()][0]
        raise ValueError(f"the member {repeated!r} has several rows in the matrix; join them")
    members = hashable_values(table.index) if named else range(cells.shape[0])
    return Memberships(holders, items, cells.shape[1], members)


def _guess_layout(source: Source, asked: Mapping[str, str | None]) -> Layout:
    """Find the columns of members and items, or else a column of members before marks of 0 or 1."""
    found = source.find_roles(_COLUMNS, asked)
    names = [name for name in source.names if name != source.row_numbers]
    missing = [role for role in asked if not found[role]]
    unused = [name for name in names if name not in found.values()]
    if len(missing) == len(unused) == 1:
        found[missing.pop()] = unused.pop()
    if missing and not asked["item"] and len(source.names) > 2:
        found |= {"member": found["member"] or source.names[0], "item": None}
        items = [name for name in source.names if name not in found.values()]
        if all(cell.lower() in _MARKS for name in items for cell in source.sampled(name)):
            roles = {name: role for role, name in found.items() if name}
            roles |= dict.fromkeys(items, "item")
            return source.layout("memberships", "members-as-rows", roles)
    if missing:
        raise source.ask_for_roles(missing)
    if found["member"] == found["item"]:
        raise InputError(Option("member"), " and ", Option("item"), " must be different columns")
    # The column that is read as members or items is that, whatever its name.
    roles = {name: role for role, name in reversed(found.items()) if name}
    return source.layout("memberships", "long", dict.fromkeys(names, "unused") | roles)


def _read_roles(source: Source, layout: Layout, *roles: str) -> Table:
    names = {role: name for role in roles for name in layout.columns(role)}
    return source.read_as(names, typed=True)


def _from_long(sources: Sequence[Source], layouts: Sequence[Layout]) -> Memberships:
    rows = concatenate(
        [_read_roles(s, layout, *_COLUMNS) for s, layout in zip(sources, layouts, strict=True)]
    )
    items = id_column(rows, "item", all(source.typed for source in sources)).ranked()
    return _collect(rows, slice(None), items.codes, sources, layouts[0])


def _from_wide(source: Source, layout: Layout) -> Memberships:
    block = source.read_block()
    names = layout.columns("item")
    codes = block.codes[:, [source.places[name] for name in names]]
    texts = ["" if value is None else str(value).lower() for value in block.values]
    marks = np.array([_MARKS.get(text, -1) for text in texts], np.int8)[codes]
    for row, column in np.argwhere(marks < 0)[:1].tolist():
        cell = block.values[codes[row, column]]
        raise ValueError(f"{block.where(row)}: {names[column]} is {cell!r}, but must be 0 or 1")
    roles = {role: name for role in ("member", "party") for name in layout.columns(role)}
    details = block.table(roles.values())
    rows = Table({role: details.columns[name] for role, name in roles.items()}, block.where)
    holders, items = np.nonzero(marks)
    return _collect(rows, holders, items, [source], layout)


def _collect(
    rows: Table, holders: Any, items: Any, sources: Sequence[Source], layout: Layout
) -> Memberships:
    """Give the member in each of the rows `holders` the matching one of `items`."""
    members = id_column(rows, "member", all(source.typed for source in sources)).ranked()
    attributes = {}
    if party := rows.columns.get("party"):
        known = np.flatnonzero(~party.matches("", None, *UNKNOWN))
        last = np.full(len(members.values), -1)
        np.maximum.at(last, members.codes[known], known)
        attributes["party"] = [party[row] if row >= 0 else None for row in last.tolist()]
    pairs = members.codes[holders], items, int(items.max(initial=0)) + 1
    return Memberships(*pairs, tuple(members.values), attributes, sources[0].title, str(layout))
