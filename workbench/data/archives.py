"""Unpacking zip and tar archives. Only folders and plain files are made, and only inside.

Not pooch's `Untar` and `Unzip`: on Python 3.11 they refused none of five paths that lead outside.
"""

import posixpath
import shutil
import tarfile
import zipfile
import zlib
from collections.abc import Callable
from pathlib import Path, PureWindowsPath
from typing import IO

from workbench.base.errors import WorkbenchError
from workbench.data.names import repeated, some


def check_zip(archive: Path, most_bytes: int, most_files: int) -> None:
    """Refuse a user's zip that would unpack to too much. Unpacking keeps to the stated sizes."""
    try:
        with zipfile.ZipFile(archive) as members:
            listed = members.infolist()
    except (zipfile.BadZipFile, ValueError, NotImplementedError):
        raise WorkbenchError(f"{archive.name} is damaged, or is not a zip file.") from None
    if len(listed) > most_files:
        raise WorkbenchError(f"{archive.name} holds more than the limit of {most_files:,} files.")
    if sum(member.file_size for member in listed) > most_bytes:
        raise WorkbenchError(
            f"{archive.name} unpacks to more than the limit of {most_bytes / 1e6:,.4g} MB, which "
            "follows from the server's WORKBENCH_UPLOAD_MB."
        )
    usual = zipfile.ZIP_STORED, zipfile.ZIP_DEFLATED
    if any(member.flag_bits & 1 or member.compress_type not in usual for member in listed):
        raise WorkbenchError(
            f"{archive.name} has a password or a rare compression. Zip it plainly."
        )
    if twice := repeated(member.filename for member in listed if not member.is_dir()):
        raise WorkbenchError(f"{archive.name} holds several files called {some(twice)}.")


def unpack(archive: Path, folder: Path, report: Callable[[float], None]) -> None:
    """`report` is called with the fraction done after each file."""
    try:
        with archive.open("rb") as file:
            # By the first bytes: is_zipfile also accepts a tar that ends with a zip inside.
            is_zip = file.read(2) == b"PK"
            file.seek(0)
            (_unpack_zip if is_zip else _unpack_tar)(archive, file, folder, report)
    except (zipfile.BadZipFile, tarfile.TarError, zlib.error, EOFError):
        raise WorkbenchError(f"{archive.name} is damaged, or is not an archive.") from None


def _unpack_zip(
    archive: Path, file: IO[bytes], folder: Path, report: Callable[[float], None]
) -> None:
    with zipfile.ZipFile(file) as members:
        for number, member in enumerate(members.infolist(), 1):
            target = _inside(archive, folder, member.filename)
            if not member.is_dir():
                _write(members.open(member), target)
            report(number / len(members.infolist()))


def _unpack_tar(
    archive: Path, file: IO[bytes], folder: Path, report: Callable[[float], None]
) -> None:
    size = archive.stat().st_size
    with tarfile.open(fileobj=file) as members:
        for member in members:
            target = _inside(archive, folder, member.name)
            if member.issym():  # no reader needs the links in the official archives
                parent = posixpath.dirname(member.name)
                _inside(archive, folder, posixpath.join(parent, member.linkname))
            elif member.islnk():
                _inside(archive, folder, member.linkname)
            elif member.isfile() and (content := members.extractfile(member)):
                _write(content, target)
            report(min(file.tell() / size, 1.0))


def _inside(archive: Path, folder: Path, name: str) -> Path:
    relative = PureWindowsPath(posixpath.normpath(name.replace("\\", "/")))
    if relative.anchor or ".." in relative.parts:
        raise WorkbenchError(f"{archive.name} has a path that leads outside its folder: {name}.")
    return folder.joinpath(*relative.parts)


def _write(content: IO[bytes], target: Path) -> None:
    target.parent.mkdir(parents=True, exist_ok=True)
    with content, target.open("wb") as file:
        shutil.copyfileobj(content, file)
