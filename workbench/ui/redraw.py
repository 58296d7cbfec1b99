"""A view's figures, made off the event loop and only when what they show has changed."""

from collections import deque
from collections.abc import Callable, Hashable
from typing import Any, TypeVar
from weakref import ref

from workbench.data import ViewSet
from workbench.study import Result
from workbench.study.design import StudyDesign
from workbench.study.settings import Settings
from workbench.ui.panes import FigurePane
from workbench.ui.state import State

Drawn = TypeVar("Drawn")

_DRAWINGS_KEPT = 4  # so that toggling back and forth draws nothing


class Redraw:
    """Draws one view's figures in the background, and remembers the last few that it drew."""

    def __init__(self, state: State) -> None:
        self._state, self._job = state, state.new_job()
        self._subject: tuple[object, Hashable] = None, None
        self._kept: deque[tuple[ref[Any], Hashable, Any]] = deque(maxlen=_DRAWINGS_KEPT)

    def __call__(
        self,
        subject: object,
        details: Hashable,
        draw: Callable[[], Drawn],
        show: Callable[[Drawn], object],
    ) -> None:
        """`show(draw())`, unless the last call had this very `subject` and equal `details`."""
        if subject is self._subject[0] and details == self._subject[1]:
            return
        self._subject = subject, details
        for known, its_details, drawn in self._kept:
            if known() is subject is not None and its_details == details:
                self._job.cancel()
                show(drawn)
                return

        def keep_and_show(drawn: Drawn) -> None:
            if subject is not None:
                self._kept.append((ref(subject), details, drawn))
            show(drawn)

        self._job.submit(lambda _: draw(), keep_and_show, on_error=self._complain)

    def clear(self, *panes: FigurePane) -> None:
        """There is nothing to show: drop the drawing that is under way, and empty the panes."""
        self._job.cancel()
        self._subject = None, None
        for pane in panes:
            pane.clear()

    def _complain(self, message: str) -> None:
        self._subject = None, None
        self._state.message = message


def announced(study: StudyDesign, settings: Settings, with_oi: bool = True) -> tuple[str, ...]:
    """The kernels as a pane announces them. A whole view is named, before and after its tuning."""
    if isinstance(study.dataset, ViewSet):
        return study.shorten(settings)
    return settings.kernels if with_oi else settings.base_kernels


def facts_of(result: Result, view: str, labels: bool = True) -> dict[str, Any]:
    """What a pane announces. Views of the model alone, without `labels`, don't depend on OI."""
    settings = result.settings
    return {
        "view": view,
        "source": result.samples.key,
        "data": result.dataset.name,
        "model": settings.model,
        "kernels": ",".join(announced(result.study, settings, labels)),
        "preview": result.is_preview,
    }
