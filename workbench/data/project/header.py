"""A project's header: its format, where its source is, and how that is read."""

import json
import os
from dataclasses import asdict, dataclass, replace
from pathlib import Path
from typing import Any

from workbench.base.errors import WorkbenchError
from workbench.data.manifest import data_folder, manifest
from workbench.data.options import DEFAULT_OPTIONS, LIMITS, ReadOptions
from workbench.data.project_folders import HEADER, is_project
from workbench.data.reading import Reading, read_json

FORMAT = 1
_KIND = "mkl-workbench project"
_CALLERS = ("confine_to", *LIMITS)


@dataclass(frozen=True)
class Header:
    """What a project labels."""

    source: str | Path
    """A built-in set's name, or an absolute path."""
    options: ReadOptions
    """Without limits, which are for whoever opens the project to set."""
    unlabelled: bool
    """Whether the source is read as just photographs."""

    def is_of(self, source: str | Path) -> bool:
        """Whether this is the project's source, however its path is spelt."""
        if isinstance(source, str) or isinstance(self.source, str):
            return source == self.source
        return os.path.realpath(source) == os.path.realpath(self.source)

    def content(self, folder: Path) -> bytes:
        """The header's file, for a project in this folder."""
        source = {"name": self.source}
        if isinstance(self.source, Path):
            source = {"absolute": str(self.source)}
            if self.source.name in manifest() and self.is_of(data_folder() / self.source.name):
                source["public"] = self.source.name
            if self.source.drive == folder.drive:
                relative = os.path.relpath(self.source.resolve(), folder.resolve())
                source["relative"] = Path(relative).as_posix()
        usual = asdict(DEFAULT_OPTIONS)
        options = {key: value for key, value in asdict(self.options).items() if value != usual[key]}
        fields = {"source": source, "options": options, "unlabelled": self.unlabelled}
        return f"{json.dumps({'kind': _KIND, 'format': FORMAT} | fields, indent=1)}\n".encode()


def with_limits(options: ReadOptions, limits: ReadOptions = DEFAULT_OPTIONS) -> ReadOptions:
    """One set of options, with the limits and the allowed folders of another."""
    return replace(options, **{name: getattr(limits, name) for name in _CALLERS})


def read_header(folder: Path, limits: ReadOptions) -> Header:
    """A project's header. Its source is the first that exists of the places that it names."""
    path, reading = folder / HEADER, Reading(folder.name, limits)
    reading.confine(path)
    document = read_json(path, limits)
    version = document.get("format")
    if document.get("kind") != _KIND or type(version) is not int:
        raise WorkbenchError(f"{path}: damaged, or not the header of a project.")
    if version > FORMAT:
        raise WorkbenchError(
            f"{folder} is a project of format {version}, and this release reads up to format "
            f"{FORMAT}. Upgrade the workbench to open it."
        )
    try:
        options = with_limits(ReadOptions(**document["options"]))
        source = _source(document["source"], folder, reading)
        return Header(source, options, bool(document["unlabelled"]))
    except WorkbenchError:
        raise
    except (KeyError, TypeError, ValueError, AttributeError) as error:
        raise WorkbenchError(f"{path}: damaged ({error!r}).") from None


def _source(named: dict[str, Any], folder: Path, reading: Reading) -> str | Path:
    if "name" in named:
        return str(named["name"])
    places = [Path(named["absolute"])]
    if "relative" in named:  # first, so that a copy of both folders reads its own photographs
        places.insert(0, Path(os.path.normpath(folder.resolve() / named["relative"])))
    if "public" in named:
        places.append(data_folder() / named["public"])
    found = (each for each in places if reading.allows(each) and os.path.exists(each))  # noqa: PTH110
    return next(found, Path(named["absolute"]))


def check_source(header: Header, folder: Path, limits: ReadOptions) -> None:
    """Refuse a source that is gone, out of bounds, or itself a project."""
    if isinstance(header.source, str):
        return
    if not Reading(folder.name, limits).allows(header.source):
        raise WorkbenchError(f"{folder}: its source is outside the folders that may be read.")
    if not os.path.exists(header.source):  # noqa: PTH110  (never raises)
        raise WorkbenchError(
            f"{folder}: its source is no longer at {header.source}. The labels are intact. To say "
            f"where it is now: workbench label SOURCE --project {folder}"
        )
    if is_project(header.source):
        raise WorkbenchError(f"{folder}: its source, {header.source}, is itself a project.")
