"""The class × class matrices. A click on a cell lists the pictures behind it."""

from collections.abc import Callable
from functools import partial
from typing import Any

import panel as pn
import plotly.graph_objects as go

from workbench.learn.crf import RELATIONS
from workbench.plots import context as plots
from workbench.plots.confusion import confusion_figure
from workbench.study import LocalizeResult
from workbench.ui import style
from workbench.ui.markup import button, heading, segmented, select, tag
from workbench.ui.panes import FigurePane, HtmlPane
from workbench.ui.redraw import Redraw, facts_of
from workbench.ui.state import State
from workbench.ui.view import View

_KINDS = {None: "Together"} | {each: f"Row {each} column" for each in RELATIONS}
_UNITS = {"pixels": "Pixels", "segments": "Segments"}
_CAPTIONS = {
    "items": "Mistakes are red. Click a cell for its items.",
    "pixels": "Of label maps",
    "segments": "They overlap",
}


class ContextView(View):
    """The CRF's counts, beside its potentials of co-occurrence or of one spatial relation.

    Parameters
    ----------
    state : State
        What to show.
    swap : callable, optional
        Shows the confusion in this card's place. With it, the card has a button for that.
    to_scores : callable, optional
        Likewise, for the scores by class.
    **layout
        The card's size.

    Attributes
    ----------
    relation : str or None
        The spatial relation on show. With None it is co-occurrence.
    counts, potentials : FigurePane
        The two matrices. A click on a cell selects that pair of classes.

    Examples
    --------
    >>> from workbench import State
    >>> from workbench.ui.explore import ContextView
    >>> state = State("scenes")
    >>> view = ContextView(state)
    >>> _ = state.wait()
    >>> view.counts.content["facts"]["data"]
    'scenes'
    """

    def __init__(
        self,
        state: State,
        swap: Callable[[], None] | None = None,
        to_scores: Callable[[], None] | None = None,
        **layout: Any,
    ) -> None:
        super().__init__()
        self._state, self._redraw = state, Redraw(state)
        self._swap = [button("Confusion", "swap", kind="quiet")] if swap else []
        self._swap += [button("By class", "scores", kind="quiet")] if to_scores else []
        self.relation: str | None = None
        others = {"swap": lambda _: swap and swap(), "scores": lambda _: to_scores and to_scores()}
        self.top = HtmlPane({"relation": self._set_relation, **others})
        self.counts, self.potentials = (
            FigurePane(partial(_choose_cell, state), guard=state.is_showing, **style.share(share))
            for share in (56, 44)
        )
        figures = style.row(self.counts, self.potentials, **style.share(1))
        self._card = style.card(self.top, figures, **style.room(layout))
        state.follow(self._refresh, "result", "pair")

    def __panel__(self) -> pn.Column:
        return self._card

    def _refresh(self) -> None:
        result, pair, relation = self._state.result, self._state.pair, self.relation
        if not isinstance(result, LocalizeResult):
            self.top.show(heading("Co-occurrence"))
            self._redraw.clear(self.counts, self.potentials)
            return
        caption = "" if result.settings.oi else "Unused while OI is off."
        tools = select(
            "relation", _KINDS, relation, aria_label="Potentials of", style="max-width:104px"
        )
        learned = "Learned: ", tag("span.attracts", "likely"), ", ", tag("span.repels", "unlikely")
        titles = (
            tag("h3", "Counted: click a cell", style="flex:56"),
            tag("h3", learned, style="flex:44"),
        )
        self.top.show(
            heading("Co-occurrence", caption, tools, self._swap), tag("div.titles", titles)
        )

        def potentials(names: bool = True) -> go.Figure:
            if relation is None:
                return plots.potentials_figure(result, pair, names)
            return plots.relations_figure(result, relation, pair, names)

        def draw() -> list[str]:
            figures = plots.counts_figure(result, pair), potentials(names=False)
            return [each.to_json(validate=False) for each in figures]

        def show(drawn: list[str]) -> None:
            facts: dict[str, Any] = {"source": result.samples.key, "data": result.dataset.name}
            self.counts.show(drawn[0], view="counts", **facts)
            self.potentials.show(
                drawn[1], potentials, view="potentials", relation=relation, **facts
            )

        self._redraw(result.postprocessor.context, (pair, relation), draw, show)

    def _set_relation(self, relation: str | None) -> None:
        self.relation = relation
        self._refresh()


class ConfusionView(View):
    """Which classes are taken for which: by item, or for scenes by pixel or by segment.

    Parameters
    ----------
    state : State
        What to show.
    swap : callable, optional
        Shows the co-occurrence in this card's place. With it, scenes have a button for that.
    **layout
        The card's size.

    Attributes
    ----------
    unit : {"pixels", "segments"}
        What is counted for scenes.
    figure : FigurePane
        The matrix, with a row for each true class.

    Examples
    --------
    >>> from workbench import State
    >>> from workbench.ui.explore import ConfusionView
    >>> state = State("digits")
    >>> view = ConfusionView(state)
    >>> _ = state.wait()
    >>> view.figure.content["facts"]["unit"]
    'items'
    """

    def __init__(self, state: State, swap: Callable[[], None] | None = None, **layout: Any) -> None:
        super().__init__()
        self._state, self._redraw = state, Redraw(state)
        self._swap = [button("Co-occurrence", "swap", kind="quiet")] if swap else []
        self.unit = "pixels"
        """What is counted for scenes."""
        self.top = HtmlPane({"unit": self._set_unit, "swap": lambda _: swap and swap()})
        self.figure = FigurePane(self._choose, guard=state.is_showing)
        self._card = style.card(self.top, self.figure, **style.room(layout))
        state.follow(self._refresh, "result", "pair")

    def __panel__(self) -> pn.Column:
        return self._card

    def _refresh(self) -> None:
        result, settled, pair = self._state.result, self._state.settled, self._state.pair
        if result is None:
            self.top.show(heading("Confusion"))
            self._redraw.clear(self.figure)
            return
        if settled is not None and settled.samples is result.samples:
            result = settled
        unit, tools = "items", []
        if isinstance(result, LocalizeResult):
            # For scenes, `pair` means two classes in one photograph, and no cell here.
            unit, pair, tools = self.unit, None, [segmented("unit", _UNITS, self.unit), *self._swap]
        self.top.show(heading("Confusion", _CAPTIONS[unit], *tools))
        self._redraw(
            result,
            (pair, unit),
            lambda: confusion_figure(result, pair, unit).to_json(validate=False),
            lambda drawn: self.figure.show(drawn, unit=unit, **facts_of(result, "confusion")),
        )

    def _set_unit(self, unit: str) -> None:
        if unit in _UNITS:
            self.unit = unit
            self._refresh()

    def _choose(self, point: dict[str, Any]) -> None:
        state, row = self._state, point["index"][0]
        if not isinstance(state.result, LocalizeResult):
            _choose_cell(state, point)
        elif row < len(state.result.classes):
            state.param.update(label=None if state.label == row else row, pair=None)


def _choose_cell(state: State, point: dict[str, Any]) -> None:
    row, column = point["index"]
    if max(row, column) < len(state.result.classes):
        state.param.update(pair=None if state.pair == (row, column) else (row, column), label=None)
