"""The first page: what did this toggle change?"""

from functools import partial
from typing import Any

import panel as pn

from workbench.ui import style
from workbench.ui.explore.class_scores import ClassScoresView
from workbench.ui.explore.embedding import EmbeddingView
from workbench.ui.explore.gallery import Gallery
from workbench.ui.explore.matrices import ConfusionView, ContextView
from workbench.ui.explore.photo import PhotoView
from workbench.ui.explore.weights import WeightsView
from workbench.ui.lazy import Lazy
from workbench.ui.markup import button
from workbench.ui.panes import HtmlPane
from workbench.ui.state import State
from workbench.ui.view import View
from workbench.ui.why import WhyPanel

__all__ = [
    "ClassScoresView",
    "ConfusionView",
    "ContextView",
    "EmbeddingView",
    "Explore",
    "Gallery",
    "PhotoView",
    "WeightsView",
]


class Explore(View):
    """The Explore page, which shows what a change of kernels or settings did to the model.

    The embedding and the pictures are above. Below are the weights and the matrices or, once an
    item is selected, the "Why?" panel.

    Parameters
    ----------
    state : State
        The visitor's choices and results. Views of one state follow each other.

    Attributes
    ----------
    embedding : EmbeddingView
        The learned space.
    gallery : Gallery
        The pictures.
    photo, lower, why : Lazy
        The open photograph, the row of weights and matrices, and the "Why?" panel. Each is built
        when first shown.

    Examples
    --------
    >>> from workbench import State
    >>> from workbench.ui.explore import Explore
    >>> state = State()
    >>> page = Explore(state)
    >>> page.lower.shown, page.why.shown
    (True, False)
    """

    def __init__(self, state: State) -> None:
        super().__init__()
        self._state, self._card = state, "context"
        self.embedding = EmbeddingView(state, **style.share(42))
        self.photo = Lazy(lambda: PhotoView(state, **style.share(1, gap="2px")), **style.share(1))
        self.gallery = Gallery(state, **style.share(1))
        pictures = style.card(self.photo, self.gallery, **style.share(58))
        self.lower = Lazy(self._lower_row, **style.share(46, least_height=270))
        self.why = Lazy(self._why_panel, **style.share(46, least_height=330))
        upper = style.row(self.embedding, pictures, **style.share(54, least_height=340))
        self._page = style.column(upper, self.lower, self.why, **style.share(1))
        state.follow(self._arrange, "result", "why")

    def __panel__(self) -> pn.Column:
        return self._page

    def _lower_row(self) -> pn.Row:
        state = self._state
        self.weights = WeightsView(state, **style.share(54))
        to_context, to_confusion, to_scores = (
            partial(self._swap, card) for card in ("context", "confusion", "scores")
        )
        whole, part = style.share(1), style.share(46)
        self.context = Lazy(lambda: ContextView(state, to_confusion, to_scores, **whole), **part)
        self.confusion = Lazy(lambda: ConfusionView(state, to_context, **whole), **part)
        self.class_scores = Lazy(lambda: ClassScoresView(state, to_context, **whole), **part)
        return style.row(self.weights, self.context, self.confusion, self.class_scores, **whole)

    def _why_panel(self) -> pn.Column:
        corner: dict[str, Any] = {"position": "absolute", "top": "10px", "right": "8px"}
        close = HtmlPane(
            {"close": self._state.select_item},
            width=28,
            height=26,
            sizing_mode="fixed",
            styles=corner,
        )
        close.show(button("✕", "close", kind="quiet", aria_label="Back to the weights"))
        return style.column(WhyPanel(self._state), close, **style.share(1))

    def _swap(self, card: str) -> None:
        """Scenes have two matrices and a table, and room for one."""
        self._card = card
        self._arrange()

    def _arrange(self) -> None:
        result = self._state.result
        has_scenes = result is None or result.dataset.task == "localize"
        self.lower.show(not self._state.why)
        self.why.show(self._state.why)
        self.photo.show(has_scenes)
        if self.lower.content is not None:
            card = self._card if has_scenes else "confusion"
            self.context.show(card == "context")
            self.confusion.show(card == "confusion")
            self.class_scores.show(card == "scores")
