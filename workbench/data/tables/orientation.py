"""Tables that have a column for each sample, or whose first row only seems to be data."""

from collections.abc import Collection, Mapping
from dataclasses import replace
from itertools import pairwise
from pathlib import Path

from workbench.base.errors import WorkbenchError
from workbench.data.matrices import is_symmetric
from workbench.data.names import positional_names
from workbench.data.reading import Reading
from workbench.data.tables.identifiers import holds_measurements, loosely
from workbench.data.tables.labels import is_named_as_labels, label_columns
from workbench.data.tables.sheet import NUMBER, Cells, Sheet
from workbench.data.views import ROLES


def _transposed(sheet: Sheet, items: Collection[str]) -> Sheet:
    """With a row for each column, but for those that describe the features.

    Those are of words, or come before the first that is named as one of the `items`.
    """
    known = set(map(loosely, items))
    start = next((n for n, name in enumerate(sheet.header) if loosely(name) in known), 0)
    worded = [n for n in range(len(sheet.header)) if sheet.holds_words(n)]
    worded = worded[:1] if len(worded) > len(sheet.header) / 2 else worded
    start = max(start, int(sheet.is_headed and not sheet.header[0]))
    kept = [n for n in range(start, len(sheet.header)) if n not in worded]
    if not kept:
        raise WorkbenchError(f"{sheet.path}: has no columns of numbers to take for samples.")
    naming = [*worded, *range(start)][:1]
    header = sheet.cells(naming[0]) if naming else positional_names(len(sheet))
    columns: list[Cells] = list(zip(*map(sheet.cells, kept), strict=True))
    if sheet.is_headed:
        header, columns = ["", *header], [[sheet.header[n] for n in kept], *columns]
    lines = [f"{n + 1} (a column in the file)" for n in kept]
    is_headed = sheet.is_headed or bool(naming)
    return replace(
        sheet, header=header, columns=columns, lines=lines, is_headed=is_headed, is_turned=True
    )


def _has_label_row(sheet: Sheet, chosen: str | None) -> bool:
    """A row among numbers, unlike the others, is headed as labels are."""
    names = {*ROLES["labels"], (chosen or "y").lower()} - {"y"}
    return len(sheet.header) > 3 and sum(cell.lower() in names for cell in sheet.cells(0)) == 1


def upright(
    reading: Reading, sheets: dict[str, Sheet], sides: Mapping[str, str]
) -> dict[str, Sheet]:
    """Give every table a row for each item. `sides` has the side of each that is of one."""
    options = reading.options
    is_placed = (options.label_column or "").lower() in ("first", "last")
    named = {} if is_placed else label_columns(options, sheets)
    turned = {
        name: _turned(reading, sheet)
        for name, sheet in sheets.items()
        if (len(sheet) == 1 and not sheet.is_headed)
        or (not named and _has_label_row(sheet, options.label_column))
        or (options.transpose and name not in named and not is_named_as_labels(name))
    }
    sheets = _with_counts_as_headers(reading, sheets | turned, sides)
    labelled = label_columns(options, sheets)
    items = {cell for name in labelled for cells in _distinct(sheets[name]) for cell in cells}
    counts = {sides.get(name): len(sheets[name]) for name in labelled}
    return sheets | {
        name: _fitted(reading, sheet, items, counts.get(sides.get(name), sum(counts.values())))
        for name, sheet in sheets.items()
        if labelled and name not in labelled and name not in turned
    }


def _turned(reading: Reading, sheet: Sheet, items: Collection[str] = ()) -> Sheet:
    sheet.check_rows()
    said = reading.found.notes if reading.options.transpose else reading.warnings
    said.append(f"{Path(sheet.path).name} is read with a column for each sample.")
    return _transposed(sheet, items)


def _with_counts_as_headers(
    reading: Reading, sheets: dict[str, Sheet], sides: Mapping[str, str]
) -> dict[str, Sheet]:
    """A table with one row more than another may start with pandas' numbers for its columns."""
    headed = {}
    for name, sheet in sheets.items() if reading.options.header is None else ():
        peers = [len(each) for other, each in sheets.items() if sides.get(other) == sides.get(name)]
        if len(sheet) - 1 in peers and _starts_with_a_count(sheet):
            headed[name] = sheet.headed()
            reading.warnings.append(f"The first row of {Path(sheet.path).name} is its header.")
    return sheets | headed


def _fitted(reading: Reading, sheet: Sheet, items: set[str], count: int) -> Sheet:
    """A table without labels, given the names and the number of the labelled items."""
    if not sheet.is_headed and len(sheet) != count and _are_among(sheet.row(0), items, count):
        sheet = sheet.headed()
    if not _has_samples_in_columns(sheet, items, count, reading.options.decimal):
        return sheet
    return _turned(reading, sheet, items if _are_among(sheet.header, items, count) else ())


def _starts_with_a_count(sheet: Sheet) -> bool:
    """Whether a first row that could be data is 0, 1, 2 and so on, as pandas names columns."""
    first = sheet.row(0)
    if sheet.is_headed or not all(map(str.isdecimal, first)) or first[0] not in ("0", "1"):
        return False
    steps = [int(b) in (int(a) + 1, 0) for a, b in pairwise(first)]
    return all(steps) and (first[0] == "0" or len(first) > 2)


def _distinct(sheet: Sheet) -> list[list[str]]:
    """The columns near the start that could name the rows."""
    near = range(min(len(sheet.header), 20))
    columns = (sheet.cells(n) for n in near if not holds_measurements(sheet, n))
    return [cells for cells in columns if len(set(cells)) == len(cells)]


def _are_among(cells: list[str], names: set[str], count: int) -> bool:
    """Whether some cells are mostly the items' names, and name at least half of the items."""
    shared = len(set(map(loosely, cells)) & set(map(loosely, names)))
    return 2 * shared >= max(min(count, 2 * len(cells)), 4) and 5 * shared >= len(cells)


def _has_samples_in_columns(sheet: Sheet, names: set[str], count: int, decimal: str | None) -> bool:
    if len(sheet) == count and (not sheet.is_headed or any(map(NUMBER.fullmatch, sheet.header))):
        return False
    if 2 * len(sheet.header) < min(count, len(sheet)) and len(sheet) > 1_000 and count > 1_000:
        return False  # far too narrow, and the tests below are slow on so many names
    has_named_rows = any(_are_among(cells, names, count) for cells in _distinct(sheet))
    if has_named_rows and (sheet.holds_words(0) or sheet.header[0] or len(sheet) == count):
        return False
    if sheet.is_headed and _are_among(sheet.header, names, count):
        return not holds_a_kernel(sheet, decimal)
    numeric = [n for n, name in enumerate(sheet.header) if name and not sheet.holds_words(n)]
    return len(sheet) != count and len(numeric) == count


def holds_a_kernel(sheet: Sheet, decimal: str | None) -> bool:
    """Whether a table's last columns are a symmetric matrix."""
    columns = [n for n in range(len(sheet.header)) if not sheet.holds_words(n)][-len(sheet) :]
    return len(columns) == len(sheet) and is_symmetric(sheet.numbers(columns, decimal, True))
