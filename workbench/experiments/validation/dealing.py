"""The workbench's own folds: repeated, stratified, and with every group whole."""

import re
import warnings
from collections.abc import Iterator
from typing import Any

import numpy as np

from workbench.base.arrays import Array
from workbench.base.errors import WorkbenchError

Pair = tuple[Array, Array]
"""The indices of a fold's training items, and of its test items."""

MOST_FOLDS = 1000
_INNER_FOLDS = 3


def fold_counts(cv: str | int) -> tuple[int, int]:
    """Read "5x3", "5" or 5 as the numbers of folds and of repeats."""
    found = re.fullmatch(r"\s*([0-9]{1,9})\s*(?:[xX×*]\s*([0-9]{1,9})\s*)?", str(cv))
    n_folds, n_repeats = (int(found[1]), int(found[2] or 1)) if found else (0, 0)
    if n_folds < 2 or n_repeats < 1:
        raise WorkbenchError(
            f"cv must be at least 2 folds, as in 5, or folds and repeats, as in 5x3, not {cv!r}."
        )
    if n_folds * n_repeats > MOST_FOLDS:
        raise WorkbenchError(f"cv={cv} makes more than {MOST_FOLDS:,} folds. Ask for fewer.")
    return n_folds, n_repeats


def dealt_folds(
    labels: Array, groups: Array, n_folds: int, n_repeats: int, seed: int
) -> Iterator[Pair]:
    """Without groups, these are the folds of scikit-learn's `RepeatedStratifiedKFold`."""
    groups = np.unique(groups, return_inverse=True)[1]
    if groups.max() + 1 == len(groups) and np.bincount(labels).max() >= n_folds:
        seed %= 2**32
        from sklearn.model_selection import RepeatedStratifiedKFold  # slow to import

        splitter = RepeatedStratifiedKFold(n_splits=n_folds, n_repeats=n_repeats, random_state=seed)
        yield from _split(splitter, labels)
        return
    rng = np.random.default_rng(seed)
    for _ in range(n_repeats):
        fold_of = _deal_groups(labels, groups, n_folds, rng)[groups]
        for fold in range(n_folds):
            yield np.flatnonzero(fold_of != fold), np.flatnonzero(fold_of == fold)


def _deal_groups(labels: Array, groups: Array, n_folds: int, rng: np.random.Generator) -> Array:
    """Each group goes to the fold that has least of its classes.

    The heavy groups go first, which keeps the folds even, but only roughly so, or else every repeat
    would be the same, as it is with `StratifiedGroupKFold`.
    """
    shares = np.zeros((groups.max() + 1, labels.max() + 1))
    np.add.at(shares, (groups, labels), 1 / np.bincount(labels)[labels])
    order = np.argsort(-shares.sum(axis=1) * rng.uniform(0.3, 1, len(shares)))
    held, fold_of = np.zeros((n_folds, shares.shape[1])), np.empty(len(shares), int)
    for turn, group in enumerate(order):
        crowding = (held @ shares[group]).round(12)
        fold = turn if turn < n_folds else np.lexsort((held.sum(axis=1), crowding))[0]
        fold_of[group] = fold
        held[fold] += shares[group]
    return fold_of


def inner_folds(labels: Array, groups: Array) -> list[Pair]:
    """Three folds of some training items, for a choice. Without groups, scikit-learn's `cv=3`.

    Those that can't be learned from are left out, so a tiny set may have none.
    """
    if len(np.unique(groups)) == len(groups) and np.bincount(labels).max() >= _INNER_FOLDS:
        from sklearn.model_selection import StratifiedKFold  # slow to import

        pairs = _split(StratifiedKFold(_INNER_FOLDS), labels)
    else:
        pairs = list(dealt_folds(labels, groups, _INNER_FOLDS, 1, seed=0))
    return [(train, test) for train, test in pairs if len(test) and len(set(labels[train])) > 1]


def _split(splitter: Any, labels: Array) -> list[Pair]:
    with warnings.catch_warnings():  # of small classes, which `Folds` speaks of itself
        warnings.filterwarnings("ignore", "The least populated class")
        return list(splitter.split(labels, labels))
