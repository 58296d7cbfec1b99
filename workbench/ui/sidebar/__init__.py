"""The controls at the left."""

from typing import Any

import panel as pn

from workbench.ui import style
from workbench.ui.sidebar.account import account_line
from workbench.ui.sidebar.data import DataPicker
from workbench.ui.sidebar.kernels import KernelToggles
from workbench.ui.sidebar.learner import LearnerForm
from workbench.ui.sidebar.status import Status
from workbench.ui.state import State
from workbench.ui.view import View

__all__ = ["DataPicker", "KernelToggles", "LearnerForm", "Sidebar", "Status"]


class Sidebar(View):
    """The column of controls at the left of the app.

    Parameters
    ----------
    state : State
        The visitor's choices and results. Views of one state follow each other.

    Attributes
    ----------
    data : DataPicker
        The choice of data.
    kernels : KernelToggles
        The kernels' switches.
    learner : LearnerForm
        The learner and its settings.
    status : Status
        The progress of training.

    Examples
    --------
    >>> from workbench import State
    >>> from workbench.ui.sidebar import Sidebar
    >>> state = State("digits", kernels="ink", n_train=10)
    >>> sidebar = Sidebar(state)
    >>> _ = state.wait()
    >>> sidebar.learner.pane.content["facts"]["model"]
    'skm'
    """

    def __init__(self, state: State) -> None:
        super().__init__()
        self.data, self.kernels = DataPicker(state), KernelToggles(state)
        self.learner, self.status = LearnerForm(state), Status(state)
        scrolling = style.share(1, gap="14px", overflow="hidden auto", padding="0 2px")
        controls = style.column(self.data, self.kernels, self.learner, **scrolling)
        padding = {"padding": "12px 10px"}
        account = [account_line(state.access.user)] if state.access.user else []
        room: dict[str, Any] = {"width": 256, "sizing_mode": "stretch_height", "styles": padding}
        self._card = style.card(*account, controls, self.status, css_classes=[], **room)

    def __panel__(self) -> pn.Column:
        return self._card
