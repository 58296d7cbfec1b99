"""What each of the canvas's edits does to a project."""

from collections.abc import Mapping
from typing import Any

from workbench.base.errors import WorkbenchError
from workbench.data.dataset import VOID
from workbench.persistence.projects import Project
from workbench.study.live import LiveStudy

Edit = Mapping[str, Any]


def apply(project: Project, edit: Edit, author: str) -> int | None:
    """Store an edit. Returns the photograph that an undo or a redo has changed."""
    match edit["kind"]:
        case "stroke":
            photo, label = photo_of(project, edit), _label(project, edit)
            project.paint(photo, label, edit["points"], edit["radius"], author=author)
        case "fill":
            photo, live = photo_of(project, edit), LiveStudy(project.scenes())
            region = live.region_at(photo, edit["x"], edit["y"], edit["level"])
            project.fill(photo, _label(project, edit), region, author=author)
        case "add":
            project.add_class(edit["name"])
        case "rename":
            project.rename_class(_label(project, edit), edit["name"])
        case "remove":
            project.remove_class(_label(project, edit), author=author)
        case "undo":
            return project.undo(author)
        case "redo":
            return project.redo(author)
    return None


def photo_of(project: Project, edit: Edit) -> int:
    """The photograph that an edit is stamped with."""
    photo = edit["photo"]
    if not isinstance(photo, int) or not 0 <= photo < len(project.scenes()):
        raise WorkbenchError(f"The project has no photograph {photo!r}.")
    return photo


def _label(project: Project, edit: Edit) -> int:
    """An edit names its class in the list that was on screen, which may have changed since."""
    label: int | None = edit["label"]
    if label is None or label < 0:
        return VOID if label is None else label
    then, now = edit["classes"], list(project.classes)
    if then[label] in now:
        return now.index(then[label])
    others = [(old, new) for old, new in zip(then, now, strict=False) if old != then[label]]
    if len(now) >= len(then) and all(old == new for old, new in others):
        return label  # it was renamed
    raise WorkbenchError(f"The class {then[label]} is no longer there.")
