"""From a name or a path to a data set."""

import os
from collections.abc import Callable
from dataclasses import dataclass
from importlib import import_module
from pathlib import Path

from workbench.base.errors import WorkbenchError
from workbench.data.dataset import Dataset, Task
from workbench.data.digits import load_digits
from workbench.data.manifest import data_folder, manifest
from workbench.data.options import DEFAULT_OPTIONS, ReadOptions
from workbench.data.readers import READERS, Reader
from workbench.data.reading import Reading, plain, raise_problems, some

_MAX_ENCLOSING_FOLDERS = 4
_MAX_FOLDERS_SEARCHED = 200


@dataclass(frozen=True)
class AvailableDataset:
    name: str
    title: str
    task: Task | None
    """None for a folder whose layout is not recognised."""
    present: bool


def _scenes() -> Dataset:
    return import_module("workbench.data.scenes").generate_scenes()


_BUILT_IN: dict[str, tuple[str, Task, Callable[[], Dataset]]] = {
    "scenes": ("Generated outdoor scenes", "localize", _scenes),
    "digits": ("Handwritten digits in six views", "classify", load_digits),
}


def load_dataset(source: str | Path, options: ReadOptions = DEFAULT_OPTIONS) -> Dataset:
    """A built-in set, a set in the data folder by its name, or the folder or file at a path.

    Files are listed and hashed, but photographs are not decoded: `check_dataset` does that.
    One error names everything that is wrong with the structure.
    """
    dataset, reading = read_source(source, options)
    raise_problems(reading.name, reading.problems)
    assert dataset is not None
    return dataset


def read_source(source: str | Path, options: ReadOptions) -> tuple[Dataset | None, Reading]:
    """As much as can be read, and the reading with its problems."""
    reading = Reading(str(source), options)
    if isinstance(source, str) and source in _BUILT_IN:
        _, _, generate = _BUILT_IN[source]
        return generate(), reading
    dataset = None
    with reading.noting_problems():
        path = _locate(reading, source)
        reading.name = plain(path.stem if path.is_file() else path.name)
        reader, path = _find_layout(reading, path)
        dataset = reader.read(reading, path)
        if not len(dataset) and not reading.problems:
            reading.problem(path, "holds no labelled items.")
    reading.problems[:] = dict.fromkeys(reading.problems)
    return dataset, reading


def _locate(reading: Reading, source: str | Path) -> Path:
    text = str(source).strip().strip('"')  # as a file manager's "copy as path" gives it
    if not text or "\0" in text:
        raise WorkbenchError("Give the name of a data set, or the path of a folder.")
    path = Path(os.path.abspath(os.path.expanduser(text)))  # noqa: PTH100, PTH111
    named = data_folder() / text
    is_name = isinstance(source, str) and Path(text).name == text and text != ".."
    if is_name and (text in manifest() or not os.path.exists(path) or reading.options.confine_to):  # noqa: PTH110
        for candidate in (named, named.with_name(f"{text}.npz")):
            if os.path.exists(candidate):  # noqa: PTH110
                path = candidate
                break
        else:
            if not os.path.exists(path) or reading.options.confine_to:  # noqa: PTH110
                raise _not_there(text)
    reading.confine(path)
    if not os.path.exists(path):  # noqa: PTH110
        raise WorkbenchError(f"{path}: there is no such folder or file.")
    return path


def _not_there(name: str) -> WorkbenchError:
    if name in manifest():
        return WorkbenchError(
            f"{name} is not in {data_folder()}. Download it with `workbench fetch {name}`, "
            f"or put a copy in {data_folder() / name}."
        )
    names = [entry.name for entry in available_datasets() if entry.present]
    return WorkbenchError(f"{name!r} is neither a data set nor a path. Present: {some(names, 20)}.")


def _find_layout(reading: Reading, path: Path) -> tuple[Reader, Path]:
    """The one data set at the path, or in the folders that enclose it."""
    level = [path]
    for _ in range(_MAX_ENCLOSING_FOLDERS + 1):
        found = [(reader, place) for place in level if (reader := _reader(reading, place))]
        if len(found) == 1:
            return found[0]
        if found:
            places = some(place.relative_to(path) for _, place in found)
            raise WorkbenchError(f"{path}: holds several data sets. Choose one: {places}.")
        level = [inner for place in level if place.is_dir() for inner in reading.folders(place)]
        if len(level) > _MAX_FOLDERS_SEARCHED:
            break
    raise WorkbenchError(f"{path}: not in a known layout. These are read: {'; '.join(READERS)}.")


def _reader(reading: Reading, path: Path) -> Reader | None:
    return next((reader for reader in READERS.values() if reader.recognise(reading, path)), None)


def available_datasets() -> list[AvailableDataset]:
    """The built-in sets, the manifest's, and whatever else is in the data folder."""
    entries = {
        name: AvailableDataset(name, title, task, present=True)
        for name, (title, task, _) in _BUILT_IN.items()
    }
    for name, entry in manifest().items():
        entries[name] = AvailableDataset(
            name, entry.title, entry.task, (data_folder() / name).exists()
        )
    return list(entries.values())
