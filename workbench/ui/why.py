"""The "Why this label?" panel."""

from dataclasses import dataclass, replace
from functools import partial
from typing import Any

import panel as pn
import plotly.graph_objects as go

from workbench.inspection.explain import Explanation, explain, explain_pixel
from workbench.inspection.levels import Level, has_views, level_choices, level_words, shown_level
from workbench.inspection.pictures import has_pictures
from workbench.plots import why as plots
from workbench.plots.style import short
from workbench.ui.focus import Pixel
from workbench.ui.markup import button, heading, segmented, select, tag
from workbench.ui.panes import FigurePane, HtmlPane
from workbench.ui.state import State
from workbench.ui.style import card, column, row
from workbench.ui.view import View

_TITLE = "Why this label?"
_KERNELS_SHARE, _VIEWS_SHARE = 19, 30  # of the width: a table's kernels have longer names
_HELP = {
    "looks": "The pixels that each kernel describes.",
    "neighbours": "The nearest training items vote. Each bar is a squared distance, split exactly "
    "by {part}: shorter is more alike. Click a tile to explain that item.",
    "support": "The training items that add most to this class's score and take most from it, "
    "split exactly by {part}. Click a tile to explain that item.",
    "evidence": "The mean distance to the nearest ten items of one class less that to those of "
    "the other, {part} by {part}.",
    "decision": "What each {part} adds to the two classes' scores. Below is each score's way from "
    "its baseline, which is that of an average training item.",
    "steps": "The label distribution after each step. Pooled is the mean of all segments over the "
    "pixel. Balancing then favours small classes, and refining the labels around it.",
    "influences": "The CRF is run again without each object's segments. A bar is the probability "
    "that the class owes to that object. Click a crop to explain it.",
}


@dataclass(frozen=True)
class _Question:
    item: int | None = None
    pixel: Pixel | None = None
    against: int | None = None
    of_rival: bool = False
    """Whose support vectors to show."""

    @property
    def subject(self) -> object:
        """A pixel stays the subject when a retraining finds another segment for it."""
        return self.pixel[:3] if self.pixel else self.item


class _Part:
    """A titled figure that can be hidden."""

    def __init__(self, panel: "WhyPanel", state: State, share: float) -> None:
        self.title = HtmlPane({"side": panel.show_side}, height=24)
        self.figure = FigurePane(on_click=panel.click, guard=state.is_showing)
        styles = {"gap": "0", "flex": f"{share} 1 0", "min-height": "0"}
        self.layout = column(self.title, self.figure, sizing_mode="stretch_both", styles=styles)


class WhyPanel(View):
    """Explains `state.item` or `state.pixel`, and follows it through every retraining."""

    def __init__(self, state: State, **layout: Any) -> None:
        super().__init__()
        self._state, self._job = state, state.new_job()
        self._question = _Question()
        self._trail: list[_Question] = []
        self.explanation: Explanation | None = None
        self._level: Level | None = None
        self.top = HtmlPane(
            {"against": self.compare_with, "back": self.back, "level": self.split_by}
        )
        shares = {"looks": 21, "items": 44, "kernels": _KERNELS_SHARE, "steps": 5, "influences": 6}
        self.parts = {name: _Part(self, state, share) for name, share in shares.items()}
        *first, steps, influences = (part.layout for part in self.parts.values())
        both: dict[str, Any] = {"sizing_mode": "stretch_both"}
        last = column(steps, influences, styles={"gap": "2px", "flex": "24 1 0"}, **both)
        self._body = row(*first, last, styles={"gap": "16px", "min-height": "0"}, **both)
        both |= {"min_height": 330, "styles": {"gap": "2px"}}
        self._card = card(self.top, self._body, **both | layout)
        state.follow(self._refresh, "result", "item", "pixel", "step")

    def compare_with(self, label: int) -> None:
        """Make another class the rival, and show its side."""
        self._ask(replace(self._question, against=label, of_rival=True))

    def show_side(self, of_rival: bool) -> None:
        """Show the rival's side, or else the winner's."""
        self._ask(replace(self._question, of_rival=of_rival))

    def split_by(self, level: Level) -> None:
        """Split this and later explanations by kernel or by group."""
        self._level = level
        self._ask(self._question)

    def click(self, point: dict[str, Any]) -> None:
        """Explain the item that was clicked, and remember the way back."""
        shown, clicked = self._question, point["customdata"]
        if shown.item is not None and clicked not in (None, shown.item):
            self._go(_Question(clicked), [*self._trail, shown])

    def back(self, _: object = None) -> None:
        """Return to the item that was explained before."""
        if self._trail:
            self._go(self._trail[-1], self._trail[:-1])

    def __panel__(self) -> pn.Column:
        return self._card

    def _go(self, question: _Question, trail: list[_Question]) -> None:
        self._question, self._trail = question, trail
        if question.pixel is None:
            self._state.select_item(question.item)
        else:
            self._state.select_pixel(question.pixel.x, question.pixel.y, question.pixel.photo)

    def _refresh(self) -> None:
        asked = replace(self._question, item=self._state.item, pixel=self._state.pixel)
        if asked.subject != self._question.subject:
            asked, self._trail = _Question(asked.item, asked.pixel), []
        self._ask(asked)

    def _ask(self, question: _Question) -> None:
        self._question, result, item = question, self._state.result, question.item
        pixel, step = question.pixel, self._state.step
        if result is None or item is None:
            self._job.cancel()
            self._say("Click a point or a part of a photograph to see why it got its label.")
            return
        level = shown_level(result, self._level)

        def work(_: object) -> tuple[Explanation, dict[str, tuple[str, str, str]]]:
            if pixel is None:
                why = explain(result, item, against=question.against, level=level)
            else:
                why = explain_pixel(
                    result, *pixel[:3], against=question.against, step=step, level=level
                )
            drawn, part = _figures(why, question.of_rival), level_words(result)[level]
            return why, {
                name: (title, _HELP[topic].format(part=part), figure.to_json(validate=False))
                for name, (title, topic, figure) in drawn.items()
            }

        self._job.submit(work, partial(self._show, question), on_error=self._say)

    def _say(self, words: str) -> None:
        self.explanation, self._body.visible = None, False
        self.top.show(heading(_TITLE), tag("p.muted", words), view="why")

    def _show(self, question: _Question, answer: tuple[Explanation, dict[str, Any]]) -> None:
        why, figures = answer
        self.explanation, self._body.visible = why, True
        facts: dict[str, Any] = {"source": why.result.samples.key, "item": why.item}
        facts |= {"rival": why.rival, "level": why.level}
        where = question.pixel and f"{int(question.pixel.x)},{int(question.pixel.y)}"
        self.top.show(self._heading(why), _summary(why), view="why", pixel=where, **facts)
        kernels = self.parts["kernels"].layout
        share = _VIEWS_SHARE if has_views(why.result) else _KERNELS_SHARE
        kernels.styles = kernels.styles | {"flex": f"{share} 1 0"}
        for name, part in self.parts.items():
            part.layout.visible = name in figures
            if name not in figures:
                continue
            title, help, figure = figures[name]
            tools = None
            if name == "items" and not why.is_vote:
                sides = {False: short(why.voted), True: short(why.rival)}
                tools = segmented("side", sides, question.of_rival)
            words = tag("h3", title, title=help, style="cursor:help;line-height:11px")
            part.title.show(tag("div.line", words, tools, style="height:24px;flex:none"))
            part.figure.show(figure, view=f"why-{name}", **facts)

    def _heading(self, why: Explanation) -> Any:
        classes = why.result.classes
        others = {index: name for index, name in enumerate(classes) if name != why.voted}
        caption, pixel = why.name, self._question.pixel
        if pixel is not None:
            caption += f", for the pixel at {int(pixel.x)}, {int(pixel.y)}"
        if why.is_training:
            caution = "it doesn't vote on itself" if why.is_vote else "the learner may have seen it"
            caption += f" · a training item: {caution}"
        levels = level_choices(why.result) if why.has_reasons else {}
        tools = (
            bool(self._trail) and button("← Back", "back", kind="chip"),
            bool(levels) and segmented("level", levels, why.level),
            tag("span.caption", f"Compare {short(why.voted)} with"),
            select("against", others, classes.index(why.rival), aria_label="Compare with"),
        )
        return tag("div", heading(_TITLE, caption, tools), style="padding-right:30px")


def _summary(why: Explanation) -> Any:
    verdict, *reasons = why.sentences
    tone = "" if why.truth is None else "good" if why.truth == why.called else "bad"
    words = tag(f"b.{tone}", verdict), " ", " ".join(reasons)
    return tag("p", words, style="font-size:13px;min-height:37px", role="status")


def _figures(why: Explanation, of_rival: bool) -> dict[str, tuple[str, str, go.Figure]]:
    """For each part on show: its title, its topic in `_HELP` and its figure."""
    drawn, part = {}, level_words(why.result)[why.level]
    if has_pictures(why.result.samples):
        title = "What the kernels saw" if why.looks else "The item"
        drawn["looks"] = title, "looks", plots.looks_figure(why)
    if why.is_vote:
        title = f"Nearest of its {why.n_voters} voters"
        drawn["items"] = title, "neighbours", plots.neighbours_figure(why, legend=False)
        drawn["kernels"] = f"Each {part} favours", "evidence", plots.evidence_figure(why)
    elif why.has_reasons:
        support = plots.support_figure(why, why.rival if of_rival else why.voted, legend=False)
        title = "Support vectors of" if why.result.settings.reads("C") else "Weightiest for"
        drawn["items"] = title, "support", support
        drawn["kernels"] = f"Each {part} adds", "decision", plots.decision_figure(why)
    title = "Step by step" if len(why.steps) > 1 else "Likeliest classes"
    drawn["steps"] = title, "steps", plots.steps_figure(why)
    if not why.influences.empty:
        drawn["influences"] = "Moved in the CRF by", "influences", plots.influences_figure(why, 3)
    return drawn
