"""The Ablate page: all subsets of the cues that are on, or a sweep's table."""

from typing import Any

import panel as pn
from markupsafe import Markup

from workbench.base.errors import WorkbenchError
from workbench.experiments.ablation import BUDGET, Ablation, ablate
from workbench.experiments.comparison import run_title
from workbench.experiments.players import choose_players
from workbench.plots.style import short
from workbench.ui import score_markup, style
from workbench.ui.ablate.effects import EffectsView
from workbench.ui.ablate.sweep import SweepView
from workbench.ui.exports import Downloads
from workbench.ui.jobs import Ticket
from workbench.ui.markup import button, heading, segmented, tag
from workbench.ui.panes import HtmlPane
from workbench.ui.state import State
from workbench.ui.view import View

_ADVICE = (
    "Retrain with every combination of these cues, to see how much each one contributes and "
    "which classes gain from it. A cue that is unticked stays on throughout."
)
_LEVELS = {"groups": "Groups", "kernels": "Kernels"}
_LONGEST_LEVEL_TITLES = 24
_ON, _OFF = (f"text-align:center;color:{colour}" for colour in ("var(--accent)", "#c3cad5"))


class AblatePage(View):
    """The Ablate page, which runs `ablate` on the cues that are on, or opens a sweep's table.

    Parameters
    ----------
    state : State
        The visitor's choices and results. Views of one state follow each other.

    Attributes
    ----------
    ablation : Ablation or None
        The latest one, which may be unfinished.
    controls : HtmlPane
        The choice of cues, and the button that starts the runs.

    Examples
    --------
    >>> from workbench import State
    >>> from workbench.ui.ablate import AblatePage
    >>> state = State("digits", kernels="pixels,ink", n_train=10)
    >>> page = AblatePage(state)
    >>> _ = state.wait()
    >>> page.controls.act("run", None)  # as a click on the button does
    >>> _ = state.wait()
    >>> list(page.ablation.importance().index)
    ['pixels', 'ink']
    """

    def __init__(self, state: State) -> None:
        super().__init__()
        self.state, self.job = state, state.new_job()
        self.ablation: Ablation | None = None
        self._level, self._metric, self._cv = "groups", "", ""
        self._kept_on: set[str] = set()
        actions: dict[str, Any] = {"level": self._set_level, "vary": self._vary, "run": self._run}
        actions |= {"folds": self._set_folds, "cancel": lambda _: self.job.cancel()}
        self.controls = HtmlPane(actions)
        self.matrix = HtmlPane({"load": self._load, "metric": self._set_metric})
        self.effects, self.sweep = EffectsView(), SweepView(state)
        self.downloads = Downloads(state, "ablation", "This ablation.")
        matrix = style.card(self.matrix, width=440)
        self._body = style.long_page(
            score_markup.even_row(matrix, self.effects.summary),
            self.effects.details,
            self.downloads,
        )
        self.job.param.watch(lambda *_: self._show_controls(), ["running", "fraction", "error"])
        self.job.param.watch(lambda _: self._show_if_stopped(), "running")
        state.follow(self._follow_state, "study", "settings")

    def __panel__(self) -> pn.Column:
        return style.long_page(style.card(self.controls), self._body, self.sweep)

    def _follow_state(self) -> None:
        self._show_controls()
        self._show_matrix()

    def _cues(self, level: str | None = None) -> dict[str, str]:
        """The titles of the cues that are on."""
        if self.state.study is None:
            return {}
        try:
            return choose_players(
                self.state.study, self.state.settings, level or self._level
            ).titles
        except WorkbenchError:
            return {}

    def _set_level(self, level: str) -> None:
        self._level = level
        self._show_controls()

    def _set_folds(self, cv: str) -> None:
        self._cv = cv
        self._show_controls()

    def _vary(self, name: str, varied: bool) -> None:
        self._kept_on = self._kept_on - {name} if varied else self._kept_on | {name}
        self._show_controls()

    def _set_metric(self, metric: str) -> None:
        self._metric = metric
        self._show(self.ablation)

    def _run(self, _: None) -> None:
        study, settings = self.state.study, self.state.settings
        players = [name for name in self._cues() if name not in self._kept_on]
        cv = self._cv if self._cv and study.task == "classify" else None
        if cv is not None:  # what the run chose, it chose on items that the folds will test
            settings = self.state.untuned

        def work(ticket: Ticket) -> Ablation:
            return ablate(
                study, settings, players, cv=cv, progress=ticket.progress, preview=ticket.partial
            )

        self.job.submit(work, self._show, on_partial=self._show, stage="Training")

    def _load(self, row: int) -> None:
        assert self.ablation is not None
        self.state.open(self.ablation.study, self.ablation.settings_of(row))

    def _show(self, ablation: Ablation | None) -> None:
        self.ablation = ablation
        if ablation is None:
            return
        if self._metric not in ablation.metrics:
            self._metric = ablation.primary_metric
        self._show_matrix()
        self.effects.show(ablation, self._metric, self.job.running)
        self.downloads.offer(ablation if ablation.effects else None, self._metric)

    def _show_if_stopped(self) -> None:
        if not self.job.running and self.ablation is not None and self.ablation.effects is None:
            self._show(self.ablation)

    def _show_controls(self) -> None:
        job, cues = self.job, self._cues()
        ticks = [
            tag(
                "label.line",
                tag("input", type="checkbox", name=name, data_change="vary", checked=varied),
                title,
                style="gap:2px;margin-right:6px",
            )
            for name, title in cues.items()
            for varied in [name not in self._kept_on]
        ]
        count = 2 ** len(cues.keys() - self._kept_on)
        label = f"Run all {count} subsets" if count <= BUDGET else "Run a sample of the subsets"
        action = [button(label if count > 1 else "Run", "run", None, "primary", disabled=count < 2)]
        if self.state.study is not None and self.state.study.task == "classify":
            action.insert(0, score_markup.folds_select(self._cv))
        if job.running:
            action = score_markup.progress(job)
        has_levels = self._cues("groups").keys() != self._cues("kernels").keys()
        levels = has_levels and segmented("level", _LEVELS, self._level)
        title = tag("h2", "What does each cue contribute?", style="margin-right:6px")
        self.controls.show(
            tag("div.line", title, levels, ticks, tag("div.tools", action), style="flex-wrap:wrap"),
            self.ablation is None and tag("p.muted", _ADVICE if cues else "Switch on a cue first."),
            job.error and tag("p.bad", job.error),
            view="ablate-controls",
            running=job.running,
        )

    def _show_matrix(self) -> None:
        ablation = self.ablation
        self._body.visible = ablation is not None
        if ablation is None:
            return
        titles = list(ablation.players.titles.values())
        upright = "writing-mode:vertical-rl;" * (len("  ".join(titles)) > _LONGEST_LEVEL_TITLES)
        titles = [
            tag("div", short(each), style=f"{upright}margin:auto;width:fit-content")
            for each in titles
        ]
        changes = ablation.changes(self._metric).to_numpy()
        own = self.state.settings, self.state.untuned
        rows = [
            self._row(ablation, row, on, changes[row] if row < len(changes) else None, own)
            for row, on in enumerate(ablation.switches().to_numpy())
            if row < len(changes) or self.job.running
        ]
        choice = score_markup.metric_select(ablation.metrics, self._metric)
        about = f"{run_title(ablation.study, ablation.settings)} on {ablation.study.dataset.name}."
        if ablation.folds is not None:
            about = " ".join([about, ablation.split, *ablation.folds.warnings])
        self.matrix.show(
            heading("Subsets", "Click one to load it.", choice),
            score_markup.scrolling_table(
                [*titles, "Score", "Against all", "95% interval"], rows, 470
            ),
            tag("p.muted", about, " ", ablation.note, style="margin-top:6px;font-size:11.5px"),
            view="subsets",
            done=len(changes),
            source=f"{about} {list(ablation.players.kernels)}",
        )

    def _row(self, ablation: Ablation, row: int, on: Any, scores: Any, own: tuple) -> Markup:
        cells = [tag("td", "●", style=_ON) if each else tag("td", "○", style=_OFF) for each in on]
        if scores is None:
            cells.append(tag("td.muted", "…", colspan=3))
        else:
            cells.append(tag("td", tag("b", score_markup.points(scores[0]))))
            cells += score_markup.change_cells(*scores[1:]) if row else [tag("td", colspan=2)]
        settings, state = ablation.settings_of(row), self.state
        current = state.study.dataset is ablation.study.dataset and settings in own
        return score_markup.run_row(cells, row, bool(settings.base_kernels), current)
