"""The learner and its settings: a few in view, and the rest folded away."""

from typing import Any

from markupsafe import Markup

from workbench.data import ViewSet
from workbench.experiments.tuning import Tuning, tune
from workbench.study import Settings
from workbench.study.learners import LEARNERS
from workbench.study.presets import PRESETS
from workbench.study.settings import OPTIONS, TUNABLE
from workbench.ui.markup import button, segmented, select, tag
from workbench.ui.panes import HtmlPane
from workbench.ui.sidebar.fields import field
from workbench.ui.sidebar.status import progress_of
from workbench.ui.state import State
from workbench.ui.view import View

_LEARNERS = ("mklmnn", "skm")
_FIXED_BY_STROKES = ("sparse", "compress", "smoothing")
_PRESET_HELP = "default: what works best. paper: the papers' literal settings."
_CHOSEN = "By cross-validation, with every view on. Type a value, or click a chip, to overrule it."
_TUNING_HELP = "Try a few values on three folds of the training items, and keep the best."


class LearnerForm(View):
    """The choice of learner, with its settings: a few in view, and the rest folded away.

    Parameters
    ----------
    state : State
        The visitor's choices and results. Views of one state follow each other.

    Attributes
    ----------
    pane : HtmlPane
        The controls.
    tuning : Job
        The cross-validation of a setting, once the visitor asks for it.

    Examples
    --------
    >>> from workbench import State
    >>> from workbench.ui.sidebar import LearnerForm
    >>> state = State("digits", kernels="ink", n_train=10)
    >>> LearnerForm(state).pane.act("set", "C", "3")  # as typing in the box does
    >>> state.wait().settings.C
    3.0
    """

    def __init__(self, state: State) -> None:
        super().__init__()
        self._state, self.tuning = state, state.new_job()
        self._tuned = ""
        actions: dict[str, Any] = {"set": self._set, "model": lambda each: self._set("model", each)}
        self.pane = HtmlPane(actions | {"tune": self._tune, "stop": lambda _: self.tuning.cancel()})
        self.tuning.param.watch(lambda *_: self._show(), ["running", "fraction", "error"])
        state.follow(self._show, "study", "settings", "preset", "settled")

    def __panel__(self) -> HtmlPane:
        return self.pane

    def _set(self, name: str, value: Any) -> None:
        self._tuned = ""
        if (name, value) != ("model", None):
            self._state.request(**{name: value})

    def _tune(self, name: str) -> None:
        study, settings = self._state.study, self._state.settings

        def keep(tuning: Tuning) -> None:
            if self._state.study is study and self._state.opening is None:
                best = getattr(tuning.settings, name)
                self._tuned = f"Best: {name} = {'auto' if best is None else best}."
                self._state.request(**{name: best})

        self.tuning.submit(
            lambda ticket: tune(study, settings, [name], progress=ticket.progress),
            keep,
            stage="Cross-validating",
        )

    def _show(self) -> None:
        study, settings = self._state.study, self._state.settings
        if study is None:
            return
        is_live = self._state.is_live  # all the strokes are trained on, so there is no split
        unused = [*dict(settings.of_stages("split")), *_FIXED_BY_STROKES] if is_live else []
        names = [name for name in settings.relevant(study.task) if name not in unused]
        tunable = [name for name in TUNABLE if name in names and name != "view_kernels"]
        main = [name for name in names if OPTIONS[name].title]
        main.sort(key=lambda name: OPTIONS[name].stage == "split")  # the learner's own come first
        hidden = ["view_kernels"] * (not isinstance(study.dataset, ViewSet))
        more = [name for name in names if name not in (*main, *hidden, "kernels", "model")]
        learners = {name: LEARNERS[name].title for name in _LEARNERS}
        others = {name: each.title for name, each in LEARNERS.items() if name not in learners}
        other = settings.model if settings.model in others else None
        choice = (
            segmented("model", learners, settings.model),
            select("model", {None: "Baseline…"} | others, other, aria_label="Baseline"),
        )
        folded = (
            not is_live
            and field("set", "preset", "preset", _PRESET_HELP, self._state.preset, PRESETS),
            [_setting(name, name, settings) for name in more],
            not is_live and self._tuner(tunable),
        )
        titles = {name: OPTIONS[name].title for name in main}
        if isinstance(study.dataset, ViewSet):
            titles = {name: title.replace("Images", "Items") for name, title in titles.items()}
        markup = tag(
            "div.stack",
            tag("h3", "Learner"),
            tag("div.line", choice),
            tag("div.stack", [_setting(name, title, settings) for name, title in titles.items()]),
            _chosen(self._state.chosen),
            tag("details", tag("summary", "More settings"), tag("div.stack", folded)),
        )
        self.pane.show(markup, view="learner", model=settings.model)

    def _tuner(self, names: list[str]) -> Markup:
        job = self.tuning
        chips = tag("div.chips", [button(name, "tune", name, "chip") for name in names])
        return tag(
            "div.stack.box",
            tag("p", "Choose by cross-validation", title=_TUNING_HELP),
            progress_of(job, "stop") if job.running else chips,
            tag("p.bad", job.error) if job.error else tag("p.muted", self._tuned),
        )


def _chosen(names: list[str]) -> Markup | None:
    words = ", ".join("kernels" if name == "view_kernels" else name for name in names)
    return (
        tag("p.muted", f"Chosen on the training items: {words}", title=_CHOSEN) if names else None
    )


def _setting(name: str, title: str, settings: Settings) -> Markup:
    option = OPTIONS[name]
    value = None if name in settings.auto_tuned else getattr(settings, name)  # shown as "auto"
    return field("set", name, title, option.help, value, option.choices)
