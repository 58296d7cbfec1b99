"""Putting the rows of several tables in one order: by identifiers, or else as they stand."""

from collections.abc import Mapping, Sequence
from dataclasses import dataclass, field, replace
from pathlib import Path

from workbench.base.errors import WorkbenchError
from workbench.data.data_frames import are_few
from workbench.data.dataset import View
from workbench.data.names import counted, natural_order, repeated, some
from workbench.data.reading import Reading
from workbench.data.tables.identifiers import are_row_numbers, loosely, without_additions
from workbench.data.tables.labels import labelled_rows
from workbench.data.tables.roles import Key, Table
from workbench.data.typed_options import flags, question
from workbench.data.view_forms import view_of_rows
from workbench.data.views import ROLES

Order = list[int | None]
"""For each item, its row in a table, if it has one there."""

_LEAVE_OUT = {"To leave them out": {"skip_incomplete": True}}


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
        Without the tables that don't fit, which are noted as problems. The items that only a later
        table has labels for come last.
    """
    tables = {name: _with_sides(table, sides.get(name)) for name, table in tables.items()}
    lead = next(name for name, table in tables.items() if "labels" in table.described)
    first, (orders, keys) = tables[lead], _orders(reading, tables, lead)
    tables = {name: table for name, table in tables.items() if name in orders}
    column = next(c.name for c in reading.found.columns if (c.table, c.role) == (lead, "label"))
    subject = f"{first.sheet.path}: the column {column!r}"
    rows = labelled_rows(reading, subject, first.described["labels"], first.sheet.lines)
    rows += range(len(first.sheet), len(orders[lead]))
    rows = _usable_rows(reading, tables, orders, rows, keys)
    joined = Joined()
    for name in dict.fromkeys([lead, *tables]):
        with reading.noting_problems():
            _describe(joined, tables[name], [orders[name][row] for row in rows])
    keys = [replace(key, cells=_taken(key.cells, rows)) for key in keys]
    for role, cells in joined.described.items():
        if not all(cells) and not reading.problems:
            lacking = _named(keys, [row for row, cell in enumerate(cells) if not cell])
            cause = f"{reading.name}: the table with the {role} lacks some items: {lacking}."
            raise question(cause, _LEAVE_OUT)
    for name, table in tables.items():
        with reading.noting_problems():
            _add_view(joined, name, table, [orders[name][row] for row in rows], keys)
    if names := _item_names(reading, keys, joined):
        joined.described["item_names"] = names
    return joined


def _usable_rows(
    reading: Reading,
    tables: Mapping[str, Table],
    orders: Mapping[str, Order],
    rows: list[int],
    keys: list[Key],
) -> list[int]:
    """The items that have a view or, with `skip_incomplete`, are in every table."""
    if reading.options.skip_incomplete:
        return [row for row in rows if all(order[row] is not None for order in orders.values())]
    viewed = [order for name, order in orders.items() if tables[name].view is not None]
    bare = [row for row in rows if viewed and all(order[row] is None for order in viewed)]
    if bare and not reading.problems:
        reading.warnings.append(f"Items that are in no view are left out: {_named(keys, bare)}.")
    return sorted(set(rows) - set(bare))


def _named(keys: Sequence[Key], rows: list[int]) -> str:
    best = sorted(keys, key=lambda key: not _names_items(key))
    return some(
        next((k.cells[row] for k in best if k.cells[row]), f"item {row + 1}") for row in rows
    )


def _orders(
    reading: Reading, tables: Mapping[str, Table], lead: str
) -> tuple[dict[str, Order], list[Key]]:
    """The order of each table that fits, and all their keys in the order of the items."""
    first = tables[lead]
    orders, known = {lead: Order(range(len(first.sheet)))}, list(first.keys)
    waiting, unnamed = [name for name in tables if name != lead], []
    if not reading.options.as_first_release:  # these may bring items that the others have too
        waiting.sort(key=lambda name: "labels" not in tables[name].described)
    while waiting:
        # A table that shares no identifier with the first may share one with another.
        pairs = ((name, _best_keys(known, tables[name].keys)) for name in waiting)
        name, pair = next((each for each in pairs if each[1]), (waiting[0], None))
        table = tables[waiting.pop(waiting.index(name))]
        if not pair and _is_aside(table, first):
            reading.warnings.append(f"{name} has neither numbers nor these items, and is not used.")
            continue
        with reading.noting_problems():
            count = len(orders[lead])
            if pair:
                order = _order_by_keys(reading, table, first, pair)
                new = _taken(pair[1].cells, order[count:])
                known = [
                    replace(key, cells=key.cells + (new if key is pair[0] else [""] * len(new)))
                    for key in known
                ]
                for earlier in orders.values():
                    earlier += [None] * len(new)
            else:
                order = _order_as_given(reading, name, table, first, known)
                order += [None] * (count - len(order))
                unnamed.append(name)
            orders[name] = order
            own = [replace(key, cells=_taken(key.cells, order)) for key in table.keys]
            known += [key for key in own if key not in known]
    if unnamed:
        reading.found.notes.append(f"Matched to {lead} by the rows' order: {some(unnamed)}.")
    return orders, known


def _is_aside(table: Table, first: Table) -> bool:
    """Whether a table has only words about other things, such as the genes or the classes."""
    view = table.view
    is_words = view is not None and len(view.categories) == view.values.shape[1]
    is_other = abs(len(table.sheet) - len(first.sheet)) > 1
    return not table.described and (view is None or (is_words and is_other))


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


def _describe(joined: Joined, table: Table, rows: Order) -> None:
    """Add a table's labels, groups and sides. They must agree with those that are known."""
    for role, cells in table.described.items():
        known = joined.described.setdefault(role, [""] * len(rows))
        for item, row in enumerate(rows):
            if row is not None and known[item] not in ("", cells[row]):
                raise WorkbenchError(
                    f"{table.sheet.path}: its {role} differ from another table's: item {item + 1} "
                    f"has {cells[row]!r}, not {known[item]!r}. Sort the tables alike, or add id "
                    "columns."
                )
            known[item] = known[item] if row is None else cells[row]


def _add_view(joined: Joined, name: str, table: Table, rows: Order, keys: list[Key]) -> None:
    view, table.view = table.view, None  # so that a long table isn't held in two orders
    if view is not None and view.similarity == "precomputed" and None in rows:
        lacking = _named(keys, [item for item, row in enumerate(rows) if row is None])
        cause = f"{table.sheet.path}: a kernel can't lack items, but this lacks {lacking}."
        raise question(cause, _LEAVE_OUT)
    if view is not None:
        joined.views[name] = view_of_rows(view, rows)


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


def _order_by_keys(reading: Reading, table: Table, first: Table, pair: tuple[Key, Key]) -> Order:
    """The known items' rows, and then those of the new items that this table has labels for."""
    path, lead, options = table.sheet.path, Path(first.sheet.path).name, reading.options
    wanted, cells = _spelled_alike(*pair)
    ours, theirs, new = set(cells) - {""}, set(wanted) - {""}, []
    if odd := (ours ^ theirs) | ({"an empty cell"} if "" in cells else set()):
        spelled = dict(zip(wanted + cells, pair[0].cells + pair[1].cells, strict=True))
        names = some(sorted((spelled.get(each, each) for each in odd), key=natural_order))
        cause = f"{path}: items are in only one of it and {lead}: {names}."
        shared = len(ours & theirs)
        if options.skip_incomplete:
            reading.warnings.append(f"{cause} They are left out.")
        elif "" in cells or options.as_first_release:
            raise question(cause, _LEAVE_OUT)
        elif are_few(shared, len(ours), len(theirs)):
            raise question(f"{cause} They share only {shared:,}, so check the names.", _LEAVE_OUT)
        else:
            new = _new_rows(reading, table, pair[1], [cell not in theirs for cell in cells])
    reading.found.notes.append(f"{Path(path).name} is joined to {lead} by {pair[1].name}.")
    if all(key.name == "column 1" for key in pair) and any(are_row_numbers(k.cells) for k in pair):
        reading.warnings.append(
            f"{Path(path).name} and {lead} are joined by their row numbers, which one of them "
            "has in another order. That is right only if neither was numbered afresh."
        )
    rows = {cell: row for row, cell in enumerate(cells) if cell}
    return [*(rows.get(cell) for cell in wanted), *new]


def _new_rows(reading: Reading, table: Table, key: Key, is_new: list[bool]) -> list[int]:
    """The rows of items that no earlier table has. Those that nothing labels are left out."""
    rows, sheet = [row for row, each in enumerate(is_new) if each], table.sheet
    if "labels" in table.described:
        labels, lines = _taken(table.described["labels"], rows), [sheet.lines[row] for row in rows]
        return [rows[n] for n in labelled_rows(reading, f"{sheet.path}: the label", labels, lines)]
    if rows:
        reading.warnings.append(
            f"{Path(sheet.path).name} has {counted(len(rows), 'item')} without a label, left out: "
            f"{some(_taken(key.cells, rows))}."
        )
    return []


def _order_as_given(
    reading: Reading, name: str, table: Table, first: Table, known: list[Key]
) -> Order:
    path, lead = table.sheet.path, Path(first.sheet.path).name
    order = Order(range(len(table.sheet)))
    lines = [line for line in table.sheet.lines if isinstance(line, int)]
    if len(lines) == len(order) == len(first.sheet) - len(table.sheet.blank_lines):
        rows = dict(zip(lines, order, strict=True))  # a row of empty cells lacks the view
        order = [rows.get(line) for line in sorted([*lines, *table.sheet.blank_lines])]
    _check_order_can_serve(name, table, lead, known)
    if len(order) != len(first.sheet):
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
    if None in order and reading.options.skip_incomplete:
        blank = some(table.sheet.blank_lines)
        reading.warnings.append(f"{path}: line {blank} is empty. Those items are left out.")
    return order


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
