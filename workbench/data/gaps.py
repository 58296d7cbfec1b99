"""What a view lacks and which of its columns are categories, and what training does about that."""

import math
from typing import NamedTuple

import numpy as np
from scipy import sparse

from workbench.base.errors import WorkbenchError
from workbench.data.dataset import View
from workbench.data.names import counted, near_duplicates, positional_names, some
from workbench.data.view_forms import view_of_columns


class Gaps(NamedTuple):
    """The items that lack a view, and the other items' missing numbers and categories."""

    items: int = 0
    numbers: int = 0
    categories: int = 0


def gaps_of(view: View) -> Gaps:
    """Count what is missing. A sparse view lacks nothing: what it doesn't store is zero."""
    if sparse.issparse(view.values) or not (is_missing := np.isnan(view.values)).any():
        return Gaps()
    lacks = is_missing.all(axis=1)
    cells = is_missing[~lacks].sum(axis=0)
    categories = int(cells[list(view.categories)].sum())
    return Gaps(int(lacks.sum()), int(cells.sum()) - categories, categories)


def titles(view: View) -> list[str]:
    """The features' names, or else their places."""
    return list(view.columns) or positional_names(view.values.shape[1])


def without_empty_columns(name: str, view: View, warnings: list[str]) -> View:
    """Columns without names keep their places, since new rows will have them there too."""
    if sparse.issparse(view.values) or not (is_empty := np.isnan(view.values).all(axis=0)).any():
        return view
    if is_empty.all():
        raise WorkbenchError(f"The view {name!r} has only missing cells.")
    names = titles(view)
    empty = some(names[column] for column in np.flatnonzero(is_empty))
    warnings.append(f"In {name}, columns with only missing cells are not used: {empty}.")
    kept = np.flatnonzero(~is_empty).tolist()
    return view_of_columns(view, kept, names) if view.columns else view


def treatment(name: str, view: View) -> list[str]:
    """One warning that says what is done with each of these, if the view has any."""
    gaps, said = gaps_of(view), []
    if gaps.items:
        said.append(
            f"is missing for {counted(gaps.items, 'item')}. Such an item is placed at the view's "
            "centre, so the view says nothing about it."
        )
    if gaps.numbers:
        said.append(
            f"has {counted(gaps.numbers, 'missing cell')}. Training fills each with the training "
            "mean of its column."
        )
    if view.categories:
        names = titles(view)
        said.append(
            f"has {counted(len(view.categories), 'categorical column')}, compared by whether "
            f"items are equal there (one-hot): {some(names[n] for n in sorted(view.categories))}."
        )
    if alike := [each for kinds in view.categories.values() for each in near_duplicates(kinds)]:
        said.append(f"has categories with nearly the same name, kept apart: {some(alike)}.")
    if gaps.categories:
        said.append(
            f"has {counted(gaps.categories, 'cell')} without a category, which is a category of "
            "its own."
        )
    return [f"The view {name} {' It '.join(said)}"] if said else []


def summary(view: View) -> str:
    """A view's size and form in a line, as in "12 features, 2 categorical, 19 missing cells"."""
    width, gaps = view.values.shape[1], gaps_of(view)
    if view.similarity == "precomputed":
        return f"a {width:,} × {width:,} kernel"
    parts = [counted(width, "feature"), *["histograms"] * (view.similarity == "chi2")]
    if not isinstance(view.values, np.ndarray):
        parts.append(f"sparse ({100 * view.values.nnz / math.prod(view.values.shape):.3g}% filled)")
    if view.categories:
        parts.append(f"{len(view.categories):,} categorical")
    if cells := gaps.numbers + gaps.categories:
        parts.append(counted(cells, "missing cell"))
    if gaps.items:
        parts.append(f"missing for {counted(gaps.items, 'item')}")
    return ", ".join(parts)
