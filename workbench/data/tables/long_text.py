"""A long text table, read by Arrow: a Python string for each cell would take gigabytes.

The ordinary reader says what the first lines mean. If the rest is at all irregular, it reads the
whole file too, so that results and messages don't depend on a table's length.
"""

import unicodedata
from collections.abc import Collection, Iterator
from contextlib import suppress
from dataclasses import replace
from itertools import islice
from pathlib import Path
from typing import Any

import numpy as np

from workbench.base.arrays import Array
from workbench.base.frames import MISSING
from workbench.data.limits import enforce
from workbench.data.names import positional_names
from workbench.data.reading import Reading
from workbench.data.tables.delimited import sheet_of_text
from workbench.data.tables.identifiers import is_surely_identifier
from workbench.data.tables.sheet import Cells, Sheet, sure_decimal_mark

FEWEST_BYTES = 1_000_000
_FIRST_LINES = 260
_FEW_COLUMNS = 3
_PIECE_BYTES = 8_000_000


class _Irregular(ValueError):
    """The two readers might disagree."""


def read_long_sheet(reading: Reading, path: Path, known_columns: Collection[str]) -> Sheet | None:
    """As `read_sheet`, with columns of plain numbers as arrays. None leaves the file to that."""
    if reading.options.as_first_release:
        return None
    trial = Reading(reading.name, reading.options)
    sheet = None
    with suppress(OSError, ValueError):  # which Arrow's, the decoder's and our own errors are
        if path.stat().st_size >= FEWEST_BYTES:
            enforce("bytes", path.stat().st_size, path, reading.options)
            sheet = _read(trial, path, known_columns)
    if sheet is not None:
        reading.enforce("items", len(sheet))
        reading.warnings += trial.warnings
    return sheet


def _read(reading: Reading, path: Path, known_columns: Collection[str]) -> Sheet | None:
    with path.open(encoding=reading.options.encoding) as file:
        start = unicodedata.normalize("NFC", "".join(islice(file, _FIRST_LINES)))
        if not file.read(1):
            return None
    head = sheet_of_text(reading, path, start, known_columns)
    mark = reading.options.decimal or _decimal_mark(head, start)
    as_text = _worded_columns(reading, head, known_columns)
    while isinstance(read := _body(reading, path, head, mark, as_text), set):
        as_text |= read
    for n in as_text if head.is_headed else ():
        if head.header[n] and head.header[n] in read.columns[n]:
            raise _Irregular  # the header may be a row, or be there twice
    return read


def _body(
    reading: Reading, path: Path, head: Sheet, mark: str | None, as_text: set[int]
) -> Sheet | set[int]:
    """The whole table, or else more columns that have turned out not to be plain numbers."""
    width, first = len(head.header), int(head.lines[0])
    with path.open(encoding=reading.options.encoding) as file:
        count = sum(1 for _ in file)
    if width * count > 2 * path.stat().st_size:
        raise _Irregular  # mostly short rows
    block = np.empty((width, count))  # one, so that its memory is given back as a whole
    texts: dict[int, list[str]] = {n: [] for n in as_text}
    lines: list[int] = []
    blank = [line for line in head.blank_lines if line < first]
    for table, own in _pieces(path, reading.options.encoding, head, blank):
        if not lines and not _starts_as(head, table):
            raise _Irregular
        worded = set()
        for n, cells in enumerate(table.columns):
            if n in texts:
                texts[n] += _texts(cells)
            elif (numbers := _numbers(cells, mark)) is None:
                worded.add(n)
            else:
                block[n, len(lines) : len(lines) + len(own)] = numbers
        if worded:
            return worded
        lines += own
    columns: list[Cells] = [texts.get(n, block[n, : len(lines)]) for n in range(width)]
    return replace(head, columns=columns, lines=lines, decimal=mark, blank_lines=blank)


def _pieces(
    path: Path, encoding: str, head: Sheet, blank: list[int]
) -> Iterator[tuple[Any, list[int]]]:
    """Arrow tables of the rows as text, with their lines. `blank` gets those of empty rows."""
    import pyarrow as pa
    from pyarrow import csv

    names = positional_names(len(head.header))
    rows = csv.ReadOptions(use_threads=False, block_size=2 * _PIECE_BYTES, column_names=names)
    cuts = csv.ParseOptions(delimiter=head.delimiter, newlines_in_values=True)
    kinds = csv.ConvertOptions(column_types=dict.fromkeys(names, pa.string()))
    first = int(head.lines[0])
    with path.open(encoding=encoding) as file:
        for _ in range(first - 1):
            file.readline()
        while piece := file.readlines(_PIECE_BYTES):
            filled = {}
            for number, line in enumerate(piece, first):
                if line.lstrip(f'{head.delimiter}" \t\n'):
                    filled[number] = line
                elif head.delimiter != " " and head.delimiter in line:
                    blank.append(number)
            first += len(piece)
            if filled:
                content = pa.py_buffer("".join(filled.values()).encode())
                table = csv.read_csv(content, rows, cuts, kinds)
                if len(table) != len(filled):
                    raise _Irregular  # a cell of several lines
                yield table, list(filled)


def _starts_as(head: Sheet, table: Any) -> bool:
    count = min(len(head), len(table))
    return all(
        _texts(cells[:count]) == head.head(n, count) for n, cells in enumerate(table.columns)
    )


def _decimal_mark(head: Sheet, text: str) -> str | None:
    """The one mark that the first lines show, if they show one."""
    if head.delimiter == "," and '"' not in text:
        return "."
    columns = map(head.cells, range(len(head.header)))
    marks = {next(filter(None, map(sure_decimal_mark, cells)), None) for cells in columns} - {None}
    return marks.pop() if len(marks) == 1 else None


def _worded_columns(reading: Reading, head: Sheet, known_columns: Collection[str]) -> set[int]:
    """Those that may be labels or names, whose spelling matters: 007 is not 7."""
    options, width = reading.options, len(head.header)
    given = [key.lower() for key in (*dict(options.columns), options.label_column or "")]
    named = {*known_columns, *given, *(key.partition(":")[2] for key in given)}
    names = enumerate(zip(head.header, positional_names(width), strict=True))
    return {0, width - 1} | {
        n
        for n, (name, place) in names
        if width <= _FEW_COLUMNS or {name.lower(), place} & named or is_surely_identifier(name)
    }


def _texts(cells: Any) -> list[str]:
    distinct = cells.combine_chunks().dictionary_encode()
    texts = [unicodedata.normalize("NFC", cell) for cell in distinct.dictionary.to_pylist()]
    # Arrow reads a quotation mark after a space as text, and doesn't count lines within a cell.
    if any("\n" in text or "\r" in text or text.lstrip(" ")[:1] == '"' for text in texts):
        raise _Irregular
    texts = [text.strip() for text in texts]
    return [texts[code] for code in distinct.indices.to_numpy().tolist()]


def _numbers(cells: Any, mark: str | None) -> Array | None:
    """None unless each cell is missing or a plain number, and no long serial number."""
    import pyarrow as pa
    from pyarrow import compute

    def has(pattern: str) -> bool:
        return bool(compute.any(compute.match_substring_regex(cells, pattern)).as_py())

    if mark != "." and has(r"[0-9]\.|\.[0-9]"):
        return None
    cells = compute.replace_substring(cells, ",", ".") if mark == "," else cells
    try:
        numbers = cells.cast(pa.float64()).to_numpy()
    except pa.ArrowInvalid:
        cells = compute.utf8_trim(cells, " \t")
        is_missing = compute.is_in(compute.utf8_lower(cells), pa.array(sorted(MISSING)))
        try:
            numbers = compute.if_else(is_missing, None, cells).cast(pa.float64()).to_numpy()
        except pa.ArrowInvalid:
            return None
    may_be_serial = (numbers == numbers.round()).all() and numbers.max() >= len(numbers)
    return None if may_be_serial and has("^0[0-9]|^[0-9]{16}") else numbers
