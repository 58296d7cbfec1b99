"""Views of the same items from arrays and data frames: features, histograms or kernels."""

from collections.abc import Mapping, Sequence
from typing import Any

import numpy as np

from workbench.base.arrays import Array
from workbench.base.errors import WorkbenchError
from workbench.data.data_frames import aligned
from workbench.data.dataset import View, ViewSet
from workbench.data.gaps import treatment, without_empty_columns
from workbench.data.giveaways import giveaways
from workbench.data.grouping import grouped, with_roles
from workbench.data.names import natural_order, one_line, repeated, some
from workbench.data.options import DEFAULT_OPTIONS, ReadOptions
from workbench.data.reading import Reading, raise_problems
from workbench.data.sides import SIDES
from workbench.data.split_lists import split_to_use
from workbench.data.targets import check_target
from workbench.data.view_forms import as_view

ROLES = {
    "labels": ("label", "labels", "class", "target", "category", "y"),
    "groups": ("group", "groups", "image"),
    "split": ("split", "is_test"),
    "item_names": ("id", "ids", "item", "item_names", "name", "names", "file", "filename"),
}
"""The names by which a table's column or an archive's array is known not to be a feature."""

ROLE_OF = {"labels": "label", "groups": "group", "split": "split", "item_names": "id"}
"""What the option `columns` calls each of those."""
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
    views : dict, list, ndarray, sparse matrix or DataFrame
        The views by name, a list of them, or one alone. Each has a row for each item. A symmetric
        (n, n) one is a kernel, and any other holds features, in which NaN is a missing cell and
        words are categories. Pass a `View` to choose the similarity yourself.
    labels : array-like of shape (n,)
        Each item's class. If this is a Series, data frames are matched to it by their indexes
        where that is unambiguous, and may then lack some items.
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
        Gives the limits on items and classes. Its `views` groups a table's columns into views, and
        its `columns` can make a column a "category" or "unused".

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

    One table can hold several views. Its columns count from 1.

    >>> from workbench.data import ReadOptions
    >>> groups = ReadOptions(views={"size": "1:2", "colour": "3:last"})
    >>> trees = dataset_from_arrays(np.c_[size, colour], ["oak", "elm", "oak"], options=groups)
    >>> trees.views["colour"].columns
    ('column 3', 'column 4')
    """
    if not isinstance(views, Mapping):
        listed = views if isinstance(views, list | tuple) else [views]
        views = {f"view{number}": view for number, view in enumerate(listed, 1)}
    reading = Reading(name, options)
    reading.found.column_roles = list(options.columns)
    views, (groups, split, item_names), index = aligned(
        reading, views, labels, [groups, split, item_names]
    )
    if item_names is None and index is not None and index.is_unique:
        item_names = index
    dataset = view_set(reading, "arrays", views, labels, groups, split, item_names, classes)
    raise_problems(name, reading.problems)
    return dataset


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
    texts = _texts(labels, "labels", count)
    if classes is None and reading.options.classes is None:
        check_target(reading, texts)
    class_names, numbers = _classes(texts, classes)
    reading.check_classes(class_names)
    checked = _checked_views(reading, views, numbers)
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


def _checked_views(reading: Reading, given: Mapping[str, Any], labels: Array) -> dict[str, View]:
    """The views that are sound, grouped as the options ask, with a warning on what each lacks."""
    tables, views, is_first = {}, {}, reading.options.as_first_release
    for name, values in given.items():
        with reading.noting_problems():
            subject = f"The view {name!r}"
            tables[str(name)] = as_view(
                subject, values, len(labels), reading.warnings, (), is_first
            )
    is_whole = not reading.problems  # or else options may name the columns of a faulty table
    tables = with_roles(reading, tables, reading.found.column_roles) if is_whole else tables
    reading.warnings += giveaways(tables, labels)
    for name, view in (grouped(reading, tables) if is_whole else tables).items():
        with reading.noting_problems():
            views[name] = without_empty_columns(name, view, reading.warnings)
            reading.warnings += treatment(name, views[name])
    if given and not tables and is_whole:
        reading.problem("--columns", "leaves no features.")
    return views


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
    classes = (
        sorted(found, key=natural_order) if named is None else _texts(named, "class names", None)
    )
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
