"""What each column of a table is: a feature, the labels, an identifier, a group or the split."""

import re
from collections.abc import Collection
from dataclasses import dataclass, field, replace
from pathlib import Path

from workbench.base.errors import WorkbenchError
from workbench.data.dataset import View
from workbench.data.findings import Column
from workbench.data.matrices import is_symmetric
from workbench.data.names import repeated, some
from workbench.data.reading import Reading
from workbench.data.sides import SIDES
from workbench.data.tables.features import MAY_BE_CATEGORIES, read_features, sort_words
from workbench.data.tables.identifiers import (
    is_named_as_identifier,
    is_surely_identifier,
    loosely,
)
from workbench.data.tables.labels import addressed, column_names, holds_classes, label_texts
from workbench.data.tables.libsvm import with_sparse_features
from workbench.data.tables.sheet import NUMBER, Sheet, whole_number
from workbench.data.typed_options import flags
from workbench.data.view_forms import as_view, guessed
from workbench.data.views import ROLE_OF, ROLES

_INDEX_NAMES = ("", "unnamed: 0", "index")
_FOLD = re.compile(r"(k|cv)?_?folds?(_?(id|no|number))?")
_IS_TRAIN, _TRAINED = "is_train", {"true": "train", "1": "train", "false": "test", "0": "test"}
_DESCRIBING = {role: kind for kind, role in ROLE_OF.items() if role != "id"}


@dataclass(frozen=True)
class Key:
    """A column that could name the rows."""

    name: str
    cells: list[str]
    is_meant: bool = True
    """False for notes that happen to be distinct, and for a kernel's column names."""


@dataclass
class Table:
    """A table's view, its keys with the most trusted first, and its other columns by role."""

    sheet: Sheet
    view: View | None = None
    keys: list[Key] = field(default_factory=list)
    described: dict[str, list[str]] = field(default_factory=dict)
    is_stacked: bool = False
    """Whether it came in a file for each side."""


def table_of(
    reading: Reading, name: str, sheet: Sheet, label: int | None, shared: Collection[int]
) -> Table:
    """Give each column its role, and read the features.

    Parameters
    ----------
    reading : Reading
    name : str
        The view's name.
    sheet : Sheet
    label : int or None
        The column of labels, if this table has it.
    shared : collection of int
        The columns of numbers that are identifiers, since other tables have them too.

    Returns
    -------
    Table
    """
    sheet.check_rows()
    given = {addressed(key, name, sheet): role for key, role in reading.options.columns}
    roles = {n: role for n, role in given.items() if n is not None and role != "label"}
    roles |= {} if label is None else {label: "label"}
    roles = _with_named_roles(sheet, roles)
    if not reading.options.as_first_release:
        roles = _with_inferred_roles(reading, sheet, roles, shared)
    notes: dict[int, str] = {}
    try:
        notes = sort_words(reading, sheet, roles)
        features = read_features(reading, name, sheet, roles, notes)
        table = Table(sheet, keys=_keys(reading, sheet, roles, notes))
    finally:  # the roles help to mend a table that is refused
        roles = dict.fromkeys(notes, "unused") | roles
        titles = enumerate(column_names(sheet))
        reading.found.columns += [Column(name, t, roles.get(n, "feature")) for n, t in titles]
    for column, role in roles.items():
        if role in _DESCRIBING:
            cells = _described(reading, sheet, column, role)
            if table.described.setdefault(_DESCRIBING[role], cells) is not cells:
                raise WorkbenchError(f"{sheet.path}: only one column can have the role {role}.")
    if sheet.matrix is not None:
        features = with_sparse_features(reading, name, sheet, features)
    if features.columns:
        _add_view(reading, table, features)
    table.sheet = replace(sheet, columns=[], matrix=None)  # a long table isn't held twice
    return table


def _with_named_roles(sheet: Sheet, given: dict[int, str]) -> dict[int, str]:
    """The roles that columns have by their names, after those that were given."""
    roles, header = dict(given), [name.lower() for name in sheet.header]
    for kind in ("groups", "split", "item_names"):
        role = ROLE_OF[kind]
        columns = [n for name in ROLES[kind] for n, each in enumerate(header) if each == name]
        columns = [n for n in columns if n not in roles and not (sheet.is_turned and role == "id")]
        if role == "id" or role not in given.values():
            roles |= dict.fromkeys(columns if role == "id" else columns[:1], role)
    if header[0] in _INDEX_NAMES:  # a data frame's index
        roles.setdefault(0, "id")
    return roles


def _with_inferred_roles(
    reading: Reading, sheet: Sheet, named: dict[int, str], shared: Collection[int]
) -> dict[int, str]:
    """The roles that columns have by their cells, or by their names and cells together."""
    roles, first = dict(named), [cell.lower() for cell in sheet.row(0)]
    for column, name in enumerate(map(str.lower, sheet.header)):
        if column in roles:
            continue
        says_sides = first[column] in SIDES and {c.lower() for c in sheet.cells(column)} <= {*SIDES}
        if (says_sides or name == _IS_TRAIN) and "split" not in roles.values():
            roles[column] = "split"
        elif _FOLD.fullmatch(name) and holds_classes(sheet.cells(column)):
            roles[column] = "unused"
            reading.warnings.append(f"{sheet.header[column]} is taken for folds, and is not used.")
        elif column in shared or (not sheet.is_turned and is_named_as_identifier(sheet, column)):
            roles[column] = "id"
            if not is_surely_identifier(name) and NUMBER.fullmatch(first[column]):
                keep = flags({"columns": {column_names(sheet)[column]: "feature"}})
                reading.warnings.append(
                    f"{Path(sheet.path).name}: {sheet.header[column]!r} seems to number the rows, "
                    f"so it is not a feature. If it is one: {keep}"
                )
    return roles


def _described(reading: Reading, sheet: Sheet, column: int, role: str) -> list[str]:
    if role == "label":
        return (
            sheet.cells(column) if reading.options.as_first_release else label_texts(sheet, column)
        )
    cells = sheet.texts(column)
    if role == "split" and sheet.header[column].lower() == _IS_TRAIN:
        return [_TRAINED.get(cell.lower(), cell) for cell in cells]
    return cells


def _keys(
    reading: Reading, sheet: Sheet, roles: dict[int, str], notes: dict[int, str]
) -> list[Key]:
    """The columns that could name the rows. Their roles follow: a first one of words is an id."""
    names, is_first = column_names(sheet), reading.options.as_first_release
    distinct = [n for n in notes if not is_first and len(set(sheet.cells(n)) - {""}) == len(sheet)]
    roles |= {0: "id"} if 0 in distinct else {}
    if unused := [column for column in notes if column not in roles]:
        causes = some(f"{sheet.header[column]!r} ({notes[column]})" for column in unused)
        may_serve = [n for n in unused if notes[n] in MAY_BE_CATEGORIES]
        keep = flags({"columns": {names[n]: "category" for n in may_serve[:1]}})
        reading.warnings.append(
            f"{Path(sheet.path).name}: some columns are not used: {causes}."
            + f" To use one as categories: {keep}" * bool(may_serve)
        )
    meant = [column for column, role in roles.items() if role == "id"]
    keys = [Key(names[n], list(map(whole_number, sheet.cells(n)))) for n in meant]
    keys = [Key(names[n], sheet.texts(n)) for n in meant[:1]] if is_first else keys
    repeating = [key for key in keys if repeated(key.cells)]
    if len(repeating) > 1:  # such as a plate and a well
        repeating.sort(key=lambda key: key.name.lower())
        cells = list(map("/".join, zip(*(key.cells for key in repeating), strict=True)))
        keys += [Key(" and ".join(key.name for key in repeating), cells)] * (not repeated(cells))
    return keys + [Key(names[n], sheet.cells(n), False) for n in distinct if n not in meant]


def _add_view(reading: Reading, table: Table, read: View) -> None:
    """A kernel's columns go in the order of its rows, and may name them."""
    if read.categories:
        table.view = guessed(read)
        return
    values, names = read.values, list(map(whole_number, read.columns))
    if not table.sheet.is_headed:  # LIBSVM's columns go by the rows' serial numbers
        names = [str(number) for number in range(1, len(names) + 1)]
    is_square = len(names) == len(table.sheet) and not repeated(names)
    for key in table.keys if is_square and not reading.options.as_first_release else ():
        place = {loosely(name): column for column, name in enumerate(names)}
        if len(place) == len(names) and set(map(loosely, key.cells)) == place.keys():
            in_order = values[:, [place[loosely(name)] for name in key.cells]]
            values = in_order if is_symmetric(in_order) else values
    path, is_first = table.sheet.path, reading.options.as_first_release
    view = as_view(path, values, len(table.sheet), reading.warnings, read.columns, is_first)
    if view.similarity == "precomputed" and is_square and not table.keys and table.sheet.is_headed:
        table.keys += [] if reading.options.as_first_release else [Key("its header", names, False)]
    table.view = view
