"""The app's pages. Each is imported and built when a visitor first turns to it."""

from collections.abc import Callable
from dataclasses import dataclass
from pkgutil import resolve_name
from typing import Any

from workbench.ui.state import State

Factory = Callable[[State], Any]


@dataclass(frozen=True)
class Page:
    """A page fills the room right of the controls and below the scores, about 1150 × 780 px at
    1440 × 900, and scrolls if it needs more. It costs nothing while hidden, provided that it
    listens through `State.follow`."""

    title: str
    factory: Factory
    """Takes the `State`, whose `result` may still be None, and returns anything Panel shows."""
    tasks: tuple[str, ...] = ("localize", "classify")
    needs_labels: bool = True
    """Whether it is withheld while too little of the open photographs is painted to train on."""


def imported(name: str) -> Factory:
    """The factory at "module:attribute", which is imported on first use."""
    return lambda state: resolve_name(name)(state)


PAGES = [
    Page("Explore", imported("workbench.ui.explore:Explore")),
    Page("Kernels", imported("workbench.ui.kernels:KernelsPage")),
    Page("Compare", imported("workbench.ui.compare:ComparePage")),
    Page("Ablate", imported("workbench.ui.ablate:AblatePage")),
    Page("Validate", imported("workbench.ui.validate:ValidatePage"), tasks=("classify",)),
    Page("Curves", imported("workbench.ui.curves:CurvesPage"), tasks=("classify",)),
    Page("Data", imported("workbench.ui.data:DataPage"), needs_labels=False),
    Page("Label", imported("workbench.ui.label:LabelPage"), needs_labels=False),
    Page("Keep", imported("workbench.ui.keep:KeepPage"), needs_labels=False),
    Page("Playground", imported("workbench.ui.playground:Playground"), needs_labels=False),
]
