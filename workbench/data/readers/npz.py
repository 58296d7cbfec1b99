"""A NumPy archive of labels and views: features, kernels or a stack of kernels."""

import zipfile
import zlib
from pathlib import Path

import numpy as np
from scipy import sparse

from workbench.base.arrays import Arrays
from workbench.base.errors import WorkbenchError
from workbench.data.dataset import Task, ViewSet
from workbench.data.limits import enforce
from workbench.data.reading import Reading
from workbench.data.tables.arrays import set_of_arrays
from workbench.data.tables.labels import is_named_as_labels

LAYOUT = "an .npz file"
TASK: Task = "classify"

_DAMAGE = (OSError, TypeError, ValueError, EOFError, MemoryError, zipfile.BadZipFile, zlib.error)


def recognise(reading: Reading, folder: Path) -> bool:
    """Whether there is one .npz file, or several beside a file of labels, and no folder."""
    count = len(reading.files(folder, {".npz"}))
    is_one_set = count == 1 or (count > 1 and bool(_label_files(reading, folder)))
    return is_one_set and not reading.folders(folder)


def read(reading: Reading, folder: Path) -> ViewSet:
    """The labels, and the other arrays as views. A file with one array lends it its name."""
    files = reading.files(folder, {".npz"})
    first = _load(reading, files[0])
    # SciPy saves a sparse matrix alone, so its labels are in a file of their own.
    if len(files) == 1 and list(first) != [""]:
        return set_of_arrays(reading, files[0], "npz", first)
    if not _label_files(reading, folder):
        raise WorkbenchError(
            f"{files[0]}: holds a sparse matrix, but no labels. Save those beside it as "
            "labels.npy, and open their folder."
        )
    arrays: Arrays = {}
    for path in dict.fromkeys(files + _label_files(reading, folder)):
        own = first if path == files[0] else _load(reading, path)
        for name, array in own.items():
            if arrays.setdefault(path.stem if len(own) == 1 else name, array) is not array:
                raise WorkbenchError(f"{path}: another file has a {name} too. Open one alone.")
    return set_of_arrays(reading, folder, "npz", arrays)


def _label_files(reading: Reading, folder: Path) -> list[Path]:
    return [p for p in reading.files(folder, {".npz", ".npy"}) if is_named_as_labels(p.stem)]


def _with_sparse_matrices(reading: Reading, path: Path, arrays: Arrays) -> Arrays:
    """Joins `data`, `indices`, `indptr` and `shape`, which may have a prefix such as `adj_`."""
    for prefix in [key.removesuffix("shape") for key in arrays if key.endswith("shape")]:
        kind = arrays.get(f"{prefix}format", np.array("csr")).astype(str).ravel().tolist()
        parts = ("data", "row", "col") if kind == ["coo"] else ("data", "indices", "indptr")
        if kind not in (["csr"], ["csc"], ["coo"]) or any(prefix + p not in arrays for p in parts):
            continue
        data, *places = (arrays.pop(prefix + part) for part in parts)
        shape = tuple(arrays.pop(f"{prefix}shape").tolist())
        enforce("bytes", 8 * sum(shape), path, reading.options)
        if kind == ["coo"]:
            matrix = sparse.coo_array((data, places), shape)
        else:
            matrix = getattr(sparse, f"{kind[0]}_array")((data, *places), shape)
            matrix.check_format()
        arrays = {k: v for k, v in arrays.items() if k not in (f"{prefix}format", "_is_array")}
        name = prefix.rstrip("_.") or ("features" if arrays else "")
        arrays[name] = sparse.csr_array(matrix) if min(shape) > 1 else matrix.toarray()
    return arrays


def _load(reading: Reading, path: Path) -> Arrays:
    source = path.name
    try:
        if path.suffix.lower() == ".npy":
            enforce("bytes", path.stat().st_size, path, reading.options)
            with path.open("rb") as stream:
                return {path.stem: np.lib.format.read_array(stream)}
        with zipfile.ZipFile(path) as archive:
            members = [member for member in archive.infolist() if member.filename.endswith(".npy")]
            enforce("bytes", sum(member.file_size for member in members), path, reading.options)
            arrays = {}
            for member in members:
                source = member.filename
                with archive.open(member) as file:
                    arrays[member.filename.removesuffix(".npy")] = np.lib.format.read_array(file)
        is_first = reading.options.as_first_release
        return arrays if is_first else _with_sparse_matrices(reading, path, arrays)
    except WorkbenchError:
        raise
    except _DAMAGE as error:
        if "allow_pickle" in str(error):
            raise WorkbenchError(
                f"{path}: {source} holds Python objects, which are unsafe to load. "
                "Save it with .astype(str) or .astype(float)."
            ) from None
        raise WorkbenchError(f"{path}: not a readable .npz file ({error}).") from None
