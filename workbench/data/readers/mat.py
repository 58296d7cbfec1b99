"""A MATLAB file of labels and views, often a cell array `X` and a vector `y`."""

from pathlib import Path

from workbench.base.arrays import Arrays
from workbench.base.errors import WorkbenchError
from workbench.data.dataset import Task, ViewSet
from workbench.data.reading import Reading
from workbench.data.tables.arranging import sides_by_name
from workbench.data.tables.arrays import set_of_arrays
from workbench.data.tables.labels import is_named_as_labels
from workbench.data.tables.matlab import read_matlab

LAYOUT = "a .mat file"
TASK: Task = "classify"


def recognise(reading: Reading, folder: Path) -> bool:
    """Whether there is one .mat file, or one for the labels or for each side, and no folder."""
    names = [path.stem for path in reading.files(folder, {".mat"})]
    is_one_set = len(names) == 1 or any(map(is_named_as_labels, names)) or sides_by_name(names)
    return bool(is_one_set) and not reading.folders(folder) and not reading.images(folder)


def read(reading: Reading, folder: Path) -> ViewSet:
    """The labels, and the other matrices as views. Of several files, each lends its name."""
    files = reading.files(folder, {".mat"})
    if len(files) == 1:
        return set_of_arrays(reading, files[0], "mat", read_matlab(files[0], reading.options))
    sides = sides_by_name([path.stem for path in files])
    arrays: Arrays = {}
    for path in files:
        own = read_matlab(path, reading.options)
        ending = f"_{sides[path.stem][1]}" if path.stem in sides else ""
        for name, array in own.items():
            key = path.stem if len(own) == 1 else name + ending
            if arrays.setdefault(key, array) is not array:
                raise WorkbenchError(f"{path}: another file has a {name} too. Open one alone.")
    return set_of_arrays(reading, folder, "mat", arrays)
