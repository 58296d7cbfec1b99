"""Appending to a project's log, so that a record is on the disk before anyone relies on it."""

import os
from collections.abc import Iterator
from contextlib import contextmanager, suppress
from pathlib import Path

from filelock import FileLock, Timeout

from workbench.base.errors import WorkbenchError
from workbench.base.output.files import is_litter, write_whole
from workbench.data.options import ReadOptions
from workbench.data.project.header import Header, read_header
from workbench.data.project.log import Position, Record, line_of
from workbench.data.project_folders import HEADER, is_project

_PATIENCE = 30  # seconds


def check_free(folder: Path) -> None:
    """Refuse a place for a new project unless it is new or empty."""
    with _explaining(folder):
        names = sorted(each.name for each in folder.iterdir()) if os.path.lexists(folder) else []
    others = [name for name in names if not name.startswith(".") and not is_litter(name)]
    if others and not is_project(folder):
        raise WorkbenchError(
            f"{folder} holds {others[0]}, and is not a project. A project needs a folder that is "
            "new or empty."
        )


def write_header(folder: Path, header: Header) -> None:
    """Make or replace a project's header."""
    with _explaining(folder):
        write_whole(folder / HEADER, header.content(folder))
    _sync_folders(folder, folder.parent)


@contextmanager
def locked(folder: Path, header: Header, limits: ReadOptions) -> Iterator[None]:
    """Keep other writers out of a project, which is made if it isn't there."""
    if not is_project(folder):
        check_free(folder)
    with _explaining(folder):
        folder.mkdir(parents=True, exist_ok=True)
        with FileLock(folder / ".lock", timeout=_PATIENCE):
            if not is_project(folder):
                write_header(folder, header)
            stored = read_header(folder, limits)
            is_alike = stored.options == header.options and stored.unlabelled == header.unlabelled
            if not (stored.is_of(header.source) and is_alike):
                raise WorkbenchError(
                    f"{folder} has become another source's project. Open it again."
                )
            yield


def append(log: Path, position: Position, record: Record) -> None:
    """Add a record to a locked log, in place of whatever a killed writer left after `position`."""
    line = b"\n" * (position.tail[-1:] not in b"\n") + line_of(record)
    with log.open("ab", buffering=0) as file:
        try:
            file.truncate(position.end)
            while line:
                line = line[file.write(line) :]
            os.fsync(file.fileno())
        except OSError:
            file.truncate(position.end)
            raise
    if not position.end:
        _sync_folders(log.parent)


def _sync_folders(*folders: Path) -> None:
    """A new file outlives a power cut only once its folder is on the disk too."""
    for folder in folders:
        with suppress(OSError):  # Windows can't, and needn't
            handle = os.open(folder, os.O_RDONLY)
            try:
                os.fsync(handle)
            finally:
                os.close(handle)


@contextmanager
def _explaining(folder: Path) -> Iterator[None]:
    try:
        yield
    except Timeout:
        raise WorkbenchError(f"{folder}: another program keeps it locked. Try again.") from None
    except OSError as error:
        raise WorkbenchError(
            f"{folder}: the project can't be written ({error.strerror or error}). "
            "Whatever was there is intact."
        ) from None
