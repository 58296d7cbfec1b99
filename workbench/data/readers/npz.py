"""A NumPy archive of labels and views: features, kernels or a stack of kernels."""

import zipfile
import zlib
from pathlib import Path

import numpy as np

from workbench.base.arrays import Arrays
from workbench.base.errors import WorkbenchError
from workbench.data.dataset import Task, ViewSet
from workbench.data.limits import enforce
from workbench.data.reading import Reading
from workbench.data.tables.arrays import set_of_arrays

LAYOUT = "an .npz file"
TASK: Task = "classify"


def recognise(reading: Reading, folder: Path) -> bool:
    """Whether there is exactly one .npz file, and no folder."""
    return len(reading.files(folder, {".npz"})) == 1 and not reading.folders(folder)


def read(reading: Reading, folder: Path) -> ViewSet:
    """The archive's labels, and its other arrays as views."""
    (path,) = reading.files(folder, {".npz"})
    return set_of_arrays(reading, path, "npz", _load(reading, path))


def _load(reading: Reading, path: Path) -> Arrays:
    try:
        with zipfile.ZipFile(path) as archive:
            members = [member for member in archive.infolist() if member.filename.endswith(".npy")]
            enforce("bytes", sum(member.file_size for member in members), path, reading.options)
            arrays = {}
            for member in members:
                with archive.open(member) as file:
                    arrays[member.filename.removesuffix(".npy")] = np.lib.format.read_array(file)
            return arrays
    except WorkbenchError:
        raise
    except (OSError, ValueError, EOFError, MemoryError, zipfile.BadZipFile, zlib.error) as error:
        if "allow_pickle" in str(error):
            raise WorkbenchError(
                f"{path}: {member.filename} holds Python objects, which are unsafe to load. "
                "Save it with .astype(str) or .astype(float)."
            ) from None
        raise WorkbenchError(f"{path}: not a readable .npz file ({error}).") from None
