"""A text table as spreadsheets, R and NumPy save it: any usual delimiter, quotes, empty rows."""

import csv
import re
from collections import Counter
from collections.abc import Collection, Iterator
from dataclasses import replace
from itertools import islice
from pathlib import Path

from workbench.base.errors import WorkbenchError
from workbench.data.limits import limit
from workbench.data.reading import Reading
from workbench.data.tables.header import ROWS_SAMPLED, Row, sheet_of
from workbench.data.tables.sheet import NUMBER, Sheet

_DELIMITERS = "\t;,|"


def read_sheet(
    reading: Reading, path: Path, known_columns: Collection[str], content: bytes | None = None
) -> Sheet:
    """Read a table, finding its delimiter and its header.

    Parameters
    ----------
    reading : Reading
        Gives the encoding and the limits, and takes the warnings.
    path : Path
        The table's file.
    known_columns : collection of str
        Lower-case names by which the header can be told from a title.
    content : bytes, optional
        The file's content, if it is already in memory. `path` then only names it in messages.

    Returns
    -------
    Sheet
        Without empty rows and unused columns.
    """
    return sheet_of_text(reading, path, reading.text(path, content), known_columns)


def sheet_of_text(reading: Reading, path: Path, text: str, known_columns: Collection[str]) -> Sheet:
    """`read_sheet` of text that is already decoded."""
    delimiter = delimiter_of(text)
    start = [line for line in islice(_lines(text), 5 * ROWS_SAMPLED) if line.strip()]
    if delimiter == "\t" and len({len(line.split()) for line in start}) == 1 < len(
        {line.count("\t") for line in start}
    ):
        text, delimiter = text.replace("\t", " "), " "  # tabs that line the columns up
    rows, blank, most = [], [], limit("items", reading.options)
    for line, cells in _rows(text, delimiter or ",", path):
        if any(cells):
            rows.append((line, cells))
            if len(rows) > most:
                reading.enforce("items", len(rows) - ROWS_SAMPLED)
        elif len(cells) > 1 and delimiter != " ":
            blank.append(line)
    # With commas, a bare first number may as well be the whole part of a decimal one.
    has_row_names = delimiter not in (",", None) or not re.search(
        r"\n *[-+]?[0-9]+,", text[:99_999]
    )
    sheet = sheet_of(reading, str(path), rows, known_columns, delimiter or ",", has_row_names)
    above = rows[-len(sheet) - 1][0] if len(rows) > len(sheet) else 0
    return replace(sheet, blank_lines=[line for line in blank if line > above])


def delimiter_of(text: str) -> str | None:
    """The delimiter that cuts the first rows most evenly. None if they have one cell each."""
    lines = (line.strip(" \n") for line in _lines(text) if line.strip() and line[0] != "!")
    sample = list(islice(lines, ROWS_SAMPLED))
    best = max(_DELIMITERS, key=lambda candidate: _regularity(sample, candidate))
    if _regularity(sample, best):
        return best
    # Names have spaces too, so a space counts only before a number, or after each row's own name.
    rows = [line.split() for line in sample[1:]]
    has_numbers = all(any(map(NUMBER.fullmatch, row[1:])) for row in rows)
    has_names = len({row[0] for row in rows}) == len(rows) > len({row[-1] for row in rows})
    return " " if (has_numbers or has_names) and _regularity(sample, " ") else None


def _lines(text: str) -> Iterator[str]:
    """One line at a time, and an empty one last. `StringIO` would copy the text, fourfold."""
    return (match[0] for match in re.finditer(".*\n?", text))


def _rows(text: str, delimiter: str, path: Path) -> Iterator[Row]:
    """The rows that have cells, which are stripped."""
    lines = csv.reader(_lines(text), delimiter=delimiter, skipinitialspace=True, strict=False)
    first_line = last_line = 0
    cells: list[str] = []
    try:
        for cells in lines:
            first_line, last_line = last_line + 1, lines.line_num
            if stripped := [cell.strip() for cell in cells]:
                yield last_line, stripped[: -1 if delimiter == " " and not stripped[-1] else None]
    except csv.Error as error:
        raise WorkbenchError(f"{path}: line {lines.line_num} cannot be read ({error}).") from None
    if cells:  # the empty last line has ended up in a cell, with all the rows before it
        raise WorkbenchError(f"{path}: a quotation mark on line {first_line} is never closed.")


def _regularity(lines: list[str], delimiter: str) -> int:
    """How many of some lines a delimiter cuts into the same number of cells, above one."""
    try:
        rows = csv.reader(lines, delimiter=delimiter, skipinitialspace=delimiter == " ")
        widths = Counter(map(len, rows))
    except csv.Error:
        return 0
    width, count = (widths.most_common(1) or [(0, 0)])[0]
    return count if width > 1 else 0
