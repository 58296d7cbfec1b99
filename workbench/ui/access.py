"""The one door through which the app opens data, reads and writes paths, and takes uploads."""

import os
from collections.abc import Collection
from dataclasses import dataclass, field, replace
from pathlib import Path
from typing import Any
from urllib.parse import quote

import panel as pn

from workbench.base.arrays import Array
from workbench.base.errors import WorkbenchError
from workbench.base.output.files import undoing_folders
from workbench.cache.bounds import bound
from workbench.data import Dataset, ReadOptions, data_folder, read_image
from workbench.data.layouts import datasets_in
from workbench.data.limits import limit
from workbench.data.reading import Reading
from workbench.persistence.saved import SavedRun, load_run, run_from_zip, save_run
from workbench.persistence.saved.documents import INDEX
from workbench.study import Settings, Study
from workbench.ui.client_trust import visitor_is_host
from workbench.ui.dropped import DroppedData
from workbench.vision.network import DESCRIPTOR_NAMES

UPLOAD_MB = {"host": 2000, "visitor": 100}
UNPACKED_SHARE = 5
"""An upload may unpack to this many times the limit on uploads."""
VISITOR_PIXELS = 50_000_000
_MOST_RUNS_LISTED = 300


@dataclass(frozen=True)
class Access:
    """What one visitor may do. See docs/serving.md."""

    confined: bool = False
    allowed: tuple[Path, ...] = ()
    """The folders that the host has opened to a confined visitor, besides the named sets."""
    saves: Path | None = None
    """The one folder that takes a confined visitor's runs. Without it, the allowed ones do."""
    user: str = ""
    """The name that the visitor signed in with."""
    dropped: DroppedData = field(default_factory=DroppedData, compare=False, repr=False)
    """The data sets that this visitor has uploaded, which no other may read."""

    @classmethod
    def of_visitor(cls) -> "Access":
        """Call it while the visitor's page is built."""
        listed = filter(None, os.environ.get("WORKBENCH_ALLOW", "").split(os.pathsep))
        allowed = tuple(Path(folder).expanduser().resolve() for folder in listed)
        named = os.environ.get("WORKBENCH_SAVE")
        saves = Path(named).expanduser().resolve() if named else None
        confined = bool(allowed or saves) or not visitor_is_host()
        return cls(confined, allowed, saves, pn.state.user or "")

    @property
    def upload_bytes(self) -> int:
        """The size of the largest upload that this visitor may send."""
        default = UPLOAD_MB["visitor" if self.confined else "host"]
        return int(bound("WORKBENCH_UPLOAD_MB", default) * 1e6)

    @property
    def can_write(self) -> bool:
        """Whether there is any folder in which this visitor may write."""
        return not self.confined or bool(self.writable)

    @property
    def writable(self) -> tuple[Path, ...]:
        """The folders in which a confined visitor may make new ones."""
        if self.saves is None:
            return self.allowed
        # A shared password lets in any name, such as "..".
        name = "".join(c if c.isalnum() or c in "@_-." else quote(c, "") for c in self.user)
        return (self.saves / (f"%2E{name[1:]}" if name.startswith(".") else name),)

    def datasets(self) -> dict[Path, str]:
        """The data sets in the allowed folders, each with a short name."""
        return {
            path: path.relative_to(folder.parent).as_posix()
            for folder in self.allowed
            for path in datasets_in(folder, ReadOptions(confine_to=self._roots()))
        }

    def saved_runs(self) -> dict[Path, str]:
        """The runs that the class has saved, each with a short name. The visitor's come first."""
        runs = {
            index.parent: index.parent.relative_to(folder).as_posix()
            for folder in ([self.saves] if self.saves else []) + list(self.allowed)
            for depth in (1, 2, 3)
            for index in folder.glob("*/" * depth + INDEX)
            if not index.parent.name.startswith(".") and self._may_read(_resolved(index))
        }
        ranked = sorted(
            runs, key=lambda run: (not any(map(run.is_relative_to, self.writable)), run)
        )
        return {run: runs[run] for run in ranked[:_MOST_RUNS_LISTED]}

    def open_study(self, source: str | Path | Dataset, options: ReadOptions | None = None) -> Study:
        """`source` is whatever the Data page, the URL or a saved run held."""
        return (VisitorsStudy if self.confined else Study)(source, self.reading_options(options))

    def holds_photographs(self, typed: str | Path) -> bool:
        """Whether it is a folder that the visitor may read, with photographs directly in it."""
        try:
            folder = self.to_read(typed)
        except WorkbenchError:
            return False
        return bool(Reading(folder.name, self.reading_options()).images(folder))

    def reading_options(self, asked: ReadOptions | None = None) -> ReadOptions:
        """The options as they are allowed: a confined visitor raises no limit."""
        asked = asked or ReadOptions()
        if not self.confined:
            return asked
        return replace(
            asked, confine_to=self._roots(), max_pixels=None, max_classes=None, max_items=None
        )

    def places(self) -> dict[Path, str]:
        """The folders in which browsing starts, each with a title."""
        own = {} if self.confined else {Path.cwd(): "Working folder", Path.home(): "Home"}
        places = {folder: folder.name for folder in self.allowed} | own
        places.setdefault(data_folder(), "Data folder")
        return {_resolved(path): title for path, title in places.items() if path.is_dir()}

    def keep_dropped(self, files: dict[str, bytes] | Path, in_use: Collection[Path]) -> Path:
        """Unpack a zip, or store tables, within this visitor's limits. Returns their folder."""
        return self.dropped.keep(files, UNPACKED_SHARE * self.upload_bytes, in_use)

    def open_run(self, typed: str | Path) -> SavedRun:
        """The saved run in a folder or a zip file."""
        path = self.to_read(_resolved(typed, self._own_folder))
        for file in (*path.glob("run.json"), *path.glob("model-*.npz")):
            self.to_read(file)
        return self._checked(load_run(path))

    def save_run(self, run: SavedRun, typed: str | Path) -> Path:
        """Save a run where the visitor may write.

        Parameters
        ----------
        run : SavedRun
            The run.
        typed : str or Path
            The folder, as it was typed. If the save fails, no new one is left.

        Returns
        -------
        Path
            The folder.
        """
        with undoing_folders(self.place_for(typed)):
            return save_run(run, self.to_write(typed))

    def uploaded_run(self, name: str, content: bytes) -> SavedRun:
        """Read a run from an uploaded zip, within this visitor's limits."""
        return self._checked(run_from_zip(content, name, UNPACKED_SHARE * self.upload_bytes))

    def to_read(self, typed: str | Path) -> Path:
        """A path that the visitor may read, with links and `..` resolved."""
        path = _resolved(typed)
        if not self._may_read(path):
            raise WorkbenchError(f"{typed}: leads outside the folders that may be read.")
        return path

    def place_for(self, typed: str | Path) -> Path:
        """Where a run would be saved. Nothing is made yet.

        Parameters
        ----------
        typed : str or Path
            A folder. With `saves`, a bare name means one in the visitor's own.

        Returns
        -------
        Path

        Raises
        ------
        WorkbenchError
            If the visitor may not write there.
        """
        if not self.confined:
            return _resolved(typed)
        path = _resolved(typed, self._own_folder)
        if path in self.writable or not any(map(path.is_relative_to, self.writable)):
            raise WorkbenchError(f"{typed}: leads outside the folders that may be written.")
        if any(each in path.parents for each in self.datasets() if each not in self.allowed):
            raise WorkbenchError(f"{typed}: lies within a data set. Name a folder apart from it.")
        return path

    def to_write(self, typed: str | Path) -> Path:
        """A folder that the visitor may write in. A confined one replaces nobody's files."""
        path = self.place_for(typed)
        if not self.confined:
            return path
        try:
            path.mkdir(parents=True)
        except FileExistsError:
            raise WorkbenchError(f"{typed} is there already. Name a new folder.") from None
        return path

    def uploaded_image(self, name: str, content: bytes) -> Array:
        """Decode an uploaded photograph, within this visitor's limit on pixels."""
        most = limit("pixels", ReadOptions())
        options = ReadOptions(max_pixels=min(most, VISITOR_PIXELS) if self.confined else None)
        try:
            return read_image(content, options)
        except WorkbenchError as error:
            raise WorkbenchError(str(error).replace("The image", name, 1)) from None

    def _checked(self, run: SavedRun) -> SavedRun:
        if self.confined:
            _check_network(run.settings, run.recognizer.uses_network)
        return run

    @property
    def _own_folder(self) -> Path:
        """Where the bare name of a run is looked for."""
        return self.writable[0] if self.saves else Path()

    def _may_read(self, path: Path) -> bool:
        return not self.confined or any(map(path.is_relative_to, self._roots()))

    def _roots(self) -> tuple[str, ...]:
        """The folders that may be read. A named set may be the host's link to another disk."""
        named = data_folder()
        links = [path for path in named.glob("*") if path.is_symlink()]
        folders = (*self.allowed, self.saves, named, *links, self.dropped.folder)
        return tuple(map(os.path.realpath, filter(None, folders)))


class VisitorsStudy(Study):
    """Every run, ablation and tuning gets its settings here, whichever page asks."""

    def settings(self, base: Settings | None = None, **changes: Any) -> Settings:
        settings, descriptor_of = super().settings(base, **changes), self.catalog.descriptor_of
        used = [descriptor_of[name].name for name in settings.kernels if name in descriptor_of]
        _check_network(settings, not DESCRIPTOR_NAMES.isdisjoint(used))
        return settings


def _check_network(settings: Settings, is_used: bool) -> None:
    """Refuse a network of the visitor's choosing, and one that would have to be downloaded."""
    if settings.deep_model != Settings.deep_model:
        raise WorkbenchError(f"On this server deep_model can only be {Settings.deep_model}.")
    if is_used and not _is_downloaded(settings.deep_model):
        raise WorkbenchError("The deep kernels need a network that this server doesn't have.")


def _resolved(typed: str | Path, within: Path = Path()) -> Path:
    text = str(typed).strip().strip('"')
    if not text or "\0" in text:
        raise WorkbenchError("Give the path of a folder.")
    return Path(os.path.realpath(within / os.path.expanduser(text)))  # noqa: PTH111  (never raises)


def _is_downloaded(model: str) -> bool:
    try:
        from huggingface_hub import try_to_load_from_cache
    except ImportError:
        return False
    return isinstance(try_to_load_from_cache(model, "model.safetensors"), str)
