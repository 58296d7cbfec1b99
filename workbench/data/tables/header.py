"""Which row of a table names its columns, if any does."""

import re
from collections import Counter
from collections.abc import Collection, Sequence
from itertools import pairwise
from pathlib import Path

import numpy as np

from workbench.base.errors import WorkbenchError
from workbench.data.names import repeated, some
from workbench.data.reading import Reading
from workbench.data.tables.sheet import NUMBER, Sheet, positional_names

ROWS_SAMPLED = 50

Row = tuple[int, list[str]]
"""A line number and its cells."""


def sheet_of(
    reading: Reading,
    path: str,
    rows: list[Row],
    known_columns: Collection[str],
    delimiter: str = ",",
    may_have_row_names: bool = False,
) -> Sheet:
    """Make a table of the rows that hold anything.

    Parameters
    ----------
    reading : Reading
        Gives the option `header`, and takes the warnings.
    path : str
        What messages call the table.
    rows : list of Row
    known_columns : collection of str
        Lower-case names by which the header can be told from a title.
    delimiter : str, default=","
    may_have_row_names : bool, default=False
        Whether the header may lack a cell above the first column, as R's `write.table` leaves it.

    Returns
    -------
    Sheet
        Without the title, and without columns that have neither a name nor a cell.
    """
    name = Path(path).name
    if len(rows) < 2 and not (rows and len(rows[0][1]) > 2 and repeated(rows[0][1])):
        raise WorkbenchError(f"{path}: the table has no rows below its header.")
    if may_have_row_names and not reading.options.as_first_release:
        rows = _with_corner(rows)
    start = _header_position(rows, known_columns)
    if start:
        reading.warnings.append(f"{name}: what precedes line {rows[start][0]} is a title.")
    header, body = rows[start][1], rows[start + 1 :]
    is_headed = bool(body) and _is_header(reading, header, body, known_columns)
    if not is_headed:
        if start and not rows[start - 1][1][0].startswith("#"):
            raise WorkbenchError(
                f"{path}: line {rows[start - 1][0]} names fewer columns than line {rows[start][0]} "
                "has cells. Name every column, and don't use the delimiter as a decimal mark."
            )
        header, body = positional_names(len(header)), rows[start:]
    width = len(header)
    if long := [line for line, cells in body if any(cells[width:])]:
        raise WorkbenchError(f"{path}: more cells than the header's {width} on line {some(long)}.")
    padded = (cells[:width] + [""] * (width - len(cells)) for _, cells in body)
    columns = list(zip(*padded, strict=True))
    used = [n for n, cells in enumerate(columns) if (header[n] and is_headed) or any(cells)]
    lines = [line for line, _ in body]
    names = [header[n] for n in used] if is_headed else positional_names(len(used))
    return Sheet(path, names, [columns[n] for n in used], lines, delimiter, is_headed)


def _with_corner(rows: list[Row]) -> list[Row]:
    """Gives a header that is one cell short of each row an empty first cell."""
    start = next((n for n, (_, cells) in enumerate(rows) if not cells[0].startswith("#")), 0)
    (line, first), sample = rows[start], [cells for _, cells in rows[start + 1 :][:ROWS_SAMPLED]]
    is_short = all(first) and all(len(cells) == len(first) + 1 and cells[-1] for cells in sample)
    if not sample or not is_short or repeated(cells[0] for cells in sample):
        return rows
    # A title may be one cell short of the real header, whose cells are unlike those below.
    is_alike = (
        len({tuple(map(bool, map(NUMBER.fullmatch, cells[1:]))) for cells in sample[:2]}) == 1
    )
    words = [(cell, n) for n, cell in enumerate(sample[0]) if n and not NUMBER.fullmatch(cell)]
    is_value = [any(cells[n] == cell for cells in sample[1:]) for cell, n in words]
    if not is_alike or (len(words) == len(first) and not any(is_value)):
        return rows
    return [*rows[:start], (line, ["", *first]), *rows[start + 1 :]]


def _header_position(rows: list[Row], known_columns: Collection[str]) -> int:
    """The first row that is half full and names a known column, or else the first full one."""
    sample = [cells for _, cells in rows[:ROWS_SAMPLED]]
    filled = [sum(map(bool, cells)) for cells in sample]
    usual = Counter(reversed(filled)).most_common(1)[0][0]
    # The column of a data frame's index has no name.
    full = [n for n, cells in enumerate(sample) if filled[n] + (not cells[0]) >= usual]
    for position, cells in enumerate(sample):
        if 2 * filled[position] > usual and any(cell.lower() in known_columns for cell in cells):
            # Among numbers, a known name further down heads a row: the samples are in columns.
            if not any(n < position for n in full) or len(set(cells)) == len(cells):
                return position
            break
        if position in full and any(map(NUMBER.fullmatch, cells)):
            break
    return full[0]


def _is_header(
    reading: Reading, first: list[str], body: list[Row], known_columns: Collection[str]
) -> bool:
    names = [cell for cell in first if cell]
    counts_up = len(names) > 1 and names == [str(number) for number in range(len(names))]
    if reading.options.as_first_release:
        return counts_up or not all(map(NUMBER.fullmatch, names))
    if any(cell.lower() in known_columns for cell in names) and not repeated(names):
        return True
    rows = [cells for _, cells in body if len(cells) >= len(first)]
    below = [[cells[n] for cells in rows[:ROWS_SAMPLED]] for n in range(len(first))]
    worded = [n for n, cell in enumerate(first) if not NUMBER.fullmatch(cell) and any(below[n])]
    if any(not first[n] or all(map(NUMBER.fullmatch, below[n])) for n in worded):
        return True
    if reading.options.header is not None:
        return reading.options.header
    is_like_the_rest = [_is_like(first[n], [cells[n] for cells in rows]) for n in worded]
    numbered = [n for n, cell in enumerate(first) if NUMBER.fullmatch(cell)]
    if counts_up or _are_headings([first[n] for n in numbered], [below[n] for n in numbered]):
        return True
    if not numbered:
        return not all(is_like_the_rest)
    # A class with one member, or a name of its own, looks like no other cell.
    return (
        bool(worded) and not any(is_like_the_rest) and all(first[n].isdecimal() for n in numbered)
    )


def _is_like(cell: str, column: Sequence[str]) -> bool:
    """Whether a word is a value of its column, or a name that is numbered as the others are."""
    shape = re.sub("[0-9]+", "0", cell)
    alike = (re.sub("[0-9]+", "0", other) == shape for other in column[:ROWS_SAMPLED])
    return cell in column or (shape != cell and any(alike))


def _are_headings(numbers: list[str], below: list[list[str]]) -> bool:
    """Whether numbers count the columns, as pandas' do, or rise as wavelengths and years do."""
    steps = [b - a for a, b in pairwise(map(_rough, numbers))]
    cells = [np.array([_rough(cell) for cell in column]) for column in below]
    if len(numbers) < 3 or not len(cells[0]):
        return False
    if all(map(str.isdecimal, numbers)) and numbers[0] in ("0", "1") and steps[:2] == [1, 1]:
        # Each frame that was joined on counts from 0 again.
        counts = all(
            step == 1 or cell == "0" for step, cell in zip(steps, numbers[1:], strict=True)
        )
        if counts and (steps.count(1) >= 5 or any((column % 1 > 0).any() for column in cells)):
            return True
    is_apart = [
        not column.min() - np.ptp(column) <= _rough(cell) <= column.max() + np.ptp(column)
        for cell, column in zip(numbers, cells, strict=True)
    ]
    is_steady = len(set(np.sign(steps[:-1]))) == 1 and steps[0] != 0
    return is_steady and len(cells[0]) >= 5 and bool(np.mean(is_apart) >= 0.75)


def _rough(cell: str) -> float:
    """Enough to compare sizes by, before the decimal mark is known."""
    try:
        return float(cell.replace(",", "."))
    except ValueError:
        return 0.0
