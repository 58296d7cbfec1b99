"""The split among a file's arrays: one array for each side, or lists of each side's rows."""

import re
from collections import defaultdict
from pathlib import Path

import numpy as np
from scipy import sparse

from workbench.base.arrays import Array, Arrays
from workbench.base.errors import WorkbenchError
from workbench.base.frames import Values
from workbench.data.matrices import is_matrix, is_symmetric, is_vector, stored
from workbench.data.reading import Reading
from workbench.data.sides import SIDES, side_of_folder
from workbench.data.tables.arranging import sides_by_name
from workbench.data.tables.labels import is_named_as_labels
from workbench.data.views import ROLES

_SIDE = "|".join(SIDES)
_OF_A_SIDE = re.compile(rf"(?P<first>{_SIDE})_(?P<rest>.+)|(?P<name>.+)_(?P<last>{_SIDE})", re.I)


def listed_sides(arrays: Arrays, count: int) -> tuple[Array, list[str]] | None:
    """The split in vectors such as `train_idx` or `test_mask`, and their names."""
    sides = {key: side for key in arrays if (side := side_of_folder(Path(key)))}
    lists = {key: arrays[key].ravel() for key in sides if is_vector(arrays[key])}
    lists = {k: v for k, v in lists.items() if v.dtype.kind in "biuf" and not (v % 1).any()}
    is_mask = {key: len(each) == count and each.max() <= 1 for key, each in lists.items()}
    start = int(any(each.max() == count for each in lists.values()))  # MATLAB counts from 1
    rows = {k: np.flatnonzero(v) if is_mask[k] else v.astype(int) - start for k, v in lists.items()}
    everything = np.concatenate([np.zeros(0, int), *rows.values()])
    is_whole = len(everything) == count or len(rows) == 1
    if not rows or not is_whole or len(set(everything) & set(range(count))) < len(everything):
        return None
    split = np.full(count, "test" if "train" in map(sides.get, rows) else "train", object)
    for key, each in rows.items():
        split[each] = sides[key]
    return split, list(rows)


def as_vector(labels: Values) -> Values:
    """Labels with a column or a row for each class become the classes' numbers."""
    if labels.ndim == 2 and min(labels.shape) > 1 and labels.dtype.kind in "biuf":
        tall = labels if labels.shape[0] >= labels.shape[1] else labels.T
        is_set = tall == 1
        if (is_set.sum(axis=1) == 1).all() and np.isin(stored(tall), (-1, 0, 1)).all():
            return is_set.argmax(axis=1).ravel() + 1
    return labels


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
        is_row = format == "mat" and not is_matrix(arrays[key])
        parts[name][side] = arrays[key].ravel() if is_row or not arrays[key].ndim else arrays[key]
    return parts | {"": {key: array for key, array in arrays.items() if key not in sided}}


def joined_sides(reading: Reading, arrays: Arrays, path: Path, format: str) -> Arrays:
    """`x_train` and `x_test` as `x`, with a `split` that tells their rows apart."""
    parts = _sided_arrays(reading, arrays, format)
    whole, chosen = parts.pop(""), (reading.options.label_column or "").lower()
    labels = next(
        (name for name in parts if name.lower() == chosen or is_named_as_labels(name)), None
    )
    vectors = [name for name, sides in parts.items() if all(a.ndim == 1 for a in sides.values())]
    is_labelled = any(key.lower() == chosen or is_named_as_labels(key) for key in whole)
    labels = labels or (vectors[0] if vectors and not is_labelled and format == "mat" else None)
    if labels is None:
        return arrays
    parts[labels] = {side: as_vector(array) for side, array in parts[labels].items()}
    counts = dict.fromkeys(next(iter(parts.values())), 0)
    counts |= {side: array.shape[0] for side, array in parts[labels].items()}
    for name, sides in parts.items():
        if all(a.ndim == 2 and a.shape[1] == counts.get(s) != a.shape[0] for s, a in sides.items()):
            sides = {side: array.T for side, array in sides.items()}
        shapes = {side: array.shape for side, array in sides.items()}
        width = next(iter(shapes.values()))[1:]
        if shapes != {side: (count, *width) for side, count in counts.items()}:
            raise WorkbenchError(
                f"{path}: {name} has the shapes {shapes}, but needs one width and, as {labels} "
                f"has, the rows {counts}."
            )
        if "train" in sides and len(sides) > 1 and is_kernel(sides["train"]):
            raise WorkbenchError(
                f"{path}: {name} is a kernel in parts. Save one matrix among all the items, and "
                "an array `split` that says train or test for each."
            )
        pieces = [sides[side] for side in counts]
        is_sparse = any(map(sparse.issparse, pieces))
        whole[name] = (
            sparse.csr_array(sparse.vstack(pieces)) if is_sparse else np.concatenate(pieces)
        )
    return whole | {"split": np.repeat(list(counts), list(counts.values()))}


def is_kernel(array: Values) -> bool:
    """Whether an array is a symmetric matrix of floats."""
    return array.ndim == 2 and array.dtype.kind == "f" and is_symmetric(array)
