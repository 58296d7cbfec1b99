"""Which row of a table names its columns, if any does."""

import re
from collections import Counter
from collections.abc import Collection, Sequence
from itertools import pairwise
from pathlib import Path

import numpy as np

from workbench.base.errors import WorkbenchError
from workbench.base.frames import MISSING
from workbench.data.names import positional_names, repeated, some
from workbench.data.reading import Reading
from workbench.data.tables.sheet import ABSENT, NUMBER, Sheet, is_no_number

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
    if not reading.options.as_first_release:
        rows = _without_comments(rows)
        rows = _with_corner(rows) if may_have_row_names else rows
    start = _header_position(rows, known_columns, reading.options.as_first_release)
    header, body = rows[start][1], rows[start + 1 :]
    is_headed = bool(body) and _is_header(reading, header, body, known_columns)
    if not is_headed and all(_has_gaps(cells, header) for _, cells in rows[:start]):
        start = 0
    if start:
        reading.warnings.append(f"{name}: what precedes line {rows[start][0]} is a title.")
    if not is_headed:
        if start and not rows[start - 1][1][0].startswith(("#", "sep=")):
            raise WorkbenchError(
                f"{path}: line {rows[start - 1][0]} names fewer columns than line {rows[start][0]} "
                "has cells. Name every column, and don't use the delimiter as a decimal mark."
            )
        header, body = positional_names(len(header)), rows[start:]
    width = len(header)
    if long := [line for line, cells in body if any(cells[width:])]:
        raise WorkbenchError(f"{path}: more cells than the header's {width} on line {some(long)}.")
    padded = (cells[:width] + [ABSENT] * (width - len(cells)) for _, cells in body)
    columns = list(zip(*padded, strict=True))
    used = [n for n, cells in enumerate(columns) if (header[n] and is_headed) or any(cells)]
    lines = [line for line, _ in body]
    names = [header[n] for n in used] if is_headed else positional_names(len(used))
    return Sheet(path, names, [columns[n] for n in used], lines, delimiter, is_headed)


def _has_gaps(cells: list[str], full: list[str]) -> bool:
    """Whether a row above a full one is data with missing cells, and no title."""
    is_value = [NUMBER.fullmatch(cell) or cell in full for cell in cells if cell]
    return len(cells) == len(full) and any(is_value) and not cells[0].startswith("#")


def _without_comments(rows: list[Row]) -> list[Row]:
    """GEO's notes start with a mark, and so does the header that NumPy writes."""
    rows = [row for row in rows if not re.match(r"![A-Za-z]+_\w+$", row[1][0])] or rows
    start = next((n for n, (_, cells) in enumerate(rows) if not cells[0].startswith("#")), 0)
    line, cells = rows[start - 1]
    cells = cells[1:] if cells[0] == "#" else [cells[0].removeprefix("# "), *cells[1:]]
    if start and len(cells) == len(rows[start][1]) and any(map(NUMBER.fullmatch, rows[start][1])):
        return [(line, cells), *rows[start:]]
    return rows


def _with_corner(rows: list[Row]) -> list[Row]:
    """Gives a header that is one cell short of each row an empty first cell."""
    start = next((n for n, (_, cells) in enumerate(rows) if not cells[0].startswith("#")), 0)
    first, *sample = (cells for _, cells in rows[start:][: ROWS_SAMPLED + 1])
    is_short = all(first[:-1]) and all(len(cells) == len(first) + 1 for cells in sample)
    has_last = any(cells[-1] for cells in sample) == bool(first[-1])
    if not sample or not is_short or not has_last or repeated(cells[0] for cells in sample):
        return rows
    # A title may be one cell short of the real header, whose cells are unlike those below.
    is_value = [
        NUMBER.fullmatch(cell) or any(cells[n] == cell for cells in sample[1:])
        for n, cell in enumerate(sample[0])
        if n and cell
    ]
    if not any(is_value):
        return rows
    return [*rows[:start], (rows[start][0], ["", *first]), *rows[start + 1 :]]


def _header_position(
    rows: list[Row], known_columns: Collection[str], as_first_release: bool
) -> int:
    """The first row that is half full and names a known column, or else the first full one."""
    sample = [cells for _, cells in rows[:ROWS_SAMPLED]]
    filled = [sum(map(bool, cells)) for cells in sample]
    usual = Counter(reversed(filled)).most_common(1)[0][0]
    # The column of a data frame's index has no name.
    full = [n for n, cells in enumerate(sample) if filled[n] + (not cells[0]) >= usual]
    for position, cells in enumerate(sample):
        if 2 * filled[position] > usual and any(cell.lower() in known_columns for cell in cells):
            # A later row with repeats is one of labels, in a table with samples in columns.
            if as_first_release or position <= full[0] or len(set(cells)) == len(cells):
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
    rows = [cells for _, cells in body if len(cells) >= len(first)]
    below = [[cells[n] for cells in rows[:ROWS_SAMPLED]] for n in range(len(first))]
    numbered = [n for n, cell in enumerate(first) if NUMBER.fullmatch(cell)]
    worded = [n for n in range(len(first)) if n not in numbered and any(below[n])]
    worded = [n for n in worded if first[n].lower() not in MISSING or (not first[n] and n == 0)]
    is_like = [_is_like(first[n], [cells[n] for cells in rows]) for n in worded]
    unlike = [n for n, alike in zip(worded, is_like, strict=True) if not alike]
    is_over_numbers = any(_are_numbers(below[n]) and not is_no_number(first[n]) for n in worded)
    # In a table of categories, the first row's words recur in other rows than its own copies.
    others = [cells for cells in rows if cells != first] if not numbered else []
    recurring = [n for n in worded if any(cells[n] == first[n] for cells in others)]
    is_repeated = len(first) > 1 and not numbered and first in rows[:ROWS_SAMPLED] and not recurring
    if (
        is_over_numbers
        or is_repeated
        or any(first[n].lower() in ("", *known_columns) for n in unlike)
    ):
        return True
    if reading.options.header is not None:
        return reading.options.header
    if counts_up or _are_headings([first[n] for n in numbered], [below[n] for n in numbered]):
        return True
    if not numbered:
        is_data = len(worded) > 2 and 2 * len(recurring) > len(worded)
        return not is_data and (bool(unlike) or not worded or len(worded) > 2)
    # Over names, a word may be a name too. Whole numbers in order head columns, as years do.
    order = [_rough(first[n]) for n in numbered]
    is_whole = all(first[n].isdecimal() for n in numbered)
    if is_header := bool(unlike) and is_whole and all(a < b for a, b in pairwise(order)):
        reading.warnings.append(f"The row {some(first)} is taken as a header. If not: --no-header")
    return is_header


def _are_numbers(cells: Sequence[str]) -> bool:
    present = [cell for cell in cells if not is_no_number(cell)]
    return bool(present) and all(map(NUMBER.fullmatch, present))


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
        goes_on = all(b[0] - a[0] == 1 for a, b in pairwise(cells[:3]))  # so the rows count too
        if counts and not goes_on and (steps.count(1) >= 3 or any((c % 1).any() for c in cells)):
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
