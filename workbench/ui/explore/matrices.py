"""The class × class matrices. A click on a cell lists the pictures behind it."""

from typing import Any

import panel as pn
from panel.viewable import Viewer

from workbench.learn.crf import RELATIONS
from workbench.plots import context as plots
from workbench.plots.confusion import confusion_figure
from workbench.study import LocalizeResult
from workbench.ui import style
from workbench.ui.markup import heading, select, tag
from workbench.ui.panes import FigurePane, HtmlPane
from workbench.ui.redraw import Redraw, facts_of
from workbench.ui.state import State

_KINDS = {None: "Together"} | {each: f"Row {each} column" for each in RELATIONS}


class ContextView(Viewer):
    """The CRF's counts, beside its potentials of co-occurrence or of one spatial relation."""

    def __init__(self, state: State, **layout: Any) -> None:
        super().__init__()
        self._state, self._redraw = state, Redraw(state)
        self.relation: str | None = None
        self.top = HtmlPane({"relation": self._set_relation})
        self.counts = FigurePane(lambda point: _choose_cell(state, point), **style.share(56))
        self.potentials = FigurePane(lambda point: _choose_cell(state, point), **style.share(44))
        figures = style.row(self.counts, self.potentials, **style.share(1))
        self._card = style.card(self.top, figures, **style.room(layout))
        state.follow(self._refresh, "result", "pair")

    def __panel__(self) -> pn.Column:
        return self._card

    def _refresh(self) -> None:
        result, pair, relation = self._state.result, self._state.pair, self.relation
        if not isinstance(result, LocalizeResult):
            self.top.show(heading("Co-occurrence"))
            return
        caption = (
            "Click a cell for its images." if result.settings.oi else "Unused while OI is off."
        )
        tools = select("relation", _KINDS, relation, aria_label="Potentials of")
        learned = "Learned: ", tag("span.attracts", "likely"), ", ", tag("span.repels", "unlikely")
        titles = tag("h3", "Counted", style="flex:56"), tag("h3", learned, style="flex:44")
        self.top.show(heading("Co-occurrence", caption, tools), tag("div.titles", titles))

        def draw() -> list[str]:
            if relation is None:
                potentials = plots.potentials_figure(result, pair, names=False)
            else:
                potentials = plots.relations_figure(result, relation, pair, names=False)
            figures = plots.counts_figure(result, pair), potentials
            return [each.to_json(validate=False) for each in figures]

        def show(drawn: list[str]) -> None:
            self.counts.show(drawn[0], view="counts", data=result.dataset.name)
            self.potentials.show(drawn[1], view="potentials", relation=relation)

        self._redraw(result.finisher.context, (pair, relation), draw, show)

    def _set_relation(self, relation: str | None) -> None:
        self.relation = relation
        self._refresh()


class ConfusionView(Viewer):
    def __init__(self, state: State, **layout: Any) -> None:
        super().__init__()
        self._state, self._redraw = state, Redraw(state)
        self.figure = FigurePane(lambda point: _choose_cell(state, point))
        caption = "Mistakes are red. Click a cell for its items."
        self._card = style.card(
            self.figure, title="Confusion", caption=caption, **style.room(layout)
        )
        state.follow(self._refresh, "result", "pair")

    def __panel__(self) -> pn.Column:
        return self._card

    def _refresh(self) -> None:
        result, settled, pair = self._state.result, self._state.settled, self._state.pair
        if result is None:
            return
        if settled is not None and settled.source is result.source:
            result = settled
        self._redraw(
            result,
            pair,
            lambda: confusion_figure(result, pair).to_json(validate=False),
            lambda drawn: self.figure.show(drawn, **facts_of(result, "confusion")),
        )


def _choose_cell(state: State, point: dict[str, Any]) -> None:
    row, column = point["index"]
    if max(row, column) < len(state.result.classes):
        state.param.update(pair=None if state.pair == (row, column) else (row, column), label=None)
