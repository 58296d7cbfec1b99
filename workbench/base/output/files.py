"""Steps on the disk that all writers share."""

import os
from collections.abc import Iterator
from contextlib import contextmanager, suppress
from hashlib import sha256
from pathlib import Path
from tempfile import gettempdir
from uuid import uuid4

from filelock import FileLock

from workbench.base.output.kinds import SUBFOLDERS, matches

UNFINISHED = r"(.*/)?\.(run|workbench)-[0-9a-f]{32}\.unfinished"
"""The name of a file that a killed writer left."""


def write_whole(path: Path, content: bytes) -> None:
    """Write a file under another name, and rename it into place.

    Parameters
    ----------
    path : Path
        The file. Its folder is made if need be.
    content : bytes
        All of it.
    """
    temporary = path.with_name(f".workbench-{uuid4().hex}.unfinished")
    with undoing_folders(path.parent):
        path.parent.mkdir(parents=True, exist_ok=True)
        try:
            temporary.write_bytes(content)
            sync(temporary)
            temporary.replace(path)
        finally:
            temporary.unlink(missing_ok=True)


def sync(path: Path) -> None:
    """Have the disk take a file now, since some report only then that they are full."""
    with path.open("r+b") as file:
        os.fsync(file.fileno())


@contextmanager
def undoing_folders(folder: Path) -> Iterator[None]:
    """If the block fails, remove the empty folders that it made on the way to `folder`."""
    missing = [each for each in (folder, *folder.parents) if not os.path.lexists(each)]
    try:
        yield
    except BaseException:
        for each in missing:
            with suppress(OSError):
                each.rmdir()
        raise


def names_in(folder: Path) -> list[str]:
    """A folder's entries, with our subfolders replaced by theirs. No link is entered."""
    names = []
    for path in sorted(folder.iterdir()) if folder.is_dir() else ():
        is_entered = path.name in SUBFOLDERS and path.is_dir() and not path.is_symlink()
        entries = sorted(path.iterdir()) if is_entered else [path]
        names += [each.relative_to(folder).as_posix() for each in entries]
    return [name for name in names if not is_litter(name.rpartition("/")[2])]


def is_litter(name: str) -> bool:
    """Whether a file browser made this file by itself."""
    return matches(r"\.ds_store|\._.*|thumbs\.db|desktop\.ini", name)


def key_of(folder: Path) -> str:
    """A short name for a folder, however its path is spelt."""
    return sha256(os.fsencode(os.path.realpath(folder).casefold())).hexdigest()[:16]


def lock_for(folder: Path) -> FileLock:
    """A lock on a folder, which raises `filelock.Timeout` at once if it is taken.

    Its file lies elsewhere, since it outlives its use, and is this user's, who alone may open it.
    """
    user = key_of(Path(os.path.expanduser("~")))  # noqa: PTH111  (never raises)
    return FileLock(Path(gettempdir(), f"mkl-workbench-{user}-{key_of(folder)}.lock"), timeout=0)
