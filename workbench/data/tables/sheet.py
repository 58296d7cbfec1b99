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
from workbench.data.names import some
from workbench.data.typed_options import question

NUMBER = re.compile(r"[-+−]?[0-9.,' ’\u00a0\u202f]*[0-9][.,]?([eE][-+]?[0-9]+)?")
_EITHER_WAY = re.compile(r"[-+−]?[1-9][0-9]{0,2}[.,][0-9]{3}")  # 1,234 or 1.234
_GROUPED = {
    mark: re.compile(
        rf"[-+]?[1-9][0-9]{{0,2}}([{other}' ’\u00a0\u202f][0-9]{{3}})+([{mark}][0-9]*)?"
    )
    for mark, other in (".,", ",.")
}

MISSING = {"", "na", "n/a", "#n/a", "#na", "<na>", "nan", "null", "?", ".", "--", "'--"}
MISSING |= {"[not available]", "[not applicable]", "[not evaluated]", "[unknown]"}
"""How programs write that a cell has no value, in lower case."""
_SUMMARIES = ("total", "totals", "sum", "mean", "average", "grand total")
_MARKS = {".": "point", ",": "comma"}
_WITH_UNIT = re.compile(r"[<>≤≥~$€£]? ?[-+−]?[0-9][0-9.,_' ]*[^\W\d]{0,4}[%$€£°]?.?")

Cells = Sequence[str] | Array
"""A column's text, or its numbers where the file stores them as such."""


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

    def __len__(self) -> int:
        return len(self.lines)

    def cells(self, column: int) -> list[str]:
        """A column as text."""
        return as_texts(self.columns[column])

    def row(self, position: int) -> list[str]:
        """A row as text."""
        return [as_texts(cells[position:][:1])[0] for cells in self.columns]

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
        if any(not math.isnan(_number(cell, ".")) or NUMBER.fullmatch(cell) for cell in given):
            return False
        return not any(given) or not all(map(_WITH_UNIT.fullmatch, filter(None, given)))

    def numbers(self, columns: list[int], decimal: str | None) -> Array:
        """Some columns as (rows, columns) finite floats. With no `decimal`, the cells settle it."""
        chosen = [self.columns[column] for column in columns]
        mark = self.decimal or decimal or self._decimal_mark(chosen)
        values = np.empty((len(self), len(columns)))
        for place, cells in enumerate(chosen):
            values[:, place] = cells if isinstance(cells, np.ndarray) else _numbers(cells, mark)
        if len(bad := np.argwhere(~np.isfinite(values))):
            row, column = bad[0, 0], columns[bad[0, 1]]
            cell, name = self.cells(column)[row], self.header[column]
            others = f" ({len(bad):,} cells are like that)" if len(bad) > 1 else ""
            faulty = [self.header[columns[place]] for place in np.unique(bad[:, 1])]
            unused = {"To leave out such columns": {"columns": dict.fromkeys(faulty, "unused")}}
            raise question(
                f"{self.path}: line {self.lines[row]}, column {name!r}: "
                f"{repr(cell) if cell else 'an empty cell'} is not a number with the decimal mark "
                f"{mark!r}{others}. Fill in or remove such cells.",
                unused if len(faulty) < min(6, len(columns)) and all(faulty) else {},
            )
        return values

    def _decimal_mark(self, columns: list[Cells]) -> str:
        """The mark of the first number that can be read in only one way."""
        doubtful = None
        written = [cells for cells in columns if not isinstance(cells, np.ndarray)]
        for line, *cells in zip(self.lines, *written, strict=True):
            for cell in (cell for cell in cells if "." in cell or "," in cell):
                marks = re.findall("[.,]", cell) if NUMBER.fullmatch(cell) else []
                if marks and not _EITHER_WAY.fullmatch(cell):
                    is_grouping = marks.count(marks[-1]) > 1
                    return ".,".replace(marks[-1], "") if is_grouping else marks[-1]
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


def positional_names(count: int) -> list[str]:
    """What the columns of a table without a header are called."""
    return [f"column {number}" for number in range(1, count + 1)]


def whole_number(cell: str) -> str:
    """`3.0` and NumPy's `3.000e+00` as `3`. Any other text stays."""
    if re.fullmatch(r"-?[0-9]{1,15}\.[0-9]+([eE]\+?[0-9]{1,2})?", cell) and float(cell) % 1 == 0:
        return str(int(float(cell)))
    return cell


def as_texts(cells: Cells) -> list[str]:
    """A column as text, in which a missing number is empty."""
    if isinstance(cells, np.ndarray):
        return ["" if each != each else str(each).removesuffix(".0") for each in cells.tolist()]
    return list(cells)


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
