"""A switch for each group of kernels, and a chip for each kernel."""

from markupsafe import Markup

from workbench.data import ViewSet
from workbench.learn.columns.kinds import KINDS
from workbench.study import Settings, Study
from workbench.study.catalog import Catalog, Group, members
from workbench.study.catalog.view_kernels import forms_of, kernel_name
from workbench.study.settings import entry_of
from workbench.study.view_kinds import PLAIN
from workbench.ui.markup import button, select, tag
from workbench.ui.panes import HtmlPane
from workbench.ui.redraw import announced
from workbench.ui.state import State
from workbench.ui.view import View

_ADD = (
    "flex:none;margin-left:auto;width:20px;height:18px;padding:0;border:0;appearance:none;"
    "text-align:center;color:var(--muted);background:none;cursor:pointer"
)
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
        self.pane = HtmlPane({"group": state.switch, "kernel": self._flip, "add": self._add})
        state.follow(self._show, "study", "settings")

    def __panel__(self) -> HtmlPane:
        return self.pane

    def _flip(self, name: str) -> None:
        state, entry = self._state, entry_of(name)
        kernels = state.settings.kernels
        if entry in kernels and state.opening is None:  # a plain kernel has its group's name
            state.request(kernels=[each for each in kernels if each != entry])
        else:
            state.switch(name, entry not in kernels)

    def _add(self, name: str | None) -> None:
        if name is not None:
            self._state.switch(name, True)

    def _show(self) -> None:
        study, settings = self._state.study, self._state.settings
        if study is None:
            return
        catalog = Catalog(study.dataset, settings.view_kernels)
        groups = [_group(each, settings, _spare(study, each)) for each in catalog.groups.values()]
        markup = tag("div.stack", tag("h3", "Kernels"), groups)
        self.pane.show(markup, view="toggles", kernels=",".join(announced(study, settings)))


def _spare(study: Study, group: Group) -> list[str]:
    """The kinds of kernel that are worth offering for a table's view."""
    form = forms_of(study.dataset).get(group.name) if isinstance(study.dataset, ViewSet) else None
    return [] if form is None else list(filter(form.suits, KINDS))


def _chip_title(kernel: str, group: Group, settings: Settings) -> str:
    if group.chosen:
        return kernel.removeprefix(group.name).removeprefix(":") or PLAIN
    return kernel.removeprefix("fine-" if settings.is_fine else f"{group.name}-")


def _group(group: Group, settings: Settings, kinds: list[str]) -> Markup:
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
            _chip_title(spec.name, group, settings),
            "kernel",
            spec.name,
            "toggle",
            title=f"{spec.name}: {spec.summary}",
            aria_pressed=str(entry in kernels).lower(),
        )
        for spec, entry in zip(group.kernels, group.entries, strict=False)
        if entry in offered
    ]
    names = {kernel_name(group.name, kind): kind for kind in kinds}
    more = {None: "+"} | {name: kind for name, kind in names.items() if name not in offered}
    hint = f"Add a kernel of {group.title}"
    add = (
        is_on
        and len(more) > 1
        and select("add", more, None, style=_ADD, title=hint, aria_label=hint)
    )
    is_single = len(chips) < 2 and (not group.chosen or group.entries[0] in offered)
    return tag(
        "div",
        tag("label.line", switch, words, add, title=group.unavailable or group.summary),
        tag("div.chips", chips, hidden=not is_on or is_single),
    )
