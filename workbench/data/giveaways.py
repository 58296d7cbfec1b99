"""Single columns that all but give the label away, as a copy of it under another name does."""

from collections.abc import Mapping

import numpy as np

from workbench.base.arrays import Array
from workbench.data.dataset import View
from workbench.data.gaps import titles
from workbench.data.matrices import blocks, columns_of, dense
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
    warnings = []
    for name, view in views.items():
        if view.similarity == "precomputed":
            continue
        copies = [n for n in view.categories if _is_copy(view.values[:, n], labels)]
        if columns := sorted({*copies, *_sorting_columns(view, rows, labels[rows])}):
            names = titles(view)
            found = [names[n] for n in columns]
            drop = flags({"columns": {f"{name}:{found[0]}": "unused"}})
            warnings.append(
                f"In {name}, one column alone all but gives the label away: {some(found)}. "
                "If it was made from the label, the scores mean nothing."
                + f" To leave it out: {drop}"
                * bool(view.columns and found[0])
            )
    return warnings


def _is_copy(codes: Array, labels: Array) -> bool:
    """Whether categories are the classes under other names, however few the rows."""
    pairs = set(zip(np.nan_to_num(codes, nan=-1).tolist(), labels.tolist(), strict=True))
    return 1 < len(pairs) == len({code for code, _ in pairs}) == len({label for _, label in pairs})


def _sorting_columns(view: View, rows: Array, drawn: Array) -> list[int]:
    counts = np.bincount(drawn)
    fewest = np.count_nonzero(counts) - 1
    by_chance = len(rows) - counts @ counts / max(len(rows), 1)
    if by_chance - fewest < _FEWEST_CHANGES:
        return []
    values, columns = view.values[rows], np.arange(view.values.shape[1])
    if not isinstance(values, np.ndarray):  # a cell that isn't zero saves two changes at most
        filled = np.bincount(values.indices, minlength=len(columns))
        columns = columns[4 * filled >= by_chance - fewest]
    for column in view.categories:
        values[:, column] = _mean_labels(values[:, column], drawn)
    found = []
    for block in blocks(len(columns), len(rows)):
        cells = dense(columns_of(values, columns[block]))
        is_change = np.diff(drawn[np.argsort(cells, axis=0, kind="stable")], axis=0) != 0
        is_sorting = is_change.sum(axis=0) - fewest <= _SHARE_LEFT * (by_chance - fewest)
        # Missing cells sort last, and would hide a copy that has many of them.
        known = np.count_nonzero(~np.isnan(cells), axis=0)
        changes = (is_change & (np.arange(1, len(rows))[:, None] < known)).sum(axis=0)
        expected = by_chance * known / len(rows) - fewest
        is_sorting |= (
            (expected >= _FEWEST_CHANGES)
            & (changes >= min(fewest, 1))
            & (changes - fewest <= _SHARE_LEFT * expected)
        )
        found += columns[block][is_sorting].tolist()
    return found


def _mean_labels(codes: Array, labels: Array) -> Array:
    """Categories have no order, so those of one class are put side by side."""
    kinds = np.unique(codes, return_inverse=True)[1]
    means = np.bincount(kinds, labels) / np.bincount(kinds)
    return np.where(np.isnan(codes), np.nan, means[kinds])
