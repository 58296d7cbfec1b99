"""Counts by true and predicted class, in a table that says what it counts."""

from collections.abc import Sequence

import numpy as np
import pandas as pd

from workbench.base.arrays import Array

UNITS = {
    "items": "Test items",
    "segments": "Test segments, which overlap",
    "pixels": "Test pixels",
}


class _Counts(pd.DataFrame):
    """Shown under a caption. Whatever is computed from it is a plain data frame."""

    def __repr__(self) -> str:
        return f"{self._caption()}\n{super().__repr__()}"

    def _repr_html_(self) -> str | None:
        table = super()._repr_html_()
        return table and f"<p>{self._caption()}</p>{table}"

    def _caption(self) -> str:
        return UNITS.get(self.attrs.get("unit", ""), "")


def confusion_table(
    classes: Sequence[str], unit: str, truth: Array, predicted: Array, weights: Array | int = 1
) -> pd.DataFrame:
    """Count each pair of a true and a predicted class.

    Parameters
    ----------
    classes : sequence of str
        The classes' names.
    unit : str
        What is counted: a key of `UNITS`.
    truth, predicted : ndarray
        (n,) class indices, none negative.
    weights : ndarray or int
        How many of the unit each of the n stands for.

    Returns
    -------
    DataFrame
        A row for each true class and a column for each predicted one, with `attrs["unit"]`.
    """
    counts, names = np.zeros((len(classes),) * 2, np.int64), pd.Index(classes)
    np.add.at(counts, (truth, predicted), weights)
    table = _Counts(counts, names.rename("true"), names.rename("predicted"))
    table.attrs["unit"] = unit
    return table
