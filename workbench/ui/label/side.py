"""Beside the canvas: the scores on the strokes, and which kernels do the work."""

from collections.abc import Callable
from math import isnan
from typing import Any

import numpy as np
import panel as pn
from markupsafe import Markup

from workbench.inspection.levels import shown_level
from workbench.inspection.weights import why_no_weights
from workbench.plots.style import css_colours
from workbench.plots.weights import kernel_totals_figure
from workbench.study.results import Result
from workbench.ui import style
from workbench.ui.label.learner import Learner
from workbench.ui.markup import button, heading, swatch, tag
from workbench.ui.panes import FigurePane, HtmlPane
from workbench.ui.redraw import Redraw, facts_of
from workbench.ui.state import State
from workbench.ui.view import View

_TILES = {"miou": "Mean IoU", "pixel_accuracy": "Pixels", "class_pixel_accuracy": "Class mean"}
_NO_SCORES = "Scores appear once two classes are each painted in two photographs."
_UNWEIGHED = "Not learned yet: paint a second photograph."


class HeldOutScores(View):
    """The learner's scores, faded while they are of earlier strokes, and what it is busy with."""

    def __init__(self, learner: Learner) -> None:
        super().__init__()
        self._learner, self.pane = learner, HtmlPane()
        self._card = style.card(self.pane, styles={"flex": "none"})
        learner.param.watch(lambda *_: self._show(), ["scores", "is_scored"])
        for job in (learner.fitting, learner.resting):
            job.param.watch(lambda *_: self._show(), ["running", "stage", "fraction"])
        self._show()

    def __panel__(self) -> pn.Column:
        return self._card

    def _show(self) -> None:
        learner = self._learner
        job = learner.fitting if learner.fitting.running else learner.resting
        doing = job.stage and f"{job.stage}…" + f" {job.fraction:.0%}" * (job.fraction > 0)
        top = tag("div.line", tag("h2", "Held out"), tag("span.doing.clipped", doing, title=doing))
        body = tag("p.caption", _NO_SCORES) if learner.scores is None else _scores(learner.scores)
        kind = "div.stack.held-out" + ".stale" * (not learner.is_scored)
        facts = {"stale": not learner.is_scored, "scored": learner.scores is not None}
        self.pane.show(tag(kind, top, body), view="held-out", running=job.running, **facts)


def _scores(scores: Any) -> list[Markup]:
    tiles = [
        tag(
            "div.score",
            tag("h3", title),
            tag("b", _percent(scores.metrics[name]), tag("small", "%")),
        )
        for name, title in _TILES.items()
    ]
    names = list(scores.by_class.index)
    by_class = [
        tag("span.line", swatch(colour), tag("span.clipped", name), _percent(iou, 0), title=name)
        for name, iou, colour in zip(names, scores.by_class, css_colours(names), strict=True)
    ]
    return [
        tag("div.line", tiles),
        tag("div.by-class", by_class, title="Each class's IoU, in percent"),
        tag("p.caption", scores.note),
    ]


def _percent(share: float, digits: int = 1) -> str:
    return "–" if isnan(share) else f"{100 * share:.{digits}f}"


class KernelShares(View):
    """The last of `WeightsView`'s three figures, with a button that asks for all of them."""

    def __init__(self, state: State, more: Callable[[None], object], **layout: Any) -> None:
        super().__init__()
        self._state, self._redraw = state, Redraw(state)
        self.top, self.figure = HtmlPane({"more": more}), FigurePane()
        self._card = style.card(self.top, self.figure, **layout)
        state.follow(self._refresh, "result")

    def __panel__(self) -> pn.Column:
        return self._card

    def _refresh(self) -> None:
        result = self._state.result
        reason = result and why_no_weights(result)
        more = button("Details", "more", kind="toggle", disabled=result is None or bool(reason))
        note = reason or (result is not None and _is_unweighed(result) and _UNWEIGHED)
        self.top.show(heading("Kernel weights", "", more), bool(note) and tag("p.caption", note))
        if result is None or reason:
            self._redraw.clear(self.figure)
            return
        level = shown_level(result, None)
        self._redraw(
            result.model,
            None,
            lambda: kernel_totals_figure(result, level=level).to_json(validate=False),
            lambda drawn: self.figure.show(drawn, **facts_of(result, "shares", False)),
        )


def _is_unweighed(result: Result) -> bool:
    """Kernel ridge judges weights on a class that a held-out photograph shares with another."""
    items = result.samples.items
    shown = np.unique([items.labels[items.fitted], items.groups[items.fitted]], axis=1)
    return result.settings.model == "ridge" and len(set(shown[0])) == shown.shape[1]
