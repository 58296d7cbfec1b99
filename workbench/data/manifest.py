"""`data_manifest.yaml`: the public data sets, and the folder in which named sets live."""

import os
from dataclasses import dataclass
from pathlib import Path

import yaml
from platformdirs import user_data_path

from workbench.base.errors import WorkbenchError
from workbench.data.dataset import Task


@dataclass(frozen=True)
class Download:
    file: str
    """The archive's name."""
    addresses: tuple[str, ...]
    """Tried in order."""
    checksum: str
    """"sha256:…" or "md5:…"."""
    checksum_of: tuple[str, ...] = ()
    """Patterns for unpacked files. If given, the checksum is of those, joined, not the archive."""
    inner: tuple[str, ...] = ()
    """Archives within the archive that are unpacked in their turn."""
    lists_into: str | None = None
    """Keep only the archive's .txt files, in this folder of the data set."""


@dataclass(frozen=True)
class ManifestEntry:
    name: str
    title: str
    task: Task
    terms: str
    citation: str
    downloads: tuple[Download, ...]

    @property
    def addresses(self) -> tuple[str, ...]:
        return tuple(address for download in self.downloads for address in download.addresses)

    @property
    def checksums(self) -> dict[str, str]:
        return {download.file: download.checksum for download in self.downloads}


def data_folder() -> Path:
    """`$WORKBENCH_DATA`, or the platform's folder for a user's data."""
    folder = os.environ.get("WORKBENCH_DATA")
    return Path(folder).expanduser().absolute() if folder else user_data_path("mkl-workbench")


def _manifest_path() -> Path:
    if chosen := os.environ.get("WORKBENCH_MANIFEST"):
        return Path(chosen)
    package = Path(__file__).parents[1]
    in_wheel = package / "data_manifest.yaml"
    return in_wheel if in_wheel.exists() else package.parent / in_wheel.name


def manifest() -> dict[str, ManifestEntry]:
    path = _manifest_path()
    try:
        entries = yaml.safe_load(path.read_bytes()) or {}
        return {name: _entry(name, **fields) for name, fields in entries.items()}
    except (OSError, yaml.YAMLError, TypeError, AttributeError) as error:
        raise WorkbenchError(f"{path}: the manifest cannot be read ({error}).") from None


def _entry(
    name: str, title: str, task: Task, terms: str, citation: str, downloads: list[dict]
) -> ManifestEntry:
    frozen = (
        {key: tuple(value) if isinstance(value, list) else value for key, value in fields.items()}
        for fields in downloads
    )
    files = tuple(Download(**fields) for fields in frozen)  # type: ignore[arg-type]
    return ManifestEntry(name, title, task, terms, citation, files)


def manifest_entry(name: str) -> ManifestEntry:
    """A public set's title, terms, citation, addresses and checksums."""
    entries = manifest()
    if name not in entries:
        raise WorkbenchError(f"{name!r} cannot be fetched. These can: {', '.join(entries)}.")
    return entries[name]
