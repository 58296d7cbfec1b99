"""Taking the current run away, as a zip or into a folder."""

import asyncio
from io import BytesIO

import panel as pn
from panel.viewable import Viewer

from workbench.base.errors import WorkbenchError
from workbench.study.saved import run_of, zip_of
from workbench.ui import style
from workbench.ui.keep.folder_box import FolderBox
from workbench.ui.state import State

_CONTENT = "Its settings, scores and fitted model: all that it takes to predict, without the data."


class Saver(Viewer):
    def __init__(self, state: State) -> None:
        super().__init__()
        self.state, self._job = state, state.new_job()
        self.download = style.styled(
            pn.widgets.FileDownload(
                callback=self._zipped, filename="run.zip", label="Download as a zip"
            )
        )
        hint = "Or a folder on the server" if state.access.confined else "Or a folder to save it in"
        self.box = FolderBox("Save", hint, self.save, state.access.can_write)
        about = style.text(_CONTENT, "muted")
        self._card = style.card(about, self.download, self.box.pane, title="Keep this run")
        state.follow(self._show, "settled")

    def save(self, typed: str) -> None:
        result, access = self.state.settled, self.state.access
        if result is None:
            self.box.complain("There is no finished run to save yet.")
            return
        self.box.say("Saving…")
        self._job.submit(
            lambda _: access.save_run(run_of(result), typed),
            lambda folder: self.box.say(f"Saved in {folder}", "good"),
            on_error=self.box.complain,
        )

    async def _zipped(self) -> BytesIO:
        """In a thread, since compressing would hold up every other visitor."""
        try:
            return BytesIO(await asyncio.to_thread(zip_of, self.state.settled))
        except WorkbenchError as error:
            self.box.complain(str(error))
            raise

    def _show(self) -> None:
        result = self.state.settled
        self.download.disabled = result is None
        if result is not None:
            self.download.filename = f"{result.dataset.name}-{result.settings.model}.zip"
        self.box.say("")

    def __panel__(self) -> pn.Column:
        return self._card
