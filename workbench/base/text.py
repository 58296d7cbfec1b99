"""Numbers as they are written on screen, and users' text kept as text in exports."""

from math import isnan
from typing import TYPE_CHECKING, Any

if TYPE_CHECKING:
    from pandas import DataFrame

_FORMULA_STARTS = ("=", "+", "-", "@", "\t", "\r")


def signed(number: float, decimals: int = 1) -> str:
    """A number with its sign, such as "+1.5" or "−0.2".

    Parameters
    ----------
    number : float
    decimals : int, default=1

    Returns
    -------
    str
        Without a sign if it rounds to zero, and a dash for NaN.
    """
    if isnan(number):
        return "–"
    sign = "+" if round(number, decimals) else ""
    return f"{number:{sign}z.{decimals}f}".replace("-", "−")


def spreadsheet_csv(table: "DataFrame", index: bool = True) -> str:
    """CSV in which text that a spreadsheet would run as a formula has a leading apostrophe."""
    flat = table.reset_index() if index else table
    return flat.map(_as_text).rename(columns=_as_text).to_csv(index=False, lineterminator="\n")


def _as_text(cell: Any) -> Any:
    if not isinstance(cell, str) or not cell.startswith(_FORMULA_STARTS):
        return cell
    is_number = cell[0] in "+-" and cell[1:].replace(".", "", 1).isdecimal()
    return cell if is_number else f"'{cell}"
