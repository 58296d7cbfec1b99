"""A table's features: its columns of numbers, and those of words that are categories."""

from collections.abc import Collection
from pathlib import Path

import numpy as np

from workbench.base.frames import MISSING
from workbench.base.read_only import frozen
from workbench.data.categories import TOO_MANY, are_dates, codes_of, why_no_category
from workbench.data.dataset import View
from workbench.data.findings import Header
from workbench.data.matrices import is_symmetric
from workbench.data.names import one_line, some
from workbench.data.reading import Reading
from workbench.data.tables.identifiers import serial_columns
from workbench.data.tables.labels import column_names
from workbench.data.tables.sheet import ABSENT, Sheet, has_units
from workbench.data.typed_options import flags

_WITH_UNITS = "numbers with units"
MAY_BE_CATEGORIES = (_WITH_UNITS, TOO_MANY)
"""The causes for leaving a column out that a user may want to overrule."""


def sort_words(reading: Reading, sheet: Sheet, roles: dict[int, str]) -> dict[int, str]:
    """Give columns of categories their role, and say of other words why they are not used."""
    free = [n for n in range(len(sheet.header)) if roles.get(n, "feature") == "feature"]
    worded = [column for column in free if sheet.holds_words(column)]
    if reading.options.as_first_release:
        return {column: "no numbers" for column in worded if column not in roles}
    # With points, as in 31.01.2024, dates pass for numbers.
    written = [n for n in free if n not in roles and not isinstance(sheet.columns[n], np.ndarray)]
    dated = [n for n in written if are_dates(sheet.head(n, 5)) and are_dates(sheet.cells(n))]
    notes = dict.fromkeys(dated, "dates or times")
    for column in worded:
        given = sheet.cells(column)
        cells = ["" if cell.lower() in MISSING else cell for cell in given]
        is_margin = 2 * sum(cell is ABSENT for cell in given) > len(cells)
        cause = "notes beside a few rows" if is_margin else why_no_category(cells)
        if has_units(cells):  # 5kg and 6kg are more than just unequal
            cause = _WITH_UNITS
        if cause and column not in roles:
            notes[column] = cause
        else:
            roles[column] = "category"
    return notes


def read_features(
    reading: Reading, table: str, sheet: Sheet, roles: dict[int, str], notes: Collection[int]
) -> View:
    """The columns without another role, unchecked. Those that count the rows get one."""
    free = (column for column in range(len(sheet.header)) if column not in notes)
    columns = [column for column in free if roles.get(column, "feature") == "feature"]
    is_first, titles = reading.options.as_first_release, column_names(sheet)
    values = sheet.numbers(columns, reading.options.decimal, may_lack=not is_first)
    may_count = not is_first and values.size and not is_symmetric(values)
    serial = serial_columns(values) if may_count else []
    if serial := [n for n in serial if columns[n] not in roles]:
        names = [titles[columns[n]] for n in serial]
        keep = flags({"columns": {f"{table}:{name}": "feature" for name in names}})
        reading.warnings.append(
            f"{Path(sheet.path).name}: {some(map(repr, names))} only counts the rows, so it is not "
            f"a feature. If it is one: {keep}"
        )
        roles |= {columns[n]: "unused" if columns[n] else "id" for n in serial}
        values, columns = np.delete(values, serial, 1), np.delete(columns, serial).tolist()
    coded = {n: codes_of(sheet.words(n)) for n in sorted(roles) if roles[n] == "category"}
    if coded:
        places = np.searchsorted(columns, list(coded))
        values = np.insert(values, places, np.transpose([c for c, _ in coded.values()]), axis=1)
        columns = sorted([*columns, *coded])
    reading.found.headers[table] = Header(titles, columns)
    return View(
        frozen(values),
        columns=tuple(one_line(sheet.header[column]) for column in columns),
        categories={place: coded[n][1] for place, n in enumerate(columns) if n in coded},
    )
