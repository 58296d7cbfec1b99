"""Which of a table's columns a view of `ColumnKernels` names."""

from numbers import Integral
from typing import Any

import numpy as np

from workbench.base.arrays import Array
from workbench.base.errors import WorkbenchError


def positions_of(view: str, columns: Any, table: Any) -> Array:
    """Find the columns that a view names. Whole numbers are positions."""
    every, names = np.arange(table.shape[1]), list(getattr(table, "columns", ()))
    places = {name: place for place, name in enumerate(names)}

    def place(name: Any) -> Any:
        if not isinstance(name, str):
            return name
        if name not in places:
            lacks = "X has no such column" if names else "X is no data frame, and has no names"
            raise WorkbenchError(f"The view {view!r} names the column {name!r}, but {lacks}.")
        if len(places) < len(names) and names.count(name) > 1:
            raise WorkbenchError(f"The view {view!r} names {name!r}, which several columns are.")
        return places[name]

    columns = columns(table) if callable(columns) else columns
    if isinstance(columns, slice):
        stop = place(columns.stop) + 1 if isinstance(columns.stop, str) else columns.stop
        found = every[place(columns.start) : stop : columns.step]
    else:
        listed = [columns] if np.isscalar(columns) else columns
        listed = sorted(listed) if isinstance(listed, set | frozenset) else listed
        _check_unambiguous(view, listed, names)
        try:
            found = every[[place(each) for each in listed]]
        except (IndexError, TypeError) as error:
            raise WorkbenchError(
                f"The view {view!r} must name some of X's {len(every)} columns: {error}."
            ) from None
    if not found.size:
        raise WorkbenchError(f"The view {view!r} has no column.")
    return found


def _check_unambiguous(view: str, listed: Any, names: list[Any]) -> None:
    """A frame's columns may be called by numbers, such as those of genes."""
    for each in listed if np.iterable(listed) else ():
        is_number = isinstance(each, Integral) and not isinstance(each, bool)
        if is_number and each in names and names.index(each) != each:
            raise WorkbenchError(
                f"The view {view!r} lists {each}, which is a position but also a column's name. "
                "Make the names text, with X.rename(columns=str), or pass an array."
            )
