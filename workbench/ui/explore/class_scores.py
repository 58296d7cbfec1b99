"""Each class's scores, with their intervals."""

from collections.abc import Callable
from math import isnan
from typing import Any

import panel as pn
from markupsafe import Markup

from workbench.experiments.intervals import scorecard_of
from workbench.plots.style import css_colours, short
from workbench.scoring.bootstrap import Intervals, intervals
from workbench.scoring.scores import SCORES
from workbench.study import Result
from workbench.ui import style
from workbench.ui.markup import button, heading, swatch, tag
from workbench.ui.panes import HtmlPane
from workbench.ui.redraw import Redraw, facts_of
from workbench.ui.score_markup import points
from workbench.ui.state import State
from workbench.ui.view import View

_COLUMNS = {
    "localize": {"miou": "IoU", "dice": "Dice", "box_ap": "Box AP", "mask_ap": "Mask AP"},
    "classify": {
        "f1": "F1",
        "mcc": "MCC",
        "roc_auc": "ROC area",
        "average_precision": "Avg. prec.",
    },
}
_OVERALL = {"localize": "Mean", "classify": "All"}  # MCC's is no mean


class ClassScoresView(View):
    """A table of each class's scores, with their 95% intervals.

    Scenes have IoU, Dice and COCO's AP, and other data F1, MCC, the ROC area and average precision.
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
        The overall scores, and then a row for each class that the test items show.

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
        self._shown: tuple[Result, Intervals] | None = None
        tools = [button("Co-occurrence", "swap", kind="quiet")] if swap else []
        top = HtmlPane({"swap": lambda _: swap and swap()})
        top.show(heading("Scores by class", "In %, with 95% intervals", *tools))
        self.table = HtmlPane({"label": self._choose}, guard=state.is_showing, **style.share(1))
        self._card = style.card(top, self.table, **style.room(layout))
        state.follow(self._refresh, "settled")
        state.follow(self._show, "label")

    def __panel__(self) -> pn.Column:
        return self._card

    def _refresh(self) -> None:
        result = self._state.settled
        if result is None:
            self._shown = None
            self._redraw.clear()
            self.table.show()
            return

        def show(found: Intervals) -> None:
            self._shown = result, found
            self._show()

        self._redraw(result, None, lambda: intervals(scorecard_of(result)), show)

    def _show(self) -> None:
        if self._shown is not None:
            result, found = self._shown
            table = _table(result, found, self._state.label)
            self.table.show(table, **facts_of(result, "class-scores"))

    def _choose(self, label: int) -> None:
        self._state.param.update(label=None if self._state.label == label else label, pair=None)


def _table(result: Result, found: Intervals, chosen: int | None) -> Markup:
    columns = _COLUMNS[result.dataset.task]
    names = [name for name in columns if not isnan(found.overall[name].value)]
    means = [
        _cell(each.value, each.low, each.high) for each in map(found.overall.get, names) if each
    ]
    rows = [tag("tr.mean", tag("td", _OVERALL[result.dataset.task]), means)]
    by_class = [found.by_class[name] for name in names]
    # Beside the curves, the table is their key.
    has_key, colours = result.dataset.task == "classify", css_colours(result.classes)
    for label, name in enumerate(result.classes):
        if all(isnan(each.value[label]) for each in by_class):
            continue
        cells = [_cell(each.value[label], each.low[label], each.high[label]) for each in by_class]
        row = "tr.chosen" if label == chosen else "tr"
        title = tag("td", has_key and swatch(colours[label]), short(name, 11), title=name)
        rows.append(tag(row, title, cells, data_click="label", data_value=label))
    header = [tag("th", columns[name], title=SCORES[name].help) for name in names]
    table = tag("table", tag("thead", tag("tr", tag("th", "Class"), header)), tag("tbody", rows))
    return tag("div.class-scores", table)


def _cell(score: Any, low: Any, high: Any) -> Markup:
    span = ""
    if not isnan(low):  # a dash would pass for the sign of a negative end
        span = f"{100 * low:z.0f}{'…' if low < -0.005 else '–'}{100 * high:z.0f}"
    return tag("td", points(score), tag("small", span))
