"""A table's cells, and their reading as numbers: decimal commas and thousands marks included.

Not pandas' `read_csv`: given a thousands mark, it reads a stray 2.5 among decimal commas as 25.
"""

import math
import re
from collections.abc import Sequence
from contextlib import suppress
from dataclasses import dataclass, replace

import numpy as np

from workbench.base.arrays import Array
from workbench.base.errors import WorkbenchError
from workbench.base.frames import MISSING, Values
from workbench.data.names import one_line, some
from workbench.data.typed_options import question

NUMBER = re.compile(r"[-+−]?[0-9.,' ’\u00a0\u202f]*[0-9][.,]?([eE][-+]?[0-9]+)?")
_EITHER_WAY = re.compile(r"[-+−]?[1-9][0-9]{0,2}[.,][0-9]{3}")  # 1,234 or 1.234
_FIXED_POINT = re.compile(r"-?[0-9]{1,15}\.[0-9]+([eE]\+?[0-9]{1,2})?")
_GROUPED = {
    mark: re.compile(
        rf"[-+]?[1-9][0-9]{{0,2}}([{other}' ’\u00a0\u202f][0-9]{{3}})+([{mark}][0-9]*)?"
    )
    for mark, other in (".,", ",.")
}

_NO_NUMBER = MISSING | {"none"}  # among words, None is a category
_SUMMARIES = ("total", "totals", "sum", "mean", "average", "grand total")
_MARKS = {".": "point", ",": "comma"}
_WITH_UNIT = re.compile(r"[<>≤≥~$€£]? ?[-+−]?[0-9][0-9.,_' ]*[^\W\d]{0,4}[%$€£°]?.?")

Cells = Sequence[str] | Array
"""A column's text, or its numbers where the file stores them as such."""


class _Absent(str):
    """Empty text that can be told from a cell that is there, and empty."""


ABSENT = _Absent()
"""What a row that ends early has in the columns that it doesn't reach."""


@dataclass(frozen=True)
class Sheet:
    """A table by its columns. `path` and `lines` are what messages call it and its rows."""

    path: str
    header: list[str]
    columns: Sequence[Cells]
    lines: Sequence[int | str]
    delimiter: str = ","
    is_headed: bool = True
    """Whether the file names the columns."""
    decimal: str | None = None
    """The decimal mark, where the format fixes it."""
    is_turned: bool = False
    """Whether the file has these columns as rows. One called IDS is then a gene."""
    blank_lines: Sequence[int] = ()
    """Those with delimiters and nothing else, which may be items that lack the view."""
    matrix: Values | None = None
    """LIBSVM's sparse features, by their indices. One that is among `columns` counts only there."""

    def __len__(self) -> int:
        return len(self.lines)

    def cells(self, column: int) -> list[str]:
        """A column as text."""
        return as_texts(self.columns[column], self.decimal)

    def head(self, column: int, count: int) -> list[str]:
        """A column's first cells as text."""
        return as_texts(self.columns[column][:count], self.decimal)

    def words(self, column: int) -> list[str]:
        """A column as the names of categories, in which a missing cell is empty."""
        self._check_reached([column])
        cells = self.cells(column)
        names = {cell: whole_number(one_line(cell)) for cell in set(cells)}
        names |= {cell: "" for cell in names if cell.lower() in MISSING}
        return [names[cell] for cell in cells]

    def row(self, position: int) -> list[str]:
        """A row as text."""
        return [as_texts(c[position : position + 1 or None], self.decimal)[0] for c in self.columns]

    def texts(self, column: int) -> list[str]:
        """A column's cells, none of which may be empty."""
        cells = self.cells(column)
        if empty := [line for line, cell in zip(self.lines, cells, strict=True) if not cell]:
            raise WorkbenchError(
                f"{self.path}: the column {self.header[column]!r} is empty on line {some(empty)}."
            )
        return cells

    def take(self, rows: Sequence[int]) -> "Sheet":
        """Only some rows."""
        columns = [
            c[list(rows)] if isinstance(c, np.ndarray) else [c[n] for n in rows]
            for c in self.columns
        ]
        return replace(self, columns=columns, lines=[self.lines[row] for row in rows])

    def headed(self) -> "Sheet":
        """With the first row as the header."""
        return replace(self.take(range(1, len(self))), header=self.row(0), is_headed=True)

    def check_rows(self) -> None:
        """Refuse rows that would otherwise pass for items."""
        if not len(self):
            raise WorkbenchError(f"{self.path}: the table has no rows below its header.")
        starts = [row for row, cell in enumerate(self.cells(0)) if cell == self.header[0]]
        is_worded = not all(map(str.isdecimal, self.header))  # 0,1 may well be a row too
        if again := [
            self.lines[row] for row in starts if is_worded and self.row(row) == self.header
        ]:
            raise WorkbenchError(f"{self.path}: line {some(again)} repeats the header. Remove it.")
        for column, cell in enumerate(self.row(-1)):
            if cell.lower().rstrip(":") in _SUMMARIES and self.cells(column).count(cell) == 1:
                raise WorkbenchError(
                    f"{self.path}: line {self.lines[-1]} is a {cell!r} row. Remove it."
                )

    def holds_words(self, column: int) -> bool:
        """Whether a column is empty or is text throughout, not numbers with a slip or a unit."""
        given = self.columns[column]
        if isinstance(given, np.ndarray):
            return bool(np.isnan(given).all())
        if any(
            not math.isnan(_number(c, ".")) or NUMBER.fullmatch(c) for c in dict.fromkeys(given)
        ):
            return False
        return not has_units(given)

    def numbers(self, columns: list[int], decimal: str | None, may_lack: bool = False) -> Array:
        """Some columns as (rows, columns) finite floats. With no `decimal`, the cells settle it.

        With `may_lack`, a missing cell is NaN. Any other cell that isn't a number is refused.
        """
        chosen = [self.columns[column] for column in columns]
        mark = self.decimal or decimal or self._decimal_mark(chosen)
        self._check_reached(columns)
        values = np.empty((len(self), len(columns)))
        is_bad = np.empty(values.shape, bool)
        for place, cells in enumerate(chosen):
            own = cells if isinstance(cells, np.ndarray) else np.array(_numbers(cells, mark))
            values[:, place], is_bad[:, place] = own, np.isinf(own)
            gaps = np.flatnonzero(np.isnan(own)).tolist()
            if not may_lack or not isinstance(cells, np.ndarray):
                is_bad[gaps, place] = [not may_lack or not is_no_number(cells[n]) for n in gaps]
        if len(bad := np.argwhere(is_bad)):
            row, column = bad[0, 0], columns[bad[0, 1]]
            cell, name = self.cells(column)[row], self.header[column]
            others = f" ({len(bad):,} cells are like that)" if len(bad) > 1 else ""
            faulty = [self.header[columns[place]] for place in np.unique(bad[:, 1])]
            ways = {"To leave out such columns": "unused"} if len(faulty) < len(columns) else {}
            repeats = 2 * len(set(self.cells(column))) <= len(self)
            if may_lack and repeats and not np.isinf(values[row, bad[0, 1]]):
                ways["If they hold categories"] = "category"
            raise question(
                f"{self.path}: line {self.lines[row]}, column {name!r}: "
                f"{repr(cell) if cell else 'an empty cell'} is not a number with the decimal mark "
                f"{mark!r}{others}. "
                + ("Mend or empty such cells." if may_lack else "Fill in or remove such cells."),
                {
                    title: {"columns": dict.fromkeys(faulty, role)}
                    for title, role in ways.items()
                    if len(faulty) < 6 and all(faulty)
                },
            )
        return values

    def _check_reached(self, columns: list[int]) -> None:
        """In a row that ends early, nothing shows which cells are the missing ones."""
        for column in columns:
            cells = self.columns[column]
            if isinstance(cells, np.ndarray) or all(cells):
                continue
            if short := [n for n, cell in zip(self.lines, cells, strict=True) if cell is ABSENT]:
                raise WorkbenchError(
                    f"{self.path}: line {some(short)} ends before the column "
                    f"{self.header[column]!r}, so it may be cut short or shifted. Give each row "
                    "all its cells, and leave a missing one empty or write NA."
                )

    def _decimal_mark(self, columns: list[Cells]) -> str:
        """The mark of the first number that can be read in only one way."""
        doubtful = None
        written = [cells for cells in columns if not isinstance(cells, np.ndarray)]
        for line, *cells in zip(self.lines, *written, strict=True):
            for cell in (cell for cell in cells if "." in cell or "," in cell):
                if mark := sure_decimal_mark(cell):
                    return mark
                marks = re.findall("[.,]", cell) if NUMBER.fullmatch(cell) else []
                if marks and (marks[0], self.delimiter) != (".", ","):
                    doubtful = doubtful or f"line {line}: in {cell}, the {marks[0]!r}"
        if doubtful:
            raise question(
                f"{self.path}: {doubtful} may mark decimals or thousands. Set the option decimal.",
                {
                    f"If decimals follow a {name}": {"decimal": mark}
                    for mark, name in _MARKS.items()
                },
            )
        return "."


def whole_number(cell: str) -> str:
    """`3.0` and NumPy's `3.000e+00` as `3`. Any other text stays."""
    if "." in cell and _FIXED_POINT.fullmatch(cell) and float(cell) % 1 == 0:
        return str(int(float(cell)))
    return cell


def sure_decimal_mark(cell: str) -> str | None:
    """The decimal mark of a number that can be read in only one way."""
    marks = re.findall("[.,]", cell) if NUMBER.fullmatch(cell) else []
    if not marks or _EITHER_WAY.fullmatch(cell):
        return None
    return ".,".replace(marks[-1], "") if marks.count(marks[-1]) > 1 else marks[-1]


def is_no_number(cell: str) -> bool:
    """Whether a cell says that its number is missing."""
    return cell.lower() in _NO_NUMBER


def has_units(cells: Sequence[str]) -> bool:
    """Whether the cells that aren't empty are all numbers with a unit, as 5kg and 12% are."""
    return any(cells) and all(map(_WITH_UNIT.fullmatch, filter(None, cells)))


def as_texts(cells: Cells, decimal: str | None) -> list[str]:
    """A column as text, in which a missing number is empty."""
    if not isinstance(cells, np.ndarray):
        return list(cells)
    texts = ["" if each != each else str(each).removesuffix(".0") for each in cells.tolist()]
    return [text.replace(".", ",") for text in texts] if decimal == "," else texts


def _numbers(cells: Sequence[str], mark: str) -> list[float]:
    """`_number` of each cell. Most columns are plain, and need none of its slow patterns."""
    joined = "".join(cells)
    if "_" not in joined and (mark == "." or "." not in joined):
        with suppress(ValueError):
            return [float(cell.replace(mark, ".")) for cell in cells]
    return [_number(cell, mark) for cell in cells]


def _number(cell: str, mark: str) -> float:
    """NaN if the cell is not a number."""
    text = cell.replace("−", "-")
    if _GROUPED[mark].fullmatch(text):
        text = re.sub(f"[^-0-9{mark}]", "", text)
    if "_" in text or (mark == "," and "." in text):
        return math.nan
    try:
        return float(text.replace(mark, "."))
    except ValueError:
        return {"true": 1.0, "false": 0.0}.get(text.lower(), math.nan)
