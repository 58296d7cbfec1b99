"""Numbers as Plotly's formats write them, and round numbers for ticks."""

import re
from typing import Any

import numpy as np
from matplotlib.ticker import MaxNLocator

from workbench.base.arrays import Array
from workbench.export.figures.vocabulary import unprintable

_FORMAT = re.compile(r"(\+?)(,?)(\.\d+)?(~?)([efg%d]?)")
_FIELD = re.compile(r"%\{([^:}]*)(?::([^}]*))?\}")


def written(number: float, form: str = "") -> str:
    """A number in one of D3's formats, such as ".0%" or "~g"."""
    if not (parts := _FORMAT.fullmatch(form)):
        raise unprintable(f"the number format {form!r}")
    sign, comma, digits, trim, kind = parts.groups("")
    if kind == "d":
        digits, kind = ".0", "f"
    elif not kind and not digits:
        digits, comma = ".12", "," if abs(number) >= 1e4 else ""
    text = f"{number:{sign}z{comma}{digits}{kind or 'g'}}"
    if trim:
        text = re.sub(r"(\.\d*?)0*(?=\D|$)", lambda tail: tail[1].rstrip("."), text)
    return re.sub(r"e\+?(-?)0*", r"e\1", text).replace("-", "−")


def filled(template: str, **fields: Any) -> str:
    """A `texttemplate` for one point."""

    def fill(field: re.Match[str]) -> str:
        if field[1] not in fields:
            raise unprintable(f"{field[0]} in a text")
        value = fields[field[1]]
        if value is None or isinstance(value, str):
            return value or ""
        return written(value, field[2] or "")

    return _FIELD.sub(fill, template)


def round_numbers(low: float, high: float, most: int) -> Array:
    """Evenly spaced round numbers within a range: at least two, and about `most` at most."""
    values = np.asarray(MaxNLocator(max(most, 1), steps=[1, 2, 5, 10]).tick_values(low, high))
    return within(values.round(12 - int(np.log10(high - low))), low, high)


def within(values: Array, low: float, high: float) -> Array:
    """Those in a range, or off it by rounding alone."""
    slack = 1e-6 * (high - low)
    return values[(values >= low - slack) & (values <= high + slack)]
