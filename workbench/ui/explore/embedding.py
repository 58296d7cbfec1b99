"""The learned space."""

from functools import partial
from typing import Any

import panel as pn
from markupsafe import Markup

from workbench.inspection.embedding import Embedding, embed
from workbench.inspection.mixtures import has_class_kernels
from workbench.inspection.pictures import has_pictures
from workbench.inspection.selection import lassoed
from workbench.plots.embedding import embedding_figure
from workbench.plots.style import short
from workbench.study.learners import ClassifierModel
from workbench.ui import style
from workbench.ui.explore.tooltips import item_tooltip
from workbench.ui.focus import SELECTION
from workbench.ui.markup import button, heading, segmented, tag
from workbench.ui.panes import FigurePane, HtmlPane
from workbench.ui.redraw import Redraw, facts_of
from workbench.ui.state import State
from workbench.ui.view import View

_METHODS = {"pca": "PCA", "umap": "UMAP"}
_LEGEND = tag("small", "●"), " training  ", tag("big", "●"), " test"
_HINT = "Click or lasso"


class EmbeddingView(View):
    """The learned space in two dimensions, in which items can be clicked or lassoed.

    Each layout is turned to match the one before, so that a toggle moves only what changed.

    Parameters
    ----------
    state : State
        The visitor's choices and results. Views of one state follow each other.
    **layout
        Panel's layout parameters, such as `height` or `sizing_mode`.

    Attributes
    ----------
    embedding : Embedding or None
        The layout on show.
    method : {"pca", "umap"}
        How it is made.
    pictures : bool
        Whether the items' pictures are drawn.

    Examples
    --------
    >>> from workbench import State
    >>> from workbench.ui.explore import EmbeddingView
    >>> state = State("digits")
    >>> view = EmbeddingView(state)
    >>> _ = state.wait()
    >>> view.embedding.points.shape
    (1797, 2)
    """

    def __init__(self, state: State, **layout: Any) -> None:
        super().__init__()
        self._state, self._redraw = state, Redraw(state)
        self.method, self.pictures = "pca", False
        self.embedding: Embedding | None = None
        self._embedded: tuple[object, str, int | None] = None, "", None
        self.top = HtmlPane({"method": self._set_method, "pictures": self._set_pictures})
        self.figure = FigurePane(self._click, self._lasso, self._hover, guard=state.is_showing)
        self._card = style.card(self.top, self.figure, **style.room(layout))
        state.follow(self._refresh, "result", *SELECTION)
        state.follow(self._ring, "item")

    def __panel__(self) -> pn.Column:
        return self._card

    def _refresh(self) -> None:
        result, selection = self._state.result, self._state.selection
        if result is None:
            self._show_heading(_HINT)
            self._redraw.clear(self.figure)
            return
        method, pictures, previous = self.method, self.pictures, self.embedding
        by_class = has_class_kernels(result)
        label = selection.label if by_class else None
        is_known = self._embedded[0] is result.model and self._embedded[1:] == (method, label)
        caption = _HINT
        if by_class:
            whose = "class mean" if label is None else short(result.classes[label])
            caption = f"Learned kernel: {whose}"
        if isinstance(result.model, ClassifierModel):
            caption = "Kernels as given"
        waiting = "Laying out; the first time takes a minute…" if method == "umap" else caption
        self._show_heading(caption if is_known else waiting)
        if method == "umap" and result.is_preview:
            return

        def draw() -> tuple[Embedding, str]:
            found = previous if is_known else None
            found = found or embed(result, method, label=label, previous=previous)
            drawn = embedding_figure(
                result, found, selection=selection, pictures=pictures, hover=False
            )
            return found, drawn.to_json(validate=False)

        def show(drawn: tuple[Embedding, str]) -> None:
            self.embedding, self._embedded = drawn[0], (result.model, method, label)
            full = partial(
                embedding_figure, result, drawn[0], selection=selection, pictures=pictures
            )
            self.figure.show(drawn[1], full, method=method, **facts_of(result, "embedding", False))
            self._show_heading(caption)
            self._ring()

        reads_verdicts = selection.only != "all" or selection.pair is not None
        subject = result if reads_verdicts else result.model
        self._redraw(subject, (method, pictures, selection), draw, show)

    def _show_heading(self, caption: str) -> None:
        result = self._state.result
        pressed = str(self.pictures).lower()
        tools = (
            result is not None
            and has_pictures(result.samples)
            and button("Pictures", "pictures", not self.pictures, "toggle", aria_pressed=pressed),
            segmented("method", _METHODS, self.method),
        )
        items = result and result.samples.items
        has_both_sides = items is not None and bool((items.labels[items.test] >= 0).any())
        legend = has_both_sides and tag("div.legend", _LEGEND)
        self.top.show(heading("Embedding", caption, tools), legend)

    def _ring(self) -> None:
        self.figure.ring = self.embedding.place(self._state.item) if self.embedding else []

    def _set_method(self, method: str) -> None:
        self.method = method
        self._refresh()

    def _set_pictures(self, pictures: bool) -> None:
        self.pictures = pictures
        self._refresh()

    def _click(self, point: dict[str, Any]) -> None:
        self._state.select_item(point["customdata"])

    def _lasso(self, items: list[int] | None) -> None:
        self._state.items = lassoed(self._state.result, items)

    def _hover(self, point: dict[str, Any]) -> Markup | None:
        return item_tooltip(self._state.result, point["customdata"])
