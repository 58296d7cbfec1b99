"""From the named arrays of an .npz or .mat file to labels and views."""

import re
from collections import defaultdict
from pathlib import Path

import numpy as np

from workbench.base.arrays import Array, Arrays
from workbench.base.errors import WorkbenchError
from workbench.data.dataset import ViewSet
from workbench.data.findings import Column
from workbench.data.names import some
from workbench.data.reading import Reading
from workbench.data.split_lists import SIDES
from workbench.data.tables.arranging import sides_by_name
from workbench.data.tables.identifiers import serial_columns
from workbench.data.tables.labels import (
    LABEL_NAMES,
    holds_classes,
    is_named_as_labels,
    labelled_rows,
)
from workbench.data.typed_options import flags, question
from workbench.data.views import ROLES, as_text, is_symmetric, view_set

_ROLES = {role: names for role, names in ROLES.items() if role != "labels"}
_ROLES["classes"] = ("classes", "class_names", "target_names", "classnames")
_MAIN_CELL = re.compile(r"(x|data|fea|features?|views?)[0-9]+", re.IGNORECASE)
_ROLE_NAMES = {"labels": "label", "groups": "group", "split": "split", "item_names": "id"}
_SIDE = "|".join(SIDES)
_OF_A_SIDE = re.compile(rf"(?P<first>{_SIDE})_(?P<rest>.+)|(?P<name>.+)_(?P<last>{_SIDE})", re.I)


def set_of_arrays(reading: Reading, path: Path, format: str, arrays: Arrays) -> ViewSet:
    """The data set in a file's arrays: its labels, and the others as views."""
    arrays = _joined_sides(reading, arrays, path, format)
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
    described = {"labels": _as_vector(labels)}
    copies = [key for key in arrays if key not in roles and np.array_equal(arrays[key], labels)]
    roles |= dict.fromkeys(copies, "unused") | {label: "label"}
    for kind, names in _ROLES.items():
        role = _ROLE_NAMES.get(kind, "unused")
        keys = [key for key in roles if roles[key] == role and kind != "classes"]
        keys += [
            key for name in names for key in arrays if key.lower() == name and key not in roles
        ]
        # "image" or "name" may also be a view, which has more than one number an item.
        if keys and arrays[keys[0]].squeeze().ndim <= 1:
            described[kind], roles[keys[0]] = arrays[keys[0]], role
    count = described["labels"].size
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


def _place(label: str) -> int:
    return 0 if label.endswith(":first") else -1


def _rows(array: Array, rows: list[int], count: int) -> Array:
    if len(array) != count:
        return array
    return array[np.ix_(rows, rows)] if _is_kernel(array) else array[rows]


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
        keys.sort(key=lambda key: _as_vector(arrays[key]).squeeze().ndim > 1)  # Y may be a view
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


def _as_vector(labels: Array) -> Array:
    """Labels with a column or a row for each class become the classes' numbers."""
    if labels.ndim == 2 and min(labels.shape) > 1 and labels.dtype.kind in "biuf":
        tall = labels if len(labels) >= labels.shape[1] else labels.T
        if np.isin(tall, (-1, 0, 1)).all() and ((tall == 1).sum(axis=1) == 1).all():
            return tall.argmax(axis=1) + 1
    return labels


def _from_zero(labels: Array, n_classes: int) -> Array:
    """MATLAB counts from 1."""
    is_numbered = labels.dtype.kind in "iuf" and np.isin(labels, range(1, n_classes + 1)).all()
    return labels - 1 if is_numbered else labels


def _sided_arrays(reading: Reading, arrays: Arrays, format: str) -> dict[str, Arrays]:
    """The arrays that come in sides, by their shared name and then by side."""
    sided = {} if reading.options.as_first_release else sides_by_name(arrays)
    if format == "npz":  # its rows stay in the order of the file, and a side may stand alone
        for key in (key for key in arrays if key.lower() not in ROLES["split"]):
            if match := _OF_A_SIDE.fullmatch(key):
                side = SIDES[(match["first"] or match["last"]).lower()]
                sided[key] = match["rest"] or match["name"], side
        sided = {key: sided[key] for key in arrays if key in sided}
    parts: dict[str, Arrays] = defaultdict(dict)
    for key, (name, side) in sided.items():
        is_row = format == "mat" and arrays[key].shape[:-1] == (1,)
        parts[name][side] = arrays[key].ravel() if is_row else np.atleast_1d(arrays[key])
    return parts | {"": {key: array for key, array in arrays.items() if key not in sided}}


def _joined_sides(reading: Reading, arrays: Arrays, path: Path, format: str) -> Arrays:
    """`x_train` and `x_test` as `x`, with a `split` that tells their rows apart."""
    parts = _sided_arrays(reading, arrays, format)
    whole, chosen = parts.pop(""), (reading.options.label_column or "").lower()
    labels = next(
        (name for name in parts if name.lower() == chosen or is_named_as_labels(name)), None
    )
    if labels is None:
        return arrays
    counts = {side: len(parts[labels].get(side, ())) for side in next(iter(parts.values()))}
    counts |= {side: len(array) for side, array in parts[labels].items()}
    for name, sides in parts.items():
        if all(a.ndim == 2 and a.shape[1] == counts.get(s) != len(a) for s, a in sides.items()):
            sides = {side: array.T for side, array in sides.items()}
        shapes = {side: array.shape for side, array in sides.items()}
        width = next(iter(shapes.values()))[1:]
        if shapes != {side: (count, *width) for side, count in counts.items()}:
            raise WorkbenchError(
                f"{path}: {name} has the shapes {shapes}, but needs one width and, as {labels} "
                f"has, the rows {counts}."
            )
        if "train" in sides and len(sides) > 1 and _is_kernel(sides["train"]):
            raise WorkbenchError(
                f"{path}: {name} is a kernel in parts. Save one matrix among all the items, and "
                "an array `split` that says train or test for each."
            )
        whole[name] = np.concatenate([sides[side] for side in counts])
    return whole | {"split": np.repeat(list(counts), list(counts.values()))}


def _is_kernel(array: Array) -> bool:
    return array.ndim == 2 and array.dtype.kind == "f" and is_symmetric(array)


def _views(
    reading: Reading, format: str, arrays: Arrays, count: int, roles: dict[str, str]
) -> Arrays:
    """The arrays that are features or kernels. The others are marked unused in `roles`."""
    views: Arrays = {}
    unused = []
    # Beside a cell array that is named as the data, the other matrices describe experiments.
    cells = [name for name in arrays if format == "mat" and _MAIN_CELL.fullmatch(name)]
    for name, array in arrays.items():
        # One number an item is more often an index or a second label than a feature.
        is_odd = array.ndim < 2
        if format == "mat":  # where even a vector has two axes, and settings are saved too
            is_odd = array.squeeze().ndim < 2 or (
                count not in array.shape and not name[-1].isdigit()
            )
            is_odd |= len(cells) > 1 and name not in cells and name not in roles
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


def _without_serials(reading: Reading, name: str, view: Array) -> Array:
    is_table = view.ndim == 2 and view.dtype.kind in "iuf" and not _is_kernel(view)
    serial = serial_columns(view) if is_table else []
    if not serial or len(serial) == view.shape[1]:
        return view
    reading.warnings.append(
        f"{name}: column {some(n + 1 for n in serial)} only counts the rows, so it is not a "
        f"feature. If it is one: {flags({'columns': {name: 'feature'}})}"
    )
    return np.delete(view, serial, axis=1)
