"""What a run remembers of a table's views, to treat new rows as it treated the training rows."""

from collections.abc import Mapping
from dataclasses import dataclass, replace
from functools import reduce
from typing import Any

import numpy as np
import pandas as pd
from scipy.sparse import csr_array, issparse

from workbench.base.arrays import Array
from workbench.base.errors import WorkbenchError
from workbench.base.frames import Values, coded
from workbench.data.matrices import dense
from workbench.data.names import repeated, some
from workbench.data.view_forms import column_names
from workbench.study.samples import ViewSamples


@dataclass(frozen=True)
class FittedView:
    """How one view of a table was scaled and compared in training."""

    similarity: str
    width: int
    low: Array
    span: Array
    """A row is scaled to (row - low) / span."""
    landmarks: Array | None
    """For a precomputed kernel: the columns that the model reads."""
    columns: tuple[str, ...] = ()
    """The features' names, if they had any."""
    view: str | None = None
    """The view's name, if its kernel takes the rows as they are: sparse, or with missing cells."""
    categories: tuple[tuple[int, tuple[str, ...]], ...] = ()
    """Each categorical column's position, with its categories."""

    @classmethod
    def of(cls, samples: ViewSamples, name: str) -> "FittedView":
        """Note how a run's samples treat the view of the kernel named."""
        source, kind = samples.kind_of(name)
        view, items = samples.dataset.views[source], samples.items
        landmarks = items.origins[items.landmarks] if view.similarity == "precomputed" else None
        low, span = samples.column_ranges(name)
        plain = cls(view.similarity, view.values.shape[1], low, span, landmarks, view.columns)
        categories = tuple(view.categories.items())
        return plain if kind is None else replace(plain, view=source, categories=categories)

    def vectors(self, name: str, given: Any) -> Values:
        """Check the new rows of this view, and scale them as the training rows were."""
        rows = self._checked(name, self._in_order(name, given))
        if self.view is not None:
            return rows
        rows = (dense(rows) - self.low) / self.span
        return (rows if self.landmarks is None else rows[:, self.landmarks]).astype(np.float32)

    def _in_order(self, name: str, given: Any) -> Any:
        """A data frame's columns pair by name, unless it knows none of the names."""
        positions = {column: position for position, column in enumerate(column_names(given))}
        if positions.keys().isdisjoint(self.columns):
            return given
        if missing := [column for column in self.columns if column not in positions]:
            raise WorkbenchError(f"The view {name!r} lacks the columns {some(missing)}.")
        table = given.iloc if hasattr(given, "iloc") else np.asarray(given)
        return table[:, [positions[column] for column in self.columns]]

    def _checked(self, name: str, given: Any) -> Values:
        try:
            rows: Any = self._numbers(given)
        except (TypeError, ValueError) as error:
            raise WorkbenchError(f"The view {name!r} must hold numbers alone: {error}.") from None
        size = np.prod(rows.shape)
        if rows.ndim == 0 or not size or size != rows.shape[0] * self.width:
            columns = "" if self.landmarks is None else ", with a column for each original item"
            raise WorkbenchError(
                f"The view {name!r} must have the shape (rows, {self.width}){columns}, "
                f"not {rows.shape}."
            )
        rows = rows.reshape(-1, self.width)
        is_sparse = isinstance(rows, csr_array)
        cells = rows.data if is_sparse else rows
        if (faulty := np.isinf(cells) if self.view is not None else ~np.isfinite(cells)).any():
            bad = np.unique(rows.tocoo().row[faulty] if is_sparse else faulty.nonzero()[0]).tolist()
            what = "infinity" if self.view is not None else "NaN or infinity"
            raise WorkbenchError(f"The view {name!r} has {what} in the rows {some(bad)}.")
        if self.similarity == "chi2" and (cells < 0).any():
            raise WorkbenchError(f"The view {name!r} holds histograms, but a value is negative.")
        return rows

    def _numbers(self, given: Any) -> Values:
        if issparse(given) or hasattr(given, "iloc") or self.categories:
            return coded(given, dict(self.categories))[0]
        return np.asarray(given, np.float64)


def aligned(given: Any) -> tuple[Any, Any]:
    """Data frames that name the same samples in other orders, or lack some, matched by name.

    Also the index that they then share, which is None where the rows pair as they stand.
    """
    tables = list(given.values()) if isinstance(given, Mapping) else []
    indexes = [each.index for each in tables if hasattr(each, "iloc")]
    is_counted = [each.equals(pd.RangeIndex(len(each))) for each in indexes]
    if all(is_counted) or all(each.equals(indexes[0]) for each in indexes):
        return given, None
    shared = reduce(lambda known, each: known.append(each[~each.isin(known)]), indexes)
    if not any(each.isin(indexes[0]).any() for each in indexes[1:]):
        return given, None
    if len(indexes) < len(tables) or any(is_counted) or not all(i.is_unique for i in indexes):
        raise WorkbenchError(
            "The data frames' indexes differ, but can't be matched. Give every view as a data "
            "frame with each sample's name once, or give arrays whose rows are in one order."
        )
    return {name: each.reindex(shared) for name, each in given.items()}, shared


def vectors_of_rows(fitted: Mapping[str, FittedView], given: Any) -> dict[str, Values]:
    """Each kernel's vectors, from the views' new rows by name. Other views are ignored."""
    view_of = {name: name if each.view is None else each.view for name, each in fitted.items()}
    views = list(dict.fromkeys(view_of.values()))
    if not isinstance(given, Mapping):
        if len(views) > 1 and not _names_every_column(fitted, given):
            raise WorkbenchError(f"This run takes a dict of new rows for: {some(views, 20)}.")
        given = dict.fromkeys(views, given)
    if missing := [name for name in views if name not in given]:
        raise WorkbenchError(
            f"This run still needs the views {some(missing, 20)}. "
            f"It got {some(given, 20) or 'none'}."
        )
    vectors = {name: fitted[name].vectors(view, given[view]) for name, view in view_of.items()}
    lengths = {view_of[kernel]: rows.shape[0] for kernel, rows in vectors.items()}
    if len(set(lengths.values())) > 1:
        counts = some((f"{name} has {count:,}" for name, count in lengths.items()), 20)
        raise WorkbenchError(f"The views must have as many rows as each other, but {counts}.")
    return vectors


def _names_every_column(fitted: Mapping[str, FittedView], table: Any) -> bool:
    """Views that were cut from one table can be predicted from one, if no two share a name."""
    views = {each.view or kernel: each.columns for kernel, each in fitted.items()}.values()
    wanted = [column for columns in views for column in columns]
    return all(views) and not repeated(wanted) and set(wanted) <= set(column_names(table))
