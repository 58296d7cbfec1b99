"""Which of a table's columns a view of `ColumnKernels` names."""

from typing import Any

import numpy as np

from workbench.base.arrays import Array
from workbench.base.errors import WorkbenchError


def positions_of(view: str, columns: Any, table: Any) -> Array:
    """Find the columns that a view names. As in scikit-learn, whole numbers are positions."""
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

    if isinstance(columns, slice):
        stop = place(columns.stop) + 1 if isinstance(columns.stop, str) else columns.stop
        found = every[place(columns.start) : stop : columns.step]
    else:
        listed = [columns] if np.isscalar(columns) else columns
        listed = sorted(listed) if isinstance(listed, set | frozenset) else listed
        try:
            found = every[[place(each) for each in listed]]
        except (IndexError, TypeError) as error:
            raise WorkbenchError(
                f"The view {view!r} must name some of X's {len(every)} columns: {error}."
            ) from None
    if not found.size:
        raise WorkbenchError(f"The view {view!r} has no column.")
    return found
