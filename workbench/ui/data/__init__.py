"""The Data page: find or drop a data set, see how it is understood, correct that, and train."""

import panel as pn

from workbench.ui import style
from workbench.ui.data.browser import Browser
from workbench.ui.data.draft import Draft
from workbench.ui.data.understood import Understood
from workbench.ui.state import State
from workbench.ui.view import View


class DataPage(View):
    """Nothing is trained until the visitor says so. It starts on the open data set, if any."""

    def __init__(self, state: State) -> None:
        super().__init__()
        self._state, self.draft = state, Draft(state)
        self.browser, self.understood = Browser(state, self.draft), Understood(state, self.draft)
        self._page = style.long_page(style.row(self.browser, self.understood))
        self._study = None
        state.follow(self._show_open_data, "study")

    def __panel__(self) -> pn.Column:
        return self._page

    def _show_open_data(self) -> None:
        study, draft = self._state.study, self.draft
        is_free = draft.source is None or draft.is_trained
        if is_free and study is not self._study and study.origin and study.dataset.path:
            draft.look(study.origin, study.options, is_trained=True)
        self._study = study
