"""Trains behind the visitor's strokes, and does what can wait while they rest."""

import time
from dataclasses import dataclass
from typing import Any

import param

from workbench.base.progress import held_at
from workbench.study import LocalizeResult, Settings
from workbench.study.live import LiveStudy
from workbench.ui.jobs import Ticket
from workbench.ui.label.editor import Version
from workbench.ui.label.pictures import prediction_uri, uncertainty_uri
from workbench.ui.state import State

_REST, _STROKE = 1.0, 4.0  # seconds that pass after a fit, and after a stroke begins
_BETWEEN_ORDERS = 5.0  # seconds of describing


@dataclass(frozen=True)
class _Lesson:
    version: Version
    settings: Settings
    live: LiveStudy


class Learner(param.Parameterized):
    """A fit that strokes have overtaken still ends and is shown, or painting would starve it.

    Only another photograph or other settings abandon it. All other work yields to it.
    """

    overlay = param.Dict({}, doc="The prediction for the canvas.")
    result = param.Parameter(None, doc="The latest fit that no stroke was waiting behind.")
    hint = param.String("", doc="Why there is no prediction.")
    scores = param.Parameter(None, doc="The latest `StrokeScores`.")
    is_scored = param.Boolean(False, doc="Whether those are of the present strokes and settings.")

    def __init__(self, state: State) -> None:
        super().__init__()
        self.fitting, self.resting = state.new_job(), state.new_job()
        self.order: list[int] = []
        """Unpainted photographs, the most helpful first."""
        self._lesson: _Lesson | None = None

    def learn(self, version: Version, settings: Settings) -> None:
        """Bring everything up to date with these strokes, photograph and settings."""
        last = self._lesson
        if last and (last.version, last.settings) == (version, settings):
            return
        self._lesson = _Lesson(version, settings, LiveStudy(version.scenes))
        self.resting.cancel()
        is_alike = last is not None and last.settings == settings
        if not (last and is_alike and last.version.revision == version.revision):
            self.is_scored = False
        if not (last and is_alike and last.version.photo == version.photo and self.fitting.running):
            self._fit(self._lesson)

    def make_way(self) -> None:
        """A stroke has begun: leave the cores free for the fit that follows it."""
        if self.resting.running:
            self._rest(_STROKE)

    def pause(self) -> None:
        """Stop all work until the next `learn`."""
        self._lesson = None
        self.fitting.cancel()
        self.resting.cancel()

    def _fit(self, lesson: _Lesson) -> None:
        live, version, settings = lesson.live, lesson.version, lesson.settings

        def fit(ticket: Ticket) -> tuple[LocalizeResult, dict[str, Any]]:
            result = live.fit(settings, version.photo, ticket.progress)
            picture = live.picture(result)
            facts = {"revision": version.revision, "kernels": ",".join(settings.kernels)}
            return result, {
                "photo": version.photo,
                "prediction": prediction_uri(picture.labels, version.scenes.classes),
                "uncertainty": uncertainty_uri(picture.uncertainty),
                "facts": facts | {"model": settings.model, "source": result.samples.key},
            }

        def end(result: LocalizeResult | None, overlay: dict[str, Any], hint: str = "") -> None:
            self.param.update(overlay=overlay, hint=hint)
            if self._lesson is lesson:
                self.result = result
                self._rest(_REST if result else 0)
            elif self._lesson is not None:
                self._fit(self._lesson)

        self.fitting.submit(
            fit, lambda done: end(*done), on_error=lambda why: end(None, {}, why), stage="Learning"
        )

    def _rest(self, delay: float) -> None:
        assert self._lesson is not None
        live, settings, photo = self._lesson.live, self._lesson.settings, self._lesson.version.photo
        is_scored, can_learn = self.is_scored, self.result is not None

        def work(ticket: Ticket) -> None:
            until = time.monotonic() + delay
            while time.monotonic() < until:
                time.sleep(0.05)
                ticket.progress("", 0)
            if not is_scored:
                scoring = held_at(ticket.progress, "Scoring", 0)
                ticket.partial(("scores", live.held_out(settings, scoring) if can_learn else None))
            ahead = [each for each in (photo, photo + 1) if each < len(live.dataset)]
            ahead += [each for each in live.worth_describing() if each not in ahead]
            due = time.monotonic() + _BETWEEN_ORDERS
            for done, each in enumerate(ahead, 1):  # one at a time leaves a core to the visitor
                progress = held_at(ticket.progress, "Looking ahead", done / len(ahead))
                live.describe(settings, [each], progress)
                if can_learn and (done == len(ahead) or time.monotonic() > due):
                    ticket.partial(("order", live.next_photos(settings, progress)))
                    due = time.monotonic() + _BETWEEN_ORDERS

        def receive(news: tuple[str, Any]) -> None:
            if news[0] == "order":
                self.order = news[1]
            else:
                self.param.update(scores=news[1], is_scored=True)

        self.resting.submit(work, on_partial=receive, stage="")
