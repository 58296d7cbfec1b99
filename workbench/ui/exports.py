"""Buttons that take a run or an experiment away."""

from collections.abc import Callable

import panel as pn

from workbench.export.documents import Document, Subject, document_of
from workbench.export.scripts import as_python
from workbench.ui import style
from workbench.ui.markup import button, tag
from workbench.ui.panes import HtmlPane
from workbench.ui.state import CURRENCY, State
from workbench.ui.view import View

_FILES: dict[str, tuple[str, Callable[[Document], bytes]]] = {
    "html": ("Report with figures (HTML)", lambda document: document.report().html().encode()),
    "zip": ("Tables (CSV and LaTeX)", Document.zipped_tables),
}


class Downloads(View):
    """Shows itself once it is given a subject. The files are made only when asked for."""

    def __init__(self, state: State, stem: str, caption: str) -> None:
        super().__init__()
        self._stem, self._jobs = stem, {suffix: state.new_job() for suffix in _FILES}
        self._offered: tuple[Subject, str | None] | None = None
        self.python = ""
        self.pane = HtmlPane({"download": self._download})
        self._card = style.card(self.pane, title="Take it away", caption=caption, visible=False)

    def offer(self, subject: Subject | None, metric: str | None = None, ready: bool = True) -> None:
        """Until it is `ready`, the buttons don't work."""
        self._card.visible = subject is not None
        self._offered = (subject, metric) if subject is not None and ready else None
        self.python = "" if subject is None else as_python(subject)
        self._show()

    def __panel__(self) -> pn.Column:
        return self._card

    def _download(self, suffix: str) -> None:
        offered, make = self._offered, _FILES[suffix][1]
        if offered is not None:
            self._jobs[suffix].submit(
                lambda _: make(document_of(*offered)),
                lambda content: self.pane.download(f"{self._stem}.{suffix}", content),
                on_error=self._show,
            )

    def _show(self, error: str = "") -> None:
        off = self._offered is None
        files = [
            button(title, "download", each, disabled=off) for each, (title, _) in _FILES.items()
        ]
        copy = tag("button", "Copy as Python", data_copy=True, disabled=off)
        code = tag("pre.code.muted" if off else "pre.code", self.python)
        parts = tag("div.line", files, copy), bool(error) and tag("p.bad", error), code
        self.pane.show(tag("div.stack", parts), view="downloads")


class ExportPanel(Downloads):
    """The current run's report, tables and Python."""

    def __init__(self, state: State) -> None:
        super().__init__(state, "run", "The report opens offline, and its figures save as SVG.")
        state.follow(lambda: self.offer(state.settled, ready=state.is_current), *CURRENCY)
