"""Opens a project within what a visitor may read and write."""

from dataclasses import dataclass, replace
from pathlib import Path
from urllib.parse import urlsplit
from urllib.request import url2pathname

from workbench.base.errors import WorkbenchError
from workbench.data import ReadOptions, SceneSet
from workbench.data.project_folders import is_project
from workbench.persistence.projects import Project, default_folder, open_project
from workbench.study.live import LiveStudy
from workbench.ui.access import Access, VisitorsStudy
from workbench.ui.choices import Labelling

NO_PLACE = "This server has no folder for your labels. Ask the host to set WORKBENCH_SAVE."


@dataclass(frozen=True)
class Opened:
    """A project, what opens it again, and if it is painted from nothing, its controls' study."""

    project: Project
    asked: Labelling
    live: LiveStudy | None


class _VisitorsLiveStudy(VisitorsStudy, LiveStudy):
    pass


def open_for(access: Access, asked: Labelling) -> Opened:
    """Nothing is written yet. It reads every file's hash, so call it in the background."""
    if not access.can_write:
        raise WorkbenchError(NO_PLACE)
    source = as_path(asked.source)
    folder = access.place_for(
        as_path(asked.folder or "") or usual_folder(access, source, asked.options, asked.unlabelled)
    )
    options = access.reading_options(asked.options)
    project = open_project(source, folder, options, unlabelled=asked.unlabelled)
    live = live_study(access, project.scenes()) if project.from_scratch else None
    if live is not None:
        live.settings()  # it may look at some photographs
    return Opened(project, replace(asked, source=source, folder=str(folder)), live)


def usual_folder(
    access: Access, source: str, options: ReadOptions | None = None, unlabelled: bool = False
) -> Path:
    """Where a source's project is kept, unless the visitor names a folder."""
    usual = default_folder(source, access.reading_options(options), unlabelled=unlabelled)
    if not access.confined or (is_project(usual) and usual.resolve() == access.to_read(source)):
        return usual
    return access.writable[0] / usual.name


def live_study(access: Access, scenes: SceneSet) -> LiveStudy:
    """One whose settings keep to the visitor's limits."""
    return (_VisitorsLiveStudy if access.confined else LiveStudy)(scenes)


def as_path(pasted: str) -> str:
    """Without the quotes or the file:// that a file manager or a terminal puts around it."""
    text = pasted.strip()
    if len(text) > 1 and text[0] == text[-1] and text[0] in "\"'":
        text = text[1:-1]
    return url2pathname(urlsplit(text).path) if text.startswith("file://") else text
