"""The kernels' weights."""

from functools import partial
from typing import Any

import panel as pn
from markupsafe import Markup

from workbench.inspection.levels import Level, groups_of, has_views, level_choices, shown_level
from workbench.inspection.selection import Selection
from workbench.inspection.weights import has_diagonal, weight_meaning, why_no_weights
from workbench.plots import weights as plots
from workbench.ui import style
from workbench.ui.explore.tooltips import item_tooltip
from workbench.ui.markup import heading, segmented, select, tag
from workbench.ui.panes import FigurePane, HtmlPane
from workbench.ui.redraw import Redraw, facts_of
from workbench.ui.state import State
from workbench.ui.view import View

_TITLES = ("Each point", "Each class", "In all")
_WIDTHS = (37, 37, 26)
_WIDTHS_FOR_VIEWS = (33, 33, 34)  # whose names are longer, and would leave no room for the bars


class WeightsView(View):
    """The kernels' weights: for each training point, for each class, and in all.

    Parameters
    ----------
    state : State
        The visitor's choices and results. Views of one state follow each other.
    **layout
        Panel's layout parameters, such as `height` or `sizing_mode`.

    Attributes
    ----------
    figures : dict of str to FigurePane
        The three figures.
    levels : HtmlPane
        The switch between groups and kernels, which is hidden unless it makes a difference.
    shares : bool
        Whether each class's weights are shown as shares, and not as sums.
    spread : bool or None
        The `spread` of `point_weights`. With None, it is on for a full W and off for a diagonal
        one.
    level : {"kernels", "groups"} or None
        With None, a table shows its views, and photographs their kernels.

    Examples
    --------
    >>> from workbench import State
    >>> from workbench.ui.explore import WeightsView
    >>> list(WeightsView(State(), height=300).figures)
    ['points', 'classes', 'totals']
    """

    def __init__(self, state: State, **layout: Any) -> None:
        super().__init__()
        self._state, self._redraw = state, Redraw(state)
        self.shares = True
        self.spread: bool | None = None
        """Until the visitor chooses, a diagonal W shows itself, and a full one its effect."""
        self.level: Level | None = None
        self._columns: list[str] = []
        self.top = HtmlPane({"shares": self._set_shares, "spread": self._set_spread})
        self.levels = HtmlPane({"level": self._set_level})
        room: dict[str, Any] = style.share(1) | {"guard": state.is_showing}
        self.figures = {
            "points": FigurePane(self._open_point, on_hover=self._hover, **room),
            "classes": FigurePane(self._choose_class, **room),
            "totals": FigurePane(**room),
        }
        # The heading has no room left for the switch, and there is some below the bars.
        points, classes, totals = self.figures.values()
        last = style.column(totals, self.levels, **style.share(1, gap="0"))
        self._parts = points, classes, last
        figures = style.row(*self._parts, **style.share(1))
        self._card = style.card(self.top, figures, **style.room(layout))
        state.follow(self._refresh, "result", "items", "label")

    def __panel__(self) -> pn.Column:
        return self._card

    def _refresh(self) -> None:
        result, shares = self._state.result, self.shares
        selection = Selection(self._state.items, self._state.label)
        levels = {} if result is None or why_no_weights(result) else level_choices(result)
        self.levels.visible = bool(levels)
        if result is None:
            self.top.show(heading("Kernel weights"))
            self._redraw.clear(*self.figures.values())
            return
        if reason := why_no_weights(result):
            self.top.show(heading("Kernel weights"), tag("p.muted", reason, role="status"))
            self._redraw.clear(*self.figures.values())
            return
        spread = result.settings.structure == "full" if self.spread is None else self.spread
        caption, meaning = f"Darker is more: {weight_meaning(result)}.", None
        if has_diagonal(result):
            meanings = {each: weight_meaning(result, each) for each in (True, False)}
            hints = {"aria_label": "Darker is more", "style": "max-width:none"}
            caption, meaning = "Darker is more", select("spread", meanings, spread, **hints)
        tools = meaning, segmented("shares", {True: "Shares", False: "Sums"}, shares)
        widths, titles = _WIDTHS_FOR_VIEWS if has_views(result) else _WIDTHS, []
        for part, title, width in zip(self._parts, _TITLES, widths, strict=True):
            part.styles = part.styles | style.share(width)["styles"]
            titles.append(tag("h3", title, style=f"flex:{width}"))
        self.top.show(heading("Kernel weights", caption, tools), tag("div.titles", titles))
        level = shown_level(result, self.level)
        self.levels.show(tag("div.line", tag("div.tools", segmented("level", levels, level))))

        points = partial(plots.point_weights_figure, result, selection, spread=spread, level=level)

        def draw() -> list[str]:
            figures = (
                points(hover=False),
                plots.class_weights_figure(result, shares, selection, spread, level=level),
                plots.kernel_totals_figure(result, level=level),
            )
            return [each.to_json(validate=False) for each in figures]

        def show(drawn: list[str]) -> None:
            groups = groups_of(result)
            self._columns = list(groups if level == "kernels" else dict.fromkeys(groups.values()))
            for (name, pane), each in zip(self.figures.items(), drawn, strict=True):
                full = points if name == "points" else None
                pane.show(each, full, level=level, **facts_of(result, name, False))

        self._redraw(result.model, (shares, spread, level, selection), draw, show)

    def _set_shares(self, shares: bool) -> None:
        self.shares = shares
        self._refresh()

    def _set_spread(self, spread: bool) -> None:
        self.spread = spread
        self._refresh()

    def _set_level(self, level: Level) -> None:
        self.level = level
        self._refresh()

    def _open_point(self, point: dict[str, Any]) -> None:
        self._state.select_item(point["customdata"], explain=False)

    def _choose_class(self, point: dict[str, Any]) -> None:
        label = point["customdata"]
        self._state.label = None if label == self._state.label else label

    def _hover(self, point: dict[str, Any]) -> Markup | None:
        if point["x"] >= len(self._columns):
            return None
        note = f"{self._columns[point['x']]}: {point['z']:.3g}"
        return item_tooltip(self._state.result, point["customdata"], note)
