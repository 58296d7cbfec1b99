"""Views of the same items from arrays and data frames: features, histograms or kernels."""

import re
from collections.abc import Mapping, Sequence
from dataclasses import replace
from typing import Any

import numpy as np

from workbench.base.arrays import Array
from workbench.base.errors import WorkbenchError
from workbench.base.read_only import frozen
from workbench.data.dataset import View, ViewSet
from workbench.data.giveaways import giveaways
from workbench.data.names import natural_order, one_line, repeated, some
from workbench.data.options import DEFAULT_OPTIONS, ReadOptions
from workbench.data.reading import Reading, raise_problems
from workbench.data.sides import SIDES
from workbench.data.split_lists import split_to_use

ROLES = {
    "labels": ("label", "labels", "class", "target", "category", "y"),
    "groups": ("group", "groups", "image"),
    "split": ("split", "is_test"),
    "item_names": ("id", "ids", "item", "item_names", "name", "names", "file", "filename"),
}
"""The names by which a table's column or an archive's array is known not to be a feature."""

_LARGEST_KERNEL_VALUE = 1e30
_FRACTION = re.compile(r"-?[0-9]*[.,][0-9]+")
_FLAGS = {"true": "test", "1": "test", "false": "train", "0": "train"}


def dataset_from_arrays(
    views: Any,
    labels: Any,
    *,
    groups: Any = None,
    split: Any = None,
    item_names: Any = None,
    classes: Sequence[str] | None = None,
    name: str = "arrays",
    options: ReadOptions = DEFAULT_OPTIONS,
) -> ViewSet:
    """Make a data set from several views of n items, and their n labels.

    Parameters
    ----------
    views : dict, list, ndarray or DataFrame
        The views by name, a list of them, or one alone. Each is an array or data frame with a row
        for each item. A symmetric (n, n) one is a kernel, one whose rows are histograms that sum
        to 1 is compared by χ², and any other by a Gaussian. Pass a `View` to choose for yourself.
    labels : array-like of shape (n,)
        Each item's class.
    groups : array-like of shape (n,), optional
        Items of one group stay on one side of any split. By default each item is its own group.
    split : array-like of shape (n,), optional
        "train", "validation" or "test" for each item, or True for test items.
    item_names : array-like of shape (n,), optional
        By default the data frames' index, or else the positions.
    classes : sequence of str, optional
        Names for labels that count from 0. By default the labels are the names.
    name : str, default="arrays"
        What the data set is called in messages and reports.
    options : ReadOptions, optional
        Gives the limits on items and classes.

    Returns
    -------
    ViewSet
        With read-only copies of the arrays. Yours stay yours to change.

    Raises
    ------
    WorkbenchError
        Naming each view or column that can't be used.

    Examples
    --------
    >>> import numpy as np
    >>> from workbench.data import dataset_from_arrays
    >>> size = np.array([[21.0, 1.2], [9.0, 0.4], [18.0, 0.9]])
    >>> colour = np.array([[0.7, 0.3], [0.2, 0.8], [0.6, 0.4]])
    >>> views = {"size": size, "colour": colour, "linear": size @ size.T}
    >>> trees = dataset_from_arrays(views, ["oak", "elm", "oak"])
    >>> {name: view.similarity for name, view in trees.views.items()}
    {'size': 'gaussian', 'colour': 'chi2', 'linear': 'precomputed'}
    """
    if not isinstance(views, Mapping):
        listed = views if isinstance(views, list | tuple) else [views]
        views = {f"view{number}": view for number, view in enumerate(listed, 1)}
    index = _shared_index([*views.values(), labels, groups, split, item_names])
    if item_names is None and index is not None and index.is_unique:
        item_names = index
    reading = Reading(name, options)
    dataset = view_set(reading, "arrays", views, labels, groups, split, item_names, classes)
    raise_problems(name, reading.problems)
    return dataset


def _shared_index(columns: list[Any]) -> Any:
    """The index of the pandas objects. Rows pair by position, so a reordered one is a mistake."""
    indexes = [column.index for column in columns if hasattr(column, "iloc")]
    for index in indexes[1:]:
        if not index.equals(indexes[0]) and set(index) == set(indexes[0]):
            raise WorkbenchError(
                "The data frames hold the same items in different orders. Align them with .loc."
            )
    return indexes[0] if indexes else None


def view_set(
    reading: Reading,
    format: str,
    views: Mapping[str, Any],
    labels: Any,
    groups: Any = None,
    split: Any = None,
    item_names: Any = None,
    classes: Any = None,
) -> ViewSet:
    """Make the data set of some tables or kernels, as a reader's last step.

    Parameters
    ----------
    reading : Reading
        Gives the name and the limits, and takes note of each view that can't be used.
    format : str
        A short name for the layout.
    views, labels, groups, split, item_names, classes
        As for `dataset_from_arrays`.

    Returns
    -------
    ViewSet
        With the views that are sound.

    Examples
    --------
    >>> from workbench import ReadOptions
    >>> from workbench.data.reading import Reading
    >>> from workbench.data.views import view_set
    >>> sizes = [[1, 2], [2, 1], [8, 9], [9, 7]]
    >>> labels = ["ant", "ant", "bee", "bee"]
    >>> view_set(Reading("insects", ReadOptions()), "mine", {"size": sizes}, labels).classes
    ('ant', 'bee')
    """
    count = len(_column(labels, "labels", None))
    reading.enforce("items", count)
    class_names, numbers = _classes(_texts(labels, "labels", count), classes)
    reading.check_classes(class_names)
    checked = {}
    for name, values in views.items():
        with reading.noting_problems():
            checked[str(name)] = as_view(f"The view {name!r}", values, count, reading.warnings)
    if twice := repeated([str(name) for name in views]):
        reading.problem(reading.name, f"views share a name: {some(twice)}.")
    if not views:
        reading.problem(reading.name, "has labels, but no features or kernels.")
    names = _texts(np.arange(count) if item_names is None else item_names, "item names", count)
    if twice := repeated(names):
        reading.problem(reading.name, f"items share a name: {some(twice)}.")
    members = np.arange(count) if groups is None else _texts(groups, "groups", count)
    sides = [] if split is None else _sides(_texts(split, "split", count))
    given = split_to_use(reading, sides)
    reading.warnings += giveaways(checked, numbers)
    group_numbers = np.unique(members, return_inverse=True)[1]
    return ViewSet(
        name=reading.name,
        format=format,
        classes=class_names,
        views=checked,
        item_names=tuple(names),
        labels=numbers,
        groups=group_numbers,
        given_split=given,
        warnings=tuple(reading.warnings),
    )


def _column(values: Any, what: str, count: int | None) -> Array:
    column = np.asarray(values, dtype=None if isinstance(values, np.ndarray) else object)
    if column.ndim == 2 and 1 in column.shape:
        column = column.ravel()
    if column.ndim != 1 or count not in (None, len(column)):
        expected = "n" if count is None else count
        raise WorkbenchError(f"The {what} must have the shape ({expected},), not {column.shape}.")
    return column


def as_text(value: Any) -> str:
    """A label as text, empty if it is missing. 1.0 is the class 1."""
    if isinstance(value, bytes):
        value = value.decode(errors="backslashreplace")
    if isinstance(value, float | np.floating):
        return "" if np.isnan(value) else str(value).removesuffix(".0")
    return "" if type(value).__name__ in ("NAType", "NaTType") else one_line(value)


def _texts(values: Any, what: str, count: int | None) -> list[str]:
    texts = [as_text(value) for value in _column(values, what, count).tolist()]
    if missing := [index for index, text in enumerate(texts) if not text]:
        raise WorkbenchError(f"The {what} are missing at the positions {some(missing)}, from 0.")
    return texts


def _classes(labels: list[str], named: Any) -> tuple[tuple[str, ...], Array]:
    found = set(labels)
    if named is None:
        if len(found) > max(20, len(labels) / 2) and any(map(_FRACTION.fullmatch, found)):
            raise WorkbenchError(
                f"The labels are measurements, not classes: {some(labels, 3)}. Cut them into "
                "ranges, or choose other labels with the option label_column (--label-column)."
            )
        classes = sorted(found, key=natural_order)
    else:
        classes = _texts(named, "class names", None)
    if twice := repeated(classes):
        raise WorkbenchError(f"Classes share a name: {some(twice)}.")
    numbers = {name: number for number, name in enumerate(classes)}
    if not found <= numbers.keys():
        numbers = {str(number): number for number in range(len(classes))}
    if unknown := sorted(found - numbers.keys(), key=natural_order):
        raise WorkbenchError(
            f"The labels {some(unknown)} are neither among the {len(classes)} class names nor "
            "their positions from 0."
        )
    return tuple(classes), np.array([numbers[label] for label in labels], np.int64)


def _sides(texts: list[str]) -> list[str]:
    meanings = SIDES | _FLAGS
    if unknown := sorted({text for text in texts if text.lower() not in meanings}):
        raise WorkbenchError(
            f"The split must say train, validation or test, not {some(map(repr, unknown))} "
            f"(item {texts.index(unknown[0]) + 1:,})."
        )
    return [meanings[text.lower()] for text in texts]


def column_names(table: Any) -> tuple[str, ...]:
    """Those of a data frame; none for an array."""
    return tuple(map(one_line, getattr(table, "columns", ())))


def as_view(
    subject: str, given: Any, count: int, warnings: list[str], columns: tuple[str, ...] = ()
) -> View:
    """Checked values, with the similarity that their form suggests unless one is given."""
    table = given.values if isinstance(given, View) else given
    values = frozen(_numbers(subject, table))  # a copy already, which the data set can keep
    columns = columns or column_names(given) or column_names(table)
    columns = () if repeated(columns) else columns
    if values.ndim == 0 or len(values) != count or not values.size:
        raise WorkbenchError(
            f"{subject} has the shape {values.shape}, but needs a row for each of {count} labels."
        )
    values = values.reshape(count, -1)
    if rows := np.flatnonzero(~np.isfinite(values).all(axis=1)).tolist():
        raise WorkbenchError(f"{subject} has NaN or infinity in the rows {some(rows)}, from 0.")
    if is_symmetric(values) and np.abs(values).max() > _LARGEST_KERNEL_VALUE:
        raise WorkbenchError(f"{subject} is too large for single precision. Divide it by its mean.")
    if isinstance(given, View):
        _check_similarity(subject, values, given.similarity)
        return replace(given, values=values, columns=columns)
    if is_symmetric(values):
        if values.any() and not values.diagonal().any():
            raise WorkbenchError(
                f"{subject} holds distances, not a kernel: its diagonal is 0. "
                "Convert it, such as by exp(-distances / distances.mean())."
            )
        return View(values, "precomputed")
    if values.shape[1] == count:
        if _is_nearly_symmetric(values):
            raise WorkbenchError(
                f"{subject} looks like a kernel, but is not symmetric. Use (K + K.T) / 2."
            )
        warnings.append(f"{subject} is square but not symmetric, so it is read as features.")
    similarity: Any = "chi2" if _holds_histograms(values) else "gaussian"
    return View(values, similarity, columns, is_guessed=True)


def view_of_rows(view: View, rows: Sequence[int]) -> View:
    """A view of some of its items, in another order. A kernel's columns follow its rows."""
    if list(rows) == list(range(len(view.values))):
        return view
    places = np.asarray(rows, int)
    is_kernel = view.similarity == "precomputed"
    return replace(view, values=view.values[np.ix_(places, places) if is_kernel else places])


def _numbers(subject: str, values: Any) -> Array:
    try:
        array = np.asarray(values.toarray() if hasattr(values, "toarray") else values)
        if array.dtype.kind not in "biufO":
            raise TypeError(f"its type is {array.dtype}")
        return array.astype(np.float32 if array.dtype in (np.float16, np.float32) else np.float64)
    except (TypeError, ValueError) as error:
        raise WorkbenchError(f"{subject} must be a table of numbers alone: {error}.") from None


def _check_similarity(subject: str, values: Array, similarity: str) -> None:
    if similarity not in ("gaussian", "chi2", "precomputed"):
        raise WorkbenchError(f"{subject} must be gaussian, chi2 or precomputed: {similarity!r}.")
    if similarity == "precomputed" and not is_symmetric(values):
        raise WorkbenchError(f"{subject}, of shape {values.shape}, is not a symmetric kernel.")
    if similarity == "chi2" and values.min() < 0:
        raise WorkbenchError(f"{subject} has negative values, which χ² cannot compare.")


def is_symmetric(values: Array) -> bool:
    """Whether a matrix equals its transpose, to a thousandth of its largest value."""
    if values.shape[0] != values.shape[1]:
        return False
    return bool(np.abs(values - values.T).max() <= 1e-3 * np.abs(values).max())


def _is_nearly_symmetric(values: Array) -> bool:
    """Features, if as many as the items, are about 2 variances from their mirror image."""
    return len(values) >= 8 and bool(np.square(values - values.T).mean() < values.var())


def _holds_histograms(values: Array) -> bool:
    """Rows of shares that sum to 1, or to 0 where there was nothing to count."""
    totals = values.sum(axis=1)
    is_whole = np.abs(totals - 1) < 0.02
    return bool(values.min() >= 0 and is_whole.any() and (is_whole | (totals == 0)).all())
