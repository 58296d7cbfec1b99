"""What a figure must carry to be saved, since neither print nor a CSV file has hover."""

from base64 import b64decode
from collections.abc import Mapping
from typing import Any

import numpy as np
import pandas as pd

SCREEN_ONLY = "screen only"
"""The `name` of an annotation that stands in for a legend, which print has in full."""


def for_print(
    table: pd.DataFrame | Mapping[str, Any],
    legend: Mapping[str, str] | bool = False,
    aspect: float | None = None,
) -> dict[str, Any]:
    """A layout's `meta`. No name in it is escaped or cut.

    `table` is the figure's CSV, with its index if that is named. `legend` is True to print the
    traces' legend though the screen has none, or else a colour for each name. `aspect` is the
    printed height over the width.
    """
    table = pd.DataFrame(table)
    flat = table.reset_index() if any(table.index.names) else table
    meta = {"table": {name: column.tolist() for name, column in flat.items()}}
    return meta | {key: each for key, each in (("legend", legend), ("aspect", aspect)) if each}


def long_form(table: pd.DataFrame, rows: str, columns: str, values: str) -> pd.DataFrame:
    """A row for each cell of a matrix, under these three headings."""
    cells = pd.MultiIndex.from_product([table.index, table.columns], names=[rows, columns])
    return pd.DataFrame({values: table.to_numpy().ravel()}, cells).reset_index()


def decoded(part: dict[str, Any]) -> Any:
    """An `object_hook` for a figure's JSON: arrays come out of Base64, and nulls are left out."""
    if not {"bdata", "dtype"} <= part.keys() or not isinstance(part["bdata"], str):
        return {key: value for key, value in part.items() if value is not None}
    values = np.frombuffer(b64decode(part["bdata"]), part["dtype"])
    return values.reshape([int(size) for size in str(part.get("shape", -1)).split(",")])
