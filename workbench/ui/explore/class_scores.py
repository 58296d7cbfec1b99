"""Each class's overlap and detection scores, with their intervals."""

from collections.abc import Callable
from math import isnan
from typing import Any

import panel as pn
from markupsafe import Markup

from workbench.experiments.intervals import scorecard_of
from workbench.plots.style import short
from workbench.scoring.bootstrap import Intervals, intervals
from workbench.scoring.scores import SCORES
from workbench.study import LocalizeResult, Result
from workbench.ui import style
from workbench.ui.markup import button, heading, tag
from workbench.ui.panes import HtmlPane
from workbench.ui.redraw import Redraw, facts_of
from workbench.ui.score_markup import points
from workbench.ui.state import State
from workbench.ui.view import View

_COLUMNS = {"miou": "IoU", "dice": "Dice", "box_ap": "Box AP", "mask_ap": "Mask AP"}


class ClassScoresView(View):
    """A table of each class's IoU, Dice and COCO's AP, each with its 95% interval.

    A click on a row selects that class.

    Parameters
    ----------
    state : State
        What to show.
    swap : callable, optional
        Shows the co-occurrence in this card's place. With it, the card has a button for that.
    **layout
        The card's size.

    Attributes
    ----------
    table : HtmlPane
        The mean over the classes, and then a row for each class in the test photographs.

    Examples
    --------
    >>> from workbench import State
    >>> from workbench.ui.explore import ClassScoresView
    >>> state = State("scenes")
    >>> view = ClassScoresView(state)
    >>> _ = state.wait()
    >>> view.table.content["facts"]["view"]
    'class-scores'
    """

    def __init__(self, state: State, swap: Callable[[], None] | None = None, **layout: Any) -> None:
        super().__init__()
        self._state, self._redraw = state, Redraw(state)
        tools = [button("Co-occurrence", "swap", kind="quiet")] if swap else []
        top = HtmlPane({"swap": lambda _: swap and swap()})
        top.show(heading("Scores by class", "In %, with 95% intervals", *tools))
        self.table = HtmlPane({"label": self._choose}, guard=state.is_showing, **style.share(1))
        self._card = style.card(top, self.table, **style.room(layout))
        state.follow(self._refresh, "settled", "label")

    def __panel__(self) -> pn.Column:
        return self._card

    def _refresh(self) -> None:
        result = self._state.settled
        if not isinstance(result, LocalizeResult):
            self._redraw.clear()
            self.table.show()
            return

        def show(found: Intervals) -> None:
            self.table.show(_table(result, found, label), **facts_of(result, "class-scores"))

        label = self._state.label
        self._redraw(result, label, lambda: intervals(scorecard_of(result)), show)

    def _choose(self, label: int) -> None:
        self._state.param.update(label=None if self._state.label == label else label, pair=None)


def _table(result: Result, found: Intervals, chosen: int | None) -> Markup:
    names = [name for name in _COLUMNS if not isnan(found.overall[name].value)]
    means = [
        _cell(each.value, each.low, each.high) for each in map(found.overall.get, names) if each
    ]
    rows = [tag("tr.mean", tag("td", "Mean"), means)]
    by_class = [found.by_class[name] for name in names]
    for label, name in enumerate(result.classes):
        if all(isnan(each.value[label]) for each in by_class):
            continue
        cells = [_cell(each.value[label], each.low[label], each.high[label]) for each in by_class]
        row = "tr.chosen" if label == chosen else "tr"
        title = tag("td", short(name, 11), title=name)
        rows.append(tag(row, title, cells, data_click="label", data_value=label))
    header = [tag("th", _COLUMNS[name], title=SCORES[name].help) for name in names]
    table = tag("table", tag("thead", tag("tr", tag("th", "Class"), header)), tag("tbody", rows))
    return tag("div.class-scores", table)


def _cell(score: Any, low: Any, high: Any) -> Markup:
    span = "" if isnan(low) else f"{100 * low:.0f}–{100 * high:.0f}"
    return tag("td", points(score), tag("small", span))
