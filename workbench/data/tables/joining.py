"""Putting the rows of several tables in one order: by identifiers, or else as they stand."""

from collections.abc import Mapping, Sequence
from dataclasses import dataclass, field, replace
from pathlib import Path

from workbench.base.errors import WorkbenchError
from workbench.data.dataset import View
from workbench.data.names import natural_order, repeated, some
from workbench.data.reading import Reading
from workbench.data.tables.identifiers import are_row_numbers, loosely, without_additions
from workbench.data.tables.labels import labelled_rows
from workbench.data.tables.roles import Key, Table
from workbench.data.typed_options import flags, question
from workbench.data.views import ROLES, view_of_rows

Order = list[int | None]
"""For each row of the labelled table, its row in another, if it has one there."""


@dataclass
class Joined:
    """The views, and the other columns by their arguments' names in `view_set`."""

    views: dict[str, View] = field(default_factory=dict)
    described: dict[str, list[str]] = field(default_factory=dict)


def join(reading: Reading, tables: Mapping[str, Table], sides: Mapping[str, list[str]]) -> Joined:
    """Every table's rows in the order of the first one that has labels.

    Parameters
    ----------
    reading : Reading
    tables : mapping of str to Table
        At least one has labels.
    sides : mapping of str to list of str
        The side of each row, for the tables that came in a file for each.

    Returns
    -------
    Joined
        Without the tables that don't fit, which are noted as problems.
    """
    tables = {name: _with_sides(table, sides.get(name)) for name, table in tables.items()}
    lead = next(name for name, table in tables.items() if "labels" in table.described)
    first, (orders, keys) = tables[lead], _orders(reading, tables, lead)
    column = next(c.name for c in reading.found.columns if (c.table, c.role) == (lead, "label"))
    subject = f"{first.sheet.path}: the column {column!r}"
    rows = labelled_rows(reading, subject, first.described["labels"], first.sheet.lines)
    rows = [row for row in rows if all(order[row] is not None for order in orders.values())]
    joined = Joined(described={role: _taken(c, rows) for role, c in first.described.items()})
    for name in (name for name in tables if name in orders):
        with reading.noting_problems():
            _add(joined, name, tables[name], [orders[name][row] or 0 for row in rows])
    keys = [replace(key, cells=_taken(key.cells, rows)) for key in keys]
    if names := _item_names(reading, keys, joined):
        joined.described["item_names"] = names
    return joined


def _orders(
    reading: Reading, tables: Mapping[str, Table], lead: str
) -> tuple[dict[str, Order], list[Key]]:
    """The order of each table that fits, and all their keys in the order of the labelled one."""
    first = tables[lead]
    orders, known = {lead: Order(range(len(first.sheet)))}, list(first.keys)
    waiting, unnamed = [name for name in tables if name != lead], []
    while waiting:
        # A table that shares no identifier with the first may share one with another.
        named = next((name for name in waiting if _best_keys(known, tables[name].keys)), None)
        name = waiting.pop(waiting.index(named) if named else 0)
        table = tables[name]
        if not named and table.view is None and not table.described:
            reading.warnings.append(f"{name} has neither numbers nor these items, and is not used.")
            continue
        with reading.noting_problems():
            order = orders[name] = _order(reading, name, table, first, known)
            known += [replace(key, cells=_taken(key.cells, order)) for key in table.keys]
            unnamed += [] if named else [name]
    if unnamed:
        reading.found.notes.append(f"Matched to {lead} by the rows' order: {some(unnamed)}.")
    return orders, known


def _with_sides(table: Table, sides: list[str] | None) -> Table:
    """Each side's file may number its rows from the start."""
    if sides is None:
        return table
    keys = []
    for key in table.keys:
        parts = [
            [c for c, s in zip(key.cells, sides, strict=True) if s == side] for side in set(sides)
        ]
        if repeated(key.cells) and not any(map(repeated, parts)):
            if all(map(are_row_numbers, parts)):
                continue
            key = replace(key, cells=[f"{s}-{c}" for s, c in zip(sides, key.cells, strict=True)])
        keys.append(key)
    return replace(table, keys=keys, described={"split": sides} | table.described, is_stacked=True)


def _taken(cells: Sequence[str], rows: Sequence[int | None]) -> list[str]:
    return ["" if row is None else cells[row] for row in rows]


def _add(joined: Joined, name: str, table: Table, rows: list[int]) -> None:
    for role, cells in table.described.items():
        found = _taken(cells, rows)
        _check_same(table, found, joined.described.setdefault(role, found), role)
    if table.view is not None:
        joined.views[name] = view_of_rows(table.view, rows)


def _is_distinct(key: Key) -> bool:
    return not repeated(filter(None, key.cells))


def _spelled_alike(first: Key, second: Key) -> tuple[list[str], list[str]]:
    if set(first.cells) >= set(second.cells) or set(first.cells) <= set(second.cells):
        return first.cells, second.cells
    one, other = (list(map(loosely, key.cells)) for key in (first, second))
    if set(one).isdisjoint(other):
        cut = without_additions(one, other)
        one, other = cut if set(cut[0]) == set(cut[1]) and all(cut[0]) else (one, other)
    is_clear = not repeated(filter(None, one)) and not repeated(filter(None, other))
    return (one, other) if is_clear else (first.cells, second.cells)


def _best_keys(known: Sequence[Key], own: Sequence[Key]) -> tuple[Key, Key] | None:
    """The two columns that name the same items. Mere row numbers agree whatever the rows are."""
    scored = []
    for wanted in filter(_is_distinct, known):
        for key in filter(_is_distinct, own):
            first, second = (set(cells) - {""} for cells in _spelled_alike(wanted, key))
            counters = are_row_numbers(wanted.cells) + are_row_numbers(key.cells)
            is_namesake = wanted.name.lower() == key.name.lower()
            overlap = len(first & second)
            is_partly = overlap > 0 if is_namesake else 2 * overlap > min(len(first), len(second))
            if counters < 2 and (first == second or (is_partly and (is_namesake or not counters))):
                is_index = wanted.name.startswith("column ") and key.name.startswith("column ")
                is_numbered = is_index and all(map(str.isdecimal, first))
                scored.append(((not is_numbered, overlap, -counters, is_namesake), wanted, key))
    return max(scored, key=lambda each: each[0])[1:] if scored else None


def _order(reading: Reading, name: str, table: Table, first: Table, known: list[Key]) -> Order:
    path, lead = table.sheet.path, Path(first.sheet.path).name
    if pair := _best_keys(known, table.keys):
        wanted, cells = _spelled_alike(*pair)
        if odd := (set(wanted) ^ set(cells)) - {""} | ({"an empty cell"} if "" in cells else set()):
            spelled = dict(zip(wanted + cells, pair[0].cells + pair[1].cells, strict=True))
            names = some(sorted((spelled.get(each, each) for each in odd), key=natural_order))
            cause = f"{path}: items are in only one of it and {lead}: {names}."
            if not reading.options.skip_incomplete:
                raise question(cause, {"To leave them out": {"skip_incomplete": True}})
            reading.warnings.append(f"{cause} They are left out.")
        reading.found.notes.append(f"{Path(path).name} is joined to {lead} by {pair[1].name}.")
        if all(key.name == "column 1" for key in pair) and any(
            are_row_numbers(k.cells) for k in pair
        ):
            reading.warnings.append(
                f"{Path(path).name} and {lead} are joined by their row numbers, which one of them "
                "has in another order. That is right only if neither was numbered afresh."
            )
        rows = {cell: row for row, cell in enumerate(cells) if cell}
        return [rows.get(cell) for cell in wanted]
    _check_order_can_serve(name, table, lead, known)
    if len(table.sheet) != len(first.sheet):
        is_near = abs(len(table.sheet) - len(first.sheet)) == 1
        raise WorkbenchError(
            f"{path}: has {len(table.sheet):,} rows, but {lead} has {len(first.sheet):,}. "
            "Give both a column of identifiers, or the same rows."
            + " If a first row is misread, say which it is by --header or --no-header."
            * is_near
        )
    said = f"The rows of {Path(path).name} are taken to be in the order of {lead}"
    is_named = [any(_names_items(key) for key in keys) for keys in (known, table.keys)]
    if table.is_stacked != first.is_stacked:
        reading.warnings.append(
            f"{said}, with the training rows first. Identifiers would be safer."
        )
    elif any(is_named) and not _agree(known, table.keys) and not reading.options.as_first_release:
        reading.warnings.append(f"{said}, as they share no identifiers.")
    return list(range(len(first.sheet)))


def _agree(known: list[Key], own: list[Key]) -> bool:
    """Whether identifiers that can't join two tables, since they repeat, are at least in step."""
    return any(key.cells == other.cells and _names_items(key) for key in own for other in known)


def _names_items(key: Key) -> bool:
    return key.is_meant and not are_row_numbers(key.cells)


def _check_order_can_serve(name: str, table: Table, lead: str, known: list[Key]) -> None:
    """Refuse identifiers that say the rows are other ones, or in another order."""
    ours, theirs = ([key for key in keys if key.is_meant] for keys in (table.keys, known))
    pairs = [(own, wanted) for own in ours for wanted in theirs]
    for keys in () if _agree(theirs, ours) else pairs:
        own, wanted = keys
        is_named = all(map(_names_items, keys))
        is_namesake = own.name.lower() == wanted.name.lower() and is_named
        twice = repeated(own.cells) or repeated(wanted.cells)
        if twice and (is_namesake or sorted(own.cells) == sorted(wanted.cells)):
            raise WorkbenchError(
                f"{table.sheet.path}: items share a name ({some(twice, 3)}), and are ordered "
                f"otherwise in {lead}. Give each row a name of its own in both."
            )
        # A sample's number and its run's may well rise together.
        is_mixed = any(key.cells != sorted(key.cells, key=natural_order) for key in keys)
        if not twice and (
            is_namesake or (is_mixed and (is_named or (own.cells[0] + wanted.cells[0]).isdecimal()))
        ):
            raise question(
                f"{table.sheet.path}: its identifiers ({some(own.cells, 3)}) are not those of "
                f"{lead} ({some(wanted.cells, 3)}). Give each row one name in both.",
                {
                    "If the rows are in the same order": {
                        "columns": {f"{name}:{k.name}": "unused" for k in ours}
                    }
                },
            )


def _item_names(reading: Reading, keys: list[Key], joined: Joined) -> list[str] | None:
    """The best identifiers. Those that repeat may tell which rows belong together."""
    meant = [key for key in keys if key.is_meant]
    distinct = [key for key in meant if _is_distinct(key) and all(key.cells)]
    shared = {key.name: key for key in meant if not _is_distinct(key)}
    if reading.options.as_first_release:
        return meant[0].cells if meant else None
    for name, key in shared.items():
        together = {"columns": {name: "group"}}
        if name.lower() in ROLES["item_names"] and not distinct:
            raise question(
                f"{reading.name}: items share a name: {some(repeated(key.cells))}.",
                {"If such rows belong together": together, "If not": {"columns": {name: "unused"}}},
            )
        if "groups" not in joined.described and not name.startswith("column "):
            reading.warnings.append(
                f"Rows share a {name}, which is not a feature. To keep such rows on one side of "
                f"the split: {flags(together)}"
            )
    return max(distinct, key=_names_items).cells if distinct else None


def _check_same(table: Table, column: list[str], expected: list[str], role: str) -> None:
    for number, (found, wanted) in enumerate(zip(column, expected, strict=True), 1):
        if found != wanted:
            raise WorkbenchError(
                f"{table.sheet.path}: its {role} differ from another table's: item {number} has "
                f"{found!r}, not {wanted!r}. Sort the tables alike, or add id columns."
            )
