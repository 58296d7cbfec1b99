"""The tables in a folder: text files, Excel workbooks and Parquet files."""

import re
import warnings
import zipfile
from collections.abc import Collection, Container
from contextlib import suppress
from dataclasses import replace
from pathlib import Path
from typing import TYPE_CHECKING, Any

import numpy as np

from workbench.base.errors import WorkbenchError
from workbench.data.limits import enforce
from workbench.data.names import one_line, plain
from workbench.data.reading import Reading
from workbench.data.sides import side_of_folder
from workbench.data.split_lists import side_folders
from workbench.data.tables.delimited import delimiter_of, read_sheet
from workbench.data.tables.header import sheet_of
from workbench.data.tables.labels import is_named_as_labels
from workbench.data.tables.libsvm import read_libsvm
from workbench.data.tables.long_text import read_long_sheet
from workbench.data.tables.sheet import NUMBER, Cells, Sheet

if TYPE_CHECKING:
    from pandas import Series

CSV_SUFFIXES = {".csv", ".tsv"}
TEXT_SUFFIXES = {".txt", ".data", ".dat", ".tab", ".libsvm", ".svm"}
_WORKBOOK_SUFFIXES = {".xlsx", ".xlsm"}
_PARQUET_SUFFIXES = {".parquet", ".pq"}
TABLE_SUFFIXES = CSV_SUFFIXES | TEXT_SUFFIXES | _WORKBOOK_SUFFIXES | _PARQUET_SUFFIXES

_BYTES_SAMPLED = 4_000_000
_FILES_SAMPLED = 20
_SPARSE_ROW = re.compile(r"[-+]?[0-9.]+(\s+[0-9]+:\S+)+\s*")


def table_files(reading: Reading, folder: Path) -> list[Path]:
    """The tables in a folder, and in its `train/` and `test/`. A README is not one."""
    if reading.options.as_first_release:
        return reading.files(folder, CSV_SUFFIXES)
    places = [folder, *side_folders(reading, folder)]
    files = [path for place in places for path in reading.files(place, TABLE_SUFFIXES)]
    exported = {path.with_suffix("") for path in files if path.suffix.lower() in CSV_SUFFIXES}

    def is_table(path: Path) -> bool:
        if path.suffix.lower() in CSV_SUFFIXES or path == folder:
            return True
        is_text = path.suffix.lower() in TEXT_SUFFIXES
        return path.with_suffix("") not in exported and (
            not is_text or _holds_a_table(path, reading.options.encoding)
        )

    return list(filter(is_table, files))


def read_sheets(
    reading: Reading, folder: Path, files: list[Path], known_columns: Collection[str]
) -> dict[str, Sheet]:
    """Each table by its name. That of `train/genes.csv` is `genes_train`."""
    sheets: dict[str, Sheet] = {}
    for path in files:
        place = Path(path.stem) if folder in (path, path.parent) else Path(path.parent.name)
        side = side_of_folder(place) if len(files) > 1 else None
        with reading.noting_problems():
            for name, sheet in _read(reading, path, known_columns).items():
                name += f"_{side}" if side and not side_of_folder(Path(name)) else ""
                first = sheets.setdefault(plain(name), sheet)
                if first is not sheet:
                    cause = f"has the same name as {first.path}. Rename or remove one."
                    reading.problem(sheet.path, cause)
    return sheets


def is_named_as_feature_list(name: str) -> bool:
    """Whether a file is called `1_featname` or `feature_names`, and so has a name on each line."""
    return bool(re.search("(feat|col|var|gene)[a-z]*[ _.-]?names?$", name.lower()))


def _names(reading: Reading, path: Path) -> Sheet:
    """Such names may be numbers, or have bars in them, and are no table."""
    names = [line.rpartition(",")[2].strip('"') for line in reading.lines(path)]
    return Sheet(str(path), ["column 1"], [names], range(1, len(names) + 1), is_headed=False)


def unread_tables(reading: Reading, folder: Path) -> list[Path]:
    """The files that look like tables of numbers, but whose suffixes are unknown."""
    files = reading.files(folder, _OtherSuffixes())[:_FILES_SAMPLED]
    return [
        path for path in files if _holds_a_table(path, reading.options.encoding, needs_numbers=True)
    ]


class _OtherSuffixes(Container[str]):
    def __contains__(self, suffix: object) -> bool:
        return suffix not in TABLE_SUFFIXES


def _holds_a_table(path: Path, encoding: str, needs_numbers: bool = False) -> bool:
    """Whether lines after any preamble are cut alike: by a delimiter, or between numbers."""
    with suppress(OSError, UnicodeError), path.open(encoding=encoding, errors="replace") as file:
        lines = file.read(_BYTES_SAMPLED).splitlines()
        lines = [line for line in lines if line.strip() and line[0] not in "#!"][:12]
        if is_named_as_labels(path.stem) and not needs_numbers:
            return bool(lines)
        if lines and all(map(_SPARSE_ROW.fullmatch, lines[:-1] or lines)):
            return True
        delimiter = delimiter_of("\n".join(lines)) or " "
        body = lines[2:-1] or lines[1:]
        rows = [line.split(None if delimiter in " \t" else delimiter) for line in body]
        has_numbers = all(any(NUMBER.fullmatch(cell.strip()) for cell in row) for row in rows)
        widths = {line.count(delimiter) for line in lines[1:]}
        is_delimited = delimiter != " " and len(lines) > 3 and len(widths) == 1
        return (has_numbers and len(set(map(len, rows))) == 1) or (
            is_delimited and not needs_numbers
        )
    return False


def _read(reading: Reading, path: Path, known_columns: Collection[str]) -> dict[str, Sheet]:
    suffix = path.suffix.lower()
    try:
        if suffix in _PARQUET_SUFFIXES:
            return {path.stem: _parquet(reading, path)}
        if suffix in _WORKBOOK_SUFFIXES:
            return _workbook(reading, path, known_columns)
        if suffix in TEXT_SUFFIXES and _SPARSE_ROW.fullmatch(_first_line(reading, path)):
            return {path.stem: read_libsvm(reading, path)}
    except WorkbenchError:
        raise
    except Exception as error:  # the engines share no kind of error
        raise WorkbenchError(f"{path}: not a readable {suffix} file ({error}).") from None
    if is_named_as_feature_list(path.stem) and not reading.options.as_first_release:
        return {path.stem: _names(reading, path)}
    long = read_long_sheet(reading, path, known_columns)
    return {path.stem: read_sheet(reading, path, known_columns) if long is None else long}


def _first_line(reading: Reading, path: Path) -> str:
    enforce("bytes", path.stat().st_size, path, reading.options)
    with path.open(encoding=reading.options.encoding, errors="replace") as file:
        return next((line.strip() for line in file if line.strip()), "")


def _workbook(reading: Reading, path: Path, known_columns: Collection[str]) -> dict[str, Sheet]:
    """One table for each sheet that holds one."""
    import pandas as pd

    with zipfile.ZipFile(path) as archive:
        enforce("bytes", sum(each.file_size for each in archive.infolist()), path, reading.options)
    with warnings.catch_warnings(action="ignore", category=UserWarning):  # about styles
        frames = pd.read_excel(path, None, header=None, dtype=object, keep_default_na=False)
    sheets = {}
    for title, frame in frames.items():
        cells = ([_cell(value) for value in row] for row in frame.to_numpy().tolist())
        rows = [(line, row) for line, row in enumerate(cells, 1) if any(row)]
        reading.enforce("items", len(rows) - 1)
        place = f"{path}, sheet {title}"
        is_prose = all(sum(map(bool, row)) < 2 for _, row in rows) and len(rows) < 10
        if len(frames) > 1 and is_prose and not is_named_as_labels(title):
            if rows:
                reading.warnings.append(f"{Path(place).name} holds no table, and is not used.")
            continue
        margin = min((next(n for n, cell in enumerate(row) if cell) for _, row in rows), default=0)
        rows = [(line, row[margin:]) for line, row in rows]
        sheets[title] = replace(sheet_of(reading, place, rows, known_columns), decimal=".")
    return {path.stem: next(iter(sheets.values()))} if len(sheets) == 1 else sheets


def _cell(value: Any) -> str:
    """pandas gives NaN for an error such as #DIV/0!."""
    return "#N/A" if value != value else one_line(value)


def _parquet(reading: Reading, path: Path) -> Sheet:
    import pandas as pd
    from pyarrow import parquet

    size = parquet.read_metadata(path)
    reading.enforce("items", size.num_rows)
    enforce("bytes", 8 * size.num_rows * size.num_columns, path, reading.options)
    frame = pd.read_parquet(path, use_threads=False)
    columns = [(one_line(name), _cells(column)) for name, column in frame.items()]
    if any(frame.index.names) or not frame.index.equals(pd.RangeIndex(len(frame))):
        index = frame.index.to_frame().items()
        named = zip(frame.index.names, index, strict=True)
        columns = [(one_line(name), _cells(column)) for name, (_, column) in named] + columns
    header, cells = [name for name, _ in columns], [each for _, each in columns]
    # Arrow keeps the memory that it has lent, so the numbers move to a block of our own.
    floats = [n for n, each in enumerate(cells) if getattr(each, "dtype", None) == np.float64]
    for n, moved in zip(floats, np.array([cells[n] for n in floats]), strict=True):
        cells[n] = moved
    return Sheet(str(path), header, cells, range(1, len(frame) + 1), decimal=".")


def _cells(column: "Series") -> Cells:
    if column.dtype.kind in "iu" and not column.hasnans:
        return column.to_numpy("int64")  # a long identifier would not survive as a float
    if column.dtype.kind in "iuf":
        return column.to_numpy(float, na_value=float("nan"))
    return [one_line(value) for value in column.astype(object).where(column.notna(), None)]
