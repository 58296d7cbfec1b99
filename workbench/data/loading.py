"""From a name or a path to a data set."""

import os
from collections.abc import Callable
from dataclasses import dataclass, replace
from functools import lru_cache
from pathlib import Path

from workbench.base.errors import WorkbenchError
from workbench.base.output.kinds import MODEL_MADE
from workbench.base.progress import silent
from workbench.data.dataset import Dataset, Task, ViewSet
from workbench.data.decoding import all_problems, decode_all
from workbench.data.description import described
from workbench.data.digits import load_digits
from workbench.data.given_paths import anchored
from workbench.data.layouts import ARRAY_SUFFIXES, find_layout, reader_name
from workbench.data.manifest import data_folder, manifest
from workbench.data.names import plain, some
from workbench.data.options import DEFAULT_OPTIONS, ReadOptions
from workbench.data.project.labelling import read_project
from workbench.data.project_folders import HEADER, is_project
from workbench.data.reading import Reading, raise_problems
from workbench.data.renaming import renamed

_MAX_DECODED_FOR_A_REFUSAL = 1000


@dataclass(frozen=True)
class AvailableDataset:
    """A data set that can be asked for by name, as `available_datasets` lists it.

    Attributes
    ----------
    name : str
        What to pass to `load_dataset`.
    title : str
        A description for people to read.
    task : {"localize", "classify"}
        Whether objects are found in its scenes, or each item gets one label.
    present : bool
        False for a public set that has yet to be fetched.

    Examples
    --------
    >>> from workbench.data import available_datasets
    >>> first = available_datasets()[0]
    >>> first.name, first.title, first.task, first.present
    ('scenes', 'Generated outdoor scenes', 'localize', True)
    """

    name: str
    title: str
    task: Task
    present: bool


def _scenes() -> Dataset:
    from workbench.data.scenes import generate_scenes  # only this set needs the drawing code

    return generate_scenes()


_BUILT_IN: dict[str, tuple[str, Task, Callable[[], Dataset]]] = {
    "scenes": ("Generated outdoor scenes", "localize", _scenes),
    "digits": ("Handwritten digits in six views", "classify", load_digits),
}


def load_dataset(source: str | Path, options: ReadOptions = DEFAULT_OPTIONS) -> Dataset:
    """Open a data set, recognising its layout from its files.

    The files are listed and hashed, but photographs are decoded only when they are needed, so a
    damaged one may go unnoticed here. `check_dataset` looks for those.

    Parameters
    ----------
    source : str or Path
        A built-in set ("scenes" or "digits"), the name of a set in the data folder, or the path
        of a folder or a file. That may be a YAML file as `description_text` writes it.
    options : ReadOptions, optional
        The choices that the files cannot make, such as which column holds the labels.

    Returns
    -------
    SceneSet, ImageSet or ViewSet
        Scenes with labelled regions, photographs with one label each, or tables and kernels.

    Raises
    ------
    WorkbenchError
        If the source is absent or in no known layout, or some files are wrong. One error names
        them all: in a faulty set of up to 1,000 photographs, each is decoded for that.

    Examples
    --------
    >>> from pathlib import Path
    >>> from tempfile import TemporaryDirectory
    >>> from workbench.data import load_dataset
    >>> len(load_dataset("digits"))
    1797
    >>> with TemporaryDirectory() as folder:
    ...     _ = Path(folder, "size.csv").write_text("height,label\\n21.5,oak\\n9,elm\\n18,oak")
    ...     trees = load_dataset(folder)
    >>> trees.classes, trees.labels.tolist(), list(trees.views)
    (('elm', 'oak'), [1, 0, 1], ['size'])
    """
    dataset, reading = read_source(source, options)
    problems = reading.problems
    if reading.question and len(problems) == 1:
        raise reading.question
    if problems and dataset is not None and not isinstance(dataset, ViewSet):
        if len(dataset) <= _MAX_DECODED_FOR_A_REFUSAL:
            problems = all_problems(decode_all(dataset, silent), problems)
        else:
            problems[-1] += "\n`workbench inspect` also decodes each photograph, and may find more."
    raise_problems(reading.name, problems)
    assert dataset is not None
    return dataset


def is_built_in(source: str | Path) -> bool:
    """Whether this names a set that is generated, and has no files."""
    return isinstance(source, str) and source in _BUILT_IN


def read_source(source: str | Path, options: ReadOptions) -> tuple[Dataset | None, Reading]:
    """As much as can be read, and the reading with its problems."""
    reading = Reading(str(source), options)
    if is_built_in(source):
        _, _, generate = _BUILT_IN[str(source)]
        return generate(), reading
    try:
        path, options = located(source, options)
    except WorkbenchError as error:
        reading.problems.append(str(error))
        return None, reading
    dataset, reading = None, Reading(plain(path.stem if path.is_file() else path.name), options)
    with reading.noting_problems():
        if is_project(path):  # no reader can be one for projects, whose source is any of theirs
            dataset, place = read_project(reading, path, load_dataset), path
        else:
            reader, place = find_layout(reading, path)
            reading.found.layout = reader_name(reader)
            if _is_model_made(reading, place):
                reading.warnings.append(
                    "These labels are model-labelled, so scores measure agreement with that model."
                )
            dataset = replace(reader.read(reading, place), path=place)
        dataset = renamed(reading, dataset, place if place.is_dir() else place.parent)
        if options.views and not isinstance(dataset, ViewSet):
            reading.problem("--views", f"groups a table's columns, but {path} holds photographs.")
        if not len(dataset) and not reading.problems:
            reading.problem(path, "holds no labelled items.")
    reading.problems[:] = dict.fromkeys(reading.problems)
    return dataset, reading


def _is_model_made(reading: Reading, place: Path) -> bool:
    folder = place if place.is_dir() else place.parent
    mark = (folder.parent if folder.name == "coco" else folder) / MODEL_MADE
    return reading.allows(mark) and os.path.lexists(mark)


def located(source: str | Path, options: ReadOptions) -> tuple[Path, ReadOptions]:
    """The folder or file that a name, a path or a YAML description stands for, and its options."""
    reading = Reading(str(source), options)
    path = _locate(reading, source)
    if description := described(reading, path):
        path, options = _locate(reading, description[0]), description[1]
    path = path.parent if path.name == HEADER else path
    reading.confine(path)
    return path, anchored(options, path)


def _locate(reading: Reading, source: str | Path) -> Path:
    text = str(source).strip().strip('"')  # as a file manager's "copy as path" gives it
    if not text or "\0" in text:
        raise WorkbenchError("Give the name of a data set, or the path of a folder.")
    try:
        path = Path(os.path.normpath(Path(text).expanduser().absolute()))
        if isinstance(source, str) and Path(text).name == text and text not in ("..", "~"):
            path = _locate_name(text, path, confined=bool(reading.options.confine_to))
        reading.confine(path)  # first, so that the answer reveals nothing of what is outside
        path.stat()
    except (OSError, RuntimeError) as error:
        cause = getattr(error, "strerror", None) or error
        raise WorkbenchError(f"{text}: cannot be opened ({cause}).") from None
    return path


def _locate_name(name: str, here: Path, confined: bool) -> Path:
    """A public set's name means the data folder first; any other name, the working folder."""
    named = [data_folder() / f"{name}{suffix}" for suffix in ("", ".npz", ".mat")]
    nearby = [] if confined else [here]
    for path in named + nearby if name in manifest() else nearby + named:
        if path.exists():
            return path
    raise _not_there(name)


def _not_there(name: str) -> WorkbenchError:
    if name in manifest():
        return WorkbenchError(
            f"{name} is not in {data_folder()}. Download it with `workbench fetch {name}`, "
            f"or put a copy in {data_folder() / name}."
        )
    names = [entry.name for entry in available_datasets() if entry.present]
    return WorkbenchError(f"{name!r} is neither a data set nor a path. Present: {some(names, 20)}.")


def available_datasets() -> list[AvailableDataset]:
    """List the data sets that can be asked for by name.

    Returns
    -------
    list of AvailableDataset
        The built-in sets, then the public ones, fetched or not, then any others in the data folder.

    Examples
    --------
    >>> from workbench.data import available_datasets
    >>> [each.name for each in available_datasets()][:3]
    ['scenes', 'digits', 'msrc']
    """
    entries = known_datasets()
    reading = Reading("", DEFAULT_OPTIONS)
    if data_folder().is_dir():
        for path in reading.folders(data_folder()) + reading.files(data_folder(), ARRAY_SUFFIXES):
            if path.name not in entries and (task := _task(path)):
                entries[path.name] = AvailableDataset(path.name, path.name, task, present=True)
    return list(entries.values())


def known_datasets() -> dict[str, AvailableDataset]:
    """The built-in and the public sets by name, which are listed without looking into any."""
    entries = {
        name: AvailableDataset(name, title, task, present=True)
        for name, (title, task, _) in _BUILT_IN.items()
    }
    for name, entry in manifest().items():
        entries[name] = AvailableDataset(
            name, entry.title, entry.task, (data_folder() / name).exists()
        )
    return entries


def _task(path: Path) -> Task | None:
    try:
        return _task_as_of(path, path.stat().st_mtime_ns)
    except (WorkbenchError, OSError):
        return None


@lru_cache(256)
def _task_as_of(path: Path, modified: int) -> Task:
    """Kept, since each visitor gets the list, and finding a layout may decode some images."""
    return find_layout(Reading(path.name, DEFAULT_OPTIONS), path)[0].TASK
