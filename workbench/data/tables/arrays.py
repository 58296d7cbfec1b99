"""From the named arrays of an .npz or .mat file to labels and views."""

import re
from itertools import pairwise
from pathlib import Path

import numpy as np
from scipy import sparse

from workbench.base.arrays import Array, Arrays
from workbench.base.errors import WorkbenchError
from workbench.base.frames import Values
from workbench.data.dataset import ViewSet
from workbench.data.findings import Column, Header
from workbench.data.matrices import columns_of, dense, is_matrix, is_vector
from workbench.data.names import positional_names, some, words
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
from workbench.data.views import ROLE_OF, ROLES, as_text, view_set

_ROLES = {role: names for role, names in ROLES.items() if role != "labels"}
_ROLES["classes"] = ("classes", "class_names", "target_names", "classnames")
_MAIN_CELL = re.compile(r"(x|data|fea|features?|views?)[0-9]+", re.IGNORECASE)
_FEATURES = ("feature", "category")


def set_of_arrays(reading: Reading, path: Path, format: str, arrays: Arrays) -> ViewSet:
    """The data set in a file's arrays: its labels, and the others as views."""
    if odd := [key for key, array in arrays.items() if array.dtype.names]:
        raise WorkbenchError(f"{path}: {odd[0]} is a record array. Save it as CSV or Parquet.")
    arrays = _with_column_apart(reading, joined_sides(reading, arrays, path, format))
    roles = _given_roles(reading, path, arrays)
    label = _label_array(reading, path, arrays, roles)
    copies = [key for key in arrays if key not in roles and _are_alike(arrays[key], arrays[label])]
    roles |= dict.fromkeys(copies, "unused") | {label: "label"}
    described = {"labels": as_vector(arrays[label])} | _describing_arrays(arrays, roles)
    if sparse.issparse(described["labels"]):
        raise WorkbenchError(f"{path}: {label} is a sparse matrix, not one label for each item.")
    count = described["labels"].size
    if not reading.options.as_first_release:
        _check_one_order(path, arrays, count)
        if "split" not in described and (listed := listed_sides(arrays, count)):
            described["split"], roles = listed[0], roles | dict.fromkeys(listed[1], "split")
    rest = {key: array for key, array in arrays.items() if roles.get(key, "feature") in _FEATURES}
    views = _views(reading, format, rest, count, roles)
    reading.found.columns += [Column(path.stem, key, roles.get(key, "feature")) for key in arrays]

    texts = [as_text(value) for value in described["labels"].ravel().tolist()]
    rows = labelled_rows(reading, f"{path}: the array {label}", texts, range(1, count + 1))
    classes = described.pop("classes", None)
    if len(rows) < count:
        views = {name: _rows(view, rows, count) for name, view in views.items()}
        described = {kind: _rows(each.ravel(), rows, count) for kind, each in described.items()}
    if classes is not None and format == "mat":
        described["labels"] = _from_zero(described["labels"], classes.size)
    return view_set(reading, format, views, classes=classes, **described)


def _matrices(arrays: Arrays) -> list[str]:
    return [key for key, array in arrays.items() if array.ndim == 2 and min(array.shape) > 1]


def _with_column_apart(reading: Reading, arrays: Arrays) -> Arrays:
    """Makes an array of its own of the column that `label_column` names, as "last" or "X:last"."""
    chosen = reading.options.label_column or ""
    owner, _, place = chosen.lower().rpartition(":")
    owners = [key for key in _matrices(arrays) if owner in ("", key.lower())]
    if place not in ("first", "last") or len(owners) != 1 or chosen in arrays:
        return arrays
    matrix, column = arrays[owners[0]], 0 if place == "first" else -1
    rest = matrix[:, 1:] if place == "first" else matrix[:, :-1]
    reading.found.headers[owners[0]] = _header(matrix, [column % matrix.shape[1]])
    return arrays | {owners[0]: rest, chosen: dense(matrix[:, [column]]).ravel()}


def _header(matrix: Values, dropped: list[int]) -> Header:
    """Users count the columns as the file has them."""
    width = matrix.shape[1]
    return Header(positional_names(width), np.delete(np.arange(width), dropped).tolist())


def _given_roles(reading: Reading, path: Path, arrays: Arrays) -> dict[str, str]:
    roles, known = {}, {key.lower(): key for key in arrays}
    for name, role in reading.options.columns:
        if key := known.get(name.removeprefix(f"{path.stem}:").lower()):
            roles[key] = role
            reading.found.column_roles += [(f"{key}:*", role)] * (role == "category")
        elif re.fullmatch(r"(.+:)?(column )?([0-9]+|first|last)", name.lower()):
            reading.found.column_roles.append((name, role))
        else:
            reading.problem(path, f"has no array {name!r}, which --columns names.")
    return roles


def _describing_arrays(arrays: Arrays, roles: dict[str, str]) -> Arrays:
    """The groups, the split and the names, by their arguments in `view_set`. They get roles."""
    described = {}
    for kind, names in _ROLES.items():
        role = ROLE_OF.get(kind, "unused")
        keys = [key for key in roles if roles[key] == role and kind != "classes"]
        keys += [k for name in names for k in arrays if k.lower() == name and k not in roles]
        # "image" or "name" may also be a view, which has more than one number an item.
        if keys and not is_matrix(arrays[keys[0]]) and arrays[keys[0]].ndim:
            described[kind], roles[keys[0]] = arrays[keys[0]], role
    return described


def _are_alike(array: Array, labels: Array) -> bool:
    """Whether an array holds the labels again, as they are or with a column for each class."""
    vectors = [as_vector(each) for each in (array, labels)]
    if any(map(sparse.issparse, vectors)) or vectors[0].size != vectors[1].size:
        return False
    first, second = (each.ravel().tolist() for each in vectors)
    return len(set(zip(first, second, strict=True))) == len(set(first)) == len(set(second))


def _check_one_order(path: Path, arrays: Arrays, count: int) -> None:
    """Each view may come with the names of its rows."""
    named = [key for key in arrays if {"id", "ids", "name", "names", "samples"} & {*words(key)}]
    named = [key for key in named if not sparse.issparse(arrays[key])]
    lists = {key: arrays[key].ravel().tolist() for key in named if arrays[key].size == count}
    for (key, first), (other, second) in pairwise(lists.items()):
        if first != second and set(first) == set(second) and len(set(first)) == count:
            raise WorkbenchError(
                f"{path}: {key} and {other} name the items in different orders. Sort the arrays "
                "alike, or save each view as a table with its identifiers."
            )


def _rows(array: Array, rows: list[int], count: int) -> Array:
    if array.shape[0] != count:
        return array
    return array[np.ix_(rows, rows)] if is_kernel(array) else array[rows]


def _label_array(reading: Reading, path: Path, arrays: Arrays, roles: dict[str, str]) -> str:
    given = next((key for key in roles if roles[key] == "label"), "")
    chosen = (reading.options.label_column or given).removeprefix(f"{path.stem}:").lower()
    if chosen or reading.options.as_first_release:
        names = [chosen] if chosen else ROLES["labels"]
        keys = [key for name in names for key in arrays if key.lower() == name]
    else:
        keys = _named_as_labels({key: each for key, each in arrays.items() if key not in roles})
    if keys:
        return keys[0]
    reading.found.columns += [Column(path.stem, key, "feature") for key in arrays]
    vectors = {key: array.ravel() for key, array in arrays.items() if is_vector(array)}
    vectors |= {f"{key}:last": dense(arrays[key][:, [-1]]).ravel() for key in _matrices(arrays)}
    likely = [key for key, each in vectors.items() if holds_classes([*map(as_text, each.tolist())])]
    raise question(
        f"{path}: has no array named {chosen or ' or '.join(ROLES['labels'])}. "
        f"Set the option label_column to one of: {some(arrays, 20)}.",
        {f"If the labels are {key}": {"label_column": key} for key in likely[:6]},
    )


def _named_as_labels(arrays: Arrays) -> list[str]:
    keys = [key for name in LABEL_NAMES for key in arrays if key.lower() == name]
    keys.sort(key=lambda key: is_matrix(as_vector(arrays[key])))  # Y may be a view
    # Some files repeat the labels for each view.
    alike = [key for key in arrays if is_named_as_labels(re.sub("[0-9]+$", "", key))]
    alike = [key for key in alike if not sparse.issparse(arrays[key])]
    agree = all(np.array_equal(arrays[alike[0]], arrays[key]) for key in alike)
    return keys + alike[:1] * agree


def _from_zero(labels: Array, n_classes: int) -> Array:
    """MATLAB counts from 1."""
    is_numbered = labels.dtype.kind in "iuf" and np.isin(labels, range(1, n_classes + 1)).all()
    return labels - 1 if is_numbered else labels


def _views(
    reading: Reading, format: str, arrays: Arrays, count: int, roles: dict[str, str]
) -> Arrays:
    """The arrays that are features or kernels. The others are marked unused in `roles`."""
    is_first = reading.options.as_first_release
    views: Arrays = {}
    unused = []
    for name, array in arrays.items():
        # One number an item is more often an index or a second label than a feature.
        is_odd = _is_odd_in_matlab(name, arrays, count) if format == "mat" else array.ndim < 2
        is_odd |= not is_first and _is_index(array, count)
        if name in roles and array.size == count and not sparse.issparse(array):
            views[name] = array.reshape(count, 1)
        elif array.dtype.kind in "US" or (is_odd and name not in roles):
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
    if is_first:
        return views
    upright = _upright(reading, views, count).items()
    return {n: view if n in roles else _without_serials(reading, n, view) for n, view in upright}


def _is_odd_in_matlab(name: str, arrays: Arrays, count: int) -> bool:
    """There even a vector has two axes, and settings are saved beside the data."""
    is_flat = not is_matrix(arrays[name])
    if not name[-1].isdigit():
        return is_flat or count not in arrays[name].shape
    # Beside a cell array that is named as the data, the other cell arrays describe experiments.
    cells = list(filter(_MAIN_CELL.fullmatch, arrays))
    return name not in cells and (len(cells) > 1 or is_flat)


def _upright(reading: Reading, views: Arrays, count: int) -> Arrays:
    """A square view has a column for each sample if all the others do."""
    turned = [name for name, view in views.items() if view.shape[-1] == count != view.shape[0]]
    square = [name for name, view in views.items() if view.shape == (count, count)]
    if reading.options.transpose or 0 < len(turned) == len(views) - len(square):
        turned += square
    if turned:
        reading.found.notes.append(f"These have a column for each sample: {some(turned)}.")
    return views | {
        name: views[name].T if views[name].ndim == 2 else np.moveaxis(views[name], -1, 0)
        for name in turned
    }


def _is_index(array: Array, count: int) -> bool:
    return array.shape == (count, 1) and array.dtype.kind in "iuf" and bool(serial_columns(array))


def _without_serials(reading: Reading, name: str, view: Values) -> Values:
    is_table = view.ndim == 2 and view.dtype.kind in "iuf" and not is_kernel(view)
    serial = serial_columns(view) if is_table else []
    if not serial or len(serial) == view.shape[1]:
        return view
    reading.warnings.append(
        f"{name}: column {some(n + 1 for n in serial)} only counts the rows, so it is not a "
        f"feature. If it is one: {flags({'columns': {name: 'feature'}})}"
    )
    header = reading.found.headers.get(name) or _header(view, [])
    kept = _header(view, serial).features
    reading.found.headers[name] = Header(header.names, [header.features[n] for n in kept])
    return columns_of(view, kept)
