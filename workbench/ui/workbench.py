"""The whole app, as one layout that a server and a notebook can both show."""

from functools import partial
from pathlib import Path
from typing import Any

import panel as pn

from workbench.ui import anticipation, style
from workbench.ui.choices import Data
from workbench.ui.lazy import Lazy
from workbench.ui.markup import button, segmented, tag
from workbench.ui.pages import PAGES
from workbench.ui.panes import HtmlPane
from workbench.ui.scores import Scores
from workbench.ui.sidebar import Sidebar
from workbench.ui.state import State
from workbench.ui.view import View, load_extension

_NOTEBOOK_HEIGHT = 840
_LEAST_WIDTH = (
    "1100px"  # so that a window of 1,180 px has room for a scroll bar or a cell's margins
)


class Workbench(View):
    """The whole app, which shows itself when it is the last value of a notebook's cell.

    It starts training at once, in the background. Outside a notebook, run `workbench app`.

    Parameters
    ----------
    data : str, Path, Dataset, Study or State, default="scenes"
        The data to open. Given a `State`, the app shows that, and stays in step with its other
        views.
    height : int or str, default=840
        The app's height, in pixels or as a CSS length such as "100vh".
    label : str or Path, optional
        A folder of photographs, a data set or a project to open on the Label page, instead of
        `data`.
    project : str or Path, optional
        The folder that keeps the edits to `label`.
    **settings
        Any setting of `Study.run`, or `preset` or `options`. They are not used with a `State`.

    Attributes
    ----------
    state : State
        What the visitor has chosen. `state.settled` is the latest result with scores.
    sidebar : Sidebar
        The controls.
    pages : dict of str to Lazy
        The pages by title. Each one's `content` is built when it is first shown.

    Examples
    --------
    >>> from workbench import Workbench
    >>> app = Workbench("digits", kernels="ink", n_train=10)
    >>> app.state.wait().settings.kernels, app.state.page
    (('ink',), 'Explore')
    >>> app.state.close()
    """

    def __init__(
        self,
        data: Data | State = "scenes",
        height: int | str = _NOTEBOOK_HEIGHT,
        *,
        label: str | Path | None = None,
        project: str | Path | None = None,
        **settings: Any,
    ) -> None:
        super().__init__()
        load_extension()
        source = label or project
        if not isinstance(data, State):
            data = State() if source else State(data, **settings)
        self.state = state = data
        if source:
            state.annotate(source, project if label else None, **settings)
        self.sidebar, self.scores = Sidebar(state), Scores(state)
        self.tabs = HtmlPane({"page": partial(setattr, state, "page")}, sizing_mode=None)
        dismiss = partial(setattr, state, "message")
        self.message = HtmlPane({"dismiss": dismiss, "remedy": state.remedy})
        scrolling = style.share(1, overflow="hidden auto")
        self.pages = {page.title: Lazy(partial(page.factory, state), **scrolling) for page in PAGES}
        # Where the scores need the whole width, the tabs go above them.
        wrapping = {"align-items": "center", "flex-wrap": "wrap-reverse", "gap": "0 10px"}
        top = style.row(self.scores, self.tabs, styles=wrapping | {"flex": "none"})
        main = style.column(top, self.message, *self.pages.values(), **style.share(1, gap="0"))
        frame = {"height": f"{height}px" if isinstance(height, int) else height}
        frame |= {"background": "#f4f6f9", "padding": style.GAP, "min-width": _LEAST_WIDTH}
        self._layout = style.row(
            self.sidebar, main, sizing_mode="stretch_both", styles=frame | {"flex": "none"}
        )
        # After the Label page has handed its project over, so that no page shows the data before.
        state.param.watch(lambda *_: self._turn_page(), ["page", "study"], precedence=1)
        state.param.watch(lambda *_: self._hide_scores(), ["page", "labelling"], precedence=1)
        self._turn_page()
        self._hide_scores()
        if anticipation.is_wanted():
            state.param.watch(lambda _: self._train_ahead(), "settled")
        state.follow(self._show_message, "message", "remedies", "notice", "page")

    def __panel__(self) -> pn.Row:
        return self._layout

    @property
    def _is_withheld(self) -> bool:
        state = self.state
        return state.is_live and any(p.title == state.page and p.needs_labels for p in PAGES)

    def _turn_page(self) -> None:
        # Until the task is known, tabs that might go again would move the others under a click.
        study = self.state.study
        tasks = {"localize", "classify"} if study is None else {study.task}
        asked = self.state.page if study is None else None
        titles = [each.title for each in PAGES if tasks <= {*each.tasks} or each.title == asked]
        chosen = self.state.page if self.state.page in titles else titles[0]
        self.tabs.show(tag("nav", segmented("page", {each: each for each in titles}, chosen)))
        for title in sorted(self.pages, key=chosen.__eq__):  # hide the old one first
            self.pages[title].show(title == chosen and not self._is_withheld)

    def _hide_scores(self) -> None:
        """They are not of the labels that are being edited. Their width keeps the tabs in place."""
        is_editing = self.state.page == "Label" and self.state.labelling is not None
        self.scores.pane.css_classes = ["folded"] * is_editing

    def _train_ahead(self) -> None:
        state = self.state
        if state.settled is not None and not state.is_live:
            # A state that is closed has no history.
            anticipation.train_ahead(state.settled, state.history, lambda: bool(state.history))

    def _show_message(self) -> None:
        words = self.state.message
        dismiss = button("✕", "dismiss", "", "quiet", aria_label="Dismiss")
        remedies = [button(title, "remedy", title) for title in self.state.remedies]
        offer = bool(remedies) and tag("div.line", "How should it be read?", remedies)
        alert = tag("div.alert", tag("div", tag("p", words), offer), dismiss, role="alert")
        reason = self.state.notice if self._is_withheld else ""
        notice = bool(reason) and tag("p.notice", reason, role="status")
        self.message.show(alert if words else notice, view="message")
