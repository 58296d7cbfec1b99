"""From the named arrays of an .npz or .mat file to labels and views."""

import re
from itertools import pairwise
from pathlib import Path

import numpy as np

from workbench.base.arrays import Array, Arrays
from workbench.base.errors import WorkbenchError
from workbench.data.dataset import ViewSet
from workbench.data.findings import Column
from workbench.data.names import some, words
from workbench.data.reading import Reading
from workbench.data.tables.array_sides import as_vector, is_kernel, joined_sides, listed_sides
from workbench.data.tables.identifiers import serial_columns
from workbench.data.tables.labels import (
    LABEL_NAMES,
    holds_classes,
    is_named_as_labels,
    labelled_rows,
)
from workbench.data.typed_options import flags, question
from workbench.data.views import ROLES, as_text, view_set

_ROLES = {role: names for role, names in ROLES.items() if role != "labels"}
_ROLES["classes"] = ("classes", "class_names", "target_names", "classnames")
_MAIN_CELL = re.compile(r"(x|data|fea|features?|views?)[0-9]+", re.IGNORECASE)
_ROLE_NAMES = {"labels": "label", "groups": "group", "split": "split", "item_names": "id"}


def set_of_arrays(reading: Reading, path: Path, format: str, arrays: Arrays) -> ViewSet:
    """The data set in a file's arrays: its labels, and the others as views."""
    if odd := [key for key, array in arrays.items() if array.dtype.names]:
        raise WorkbenchError(
            f"{path}: {odd[0]} is a record array. Save the table as CSV or Parquet."
        )
    arrays = joined_sides(reading, arrays, path, format)
    given = {
        key.removeprefix(f"{path.stem}:").lower(): role for key, role in reading.options.columns
    }
    roles = {
        key: given[key.lower()] for key in arrays if given.get(key.lower(), "label") != "label"
    }
    label = _label_array(reading, path, arrays, given)
    labels = (
        arrays[label] if label in arrays else arrays[label.rpartition(":")[0]][:, _place(label)]
    )
    described = {"labels": as_vector(labels)}
    copies = [key for key in arrays if key not in roles and _are_alike(arrays[key], labels)]
    roles |= dict.fromkeys(copies, "unused") | {label: "label"}
    for kind, names in _ROLES.items():
        role = _ROLE_NAMES.get(kind, "unused")
        keys = [key for key in roles if roles[key] == role and kind != "classes"]
        keys += [
            key for name in names for key in arrays if key.lower() == name and key not in roles
        ]
        # "image" or "name" may also be a view, which has more than one number an item.
        if keys and arrays[keys[0]].squeeze().ndim <= 1 and arrays[keys[0]].ndim:
            described[kind], roles[keys[0]] = arrays[keys[0]], role
    count = described["labels"].size
    if not reading.options.as_first_release:
        _check_one_order(path, arrays, count)
        if "split" not in described and (listed := listed_sides(arrays, count)):
            described["split"], roles = listed[0], roles | dict.fromkeys(listed[1], "split")
    rest = {key: array for key, array in arrays.items() if roles.get(key, "feature") == "feature"}
    if label not in arrays:
        rest = {
            key: np.delete(a, _place(label), 1) if label.startswith(f"{key}:") else a
            for key, a in rest.items()
        }
    views = _views(reading, format, rest, count, roles)
    reading.found.columns += [
        Column(path.stem, key, roles.get(key, "feature")) for key in dict.fromkeys([*arrays, label])
    ]
    texts = [as_text(value) for value in described["labels"].ravel().tolist()]
    rows = labelled_rows(reading, f"{path}: the array {label}", texts, range(1, count + 1))
    if len(rows) < count:
        views = {name: _rows(view, rows, count) for name, view in views.items()}
        described |= {
            k: _rows(v.ravel(), rows, count) for k, v in described.items() if k != "classes"
        }
    if "classes" in described and format == "mat":
        described["labels"] = _from_zero(described["labels"], described["classes"].size)
    return view_set(reading, format, views, **described)


def _are_alike(array: Array, labels: Array) -> bool:
    """Whether an array holds the labels again, as they are or with a column for each class."""
    first, second = as_vector(array).ravel().tolist(), as_vector(labels).ravel().tolist()
    if array.size > 200 * len(second) or len(first) != len(second):
        return False
    return len(set(zip(first, second, strict=True))) == len(set(first)) == len(set(second))


def _check_one_order(path: Path, arrays: Arrays, count: int) -> None:
    """Each view may come with the names of its rows."""
    named = [key for key in arrays if {"id", "ids", "name", "names", "samples"} & {*words(key)}]
    lists = {key: arrays[key].ravel().tolist() for key in named if arrays[key].size == count}
    for (key, first), (other, second) in pairwise(lists.items()):
        if first != second and set(first) == set(second) and len(set(first)) == count:
            raise WorkbenchError(
                f"{path}: {key} and {other} name the items in different orders. Sort the arrays "
                "alike, or save each view as a table with its identifiers."
            )


def _place(label: str) -> int:
    return 0 if label.endswith(":first") else -1


def _rows(array: Array, rows: list[int], count: int) -> Array:
    if len(array) != count:
        return array
    return array[np.ix_(rows, rows)] if is_kernel(array) else array[rows]


def _label_array(reading: Reading, path: Path, arrays: Arrays, given: dict[str, str]) -> str:
    """The array of labels, or "name:last" if they are a column of one."""
    chosen = reading.options.label_column or next((k for k in given if given[k] == "label"), "")
    chosen = chosen.removeprefix(f"{path.stem}:").lower()
    names = (
        [chosen] if chosen else ROLES["labels"] if reading.options.as_first_release else LABEL_NAMES
    )
    keys = [key for name in names for key in arrays if key.lower() == name]
    if not chosen and not reading.options.as_first_release:
        keys = [key for key in keys if key.lower() not in given]
        keys.sort(key=lambda key: as_vector(arrays[key]).squeeze().ndim > 1)  # Y may be a view
        alike = [key for key in arrays if is_named_as_labels(re.sub("[0-9]+$", "", key))]
        # Some files repeat the labels for each view.
        if alike and all(np.array_equal(arrays[alike[0]], arrays[key]) for key in alike):
            keys.append(alike[0])
    tables = [key for key, array in arrays.items() if array.ndim == 2 and min(array.shape) > 1]
    for key in tables:
        if chosen.removeprefix(f"{key.lower()}:") in ("first", "last") and (
            ":" in chosen or len(tables) == 1
        ):
            keys.append(f"{key}:{chosen.rpartition(':')[2]}")
    if keys:
        return keys[0]
    reading.found.columns += [Column(path.stem, key, "feature") for key in arrays]
    vectors = [key for key, array in arrays.items() if array.squeeze().ndim == 1]
    likely = {key: arrays[key] for key in vectors} | {f"{k}:last": arrays[k][:, -1] for k in tables}
    likely = {
        k: v for k, v in likely.items() if holds_classes(list(map(as_text, v.ravel().tolist())))
    }
    raise question(
        f"{path}: has no array named {chosen or ' or '.join(ROLES['labels'])}. "
        f"Set the option label_column to one of: {some(arrays, 20)}.",
        {f"If the labels are {key}": {"label_column": key} for key in list(likely)[:6]},
    )


def _from_zero(labels: Array, n_classes: int) -> Array:
    """MATLAB counts from 1."""
    is_numbered = labels.dtype.kind in "iuf" and np.isin(labels, range(1, n_classes + 1)).all()
    return labels - 1 if is_numbered else labels


def _views(
    reading: Reading, format: str, arrays: Arrays, count: int, roles: dict[str, str]
) -> Arrays:
    """The arrays that are features or kernels. The others are marked unused in `roles`."""
    views: Arrays = {}
    unused = []
    # Beside a cell array that is named as the data, the other cell arrays describe experiments.
    cells = [name for name in arrays if format == "mat" and _MAIN_CELL.fullmatch(name)]
    for name, array in arrays.items():
        # One number an item is more often an index or a second label than a feature.
        is_odd = array.ndim < 2
        if format == "mat":  # where even a vector has two axes, and settings are saved too
            is_in_cell = name[-1].isdigit()
            is_odd = not is_in_cell and (array.squeeze().ndim < 2 or count not in array.shape)
            is_odd |= (
                is_in_cell and name not in cells and (len(cells) > 1 or array.squeeze().ndim < 2)
            )
            is_odd &= name not in roles
        is_odd |= not reading.options.as_first_release and _is_index(array, count)
        if roles.get(name) == "feature" and array.size == count:
            views[name] = array.reshape(count, 1)
        elif array.dtype.kind in "US" or is_odd:
            unused.append(name)
        elif array.ndim == 3 and (count, count) in (array.shape[:2], array.shape[1:]):
            kernels = np.moveaxis(array, 2, 0) if array.shape[:2] == (count, count) else array
            views |= {f"{name}{number}": kernel for number, kernel in enumerate(kernels, 1)}
        else:
            views[name] = array
    if unused:
        roles |= dict.fromkeys(unused, "unused")
        reading.warnings.append(
            f"Arrays that don't look like views of {count:,} items are unused: {some(unused)}."
        )
    if reading.options.as_first_release:
        return views
    turned = [n for n, view in views.items() if view.shape[-1] == count != len(view)]
    if (
        reading.options.transpose
        or len(turned) == sum(len(set(v.shape)) > 1 for v in views.values()) > 0
    ):
        turned += [name for name, view in views.items() if view.shape == (count, count)]
    if turned:
        reading.found.notes.append(f"These have a column for each sample: {some(turned)}.")
    views |= {name: np.moveaxis(views[name], -1, 0) for name in turned}
    return {
        name: view if name in roles else _without_serials(reading, name, view)
        for name, view in views.items()
    }


def _is_index(array: Array, count: int) -> bool:
    return array.shape == (count, 1) and array.dtype.kind in "iuf" and bool(serial_columns(array))


def _without_serials(reading: Reading, name: str, view: Array) -> Array:
    is_table = view.ndim == 2 and view.dtype.kind in "iuf" and not is_kernel(view)
    serial = serial_columns(view) if is_table else []
    if not serial or len(serial) == view.shape[1]:
        return view
    reading.warnings.append(
        f"{name}: column {some(n + 1 for n in serial)} only counts the rows, so it is not a "
        f"feature. If it is one: {flags({'columns': {name: 'feature'}})}"
    )
    return np.delete(view, serial, axis=1)
