"""Data frames that are given in memory: matched by their indexes, and rid of notes and dates."""

from collections.abc import Mapping, Sequence
from typing import Any

from workbench.base.errors import WorkbenchError
from workbench.base.frames import category_names, holds_words
from workbench.data.categories import why_no_category
from workbench.data.dataset import View
from workbench.data.names import counted, some
from workbench.data.reading import Reading
from workbench.data.view_forms import as_view, view_of_rows

_REORDERED = "The data frames hold the same items in different orders. Align them with .loc."


def are_few(shared: int, first: int, second: int) -> bool:
    """Whether two tables of these sizes share so few items that their names must be mismatched."""
    return 2 * shared <= min(first, second) or (shared < 10 and 4 * shared < max(first, second))


def shared_index(columns: Sequence[Any]) -> Any:
    """The index of the pandas objects. Rows pair by position, so a reordered one is a mistake."""
    indexes = [column.index for column in columns if hasattr(column, "iloc")]
    for index in indexes[1:]:
        if not index.equals(indexes[0]) and set(index) == set(indexes[0]):
            raise WorkbenchError(_REORDERED)
    return indexes[0] if indexes else None


def aligned(
    reading: Reading, views: Mapping[Any, Any], labels: Any, described: Sequence[Any]
) -> tuple[dict[Any, Any], list[Any], Any]:
    """The views and the describing columns in the labels' order, and the index of the items."""
    views = {name: _without_notes(reading, name, view) for name, view in views.items()}
    given = [*map(_table, views.values()), *(each for each in described if each is not None)]
    has_arrays = not all(hasattr(each, "iloc") for each in given)
    moved = [name for name in views if _is_alignable(_table(views[name]), labels, has_arrays)]
    for name in moved:
        views[name] = _in_order(reading, name, views[name], labels.index)
    for name, view in views.items() if hasattr(labels, "iloc") else ():
        if hasattr(view, "iloc") and len(view) != len(labels):
            raise WorkbenchError(
                f"The view {name!r} has {len(view):,} rows for {len(labels):,} labels, and its "
                "index doesn't show which items they are. Index both by the items' names."
            )
    columns = [
        each.reindex(labels.index) if _is_alignable(each, labels, has_arrays) else each
        for each in described
    ]
    index = shared_index([*views.values(), labels, *columns])
    return views, columns, labels.index if moved else index


def _table(view: Any) -> Any:
    return view.values if isinstance(view, View) else view


def _is_alignable(table: Any, labels: Any, has_arrays: bool) -> bool:
    """Whether two indexes differ, and surely name the same items."""
    if not hasattr(table, "iloc") or not hasattr(labels, "iloc"):
        return False
    own, wanted = table.index, labels.index
    if own.equals(wanted) or not own.is_unique or not wanted.is_unique:
        return False
    shared = int(own.isin(wanted).sum())
    # 0, 1, 2 … may have been counted afresh after rows were dropped or sorted.
    shortest = [index for index in (own, wanted) if len(index) == min(len(own), len(wanted))]
    if any(index.tolist() == list(range(len(index))) for index in shortest):
        return False
    if len(own) == len(wanted):
        # An array beside them may be in either order, and numbers may just start elsewhere.
        is_reordered = shared == len(own)
        if has_arrays if is_reordered else own.dtype.kind in "iu":
            return False
    return not are_few(shared, len(own), len(wanted))


def _in_order(reading: Reading, name: object, given: Any, index: Any) -> View:
    table, subject = _table(given), f"The view {name!r}"
    rows = [None if row < 0 else row for row in table.index.get_indexer(index).tolist()]
    if extra := table.index[~table.index.isin(index)].tolist():
        reading.warnings.append(
            f"{subject} has {counted(len(extra), 'item')} without a label, left out: {some(extra)}."
        )
    view = as_view(subject, given, len(table), reading.warnings)
    if view.similarity == "precomputed" and None in rows:
        lacking = index[~index.isin(table.index)]
        raise WorkbenchError(f"{subject} is a kernel, which can't lack items: {some(lacking)}.")
    return view_of_rows(view, rows)


def _without_notes(reading: Reading, name: object, frame: Any) -> Any:
    """A column of pandas' type `category` always stays."""
    if not hasattr(frame, "iloc") or frame.ndim != 2:
        return frame
    causes = {}
    for place, (title, column) in enumerate(frame.items()):
        if column.dtype.kind in "mM":
            causes[place] = f"{title} (dates or times)"
        elif column.dtype.kind in "OSU" and column.dtype.name != "category":
            try:
                cells = category_names(column)
            except TypeError:
                continue  # such as a list in each cell, which is refused with the view
            if holds_words(cells) and (cause := why_no_category(cells)):
                causes[place] = f"{title} ({cause})"
    if not causes:
        return frame
    advice = f'{some(causes.values())}. To use one as categories, give it .astype("category").'
    if len(causes) == frame.shape[1]:
        raise WorkbenchError(f"The view {name!r} has neither numbers nor categories: {advice}")
    reading.warnings.append(f"In {name}, some columns are not used: {advice}")
    return frame.iloc[:, [place for place in range(frame.shape[1]) if place not in causes]]
