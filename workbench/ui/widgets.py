"""ipywidgets that drive a `State` and mirror it, so that they and the app stay in step."""

import html
from functools import partial
from typing import Any

import ipywidgets as widgets

from workbench.scoring.scores import SCORES
from workbench.study.learners import LEARNERS
from workbench.ui.event_loop import UPDATING
from workbench.ui.state import State


class Controls(widgets.VBox):
    """Notebook controls: a button for each group of kernels, a list of learners, and the scores.

    They are ipywidgets that drive a `State` and mirror it, so they stay in step with a `Workbench`
    on the same state.

    Parameters
    ----------
    state : State
        The choices to show and to change.

    Attributes
    ----------
    toggles : dict of str to ToggleButton
        The button of each group.
    model : Dropdown
        The list of learners.
    status : HTML
        The stage under way, a message, or the scores.

    Examples
    --------
    >>> from workbench import Controls, State
    >>> state = State("digits", kernels="ink", n_train=10)
    >>> controls = Controls(state)
    >>> _ = state.wait()
    >>> controls.toggles["pixels"].value = True
    >>> state.wait().settings.kernels
    ('pixels', 'ink')
    >>> state.close()
    """

    def __init__(self, state: State) -> None:
        self._state, self._mirroring = state, False
        self.toggles: dict[str, widgets.ToggleButton] = {}
        self.model = widgets.Dropdown()
        self.model.observe(partial(self._forward, lambda name: state.request(model=name)), "value")
        self.status = widgets.HTML()
        self._row = widgets.HBox(layout={"flex_flow": "row wrap"})
        super().__init__([self._row, self.status])
        state.follow(self._mirror, "study", "settings", "message")
        state.follow(self._report, "settled", "message")
        state.job.param.watch(lambda *_: self._report(), ["running", "stage"])

    def _forward(self, act: Any, change: dict[str, Any]) -> None:
        if not self._mirroring:
            with UPDATING:
                act(change["new"])

    def _mirror(self) -> None:
        study, settings = self._state.study, self._state.settings
        if study is None:
            return
        groups = study.catalog.groups
        if list(groups) != list(self.toggles):
            self.toggles = {name: self._toggle(name) for name in groups}
            self._row.children = [*self.toggles.values(), self.model]
        self._mirroring = True
        try:
            learners = LEARNERS | {settings.model: settings.learner}
            self.model.options = [(each.title, name) for name, each in learners.items()]
            self.model.value = settings.model
            for name, group in groups.items():
                self.toggles[name].value = any(each in settings.kernels for each in group.entries)
        finally:
            self._mirroring = False

    def _toggle(self, name: str) -> widgets.ToggleButton:
        group = self._state.study.catalog.groups[name]
        toggle = widgets.ToggleButton(
            description=group.title,
            tooltip=group.unavailable or group.summary,
            disabled=bool(group.unavailable),
            layout={"width": "auto", "min_width": "64px"},
        )
        toggle.observe(partial(self._forward, partial(self._state.switch, name)), "value")
        return toggle

    def _report(self) -> None:
        state = self._state
        metrics = state.settled.metrics if state.settled else {}
        shown = (SCORES[name] for name in metrics if SCORES[name].has_tile)
        scores = " · ".join(f"{each.title} {metrics[each.name]:.1%}" for each in shown)
        words = f"{state.job.stage}…" if state.job.running else state.message or scores
        self.status.value = html.escape(words)
