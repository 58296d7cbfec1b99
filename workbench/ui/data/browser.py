"""Finding data: a path, a walk through the folders, or a drop."""

from pathlib import Path

import panel as pn
from markupsafe import Markup

from workbench.base.errors import WorkbenchError
from workbench.data.class_lists import YAML_SUFFIXES
from workbench.data.names import plain
from workbench.data.reading import Reading
from workbench.ui import style
from workbench.ui.data.draft import Draft
from workbench.ui.dropped import ACCEPTED
from workbench.ui.folders import MOST_LISTED, UNLISTABLE, by_name, folder_heading, place_chips
from workbench.ui.markup import button, tag
from workbench.ui.panes import HtmlPane
from workbench.ui.state import State
from workbench.ui.uploads import DropZone
from workbench.ui.view import View

_HINT = "Path of a folder or a file"
_OPENABLE = {*ACCEPTED, *YAML_SUFFIXES, ".json"} - {".txt"}


class Browser(View):
    """Every path goes through the visitor's `Access`, and no folder is read until it is chosen."""

    def __init__(self, state: State, draft: Draft) -> None:
        super().__init__()
        self._access, self._draft = state.access, draft
        self._places = state.access.places()
        self.folder: Path | None = next(iter(self._places), None)
        self._typed = ""
        actions = {"type": self._type, "read": self.read, "enter": self.enter}
        self.pane = HtmlPane(actions)
        self.drop = DropZone(
            draft.upload,
            lambda words: setattr(draft, "complaint", words),
            state.access.upload_bytes,
            prompt="Drop a zip, or your tables",
            accept=",".join(ACCEPTED),
            multiple=True,
        )
        self._card = style.card(self.drop, self.pane, title="Find your data", width=270)
        draft.param.watch(lambda *_: self._follow_draft(), "seen")
        self._show()

    def __panel__(self) -> pn.Column:
        return self._card

    def enter(self, folder: str) -> None:
        """List a folder."""
        try:
            self.folder = self._access.to_read(folder)
        except WorkbenchError as error:
            self._draft.complaint = str(error)
        self._show()

    def read(self, path: str) -> None:
        """Have a folder or a file read. A zip is unpacked as a dropped one is."""
        self._type(path)
        if not path.strip().strip('"').lower().endswith(".zip"):
            self._draft.look(path)
            return
        try:
            self._draft.upload(self._access.to_read(path))
        except WorkbenchError as error:
            self._draft.complaint = str(error)

    def _type(self, typed: str) -> None:
        self._typed = typed
        self._show()

    def _follow_draft(self) -> None:
        seen = self._draft.seen
        if seen and not seen.is_checked and not self._access.dropped.holds(seen.path):
            self._typed = self._typed or str(seen.path)
            self.enter(str(seen.path if seen.path.is_dir() else seen.path.parent))

    def _show(self) -> None:
        hints = {"placeholder": _HINT, "aria_label": _HINT}
        box = tag(
            "input", type="text", value=self._typed, data_change="type", data_enter="read", **hints
        )
        listing = self.folder is not None and self._listing(self.folder)
        markup = tag("div.stack", box, tag("div.chips", place_chips(self._places)), listing)
        self.pane.show(markup, view="browser", folder=self.folder and plain(self.folder.name))

    def _listing(self, folder: Path) -> list[Markup]:
        reading = Reading(folder.name, self._access.reading_options())
        folders, files = by_name(reading.folders(folder)), by_name(reading.files(folder, _OPENABLE))
        rows = [
            button(plain(path.name), "enter", str(path), "folder") for path in folders[:MOST_LISTED]
        ]
        rows += [
            button(plain(path.name), "read", str(path), "file") for path in files[:MOST_LISTED]
        ]
        notes = {
            "more": len(folders) + len(files) - len(rows),
            "images": len(reading.images(folder)),
        }
        rows += [tag("p.muted", f"{count:,} {what}") for what, count in notes.items() if count]
        empty = tag("p.muted", UNLISTABLE if reading.problems else "No data here.")
        return [
            tag("div.line", folder_heading(self._access, folder)),
            tag("div.listing", rows or empty),
            button("Read this folder", "read", str(folder)),
        ]
