"""Single columns that all but give the label away, as a copy of it under another name does."""

from collections.abc import Mapping

import numpy as np

from workbench.base.arrays import Array
from workbench.data.dataset import View
from workbench.data.names import some
from workbench.data.typed_options import flags

_MOST_ROWS = 2_000
_FEWEST_CHANGES = 8  # by chance; with fewer, one of many columns sorts the classes by luck
_SHARE_LEFT = 0.1


def giveaways(views: Mapping[str, View], labels: Array) -> list[str]:
    """A warning for each view that has such columns.

    With the rows sorted by such a column, the class changes from one row to the next hardly more
    often than it must. Ties are in a random order, so that a file sorted by class doesn't count.
    """
    rows = np.random.default_rng(0).permutation(len(labels))[:_MOST_ROWS]
    drawn = labels[rows]
    counts = np.bincount(drawn)
    fewest = np.count_nonzero(counts) - 1
    by_chance = len(rows) - counts @ counts / max(len(rows), 1) - fewest
    warnings = []
    for name, view in views.items() if by_chance >= _FEWEST_CHANGES else ():
        if view.similarity == "precomputed":
            continue
        in_order = drawn[np.argsort(view.values[rows], axis=0, kind="stable")]
        changes = np.count_nonzero(np.diff(in_order, axis=0), axis=0) - fewest
        if columns := np.flatnonzero(changes <= _SHARE_LEFT * by_chance).tolist():
            titles = [view.columns[n] if view.columns else f"column {n + 1}" for n in columns]
            drop = flags({"columns": {f"{name}:{titles[0]}": "unused"}})
            warnings.append(
                f"In {name}, one column alone all but gives the label away: {some(titles)}. "
                "If it was made from the label, the scores mean nothing."
                + f" To leave it out: {drop}"
                * bool(view.columns and titles[0])
            )
    return warnings
