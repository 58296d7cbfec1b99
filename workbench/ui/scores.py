"""The scores, each with its change from the previous or the pinned run."""

from math import isnan

from markupsafe import Markup

from workbench.base.text import signed
from workbench.experiments.comparison import run_title
from workbench.scoring.caveats import caveat_note
from workbench.scoring.score import Score
from workbench.scoring.scores import SCORES
from workbench.study import Result
from workbench.ui.markup import button, tag
from workbench.ui.panes import HtmlPane
from workbench.ui.redraw import facts_of
from workbench.ui.state import CURRENCY, State
from workbench.ui.view import View

_FIRST = ("miou", "dice")
_TILE_WIDTH, _PIN_WIDTH = 104, 116
_CAVEATS = "margin:-8px 0 3px 4px;font-size:11px;line-height:13px;color:#93600a"
_PIN_HELP = "Compare every later run with this one, instead of with the run before it."


class Scores(View):
    """The row of tiles above the pages, and the button that pins a run."""

    def __init__(self, state: State) -> None:
        super().__init__()
        self._state = state
        self.pane = HtmlPane({"pin": self._pin}, styles=_room_for(8))
        state.follow(self._show, *CURRENCY, "result", "pinned", "page")

    def __panel__(self) -> HtmlPane:
        return self.pane

    def _pin(self, pin: bool) -> None:
        self._state.pinned = self._state.settled if pin else None

    def _show(self) -> None:
        state = self._state
        settled, baseline = state.settled, state.baseline
        if settled is None:
            self.pane.show(tag("div.scores", tag("h1", "MKL workbench")), view="scores")
            return
        before = {} if baseline is None or baseline is settled else baseline.metrics
        metrics = settled.metrics
        names = sorted((n for n in metrics if SCORES[n].has_tile), key=lambda n: n not in _FIRST)
        tiles = [_tile(SCORES[name], metrics[name], before.get(name)) for name in names]
        self.pane.styles = _room_for(len(tiles))
        is_stale = not state.is_current
        pressed = state.pinned is not None
        pin = button(
            "Pinned" if pressed else "Pin",
            "pin",
            not pressed,
            "toggle",
            aria_pressed=str(pressed).lower(),
            title=_PIN_HELP,
        )
        note = self._note(baseline if before else None)
        # Above data that is not trained yet, these would pass for its scores.
        title = state.page == "Data" and tag("h1", "MKL workbench")
        classes = ".stale" * is_stale + ".unseen" * bool(title)
        markup = tag(f"div.scores{classes}", tiles, pin, note, title)
        words = caveat_note(settled.caveats) * (not title)
        caveats = bool(words) and tag("div.caveats", words, style=_CAVEATS)
        self.pane.show(markup, caveats, stale=is_stale, **facts_of(settled, "scores"))

    def _note(self, baseline: Result | None) -> Markup | None:
        result = self._state.result
        if result.provisional:
            words = "First answer, refining" if result.is_preview else "Scoring"
            return tag("span.provisional", f"{words}…", role="status")
        if baseline is None:
            return None
        words = f"against the {'pinned' if self._state.pinned else 'last'} run"
        return tag("span.against", words, title=run_title(baseline.study, baseline.settings))


def _room_for(n_tiles: int) -> dict[str, str]:
    return {"flex": f"1 1 {n_tiles * _TILE_WIDTH + _PIN_WIDTH}px", "width": "auto"}


def _tile(score: Score, value: float, before: float | None) -> Markup | None:
    if isnan(value):
        return None
    change = 0.0 if before is None or isnan(before) else round(100 * (value - before), 1)
    words = signed(change) if change else "" if before is None else "±0"
    delta = tag("span." + ("good" if change > 0 else "bad" if change < 0 else "muted"), words)
    figure = tag("b", f"{100 * value:.1f}", tag("small", "%"))
    return tag("div.score", tag("h3", score.title), tag("div", figure, delta), title=score.help)
