"""A switch for each group of kernels, and a chip for each kernel."""

from markupsafe import Markup

from workbench.study import Settings
from workbench.study.catalog import Group, members
from workbench.ui.markup import button, tag
from workbench.ui.panes import HtmlPane
from workbench.ui.state import State
from workbench.ui.view import View

_GISTS = {
    "app": "appearance",
    "pi": "pixel context",
    "ri": "region context",
    "oi": "object context (CRF)",
    "deep": "pretrained network",
    "pmk": "pyramid match",
    "spk": "spatial pyramid",
    "spk-rgb": "colour pyramid",
}


class KernelToggles(View):
    """A switch for each group of kernels, and a chip for each kernel within it.

    Parameters
    ----------
    state : State
        The visitor's choices and results. Views of one state follow each other.

    Attributes
    ----------
    pane : HtmlPane
        The controls.

    Examples
    --------
    >>> from workbench import State
    >>> from workbench.ui.sidebar import KernelToggles
    >>> state = State("digits", kernels="ink", n_train=10)
    >>> KernelToggles(state).pane.act("group", "pixels", True)  # as a click on a switch does
    >>> state.wait().settings.kernels
    ('pixels', 'ink')
    """

    def __init__(self, state: State) -> None:
        super().__init__()
        self._state = state
        self.pane = HtmlPane({"group": state.switch, "kernel": self._flip})
        state.follow(self._show, "study", "settings")

    def __panel__(self) -> HtmlPane:
        return self.pane

    def _flip(self, name: str) -> None:
        self._state.switch(name, name not in self._state.settings.kernels)

    def _show(self) -> None:
        study, settings = self._state.study, self._state.settings
        if study is None:
            return
        groups = [_group(each, settings) for each in study.catalog.groups.values()]
        markup = tag("div.stack", tag("h3", "Kernels"), groups)
        self.pane.show(markup, view="toggles", kernels=",".join(settings.kernels))


def _group(group: Group, settings: Settings) -> Markup:
    kernels = settings.kernels
    is_on = any(name in kernels for name in group.entries)
    offered = {*members(group, fine=settings.is_fine), *kernels}
    switch = tag(
        "input.switch",
        type="checkbox",
        role="switch",
        name=group.name,
        data_change="group",
        checked=is_on,
        disabled=bool(group.unavailable),
    )
    gist = "" if group.title == group.name else _GISTS.get(group.name, "")  # not a user's names
    gist = "needs make install-deep" if group.unavailable else gist
    words = tag("b.clipped", group.title), tag("span.muted.clipped", gist)
    chips = [
        button(
            spec.name.removeprefix("fine-" if settings.is_fine else f"{group.name}-"),
            "kernel",
            spec.name,
            "toggle",
            title=f"{spec.name}: {spec.summary}",
            aria_pressed=str(spec.name in kernels).lower(),
        )
        for spec, entry in zip(group.kernels, group.entries, strict=False)
        if entry in offered
    ]
    return tag(
        "div",
        tag("label.line", switch, words, title=group.unavailable or group.summary),
        tag("div.chips", chips, hidden=not is_on or len(chips) < 2),
    )
