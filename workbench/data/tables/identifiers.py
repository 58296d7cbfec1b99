"""Columns that name or number the rows. They join tables, and are never features."""

import re
from collections import Counter, defaultdict
from collections.abc import Mapping, Sequence

import numpy as np

from workbench.base.arrays import Array
from workbench.base.frames import Values
from workbench.data.matrices import columns_of, dense
from workbench.data.names import words
from workbench.data.tables.sheet import NUMBER, Sheet, whole_number

FEWEST_ROWS = 10
"""With fewer, a feature's values may be distinct or in order by chance."""

_WHO = "sample|subject|patient|donor|participant|specimen|individual|animal|mouse"
_SURELY = re.compile(
    r"(.+ )?(ids?|identifier|barcode|uu?id|guid)|id [^\W\d]+"
    rf"|({_WHO})( ?(id|name|no|number|code))?|(case|record|row|cell|image|file|user) ?(id|names?)"
)
_IF_DISTINCT = re.compile(
    r"((case|record|row|serial|run|obs|line) ?)?(index|idx|no|nr|num|number|serial|key)?"
    r"|\w{3,}(?<!lip)(?<!ac)(?<!flu)(?<!gr)id|(pat|reg|doc)(no|nr)"
    r"|.+ (no|nr|key)|seqn|mrn|(unnamed|level|x)( [0-9]){0,2}"
)
_MOST_SERIAL_COLUMNS = 3
_LEADING = 3


def loosely(name: str) -> str:
    """R turns `TCGA-01` into `TCGA.01` and `7a` into `X7a`, and a spreadsheet drops zeros."""
    return re.sub(r"^x?0*(?=[0-9])", "", re.sub(r"[\W_]+", ".", name.casefold()))


def is_surely_identifier(name: str) -> bool:
    """Whether a name leaves no doubt, as `SampleID` and `patient` do."""
    return bool(_SURELY.fullmatch(" ".join(words(name))))


def is_named_as_identifier(sheet: Sheet, column: int) -> bool:
    """Whether a column is called `SampleID`, `case_no` or the like, and has no measurements."""
    spaced = " ".join(words(sheet.header[column]))
    is_sure = is_surely_identifier(spaced)
    # With no header, UCI's files start with a large whole number, before the measurements.
    first = sheet.row(0) if column == 0 and not sheet.is_headed else ["0"]
    is_leading = len(first[0]) > 3 and any("." in cell for cell in first[1:])
    # Beside small scores it stands out, even if a few items were measured twice.
    if len(first[0]) > 4 and first[1:] and all(len(cell) < 3 for cell in first[1:]):
        found = set(sheet.cells(column))
        return all(map(str.isdecimal, found)) and len(found) >= max(0.9 * len(sheet), FEWEST_ROWS)
    if not is_sure and not is_leading and not _IF_DISTINCT.fullmatch(spaced):
        return False
    found = set(map(whole_number, sheet.cells(column)))
    is_whole, is_distinct = all(map(str.isdecimal, found)), len(found) == len(sheet) >= FEWEST_ROWS
    if is_sure:
        return is_whole or not all(map(NUMBER.fullmatch, found))
    # Only R's `X`, among the first columns, counts rows; a later x is a coordinate.
    is_in_place = not spaced.startswith("x") or (
        sheet.header[column][0] == "X" and column < _LEADING
    )
    return is_distinct and is_whole and is_in_place


def serial_columns(values: Values) -> list[int]:
    """The columns of whole numbers that only count the rows, in their order or in another."""
    count, width = values.shape
    if count < FEWEST_ROWS:
        return []
    columns = np.arange(width)
    if not isinstance(values, np.ndarray):
        columns = columns[2 * np.bincount(values.nonzero()[1], minlength=width) > count]
    start = dense(columns_of(values[:FEWEST_ROWS], columns))
    whole = columns[(np.isfinite(start) & (start == start.round())).all(axis=0)].tolist()
    found = [n for n in whole if _counts_rows(dense(values[:, [n]]).ravel().astype(float))]
    # A table of ranks, or a kernel of sorted items, has many such columns.
    return found if len(found) <= min(_MOST_SERIAL_COLUMNS, max(2, width // 2)) else []


def shared_identifiers(
    sheets: Mapping[str, Sheet], labels: Mapping[str, int]
) -> dict[str, set[int]]:
    """Each table's columns that another has too, and that so must name its rows.

    They have the same values in another order, or are leading columns of distinct whole numbers.
    """
    found = defaultdict(set)
    seen: list[tuple[str, int, str, list[str], list[str]]] = []
    for table, columns in _candidates(sheets).items() if len(sheets) > 1 else ():
        sheet = sheets[table]
        for column in columns:
            name, cells = sheet.header[column].lower(), sheet.cells(column)
            if column == labels.get(table) or len(cells) < FEWEST_ROWS:
                continue
            cells = list(map(whole_number, cells)) if whole_number(cells[0]) != cells[0] else cells
            ordered = sorted(cells) if _could_name(cells) else []
            for other, place, other_name, others, others_ordered in seen if ordered else ():
                is_namesake = (name == other_name and sheet.is_headed) or column == place == 0
                is_moved = ordered == others_ordered and cells != others
                is_leading = max(column, place) < (_LEADING if is_moved else 1) and _overlap(
                    cells, others
                )
                if other != table and (
                    (is_moved and (is_namesake or _is_sparse(cells)))
                    or (is_namesake and is_leading)
                ):
                    found[table].add(column)
                    found[other].add(place)
            seen += [(table, column, name, cells, ordered)] * bool(ordered)
    return found


def holds_measurements(sheet: Sheet, column: int) -> bool:
    """Whether a column starts with long fractions, which name nothing."""
    cells = map(whole_number, sheet.head(column, 20))
    return any(len(cell.partition(".")[2]) >= 3 and NUMBER.fullmatch(cell) for cell in cells)


def _candidates(sheets: Mapping[str, Sheet]) -> dict[str, list[int]]:
    """The columns that are worth comparing as text, which is slow in long tables."""
    contents: dict[str, dict[int, int | None]] = {}
    for table, sheet in sheets.items():
        width = len(sheet.header)
        near = range(width) if width <= 50 else [*range(_LEADING), width - 1]
        contents[table] = {n: _content(sheet, n) for n in near if not holds_measurements(sheet, n)}
    tables = Counter(each for own in contents.values() for each in set(own.values()))
    return {
        table: [n for n, each in own.items() if n < _LEADING or each is None or tables[each] > 1]
        for table, own in contents.items()
    }


def _content(sheet: Sheet, column: int) -> int | None:
    """A hash of a column's numbers, whatever their order. None for words."""
    cells = sheet.columns[column]
    try:
        numbers = np.array(
            cells if isinstance(cells, np.ndarray) else [c or "nan" for c in cells], float
        )
    except ValueError:
        return None
    return hash(np.sort(numbers).tobytes())


def _could_name(cells: list[str]) -> bool:
    """Two columns of 0 and 1 have the same values by chance."""
    return not set(cells) <= {"0", "1"}


def _is_sparse(cells: list[str]) -> bool:
    """Distinct numbers that are no ranks, which any two tables would share."""
    is_distinct = len(set(cells)) == len(cells) and all(map(str.isdecimal, cells))
    return is_distinct and max(map(int, cells)) > len(cells)


def _overlap(cells: list[str], others: list[str]) -> bool:
    is_distinct = len(set(cells)) == len(cells) and all(map(str.isdecimal, cells))
    return is_distinct and 5 * len(set(cells) & set(others)) >= 4 * len(cells)


def are_row_numbers(cells: Sequence[str]) -> bool:
    """Whether names are just 0, 1, 2 or 1, 2, 3 in order, and so say nothing of the items."""
    start = int(cells[0] == "1")
    return all(cell == str(number) for number, cell in enumerate(cells, start))


def _counts_rows(column: Array) -> bool:
    """A table may also be sorted by a price, whose steps are large and uneven."""
    if not np.isfinite(column).all() or (column != column.round()).any():
        return False
    steps = np.diff(column)
    if 2 * np.count_nonzero(steps > 0) <= len(steps) and np.ptp(column) != len(steps):
        return False  # as most columns are, and the tests below sort
    is_close = np.median(steps) <= 10 or np.ptp(steps) == 0 or np.ptp(column) < column.min() / 2
    is_shuffled = np.ptp(column) == len(column) - 1 == len(np.unique(column)) - 1
    return bool(((steps > 0).all() and is_close) or is_shuffled or np.mean(steps == 1) >= 0.85)


def without_additions(first: list[str], second: list[str]) -> tuple[list[str], list[str]]:
    """Two lists of names without what only one adds: `S1.wav` and `S1`, or a longer barcode."""
    lists = []
    for names in (first, second):
        parts = [name.split(".") for name in names]
        constant = set.intersection(*map(set, parts))
        lists.append([[part for part in each if part not in constant] for each in parts])
    length = min(len(parts) for each in lists for parts in each)
    one, other = ([".".join(parts[:length]) for parts in each] for each in lists)
    return one, other
