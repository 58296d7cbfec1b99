"""Painting photographs from nothing, with the model following each stroke."""

from collections.abc import Callable
from typing import Any

import panel as pn
import param

from workbench.ui import style
from workbench.ui.explore import EmbeddingView, WeightsView
from workbench.ui.label.editor import Editor
from workbench.ui.label.learner import Learner
from workbench.ui.label.side import HeldOutScores, KernelShares
from workbench.ui.lazy import Lazy
from workbench.ui.markup import button
from workbench.ui.panes import HtmlPane
from workbench.ui.state import State
from workbench.ui.view import View
from workbench.ui.why import WhyPanel

_SIDE_WIDTH = 264


class Painting(View):
    """The live result has a state of its own, `seen`, so that no other page takes it for a run."""

    def __init__(self, state: State, editor: Editor) -> None:
        super().__init__()
        self._state, self._editor = state, editor
        self.learner = learner = Learner(state)
        self.seen = seen = state.aside()
        self._asked: tuple[int, float, float] | None = None
        """The photograph and the pixel that are being explained."""
        self._wants_weights = False
        self.scores = HeldOutScores(learner)
        self.embedding = EmbeddingView(seen, **style.share(1, least_height=175))
        self.shares = KernelShares(seen, self._show_weights, **style.share(1, least_height=150))
        room = {"styles": {"flex": "none", "overflow": "hidden auto"}, "width": _SIDE_WIDTH}
        side = style.column(
            self.scores, self.embedding, self.shares, sizing_mode="stretch_height", **room
        )
        canvas = style.card(editor.canvas, **style.share(1))
        upper = style.row(canvas, side, **style.share(3, least_height=320))
        self.why = self._drawer(lambda: WhyPanel(seen), 330)
        self.weights = self._drawer(self._all_weights, 250)
        self._page = style.column(upper, self.why, self.weights, **style.share(1))

        editor.on_begin, editor.on_why = learner.make_way, self._ask_why
        editor.preferred = lambda: learner.order
        editor.param.watch(lambda *_: self.learn(), "version")
        learner.param.watch(lambda *_: self._show_prediction(), ["overlay", "hint"])
        learner.fitting.param.watch(lambda *_: self._show_prediction(), ["stage", "fraction"])
        learner.param.watch(lambda *_: self._show_result(), "result")
        seen.param.watch(lambda *_: self._arrange(), ["why", "pixel"])
        seen.param.watch(lambda event: setattr(state, "message", event.new), "message")
        state.follow(self.learn, "settings", "study", "page")

    def __panel__(self) -> pn.Column:
        return self._page

    def learn(self) -> None:
        """Train on what is painted, with the settings that the controls show."""
        state, version = self._state, self._editor.version
        if version is not None and state.is_live and state.page == "Label":
            self.learner.learn(version, state.settings)

    def _drawer(self, factory: Callable[[], Any], height: int) -> Lazy:
        def build() -> pn.Column:
            corner = {"position": "absolute", "top": "10px", "right": "8px"}
            size = {"width": 28, "height": 26, "sizing_mode": "fixed"}
            close = HtmlPane({"close": self._close_drawer}, styles=corner, **size)
            close.show(button("✕", "close", kind="quiet", aria_label="Close the panel"))
            return style.column(factory(), close, **style.share(1))

        return Lazy(build, **style.share(2, least_height=height))

    def _all_weights(self) -> WeightsView:
        view = WeightsView(self.seen, **style.share(1))
        view.top.stylesheets = ["header { padding-right: 30px; }"]  # for the button that closes it
        return view

    def _show_prediction(self) -> None:
        """While a photograph waits for its first prediction, the hint says what for."""
        learner, version, job = self.learner, self._editor.version, self.learner.fitting
        is_first = (
            job.running and job.fraction > 0 and learner.overlay.get("photo") != version.photo
        )
        hint = f"{job.stage}… You can paint meanwhile." if is_first else learner.hint
        self._editor.canvas.param.update(overlay=learner.overlay, hint=hint)

    def _show_result(self) -> None:
        """Each stroke makes other items, but the pixel that was asked about stays."""
        with param.parameterized.batch_call_watchers(self.seen):
            self.seen.look_at(self.learner.result)
            self._select_pixel()

    def _ask_why(self, photo: int, x: float, y: float) -> None:
        self._asked = photo, x, y
        self._select_pixel()

    def _select_pixel(self) -> None:
        result = self.seen.result
        if result is None or self._asked is None:
            return
        (photo, x, y), test = self._asked, int(result.samples.split.test[0])
        if result.dataset.photos[test].name == self._editor.version.scenes.photos[photo].name:
            self.seen.select_pixel(x, y, test)

    def _show_weights(self, _: None) -> None:
        self._wants_weights = True
        self._arrange()

    def _close_drawer(self, _: None) -> None:
        self._wants_weights &= self.seen.why  # they are back when the explanation is closed
        self.seen.select_item(None)
        self._arrange()

    def _arrange(self) -> None:
        pixel = self.seen.pixel
        if pixel is None:
            self._asked = None
        self.why.show(self.seen.why)
        self.weights.show(self._wants_weights and not self.seen.why)
        self.shares.__panel__().visible = not (self.seen.why or self._wants_weights)
        marks = {"photo": self._asked[0], "pixel": self._asked[1:]} if self._asked else {}
        self._editor.canvas.marks = marks
