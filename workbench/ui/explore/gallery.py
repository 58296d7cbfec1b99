"""The pictures that the selection leaves, with the controls that filter them."""

from math import ceil, isnan
from typing import Any

import pandas as pd
from markupsafe import Markup

from workbench.inspection.explain.naming import item_name
from workbench.inspection.pictures import has_pictures, photo_thumbnail
from workbench.inspection.selection import FAULTY, UNSURE, Selection, selected_pictures
from workbench.plots.style import data_uri, short
from workbench.study import LocalizeResult, Result
from workbench.ui import style
from workbench.ui.focus import SELECTION
from workbench.ui.markup import button, segmented, select, tag
from workbench.ui.panes import HtmlPane
from workbench.ui.redraw import Redraw
from workbench.ui.state import State
from workbench.ui.view import View

_COLUMNS, _ROWS = 8, {"localize": 2, "classify": 4}
_SCENE_STRIP_HEIGHT = "var(--strip-height, clamp(108px, 31%, 160px))"
_FILTERS = {"all": "All", "errors": "Errors", "low confidence": "Unsure"}
_FILTER_HELP = (
    f"Errors: a wrong label, or less than {FAULTY:.0%} of a photograph's pixels right; with a "
    f"class chosen, of that class's pixels. Unsure: a confidence below {UNSURE:.0%}."
)


class Gallery(View):
    """The pictures that the selection leaves, a page at a time, with the controls that filter them.

    Parameters
    ----------
    state : State
        The visitor's choices and results. Views of one state follow each other.
    **layout
        Panel's layout parameters, such as `height` or `sizing_mode`.

    Attributes
    ----------
    page : int
        The page on show, counted from 0.
    pane : HtmlPane
        The controls and the pictures.

    Examples
    --------
    >>> from workbench import State
    >>> from workbench.ui.explore import Gallery
    >>> state = State("digits")
    >>> gallery = Gallery(state)
    >>> _ = state.wait()
    >>> gallery.pane.content["facts"]["count"]
    539
    """

    def __init__(self, state: State, **layout: Any) -> None:
        super().__init__()
        self._state, self._redraw = state, Redraw(state)
        self.page = 0
        self._selection = state.selection
        actions: dict[str, Any] = {"page": self._turn, "photo": state.select_photo}
        actions |= {"item": state.select_item, "set": lambda change: state.param.update(**change)}
        actions |= {name: self._setter(name) for name in ("label", "only")}
        self.pane = HtmlPane(actions, guard=state.is_showing, **style.room(layout, 200))
        state.follow(self._refresh, "result", "photo", "item", *SELECTION)

    def __panel__(self) -> HtmlPane:
        return self.pane

    def _setter(self, name: str) -> Any:
        return lambda value: setattr(self._state, name, value)

    def _turn(self, page: int) -> None:
        self.page = page
        self._refresh()

    def _refresh(self) -> None:
        result, selection = self._state.result, self._state.selection
        if result is None:
            self._redraw.clear()
            self.pane.show()
            return
        has_scenes = isinstance(result, LocalizeResult)
        flex = f"0 0 {_SCENE_STRIP_HEIGHT}" if has_scenes else "1 1 0"
        self.pane.styles = self.pane.styles | {"flex": flex}
        is_new_choice, self._selection = selection != self._selection, selection
        if is_new_choice:
            self.page = 0
        elif result.provisional and self._is_showing(result):
            return  # the last scores stay until there are new ones
        page, opened = self.page, self._state.photo if has_scenes else self._state.item

        def draw() -> tuple[Markup, pd.DataFrame]:
            table = selected_pictures(result, selection)
            return _gallery(result, selection, table, page, opened), table

        def show(drawn: tuple[Markup, pd.DataFrame]) -> None:
            markup, table = drawn
            self.pane.show(markup, view="gallery", count=len(table), source=result.samples.key)
            if is_new_choice and has_scenes and len(table) and not self._state.why:
                self._state.select_photo(table["photo"].iloc[0])

        self._redraw(result, (selection, page, opened), draw, show)

    def _is_showing(self, result: Result) -> bool:
        is_idle = self._state.settled is not None and self._state.settled.samples is result.samples
        return is_idle and self.pane.content["facts"].get("source") == result.samples.key


def _gallery(
    result: Result, selection: Selection, table: pd.DataFrame, page: int, opened: int | None
) -> Markup:
    rows = _ROWS[result.dataset.task]
    size = rows * _COLUMNS
    page = min(page, max(0, ceil(len(table) / size) - 1))
    shown = table.iloc[page * size : (page + 1) * size]
    draw = _scene_tile if isinstance(result, LocalizeResult) else _item_tile
    tiles = [draw(result, row, opened) for row in shown.itertuples()]
    place = f"{page * size + 1}–{page * size + len(shown)} of {len(table):,}" if tiles else ""
    is_last = (page + 1) * size >= len(table)
    pager = (
        tag("span.caption", place),
        button("‹", "page", page - 1, "quiet", disabled=page == 0, aria_label="Previous page"),
        button("›", "page", page + 1, "quiet", disabled=is_last, aria_label="Next page"),
    )
    grid = f"grid-template: repeat({rows}, minmax(0, 1fr)) / repeat({_COLUMNS}, minmax(0, 1fr))"
    return tag(
        "div.gallery",
        tag("header", _filters(result, selection), tag("div.tools", pager)),
        tag("div.tiles", tiles, style=grid) if tiles else tag("p.empty", "Nothing matches."),
    )


def _filters(result: Result, selection: Selection) -> list[Any]:
    by_name = sorted(enumerate(result.classes), key=lambda each: each[1].casefold())
    parts = [
        not isinstance(result, LocalizeResult) and tag("h2", "Test items"),
        select(
            "label", {None: "All classes", **dict(by_name)}, selection.label, aria_label="Class"
        ),
        tag("span", segmented("only", _FILTERS, selection.only), title=_FILTER_HELP),
    ]
    if selection.items is not None:
        parts.append(button(f"{len(selection.items):,} lassoed ✕", "set", {"items": None}, "chip"))
    if selection.pair is not None:
        joint = " with " if isinstance(result, LocalizeResult) else " called "
        pair = joint.join(short(result.classes[label], 12) for label in selection.pair)
        parts.append(button(f"{pair} ✕", "set", {"pair": None}, "chip"))
    return parts


def _scene_tile(result: Result, row: Any, opened: int | None) -> Markup:
    name, note, tone = result.dataset.photos[row.photo].name, "", ""
    if not row.test:
        note = "training"
    elif not isnan(row.right):
        note, tone = f"{row.right:.0%}", "wrong" * (row.right < FAULTY)
        name += f": {note} right"
    content = _picture(result, row.photo), bool(note) and tag(f"span.note.{tone}", note)
    pressed = str(row.photo == opened).lower()
    return button(content, "photo", row.photo, "tile", title=name, aria_pressed=pressed)


def _item_tile(result: Result, row: Any, opened: int | None) -> Markup:
    name, true = item_name(result.samples, row.item), result.classes[row.label]
    note, title = tag("span.note", true), f"{name}: {true}"
    if row.predicted >= 0:
        called = result.classes[row.predicted]
        title += f", called {called} with {row.confidence:.0%}"
        note = note if row.right else tag("span.note.wrong", f"✕ {called}")
    face = _picture(result, row.photo) if has_pictures(result.samples) else tag("span.name", name)
    pressed = str(row.item == opened).lower()
    return button((face, note), "item", row.item, "tile", title=title, aria_pressed=pressed)


def _picture(result: Result, photo: int) -> Markup:
    return tag("img", src=data_uri(photo_thumbnail(result.samples, photo)), alt="")
