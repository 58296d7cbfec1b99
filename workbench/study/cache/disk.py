"""The cache on disk: `$WORKBENCH_CACHE`, bounded by `$WORKBENCH_CACHE_GB`.

An entry is written under a temporary name and renamed, so that it is whole or absent, whoever
else is writing. A damaged entry counts as absent. The least recently used go first.
"""

import logging
import os
import time
from contextlib import suppress
from pathlib import Path
from uuid import uuid4

from platformdirs import user_cache_path

from workbench.base.arrays import Arrays
from workbench.study.cache.array_file import DamagedFile, map_arrays, write_arrays

DEFAULT_GB = 20.0

_SUFFIX = ".arrays"
_UNFINISHED = ".unfinished"
_ABANDONED_SECONDS = 3600
_log = logging.getLogger(__name__)
_complained: set[Path] = set()


def cache_folder() -> Path:
    return Path(os.environ.get("WORKBENCH_CACHE") or user_cache_path("mkl-workbench")).expanduser()


def holds(key: str) -> bool:
    return os.path.isfile(_path(key))  # noqa: PTH113  (Path.is_file raises where access is denied)


def load(key: str) -> Arrays | None:
    try:
        arrays = map_arrays(_path(key))
    except (OSError, DamagedFile):
        return None
    with suppress(OSError):
        os.utime(_path(key))
    return arrays


def store(key: str, arrays: Arrays) -> bool:
    """False if the entry could not be written, which costs time later but never a result."""
    folder = cache_folder()
    temporary = folder / f"{uuid4().hex}{_UNFINISHED}"
    try:
        folder.mkdir(parents=True, exist_ok=True)
        _make_room(folder, sum(array.nbytes for array in arrays.values()))
        with temporary.open("wb") as file:
            write_arrays(file, arrays)
        temporary.replace(_path(key))
    except OSError as error:
        if folder not in _complained:
            _complained.add(folder)
            _log.warning("Can't write to the cache in %s (%s); using memory.", folder, error)
        return False
    finally:
        with suppress(OSError):
            temporary.unlink()
    return True


def _path(key: str) -> Path:
    return cache_folder() / f"{key}{_SUFFIX}"


def _make_room(folder: Path, needed: int) -> None:
    entries = []
    for entry in os.scandir(folder):
        with suppress(OSError):  # another process may be tidying too
            status = entry.stat()
            if entry.name.endswith(_SUFFIX):
                entries.append((status.st_mtime, status.st_size, Path(entry)))
            elif entry.name.endswith(_UNFINISHED):
                if time.time() - status.st_mtime > _ABANDONED_SECONDS:
                    Path(entry).unlink()
    limit = float(os.environ.get("WORKBENCH_CACHE_GB") or DEFAULT_GB) * 1e9
    excess = sum(size for _, size, _ in entries) + needed - limit
    for _, size, path in sorted(entries):
        if excess <= 0:
            break
        with suppress(OSError):
            path.unlink()
        excess -= size
