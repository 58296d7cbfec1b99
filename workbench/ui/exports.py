"""Buttons that take a run, a comparison or an ablation away."""

from collections.abc import Callable

import panel as pn

from workbench.export.documents import Document, Subject, document_of
from workbench.study.snippet import as_python
from workbench.ui import style
from workbench.ui.state import CURRENCY, State
from workbench.ui.view import View

_COPY = "navigator.clipboard?.writeText(code.value)"


class Downloads(View):
    """Shows itself once it is given a subject. The files are made only when asked for."""

    def __init__(self, stem: str, caption: str) -> None:
        super().__init__()
        self._document: Callable[[], Document]
        self.code = style.styled(
            pn.widgets.TextAreaInput(
                sizing_mode="stretch_width",
                max_length=10**6,
                stylesheets=["textarea.bk-input { font: 12px/1.5 monospace; padding: 6px 8px; }"],
            )
        )
        self.copy = style.styled(pn.widgets.Button(label="Copy as Python"))
        self.copy.js_on_click(args={"code": self.code}, code=_COPY)
        self.report = style.download_button(
            "Report with figures (HTML)", f"{stem}.html", lambda: self._document().report().html()
        )
        self.tables = style.download_button(
            "Tables (CSV and LaTeX)", f"{stem}.zip", lambda: self._document().zipped_tables()
        )
        buttons = style.row(self.report, self.tables, self.copy)
        self._card = style.card(buttons, self.code, title="Take it away", caption=caption)
        self._card.visible = False

    def offer(self, subject: Subject | None, metric: str | None = None) -> None:
        self._card.visible = subject is not None
        if subject is not None:
            self._document = lambda: document_of(subject, metric)
            source = as_python(subject)
            self.code.param.update(value=source, rows=source.count("\n"))

    def __panel__(self) -> pn.Column:
        return self._card


class ExportPanel(Downloads):
    """The current run's report, tables and Python."""

    def __init__(self, state: State) -> None:
        super().__init__("run", "The report opens offline, and its figures save as SVG.")
        self._state = state
        state.follow(self._follow_state, *CURRENCY)

    def _follow_state(self) -> None:
        self.offer(self._state.settled)
        for control in (self.report, self.tables, self.copy, self.code):
            control.disabled = not self._state.is_current
