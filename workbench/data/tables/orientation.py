"""Tables that have a column for each sample, or whose first row only seems to be data."""

from collections.abc import Collection, Mapping
from dataclasses import replace
from itertools import pairwise
from pathlib import Path

from workbench.data.reading import Reading
from workbench.data.tables.identifiers import loosely
from workbench.data.tables.labels import is_named_as_labels, label_columns
from workbench.data.tables.sheet import (
    NUMBER,
    Cells,
    Sheet,
    positional_names,
)
from workbench.data.views import ROLES, is_symmetric


def _transposed(sheet: Sheet, items: Collection[str] = ()) -> Sheet:
    """With a row for each column, but for those that describe the features.

    Those are of words, or come before the first that is named as one of the `items`.
    """
    known = set(map(loosely, items))
    start = next((n for n, name in enumerate(sheet.header) if loosely(name) in known), 0)
    worded = [n for n in range(len(sheet.header)) if sheet.holds_words(n)]
    worded = worded[:1] if len(worded) > len(sheet.header) / 2 else worded
    start = max(start, int(sheet.is_headed and not sheet.header[0]))
    kept = [n for n in range(start, len(sheet.header)) if n not in worded]
    naming = [*worded, *range(start)][:1]
    header = sheet.cells(naming[0]) if naming else positional_names(len(sheet))
    columns: list[Cells] = list(zip(*map(sheet.cells, kept), strict=True))
    if sheet.is_headed:
        header, columns = ["", *header], [[sheet.header[n] for n in kept], *columns]
    lines = [f"{n + 1} (a column in the file)" for n in kept]
    is_headed = sheet.is_headed or bool(naming)
    return replace(sheet, header=header, columns=columns, lines=lines, is_headed=is_headed)


def _has_label_row(sheet: Sheet, chosen: str | None = None) -> bool:
    """A row among numbers, unlike the others, is headed as labels are."""
    names = {*ROLES["labels"], (chosen or "y").lower()} - {"y"}
    return len(sheet.header) > 3 and sum(cell.lower() in names for cell in sheet.cells(0)) == 1


def upright(
    reading: Reading, sheets: dict[str, Sheet], sides: Mapping[str, str]
) -> dict[str, Sheet]:
    """Turn the tables that have a column for each of the labelled items."""
    options, sheets = reading.options, dict(sheets)

    def turn(name: str, items: Collection[str] = ()) -> None:
        sheets[name] = _transposed(sheets[name], items)
        said = reading.found.notes if options.transpose else reading.warnings
        said.append(f"{Path(sheets[name].path).name} is read with a column for each sample.")

    is_placed = (options.label_column or "").lower() in ("first", "last")
    named = {} if is_placed else label_columns(options, sheets)
    turned = []
    for name, sheet in sheets.items():
        has_labels = name in named or is_named_as_labels(name)
        has_row = not named and _has_label_row(sheet, options.label_column)
        if (
            (len(sheet) == 1 and not sheet.is_headed)
            or has_row
            or (options.transpose and not has_labels)
        ):
            turn(name)
            turned.append(name)
    for name, sheet in sheets.items():
        peers = [len(each) for n, each in sheets.items() if sides.get(n) == sides.get(name)]
        if len(sheet) - 1 in peers and options.header is None and _starts_with_a_count(sheet):
            sheets[name] = sheet.headed()
            reading.warnings.append(f"The first row of {Path(sheet.path).name} is its header.")
    labelled = label_columns(options, sheets)
    names = {cell for name in labelled for cells in _distinct(sheets[name]) for cell in cells}
    counts = {sides.get(name): len(sheets[name]) for name in labelled}
    for name, sheet in sheets.items():
        if labelled and name not in labelled and name not in turned:
            count = counts.get(sides.get(name), sum(counts.values()))
            if (
                not sheet.is_headed
                and len(sheet) != count
                and _are_among(sheet.row(0), names, count)
            ):
                sheets[name] = sheet = sheet.headed()
            if _has_samples_in_columns(sheet, names, count, options.decimal):
                turn(name, names if _are_among(sheet.header, names, count) else ())
    return sheets


def _starts_with_a_count(sheet: Sheet) -> bool:
    """Whether a first row that could be data is 0, 1, 2 and so on, as pandas names columns."""
    first = sheet.row(0)
    if sheet.is_headed or not all(map(str.isdecimal, first)) or first[0] not in ("0", "1"):
        return False
    steps = [int(b) in (int(a) + 1, 0) for a, b in pairwise(first)]
    return all(steps) and (first[0] == "0" or len(first) > 2)


def _distinct(sheet: Sheet) -> list[list[str]]:
    """The columns near the start that could name the rows."""
    columns = map(sheet.cells, range(min(len(sheet.header), 20)))
    return [cells for cells in columns if len(set(cells)) == len(cells)]


def _are_among(cells: list[str], names: set[str], count: int) -> bool:
    """Whether some cells are mostly the items' names, and name at least half of the items."""
    shared = len(set(map(loosely, cells)) & set(map(loosely, names)))
    return 2 * shared >= max(min(count, 2 * len(cells)), 4) and 5 * shared >= len(cells)


def _has_samples_in_columns(sheet: Sheet, names: set[str], count: int, decimal: str | None) -> bool:
    if len(sheet) == count and (not sheet.is_headed or any(map(NUMBER.fullmatch, sheet.header))):
        return False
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
    return len(columns) == len(sheet) and is_symmetric(sheet.numbers(columns, decimal))
