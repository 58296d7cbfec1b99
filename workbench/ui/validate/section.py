"""What the Validate page needs of each experiment that it offers."""

from typing import Any, Protocol

import panel as pn

from workbench.study import Settings, Study
from workbench.ui.jobs import Ticket


class Section(Protocol):
    """One button of the page, and the cards that it fills. It is made from the `State`."""

    title: str
    """Its name in the switch between results."""
    action: str
    """The words on its button."""
    advice: str
    """A sentence on what it does, shown before anything has run."""
    body: pn.Column

    def run(self, study: Study, settings: Settings, cv: str, ticket: Ticket) -> Any:
        """Do the work, in the background. `ticket.partial` passes an early result to `show`."""

    def show(self, found: Any) -> None:
        """Fill the cards with what `run` gave."""
