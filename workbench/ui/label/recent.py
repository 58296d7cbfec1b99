"""The projects that a visitor can reopen with a click."""

import json
from contextlib import suppress
from pathlib import Path

from workbench.base.errors import WorkbenchError
from workbench.cache import cache_folder
from workbench.data.project_folders import is_project
from workbench.ui.access import Access

_FILE = "recent-projects.json"
_MOST = 12


def recent_projects(access: Access) -> list[Path]:
    """The host's latest come first. A confined visitor sees those in their own folders."""
    if not access.confined:
        return [folder for folder in _remembered() if is_project(folder)]
    found = []
    for folder in (each for place in access.writable for each in sorted(place.glob("*/"))):
        with suppress(WorkbenchError):
            found += [folder] * is_project(access.place_for(folder))
    return found


def remember(access: Access, folder: Path) -> None:
    """Put a project at the top of the host's list, if the cache can be written."""
    if access.confined:
        return
    others = [each for each in recent_projects(access) if each != folder]
    with suppress(OSError):
        cache_folder().mkdir(parents=True, exist_ok=True)
        listed = json.dumps([str(each) for each in (folder, *others)][:_MOST])
        (cache_folder() / _FILE).write_text(listed, "utf-8")


def _remembered() -> list[Path]:
    try:
        return [Path(each) for each in json.loads((cache_folder() / _FILE).read_text("utf-8"))]
    except (OSError, ValueError, TypeError):
        return []
