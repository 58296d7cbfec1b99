"""The Validate page: experiments on many folds, of which one is on show at a time."""

from collections.abc import Callable
from functools import partial
from typing import Any, NamedTuple

import panel as pn

from workbench.base.errors import WorkbenchError
from workbench.data import ViewSet
from workbench.experiments.comparison import run_title
from workbench.experiments.validation.dealing import fold_counts
from workbench.experiments.validation.folds import DEFAULT_CV
from workbench.study import Settings, Study
from workbench.ui import score_markup, style
from workbench.ui.markup import button, segmented, tag
from workbench.ui.panes import HtmlPane
from workbench.ui.state import State
from workbench.ui.validate.board import BoardSection
from workbench.ui.validate.features import FeaturesSection
from workbench.ui.validate.scores import ScoresSection
from workbench.ui.validate.section import Section
from workbench.ui.view import View

SECTIONS: dict[str, Callable[[State], Section]] = {
    "scores": ScoresSection,
    "leaderboard": BoardSection,
    "features": FeaturesSection,
}
_FOLDS_HELP = "5 is five stratified folds, and 5x3 draws them three times."


class _Asked(NamedTuple):
    study: Study
    settings: Settings


class ValidatePage(View):
    """The Validate page, which runs `cross_validate`, `leaderboard` or `feature_importance`.

    Parameters
    ----------
    state : State
        The visitor's choices and results. Views of one state follow each other.

    Attributes
    ----------
    found : dict
        The latest result of each button, under "scores", "leaderboard" or "features".
    controls : HtmlPane
        The folds box and the buttons.

    Examples
    --------
    >>> from workbench import State
    >>> from workbench.ui.validate import ValidatePage
    >>> state = State("digits", kernels="ink", n_train=10)
    >>> page = ValidatePage(state)
    >>> _ = state.wait()
    >>> page.controls.act("folds", "3")
    >>> page.controls.act("run", "scores")  # as a click on the button does
    >>> _ = state.wait()
    >>> len(page.found["scores"].fold_scores())
    3
    """

    def __init__(self, state: State) -> None:
        super().__init__()
        self.state, self.job = state, state.new_job()
        self.sections = {name: make(state) for name, make in SECTIONS.items()}
        self.found: dict[str, Any] = {}
        self._asked: dict[str, _Asked] = {}
        self._cv, self._shown, self._running = DEFAULT_CV, "", ""
        actions: dict[str, Any] = {"folds": self._set_folds, "run": self._run, "turn": self._turn}
        self.controls = HtmlPane(actions | {"cancel": lambda _: self.job.cancel()})
        self.job.param.watch(lambda *_: self._show_controls(), ["running", "fraction", "error"])
        state.follow(self._follow_state, "study", "settings")

    def __panel__(self) -> pn.Column:
        bodies = (each.body for each in self.sections.values())
        return style.long_page(style.card(self.controls), *bodies)

    def _follow_state(self) -> None:
        """Results stay while the settings change, and go with their data."""
        dataset = self.state.study and self.state.study.dataset
        if any(each.study.dataset is not dataset for each in self._asked.values()):
            self.found, self._asked = {}, {}
            self.job.cancel()
        self._turn(self._shown)

    def _set_folds(self, text: str) -> None:
        self._cv = text.strip()
        self._show_controls()

    def _complaint(self) -> str:
        try:
            fold_counts(self._cv)
        except WorkbenchError as error:
            return str(error).replace("cv must be", "Ask for", 1).replace("cv=", "", 1)
        return ""

    def _run(self, name: str) -> None:
        if self.state.study is None or self._complaint():
            return
        self._asked[name] = asked = _Asked(self.state.study, self.state.untuned)
        self.found.pop(name, None)
        self._running, show = name, partial(self._receive, name)
        work = partial(self.sections[name].run, *asked, self._cv)
        self.job.submit(work, show, on_partial=show, stage="Training")
        self._turn(name)

    def _receive(self, name: str, found: Any) -> None:
        self.found[name] = found
        self.sections[name].show(found)
        self._turn(self._shown)

    def _turn(self, shown: str) -> None:
        self._shown = shown
        for name, section in self.sections.items():
            section.body.visible = name == shown and name in self.found
        self._show_controls()

    def _show_controls(self) -> None:
        job, study, complaint = self.job, self.state.study, self._complaint()
        is_ready = study is not None and study.task == "classify"
        box = tag("input", type="text", value=self._cv, data_change="folds", style="width:56px")
        tools = [tag("label.line", "Folds", box, title=_FOLDS_HELP)]
        tools += [
            button(each.action, "run", name, "primary", disabled=not is_ready, title=each.advice)
            for name, each in self._offered().items()
        ]
        titles = {name: each.title for name, each in self.sections.items() if name in self.found}
        switch = bool(titles.keys() - {self._shown}) and segmented("turn", titles, self._shown)
        title = tag("h2", "Does it hold on other splits?", style="margin-right:6px")
        action = score_markup.progress(job) if job.running else tools
        self.controls.show(
            tag("div.line", title, switch, tag("div.tools", action), style="flex-wrap:wrap"),
            self._about() if is_ready else tag("p.muted", "Open a data set to classify first."),
            bool(complaint or job.error) and tag("p.bad", complaint or job.error),
            view="validate-controls",
            running=job.running,
        )

    def _offered(self) -> dict[str, Section]:
        is_table = self.state.study is not None and isinstance(self.state.study.dataset, ViewSet)
        return {n: each for n, each in self.sections.items() if is_table or n != "features"}

    def _about(self) -> Any:
        if self._shown not in self._asked:
            lines = [(each.action, each.advice) for each in self._offered().values()]
            lines.append(("Folds", _FOLDS_HELP))
            return [tag("p.muted", tag("b", f"{name}: "), words) for name, words in lines]
        study, settings = self._asked[self._shown]
        about = f"{run_title(study, settings)}, on {study.dataset.name}."
        is_running = self.job.running and self._running == self._shown
        is_finished = getattr(self.found.get(self._shown), "is_finished", self._shown in self.found)
        about += " It was stopped early." * (not (is_finished or is_running or self.job.error))
        about += " The settings have changed since." * (settings != self.state.untuned)
        return tag("p.muted", about)
