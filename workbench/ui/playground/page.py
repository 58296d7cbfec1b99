"""The page that turns between the lessons."""

from functools import partial

import panel as pn

from workbench.ui.lazy import Lazy
from workbench.ui.markup import segmented, tag
from workbench.ui.panes import HtmlPane
from workbench.ui.playground.lesson import Lesson
from workbench.ui.playground.lessons import LESSONS
from workbench.ui.state import State
from workbench.ui.style import column
from workbench.ui.view import View


class Playground(View):
    """In a notebook, `Playground()` needs no state. A lesson is computed when first opened."""

    def __init__(self, state: State | None = None) -> None:
        super().__init__()
        state = state or State()
        self._number = 0
        self._lessons = [
            Lazy(partial(lesson, state.new_job()), sizing_mode="stretch_both") for lesson in LESSONS
        ]
        self.tabs = HtmlPane({"lesson": self.turn_to})
        state.param.watch(lambda _: self.lesson.pause(), "page")
        self.turn_to(0)

    @property
    def lesson(self) -> Lesson:
        return self._lessons[self._number].content

    def turn_to(self, number: int) -> None:
        if self.lesson is not None:
            self.lesson.pause()
        self._number = number
        for place, each in enumerate(self._lessons):
            each.show(place == number)
        titles = {place: f"{place + 1}  {each.title}" for place, each in enumerate(LESSONS)}
        note = tag("span.caption", "Made-up points and the real solvers; no data set is used.")
        self.tabs.show(tag("div.line", segmented("lesson", titles, number), note), view="lessons")

    def __panel__(self) -> pn.Column:
        return column(self.tabs, *self._lessons, sizing_mode="stretch_both", min_height=640)
