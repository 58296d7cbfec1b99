"""How a labelling project's folder is told from any other."""

import os
from contextlib import suppress
from pathlib import Path

HEADER = "workbench-project.json"
DEFAULT_PARENT = "projects"
"""The folder, in the working folder, that takes the projects for which none is named."""


def is_project(path: Path) -> bool:
    """Whether a folder is a project's."""
    return os.path.lexists(path / HEADER)


def holds_only_projects(path: Path) -> bool:
    """Whether a folder is a project's, or the one that was made to hold projects."""
    if path.name == DEFAULT_PARENT:
        with suppress(OSError):
            inner = [each for each in path.iterdir() if not each.name.startswith(".")]
            if inner and all(map(is_project, inner)):
                return True
    return is_project(path)
