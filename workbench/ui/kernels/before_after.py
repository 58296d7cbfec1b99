"""The embedding before and after learning, with the same items linked."""

from functools import partial
from typing import Any

import numpy as np
import panel as pn
import plotly.graph_objects as go
from markupsafe import Markup

from workbench.inspection.before_after import N_NEIGHBOURS, BeforeAfter, before_after
from workbench.inspection.embedding import METHODS
from workbench.inspection.mixtures import kernel_label, why_none_learned
from workbench.inspection.selection import Selection, lassoed
from workbench.plots.before_after import before_after_figure
from workbench.plots.embedding import embedding_figure
from workbench.plots.style import LINE, notice, short
from workbench.study import Result
from workbench.study.learners import MarginModel
from workbench.ui import style
from workbench.ui.explore.tooltips import item_tooltip
from workbench.ui.markup import button, heading, segmented, select, tag
from workbench.ui.panes import FigurePane, HtmlPane
from workbench.ui.redraw import Redraw, facts_of
from workbench.ui.state import State
from workbench.ui.view import View

_SIDES = ("before", "after")
_HINT = "Point, click or lasso: both sides follow. Large dots are test items."
_FRAME = f"1px solid {LINE}"
_TONES = {"Better": "good", "Worse": "bad"}


class BeforeAfterView(View):
    """The same items in the average of the kernels and in the learned space, each with its score.

    Parameters
    ----------
    state : State
        The visitor's choices and results. Views of one state follow each other.
    height : int, default=380
        That of the two figures, in pixels.

    Attributes
    ----------
    both : BeforeAfter or None
        The layouts and the scores on show.
    method : {"pca", "umap"}
        How they are laid out.
    figures : dict of str to FigurePane
        The sides "before" and "after".

    Examples
    --------
    >>> from workbench import State
    >>> from workbench.ui.kernels import BeforeAfterView
    >>> state = State("digits", kernels="pixels,ink", n_train=10)
    >>> view = BeforeAfterView(state)
    >>> _ = state.wait()
    >>> state.select_item(0)
    >>> view.figures["after"].ring == view.both.after.place(0)
    True
    """

    def __init__(self, state: State, height: int = 380) -> None:
        super().__init__()
        self._state, self._redraw = state, Redraw(state)
        self.method = "pca"
        self.both: BeforeAfter | None = None
        self._made_of: tuple[object, str, int | None] = None, "", None
        self.top = HtmlPane(
            {"method": self._set_method, "class": self._set_class, "lasso": self._lasso}
        )
        self.foot = HtmlPane()
        listeners = self._click, self._lasso, self._hover
        self.figures = {
            side: FigurePane(*listeners, guard=state.is_showing, **style.share(1, outline=_FRAME))
            for side in _SIDES
        }
        pair = style.row(*self.figures.values(), height=height, css_classes=["holds-figure"])
        self._card = style.card(self.top, pair, self.foot)
        state.follow(self._refresh, "result", "items", "label")
        state.follow(lambda: self._ring(state.item), "item")

    def __panel__(self) -> pn.Column:
        return self._card

    def _refresh(self) -> None:
        state, method, previous = self._state, self.method, self.both
        result, selection = state.result, Selection(state.items, state.label)
        if result is None or (previous and previous.before.samples_key != result.samples.key):
            self.both, self._made_of = None, (None, "", None)
            self._redraw.clear(*self.figures.values())
        if result is None:
            self._show_words(_HINT)
            return
        label = kernel_label(result, state.label)
        is_known = self._made_of[0] is result.model and self._made_of[1:] == (method, label)
        is_slow = method == "umap" and not is_known
        self._show_words("Laying out; the first time takes a minute…" if is_slow else _HINT)
        if result.is_preview:  # its score would be taken for the learner's
            return

        def draw() -> tuple[BeforeAfter, list[str]]:
            both = previous if is_known else None
            both = both or before_after(result, method, label=label, previous=previous)
            figures = [
                embedding_figure(result, each, selection=selection, hover=False)
                if each
                else notice(why_none_learned(result), 40)
                for each in (both.before, both.after)
            ]
            return both, [each.to_json(validate=False) for each in figures]

        def show(drawn: tuple[BeforeAfter, list[str]]) -> None:
            self.both, self._made_of = drawn[0], (result.model, method, label)
            full = partial(self._pair, result, drawn[0], selection)
            for (side, pane), text in zip(self.figures.items(), drawn[1], strict=True):
                facts = facts_of(result, side, False) | {"shows": "before and after"}
                pane.show(text, full, method=method, **facts)
            self._show_words(_HINT)
            self._ring(state.item)

        self._redraw(result.model, (method, selection), draw, show)

    def _pair(self, result: Result, both: BeforeAfter, selection: Selection) -> go.Figure:
        """Either side downloads as the two together, if there are two."""
        if both.after is None:
            return embedding_figure(result, both.before, selection=selection)
        ringed = [] if self._state.item is None else [self._state.item]
        return before_after_figure(result, both, selection=selection, ringed=ringed)

    def _show_words(self, caption: str) -> None:
        state, both = self._state, self.both
        result = state.result
        classes = {None: "All classes"} | dict(enumerate(result.classes if result else ()))
        tools = (
            bool(state.items) and button(f"Lasso: {len(state.items):,} ✕", "lasso", None, "chip"),
            select("class", classes, state.label, aria_label="Class to show"),
            segmented("method", {each: each.upper() for each in METHODS}, self.method),
        )
        top = heading("Before and after learning", caption, tools)
        if result is None or both is None:
            waiting = (tag("p.box", tag("b", side.title())) for side in _SIDES)
            self.top.show(top, tag("div.halves", waiting))
            self.foot.show()
            return
        # Until the next model's are drawn, the words are of the figures on show.
        is_stale = self._made_of[0] is not result.model
        name = None if state.label is None else result.classes[state.label]
        sides = [_side(both, side, name) for side in _SIDES]
        self.top.show(top, tag("div.halves" + ".outdated" * is_stale, sides))
        self.foot.show(
            tag("div" + ".outdated" * is_stale, _meaning(both, result)),
            view="neighbours",
            stale=is_stale,
        )

    def _ring(self, item: int | None) -> None:
        for side, pane in self.figures.items():
            embedding = getattr(self.both, side, None)
            pane.ring = embedding.place(item) if embedding else []

    def _set_method(self, method: str) -> None:
        self.method = method
        self._refresh()

    def _set_class(self, label: int | None) -> None:
        result = self._state.result
        if result is not None and label in (None, *range(len(result.classes))):
            self._state.label = label

    def _click(self, point: dict[str, Any]) -> None:
        self._state.select_item(point["customdata"])

    def _lasso(self, items: list[int] | None) -> None:
        self._state.items = self._state.result and lassoed(self._state.result, items)

    def _hover(self, point: dict[str, Any]) -> Markup | None:
        item, note = point["customdata"], ""
        self._ring(item)
        if self.both is not None and item in (table := self.both.neighbours.table).index:
            shares = (f"{table.loc[item, side]:.0%} {side}" for side in _SIDES if side in table)
            note = f"Neighbours of its class: {', '.join(shares)}"
        return item_tooltip(self._state.result, item, note)


def _side(both: BeforeAfter, side: str, name: str | None) -> Markup:
    """One side's title and score, and the chosen class's own."""
    by_class, score = both.neighbours.by_class, both.neighbours.scores.get(side, np.nan)
    what = "the plain average of the kernels" if side == "before" else both.learned
    title = tag("p.clipped", tag("b", side.title()), bool(what) and f": {what}", style="flex:1")
    if np.isnan(score):
        return tag("div.line.box", title)
    own = name in by_class.index and f"({short(str(name), 12)} {by_class.loc[name, side]:.0%})"
    scores = tag("span.muted", "Neighbour score"), tag("b", f"{score:.1%}"), own
    return tag("div.line.box", title, scores, style="white-space:nowrap")


def _meaning(both: BeforeAfter, result: Result) -> Markup:
    neighbours = both.neighbours
    if neighbours.table.empty:
        return tag("p.caption", "No test item has a label, so there is no neighbour score.")
    verdict, count = neighbours.verdict, min(N_NEIGHBOURS, len(neighbours.candidates))
    where = " in other photographs" if result.dataset.task == "localize" else ""
    words = (
        f"The score is the share of a test item's {count} nearest training items{where} that are "
        f"of its class, as a mean over the classes ({len(neighbours.table):,} test and "
        f"{len(neighbours.candidates):,} training items). It is measured in the whole space, of "
        "which the pictures show two dimensions."
    )
    if isinstance(result.model, MarginModel):
        words += (
            " This learner asks no neighbours, so its own scores can rise while this one falls."
        )
    tone = _TONES.get(verdict.partition(" ")[0], "")
    return tag("p", bool(verdict) and tag(f"b.{tone}", verdict, " "), tag("span.caption", words))
