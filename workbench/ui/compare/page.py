"""The Compare page: any two of a visitor's recent runs."""

from dataclasses import dataclass
from typing import Any

import panel as pn

from workbench.experiments.comparison import Comparison, compare, run_title
from workbench.experiments.players import choose_players
from workbench.experiments.validation import FoldComparison, cross_validate
from workbench.plots.changes import embeddings_figure
from workbench.plots.effects import class_change_figure
from workbench.scoring.scorecard import METRIC_TITLES
from workbench.study import Result, Settings
from workbench.ui import score_markup, style
from workbench.ui.compare.changes import ChangeGallery
from workbench.ui.exports import Downloads
from workbench.ui.jobs import Ticket
from workbench.ui.markup import button, heading, select, tag
from workbench.ui.panes import FigurePane, HtmlPane
from workbench.ui.state import State
from workbench.ui.view import View

_MOST_OFFERS = 6
_STILL_THE_SPLIT = " The items and the spaces below are those of the one split."
_LEAST_HEIGHT, _SCORE_HEIGHT = 215, 28  # the bars by class are as tall as the table beside them


@dataclass(frozen=True)
class _Drawn:
    comparison: Comparison
    embeddings: str
    on_folds: FoldComparison | None


class ComparePage(View):
    """The Compare page, which shows what changed between two runs, A and B.

    A follows the pinned or previous run and B the current one, until others are chosen.

    Parameters
    ----------
    state : State
        The visitor's choices and results. Views of one state follow each other.

    Attributes
    ----------
    comparison : Comparison or None
        The one on show.
    on_folds : FoldComparison or None
        The same two settings, cross-validated, if folds are chosen. The scores are then its own.

    Examples
    --------
    >>> from workbench import State
    >>> from workbench.ui.compare import ComparePage
    >>> state = State("digits", kernels="ink", n_train=10)
    >>> _ = state.wait()
    >>> state.switch("pixels", on=True)
    >>> page = ComparePage(state)
    >>> _ = state.wait()
    >>> page.comparison.settings().loc["kernels"].tolist()
    ['ink', 'pixels, ink']
    """

    def __init__(self, state: State) -> None:
        super().__init__()
        self.state, self.job = state, state.new_job()
        self.comparison: Comparison | None = None
        self.on_folds: FoldComparison | None = None
        self._runs: list[Result] = []
        self._chosen: dict[str, Result] = {}
        self._settled: Result | None = None
        self._metric = self._cv = self._error = ""
        actions: dict[str, Any] = {"choose": self._choose, "pin": self._pin, "drop": self._drop}
        actions |= {"folds": self._set_folds, "cancel": lambda _: self._set_folds("")}
        self.chooser = HtmlPane(actions)
        self.scores = HtmlPane()
        self.class_heading = HtmlPane({"metric": self._show_classes})
        self.classes, self.embeddings = FigurePane(height=_LEAST_HEIGHT), FigurePane(height=250)
        self.galleries = [ChangeGallery(state, kind) for kind in ("repaired", "broken")]
        self.downloads = Downloads(state, "comparison", "This comparison.")
        spaces = style.card(self.embeddings, title="Learned spaces", caption="Hover for the class.")
        self._body = style.long_page(
            score_markup.even_row(
                style.card(self.scores, width=390),
                style.card(self.class_heading, self.classes),
            ),
            score_markup.even_row(*(style.card(each.pane) for each in self.galleries)),
            spaces,
            self.downloads,
            visible=False,
        )
        self.job.param.watch(lambda *_: self._show_progress(), ["running", "fraction"])
        state.follow(self._follow_state, "history", "pinned")

    def __panel__(self) -> pn.Column:
        return style.long_page(style.card(self.chooser), self._body)

    def _follow_state(self) -> None:
        state = self.state
        known = [each for each in (state.pinned, *state.history) if each is not None]
        self._runs = list({each.settings: each for each in known}.values())
        moved_on = state.settled not in (self._settled, self._chosen.get("b"))
        if moved_on or any(each not in self._runs for each in self._chosen.values()):
            self._chosen = {}
        self._settled = state.settled
        self._refresh()

    def _pair(self) -> dict[str, Result]:
        """Empty until there are two runs."""
        state = self.state
        if len(self._runs) < 2:
            return {}
        others = [state.baseline, *reversed(self._runs)]
        a = next(each for each in others if each and each.settings != state.settled.settings)
        return {"a": a, "b": state.settled} | self._chosen

    def _choose(self, side: str, place: int) -> None:
        self._chosen = self._pair() | {side: self._runs[place]}
        self._refresh()

    def _pin(self, pin: bool) -> None:
        self.state.pinned = (self._pair().get("a") or self.state.settled) if pin else None

    def _drop(self, cue: str) -> None:
        self.state.switch(cue, False)

    def _set_folds(self, cv: str) -> None:
        self._cv = cv
        self._refresh()

    def _refresh(self) -> None:
        def work(ticket: Ticket) -> _Drawn:
            comparison = compare(pair["a"], pair["b"])
            ticket.progress("Comparing", 0.5)
            embeddings = embeddings_figure(comparison).to_json(validate=False)
            on_folds = _on_folds(pair["b"].study, a, b, cv, ticket) if cv else None
            return _Drawn(comparison, embeddings, on_folds)

        pair, self._error = self._pair(), ""
        if pair and pair["b"].dataset.task != "classify":
            self._cv = ""
        cv = self._cv
        self._show_chooser()
        if pair:
            a, b = (self._untuned(each) if cv else each.settings for each in pair.values())
            self.job.submit(work, self._show, on_error=self._fail)
        else:
            self.job.cancel()
            self.comparison, self.on_folds, self._body.visible = None, None, False

    def _untuned(self, run: Result) -> Settings:
        """Each fold must choose again what any run chose. A switch passes such values on."""
        state, values = self.state, vars(run.settings)
        makers = [(each.settings, each.chosen) for each in (run, *self._runs)]
        makers.append((state.settings, tuple(state.chosen)))
        names = {n for made, chosen in makers for n in chosen if vars(made)[n] == values[n]}
        return run.study.untuned(run.settings, names)

    def _fail(self, message: str) -> None:
        self._body.visible, self._error = False, message
        self._show_chooser()

    def _show_progress(self) -> None:
        if self._cv:  # without folds it is over in no time
            self._show_chooser()

    def _show_chooser(self) -> None:
        pair, pinned, error = self._pair(), self.state.pinned, self._error
        if not pair:
            self.chooser.show(heading("Compare two runs"), self._invitation(), view="compare")
            return
        places = {each.settings: place for place, each in enumerate(self._runs)}
        titles = {
            place: run_title(each.study, each.settings)
            + " (pinned)" * (pinned is not None and each.settings == pinned.settings)
            for place, each in enumerate(self._runs)
        }
        a, b = (
            [
                tag("b", side.upper()),
                select("choose", titles, places[run.settings], name=side, style="flex:1"),
            ]
            for side, run in pair.items()
        )
        is_pinned = pinned is not None and pinned.settings == pair["a"].settings
        help = "A pinned run stays as A, and the scores above are measured against it."
        pin = button("Unpin A" if is_pinned else "Pin A", "pin", not is_pinned, title=help)
        source = "; ".join(titles.values())
        tools = [score_markup.folds_select(self._cv)] * (pair["b"].dataset.task == "classify")
        if self._cv and self.job.running:
            tools = score_markup.progress(self.job)
        arrow = tag("span.muted", "→", style="padding:0 6px")
        line = tag("div.line", a, pin, arrow, b, bool(tools) and tag("div.tools", tools))
        self.chooser.show(line, bool(error) and tag("p.bad", error), view="compare", source=source)

    def _invitation(self) -> list[Any]:
        advice = "Change a cue or a setting on the left, and the two runs are compared here."
        run, offers = self.state.settled, []
        if run is not None:
            cues = choose_players(run.study, run.settings, "groups")
            for place, (name, title) in enumerate(cues.titles.items()):
                if cues.settings_of(frozenset(range(len(cues))) - {place}).base_kernels:
                    offers.append(button(f"Try it without {title}", "drop", name))
        line = tag("div.line", offers[:_MOST_OFFERS], style="flex-wrap:wrap;margin-top:8px")
        return [tag("p.muted", advice), bool(offers) and line]

    def _show(self, drawn: _Drawn) -> None:
        self.comparison, self.on_folds = drawn.comparison, drawn.on_folds
        comparison = drawn.on_folds or drawn.comparison
        note = comparison.note + _STILL_THE_SPLIT * (drawn.on_folds is not None)
        rows = [
            tag(
                "tr",
                [
                    tag("td", each)
                    for each in (METRIC_TITLES[name], *map(score_markup.points, (a, b)))
                ],
                score_markup.change_cells(*change),
            )
            for name, a, b, *change, _ in comparison.scores().itertuples()
        ]
        differences = [
            tag("p", tag("b", name), f" {a} → {b}")
            for name, a, b in comparison.settings().itertuples()
        ]
        self.scores.show(
            heading("Scores"),
            score_markup.scrolling_table(("", "A", "B", "Change", "95% interval"), rows, 400),
            tag("div", differences, tag("p.muted", note), style="margin-top:6px"),
            view="compare-scores",
            folds=len(drawn.on_folds.b.folds) if drawn.on_folds else 0,
        )
        self._show_classes(self._metric)
        self.embeddings.show(drawn.embeddings, view="compare-embeddings")
        for gallery in self.galleries:
            gallery.show(drawn.comparison)
        self._body.visible = True

    def _show_classes(self, metric: str) -> None:
        assert self.comparison is not None
        metrics = list(self.comparison.b.class_scores())
        self._metric = metric if metric in metrics else self.comparison.b.primary_metric
        choice = score_markup.metric_select(metrics, self._metric)
        self.class_heading.show(heading("From A to B, by class", score_markup.GREY_BARS, choice))
        shown = self.on_folds or self.comparison
        figure = class_change_figure(shown, self._metric)
        self.classes.height = max(_LEAST_HEIGHT, _SCORE_HEIGHT * len(self.comparison.b.metrics))
        self.classes.show(figure, view="compare-classes")
        self.downloads.offer(shown, self._metric)


def _on_folds(study: Any, a: Settings, b: Settings, cv: str, ticket: Ticket) -> FoldComparison:
    """Both on B's folds."""
    after = cross_validate(study, b, cv=cv, progress=ticket.progress)
    return compare(cross_validate(study, a, cv=after.folds, progress=ticket.progress), after)
