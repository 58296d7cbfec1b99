"""The one door through which the app opens data, reads and writes paths, and takes uploads."""

import os
from dataclasses import dataclass, replace
from pathlib import Path
from typing import Any

from workbench.base.arrays import Array
from workbench.base.errors import WorkbenchError
from workbench.base.output.files import undoing_folders
from workbench.data import Dataset, ReadOptions, data_folder, read_image
from workbench.data.limits import limit
from workbench.study import Settings, Study
from workbench.study.cache.bounds import bound
from workbench.study.saved import SavedRun, load_run, run_from_zip, save_run
from workbench.ui.reach import visitor_is_host

UPLOAD_MB = {"host": 2000, "visitor": 100}
UNPACKED_SHARE = 5
"""An upload may unpack to this many times the limit on uploads."""
VISITOR_PIXELS = 50_000_000


@dataclass(frozen=True)
class Access:
    """What one visitor may do. See docs/serving.md."""

    confined: bool = False
    allowed: tuple[Path, ...] = ()
    """The folders that the host has opened to a confined visitor, besides the named sets."""

    @classmethod
    def of_visitor(cls) -> "Access":
        """Call it while the visitor's page is built."""
        listed = filter(None, os.environ.get("WORKBENCH_ALLOW", "").split(os.pathsep))
        allowed = tuple(Path(folder).expanduser().resolve() for folder in listed)
        return cls(bool(allowed) or not visitor_is_host(), allowed)

    @property
    def upload_bytes(self) -> int:
        default = UPLOAD_MB["visitor" if self.confined else "host"]
        return int(bound("WORKBENCH_UPLOAD_MB", default) * 1e6)

    @property
    def can_write(self) -> bool:
        return not self.confined or bool(self.allowed)

    def open_study(self, source: str | Path | Dataset, options: ReadOptions | None = None) -> Study:
        """`source` is whatever the path box, the URL or a saved run held."""
        if not self.confined:
            return Study(source, options)
        confined = replace(
            options or ReadOptions(),
            confine_to=tuple(map(str, self._readable())),
            max_pixels=None,
            max_classes=None,
            max_items=None,
        )
        return _VisitorsStudy(source, confined)

    def open_run(self, typed: str | Path) -> SavedRun:
        """The saved run in a folder or a zip file."""
        path = self.to_read(typed)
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
        with undoing_folders(_resolved(typed)):
            return save_run(run, self.to_write(typed))

    def uploaded_run(self, name: str, content: bytes) -> SavedRun:
        return self._checked(run_from_zip(content, name, UNPACKED_SHARE * self.upload_bytes))

    def to_read(self, typed: str | Path) -> Path:
        """A path that the visitor may read, with links and `..` resolved."""
        path = _resolved(typed)
        if self.confined and not any(map(path.is_relative_to, self._readable())):
            raise WorkbenchError(f"{typed}: leads outside the folders that may be read.")
        return path

    def to_write(self, typed: str | Path) -> Path:
        """A folder that the visitor may write in. A confined one replaces nobody's files."""
        path = _resolved(typed)
        if not self.confined:
            return path
        if not any(map(path.is_relative_to, self.allowed)):
            raise WorkbenchError(f"{typed}: leads outside the folders that may be written.")
        try:
            path.mkdir(parents=True)
        except FileExistsError:
            raise WorkbenchError(f"{typed} is there already. Name a new folder.") from None
        return path

    def uploaded_image(self, name: str, content: bytes) -> Array:
        most = limit("pixels", ReadOptions())
        options = ReadOptions(max_pixels=min(most, VISITOR_PIXELS) if self.confined else None)
        try:
            return read_image(content, options)
        except WorkbenchError as error:
            raise WorkbenchError(str(error).replace("The image", name, 1)) from None

    def _checked(self, run: SavedRun) -> SavedRun:
        if self.confined:
            _check_network(run.settings, "deep" in run.recognizer.descriptors)
        return run

    def _readable(self) -> list[Path]:
        """A named set may be the host's link to another disk."""
        named = data_folder()
        links = [path for path in named.glob("*") if path.is_symlink()]
        return [*self.allowed, *(Path(os.path.realpath(path)) for path in (named, *links))]


class _VisitorsStudy(Study):
    """Every run, ablation and tuning gets its settings here, whichever page asks."""

    def settings(self, base: Settings | None = None, **changes: Any) -> Settings:
        settings, descriptor_of = super().settings(base, **changes), self.catalog.descriptor_of
        used = [descriptor_of[name].name for name in settings.kernels if name in descriptor_of]
        _check_network(settings, "deep" in used)
        return settings


def _check_network(settings: Settings, is_used: bool) -> None:
    """Refuse a network of the visitor's choosing, and one that would have to be downloaded."""
    if settings.deep_model != Settings.deep_model:
        raise WorkbenchError(f"On this server deep_model can only be {Settings.deep_model}.")
    if is_used and not _is_downloaded(settings.deep_model):
        raise WorkbenchError("The deep kernels need a network that this server doesn't have.")


def _resolved(typed: str | Path) -> Path:
    text = str(typed).strip().strip('"')
    if not text or "\0" in text:
        raise WorkbenchError("Give the path of a folder.")
    return Path(os.path.realpath(os.path.expanduser(text)))  # noqa: PTH111  (never raises)


def _is_downloaded(model: str) -> bool:
    try:
        from huggingface_hub import try_to_load_from_cache
    except ImportError:
        return False
    return isinstance(try_to_load_from_cache(model, "model.safetensors"), str)
