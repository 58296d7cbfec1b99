"""The tables that every comparison of an a with a b has."""

from typing import Any

import numpy as np
import pandas as pd

from workbench.experiments.intervals import is_clear
from workbench.study.design import StudyDesign
from workbench.study.settings import Settings


def with_change(both: pd.DataFrame, intervals: pd.DataFrame | None) -> pd.DataFrame:
    """Add b − a to the columns `a` and `b`, with its interval and whether that leaves out zero."""
    low, high = (np.nan, np.nan) if intervals is None else (intervals["low"], intervals["high"])
    table = both.assign(change=both["b"] - both["a"], low=low, high=high)
    return table.assign(clear=is_clear(table["low"], table["high"]))


def differing_settings(study: StudyDesign, first: Settings, second: Settings) -> pd.DataFrame:
    """A row for each setting that differs, unless neither model reads it."""

    def described(settings: Settings) -> dict[str, Any]:
        return vars(settings) | {"kernels": ", ".join(study.shorten(settings))}

    a, b = described(first), described(second)
    read = {*first.relevant(study.task), *second.relevant(study.task)}
    names = [name for name in a if a[name] != b[name] and name in read]
    rows = [(a[name], b[name]) for name in names]
    return pd.DataFrame(rows, pd.Index(names, name="setting"), ["a", "b"], dtype=object)
