"""From a source, or a project's own folder, to the project."""

import os
import re
from contextlib import suppress
from dataclasses import replace
from hashlib import sha256
from itertools import count
from pathlib import Path

from workbench.base.errors import WorkbenchError
from workbench.data.layouts import lacks_labels
from workbench.data.loading import is_built_in, load_dataset, located
from workbench.data.options import DEFAULT_OPTIONS, ReadOptions
from workbench.data.project.header import Header, read_header, with_limits
from workbench.data.project.labelling import Labelling
from workbench.data.project.source import Source
from workbench.data.project_folders import DEFAULT_PARENT, is_project
from workbench.data.reading import Reading
from workbench.persistence.projects.project import Project
from workbench.persistence.projects.writing import check_free, write_header


def open_project(
    source: str | Path,
    folder: str | Path | None = None,
    options: ReadOptions | None = None,
    *,
    unlabelled: bool = False,
) -> Project:
    """Open the project that labels some data, or begin one.

    Nothing is written until the first edit, and the source's files are never changed.

    Parameters
    ----------
    source : str or Path
        A folder of photographs, any labelled data set by its name or path, or a project's folder.
    folder : str or Path, optional
        Where the project is kept. By default that is in `projects/`, in the working folder, and
        the same place each time for the same source.
    options : ReadOptions, optional
        How the source is read. The project remembers them, apart from the limits.
    unlabelled : bool, default=False
        Read the source as just photographs, even if its subfolders look like classes.

    Returns
    -------
    Project
        With all the edits that its folder holds.

    Raises
    ------
    WorkbenchError
        If the source can't be read, or the folder is damaged, newer or used for something else.

    Examples
    --------
    >>> from workbench.persistence.projects import open_project
    >>> project = open_project("digits", "mended")
    >>> project.relabel(5, 9)
    >>> open_project("mended").edited
    (5,)
    """
    limits = options or DEFAULT_OPTIONS
    asked = _header_for(source, limits, unlabelled)
    place = _default(asked, limits) if folder is None else _absolute(folder)
    if is_project(place):
        Reading(place.name, limits).confine(place)
    else:
        check_free(place)
    if isinstance(asked.source, Path) and is_project(asked.source):
        if not asked.is_of(place):
            raise WorkbenchError(f"{source} is a project already. Open it without another folder.")
        header, has_moved = read_header(place, limits), False
        if asked.options.rename not in ((), header.options.rename):
            raise WorkbenchError(f"{source} is edited under its own classes. Leave out rename.")
    elif is_project(place):
        header, has_moved = _continued(asked, place, limits)
    else:
        header, has_moved = asked, False
    labelling = Labelling(place, Source(header, place, limits, load_dataset), limits)
    if has_moved:
        keys = labelling.history.of_items
        if keys and all(labelling.source.find(key) is None for key in keys):
            raise WorkbenchError(f"{source} has none of the items that {place} has labels for.")
        write_header(place, header)
    return Project(labelling, header)


def default_folder(
    source: str | Path, options: ReadOptions | None = None, *, unlabelled: bool = False
) -> Path:
    """Say where `open_project` keeps a source's project, unless it is told.

    Parameters
    ----------
    source, options, unlabelled
        As for `open_project`. A source that is read in another way has another project.

    Returns
    -------
    Path
        A folder in `projects/`, in the working folder. It may not exist yet.

    Examples
    --------
    >>> from workbench.persistence.projects import default_folder
    >>> default_folder("digits").parent.name
    'projects'
    """
    limits = options or DEFAULT_OPTIONS
    return _default(_header_for(source, limits, unlabelled), limits)


def _header_for(source: str | Path, options: ReadOptions, unlabelled: bool) -> Header:
    if not isinstance(source, str | Path):
        raise WorkbenchError("A project needs its source on the disk. Give its name or its path.")
    if is_built_in(source):
        if unlabelled:
            raise WorkbenchError(f"{source} is built in, and can't be opened as unlabelled.")
        return Header(source, DEFAULT_OPTIONS, False)
    path, options = located(source, options)
    if unlabelled or (not is_project(path) and lacks_labels(path, options)):
        return Header(path, DEFAULT_OPTIONS, True)
    return Header(path, with_limits(options), False)


def _default(asked: Header, limits: ReadOptions) -> Path:
    source, parent = asked.source, Path(DEFAULT_PARENT).absolute()
    if isinstance(source, Path) and is_project(source):
        return source
    for place in sorted(filter(is_project, parent.glob("*"))):  # both may have been moved
        with suppress(WorkbenchError):
            stored = read_header(place, limits)
            if stored.is_of(source) and replace(stored, source=source) == asked:
                return place
    whole = os.path.realpath(source) if isinstance(source, Path) else source
    options = {k: v for k, v in vars(asked.options).items() if v != getattr(DEFAULT_OPTIONS, k)}
    digest = sha256(ascii((whole, options, asked.unlabelled)).encode()).hexdigest()[:8]
    stem = re.sub(r"[^\w-]+", "-", Path(source).stem).strip("-")[:40] or "project"
    places = (parent / f"{stem}-{digest}{f'-{n}' * (n > 1)}" for n in count(1))
    return next(place for place in places if not _is_anothers(place, asked, limits))


def _is_anothers(place: Path, asked: Header, limits: ReadOptions) -> bool:
    """A damaged or newer project counts as this source's, so that opening it says what is wrong."""
    with suppress(WorkbenchError):
        return is_project(place) and not read_header(place, limits).is_of(asked.source)
    return False


def _continued(asked: Header, place: Path, limits: ReadOptions) -> tuple[Header, bool]:
    """The header of a project that is opened by its source, and whether that source has moved."""
    stored = read_header(place, limits)
    has_moved = not stored.is_of(asked.source)
    is_seen = isinstance(stored.source, Path) and Reading("", limits).allows(stored.source)
    if has_moved and (not is_seen or os.path.lexists(stored.source) or is_built_in(asked.source)):
        raise WorkbenchError(f"{place} is the project of another source. Choose another folder.")
    if (asked.unlabelled and not stored.unlabelled) or (
        asked.options not in (DEFAULT_OPTIONS, stored.options) and not stored.unlabelled
    ):
        raise WorkbenchError(
            f"{place} reads {asked.source} in another way. Open the project by its own folder, or "
            "choose another folder."
        )
    return replace(stored, source=asked.source), has_moved


def _absolute(folder: str | Path) -> Path:
    if not str(folder).strip() or "\0" in str(folder):
        raise WorkbenchError("Give the path of a folder for the project.")
    return Path(os.path.abspath(os.path.expanduser(folder)))  # noqa: PTH100, PTH111  (never raise)
