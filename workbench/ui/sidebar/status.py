"""Progress and cancel while training, and afterwards how the solver ended."""

from math import isnan

from markupsafe import Markup

from workbench.study import LocalizeResult, Result
from workbench.ui.jobs import Job
from workbench.ui.markup import button, tag
from workbench.ui.panes import HtmlPane
from workbench.ui.redraw import Redraw
from workbench.ui.state import State
from workbench.ui.view import View

_GAP_HELP = "The duality gap: the objective is provably within this share of its optimum."
_CEILING_HELP = "Pixel accuracy if every candidate segment were given its true label."


class Status(View):
    """A progress bar with a Cancel button while training, and afterwards how the solver ended.

    Parameters
    ----------
    state : State
        The visitor's choices and results. Views of one state follow each other.

    Attributes
    ----------
    pane : HtmlPane
        What is shown.

    Examples
    --------
    >>> from workbench import State
    >>> from workbench.ui.sidebar import Status
    >>> "Nothing is trained." in Status(State()).pane.content["html"]
    True
    """

    def __init__(self, state: State) -> None:
        super().__init__()
        self._state, self._redraw = state, Redraw(state)
        self._ceiling: float | None = None
        actions = {"cancel": lambda _: state.cancel(), "train": lambda _: state.request()}
        self.pane = HtmlPane(actions, height=42)
        state.job.param.watch(lambda *_: self._show(), ["running", "stage", "fraction"])
        state.follow(self._measure_ceiling, "settled")
        state.follow(self._show, "settled", "study")

    def __panel__(self) -> HtmlPane:
        return self.pane

    def _measure_ceiling(self) -> None:
        def keep(ceiling: float | None) -> None:
            self._ceiling = ceiling
            self._show()

        def measure() -> float | None:
            has_segments = isinstance(result, LocalizeResult)
            return result.ceiling()["pixel_accuracy"] if has_segments else None

        result = self._state.settled
        self._redraw(result and result.samples, None, measure, keep)

    def _show(self) -> None:
        job, settled = self._state.job, self._state.settled
        if job.running:
            markup = progress_of(job, "cancel")
        elif self._state.is_live:
            markup = tag("div.muted", "It learns as you paint.")
        elif settled is not None:
            markup = _ending(settled, self._ceiling)
        else:
            train = self._state.study and tag("div.tools", button("Train", "train", kind="primary"))
            markup = tag("div.line.muted", "Nothing is trained.", train)
        self.pane.show(tag("div.status", markup), view="status", running=job.running)


def progress_of(job: Job, cancel: str) -> Markup:
    """A job's stage and bar, with a button for the action `cancel`."""
    bar = tag("div.bar", tag("i", style=f"width:{max(job.fraction, 0.03):.0%}"))
    words = tag("div.clipped", f"{job.stage}…", role="status")
    return tag("div.line.progress", tag("div", words, bar), button("Cancel", cancel))


def _ending(result: Result, ceiling: float | None) -> Markup:
    path = result.model.convergence
    took = "Reopened" if result.saved else f"Ready in {sum(result.seconds.values()):.1f} s"
    steps = len(path.gaps) if path else 0
    solved = path and f" · {steps} step{'s' * (steps != 1)}, gap {path.gap:.1%}"
    lines = [tag("p", took, solved, title=path and _GAP_HELP)]
    if ceiling is not None and not isnan(ceiling):
        lines.append(tag("p", f"Ceiling: {ceiling:.1%} of pixels", title=_CEILING_HELP))
    return tag("div.muted", lines)
