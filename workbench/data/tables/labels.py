"""Which column holds the labels, and which rows have none."""

from collections.abc import Iterable, Mapping, Sequence

from workbench.base.errors import WorkbenchError
from workbench.base.frames import MISSING
from workbench.data.categories import why_no_category
from workbench.data.findings import Column
from workbench.data.names import positional_names, repeated, some, words
from workbench.data.options import ReadOptions
from workbench.data.reading import Reading
from workbench.data.sides import SHORT_SIDES, SIDES
from workbench.data.tables.sheet import NUMBER, Sheet, whole_number
from workbench.data.typed_options import question
from workbench.data.views import ROLES

LABEL_NAMES = (*ROLES["labels"], "gt", "gnd", "truth", "truelabel", "groundtruth", "targets", "lbl")
"""What a file or an array of labels is called. A column has the fewer names in `ROLES`."""


def is_named_as_labels(name: str) -> bool:
    """Whether a file is called `labels`, `y_train` or the like."""
    found = [word for word in words(name) if word not in SIDES | SHORT_SIDES]
    is_short = "".join(found) in (*LABEL_NAMES, "classes")
    return is_short or not {"label", "labels"}.isdisjoint(found[-1:] + found[:1])


def column_names(sheet: Sheet) -> list[str]:
    """A name for each column by which options can tell it from the others."""
    unclear = {"", *repeated(name.lower() for name in sheet.header)}
    pairs = zip(sheet.header, positional_names(len(sheet.header)), strict=True)
    return [place if name.lower() in unclear else name for name, place in pairs]


def addressed(text: str, table: str, sheet: Sheet) -> int | None:
    """The column that an option means, if it is in this table."""
    wanted, header = text.strip().lower(), [name.lower() for name in sheet.header]
    for name in (wanted, wanted.removeprefix(f"{table.lower()}:")):
        places = [*header, *positional_names(len(header))]
        if name in places:
            return places.index(name) % len(header)
        if name in ("first", "last"):
            return 0 if name == "first" else len(header) - 1
    return None


def label_columns(options: ReadOptions, sheets: Mapping[str, Sheet]) -> dict[str, int]:
    """The column of labels in each table that has one, by the options or by names."""
    roles = dict(options.columns)
    chosen = options.label_column or next((k for k in reversed(roles) if roles[k] == "label"), None)
    found = {}
    for table, sheet in sheets.items():
        taken = {addressed(key, table, sheet) for key in roles}
        column = addressed(chosen, table, sheet) if chosen else _usual_column(sheet, taken)
        if column is not None:
            found[table] = column
    files = [table for table in sheets if is_named_as_labels(table)]
    if chosen and any(
        sheets[t].header[n].lower() != chosen.strip().lower() for t, n in found.items()
    ):
        # A position is in every table, but the labels needn't be.
        found = {table: found[table] for table in files if table in found} or found
        found = _agreeing(sheets, found) or found
    if not found and not chosen and not options.as_first_release:
        found = {t: n for t in files if (n := _only_classes(sheets[t])) is not None}
    return found


def inferred_label_columns(
    reading: Reading, folder: object, sheets: Mapping[str, Sheet]
) -> dict[str, int]:
    """Labels that nothing names: a last column that all tables share, or the only one of words."""
    last = {table: len(sheet.header) - 1 for table, sheet in sheets.items()}
    found = {}
    if not reading.options.label_column and not reading.options.as_first_release:
        has_rival = any(
            n != last[t] and s.holds_words(n) for t, s in sheets.items() for n in _class_like(s)
        )
        found = (
            last if len(sheets) > 1 and _agreeing(sheets, last) == last and not has_rival else {}
        )
        for table, sheet in sheets.items() if len(sheets) == 1 else ():
            worded = [n for n in _class_like(sheet) if sheet.holds_words(n)]
            found = {table: worded[0]} if len(worded) == 1 and not sheet.is_headed else {}
    if not found:
        raise _no_labels(reading, folder, sheets)
    table, column = next(iter(found.items()))
    reading.warnings.append(
        f"No column is named as labels are, so they are taken from {table}'s column {column + 1}"
        f"{', which ends every table' * (len(found) > 1)}. To choose another: --label-column NAME"
    )
    return found


def label_texts(sheet: Sheet, column: int) -> list[str]:
    """A column's labels, with `1.000e+00` as `1`. A plain `1.0` throughout is left as it is."""
    cells = sheet.cells(column)
    short = {cell: whole_number(cell) for cell in set(cells)}
    is_long = any("e" in cell.lower() and cell != name for cell, name in short.items())
    return [short[cell] for cell in cells] if is_long or repeated(short.values()) else cells


def labelled_rows(
    reading: Reading, subject: str, labels: Sequence[str], lines: Sequence[object]
) -> list[int]:
    """The rows that have a label. `NA` is none, unless the option `rename` names it."""
    missing = {""} if reading.options.as_first_release else MISSING
    kept = dict(reading.options.rename)
    is_bare = [label.lower() in missing and label not in kept for label in labels]
    if bare := [row for row, lacks in enumerate(is_bare) if lacks]:
        cell = labels[bare[0]]
        cause = f"{subject} is {cell or 'empty'} on line {some(lines[row] for row in bare)}."
        choices: dict[str, dict[str, object]] = {
            "To leave out those rows": {"skip_incomplete": True}
        }
        choices |= {f"If {cell} is a class": {"rename": {cell: cell}}} if cell else {}
        if not reading.options.skip_incomplete:
            raise question(cause, choices)
        reading.warnings.append(f"{cause} Those rows are left out.")
    return [row for row, lacks in enumerate(is_bare) if not lacks]


def holds_classes(cells: Sequence[str]) -> bool:
    """Whether values repeat as classes do, and are not measurements."""
    found = {whole_number(cell) for cell in set(cells)}
    return 1 < len(found) <= max(2, len(cells) // 2) and not _has_fractions(found)


def _has_fractions(cells: Iterable[str]) -> bool:
    numbers = filter(NUMBER.fullmatch, map(whole_number, cells))
    return not all(cell.lstrip("-").isdecimal() for cell in numbers)


def _usual_column(sheet: Sheet, taken: set[int | None]) -> int | None:
    header = [name.lower() for name in sheet.header]
    # Beside x, y is a coordinate.
    names = [name for name in ROLES["labels"] if name != "y" or "x" not in header]
    columns = [
        n for name in names for n, each in enumerate(header) if each == name and n not in taken
    ]
    if len(columns) > 1 and header[columns[1]] != "y":
        rivals = [column_names(sheet)[n] for n in columns]
        raise question(
            f"{sheet.path}: the labels could be in {some(sheet.header[n] for n in columns)}.",
            {f"If the labels are in {name}": {"label_column": name} for name in rivals},
        )
    return columns[0] if columns else None


def _only_classes(sheet: Sheet) -> int | None:
    """The labels in a file that is named after them."""
    found = [0] if len(sheet.header) == 1 else _class_like(sheet)
    others = {*ROLES["groups"], *ROLES["split"]}
    found = [column for column in found if sheet.header[column].lower() not in others] or found
    return found[0] if len(found) == 1 else None


def _class_like(sheet: Sheet) -> list[int]:
    """Of a wide table only the ends are looked at."""
    columns = range(len(sheet.header))
    ends = sorted({*columns[:20], *columns[-20:]})
    whole = [n for n in ends if not _has_fractions(sheet.head(n, 20))]  # quick on long tables
    return [n for n in whole if holds_classes(sheet.cells(n))]


def _agreeing(sheets: Mapping[str, Sheet], columns: Mapping[str, int]) -> dict[str, int]:
    """Those of some columns that hold the same classes, and words rather than numbers."""
    cells = {table: set(label_texts(sheets[table], n)) for table, n in columns.items()}
    fitting = [table for table, n in columns.items() if holds_classes(sheets[table].cells(n))]
    fitting = [table for table in fitting if sheets[table].holds_words(columns[table])] or fitting
    if any(cells[table].isdisjoint(cells[fitting[0]]) for table in fitting):
        return {}
    return {table: columns[table] for table in fitting}


def _role_unasked(sheet: Sheet, column: int) -> str:
    if not sheet.holds_words(column):
        return "feature"
    return "unused" if why_no_category(sheet.cells(column)) else "category"


def _no_labels(reading: Reading, folder: object, sheets: Mapping[str, Sheet]) -> WorkbenchError:
    wanted = reading.options.label_column or " or ".join(ROLES["labels"])
    columns = dict.fromkeys(name for sheet in sheets.values() for name in column_names(sheet))
    choices: dict[str, dict[str, object]] = {}
    for table, sheet in sheets.items():
        reading.found.columns += [
            Column(table, name, _role_unasked(sheet, column))
            for column, name in enumerate(column_names(sheet))
        ]
        for column in sorted(_class_like(sheet), key=lambda n: (not sheet.holds_words(n), -n))[:3]:
            is_last = column == len(sheet.header) - 1
            name = column_names(sheet)[column]
            name = "last" if is_last and (name.startswith("column ") or name.isdecimal()) else name
            name = f"{table}:{name}" if len(sheets) > 1 else name
            choices[f"If the labels are in {'the last column' if name == 'last' else name}"] = {
                "label_column": name
            }
    return question(
        f"{folder}: found {some(sheets)}, but no labels: no table has a column named {wanted}. "
        f"Set the option label_column to one of: {some(columns, 20)}. Or add a labels.csv.",
        dict(list(choices.items())[:6]),
    )
