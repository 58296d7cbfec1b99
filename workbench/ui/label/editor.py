"""Stands between a canvas and a project: stores the edits in order, and shows what is stored."""

from collections import deque
from collections.abc import Callable
from contextlib import suppress
from dataclasses import dataclass
from typing import Any

import param

from workbench.base.errors import WorkbenchError
from workbench.data.dataset import BACKGROUND, SceneSet
from workbench.persistence.projects import Project
from workbench.plots.style import css_colours
from workbench.ui import style
from workbench.ui.canvas import Canvas
from workbench.ui.jobs import Ticket, plain_message
from workbench.ui.label import pictures
from workbench.ui.label.edits import Edit, apply, photo_of
from workbench.ui.state import State


@dataclass(frozen=True, eq=False)
class Version:
    """A project's photographs and labels at one moment, and the photograph that is open."""

    scenes: SceneSet
    revision: int
    photo: int


class Editor(param.Parameterized):
    """One piece of work at a time empties the queue of edits, and is never abandoned midway."""

    version = param.Parameter(None, doc="The latest `Version`.")

    def __init__(self, state: State, project: Project, author: str, photo: str | None) -> None:
        super().__init__()
        self._project, self.author = project, author
        self.storing, self._thumbnails = state.new_job(), state.new_job()
        self.on_begin: Callable[[], object] = lambda: None
        self.on_why: Callable[..., object] = lambda **_: None
        self.preferred: Callable[[], list[int]] = list
        """The photographs to offer first as the next to label."""
        names = [each.name for each in project.scenes().photos]
        actions: dict[str, Any] = {
            "edit": self._take,
            "look": self.look,
            "sign": lambda name: self._take({"kind": "sign", "name": str(name)}, "", 0),
            "thumbnails": self._send_thumbnails,
            "begin": lambda: self.on_begin(),
            "why": lambda **pixel: self.on_why(**pixel),
        }
        self.canvas = Canvas(names, not project.from_scratch, actions, **style.share(1))
        self._queue: deque[tuple[Edit, str, int]] = deque()
        # From here down, only the work in hand reads or writes.
        self._photo = names.index(photo) if photo in names else 0
        self._done: dict[str, int] = {}
        self._failure = ""
        self._version: Version | None = None
        self._drawn: tuple[object, str | None] = None, None
        self.look()

    @property
    def is_storing(self) -> bool:
        """Whether an edit may not be in the project yet."""
        return bool(self._queue or self.storing.running)

    def open(self, photo: int) -> None:
        """Turn to a photograph, after the edits that have been made so far."""
        self._take({"kind": "open", "photo": photo}, "", 0)

    def look(self) -> None:
        """Store what is waiting, and show what has changed here or in another tab."""
        if not self.storing.running:
            self._submit()

    def _take(self, edit: Edit, sender: str, number: int) -> None:
        self._queue.append((edit, sender, number))
        self.look()

    def _submit(self) -> None:
        def show(changes: dict[str, Any]) -> None:
            self.canvas.param.update(**changes)
            if self._queue:
                self._submit()

        def fail(message: str) -> None:
            show({"hint": message})

        self.storing.submit(
            self._work, show, on_partial=lambda new: setattr(self, "version", new), on_error=fail
        )

    def _work(self, ticket: Ticket) -> dict[str, Any]:
        project, last, had_edits = self._project, self._version, False
        while self._queue:
            if not had_edits:  # a failure is on show until the visitor goes on
                self._failure, had_edits = "", True
            edit, sender, self._done[sender] = self._queue.popleft()
            self._store(edit)
        project.refresh()
        revision = project.revision
        if last is None or (last.revision, last.photo) != (revision, self._photo):
            self._version = Version(project.scenes(), revision, self._photo)
            ticket.partial(self._version)  # training needn't wait for the pictures
        elif not had_edits:
            return {}
        assert self._version is not None
        is_turned = last is None or last.photo != self._photo
        photo = {"photo": _photo(self._version)} if is_turned else {}
        return photo | {"stored": self._stored(self._version)}

    def _store(self, edit: Edit) -> None:
        try:
            if edit["kind"] == "sign":
                # When mending, the list of doubts edits under the same name, and keeps it.
                if self._project.from_scratch and not any(self._done.values()):
                    self.author = edit["name"]
                return
            if edit["kind"] == "open":
                is_named = edit["photo"] is not None
                self._photo = photo_of(self._project, edit) if is_named else self._next_to_label()
                return
            self._project.refresh()
            changed = apply(self._project, edit, self.author)
            self._photo = self._photo if changed is None else changed
        except Exception as error:  # the edits behind it must still be stored
            self._failure = plain_message(error)

    def _next_to_label(self) -> int:
        photos, photo = self._project.scenes().photos, self._photo
        preferred = self.preferred()
        after = preferred.index(photo) + 1 if photo in preferred else 0
        order = *preferred[after:], *range(photo + 1, len(photos)), *range(photo)
        return next((each for each in order if not photos[each].present), photo)

    def _stored(self, version: Version) -> dict[str, Any]:
        project, scenes, photo = self._project, version.scenes, version.photo
        subject = photo, project.revision_of(photo), scenes.classes
        if subject != self._drawn[0]:
            self._drawn = subject, None
            with suppress(WorkbenchError):  # the photograph's own failure is on show
                self._drawn = subject, pictures.labels_uri(project.labels(photo), scenes.classes)
        painted = (n for n, each in enumerate(scenes.photos) if each.present)
        return {
            "photo": photo,
            "uri": self._drawn[1],
            "revision": version.revision,
            "done": dict(self._done),
            "failure": self._failure,
            "classes": _classes(scenes, project.from_scratch),
            "painted": list(painted) if project.from_scratch else sorted(project.edited),
            "canUndo": project.can_undo(self.author),
            "canRedo": project.can_redo(self.author),
            "isOnDisk": bool(version.revision),
        }

    def _send_thumbnails(self, photos: list[int]) -> None:
        scenes = self.version.scenes.photos if self.version else self._project.scenes().photos

        def work(ticket: Ticket) -> None:
            for photo in photos:
                uri = ""
                with suppress(WorkbenchError):
                    uri = pictures.thumbnail_uri(scenes[photo].read())
                ticket.partial((photo, uri))

        self._thumbnails.submit(work, on_partial=lambda each: self.canvas.show_thumbnail(*each))


def _photo(version: Version) -> dict[str, Any]:
    try:
        pixels = version.scenes.photos[version.photo].read()
    except (WorkbenchError, OSError) as error:
        return {"index": version.photo, "width": 1, "height": 1, "failure": str(error)}
    height, width = pixels.shape[:2]
    uri = pictures.photo_uri(pixels)
    return {"index": version.photo, "width": width, "height": height, "uri": uri}


def _classes(scenes: SceneSet, with_counts: bool) -> list[dict[str, Any]]:
    listed: list[dict[str, Any]] = [
        {"label": label, "name": name, "colour": colour, "count": 0 if with_counts else None}
        for label, (name, colour) in enumerate(
            zip(scenes.classes, css_colours(scenes.classes), strict=True)
        )
    ]
    for each in scenes.photos if with_counts else ():
        for label in each.present or ():
            listed[label]["count"] += 1
    if scenes.has_background:
        colour = f"#{bytes(pictures.BACKGROUND_COLOUR).hex()}"
        listed.append({"label": BACKGROUND, "name": "background", "colour": colour, "count": None})
    return listed
