"""The data sets that one visitor has uploaded, in a temporary folder that goes when they leave."""

import shutil
import tempfile
import threading
import weakref
from collections.abc import Collection
from itertools import count
from pathlib import Path, PureWindowsPath

from workbench.base.errors import WorkbenchError
from workbench.data.archives import check_zip, unpack
from workbench.data.layouts import ARRAY_SUFFIXES
from workbench.data.names import some
from workbench.data.tables.files import TABLE_SUFFIXES

ACCEPTED = sorted({".zip", *TABLE_SUFFIXES, *ARRAY_SUFFIXES})
MOST_FILES = 50_000
"""In one zip."""


class DroppedData:
    """Readers work on files, so an uploaded data set has to be on the disk."""

    def __init__(self) -> None:
        self.folder: Path | None = None
        """None until something is uploaded."""
        self._numbers, self._lock = count(1), threading.Lock()

    def keep(
        self, files: dict[str, bytes] | Path, most_bytes: int, in_use: Collection[Path]
    ) -> Path:
        """Store an upload, and remove the earlier ones that aren't in use.

        Parameters
        ----------
        files : dict of str to bytes, or Path
            One zip, or tables, by their names. Or a zip that is on the server.
        most_bytes : int
            What a zip may unpack to.
        in_use : collection of Path
            The data sets that are open.

        Returns
        -------
        Path
            The data set's folder. If the upload is refused, nothing of it is left.
        """
        with self._lock:
            place = self._new_place(in_use)
            try:
                return _stored(files, place, most_bytes)
            except (WorkbenchError, OSError, ValueError) as error:
                shutil.rmtree(place, ignore_errors=True)
                cause = getattr(error, "strerror", None)
                words = f"The upload cannot be stored ({cause})." if cause else str(error)
                raise WorkbenchError(words) from None

    def remove(self) -> None:
        """Delete all that was uploaded."""
        if self.folder is not None:
            shutil.rmtree(self.folder, ignore_errors=True)

    def holds(self, path: Path) -> bool:
        """Whether a path is within an upload."""
        return self.folder is not None and path.is_relative_to(self.folder)

    def _new_place(self, in_use: Collection[Path]) -> Path:
        if self.folder is None:
            self.folder = Path(tempfile.mkdtemp(prefix="workbench-")).resolve()
            weakref.finalize(self, shutil.rmtree, self.folder, ignore_errors=True)
        for earlier in self.folder.iterdir():
            if not any(path.is_relative_to(earlier) for path in in_use):
                shutil.rmtree(earlier, ignore_errors=True)
        place = self.folder / str(next(self._numbers))
        place.mkdir()
        return place


def _stored(files: dict[str, bytes] | Path, place: Path, most_bytes: int) -> Path:
    if isinstance(files, Path):
        return _unpacked(files, place, most_bytes)
    # A name comes from the browser, and may be a path.
    named = {Path(PureWindowsPath(name).name): content for name, content in files.items()}
    if odd := [name for name in named if name.suffix.lower() not in ACCEPTED]:
        raise WorkbenchError(f"Drop one zip, or tables. To upload {some(odd)}, zip the folder.")
    zips = [name for name in named if name.suffix.lower() == ".zip"]
    if zips and len(named) > 1:
        raise WorkbenchError("Drop a zip by itself, or several tables together.")
    folder = place / ("dropped tables" if len(named) > 1 else _stem(next(iter(named))))
    for name, content in named.items():
        (place if zips else folder).mkdir(exist_ok=True)
        (place / name if zips else folder / name).write_bytes(content)
    if zips:
        _unpacked(place / zips[0], place, most_bytes)
        (place / zips[0]).unlink()
    return folder


def _unpacked(archive: Path, place: Path, most_bytes: int) -> Path:
    check_zip(archive, most_bytes, MOST_FILES)
    folder = place / _stem(archive)
    folder.mkdir()
    unpack(archive, folder, lambda _: None)
    return folder


def _stem(name: Path) -> str:
    return name.stem.strip(". ") or "data"
