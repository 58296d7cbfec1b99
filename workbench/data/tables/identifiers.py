"""Columns that name or number the rows. They join tables, and are never features."""

import re
from collections import defaultdict
from collections.abc import Mapping, Sequence

import numpy as np

from workbench.base.arrays import Array
from workbench.data.names import words
from workbench.data.tables.sheet import NUMBER, Sheet, whole_number

FEWEST_ROWS = 10
"""With fewer, a feature's values may be distinct or in order by chance."""

_WHO = "sample|subject|patient|donor|participant|specimen|individual|animal|mouse"
_SURELY = re.compile(
    rf"(.+ )?(ids?|identifier|barcode|uu?id|guid)|id [^\W\d]+"
    rf"|({_WHO})s?( ?(id|name|no|number|code))?|(case|record|row|cell|image|file|user) ?(id|names?)"
)
_IF_DISTINCT = re.compile(r"(.+ )?(index|idx|no|nr|num|number|serial|code|key|row|case|record|obs)")
_MOST_SERIAL_COLUMNS = 3
_LEADING = 3


def is_named_as_identifier(sheet: Sheet, column: int) -> bool:
    """Whether a column is called `SampleID`, `case_no` or the like, and has no measurements."""
    spaced = " ".join(words(sheet.header[column]))
    if not (_SURELY.fullmatch(spaced) or _IF_DISTINCT.fullmatch(spaced)):
        return False
    found = set(map(whole_number, sheet.cells(column)))
    if all(NUMBER.fullmatch(cell) for cell in found) and not all(map(str.isdecimal, found)):
        return False
    return bool(_SURELY.fullmatch(spaced)) or len(found) == len(sheet) >= FEWEST_ROWS


def serial_columns(values: Array) -> list[int]:
    """The columns of whole numbers that only count the rows, in their order or in another."""
    count, width = values.shape
    if count < FEWEST_ROWS:
        return []
    whole = np.flatnonzero((values[:FEWEST_ROWS] % 1 == 0).all(axis=0))
    found = [int(column) for column in whole if _counts_rows(values[:, column].astype(float))]
    # A table of ranks, or a kernel of sorted items, has many such columns.
    return found if len(found) <= min(_MOST_SERIAL_COLUMNS, max(2, width // 2)) else []


def shared_identifiers(sheets: Mapping[str, Sheet]) -> dict[str, set[int]]:
    """Each table's columns of distinct whole numbers that another table has too, such as `mrn`."""
    found = defaultdict(set)
    seen: list[tuple[str, int, str, set[str]]] = []
    for table, sheet in sheets.items() if len(sheets) > 1 else ():
        width, first = len(sheet.header), sheet.row(0)
        for column in range(width) if width <= 200 else [*range(_LEADING), width - 1]:
            if not whole_number(first[column]).isdecimal():
                continue
            cells = set(map(whole_number, sheet.cells(column)))
            if len(cells) < max(len(sheet), FEWEST_ROWS) or not all(map(str.isdecimal, cells)):
                continue
            name = sheet.header[column].lower()
            for other, place, other_name, others in seen:
                is_same = name == other_name and 5 * len(cells & others) >= 4 * len(cells)
                is_sparse = int(max(cells, key=int)) > len(cells)  # ranks would agree by chance
                if other != table and (is_same or (cells == others and is_sparse)):
                    found[table].add(column)
                    found[other].add(place)
            seen.append((table, column, name, cells))
    return found


def are_row_numbers(cells: Sequence[str]) -> bool:
    """Whether names are just 0, 1, 2 or 1, 2, 3 in order, and so say nothing of the items."""
    start = int(cells[0] == "1")
    return all(cell == str(number) for number, cell in enumerate(cells, start))


def _counts_rows(column: Array) -> bool:
    steps = np.diff(column)
    if (column % 1).any():
        return False
    is_ordered = (steps > 0).all() or (steps < 0).all()
    is_shuffled = np.ptp(column) == len(column) - 1 == len(np.unique(column)) - 1
    return bool(is_ordered or is_shuffled or np.mean(steps == 1) >= 0.85)
