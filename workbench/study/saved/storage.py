"""Runs in folders and in zip files.

A save writes the model under a new name, and then renames the index into place. Until that
rename the folder holds the earlier run, and after it the new one.
"""

import io
import os
import re
import time
import zipfile
from contextlib import suppress
from dataclasses import replace
from pathlib import Path, PurePosixPath
from uuid import uuid4

from workbench.base.errors import WorkbenchError
from workbench.data.limits import limit
from workbench.data.options import DEFAULT_OPTIONS
from workbench.study.results import Result
from workbench.study.saved.documents import (
    ARCHIVE_ERRORS,
    INDEX,
    MODEL,
    check_size,
    damaged,
    files_of,
    index_in,
    run_in,
)
from workbench.study.saved.run import SavedRun, run_of

_UNFINISHED = re.compile(r"\.run-[0-9a-f]{32}\.unfinished")
_ABANDONED_SECONDS = 3600


def save_run(result: Result | SavedRun, folder: str | Path) -> Path:
    """Keep a run in `folder`, in place of any earlier run there. Other files are left alone."""
    folder, files = Path(folder).expanduser(), _files(result)
    model, _ = files
    try:
        earlier = check_folder(folder)
        _write(folder / model, files[model])
        try:
            _write(folder / INDEX, files[INDEX])
        except OSError:
            (folder / model).unlink()
            raise
    except OSError as error:
        raise WorkbenchError(
            f"{folder}: the run could not be saved ({error.strerror}). "
            "Any earlier run there is intact."
        ) from None
    with suppress(OSError):
        _tidy(folder, earlier)
    return folder


def check_folder(folder: Path) -> str:
    """Make sure that a run may go into `folder`. Returns the earlier run's model file, or ""."""
    folder.mkdir(parents=True, exist_ok=True)
    if not (folder / INDEX).exists():
        return ""
    index = index_in((folder / INDEX).read_bytes())
    if index is None:
        raise WorkbenchError(
            f"{folder / INDEX} is not a saved run's, or is damaged, and would be overwritten. "
            "Move it, or choose another folder."
        )
    return str(index.get("model_file"))


def load_run(path: str | Path, *, ignore_versions: bool = False) -> SavedRun:
    """The run in a folder, or in a zip file of one.

    With `ignore_versions` it predicts even with descriptors other than those it was trained on.
    """
    path, most = Path(path).expanduser(), limit("bytes", DEFAULT_OPTIONS)
    folder = path.parent if path.name == INDEX else path
    try:
        if folder.is_file():
            run = run_from_zip(path.read_bytes(), path, most)
        else:
            run = run_in(lambda name: (folder / name).read_bytes(), folder, most)
    except OSError as error:
        raise WorkbenchError(f"{path}: the run cannot be read ({error.strerror}).") from None
    return replace(run, ignore_versions=ignore_versions)


def zip_of(result: Result | SavedRun) -> bytes:
    """The run's folder as a zip file."""
    content = io.BytesIO()
    with zipfile.ZipFile(content, "w") as archive:
        for name, data in _files(result).items():
            archive.writestr(name, data)
    return content.getvalue()


def run_from_zip(content: bytes, name: object, most_bytes: int) -> SavedRun:
    """Nothing is written to disk. The run may lie in an enclosing folder."""
    try:
        archive = zipfile.ZipFile(io.BytesIO(content))
        check_size(archive, most_bytes)
    except (*ARCHIVE_ERRORS, UnicodeError):
        raise WorkbenchError(f"{name}: not a saved run's folder, nor a whole zip of one.") from None
    except WorkbenchError as error:
        raise WorkbenchError(f"{name}: {error}") from None
    members = {PurePosixPath(member.filename): member for member in archive.infolist()}
    folders = [path.parent for path in members if path.name == INDEX]
    if len(folders) > 1:
        raise WorkbenchError(f"{name}: holds {len(folders)} runs. Zip one of them.")

    def read(file: str) -> bytes:
        if not folders or folders[0] / file not in members:
            raise FileNotFoundError(file)
        try:
            return archive.read(members[folders[0] / file])
        except (*ARCHIVE_ERRORS, OSError, ValueError):
            raise damaged(name, f"{file} cannot be unpacked") from None

    return run_in(read, name, most_bytes)


def _files(result: Result | SavedRun) -> dict[str, bytes]:
    return files_of(result if isinstance(result, SavedRun) else run_of(result))


def _write(path: Path, content: bytes) -> None:
    temporary = path.with_name(f".run-{uuid4().hex}.unfinished")
    try:
        with temporary.open("xb") as file:
            file.write(content)
            file.flush()
            os.fsync(file.fileno())
        temporary.replace(path)
    finally:
        temporary.unlink(missing_ok=True)


def _tidy(folder: Path, earlier: str) -> None:
    """Remove the replaced run's model, and what a killed save left long ago."""
    if MODEL.fullmatch(earlier):
        (folder / earlier).unlink(missing_ok=True)
    for path in folder.glob(".run-*"):
        is_old = time.time() - path.stat().st_mtime > _ABANDONED_SECONDS
        if is_old and _UNFINISHED.fullmatch(path.name):
            path.unlink()
